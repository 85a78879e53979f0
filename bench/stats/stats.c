/* `bosskit stats` against a loop that only steps the same fights, and two jobs against one. */
#include "stats/stats.h"
#include "base/system_platform.h"
#include "harness.h"
#include "playback/files/load.h"

#include <stdio.h>

enum { MOST_FRAMES = 36000, ROUNDS = 7 };

typedef struct contest {
    bk_arena arena;
    uint32_t runs, jobs;
    bool by_wall_clock;
} contest;

static double clock_of(const contest *c) {
    const bk_platform *system = bk_system_platform();
    return c->by_wall_clock ? system->now(system->context) : bk_bench_clock();
}

/* Setting a world up is not timed, though the other side's is. */
static double step_only(void *context, double *frames) {
    contest *c = context;
    bk_fight *fight = &c->arena.fight;
    bk_def def = c->arena.def;
    double seconds = 0;
    def.stand_ins = true;
    *frames = 0;
    for (def.seed = 0; def.seed < c->runs; def.seed++) {
        bk_init(fight, &def);
        bk_id hero = bk_find(fight, BK_BOT, "hero");
        double start = clock_of(c);
        uint32_t frame = 1;
        bk_start_bot(fight, hero);
        while (bk_step(fight) == BK_OK && frame < MOST_FRAMES) frame++;
        seconds += clock_of(c) - start;
        *frames += frame;
    }
    return seconds;
}

static double gather_stats(void *context, double *frames) {
    const contest *c = context;
    bk_stats_def def = {.bot = "hero",
                        .runs = c->runs,
                        .frames = MOST_FRAMES,
                        .jobs = c->jobs,
                        .platform = bk_system_platform()};
    bk_problem problem;
    double start = clock_of(c);
    json_t *stats = bk_stats(c->arena.program, &def, &problem);
    double seconds = clock_of(c) - start, mean = 0;
    if (!stats) bk_bench_fail("%s", problem.text);
    json_unpack(stats, "{s:[{s:{s:f}}]}", "rows", "length", "mean", &mean);
    *frames = mean * c->runs;
    json_decref(stats);
    return seconds;
}

static void compare(const char *name, uint32_t runs) {
    char path[64], work[64];
    snprintf(path, sizeof path, "examples/%s/%s.boss", name, name);
    contest one = {.runs = runs, .jobs = 1};
    bk_program *program = bk_compile_file(path); /* optimised, as the command has it */
    if (!program || !program->image) bk_bench_fail("cannot compile %s", path);
    bk_open_arena(&one.arena, program);
    bk_side sides[] = {{.name = "stats", .run = gather_stats, .context = &one},
                       {.name = "bk_step", .run = step_only, .context = &one}};
    bk_take_turns(sides, 2, ROUNDS);
    snprintf(work, sizeof work, "stats: %u fights of %s", runs, name);
    bk_print_row(&(bk_row){work, "frame", sides[1].work, 1e-9, .within = 1.1}, sides, sides + 1);

    one.by_wall_clock = true;
    contest two = one;
    two.jobs = 2;
    sides[0] = (bk_side){.name = "two jobs", .run = gather_stats, .context = &two};
    sides[1] = (bk_side){.name = "one", .run = gather_stats, .context = &one};
    bk_take_turns(sides, 2, ROUNDS);
    bk_print_row(&(bk_row){"the same on two cores, by the wall clock", "frame", sides[1].work, 1e-9,
                           .faster = 1.8},
                 sides, sides + 1);
    bk_close_arena(&one.arena);
}

int main(void) {
    compare("warden", 200);
    compare("cheese", 200);
    compare("danmaku", 8);
    return 0;
}
