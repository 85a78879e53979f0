/* Building terms, and working out their bounds. */
#include "compiler/lower/expr/terms.h"

#include "compiler/lower/lower.h"

#include <math.h>

/* A larger term is cut in two, which bounds the code made for it. */
enum { LARGEST_TERM = 256 };

bool bk_fits_word(bk_term_bounds bounds) {
    return bounds.low >= INT32_MIN && bounds.high <= INT32_MAX;
}

static bk_term_bounds int_bounds(bk_value value) {
    if (value.form == BK_FORM_CONSTANT) return (bk_term_bounds){*value.words, *value.words};
    if (value.is_bounded) return (bk_term_bounds){value.low, value.high};
    return (bk_term_bounds){value.type->low, value.type->high};
}

static bk_term_bounds scaled(bk_term_bounds bounds, double by) {
    return (bk_term_bounds){bounds.low * by, bounds.high * by};
}

static double largest(bk_term_bounds bounds) {
    return fmax(-bounds.low, bounds.high);
}

static bk_term_bounds product_bounds(bk_term_bounds a, bk_term_bounds b) {
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return (bk_term_bounds){fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                            fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3]))};
}

/* `least` is the smallest size that a divisor other than 0 can have. */
static bk_term_bounds inverse_bounds(bk_term_bounds b, double least) {
    if (b.low > 0 || b.high < 0) return (bk_term_bounds){1 / b.high, 1 / b.low};
    return (bk_term_bounds){b.low < 0 ? -1 / least : 0, b.high > 0 ? 1 / least : 0};
}

/* `one` is how 1 is written in these units. */
static bk_term_bounds combine_bounds(bk_wide_op op, bk_term_bounds a, bk_term_bounds b, double one,
                                     double least_divisor) {
    switch (op) {
    case BK_WIDE_ADD: return (bk_term_bounds){a.low + b.low, a.high + b.high};
    case BK_WIDE_SUB: return (bk_term_bounds){a.low - b.high, a.high - b.low};
    case BK_WIDE_MIN: return (bk_term_bounds){fmin(a.low, b.low), fmin(a.high, b.high)};
    case BK_WIDE_MAX: return (bk_term_bounds){fmax(a.low, b.low), fmax(a.high, b.high)};
    case BK_WIDE_MOD:
        return (bk_term_bounds){fmax(fmin(a.low, 0), -largest(b)),
                                fmin(fmax(a.high, 0), largest(b))};
    default: break;
    }
    bk_term_bounds factor =
        op == BK_WIDE_MUL ? scaled(b, 1 / one) : scaled(inverse_bounds(b, least_divisor), one);
    bk_term_bounds result = product_bounds(a, factor);
    return (bk_term_bounds){floor(result.low), ceil(result.high)};
}

void bk_bound_int(bk_value *result, bk_operator op, bk_value a, bk_value b) {
    static const bk_wide_op ops[] = {BK_WIDE_ADD, BK_WIDE_SUB, BK_WIDE_MUL, BK_WIDE_DIV,
                                     BK_WIDE_MOD};
    if (op < BK_OPERATOR_ADD || result->form == BK_FORM_CONSTANT || bk_failed(*result)) return;
    bk_term_bounds bounds =
        combine_bounds(ops[op - BK_OPERATOR_ADD], int_bounds(a), int_bounds(b), 1, 1);
    if (!bk_fits_word(bounds)) return;
    result->is_bounded = true;
    result->low = (int32_t)bounds.low;
    result->high = (int32_t)bounds.high;
}

/* The number that a variable starts as, if it is written as a literal or as a constant's name. */
static bool find_initial_int(bk_coder *f, const bk_entity *variable, double *initial) {
    const bk_node *given =
        variable && variable->node && variable->type && variable->type->kind == BK_TYPE_INT
            ? variable->node->a
            : NULL;
    const bk_entity *named = given && given->kind == BK_NODE_NAME
                                 ? bk_lookup(f->c, BK_NAMES_VALUE, variable->owner, given)
                                 : NULL;
    if (named && named->node && named->node->kind == BK_NODE_CONST) given = named->node->a;
    if (!given || given->kind != BK_NODE_INT) return false;
    *initial = (double)given->value;
    return true;
}

static void foresee_int(bk_coder *f, bk_number_term *leaf, bk_value value) {
    double initial;
    /* A range that runs to an int's limit says only which side of 0 the value is on. */
    if (value.type->low > INT32_MIN && value.type->high < INT32_MAX) {
        leaf->is_foreseen = true;
        leaf->foreseen = leaf->possible;
    } else if (find_initial_int(f, value.root, &initial)) {
        leaf->is_foreseen = true;
        leaf->foreseen = (bk_term_bounds){initial * BK_ONE, initial * BK_ONE};
    }
}

static void make_constant(bk_number_term *term, int64_t constant) {
    term->is_constant = term->is_foreseen = true;
    term->constant = constant;
    term->possible = term->foreseen = (bk_term_bounds){(double)constant, (double)constant};
}

const bk_number_term *bk_term_of(bk_coder *f, bk_value value) {
    if (value.term) return value.term;
    bool whole = value.type->kind == BK_TYPE_INT, is_angle = value.type->kind == BK_TYPE_ANGLE;
    bk_number_term *leaf = BK_NEW(f->c, bk_number_term);
    *leaf = (bk_number_term){.value = value,
                             .type = whole ? &bk_type_int : value.type,
                             .at = f->at,
                             .size = 1,
                             .possible = {INT32_MIN, INT32_MAX}};
    if (value.form == BK_FORM_CONSTANT) {
        make_constant(leaf, whole      ? (int64_t)*value.words * BK_ONE
                            : is_angle ? bk_wide_angle(value)
                                       : *value.words);
    } else if (whole) {
        leaf->possible = scaled(int_bounds(value), BK_ONE);
        foresee_int(f, leaf, value);
    }
    leaf->has_large_int = whole && (!leaf->is_constant || !bk_fits_word(leaf->possible));
    leaf->has_variable_angle = is_angle && !leaf->is_constant;
    return leaf;
}

static const bk_number_term *loaded_term(bk_coder *f, bk_value value) {
    if (value.term && value.term->size > LARGEST_TERM) {
        bk_frame_space(f, 1); /* so that it cannot take the place of a leaf that is used twice */
        value = bk_settle(f, value);
    }
    bk_number_term *term = BK_NEW(f->c, bk_number_term);
    *term = *bk_term_of(f, value);
    if (!term->a) term->value = bk_load_value(f, term->value, false);
    term->value.origin = value.origin;
    term->value.dropped_turns = value.dropped_turns;
    return term;
}

bk_value bk_open_value(bk_coder *f, bk_wide_op op, bk_value left, bk_value right) {
    bk_position at = f->at;
    const bk_number_term *a = loaded_term(f, left), *b = loaded_term(f, right);
    const bk_type *type = a->type == &bk_type_angle ? &bk_type_angle : &bk_type_num;
    double least = b->type == &bk_type_int ? BK_ONE : 1;
    bk_number_term *term = BK_NEW(f->c, bk_number_term);
    *term = (bk_number_term){
        .a = a,
        .b = b,
        .op = op,
        .type = type,
        .at = at,
        .size = 1 + a->size + b->size,
        .has_large_int = a->has_large_int || b->has_large_int,
        .has_variable_angle = a->has_variable_angle || b->has_variable_angle,
        .possible = combine_bounds(op, a->possible, b->possible, BK_ONE, least),
        /* Two ranges do not say how one value compares with the other. */
        .is_foreseen = a->is_foreseen && b->is_foreseen && (op != BK_WIDE_DIV || b->is_constant),
        .foreseen = combine_bounds(op, a->foreseen, b->foreseen, BK_ONE, least)};
    bk_value value = bk_direct(type, 0);
    if (a->is_constant && b->is_constant) {
        make_constant(term, bk_wide_calculate(op, a->constant, b->constant));
        term->size = 1;
        term->has_large_int |= !bk_fits_word(term->possible);
        value = bk_constant(f, type, bk_saturate(term->constant));
    }
    value.term = term;
    return value;
}

static const bk_number_term *keep_leaves(bk_coder *f, const bk_number_term *term,
                                         const bk_node *right) {
    if (term->is_constant) return term;
    bk_number_term *kept = BK_NEW(f->c, bk_number_term);
    *kept = *term;
    if (term->a) {
        kept->a = keep_leaves(f, term->a, right);
        kept->b = keep_leaves(f, term->b, right);
    } else {
        kept->value = bk_left_operand(f, term->value, right);
    }
    return kept;
}

bk_value bk_keep_leaves(bk_coder *f, bk_value open, const bk_node *right) {
    if (bk_may_call(f, right)) open.term = keep_leaves(f, open.term, right);
    return open;
}

void bk_warn_if_saturating(bk_coder *f, const bk_number_term *term) {
    if (!term->is_foreseen || bk_fits_word(term->foreseen)) return;
    double beyond = term->foreseen.high > INT32_MAX ? term->foreseen.high : term->foreseen.low;
    bk_warning(f->c->sources, BK_W_SATURATES, term->at,
               "keep it as an `int`, as in `int(x * 0.7)`, or compare it where it is worked out",
               "this %s about %.0f, but a `num` stops at %s32768",
               term->is_constant ? "is" : "can be", beyond / BK_ONE, beyond < 0 ? "-" : "");
}
