/* Shares a long pass over numbered things between a check's jobs. */
#ifndef BK_CHECK_SUPPORT_SHARING_H
#define BK_CHECK_SUPPORT_SHARING_H

#include "check/support/budget.h"

/** Does the work for the numbers from `first` up to `end`. Other jobs do other stretches meanwhile.
 */
typedef void bk_stretch_work(void *context, uint32_t first, uint32_t end);

/** Covers the numbers below `count` in stretches, from the last to the first. With no budget, or
 * few numbers, it makes one call on the caller's thread. */
void bk_share_stretches(const bk_budget *budget, uint32_t count, bk_stretch_work *work,
                        void *context);

#endif
