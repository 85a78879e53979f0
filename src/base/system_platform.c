#include "base/system_platform.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <unistd.h>
#endif

/* What the jobs of one run share. */
typedef struct job_run {
    bk_job *job;
    void *argument;
    bk_monitor monitor;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} job_run;

typedef struct job_thread {
    job_run *run;
    uint32_t index;
    pthread_t id;
} job_thread;

static double now(void *context) {
    (void)context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void lock(void *context) {
    pthread_mutex_lock(&((job_run *)context)->mutex);
}

static void unlock(void *context) {
    pthread_mutex_unlock(&((job_run *)context)->mutex);
}

static void wait_for_change(void *context) {
    job_run *run = context;
    pthread_cond_wait(&run->changed, &run->mutex);
}

static void wake_one(void *context) {
    pthread_cond_signal(&((job_run *)context)->changed);
}

static void wake_all(void *context) {
    pthread_cond_broadcast(&((job_run *)context)->changed);
}

static void *run_thread(void *context) {
    const job_thread *thread = context;
    thread->run->job(thread->run->argument, thread->index, &thread->run->monitor);
    return NULL;
}

static void run_jobs(void *context, uint32_t count, bk_job *job, void *argument) {
    (void)context;
    if (!count) return;
    job_run run = {.job = job, .argument = argument};
    run.monitor = (bk_monitor){lock, unlock, wait_for_change, wake_one, wake_all, &run};
    pthread_mutex_init(&run.mutex, NULL);
    pthread_cond_init(&run.changed, NULL);
    job_thread *threads = calloc(count, sizeof *threads);
    uint32_t started = 1;
    for (; threads && started < count; started++) {
        threads[started] = (job_thread){.run = &run, .index = started};
        if (pthread_create(&threads[started].id, NULL, run_thread, &threads[started])) break;
    }
    job(argument, 0, &run.monitor);
    for (uint32_t index = started; index < count; index++) job(argument, index, &run.monitor);
    for (uint32_t index = 1; index < started; index++) pthread_join(threads[index].id, NULL);
    free(threads);
    pthread_cond_destroy(&run.changed);
    pthread_mutex_destroy(&run.mutex);
}

const bk_platform *bk_system_platform(void) {
    static const bk_platform platform = {.now = now, .run_jobs = run_jobs};
    return &platform;
}

uint32_t bk_processor_count(void) {
#ifdef _WIN32
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    long count = (long)system.dwNumberOfProcessors;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count < 1 ? 1 : (uint32_t)count;
}
