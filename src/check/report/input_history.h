/* The inputs and draws that lead to a finding, in words. */
#ifndef BK_CHECK_REPORT_INPUT_HISTORY_H
#define BK_CHECK_REPORT_INPUT_HISTORY_H

#include "check/report/to_replay.h"

/** Adds the last few, under a heading. */
void bk_add_input_history(bk_buffer *lines, const bk_code_facts *code,
                          const bk_replayed_finding *replayed);

#endif
