/* bounds/ proves what it can of a fight without visiting its worlds, however large the fight is. It
 * starts from what intervals/ finds that each instruction may do, which settles each place that can
 * fault. The rest are arguments about the code that is left, in live_code.h:
 *
 *   loops         how often a loop can go round
 *   frame_costs   the most budget and the most room for events that one frame can take
 *   nesting       how deep calls between actors can go
 *   block_ends    which must_end blocks no track can stay in for ever
 */
#ifndef BK_CHECK_BOUNDS_BOUNDS_H
#define BK_CHECK_BOUNDS_BOUNDS_H

#include "check/bounds/live_code.h"
#include "check/obligations/obligations.h"

/** Marks what it can as proved, and gives the others a reason. The runner holds the world that the
 * check starts from, and its model is of all the code. Returns the code that may run; or NULL if
 * that is not known, or the fight has started. */
const bk_live_code *bk_prove_by_bounds(bk_region *region, const bk_runner *runner,
                                       bk_obligations *table);

#endif
