/* bk_serve with one thread. Work that gives up the lock, as a check does, lets messages in each
 * time that it reads the clock, so the editor is answered meanwhile and can cancel it. */
#include "node.h"

#include "cli/editing/protocol.h"

#include <stdio.h>
#include <stdlib.h>

static const bk_service *served;

static bool take_message(void) {
    bk_message next = {0};
    return bk_read_message(&next) && bk_deliver_message(served, &next);
}

static void take_waiting_messages(void) {
    bk_on_clock(NULL);
    while (bk_input_is_waiting())
        if (!take_message()) _Exit(served->finish(served->context));
    bk_on_clock(take_waiting_messages);
}

static void lock(void *unused) {
    (void)unused;
    bk_on_clock(NULL);
}

static void unlock(void *unused) {
    (void)unused;
    bk_on_clock(take_waiting_messages);
}

int bk_serve(const bk_service *service) {
    const bk_monitor monitor = {.lock = lock, .unlock = unlock};
    served = service;
    for (bool goes_on = true; goes_on;)
        goes_on =
            (!bk_input_is_waiting() && service->work(service->context, &monitor)) || take_message();
    return service->finish(service->context);
}
