/* Puts a finding into words, and gives it a replay that has been run. */
#ifndef BK_CHECK_REPORT_EXPLAIN_H
#define BK_CHECK_REPORT_EXPLAIN_H

#include "check/step/finding.h"

/** `before` leads to `root`. False, with the result as it was, if the replay does not bear the
 * finding out. */
bool bk_explain(bk_region *region, const bk_replay *before, const bk_saved_world *root,
                const bk_finding *finding, bk_check_result *result);

#endif
