/* Tells whether a play is getting anywhere, so that a long fight is not taken for a stuck one.
 * Progress is a variable that falls lower than it has been, or climbs higher toward something that
 * it is compared with; or a wait that has not been seen before, for as long as it is to last.
 */
#ifndef BK_CHECK_GUIDED_PROGRESS_H
#define BK_CHECK_GUIDED_PROGRESS_H

#include "check/step/runner.h"

typedef struct bk_progress bk_progress;

/** Watches a runner. It is freed with the runner's region. */
bk_progress *bk_new_progress(const bk_runner *runner);

/** Forgets all that it has seen, for a new play. */
void bk_forget_progress(bk_progress *progress);

/** Looks at the runner's world, and gives the last frame on which the play has made progress, or is
 * due to. */
int32_t bk_progress_until(bk_progress *progress);

#endif
