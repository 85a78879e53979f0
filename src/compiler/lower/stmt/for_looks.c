/* Tells whether a statement among the rules belongs to the looks. That decides the mode in which it
 * is compiled, so it has to be found from the names alone, beforehand. */
#include "compiler/lower/lower.h"

/* The type of a name or a path of members and elements, without compiling it; NULL if it is none.
 */
static const bk_type *peek_path(bk_coder *f, const bk_node *node, bool *cosmetic) {
    bk_entity *variable = NULL;
    const bk_type *type = NULL;
    if (node->kind == BK_NODE_SELF) return f->instance->kind ? &f->instance->kind->handle : NULL;
    if (node->kind == BK_NODE_NAME) {
        const bk_local *local = bk_find_local(f, node->name);
        if (local) return local->value.type;
        variable = bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, node);
        const bk_kind *kind = bk_kind_by_name(f, node);
        if (kind) type = &kind->handle;
        if (kind && kind->realm == BK_REALM_LOOKS) *cosmetic = true;
    } else if (node->kind == BK_NODE_MEMBER || node->kind == BK_NODE_INDEX) {
        const bk_type *whole = peek_path(f, node->a, cosmetic);
        if (!whole || node->kind == BK_NODE_INDEX) return whole ? whole->element : NULL;
        const bk_field *field = bk_find_field(whole->fields, whole->field_count, node->name);
        if (field) return field->type;
        variable = bk_member_for(f->c, BK_NAMES_VALUE, bk_kind_of(f, whole), node);
    }
    if (!variable || variable->node->kind != BK_NODE_VARIABLE) return type;
    *cosmetic |= variable->cosmetic;
    return bk_variable_type(f->c, variable);
}

static bool calls_looks(bk_coder *f, const bk_node *callee) {
    bool cosmetic = false;
    const bk_entity *function = NULL;
    if (callee->kind == BK_NODE_MEMBER && callee->a->kind != BK_NODE_SUPER) {
        const bk_type *target = peek_path(f, callee->a, &cosmetic);
        if (target) function = bk_member_for(f->c, BK_NAMES_CODE, bk_kind_of(f, target), callee);
    } else {
        function = bk_find_function(f, callee, f->scope_kind);
    }
    return cosmetic || (function && function->cosmetic);
}

bool bk_is_for_looks(bk_coder *f, const bk_node *statement) {
    const bk_node *a = statement->a;
    bool cosmetic = false;
    if (statement->kind == BK_NODE_EXPRESSION && a->kind == BK_NODE_CALL)
        return calls_looks(f, a->a);
    if (statement->kind == BK_NODE_EXPRESSION && a->kind == BK_NODE_SPAWN) {
        const bk_entity *entity = bk_lookup(f->c, BK_NAMES_TYPE, NULL, a);
        return entity && entity->cosmetic;
    }
    if (a && (statement->kind == BK_NODE_ASSIGN || statement->kind == BK_NODE_SEND ||
              statement->kind == BK_NODE_DESPAWN))
        peek_path(f, a, &cosmetic);
    return cosmetic;
}
