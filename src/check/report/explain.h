/* report/ turns what a search found into something that a designer can act on. Start at bk_explain.
 * It makes the finding's moves again on the whole script to get a replay (to_replay.h), plays that
 * to learn who last wrote each variable (last_writes.h), and adds the inputs that led there
 * (input_history.h).
 *
 * assumptions.c says what a verdict rests on, lint.h warns without any search, and print.c writes
 * the result for a person or as JSON.
 */
#ifndef BK_CHECK_REPORT_EXPLAIN_H
#define BK_CHECK_REPORT_EXPLAIN_H

#include "check/step/finding.h"

/** `before` leads to `root`. False, with the result as it was, if the replay does not bear the
 * finding out. */
bool bk_explain(bk_region *region, const bk_replay *before, const bk_saved_world *root,
                const bk_finding *finding, bk_check_result *result);

#endif
