/* Code that can only wait and loop for ever, such as a pattern whose bullets nothing asks about. A
 * track that has come to it may as well sleep, and then its timers do not multiply the worlds.
 */
#ifndef BK_CHECK_MODEL_IDLE_LOOPS_H
#define BK_CHECK_MODEL_IDLE_LOOPS_H

#include "check/model/slice.h"

/** By pc: whether it is a wait of some frames, after which there is only such code. `*cost` is the
 * most budget that the loops of all such tracks could spend in one frame. */
bool *bk_find_last_waits(bk_region *region, const bk_code_facts *code, const bk_slice *slice,
                         uint64_t *cost);

#endif
