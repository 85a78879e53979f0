/* guided/ searches fights that are too large to visit whole. It can find defects, but never proves
 * that there are none. Start at `walk` in explore.c.
 *
 * A walk is a stretch of random play (random_player.h). A world that shows something new
 * (novelty.h) is kept for later walks to start from (landmarks.h). Between walks it asks of some
 * world whether the goals can still be reached (goal_probe.h). That is tried by playing on
 * (playouts.h) with the players that are known to win (players.h), for as long as they make
 * progress (progress.h). A goal that is out of reach is a defect only if play can go on
 * (lasting.h). The moves to whatever is found are then cut down (shrink.h).
 */
#ifndef BK_CHECK_GUIDED_EXPLORE_H
#define BK_CHECK_GUIDED_EXPLORE_H

#include "check/step/finding.h"
#include "check/support/budget.h"

typedef struct bk_guided_search bk_guided_search;

/** Each job explores on its own, with a seed of its own. It is freed with the region. */
bk_guided_search *bk_open_guided_search(bk_region *region, const bk_model *model,
                                        const bk_saved_world *root, bk_budget *budget);

/** Goes on for about that long. True if it has found something whose evidence is no weaker than
 * `weakest`. The finding lasts until the next call. */
bool bk_explore(bk_guided_search *guided_search, double seconds, bk_evidence weakest,
                bk_finding *finding);

/** Whether any play has reached `won`, or any ending in a script with no `won`. */
bool bk_anyone_has_won(const bk_guided_search *guided_search);

/** The same, for plays in which no bot did more than the host may. */
bool bk_host_has_won(const bk_guided_search *guided_search);

/** Whether any job has run a needed instruction. */
bool bk_has_reached(const bk_guided_search *guided_search, uint32_t pc);

/** How many moves it has made, and how many of them since it last saw anything new. */
uint64_t bk_moves_explored(const bk_guided_search *guided_search, uint64_t *stale);

#endif
