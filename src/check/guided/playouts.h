/* Plays on from a world, to see whether a goal is reached after all. */
#ifndef BK_CHECK_GUIDED_PLAYOUTS_H
#define BK_CHECK_GUIDED_PLAYOUTS_H

#include "check/guided/progress.h"
#include "check/step/finding.h"
#include "check/support/budget.h"

/** Play that lasts this many frames is taken to be able to last for ever. */
enum { BK_LONG_PLAY = 36000 };

/** What the playouts of one job share. All after `timed` may start out zeroed. */
typedef struct bk_playout_runner {
    bk_runner *runner;
    bk_budget *budget;
    uint64_t random;
    bool timed; /* they stop when the budget is spent */
    /* A play has come to a frame that never ends. Those take long, and the walks will find it, so
     * later playouts are cut off at once until this is cleared. */
    bool met_hang;
    uint64_t moves;
    uint64_t choices;
    uint64_t style; /* of the latest */
    bk_progress *progress;
    bk_numbers milestone; /* the key that the playout in hand is looking to come back to */
} bk_playout_runner;

/** One run of random play from a world, until a goal is reached or its frames are used up. */
typedef struct bk_playout {
    const bk_saved_world *from;
    bk_goal goal;
    uint32_t active_block; /* for BK_GOAL_EXIT */
    bk_id guide;           /* the bot that plays, or BK_NO_ID for the model's host */
    uint64_t style;        /* see random_player.h; 0 for a new one */
    bool quiet;
    int32_t frames;
    int32_t patience; /* if not 0, it gives up sooner: after this many frames with no progress */
    bk_id opener;     /* who plays first, in a new style and never quietly, */
    int32_t opening;  /* and for how many frames */
    bool seeks_cycle; /* it stops on coming back to a world that it has been in */
} bk_playout;

typedef enum bk_playout_end {
    BK_PLAYOUT_REACHED,
    BK_PLAYOUT_LASTED,  /* for all its frames */
    BK_PLAYOUT_STALLED, /* its patience ran out */
    BK_PLAYOUT_CYCLED,  /* so it could go on for ever */
    BK_PLAYOUT_ENDED,   /* but not at its goal */
    BK_PLAYOUT_CUT_OFF  /* by a fault, an `assume`, the block's being cancelled, or the budget */
} bk_playout_end;

/** Gives how it ended, and after how many frames. */
bk_playout_end bk_run_playout(bk_playout_runner *playouts, bk_playout playout, int32_t *frames);

static inline bool bk_was_going_on(bk_playout_end end) {
    return end == BK_PLAYOUT_LASTED || end == BK_PLAYOUT_STALLED || end == BK_PLAYOUT_CYCLED;
}

#endif
