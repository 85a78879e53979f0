/* How time and memory grow when the work is ten times the usual. */
#include "base/buffer.h"
#include "harness.h"
#include "workloads.h"

#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { FRAMES = 100 };

typedef struct load {
    bk_arena arena;
    bk_buffer text;
    double bytes;
} load;

typedef struct growth {
    const char *what;
    int usual;
    bool compiles; /* the time is the compiler's, and the memory the image's */
    void (*write)(bk_buffer *text, int size);
    const char *expected;
} growth;

static void write_bullets(bk_buffer *text, int count) {
    bk_buffer_print(text, BK_BULLETS_SCRIPT, count, count, "");
}

static void write_actors(bk_buffer *text, int count) {
    bk_buffer_print(text, BK_TRACKS_SCRIPT, count, count);
}

static void write_tracks(bk_buffer *text, int count) {
    bk_buffer_add(text, "var total = 0\n"
                        "act tick(frames: int) { loop { total += 1; wait frames } }\n"
                        "act main { repeat 100 { spawn Crowd() } }\n"
                        "actor Crowd {\n  capacity: 100\n  act main {\n    all {\n");
    for (int i = 0; i < count; i++) bk_buffer_print(text, "      tick(%d)\n", i % 5 + 1);
    bk_buffer_add(text, "    }\n  }\n}\n");
}

static void write_sleepers(bk_buffer *text, int count) {
    bk_buffer_print(
        text,
        "var total = 0\n"
        "actor Sleeper {\n  capacity: %d\n  act main { wait 100_000 }\n}\n"
        "act main {\n  repeat %d { spawn Sleeper() }\n  loop { total += 1; wait 1 }\n}\n",
        count, count);
}

static void write_lines(bk_buffer *text, int count) {
    bk_buffer_add(text, "input player: vec2\nbullet Pellet {}\n");
    for (int i = 0; i < count / 10; i++) {
        bk_buffer_print(text,
                        "var volleys_%d = 0\n"
                        "act attack_%d(ways: int) {\n"
                        "  for i in 0..<ways {\n"
                        "    fire Pellet(angle: aim(player) + 360deg * i / ways, speed: 1.5)\n"
                        "    if i %% 3 == 0 and volleys_%d < 9 { wait %d }\n"
                        "  }\n"
                        "  volleys_%d += 1\n"
                        "}\n\n",
                        i, i, i, i % 7 + 1, i);
    }
    bk_buffer_add(text, "act main {\n");
    for (int i = 0; i < count / 10; i++) bk_buffer_print(text, "  attack_%d(%d)\n", i, i % 9 + 1);
    bk_buffer_add(text, "}\n");
}

static double run_frames(void *context, double *work) {
    load *l = context;
    *work = FRAMES;
    bk_rewind_arena(&l->arena);
    bk_step_arena(&l->arena, 1);
    double start = bk_bench_clock();
    bk_step_arena(&l->arena, FRAMES);
    return bk_bench_clock() - start;
}

static double run_compiler(void *context, double *work) {
    load *l = context;
    *work = (double)l->text.length;
    double start = bk_bench_clock();
    bk_free_program(bk_bench_compile("bench.boss", l->text.text));
    return bk_bench_clock() - start;
}

static void measure(const growth *g) {
    load loads[2] = {0};
    bk_side sides[2];
    for (int i = 0; i < 2; i++) {
        load *l = &loads[i];
        g->write(&l->text, i == 0 ? g->usual : 10 * g->usual);
        if (l->text.failed) bk_bench_fail("out of memory");
        bk_open_script(&l->arena, "%s", l->text.text);
        bk_step_arena(&l->arena, 1);
        bk_mark_arena(&l->arena);
        l->bytes = (double)(g->compiles ? l->arena.def.image_size : l->arena.def.memory_size);
        sides[i] = (bk_side){.run = g->compiles ? run_compiler : run_frames, .context = l};
    }
    bk_take_turns(sides, 2, 21);
    printf("%-32s %6d to %-7d time %5.1fx (%s)  memory %4.1fx\n", g->what, g->usual, 10 * g->usual,
           bk_median_ratio(&sides[1], &sides[0]), g->expected, loads[1].bytes / loads[0].bytes);
    for (int i = 0; i < 2; i++) {
        bk_buffer_free(&loads[i].text);
        bk_close_arena(&loads[i].arena);
    }
}

int main(void) {
    static const growth rows[] = {
        {"bullets", 2000, false, write_bullets, "work 10x"},
        {"tracks in each of 100 actors", 10, false, write_tracks, "work 10x"},
        {"actors", 1000, false, write_actors, "work 10x"},
        {"sleeping tracks, one awake", 1000, false, write_sleepers, "work  1x"},
        {"lines compiled", 2000, true, write_lines, "work 10x"}};
#ifdef __GLIBC__
    /* Otherwise only the larger case gives its memory back each time, and pays to map it again. */
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 1 << 25);
#endif
    puts("\nGrowth:");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) measure(&rows[i]);
    return 0;
}
