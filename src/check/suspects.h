/* Runs the guided search, and follows up what it finds. A world that it only doubts or suspects is
 * put to the methods that can be sure: an exhaustive search from there, and then the prover. A
 * suspicion that they cannot settle is held back, since a proof or a certain finding may yet come.
 */
#ifndef BK_CHECK_SUSPECTS_H
#define BK_CHECK_SUSPECTS_H

#include "check/context.h"

/** Starts out zeroed, but for `context` and `known`. */
typedef struct bk_suspects {
    bk_check_context *context;
    bk_obligations *known; /* a copy of the context's, since the provers may be at work on those */
    bk_finding held;       /* the strongest suspicion; it has no model if there is none */
    double held_since;     /* the seconds spent when there first was one */
    double hunting, confirming; /* seconds spent in all, and on following up */
    bool asked_if_ever_won;
} bk_suspects;

/** A model of what may follow the runner's world, which leaves out what only other code reads. */
const bk_model *bk_model_after(bk_region *region, const bk_check_context *context,
                               const bk_runner *runner, const bk_host_model *host);

/** Goes on for about that long. True if it has found a defect for certain. */
bool bk_hunt(bk_suspects *suspects, double seconds, bk_finding *finding);

/** Whether it can show that no run reaches `won`. It tries only once. */
bool bk_show_never_won(bk_suspects *suspects, bk_finding *finding);

/** The suspicion that still stands, or NULL. */
const bk_finding *bk_suspicion(const bk_suspects *suspects);

#endif
