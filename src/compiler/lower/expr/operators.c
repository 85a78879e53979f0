/* Arithmetic on ints, nums, angles and vectors. */
#include "compiler/lower/lower.h"
#include "runtime/arithmetic.h"

/* For an instruction on two constants. */
static void warn_if_saturating(bk_coder *f, bk_opcode op, int64_t a, int64_t b,
                               const bk_type *type) {
    int64_t exact = op == BK_OP_NUM_ADD     ? a + b
                    : op == BK_OP_NUM_SUB   ? a - b
                    : op == BK_OP_NUM_MUL   ? bk_wide_calculate(BK_WIDE_MUL, a, b)
                    : op == BK_OP_NUM_DIV   ? bk_wide_calculate(BK_WIDE_DIV, a, b)
                    : op == BK_OP_NUM_SCALE ? a * b
                                            : 0;
    if (type != &bk_type_num) return;
    bk_warn_if_saturating(f, &(bk_number_term){.at = f->at,
                                               .is_constant = true,
                                               .is_foreseen = true,
                                               .foreseen = {(double)exact, (double)exact}});
}

bk_value bk_operate(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b) {
    if (bk_failed(a) || bk_failed(b)) return bk_no_value();
    if (a.form == BK_FORM_CONSTANT && b.form == BK_FORM_CONSTANT) {
        warn_if_saturating(f, op, *a.words, *b.words, type);
        if (!bk_divides(op) || *b.words)
            return bk_constant(f, type, bk_calculate(op, *a.words, *b.words));
        /* In code it may be guarded by a test, so it stays a fault for the run to find. */
        if (!f->instance->generate) {
            bk_error(f->c->sources, BK_E_DIVISION_BY_ZERO, f->at, NULL, "division by zero");
            return bk_no_value();
        }
    }
    uint32_t left = bk_operand(f, a);
    uint32_t right = bk_operand(f, b);
    bk_value result = bk_temporary(f, type);
    bk_emit(f, op, result.operand, left, right);
    return result;
}

static bool on_top(const bk_coder *f, bk_value value) {
    return value.form == BK_FORM_DIRECT && value.access == BK_ACCESS_TEMPORARY &&
           value.operand == BK_OPERAND(BK_SPACE_FRAME, f->top - 1);
}

bk_value bk_operate_last(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b) {
    a = bk_load_value(f, a, false);
    b = bk_load_value(f, b, false);
    if (on_top(f, b)) f->top--;
    if (on_top(f, a)) f->top--;
    return bk_operate(f, op, type, a, b);
}

/* DIV wraps where a num must saturate, which is only for the lowest num over -1. */
bk_value bk_divide_num(bk_coder *f, bk_value a, bk_value b) {
    const bk_type *num = &bk_type_num;
    bk_term_bounds divisor = bk_term_of(f, b)->possible;
    bool may_be_lowest = a.form != BK_FORM_CONSTANT || *a.words == INT32_MIN;
    if (!may_be_lowest || divisor.low > -BK_ONE || divisor.high < -BK_ONE)
        return bk_operate_last(f, BK_OP_DIV, num, a, b);
    if (b.form == BK_FORM_CONSTANT)
        return bk_operate_last(f, BK_OP_NUM_SUB, num, bk_constant(f, num, 0), a);
    bk_label end = bk_new_label(f);
    bk_value quotient = bk_operate(f, BK_OP_DIV, num, a, b);
    bk_emit(f, BK_OP_JUMP_NE, bk_operand(f, b), bk_constant_operand(f, -1), end);
    bk_emit(f, BK_OP_NUM_SUB, quotient.operand, bk_constant_operand(f, 0), bk_operand(f, a));
    bk_place_label(f, end);
    return quotient;
}

bk_value bk_constant_angle(bk_coder *f, int64_t wide) {
    bk_value value = bk_constant(f, &bk_type_angle, (int32_t)(uint32_t)wide);
    int64_t turns = (wide >> 32) + (*value.words < 0);
    value.turns = turns >= INT16_MIN && turns <= INT16_MAX ? (int32_t)turns : 0;
    return value;
}

int64_t bk_wide_angle(bk_value constant) {
    return constant.turns * ((int64_t)1 << 32) + *constant.words;
}

static bk_value fold_angles(bk_coder *f, bk_operator op, bk_value a, bk_value b) {
    int64_t wide = bk_wide_angle(a);
    int32_t by = *b.words;
    bool whole = b.type->kind == BK_TYPE_INT;
    if (op == BK_OPERATOR_ADD) return bk_constant_angle(f, wide + bk_wide_angle(b));
    if (op == BK_OPERATOR_SUB) return bk_constant_angle(f, wide - bk_wide_angle(b));
    if (op == BK_OPERATOR_DIV && whole) return bk_constant_angle(f, wide / by);
    if (op == BK_OPERATOR_DIV)
        return bk_constant_angle(
            f, (int64_t)((uint64_t)(wide / by) * BK_ONE + (uint64_t)(wide % by * BK_ONE / by)));
    if (whole) return bk_constant_angle(f, (int64_t)((uint64_t)wide * (uint64_t)by));
    return bk_constant_angle(f, (int64_t)((uint64_t)(wide >> 16) * (uint64_t)by +
                                          (uint64_t)(((wide & 0xFFFF) * by + BK_ONE / 2) >> 16)));
}

static bk_wide_op wide_op(bk_operator op) {
    static const bk_wide_op ops[] = {BK_WIDE_ADD, BK_WIDE_SUB, BK_WIDE_MUL, BK_WIDE_DIV,
                                     BK_WIDE_MOD};
    return ops[op - BK_OPERATOR_ADD];
}

static bool divides_by_zero(bk_operator op, bk_value b) {
    return op >= BK_OPERATOR_DIV && b.form == BK_FORM_CONSTANT && !*b.words;
}

static bk_value scale_angle(bk_coder *f, bk_operator op, bk_value a, bk_value by) {
    bk_position at = f->at;
    if (by.form == BK_FORM_CONSTANT || !by.term || !by.term->has_large_int) by = bk_settle(f, by);
    if (divides_by_zero(op, by))
        return bk_operate(f, BK_OP_DIV, &bk_type_angle, bk_settle(f, a), by);
    f->at = at;
    bool whole = by.type->kind == BK_TYPE_INT;
    if (op == BK_OPERATOR_DIV || (!whole && (by.form != BK_FORM_CONSTANT || *by.words % BK_ONE)))
        bk_note_angle_scaled(f, bk_term_of(f, a));
    if (a.form == BK_FORM_CONSTANT && by.form == BK_FORM_CONSTANT) return fold_angles(f, op, a, by);
    if (!a.turns || (op == BK_OPERATOR_MUL && whole)) return bk_open_value(f, wide_op(op), a, by);
    /* A constant of half a turn or more is scaled down to fit a word, and the result up again. */
    int32_t factor = 1;
    int64_t wide = bk_wide_angle(a);
    for (; wide != (int32_t)(uint32_t)wide; factor *= 2) wide /= 2;
    return bk_open_value(f, BK_WIDE_MUL,
                         bk_open_value(f, wide_op(op), bk_constant_angle(f, wide), by),
                         bk_constant(f, &bk_type_int, factor));
}

/* Whether an angle is, or has as a part, a multiple that may be more than half a turn. */
static bool has_turns(const bk_number_term *angle) {
    if (!angle->a || bk_fits_word(angle->possible)) return false;
    if (angle->op == BK_WIDE_MUL && angle->b->type == &bk_type_int) return true;
    return angle->op != BK_WIDE_DIV && (has_turns(angle->a) || has_turns(angle->b));
}

/* A sum with an angle that varies wraps at once, so that `(goal - heading) / 2` goes the short way.
 * A multiple of one does not count: `(arc * i + 45deg) / n` is as with a literal `arc`. */
static bk_value add_angles(bk_coder *f, bk_operator op, bk_value a, bk_value b) {
    if (a.form == BK_FORM_CONSTANT && b.form == BK_FORM_CONSTANT) return fold_angles(f, op, a, b);
    const bk_number_term *left = bk_term_of(f, a), *right = bk_term_of(f, b);
    bool negates = b.term && left->is_constant && !left->constant;
    bk_value sum = bk_open_value(f, wide_op(op), a, b);
    bool wraps = (left->has_variable_angle && !has_turns(left)) ||
                 (right->has_variable_angle && !has_turns(right));
    if (negates || !wraps) return sum;
    sum = bk_settle(f, sum);
    sum.dropped_turns = has_turns(left) || has_turns(right);
    return sum;
}

static bk_opcode int_opcode(bk_operator op) {
    static const bk_opcode opcodes[] = {BK_OP_OR,  BK_OP_XOR, BK_OP_AND, BK_OP_SHL, BK_OP_SHR,
                                        BK_OP_ADD, BK_OP_SUB, BK_OP_MUL, BK_OP_DIV, BK_OP_MOD};
    return opcodes[op - BK_OPERATOR_BIT_OR];
}

/* The instruction for a num on the left, and `right` on the right. */
static bk_opcode num_opcode(bk_operator op, const bk_type *right) {
    bool whole = right->kind == BK_TYPE_INT;
    switch (op) {
    case BK_OPERATOR_ADD: return BK_OP_NUM_ADD;
    case BK_OPERATOR_SUB: return BK_OP_NUM_SUB;
    case BK_OPERATOR_MUL: return whole ? BK_OP_NUM_SCALE : BK_OP_NUM_MUL;
    case BK_OPERATOR_DIV: return whole ? BK_OP_DIV : BK_OP_NUM_DIV;
    default: return BK_OP_MOD;
    }
}

bk_value bk_operate_on_axes(bk_coder *f, bk_opcode op, bk_value a, bk_value b) {
    if (bk_failed(a) || bk_failed(b)) return bk_no_value();
    a = bk_load_value(f, a, false);
    b = bk_load_value(f, b, false);
    bk_builder builder = bk_begin_building(f, a.type->words);
    for (uint32_t i = 0, top = f->top; i < a.type->words; i++, f->top = top) {
        bk_value right = b.type->kind == BK_TYPE_VECTOR ? bk_part(b, &bk_type_num, i) : b;
        bk_value left = bk_part(a, &bk_type_num, i);
        /* The scalar serves every axis, so nothing may take its place. */
        if (op == BK_OP_DIV) left.access = right.access = BK_ACCESS_FIXED;
        bk_build_part(f, &builder, i,
                      op == BK_OP_DIV ? bk_divide_num(f, left, right)
                                      : bk_operate(f, op, &bk_type_num, left, right));
    }
    return bk_built_value(f, &builder, a.type);
}

static bk_value mismatch(bk_coder *f, bk_operator op, bk_value a, bk_value b, const bk_node *node) {
    static const char *const signs[] = {"|", "^", "&", "<<", ">>", "+", "-", "*", "/", "%"};
    const char *hint = NULL;
    if (a.type->kind == BK_TYPE_ANGLE || b.type->kind == BK_TYPE_ANGLE)
        hint = "angles add to angles (`90deg`, `x * 1deg`), and scale by numbers";
    if (a.type->kind == BK_TYPE_VECTOR && b.type->kind == BK_TYPE_VECTOR)
        hint =
            a.type == b.type ? "`dot(a, b)` multiplies vectors" : "`v.xy` and `vec3(v, z)` convert";
    if (a.type->kind == BK_TYPE_BOOL)
        hint = "`and`, `or` and `not` work on `bool`s, and `int(b)` is 0 or 1";
    BK_ERROR(f, BK_E_TYPE_MISMATCH, node, hint, "`%s` does not work on `%s` and `%s`",
             signs[op - BK_OPERATOR_BIT_OR], a.type->name, b.type->name);
    return bk_no_value();
}

static bk_value apply_openly(bk_coder *f, bk_operator op, bk_value a, bk_value b,
                             const bk_node *node) {
    if (bk_failed(a) || bk_failed(b)) return bk_no_value();
    f->at = node->at;
    bool adds = op == BK_OPERATOR_ADD || op == BK_OPERATOR_SUB;
    bool scales = op == BK_OPERATOR_MUL || op == BK_OPERATOR_DIV;
    if (a.type->kind == BK_TYPE_INT && b.type->kind == BK_TYPE_INT) {
        bk_value result = bk_operate_last(f, int_opcode(op), &bk_type_int, a, b);
        bk_bound_int(&result, op, a, b);
        return result;
    }
    bool scaled_on_right = b.type->kind == BK_TYPE_ANGLE || b.type->kind == BK_TYPE_VECTOR ||
                           (a.type->kind == BK_TYPE_INT && b.type->kind == BK_TYPE_NUM);
    if (op == BK_OPERATOR_MUL && bk_is_number(a.type) && scaled_on_right)
        return apply_openly(f, op, b, a, node);
    if (bk_is_number(a.type) && bk_is_number(b.type) && op >= BK_OPERATOR_ADD) {
        bool has_int = a.term || b.term || a.type->kind != b.type->kind;
        if (has_int && !divides_by_zero(op, b)) return bk_open_value(f, wide_op(op), a, b);
        a = bk_settle(f, a);
        b = bk_settle(f, b);
        return bk_operate_last(f, num_opcode(op, b.type), &bk_type_num, a, b);
    }
    if (a.type->kind == BK_TYPE_ANGLE && b.type == a.type && adds) return add_angles(f, op, a, b);
    if (a.type->kind == BK_TYPE_ANGLE && bk_is_number(b.type) && scales)
        return scale_angle(f, op, a, b);
    if (a.type->kind == BK_TYPE_VECTOR &&
        (adds ? b.type == a.type : scales && bk_is_number(b.type)))
        return bk_operate_on_axes(f, num_opcode(op, b.type), a, bk_settle(f, b));
    return mismatch(f, op, a, b, node);
}

bk_value bk_apply(bk_coder *f, bk_operator op, bk_value a, bk_value b, const bk_node *node) {
    return bk_settle(f, apply_openly(f, op, a, b, node));
}

bk_value bk_left_operand(bk_coder *f, bk_value value, const bk_node *right) {
    if (value.term) return bk_keep_leaves(f, value, right);
    /* A call may change anything outside this frame, so such a value is copied first. That holds
     * too for one that was converted, and so no longer counts as a place. */
    bool own =
        value.operand == BK_SELF(BK_ACTOR_HANDLE) || value.operand == BK_SELF(BK_ACTOR_BULLET);
    bool changeable =
        value.form != BK_FORM_DIRECT || (BK_SPACE_OF(value.operand) != BK_SPACE_FRAME && !own);
    if (!changeable || !bk_may_call(f, right)) return value;
    bk_value copy = bk_load_value(f, value, true);
    copy.origin = value.origin;
    return copy;
}

/* `360deg * i / n` divides first, which needs no more than a word. Replays depend on its rounding.
 */
static bk_value share_of_angle(bk_coder *f, const bk_node *node) {
    const bk_node *product = node->a;
    bk_value a = bk_left_operand(f, bk_open_expression(f, product->a, NULL), node);
    bk_value b = bk_left_operand(f, bk_open_expression(f, product->b, NULL), node->b);
    bool swapped = b.type == &bk_type_angle;
    bk_value angle = swapped ? b : a;
    bk_value times = swapped ? a : b;
    if (angle.type != &bk_type_angle || angle.form != BK_FORM_CONSTANT ||
        !bk_is_number(times.type)) {
        a = apply_openly(f, BK_OPERATOR_MUL, a, b, product);
        return apply_openly(f, BK_OPERATOR_DIV, a, bk_open_expression(f, node->b, NULL), node);
    }
    bk_value parts = bk_open_expression(f, node->b, NULL);
    if (!bk_is_number(parts.type) || times.form == BK_FORM_CONSTANT ||
        divides_by_zero(BK_OPERATOR_DIV, parts))
        return apply_openly(f, BK_OPERATOR_DIV,
                            apply_openly(f, BK_OPERATOR_MUL, angle, times, product), parts, node);
    if (times.type->kind == BK_TYPE_NUM || parts.type->kind == BK_TYPE_NUM) {
        /* The script did not write this quotient, so it must not saturate even if both are nums. */
        f->at = node->at;
        bk_value share = bk_open_value(f, BK_WIDE_DIV, times, parts);
        bk_number_term *exact = BK_NEW(f->c, bk_number_term);
        *exact = *share.term;
        exact->has_large_int = true;
        share.term = exact;
        return apply_openly(f, BK_OPERATOR_MUL, angle, share, product);
    }
    return apply_openly(f, BK_OPERATOR_MUL, apply_openly(f, BK_OPERATOR_DIV, angle, parts, node),
                        times, product);
}

bk_value bk_binary(bk_coder *f, const bk_node *node) {
    if (node->op == BK_OPERATOR_DIV && node->a->kind == BK_NODE_BINARY &&
        node->a->op == BK_OPERATOR_MUL)
        return share_of_angle(f, node);
    bk_value a = bk_left_operand(f, bk_open_expression(f, node->a, NULL), node->b);
    return apply_openly(f, node->op, a, bk_open_expression(f, node->b, NULL), node);
}

bk_value bk_unary(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    bk_value value = bk_open_expression(f, node->a, wanted);
    if (bk_failed(value)) return value;
    bk_type_kind kind = value.type->kind;
    if (node->op == BK_OPERATOR_BIT_NOT && kind == BK_TYPE_INT)
        return bk_operate_last(f, BK_OP_XOR, &bk_type_int, value, bk_constant(f, &bk_type_int, -1));
    if (node->op == BK_OPERATOR_NEGATE &&
        (bk_is_number(value.type) || kind == BK_TYPE_ANGLE || kind == BK_TYPE_VECTOR))
        return apply_openly(f, BK_OPERATOR_SUB,
                            bk_default_value(f, kind == BK_TYPE_INT ? &bk_type_int : value.type),
                            value, node);
    BK_ERROR(f, BK_E_TYPE_MISMATCH, node, kind == BK_TYPE_BOOL ? "use `not`" : NULL,
             "`%s` does not work on `%s`", node->op == BK_OPERATOR_NEGATE ? "-" : "~",
             value.type->name);
    return bk_no_value();
}

const bk_type *bk_unify_ordered(bk_coder *f, bk_value *values, uint32_t count,
                                const bk_node *node) {
    const bk_type *type = &bk_type_int;
    for (uint32_t i = 0; i < count; i++) {
        if (bk_failed(values[i])) return NULL;
        if (!bk_is_number(values[i].type) && values[i].type != &bk_type_angle) {
            BK_ERROR(f, BK_E_TYPE_MISMATCH, node, "this needs an `int`, a `num` or an `angle`",
                     "`%s` has no order", values[i].type->name);
            return NULL;
        }
        if (values[i].type->kind != BK_TYPE_INT && type != &bk_type_angle) type = values[i].type;
    }
    for (uint32_t i = 0; i < count; i++) {
        values[i] = bk_convert(f, values[i], type, node);
        if (bk_failed(values[i])) return NULL;
        if (!values[i].turns) continue;
        if (bk_wide_angle(values[i]) != (int64_t)1 << 31) {
            BK_ERROR(f, BK_E_OUT_OF_RANGE, node,
                     "angles are ordered as turns from -180 up to 180 degrees",
                     "an angle here is over half a turn");
            return NULL;
        }
        values[i] = bk_constant(f, type, INT32_MAX);
    }
    return type;
}
