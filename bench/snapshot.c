/* Snapshot and restore of a world that is mostly empty, beside memcpy of as many bytes. */
#include "harness.h"
#include "workloads.h"

#include <stdlib.h>
#include <string.h>

enum { TIMES = 500 };

static double run_bosskit(void *context, double *work) {
    bk_arena *arena = context;
    *work = 0;
    double start = bk_bench_clock();
    for (int i = 0; i < TIMES; i++) {
        size_t written = 0;
        bk_snapshot(&arena->fight, arena->mark, arena->mark_size, &written);
        bk_rewind_arena(arena);
        *work += (double)written;
    }
    return bk_bench_clock() - start;
}

static double run_memcpy(void *context, double *work) {
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    size_t size = ((bk_arena *)context)->mark_size;
    void *world = bk_bench_allocate(size);
    void *snapshot = bk_bench_allocate(size);
    double start = bk_bench_clock();
    for (int i = 0; i < TIMES; i++) {
        copy(snapshot, world, size);
        copy(world, snapshot, size);
    }
    double seconds = bk_bench_clock() - start;
    *work = (double)size * TIMES;
    free(world);
    free(snapshot);
    return seconds;
}

int main(void) {
    bk_arena arena;
    bk_open_script(&arena, BK_BULLETS_SCRIPT, 1000000, 10000, "");
    bk_step_arena(&arena, 1);
    bk_mark_arena(&arena);
    bk_side sides[] = {{.name = "bosskit", .run = run_bosskit, .context = &arena},
                       {.name = "memcpy", .run = run_memcpy, .context = &arena}};
    bk_take_turns(sides, 2, 21);
    const bk_row row = {"snapshot and restore, 10,000 of 1,000,000", "round trip", TIMES,
                        .within = 1.5};
    bk_print_row(&row, &sides[0], &sides[1]);
    bk_close_arena(&arena);
    return 0;
}
