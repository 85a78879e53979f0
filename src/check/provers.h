/* The two methods that can only prove: the prover and the focus. Each needs one core, so where
 * there are several they work beside the searches.
 *
 * They take their memory from the context's `proof_region`, and are the only ones to touch its
 * obligations while the searches run.
 */
#ifndef BK_CHECK_PROVERS_H
#define BK_CHECK_PROVERS_H

#include "check/context.h"

#include "check/focus/focus.h"

/** Starts out zeroed, but for `context` and `focus`. The prover itself is the context's. */
typedef struct bk_provers {
    bk_check_context *context;
    bk_focus *focus;       /* NULL if it has nothing left to try */
    bool prover_is_done;   /* it can do no more */
    bool faces_suspicion;  /* the searches suspect a softlock, so a proof is unlikely */
    double prover_seconds; /* spent on it so far */
    double prover_lead;    /* over the focus, in seconds divided by their shares */
} bk_provers;

/** Starts the prover, on the host that the exhaustive search has. `trusted` is by pc, or NULL. */
void bk_start_prover(bk_provers *provers, bool needs_a_win, const bool *trusted);

/** How much time the prover deserves, where the searches together get 1. Under 1 means that no
 * proof is in sight. */
double bk_share_of_prover(const bk_provers *provers);

/** The same for both methods together: 0 if neither has anything to do now. */
double bk_share_of_provers(const bk_provers *provers);

/** Works for about that long, with each method in proportion to its share. */
void bk_run_provers(bk_provers *provers, double seconds);

/** Whether every obligation is proved, of a fight that is known to have a run. */
bool bk_provers_have_proved(const bk_provers *provers);

#endif
