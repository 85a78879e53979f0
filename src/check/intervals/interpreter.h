/* The inside of the reachability analysis: an interpreter whose words are intervals.
 *
 * Tracks take turns, so between two waits a track has the variables to itself. Each track is
 * therefore followed alone. At a wait it adds what the variables may hold to one common bound, and
 * goes on from anything within that bound. All is repeated until the bound stops growing.
 */
#ifndef BK_CHECK_INTERVALS_INTERPRETER_H
#define BK_CHECK_INTERVALS_INTERPRETER_H

#include "check/intervals/interval_array.h"
#include "check/intervals/reachability.h"

/* Abstract actors are numbered from 1, so a handle is an interval whose `small` has a bit for each
 * that it may refer to; bit 0 is no actor. An address keeps that set as its `small`, and its offset
 * from the start of the variable as its bounds. */
enum { BK_MAX_ABSTRACT_ACTORS = 64 };

/* An abstract actor has an interval for each word of an actor's variables. Two words of the header
 * are put to other uses: how many actors it stands for, and whether one of them may have gone. */
enum { BK_ABSTRACT_COUNT = BK_ACTOR_NUMBER, BK_ABSTRACT_DIED = BK_ACTOR_PLACE };

typedef struct bk_track_facts {
    bool cancelled, has_defers;
} bk_track_facts;

/** Values that only grow. One that keeps growing is widened, so that the analysis ends. */
typedef struct bk_bound {
    bk_interval_array intervals;
    uint8_t *growths;    /* by word: how often it has grown, */
    uint32_t *last_pass; /* and the pass in which it last did */
    bool used;
} bk_bound;

/** What the analysis knows of one actor of the world; or a summary actor, which stands for all the
 * others of a type, such as bullets and those yet to be spawned. */
typedef struct bk_abstract_actor {
    uint32_t type, first_word;
    uint32_t actor;   /* its address, or 0 for a summary actor */
    uint64_t handles; /* its bit; a summary has two, so its handles never seem surely equal */
    bk_track_facts *tracks;
    bk_bound *messages; /* by selector: the fields of those that it may get */
} bk_abstract_actor;

/** An act that may be started on a named track. */
typedef struct bk_track_start {
    bk_abstract_actor *abstract;
    uint32_t track, function;
    bk_bound arguments;
} bk_track_start;

/** The values at one point: of the globals and all actors' variables, and of the locals. */
typedef struct bk_abstract_state {
    bk_interval_array shared, frame;
} bk_abstract_state;

/** A function or a branch that is being followed. The watched block is the must_end block whose
 * exit is the goal. */
typedef struct bk_visit {
    struct bk_visit *outer;
    bk_abstract_actor *self;
    bk_track_facts *facts; /* of the named track; NULL for a call on the stack or for a defer */
    uint32_t function;     /* of a call on the stack */
    uint32_t depth;        /* of such calls */
    bool is_branch, cancellable, in_cleanup;
    bool inside;         /* all that it runs is inside the watched block */
    bool watched;        /* it holds the watched block, and has not left it */
    bool beside_watched; /* a branch that cancels the watched block if it ends its group */
    bool ends, ends_group;
    uint32_t pc;             /* where it is, for those that it calls, */
    bk_interval_array frame; /* and its frame there */
    bk_abstract_state *result;
} bk_visit;

typedef struct bk_interpreter {
    bk_region *region, *scratch; /* the second lasts for one track */
    const bk_runner *runner;
    const bk_code_facts *code;
    const bk_slice *slice;
    const bk_host_model *host;
    bk_reachability_def def;
    bk_reachability reachability;
    bk_active_block watched;
    bk_abstract_actor *actors[BK_MAX_ABSTRACT_ACTORS], *summaries, nobody;
    uint32_t actor_count, shared_words;
    bk_bound common;
    bk_bound *locals;         /* by function: what its branches leave for each other, */
    uint64_t **shared_locals; /* and in which words */
    BK_LIST(bk_track_start *) track_starts;
    bool *loop_heads, *groups_cut; /* by pc */
    uint32_t *wait_of;             /* by pc: the start of the wait that it is part of, or 0 */
    bool finishes, changed, done;
    uint32_t pass;
    uint64_t steps;
} bk_interpreter;

/** Where a track of the world stands: the frames of its calls, from the one at `depth` inward. */
typedef struct bk_resumption {
    uint32_t track, depth;
    bk_numbers frames, resumes; /* innermost first */
} bk_resumption;

/* state.c */

/** Sets a flag, and asks for another pass if it was clear. */
void bk_interp_raise(bk_interpreter *interp, bool *flag);
/** Ends the analysis with nothing decided. */
void bk_interp_give_up(bk_interpreter *interp);
void bk_interp_reach_goal(bk_interpreter *interp);
bk_bound bk_new_bound(bk_interpreter *interp, uint32_t count);
/** Makes a bound cover some values, and asks for another pass if it grew. */
void bk_raise_bound(bk_interpreter *interp, bk_bound *bound, bk_interval_array values);
bk_abstract_state *bk_new_state(bk_interpreter *interp, bk_interval_array shared,
                                uint32_t function);
bk_abstract_state *bk_fork_state(bk_interpreter *interp, bk_abstract_state *state);
/** Either may be NULL. The first is changed, and the second is used up. */
bk_abstract_state *bk_merge_states(bk_interpreter *interp, bk_abstract_state *into,
                                   bk_abstract_state *from);
/** Lets other tracks run: adds the variables to the common bound, and then takes all of it. */
void bk_interp_share(bk_interpreter *interp, bk_abstract_state *state);
bk_interval bk_interp_read(const bk_interpreter *interp, const bk_abstract_actor *self,
                           const bk_abstract_state *state, uint32_t operand, uint32_t word);
void bk_interp_write(bk_interpreter *interp, const bk_abstract_actor *self,
                     bk_abstract_state *state, uint32_t operand, uint32_t word, bk_interval value);
bk_interval_array bk_interp_read_all(bk_interpreter *interp, const bk_abstract_actor *self,
                                     const bk_abstract_state *state, uint32_t operand,
                                     uint32_t first, uint32_t count);
/** Whether a write to an abstract actor's variable replaces all that it held. */
bool bk_is_single(const bk_abstract_actor *abstract, const bk_abstract_state *state);
/** Takes the next abstract actor out of a set of handles; NULL after the last. */
bk_abstract_actor *bk_next_abstract_actor(const bk_interpreter *interp, uint64_t *handles);
/** The handles, among some, of the abstract actors of these kinds that may be alive. */
uint64_t bk_living(const bk_interpreter *interp, const bk_abstract_state *state, uint64_t handles,
                   bk_kinds kinds);
/** The abstract actor for a type's future actors; NULL after giving up. */
bk_abstract_actor *bk_summary_actor_of(bk_interpreter *interp, uint32_t type);
/** Any value of a word of a variable or message. */
bk_interval bk_any_word_of(const bk_interpreter *interp, bk_id id, uint32_t word);
/** The interval for a value that the starting world holds. */
bk_interval bk_seen_word(const bk_interpreter *interp, int32_t value, bool is_handle);

/* values.c */

/** Runs an instruction that only works on values. False if it cannot go on. */
bool bk_interp_compute(bk_interpreter *interp, const bk_abstract_actor *self,
                       bk_abstract_state *state, uint32_t pc);

/* actors.c: each returns the state afterwards, or NULL. */

bk_abstract_state *bk_interp_call(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *self,
                                  uint32_t function, bk_abstract_state *state,
                                  bk_interval_array arguments);
bk_abstract_state *bk_interp_deliver(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *to,
                                     bk_id message, bk_abstract_state *state,
                                     bk_interval_array fields);
bk_abstract_state *bk_interp_spawn_whole(bk_interpreter *interp, bk_visit *outer, uint32_t type,
                                         bk_abstract_state *state);
/** Runs an instruction that reaches other actors or tracks. */
bk_abstract_state *bk_interp_perform(bk_interpreter *interp, bk_visit *visit,
                                     bk_abstract_state *state, uint32_t pc);

/* flow.c */

/** Follows code from `pc` to each of its ends. The state at its RETURNs is `visit->result`. */
void bk_interp_follow(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                      uint32_t pc);
/** The same for a track of the world, which began in the frame `base`. */
void bk_interp_resume(bk_interpreter *interp, bk_visit *visit, uint32_t track, uint32_t base);
/** Runs the defers that are pending in a visit and those around it on its track. */
void bk_interp_unwind(bk_interpreter *interp, bk_visit *visit, bool surely);

#endif
