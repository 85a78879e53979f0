/* A random player. Choices made by a fair coin hardly ever hold a button, or lose ten rolls in a
 * row, so each place that chooses has a bias of its own. A number called the style decides all of
 * those, so a style that has won once tends to win again.
 */
#ifndef BK_CHECK_GUIDED_RANDOM_PLAYER_H
#define BK_CHECK_GUIDED_RANDOM_PLAYER_H

#include "check/step/runner.h"

typedef struct bk_random_player {
    bk_runner *runner;
    uint64_t style, state;
    bool quiet;       /* the host does as little as it can */
    bool fair;        /* the rules' draws are left to their streams */
    bool restarts;    /* it may quit and start again from a save */
    bool wants_guide; /* it hands over to one, once */
    uint64_t choices; /* how many it has made, but for those about guides */
    int32_t dismiss;  /* the frame on which a guide is sent away */
} bk_random_player;

/** The next of a sequence of random numbers. */
uint32_t bk_next_random(uint64_t *state);

/** Drives a runner from the world that it has now. The same world and seed give the same moves. */
void bk_play_randomly(bk_random_player *player, bk_runner *runner, uint64_t seed);

/** The same, in a given style. With bk_play_randomly the seed is also the style. */
void bk_play_in_style(bk_random_player *player, bk_runner *runner, uint64_t style, uint64_t seed);

/** The same, for a host that does as little as it can, with fair draws. */
void bk_play_quietly(bk_random_player *player, bk_runner *runner, uint64_t seed);

/** Makes a move with fresh choices. */
static inline bk_move_result bk_play_move(bk_runner *runner) {
    runner->choices.count = 0;
    return bk_make_move(runner);
}

#endif
