#include "bulletml/formula.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_FORMULA = 64 };

static bk_formula *new_leaf(bk_sources *sources, bk_formula_kind kind, double low, double high) {
    bk_formula *leaf = bk_allocate(sources, sizeof *leaf);
    *leaf = (bk_formula){.kind = kind, .low = low, .high = high, .depth = 1};
    return leaf;
}

bk_formula *bk_number_formula(bk_sources *sources, double value) {
    bk_formula *number = new_leaf(sources, BK_FORMULA_NUMBER, value, value);
    number->constant = true;
    number->whole = fabs(value - round(value)) < 0.5e-7; /* as it will be written */
    number->too_wide = fabs(value) > 32767;
    return number;
}

bk_formula *bk_param_formula(bk_sources *sources, uint32_t param) {
    bk_formula *leaf = new_leaf(sources, BK_FORMULA_PARAM, -INFINITY, INFINITY);
    leaf->param = param;
    return leaf;
}

static double zero_if_undefined(double value) {
    return isnan(value) ? 0 : value;
}

static void bound_product(bk_formula *product, const bk_formula *a, double low, double high) {
    const double corners[] = {a->low * low, a->low * high, a->high * low, a->high * high};
    product->low = INFINITY;
    product->high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        product->low = fmin(product->low, zero_if_undefined(corners[i]));
        product->high = fmax(product->high, zero_if_undefined(corners[i]));
    }
}

static void bound_result(bk_formula *result, const bk_formula *a, const bk_formula *b) {
    switch (result->kind) {
    case BK_FORMULA_BOUND: bound_product(result, a, 1, 1); break;
    case BK_FORMULA_NEGATE: bound_product(result, a, -1, -1); break;
    case BK_FORMULA_MULTIPLY: bound_product(result, a, b->low, b->high); break;
    case BK_FORMULA_ADD:
        result->low = zero_if_undefined(a->low + b->low);
        result->high = zero_if_undefined(a->high + b->high);
        break;
    case BK_FORMULA_SUBTRACT:
        result->low = zero_if_undefined(a->low - b->high);
        result->high = zero_if_undefined(a->high - b->low);
        break;
    default:
        if (result->constant) {
            result->low = result->high = b->low == 0 ? zero_if_undefined(a->low * INFINITY)
                                                     : zero_if_undefined(a->low / b->low);
        } else if (b->low > 0 || b->high < 0) {
            bound_product(result, a, 1 / b->high, 1 / b->low);
        }
    }
}

bk_formula *bk_combine_formulas(bk_sources *sources, bk_formula_kind kind, bk_formula *left,
                                bk_formula *right) {
    /* As a num such a divisor would be 0, which is a fault. */
    bool tiny_divisor = kind == BK_FORMULA_DIVIDE && right->constant && fabs(right->low) < 0x1p-15;
    if (tiny_divisor && !left->constant) {
        kind = BK_FORMULA_MULTIPLY;
        right = bk_number_formula(sources, right->low == 0 ? INFINITY : 1 / right->low);
    }
    const bk_formula *other = right ? right : left;
    bk_formula *result = new_leaf(sources, kind, -INFINITY, INFINITY);
    result->left = left;
    result->right = right;
    result->depth = 1 + (left->depth > other->depth ? left->depth : other->depth);
    result->constant = left->constant && other->constant;
    result->whole = left->whole && other->whole && kind != BK_FORMULA_DIVIDE;
    bound_result(result, left, other);
    result->too_wide = result->constant && (left->too_wide || other->too_wide || tiny_divisor ||
                                            fabs(result->low) > 32767);
    return result;
}

bk_formula *bk_substitute_params(bk_sources *sources, bk_formula *formula,
                                 bk_formula *const *params) {
    if (!params || !formula || formula->constant) return formula;
    if (formula->kind == BK_FORMULA_PARAM) return params[formula->param];
    if (!formula->left) return formula;
    return bk_combine_formulas(sources, formula->kind,
                               bk_substitute_params(sources, formula->left, params),
                               bk_substitute_params(sources, formula->right, params));
}

typedef struct formula_reader {
    bk_sources *sources;
    const char *next;
    bk_position at;
    uint32_t depth;
} formula_reader;

static void advance(formula_reader *reader, size_t count) {
    for (; count > 0; count--) {
        bool new_line = *reader->next++ == '\n';
        reader->at.line += new_line;
        reader->at.column = new_line ? 1 : reader->at.column + 1;
    }
}

static bool take(formula_reader *reader, const char *word) {
    advance(reader, strspn(reader->next, " \t\r\n"));
    size_t length = strlen(word);
    if (strncmp(reader->next, word, length) != 0) return false;
    advance(reader, length);
    return true;
}

static bk_formula *refuse(formula_reader *reader, const char *message) {
    bk_error(reader->sources, BK_E_BAD_BULLETML, reader->at,
             "a formula has numbers, $rand, $rank, $1 to $9, + - * / and brackets", "%s", message);
    return NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Not strtod, which depends on the locale. Digits after a second point are ignored. */
static bk_formula *read_number(formula_reader *reader) {
    double digits = 0;
    double divisor = 1;
    for (int points = 0; is_digit(*reader->next) || *reader->next == '.'; advance(reader, 1)) {
        if (*reader->next == '.') {
            points++;
        } else if (points == 0 || (points == 1 && divisor < 1e20)) {
            digits = digits * 10 + (*reader->next - '0');
            if (points == 1) divisor *= 10;
        }
    }
    return bk_number_formula(reader->sources, digits / divisor);
}

static bk_formula *read_sum(formula_reader *reader);

static bk_formula *read_operand(formula_reader *reader) {
    if (take(reader, "$rand")) return new_leaf(reader->sources, BK_FORMULA_RANDOM, 0, 1);
    if (take(reader, "$rank")) return new_leaf(reader->sources, BK_FORMULA_RANK, 0, INFINITY);
    const char *next = reader->next;
    if (next[0] == '$' && next[1] >= '1' && next[1] <= '9') {
        advance(reader, 2);
        return bk_param_formula(reader->sources, (uint32_t)(next[1] - '1'));
    }
    if (is_digit(next[0]) || (next[0] == '.' && is_digit(next[1]))) return read_number(reader);
    if (next[0] == '$') return refuse(reader, "there is no such variable");
    if (!take(reader, "(")) return refuse(reader, "expected a number or a variable");
    if (++reader->depth > DEEPEST_FORMULA) return refuse(reader, "this formula is too deep");
    bk_formula *inner = read_sum(reader);
    reader->depth--;
    return !inner || take(reader, ")") ? inner : refuse(reader, "expected an operator or `)`");
}

/* libbulletml negates by setting a flag, so a second negation changes nothing. */
static bk_formula *read_signed(formula_reader *reader) {
    bool negated = false;
    take(reader, "+");
    while (take(reader, "-")) negated = true;
    bk_formula *operand = read_operand(reader);
    if (!operand || !negated || operand->kind == BK_FORMULA_NEGATE) return operand;
    return bk_combine_formulas(reader->sources, BK_FORMULA_NEGATE, operand, NULL);
}

static bk_formula *join(formula_reader *reader, bk_formula_kind kind, bk_formula *left,
                        bk_formula *right) {
    if (!right) return NULL;
    bk_formula *joined = bk_combine_formulas(reader->sources, kind, left, right);
    return joined->depth <= DEEPEST_FORMULA ? joined : refuse(reader, "this formula is too deep");
}

static bk_formula *read_product(formula_reader *reader) {
    bk_formula *product = read_signed(reader);
    while (product) {
        bool multiply = take(reader, "*");
        if (!multiply && !take(reader, "/")) break;
        bk_formula_kind kind = multiply ? BK_FORMULA_MULTIPLY : BK_FORMULA_DIVIDE;
        product = join(reader, kind, product, read_signed(reader));
    }
    return product;
}

static bk_formula *read_sum(formula_reader *reader) {
    bk_formula *sum = read_product(reader);
    while (sum) {
        bool add = take(reader, "+");
        if (!add && !take(reader, "-")) break;
        sum = join(reader, add ? BK_FORMULA_ADD : BK_FORMULA_SUBTRACT, sum, read_product(reader));
    }
    return sum;
}

bk_formula *bk_parse_formula(bk_sources *sources, const char *text, bk_position at) {
    formula_reader reader = {.sources = sources, .next = text, .at = at};
    bk_formula *formula = read_sum(&reader);
    return !formula || *reader.next == 0 ? formula : refuse(&reader, "expected an operator");
}
