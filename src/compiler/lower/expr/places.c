/* Names and members: with elements.c, the expressions that can be places to assign to. */
#include "compiler/lower/lower.h"

#include <string.h>

bk_local *bk_find_local(const bk_coder *f, const char *name) {
    bk_local *local = f->locals;
    while (local && local->name != name) local = local->outer;
    return local;
}

bk_kind *bk_kind_of(const bk_coder *f, const bk_type *handle) {
    bool named = handle->kind == BK_TYPE_ACTOR || bk_is_bullet(handle);
    return named && handle != &bk_type_none ? f->c->kinds[handle->low] : NULL;
}

static bk_entity *type_entity(bk_coder *f, const bk_node *node) {
    if (node->kind != BK_NODE_NAME && node->kind != BK_NODE_FIRE && node->kind != BK_NODE_IS)
        return NULL;
    const bk_local *local = bk_find_local(f, node->name);
    if (local && (local->bound || node->kind == BK_NODE_NAME))
        return local->bound && local->bound->kind ? local->bound : NULL;
    if (node->kind == BK_NODE_NAME && bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, node))
        return NULL;
    return bk_lookup(f->c, BK_NAMES_TYPE, NULL, node);
}

const bk_type *bk_type_by_name(bk_coder *f, const bk_node *node) {
    bk_entity *entity = type_entity(f, node);
    const bk_type *type = entity ? bk_type_named(f->c, entity) : NULL;
    bk_index_entity_use(f, node, entity);
    return type;
}

bk_kind *bk_kind_by_name(bk_coder *f, const bk_node *node) {
    const bk_entity *entity = type_entity(f, node);
    bk_index_entity_use(f, node, entity);
    return entity ? entity->kind : NULL;
}

bk_value bk_state_value(bk_coder *f, bk_entity *variable) {
    const bk_type *type = bk_variable_type(f->c, variable);
    bk_value value = bk_direct(type, variable->operand);
    value.access = BK_ACCESS_STATE;
    value.root = variable;
    value.origin = variable->node;
    value.variable = variable->variable;
    value.cosmetic = variable->cosmetic;
    value.holder = variable->owner ? BK_SELF(BK_ACTOR_HANDLE) : BK_OPERAND(BK_SPACE_CONST, 0);
    return value;
}

/* Records what a node's name means, and passes its value on. */
static bk_value indexed(bk_coder *f, const bk_node *node, const bk_node *declaration,
                        bk_value value) {
    bk_index_use(f, node, declaration, value.type);
    if (!value.turns) bk_note_angle_stored(f, declaration, value);
    value.origin = declaration;
    return value;
}

static bk_value permit_reading(bk_coder *f, bk_value value, const bk_node *node) {
    bk_permission right = value.cosmetic ? BK_MAY_READ_LOOKS : BK_MAY_READ;
    if (f->mode == BK_MODE_TYPES_ONLY || bk_mode_allows(f->mode, right)) return value;
    bk_permit(f, node, right,
              BK_FORMAT(f, "read `%s`%s", node->name, value.cosmetic ? ", which is cosmetic" : ""));
    return bk_no_value();
}

bk_value bk_pos_of(bk_coder *f, const bk_kind *kind, bk_realm realm) {
    bk_value value = bk_state_value(f, f->c->pos);
    value.cosmetic = realm == BK_REALM_LOOKS;
    value.variable = (kind ? kind : f->c->script)->pos_variable;
    return value;
}

bk_value bk_own_pos(bk_coder *f, const bk_node *node) {
    if (f->bullet) return bk_bullet_value_named(f, f->bullet, f->instance->kind, "pos", true);
    if (!bk_permit_self(f, node, "`pos`") || !bk_permit(f, node, BK_MAY_READ, "read `pos`"))
        return bk_no_value();
    return bk_pos_of(f, f->instance->kind, f->instance->realm);
}

static bk_value kind_value(bk_coder *f, bk_kind *kind, const bk_node *node) {
    if (kind->realm == BK_REALM_BULLET)
        return bk_constant(f, &bk_type_bullets, (int32_t)kind->bullets);
    bk_value value = bk_temporary(f, &kind->handle);
    value.cosmetic = kind->realm == BK_REALM_LOOKS;
    bk_emit(f, BK_OP_FIRST, value.operand, 0, bk_types_of(&kind->handle));
    return permit_reading(f, value, node);
}

/* Lists the cases of an enum that has few; else NULL. */
static const char *cases_hint(bk_coder *f, const bk_type *wanted) {
    enum { MOST_LISTED = 10 };
    if (!wanted || wanted->case_count == 0 || wanted->case_count > MOST_LISTED) return NULL;
    const char *hint = BK_FORMAT(f, "`%s` is one of %s", wanted->name, wanted->cases[0].name);
    for (uint32_t i = 1; i < wanted->case_count; i++)
        hint = BK_FORMAT(f, "%s, %s", hint, wanted->cases[i].name);
    return hint;
}

static bk_value unknown_name(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    if (f->c->sources->error_count >= BK_MAX_ERRORS) return bk_no_value();
    bk_suggestion suggestion = {node->name, NULL, 0};
    for (const bk_local *local = f->locals; local; local = local->outer)
        bk_suggest(&suggestion, local->name);
    for (uint32_t i = 0; wanted && i < wanted->case_count; i++)
        bk_suggest(&suggestion, wanted->cases[i].name);
    bk_suggest(&suggestion, "pos");
    bk_suggest_names(f->c, &suggestion, BK_NAMES_VALUE, f->scope_kind, false);
    bk_suggest_names(f->c, &suggestion, BK_NAMES_TYPE, NULL, false);
    const char *hint = bk_suggestion_hint(f->c->sources, &suggestion);
    const bk_entity *code = bk_lookup(f->c, BK_NAMES_CODE, f->scope_kind, node);
    if (bk_is_act(code)) {
        BK_ERROR(f, BK_E_NO_VALUE, node,
                 f->no_waiting ? "to keep a choice of acts, keep an enum and `match` on it"
                               : BK_FORMAT(f, "call it: `%s()`", node->name),
                 "`%s` is an act, not a value", node->name);
        return bk_no_value();
    }
    if (code) {
        BK_ERROR(f, BK_E_NO_VALUE, node, BK_FORMAT(f, "call it: `%s()`", node->name),
                 "`%s` is a function, not a value", node->name);
        return bk_no_value();
    }
    for (uint32_t i = 0; i < f->c->entities.count; i++) {
        bk_entity *other = f->c->entities.items[i];
        if (other->node->kind == BK_NODE_ENUM && bk_find_case(other->type, node->name) >= 0)
            hint = BK_FORMAT(f, "did you mean `%s.%s`?", other->name, node->name);
        if (other->name == node->name && other->owner && other->node->kind == BK_NODE_VARIABLE &&
            !hint)
            hint =
                BK_FORMAT(f, "`%s` has one: write `%s.%s`, or move this into `extend %s { }`",
                          other->owner->name, other->owner->name, node->name, other->owner->name);
    }
    const char *unseen = bk_visibility_hint(f->c, node);
    if (unseen) hint = unseen;
    if (!hint) hint = bk_library_hint(f->c, BK_NAMES_VALUE, node->name);
    if (!hint) hint = bk_library_hint(f->c, BK_NAMES_TYPE, node->name);
    if (!hint) hint = cases_hint(f, wanted);
    if (bk_type_by_name(f, node))
        BK_ERROR(f, BK_E_NO_VALUE, node, NULL, "`%s` is a type, not a value", node->name);
    else
        BK_ERROR(f, BK_E_UNKNOWN_NAME, node, hint, "there is nothing named `%s`", node->name);
    return bk_no_value();
}

static bk_value entity_value(bk_coder *f, bk_entity *entity, const bk_node *node) {
    if (entity->node->kind == BK_NODE_CONST) return bk_constant_of(f->c, entity, f->scope_kind);
    BK_ADD(f->c, f->instance->mentions) = entity;
    if (entity->owner && entity->owner->realm == BK_REALM_BULLET && f->bullet)
        return permit_reading(f, bk_bullet_variable(f, f->bullet, f->instance->kind, entity, node),
                              node);
    return permit_reading(f, bk_state_value(f, entity), node);
}

bk_value bk_name_value(bk_coder *f, const bk_node *node, const bk_type *wanted) {
    const bk_local *local = bk_find_local(f, node->name);
    int32_t as_case = bk_find_case(wanted, node->name);
    /* A case wins over a variable of its name, unless that is of the wanted type too. */
    if (local && !local->bound && (as_case < 0 || local->value.type == wanted))
        return indexed(f, node, local->declaration, local->value);
    bk_entity *entity = local ? NULL : bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, node);
    if (entity && as_case >= 0 && !entity->resolving) {
        const bk_node *type = entity->node->type;
        bool same = entity->node->kind == BK_NODE_VARIABLE
                        ? bk_variable_type(f->c, entity) == wanted
                        : type && type->name == wanted->name && entity->node->a != node;
        if (same) as_case = -1;
    }
    if (as_case >= 0)
        return indexed(f, node, wanted->cases[as_case].declaration,
                       bk_case_value(f, wanted, as_case, node));
    bk_value of_bullet =
        f->bullet && !(entity && entity->owner)
            ? bk_bullet_value_named(f, f->bullet, f->instance->kind, node->name, true)
            : bk_no_value();
    if (!bk_failed(of_bullet)) return indexed(f, node, NULL, permit_reading(f, of_bullet, node));
    if (entity) return indexed(f, node, entity->node, entity_value(f, entity, node));
    if (node->name == f->c->pos->name) return indexed(f, node, NULL, bk_own_pos(f, node));
    bk_kind *kind = bk_kind_by_name(f, node);
    if (kind) return kind_value(f, kind, node);
    if (f->bullet && !local)
        of_bullet = bk_bullet_value_named(f, f->bullet, f->instance->kind, node->name, false);
    if (!bk_failed(of_bullet)) return indexed(f, node, NULL, permit_reading(f, of_bullet, node));
    if (!local) return unknown_name(f, node, wanted);
    if (f->mode != BK_MODE_TYPES_ONLY)
        BK_ERROR(f, BK_E_NO_VALUE, node, "call it, or pass it on", "`%s` is not a value",
                 node->name);
    return bk_no_value();
}

bk_value bk_through_handle(bk_coder *f, bk_value value, uint32_t holder) {
    value.holder = holder;
    uint32_t address = bk_frame_space(f, 1);
    bk_opcode op =
        BK_SPACE_OF(value.operand) == BK_SPACE_LOOK_SELF ? BK_OP_LOOK_FIELD : BK_OP_FIELD;
    bk_emit(f, op, address, value.holder, BK_OFFSET_OF(value.operand))->accessed = value.variable;
    bk_extent field = {.first = BK_OPERAND(op == BK_OP_FIELD ? BK_SPACE_SELF : BK_SPACE_LOOK_SELF,
                                           BK_OFFSET_OF(value.operand)),
                       .through_handle = true};
    value.where = bk_state_fact(f, (bk_stated_fact){.extent = field});
    value.form = BK_FORM_IN_HEAP;
    value.operand = address;
    return value;
}

static bk_value actor_member(bk_coder *f, bk_value handle, bk_kind *kind, const bk_node *node) {
    bk_entity *member = bk_member_for(f->c, BK_NAMES_VALUE, kind, node);
    if (member && member->node->kind == BK_NODE_CONST) {
        if (kind->family == 1 || handle.operand == BK_SELF(BK_ACTOR_HANDLE))
            return indexed(f, node, member->node, bk_constant_of(f->c, member, kind));
        BK_ERROR(f, BK_E_NOT_CONSTANT, node, "give it through a `fn`, or make it a `var`",
                 "the constant `%s` may differ among the kinds of `%s`", node->name, kind->name);
        return bk_no_value();
    }
    if (!member && node->name != f->c->pos->name) {
        bk_suggestion suggestion = {node->name, NULL, 0};
        bk_suggest(&suggestion, "pos");
        bk_suggest_names(f->c, &suggestion, BK_NAMES_VALUE, kind, true);
        const char *unseen = bk_visibility_hint(f->c, node);
        bool callable = bk_member_for(f->c, BK_NAMES_CODE, kind, node);
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node,
                 callable ? BK_FORMAT(f, "call it: `%s()`", node->name)
                 : unseen ? unseen
                          : bk_suggestion_hint(f->c->sources, &suggestion),
                 "`%s` has no variable named `%s`", kind->name, node->name);
        return bk_no_value();
    }
    bk_value value = member ? bk_state_value(f, member) : bk_pos_of(f, kind, kind->realm);
    value = indexed(f, node, member ? member->node : NULL, value);
    if (handle.form == BK_FORM_DIRECT && handle.operand == BK_SELF(BK_ACTOR_HANDLE))
        return permit_reading(f, value, node);
    uint32_t holder = bk_operand(f, handle);
    f->at = node->at;
    value = bk_through_handle(f, value, holder);
    return permit_reading(f, value, node);
}

uint32_t bk_holder_at_risk(bk_coder *f, bk_value place, const bk_node *next) {
    bool another = place.form == BK_FORM_IN_HEAP && place.root &&
                   (place.root->owner || place.root == f->c->pos) &&
                   BK_SPACE_OF(place.holder) != BK_SPACE_CONST &&
                   place.holder != BK_SELF(BK_ACTOR_HANDLE);
    if (!another || !bk_may_call(f, next)) return 0;
    return bk_load_value(f, bk_direct(&bk_type_int, place.holder), true).operand;
}

void bk_require_alive(bk_coder *f, uint32_t handle) {
    if (!handle) return;
    bk_label alive = bk_new_label(f);
    bk_value live =
        bk_live_handle(f, bk_direct(&bk_type_int, handle), bk_range(0, f->c->kind_count));
    bk_emit(f, BK_OP_JUMP_NE, live.operand, bk_constant_operand(f, 0), alive);
    bk_emit(f, BK_OP_FAULT, BK_FAULT_GONE, 0, 0);
    bk_place_label(f, alive);
}

static bk_value unknown_field(bk_coder *f, const bk_type *type, const bk_node *node,
                              const char *what) {
    bk_suggestion suggestion = {node->name, NULL, 0};
    for (uint32_t i = 0; i < type->field_count; i++) bk_suggest(&suggestion, type->fields[i].name);
    for (uint32_t i = 0; i < type->case_count; i++) bk_suggest(&suggestion, type->cases[i].name);
    const char *hint = bk_suggestion_hint(f->c->sources, &suggestion);
    if (type == &bk_type_bullets) hint = "that is a kind; `for b in KIND` visits its bullets";
    if (type->kind == BK_TYPE_ENUM && *what == 'f') hint = "`match` gives a case's fields";
    if (type->element) hint = "`len(x)` is its length";
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node, hint, "`%s` has no %s named `%s`", type->name, what,
             node->name);
    return bk_no_value();
}

int32_t bk_require_case(bk_coder *f, const bk_type *type, const bk_node *node) {
    int32_t index = bk_find_case(type, node->name);
    if (index < 0)
        unknown_field(f, type, node, "case");
    else
        bk_index_use(f, node, type->cases[index].declaration, type);
    return index;
}

bk_value bk_member_value(bk_coder *f, const bk_node *node) {
    const bk_type *named = bk_type_by_name(f, node->a);
    if (named && named->kind == BK_TYPE_ENUM) {
        int32_t index = bk_require_case(f, named, node);
        return index < 0 ? bk_no_value() : bk_case_value(f, named, index, node);
    }
    /* A kind's name gives that very kind's constants, with no actor needed. */
    bk_kind *kind = named ? bk_kind_of(f, named) : NULL;
    bk_entity *constant = bk_member_for(f->c, BK_NAMES_VALUE, kind, node);
    if (kind && constant && constant->node->kind == BK_NODE_CONST && constant->node->a &&
        !kind->abstract)
        return indexed(f, node, constant->node, bk_constant_of(f->c, constant, kind));

    bk_value whole = bk_read_owner(f, node);
    if (bk_failed(whole)) return whole;
    kind = bk_kind_of(f, whole.type);
    if (kind && kind->realm != BK_REALM_BULLET) return actor_member(f, whole, kind, node);
    if (kind) return bk_bullet_member(f, whole, node);
    const bk_field *field = bk_find_field(whole.type->fields, whole.type->field_count, node->name);
    if (field)
        return indexed(f, node, field->declaration, bk_part(whole, field->type, field->offset));
    if (whole.type == &bk_type_vec3 && !strcmp(node->name, "xy"))
        return indexed(f, node, NULL, bk_part(whole, &bk_type_vec2, 0));
    return unknown_field(f, whole.type, node, "field");
}
