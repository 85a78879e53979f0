/* Expressions: literals, constants, and the way in to the other forms. */
#include "compiler/lower/lower.h"

static bk_value number_literal(bk_coder *f, const bk_node *node, int64_t value, bool negated) {
    bool whole = node->kind != BK_NODE_NUM;
    if (negated) value = -value;
    if (value >= INT32_MIN && value <= INT32_MAX)
        return bk_constant(f, whole ? &bk_type_int : &bk_type_num, (int32_t)value);
    BK_ERROR(f, BK_E_OUT_OF_RANGE, node,
             whole ? "an `int` is from -2147483648 to 2147483647"
                   : "a `num` is from -32768 up to 32768",
             "this number does not fit %s", whole ? "an `int`" : "a `num`");
    return bk_no_value();
}

static bk_value seconds_literal(bk_coder *f, const bk_node *node) {
    int64_t frames = node->value > INT64_MAX / 1024
                         ? INT64_MAX
                         : (node->value * f->c->header.rate + 32768) >> 16;
    return number_literal(f, node, frames, false);
}

/* With nothing to go by, the first element settles the type; a later `num` widens an `int`. */
static const bk_type *guess_element_type(bk_coder *f, const bk_node *node) {
    if (!node->list.count) {
        BK_ERROR(f, BK_E_CANNOT_INFER_TYPE, node,
                 "give it a type, as in `const none_yet: [int] = []`",
                 "an empty array has no type");
        return &bk_type_error;
    }
    const bk_type *type =
        bk_inferred_type(f->c, bk_type_of_expression(f, node->list.items[0]), node->list.items[0]);
    for (uint32_t i = 1; type == &bk_type_int && i < node->list.count; i++)
        if (node->list.items[i]->kind != BK_NODE_INT &&
            bk_type_of_expression(f, node->list.items[i]) == &bk_type_num)
            type = &bk_type_num;
    return type;
}

static bk_value array_literal(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    const bk_type *element =
        wanted && wanted->element ? wanted->element : guess_element_type(f, node);
    const bk_type *type = bk_array_type(f->c, element, node->list.count, node->at);
    if (type == &bk_type_error) return bk_no_value();
    bk_builder builder = bk_begin_building(f, type->words);
    for (uint32_t i = 0, top = f->top; i < node->list.count; i++, f->top = top) {
        bk_value item = bk_expression_as(f, node->list.items[i], element);
        bk_note_angle_stored(f, node, item);
        bk_build_part(f, &builder, i * element->words, item);
    }
    bk_value array = bk_built_value(f, &builder, type);
    array.origin = node;
    return array;
}

static bk_value filled_array(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    const bk_type *element = wanted ? wanted->element : NULL;
    bk_value item =
        element ? bk_expression_as(f, node->a, element) : bk_expression(f, node->a, NULL);
    if (!element) element = bk_inferred_type(f->c, item.type, node->a);
    const bk_type *type = bk_sized_array_type(f->c, f->scope_kind, element, node->b);
    if (bk_failed(item) || type == &bk_type_error) return bk_no_value();
    bk_builder builder = bk_begin_building(f, type->words);
    if (item.form == BK_FORM_CONSTANT || !type->words) {
        for (uint32_t i = 0; i < type->words; i += element->words)
            bk_build_part(f, &builder, i, item);
        return bk_built_value(f, &builder, type);
    }
    bk_move(f, builder.operand, item);
    for (uint32_t filled = element->words; filled < type->words; filled *= 2) {
        uint32_t left = type->words - filled;
        bk_emit_copy(f, bk_operand_after(builder.operand, filled), builder.operand,
                     left < filled ? left : filled);
    }
    bk_next_line(f);
    return bk_direct(type, builder.operand);
}

static bk_value self_value(bk_coder *f, const bk_node *node) {
    if ((!f->bullet && !bk_permit_self(f, node, "`self`")) ||
        !bk_permit(f, node, BK_MAY_READ, "use `self`"))
        return bk_no_value();
    bk_kind *kind = f->instance->kind;
    if (!kind) return bk_no_value(); /* in a function that is checked but never called */
    bk_value value = f->bullet ? bk_direct(&kind->row, f->bullet)
                               : bk_direct(&kind->handle, BK_SELF(BK_ACTOR_HANDLE));
    value.access = BK_ACCESS_FIXED;
    return value;
}

static bk_value indexed(bk_coder *f, const bk_node *node) {
    bk_value array = bk_place_expression(f, node->a, NULL);
    if (bk_failed(array)) return array;
    const bk_type *index_type = array.type->index ? array.type->index : &bk_type_int;
    uint32_t holder = bk_holder_at_risk(f, array, node->b);
    if (holder) array.holder = holder;
    bk_value index = bk_expression(f, node->b, index_type);
    bk_require_alive(f, holder);
    if (index.type->kind != BK_TYPE_INT) index = bk_convert(f, index, index_type, node->b);
    if (bk_failed(index)) return index;
    if (array.type->element) return bk_element(f, array, index, node);
    BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
             array.type->kind == BK_TYPE_VECTOR ? "use `.x`, `.y` or `.z`" : NULL,
             "`%s` is not an array", array.type->name);
    return bk_no_value();
}

static bk_value operation(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    if (node->op >= BK_OPERATOR_OR && node->op <= BK_OPERATOR_GE)
        return bk_condition_value(f, node);
    if (node->kind == BK_NODE_BINARY) return bk_binary(f, node);
    bool literal = node->a->kind == BK_NODE_INT || node->a->kind == BK_NODE_NUM;
    if (node->op == BK_OPERATOR_NEGATE && literal && node->a->value >= 0)
        return number_literal(f, node->a, node->a->value, true);
    return bk_unary(f, node, wanted);
}

static bk_value value_of(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    switch (node->kind) {
    case BK_NODE_INT:
    case BK_NODE_NUM: return number_literal(f, node, node->value, false);
    case BK_NODE_SECONDS: return seconds_literal(f, node);
    case BK_NODE_ANGLE: return bk_constant_angle(f, node->value);
    case BK_NODE_BOOL: return bk_constant(f, &bk_type_bool, (int32_t)node->value);
    case BK_NODE_TEXT:
        return bk_constant(f, &bk_type_text, bk_text_ref(f->c, bk_intern_name(f->c, node->name)));
    case BK_NODE_NONE: return bk_constant(f, &bk_type_none, 0);
    case BK_NODE_SELF: return self_value(f, node);
    case BK_NODE_NAME: return bk_name_value(f, node, wanted);
    case BK_NODE_MEMBER: return bk_member_value(f, node);
    case BK_NODE_INDEX: return indexed(f, node);
    case BK_NODE_CALL: return bk_call_value(f, node, wanted);
    case BK_NODE_UNARY:
    case BK_NODE_BINARY: return operation(f, node, wanted);
    case BK_NODE_IS: return bk_condition_value(f, node);
    case BK_NODE_CONDITIONAL: return bk_conditional(f, node, wanted);
    case BK_NODE_ARRAY: return array_literal(f, node, wanted);
    case BK_NODE_FILLED: return filled_array(f, node, wanted);
    case BK_NODE_FIRE: return bk_fire_value(f, node, true);
    case BK_NODE_SPAWN: return bk_spawn_value(f, node);
    case BK_NODE_TIMEOUT: return bk_timed_call(f, node);
    case BK_NODE_SUPER:
        BK_ERROR(f, BK_E_NO_VALUE, node, "write `super.NAME(...)`", "`super` is not a value");
        return bk_no_value();
    default: BK_ERROR(f, BK_E_NO_VALUE, node, NULL, "expected a value here"); return bk_no_value();
    }
}

bk_value bk_expression(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    return bk_read_timers(f, bk_place_expression(f, node, wanted));
}

static bk_value place_or_open_value(bk_coder *f, const bk_node *node, const bk_type *wanted,
                                    bool open) {
    bk_enter_node(f, node);
    bk_value value = value_of(f, node, wanted);
    if (!open) value = bk_settle(f, value);
    bool is_plain = !value.term || (value.term->is_constant && bk_fits_word(value.term->possible));
    if (f->check && is_plain) bk_show_value(f, node, value);
    bk_index_expression(f, node, value, wanted);
    /* To name a large array costs nothing; to make one does. */
    bool made =
        node->kind == BK_NODE_ARRAY || node->kind == BK_NODE_FILLED || node->kind == BK_NODE_CALL;
    bk_leave_node(f, node, made ? value.type->words : 0);
    return value;
}

bk_value bk_place_expression(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    return place_or_open_value(f, node, wanted, false);
}

bk_value bk_open_expression(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    return bk_read_timers(f, place_or_open_value(f, node, wanted, true));
}

bk_value bk_expression_as(bk_coder *f, const bk_node *node, const bk_type *type) {
    type = bk_counted_type(f->c, type);
    bk_value value = bk_expression(f, node, type);
    f->at = node->at;
    return bk_convert(f, value, type, node);
}

const bk_type *bk_type_of_expression(bk_coder *f, const bk_node *node) {
    bk_coder trial;
    bk_begin_coder(f->c, &trial, NULL, f->scope_kind);
    trial.instance->kind = f->instance->kind;
    trial.instance->realm = f->instance->realm;
    trial.locals = f->locals;
    trial.bullet = f->bullet;
    return bk_expression(&trial, node, NULL).type;
}

bk_value bk_constant_expression(bk_compiler *c, bk_kind *scope, const bk_node *node,
                                const bk_type *type) {
    bk_coder f;
    bk_begin_coder(c, &f, NULL, scope);
    f.at = node->at;
    f.constant = true;
    uint32_t open_constants = c->open_constants;
    bk_value value = type ? bk_expression_as(&f, node, type) : bk_expression(&f, node, NULL);
    if (value.form == BK_FORM_CONSTANT || bk_failed(value)) return value;
    if (c->open_constants != open_constants) return bk_no_value();
    bk_error(c->sources, BK_E_NOT_CONSTANT, node->at,
             "a constant is made of literals, other constants and calls of `fn`s",
             "this must be known when the script is built");
    return bk_no_value();
}

typedef struct known_constant {
    bk_value value;
    bool busy;
} known_constant;

/* A member is worked out for each kind, since it may use constants that the kind replaces. */
bk_value bk_constant_of(bk_compiler *c, bk_entity *constant, bk_kind *scope) {
    if (!constant->owner) scope = NULL;
    void **slot = bk_map_slot(c, BK_CACHE_CONSTANT, (uintptr_t)scope, (uintptr_t)constant);
    known_constant *known = *slot ? *slot : (*slot = BK_NEW(c, known_constant));
    if (known->value.type && constant->node->a) return known->value;
    const bk_node *node = constant->node;
    if (!bk_begin_definition(c, &known->busy, node)) return bk_no_value();
    const bk_entity *typed = constant;
    while (!typed->node->type && typed->replaced) typed = typed->replaced;
    const bk_type *type =
        typed->node->type ? bk_resolve_stored_type(c, scope, typed->node->type) : NULL;
    if (!type && typed != constant) type = bk_constant_of(c, (bk_entity *)typed, scope).type;
    /* An array that replaces one of no written type may be of any length. */
    if (type && !typed->node->type && type->kind == BK_TYPE_ARRAY) type = NULL;
    if (node->a) {
        known->value = bk_constant_expression(c, scope, node->a, type);
    } else {
        /* Only an abstract kind can lack it, and that is checked but never run. */
        known->value = type ? bk_direct(type, 0) : bk_no_value();
        known->value.access = BK_ACCESS_FIXED;
        c->open_constants++;
    }
    bk_end_definition(c, &known->busy);
    return known->value;
}

static bool is_plain_builtin(const bk_coder *f, const bk_node *callee) {
    if (callee->kind != BK_NODE_NAME || bk_find_local(f, callee->name)) return false;
    const bk_entity *entity = bk_lookup(f->c, BK_NAMES_CODE, f->scope_kind, callee);
    return entity && (entity->builtin || entity->node->flags & BK_FLAG_NATIVE);
}

bool bk_may_call(const bk_coder *f, const bk_node *node) {
    if (!node) return false;
    if (node->kind == BK_NODE_SPAWN || node->kind == BK_NODE_FIRE ||
        (node->kind == BK_NODE_CALL && !is_plain_builtin(f, node->a)))
        return true;
    for (uint32_t i = 0; i < node->list.count; i++)
        if (bk_may_call(f, node->list.items[i])) return true;
    return bk_may_call(f, node->a) || bk_may_call(f, node->b) || bk_may_call(f, node->c);
}
