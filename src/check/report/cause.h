/* The variable that keeps a fight from its goal, found by experiment. In the lost world, a variable
 * that no longer changes is put back as it was before its last change. If a player then gets to the
 * goal, that is the cause. A read of it blocks the way if giving the lost value to that read alone
 * loses the fight again.
 */
#ifndef BK_CHECK_REPORT_CAUSE_H
#define BK_CHECK_REPORT_CAUSE_H

#include "check/context.h"
#include "check/report/last_writes.h"

typedef struct bk_cause {
    bk_reading reading;  /* its variable is NULL if no cause was found */
    const int32_t *was;  /* the value with which the goal is reached */
    bk_numbers blockers; /* the pcs of the reads that block the way, one for each line */
} bk_cause;

/** `lost` is at the end of the replay that `writes` has played. What that notes as read is left
 * out: the report names it anyway, and making a wait's own condition true explains nothing. */
bk_cause bk_find_cause(bk_region *region, bk_check_context *context, const bk_runner *lost,
                       const bk_last_writes *writes, bk_goal goal);

#endif
