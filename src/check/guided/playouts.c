#include "check/guided/playouts.h"

#include "check/guided/random_player.h"

enum { LASTING_TRIALS = 8, MOVES_PER_LOOK = 1024 };

static bool must_stop(bk_trials *trials) {
    if (++trials->moves % MOVES_PER_LOOK) return false;
    return trials->timed ? bk_must_stop(trials->budget) : bk_is_interrupted(trials->budget);
}

/* A bot that knows nothing of some button must not find it held down. */
static void release_inputs(const bk_runner *runner) {
    const bk_code *code = runner->model->code;
    const bk_host *host = runner->model->host;
    for (bk_id id = 1; id < code->symbol_count; id++) {
        const bk_symbol *symbol = &code->symbols[id];
        uint32_t offset = BK_OFFSET_OF(symbol->value);
        if (symbol->kind != BK_VARIABLE || !(symbol->flags & BK_IS_INPUT) ||
            BK_SPACE_OF(symbol->value) != BK_SPACE_GLOBAL)
            continue;
        if (host->bot || host->global_inputs[offset])
            bk_copy_words(runner->machine->heap + offset, runner->defaults + offset, symbol->words);
    }
}

static void hand_over(bk_runner *runner, bk_habits *habits, bk_id guide) {
    if (guide) release_inputs(runner);
    habits->fair |= guide != BK_NO_ID;
    if (guide || runner->phase.guided) bk_change_player(runner, guide);
}

bk_trial_end bk_run_trial(bk_trials *trials, bk_trial trial, int32_t *frames) {
    bk_runner *runner = trials->runner;
    bk_habits habits;
    bk_load_world(runner, trial.from);
    (trial.quiet ? bk_adopt_quiet : bk_adopt_habits)(&habits, runner,
                                                     bk_next_random(&trials->random));
    habits.dismiss = BK_NEVER;
    hand_over(runner, &habits, trial.opening ? trial.opener : trial.guide);
    bk_move_result result = BK_MOVED;
    int32_t start = runner->machine->world->now;
    uint32_t fate = trial.instance;
    for (*frames = 0; result == BK_MOVED && fate < BK_FATE_OPEN && *frames < trial.frames &&
                      !must_stop(trials);) {
        if (trial.opening && *frames >= trial.opening) {
            hand_over(runner, &habits, trial.guide);
            trial.opening = 0;
        }
        result = bk_play_move(runner);
        trials->choices += runner->choices.count - runner->phase.guided;
        if (trial.goal == BK_GOAL_EXIT) fate = runner->fates[fate];
        *frames = runner->machine->world->now - start;
    }
    bk_drive(runner, (bk_driver){0});
    bool won = result == BK_MOVE_WON, ended = won || result == BK_MOVE_ENDED;
    if (trial.goal == BK_GOAL_EXIT ? fate == BK_FATE_LEFT : trial.goal == BK_GOAL_WON ? won : ended)
        return BK_TRIAL_REACHED;
    bool lasted = result == BK_MOVED && fate < BK_FATE_OPEN && *frames >= trial.frames;
    return lasted ? BK_TRIAL_LASTED : BK_TRIAL_CUT_OFF;
}

/* Plays a short stretch at a time, and after a loss goes back and plays differently. */
static bool can_dodge(bk_trials *trials, const bk_saved *from, bk_goal goal) {
    enum {
        STRETCH = 100,
        STRETCHES = BK_LONG_PLAY / STRETCH,
        RETRIES = 6,
        MOST_TRIES = 16 * STRETCHES
    };
    bk_region *scratch = bk_subregion(trials->runner->region);
    const bk_saved *worlds[STRETCHES + 1] = {from};
    uint32_t losses[STRETCHES + 1] = {0}, at = 0;
    for (uint32_t tries = 0; tries < MOST_TRIES && at < STRETCHES && losses[0] < 2 * RETRIES;
         tries++) {
        int32_t frames = 0;
        uint64_t habits = trials->random;
        bk_trial_end end =
            bk_run_trial(trials, (bk_trial){worlds[at], goal, .frames = STRETCH}, &frames);
        if (end == BK_TRIAL_REACHED || (trials->timed && bk_must_stop(trials->budget))) break;
        if (end == BK_TRIAL_LASTED) {
            worlds[++at] = bk_save_world(scratch, trials->runner);
            losses[at] = 0;
            trials->random = habits; /* they may serve again */
        }
        while (end != BK_TRIAL_LASTED && ++losses[at] >= RETRIES && at) at--;
    }
    bk_region_close(scratch);
    return at == STRETCHES;
}

bool bk_can_last(bk_trials *trials, const bk_saved *from, bk_goal goal, uint32_t instance) {
    const bk_numbers *guides = &trials->runner->model->host->guides;
    bk_trial trial = {from, goal, instance, .frames = BK_LONG_PLAY};
    for (uint32_t i = 0; i < LASTING_TRIALS + guides->count; i++) {
        int32_t frames = 0;
        trial.quiet = i == 0;
        trial.guide = i - 1 < guides->count ? guides->items[i - 1] : BK_NO_ID;
        if (bk_run_trial(trials, trial, &frames) == BK_TRIAL_LASTED) return true;
    }
    return goal != BK_GOAL_EXIT && can_dodge(trials, from, goal);
}
