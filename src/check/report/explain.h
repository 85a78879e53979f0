/* report/ turns what a search found into something that a designer can act on. Start at bk_explain.
 * It makes the finding's moves again on the whole script to get a replay (to_replay.h), plays that
 * to learn who last wrote each variable (last_writes.h), looks for the one to blame (cause.h), and
 * adds the inputs that led there (input_history.h).
 *
 * outcomes.h lists what is proved and what is not, assumptions.h says what a verdict rests on, and
 * lint.h warns without any search. print.c writes the result for a person or as JSON, and sarif.c
 * for code review.
 */
#ifndef BK_CHECK_REPORT_EXPLAIN_H
#define BK_CHECK_REPORT_EXPLAIN_H

#include "check/context.h"

typedef enum bk_explanation {
    BK_EXPLAINED,
    /* These two leave the result as it was. */
    BK_NOT_BORNE_OUT, /* by its replay */
    BK_ALREADY_PROVED /* it is only a suspicion, and of something that is proved */
} bk_explanation;

/** Writes a finding into the result, and into the obligation that it is about. */
bk_explanation bk_explain(bk_check_context *context, const bk_finding *finding);

#endif
