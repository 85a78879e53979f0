/* Shares the time between the two searches. They take turns, each longer than the last. The
 * exhaustive search can prove a fight sound; the guided one finds defects that lie too deep for it.
 * When the guided search only suspects a world, a short exhaustive search from that world tries to
 * settle it.
 */
#include "check/context.h"

#include "check/bounds/bounds.h"
#include "check/guided/shrink.h"
#include "check/intervals/reachability.h"
#include "check/report/explain.h"

#include <assert.h>

/* All in seconds. */
static const double first_turn = 0.1, longest_turn = 4;
static const double head_start = 1.5;  /* for which the exhaustive search gets a larger share */
static const double confirming = 1;    /* for the search that follows up a suspicion */
static const double second_look = 0.5; /* to find something certain, once a suspicion is reported */
static const double without_hope = 20; /* the limit if none was given and no proof is in sight */
/* With no limit of time, the guided search gives up after this many moves that show nothing new. */
enum { STALE_MOVES = 3 * 1000 * 1000 };

typedef struct strategy {
    bk_check_context *context;
    bk_region *region;
    uint64_t judged;     /* how many states there were at the last judgement */
    bool searched;       /* the exhaustive search can do no more */
    bool closed;         /* the verdict is final */
    double suspected_at; /* the seconds spent when a suspicion was reported */
} strategy;

/* Writes a finding into the result. False if its replay does not show it. */
static bool report(strategy *v, const bk_finding *finding) {
    bk_check_context *context = v->context;
    bk_explanation explanation = bk_explain(v->region, &context->session->replay, context->root,
                                            finding, context->obligations, context->result);
    bool shown = explanation == BK_EXPLAINED;
    context->unexplained |= explanation == BK_NOT_BORNE_OUT;
    v->closed = shown && bk_is_certain(finding);
    return shown;
}

/* A model of what may follow the runner's world, which leaves out what only other code reads. */
static const bk_model *model_after(const strategy *v, const bk_runner *runner,
                                   const bk_host_model *host) {
    bk_reachability reachability = {0};
    bk_reachability_def from_any_save = {.any_params = host->new_game != NULL};
    if (bk_get_status(&runner->fight) == BK_OK)
        reachability = bk_find_reachability(v->region, runner, from_any_save);
    bool *reachable = reachability.decided
                          ? reachability.reachable
                          : bk_take(v->region, v->context->code->count, sizeof(bool));
    for (uint32_t pc = 0; !reachability.decided && pc < v->context->code->count; pc++)
        reachable[pc] = true;
    return bk_build_model(v->region, v->context->code, host, reachable);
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

/* Leaves a runner where a finding ends, with the host in place of any guide. */
static bk_runner *go_to_end(const strategy *v, bk_finding *finding) {
    bk_path_segment *segment = &finding->segments[0];
    assert(segment->model && !finding->segments[1].model);
    bk_runner *runner = bk_new_runner(v->region, segment->model, false);
    bk_load_world(runner, v->context->root);
    for (uint32_t place = 0; place < segment->tape.count; bk_make_move(runner))
        place = bk_load_move(runner, &segment->tape, place);
    if (!runner->phase.guided) return runner;
    runner->choices.count = 0;
    BK_APPEND(v->region, runner->choices) = (bk_choice){.value = 1};
    bk_make_move(runner);
    segment->tape.items =
        bk_take_copy(v->region, segment->tape.items, segment->tape.count, sizeof(uint32_t));
    segment->tape.capacity = segment->tape.count;
    bk_tape_move(v->region, &segment->tape, runner);
    finding->dead_end_after++;
    return runner;
}

/* Searches all that can follow a suspect. False if that clears it. */
static bool confirm(strategy *v, bk_finding *suspect) {
    bk_finding led = *suspect, found;

    bk_runner *runner = go_to_end(v, &led);
    const bk_model *model = model_after(v, runner, v->context->host);
    const bk_saved_world *world = bk_save_world(v->region, runner);
    bk_region *scratch = bk_subregion(v->region);
    bk_search *search = bk_open_search(scratch, model, world, &v->context->budget);
    bk_run_search(search, confirming);
    bool confirmed = bk_find_dead_end(v->region, search, &found) && found.segments[0].model;
    bool cleared = !confirmed && is_complete(search);
    bk_region_close(scratch);
    if (confirmed) {
        found.segments[1] = found.segments[0];
        found.segments[0] = led.segments[0];
        found.dead_end_after += led.dead_end_after;
        *suspect = found;
    }
    return !cleared;
}

static void explore_for(strategy *v, double seconds) {
    bk_check_context *context = v->context;
    bk_finding finding;
    if (context->result->verdict == BK_VERDICT_SUSPECTED && seconds > second_look)
        seconds = second_look;
    if (!context->guided_search)
        context->guided_search =
            bk_open_guided_search(v->region, context->guided, context->root, &context->budget);
    if (!bk_explore(context->guided_search, seconds, &finding)) return;
    if (finding.evidence != BK_TRIED)
        bk_shrink(v->region, context->root, &finding, &context->budget);
    if (!bk_is_certain(&finding) && !confirm(v, &finding)) return;
    if (!report(v, &finding)) return;
    bk_stop_suspecting(context->guided_search);
    v->suspected_at = bk_seconds_spent(&context->budget);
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
    /* A suspicion is worth one more turn, which may bring certainty. */
    if (context->result->verdict == BK_VERDICT_SUSPECTED)
        return bk_seconds_spent(&context->budget) < v->suspected_at + second_look;
    if (context->search->status == BK_SEARCH_DONE && stale > STALE_MOVES && stale > moves / 2)
        context->gave_up = "since random play had long stopped finding anything new";
    else if (context->def->seconds <= 0 && !context->def->states &&
             bk_seconds_spent(&context->budget) >= without_hope)
        context->gave_up = "since no proof was in sight; --seconds sets a longer limit";
    return !context->gave_up;
}

void bk_run_searches(bk_check_context *context) {
    strategy v = {.context = context, .region = &context->region};
    bk_runner *runner = bk_new_runner(v.region, context->guided, false);
    bk_load_world(runner, context->root);
    bk_prove_by_bounds(v.region, runner, context->obligations);
    /* With an `assume`, a search must still show that there is a run at all. */
    if (!context->code->has_assume) close_if_proved(&v);
    if (v.closed) return;
    const bk_host_model *host = bk_with_restarts(v.region, context->host, context->root);
    context->search =
        bk_open_search(v.region, model_after(&v, runner, host), context->root, &context->budget);
    double turn = first_turn;
    do {
        double share = share_of_search(&v);
        if (share > 0) search_for(&v, turn * share);
        if (is_worth_going_on(&v)) explore_for(&v, turn * (1 - share));
        if (turn < longest_turn) turn *= 1.5;
    } while (is_worth_going_on(&v));
    if (!v.closed && !v.searched && context->search->states > v.judged) judge(&v);
}
