/* Instances: which copies of each function are needed, and when each is compiled. */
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
