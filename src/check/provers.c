#include "check/provers.h"

/* In seconds. */
static const double slice = 0.05;
static const double on_trust = 2;       /* for which the prover has a core, however it fares */
static const double before_focus = 1.5; /* in which the others may settle a small fight */

/* Large, since the focus soon runs out of things to try, and the other methods do not. */
static const double focus_share = 8;

void bk_start_prover(bk_provers *provers, bool needs_a_win, const bool *trusted) {
    bk_check_context *context = provers->context;
    context->prover = bk_open_prover(&context->proof_region,
                                     (bk_prover_def){context->code, context->search->model->host,
                                                     context->root, context->obligations,
                                                     &context->budget, needs_a_win, trusted});
}

double bk_share_of_prover(const bk_provers *provers) {
    const bk_check_context *context = provers->context;
    if (!context->prover || provers->prover_is_done) return 0;
    if (context->def->prove) return 2;
    if (bk_prover_is_promising(context->prover)) return provers->faces_suspicion ? 1 : 3;
    bool has_a_core = bk_most_jobs(&context->budget) > 1;
    return has_a_core && provers->prover_seconds < on_trust && !provers->faces_suspicion ? 1 : 0.25;
}

static double share_of_focus(const bk_provers *provers) {
    bool is_due = bk_seconds_spent(&provers->context->budget) >= before_focus;
    return provers->focus && is_due ? focus_share : 0;
}

double bk_share_of_provers(const bk_provers *provers) {
    return bk_share_of_prover(provers) + share_of_focus(provers);
}

bool bk_provers_have_proved(const bk_provers *provers) {
    const bk_check_context *context = provers->context;
    bool has_a_run = !context->code->has_assume ||
                     (context->prover && bk_prover_has_shown_a_run(context->prover));
    return has_a_run && bk_all_proved(context->obligations);
}

void bk_run_provers(bk_provers *provers, double seconds) {
    bk_check_context *context = provers->context;
    double now = bk_seconds_spent(&context->budget), end = now + seconds;
    while (now < end && !bk_provers_have_proved(provers) && !bk_must_stop(&context->budget)) {
        double of_prover = bk_share_of_prover(provers), of_focus = share_of_focus(provers);
        if (of_prover + of_focus <= 0) return;
        bool is_provers_turn = of_focus <= 0 || (of_prover > 0 && provers->prover_lead <= 0);
        if (is_provers_turn)
            provers->prover_is_done = !bk_run_prover(context->prover, slice);
        else if (!bk_run_focus(provers->focus, slice))
            provers->focus = NULL;
        double spent = bk_seconds_spent(&context->budget) - now;
        now += spent;
        if (is_provers_turn) provers->prover_seconds += spent;
        if (of_prover > 0 && of_focus > 0)
            provers->prover_lead += is_provers_turn ? spent / of_prover : -spent / of_focus;
    }
}
