/* Instances: which copies of each function are needed, and compiling their bodies. */
#include "compiler/lower/lower.h"

#include <assert.h>
#include <string.h>

bk_instance *bk_new_instance(bk_compiler *c, const bk_instance *wanted) {
    bk_instance *instance = BK_NEW(c, bk_instance);
    *instance = *wanted;
    if (instance->mode == BK_MODE_TYPES_ONLY) return instance;
    bk_instances *all = instance->mode == BK_MODE_BUILD ? &c->build_instances : &c->instances;
    instance->index = all->count;
    BK_ADD(c, *all) = instance;
    return instance;
}

static bool same_instance(const bk_instance *a, const bk_instance *b) {
    return a->mode == b->mode && a->realm == b->realm && a->generate == b->generate &&
           a->given_bullet == b->given_bullet && a->bound.count == b->bound.count &&
           (!a->bound.count || !b->bound.items ||
            !memcmp(a->bound.items, b->bound.items, a->bound.count * sizeof(bk_entity *)));
}

static bk_id act_symbol(bk_compiler *c, bk_entity *act) {
    if (!act->symbol)
        act->symbol = bk_add_symbol(c, BK_ACT, act->name, act->owner, NULL, act->node->at);
    return act->symbol;
}

bk_instance *bk_instance_of(bk_compiler *c, const bk_instance *wanted) {
    bk_instance filled = *wanted;
    bk_entity *function = wanted->generate ? NULL : wanted->entity;
    if (function) {
        bk_resolve_signature(c, function);
        if (function->node->kind == BK_NODE_FUNCTION) function->used = true;
        filled.name = function->name;
        filled.node = function->node;
        filled.generate = bk_generate_function;
        filled.is_act = function->node->flags & BK_FLAG_ACT;
        filled.result_words = function->result->words;
        filled.argument_words = function->type->words + filled.given_bullet;
    }
    if (filled.mode == BK_MODE_TYPES_ONLY) return bk_new_instance(c, &filled);
    bk_instance *first =
        bk_map_get(c, BK_CACHE_INSTANCE, (uintptr_t)filled.kind, (uintptr_t)filled.node);
    for (bk_instance *known = first; known; known = known->sibling)
        if (same_instance(known, &filled)) return known;
    if (function && filled.is_act && filled.mode == BK_MODE_RULES && filled.realm == BK_REALM_RULES)
        filled.symbol = act_symbol(c, function);
    filled.sibling = first;
    bk_instance *instance = bk_new_instance(c, &filled);
    *bk_map_slot(c, BK_CACHE_INSTANCE, (uintptr_t)filled.kind, (uintptr_t)filled.node) = instance;
    return instance;
}

bk_instance *bk_member_instance(bk_compiler *c, bk_entity *function, bk_kind *kind, bk_mode mode,
                                const bk_node *at) {
    bk_instance wanted = {
        .entity = function, .kind = kind, .realm = kind->realm, .mode = mode, .caller = at};
    return bk_instance_of(c, &wanted);
}

bk_instance *bk_own_instance(bk_coder *f, bk_entity *function, bk_entities bound,
                             const bk_node *at) {
    const bk_instance *own = f->instance;
    bk_instance wanted = {
        .entity = function, .realm = own->realm, .mode = f->mode, .bound = bound, .caller = at};
    /* Where it can, one copy of a top-level `fn` serves every kind of actor. */
    if (function->owner || f->c->fns_need_kind || function->node->flags & BK_FLAG_ACT ||
        bound.count || own->realm == BK_REALM_BULLET)
        wanted.kind = own->kind;
    return bk_instance_of(f->c, &wanted);
}

void bk_compile_instance(bk_compiler *c, bk_instance *instance) {
    if (instance->compiled) return;
    assert(!instance->compiling); /* compile_for_call refuses recursion */
    bk_coder f;
    bk_begin_coder(c, &f, instance, NULL);
    bk_block_mark mark = bk_open_scope(&f);
    f.at = instance->node ? instance->node->at : c->script->at;
    instance->compiling = true;
    if (instance->generate == bk_generate_function) instance->entity->compiled = true;
    c->chain++;
    bk_emit(&f, BK_OP_FUNCTION, 0, 0, 0);
    if (instance->symbol) bk_emit(&f, BK_OP_ENTER, 0, 0, instance->symbol);
    instance->generate(&f);
    bk_close_scope(&f, mark);
    /* Even where it cannot be reached, so that no code runs on into the next function. */
    f.reachable = true;
    bk_emit(&f, BK_OP_RETURN, 0, 0, 0);
    c->chain--;
    instance->compiling = false;
    instance->compiled = true;
    assert(!f.locals && !f.scopes && !f.defers && !f.branches);
    instance->own_words = f.high;
}

static bool compile_for_call(bk_compiler *c, bk_instance *instance, const bk_node *at) {
    if (instance->compiling)
        bk_error(c->sources, BK_E_CYCLE, at->at,
                 instance->is_act ? "use a `loop`, or hand over with `become`" : "use a loop",
                 "`%s` ends up calling itself", instance->name);
    else if (!instance->compiled && c->chain >= BK_MAX_CALL_CHAIN)
        bk_error(c->sources, BK_E_TOO_LARGE, at->at, NULL,
                 "calls and definitions are chained over %d deep", BK_MAX_CALL_CHAIN);
    else
        bk_compile_instance(c, instance);
    return instance->compiled;
}

uint32_t bk_frame_words(bk_compiler *c, bk_instance *instance, const bk_node *at) {
    if (instance->frame_words) return instance->frame_words;
    if (!compile_for_call(c, instance, at)) return 0;
    bk_instances family = {NULL, 0};
    BK_ADD(c, family) = instance;
    uint32_t words = 0;
    for (uint32_t i = 0; i < family.count; i++) {
        bk_instance *member = family.items[i];
        if (!compile_for_call(c, member, at)) return 0;
        if (member->own_words > words) words = member->own_words;
        if (member->own_branches > instance->branches) instance->branches = member->own_branches;
        for (uint32_t k = 0; k < member->becomes.count; k++) {
            uint32_t seen = 0;
            while (seen < family.count && family.items[seen] != member->becomes.items[k]) seen++;
            if (seen == family.count) BK_ADD(c, family) = member->becomes.items[k];
        }
    }
    return instance->frame_words = words;
}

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
