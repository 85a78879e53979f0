/* Shows that no track can stay in a must_end block for ever, whatever the host does: each wait in
 * it runs out, and each loop that waits has a bound. How the track gets out, by itself or by being
 * cancelled, then makes no difference.
 */
#ifndef BK_CHECK_BOUNDS_BLOCK_ENDS_H
#define BK_CHECK_BOUNDS_BLOCK_ENDS_H

#include "check/bounds/live_code.h"

typedef enum bk_holdup_kind {
    BK_HOLDUP_NONE,
    BK_HOLDUP_WAIT, /* it has no limit */
    BK_HOLDUP_LOOP, /* it waits, and no bound was found for its passes */
    BK_HOLDUP_PAUSE,
    BK_HOLDUP_TIME_SCALE /* it is a bullet's, and bullets' time may be stopped */
} bk_holdup_kind;

/** What may keep a track in a block. */
typedef struct bk_holdup {
    bk_holdup_kind kind;
    uint32_t pc;
} bk_holdup;

/** By span: for each must_end block, the first such thing. */
bk_holdup *bk_find_holdups(const bk_live_code *live);

/** Whether each actor of a type stops running code in the end, unless others call it. */
bool bk_acts_run_out(const bk_live_code *live, uint32_t type);

#endif
