/* How long a check may go on, shared by all its searches and threads. */
#ifndef BK_CHECK_SUPPORT_BUDGET_H
#define BK_CHECK_SUPPORT_BUDGET_H

#include "check/check.h"

typedef struct bk_budget {
    const bk_check_def *def;
    double started, reported;
    _Atomic uint64_t states;
} bk_budget;

void bk_start_budget(bk_budget *budget, const bk_check_def *def);

double bk_seconds_spent(const bk_budget *budget);

uint32_t bk_jobs_of(const bk_budget *budget);

bool bk_is_interrupted(const bk_budget *budget);

/** Whether the time or the states have run out, or the user has had enough. */
bool bk_must_stop(const bk_budget *budget);

/** Calls the progress hook if it is due. For the first thread alone. */
void bk_show_progress(bk_budget *budget);

#endif
