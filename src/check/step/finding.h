/* Something wrong, and the moves that lead to it. */
#ifndef BK_CHECK_STEP_FINDING_H
#define BK_CHECK_STEP_FINDING_H

#include "check/check.h"
#include "check/step/moves.h"

/** A stretch of the path to a finding. Its choices mean something only to its own model. */
typedef struct bk_path_segment {
    const bk_model *model;
    bk_tape tape;
} bk_path_segment;

/** What cannot be reached any more. */
typedef enum bk_goal {
    BK_GOAL_NONE, /* it is a fault or a hang */
    BK_GOAL_ENDING,
    BK_GOAL_WON,
    BK_GOAL_EXIT /* from a must_end block */
} bk_goal;

/** Why the goal is held to be out of reach, from the strongest reason to the weakest. */
typedef enum bk_evidence {
    BK_SEEN_IN_FULL, /* every world that can follow was visited */
    BK_BOUNDED,      /* by the values that variables can still take */
    /* The rest are suspicions. */
    BK_OUTLASTED, /* bounded too, but play has only been seen to go on for long, not for ever */
    BK_TRIED,     /* nothing that was tried got there */
    BK_DOUBTED    /* a few plays did not: worth trying to confirm, but never worth reporting */
} bk_evidence;

typedef struct bk_finding {
    bk_defect kind;
    bk_goal goal;
    bk_evidence evidence;
    bk_path_segment
        segments[2];         /* the second has no model unless a search took over from another */
    uint32_t dead_end_after; /* moves after which there is no way to the goal */
    uint32_t active_block;   /* for BK_GOAL_EXIT: its place among those after the last move */
    uint32_t condition;      /* the `winnable while` that holds, counted from 1; or 0 */
    bool never_won;          /* it leads to a start from which no run wins, though all may end */
    bool of_opening;         /* it is suspected only because no play has won yet */
    uint32_t tries;          /* for BK_TRIED */
} bk_finding;

static inline bool bk_is_certain(const bk_finding *finding) {
    return finding->evidence <= BK_BOUNDED;
}

#endif
