/* All that one check works on. */
#ifndef BK_CHECK_CONTEXT_H
#define BK_CHECK_CONTEXT_H

#include "check/exhaustive/search.h"
#include "check/guided/explore.h"

typedef struct bk_case_file {
    bk_region region;
    jmp_buf out_of_memory;
    const bk_check_def *def;
    bk_check_result *result;
    bk_budget budget;
    bk_session *session; /* stands where the check starts */
    const bk_code *code;
    const bk_saved *root;
    const bk_host *host;    /* with no guides */
    const bk_model *guided; /* of all the code, with guides */
    bk_search *search;
    bk_expedition *expedition;
    bool unexplained; /* something was found, and its replay did not show it */
} bk_case_file;

/** Runs the searches in turn until there is a verdict or the budget is spent. */
void bk_investigate(bk_case_file *file);

/** Says what was looked for and assumed; and with no verdict, why, and what was never reached. */
void bk_sum_up(const bk_case_file *file);

#endif
