/* Work whose instructions `count` has callgrind count. Each fight is then played again as plain
 * code, uncounted, and equal hashes show that the work was equal. */
#include "bulletml/import.h"
#include "harness.h"
#include "skeith.h"

#include <bosskit/stage.h>
#include <stdio.h>
#include <valgrind/callgrind.h>

enum { SKEITH_FRAMES = 3000, HASH_EVERY = 100 };
static const char skeith[] = "examples/skeith/skeith.boss";

static void begin_count(void) {
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_TOGGLE_COLLECT;
}

static void pause_count(void) {
    CALLGRIND_TOGGLE_COLLECT;
}

/* The dump's name tells `count` what to print. */
static void end_count(const char *work, double units, int goal) {
    char name[120];
    snprintf(name, sizeof name, "|%s|%.0f|%d", work, units, goal);
    CALLGRIND_DUMP_STATS_AT(name);
    CALLGRIND_STOP_INSTRUMENTATION;
}

/* The first frame, which fills the pools, is not counted. */
static void open_fight(bk_arena *arena, bk_program *program, bool native) {
    if (!program || !program->image) bk_bench_fail("a script does not build");
    bk_open_arena(arena, program);
    if (native) bk_run_natively(arena, skeith_image, sizeof skeith_image);
    bk_id bot = bk_find(&arena->fight, BK_BOT, "hero");
    if (bot) bk_start_bot(&arena->fight, bot);
    bk_step_arena(arena, 1);
}

static void check_against_plain(const bk_arena *arena, const char *path, int frames) {
    bk_arena plain;
    open_fight(&plain, bk_compile_program(path, NULL, bk_import_bulletml), false);
    bk_step_arena(&plain, frames);
    if (bk_hash(&plain.fight) != bk_hash(&arena->fight))
        bk_bench_fail("%s: plain code gives another hash", path);
    bk_close_arena(&plain);
}

typedef struct step_row {
    const char *work, *path;
    int frames;
    int each; /* the bullets or actors that share a frame's instructions */
    int goal;
    bool native;
} step_row;

static void count_steps(const step_row *row) {
    bk_arena arena;
    open_fight(&arena, bk_bench_compile(row->path, NULL), row->native);
    begin_count();
    bk_step_arena(&arena, row->frames);
    pause_count();
    end_count(row->work, (double)row->frames * row->each, row->goal);
    check_against_plain(&arena, row->path, row->frames);
    bk_close_arena(&arena);
}

static void count_hashes(void) {
    bk_arena arena;
    open_fight(&arena, bk_bench_compile(skeith, NULL), false);
    for (int frame = 0; frame < SKEITH_FRAMES; frame += HASH_EVERY) {
        bk_step_arena(&arena, HASH_EVERY);
        begin_count();
        (void)bk_hash(&arena.fight);
        pause_count();
    }
    end_count("Skeith's hash", (double)SKEITH_FRAMES / HASH_EVERY, 15000);
    check_against_plain(&arena, skeith, SKEITH_FRAMES);
    bk_close_arena(&arena);
}

static void count_staging(void) {
    bk_arena arena;
    open_fight(&arena, bk_bench_compile("bench/scripts/plain-20000.boss", NULL), false);
    bk_stage *stage = bk_create_stage();
    /* The first drawing allocates the list. */
    if (!stage || !bk_stage_draw(stage, &arena.fight, BK_STAGE_INSTANCES))
        bk_bench_fail("out of memory");
    begin_count();
    const bk_draw_list *list = bk_stage_draw(stage, &arena.fight, BK_STAGE_INSTANCES);
    pause_count();
    const uint32_t bullets = bk_get_bullets(&arena.fight, 0).count;
    /* The stage has a few shapes of its own. */
    bk_check_same_work("staging", list ? list->origin_count : 0, bullets, 0.001);
    end_count("staging plain-20000, a bullet", bullets, 120);
    bk_destroy_stage(stage);
    bk_close_arena(&arena);
}

int main(void) {
    static const step_row rows[] = {
        {"a step of Skeith with its bot", skeith, SKEITH_FRAMES, 1, 11000, false},
        {"the same, native", skeith, SKEITH_FRAMES, 1, 5500, true},
        {"for-bullets, a bullet", "bench/scripts/for-bullets.boss", 20, 50000, 67, false},
        {"bullet-acts, a bullet", "bench/scripts/bullet-acts.boss", 100, 10000, 206, false},
        {"until-race-200, an actor", "bench/scripts/until-race-200.boss", 1000, 200, 217, false},
        {"absorb-1000x20000, a frame", "bench/scripts/absorb-1000x20000.boss", 30, 1, 3500000,
         false}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) count_steps(&rows[i]);
    count_hashes();
    count_staging();
    return 0;
}
