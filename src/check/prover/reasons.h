/* Why the prover left obligations open, and what a designer can do about it, in words. */
#ifndef BK_CHECK_PROVER_REASONS_H
#define BK_CHECK_PROVER_REASONS_H

#include "check/prover/refinement.h"

/** For one obligation, which may be NULL, that failed on a whole graph. */
void bk_explain_diagnosis(const bk_summary_graph *graph, bk_obligation *obligation,
                          const bk_diagnosis *diagnosis);

/** For one that summaries cannot show, as they do not run all the code that bears on it. */
void bk_explain_unseen(const bk_summary_graph *graph, bk_obligation *obligation);

/** Notes, among the obligations, each premise that the player counts on in a graph. */
void bk_name_premises(const bk_summary_graph *graph);

/* The rest are for all that are open. */

/** The graph is incomplete. */
void bk_explain_obstacle(const bk_summary_graph *graph, const bk_setback *stop,
                         const bk_diagnosis *diagnosis);

/** It could not show that any run keeps to every `assume`. */
void bk_explain_lack_of_runs(const bk_summary_graph *graph);

/** The graph was still growing. `has_judged` keeps the reasons that an earlier graph gave. */
void bk_explain_size(const bk_summary_graph *graph, bool has_judged);

#endif
