/* What to make more precise when the summaries are too rough for a proof. */
#ifndef BK_CHECK_PROVER_REFINEMENT_H
#define BK_CHECK_PROVER_REFINEMENT_H

#include "check/prover/contest.h"

/** Why an obligation failed on one graph. */
typedef struct bk_diagnosis {
    /* Quantities that the adversary wins by: were they the player's, it would hold. If there are
     * none, it fails even with both sides helping, in worlds that may or may not be real. */
    bk_numbers obstacles;
    bk_numbers suspects;     /* those answered on the way to the trouble, the latest first */
    uint32_t chief_suspects; /* how many of those, at the front, led straight into it */
    bool is_of_saves;        /* as in the contest */
} bk_diagnosis;

/** Adds each blamed quantity that is not yet among the suspects. */
void bk_add_suspects(bk_region *region, bk_diagnosis *diagnosis, bk_blame blame);

/** For a contest that was lost. It solves the game again once for each quantity that it tries. */
bk_diagnosis bk_diagnose_contest(bk_region *region, const bk_contest *contest,
                                 bk_contest_result result);

/** For something that happened in a move from `world`, after forks with this blame. */
bk_diagnosis bk_diagnose_move(bk_region *region, const bk_summary_graph *graph, uint32_t world,
                              bk_blame blame);

/** Roughly how many times more summaries the next step of precision makes; 0 if there is none. */
double bk_cost_of_refining(const bk_quantity *quantity);

/** The most summaries that making a quantity exact is likely to add; 0 if there is no telling. */
double bk_expected_growth(const bk_quantity *quantity);

/** Adds to `chosen` the quantities to refine next, if any could help. */
void bk_choose_refinement(bk_region *region, const bk_quantities *quantities,
                          const bk_diagnosis *diagnosis, bk_numbers *chosen);

/** Raises a quantity's precision by one step. */
void bk_refine(bk_quantities *quantities, bk_quantity *quantity);

#endif
