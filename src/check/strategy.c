/* Shares the time between the two searches. They take turns, each longer than the last. The
 * exhaustive search can prove a fight sound; the guided one finds defects that lie too deep for it.
 * suspects.h follows up what that one finds.
 */
#include "check/context.h"

#include "check/bounds/bounds.h"
#include "check/report/explain.h"
#include "check/suspects.h"

/* All in seconds. */
static const double first_turn = 0.1, longest_turn = 4;
static const double head_start = 1.5;  /* for which the exhaustive search gets a larger share */
static const double first_hunt = 0.5;  /* after which it asks if `won` is ever reached */
static const double second_look = 15;  /* to find something certain, once there is a suspicion */
static const double without_hope = 20; /* the limit if none was given and no proof is in sight */
/* With no limit of time, the guided search gives up after this many moves that show nothing new. */
enum { STALE_MOVES = 3 * 1000 * 1000 };

typedef struct strategy {
    bk_check_context *context;
    bk_region *region;
    uint64_t judged; /* how many states there were at the last judgement */
    bool searched;   /* the exhaustive search can do no more */
    bool closed;     /* the verdict is final */
    bk_suspects suspects;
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

static bool is_complete(const bk_search *search) {
    return search->status == BK_SEARCH_DONE && !search->partial;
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
    } else if (is_complete(search) && !v->context->unexplained) {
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
    if (context->search->status == BK_SEARCH_DONE && stale > STALE_MOVES && stale > moves / 2)
        context->gave_up = "since random play had long stopped finding anything new";
    else if (context->def->seconds <= 0 && !context->def->states &&
             bk_seconds_spent(&context->budget) >= without_hope)
        context->gave_up = "since no proof was in sight; --seconds sets a longer limit";
    return !context->gave_up;
}

void bk_run_searches(bk_check_context *context) {
    strategy v = {.context = context, .region = &context->region, .suspects.context = context};
    bk_runner *runner = bk_new_runner(v.region, context->guided, false);
    bk_load_world(runner, context->root);
    bk_prove_by_bounds(v.region, runner, context->obligations);
    /* With an `assume`, a search must still show that there is a run at all. */
    if (!context->code->has_assume) close_if_proved(&v);
    if (v.closed) return;
    const bk_host_model *host = bk_with_restarts(v.region, context->host, context->root);
    context->search = bk_open_search(v.region, bk_model_after(v.region, context, runner, host),
                                     context->root, &context->budget);
    double turn = first_turn;
    do {
        double share = share_of_search(&v);
        if (share > 0) search_for(&v, turn * share);
        if (is_worth_going_on(&v)) explore_for(&v, turn * (1 - share));
        if (turn < longest_turn) turn *= 1.5;
    } while (is_worth_going_on(&v));
    if (!v.closed && !v.searched && context->search->states > v.judged) judge(&v);
    ask_if_ever_won(&v);
    if (!v.closed && bk_suspicion(&v.suspects)) report(&v, bk_suspicion(&v.suspects));
}
