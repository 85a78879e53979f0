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
