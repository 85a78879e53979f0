/* The statements that reach other actors or the host: emit, send, despawn, finish and print. */
#include "compiler/lower/lower.h"

bool bk_target(bk_coder *f, const bk_node *node, const bk_node *at, uint32_t *handle,
               bk_kind **kind) {
    if (!node) {
        *handle = BK_SELF(BK_ACTOR_HANDLE);
        *kind = f->instance->kind;
        return bk_permit_self(f, at, "this");
    }
    bk_value target = bk_left_operand(f, bk_expression(f, node, NULL), at);
    if (bk_failed(target)) return false;
    *kind = target.type->kind == BK_TYPE_ACTOR ? bk_kind_of(f, target.type) : NULL;
    *handle = bk_operand(f, target);
    if (!*kind)
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
                 bk_is_bullet(target.type) ? "`vanish()` removes a bullet" : NULL,
                 "expected an actor, found `%s`", target.type->name);
    f->at = at->at;
    return *kind != NULL;
}

bool bk_permit_controlling(bk_coder *f, const bk_node *node, const bk_kind *kind,
                           const char *what) {
    bool looks = (kind ? kind->realm : f->instance->realm) == BK_REALM_LOOKS;
    return bk_permit(
        f, node, looks ? BK_MAY_CHANGE_LOOKS : BK_MAY_CONTROL_ACTORS,
        BK_FORMAT(f, "%s %s", what, looks ? "a cosmetic actor" : "an actor of the rules"));
}

void bk_emit_event(bk_coder *f, const bk_entity *event, uint32_t fields, const bk_node *node) {
    uint32_t words = event->type->words;
    if (f->mode == BK_MODE_TYPES_ONLY) return;
    if (words + 2 > f->c->header.event_words)
        BK_ERROR(f, BK_E_TOO_LARGE, node, "raise `events` in `settings`",
                 "`%s` is larger than the event queue", event->name);
    f->at = node->at;
    bk_emit_n(f, BK_OP_EMIT, words, fields, 0,
              event->begin_symbol ? event->begin_symbol : event->symbol);
    for (uint32_t i = 0; i < event->listeners.count; i++) {
        bk_instance wanted = {.node = event->listeners.items[i],
                              .name = event->name,
                              .generate = bk_generate_listener,
                              .entity = (bk_entity *)event,
                              .realm = BK_REALM_COUNT,
                              .mode = BK_MODE_LOOKS,
                              .argument_words = words};
        bk_looks_block looks = bk_begin_looks(f, node);
        uint32_t frame = bk_frame_space(f, 1 + words);
        bk_emit_copy(f, bk_operand_after(frame, 1), fields, words);
        bk_emit_call(f, bk_instance_of(f->c, &wanted), frame, node);
        bk_end_looks(f, looks);
    }
}

static void emit_statement(bk_coder *f, const bk_node *node) {
    bk_entity *event = bk_require_use(f, BK_NAMES_EVENT, NULL, node, "event");
    if (!event) return;
    uint32_t fields = bk_entity_arguments(f, node, event);
    if (bk_permit(f, node, BK_MAY_CHANGE_RULES, "emit an event"))
        bk_emit_event(f, event, fields, node);
}

static void send_statement(bk_coder *f, const bk_node *node) {
    uint32_t handle = 0;
    bk_kind *kind = NULL;
    if (bk_send_to_bullets(f, node) || !bk_target(f, node->a, node, &handle, &kind)) return;
    bk_entity *message = bk_require_message(f, kind, node);
    if (!message) return;
    uint32_t fields = bk_entity_arguments(f, node, message);
    bool looks = kind->realm == BK_REALM_LOOKS;
    if (!bk_permit(f, node, looks ? BK_MAY_CHANGE_LOOKS : BK_MAY_SEND,
                   BK_FORMAT(f, "send to `%s`", kind->name)))
        return;
    while (message->replaced) message = message->replaced;
    if (f->mode == BK_MODE_RULES || looks) message->used = true;
    if (f->mode == BK_MODE_BOT || f->mode == BK_MODE_STAND_IN) message->posted = node;
    bk_emit_n(f, f->mode == BK_MODE_BOT ? BK_OP_POST : BK_OP_SEND, message->type->words, fields,
              handle, message->symbol);
}

static void despawn_statement(bk_coder *f, const bk_node *node) {
    uint32_t handle = 0;
    bk_kind *kind = NULL;
    if (!node->a && f->bullet) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node, "write `vanish()`", "a bullet does not `despawn`");
        return;
    }
    if (!bk_target(f, node->a, node, &handle, &kind) ||
        !bk_permit_controlling(f, node, kind, "despawn"))
        return;
    bk_emit_n(f, BK_OP_DESPAWN, f->mode == BK_MODE_BOT, handle, 0, 0);
    /* A track stops with its actor. A handler or `fn` is called from elsewhere, and returns. */
    bool behind_barrier = false;
    for (const bk_exit_scope *scope = f->scopes; scope; scope = scope->outer)
        behind_barrier |= scope->kind == BK_SCOPE_BARRIER;
    if (node->a || behind_barrier) return;
    if (f->instance->is_act)
        bk_emit(f, BK_OP_WAIT_FOREVER, 0, 0, 0);
    else if (f->result == &bk_type_void)
        bk_leave(f, (bk_exit){BK_EXIT_RETURN, node, NULL, 0});
}

static void finish_statement(bk_coder *f, const bk_node *node) {
    bk_compiler *c = f->c;
    const bk_id *ending = bk_map_get(c, BK_NAMES_ENDING, 0, (uintptr_t)node->name);
    if (bk_permit(f, node, BK_MAY_CHANGE_RULES, "`finish`") && !ending &&
        f->mode != BK_MODE_TYPES_ONLY) {
        bk_id *id = BK_NEW(c, bk_id);
        *id = bk_add_symbol(c, BK_ENDING, node->name, NULL, NULL, node->at);
        ending = *bk_map_slot(c, BK_NAMES_ENDING, 0, (uintptr_t)node->name) = id;
    }
    bk_emit(f, BK_OP_FINISH, 0, 0, ending ? *ending : 0);
}

static void print_statement(bk_coder *f, const bk_node *node) {
    bk_type *type = BK_NEW(f->c, bk_type);
    *type = (bk_type){.kind = BK_TYPE_STRUCT, .name = "print", .field_count = node->list.count};
    type->fields = bk_allocate(f->c->sources, node->list.count * sizeof *type->fields);
    uint32_t first = BK_OPERAND(BK_SPACE_FRAME, f->top);
    for (uint32_t i = 0; i < node->list.count; i++) {
        const bk_node *item = node->list.items[i];
        uint32_t top = f->top;
        bk_value value = bk_load_value(f, bk_expression(f, item, NULL), false);
        if (value.type == &bk_type_void)
            BK_ERROR(f, BK_E_NO_VALUE, item, NULL, "this gives no value");
        f->top = top;
        bk_move(f, bk_frame_space(f, value.type->words), value);
        type->fields[i] = (bk_field){bk_source_text(f->c, item), value.type, type->words, NULL};
        type->words += value.type->words;
    }
    f->at = node->at;
    if (f->mode != BK_MODE_TYPES_ONLY)
        bk_emit_n(f, BK_OP_PRINT, type->words, first, 0,
                  bk_add_symbol(f->c, BK_PRINT, "print", NULL, type, node->at));
}

void bk_message_statement(bk_coder *f, const bk_node *node) {
    switch (node->kind) {
    case BK_NODE_EMIT: emit_statement(f, node); break;
    case BK_NODE_SEND: send_statement(f, node); break;
    case BK_NODE_DESPAWN: despawn_statement(f, node); break;
    case BK_NODE_FINISH: finish_statement(f, node); break;
    default: print_statement(f, node); break;
    }
}
