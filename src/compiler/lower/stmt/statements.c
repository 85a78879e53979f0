/* Statements: the plain ones, and the way in to the others. */
#include "compiler/lower/lower.h"

static void statement(bk_coder *f, const bk_node *node);

void bk_block(bk_coder *f, const bk_node *block) {
    bk_block_mark mark = bk_open_scope(f);
    for (uint32_t i = 0; i < block->list.count; i++) statement(f, block->list.items[i]);
    bk_close_scope(f, mark);
}

static void declare_local(bk_coder *f, const bk_node *node) {
    uint32_t top = f->top;
    const bk_type *type =
        node->type ? bk_resolve_stored_type(f->c, f->scope_kind, node->type) : NULL;
    bk_value value = bk_no_value();
    f->act_call = node->a;
    if (node->a && node->a->kind == BK_NODE_RACE)
        value = bk_branches(f, node->a);
    else if (node->a)
        value = bk_expression(f, node->a, type);
    else if (type && node->flags & BK_FLAG_MUTABLE)
        value = bk_default_value(f, type);
    else
        BK_ERROR(f, BK_E_MISSING_DEFINITION, node, NULL, "`%s` needs %s", node->name,
                 node->flags & BK_FLAG_MUTABLE ? "a type or a value" : "a value");
    f->at = node->at;
    bool as_it_is = value.type->kind == BK_TYPE_INT || value.type->kind == BK_TYPE_BULLET_ROW;
    if (!type && (node->flags & BK_FLAG_MUTABLE || !as_it_is))
        type = bk_inferred_type(f->c, value.type, node->a ? node->a : node);
    if (type && node->a) value = bk_convert(f, value, type, node->a);
    if (bk_failed(value) && type && type->kind != BK_TYPE_ERROR) value = bk_direct(type, 0);
    bk_note_angle_stored(f, node, value);
    /* A copy of an act's own row would be stale after a wait. */
    if (value.type->kind == BK_TYPE_BULLET_ROW && value.operand == BK_SELF(BK_ACTOR_BULLET))
        bk_name_local(f, node->name, value);
    else
        bk_keep_local(f, node->name, value, top,
                      node->flags & BK_FLAG_MUTABLE ? BK_ACCESS_LOCAL : BK_ACCESS_FIXED);
    bk_index_newest_local(f, node);
}

static const bk_node *root_of(const bk_node *place) {
    while (place->kind == BK_NODE_INDEX || place->kind == BK_NODE_MEMBER) place = place->a;
    return place;
}

static bool permit_assigning(bk_coder *f, bk_value place, const bk_node *node) {
    const bk_node *root = root_of(node);
    if (place.access == BK_ACCESS_LOCAL) {
        if (place.mode == f->mode) return true;
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node,
                 "a `cosmetic` statement changes only cosmetic state and its own locals",
                 "looks cannot assign to `%s`, a local of the rules", root->name);
        return false;
    }
    if (place.access != BK_ACCESS_STATE || place.form == BK_FORM_IN_TABLE) {
        bool local = root->kind == BK_NODE_NAME && bk_find_local(f, root->name);
        BK_ERROR(f, BK_E_READ_ONLY, node,
                 local ? "only a `var` can change: not a `let`, a parameter or a loop's variable"
                       : NULL,
                 "%s cannot be assigned to",
                 node->kind == BK_NODE_NAME ? BK_FORMAT(f, "`%s`", node->name) : "this");
        return false;
    }
    if (!place.root) return bk_permit(f, node, BK_MAY_CHANGE_RULES, "change a bullet");
    uint32_t flags = place.root->node ? place.root->node->flags : 0;
    if (flags & BK_FLAG_PARAM) {
        BK_ERROR(f, BK_E_READ_ONLY, node,
                 bk_is_in_test(f) ? BK_FORMAT(f, "set it after the test's name: `with %s = ...`",
                                              place.root->name)
                                  : "copy it into a `var`",
                 "the param `%s` is set from outside, and cannot change", place.root->name);
        return false;
    }
    bk_permission right = flags & BK_FLAG_INPUT ? BK_MAY_ACT_AS_HOST
                          : place.cosmetic      ? BK_MAY_CHANGE_LOOKS
                                                : BK_MAY_CHANGE_RULES;
    return bk_mode_allows(f->mode, right) ||
           bk_permit(f, node, right,
                     BK_FORMAT(f, "assign to %s`%s`", flags & BK_FLAG_INPUT ? "the input " : "",
                               place.root->name));
}

static void store_assigned(bk_coder *f, const bk_node *node) {
    /* An act comes first: an address, or the old value, would be stale after its waits. */
    bool waits = bk_assigns_act(f, node);
    if (waits) f->act_call = node->b;
    bk_value value = waits ? bk_expression(f, node->b, NULL) : bk_no_value();
    f->assigning = node->a;
    bk_value place = bk_place_expression(f, node->a, NULL);
    f->assigning = NULL;
    if (bk_failed(place) || !permit_assigning(f, place, node->a)) return;
    const bk_type *type = bk_counted_type(f->c, place.type);
    uint32_t holder = waits ? 0 : bk_holder_at_risk(f, place, node->b);
    if (waits) {
        if (node->op != BK_OPERATOR_NONE)
            value = bk_apply(f, node->op, bk_read_timers(f, place), value, node);
    } else if (node->op == BK_OPERATOR_NONE) {
        value = place.type == &bk_type_timer ? bk_frame_count(f, node->b, "a timer")
                                             : bk_expression(f, node->b, type);
    } else {
        value = bk_left_operand(f, bk_read_timers(f, place), node->b);
        value = bk_apply(f, node->op, value, bk_open_expression(f, node->b, NULL), node);
    }
    f->at = node->at;
    f->assigned = place.variable;
    value = bk_convert(f, value, type, node->b);
    f->assigned = -1;
    bk_note_angle_stored(f, place.origin, value);
    bk_require_alive(f, holder);
    bk_store(f, place, value);
    if (place.root && bk_is_saved_member(place.root))
        bk_save_member(f, place.root, holder ? holder : place.holder);
    if (f->mode == BK_MODE_BOT && place.access == BK_ACCESS_STATE)
        bk_emit(f, BK_OP_INPUT_SET, place.holder, 0, place.root->symbol);
}

static void assign(bk_coder *f, const bk_node *node) {
    store_assigned(f, node);
    if (f->after_assigning) bk_place_label(f, f->after_assigning);
    f->after_assigning = 0;
}

static void expression_statement(bk_coder *f, const bk_node *node) {
    if (node->kind == BK_NODE_FIRE) {
        bk_fire_value(f, node, false);
        return;
    }
    f->act_call = node;
    bk_value value = bk_expression(f, node, NULL);
    if (bk_failed(value) || node->kind == BK_NODE_SPAWN || node->kind == BK_NODE_TIMEOUT) return;
    if (node->kind == BK_NODE_CALL &&
        (value.form != BK_FORM_CONSTANT || value.type == &bk_type_void))
        return;
    bool compares = node->kind == BK_NODE_BINARY && node->op == BK_OPERATOR_EQ;
    BK_ERROR(f, BK_E_UNUSED_VALUE, node, compares ? "`=` assigns; `==` compares" : NULL,
             "this value is not used");
}

static void if_statement(bk_coder *f, const bk_node *node) {
    bk_label end = bk_new_label(f);
    for (; node && node->kind == BK_NODE_IF; node = node->c) {
        bk_label otherwise = bk_new_label(f);
        f->at = node->at;
        f->act_call = node->a;
        bk_jump_if(f, node->a, false, otherwise);
        bk_block(f, node->b);
        if (node->c) bk_emit_jump(f, end);
        bk_place_label(f, otherwise);
    }
    if (node) bk_block(f, node);
    bk_place_label(f, end);
}

static void return_statement(bk_coder *f, const bk_node *node) {
    f->act_call = node->a;
    if (node->a && f->result == &bk_type_void)
        BK_ERROR(f, BK_E_BAD_RETURN, node->a, "declare its result: `-> int`", "`%s` gives no value",
                 f->instance->name);
    else if (node->a)
        bk_move(f, BK_OPERAND(BK_SPACE_FRAME, 1), bk_expression_as(f, node->a, f->result));
    else if (f->result != &bk_type_void)
        BK_ERROR(f, BK_E_BAD_RETURN, node, NULL, "`%s` must give a value of type `%s`",
                 f->instance->name, f->result->name);
    bk_leave(f, (bk_exit){BK_EXIT_RETURN, node, NULL, 0});
}

static void become_statement(bk_coder *f, const bk_node *node) {
    bk_builder builder;
    bk_instance *target = bk_permit_waiting(f, node, "`become`")
                              ? bk_prepare_act(f, node->a, NULL, &builder, 0)
                              : NULL;
    if (target && !bk_same_type(target->entity->result, f->result)) {
        BK_ERROR(f, BK_E_BAD_RETURN, node->a, NULL, "`%s` gives `%s`, but this act gives `%s`",
                 target->name, target->entity->result->name, f->result->name);
        target = NULL;
    }
    if (!target) {
        f->reachable = false;
        return;
    }
    BK_ADD(f->c, f->instance->becomes) = target;
    bk_leave(f, (bk_exit){BK_EXIT_BECOME, node, target, bk_built_operand(f, &builder)});
}

void bk_assertion(bk_coder *f, const bk_node *node, bk_fault_kind fault) {
    bk_label holds = bk_new_label(f);
    bk_jump_if_check_holds(f, node, holds);
    f->at = node->at;
    const char *why = node->b ? bk_intern_name(f->c, node->b->name) : bk_source_text(f->c, node->a);
    bk_emit(f, BK_OP_FAULT, fault,
            fault == BK_FAULT_ASSUMPTION ? 0 : (uint32_t)bk_text_ref(f->c, why), 0);
    bk_place_label(f, holds);
}

const char *bk_source_text(bk_compiler *c, const bk_node *node) {
    return bk_intern(c->sources, c->sources->files[node->at.file].text + node->start,
                     node->end - node->start);
}

static void must_end(bk_coder *f, const bk_node *node) {
    uint32_t first = bk_next_line(f);
    bk_emit(f, BK_OP_NOP, 0, 0, 0);
    bk_block(f, node->body);
    bk_add_span(f, BK_SPAN_MUST_END, first, node);
}

/* It changes nothing in a game. The two NOPs are for the checker to stop at. */
static void premise(bk_coder *f, const bk_node *node) {
    bk_label holds = bk_new_label(f);
    uint32_t first = bk_next_line(f);
    const bk_coder outer = *f;
    if (!bk_permit(f, node, BK_MAY_SEND, "state a premise")) return;
    bk_emit(f, BK_OP_NOP, 0, 0, 0);
    if (f->mode != BK_MODE_TYPES_ONLY) f->mode = BK_MODE_INVARIANT;
    f->no_waiting = "in a `premise`";
    f->in_premise = true;
    bk_jump_if(f, node->a, true, holds);
    f->in_premise = false;
    f->no_waiting = outer.no_waiting;
    f->mode = outer.mode;
    f->at = node->at;
    bk_emit(f, BK_OP_NOP, 0, 0, 0);
    bk_add_span(f, BK_SPAN_PREMISE, first, node);
    bk_place_label(f, holds);
}

static void plain_statement(bk_coder *f, const bk_node *node) {
    switch (node->kind) {
    case BK_NODE_BLOCK: bk_block(f, node); break;
    case BK_NODE_EXPRESSION: expression_statement(f, node->a); break;
    case BK_NODE_ASSIGN: assign(f, node); break;
    case BK_NODE_IF: if_statement(f, node); break;
    case BK_NODE_MATCH: bk_match(f, node); break;
    case BK_NODE_LOOP:
    case BK_NODE_WHILE:
    case BK_NODE_REPEAT:
    case BK_NODE_FOR: bk_loop_statement(f, node); break;
    case BK_NODE_BREAK: bk_leave(f, (bk_exit){BK_EXIT_BREAK, node, NULL, 0}); break;
    case BK_NODE_CONTINUE: bk_leave(f, (bk_exit){BK_EXIT_CONTINUE, node, NULL, 0}); break;
    case BK_NODE_RETURN: return_statement(f, node); break;
    case BK_NODE_BECOME: become_statement(f, node); break;
    case BK_NODE_ASSERT: bk_assertion(f, node, BK_FAULT_ASSERT); break;
    case BK_NODE_ASSUME: bk_assertion(f, node, BK_FAULT_ASSUMPTION); break;
    case BK_NODE_PREMISE: premise(f, node); break;
    case BK_NODE_MUST_END: must_end(f, node); break;
    case BK_NODE_WAIT:
    case BK_NODE_UNTIL: bk_wait_statement(f, node); break;
    case BK_NODE_RACE:
    case BK_NODE_ALL:
    case BK_NODE_WITH: bk_branches(f, node); break;
    case BK_NODE_START:
    case BK_NODE_STOP: bk_track_statement(f, node); break;
    case BK_NODE_CHOOSE: bk_choose(f, node); break;
    case BK_NODE_FIRE: bk_fire_value(f, node, false); break;
    case BK_NODE_COSMETIC: bk_block(f, node->body); break;
    default: bk_message_statement(f, node); break;
    }
}

static void any_statement(bk_coder *f, const bk_node *node) {
    uint32_t top = f->top;
    f->at = node->at;
    bk_next_line(f);
    if (node->kind == BK_NODE_LOCAL) {
        declare_local(f, node);
        return;
    }
    if (node->kind == BK_NODE_AWAIT) {
        bk_wait_statement(f, node); /* its fields are locals too */
        return;
    }
    if (node->kind == BK_NODE_DEFER) {
        bk_defer(f, node);
    } else if (node->kind == BK_NODE_COSMETIC ||
               (f->mode == BK_MODE_RULES && bk_is_for_looks(f, node))) {
        bk_looks_block looks = bk_begin_looks(f, node);
        plain_statement(f, node);
        bk_end_looks(f, looks);
    } else {
        plain_statement(f, node);
    }
    f->top = top;
}

static void statement(bk_coder *f, const bk_node *node) {
    bk_enter_node(f, node);
    uint32_t top = f->top;
    uint32_t complaints = f->c->sources->complaints;
    bk_local *locals = f->locals;
    any_statement(f, node);
    if (complaints != f->c->sources->complaints) bk_index_leftovers(f, node, locals);
    bk_leave_node(f, node, f->top > top ? f->top - top : 0);
}
