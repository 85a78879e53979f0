#include "check/guided/playouts.h"

#include "check/guided/random_player.h"

#include <assert.h>

enum { LASTING_PLAYOUTS = 8, MOVES_PER_LIMIT_CHECK = 1024 };

static bool must_stop(bk_playout_runner *playouts) {
    if (++playouts->moves % MOVES_PER_LIMIT_CHECK) return false;
    return playouts->timed ? bk_must_stop(playouts->budget) : bk_is_interrupted(playouts->budget);
}

/* A bot that knows nothing of some button must not find it held down. */
static void release_inputs(const bk_runner *runner) {
    const bk_code_facts *code = runner->model->code;
    const bk_host_model *host = runner->model->host;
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

static void hand_over(bk_runner *runner, bk_random_player *player, bk_id guide) {
    if (guide) release_inputs(runner);
    player->fair |= guide != BK_NO_ID;
    if (guide || runner->phase.guided) bk_change_player(runner, guide);
}

bk_playout_end bk_run_playout(bk_playout_runner *playouts, bk_playout playout, int32_t *frames) {
    bk_runner *runner = playouts->runner;
    bk_random_player player;
    bk_load_world(runner, playout.from);
    (playout.quiet ? bk_play_quietly : bk_play_randomly)(&player, runner,
                                                         bk_next_random(&playouts->random));
    player.dismiss = BK_NEVER;
    hand_over(runner, &player, playout.opening ? playout.opener : playout.guide);
    assert(playout.active_block < BK_MAX_ACTIVE_BLOCKS);
    bk_move_result result = BK_MOVED;
    int32_t start = runner->machine->world->now;
    uint32_t fate = playout.active_block;
    for (*frames = 0; result == BK_MOVED && fate < BK_FATE_OPEN && *frames < playout.frames &&
                      !must_stop(playouts);) {
        if (playout.opening && *frames >= playout.opening) {
            hand_over(runner, &player, playout.guide);
            playout.opening = 0;
        }
        result = bk_play_move(runner);
        playouts->choices += runner->choices.count - runner->phase.guided;
        if (playout.goal == BK_GOAL_EXIT) fate = runner->fates[fate];
        *frames = runner->machine->world->now - start;
    }
    bk_drive(runner, (bk_driver){0});
    bool won = result == BK_MOVE_WON, ended = won || result == BK_MOVE_ENDED;
    if (playout.goal == BK_GOAL_EXIT  ? fate == BK_FATE_LEFT
        : playout.goal == BK_GOAL_WON ? won
                                      : ended)
        return BK_PLAYOUT_REACHED;
    bool lasted = result == BK_MOVED && fate < BK_FATE_OPEN && *frames >= playout.frames;
    return lasted ? BK_PLAYOUT_LASTED : BK_PLAYOUT_CUT_OFF;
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
    for (uint32_t tries = 0; tries < MOST_TRIES && at < STRETCHES && losses[0] < 2 * RETRIES;
         tries++) {
        int32_t frames = 0;
        uint64_t seed = playouts->random;
        bk_playout_end end =
            bk_run_playout(playouts, (bk_playout){worlds[at], goal, .frames = STRETCH}, &frames);
        if (end == BK_PLAYOUT_REACHED || (playouts->timed && bk_must_stop(playouts->budget))) break;
        if (end == BK_PLAYOUT_LASTED) {
            worlds[++at] = bk_save_world(scratch, playouts->runner);
            losses[at] = 0;
            playouts->random = seed; /* a way of playing that survived may do so again */
        }
        while (end != BK_PLAYOUT_LASTED && ++losses[at] >= RETRIES && at) at--;
    }
    bk_region_close(scratch);
    return at == STRETCHES;
}

bool bk_can_last(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal,
                 uint32_t active_block) {
    const bk_numbers *guides = &playouts->runner->model->host->guides;
    bk_playout playout = {from, goal, active_block, .frames = BK_LONG_PLAY};
    for (uint32_t i = 0; i < LASTING_PLAYOUTS + guides->count; i++) {
        int32_t frames = 0;
        playout.quiet = i == 0;
        playout.guide = i - 1 < guides->count ? guides->items[i - 1] : BK_NO_ID;
        if (bk_run_playout(playouts, playout, &frames) == BK_PLAYOUT_LASTED) return true;
    }
    return goal != BK_GOAL_EXIT && can_dodge(playouts, from, goal);
}
