/* What a new bullet is given: by its `fire`, by its kind's properties, and as the initial values of
 * its variables. */
#include "bytecode/flow.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/passes.h"

#include <string.h>

static const char *const names[BK_SHOT_VALUE_COUNT] = {
    "radius", "length", "warn",    "life",   "points", "parent", "color",
    "drag",   "cruise", "orbit",   "homing", "bounce", "wrap",   "bounces",
    "reach",  "drift",  "gravity", "target", "delay"};

bk_shot_value bk_shot_value_named(bk_compiler *c, const bk_kind *kind, const bk_node *argument) {
    if (!argument->name) return BK_SHOT_VALUE_COUNT;
    const bk_entity *member = bk_member_for(c, BK_NAMES_VALUE, kind, argument);
    if (member && member->node->kind == BK_NODE_VARIABLE) return BK_SHOT_VALUE_COUNT;
    int which = 0;
    while (which < BK_SHOT_VALUE_COUNT && strcmp(names[which], argument->name) != 0) which++;
    return (bk_shot_value)which;
}

void bk_suggest_shot_values(bk_suggestion *suggestion) {
    for (int which = 0; which < BK_SHOT_VALUE_COUNT; which++) bk_suggest(suggestion, names[which]);
}

static bk_value place_of(bk_coder *f, uint32_t row, bk_kind *kind, bk_shot_value which) {
    return bk_bullet_value_named(f, row, kind, names[which], false);
}

static const bk_type *type_of(bk_coder *f, bk_kind *kind, bk_shot_value which) {
    if (which == BK_SHOT_GRAVITY) return &bk_type_vec2;
    return which == BK_SHOT_DELAY ? &bk_type_int : place_of(f, 0, kind, which).type;
}

bk_value bk_shot_argument(bk_coder *f, bk_kind *kind, bk_shot_value which, const bk_node *node) {
    if (which == BK_SHOT_PARENT || which == BK_SHOT_TARGET)
        return bk_anchor_value(f, node, kind, which == BK_SHOT_PARENT);
    if (which == BK_SHOT_POINTS && kind->extras.shape != BK_SHAPE_CURVE) {
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, node, NULL, "only a `shape: curve` is given its points");
        return bk_no_value();
    }
    bk_value value = bk_expression_as(f, node, type_of(f, kind, which));
    if (which == BK_SHOT_DRAG && value.form == BK_FORM_CONSTANT &&
        (*value.words < 0 || *value.words > BK_NUM(1)))
        BK_ERROR(f, BK_E_OUT_OF_RANGE, node,
                 "it is the share of the gap to `cruise` that goes in each frame",
                 "`drag` must be from 0 to 1");
    return bk_load_value(f, value, true);
}

static void set_extra(bk_coder *f, uint32_t row, bk_extra extra, bk_value value) {
    const bk_value args[] = {bk_int_in_place(row),
                             bk_constant(f, &bk_type_int, (int32_t)(BK_VALUE_EXTRAS + extra)),
                             value};
    bk_call_native(f, BK_NATIVE_extra_set, &bk_type_void, args, 3);
}

static void set_value(bk_coder *f, uint32_t row, bk_kind *kind, bk_shot_value which, bk_value value,
                      const bk_value *over) {
    uint32_t top = f->top;
    if (bk_failed(value)) return;
    bk_hash_in_full(f, kind);
    value = bk_reusable(value);
    if (which == BK_SHOT_PARENT || which == BK_SHOT_TARGET) {
        bk_set_anchor(f, row, kind, which == BK_SHOT_PARENT, value);
    } else if (which == BK_SHOT_DELAY) {
        const bk_value args[] = {bk_int_in_place(row), value};
        bk_need_extras(f, kind, 0, BK_EXTRAS_DELAYED);
        bk_call_native(f, BK_NATIVE_bullet_delay, &bk_type_void, args, 2);
    } else if (which == BK_SHOT_GRAVITY) {
        for (uint32_t axis = 0; axis < 2; axis++)
            bk_change_bullet_by(f, row, kind, BK_BULLET_DRIFT_X + axis,
                                bk_part(value, &bk_type_num, axis),
                                over ? *over : bk_constant(f, &bk_type_int, BK_FOREVER));
    } else {
        bk_store(f, place_of(f, row, kind, which), value);
    }
    f->top = top;
}

/* `reach` has moved the place to fire from already, so it is kept only if there is a column. */
void bk_set_given_values(bk_coder *f, uint32_t row, bk_kind *kind, const bk_shot_values *given,
                         const bk_value *over) {
    for (bk_shot_value which = 0; which < BK_SHOT_VALUE_COUNT; which++) {
        if (!given->given[which]) continue;
        if (which == BK_SHOT_REACH)
            set_extra(f, row, BK_EXTRA_REACH, given->values[which]);
        else
            set_value(f, row, kind, which, given->values[which], over);
    }
}

/* ---- Expressions that a kind gives, which are worked out as its bullet's code ---- */

/* The value of an expression that is plainly a constant; else one whose form is not. */
static bk_value try_constant(bk_compiler *c, bk_kind *kind, const bk_node *node,
                             const bk_type *type) {
    bk_coder trial;
    bk_begin_coder(c, &trial, NULL, kind);
    return bk_expression_as(&trial, node, type);
}

static const bk_node *property_of(bk_compiler *c, const bk_kind *kind, bk_shot_value which) {
    const bk_node *node = bk_find_property(c, kind, bk_intern_name(c, names[which]));
    return node && bk_shot_value_named(c, kind, node) == which ? node : NULL;
}

/* A constant one of these needs no code: a column starts with it. */
static bk_value constant_property(bk_compiler *c, bk_kind *kind, bk_shot_value which) {
    const bk_node *node = which <= BK_SHOT_BOUNCES ? property_of(c, kind, which) : NULL;
    if (!node) return bk_no_value();
    bk_coder trial;
    bk_begin_coder(c, &trial, NULL, kind);
    return bk_shot_argument(&trial, kind, which, node->a);
}

static bool needs_code(bk_compiler *c, bk_kind *kind, bk_shot_value which) {
    return property_of(c, kind, which) &&
           constant_property(c, kind, which).form != BK_FORM_CONSTANT;
}

static bk_value initial_constant(bk_coder *f, bk_kind *kind, bk_entity *variable) {
    const bk_node *node = bk_initial_value_of(f->c, kind, variable);
    const bk_type *type = bk_variable_type(f->c, variable);
    return node ? try_constant(f->c, kind, node, type) : bk_default_value(f, type);
}

bool bk_shot_needs_setting_up(bk_coder *f, bk_kind *kind, bool variables) {
    for (bk_shot_value which = BK_SHOT_COLOR; which < BK_SHOT_VALUE_COUNT; which++)
        if (needs_code(f->c, kind, which)) return true;
    for (const bk_kind *from = kind; variables && from; from = from->base)
        for (uint32_t i = 0; i < from->variables.count; i++)
            if (bk_has_columns(f->c, from->variables.items[i]) &&
                !bk_is_constant_zero(initial_constant(f, kind, from->variables.items[i])))
                return true;
    return false;
}

/* Its arguments are the frames of the `fire`'s `over`, and the bullet. */
static void generate_property(bk_coder *f) {
    bk_kind *kind = f->scope_kind = f->instance->kind;
    const bk_node *node = f->instance->node;
    bk_shot_value which = bk_shot_value_named(f->c, kind, node);
    bk_value over = bk_int_in_place(BK_OPERAND(BK_SPACE_FRAME, 1));
    set_value(f, f->bullet, kind, which, bk_shot_argument(f, kind, which, node->a), &over);
}

static void generate_variable(bk_coder *f) {
    bk_kind *kind = f->scope_kind = f->instance->kind;
    const bk_node *node = f->instance->node;
    bk_value place = bk_bullet_variable(f, f->bullet, kind, f->instance->entity, node);
    f->assigned = place.variable;
    bk_store(f, place, bk_expression_as(f, node, place.type));
}

static void call_set_up(bk_coder *f, uint32_t row, bk_instance wanted, const bk_value *over) {
    uint32_t top = f->top;
    uint32_t frame = bk_frame_space(f, 3);
    wanted.name = wanted.kind->name;
    wanted.realm = BK_REALM_COUNT;
    wanted.argument_words = 2;
    wanted.given_bullet = true;
    bk_move(f, bk_operand_after(frame, 1), over ? *over : bk_constant(f, &bk_type_int, BK_FOREVER));
    bk_emit_copy(f, bk_operand_after(frame, 2), row, 1);
    if (f->mode != BK_MODE_TYPES_ONLY)
        bk_emit_call(f, bk_instance_of(f->c, &wanted), frame, wanted.caller);
    f->top = top;
}

void bk_set_property_values(bk_coder *f, uint32_t row, bk_kind *kind, const bk_shot_values *given,
                            const bk_value *over, const bk_node *node) {
    for (bk_shot_value which = BK_SHOT_COLOR; which < BK_SHOT_VALUE_COUNT; which++) {
        if (given->given[which] || !needs_code(f->c, kind, which)) continue;
        bk_instance wanted = {.node = property_of(f->c, kind, which),
                              .generate = generate_property,
                              .kind = kind,
                              .caller = node};
        call_set_up(f, row, wanted, over);
    }
    if (over && (given->given[BK_SHOT_HOMING] || property_of(f->c, kind, BK_SHOT_HOMING)))
        set_extra(f, row, BK_EXTRA_HOMING_END, *over);
}

static void set_new_variable(bk_coder *f, uint32_t row, bk_kind *kind, bk_entity *variable,
                             bk_value value) {
    bool outer = f->instance->sets_up_shot;
    f->instance->sets_up_shot = true;
    value = bk_reusable(value);
    if (!bk_is_constant_zero(value))
        bk_store(f, bk_bullet_variable(f, row, kind, variable, variable->node), value);
    f->instance->sets_up_shot = outer;
}

static void set_initial_variables(bk_coder *f, uint32_t row, bk_kind *kind, const bk_kind *from,
                                  const bk_entities *supplied, const bk_node *node) {
    if (from->base) set_initial_variables(f, row, kind, from->base, supplied, node);
    for (uint32_t i = 0; i < from->variables.count; i++) {
        bk_entity *variable = from->variables.items[i];
        bool skipped = !bk_has_columns(f->c, variable);
        for (uint32_t k = 0; k < supplied->count; k++) skipped |= supplied->items[k] == variable;
        if (skipped) continue;
        bk_value constant = initial_constant(f, kind, variable);
        if (constant.form == BK_FORM_CONSTANT) set_new_variable(f, row, kind, variable, constant);
        if (constant.form == BK_FORM_CONSTANT || bk_failed(constant)) continue;
        bk_instance wanted = {.node = bk_initial_value_of(f->c, kind, variable),
                              .entity = variable,
                              .generate = generate_variable,
                              .kind = kind,
                              .caller = node,
                              .sets_up_shot = true};
        call_set_up(f, row, wanted, NULL);
    }
}

void bk_set_shot_variables(bk_coder *f, uint32_t row, bk_kind *kind, const bk_entities *supplied,
                           const bk_value *values, const bk_node *node) {
    for (uint32_t i = 0; i < supplied->count; i++)
        if (bk_has_columns(f->c, supplied->items[i]))
            set_new_variable(f, row, kind, supplied->items[i], values[i]);
    set_initial_variables(f, row, kind, kind, supplied, node);
}

/* ---- When all else is compiled ---- */

/* Whether a function draws a random number or changes anything but its own frame and variables. */
static bool has_effects(const bk_compiler *c, bk_instance *instance) {
    if (instance->has_no_effects) return false;
    for (uint32_t i = 1; i < instance->line_count; i++) {
        const bk_instruction *in = &instance->lines[i].code;
        bk_opcode op = BK_OPCODE_OF(in);
        bk_words written = bk_operands_of(in).written;
        const bk_stated_fact *fact = instance->lines[i].fact;
        if (op == BK_OP_CALL ? has_effects(c, c->instances.items[in->c])
            : op == BK_OP_STORE
                ? BK_SPACE_OF(fact->extent.first) != BK_SPACE_FRAME
                : op == BK_OP_RANDOM || op == BK_OP_PICK || op == BK_OP_EMIT || op == BK_OP_FIRE ||
                      op == BK_OP_SHOOT || op == BK_OP_FIRE_ACT ||
                      bk_opcode_is(op, BK_OPCODE_REACHES_OUT) ||
                      (written.count && BK_SPACE_OF(written.operand) == BK_SPACE_GLOBAL))
            return true;
    }
    instance->has_no_effects = true;
    return false;
}

/* In release 0.1, a shot with no act did not work out its variables. So that such a script plays
 * as it did, an initial value with effects still is not, unless something can read it. */
static void skip_unread_initial_value(bk_compiler *c, bk_instance *instance) {
    const bk_entity *variable = instance->entity;
    if (variable->used || instance->kind->extras.wanted & BK_EXTRA_BIT(BK_EXTRA_ID) ||
        !has_effects(c, instance))
        return;
    bk_warning(c->sources, BK_W_UNREAD_INITIAL_VALUE, instance->node->at,
               "if the game reads it, give the kind `tracked: true`",
               "a shot of `%s` with no act leaves `%s` at zero, since no script reads it there",
               instance->kind->name, variable->name);
    instance->lines[1].code = (bk_instruction){BK_OP_RETURN, 0, 0, 0};
    instance->lines[1].fact = NULL;
}

static void settle_extras(bk_compiler *c, bk_kind *kind) {
    bk_extras *extras = &kind->extras;
    bk_coder trial;
    bk_begin_coder(c, &trial, NULL, kind);
    for (bk_shot_value which = BK_SHOT_COLOR; which <= BK_SHOT_BOUNCES; which++) {
        bk_value value = constant_property(c, kind, which);
        if (value.form != BK_FORM_CONSTANT) continue;
        uint32_t number = place_of(&trial, 0, kind, which).offset;
        extras->initial[number - BK_VALUE_EXTRAS] = bk_limit_value(number, *value.words);
        if (which == BK_SHOT_COLOR || which == BK_SHOT_BOUNCES || *value.words == 0) continue;
        extras->wanted |= BK_EXTRA_BIT(number - BK_VALUE_EXTRAS);
        kind->bullet.flags |= BK_BULLET_HASHED_IN_FULL;
    }
    if (extras->shape != BK_SHAPE_CAPSULE || extras->flags & BK_EXTRAS_SWEPT)
        kind->bullet.flags |= BK_BULLET_HASHED_IN_FULL;
    bool aimed = kind->has_target || property_of(c, kind, BK_SHOT_TARGET);
    const bk_node *homes = kind->homes_at ? kind->homes_at : property_of(c, kind, BK_SHOT_HOMING);
    if (homes && kind->is_fired && !aimed)
        bk_error(c->sources, BK_E_MISSING_DEFINITION, homes->at,
                 "give it a `target`, such as `target: player`",
                 "`%s` has `homing`, but nothing to home on", kind->name);
}

/* The kernels read no variable: the checker and the tools find out who reads an input from the
 * instructions. So this hands each variable that is a target to its kinds, as a frame ends. */
static void generate_retargeting(bk_coder *f) {
    bk_compiler *c = f->c;
    for (uint32_t i = 0; i < c->kind_count; i++) {
        const bk_kind *kind = c->kinds[i];
        if (kind->abstract || !kind->target_count) continue;
        uint32_t index = BK_RANGE_FIRST(kind->bullets), top = f->top;
        bk_label none = bk_new_label(f);
        bk_value kinds = bk_constant(f, &bk_type_int, (int32_t)bk_range(index, 1));
        f->at = kind->at;
        bk_value count = bk_call_native(f, BK_NATIVE_count_bullets, &bk_type_int, &kinds, 1);
        bk_emit(f, BK_OP_JUMP_EQ, count.operand, bk_constant_operand(f, 0), none);
        for (uint32_t k = 0; k < kind->target_count; k++) {
            bk_value args[] = {
                bk_constant(f, &bk_type_int, (int32_t)index),
                bk_constant(f, &bk_type_int, (int32_t)BK_OFFSET_OF(kind->targets[k])),
                bk_retype(bk_int_in_place(kind->targets[k]), &bk_type_vec2)};
            bk_call_native(f, BK_NATIVE_retarget, &bk_type_void, args, 3);
        }
        bk_place_label(f, none);
        f->top = top;
    }
    if (c->invariant) bk_emit_call(f, c->invariant, bk_frame_space(f, 1), f->instance->node);
}

void bk_finish_bullets(bk_compiler *c) {
    bool has_targets = false;
    for (uint32_t i = 0; i < c->kind_count; i++) {
        if (c->kinds[i]->realm != BK_REALM_BULLET || c->kinds[i]->abstract) continue;
        settle_extras(c, c->kinds[i]);
        has_targets |= c->kinds[i]->target_count > 0;
    }
    for (uint32_t i = 0; !c->sources->error_count && i < c->instances.count; i++)
        if (c->instances.items[i]->generate == generate_variable)
            skip_unread_initial_value(c, c->instances.items[i]);
    if (!has_targets) return;
    bk_instance wanted = {.name = "(targets)",
                          .node = bk_name_node(c, c->script->name, c->script->at),
                          .generate = generate_retargeting,
                          .mode = BK_MODE_INVARIANT,
                          .realm = BK_REALM_COUNT,
                          .is_entry_point = true};
    bk_instance *last = bk_new_instance(c, &wanted);
    bk_compile_instance(c, last);
    c->invariant = last;
}
