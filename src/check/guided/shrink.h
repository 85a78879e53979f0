/* Makes the moves of a finding fewer and quieter. */
#ifndef BK_CHECK_GUIDED_SHRINK_H
#define BK_CHECK_GUIDED_SHRINK_H

#include "check/step/finding.h"
#include "check/support/budget.h"

/** For a finding of the guided search. Its new tape is in the region. */
void bk_shrink(bk_region *region, const bk_saved_world *root, bk_finding *finding,
               bk_budget *budget);

#endif
