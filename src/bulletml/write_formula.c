#include "bulletml/formula.h"

#include <math.h>
#include <stdlib.h>

static const double largest_num = 32767.99998;

/* To seven places, which is finer than a num. Not %f, which depends on the locale. */
static const char *decimal(bk_sources *sources, double value) {
    long long units = llround(fabs(value) * 1e7);
    const char *sign = value < 0 && units != 0 ? "-" : "";
    long long fraction = units % 10000000;
    if (fraction == 0) return bk_format(sources, "%s%lld", sign, units / 10000000);
    int places = 7;
    for (; fraction % 10 == 0; places--) fraction /= 10;
    return bk_format(sources, "%s%lld.%0*lld", sign, units / 10000000, places, fraction);
}

static const bk_formula *unbound(const bk_formula *formula) {
    while (formula->kind == BK_FORMULA_BOUND && !formula->name) formula = formula->left;
    return formula;
}

static bool is_written_as_value(const bk_formula *formula) {
    if (formula->kind == BK_FORMULA_NEGATE) return is_written_as_value(formula->left);
    return formula->kind == BK_FORMULA_NUMBER || formula->too_wide;
}

static const char *write_value(bk_sources *sources, double value) {
    return decimal(sources, fmax(-largest_num, fmin(largest_num, value)));
}

/* Two ints would divide as ints. */
static const char *write_dividend(bk_sources *sources, const bk_formula *quotient) {
    const bk_formula *left = quotient->left;
    if (!left->whole || !quotient->right->whole)
        return bk_write_num(sources, left, BK_BINDS_PRODUCT);
    if (is_written_as_value(left))
        return bk_format(sources, "%s.0", write_value(sources, left->low));
    return bk_format(sources, "num(%s)", bk_write_num(sources, left, BK_BINDS_SUM));
}

static const char *write_operation(bk_sources *sources, const bk_formula *formula,
                                   bk_binding binding) {
    if (formula->kind == BK_FORMULA_ADD && formula->right->kind == BK_FORMULA_NEGATE)
        return bk_write_sum(sources, bk_write_num(sources, formula->left, binding), formula->right,
                            false);
    const char *sign = &"+-*/"[(formula->kind - BK_FORMULA_ADD) % 4];
    const char *left = formula->kind == BK_FORMULA_DIVIDE
                           ? write_dividend(sources, formula)
                           : bk_write_num(sources, formula->left, binding);
    return bk_format(sources, "%s %.1s %s", left, sign,
                     bk_write_num(sources, formula->right, binding + 1));
}

const char *bk_write_num(bk_sources *sources, const bk_formula *formula, bk_binding binding) {
    formula = unbound(formula);
    bk_binding own = BK_BINDS_UNARY;
    const char *text = NULL;
    if (is_written_as_value(formula)) {
        text = write_value(sources, formula->low);
        if (text[0] != '-') return text;
    } else if (formula->kind == BK_FORMULA_NEGATE) {
        text = bk_format(sources, "-%s", bk_write_num(sources, formula->left, BK_BINDS_ATOM));
    } else if (formula->right) {
        own = formula->kind < BK_FORMULA_MULTIPLY ? BK_BINDS_SUM : BK_BINDS_PRODUCT;
        text = write_operation(sources, formula, own);
    } else if (formula->kind == BK_FORMULA_PARAM) {
        return bk_format(sources, "p%u", formula->param + 1);
    } else {
        return formula->name                      ? formula->name
               : formula->kind == BK_FORMULA_RANK ? "rank"
                                                  : "random()";
    }
    return own < binding ? bk_format(sources, "(%s)", text) : text;
}

const char *bk_write_int(bk_sources *sources, const bk_formula *formula) {
    if (formula->constant) return decimal(sources, trunc(fmax(-1e9, fmin(1e9, formula->low))));
    return bk_format(sources, "int(%s)", bk_write_num(sources, formula, BK_BINDS_SUM));
}

static const char *write_degrees(bk_sources *sources, double degrees) {
    double turn = isfinite(degrees) ? fmod(degrees, 360) : 0;
    return bk_format(sources, "%sdeg", decimal(sources, turn));
}

const char *bk_write_angle(bk_sources *sources, const bk_formula *formula, int offset) {
    formula = unbound(formula);
    if (is_written_as_value(formula)) return write_degrees(sources, formula->low + offset);
    const char *text =
        bk_format(sources, "%s * 1deg", bk_write_num(sources, formula, BK_BINDS_PRODUCT));
    if (offset == 0) return text;
    return bk_format(sources, "%s %c %ddeg", text, offset < 0 ? '-' : '+', abs(offset));
}

const char *bk_write_sum(bk_sources *sources, const char *base, const bk_formula *formula,
                         bool is_angle) {
    formula = unbound(formula);
    if (formula->constant && formula->low == 0) return base;
    bool minus = formula->kind == BK_FORMULA_NEGATE;
    if (minus) formula = formula->left;
    const char *amount = is_angle ? bk_write_angle(sources, formula, 0)
                                  : bk_write_num(sources, formula, BK_BINDS_PRODUCT);
    return bk_format(sources, "%s %c %s", base, minus ? '-' : '+', amount);
}
