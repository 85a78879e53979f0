/* The same scripts as plain, optimised and native code, and the stage with and without instances.
 * Equal hashes show that the work was equal. */
#include "bulletml/import.h"
#include "harness.h"
#include "skeith.h"

#include <bosskit/stage.h>
#include <stdio.h>

typedef struct runner {
    bk_arena arena;
    int frames, repeats;
} runner;

static double run_frames(void *context, double *work) {
    runner *r = context;
    double seconds = 0;
    for (int i = 0; i < r->repeats; i++) {
        bk_rewind_arena(&r->arena);
        double start = bk_bench_clock();
        bk_step_arena(&r->arena, r->frames);
        seconds += bk_bench_clock() - start;
    }
    *work = (double)(bk_hash(&r->arena.fight) >> 12);
    return seconds;
}

/* The first two frames, which fill the pools, are not timed. */
static void open_runner(runner *r, const char *path, bool optimised, const void *native,
                        size_t size) {
    bk_program *program = optimised ? bk_bench_compile(path, NULL)
                                    : bk_compile_program(path, NULL, bk_import_bulletml);
    if (!program || !program->image) bk_bench_fail("%s does not build", path);
    bk_open_arena(&r->arena, program);
    if (native) bk_run_natively(&r->arena, native, size);
    bk_id bot = bk_find(&r->arena.fight, BK_BOT, "hero");
    if (bot) bk_start_bot(&r->arena.fight, bot);
    bk_step_arena(&r->arena, 2);
    bk_mark_arena(&r->arena);
}

static void race(const char *path, const bk_row *row, int frames, int repeats, const void *native,
                 size_t size) {
    static const char *const names[] = {"plain", "optimised", "native"};
    runner runners[3];
    bk_side sides[3];
    int count = native ? 3 : 2;
    for (int i = 0; i < count; i++) {
        runners[i] = (runner){.frames = frames, .repeats = repeats};
        open_runner(&runners[i], path, i > 0, i == 2 ? native : NULL, size);
        sides[i] = (bk_side){.name = names[i], .run = run_frames, .context = &runners[i]};
    }
    bk_take_turns(sides, count, 9);
    for (int i = 1; i < count; i++) bk_print_row(row, &sides[i], &sides[0]);
    for (int i = 0; i < count; i++) bk_close_arena(&runners[i].arena);
}

/* ---- Queries ---- */

enum { QUERIES = 1000 };

/* With `crowded`, all the queries fall in one frame, so that the grid is built; else a restore
 * comes between each few. */
static double run_queries(void *context, double *work, bool crowded) {
    runner *r = context;
    double seconds = 0;
    *work = 0;
    for (int query = 0; query < QUERIES;) {
        bk_rewind_arena(&r->arena);
        double start = bk_bench_clock();
        for (int end = crowded ? QUERIES : query + 5; query < end; query++)
            *work += bk_hits(&r->arena.fight, BK_NO_ID, BK_NUM(query * 37 % 480),
                             BK_NUM(query * 53 % 640), BK_NUM(1));
        seconds += bk_bench_clock() - start;
    }
    return seconds;
}

static double run_with_grid(void *context, double *work) {
    return run_queries(context, work, true);
}

static double run_with_passes(void *context, double *work) {
    return run_queries(context, work, false);
}

/* ---- The stage ---- */

static double run_stage(runner *r, double *work, uint32_t flags) {
    static bk_stage *stage;
    if (!stage) stage = bk_create_stage();
    double start = bk_bench_clock();
    const bk_draw_list *list = bk_stage_draw(stage, &r->arena.fight, flags);
    double seconds = bk_bench_clock() - start;
    if (!list) bk_bench_fail("out of memory");
    *work = list->origin_count;
    for (uint32_t i = 0; i < list->item_count; i++) *work += list->items[i].kind == BK_ITEM_SHAPE;
    return seconds;
}

static double run_with_instances(void *context, double *work) {
    return run_stage(context, work, BK_STAGE_INSTANCES);
}

static double run_with_items(void *context, double *work) {
    return run_stage(context, work, 0);
}

static void race_ways(const char *path, const bk_row *row, bk_side ours, bk_side other) {
    runner r;
    open_runner(&r, path, true, NULL, 0);
    bk_side sides[] = {ours, other};
    sides[0].context = sides[1].context = &r;
    bk_take_turns(sides, 2, 9);
    bk_print_row(row, &sides[0], &sides[1]);
    bk_close_arena(&r.arena);
}

int main(void) {
    race("examples/skeith/skeith.boss",
         &(bk_row){.work = "Skeith and its bot", .unit = "step", .units = 20000}, 2000, 10,
         skeith_image, sizeof skeith_image);
    race("bench/scripts/for-bullets.boss",
         &(bk_row){.work = "a loop over 50,000 bullets", .unit = "bullet", .units = 1e6}, 20, 1,
         NULL, 0);
    race("bench/scripts/bullet-acts.boss",
         &(bk_row){.work = "10,000 bullets that aim each frame", .unit = "bullet", .units = 1e6},
         100, 1, NULL, 0);
    race("bench/scripts/until-race-200.boss",
         &(bk_row){.work = "200 actors in races with `until`", .unit = "turn", .units = 2e5}, 1000,
         1, NULL, 0);
    race_ways(
        "bench/scripts/absorb-1000x20000.boss",
        &(bk_row){.work = "1,000 queries of 20,000 bullets", .unit = "query", .units = QUERIES},
        (bk_side){.name = "grid", .run = run_with_grid},
        (bk_side){.name = "a pass each", .run = run_with_passes});
    race_ways("bench/scripts/plain-20000.boss",
              &(bk_row){.work = "staging 20,000 bullets", .unit = "bullet", .units = 20000},
              (bk_side){.name = "instances", .run = run_with_instances},
              (bk_side){.name = "items", .run = run_with_items});
    return 0;
}
