/* The code of one instance: a function, an extern and its stand-in, a listener, or a block. */
#include "compiler/lower/lower.h"

#include <assert.h>

static void declare_parameters(bk_coder *f, const bk_type *parameters, bk_nodes names) {
    uint32_t first = BK_OPERAND(BK_SPACE_FRAME, 1 + f->instance->result_words);
    for (uint32_t i = 0, bound = 0; i < names.count; i++) {
        const bk_field *field = &parameters->fields[i];
        if (field->type->kind != BK_TYPE_CODE)
            bk_frame_local(f, names.items[i]->name, field->type,
                           bk_operand_after(first, field->offset), BK_ACCESS_FIXED);
        else
            bk_name_local(f, field->name, bk_no_value())->bound =
                f->mode == BK_MODE_TYPES_ONLY ? &f->c->unbound : f->instance->bound.items[bound++];
        bk_index_newest_local(f, names.items[i]);
    }
}

static void generate_body(bk_coder *f) {
    const bk_node *node = f->instance->node;
    uint32_t errors = f->c->sources->error_count;
    if (node->body) bk_block(f, node->body);
    if (!node->body) bk_move(f, BK_OPERAND(BK_SPACE_FRAME, 1), bk_default_value(f, f->result));
    bool gives = f->result != &bk_type_void && f->result != &bk_type_error;
    if (node->body && gives && f->reachable && errors == f->c->sources->error_count)
        BK_ERROR(f, BK_E_BAD_RETURN, node, "end each way through it with `return`",
                 "`%s` can end without giving a value", node->name);
}

static void open_function(bk_coder *f) {
    const bk_entity *function = f->instance->entity;
    f->scope_kind = function->owner ? f->instance->kind : NULL;
    f->result = function->result;
    declare_parameters(f, function->type, function->node->list);
}

static void generate_stand_in(bk_coder *f) {
    open_function(f);
    generate_body(f);
    bk_add_span(f, BK_SPAN_STAND_IN, 1, f->instance->node);
}

static void call_stand_in(bk_coder *f) {
    bk_instance wanted = *f->instance;
    wanted = (bk_instance){.name = wanted.name,
                           .node = wanted.node,
                           .entity = wanted.entity,
                           .generate = generate_stand_in,
                           .kind = wanted.kind,
                           .realm = wanted.realm,
                           .mode = BK_MODE_STAND_IN,
                           .is_act = wanted.is_act,
                           .result_words = wanted.result_words,
                           .argument_words = wanted.argument_words};
    uint32_t own = BK_OPERAND(BK_SPACE_FRAME, 1);
    uint32_t frame = bk_frame_space(f, 1 + wanted.result_words + wanted.argument_words);
    bk_emit_copy(f, bk_operand_after(frame, 1 + wanted.result_words),
                 bk_operand_after(own, wanted.result_words), wanted.argument_words);
    bk_emit_call(f, bk_instance_of(f->c, &wanted), frame, wanted.node);
    bk_emit_copy(f, own, bk_operand_after(frame, 1), wanted.result_words);
}

/* An `extern act`: tells the host to begin, then waits for its `done`. Cancelling tells the host
 * too. The code after this is reached only when the stand-in is to run instead. */
static void await_host(bk_coder *f, const bk_entity *act, bk_label end) {
    bk_label begun = bk_new_label(f);
    bk_label stand_in = bk_new_label(f);
    uint32_t result = BK_OPERAND(BK_SPACE_FRAME, 1);
    uint32_t arguments = bk_operand_after(result, act->result->words);
    uint32_t call = bk_frame_space(f, 1);
    assert(call == bk_operand_after(arguments, act->type->words)); /* see bk_event_role */
    bk_frame_local(f, "(call)", &bk_type_int, call, BK_ACCESS_FIXED);
    f->c->header.features |= BK_FEATURE_CALLS;
    bk_emit_event(f, act, arguments, act->node);
    bk_emit_jump(f, begun);
    bk_label cleanup = bk_entry_label(f);
    bk_emit(f, BK_OP_EMIT, call, 0, act->cancel_symbol);
    bk_emit_unwind(f, 0);
    bk_place_label(f, begun);
    f->cleanup = cleanup;
    bk_emit(f, BK_OP_STAND_IN, 0, 0, stand_in);
    bk_block_mark mark = bk_open_scope(f);
    uint32_t came = bk_frame_space(f, 1 + act->result->words);
    bk_frame_local(f, "(came)", &bk_type_bool, came, BK_ACCESS_FIXED);
    bk_frame_local(f, "(result)", act->result, bk_operand_after(came, 1), BK_ACCESS_FIXED);
    bk_emit_n(f, BK_OP_AWAIT, 1 + act->result->words, came, bk_constant_operand(f, BK_NEVER),
              act->done_symbol);
    bk_emit_copy(f, result, bk_operand_after(came, 1), act->result->words);
    bk_close_scope(f, mark);
    bk_emit_jump(f, end);
    bk_place_label(f, stand_in);
}

void bk_generate_function(bk_coder *f) {
    const bk_entity *function = f->instance->entity;
    open_function(f);
    if (!(function->node->flags & BK_FLAG_EXTERN) || f->mode == BK_MODE_TYPES_ONLY) {
        generate_body(f);
        return;
    }
    bk_label end = bk_new_label(f);
    if (f->instance->is_act) {
        await_host(f, function, end);
    } else {
        bk_emit_n(f, BK_OP_ASK, function->result->words + function->type->words,
                  BK_OPERAND(BK_SPACE_FRAME, 1), function->result->words, function->done_symbol);
        bk_emit_jump(f, end);
        bk_entry_label(f);
    }
    call_stand_in(f);
    bk_place_label(f, end);
    f->cleanup = 0;
}

void bk_generate_listener(bk_coder *f) {
    declare_parameters(f, f->instance->entity->type, f->instance->node->list);
    bk_block(f, f->instance->node->body);
}

void bk_generate_block(bk_coder *f) {
    bk_kind *kind = f->instance->kind;
    f->scope_kind = kind && kind->realm != BK_REALM_BOT ? kind : NULL;
    if (f->instance->argument_words)
        f->bullet = bk_frame_local(f, "(bullet)", &kind->row, BK_OPERAND(BK_SPACE_FRAME, 1),
                                   BK_ACCESS_FIXED)
                        .operand;
    bk_block(f, f->instance->node->body);
}

void bk_call_block(bk_coder *f, const bk_node *node) {
    bk_instance wanted = {.name = node->kind == BK_NODE_INIT ? "init" : "draw",
                          .node = node,
                          .generate = bk_generate_block,
                          .kind = f->scope_kind,
                          .realm = f->instance->realm,
                          .mode = f->mode,
                          .argument_words = f->bullet != 0};
    uint32_t top = f->top;
    uint32_t frame = bk_frame_space(f, 1 + wanted.argument_words);
    bk_emit_copy(f, bk_operand_after(frame, 1), f->bullet, wanted.argument_words);
    bk_emit_call(f, bk_instance_of(f->c, &wanted), frame, node);
    f->top = top;
}
