#include "check/support/budget.h"

#include <assert.h>

enum { MOVES_PER_READING = 256 };

static bool counts(const bk_check_def *def) {
    return !def->platform || def->states;
}

void bk_start_budget(bk_budget *budget, const bk_check_def *def) {
    budget->def = def;
    budget->platform = counts(def) ? bk_counting_platform(&budget->clock_readings) : *def->platform;
    budget->really_started = def->platform ? def->platform->now(def->platform->context) : 0;
    assert(budget->platform.now);
    budget->started = budget->platform.now(budget->platform.context);
    budget->reported = 0;
    budget->jobs_lent = 0;
    atomic_init(&budget->states, 0);
    atomic_init(&budget->is_settled, false);
}

double bk_seconds_spent(const bk_budget *budget) {
    return budget->platform.now(budget->platform.context) - budget->started;
}

static double real_seconds(const bk_budget *budget, double spent) {
    const bk_platform *caller = budget->def->platform;
    return caller && counts(budget->def) ? caller->now(caller->context) - budget->really_started
                                         : spent;
}

double bk_real_seconds(const bk_budget *budget) {
    return real_seconds(budget, bk_seconds_spent(budget));
}

void bk_count_moves(bk_budget *budget, uint64_t moves) {
    if (counts(budget->def)) budget->clock_readings += moves / MOVES_PER_READING;
}

uint32_t bk_most_jobs(const bk_budget *budget) {
    uint32_t jobs = budget->platform.run_jobs ? budget->def->jobs : 1;
    return jobs == 0 ? 1 : jobs < BK_MAX_JOBS ? jobs : BK_MAX_JOBS;
}

uint32_t bk_jobs_of(const bk_budget *budget) {
    return bk_most_jobs(budget) - budget->jobs_lent;
}

bool bk_is_interrupted(const bk_budget *budget) {
    return budget->def->interrupted && atomic_load(budget->def->interrupted);
}

bool bk_must_stop(const bk_budget *budget) {
    const bk_check_def *def = budget->def;
    /* Read even with no limit of time, so that a counting clock counts this work. */
    double seconds = bk_seconds_spent(budget);
    return bk_is_interrupted(budget) || budget->is_settled ||
           (def->states && budget->states >= def->states) ||
           (def->seconds > 0 && real_seconds(budget, seconds) >= def->seconds);
}

void bk_show_progress(bk_budget *budget, double seconds) {
    const double period = 0.25;
    seconds = real_seconds(budget, seconds);
    if (!budget->def->progress || seconds < budget->reported + period) return;
    budget->reported = seconds;
    budget->def->progress(budget->def->context, budget->states, seconds);
}
