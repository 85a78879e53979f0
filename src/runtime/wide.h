/* Arithmetic in 64 bits, for the steps of an expression that do not fit a word. A wide number has a
 * num's 16 bits of fraction and rounds as a num does, so a result that a num could have held has
 * the same bits either way. A wide angle is an angle with its whole turns above it. */
#ifndef BK_RUNTIME_WIDE_H
#define BK_RUNTIME_WIDE_H

#include "runtime/fixed.h"

typedef enum bk_wide_op {
    BK_WIDE_ADD,
    BK_WIDE_SUB,
    BK_WIDE_MUL,
    BK_WIDE_DIV, /* this and the next give 0 for a divisor of 0: the script tests for that first */
    BK_WIDE_MOD,
    BK_WIDE_MIN,
    BK_WIDE_MAX
} bk_wide_op;

/* How the `wide` native reads each of its operands, and writes its result. */
typedef enum bk_wide_form {
    BK_WIDE_AS_WIDE, /* two words, the low one first */
    BK_WIDE_AS_NUM,  /* one word, which may also be an angle. A result saturates */
    BK_WIDE_AS_INT, /* a result is truncated; this and the next three saturate at an int's limits */
    BK_WIDE_AS_FLOOR,
    BK_WIDE_AS_CEILING,
    BK_WIDE_AS_ROUNDED
} bk_wide_form;

/* The native's arguments. */
enum { BK_WIDE_LEFT = 0, BK_WIDE_RIGHT = 2, BK_WIDE_RECIPE = 4 };

static inline int32_t bk_wide_recipe(bk_wide_op op, bk_wide_form left, bk_wide_form right,
                                     bk_wide_form result) {
    return (int32_t)((uint32_t)op | (uint32_t)left << 4 | (uint32_t)right << 8 |
                     (uint32_t)result << 12);
}

/** Operands and results stop at 2^62 - 1 either way, which as a number is about 7e13. */
int64_t bk_wide_calculate(bk_wide_op op, int64_t a, int64_t b);

/** A wide number as one word, in any form but BK_WIDE_AS_WIDE. */
int32_t bk_wide_to_word(int64_t x, bk_wide_form form);

/** The `wide` native. `result` is two words, and may overlap `args`. */
void bk_run_wide(const int32_t *args, int32_t *result);

/** a + (b - a) * t, with no step but the last saturating. */
static inline int32_t bk_lerp(int32_t a, int32_t b, int32_t t) {
    /* The span has 33 bits and t 32, so the product falls just short of 2^63. */
    return bk_saturate(a + ((((int64_t)b - a) * t + BK_ONE / 2) >> 16));
}

#endif
