/* Plays on from a world many times over, to see whether a goal is reached after all. */
#ifndef BK_CHECK_GUIDED_PLAYOUTS_H
#define BK_CHECK_GUIDED_PLAYOUTS_H

#include "check/step/finding.h"
#include "check/support/budget.h"

/** Play that lasts this many frames is taken to be able to last for ever. */
enum { BK_LONG_PLAY = 36000 };

/** What the playouts of one job share. */
typedef struct bk_playout_runner {
    bk_runner *runner;
    bk_budget *budget;
    uint64_t random;
    uint64_t moves;
    uint64_t choices;
    bool timed; /* they stop when the budget is spent */
} bk_playout_runner;

/** One run of random play from a world, until a goal is reached or its frames are used up. */
typedef struct bk_playout {
    const bk_saved_world *from;
    bk_goal goal;
    uint32_t active_block; /* for BK_GOAL_EXIT */
    bk_id guide;           /* who plays, or BK_NO_ID for the model's host */
    bool quiet;
    int32_t frames;  /* at most */
    bk_id opener;    /* who plays first, */
    int32_t opening; /* and for how many frames */
} bk_playout;

typedef enum bk_playout_end {
    BK_PLAYOUT_REACHED,
    BK_PLAYOUT_LASTED,
    BK_PLAYOUT_CUT_OFF /* by another ending, by the block's being cancelled, or by the budget */
} bk_playout_end;

/** Gives how it ended, and after how many frames. */
bk_playout_end bk_run_playout(bk_playout_runner *playouts, bk_playout playout, int32_t *frames);

/** Whether the model's host can keep the fight going for a long play, inside the block if the goal
 * is its exit. */
bool bk_can_last(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal,
                 uint32_t active_block);

#endif
