#include "check/support/sharing.h"

#include <stdatomic.h>

enum {
    STRETCH = 8192,
    WORTH_A_THREAD = 16 * STRETCH /* fewer take less time than starting one does */
};

typedef struct sharing {
    uint32_t count;
    bk_stretch_work *work;
    void *context;
    _Atomic uint64_t taken;
} sharing;

static void take_stretches(void *argument, uint32_t index, const bk_monitor *monitor) {
    (void)index, (void)monitor;
    sharing *s = argument;
    for (uint64_t taken; (taken = atomic_fetch_add(&s->taken, STRETCH)) < s->count;) {
        uint32_t end = s->count - (uint32_t)taken;
        s->work(s->context, end > STRETCH ? end - STRETCH : 0, end);
    }
}

void bk_share_stretches(const bk_budget *budget, uint32_t count, bk_stretch_work *work,
                        void *context) {
    sharing s = {count, work, context, 0};
    if (budget && count >= WORTH_A_THREAD && bk_jobs_of(budget) > 1)
        bk_run_jobs(&budget->platform, bk_jobs_of(budget), take_stretches, &s);
    else
        work(context, 0, count);
}
