/* Mistakes that show without any search. */
#ifndef BK_CHECK_REPORT_LINT_H
#define BK_CHECK_REPORT_LINT_H

#include "check/step/finding.h"

/** Adds warnings to the result. The runner has the world that the check starts from. */
void bk_lint(bk_region *region, const bk_runner *runner, bk_check_result *result);

#endif
