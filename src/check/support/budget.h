/* How long a check may go on, shared by all its searches and jobs. It is the checker's only way to
 * the clock and to threads.
 *
 * A check that is limited in states must give the same report every time. So it runs one job, and
 * shares out its time by a clock that counts work. The caller's clock then only enforces a limit
 * of seconds.
 */
#ifndef BK_CHECK_SUPPORT_BUDGET_H
#define BK_CHECK_SUPPORT_BUDGET_H

#include "check/check.h"

typedef struct bk_budget {
    const bk_check_def *def;
    bk_platform platform;    /* the caller's, or else a counting one, */
    uint64_t clock_readings; /* which counts here */
    double started;          /* by that platform's clock */
    double really_started;   /* by the caller's */
    double reported;         /* the real seconds when progress was last shown */
    _Atomic uint64_t states; /* found or visited so far, by all searches */
    uint32_t jobs_lent;      /* to work that runs beside the searches */
    atomic_bool is_settled;  /* that work has reached the verdict, so the searches can stop */
} bk_budget;

/** Starts the clock. The budget must not move afterwards. */
void bk_start_budget(bk_budget *budget, const bk_check_def *def);

/** Reads the clock by which time is shared out. */
double bk_seconds_spent(const bk_budget *budget);

/** Reads the caller's clock, if it gave one. Nothing but the limit of seconds may depend on it. */
double bk_real_seconds(const bk_budget *budget);

/** Moves a counting clock on by the time that some moves take, for work that seldom reads it. */
void bk_count_moves(bk_budget *budget, uint64_t moves);

/** How many jobs the check may run: 1 on a platform that cannot run them side by side. */
uint32_t bk_most_jobs(const bk_budget *budget);

/** How many of those a search should run now. It may differ from one turn to the next. */
uint32_t bk_jobs_of(const bk_budget *budget);

/** Whether the caller has asked the check to stop. */
bool bk_is_interrupted(const bk_budget *budget);

/** Whether the time or the states have run out, or the check was interrupted or is settled. Long
 * loops call it every few hundred moves, which is also what moves a counting clock on. */
bool bk_must_stop(const bk_budget *budget);

/** Calls the progress hook if it is due, now that `seconds` are spent. For job 0 alone. */
void bk_show_progress(bk_budget *budget, double seconds);

#endif
