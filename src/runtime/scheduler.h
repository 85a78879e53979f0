/* A frame: who runs when, and how a fight ends. */
#ifndef BK_RUNTIME_SCHEDULER_H
#define BK_RUNTIME_SCHEDULER_H

#include "runtime/machine.h"

/** Runs one frame of a fight that has started and goes on. */
void bk_run_frame(bk_machine *m);

/** Runs every defer and ends the fight. With no ending, it is an abort. */
void bk_finish(bk_machine *m, bk_id ending);

/** 1 << i, as a table, which a vectorised loop can load. */
static const uint32_t bk_single_bits[32] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/** One bit for each due entry; the compiler makes a whole block a few vector operations. */
static inline uint32_t bk_due_in_block(const int32_t *wake, uint32_t count, int32_t now) {
    uint32_t due = 0;
    if (count >= BK_LANE_BLOCK) {
        for (uint32_t i = 0; i < BK_LANE_BLOCK; i++)
            due |= bk_single_bits[i] & (0U - (wake[i] <= now));
    } else {
        for (uint32_t i = 0; i < count; i++) due |= bk_single_bits[i] & (0U - (wake[i] <= now));
    }
    return due;
}

#endif
