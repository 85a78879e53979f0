/* What the summarizer's own files call of each other. */
#ifndef BK_CHECK_SUMMARY_INTERNAL_H
#define BK_CHECK_SUMMARY_INTERNAL_H

#include "check/model/native_facts.h"
#include "check/summary/summarizer.h"
#include "check/symbolic/operations.h"

enum {
    BK_MOST_TRIED_VALUES = 400, /* of a word that must, or should, have just one */
    /* A wake from here on, short of BK_NEVER, numbers a sum: the turns until the track is due. */
    BK_FIRST_TIMED_WAKE = BK_NEVER - 2 * BK_MOST_SUMS
};

/* What is known of an instruction before it runs. */
enum {
    BK_TRAIT_ENDS_LOOP = 1, /* it helps to decide whether a loop or a wait goes on */
    /* A *local* loop neither waits nor changes anything but its own frame. */
    BK_TRAIT_HEADS_LOCAL_LOOP = 2,
    BK_TRAIT_GOES_ROUND = 4,  /* it jumps back to that head */
    BK_TRAIT_COUNTS_LAPS = 8, /* a run that comes here twice in the same state is going round */
    BK_TRAITS_OF_LAPS = BK_TRAIT_HEADS_LOCAL_LOOP | BK_TRAIT_GOES_ROUND | BK_TRAIT_COUNTS_LAPS,
    BK_TRAIT_HARMLESS = 16 /* it gives a bullet an act that the rules cannot notice */
};

/** An instruction that is about to run. */
typedef struct bk_trapped {
    const bk_instruction *in;
    uint32_t pc, frame, self;
} bk_trapped;

/** The words that an operand names. */
static inline int32_t *bk_words_at(const bk_summarizer *s, const bk_trapped *at, uint32_t operand) {
    uint32_t address = bk_address_at(operand, at->frame, at->self);
    return address == UINT32_MAX ? s->constants + BK_OFFSET_OF(operand)
                                 : s->machine->heap + address;
}

static inline bk_sum bk_read_sum(bk_summarizer *s, const bk_trapped *at, uint32_t operand) {
    return bk_sum_of_word(&s->run, *bk_words_at(s, at, operand));
}

static inline bk_quantity *bk_quantity_at(const bk_summarizer *s, uint32_t number) {
    return &s->quantities->all.items[number];
}

static inline bool bk_is_timed(int32_t wake) {
    return wake >= BK_FIRST_TIMED_WAKE && wake != BK_NEVER;
}

static inline int32_t bk_timed_wake(bk_run *run, bk_sum turns) {
    return BK_FIRST_TIMED_WAKE + (int32_t)(bk_keep_sum(run, turns) % BK_MOST_SUMS);
}

static inline bk_sum bk_turns_left(const bk_run *run, int32_t wake) {
    return bk_simplify(run, run->sums.items[wake - BK_FIRST_TIMED_WAKE]);
}

/** The cell at an address in the summary that the move began from, or NULL. */
static inline const bk_cell *bk_cell_before(const bk_summarizer *s, uint32_t address) {
    uint32_t index = s->cell_before[address] - 1;
    bool current =
        s->from && index < s->from->cell_count && s->from->cells[index].address == address;
    return current ? &s->from->cells[index] : NULL;
}

/* cells.c */

/** Gives a quantity to each word of the globals and of the actors that is in a key. */
void bk_number_key_words(bk_summarizer *s);

/** Puts a summary in the machine, with a new unknown for each cell. */
void bk_load_summary(bk_summarizer *s, const bk_summary *from);

/** Summarises the machine's world, which may take more forks. Gives the key and the cells. */
void bk_find_cells(bk_summarizer *s);

/* changes.c */

/** Marks the calls that are open, to tell them afterwards from those that the move begins. */
void bk_mark_open_calls(bk_summarizer *s);

/** Lists what the move did to each counter, and ends the key with their credit. It also learns of
 * gaps that are worth following. */
void bk_find_changes(bk_summarizer *s);

/* credit.c */

/** Notes the step of a counter to which the move has added something. */
void bk_learn_pace(bk_quantity *quantity, bk_bounds64 step);

/** The ways of a counter's change, given its step. It sets the cell's new credit. */
uint32_t bk_ways_with_credit(const bk_quantity *quantity, bk_bounds64 step, const uint8_t had[2],
                             bk_cell *cell);

/* instructions.c */

/** Does an instruction's work on sums, and gives what the machine is to run in its place. */
typedef const bk_instruction *bk_treatment(bk_summarizer *s, const bk_trapped *at);

/** NULL if the machine can run the instruction as it is, whatever its words stand for. */
bk_treatment *bk_treatment_of(bk_opcode op);

/** The quantity of the wait, draw or query at a pc. */
uint32_t bk_own_quantity(bk_summarizer *s, bk_quantity_kind kind, uint32_t pc);

/** These give an instruction that does nothing, or that abandons the run. */
const bk_instruction *bk_go_on(void);
const bk_instruction *bk_cut_short(bk_summarizer *s, bk_summary_end why);
const bk_instruction *bk_stop_at(bk_summarizer *s, bk_obstacle obstacle, uint32_t pc);

/* choices.c */

/** For the runner's driver: the host's choices are forks, and its numbers are unknowns. */
uint32_t bk_choose_by_fork(void *context, bk_choice_kind kind, bk_choice *choice, uint32_t natural);
int32_t bk_choose_unknown(void *context, bk_id id, const bk_type *type, uint32_t axis);

bk_treatment bk_draw_on_sums, bk_pick_on_sums;

/** For the instructions that begin a premise, and that are run where it is false. */
bk_treatment bk_meet_premise;

/* frames.c */

/** Runs a frame from the summarizer's `next_actor` on, and leaves there where it was cut. */
bk_status bk_run_turns(bk_summarizer *s);

/** How many frames a timer that is set to `frames`, or has them left, counts as having. In a
 * summary a timer's word is that, and not the frame on which it runs out. */
bk_sum bk_timer_frames(bk_run *run, bk_sum frames);

/** Turns the long waits and the timers of a real world into frames left. */
void bk_start_counting_time(bk_summarizer *s);

/* outside.c */

bk_treatment bk_fire_on_sums;

/** For a native that changes or asks about bullets, or asks about a mesh. */
bk_treatment bk_ask_outside;

/** Gives the adversary all the words of an instruction's result. */
void bk_answer_from_outside(bk_summarizer *s, const bk_trapped *at, bk_bounds64 bounds);

/* traits.c */

/** Fills in `traits`, and the rest of what is known of the code before any of it runs. */
void bk_find_traits(bk_summarizer *s);

/* effects.c */

/** By id: the messages that can do nothing but wake a bullet's act. */
const bool *bk_find_messages_for_bullets(bk_region *region, const bk_code_facts *code);

/** Whether a NEXT heads a loop that only sends one of those. */
bool bk_sends_to_each_bullet(const bk_summarizer *s, uint32_t pc);

/** What a stretch of code may do, with all that it calls. Bullets are left out. */
typedef struct bk_effects {
    BK_LIST(bk_words) written; /* in its own frame or actor, or among the globals */
    bool writes_own_actor, writes_globals;
    bool waits; /* or starts or stops a track of its own actor */
    bool emits, visits_bullets;
    bool reads_input; /* one that the host chooses */
    bool reaches_out; /* in any other way: to other actors, to the ending, or by an `assume` */
} bk_effects;

/** Adds the effects of the code from `first` to just before `end`. It marks that code, and all that
 * it calls, in `marks` if that is not NULL. */
void bk_add_effects(const bk_summarizer *s, bk_region *region, uint32_t first, uint32_t end,
                    bool *marks, bk_effects *effects);

/* laps.c */

/** Follows local loops, and says whether the run has come back to where it has been. */
bool bk_repeats_itself(bk_summarizer *s, const bk_trapped *at);

#endif
