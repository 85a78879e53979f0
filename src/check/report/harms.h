/* The list of what a faulty host's mishaps do, for a person and as JSON. */
#ifndef BK_CHECK_REPORT_HARMS_H
#define BK_CHECK_REPORT_HARMS_H

#include "check/check.h"

/** A clause to follow "if", about the call or the actor that is written at the harm's place. */
const char *bk_describe_host_fault(bk_host_fault fault);

/** These add nothing if the result has no harms. The second adds keys to an open object. */
void bk_add_harms(bk_buffer *lines, const bk_check_result *result);
void bk_add_harms_json(bk_buffer *line, const bk_check_result *result);

#endif
