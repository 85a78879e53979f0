/* step/ runs a model on the real virtual machine, a move at a time, for both searches. Start at
 * bk_make_move in runner.c. Then moves.h lists every move from one world, and finding.h is what a
 * search hands back.
 *
 * Its words:
 *   move          the start of the fight, one post or spawn by the host, or one step; any of
 *                 which may end with a restart from the save, if the host has a `new_game`
 *   choice        a number that decides an input, a host's call or a random draw within a move;
 *                 what a move does depends on the world and on its choices alone
 *   quiet         with every choice 0, so that the host does as little as it can
 *   guide         a bot that plays for a while, to lead a search deep into the fight
 *   open call     a call of a hosted extern act that the host has not ended yet
 *   active block  a must_end block that a track is inside now
 *   fate          what a move did to an active block
 */
#ifndef BK_CHECK_STEP_RUNNER_H
#define BK_CHECK_STEP_RUNNER_H

#include "check/model/model.h"
#include "check/support/state_set.h"
#include "playback/files/replay.h"
#include "runtime/machine.h"

enum {
    BK_MAX_TRIED_OPTIONS = 1024, /* of one choice, for them all to be tried */
    BK_MAX_ACTIVE_BLOCKS = 250,
    BK_MAX_OPEN_CALLS = 64
};

typedef enum bk_move_result {
    BK_MOVED,
    BK_MOVE_WON,
    BK_MOVE_ENDED, /* in any other way */
    BK_MOVE_FAULTED,
    BK_MOVE_VOID /* it broke an `assume`, the machine refused it, or it was cut short */
} bk_move_result;

typedef enum bk_choice_kind {
    BK_CHOOSE_GUIDE, /* its site is one of those below */
    BK_CHOOSE_CALL,  /* 0 is a step */
    BK_CHOOSE_VALUE, /* of an input, a message's field or an answer */
    BK_CHOOSE_DRAW,
    BK_CHOOSE_END_CALL, /* which open call to end, counted from the oldest; 0 is none */
    BK_CHOOSE_FAULT,    /* which fault a faulty host makes now; 0 is none */
    BK_CHOOSE_RESTART   /* 1 quits, and starts again from the save that this move has changed */
} bk_choice_kind;

/* Which guide begins, whether the one that plays goes, and which takes over. 0 is none, or no. */
enum { BK_GUIDE_FIRST, BK_GUIDE_OUT, BK_GUIDE_IN };

typedef struct bk_choice {
    uint32_t value, last; /* the value is from 0 to `last` */
    uint32_t site;        /* a draw's pc, or an id */
    uint32_t node;        /* for moves.c: its node in the graph of draws, plus 1; or 0 */
} bk_choice;

/** A track that is inside a must_end block. */
typedef struct bk_active_block {
    uint32_t span;  /* the block: indexes the program's spans */
    uint32_t actor; /* an address in the heap, as are the rest */
    uint32_t root;  /* the named track */
    uint32_t track; /* the one in the block: the named track, or a branch of it */
    uint32_t frame;
} bk_active_block;

typedef BK_LIST(bk_active_block) bk_active_blocks;

/* The fate of a block that is still active is its index among the active blocks after the move.
 * Any other fate is one of these; OPEN means not known yet. */
enum { BK_FATE_OPEN = BK_MAX_ACTIVE_BLOCKS, BK_FATE_LEFT, BK_FATE_CANCELLED };
_Static_assert(BK_FATE_CANCELLED <= UINT8_MAX, "a fate is kept in a byte");

/** What a world does not say about where its fight stands. */
typedef struct bk_phase {
    uint8_t begun, guided;
    uint16_t calls : 14; /* since the last step */
    uint16_t erred : 1;  /* a faulty host has made its one fault */
    /* The last move left the oldest open call open. A play in which every move from some point on
     * does that is not one that the host may make. */
    uint16_t delays : 1;
} bk_phase;

typedef struct bk_open_call {
    uint32_t actor, track; /* addresses in the heap */
    bk_id done;
    bk_call_id call;
    int32_t since;  /* the frame on which it began */
    uint32_t place; /* among the open calls, in running order */
} bk_open_call;

typedef enum bk_saved_form {
    BK_SAVED_SNAPSHOT,
    BK_SAVED_FLAT,  /* a plain copy of memory, which like a snapshot begins as a world does */
    BK_SAVED_PACKED /* never leaves the exhaustive search: see its recipe_book.h */
} bk_saved_form;

/** A world and its phase, in whole words. */
typedef struct bk_saved_world {
    uint32_t words; /* with these three */
    bk_phase phase;
    uint32_t form;
    int32_t world[];
} bk_saved_world;

typedef struct bk_runner bk_runner;

/** Whoever steers a runner. Each part is optional. */
typedef struct bk_driver {
    void *context;
    /* Gives a choice past the end of those in the runner, in place of 0. `natural` is a draw's. */
    uint32_t (*choose)(void *context, bk_choice_kind kind, bk_choice *choice, uint32_t natural);
    void (*note)(void *context, const bk_note *note);
    void (*draw)(void *context, bk_id stream, uint32_t result, bool forced);
    void (*start_bot)(void *context, bk_id bot);
    void (*quit)(void *context); /* before a restart, while the runner still has the old world */
    /* A faulty host does this to a call. Its pauses and despawns are notes. */
    void (*mishandle)(void *context, bk_input input, const int32_t *frames);
    /* Gives the word for a number that the host sets, posts or answers, in place of a choice.
     * `axis` counts the words of a vector. */
    int32_t (*choose_number)(void *context, bk_id id, const bk_type *type, uint32_t axis);
    bk_status (*step)(void *context); /* runs a frame, or a part of one, in place of bk_step */
} bk_driver;

/** Is shown an instruction that is about to run, after any inputs that it reads are chosen. */
typedef void bk_instruction_watcher(void *context, const bk_instruction *in, uint32_t pc,
                                    uint32_t frame, uint32_t self);

struct bk_runner {
    bk_fight fight;
    bk_machine *machine;
    const bk_model *model;
    const bk_patched_code *code;
    bk_region *region;
    bk_driver driver;
    bk_phase phase;
    BK_LIST(bk_choice) choices; /* a move follows these, and adds to them */
    uint32_t chosen;            /* how many it has used */
    bool sampled;               /* stays set: some choice could not be tried in full, so no proof */
    bool left_model;            /* stays set: it came to code that the model rules out */
    bool rerolled;              /* stays set: a draw came round again, in the same state */
    bool must_step;             /* the driver's step has stopped in the middle of a frame */
    bool restarted;             /* the last move ended with a restart */
    uint32_t guide_calls;       /* posts and spawns by a guide, in this move */
    uint32_t cleanup_began;     /* how many choices it had used when defers last began to run */
    bool loops_back;            /* they are about to come to their start again, by a loop */
    int32_t *save;              /* by global word: the saved variables, before this move */
    bk_id sampled_input;        /* the latest such input or message */
    bk_numbers inputs_set;      /* their addresses, in this move */
    uint32_t old_actors;        /* the last actor number from before it */
    bk_numbers calls_begun;     /* in this move, by stand-ins, for a faulty host: their frames */
    uint32_t instant_call;      /* stays set: a pc in an extern act that ended in the same move */
    bk_active_blocks active_blocks;      /* as of the last load or move */
    bk_active_blocks before;             /* as of the start of the last move, */
    uint8_t fates[BK_MAX_ACTIVE_BLOCKS]; /* and what became of each */
    bool *reached;                       /* by pc, if it measures coverage */
    uint32_t reached_count;
    uint64_t *premise_runs; /* by pc, if not NULL: counts the runs of each that marks a premise */
    bk_instruction *own_code;
    bk_instruction_watcher *watcher;
    void *watcher_context;
    const int32_t *defaults; /* the globals of a new world */
    uint32_t flat_words;     /* of each world that it saves, or 0 if they are snapshots */
    uint32_t *key;
    int32_t *fields;
};

/** With `whole` it runs all of the code, and every frame; else the model's slice. */
bk_runner *bk_new_runner(bk_region *region, const bk_model *model, bool whole);

/** Replaces whoever steers it. */
void bk_drive(bk_runner *runner, bk_driver driver);

/** From now on it notes each needed instruction as it is first run. */
void bk_measure_coverage(bk_runner *runner);

/** From now on it shows every instruction to a watcher, and does not measure coverage. */
void bk_watch_instructions(bk_runner *runner, bk_instruction_watcher *watcher, void *context);

/** Puts a bot, or with BK_NO_ID the model's host, in place of whoever plays now. */
bk_status bk_change_player(bk_runner *runner, bk_id guide);

/** Makes a move with the runner's choices, and leaves there the ones that it used. */
bk_move_result bk_make_move(bk_runner *runner);

/** Lists the open calls from the oldest on, and returns how many there are. Only the first
 * BK_MAX_OPEN_CALLS are listed. */
uint32_t bk_list_open_calls(const bk_runner *runner, bk_open_call calls[BK_MAX_OPEN_CALLS]);

/** Whether a `winnable while` condition holds, with the runner's choices for any inputs. */
bool bk_holds(bk_runner *runner, uint32_t condition);

/** The same, as the word that the condition gives. */
int32_t bk_evaluate_condition(bk_runner *runner, uint32_t condition);

/** Takes the next choice, from 0 to `last`. */
uint32_t bk_make_choice(bk_runner *runner, bk_choice_kind kind, uint32_t site, uint32_t last,
                        uint32_t natural);

/** The most words that saving the world now can take. */
uint32_t bk_saved_words(const bk_runner *runner);

/** Saves the world and its phase, into room for bk_saved_words. */
void bk_save_into(const bk_runner *runner, bk_saved_world *saved);

/** The same, into the region. */
bk_saved_world *bk_save_world(bk_region *region, const bk_runner *runner);

/** The world of a fight that has no looks, for a search to begin with. */
bk_saved_world *bk_save_fight(bk_region *region, const bk_fight *fight);

/** Puts a saved world in place of the runner's. It must not be packed. */
void bk_load_world(bk_runner *runner, const bk_saved_world *saved);

/** The same, and quicker, for the world from which the last move was made. */
void bk_undo_move(bk_runner *runner, const bk_saved_world *from);

/** What tells this world from those with another future; valid until the next call. It has no
 * words if the world is too large. */
bk_key bk_key_of(bk_runner *runner);

/** The same, into room for BK_MAX_KEY_WORDS. Returns how many it takes. */
uint32_t bk_write_key(const bk_runner *runner, uint32_t *key);

/* For the runner's own files. */

/** What `flat_words` may be if no world has bullets; 0 if that is over `most`. */
uint32_t bk_flat_words(const bk_runner *runner, uint32_t most);

/** Chooses each input that an instruction is about to read for the first time in this move. */
void bk_choose_inputs(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self);

/** Lets the host post or spawn, unless it chooses to step. Returns BK_OK and false if it does. */
bool bk_choose_call(bk_runner *runner, bk_status *status);

/** Chooses the answer to the hosted extern fn that an ASK is about to call. */
void bk_choose_answer(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self);

/** Chooses the fields of a message that the host is about to post. They last until the next. */
const int32_t *bk_choose_fields(bk_runner *runner, bk_id message);

/** Lets the host end an open call. Returns BK_OK and false if it chooses not to. */
bool bk_choose_end_of_call(bk_runner *runner, bk_status *status);

/** Whether a faulty host has yet to make its fault. */
static inline bool bk_host_may_err(const bk_runner *runner) {
    return runner->model->host->faults && !runner->phase.erred;
}

/** Lets it make that fault. Returns false if it chooses not to. */
bool bk_choose_host_fault(bk_runner *runner, bk_status *status);

/** Is told that an extern act with a stand-in is about to begin or return. Sets `instant_call`. */
void bk_watch_call(bk_runner *runner, uint32_t pc, uint32_t frame);

/** The oldest open call; its track is 0 if there is none. */
bk_open_call bk_oldest_open_call(const bk_runner *runner);

/** Notes the saved variables, before a move. */
void bk_note_save(bk_runner *runner);

/** Whether the move has since changed one of them that the slice reads. */
bool bk_save_has_changed(const bk_runner *runner);

/** After a move that changed the save: lets the host start again from it, and says if it did. */
bool bk_choose_restart(bk_runner *runner);

/** After a move that ended the fight: whether it was `lost`, in a check that follows saves. Only
 * there does that ending differ from the others, since no save may lead to it alone. */
bool bk_has_lost_with_saves(const bk_runner *runner);

/** Fills in `active_blocks` from the world. */
void bk_list_active_blocks(bk_runner *runner);

/** Notes the active blocks that an instruction is about to leave or cancel. */
void bk_watch_active_blocks(bk_runner *runner, uint32_t pc, uint32_t frame, uint32_t self);

/** Lists the active blocks after a move, and gives each of those before it its fate. */
void bk_follow_active_blocks(bk_runner *runner);

/** The address of an operand in the heap, or UINT32_MAX for a constant. */
static inline uint32_t bk_address_at(uint32_t operand, uint32_t frame, uint32_t self) {
    switch (BK_SPACE_OF(operand)) {
    case BK_SPACE_FRAME: return frame + BK_OFFSET_OF(operand);
    case BK_SPACE_SELF: return self + BK_OFFSET_OF(operand);
    case BK_SPACE_GLOBAL: return BK_OFFSET_OF(operand);
    default: return UINT32_MAX;
    }
}

/** Runs the statement after it with `actor` as each living actor's address, in running order. */
#define BK_EACH_ACTOR(machine, actor)                                                              \
    for (uint32_t lane_ = 0, lanes_ = bk_count_of((machine)->image, BK_SECTION_LANES), (actor);    \
         lane_ < lanes_; lane_++)                                                                  \
        for (uint32_t place_ = 0; place_ < (machine)->lanes[lane_].count; place_++)                \
            if (((actor) = bk_actor_at(machine, lane_, place_)) != 0)

static inline uint32_t bk_actor_at(const bk_machine *m, uint32_t lane, uint32_t place) {
    const bk_lane_type *type = &m->lane_types[lane];
    int32_t address = m->lane_words[type->offset + type->capacity + place];
    return address > 0 ? (uint32_t)address : 0;
}

#endif
