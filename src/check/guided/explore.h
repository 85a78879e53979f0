/* The guided search, for fights too large to visit whole: random play that starts over from each
 * world that showed something new, and questions the worlds that it comes to.
 */
#ifndef BK_CHECK_GUIDED_EXPLORE_H
#define BK_CHECK_GUIDED_EXPLORE_H

#include "check/step/finding.h"
#include "check/support/budget.h"

typedef struct bk_expedition bk_expedition;

/** Each job explores on its own, with a seed of its own. It is freed with the region. */
bk_expedition *bk_open_expedition(bk_region *region, const bk_model *model, const bk_saved *root,
                                  bk_budget *budget);

/** Goes on for about that long. True if it has found something, which lasts until the next call. */
bool bk_explore(bk_expedition *expedition, double seconds, bk_finding *finding);

/** From now on it reports only what it is sure of. */
void bk_stop_suspecting(bk_expedition *expedition);

/** Whether any job has run a needed instruction. */
bool bk_has_reached(const bk_expedition *expedition, uint32_t pc);

/** How many moves it has made, and how many of them since it last saw anything new. */
uint64_t bk_moves_explored(const bk_expedition *expedition, uint64_t *stale);

#endif
