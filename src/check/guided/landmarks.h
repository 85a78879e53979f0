/* Landmarks are the worlds that have shown something new (novelty.h). A walk is a stretch of random
 * play from one of them. Starting over from landmarks gets far deeper than playing from the start.
 */
#ifndef BK_CHECK_GUIDED_LANDMARKS_H
#define BK_CHECK_GUIDED_LANDMARKS_H

#include "check/guided/novelty.h"
#include "check/guided/playouts.h"
#include "check/guided/random_player.h"

/** A world, and the walk that led to it. */
typedef struct bk_landmark {
    struct bk_landmark *parent;
    uint64_t seed; /* 0 is the quiet walk */
    uint32_t moves, visits;
    const bk_saved_world *world;
    const int32_t *entered; /* by active block: the frame on which it was first seen */
    bool asked;             /* whether it can be won is known, or has been looked into */
} bk_landmark;

typedef struct bk_landmarks {
    bk_region *region;
    size_t most_bytes;
    bk_runner *runner;
    bk_novelty *novelty;
    bk_random_player player;
    BK_LIST(bk_landmark *) all; /* from the first, which is the root */
    uint64_t random;
    bool restarts; /* some walks may start again from a save */
} bk_landmarks;

/** Walks a new runner of a model. There is no landmark until the root has been added. */
bk_landmarks *bk_open_landmarks(bk_region *region, const bk_model *model, size_t most_bytes,
                                uint64_t seed);

/** Keeps the runner's world as the end of a walk. NULL if memory is short. */
bk_landmark *bk_add_landmark(bk_landmarks *marks, const bk_landmark *walk);

/** Picks a landmark and a seed for a walk, and a length in moves. */
bk_landmark bk_plan_walk(bk_landmarks *marks, uint32_t *length);

/** Readies the runner to make a walk's moves, with bk_play_move. */
void bk_begin_walk(bk_landmarks *marks, const bk_landmark *walk);

/** Explores from a world, for as long as that shows anything new. Whether it came to the goal,
 * which is `won` or any ending. */
bool bk_explore_for_goal(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal);

#endif
