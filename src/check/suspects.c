#include "check/suspects.h"

#include "check/guided/lasting.h"
#include "check/guided/shrink.h"
#include "check/intervals/reachability.h"
#include "check/prover/prover.h"
#include "runtime/extras.h"
#include "runtime/shots.h"

#include <assert.h>

/* In seconds, for each follow-up. */
static const double first_look = 0.02, searching = 0.5, proving = 0.5, proving_again = 0.1;
/* The part of the time that following up may take, before only suspicions are followed up. */
static const double share_of_doubts = 0.3;
/* The seconds before any doubt is, since a plainer case often turns up first. */
static const double before_doubts = 0.5;

typedef enum outcome { UNSETTLED, CLEARED, CONFIRMED } outcome;

static bool follows_an_actor(const bk_pool *pool, bk_extra anchor) {
    const int32_t *sorts = bk_extra_column(pool, anchor);
    for (uint32_t row = 0; sorts && row < bk_pool_rows(pool); row++)
        if (sorts[row] == BK_ANCHOR_ACTOR) return true;
    return false;
}

/* A slice learns what a bullet depends on from the code that fires it, if that may still run. */
static const bk_code_facts *with_bullets_in_flight(bk_region *region, const bk_code_facts *facts,
                                                   const bk_machine *m) {
    bk_code_facts *code = bk_take_copy(region, facts, 1, sizeof *code);
    for (uint32_t type = 0; type < code->type_count; type++)
        code->bullets_run_acts |= bk_realm_at(code, type) == BK_REALM_BULLET && m->pools[type].live;
    for (uint32_t kind = 0; kind < m->bullet_count; kind++) {
        bk_pool pool = bk_pool_of(m, kind);
        code->bullets_follow |=
            follows_an_actor(&pool, BK_EXTRA_PARENT) || follows_an_actor(&pool, BK_EXTRA_TARGET);
    }
    return code;
}

const bk_model *bk_model_after(bk_region *region, const bk_check_context *context,
                               const bk_runner *runner, const bk_host_model *host) {
    bk_reachability reachability = {0};
    bk_reachability_def from_any_save = {.any_params = host->new_game != NULL};
    if (bk_get_status(&runner->fight) == BK_OK)
        reachability = bk_find_reachability(region, runner, from_any_save);
    bool *reachable = reachability.decided ? reachability.reachable
                                           : bk_take(region, context->code->count, sizeof(bool));
    for (uint32_t pc = 0; !reachability.decided && pc < context->code->count; pc++)
        reachable[pc] = true;
    const bk_code_facts *code = with_bullets_in_flight(region, context->code, runner->machine);
    return bk_build_model(region, code, host, reachable);
}

/* Replays a finding's moves on a runner, and puts the host in place of any guide. */
static bk_runner *go_to_end(bk_region *region, const bk_saved_world *root, bk_finding *finding) {
    bk_path_segment *segment = &finding->segments[0];
    assert(segment->model && !finding->segments[1].model);
    bk_runner *runner = bk_new_runner(region, segment->model, false);
    bk_load_world(runner, root);
    for (uint32_t place = 0; place < segment->tape.count; bk_make_move(runner))
        place = bk_load_move(runner, &segment->tape, place);
    if (!runner->phase.guided) return runner;
    runner->choices.count = 0;
    BK_APPEND(region, runner->choices) = (bk_choice){.value = 1};
    bk_make_move(runner);
    bk_tape_move(region, &segment->tape, runner);
    finding->dead_end_after++;
    if (finding->goal == BK_GOAL_EXIT && runner->fates[finding->active_block] < BK_FATE_OPEN)
        finding->active_block = runner->fates[finding->active_block];
    return runner;
}

static void copy_tape(bk_region *region, bk_tape *tape) {
    tape->items = bk_take_copy(region, tape->items, tape->count, sizeof *tape->items);
    tape->capacity = tape->count;
}

/* Visits all that can follow the runner's world. Once some moves could only be sampled it can clear
 * nothing, and is unlikely to confirm anything. */
static outcome search_on(bk_region *region, bk_check_context *context, const bk_runner *runner,
                         bk_finding *suspect) {
    const bk_model *model = bk_model_after(region, context, runner, context->host);
    bk_search *search =
        bk_open_search(region, model, bk_save_world(region, runner), &context->budget);
    bk_finding found;
    if (bk_run_search(search, first_look) == BK_SEARCH_PAUSED && !search->partial)
        bk_run_search(search, searching);
    if (!bk_find_dead_end(region, search, &found) || !found.segments[0].model)
        return search->status == BK_SEARCH_DONE && !search->partial ? CLEARED : UNSETTLED;
    found.segments[1] = found.segments[0];
    found.segments[0] = suspect->segments[0];
    found.dead_end_after += suspect->dead_end_after;
    *suspect = found;
    return CONFIRMED;
}

static bool intervals_rule_out(void *context, const bk_runner *runner, bk_goal goal,
                               uint32_t active_block) {
    return bk_intervals_rule_out(context, runner, goal, active_block);
}

static bool prove_out_of_reach(bk_suspects *suspects, const bk_runner *runner, bk_goal goal,
                               uint32_t active_block, double seconds) {
    bk_check_context *context = suspects->context;
    if (runner->phase.guided) return false;
    bk_region *scratch = bk_subregion(&context->region);
    bk_prover_def def = {.code = context->code,
                         .host = context->host,
                         .root = bk_save_world(scratch, runner),
                         .obligations = suspects->known,
                         .budget = &context->budget};
    bool proved = bk_prove_out_of_reach(scratch, def, goal, active_block, seconds);
    bk_region_close(scratch);
    return proved;
}

static bool prover_rules_out(void *suspects, const bk_runner *runner, bk_goal goal,
                             uint32_t active_block) {
    return prove_out_of_reach(suspects, runner, goal, active_block, proving_again);
}

/* For a suspect whose goal is out of reach from the runner's world. */
static bool judge(bk_region *region, bk_check_context *context, const bk_runner *runner,
                  bool cannot_end, bk_finding *suspect) {
    bk_playout_runner playouts = {bk_new_runner(region, runner->model, false), &context->budget,
                                  .timed = true};
    bk_finding judged = *suspect;
    if (bk_judge_lost_goal(&playouts, bk_save_world(region, runner), cannot_end, &judged))
        *suspect = judged;
    return bk_is_certain(suspect);
}

static bool ask_prover(bk_region *region, bk_suspects *suspects, const bk_runner *runner,
                       bk_finding *suspect) {
    bk_check_context *context = suspects->context;
    bk_finding asked = *suspect;
    if (asked.goal == BK_GOAL_ENDING && context->code->won) asked.goal = BK_GOAL_WON;
    if (!prove_out_of_reach(suspects, runner, asked.goal, asked.active_block, proving))
        return false;
    bool cannot_end = asked.goal == BK_GOAL_WON &&
                      prove_out_of_reach(suspects, runner, BK_GOAL_ENDING, 0, proving);
    judge(region, context, runner, cannot_end, &asked);
    if (asked.evidence >= suspect->evidence) return false;
    asked.of_opening = false;
    *suspect = asked;
    bk_shrink(region, context->root, suspect, (bk_goal_judge){prover_rules_out, suspects},
              &context->budget);
    return bk_is_certain(suspect);
}

/* The suspect's moves are in the region afterwards. */
static outcome follow_up(bk_region *region, bk_suspects *suspects, bk_finding *suspect) {
    bk_check_context *context = suspects->context;
    copy_tape(region, &suspect->segments[0].tape);
    bk_runner *runner = go_to_end(region, context->root, suspect);
    /* Shrinking may have led to a world that breaks a `winnable while`, or is on a cycle. */
    if (suspect->evidence == BK_OUTLASTED && judge(region, context, runner, false, suspect))
        return CONFIRMED;
    outcome result = search_on(region, context, runner, suspect);
    if (result != UNSETTLED || suspect->evidence == BK_OUTLASTED) return result;
    return ask_prover(region, suspects, runner, suspect) ? CONFIRMED : UNSETTLED;
}

const bk_finding *bk_suspicion(const bk_suspects *suspects) {
    const bk_finding *held = &suspects->held;
    bool refuted = held->of_opening && bk_anyone_has_won(suspects->context->guided_search);
    return held->segments[0].model && !refuted ? held : NULL;
}

static void hold(bk_suspects *suspects, const bk_finding *finding) {
    const bk_finding *held = bk_suspicion(suspects);
    if (finding->evidence == BK_DOUBTED || (held && held->evidence <= finding->evidence)) return;
    if (!held) suspects->held_since = bk_seconds_spent(&suspects->context->budget);
    suspects->held = *finding;
    copy_tape(&suspects->context->region, &suspects->held.segments[0].tape);
}

/* Whether a finding is certain, or can be made so. */
static bool settle(bk_suspects *suspects, bk_finding *finding) {
    bk_check_context *context = suspects->context;
    bk_goal_judge by_intervals = {intervals_rule_out, &context->budget};
    const bk_finding *held = bk_suspicion(suspects);
    bool is_news = !held || finding->evidence < held->evidence;
    if (finding->evidence <= BK_OUTLASTED && is_news)
        bk_shrink(&context->region, context->root, finding, by_intervals, &context->budget);
    if (bk_is_certain(finding)) return true;
    bk_region *region = bk_subregion(&context->region);
    outcome result = follow_up(region, suspects, finding);
    if (result == CONFIRMED) return true; /* its moves are in that region */
    if (result == UNSETTLED) hold(suspects, finding);
    bk_region_close(region);
    return false;
}

/* The weakest evidence that is worth hearing of now. */
static bk_evidence weakest_wanted(const bk_suspects *suspects) {
    const bk_finding *held = bk_suspicion(suspects);
    if (suspects->confirming <= share_of_doubts * (suspects->hunting - before_doubts))
        return BK_DOUBTED;
    return held ? held->evidence - 1 : BK_TRIED;
}

bool bk_hunt(bk_suspects *suspects, double seconds, bk_finding *finding) {
    bk_check_context *context = suspects->context;
    bk_budget *budget = &context->budget;
    if (!context->guided_search)
        context->guided_search =
            bk_open_guided_search(&context->region, context->guided, context->root, budget);
    double now = bk_seconds_spent(budget), end = now + seconds;
    bool certain = false;
    do {
        bool found =
            bk_explore(context->guided_search, end - now, weakest_wanted(suspects), finding);
        double began = now, explored = bk_seconds_spent(budget);
        certain = found && settle(suspects, finding);
        now = bk_seconds_spent(budget);
        suspects->confirming += now - explored;
        suspects->hunting += now - began;
    } while (!certain && now < end && !bk_must_stop(budget));
    return certain;
}

bool bk_show_never_won(bk_suspects *suspects, bk_finding *finding) {
    bk_check_context *context = suspects->context;
    bool has_won = context->guided_search && bk_host_has_won(context->guided_search);
    if (suspects->asked_if_ever_won || has_won) return false;
    suspects->asked_if_ever_won = true;
    bk_region *scratch = bk_subregion(&context->region);
    bk_playout_runner playouts = {bk_new_runner(scratch, context->guided, false), &context->budget,
                                  .timed = false};
    bk_load_world(playouts.runner, context->root);
    bk_reachability_def from_any_save = {BK_GOAL_WON, .any_params = context->host->saves.count};
    bk_reachability reachability = bk_find_reachability(scratch, playouts.runner, from_any_save);
    bool never_won = reachability.decided && !reachability.reaches_goal;
    if (!never_won && !context->host->saves.count)
        never_won = prove_out_of_reach(suspects, playouts.runner, BK_GOAL_WON, 0, proving_again);
    never_won = never_won && bk_is_on_a_run(&playouts, context->root);
    bk_region_close(scratch);
    *finding = (bk_finding){BK_DEFECT_UNWINNABLE, BK_GOAL_WON, BK_BOUNDED,
                            .segments[0].model = context->guided, .never_won = true};
    return never_won;
}
