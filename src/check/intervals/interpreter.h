/* The inside of the reachability analysis: an interpreter whose words are intervals.
 *
 * Tracks take turns, so between two waits a track has the variables to itself. Each track is
 * therefore followed alone. At a wait it adds what the variables may hold to one common bound, and
 * goes on from anything within that bound. All is repeated until the bound stops growing. A call is
 * followed anew each time that it is made, so what its caller knows still holds in it.
 */
#ifndef BK_CHECK_INTERVALS_INTERPRETER_H
#define BK_CHECK_INTERVALS_INTERPRETER_H

#include "check/intervals/abstract_words.h"
#include "check/intervals/reachability.h"

/* Abstract actors are numbered from 1, and a handle has a bit for each. */
enum { BK_MAX_ABSTRACT_ACTORS = 64, BK_MAX_KNOWN_TABLES = 32 };

/* An abstract actor has a word for each word of an actor's variables. Those of the header are put
 * to other uses. */
enum {
    BK_ABSTRACT_COUNT = BK_ACTOR_NUMBER, /* how many actors it stands for */
    BK_ABSTRACT_DIED = BK_ACTOR_PLACE,   /* whether one of them has gone */
    BK_ABSTRACT_MANY = BK_ACTOR_PAUSE,   /* whether it has ever had to stand for two at once */
    /* Among the words of the actor in hand: it has the name of that actor's handle, or 0. */
    BK_ABSTRACT_HELD = BK_ACTOR_HANDLE
};

/* A frame's first word, which is really the return address, has the running actor's handle. */
enum { BK_FRAME_SELF = 0 };

typedef struct bk_track_facts {
    bool cancelled, has_defers;
    bool cancelled_from_inside; /* by the watched block, whose doing its defers then are */
} bk_track_facts;

/** Values that only grow. One that keeps growing is widened, so that the analysis ends. */
typedef struct bk_bound {
    bk_abstract_words words;
    uint8_t *growths;    /* by word: how often it has grown, */
    uint32_t *last_pass; /* and the pass in which it last did */
    bool used;
} bk_bound;

/** What the analysis knows of one actor of the world; or a summary actor, which stands for all the
 * others of a type, such as bullets and those yet to be spawned.
 *
 * A write to one of many actors leaves the rest as they were. So a summary has its variables twice:
 * for the one actor that is *in hand*, which a write changes outright, and for all the others. */
typedef struct bk_abstract_actor {
    uint32_t type, words;
    uint32_t first_word, first_in_hand; /* among the shared words */
    uint32_t actor;                     /* its address, or 0 for a summary actor */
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

/** The values at one point: of the globals and all actors' variables, and of the locals. The stack
 * has the frames of all the calls in progress, and the innermost begins at `frame`. */
typedef struct bk_abstract_state {
    bk_abstract_words shared, stack;
    uint32_t frame;
    /* The function that this frame last called, or 0; and what it gave. See repeated_calls.c. */
    uint32_t last_called;
    bk_interval last_result;
} bk_abstract_state;

typedef BK_LIST(bk_abstract_state *) bk_abstract_states;

/** A function or a branch that is being followed. The watched block is the must_end block whose
 * exit is the goal. */
typedef struct bk_visit {
    struct bk_visit *outer;
    struct bk_walk *walk;
    bk_abstract_actor *self;
    bk_track_facts *facts; /* of the named track; NULL for a call on the stack or for a defer */
    uint32_t function;     /* of a call on the stack */
    uint32_t depth;        /* of such calls */
    bool is_branch, cancellable;
    bool in_cleanup;     /* it is the defers of a cancelled function, or those have called it */
    bool unwinding;      /* its own defers are being followed */
    bool may_be_cut;     /* what it is calling may cancel its track */
    bool inside;         /* all that it runs is inside the watched block */
    bool watched;        /* it holds the watched block, and has not left it */
    bool beside_watched; /* a branch that cancels the watched block if it ends its group */
    bool ends, ends_group;
    uint32_t pc;                /* where it is, for those that it calls, */
    bk_abstract_state place;    /* and its stack there */
    bk_abstract_states results; /* at its RETURNs: one for each result that its caller may test */
} bk_visit;

/** A word of an input, which the host may set to anything between two turns. */
typedef struct bk_input_word {
    uint32_t index; /* among the shared words */
    bk_id input;
    uint32_t word;
} bk_input_word;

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
    uint64_t bullet_handles;
    bool has_bullets[BK_MAX_BULLET_KINDS]; /* by kind: the world has some, or may fire some */
    BK_LIST(bk_input_word) inputs;
    /* What tracks leave for each other. The defers find the other two, which no other code sees: as
     * a track is cancelled in the middle of a turn, and once the fight is finished. */
    bk_bound common, cancelling, finished, *bound; /* the last is the one in use */
    bool *written_by_defers;                       /* by shared word */
    bk_bound *locals;         /* by function: what its branches leave for each other, */
    uint64_t **shared_locals; /* and in which words */
    BK_LIST(bk_track_start *) track_starts;
    uint8_t *steadiness;           /* by function: see repeated_calls.c */
    bool *loop_heads, *groups_cut; /* by pc */
    uint32_t *wait_of;             /* by pc: the start of the wait that it is part of, or 0 */
    uint64_t **deciders;           /* by pc: see deciders.c */
    int32_t tables[BK_MAX_KNOWN_TABLES];
    uint32_t table_count;
    /* The defers of a cancelled track may cancel another, finish the fight or spawn. */
    bool defers_interrupt;
    bool asks_winnable; /* a fault only makes such a condition false */
    bool changed, done;
    uint32_t pass, last_name;
    uint64_t steps;
} bk_interpreter;

/** One instruction as it runs. */
typedef struct bk_abstract_step {
    bk_interpreter *interp;
    bk_visit *visit;
    bk_abstract_state *state;
    uint32_t pc;
    const bk_instruction *in;
} bk_abstract_step;

/* state.c */

/** Sets a flag, and asks for another pass if it was clear. */
void bk_interp_raise(bk_interpreter *interp, bool *flag);
/** Ends the analysis with nothing decided. */
void bk_interp_give_up(bk_interpreter *interp);
/** Ends the analysis, with the goal within reach. */
void bk_interp_reach_goal(bk_interpreter *interp);
/** A bound of empty words. */
bk_bound bk_new_bound(bk_interpreter *interp, uint32_t count);
/** Makes a bound cover some words, and asks for another pass if it grew. */
void bk_raise_bound(bk_interpreter *interp, bk_bound *bound, bk_abstract_words words);
/** With nothing on its stack. */
bk_abstract_state *bk_new_state(bk_interpreter *interp, bk_abstract_words shared);
/** A copy, which lasts while this track is followed. */
bk_abstract_state *bk_fork_state(bk_interpreter *interp, const bk_abstract_state *state);
/** Either may be NULL. The first is changed, and the second is used up. */
bk_abstract_state *bk_merge_states(bk_interpreter *interp, bk_abstract_state *into,
                                   bk_abstract_state *from);
/** A state with one more frame, for the function that holds `pc`, running as `self`. */
bk_abstract_state *bk_push_frame(bk_interpreter *interp, const bk_abstract_state *state,
                                 uint32_t pc, bk_abstract_word self);
/** Goes back to the frame of `caller`, from which that one was pushed. */
void bk_pop_frame(bk_interpreter *interp, bk_abstract_state *state,
                  const bk_abstract_state *caller);
/** Lets other code run: adds the variables to the bound in use, and then takes all of it. */
void bk_interp_share(bk_interpreter *interp, bk_abstract_state *state);
/** bk_interp_share, with another bound than the one in use. */
void bk_share_with(bk_interpreter *interp, bk_abstract_state *state, bk_bound *bound);
/** bk_interp_share at the end of a turn, when no code runs any more as an actor that has gone. */
void bk_interp_end_turn(bk_interpreter *interp, bk_abstract_state *state);
/** A word that was kept while other code ran: if it is a handle, its actor may have gone since. */
bk_abstract_word bk_after_a_while(const bk_interpreter *interp, const bk_abstract_state *state,
                                  bk_abstract_word word);
/** Any value of a word of a variable or message. */
bk_abstract_word bk_any_word_of(const bk_interpreter *interp, bk_id id, uint32_t word);
/** A word with one value, which may name a table. */
bk_abstract_word bk_constant_word(const bk_interpreter *interp, int32_t value);
/** A value that the starting world holds. */
bk_abstract_word bk_seen_word(const bk_interpreter *interp, int32_t value, bool is_handle);

static inline const bk_abstract_word *bk_local_at(const bk_abstract_state *state, uint32_t word) {
    return bk_word_at(state->stack, state->frame + word);
}

static inline void bk_set_local(bk_interpreter *interp, bk_abstract_state *state, uint32_t word,
                                bk_abstract_word value) {
    bk_set_word(interp->scratch, state->stack, state->frame + word, value);
}

/** Where to note what an instruction does; NULL if that is not wanted. */
static inline bk_instruction_effects *bk_effects_at(const bk_interpreter *interp, uint32_t pc) {
    bool wanted = interp->def.for_proof && !interp->asks_winnable;
    return wanted ? &interp->reachability.effects[pc] : NULL;
}

/* summaries.c: the abstract actors, and their variables. */

static inline bk_interval bk_header_of(const bk_abstract_state *state,
                                       const bk_abstract_actor *abstract, uint32_t word) {
    return bk_word_at(state->shared, abstract->first_word + word)->set;
}

/** `word` is one of the BK_ABSTRACT_ words. */
void bk_set_header(bk_interpreter *interp, bk_abstract_state *state,
                   const bk_abstract_actor *abstract, uint32_t word, bk_interval value);
/** Whether it stands for one actor at most. */
bool bk_is_single(const bk_abstract_actor *abstract, const bk_abstract_state *state);
/** Takes the next abstract actor out of a set of handles; NULL after the last. */
bk_abstract_actor *bk_next_abstract_actor(const bk_interpreter *interp, uint64_t *handles);
/** The handles, among some, of the abstract actors of these kinds that may be alive. */
uint64_t bk_living(const bk_interpreter *interp, const bk_abstract_state *state, uint64_t handles,
                   bk_kinds kinds);
/** The abstract actor for a type's future actors; NULL after giving up. */
bk_abstract_actor *bk_summary_actor_of(bk_interpreter *interp, uint32_t type);
/** Whether the actor whose handle has this name is in hand. */
bool bk_is_in_hand(const bk_abstract_actor *abstract, const bk_abstract_state *state,
                   uint32_t name);
/** Takes that actor in hand, if there are many. */
void bk_take_in_hand(bk_interpreter *interp, bk_abstract_state *state,
                     const bk_abstract_actor *abstract, uint32_t name);
/** Puts the actor that is in hand back among the others; or with `keeps` false, forgets it. */
void bk_put_back(bk_interpreter *interp, bk_abstract_state *state,
                 const bk_abstract_actor *abstract, bool keeps);
/** Adds an actor with zeroed variables, and gives its handle. */
bk_abstract_word bk_add_abstract_actor(bk_interpreter *interp, bk_abstract_state *state,
                                       const bk_abstract_actor *summary);
/** Removes the actor that a handle refers to. */
void bk_remove_abstract_actor(bk_interpreter *interp, bk_abstract_state *state,
                              const bk_abstract_actor *abstract, uint32_t name);
/** Once no code runs as an actor that has gone, what its variables were is of no account. */
void bk_forget_if_gone(bk_interpreter *interp, bk_abstract_state *state,
                       const bk_abstract_actor *abstract);

/* operands.c */

/** A word that an instruction reads or writes. For an actor's variable, `name` is its handle's. */
typedef struct bk_abstract_place {
    bk_space space;
    uint32_t offset;
    const bk_abstract_actor *owner;
    uint32_t name;
} bk_abstract_place;

/** With `named`, the word is given a name if it can have one, which its copies then share. */
bk_abstract_word bk_read_place(const bk_abstract_step *s, bk_abstract_place place, bool named);
/** Unless it is `surely` that place, the place may also keep its value. */
void bk_write_place(const bk_abstract_step *s, bk_abstract_place place, bk_abstract_word value,
                    bool surely);
/** bk_read_place for a word of an operand, with a name. */
bk_abstract_word bk_read_named(const bk_abstract_step *s, uint32_t operand, uint32_t word);
/** Just the values of such a word. */
bk_interval bk_read_set(const bk_abstract_step *s, uint32_t operand, uint32_t word);
/** A named handle, with no bits but 0 and those of abstract actors that may be alive. */
bk_abstract_word bk_read_handle(const bk_abstract_step *s, uint32_t operand);
/** Several such words, with names, from `first` on. */
bk_abstract_words bk_read_words(const bk_abstract_step *s, uint32_t operand, uint32_t first,
                                uint32_t count);
/** Overwrites a word of an operand, and notes among the effects how far that moves it. */
void bk_write_operand(const bk_abstract_step *s, uint32_t operand, uint32_t word,
                      bk_abstract_word value);
/** Gives every word that has this one's name its values, which are fewer than they had. */
void bk_narrow(bk_interpreter *interp, bk_abstract_state *state, bk_abstract_word word);
/** The same, for a handle that turns out to refer to one of some actors. Returns it so. */
bk_abstract_word bk_narrow_handle(const bk_abstract_step *s, bk_abstract_word handle,
                                  uint64_t actors);
/** The same instruction, on a copy of the state. */
bk_abstract_step bk_fork_step(const bk_abstract_step *s);
/** Notes the operand that decides whether the instruction fails, and whether it may. */
void bk_note_operand(const bk_abstract_step *s, bk_interval operand, bool may_fail);

/* deciders.c */

/** By pc: a bit for each local that is a decider there; or NULL. */
uint64_t **bk_find_deciders(bk_region *region, const bk_code_facts *code, const bk_slice *slice);
/** Whether two states that have come to `pc` should stay apart. */
bool bk_decide_differently(const bk_interpreter *interp, uint32_t pc, const bk_abstract_state *a,
                           const bk_abstract_state *b);

/* Each of these runs an instruction, and calls bk_interp_go_on with each state that it leads to. */

/** arithmetic.c: a = b op c, and natives. */
void bk_interp_calculate(const bk_abstract_step *s);
/** Notes the kinds of bullet that a FIRE, SHOOT or FIRE_ACT may fire. */
void bk_interp_note_shot(const bk_abstract_step *s);
/** values.c: any other that only works on values. */
void bk_interp_compute(const bk_abstract_step *s);
/** actors.c: one that reaches other actors or tracks. */
void bk_interp_perform(const bk_abstract_step *s);

/* arithmetic.c */

/** What an arithmetic instruction gives. `counter` is the name of the word that it will replace. */
bk_abstract_word bk_calculate_word(const bk_interpreter *interp, bk_opcode op, bk_abstract_word b,
                                   bk_abstract_word c, uint32_t counter);

/* actors.c: each returns the state afterwards, or NULL. `outer` is NULL for a call by the host. */

/** Calls a function that has no arguments. */
bk_abstract_state *bk_interp_call(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *self,
                                  bk_abstract_word handle, uint32_t function,
                                  bk_abstract_state *state);
/** Runs a message's handler, and offers its fields to the actor's `await`s. */
bk_abstract_state *bk_interp_deliver(bk_interpreter *interp, bk_visit *outer, bk_abstract_actor *to,
                                     bk_abstract_word handle, bk_id message,
                                     bk_abstract_state *state, bk_abstract_words fields);
/** Creates an actor as the host does. `handle` is optional. */
bk_abstract_state *bk_interp_spawn_whole(bk_interpreter *interp, bk_visit *outer, uint32_t type,
                                         bk_abstract_state *state, bk_abstract_word *handle);

/* repeated_calls.c */

/** Before any instruction: forgets the last call, unless the instruction can change nothing. */
void bk_review_last_call(const bk_abstract_step *s);
/** After a CALL has returned in the state `after`, with `before` as it was at the call. False if
 * that result cannot be. */
bool bk_note_result(const bk_abstract_step *s, const bk_abstract_state *before,
                    bk_abstract_state *after);

/* flow.c */

/** Follows code from `pc` to each of its ends. */
void bk_interp_follow(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                      uint32_t pc);
/** The same for a track of the world, which began in the frame `base`. */
void bk_interp_resume(bk_interpreter *interp, bk_visit *visit, uint32_t track, uint32_t base);
/** Goes on from an instruction to the next, unless the state is NULL. */
void bk_interp_go_on(const bk_abstract_step *s, bk_abstract_state *state);
/** A state for a track of an actor to go on from, in the function that holds `pc`. */
bk_abstract_state *bk_wake_state(bk_interpreter *interp, const bk_abstract_actor *self,
                                 uint32_t pc);

/* defers.c */

/** Gives the other branches of a frame the locals that they share, and takes theirs. */
void bk_share_locals(bk_interpreter *interp, bk_abstract_state *state, uint32_t pc);
/** For a visit that sleeps: follows the defers that a cancel or an ending would run. */
void bk_unwind_sleeper(bk_interpreter *interp, bk_visit *visit);
/** Allows for a track being cancelled by the code that `visit` is running. */
void bk_cancel_track(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state,
                     bk_track_facts *track);
/** Follows the defers that are pending in the running code as the fight finishes. */
void bk_unwind_at_finish(bk_interpreter *interp, bk_visit *visit, bk_abstract_state *state);

#endif
