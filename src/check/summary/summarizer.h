/* summary/ makes moves on *summaries*: worlds in which some numbers are known only roughly, so that
 * each stands for many real worlds. Start at bk_move_summary.
 *
 * The real machine runs the code, and the runner plays the host, so control flow, messages and
 * cancelling are exactly those of a game. Only instructions that look at a number are trapped, and
 * worked out on sums (see symbolic/). Whatever the real worlds of a summary can do in a move, some
 * way through the move's forks does too.
 *
 * A move is as in step/, except that a frame may be cut into several, between two actors' turns. A
 * *cell* is a word that is not simply known. A *counter* is a cell whose rises and falls are
 * followed; so is the gap between two points.
 */
#ifndef BK_CHECK_SUMMARY_SUMMARIZER_H
#define BK_CHECK_SUMMARY_SUMMARIZER_H

#include "check/step/runner.h"
#include "check/summary/quantities.h"

typedef enum bk_cell_form {
    BK_CELL_FORGOTTEN,
    BK_CELL_COUNTER,
    BK_CELL_WAIT /* a counter of the turns until a track is due, kept in place of its wake */
} bk_cell_form;

typedef struct bk_cell {
    uint32_t address, quantity;
    bk_cell_form form;
    int32_t low, high;
    uint8_t credit[2]; /* in each direction, in its quantity's units: see credit.c */
} bk_cell;

typedef struct bk_summary {
    const bk_saved_world *world; /* its cells' words mean nothing */
    const bk_cell *cells;
    uint32_t cell_count;
    uint32_t next_actor; /* in the middle of a frame: whose turn is next; else 0 */
} bk_summary;

/** How a run of a move came out. */
typedef enum bk_summary_end {
    BK_SUMMARY_MOVED,
    BK_SUMMARY_WON,
    BK_SUMMARY_ENDED,
    BK_SUMMARY_FAULTED,
    BK_SUMMARY_VOID,       /* it broke an `assume`, or the machine refused it */
    BK_SUMMARY_INFEASIBLE, /* no real world does this */
    BK_SUMMARY_DENIED,     /* the player counted on a premise, and it came out false */
    BK_SUMMARY_REPEATED,   /* a loop came back to where it had been, within the frame */
    BK_SUMMARY_STOPPED /* see the summarizer's `obstacle`; what would have followed is unknown */
} bk_summary_end;

/** Why a run was stopped. */
typedef enum bk_obstacle {
    BK_OBSTACLE_NONE,
    BK_OBSTACLE_LONG_LOOP,   /* the move took too many forks */
    BK_OBSTACLE_MANY_VALUES, /* an instruction needs one value, and there are too many to try */
    BK_OBSTACLE_MANY_FORKS,  /* the move has too many ways through it */
    BK_OBSTACLE_BULLET_CODE, /* code that runs for each bullet reaches into the rules */
    BK_OBSTACLE_UNSUPPORTED
} bk_obstacle;

/* What a move does to a counter, and so to the distance that it has left to go upward. */
enum {
    BK_SURELY_FALLS = 1,
    BK_MAY_RISE = 2,
    BK_SURELY_RISES = 4,
    BK_MAY_FALL = 8,
    /* The host puts off ending a call. It cannot do that for ever, as if a counter fell. */
    BK_STAYS_OPEN = 16
};

typedef struct bk_change {
    uint32_t counter; /* a cell's address; or the heap's size plus the number of a gap */
    uint32_t blame;   /* the cell's quantity, as a fork would blame it */
    uint32_t ways;
} bk_change;

/** Where a loop stood when a run last came round it. */
typedef struct bk_lap {
    uint32_t pc, frame;
    uint32_t forks;            /* how many the run had taken */
    uint32_t words;            /* where the frame's words begin, in `lap_words` */
    uint32_t inputs, unknowns; /* how many of each the run had */
    uint64_t choice_left;      /* to the player, among those unknowns */
} bk_lap;

typedef struct bk_summarizer {
    bk_region *region;
    bk_quantities *quantities;
    const bk_model *model;
    const bk_code_facts *code;
    bk_runner *runner;
    bk_machine *machine;
    bk_run run;

    const bool *trusted; /* by pc: the premises that may be counted on; or NULL */

    /* The result of the last run. */
    bk_numbers key; /* tells its summary from those with another future */
    BK_LIST(bk_cell) cells;
    BK_LIST(bk_change) changes;
    uint32_t next_actor;
    bk_obstacle obstacle;
    uint32_t stopped_at;    /* the pc of the obstacle */
    bk_blame stop_blame;    /* of a value that was the obstacle */
    uint32_t repeated_from; /* for a loop that repeated: how many forks came before it */

    uint64_t work; /* done so far, in trapped instructions or their like */

    /* Over all the runs since the root was summarised. */
    uint32_t most_spent; /* of the budget, in one move */
    uint32_t most_actors;
    uint32_t crowd_type, crowd_size; /* the type that has had most actors at once, and how many */
    bool spends_unseen; /* a game runs code for each bullet that a move runs once, or never */
    bool emits_unseen;
    bool *may_run_unseen; /* by pc: a bullet's act may run it, which no move does */

    /* For the summarizer's own files. */
    const bk_summary *from;
    BK_LIST(bk_sum) before, after;      /* by cell, of `from` and of the result */
    uint32_t *cell_before, *cell_after; /* by address: the cell's index plus 1, or 0 */
    uint32_t *visited, visit;           /* by address: equal if the key has the word already */
    uint32_t *global_quantities, **field_quantities, **frame_quantities; /* as the key layouts */
    uint32_t *own_quantities;         /* by pc, plus 1; or 0 if it has none yet */
    struct bk_effects **bullet_loops; /* by pc: the effects of the loop that it steps; or NULL */
    const bool *for_bullets;          /* by id: a message that only bullets take */
    uint16_t *traits;                 /* by pc */
    int32_t *constants;               /* the image's, and a spare word */
    bk_trap *runners_trap;
    bk_instruction stand_in;  /* what runs in place of the trapped instruction */
    bk_summary_end cut_short; /* why the run was abandoned, or BK_SUMMARY_MOVED */
    bk_numbers sat_out;       /* the handles of the actors that were paused in this frame */
    bk_numbers options;       /* of a pick */
    BK_LIST(bk_lap) laps;
    BK_LIST(int32_t) lap_words;
    bool came_round;           /* a loop has just jumped back to its head */
    uint32_t input_number;     /* the run's, for the number or vector that is being chosen */
    bool inputs_given_away;    /* for the rest of this move, the adversary sets the inputs */
    const bk_span *counted_on; /* the last premise to begin, if the player counts on it */
} bk_summarizer;

/** The model must be of all the code, as summaries may come to code that no real world does. */
bk_summarizer *bk_new_summarizer(bk_region *region, const bk_model *model,
                                 const bk_saved_world *root, bk_quantities *quantities);

/** Makes a real world, which must be the root, the result. */
bk_summary_end bk_summarize_world(bk_summarizer *s, const bk_saved_world *world);

/** Makes a move along the run's forks, and leaves there the ones that it took. */
bk_summary_end bk_move_summary(bk_summarizer *s, const bk_summary *from);

/** The same for a `winnable while` condition: BK_SUMMARY_WON if it holds, or BK_SUMMARY_VOID. */
bk_summary_end bk_test_summary(bk_summarizer *s, const bk_summary *from, uint32_t condition);

/** A copy of the result of a run that moved. */
bk_summary bk_keep_summary(bk_region *region, const bk_summarizer *s);

#endif
