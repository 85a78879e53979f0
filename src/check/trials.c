#include "check/trials.h"

#include "check/habits.h"

enum { LASTING_TRIALS = 8, MOVES_PER_LOOK = 1024 };

bk_trial_end bk_run_trial(bk_trials *trials, bk_trial trial, int32_t *frames) {
    bk_runner *runner = trials->runner;
    bk_habits habits;
    uint64_t seed = bk_next_random(&trials->random);
    bk_load_world(runner, trial.from);
    (trial.quiet ? bk_adopt_quiet : bk_adopt_habits)(&habits, runner, seed);
    habits.dismiss = BK_NEVER;
    habits.fair |= trial.guide != BK_NO_ID;
    bk_move_result result = BK_MOVED;
    if (trial.guide || runner->phase.guided) bk_change_player(runner, trial.guide);
    int32_t start = runner->machine->world->now;
    uint32_t fate = trial.instance;
    for (*frames = 0; result == BK_MOVED && fate < BK_FATE_OPEN && *frames < trial.frames;) {
        if (++trials->moves % MOVES_PER_LOOK == 0 && bk_is_interrupted(trials->budget)) break;
        result = bk_play_move(runner);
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

bool bk_can_last(bk_trials *trials, const bk_saved *from, bk_goal goal, uint32_t instance) {
    const bk_numbers *guides = &trials->runner->model->host->guides;
    bk_trial trial = {from, goal, instance, BK_NO_ID, true, BK_LONG_PLAY};
    for (uint32_t i = 0; i < LASTING_TRIALS + guides->count; i++) {
        int32_t frames = 0;
        trial.quiet = i == 0;
        trial.guide = i - 1 < guides->count ? guides->items[i - 1] : BK_NO_ID;
        if (bk_run_trial(trials, trial, &frames) == BK_TRIAL_LASTED) return true;
    }
    return false;
}
