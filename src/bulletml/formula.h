/* BulletML's arithmetic: reading it, bounding it, and writing it as bosskit's. */
#ifndef BK_BULLETML_FORMULA_H
#define BK_BULLETML_FORMULA_H

#include "compiler/source/source.h"

enum { BK_FORMULA_PARAMS = 9 };

typedef enum bk_formula_kind {
    BK_FORMULA_NUMBER,
    BK_FORMULA_RANK,
    BK_FORMULA_RANDOM,
    BK_FORMULA_PARAM,
    BK_FORMULA_BOUND, /* `left`, worked out once however often it is used */
    BK_FORMULA_NEGATE,
    BK_FORMULA_ADD,
    BK_FORMULA_SUBTRACT,
    BK_FORMULA_MULTIPLY,
    BK_FORMULA_DIVIDE
} bk_formula_kind;

typedef struct bk_formula {
    bk_formula_kind kind;
    struct bk_formula *left, *right;
    uint32_t param; /* from 0 */
    uint32_t depth;
    bool constant;
    bool whole;       /* bosskit would type it as an int */
    bool too_wide;    /* a constant, some part of which does not fit a num */
    double low, high; /* bounds on its value, given a rank of 0 or more */
    /* Of a BOUND: how often it is read, and its variable's name if that is more than once. */
    uint32_t uses;
    const char *name;
} bk_formula;

/** Reads a formula that starts at `at`. Returns NULL after reporting an error. */
bk_formula *bk_parse_formula(bk_sources *sources, const char *text, bk_position at);

bk_formula *bk_number_formula(bk_sources *sources, double value);

bk_formula *bk_param_formula(bk_sources *sources, uint32_t param);

/** An operation, or a BOUND; `right` is NULL if there is one operand. */
bk_formula *bk_combine_formulas(bk_sources *sources, bk_formula_kind kind, bk_formula *left,
                                bk_formula *right);

/** A copy with its params replaced. With no `params`, the formula itself. */
bk_formula *bk_substitute_params(bk_sources *sources, bk_formula *formula,
                                 bk_formula *const *params);

/* How tightly written text holds together, and so where it needs brackets. */
typedef enum bk_binding {
    BK_BINDS_SUM,
    BK_BINDS_PRODUCT,
    BK_BINDS_UNARY,
    BK_BINDS_ATOM
} bk_binding;

/** As a num that binds at least so tightly. */
const char *bk_write_num(bk_sources *sources, const bk_formula *formula, bk_binding binding);

/** As an int, truncated. */
const char *bk_write_int(bk_sources *sources, const bk_formula *formula);

/** As an angle of that many degrees, plus `offset` degrees. */
const char *bk_write_angle(bk_sources *sources, const bk_formula *formula, int offset);

/** `base` plus the formula, as an angle or a num, with no "+ 0" or "+ -". */
const char *bk_write_sum(bk_sources *sources, const char *base, const bk_formula *formula,
                         bool is_angle);

#endif
