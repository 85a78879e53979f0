#include "check/guided/lasting.h"

#include "check/guided/random_player.h"
#include "check/intervals/reachability.h"

enum { RANDOM_PLAYS = 8, LONGEST_OPENING_BITS = 9, INPUT_SAMPLES = 32 };

bool bk_intervals_rule_out(bk_budget *budget, const bk_runner *runner, bk_goal goal,
                           uint32_t active_block) {
    enum { MOVES_PER_INSTRUCTION = 4 }; /* about as long as it takes */
    bk_count_moves(budget, (uint64_t)MOVES_PER_INSTRUCTION * runner->model->code->count);
    return bk_rules_out(runner->region, runner, goal, active_block);
}

/* Plays a short stretch at a time, and after a loss goes back and plays differently. */
static bool can_dodge(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal) {
    enum {
        STRETCH = 100,
        STRETCHES = BK_LONG_PLAY / STRETCH,
        RETRIES = 6,
        MOST_TRIES = 16 * STRETCHES
    };
    bk_region *scratch = bk_subregion(playouts->runner->region);
    const bk_saved_world *worlds[STRETCHES + 1] = {from};
    uint32_t losses[STRETCHES + 1] = {0}, at = 0;
    uint64_t style = 0;
    for (uint32_t tries = 0; tries < MOST_TRIES && at < STRETCHES && losses[0] < 2 * RETRIES;
         tries++) {
        int32_t frames = 0;
        bk_playout_end end = bk_run_playout(
            playouts, (bk_playout){worlds[at], goal, .style = style, .frames = STRETCH}, &frames);
        if (end == BK_PLAYOUT_REACHED || playouts->met_hang ||
            (playouts->timed && bk_must_stop(playouts->budget)))
            break;
        if (end == BK_PLAYOUT_LASTED) {
            worlds[++at] = bk_save_world(scratch, playouts->runner);
            losses[at] = 0;
        }
        /* A style that has survived may do so again. */
        style = end == BK_PLAYOUT_LASTED ? playouts->style : 0;
        while (end != BK_PLAYOUT_LASTED && ++losses[at] >= RETRIES && at) at--;
    }
    bk_region_close(scratch);
    return at == STRETCHES;
}

/* First a quiet host; then each guide; then random ones, of which half soon fall quiet. */
static bk_playout way_of_lasting(bk_playout_runner *playouts, bk_playout playout, uint32_t index) {
    const bk_numbers *guides = &playouts->runner->model->host->guides;
    playout.quiet = index == 0;
    if (index == 0) return playout;
    if (index <= guides->count) {
        playout.guide = guides->items[index - 1];
    } else if ((index - guides->count) % 2) {
        playout.quiet = true;
        playout.opening = 1 << bk_next_random(&playouts->random) % LONGEST_OPENING_BITS;
    }
    return playout;
}

bk_lasting bk_how_lasting(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal,
                          uint32_t active_block, bk_lasting enough) {
    uint32_t plays = 1 + playouts->runner->model->host->guides.count + RANDOM_PLAYS;
    bk_playout playout = {from, goal, active_block, .frames = BK_LONG_PLAY, .seeks_cycle = true};
    bk_lasting lasting = BK_DOES_NOT_LAST;
    for (uint32_t i = 0; i < plays && lasting < enough; i++) {
        int32_t frames = 0;
        bk_playout_end end =
            bk_run_playout(playouts, way_of_lasting(playouts, playout, i), &frames);
        if (end == BK_PLAYOUT_CYCLED) return BK_LASTS_FOR_EVER;
        if (end == BK_PLAYOUT_LASTED) lasting = BK_LASTS_LONG;
    }
    if (!lasting && goal != BK_GOAL_EXIT && can_dodge(playouts, from, goal)) return BK_LASTS_LONG;
    return lasting;
}

static uint32_t any_option(void *context, bk_choice_kind kind, bk_choice *choice,
                           uint32_t natural) {
    (void)kind;
    (void)natural;
    return (uint32_t)(bk_next_random(context) * ((uint64_t)choice->last + 1) >> 32);
}

uint32_t bk_sampled_condition(bk_runner *runner) {
    uint32_t count = runner->phase.calls ? 0 : runner->model->code->program->winnable_count;
    uint32_t holds = 0;
    uint64_t random = 0;
    bk_driver driver = runner->driver;
    for (uint32_t i = 0; i < count && !holds; i++) {
        for (uint32_t sample = 0; sample < INPUT_SAMPLES && !holds; sample++) {
            bk_drive(runner, (bk_driver){.context = &random, .choose = sample ? any_option : NULL});
            runner->choices.count = 0;
            if (bk_holds(runner, i)) holds = i + 1;
            if (!runner->choices.count) break;
        }
    }
    bk_drive(runner, driver);
    return holds;
}

bool bk_is_on_a_run(bk_playout_runner *playouts, const bk_saved_world *from) {
    if (!playouts->runner->model->code->has_assume) return true;
    bk_playout playout = {from, BK_GOAL_ENDING, .frames = BK_LONG_PLAY, .seeks_cycle = true};
    for (uint32_t i = 0; i < RANDOM_PLAYS; i++) {
        int32_t frames = 0;
        if (bk_run_playout(playouts, way_of_lasting(playouts, playout, i), &frames) !=
            BK_PLAYOUT_CUT_OFF)
            return true;
    }
    return false;
}

static bool breaks_promise(bk_playout_runner *playouts, const bk_saved_world *from,
                           bk_finding *finding) {
    bk_load_world(playouts->runner, from);
    finding->condition = finding->goal == BK_GOAL_WON ? bk_sampled_condition(playouts->runner) : 0;
    if (finding->condition && !bk_is_on_a_run(playouts, from)) finding->condition = 0;
    return finding->condition != 0;
}

bool bk_would_matter(bk_playout_runner *playouts, const bk_saved_world *from, bk_finding *finding) {
    return breaks_promise(playouts, from, finding) ||
           bk_how_lasting(playouts, from, finding->goal, finding->active_block, BK_LASTS_LONG);
}

bool bk_judge_lost_goal(bk_playout_runner *playouts, const bk_saved_world *from, bool cannot_end,
                        bk_finding *finding) {
    finding->evidence = BK_BOUNDED;
    finding->kind = BK_DEFECT_STUCK;
    if (finding->goal == BK_GOAL_WON && cannot_end &&
        bk_how_lasting(playouts, from, BK_GOAL_ENDING, 0, BK_LASTS_LONG)) {
        finding->goal = BK_GOAL_ENDING;
        finding->condition = 0;
        return true;
    }
    if (finding->goal != BK_GOAL_WON) return bk_would_matter(playouts, from, finding);
    finding->kind = BK_DEFECT_UNWINNABLE;
    if (breaks_promise(playouts, from, finding)) return true;
    /* A time limit may yet end a fight that has lasted long, and then it was no softlock. */
    bk_lasting lasting = bk_how_lasting(playouts, from, BK_GOAL_WON, 0, BK_LASTS_FOR_EVER);
    if (lasting == BK_LASTS_LONG) finding->evidence = BK_OUTLASTED;
    return lasting != BK_DOES_NOT_LAST;
}
