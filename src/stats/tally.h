/* What is counted of the fights of one row, and the plan that says what to count. */
#ifndef BK_STATS_TALLY_H
#define BK_STATS_TALLY_H

#include "playback/observe/watch.h"
#include "stats/stats.h"

enum { BK_MOST_PHASES = 64, BK_LISTED_SEEDS = 10 };

/** The same for every row and job. */
typedef struct bk_stats_plan {
    const bk_program *program;
    const bk_stats_def *def;
    uint32_t every;
    uint32_t *first_sum; /* by symbol: where an event's fields are among a tally's `sums` */
    uint32_t sum_count;
    bk_watch *watches;
    bk_watch phase;    /* its `variable` is BK_NO_ID if no variable gives the phase */
    bk_id *phase_acts; /* by symbol: the first act of that name, if it begins a phase */
} bk_stats_plan;

/* An outcome's `ending` is a symbol, or one of these. */
#define BK_NOT_PLAYED 0U
#define BK_UNFINISHED UINT32_MAX
#define BK_ENDED_IN_FAULT (UINT32_MAX - 1)

typedef struct bk_fight_outcome {
    bk_id ending;
    uint32_t frames;
} bk_fight_outcome;

typedef struct bk_lengths {
    uint32_t *frames;
    size_t count, capacity;
} bk_lengths;

typedef struct bk_phase_tally {
    int32_t key;        /* the variable's value, or the act */
    bk_lengths lengths; /* of each fight that had it */
} bk_phase_tally;

typedef struct bk_sample_tally {
    int64_t sum;
    int32_t least, most;
    uint32_t count;
} bk_sample_tally;

typedef struct bk_fault_tally {
    char *text;
    uint32_t count;
    uint32_t runs[BK_LISTED_SEEDS]; /* the first, in order */
} bk_fault_tally;

typedef struct bk_symbol_tally {
    uint64_t count;
    uint32_t runs;
    uint32_t last_run; /* plus 1 */
} bk_symbol_tally;

typedef struct bk_tally {
    bk_symbol_tally *symbols; /* of acts entered and events emitted */
    uint64_t *sums;           /* signed numbers; they wrap rather than overflow */
    bk_phase_tally phases[BK_MOST_PHASES];
    uint32_t phase_count;
    bool too_many_phases;
    bk_sample_tally *samples; /* for each moment, one for each watch */
    size_t sample_count, sample_capacity;
    bk_fault_tally *faults;
    size_t fault_count, fault_capacity;
    bool out_of_memory;
} bk_tally;

typedef struct bk_stats_row {
    const bk_sweep_row *params;
    bk_fight_outcome *outcomes; /* by run */
    bk_tally tally;
} bk_stats_row;

/* ---- tally.c. Where memory runs out, these set `out_of_memory`. ---- */

void bk_open_tally(bk_tally *tally, const bk_stats_plan *plan);
void bk_close_tally(bk_tally *tally);

/** Each counts one thing of a fight. `index` is a place in `samples`. */
void bk_tally_phase(bk_tally *tally, int32_t key, uint32_t frames);
void bk_tally_sample(bk_tally *tally, size_t index, bk_sample_tally sample);
void bk_tally_fault(bk_tally *tally, const char *text, uint32_t run);

void bk_merge_tallies(bk_tally *into, const bk_tally *from, const bk_stats_plan *plan);

/* ---- fight.c ---- */

typedef struct bk_fighter bk_fighter;

/** Sets up to play fights of one row, on one thread. NULL on failure. */
bk_fighter *bk_open_fighter(const bk_stats_plan *plan, const bk_sweep_row *params,
                            bk_problem *problem);

/** Plays the fight whose seed is `run` after the first, and adds it to the fighter's tally. */
bool bk_play_fight(bk_fighter *fighter, uint32_t run, bk_fight_outcome *outcome,
                   bk_problem *problem);

/** Of the fights that it has played. */
const bk_tally *bk_tally_of(const bk_fighter *fighter);

void bk_close_fighter(bk_fighter *fighter);

/* ---- summary.c ---- */

/** NULL if out of memory. It sorts the rows' tallies. */
json_t *bk_summarize(const bk_stats_plan *plan, bk_stats_row *rows, size_t row_count);

#endif
