/* Arithmetic on ints, nums, angles and vectors. */
#include "compiler/lower/lower.h"
#include "runtime/arithmetic.h"

bk_value bk_operate(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a, bk_value b) {
    if (bk_failed(a) || bk_failed(b)) return bk_no_value();
    if (a.form == BK_FORM_CONSTANT && b.form == BK_FORM_CONSTANT) {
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

/* bk_operate for values that nothing else needs: the result may take their place. */
static bk_value operate_last(bk_coder *f, bk_opcode op, const bk_type *type, bk_value a,
                             bk_value b) {
    a = bk_load_value(f, a, false);
    b = bk_load_value(f, b, false);
    if (on_top(f, b)) f->top--;
    if (on_top(f, a)) f->top--;
    return bk_operate(f, op, type, a, b);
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

static bk_value scale_angle(bk_coder *f, bk_operator op, bk_value a, bk_value by) {
    bool whole = by.type->kind == BK_TYPE_INT;
    if (a.form == BK_FORM_CONSTANT && by.form == BK_FORM_CONSTANT &&
        (op == BK_OPERATOR_MUL || *by.words))
        return fold_angles(f, op, a, by);
    if (op == BK_OPERATOR_MUL && whole) return operate_last(f, BK_OP_MUL, &bk_type_angle, a, by);
    /* A constant of half a turn or more is scaled down to fit a word, and the result up again. */
    int shift = 0;
    if (a.form == BK_FORM_CONSTANT && a.turns) {
        int64_t wide = bk_wide_angle(a);
        for (; wide != (int32_t)(uint32_t)wide; shift++) wide /= 2;
        a = bk_constant_angle(f, wide);
    }
    bk_value result;
    if (op == BK_OPERATOR_MUL) {
        result = operate_last(f, BK_OP_ANGLE_MUL, &bk_type_angle, a, by);
    } else if (whole) {
        result = operate_last(f, BK_OP_DIV, &bk_type_angle, a, by);
    } else {
        /* A quotient past half a turn must wrap, so the 16.16 division is done in two steps. */
        by = bk_load_value(f, by, false);
        a = bk_load_value(f, a, false);
        bk_value high =
            bk_operate(f, BK_OP_SHL, &bk_type_int, bk_operate(f, BK_OP_DIV, &bk_type_int, a, by),
                       bk_constant(f, &bk_type_int, 16));
        bk_value low = bk_operate(f, BK_OP_NUM_DIV, &bk_type_int,
                                  bk_operate(f, BK_OP_MOD, &bk_type_int, a, by), by);
        result = bk_operate(f, BK_OP_ADD, &bk_type_angle, high, low);
    }
    return shift ? operate_last(f, BK_OP_SHL, &bk_type_angle, result,
                                bk_constant(f, &bk_type_int, shift))
                 : result;
}

static bool is_number(const bk_type *type) {
    return type->kind == BK_TYPE_INT || type->kind == BK_TYPE_NUM;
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
        bk_build_part(f, &builder, i,
                      bk_operate(f, op, &bk_type_num, bk_part(a, &bk_type_num, i), right));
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

bk_value bk_apply(bk_coder *f, bk_operator op, bk_value a, bk_value b, const bk_node *node) {
    if (bk_failed(a) || bk_failed(b)) return bk_no_value();
    f->at = node->at;
    bool adds = op == BK_OPERATOR_ADD || op == BK_OPERATOR_SUB;
    bool scales = op == BK_OPERATOR_MUL || op == BK_OPERATOR_DIV;
    if (a.type->kind == BK_TYPE_INT && b.type->kind == BK_TYPE_INT)
        return operate_last(f, int_opcode(op), &bk_type_int, a, b);
    bool scaled_on_right = b.type->kind == BK_TYPE_ANGLE || b.type->kind == BK_TYPE_VECTOR ||
                           (a.type->kind == BK_TYPE_INT && b.type->kind == BK_TYPE_NUM);
    if (op == BK_OPERATOR_MUL && is_number(a.type) && scaled_on_right)
        return bk_apply(f, op, b, a, node);
    if (is_number(a.type) && is_number(b.type) && op >= BK_OPERATOR_ADD) {
        a = bk_convert(f, a, &bk_type_num, node);
        if (!scales) b = bk_convert(f, b, &bk_type_num, node);
        return operate_last(f, num_opcode(op, b.type), &bk_type_num, a, b);
    }
    if (a.type->kind == BK_TYPE_ANGLE && b.type == a.type && adds) {
        if (a.form == BK_FORM_CONSTANT && b.form == BK_FORM_CONSTANT)
            return fold_angles(f, op, a, b);
        return operate_last(f, int_opcode(op), &bk_type_angle, a, b);
    }
    if (a.type->kind == BK_TYPE_ANGLE && is_number(b.type) && scales)
        return scale_angle(f, op, a, b);
    if (a.type->kind == BK_TYPE_VECTOR && (adds ? b.type == a.type : scales && is_number(b.type)))
        return bk_operate_on_axes(f, num_opcode(op, b.type), a, b);
    return mismatch(f, op, a, b, node);
}

bk_value bk_left_operand(bk_coder *f, bk_value value, const bk_node *right) {
    /* A call may change anything outside this frame, so such a value is copied first. That holds
     * too for one that was converted, and so no longer counts as a place. */
    bool own =
        value.operand == BK_SELF(BK_ACTOR_HANDLE) || value.operand == BK_SELF(BK_ACTOR_BULLET);
    bool changeable =
        value.form != BK_FORM_DIRECT || (BK_SPACE_OF(value.operand) != BK_SPACE_FRAME && !own);
    return changeable && bk_may_call(f, right) ? bk_load_value(f, value, true) : value;
}

/* `360deg * i / n` divides first: the product alone would lose its whole turns. */
static bk_value share_of_angle(bk_coder *f, const bk_node *node) {
    const bk_node *product = node->a;
    bk_value a = bk_left_operand(f, bk_expression(f, product->a, NULL), node);
    bk_value b = bk_left_operand(f, bk_expression(f, product->b, NULL), node->b);
    bool swapped = b.type == &bk_type_angle;
    bk_value angle = swapped ? b : a;
    bk_value times = swapped ? a : b;
    if (angle.type != &bk_type_angle || angle.form != BK_FORM_CONSTANT || !is_number(times.type)) {
        a = bk_apply(f, BK_OPERATOR_MUL, a, b, product);
        return bk_apply(f, BK_OPERATOR_DIV, a, bk_expression(f, node->b, NULL), node);
    }
    bk_value parts = bk_expression(f, node->b, NULL);
    if (!is_number(parts.type) || times.form == BK_FORM_CONSTANT)
        return bk_apply(f, BK_OPERATOR_DIV, bk_apply(f, BK_OPERATOR_MUL, angle, times, product),
                        parts, node);
    if (times.type->kind == BK_TYPE_NUM || parts.type->kind == BK_TYPE_NUM)
        return bk_apply(f, BK_OPERATOR_MUL, angle, bk_apply(f, BK_OPERATOR_DIV, times, parts, node),
                        product);
    return bk_apply(f, BK_OPERATOR_MUL, bk_apply(f, BK_OPERATOR_DIV, angle, parts, node), times,
                    product);
}

bk_value bk_binary(bk_coder *f, const bk_node *node) {
    if (node->op == BK_OPERATOR_DIV && node->a->kind == BK_NODE_BINARY &&
        node->a->op == BK_OPERATOR_MUL)
        return share_of_angle(f, node);
    bk_value a = bk_left_operand(f, bk_expression(f, node->a, NULL), node->b);
    return bk_apply(f, node->op, a, bk_expression(f, node->b, NULL), node);
}

bk_value bk_unary(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    bk_value value = bk_expression(f, node->a, wanted);
    if (bk_failed(value)) return value;
    bk_type_kind kind = value.type->kind;
    if (node->op == BK_OPERATOR_BIT_NOT && kind == BK_TYPE_INT)
        return operate_last(f, BK_OP_XOR, &bk_type_int, value, bk_constant(f, &bk_type_int, -1));
    if (node->op == BK_OPERATOR_NEGATE &&
        (is_number(value.type) || kind == BK_TYPE_ANGLE || kind == BK_TYPE_VECTOR))
        return bk_apply(f, BK_OPERATOR_SUB,
                        bk_default_value(f, kind == BK_TYPE_INT ? &bk_type_int : value.type), value,
                        node);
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
        if (!is_number(values[i].type) && values[i].type != &bk_type_angle) {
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
