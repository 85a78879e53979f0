/* Arithmetic whose steps may not fit a word, such as `max_hp * 0.7` or `arc * i / n`.
 *
 * Such an operator makes no code at first. It gives an *open* value, which holds a term: a tree of
 * operators over values that have been worked out (terms.c). The code is made once it is known what
 * the result is for: a num, an int, an angle or a comparison (settle.c). It works in words where
 * the bounds of each step allow that, and otherwise with the runtime's wide.h.
 *
 * bk_expression never gives an open value. bk_open_expression may, and its caller must settle it.
 */
#ifndef BK_COMPILER_LOWER_EXPR_TERMS_H
#define BK_COMPILER_LOWER_EXPR_TERMS_H

#include "compiler/lower/values.h"
#include "runtime/wide.h"

/* In a wide number's units. Doubles are near enough, since each use leaves a margin. */
typedef struct bk_term_bounds {
    double low, high;
} bk_term_bounds;

struct bk_number_term {
    const bk_number_term *a, *b; /* NULL for a leaf */
    bk_wide_op op;
    bk_value value;      /* of a leaf */
    const bk_type *type; /* int (only for a leaf), num or angle */
    bk_position at;
    uint32_t size; /* in nodes */
    bool is_constant;
    int64_t constant;
    bool has_large_int;      /* one that is a variable, or is a constant that no num can hold */
    bool has_variable_angle; /* whose whole turns are therefore unknown */
    bk_term_bounds possible;
    /* What the script's constants, ranges and initial values lead one to expect, if they do. */
    bool is_foreseen;
    bk_term_bounds foreseen;
};

/** An open value's term, or a leaf for any other number or angle. */
const bk_number_term *bk_term_of(bk_coder *f, bk_value value);

/** `left op right`: an open num, or angle if `left` is one. A constant divisor is not 0. */
bk_value bk_open_value(bk_coder *f, bk_wide_op op, bk_value left, bk_value right);

/** Whether a word can hold all that is within the bounds. */
bool bk_fits_word(bk_term_bounds bounds);

/** bk_left_operand for each leaf of an open value. */
bk_value bk_keep_leaves(bk_coder *f, bk_value open, const bk_node *right);

/** Gives the result of an operator on two ints the bounds that follow from theirs. */
void bk_bound_int(bk_value *result, bk_operator op, bk_value a, bk_value b);

/** Warns if a term that is to become a num is foreseen not to fit. */
void bk_warn_if_saturating(bk_coder *f, const bk_number_term *term);

/** Makes the code for an open value, as a num or an angle. Any other value is given back. */
bk_value bk_settle(bk_coder *f, bk_value value);

/** An open num as an int, rounded as `form` says. */
bk_value bk_settle_as_int(bk_coder *f, bk_value value, bk_wide_form form);

/** Replaces the two sides of a comparison with plain values that compare as they do. */
void bk_settle_sides(bk_coder *f, bk_operator op, bk_value sides[2]);

/* ---- Angles that have lost their whole turns (lost_turns.c) ---- */

/** Notes that a value is put in a variable, parameter, field or array. `holder` may be NULL. */
void bk_note_angle_stored(bk_coder *f, const bk_node *holder, bk_value value);

/** Notes that an angle is divided or scaled by a fraction, where its whole turns would matter. */
void bk_note_angle_scaled(bk_coder *f, const bk_number_term *angle);

/** Warns of each such scaling of an angle that was stored without its turns. */
void bk_warn_of_lost_turns(bk_compiler *c);

#endif
