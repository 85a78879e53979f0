/* The inside of an outlook: an interpreter whose words are intervals.
 *
 * Tracks take turns, so between two waits a track has the variables to itself. Each track is
 * therefore followed alone. At a wait it adds what the variables may hold to one common bound, and
 * goes on from anything within that bound. All is repeated until the bound stops growing.
 */
#ifndef BK_CHECK_INTERVALS_INTERPRETER_H
#define BK_CHECK_INTERVALS_INTERPRETER_H

#include "check/intervals/interval_array.h"
#include "check/intervals/reachability.h"

/* A handle is a set of small numbers, in which 0 is none. An address keeps that set as its `small`,
 * and its offset from the start of the variable as its bounds. */
enum { BK_MAX_FIGURES = 64 };

/* A figure's cells are an actor's variables, but two words of the header have other uses. */
enum { BK_FIGURE_COUNT = BK_ACTOR_NUMBER, BK_FIGURE_DIED = BK_ACTOR_PLACE };

typedef struct bk_track_facts {
    bool cancelled, has_defers;
} bk_track_facts;

/** Values that only grow. */
typedef struct bk_bound {
    bk_cells cells;
    uint8_t *growths;
    uint32_t *last_pass;
    bool used;
} bk_bound;

/** One actor of the world, or all those of a type that are yet to come. */
typedef struct bk_figure {
    uint32_t type, first_cell;
    uint32_t actor;   /* its address, or 0 if it stands for many */
    uint64_t handles; /* many have two numbers, so that their handles are never known to be equal */
    bk_track_facts *tracks;
    bk_bound *messages; /* by selector: the fields of those that it may get */
} bk_figure;

/** An act that may be started on a named track. */
typedef struct bk_thread {
    bk_figure *figure;
    uint32_t track, function;
    bk_bound arguments;
} bk_thread;

typedef struct bk_state {
    bk_cells shared, frame;
} bk_state;

/** A function or a branch that is being followed. */
typedef struct bk_visit {
    struct bk_visit *outer;
    bk_figure *self;
    bk_track_facts *facts; /* of the named track; NULL for a call on the stack or for a defer */
    uint32_t function;     /* of a call on the stack */
    uint32_t depth;        /* of such calls */
    bool is_branch, cancellable, in_cleanup;
    bool inside;         /* all that it runs is inside the watched block */
    bool watched;        /* it holds the watched block, and has not left it */
    bool beside_watched; /* a branch that cancels the watched block if it ends its group */
    bool ends, ends_group;
    uint32_t pc;    /* where it is, for those that it calls, */
    bk_cells frame; /* and its frame there */
    bk_state *result;
} bk_visit;

typedef struct bk_seer {
    bk_region *region, *scratch; /* the second lasts for one track */
    const bk_runner *runner;
    const bk_code *code;
    const bk_slice *slice;
    const bk_host *host;
    bk_outlook_def def;
    bk_outlook outlook;
    bk_block_entry watched;
    bk_figure *figures[BK_MAX_FIGURES], *crowds, nobody;
    uint32_t figure_count, cell_count;
    bk_bound common;
    bk_bound *locals;         /* by function: what its branches leave for each other, */
    uint64_t **shared_locals; /* and in which words */
    BK_LIST(bk_thread *) threads;
    bool *loop_heads, *groups_cut; /* by pc */
    uint32_t *wait_of;             /* by pc: the start of the wait that it is part of, or 0 */
    bool finishes, changed, done;
    uint32_t pass;
    uint64_t steps;
} bk_seer;

/** Where a track of the world stands: the frames of its calls, from the one at `depth` inward. */
typedef struct bk_resumption {
    uint32_t track, depth;
    bk_numbers frames, resumes; /* innermost first */
} bk_resumption;

/* seer_state.c */

void bk_seer_raise(bk_seer *seer, bool *flag);
void bk_seer_give_up(bk_seer *seer);
void bk_seer_reach_goal(bk_seer *seer);
bk_bound bk_new_bound(bk_seer *seer, uint32_t count);
void bk_raise_bound(bk_seer *seer, bk_bound *bound, bk_cells values);
bk_state *bk_new_state(bk_seer *seer, bk_cells shared, uint32_t function);
bk_state *bk_fork_state(bk_seer *seer, bk_state *state);
/** Either may be NULL. The first is changed, and the second is used up. */
bk_state *bk_merge_states(bk_seer *seer, bk_state *into, bk_state *from);
/** Lets other tracks run. */
void bk_seer_share(bk_seer *seer, bk_state *state);
bk_interval bk_seer_read(const bk_seer *seer, const bk_figure *self, const bk_state *state,
                         uint32_t operand, uint32_t word);
void bk_seer_write(bk_seer *seer, const bk_figure *self, bk_state *state, uint32_t operand,
                   uint32_t word, bk_interval value);
bk_cells bk_seer_read_all(bk_seer *seer, const bk_figure *self, const bk_state *state,
                          uint32_t operand, uint32_t first, uint32_t count);
/** Whether a write to a figure's variable replaces all that it held. */
bool bk_is_single(const bk_figure *figure, const bk_state *state);
/** Takes the next figure out of a set of handles; NULL after the last. */
bk_figure *bk_next_figure(const bk_seer *seer, uint64_t *handles);
/** The handles, among some, of the figures of these kinds that may be alive. */
uint64_t bk_living(const bk_seer *seer, const bk_state *state, uint64_t handles, bk_kinds kinds);
/** The figure for a type's future actors; NULL after giving up. */
bk_figure *bk_crowd_of(bk_seer *seer, uint32_t type);
/** Any value of a word of a variable or message. */
bk_interval bk_any_word_of(const bk_seer *seer, bk_id id, uint32_t word);
/** A word of the world. */
bk_interval bk_seen_word(const bk_seer *seer, int32_t value, bool is_handle);

/* seer_values.c */

/** Runs an instruction that only works on values. False if it cannot go on. */
bool bk_seer_compute(bk_seer *seer, const bk_figure *self, bk_state *state, uint32_t pc);

/* seer_actors.c: each returns the state afterwards, or NULL. */

bk_state *bk_seer_call(bk_seer *seer, bk_visit *outer, bk_figure *self, uint32_t function,
                       bk_state *state, bk_cells arguments);
bk_state *bk_seer_deliver(bk_seer *seer, bk_visit *outer, bk_figure *to, bk_id message,
                          bk_state *state, bk_cells fields);
bk_state *bk_seer_spawn_whole(bk_seer *seer, bk_visit *outer, uint32_t type, bk_state *state);
/** Runs an instruction that reaches other actors or tracks. */
bk_state *bk_seer_perform(bk_seer *seer, bk_visit *visit, bk_state *state, uint32_t pc);

/* seer_flow.c */

/** Follows code from `pc` to each of its ends. The state at its RETURNs is `visit->result`. */
void bk_seer_follow(bk_seer *seer, bk_visit *visit, bk_state *state, uint32_t pc);
/** The same for a track of the world, which began in the frame `base`. */
void bk_seer_resume(bk_seer *seer, bk_visit *visit, uint32_t track, uint32_t base);
/** Runs the defers that are pending in a visit and those around it on its track. */
void bk_seer_unwind(bk_seer *seer, bk_visit *visit, bool surely);

#endif
