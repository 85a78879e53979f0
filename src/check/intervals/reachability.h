/* intervals/ works out what may still happen after a world from the values that each variable can
 * take, without visiting the worlds that follow (abstract interpretation). It errs on the side of
 * "may": what it rules out cannot happen, however large the fight.
 *
 * Other folders use only this header. To read the code, start with interval.h, then interpreter.h,
 * then bk_find_reachability.
 */
#ifndef BK_CHECK_INTERVALS_REACHABILITY_H
#define BK_CHECK_INTERVALS_REACHABILITY_H

#include "check/intervals/interval.h"
#include "check/step/finding.h"

/** A set of actor types. Types that are 64 apart share a bit, so it may hold too many. */
typedef uint64_t bk_type_set;

static inline bk_type_set bk_type_bit(uint32_t type) {
    return (bk_type_set)1 << type % 64;
}

/** All that one instruction may do. Only those that the slice needs are followed. */
typedef struct bk_instruction_effects {
    bool starts;         /* code begins here: a function, a branch or the defers of a cancel */
    bool is_root;        /* and no other code runs it: it is a track's act, or the host calls it */
    bool goes_on, jumps; /* to the next instruction, and to another */
    bool may_fail;       /* with a fault of its own; or, for a `try spawn`, with `none` */
    /* The divisor, the index, the value whose range is checked, or the frames of a wait. */
    bk_interval operand;
    /* For one that writes a single word, not through an address: its values, and how far it may
     * move that word. */
    bk_interval written;
    int64_t least_move, most_move;
    bk_type_set targets; /* of a call, a message, a despawn or a pause */
    /* What it spawns and despawns, with all the code that it calls. */
    bk_type_set spawns, despawns;
} bk_instruction_effects;

typedef struct bk_reachability {
    bool decided; /* else the fight was too much for it, and the rest means nothing */
    bool reaches_goal;
    /* The analysis stops at the goal, so these are complete only if it is not reached. By pc: */
    bool *reachable;   /* it may run, or the slice skips it and so nothing is known */
    bool *followed;    /* the analysis itself came to it */
    bool *passed;      /* the first instruction of a wait that may end */
    bool *interrupted; /* a wait, or a call that waits, at which its track may be cancelled */
    /* Only for a proof: */
    bk_instruction_effects *effects;          /* by pc */
    uint32_t *most_alive;                     /* by actor type */
    bk_type_set defers_spawn, defers_despawn; /* when a track is cancelled */
} bk_reachability;

typedef struct bk_reachability_def {
    bk_goal goal;
    uint32_t active_block; /* for BK_GOAL_EXIT: its place among the runner's */
    bool any_params;       /* for a fight that has not started */
    /* With no goal: lets counters wrap round, starts from any save, and notes the effects. */
    bool for_proof;
    /* The event queue is taken never to be so full that a bot's posts and spawns are refused. */
    bool bots_have_room;
} bk_reachability_def;

/** Looks ahead from the runner's world, with the model's host in place of any guide. */
bk_reachability bk_find_reachability(bk_region *region, const bk_runner *runner,
                                     bk_reachability_def def);

/** Whether the goal is out of reach for certain. */
bool bk_rules_out(bk_region *region, const bk_runner *runner, bk_goal goal, uint32_t active_block);

#endif
