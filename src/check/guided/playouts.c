#include "check/guided/playouts.h"

#include "check/guided/random_player.h"

#include <assert.h>
#include <string.h>

enum { MOVES_PER_LIMIT_CHECK = 1024, MOVES_PER_PROGRESS_CHECK = 32, PASSES_PER_MOVE = 64 };

static bool must_stop(bk_playout_runner *playouts) {
    if (++playouts->moves % MOVES_PER_LIMIT_CHECK) return false;
    return playouts->timed ? bk_must_stop(playouts->budget) : bk_is_interrupted(playouts->budget);
}

/* A playout in progress. */
typedef struct play {
    bk_playout_runner *playouts;
    bk_playout def;
    bk_random_player player;
    uint32_t moves;
    uint32_t fate; /* of its block, by the last move */
    /* For finding a cycle, by Brent's method: the milestone moves on at each power of two. */
    uint32_t milestone_fate;
    bool was_prompt; /* some move since the milestone has not delayed */
} play;

static void hand_over(play *p, bk_id guide, uint64_t style, bool quiet) {
    bk_runner *runner = p->playouts->runner;
    uint64_t seed = (uint64_t)bk_next_random(&p->playouts->random) + 1;
    p->playouts->style = style ? style : seed;
    bk_play_in_style(&p->player, runner, p->playouts->style, seed);
    p->player.dismiss = BK_NEVER;
    p->player.quiet = quiet;
    /* Draws that always fall the same way bring a cycle round soonest. */
    p->player.fair = quiet ? !(p->def.seeks_cycle && p->def.opening) : p->player.fair || guide;
    if (guide || runner->phase.guided) bk_change_player(runner, guide);
}

static bool has_come_round(play *p) {
    bk_runner *runner = p->playouts->runner;
    bk_numbers *milestone = &p->playouts->milestone;
    uint32_t words = bk_write_key(runner, runner->key);
    p->was_prompt |= !runner->phase.delays;
    if (words && words == milestone->count && p->fate == p->milestone_fate && p->was_prompt &&
        memcmp(runner->key, milestone->items, words * sizeof *runner->key) == 0)
        return true;
    if (p->moves & (p->moves - 1)) return false;
    BK_RESERVE(runner->region, *milestone, words + 1);
    memcpy(milestone->items, runner->key, words * sizeof *runner->key);
    milestone->count = words;
    p->milestone_fate = p->fate;
    p->was_prompt = false;
    return false;
}

static bool has_stalled(const play *p) {
    return p->moves % MOVES_PER_PROGRESS_CHECK == 0 &&
           p->playouts->runner->machine->world->now - bk_progress_until(p->playouts->progress) >
               p->def.patience;
}

static bk_playout_end end_after(const play *p, bk_move_result result) {
    const bk_runner *runner = p->playouts->runner;
    if (result == BK_MOVE_FAULTED && runner->machine->world->fault.kind == BK_FAULT_BUDGET) {
        bk_count_moves(p->playouts->budget, runner->machine->image->budget / PASSES_PER_MOVE);
        p->playouts->met_hang |= !runner->phase.guided;
    }
    if (p->def.goal == BK_GOAL_EXIT && p->fate == BK_FATE_LEFT) return BK_PLAYOUT_REACHED;
    if (result != BK_MOVE_WON && result != BK_MOVE_ENDED) return BK_PLAYOUT_CUT_OFF;
    bool reached =
        p->def.goal == BK_GOAL_ENDING || (p->def.goal == BK_GOAL_WON && result == BK_MOVE_WON);
    return reached ? BK_PLAYOUT_REACHED : BK_PLAYOUT_ENDED;
}

static bk_playout_end play_on(play *p, int32_t *frames) {
    bk_runner *runner = p->playouts->runner;
    int32_t start = runner->machine->world->now;
    bool opens = p->def.opening != 0;
    for (*frames = 0; *frames < p->def.frames;) {
        if (p->playouts->met_hang || must_stop(p->playouts)) return BK_PLAYOUT_CUT_OFF;
        if (opens && *frames >= p->def.opening) {
            hand_over(p, p->def.guide, p->def.style, p->def.quiet);
            opens = false;
        }
        bk_move_result result = bk_play_move(runner);
        p->moves++;
        if (p->def.goal == BK_GOAL_EXIT) p->fate = runner->fates[p->fate];
        *frames = runner->machine->world->now - start;
        if (result != BK_MOVED || p->fate >= BK_FATE_OPEN) return end_after(p, result);
        if (p->def.seeks_cycle && has_come_round(p)) return BK_PLAYOUT_CYCLED;
        if (p->def.patience && !opens && has_stalled(p)) return BK_PLAYOUT_STALLED;
    }
    return BK_PLAYOUT_LASTED;
}

bk_playout_end bk_run_playout(bk_playout_runner *playouts, bk_playout playout, int32_t *frames) {
    assert(playout.active_block < BK_MAX_ACTIVE_BLOCKS);
    play p = {.playouts = playouts, .def = playout, .fate = playout.active_block};
    bk_load_world(playouts->runner, playout.from);
    if (playout.opening)
        hand_over(&p, playout.opener, 0, false);
    else
        hand_over(&p, playout.guide, playout.style, playout.quiet);
    if (playout.patience && !playouts->progress)
        playouts->progress = bk_new_progress(playouts->runner);
    if (playout.patience) bk_forget_progress(playouts->progress);
    playouts->milestone.count = 0;
    bk_playout_end end = play_on(&p, frames);
    playouts->choices += p.player.choices;
    bk_drive(playouts->runner, (bk_driver){0});
    return end;
}
