/* bk_serve with one thread. Work that gives up the lock, as a check does, lets messages in as it
 * goes, so the editor is answered meanwhile and can cancel it. */
#include "node.h"

#include "check/support/region.h"
#include "cli/editing/protocol.h"

#include <stdio.h>
#include <stdlib.h>

enum { TAKES_PER_LOOK = 64 };

static const bk_service *served;
static bool is_unlocked;

static bool take_message(void) {
    bk_message next = {0};
    return bk_read_message(&next) && bk_deliver_message(served, &next);
}

void bk_let_messages_in(void) {
    if (!is_unlocked) return;
    is_unlocked = false;
    while (bk_input_is_waiting())
        if (!take_message()) _Exit(served->finish(served->context));
    is_unlocked = true;
}

/* The lint reads no clock, and on a large script takes most of a second. It does keep taking
 * memory, so the linker sends those calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(bk_take) __real_bk_take, __wrap_bk_take;

void *__wrap_bk_take(bk_region *region, size_t count, size_t item_size) {
    static uint32_t takes;
    if (++takes % TAKES_PER_LOOK == 0) bk_let_messages_in();
    return __real_bk_take(region, count, item_size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void lock(void *unused) {
    (void)unused;
    is_unlocked = false;
}

static void unlock(void *unused) {
    (void)unused;
    is_unlocked = true;
}

int bk_serve(const bk_service *service) {
    const bk_monitor monitor = {.lock = lock, .unlock = unlock};
    served = service;
    for (bool goes_on = true; goes_on;)
        goes_on =
            (!bk_input_is_waiting() && service->work(service->context, &monitor)) || take_message();
    return service->finish(service->context);
}
