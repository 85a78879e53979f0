#include "check/support/budget.h"

#include <time.h>

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bk_start_budget(bk_budget *budget, const bk_check_def *def) {
    budget->def = def;
    budget->started = clock_seconds();
    budget->reported = 0;
    atomic_init(&budget->states, 0);
}

double bk_seconds_spent(const bk_budget *budget) {
    return clock_seconds() - budget->started;
}

uint32_t bk_jobs_of(const bk_budget *budget) {
    uint32_t jobs = budget->def->jobs;
    return jobs == 0 ? 1 : jobs < BK_MAX_JOBS ? jobs : BK_MAX_JOBS;
}

bool bk_is_interrupted(const bk_budget *budget) {
    return budget->def->interrupted && atomic_load(budget->def->interrupted);
}

bool bk_must_stop(const bk_budget *budget) {
    const bk_check_def *def = budget->def;
    return bk_is_interrupted(budget) || (def->states && budget->states >= def->states) ||
           (def->seconds > 0 && bk_seconds_spent(budget) >= def->seconds);
}

void bk_show_progress(bk_budget *budget) {
    const double period = 0.25;
    if (!budget->def->progress) return;
    double seconds = bk_seconds_spent(budget);
    if (seconds < budget->reported + period) return;
    budget->reported = seconds;
    budget->def->progress(budget->def->context, budget->states, seconds);
}
