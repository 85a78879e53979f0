/* focus/ shows that must_end blocks end in fights that are too large even to summarise whole, such
 * as those that wait on a clip or an effect which other tracks move on.
 *
 * It follows a few actors frame by frame, with a few of their variables. All else is *unknown*, and
 * a test of it goes both ways. The other actors are the *background*: at its turn in the frame, any
 * stretch of their code may run any number of times, on unknown values. So every real run is among
 * those followed, and a block ends if none of those stays in it for ever.
 *
 *   plan      which actors and variables are followed, and whom to add after a failure
 *   sketch    a world as it is followed; the files that run code on one are listed there
 *   stays     the graph of all sketches, and its endless stays in a block
 */
#ifndef BK_CHECK_FOCUS_FOCUS_H
#define BK_CHECK_FOCUS_FOCUS_H

#include "check/bounds/live_code.h"
#include "check/obligations/obligations.h"
#include "check/support/budget.h"

typedef struct bk_focus bk_focus;

/** It works on the blocks that are still open when it first runs. */
bk_focus *bk_open_focus(bk_region *region, const bk_live_code *live, bk_obligations *table,
                        bk_budget *budget);

/** Works for about that long, and marks what it proves. False once it has nothing left to try. */
bool bk_run_focus(bk_focus *focus, double seconds);

#endif
