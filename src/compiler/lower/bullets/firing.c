/* `fire`: its arguments, the instruction, and a kind that is picked as the fight runs. */
#include "compiler/lower/lower.h"

#include <string.h>

/* What `fire` takes besides the kind's variables and a bk_shot_value; the first two also by
 * position. */
typedef enum shot_part { ANGLE, SPEED, AT, SPIN, ACCEL, OVER, ACT, PART_COUNT } shot_part;

typedef struct shot {
    bk_kind *kind;
    bk_value parts[ACT];
    bool given[PART_COUNT];
    bk_instance *act;
    bk_builder words; /* kind, x, y, angle, speed, then the act's arguments */
    bk_supplied_variables supplies;
    bk_shot_values values;
} shot;

static const char *const part_names[] = {"angle", "speed", "at", "spin", "accel", "over", "act"};

static shot_part part_named(const bk_node *argument, uint32_t position) {
    if (!argument->name) return position <= SPEED ? (shot_part)position : PART_COUNT;
    int part = 0;
    while (part < PART_COUNT && strcmp(part_names[part], argument->name) != 0) part++;
    return (shot_part)part;
}

static void prepare_act(bk_coder *f, shot *s, const bk_node *call) {
    bk_node bare = {.kind = BK_NODE_CALL, .at = call->at, .a = (bk_node *)call};
    if (call->kind != BK_NODE_CALL) {
        bk_node *kept = BK_NEW(f->c, bk_node);
        *kept = bare;
        call = kept;
    }
    s->act = bk_prepare_act(f, call, s->kind, &s->words, BK_SHOT_WORDS);
}

static void read_shot_value(bk_coder *f, const bk_node *argument, bk_shot_value which, shot *s) {
    if (s->values.given[which])
        BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, NULL, "this is given twice");
    s->values.any = s->values.given[which] = true;
    s->values.values[which] = bk_shot_argument(f, s->kind, which, argument->a);
    if (s->values.values[which].form == BK_FORM_DIRECT)
        s->values.values[which].access = BK_ACCESS_FIXED;
    if (which == BK_SHOT_HOMING && f->mode != BK_MODE_TYPES_ONLY) s->kind->homes_at = argument;
}

static void read_variable(bk_coder *f, const bk_node *argument, shot *s) {
    const char *hint = "`fire` takes angle, speed, at, act, the bullet's variables, and its values "
                       "such as radius and color";
    if (argument->name && !bk_member_for(f->c, BK_NAMES_VALUE, s->kind, argument)) {
        bk_suggestion suggestion = {argument->name, NULL, 0};
        for (int part = 0; part < PART_COUNT; part++) bk_suggest(&suggestion, part_names[part]);
        bk_suggest_shot_values(&suggestion);
        if (suggestion.best) hint = bk_suggestion_hint(f->c->sources, &suggestion);
    }
    bk_supply_variable(f, s->kind, argument, &s->supplies, hint);
}

static void read_shot(bk_coder *f, const bk_node *node, shot *s) {
    static const bk_type *const types[] = {&bk_type_angle, &bk_type_num, &bk_type_vec2,
                                           &bk_type_angle, &bk_type_num, &bk_type_int};
    for (uint32_t i = 0; i < node->list.count; i++) {
        const bk_node *argument = node->list.items[i];
        shot_part part = part_named(argument, i);
        if (part == PART_COUNT) {
            bk_shot_value which = bk_shot_value_named(f->c, s->kind, argument);
            if (which < BK_SHOT_VALUE_COUNT)
                read_shot_value(f, argument, which, s);
            else
                read_variable(f, argument, s);
            continue;
        }
        if (s->given[part]) BK_ERROR(f, BK_E_BAD_ARGUMENTS, argument, NULL, "this is given twice");
        s->given[part] = true;
        if (part == ACT) {
            prepare_act(f, s, argument->a);
            continue;
        }
        s->parts[part] = bk_expression_as(f, argument->a, types[part]);
        for (uint32_t later = i + 1; later < node->list.count; later++)
            s->parts[part] = bk_left_operand(f, s->parts[part], node->list.items[later]);
    }
}

/* A value that will be read more than once, or after other code has run. */
static bk_value lasting(bk_coder *f, bk_value value) {
    value = bk_load_value(f, value, true);
    value = bk_reusable(value);
    return value;
}

static void find_start(bk_coder *f, const bk_node *node, shot *s) {
    const bk_value *values = s->values.values;
    if (!s->given[AT] && s->values.given[BK_SHOT_PARENT] && !bk_failed(values[BK_SHOT_PARENT]))
        s->parts[AT] = bk_part(values[BK_SHOT_PARENT], &bk_type_vec2, BK_ANCHOR_X);
    else if (!s->given[AT])
        s->parts[AT] = bk_own_pos(f, node);
    if (!s->values.given[BK_SHOT_REACH]) return;
    s->parts[ANGLE] = lasting(f, s->parts[ANGLE]);
    const bk_value args[] = {s->parts[ANGLE], values[BK_SHOT_REACH]};
    bk_value arm = bk_call_native(f, BK_NATIVE_polar, &bk_type_vec2, args, 2);
    s->parts[AT] = bk_operate_on_axes(f, BK_OP_NUM_ADD, s->parts[AT], arm);
}

/* Fires with FIRE or FIRE_ACT. Gives the operand of the new row, which that of the act's actor
 * follows. */
static uint32_t emit_fire(bk_coder *f, const bk_node *node, shot *s) {
    if (!s->act) s->words = bk_begin_building(f, BK_SHOT_WORDS);
    uint32_t top = f->top;
    bk_build_part(f, &s->words, 4, s->parts[SPEED]);
    bk_build_part(f, &s->words, 3, s->parts[ANGLE]);
    bk_build_part(f, &s->words, 1, s->parts[AT]);
    s->words.words[0] = (int32_t)BK_RANGE_FIRST(s->kind->bullets);
    uint32_t words = bk_built_operand(f, &s->words);
    f->top = top;
    f->at = node->at;
    if (s->act && f->mode != BK_MODE_TYPES_ONLY) {
        s->kind->bullet.flags |= BK_BULLET_OWNED;
        BK_ADD(f->c, s->kind->tracks[0].acts) = s->act;
        bk_emit_n(f, BK_OP_FIRE_ACT, s->words.count, words, words, s->act->index);
    } else {
        bk_emit_n(f, BK_OP_FIRE, BK_SHOT_WORDS, words, words, 0);
    }
    return words;
}

/* Gives the new bullet in `row` all that FIRE itself does not. */
static void set_up(bk_coder *f, const bk_node *node, shot *s, uint32_t row, bool from_kind) {
    const bk_value *over = s->given[OVER] ? &s->parts[OVER] : NULL;
    bk_label dropped = from_kind ? bk_new_label(f) : 0;
    if (from_kind) bk_emit(f, BK_OP_JUMP_LT, row, bk_constant_operand(f, 0), dropped);
    bk_set_given_values(f, row, s->kind, &s->values, over);
    if (!s->act)
        bk_set_shot_variables(f, row, s->kind, &s->supplies.variables, s->supplies.values, node);
    else if (s->kind->words > BK_ACTOR_HEADER)
        bk_initialise(f, s->kind, bk_operand_after(row, 1), &s->supplies, node);
    bk_set_property_values(f, row, s->kind, &s->values, over, node);
    for (shot_part part = SPIN; part <= ACCEL; part++)
        if (s->given[part])
            bk_change_bullet_by(f, row, s->kind, part == SPIN ? BK_BULLET_ANGLE : BK_BULLET_SPEED,
                                s->parts[part], s->parts[OVER]);
    if (from_kind) bk_place_label(f, dropped);
}

/* Fires one known kind. If `handle` is not 0, that operand gets the bullet, and is 0 beforehand. */
static void fire_kind(bk_coder *f, const bk_node *node, bk_kind *kind, uint32_t handle) {
    shot s = {.kind = kind};
    uint32_t top = f->top;
    s.parts[ANGLE] = bk_constant(f, &bk_type_angle, 0);
    s.parts[SPEED] = bk_constant(f, &bk_type_num, BK_NUM(1));
    s.parts[OVER] = bk_constant(f, &bk_type_int, INT32_MAX);
    if (f->mode != BK_MODE_TYPES_ONLY) kind->is_fired = true;
    read_shot(f, node, &s);
    s.parts[OVER] = bk_reusable(s.parts[OVER]);
    find_start(f, node, &s);
    const bk_entity *main = s.given[ACT] ? NULL : bk_main_act(f->c, kind);
    if (main) prepare_act(f, &s, bk_name_node(f->c, main->name, main->node->at));
    bool from_kind = bk_shot_needs_setting_up(f, kind, !s.act);
    if (!s.act && !s.given[SPIN] && !s.given[ACCEL] && !s.given[OVER] && !s.values.any &&
        !s.supplies.words && !from_kind && !handle) {
        uint32_t angle = bk_operand(f, s.parts[ANGLE]);
        uint32_t speed = bk_operand(f, s.parts[SPEED]);
        uint32_t at = bk_operand(f, s.parts[AT]);
        f->at = node->at;
        bk_emit_n(f, BK_OP_SHOOT, BK_RANGE_FIRST(kind->bullets), angle, speed, at);
    } else {
        bk_label orphan = s.values.given[BK_SHOT_PARENT] ? bk_new_label(f) : 0;
        if (orphan)
            bk_emit(f, BK_OP_JUMP_EQ, bk_operand(f, s.values.values[BK_SHOT_PARENT]),
                    bk_constant_operand(f, BK_ANCHOR_NONE), orphan);
        uint32_t row = emit_fire(f, node, &s);
        set_up(f, node, &s, row, from_kind);
        if (handle)
            bk_move(f, handle, bk_handle_of_row(f, bk_retype(bk_int_in_place(row), &kind->row)));
        if (orphan) bk_place_label(f, orphan);
    }
    f->top = top;
}

/* ---- The kind ---- */

typedef struct kind_choice {
    bk_kind *kinds[BK_MAX_BULLET_KINDS];
    uint32_t count;
    bool failed;
} kind_choice;

static void add_kind(bk_coder *f, kind_choice *choice, bk_kind *kind, const bk_node *node) {
    if (kind->abstract) {
        BK_ERROR(f, BK_E_ABSTRACT_KIND, node, "fire one of the kinds that extend it",
                 "`%s` is abstract", kind->name);
        choice->failed = true;
        return;
    }
    for (uint32_t i = 0; i < choice->count; i++)
        if (choice->kinds[i] == kind) return;
    if (choice->count < BK_MAX_BULLET_KINDS) choice->kinds[choice->count++] = kind;
}

/* Adds the kinds that an expression spells out. Returns whether it can give no other. */
static bool add_spelt_kinds(bk_coder *f, kind_choice *choice, const bk_node *node) {
    if (node->kind == BK_NODE_CONDITIONAL)
        return add_spelt_kinds(f, choice, node->b) && add_spelt_kinds(f, choice, node->c);
    if (node->kind == BK_NODE_INDEX && node->a->kind == BK_NODE_ARRAY) {
        for (uint32_t i = 0; i < node->a->list.count; i++)
            if (!add_spelt_kinds(f, choice, node->a->list.items[i])) return false;
        return true;
    }
    bk_kind *kind = node->kind == BK_NODE_NAME ? bk_kind_by_name(f, node) : NULL;
    if (kind && kind->realm == BK_REALM_BULLET) add_kind(f, choice, kind, node);
    return kind && kind->realm == BK_REALM_BULLET;
}

static bool takes_arguments(bk_coder *f, const bk_node *node, bk_kind *kind) {
    for (uint32_t i = 0; i < node->list.count; i++) {
        const bk_node *argument = node->list.items[i], *act = argument->a;
        shot_part part = part_named(argument, i);
        if (part == ACT && !bk_find_function(f, act->kind == BK_NODE_CALL ? act->a : act, kind))
            return false;
        if (part == PART_COUNT && argument->name &&
            bk_shot_value_named(f->c, kind, argument) == BK_SHOT_VALUE_COUNT &&
            !bk_member_for(f->c, BK_NAMES_VALUE, kind, argument))
            return false;
    }
    return true;
}

/* The others could be in no variable, so they need none of the columns that this `fire` gives. */
static void add_kinds_used_as_values(bk_coder *f, kind_choice *choice, const bk_node *node) {
    bk_find_kinds_used_as_values(f->c);
    for (uint32_t i = 0; i < f->c->kind_count; i++) {
        bk_kind *kind = f->c->kinds[i];
        if (kind->is_value && !kind->abstract && takes_arguments(f, node, kind))
            add_kind(f, choice, kind, node);
    }
    if (choice->count > 0 || f->mode == BK_MODE_TYPES_ONLY) return;
    BK_ERROR(f, BK_E_BAD_ARGUMENTS, node, NULL,
             "no kind of bullet that this could be takes all of these arguments");
    choice->failed = true;
}

static bk_kind *common_base(bk_coder *f, const kind_choice *choice, const bk_node *node) {
    bk_kind *base = choice->kinds[0];
    for (uint32_t i = 1; i < choice->count; i++)
        while (base && !bk_in_range(bk_types_of(&base->handle), choice->kinds[i]->index))
            base = base->base;
    if (!base)
        BK_ERROR(f, BK_E_CANNOT_INFER_TYPE, node, "have them extend one `abstract bullet`",
                 "this handle has no type, since the kinds that may be fired share no base");
    return base;
}

/* Each kind has its own copy of the code, and just one runs. */
static bk_value fire_chosen(bk_coder *f, const bk_node *node, const bk_node *chooser,
                            uint32_t handle) {
    kind_choice choice = {.count = 0};
    bk_value chosen = lasting(f, bk_expression_as(f, chooser, &bk_type_bullets));
    if (bk_failed(chosen)) return chosen;
    bool spelt = add_spelt_kinds(f, &choice, chooser);
    if (!spelt) add_kinds_used_as_values(f, &choice, node);
    if (choice.failed || choice.count == 0) return bk_no_value();
    bk_label end = bk_new_label(f);
    for (uint32_t i = 0; i < choice.count; i++) {
        bk_label next = bk_new_label(f);
        if (!spelt || i + 1 < choice.count)
            bk_emit(f, BK_OP_JUMP_NE, bk_operand(f, chosen),
                    bk_constant_operand(f, (int32_t)choice.kinds[i]->bullets), next);
        fire_kind(f, node, choice.kinds[i], handle);
        bk_emit_jump(f, end);
        bk_place_label(f, next);
    }
    const char *why = "what is fired must be one kind of bullet, and take these arguments";
    f->at = chooser->at;
    bk_emit(f, BK_OP_FAULT, BK_FAULT_ASSERT,
            spelt ? 0 : (uint32_t)bk_text_ref(f->c, bk_intern_name(f->c, why)), 0);
    bk_place_label(f, end);
    if (!handle) return bk_void_value();
    bk_kind *base = common_base(f, &choice, node);
    return base ? bk_direct(&base->handle, handle) : bk_no_value();
}

static void report_not_a_bullet(bk_coder *f, const bk_node *node, const bk_kind *kind) {
    const bk_local *local = bk_find_local(f, node->name);
    if (local || bk_require_use(f, BK_NAMES_TYPE, NULL, node, "bullet"))
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node,
                 local  ? "what is to be fired has the type `bullet`, or else `bullets`"
                 : kind ? "an actor is made with `spawn`"
                        : NULL,
                 "`%s` is not a kind of bullet", node->name);
}

/* The name of a `fire` as an expression, if it is that of a value which holds a kind; else NULL. */
static const bk_node *variable_kind(bk_coder *f, const bk_node *node) {
    if (!bk_find_local(f, node->name) && !bk_lookup(f->c, BK_NAMES_VALUE, f->scope_kind, node))
        return NULL;
    bk_node *name = BK_NEW(f->c, bk_node);
    *name = *node;
    name->kind = BK_NODE_NAME;
    name->list = (bk_nodes){NULL, 0};
    return bk_type_of_expression(f, name) == &bk_type_bullets ? name : NULL;
}

bk_value bk_fire_value(bk_coder *f, const bk_node *node, bool kept) {
    const bk_local *local = node->a ? NULL : bk_find_local(f, node->name);
    if (local && local->bound) bk_index_entity_use(f, node, local->bound);
    if (local && local->bound == &f->c->unbound) return bk_no_value();
    bk_kind *kind = node->a ? NULL : bk_kind_by_name(f, node);
    bool is_bullet = kind && kind->realm == BK_REALM_BULLET;
    const bk_node *chooser = node->a ? node->a : is_bullet ? NULL : variable_kind(f, node);
    kind_choice only = {.count = 0};
    if (is_bullet)
        add_kind(f, &only, kind, node);
    else if (!chooser)
        report_not_a_bullet(f, node, kind);
    if ((!only.count && !chooser) || !bk_permit(f, node, BK_MAY_CHANGE_RULES, "fire"))
        return bk_no_value();
    uint32_t handle = kept ? bk_frame_space(f, 1) : 0, top = f->top;
    if (kept) bk_emit_copy(f, handle, bk_constant_operand(f, 0), 1);
    bk_value result = bk_void_value();
    if (chooser) {
        result = fire_chosen(f, node, chooser, handle);
    } else {
        fire_kind(f, node, kind, handle);
        if (kept) result = bk_direct(&kind->handle, handle);
    }
    f->top = top;
    if (kept) bk_next_line(f); /* the handle has two writers, so neither may be redirected */
    return result;
}
