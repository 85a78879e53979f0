/* bk_serve with two threads: one reads messages, and one does the work between them. */
#include "base/system_platform.h"
#include "cli/editing/protocol.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

typedef struct serving {
    const bk_service *service;
    atomic_bool has_message; /* the reader waits for the lock, so the worker must let go of it */
    bool is_working, has_ended;
    int status;
} serving;

static void read_messages(serving *s, const bk_monitor *monitor) {
    const bk_service *service = s->service;
    for (bool goes_on = true; goes_on;) {
        bk_message next = {0};
        goes_on = bk_read_message(&next);
        s->has_message = true;
        monitor->lock(monitor->context);
        s->has_message = false;
        goes_on = goes_on && bk_deliver_message(service, &next);
        s->has_ended = !goes_on;
        if (s->has_ended) s->status = service->finish(service->context);
        /* Nobody wants the result of the work, and a script can make it very long. */
        if (s->has_ended && s->is_working) _Exit(s->status);
        monitor->wake_all(monitor->context);
        monitor->unlock(monitor->context);
    }
}

static void work(serving *s, const bk_monitor *monitor) {
    monitor->lock(monitor->context);
    while (!s->has_ended) {
        s->is_working = true;
        bool has_worked = !s->has_message && s->service->work(s->service->context, monitor);
        s->is_working = false;
        if (!has_worked) monitor->wait(monitor->context);
    }
    monitor->unlock(monitor->context);
}

static void run_job(void *argument, uint32_t index, const bk_monitor *monitor) {
    (index == 0 ? read_messages : work)(argument, monitor);
}

int bk_serve(const bk_service *service) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    serving s = {.service = service};
    bk_run_jobs(bk_system_platform(), 2, run_job, &s);
    return s.status;
}
