#include "base/platform.h"

#include <stddef.h>

void bk_run_jobs(const bk_platform *platform, uint32_t count, bk_job *job, void *argument) {
    if (platform->run_jobs && count > 1) {
        platform->run_jobs(platform->context, count, job, argument);
        return;
    }
    for (uint32_t index = 0; index < count; index++) job(argument, index, NULL);
}

static double count_reading(void *context) {
    uint64_t *readings = context;
    return (double)++*readings / BK_READINGS_PER_SECOND;
}

bk_platform bk_counting_platform(uint64_t *readings) {
    *readings = 0;
    return (bk_platform){.now = count_reading, .context = readings};
}
