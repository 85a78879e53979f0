/* What a long search needs from the machine that it runs on: a clock, and a way to run several jobs
 * at once. The caller supplies both, so the search itself needs no operating system.
 * system_platform.h has the real ones; this file has a clock that only counts.
 */
#ifndef BK_BASE_PLATFORM_H
#define BK_BASE_PLATFORM_H

#include <stdint.h>

/** One lock and one condition variable, which the jobs of a run share. */
typedef struct bk_monitor {
    void (*lock)(void *context);
    void (*unlock)(void *context);
    /* Gives up the lock until another job wakes it, then takes it again. It may return early. */
    void (*wait)(void *context);
    void (*wake_one)(void *context);
    void (*wake_all)(void *context);
    void *context;
} bk_monitor;

/** One job of a run. `monitor` is NULL if no other job runs at the same time. A job must never wait
 * for one that has not begun, since the jobs may be run one after another. */
typedef void bk_job(void *argument, uint32_t index, const bk_monitor *monitor);

typedef struct bk_platform {
    /* Seconds since any fixed moment. It never goes back. Any job may call it. */
    double (*now)(void *context);
    /* Optional: calls `job` once with each index below `count`, side by side as far as it can, and
     * returns when all have. Job 0 runs on the caller's thread. */
    void (*run_jobs)(void *context, uint32_t count, bk_job *job, void *argument);
    void *context;
} bk_platform;

/** Runs jobs with the platform's `run_jobs`, or in order if it has none. */
void bk_run_jobs(const bk_platform *platform, uint32_t count, bk_job *job, void *argument);

/** How many readings of a counting clock make a second. */
enum { BK_READINGS_PER_SECOND = 4096 };

/** A platform with no threads, whose clock moves on only when it is read. A search that reads it
 * after each piece of work does the same on every run and every machine. It counts in `*readings`,
 * which must outlive it. */
bk_platform bk_counting_platform(uint64_t *readings);

#endif
