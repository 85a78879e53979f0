/* Mistakes that show without any search. */
#ifndef BK_CHECK_REPORT_LINT_H
#define BK_CHECK_REPORT_LINT_H

#include "check/step/finding.h"

/** Adds warnings to the result. The runner has the world that the check starts from. */
void bk_lint(bk_region *region, const bk_runner *runner, bk_check_result *result);

/** Adds one warning, whose message is the three texts; unless its place has one, or is in the
 * standard library. */
void bk_add_warning(bk_check_result *result, const bk_program *program, bk_diagnostic_code code,
                    bk_position at, const char *before, const char *name, const char *after);

#endif
