/* What the benchmarks share: taking turns, medians, rows, and fights set up from text. */
#ifndef BK_BENCH_HARNESS_H
#define BK_BENCH_HARNESS_H

#include "compiler/program.h"

#include <bosskit/bosskit.h>

enum { BK_BENCH_MOST_ROUNDS = 63 };

/** One contestant. `run` does the work once and returns the seconds that it took, set-up apart. It
 * also gives a figure for the work done, such as a count or a checksum. */
typedef struct bk_side {
    const char *name;
    double (*run)(void *context, double *work);
    void *context;
    double work;
    double seconds[BK_BENCH_MOST_ROUNDS];
    int rounds;
} bk_side;

/** Seconds of this process's processor time, which other programs disturb less than the wall's. */
double bk_bench_clock(void);

/** Runs the sides in turn, once to warm up and then `rounds` times. */
void bk_take_turns(bk_side *sides, int count, int rounds);

/** Fails unless two figures for the work differ by at most that fraction. */
void bk_check_same_work(const char *what, double ours, double theirs, double tolerance);

double bk_median_seconds(const bk_side *side);

/** The median over the rounds of a's time over b's. */
double bk_median_ratio(const bk_side *a, const bk_side *b);

typedef struct bk_row {
    const char *work;
    const char *unit; /**< What the times are for: "bullet". */
    double units;     /**< How many of those a run is. */
    double tolerance; /**< For bk_check_same_work. */
    double faster;    /**< The goal: this many times the peer's speed, */
    double within;    /**< or at most this many times its time. */
} bk_row;

/** Checks that the sides did the same work, and prints their times, the ratio and the goal. */
void bk_print_row(const bk_row *row, const bk_side *ours, const bk_side *peer);

/** Prints a message and exits with status 1. */
__attribute__((format(printf, 1, 2), noreturn)) void bk_bench_fail(const char *format, ...);

/** Zeroed, and aligned to a cache line. */
void *bk_bench_allocate(size_t size);

/** Compiles and optimises the file at `path`, or `text` under that name. */
bk_program *bk_bench_compile(const char *path, const char *text);

/** Runs a program to its end, with no output, and returns the processor time that it took. */
double bk_bench_command(const char *const *argv);

typedef struct bk_arena {
    bk_program *program;
    bk_def def;
    bk_fight fight;
    void *mark; /**< A snapshot to go back to. */
    size_t mark_size;
} bk_arena;

/** Makes a fight of a program, which it then owns. */
void bk_open_arena(bk_arena *arena, bk_program *program);

/** The same, for a script given as a printf format. */
__attribute__((format(printf, 2, 3))) void bk_open_script(bk_arena *arena, const char *format, ...);

/** Starts the fight again, on the native build of its script. */
void bk_run_natively(bk_arena *arena, const void *native, size_t size);

void bk_step_arena(bk_arena *arena, int frames);
void bk_mark_arena(bk_arena *arena);
void bk_rewind_arena(bk_arena *arena);

/** A one-word variable at the script's top level. */
int32_t bk_arena_value(const bk_arena *arena, const char *name);

void bk_close_arena(bk_arena *arena);

#endif
