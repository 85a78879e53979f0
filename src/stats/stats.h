/* src/stats plays many fights and sums them up: the logic of `bosskit stats`. It opens no file, and
 * its threads are the caller's. docs/guides/balancing.md describes the figures.
 *
 *   sweep.c, sweep_table.c  the sets of params to try, from a list or from a CSV file
 *   stats.c                 shares the fights among the jobs
 *   fight.c, tally          plays one, and counts what happens
 *   summary.c               the tallies as JSON, which is the result
 *   table.c, page.c, charts that JSON as text, and as HTML
 *
 * Every tally is of whole numbers, so the order in which fights end makes no difference.
 */
#ifndef BK_STATS_STATS_H
#define BK_STATS_STATS_H

#include "base/json.h"
#include "base/platform.h"
#include "compiler/program.h"

#include <stdatomic.h>

enum {
    BK_MOST_SWEEP_ROWS = 10000,
    BK_MOST_SWEEP_BYTES = 4 << 20,
    BK_MOST_SWEEP_COLUMNS = 1024,
    BK_MOST_FIGHTS = 20000000, /* runs times rows */
    BK_MOST_STATS_JOBS = 256
};

typedef struct bk_sweep_row {
    char *label;
    char **sets; /* "NAME=VALUE" */
    uint32_t set_count;
    size_t set_capacity;
} bk_sweep_row;

/** Sets of params. Starts out zeroed, which means one row that sets nothing. */
typedef struct bk_sweep {
    bk_sweep_row *rows;
    size_t count, capacity;
} bk_sweep;

/** Pairs each row so far with each value of "NAME=A,B,C". On failure the sweep is unchanged. */
bool bk_sweep_list(bk_sweep *sweep, const bk_program *program, const char *list,
                   bk_problem *problem);

/** The same with the rows of a CSV file, given as decoded text. `path` is for messages. It adds a
 * line to `warnings` for each column that it leaves out. */
bool bk_sweep_table(bk_sweep *sweep, const bk_program *program, const char *path, const char *text,
                    bk_buffer *warnings, bk_problem *problem);

void bk_free_sweep(bk_sweep *sweep);

typedef struct bk_stats_def {
    const char *bot;         /* or NULL */
    uint32_t runs, seed;     /* run k of each row has the seed `seed` + k */
    uint32_t frames;         /* after which a fight counts as unfinished */
    const char *const *sets; /* "NAME=VALUE"; the sweep wins over them */
    uint32_t set_count;
    bk_sweep sweep;
    const char *const *watches; /* as for bk_watch_open */
    uint32_t watch_count;
    uint32_t every; /* frames between the samples of those; 0 is a second */
    /* One variable whose value is the phase, or the acts that each begin one. With none, it is the
     * variable `phase`, if the script has just one. */
    const char *const *phases;
    uint32_t phase_count;

    uint32_t jobs;
    const bk_platform *platform;    /* NULL runs one job */
    const atomic_bool *interrupted; /* optional: stop, and sum up the fights so far */
    void (*progress)(void *context, uint64_t done, uint64_t total); /* on the caller's thread */
    void *context;
} bk_stats_def;

/** Plays the fights. Returns the object that `--json` prints, to json_decref; NULL on failure. */
json_t *bk_stats(const bk_program *program, const bk_stats_def *def, bk_problem *problem);

/** Whether any fight of a result faulted. */
bool bk_stats_have_faults(const json_t *stats);

/** Adds a result as lines for a terminal. */
void bk_add_stats_table(bk_buffer *text, const json_t *stats);

/** Adds it as a whole HTML page, which needs no other file and has no script. */
void bk_add_stats_page(bk_buffer *html, const json_t *stats, const char *title);

#endif
