#include "check/support/budget.h"

#include <assert.h>

void bk_start_budget(bk_budget *budget, const bk_check_def *def) {
    budget->def = def;
    budget->platform =
        def->platform ? *def->platform : bk_counting_platform(&budget->clock_readings);
    assert(budget->platform.now);
    budget->started = budget->platform.now(budget->platform.context);
    budget->reported = 0;
    atomic_init(&budget->states, 0);
}

double bk_seconds_spent(const bk_budget *budget) {
    return budget->platform.now(budget->platform.context) - budget->started;
}

uint32_t bk_jobs_of(const bk_budget *budget) {
    uint32_t jobs = budget->platform.run_jobs ? budget->def->jobs : 1;
    return jobs == 0 ? 1 : jobs < BK_MAX_JOBS ? jobs : BK_MAX_JOBS;
}

bool bk_is_interrupted(const bk_budget *budget) {
    return budget->def->interrupted && atomic_load(budget->def->interrupted);
}

bool bk_must_stop(const bk_budget *budget) {
    const bk_check_def *def = budget->def;
    /* Read even with no limit of time, so that a counting clock counts this work. */
    double seconds = bk_seconds_spent(budget);
    return bk_is_interrupted(budget) || (def->states && budget->states >= def->states) ||
           (def->seconds > 0 && seconds >= def->seconds);
}

void bk_show_progress(bk_budget *budget, double seconds) {
    const double period = 0.25;
    if (!budget->def->progress || seconds < budget->reported + period) return;
    budget->reported = seconds;
    budget->def->progress(budget->def->context, budget->states, seconds);
}
