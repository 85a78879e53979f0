/* What a verdict rests on. */
#ifndef BK_CHECK_REPORT_ASSUMPTIONS_H
#define BK_CHECK_REPORT_ASSUMPTIONS_H

#include "check/context.h"

/** Fills in the result's assumptions, once the searches are over. */
void bk_list_assumptions(bk_check_context *context);

#endif
