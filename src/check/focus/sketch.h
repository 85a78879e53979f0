/* A *sketch* is a world as a plan follows it, and stands for all the worlds that agree with it. The
 * code that runs on sketches does as the runtime does, with tracks and frames laid out alike. But
 * where a test could go either way it goes both, so running anything gives a list of sketches. A
 * fault or an ending gives none, since no stay in a block goes on from there.
 */
#ifndef BK_CHECK_FOCUS_SKETCH_H
#define BK_CHECK_FOCUS_SKETCH_H

#include "check/focus/plan.h"
#include "check/support/word_table.h"
#include "runtime/world.h"

/* A word is a plain number, unless it is in one narrow range, where it has a sort and 24 bits of
 * its own. A number that falls in that range is taken as unknown. */
typedef enum bk_sort {
    BK_SORT_UNKNOWN,
    BK_SORT_ACTOR,      /* a handle to the living actor in that slot */
    BK_SORT_BACKGROUND, /* a handle to an actor of that type in the background, or `none` */
    BK_SORT_ADDRESS,    /* (slot + 1) << 16 | offset in the variable; with no slot, a direct one */
    BK_SORT_CONTROL,    /* a word of a track, or a return address */
    /* A *counter* is a local of a block's act whose value is unknown, but whose rises are seen. It
     * is as the turn found it; or that, and known to be far from wrapping round; or higher. */
    BK_SORT_COUNTER,
    BK_SORT_LOW_COUNTER,
    BK_SORT_RISEN_COUNTER,
    BK_SORT_PLAIN
} bk_sort;

/** A counter is far from wrapping round if it is below this, and its step is too. */
enum { BK_LOW_LIMIT = 1 << 29 };

#define BK_FIRST_SORTED 0x98000000U
#define BK_UNKNOWN ((int32_t)BK_FIRST_SORTED)

static inline int32_t bk_sorted(bk_sort sort, uint32_t own) {
    return (int32_t)(BK_FIRST_SORTED + ((uint32_t)sort << 24) + own);
}

static inline int32_t bk_control(uint32_t value) {
    return bk_sorted(BK_SORT_CONTROL, value);
}

static inline bk_sort bk_sort_of(int32_t word) {
    uint32_t sort = ((uint32_t)word - BK_FIRST_SORTED) >> 24;
    return sort < BK_SORT_PLAIN ? (bk_sort)sort : BK_SORT_PLAIN;
}

static inline uint32_t bk_own_bits(int32_t word) {
    return (uint32_t)word & 0xFFFFFF;
}

static inline bool bk_is_plain_word(int32_t word) {
    return bk_sort_of(word) == BK_SORT_PLAIN;
}

static inline int32_t bk_plain_word(int32_t number) {
    return bk_is_plain_word(number) ? number : BK_UNKNOWN;
}

/* A track's wake is the frames left to it, or one of these. */
enum {
    BK_LONGEST_KNOWN_WAIT = 1000,
    BK_WAKES_AFTER_THIS_FRAME = 0xFFFFFD, /* perhaps never, as for the next */
    BK_WAKES_ANY_TIME,
    BK_WAKES_NEVER
};

/* The first words of a sketch. The globals follow, then the slots, and then the stack. */
enum {
    BK_SKETCH_LANE, /* of the actor that last had its turn in this frame, */
    BK_SKETCH_RANK, /* and its rank; or 0 */
    /* What the move in hand has done: */
    BK_SKETCH_LEFT,    /* the blocks that it has left, if only to enter them again */
    BK_SKETCH_RISEN,   /* the counters that it has surely raised, */
    BK_SKETCH_RESET,   /* and those that it may have lowered */
    BK_SKETCH_SPAWNED, /* how many followed actors it has spawned */
    BK_SKETCH_HEADER
};

/* A slot begins with its actor's rank: its place in its lane, from 1; 0 if it is free; or this if
 * the actor has gone in this move. Then come its tracks, and the variables that are kept. */
enum { BK_RANK_GONE = -1 };

/* A track is the number of a sleeper, or one of these. */
enum { BK_TRACK_IS_IDLE = 0, BK_TRACK_IS_RUNNING = -1 };

typedef struct bk_sketch {
    uint32_t pc, frame, top; /* the last two index `words` */
    uint32_t outcome;        /* a bk_outcome, once its code has stopped */
    int32_t words[];
} bk_sketch;

typedef BK_LIST(bk_sketch *) bk_sketches;

typedef struct bk_slot {
    uint32_t type, first_word;
} bk_slot;

/** What is known of a sleeping track, whose words are in the sketcher's table. */
typedef struct bk_sleeper {
    bk_block_set near, inside;
    bool is_due, has_handles;
    uint32_t next_frame; /* itself a frame later; 0 until that is known */
} bk_sleeper;

typedef struct bk_counter {
    uint32_t block, word; /* in the frame of the block's act, if that is the first on its track */
} bk_counter;

/* What the rest of a strand may do. */
enum { BK_CHANGES_SKETCH = 1, BK_READS_SKETCH = 2, BK_READS_BACKGROUND = 4 };

/** What some code has been seen to do: see recall.c. */
typedef struct bk_recall {
    bk_numbers read; /* the words of a sketch that it may read */
    bk_word_table situations;
    bk_numbers firsts, outcomes; /* the first, by situation, indexes the second */
} bk_recall;

/** A stretch of the background's code, or a call by the host. */
typedef struct bk_stretch {
    uint32_t type, pc;
    bool by_host;
    bk_recall recall;
} bk_stretch;

typedef struct bk_sketcher {
    bk_region *region, *scratch; /* the second lasts for one move */
    const bk_live_code *live;
    const bk_code_facts *code;
    const bk_focus_plan *plan;
    BK_LIST(bk_slot) slots;
    uint32_t *global_words,
        **field_words;                /* where a kept word is: in a sketch, or in a slot; or 0 */
    uint32_t *slot_words;             /* by type */
    uint32_t world_words, most_words; /* of a sketch: without its stack, and with it */
    bk_block_set *kept;               /* by word of a sketch, as in the plan */
    uint8_t *doings;                  /* by pc */
    BK_LIST(bk_stretch) stretches;
    bk_recall *of_tracks; /* by the image's tracks */
    BK_LIST(bk_counter) counters;
    bk_word_table sleeper_words;
    BK_LIST(bk_sleeper) sleepers;
    bk_sketches spare;  /* the first `taken` are in use */
    bk_sketches merged; /* but for these */
    uint32_t taken;
    uint32_t steps;              /* in this move */
    bk_block_set running_inside; /* the blocks that the running named track was in as it woke */
    bool is_near;                /* some block, as this move began */
    bool has_failed;             /* it met what it cannot follow, so nothing can be concluded */
} bk_sketcher;

enum { BK_NO_TRACK = 0 };

/** Code that is running on a sketch. The numbers index its words. */
typedef struct bk_sketch_run {
    bk_sketcher *sketcher;
    int32_t self;    /* a handle, or 0 */
    uint32_t area;   /* the named track that it is on or is unwinding */
    uint32_t track;  /* its own, or BK_NO_TRACK on the stack */
    bool is_stretch; /* of the background, which stops where it would wait */
} bk_sketch_run;

/* sketch.c */

/** `has_failed` is set at once if the plan cannot be followed. */
bk_sketcher *bk_new_sketcher(bk_region *region, const bk_live_code *live,
                             const bk_focus_plan *plan);
/** Frees all the sketches of the last move. */
void bk_begin_sketch_move(bk_sketcher *k);
/** Its words are left for the caller to set. */
bk_sketch *bk_take_sketch(bk_sketcher *k);
/** A copy, which lasts for this move. */
bk_sketch *bk_fork_sketch(bk_sketcher *k, const bk_sketch *s);
/** Whether they agree in all but their stacks and where their code is. */
bool bk_have_same_world(const bk_sketcher *k, const bk_sketch *a, const bk_sketch *b);
/** Makes `into` stand for `other` too, if they differ only in the values of locals. */
bool bk_merge_sketches(const bk_sketcher *k, bk_sketch *into, const bk_sketch *other);
/** Appends a sketch, or merges it into one of the list. Either way the caller is done with it. */
void bk_add_sketch(bk_sketcher *k, bk_sketches *list, bk_sketch *s);
/** Puts unknown words on the stack, and gives where; or 0 after failing. */
uint32_t bk_push_unknown(bk_sketcher *k, bk_sketch *s, uint32_t count);

static inline int32_t *bk_slot_in(const bk_sketcher *k, bk_sketch *s, uint32_t slot) {
    return s->words + k->slots.items[slot].first_word;
}

static inline void bk_idle_sketched_track(int32_t *track) {
    track[BK_TRACK_WAKE] = track[BK_TRACK_PC] = track[BK_TRACK_FRAME] = bk_control(0);
}

/* doings.c */

/** Fills in the sketcher's `doings`. */
void bk_find_doings(bk_sketcher *k);

/** Whether a function may change a sketch, or may give a result that is better than unknown. */
static inline bool bk_is_worth_calling(const bk_sketcher *k, uint32_t function) {
    uint8_t doings = k->doings[function + 1];
    bool informs = doings & BK_READS_SKETCH || !(doings & BK_READS_BACKGROUND);
    return doings & BK_CHANGES_SKETCH || (k->code->at[function].b && informs);
}

/** Whether an instruction may change a sketch, with all that it runs. */
bool bk_may_change_sketch(const bk_sketcher *k, uint32_t pc);

/* stretches.c */

/** Fills in its `stretches`, once it has its `doings`. */
void bk_list_stretches(bk_sketcher *k);

/** Whether a stretch stops after an instruction, and another begins. */
bool bk_ends_stretch(const bk_sketcher *k, uint32_t pc);

/* sleepers.c */

/** The words of a type's track, with all its frames. */
uint32_t bk_track_area_words(const bk_code_facts *code, uint32_t type, uint32_t track);
/** Numbers the track that is at `area`, forgetting what is not worth keeping. */
int32_t bk_put_to_sleep(bk_sketcher *k, bk_sketch *s, uint32_t area, uint32_t type, uint32_t track);
/** Puts a sleeper's words on the stack, and gives where; or 0 after failing. */
uint32_t bk_push_sleeper(bk_sketcher *k, bk_sketch *s, int32_t sleeper);
/** The sleeper that this one is a frame later. */
int32_t bk_sleeper_next_frame(bk_sketcher *k, int32_t sleeper);
/** Replaces one handle by another in all the words of a sketch, and in its sleepers. */
void bk_replace_handle(bk_sketcher *k, bk_sketch *s, int32_t handle, int32_t by);

/* operands.c */

/** A word of an operand; BK_UNKNOWN if it is not kept. */
int32_t bk_sketched_word(const bk_sketch_run *run, bk_sketch *s, uint32_t operand, uint32_t word);
/** Writes such a word, if it is kept. */
void bk_sketch_word(const bk_sketch_run *run, bk_sketch *s, uint32_t operand, uint32_t word,
                    int32_t value);
/** Runs an instruction that only works on values. False if it cannot go on. `other` is set to a
 * second way that it may come out, if there is one. */
bool bk_compute_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketch **other);

/* execute.c */

/** Runs code from a sketch's pc and frame, and adds to `stopped` each way that it stops. */
void bk_execute_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *stopped);
/** The same for the track `run->track`, if it is due. The sketches keep their pc and frame. */
void bk_resume_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *stopped);

/* reach_out.c: each adds the sketches afterwards to `after`. */

/** Calls a function on the stack. `io` is the operand of its result and arguments in `caller`; with
 * no caller they are unknown. */
void bk_call_on_sketch(bk_sketcher *k, const bk_sketch_run *caller, uint32_t io, int32_t self,
                       uint32_t function, bk_sketch *s, bk_sketches *after);
/** Cancels the branches of the JOIN or CANCEL that the sketch is at. */
void bk_cancel_sketched_group(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after);
/** Runs an instruction that reaches other actors or tracks. */
void bk_perform_on_sketch(const bk_sketch_run *run, bk_sketch *s, bk_sketches *after);

/* recall.c */

/** For the code that an actor of a type runs from some starts. */
bk_recall bk_new_recall(bk_sketcher *k, uint32_t type, bool of_background, bk_numbers starts);

/** Runs such code on a sketch whose stack is empty, and adds the sketches afterwards. */
typedef void bk_deed(bk_sketcher *k, const void *context, bk_sketch *s, bk_sketches *after);

/** Has the effect of a deed, and leaves `s` as it is. `about` is the word of the track that it
 * runs, or 0; the context must follow from that. */
void bk_do_or_recall(bk_sketcher *k, bk_recall *recall, uint32_t about, bk_deed *deed,
                     const void *context, const bk_sketch *s, bk_sketches *after);

/* moves.c */

/** A sketch between two turns, and who brought it about. */
typedef struct bk_sketch_move {
    bk_sketch *to;
    const bk_stretch *stretch; /* or NULL for the followed actors */
    bool ends_frame;
} bk_sketch_move;

typedef BK_LIST(bk_sketch_move) bk_sketch_moves;

/** The moves that start the fight, with `from` NULL; or all those from a sketch. */
bk_sketch_moves bk_list_sketch_moves(bk_sketcher *k, bk_sketch *from);
/** The blocks that the owner is inside. Two tracks in one block are more than can be followed. */
bk_block_set bk_blocks_in_sketch(bk_sketcher *k, bk_sketch *s);

#endif
