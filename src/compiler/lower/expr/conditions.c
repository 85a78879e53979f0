/* Conditions, which compile to jumps. */
#include "compiler/lower/lower.h"

/* A test that is known now makes no jump: its caller decides what follows. */
typedef enum verdict { IS_FALSE, IS_TRUE, JUMPS } verdict;

static verdict test(bk_coder *f, const bk_node *node, bool when, bk_label label);

static verdict known(bool value) {
    return value ? IS_TRUE : IS_FALSE;
}

static verdict compare(bk_coder *f, bk_opcode op, bk_value a, bk_value b, bool when,
                       bk_label label) {
    if (a.form == BK_FORM_CONSTANT && b.form == BK_FORM_CONSTANT)
        return known(op == BK_OP_JUMP_EQ   ? *a.words == *b.words
                     : op == BK_OP_JUMP_LT ? *a.words < *b.words
                                           : *a.words <= *b.words);
    uint32_t left = bk_operand(f, a);
    uint32_t right = bk_operand(f, b);
    if (when)
        bk_emit(f, op, left, right, label);
    else
        bk_emit(f,
                op == BK_OP_JUMP_EQ   ? BK_OP_JUMP_NE
                : op == BK_OP_JUMP_LT ? BK_OP_JUMP_LE
                                      : BK_OP_JUMP_LT,
                right, left, label);
    return JUMPS;
}

bk_value bk_live_handle(bk_coder *f, bk_value handle, uint32_t types) {
    if (handle.form == BK_FORM_CONSTANT) return handle;
    uint32_t operand = bk_operand(f, handle);
    bk_value live = bk_temporary(f, handle.type);
    bk_emit(f, BK_OP_LIVE, live.operand, operand, types);
    return live;
}

/* A handle to an actor or a bullet that is gone equals `none`. */
static bk_value comparable_word(bk_coder *f, bk_value whole, uint32_t index) {
    bk_value word = bk_part(whole, &bk_type_int, index);
    uint32_t kind = bk_shape_at(whole.type, index).kind;
    if (kind == BK_WORD_BULLET) return bk_row_of_handle(f, word);
    return kind == BK_WORD_HANDLE ? bk_live_handle(f, word, bk_range(0, f->c->kind_count)) : word;
}

static verdict equal(bk_coder *f, bk_value a, bk_value b, bool when, bk_label label) {
    a = bk_load_value(f, a, false);
    b = bk_load_value(f, b, false);
    uint32_t words = a.type->words;
    const bk_value *fixed = a.form == BK_FORM_CONSTANT ? &a : &b;
    if (a.type->kind == BK_TYPE_ENUM && fixed->form == BK_FORM_CONSTANT &&
        !a.type->cases[*fixed->words].field_count)
        words = 1;
    bk_label differ = when ? bk_new_label(f) : label;
    verdict result = IS_TRUE;
    for (uint32_t i = 0, top = f->top; i < words && result != IS_FALSE; i++, f->top = top) {
        bk_value left = comparable_word(f, a, i);
        bk_value right = comparable_word(f, b, i);
        bool last = i + 1 == words;
        result = compare(f, BK_OP_JUMP_EQ, left, right, last && when, last ? label : differ);
    }
    if (when) bk_place_label(f, differ);
    return result;
}

static void settle(bk_coder *f, verdict result, bool when, bk_label label) {
    if (result == known(when)) bk_emit_jump(f, label);
}

void bk_jump_if_equal(bk_coder *f, bk_value a, bk_value b, bk_label label) {
    settle(f, equal(f, a, b, true, label), true, label);
}

static verdict negated(verdict result) {
    return result == JUMPS ? JUMPS : known(result == IS_FALSE);
}

/* Two rows are compared as they are; otherwise both sides become handles. */
static void match_bullets(bk_coder *f, bk_value *a, bk_value *b) {
    if (a->type->kind == BK_TYPE_BULLET_ROW && b->type->kind == BK_TYPE_BULLET_ROW) return;
    if (a->type->kind == BK_TYPE_BULLET_ROW) *a = bk_handle_of_row(f, *a);
    if (b->type->kind == BK_TYPE_BULLET_ROW) *b = bk_handle_of_row(f, *b);
    if (a->type == &bk_type_none) a->type = b->type;
    if (b->type == &bk_type_none) b->type = a->type;
}

static verdict equality(bk_coder *f, const bk_node *node, bool when, bk_label label) {
    bk_value left = bk_left_operand(f, bk_open_expression(f, node->a, NULL), node->b);
    if (bk_failed(left)) return JUMPS;
    bk_value sides[2];
    sides[0] = left;
    sides[1] = bk_open_expression(f, node->b, left.type);
    if (bk_failed(sides[1])) return JUMPS;
    bk_settle_sides(f, node->op, sides);
    bk_value a = sides[0], b = sides[1];
    if ((bk_is_bullet(a.type) && (bk_is_bullet(b.type) || b.type == &bk_type_none)) ||
        (a.type == &bk_type_none && bk_is_bullet(b.type)))
        match_bullets(f, &a, &b);
    else if (a.type->kind != b.type->kind ||
             (a.type->kind != BK_TYPE_INT && a.type->kind != BK_TYPE_ACTOR))
        b = bk_convert(f, b, a.type, node->b);
    if (a.type == &bk_type_void) BK_ERROR(f, BK_E_NO_VALUE, node->a, NULL, "this gives no value");
    if (bk_failed(a) || bk_failed(b)) return JUMPS;
    return node->op == BK_OPERATOR_EQ ? equal(f, a, b, when, label)
                                      : negated(equal(f, a, b, !when, label));
}

static verdict ordering(bk_coder *f, const bk_node *node, bool when, bk_label label) {
    bk_value sides[2];
    sides[0] = bk_left_operand(f, bk_open_expression(f, node->a, NULL), node->b);
    sides[1] = bk_open_expression(f, node->b, NULL);
    bk_settle_sides(f, node->op, sides);
    if (!bk_unify_ordered(f, sides, 2, node)) return JUMPS;
    bool swap = node->op == BK_OPERATOR_GT || node->op == BK_OPERATOR_GE;
    bool strict = node->op == BK_OPERATOR_LT || node->op == BK_OPERATOR_GT;
    return compare(f, strict ? BK_OP_JUMP_LT : BK_OP_JUMP_LE, sides[swap], sides[!swap], when,
                   label);
}

/* `decisive` is the value of the left side that settles it: true for `or`, false for `and`. */
static verdict connective(bk_coder *f, const bk_node *node, bool decisive, bool when,
                          bk_label label) {
    bk_label skip = bk_new_label(f);
    verdict left = test(f, node->a, decisive, when == decisive ? label : skip);
    if (left == known(decisive)) bk_emit_jump(f, skip);
    verdict right = test(f, node->b, when, left == known(decisive) ? skip : label);
    if (left == JUMPS) settle(f, right, when, label);
    bk_place_label(f, skip);
    return left == known(!decisive) ? right : left;
}

static verdict is_test(bk_coder *f, const bk_node *node, bool when, bk_label label) {
    bk_value value = bk_expression(f, node->a, NULL);
    if (bk_failed(value)) return JUMPS;
    if (value.type->kind == BK_TYPE_ENUM) {
        int32_t index = bk_require_case(f, value.type, node);
        bk_value tag = bk_part(value, &bk_type_int, 0);
        return index < 0 ? JUMPS
                         : compare(f, BK_OP_JUMP_EQ, tag, bk_constant(f, &bk_type_int, index), when,
                                   label);
    }
    const bk_kind *kind = bk_kind_by_name(f, node);
    if (bk_is_bullet(value.type) && kind && kind->realm == BK_REALM_BULLET) {
        bk_label other = when ? bk_new_label(f) : label;
        bk_jump_unless_of_kind(f, bk_bullet_row(f, value, other, node), kind, other);
        if (!when) return JUMPS;
        bk_emit_jump(f, label);
        bk_place_label(f, other);
    } else if (bk_is_bullet(value.type)) {
        if (bk_require_use(f, BK_NAMES_TYPE, NULL, node, "bullet"))
            BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node, NULL, "`%s` is not a bullet", node->name);
    } else if (value.type->kind != BK_TYPE_ACTOR) {
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node, "`==` compares values",
                 "`is` tests an enum or an actor, not `%s`", value.type->name);
    } else if (kind && kind->realm != BK_REALM_BULLET) {
        bk_value live = bk_live_handle(f, value, bk_types_of(&kind->handle));
        return negated(
            compare(f, BK_OP_JUMP_EQ, live, bk_constant(f, &bk_type_int, 0), !when, label));
    } else if (bk_require_use(f, BK_NAMES_TYPE, NULL, node, "actor")) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node, NULL, "`%s` is not an actor", node->name);
    }
    return JUMPS;
}

static verdict test_form(bk_coder *f, const bk_node *node, bool when, bk_label label) {
    if (node->kind == BK_NODE_IS) return is_test(f, node, when, label);
    if (node->kind == BK_NODE_UNARY && node->op == BK_OPERATOR_NOT)
        return negated(test(f, node->a, !when, label));
    if (node->kind == BK_NODE_BINARY && node->op <= BK_OPERATOR_GE) {
        if (node->op <= BK_OPERATOR_AND)
            return connective(f, node, node->op == BK_OPERATOR_OR, when, label);
        return node->op <= BK_OPERATOR_NE ? equality(f, node, when, label)
                                          : ordering(f, node, when, label);
    }
    bk_value value = bk_expression_as(f, node, &bk_type_bool);
    if (bk_failed(value)) return JUMPS;
    return negated(
        compare(f, BK_OP_JUMP_EQ, value, bk_constant(f, &bk_type_bool, 0), !when, label));
}

static verdict test(bk_coder *f, const bk_node *node, bool when, bk_label label) {
    uint32_t top = f->top;
    uint32_t errors = f->c->sources->error_count;
    verdict result = test_form(f, node, when, label);
    f->top = top;
    /* After an error both ways stay open, so that no false errors follow about reaching them. */
    if (result == JUMPS && (errors != f->c->sources->error_count || f->mode == BK_MODE_TYPES_ONLY))
        bk_emit(f, BK_OP_JUMP_EQ, 0, 0, label);
    return result;
}

void bk_jump_if(bk_coder *f, const bk_node *condition, bool when, bk_label label) {
    settle(f, test(f, condition, when, label), when, label);
}

bk_value bk_condition_value(bk_coder *f, const bk_node *node) {
    bk_label no = bk_new_label(f);
    verdict result = test(f, node, false, no);
    if (result != JUMPS) return bk_constant(f, &bk_type_bool, result == IS_TRUE);
    bk_value value = bk_temporary(f, &bk_type_bool);
    bk_label end = bk_new_label(f);
    bk_emit_copy(f, value.operand, bk_constant_operand(f, 1), 1);
    bk_emit_jump(f, end);
    bk_place_label(f, no);
    bk_emit_copy(f, value.operand, bk_constant_operand(f, 0), 1);
    bk_place_label(f, end);
    return value;
}

static const bk_type *common_type(bk_coder *f, const bk_type *a, const bk_type *b,
                                  const bk_type *wanted, const bk_node *node) {
    if (a->kind == BK_TYPE_INT && b->kind == BK_TYPE_INT) return &bk_type_int;
    if (wanted && (wanted->kind == BK_TYPE_TABLE || wanted->kind == BK_TYPE_ACTOR ||
                   wanted->kind == BK_TYPE_BULLET))
        return wanted;
    if (a == b && a->kind == BK_TYPE_BULLET_ROW) return a;
    if (b->kind == BK_TYPE_BULLET_ROW) b = bk_inferred_type(f->c, b, node);
    if (a == &bk_type_none || (a->kind == BK_TYPE_INT && b->kind == BK_TYPE_NUM)) return b;
    const bk_kind *kind = (a->kind == BK_TYPE_ACTOR && b->kind == BK_TYPE_ACTOR) ||
                                  (bk_is_bullet(a) && bk_is_bullet(b))
                              ? bk_kind_of(f, a)
                              : NULL;
    while (kind && kind->base && b != &bk_type_none &&
           (b->low < kind->handle.low || b->high > kind->handle.high))
        kind = kind->base;
    return kind ? &kind->handle : bk_inferred_type(f->c, a, node);
}

/* The first value is stored last, since the second may change the type that both must have. */
bk_value bk_conditional(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    bk_label second = bk_new_label(f);
    bk_label store_first = bk_new_label(f);
    bk_label end = bk_new_label(f);
    verdict result = test(f, node->a, false, second);
    settle(f, result, false, second);
    bk_value a = bk_expression(f, node->b, wanted);
    bk_emit_jump(f, store_first);
    bk_place_label(f, second);
    bk_value b = bk_expression(f, node->c, wanted || bk_failed(a) ? wanted : a.type);
    const bk_type *type = bk_failed(a) || bk_failed(b)
                              ? &bk_type_error
                              : common_type(f, a.type, b.type, wanted, node);
    if (result != JUMPS) {
        bk_place_label(f, store_first);
        bool reachable = f->reachable;
        f->reachable = false;
        bk_convert(f, result == IS_TRUE ? b : a, type, result == IS_TRUE ? node->c : node->b);
        f->reachable = reachable;
        bk_value chosen =
            bk_convert(f, result == IS_TRUE ? a : b, type, result == IS_TRUE ? node->b : node->c);
        return bk_retype(chosen, chosen.type);
    }
    bk_value value = bk_temporary(f, type);
    bk_move(f, value.operand, bk_convert(f, b, type, node->c));
    bk_emit_jump(f, end);
    bk_place_label(f, store_first);
    bk_move(f, value.operand, bk_convert(f, a, type, node->b));
    bk_place_label(f, end);
    return value;
}
