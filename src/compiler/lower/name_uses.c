#include "compiler/lower/name_uses.h"

#include "compiler/lower/lower.h"

#include <assert.h>

void bk_index_use(const bk_coder *f, const bk_node *node, const bk_node *declaration,
                  const bk_type *type) {
    if (!f->c->name_sink) return;
    const bk_instance *instance = f->instance;
    bool kept = instance->mode != BK_MODE_TYPES_ONLY && instance->mode != BK_MODE_BUILD;
    bk_index_name_in(f->c, node,
                     (bk_name_use){.declaration = declaration,
                                   .type = type,
                                   .actor = instance->kind ? instance->kind->name : NULL,
                                   .function = kept ? (int32_t)instance->index : -1});
}

void bk_index_entity_use(const bk_coder *f, const bk_node *node, const bk_entity *entity) {
    if (!f->c->name_sink || !entity) return;
    const bk_local *local = node->kind == BK_NODE_MEMBER ? NULL : bk_find_local(f, node->name);
    bool is_parameter = local && local->bound == entity;
    bk_index_use(f, node, is_parameter ? local->declaration : entity->node, bk_known_type(entity));
}

void bk_index_expression(const bk_coder *f, const bk_node *node, bk_value value,
                         const bk_type *wanted) {
    const bk_name_sink *sink = f->c->name_sink;
    if (!sink || !sink->record_expression) return;
    bk_expression_use use = {node,
                             bk_failed(value) ? NULL : value.type,
                             value.form == BK_FORM_CONSTANT ? value.words : NULL,
                             wanted,
                             f->locals,
                             f->scope_kind};
    sink->record_expression(sink->context, &use);
}

static void index_operands(bk_coder *f, const bk_node *node);

static void index_values(bk_coder *f, const bk_node *node) {
    if (!node || node->kind == BK_NODE_BLOCK || node->kind == BK_NODE_IF) return;
    if (node->kind == BK_NODE_NAME || node->kind == BK_NODE_MEMBER)
        bk_type_of_expression(f, node);
    else
        index_operands(f, node);
}

static void index_operands(bk_coder *f, const bk_node *node) {
    /* What is called is no value, but the actor that it is called on is one. */
    index_values(f, node->kind == BK_NODE_CALL ? node->a->a : node->a);
    index_values(f, node->b);
    index_values(f, node->c);
    if (node->kind == BK_NODE_AWAIT || node->kind == BK_NODE_MATCH) return; /* these declare */
    for (uint32_t i = 0; i < node->list.count; i++) index_values(f, node->list.items[i]);
}

void bk_index_leftovers(bk_coder *f, const bk_node *statement, bk_local *locals) {
    if (!f->c->name_sink || statement->kind == BK_NODE_BLOCK) return;
    bk_sources *sources = f->c->sources;
    if (!sources->error_count) return;
    bool muted = sources->muted;
    bk_coder before = *f;
    before.locals = locals;
    sources->muted = true;
    index_operands(&before, statement);
    sources->muted = muted;
}

void bk_index_newest_local(bk_coder *f, const bk_node *declaration) {
    assert(f->locals && f->locals->name == declaration->name);
    f->locals->declaration = declaration;
    bk_index_use(f, declaration, declaration, f->locals->value.type);
}

bk_entity *bk_require_use(bk_coder *f, bk_namespace names, const bk_kind *kind, const bk_node *node,
                          const char *what) {
    bk_entity *entity = bk_require(f->c, names, kind, node, what);
    bk_index_entity_use(f, node, entity);
    return entity;
}
