/* prover/ proves obligations on summaries of the worlds, for fights with far too many worlds to
 * visit. Start here; docs/internals/how-the-prover-works.md says why it is sound.
 *
 * It works in passes. Each builds the graph of all summaries (summary_graph.h) and judges the
 * obligations on it (contest.h). The first pass is as rough as can be, and each later one is more
 * precise about what was in the way (refinement.h).
 */
#ifndef BK_CHECK_PROVER_PROVER_H
#define BK_CHECK_PROVER_PROVER_H

#include "check/obligations/obligations.h"
#include "check/step/finding.h"
#include "check/support/budget.h"

typedef struct bk_prover_def {
    const bk_code_facts *code;
    const bk_host_model *host; /* with no guides; with restarts if those are to be covered */
    const bk_saved_world *root;
    bk_obligations *obligations;
    bk_budget *budget;
    bool needs_a_win;    /* `won` holds only if some run reaches it */
    const bool *trusted; /* by pc: the premises that a proof may use; or NULL */
} bk_prover_def;

typedef struct bk_prover bk_prover;

/** It is freed with the region, and does no work until it is run. */
bk_prover *bk_open_prover(bk_region *region, bk_prover_def def);

/** Works for about that long, and settles what it can. False once it has nothing left to try. */
bool bk_run_prover(bk_prover *prover, double seconds);

/** Whether it seems to be getting somewhere, and so is worth much of the time. */
bool bk_prover_is_promising(const bk_prover *prover);

/** Whether some run is known to keep to every `assume`. Until then, nothing is worth calling
 * proved. */
bool bk_prover_has_shown_a_run(const bk_prover *prover);

/** Whether all that `won` lacks is a run that reaches it. */
bool bk_prover_awaits_a_win(const bk_prover *prover);

/** Tells it that real play has reached `won`. */
void bk_tell_prover_of_win(bk_prover *prover);

/** Gives a reason to each obligation that it was still working on. */
void bk_explain_unfinished_proof(const bk_prover *prover);

/** Whether some proof needed the draw at a pc, which is in a stand-in, to fall the player's way. */
bool bk_needed_luck_at(const bk_prover *prover, uint32_t pc);

/** Whether a must_end block, given as its span, may hold a track for long with no way out but being
 * cancelled. It knows this only of the blocks that it has proved. */
bool bk_may_freeze_in(const bk_prover *prover, uint32_t span);

/** Whether it can show, within `seconds`, that no play at all leads from the root to a goal: not
 * even if bullets and all else that summaries lose are on the player's side. `active_block` is for
 * BK_GOAL_EXIT, as in a finding. It settles no obligation. */
bool bk_prove_out_of_reach(bk_region *region, bk_prover_def def, bk_goal goal,
                           uint32_t active_block, double seconds);

#endif
