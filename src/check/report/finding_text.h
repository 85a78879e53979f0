/* Puts a finding in words, once explain.c has replayed it. */
#ifndef BK_CHECK_REPORT_FINDING_TEXT_H
#define BK_CHECK_REPORT_FINDING_TEXT_H

#include "check/report/cause.h"
#include "check/report/to_replay.h"
#include "runtime/tracks.h"

/** A finding, and all that its replay has shown. */
typedef struct bk_explainer {
    bk_region *region;
    const bk_finding *finding;
    const bk_code_facts *code;
    const bk_program *program;
    bk_replayed_finding replayed;
    bk_replay replay;
    const bk_last_writes *writes;
    bk_check_context *context;
    bk_obligations *table;
    bk_cause cause;
    bk_check_result *result;
    /* The wait that most likely is the trouble; its track is 0 if there is none. */
    bk_track_visit wait;
    int64_t score;
    bk_position at;
    bk_buffer text;
} bk_explainer;

static inline uint32_t bk_pc_of_wait(const bk_explainer *e) {
    return (uint32_t)(e->wait.wait - e->replayed.runner->machine->listing);
}

/** The statement that the chosen wait is stuck in, or NULL. */
const bk_span *bk_statement_at_fault(const bk_explainer *e);

/** Adds one sentence that says what is wrong. */
void bk_add_finding_message(bk_buffer *line, const bk_explainer *e);

/** Adds the lines that follow it: the evidence, the cause, the values and the way there. */
void bk_add_finding_details(bk_buffer *lines, bk_explainer *e);

#endif
