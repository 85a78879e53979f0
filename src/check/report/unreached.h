/* The acts and waits that random play never came to. */
#ifndef BK_CHECK_REPORT_UNREACHED_H
#define BK_CHECK_REPORT_UNREACHED_H

#include "check/context.h"

/** Adds a list of them, or says that there are none. The guided search must have run. */
void bk_add_unreached(bk_buffer *lines, const bk_check_context *context);

#endif
