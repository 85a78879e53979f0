#include "track_peers.h"

/* Returns the frames to wait. */
static uint32_t work(bk_protothread *thread, int32_t *total) {
    switch (thread->line) {
    default:
        for (;;) {
            thread->x = (thread->x * 75 + 74) % 65537;
            *total += thread->x % 8 + 1;
            thread->line = 1;
            return (uint32_t)(thread->x % 8 + 1);
        case 1:;
        }
    }
}

void bk_turn_wheel(bk_wheel *wheel, int frames) {
    for (; frames--; wheel->now++) {
        uint32_t slot = wheel->now % BK_WHEEL_SLOTS, count = wheel->counts[slot];
        wheel->counts[slot] = 0;
        for (uint32_t i = 0; i < count; i++) {
            bk_protothread *thread = wheel->due[slot][i];
            uint32_t next = (wheel->now + work(thread, &wheel->total)) % BK_WHEEL_SLOTS;
            wheel->due[next][wheel->counts[next]++] = thread;
        }
    }
}

void bk_start_wheel(bk_wheel *wheel) {
    for (int32_t i = 0; i < BK_WHEEL_TRACKS; i++) {
        wheel->threads[i].x = i + 1;
        wheel->due[0][wheel->counts[0]++] = &wheel->threads[i];
    }
    bk_turn_wheel(wheel, 1);
}
