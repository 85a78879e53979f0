/* Shares the time between the two searches and the provers, in turns that grow longer. The
 * exhaustive search settles a small fight either way, the provers prove a large one, and the guided
 * search finds defects in it. suspects.h follows up what that one finds.
 *
 * With several cores the provers get one of them, beside the searches. Verdicts are reached only
 * between turns, when one thread has everything to itself.
 */
#include "check/context.h"

#include "check/bounds/bounds.h"
#include "check/provers.h"
#include "check/report/explain.h"
#include "check/suspects.h"

/* All in seconds. */
static const double first_turn = 0.1, longest_turn = 4;
/* Short, as a core idles once the provers are done. */
static const double longest_shared_turn = 0.5;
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
    bool closed;     /* the verdict is final */
    bk_suspects suspects;
    bk_provers provers;
    double owed_to_provers; /* seconds of one core */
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

static void close_as_proved(strategy *v) {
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
    } else if (context->search->instant_call) {
        v->closed = true; /* a faulty host has had no chance at that call */
    } else {
        context->obligations->relies_on_rerolls |= context->search->rerolls;
        BK_EACH_OBLIGATION(context->obligations, each) bk_mark_proved(each, BK_BY_SEARCH);
        if (bk_all_proved(context->obligations)) close_as_proved(v);
    }
}

/* Looks for a dead end among the worlds found so far. None among them all is a proof. */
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

static void review_search(strategy *v) {
    bk_search *search = v->context->search;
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

static void review_hunt(strategy *v, const bk_finding *certain) {
    if (certain) report(v, certain);
    if (v->suspects.hunting > first_hunt) ask_if_ever_won(v);
}

/* A premise can be the very bug, and a proof would put an end to the hunt for it. */
static bool waits_for_hunt(const strategy *v) {
    const bk_check_context *context = v->context;
    double most = context->def->seconds > 0 ? context->def->seconds / 5 : hunt_before_premises;
    return context->code->has_premise &&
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

/* A faulty host retimes tracks, which summaries cannot follow. */
static bool prover_is_yet_to_start(const strategy *v) {
    const bk_check_context *context = v->context;
    return !context->prover && context->def->method != BK_BY_SEARCH && !context->host->faults;
}

static void start_prover_when_due(strategy *v) {
    if (prover_is_yet_to_start(v) && !waits_for_hunt(v))
        bk_start_prover(&v->provers, asks_for_a_win(v->context), trust_premises(v));
}

static void review_proofs(strategy *v) {
    bk_check_context *context = v->context;
    if (v->closed) return;
    if (context->prover && bk_prover_awaits_a_win(context->prover) &&
        (bk_has_a_win(context->search) ||
         (context->guided_search && bk_host_has_won(context->guided_search))))
        bk_tell_prover_of_win(context->prover);
    if (bk_provers_have_proved(&v->provers)) close_as_proved(v);
}

static bool hunt_still_finds_news(const strategy *v) {
    const bk_guided_search *guided_search = v->context->guided_search;
    uint64_t stale = 0, moves = guided_search ? bk_moves_explored(guided_search, &stale) : 0;
    return stale < moves / 2;
}

/* The part of a turn that the exhaustive search gets: less once it looks as if it cannot end. */
static double share_of_search(const strategy *v) {
    const bk_search *search = v->context->search;
    bool early = bk_seconds_spent(&v->context->budget) < head_start;
    if (v->searched) return 0;
    if (search->partial) return early ? 0.3 : 0;
    if (v->context->def->prove) return waits_for_hunt(v) ? 0.25 : 0.97;
    bool explodes = search->expanded < search->states / 4 * 3;
    if (explodes) return early ? 0.5 : 0.15;
    return early ? 0.85 : hunt_still_finds_news(v) ? 0.25 : 0.75;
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
    if (prover_is_yet_to_start(v) || bk_share_of_prover(&v->provers) >= 1) return true;
    if (context->search->status == BK_SEARCH_DONE && stale > STALE_MOVES && stale > moves / 2)
        context->gave_up = "since random play had long stopped finding anything new";
    else if (context->def->seconds <= 0 && !context->def->states &&
             bk_seconds_spent(&context->budget) >= without_hope)
        context->gave_up = "since no proof was in sight; --seconds sets a longer limit";
    return !context->gave_up;
}

static void take_turn_in_order(strategy *v, double seconds) {
    double share = share_of_search(v);
    bk_finding finding;
    if (share > 0) {
        v->searched = bk_run_search(v->context->search, seconds * share) != BK_SEARCH_PAUSED;
        review_search(v);
    }
    if (!is_worth_going_on(v)) return;
    double of_provers = v->context->prover ? bk_share_of_provers(&v->provers) : 1;
    start_prover_when_due(v);
    bk_run_provers(&v->provers, seconds * of_provers);
    review_proofs(v);
    if (!is_worth_going_on(v)) return;
    review_hunt(v, bk_hunt(&v->suspects, seconds * (1 - share), &finding) ? &finding : NULL);
}

/* One turn of the searches, with the provers beside them. */
typedef struct shared_turn {
    strategy *v;
    double searching, hunting; /* seconds */
    atomic_bool is_over, ran_out_of_memory;
    bool has_found;
    bk_finding finding;
} shared_turn;

static void run_searches(void *argument) {
    shared_turn *turn = argument;
    strategy *v = turn->v;
    if (turn->searching > 0)
        v->searched = bk_run_search(v->context->search, turn->searching) != BK_SEARCH_PAUSED;
    /* A search that has just ended may well have the verdict. */
    if ((turn->searching <= 0 || !v->searched) && !bk_must_stop(&v->context->budget))
        turn->has_found = bk_hunt(&v->suspects, turn->hunting, &turn->finding);
}

static void run_provers(void *argument) {
    shared_turn *turn = argument;
    bk_provers *provers = &turn->v->provers;
    bk_budget *budget = &provers->context->budget;
    do {
        bk_run_provers(provers, first_turn / 2);
        budget->is_settled = bk_provers_have_proved(provers);
    } while (!turn->is_over && bk_share_of_provers(provers) > 0 && !bk_must_stop(budget));
}

static void run_side(void *argument, uint32_t index, const bk_monitor *monitor) {
    (void)monitor;
    shared_turn *turn = argument;
    bk_check_context *context = turn->v->context;
    bool completed = index == 0 ? bk_within_memory(&context->region, run_searches, turn)
                                : bk_within_memory(&context->proof_region, run_provers, turn);
    if (!completed) turn->ran_out_of_memory = true;
    if (index == 0) turn->is_over = true;
}

static void take_turn_side_by_side(strategy *v, double seconds) {
    bk_budget *budget = &v->context->budget;
    double share = share_of_search(v), began = bk_seconds_spent(budget);
    shared_turn turn = {v, .searching = seconds * share, .hunting = seconds * (1 - share)};
    start_prover_when_due(v);
    double of_provers = bk_share_of_provers(&v->provers);
    budget->jobs_lent = of_provers >= 1 || (of_provers > 0 && v->owed_to_provers >= 0);
    bk_run_jobs(&budget->platform, 1 + budget->jobs_lent, run_side, &turn);
    if (of_provers < 1)
        v->owed_to_provers += (bk_seconds_spent(budget) - began) * (of_provers - budget->jobs_lent);
    budget->jobs_lent = 0;
    budget->is_settled = false;
    if (turn.ran_out_of_memory) longjmp(v->context->out_of_memory, 1);
    if (turn.has_found) review_hunt(v, &turn.finding);
    review_proofs(v);
    if (!v->closed && share > 0) review_search(v);
    review_hunt(v, NULL);
}

static void take_turns(strategy *v) {
    double turn = first_turn;
    /* The first turn settles most small fights, which then need no thread. */
    take_turn_in_order(v, turn);
    while (is_worth_going_on(v)) {
        bool shares_cores = bk_most_jobs(&v->context->budget) > 1;
        if (turn < (shares_cores ? longest_shared_turn : longest_turn)) turn *= 1.5;
        v->provers.faces_suspicion = bk_suspicion(&v->suspects);
        (shares_cores ? take_turn_side_by_side : take_turn_in_order)(v, turn);
    }
    review_proofs(v);
    if (!v->closed && !v->searched && v->context->search->states > v->judged) judge(v);
    ask_if_ever_won(v);
    if (!v->closed && bk_suspicion(&v->suspects)) report(v, bk_suspicion(&v->suspects));
}

static void run_prover_alone(strategy *v) {
    bk_start_prover(&v->provers, asks_for_a_win(v->context), trust_premises(v));
    while (bk_run_prover(v->context->prover, longest_turn) && !bk_must_stop(&v->context->budget))
        continue;
    review_proofs(v);
}

void bk_run_searches(bk_check_context *context) {
    strategy v = {.context = context,
                  .region = &context->region,
                  .suspects.context = context,
                  .provers.context = context};
    bk_runner *runner = bk_new_runner(v.region, context->guided, false);
    bk_proof_method method = context->def->method;
    bk_load_world(runner, context->root);
    const bk_live_code *live =
        method != BK_BY_GAME ? bk_prove_by_bounds(v.region, runner, context->obligations) : NULL;
    if (live && method != BK_BY_SEARCH)
        v.provers.focus =
            bk_open_focus(&context->proof_region, live, context->obligations, &context->budget);
    review_proofs(&v);
    if (v.closed) return;
    v.suspects.known = bk_copy_obligations(v.region, context->obligations);
    const bk_host_model *host = bk_with_restarts(v.region, context->host, context->root);
    context->search = bk_open_search(v.region, bk_model_after(v.region, context, runner, host),
                                     context->root, &context->budget);
    (method == BK_BY_GAME ? run_prover_alone : take_turns)(&v);
    if (context->prover) bk_explain_unfinished_proof(context->prover);
}
