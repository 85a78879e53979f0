/* `wait`, `until` and `await`. */
#include "compiler/lower/lower.h"

bk_value bk_frame_count(bk_coder *f, const bk_node *node, const char *what) {
    if (node->kind != BK_NODE_NUM) return bk_expression_as(f, node, &bk_type_int);
    BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
             BK_FORMAT(f, "for seconds, write `%ss`", bk_source_text(f->c, node)),
             "%s counts whole frames", what);
    return bk_no_value();
}

static void wait_frames(bk_coder *f, const bk_node *node) {
    uint32_t frames = node->a ? bk_operand(f, bk_frame_count(f, node->a, "`wait`")) : 0;
    f->at = node->at;
    bk_emit(f, node->a ? BK_OP_WAIT : BK_OP_WAIT_FOREVER, frames, 0, 0);
}

static void wait_until(bk_coder *f, const bk_node *node, bk_label done) {
    bk_block_mark mark = bk_open_scope(f);
    uint32_t left = 0;
    if (node->b)
        left = bk_keep_local(f, "(frames left)", bk_frame_count(f, node->b, "`timeout`"), mark.top,
                             BK_ACCESS_LOCAL)
                   .operand;
    bk_label expired = bk_new_label(f);
    bk_label test = bk_new_label(f);
    f->at = node->at;
    bk_emit(f, BK_OP_MARK, 0, 0, 0);
    bk_place_label(f, test);
    bk_jump_if_check_holds(f, node, done);
    f->at = node->at;
    if (node->b) bk_emit(f, BK_OP_JUMP_LE, left, bk_constant_operand(f, 0), expired);
    bk_emit_n(f, BK_OP_POLL, node->b != NULL, left,
              (uint32_t)bk_text_ref(f->c, bk_source_text(f->c, node->a)), 0);
    if (node->b) bk_emit(f, BK_OP_SUB, left, left, bk_constant_operand(f, 1));
    bk_emit(f, BK_OP_LOOP, 0, 0, test);
    bk_close_scope(f, mark);
    bk_place_label(f, expired);
}

bk_entity *bk_require_message(bk_coder *f, const bk_kind *kind, const bk_node *node) {
    bk_entity *message = bk_find_member(f->c, BK_NAMES_MESSAGE, kind, node->name);
    bk_index_entity_use(f, node, message);
    if (message || (!kind && f->mode == BK_MODE_TYPES_ONLY)) return message;
    bk_suggestion suggestion = {node->name, NULL, 0};
    bk_suggest_names(f->c, &suggestion, BK_NAMES_MESSAGE, kind, true);
    const char *hint = bk_suggestion_hint(f->c->sources, &suggestion);
    const bk_entity *code =
        node->kind == BK_NODE_AWAIT ? bk_lookup(f->c, BK_NAMES_CODE, f->scope_kind, node) : NULL;
    if (bk_is_act(code)) hint = BK_FORMAT(f, "an act waits by itself: write `%s()`", node->name);
    if (node->kind == BK_NODE_AWAIT && bk_lookup(f->c, BK_NAMES_EVENT, NULL, node))
        hint = "that is an event, which only a test can await; wait `until` a variable changes";
    if (!kind)
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node, "name the actor: `send target.message()`",
                 "no actor here has the message `%s`", node->name);
    else
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node,
                 hint ? hint : BK_FORMAT(f, "declare it in the actor: `message %s`", node->name),
                 "`%s` has no message named `%s`", kind->name, node->name);
    return NULL;
}

/* A timeout leaves the fields zero, which a struct or an array of ranges may not be. */
static void default_missing_fields(bk_coder *f, const bk_type *fields, uint32_t came) {
    for (uint32_t i = 0; i < fields->field_count; i++) {
        const bk_field *field = &fields->fields[i];
        bk_type_kind kind = field->type->kind;
        if (kind != BK_TYPE_STRUCT && kind != BK_TYPE_ARRAY &&
            (kind != BK_TYPE_ENUM || field->type->words == 1))
            continue;
        bk_label given = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_NE, came, bk_constant_operand(f, 0), given);
        bk_move(f, bk_operand_after(came, 1 + field->offset), bk_default_value(f, field->type));
        bk_place_label(f, given);
    }
}

/* Several messages may come before the track's next turn, so the runtime tests each as it comes. */
static void filter_messages(bk_coder *f, const bk_node *condition) {
    bk_label after = bk_new_label(f);
    bk_label refused = bk_new_label(f);
    const bk_coder outer = *f;
    bk_emit(f, BK_OP_FILTER, 0, 0, after);
    if (f->mode != BK_MODE_TYPES_ONLY)
        f->mode = f->mode == BK_MODE_LOOKS ? BK_MODE_DRAW : BK_MODE_INVARIANT;
    f->no_waiting = "in the `if` of an `await`";
    f->in_filter = true;
    bk_jump_if(f, condition, false, refused);
    f->in_filter = false;
    f->no_waiting = outer.no_waiting;
    f->mode = outer.mode;
    f->at = outer.at;
    bk_emit_n(f, BK_OP_FILTERED, 1, 0, 0, 0);
    bk_place_label(f, refused);
    bk_emit(f, BK_OP_FILTERED, 0, 0, 0);
    bk_place_label(f, after);
}

/* The fields outlive the statement, as locals of its block. */
static void wait_for_message(bk_coder *f, const bk_node *node, bk_label done) {
    if (node->type)
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node->type,
                 "the call of an `extern act` waits for its `done` by itself",
                 "outside a test, `await` takes only one of this actor's own messages");
    const bk_entity *message = node->type ? NULL : bk_require_message(f, f->instance->kind, node);
    const bk_type *fields = message ? message->type : &bk_type_void;
    if (message && node->list.count && node->list.count != fields->field_count)
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, node, "name all of them, or none",
                 "`%s` has %u fields, not %u", node->name, fields->field_count, node->list.count);
    uint32_t came = bk_frame_space(f, 1 + fields->words);
    uint32_t top = f->top;
    uint32_t frames = node->b ? bk_operand(f, bk_frame_count(f, node->b, "`timeout`"))
                              : bk_constant_operand(f, BK_NEVER);
    f->at = node->at;
    f->top = top;
    bk_frame_local(f, "(came)", &bk_type_bool, came, BK_ACCESS_FIXED);
    for (uint32_t i = 0; i < fields->field_count || i < node->list.count; i++) {
        const char *name = i < node->list.count ? node->list.items[i]->name : "(field)";
        if (i < fields->field_count)
            bk_frame_local(f, name,
                           node->b && fields->fields[i].type->kind == BK_TYPE_INT
                               ? &bk_type_int
                               : fields->fields[i].type,
                           bk_operand_after(came, 1 + fields->fields[i].offset), BK_ACCESS_FIXED);
        else
            bk_name_local(f, name, bk_no_value());
        if (i < node->list.count) bk_index_newest_local(f, node->list.items[i]);
    }
    bk_emit_n(f, BK_OP_AWAIT, 1 + fields->words, came, frames, message ? message->symbol : 0);
    if (node->a) filter_messages(f, node->a);
    if (node->b && node->list.count) default_missing_fields(f, fields, came);
    if (node->c) bk_emit(f, BK_OP_JUMP_NE, came, bk_constant_operand(f, 0), done);
}

void bk_wait_statement(bk_coder *f, const bk_node *node) {
    bk_permit_waiting(f, node,
                      node->kind == BK_NODE_WAIT    ? "`wait`"
                      : node->kind == BK_NODE_UNTIL ? "`until`"
                                                    : "`await`");
    bk_block_mark mark = bk_open_scope(f);
    uint32_t first = bk_next_line(f);
    bk_label done = bk_new_label(f);
    if (node->kind == BK_NODE_WAIT)
        wait_frames(f, node);
    else if (node->kind == BK_NODE_UNTIL)
        wait_until(f, node, done);
    else if (bk_is_in_test(f))
        bk_wait_for_event(f, node, done);
    else
        wait_for_message(f, node, done);
    bk_add_span(f, BK_SPAN_WAIT, first, node);
    if (node->c) bk_block(f, node->c);
    bk_place_label(f, done);
    if (!node->list.count) bk_close_scope(f, mark);
}
