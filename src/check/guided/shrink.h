/* Makes the moves of a finding fewer and quieter. */
#ifndef BK_CHECK_GUIDED_SHRINK_H
#define BK_CHECK_GUIDED_SHRINK_H

#include "check/step/finding.h"
#include "check/support/budget.h"

/** Whatever showed that a finding's goal is out of reach, to ask again of other worlds. */
typedef struct bk_goal_judge {
    bool (*rules_out)(void *context, const bk_runner *runner, bk_goal goal, uint32_t active_block);
    void *context;
} bk_goal_judge;

/** For a finding of the guided search. Its new tape is in the region. */
void bk_shrink(bk_region *region, const bk_saved_world *root, bk_finding *finding,
               bk_goal_judge judge, bk_budget *budget);

#endif
