/* intervals/ works out what may still happen after a world from the values that each variable can
 * take, without visiting the worlds that follow (abstract interpretation). It errs on the side of
 * "may": what it rules out cannot happen, however large the fight.
 *
 * Other folders use only this header. To read the code, start with interval.h, then interpreter.h,
 * then bk_find_reachability.
 */
#ifndef BK_CHECK_INTERVALS_REACHABILITY_H
#define BK_CHECK_INTERVALS_REACHABILITY_H

#include "check/step/finding.h"

typedef struct bk_reachability {
    bool decided; /* else the fight was too much for it, and the rest means nothing */
    bool reaches_goal;
    /* The analysis stops at the goal, so these are complete only if it is not reached. By pc: */
    bool *reachable;   /* it may run, or the slice skips it and so nothing is known */
    bool *followed;    /* the analysis itself came to it */
    bool *passed;      /* the first instruction of a wait that may end */
    bool *interrupted; /* a wait, or a call that waits, at which its track may be cancelled */
} bk_reachability;

typedef struct bk_reachability_def {
    bk_goal goal;
    uint32_t active_block; /* for BK_GOAL_EXIT: its place among the runner's */
    bool any_params;       /* for a fight that has not started */
} bk_reachability_def;

/** Looks ahead from the runner's world, with the model's host in place of any guide. */
bk_reachability bk_find_reachability(bk_region *region, const bk_runner *runner,
                                     bk_reachability_def def);

/** Whether the goal is out of reach for certain. */
bool bk_rules_out(bk_region *region, const bk_runner *runner, bk_goal goal, uint32_t active_block);

#endif
