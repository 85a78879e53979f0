/* The layout of a world, and the machine that runs one.
 *
 * A world is: the header, the streams, a pool state for each actor type, a state for each lane, the
 * lanes' arrays and dozers, the events, the heap, and the bullet pools. Instructions can write
 * anywhere in the heap and nowhere else, so what is read from there (or from a snapshot's lanes) is
 * checked before it is used as an address.
 */
#ifndef BK_RUNTIME_WORLD_H
#define BK_RUNTIME_WORLD_H

#include "runtime/bullets.h"
#include "runtime/optimised.h"
#include "runtime/portable.h"

#define BK_NEVER INT32_MAX    /* the wake of what no frame will make due */
#define BK_CLEANUP UINT32_MAX /* see bk_activation.function */

/* No two actors get the same handle, so one that is kept stays stale. A handle is the address of
 * the actor's record, and above that a count of the actors that the record has held. Large pools
 * leave few bits for the count. Once a record has used them up, its actors' handles are
 * BK_BY_NUMBER with the low bits of the actor's number, and are found by a search of the lanes. */
#define BK_BY_NUMBER 0x80000000U
#define BK_OF_LOOKS 0x40000000U /* with BK_BY_NUMBER: looks number their actors apart */

/* An actor's record: these words, its variables, then each named track with its frame. */
enum {
    BK_ACTOR_HANDLE, /* 0 once it is gone */
    BK_ACTOR_NUMBER, /* counts up as actors are created; in a free record, the next free one */
    BK_ACTOR_PLACE, /* index in its lane << 10 | type. Once it is gone, the record's count of actors
                       takes the index's place */
    BK_ACTOR_PAUSE, /* turns to sit out. A bullet's actor has its bullet here: kind << 24 | row */
    BK_ACTOR_POS,
    BK_ACTOR_HEADER = BK_ACTOR_POS + 2,
    BK_ACTOR_BULLET = BK_ACTOR_PAUSE
};

/* A track's record. A named track's frame of locals follows it. */
enum {
    BK_TRACK_WAKE,  /* the frame on which it, or one of its branches, is next due */
    BK_TRACK_PC,    /* where it resumes; 0 if it runs nothing */
    BK_TRACK_FRAME, /* the address of its innermost frame */
    BK_TRACK_SINCE, /* when its wait began; only the watchdog reads it */
    BK_TRACK_WORDS
};

/* Cosmetic code in the middle of the rules (a LOOKS block) runs on this track, which is the first
 * words of the globals, so that it leaves the rules' own track as it was. */
enum { BK_SCRATCH_TRACK = 0 };

enum { BK_STREAM_WORDS = 4, BK_LANE_BLOCK = 32, BK_LANE_GROUP = 32 * BK_LANE_BLOCK };

typedef struct bk_fault_record {
    uint32_t kind, pc, frame;
    int32_t value;
} bk_fault_record;

typedef struct bk_world {
    uint32_t stamp; /* the image's */
    uint32_t looks, stand_ins, started;
    uint32_t status; /* BK_OK, BK_FINISHED or BK_FAULTED */
    uint32_t ending;
    int32_t now;
    uint32_t created[BK_REALM_COUNT]; /* the last actor number given */
    /* In words: the events queued, those taken, and those that the last step left. */
    uint32_t event_end, event_next, event_step_end;
    uint32_t queued_calls; /* identities among the words queued since the last step */
    bk_call_id last_call;
    bk_fault_record fault, look_fault;
} bk_world;

/** The words of events since the last step that count toward the `events` setting. */
static inline uint32_t bk_queued_words(const bk_world *world) {
    return world->event_end - world->event_step_end - world->queued_calls;
}

typedef struct bk_pool_state {
    uint32_t used; /* words of the pool that have ever been handed out */
    uint32_t free; /* the address of a free record among those, or 0 */
    uint32_t live;
} bk_pool_state;

/* A lane has three arrays: each actor's wake, each actor's address, and for each block of
 * BK_LANE_BLOCK actors a frame before which none of them is due. An actor that has gone leaves its
 * number, negated, in place of its address until the lane is packed. */
typedef struct bk_lane_state {
    uint32_t count, gone;
    int32_t soonest;
    /* A long lane skips whole groups of blocks. Group g is busy if bit g % 32 is set; nobody in
     * another is due before `quiet_until`. */
    uint32_t busy_groups;
    int32_t quiet_until;
} bk_lane_state;

/** How many blocks so many entries of a lane take. */
BK_ALWAYS_INLINE uint32_t bk_lane_blocks(uint32_t entries) {
    return (entries + BK_LANE_BLOCK - 1) / BK_LANE_BLOCK;
}

/* Code that is running now, innermost first. These live on the C stack. */
typedef struct bk_activation {
    struct bk_activation *outer;
    uint32_t self, track;
    uint32_t function; /* for a call on the stack; BK_CLEANUP for defers; else 0 */
    bool cancelled;    /* its track was stopped or replaced under it */
    bool release_self; /* its actor has gone, and the record is freed when it returns */
} bk_activation;

/* How the batches of a loop or a lane are going, so that little is wasted where they do not pay. */
typedef struct bk_batch_pace {
    uint8_t narrowing; /* how many members fewer than the most to try next */
    uint8_t failures;  /* in a row */
    uint16_t pause;    /* chances to let go by */
} bk_batch_pace;

typedef struct bk_machine bk_machine;

/* Why running code stopped. */
typedef enum bk_outcome {
    BK_WAITS,      /* the track is asleep */
    BK_ENDS,       /* its code is over */
    BK_ENDS_GROUP, /* it was a branch, and the others of its group must be cancelled */
    BK_UNWINDS,    /* a function's defers are done, and its caller's come next */
    BK_CUT_OFF,    /* by a cancel, an ending or a fault */
    /* Only native code gives these, and bk_follow_code then goes on. */
    BK_RETURNS, /* the function that it was resumed in has returned to another */
    BK_BECOMES  /* it is to go on from where its track now says */
} bk_outcome;

/** Runs the innermost activation from a pc, given the words of its frame and of its actor. */
typedef bk_outcome bk_code_runner(bk_machine *m, uint32_t pc, int32_t *frame, int32_t *self);

/** For tools: gives the instruction to run in place of the TRAP at `pc`. */
typedef const bk_instruction *bk_trap(void *context, bk_machine *machine, uint32_t pc,
                                      uint32_t frame, uint32_t self);

/* What a bk_fight holds: pointers into the image and the world, and the state of the call in
 * progress. None of it outlasts a call but the pointers and the tools' settings. */
struct BK_MAY_ALIAS bk_machine {
    bk_hooks hooks;
    const bk_image *image;
    const bk_instruction *code;    /* what runs: a tool may point it at a copy with TRAPs */
    const bk_instruction *listing; /* the image's own code, which has no TRAPs */
    const bk_optimised *optimised;
    const uint32_t *entries;
    bk_code_runner *run;              /* one of the interpreters, or a native fight's code */
    void (*run_frame)(bk_machine *m); /* bk_run_frame, or a native fight's own */
    const int32_t *constants;
    const bk_symbol *symbols;
    const bk_actor_type *types;
    const bk_track_slot *track_slots;
    const bk_lane_type *lane_types;
    const bk_bullet_type *bullet_types;
    bk_world *world;
    uint32_t *streams;
    bk_pool_state *pools;
    bk_lane_state *lanes;
    int32_t *lane_words, *events, *heap, *bullets;
    int32_t *dozer_words;   /* NULL if no lane has dozers */
    bk_activation *running; /* its track's pc and frame are up to date whenever a hook is called */
    bk_trap *trap;          /* while it is set, only `code` runs */
    void (*draw_command)(void *context, const bk_event *command);
    void *draw_context;
    uint32_t seal; /* tells a fight that bk_init made from stray bytes */
    uint32_t code_count, type_count, lane_count, bullet_count;
    uint32_t heap_limit; /* any address under this has image->reach words of heap after it */
    uint32_t address_bits, address_mask;
    uint32_t stack_top, stack_end;
    uint32_t budget;                  /* loop passes and calls left in this frame */
    uint32_t depth, nesting;          /* of calls on the stack, and of activations */
    uint32_t lane, lane_cursor, turn; /* the running lane, the next place in it, and its actor */
    bk_bounds bounds;                 /* of the bullets */
    uint32_t lost_bullets;            /* a chain of the actors whose bullets were removed */
    bk_kernel kernel;
    bk_batch_pace loop_pace; /* starts afresh with each call of the host's */
    uint32_t pc;             /* the instruction that a fault would name */
    bool in_looks;           /* cosmetic code is running */
    bool busy;               /* a public call is in progress, so a hook may not make another */
    bool finishing;          /* an ending is running everyone's defers */
    bool halted;             /* by an ending or a fault: all running code must return */
    bool met_unwinding;      /* a cancel met a track that was already running its defers */
    bool lane_changed; /* who is due in a lane, or where they stand, has changed in this turn */
    bool woke_itself;  /* a track of the actor whose turn it is was made due */
    bool holds_timers; /* an actor with timers has sat out its turn in this frame */
    bool coasts;       /* what bk_can_coast says of its kernel and bounds */
    bool tells_picks;  /* for tools: `observe` also hears of each PICK */
    bool strict;       /* for the checker: a false `assume` is a fault */
};

static inline bk_machine *bk_machine_of(bk_fight *fight) {
    return (bk_machine *)(void *)fight;
}

static inline const bk_machine *bk_const_machine_of(const bk_fight *fight) {
    return (const bk_machine *)(const void *)fight;
}

#endif
