/* guided/ searches fights that are too large to visit whole. It can find defects, but never proves
 * that there are none. Start at `walk` in explore.c.
 *
 * A walk is a stretch of random play (random_player.h). A world that shows something new
 * (novelty.h) is kept as a landmark, for later walks to start from. Now and then a walk stops to
 * ask whether the goals can still be reached (goal_probe.h), which is tried by playing on many
 * times (playouts.h). The moves to whatever is found are then cut down (shrink.h).
 */
#ifndef BK_CHECK_GUIDED_EXPLORE_H
#define BK_CHECK_GUIDED_EXPLORE_H

#include "check/step/finding.h"
#include "check/support/budget.h"

typedef struct bk_guided_search bk_guided_search;

/** Each job explores on its own, with a seed of its own. It is freed with the region. */
bk_guided_search *bk_open_guided_search(bk_region *region, const bk_model *model,
                                        const bk_saved_world *root, bk_budget *budget);

/** Goes on for about that long. True if it has found something, which lasts until the next call. */
bool bk_explore(bk_guided_search *guided_search, double seconds, bk_finding *finding);

/** From now on it reports only what it is sure of. */
void bk_stop_suspecting(bk_guided_search *guided_search);

/** Whether any job has run a needed instruction. */
bool bk_has_reached(const bk_guided_search *guided_search, uint32_t pc);

/** How many moves it has made, and how many of them since it last saw anything new. */
uint64_t bk_moves_explored(const bk_guided_search *guided_search, uint64_t *stale);

#endif
