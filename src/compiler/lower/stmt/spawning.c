/* Spawning actors, and giving them and the globals their initial values. */
#include "compiler/lower/lower.h"

void bk_supply_variable(bk_coder *f, bk_kind *kind, const bk_node *argument,
                        bk_supplied_variables *supplies, const char *hint) {
    if (!argument->name) {
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, hint, "this argument needs its name");
        return;
    }
    bool is_pos = argument->name == f->c->pos->name && kind->realm != BK_REALM_BULLET;
    bk_entity *variable = is_pos ? f->c->pos : bk_member_for(f->c, BK_NAMES_VALUE, kind, argument);
    if (!variable || (variable->node && variable->node->kind != BK_NODE_VARIABLE)) {
        bk_suggestion suggestion = {argument->name, NULL, 0};
        if (kind->realm != BK_REALM_BULLET) bk_suggest(&suggestion, "pos");
        bk_suggest_names(f->c, &suggestion, BK_NAMES_VALUE, kind, true);
        BK_ERROR(f, BK_E_UNKNOWN_MEMBER, argument,
                 suggestion.best && !variable ? bk_suggestion_hint(f->c->sources, &suggestion)
                                              : hint,
                 "`%s` has no variable named `%s`", kind->name, argument->name);
        return;
    }
    for (uint32_t i = 0; i < supplies->variables.count; i++)
        if (supplies->variables.items[i] == variable)
            BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, NULL, "`%s` is given twice", argument->name);
    bk_value value =
        bk_load_value(f, bk_expression_as(f, argument->a, bk_variable_type(f->c, variable)), true);
    bk_index_entity_use(f, argument, variable);
    bk_note_angle_stored(f, variable->node, value);
    uint32_t count = supplies->variables.count;
    BK_PUSH(f->c->sources, supplies->values, count) = value;
    BK_ADD(f->c, supplies->variables) = variable;
    supplies->words += variable->type->words;
}

bk_instance *bk_init_of(bk_compiler *c, bk_kind *kind, const bk_supplied_variables *supplies) {
    bool plain = !supplies || !supplies->variables.count;
    if (plain && kind->init) return kind->init;
    bk_instance wanted = {.name = kind->name,
                          .generate = bk_generate_init,
                          .kind = kind,
                          .realm = kind->realm,
                          .mode = bk_mode_of(kind),
                          .on_stack = true,
                          .node = kind->node};
    if (!plain) {
        wanted.bound = supplies->variables;
        wanted.argument_words = supplies->words;
    }
    bk_instance *instance = bk_new_instance(c, &wanted);
    if (plain) kind->init = instance;
    return instance;
}

void bk_initialise(bk_coder *f, bk_kind *kind, uint32_t handle,
                   const bk_supplied_variables *supplies, const bk_node *node) {
    if (f->mode == BK_MODE_TYPES_ONLY) return;
    bk_label none = bk_new_label(f);
    uint32_t top = f->top;
    f->at = node->at;
    bk_emit(f, BK_OP_JUMP_EQ, handle, bk_constant_operand(f, 0), none);
    bk_builder builder = bk_begin_building(f, supplies->words);
    for (uint32_t i = 0, offset = 0; i < supplies->variables.count;
         offset += supplies->variables.items[i++]->type->words)
        bk_build_part(f, &builder, offset, supplies->values[i]);
    uint32_t arguments = bk_built_operand(f, &builder);
    bk_emit_n(f, BK_OP_INVOKE, supplies->words, arguments, handle,
              bk_init_of(f->c, kind, supplies)->index);
    bk_place_label(f, none);
    f->top = top;
}

static bk_kind *kind_to_spawn(bk_coder *f, const bk_node *node) {
    const bk_entity *entity = bk_require_use(f, BK_NAMES_TYPE, NULL, node, "actor");
    bk_kind *kind = entity ? entity->kind : NULL;
    if (entity && (!kind || kind->realm == BK_REALM_BULLET))
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node, kind ? "a bullet is made with `fire`" : NULL,
                 "`%s` is not an actor", node->name);
    else if (kind && kind->abstract)
        BK_ERROR(f, BK_E_ABSTRACT_KIND, node, "spawn one of the kinds that extend it",
                 "`%s` is abstract", node->name);
    else
        return kind;
    return NULL;
}

bk_value bk_spawn_value(bk_coder *f, const bk_node *node) {
    bk_kind *kind = kind_to_spawn(f, node);
    if (!kind) return bk_no_value();
    bool cosmetic = kind->realm == BK_REALM_LOOKS;
    if (!bk_permit(f, node, cosmetic ? BK_MAY_CHANGE_LOOKS : BK_MAY_CONTROL_ACTORS,
                   BK_FORMAT(f,
                             cosmetic && f->mode == BK_MODE_RULES
                                 ? "keep a handle to `%s`, which is cosmetic"
                                 : "spawn `%s`",
                             kind->name)))
        return bk_no_value();
    bk_value handle = bk_temporary(f, &kind->handle);
    if (f->mode == BK_MODE_BOT && node->list.count)
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, node->list.items[0], "set its inputs afterwards",
                 "a bot spawns with no arguments, as a host does");
    bk_supplied_variables supplies = {0};
    for (uint32_t i = 0; i < node->list.count; i++)
        bk_supply_variable(f, kind, node->list.items[i], &supplies,
                           "`spawn` sets variables by name, as in `spawn Imp(pos: at)`");
    f->at = node->at;
    uint32_t how = f->mode == BK_MODE_BOT                  ? BK_SPAWN_AS_HOST
                   : cosmetic || node->flags & BK_FLAG_TRY ? BK_SPAWN_OR_NONE
                                                           : BK_SPAWN_OR_FAULT;
    bk_emit_n(f, BK_OP_SPAWN, how, handle.operand, 0, kind->index);
    if (how != BK_SPAWN_AS_HOST) bk_initialise(f, kind, handle.operand, &supplies, node);
    f->top = BK_OFFSET_OF(handle.operand) + 1;
    return handle;
}

void bk_set_initial_value(bk_coder *f, bk_entity *variable, const bk_node *given,
                          const bk_value *value) {
    bk_value place = bk_state_value(f, variable);
    const bk_node *at = given ? given : variable->node;
    bk_value fallback = value ? *value : given ? bk_no_value() : bk_default_value(f, place.type);
    if (at) f->at = at->at;
    bk_note_angle_stored(f, variable->node, fallback);
    bk_instance *setter = f->instance;
    if (!given) variable->set_by = setter;
    if (bk_is_constant_zero(fallback)) return;
    uint32_t first_line = setter->line_count, first_mention = setter->mentions.count;
    uint32_t top = f->top;
    bool apart = variable->cosmetic && f->mode != BK_MODE_LOOKS;
    bk_looks_block looks = {0};
    if (apart) looks = bk_begin_looks(f, at);
    f->assigned = variable->variable;
    bk_value initial = given ? bk_expression_as(f, given, place.type) : fallback;
    f->assigned = -1;
    if (given) {
        bk_note_angle_stored(f, variable->node, initial);
        bk_warn_of_early_uses(f, given, first_line, first_mention);
        variable->set_by = setter;
        setter->initialiser_has_called |= initial.form != BK_FORM_CONSTANT && bk_may_call(f, given);
    }
    if (!bk_is_constant_zero(initial) || setter->initialiser_has_called)
        bk_store(f, place, initial);
    if (apart) bk_end_looks(f, looks);
    f->top = top;
}

const bk_node *bk_initial_value_of(bk_compiler *c, const bk_kind *kind, const bk_entity *variable) {
    const bk_node *property = bk_is_builtin_property(kind, variable->name)
                                  ? NULL
                                  : bk_find_property(c, kind, variable->name);
    /* It may be meant for another file's private variable of this name. */
    if (property && variable->node && bk_member_for(c, BK_NAMES_VALUE, kind, property) != variable)
        property = NULL;
    return property ? property->a : variable->node ? variable->node->a : NULL;
}

static void initialise_variable(bk_coder *f, bk_entity *variable) {
    const bk_instance *init = f->instance;
    bool supplied = false;
    for (uint32_t i = 0; i < init->bound.count; i++) supplied |= init->bound.items[i] == variable;
    if (bk_is_saved_member(variable) && supplied)
        bk_save_member(f, variable, BK_SELF(BK_ACTOR_HANDLE));
    else if (bk_is_saved_member(variable))
        bk_restore_member(f, variable);
    else if (!supplied)
        bk_set_initial_value(f, variable, bk_initial_value_of(f->c, init->kind, variable), NULL);
}

static void initialise_variables(bk_coder *f, const bk_kind *kind) {
    if (kind->base) initialise_variables(f, kind->base);
    for (uint32_t i = 0; i < kind->variables.count; i++)
        initialise_variable(f, kind->variables.items[i]);
}

bk_node *bk_name_node(bk_compiler *c, const char *name, bk_position at) {
    bk_node *node = BK_NEW(c, bk_node);
    *node = (bk_node){.kind = BK_NODE_NAME, .name = name, .at = at};
    return node;
}

static void start_first_acts(bk_coder *f, bk_kind *kind) {
    bk_entity *main = bk_main_act(f->c, kind);
    for (uint32_t i = 0; i < kind->track_count; i++) {
        const bk_entity *track = kind->tracks[i].entity;
        uint32_t top = f->top;
        if (track->node && track->node->a) {
            bk_start_track(f, i, track->node->a, false);
        } else if (kind->realm == BK_REALM_BOT) {
            bk_instance wanted = {.name = kind->name,
                                  .node = kind->node,
                                  .generate = bk_generate_block,
                                  .kind = kind,
                                  .realm = BK_REALM_BOT,
                                  .mode = BK_MODE_BOT,
                                  .is_act = true};
            bk_instance *act = bk_new_instance(f->c, &wanted);
            BK_ADD(f->c, kind->tracks[i].acts) = act;
            bk_emit(f, BK_OP_START, 0, i, act->index);
        } else if (main && track->name == main->name) {
            bk_node *call = BK_NEW(f->c, bk_node);
            *call = (bk_node){.kind = BK_NODE_CALL,
                              .at = main->node->at,
                              .a = bk_name_node(f->c, main->name, main->node->at)};
            bk_start_track(f, i, call, false);
        }
        f->top = top;
    }
}

void bk_call_blocks(bk_coder *f, const bk_kind *kind, bk_node_kind sort) {
    if (kind->base) bk_call_blocks(f, kind->base, sort);
    for (uint32_t i = 0; i < kind->members.count; i++)
        if (kind->members.items[i]->kind == sort) bk_call_block(f, kind->members.items[i]);
}

void bk_generate_init(bk_coder *f) {
    bk_kind *kind = f->scope_kind = f->instance->kind;
    f->at = kind->at;
    uint32_t argument = BK_OPERAND(BK_SPACE_FRAME, 1);
    for (uint32_t i = 0; i < f->instance->bound.count; i++) {
        bk_entity *variable = f->instance->bound.items[i];
        bk_value value =
            bk_frame_local(f, "(initial value)", variable->type, argument, BK_ACCESS_FIXED);
        bk_set_initial_value(f, variable, NULL, &value);
        argument = bk_operand_after(argument, variable->type->words);
    }
    if (kind->realm != BK_REALM_BULLET) initialise_variable(f, f->c->pos);
    initialise_variables(f, kind);
    if (kind->realm == BK_REALM_BULLET) return;
    start_first_acts(f, kind);
    bk_call_blocks(f, kind, BK_NODE_INIT);
}
