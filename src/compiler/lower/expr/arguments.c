/* Matching a call's arguments to parameters or fields. */
#include "compiler/lower/lower.h"

#include <string.h>

static const bk_field *match_argument(bk_coder *f, const bk_node *argument, uint32_t position,
                                      const bk_parameters *parameters) {
    if (!argument->name) {
        if (position < parameters->count) return &parameters->fields[position];
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument,
                 argument->a->kind == BK_NODE_INT ? "a fraction is written with a point: 0.5"
                                                  : NULL,
                 "too many arguments: `%s` takes %u", parameters->name, parameters->count);
        return NULL;
    }
    const bk_field *field = bk_find_field(parameters->fields, parameters->count, argument->name);
    if (field) return field;
    bk_suggestion suggestion = {argument->name, NULL, 0};
    for (uint32_t i = 0; parameters->fields && i < parameters->count; i++)
        bk_suggest(&suggestion, parameters->fields[i].name);
    BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, bk_suggestion_hint(f->c->sources, &suggestion),
             "`%s` takes nothing named `%s`", parameters->name, argument->name);
    return NULL;
}

static bool names_only_a_value(bk_coder *f, const bk_node *node, const bk_local *local) {
    if ((local && local->bound) || bk_lookup(f->c, BK_NAMES_TYPE, NULL, node)) return false;
    return local || bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, node);
}

static bk_entity *code_argument(bk_coder *f, const bk_node *node, const bk_type *type) {
    const bk_local *local = node->kind == BK_NODE_NAME ? bk_find_local(f, node->name) : NULL;
    if (local) bk_index_entity_use(f, node, local->bound);
    if (local && local->bound == &f->c->unbound) return local->bound;
    bool kind = type == &bk_type_bullet_kind;
    if (node->kind != BK_NODE_NAME || (kind && names_only_a_value(f, node, local))) {
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node,
                 kind ? "this kind is fixed when the script is built; only `fire`, or a parameter "
                        "of type `bullets`, takes one that is chosen as the fight runs"
                 : node->kind == BK_NODE_CALL
                     ? "give its name alone; for arguments, wrap it in another"
                     : NULL,
                 "expected the name of %s `%s`", type == &bk_type_act ? "an" : "a", type->name);
        return NULL;
    }
    bk_entity *entity = local && local->bound ? local->bound
                        : kind ? bk_require_use(f, BK_NAMES_TYPE, NULL, node, "bullet")
                               : bk_require_use(f, BK_NAMES_CODE, f->scope_kind, node, type->name);
    if (!entity) return NULL;
    bool act = bk_is_act(entity);
    if (kind ? entity->kind && entity->kind->realm == BK_REALM_BULLET
             : !entity->kind && (type == &bk_type_act || !act)) {
        entity->used = true;
        return entity;
    }
    BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node, NULL, "`%s` is not %s `%s`", node->name,
             type == &bk_type_act ? "an" : "a", type->name);
    return NULL;
}

static bk_value default_argument(bk_coder *f, const bk_node *call, const bk_field *field,
                                 const bk_parameters *parameters) {
    const bk_node *given = field->declaration ? field->declaration->a : NULL;
    if (given) {
        bk_value *known =
            bk_map_get(f->c, BK_CACHE_CONSTANT, (uintptr_t)parameters->scope, (uintptr_t)field);
        if (known) return *known;
        known = BK_NEW(f->c, bk_value);
        bool busy = false;
        bk_node named = {.name = field->name, .at = given->at};
        if (!bk_begin_definition(f->c, &busy, &named)) return bk_no_value();
        *known = bk_constant_expression(f->c, parameters->scope, given, field->type);
        bk_end_definition(f->c, &busy);
        *bk_map_slot(f->c, BK_CACHE_CONSTANT, (uintptr_t)parameters->scope, (uintptr_t)field) =
            known;
        return *known;
    }
    if (field->type == &bk_type_bullets)
        return bk_constant(f, field->type, (int32_t)bk_range(0, f->c->bullet_count));
    BK_ERROR(f, BK_E_BAD_ARGUMENTS, call, NULL, "`%s` needs `%s`, of type `%s`", parameters->name,
             field->name, field->type->name);
    return bk_no_value();
}

static void bind_code(bk_coder *f, const bk_node *node, const bk_field *field,
                      const bk_parameters *parameters, bk_builder *builder) {
    bk_entity *entity = code_argument(f, node, field->type);
    if (!entity) builder->failed = true;
    if (!parameters->bound) return;
    uint32_t index = 0;
    for (const bk_field *other = parameters->fields; other < field; other++)
        index += other->type->kind == BK_TYPE_CODE;
    while (parameters->bound->count <= index) BK_ADD(f->c, *parameters->bound) = NULL;
    parameters->bound->items[index] = entity;
}

static void build_field(bk_coder *f, bk_builder *builder, uint32_t offset, const bk_field *field,
                        bk_value value) {
    bk_note_angle_stored(f, field->declaration, value);
    bk_build_part(f, builder, offset + field->offset, value);
}

void bk_build_arguments(bk_coder *f, const bk_node *call, bk_parameters parameters,
                        bk_builder *builder, uint32_t offset) {
    bool *given = bk_allocate(f->c->sources, parameters.count);
    uint32_t top = f->top;
    bool named = false;
    bool mismatched = false;
    for (uint32_t i = 0; i < call->list.count; i++, f->top = top) {
        const bk_node *argument = call->list.items[i];
        if (named && !argument->name)
            BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, "give it its name",
                     "an argument by position cannot follow one by name");
        named |= argument->name != NULL;
        const bk_field *field = match_argument(f, argument, i, &parameters);
        if (field && given[field - parameters.fields])
            BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, NULL, "`%s` is given twice", field->name);
        if (!field) {
            mismatched = builder->failed = true;
            continue;
        }
        given[field - parameters.fields] = true;
        bk_index_use(f, argument, field->declaration, field->type);
        if (field->type->kind == BK_TYPE_CODE)
            bind_code(f, argument->a, field, &parameters, builder);
        else
            build_field(f, builder, offset, field, bk_expression_as(f, argument->a, field->type));
    }
    for (uint32_t i = 0; i < parameters.count && !mismatched; i++) {
        const bk_field *field = &parameters.fields[i];
        if (given[i]) continue;
        if (field->type->kind == BK_TYPE_CODE && field->declaration->a)
            bind_code(f, field->declaration->a, field, &parameters, builder);
        else
            build_field(f, builder, offset, field, default_argument(f, call, field, &parameters));
    }
    f->at = call->at;
}

bk_parameters bk_parameters_of(bk_coder *f, bk_entity *entity, bk_entities *bound) {
    bk_resolve_signature(f->c, entity);
    return (bk_parameters){entity->name, entity->type->fields, entity->type->field_count,
                           entity->owner, bound};
}

uint32_t bk_entity_arguments(bk_coder *f, const bk_node *call, bk_entity *entity) {
    bk_parameters parameters = bk_parameters_of(f, entity, NULL);
    bk_builder builder = bk_begin_building(f, entity->type->words);
    bk_build_arguments(f, call, parameters, &builder, 0);
    return bk_operand(f, bk_built_value(f, &builder, entity->type));
}

bk_value bk_case_value(bk_coder *f, const bk_type *type, int32_t index, const bk_node *call) {
    const bk_case *chosen = &type->cases[index];
    bk_builder builder = bk_begin_building(f, type->words);
    builder.words[0] = index;
    bk_build_arguments(
        f, call, (bk_parameters){chosen->name, chosen->fields, chosen->field_count, NULL, NULL},
        &builder, 0);
    return bk_built_value(f, &builder, type);
}

bool bk_check_argument_count(bk_coder *f, const bk_node *call, uint32_t count) {
    for (uint32_t i = 0; i < call->list.count; i++) {
        if (!call->list.items[i]->name) continue;
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, call->list.items[i], NULL,
                 "`%s` takes its arguments by position", call->a->name);
        return false;
    }
    if (call->list.count == count) return true;
    BK_ERROR(f, BK_E_BAD_ARGUMENTS, call, NULL, "`%s` takes %u argument%s, not %u", call->a->name,
             count, count == 1 ? "" : "s", call->list.count);
    return false;
}

bool bk_open_arguments(bk_coder *f, const bk_node *call, bk_value *values, uint32_t count) {
    if (!bk_check_argument_count(f, call, count)) return false;
    bool fine = true;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = bk_open_expression(f, call->list.items[i]->a, NULL);
        for (uint32_t later = i + 1; later < count; later++)
            values[i] = bk_left_operand(f, values[i], call->list.items[later]);
        fine &= !bk_failed(values[i]);
    }
    f->at = call->at;
    return fine;
}

bool bk_plain_arguments(bk_coder *f, const bk_node *call, bk_value *values, uint32_t count) {
    if (!bk_open_arguments(f, call, values, count)) return false;
    for (uint32_t i = 0; i < count; i++) values[i] = bk_settle(f, values[i]);
    f->at = call->at;
    return true;
}
