/* Shares the time between the prover and the two searches. They take turns, each longer than the
 * last. The exhaustive search settles a small fight either way, the prover proves a large one, and
 * the guided search finds defects in it. suspects.h follows up what that one finds.
 */
#include "check/context.h"

#include "check/bounds/bounds.h"
#include "check/focus/focus.h"
#include "check/report/explain.h"
#include "check/suspects.h"

/* All in seconds. */
static const double first_turn = 0.1, longest_turn = 4;
static const double head_start = 1.5;  /* for which the exhaustive search gets a larger share */
static const double first_hunt = 0.5;  /* after which it asks if `won` is ever reached */
static const double second_look = 15;  /* to find something certain, once there is a suspicion */
static const double without_hope = 20; /* the limit if none was given and no proof is in sight */
static const double hunt_before_premises = 2;
/* With no limit of time, the guided search gives up after this many moves that show nothing new. */
enum { STALE_MOVES = 3 * 1000 * 1000 };

typedef struct strategy {
    bk_check_context *context;
    bk_region *region;
    uint64_t judged; /* how many states there were at the last judgement */
    bool searched;   /* the exhaustive search can do no more */
    bool summarised; /* nor can the prover */
    bool closed;     /* the verdict is final */
    bk_suspects suspects;
    bk_focus *focus; /* NULL if it has nothing left to try */
} strategy;

/* Writes a finding into the result. False if its replay does not show it. */
static bool report(strategy *v, const bk_finding *finding) {
    bk_check_context *context = v->context;
    bk_explanation explanation = bk_explain(context, finding);
    bool shown = explanation == BK_EXPLAINED;
    context->unexplained |= explanation == BK_NOT_BORNE_OUT;
    v->closed = shown && bk_is_certain(finding);
    return shown;
}

/* To be called after any method has settled obligations. */
static void close_if_proved(strategy *v) {
    if (!bk_all_proved(v->context->obligations)) return;
    bk_replay_free(&v->context->result->replay);
    v->context->result->verdict = BK_VERDICT_PROVED;
    v->closed = true;
}

/* A replay that ends in a lost cause is no defect, unless it records that none was ever won. */
static bool asks_for_a_win(const bk_check_context *context) {
    const bk_replay *replay = &context->session->replay;
    return context->code->won &&
           (context->is_new_game || (!replay->frames && replay->finding.kind[0]));
}

/* For a search that has visited every world, and found no dead end. */
static void conclude(strategy *v) {
    bk_check_context *context = v->context;
    if (!bk_has_a_run(v->region, context->search)) {
        v->closed = context->has_no_run = true;
    } else if (asks_for_a_win(context) && !bk_has_a_win(context->search)) {
        report(v, &(bk_finding){BK_DEFECT_UNWINNABLE, BK_GOAL_WON, BK_SEEN_IN_FULL,
                                .segments[0].model = context->search->model, .never_won = true});
    } else {
        BK_EACH_OBLIGATION(context->obligations, each) bk_mark_proved(each, BK_BY_SEARCH);
        close_if_proved(v);
    }
}

/* Looks for a dead end among the worlds found so far. With none, and no world left, it is proved.
 */
static void judge(strategy *v) {
    bk_search *search = v->context->search;
    bk_finding finding;
    v->judged = search->states;
    if (bk_find_dead_end(v->region, search, &finding)) {
        report(v, &finding);
        v->searched = true;
    } else if (bk_has_seen_all(search) && !v->context->unexplained) {
        conclude(v);
    }
}

static void search_for(strategy *v, double seconds) {
    bk_search *search = v->context->search;
    v->searched = bk_run_search(search, seconds) != BK_SEARCH_PAUSED;
    if (search->left_model) {
        /* The model left out code that ran after all, because a counter wrapped round or a frame
         * came near its budget. Begin again, with a model that rules out no code and keeps all
         * calls. */
        bk_check_context *context = v->context;
        bk_code_facts *code = bk_take_copy(v->region, context->code, 1, sizeof *code);
        code->keeps_calls = true;
        context->search =
            bk_open_search(v->region, bk_build_model(v->region, code, search->model->host, NULL),
                           context->root, &context->budget);
        v->searched = false;
        v->judged = 0;
    } else if (v->searched || search->states >= 8 * v->judged) {
        judge(v);
    }
}

/* A finding with a place and a way there says more than that nothing is ever won, so that waits. */
static void ask_if_ever_won(strategy *v) {
    bk_finding finding;
    if (!v->closed && asks_for_a_win(v->context) && bk_show_never_won(&v->suspects, &finding))
        report(v, &finding);
}

static void explore_for(strategy *v, double seconds) {
    bk_finding finding;
    if (bk_hunt(&v->suspects, seconds, &finding)) report(v, &finding);
    if (v->suspects.hunting > first_hunt) ask_if_ever_won(v);
}

/* A premise can be the very bug, and a proof would put an end to the hunt for it. */
static bool waits_for_hunt(const strategy *v) {
    const bk_check_context *context = v->context;
    double most = context->def->seconds > 0 ? context->def->seconds / 5 : hunt_before_premises;
    return context->code->has_premise && context->def->method != BK_BY_GAME &&
           v->suspects.hunting < (most < hunt_before_premises ? most : hunt_before_premises);
}

static const bool *trust_premises(strategy *v) {
    bk_check_context *context = v->context;
    if (!context->code->has_premise || bk_suspicion(&v->suspects)) return NULL;
    bk_tested_premises tested =
        bk_test_premises(v->region, context->guided, context->root, &context->budget);
    bk_warn_of_premises(context, &tested);
    return tested.trusted;
}

static void prove_for(strategy *v, double seconds) {
    bk_check_context *context = v->context;
    const bk_host_model *host = context->search->model->host;
    if (!context->prover && waits_for_hunt(v)) return;
    if (!context->prover)
        context->prover =
            bk_open_prover(v->region, (bk_prover_def){context->code, host, context->root,
                                                      context->obligations, &context->budget,
                                                      asks_for_a_win(context), trust_premises(v)});
    if (!v->summarised) v->summarised = !bk_run_prover(context->prover, seconds);
    if (bk_prover_awaits_a_win(context->prover) &&
        (bk_has_a_win(context->search) ||
         (context->guided_search && bk_host_has_won(context->guided_search))))
        bk_tell_prover_of_win(context->prover);
    if (bk_prover_has_shown_a_run(context->prover)) close_if_proved(v);
}

/* How long the prover's turn is, beside the searches' together. */
static double share_of_prover(const strategy *v) {
    const bk_check_context *context = v->context;
    if (!context->prover || context->def->prove) return context->def->prove ? 2 : 1;
    return bk_prover_is_promising(context->prover) && !bk_suspicion(&v->suspects) ? 3 : 0.25;
}

/* Large, since the focus soon runs out of things to try, and the other methods do not. */
static const double share_of_focus = 8;

/* It is for large fights, so it waits until the others have had time to settle a small one. */
static void focus_for(strategy *v, double seconds) {
    if (!v->focus || bk_seconds_spent(&v->context->budget) < head_start) return;
    if (!bk_run_focus(v->focus, seconds)) v->focus = NULL;
    if (!v->context->code->has_assume) close_if_proved(v);
}

/* The part of a turn that the exhaustive search gets: less once it looks as if it cannot end. */
static double share_of_search(const strategy *v) {
    const bk_search *search = v->context->search;
    bool early = bk_seconds_spent(&v->context->budget) < head_start;
    if (v->searched) return 0;
    if (search->partial) return early ? 0.3 : 0;
    if (v->context->def->prove) return 0.97;
    bool explodes = search->expanded < search->states / 4 * 3;
    return explodes ? (early ? 0.5 : 0.15) : early ? 0.85 : 0.6;
}

static bool is_worth_going_on(const strategy *v) {
    bk_check_context *context = v->context;
    bool hopeless = share_of_search(v) < 0.2;
    uint64_t stale = 0,
             moves = context->guided_search ? bk_moves_explored(context->guided_search, &stale) : 0;
    if (v->closed || bk_must_stop(&context->budget)) return false;
    if (!hopeless) return true;
    if (bk_suspicion(&v->suspects) &&
        bk_seconds_spent(&context->budget) >= v->suspects.held_since + second_look)
        return false;
    if (!v->summarised && share_of_prover(v) >= 1) return true;
    if (context->search->status == BK_SEARCH_DONE && stale > STALE_MOVES && stale > moves / 2)
        context->gave_up = "since random play had long stopped finding anything new";
    else if (context->def->seconds <= 0 && !context->def->states &&
             bk_seconds_spent(&context->budget) >= without_hope)
        context->gave_up = "since no proof was in sight; --seconds sets a longer limit";
    return !context->gave_up;
}

static void take_turns(strategy *v) {
    /* A faulty host retimes tracks, which summaries cannot follow. */
    bool proves = v->context->def->method != BK_BY_SEARCH && !v->context->host->faults;
    double turn = first_turn;
    v->summarised = !proves;
    do {
        double share = share_of_search(v);
        if (share > 0) search_for(v, turn * share);
        if (proves && is_worth_going_on(v)) prove_for(v, turn * share_of_prover(v));
        if (is_worth_going_on(v)) explore_for(v, turn * (1 - share));
        if (is_worth_going_on(v)) focus_for(v, turn * share_of_focus);
        if (turn < longest_turn) turn *= 1.5;
    } while (is_worth_going_on(v));
    if (!v->closed && !v->searched && v->context->search->states > v->judged) judge(v);
    ask_if_ever_won(v);
    if (!v->closed && bk_suspicion(&v->suspects)) report(v, bk_suspicion(&v->suspects));
}

void bk_run_searches(bk_check_context *context) {
    strategy v = {.context = context, .region = &context->region, .suspects.context = context};
    bk_runner *runner = bk_new_runner(v.region, context->guided, false);
    bk_proof_method method = context->def->method;
    bk_load_world(runner, context->root);
    const bk_live_code *live =
        method != BK_BY_GAME ? bk_prove_by_bounds(v.region, runner, context->obligations) : NULL;
    if (live && method != BK_BY_SEARCH)
        v.focus = bk_open_focus(v.region, live, context->obligations, &context->budget);
    /* With an `assume`, a search must still show that there is a run at all. */
    if (!context->code->has_assume) close_if_proved(&v);
    if (v.closed) return;
    const bk_host_model *host = bk_with_restarts(v.region, context->host, context->root);
    context->search = bk_open_search(v.region, bk_model_after(v.region, context, runner, host),
                                     context->root, &context->budget);
    if (method != BK_BY_GAME) take_turns(&v);
    while (method == BK_BY_GAME && !v.summarised && !bk_must_stop(&context->budget))
        prove_for(&v, longest_turn);
    if (context->prover) bk_explain_unfinished_proof(context->prover);
}
