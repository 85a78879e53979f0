/* Follows a number that a wait reads through a few plays, to see who pushes it up and down. When
 * healing outruns damage no variable is stuck and no test is barred, so this is the only cause that
 * a report can give.
 */
#ifndef BK_CHECK_REPORT_TUG_OF_WAR_H
#define BK_CHECK_REPORT_TUG_OF_WAR_H

#include "check/context.h"
#include "check/step/finding.h"

/** A line that changes the number. */
typedef struct bk_puller {
    bk_position at;
    int64_t total; /* of its changes, in all the plays */
} bk_puller;

typedef struct bk_tug_of_war {
    uint32_t plays;
    int32_t least, most;
    /* The lines that lowered it most, and raised it most. Either total is 0 if no line did. */
    bk_puller down, up;
} bk_tug_of_war;

/** Plays on from the world of `lost`, and follows the word at `address`. */
bk_tug_of_war bk_watch_tug_of_war(bk_region *region, bk_check_context *context,
                                  const bk_runner *lost, uint32_t address);

#endif
