/* The tracks of tracks.boss as a C programmer would write them: protothreads on a timing wheel. */
#ifndef BK_BENCH_TRACK_PEERS_H
#define BK_BENCH_TRACK_PEERS_H

#include <stdint.h>

enum { BK_WHEEL_TRACKS = 10000, BK_WHEEL_SLOTS = 16 };

typedef struct bk_protothread {
    int line; /* where it resumes */
    int32_t x;
} bk_protothread;

typedef struct bk_wheel {
    bk_protothread threads[BK_WHEEL_TRACKS];
    bk_protothread *due[BK_WHEEL_SLOTS][BK_WHEEL_TRACKS];
    uint32_t counts[BK_WHEEL_SLOTS], now;
    int32_t total;
} bk_wheel;

/** Makes every thread of a zeroed wheel due, and runs that first frame. */
void bk_start_wheel(bk_wheel *wheel);

void bk_turn_wheel(bk_wheel *wheel, int frames);

#endif
