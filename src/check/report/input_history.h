/* The inputs and draws that lead to a finding, in words. */
#ifndef BK_CHECK_REPORT_INPUT_HISTORY_H
#define BK_CHECK_REPORT_INPUT_HISTORY_H

#include "check/report/to_replay.h"

/** Adds them under a heading, in a few lines however many they are. */
void bk_add_input_history(bk_region *region, bk_buffer *lines, const bk_code_facts *code,
                          const bk_replayed_finding *replayed);

#endif
