/* What became of the obligations, as the result has it. */
#ifndef BK_CHECK_REPORT_OUTCOMES_H
#define BK_CHECK_REPORT_OUTCOMES_H

#include "check/context.h"

/** Lists the obligations and the premises in the result. One that no method has given a reason for
 * being open gets that of the search. */
void bk_list_outcomes(bk_check_context *context);

/** Adds how the listed obligations were proved, or why some are not, for a check that found
 * nothing.
 */
void bk_add_conclusion(bk_buffer *line, const bk_check_context *context);

#endif
