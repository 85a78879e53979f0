/* The steps of a batch program (see runtime/batch.h) that do what one move of a routine does. */
#ifndef BK_COMPILER_OPTIMISE_BATCH_STEPS_H
#define BK_COMPILER_OPTIMISE_BATCH_STEPS_H

#include "compiler/optimise/routine.h"
#include "runtime/batch.h"

enum { BK_MOST_VALUES = 40, BK_MOST_WAY = 64, BK_MOST_SHARED = 20, BK_MOST_SETTINGS = 12 };

typedef struct bk_held_word {
    uint32_t operand;
    uint8_t in; /* a register */
    bool written;
    /* If not 0, the register has an actor, and the word is the address of this field of it. */
    uint32_t field;
} bk_held_word;

/* A value of the member's bullet that is set, but not until the batch is committed. */
typedef struct bk_batch_setting {
    uint32_t value, in;
} bk_batch_setting;

/* What is known on one way through the code. Ways share registers, as no member takes two. */
typedef struct bk_batch_way {
    bk_held_word words[BK_MOST_VALUES];
    uint32_t word_count, free_register;
    uint32_t passed[BK_MOST_WAY], length;
    bk_batch_setting settings[BK_MOST_SETTINGS];
    uint32_t setting_count;
} bk_batch_way;

typedef struct bk_planner {
    bk_optimiser *o;
    uint32_t start;
    bool is_loop;
    uint32_t bullet; /* the operand that holds the member's bullet, or 0 */
    /* Values that are the same for all come first, in the registers from the last down. */
    bk_instruction shared[BK_MOST_SHARED], steps[BK_BATCH_STEPS];
    uint32_t shared_count, count, registers;
    uint32_t open_ways; /* each must be left room to drop out */
    bool stuck;         /* the move in hand does not fit, or cannot be done in a batch */
} bk_planner;

/* Each of these may set `stuck`. What it has then added is of no use. */

/** Adds a step, and gives it. */
bk_instruction *bk_add_step(bk_planner *p, bk_batch_op op, uint32_t n, uint32_t a, uint32_t b,
                            uint32_t c);

/** For a move that goes on to the next. */
void bk_plan_move(bk_planner *p, bk_batch_way *w, const bk_instruction *in);

/** For a move that may jump: gives the step, which lacks its target. NULL for any other move. */
bk_instruction *bk_plan_test(bk_planner *p, bk_batch_way *w, const bk_instruction *in);

/** For the WAIT or POLL at an index, where a member keeps the words that it has written. */
void bk_plan_wait(bk_planner *p, bk_batch_way *w, uint32_t index);

#endif
