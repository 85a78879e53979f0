/* A bullet's values and variables as places, and its two types. */
#include "compiler/lower/lower.h"

#include <string.h>

bk_value bk_int_in_place(uint32_t operand) {
    bk_value word = bk_direct(&bk_type_int, operand);
    word.access = BK_ACCESS_FIXED;
    return word;
}

/* Keeps the place for small_runtime.c to show. One in the library would not help the user. */
static void note_not_plain(bk_coder *f, bk_kind *kind) {
    if (!kind->outgrows_plain.line && !f->c->sources->files[f->at.file].standard)
        kind->outgrows_plain = f->at;
}

void bk_need_columns(bk_coder *f, const bk_kind *kind, uint32_t flags) {
    for (uint32_t i = 0; kind && f->mode != BK_MODE_TYPES_ONLY && i < kind->family; i++) {
        f->c->kinds[kind->index + i]->bullet.flags |= flags;
        note_not_plain(f, f->c->kinds[kind->index + i]);
    }
}

void bk_hash_in_full(bk_coder *f, const bk_kind *kind) {
    if (f->mode == BK_MODE_RULES) bk_need_columns(f, kind, BK_BULLET_HASHED_IN_FULL);
}

void bk_need_extras(bk_coder *f, const bk_kind *kind, uint32_t wanted, uint32_t flags) {
    /* A script of release 0.1 can come to need these two. */
    if (flags || wanted & ~(BK_EXTRA_BIT(BK_EXTRA_ID) | BK_EXTRA_BIT(BK_EXTRA_VARIABLES)))
        bk_hash_in_full(f, kind);
    for (uint32_t i = 0; kind && f->mode != BK_MODE_TYPES_ONLY && i < kind->family; i++) {
        f->c->kinds[kind->index + i]->extras.wanted |= wanted;
        f->c->kinds[kind->index + i]->extras.flags |= flags;
        if (flags || wanted & ~BK_EXTRA_BIT(BK_EXTRA_VARIABLES))
            note_not_plain(f, f->c->kinds[kind->index + i]);
    }
}

/* ---- Names ---- */

#define EXTRA(name) (BK_VALUE_EXTRAS + BK_EXTRA_##name)

static const struct {
    const char *name;
    const bk_type *type; /* NULL for the prelude's `Edges` */
    uint32_t first;
} built_in[] = {
    {"pos", &bk_type_vec2, BK_BULLET_X},      {"angle", &bk_type_angle, BK_BULLET_ANGLE},
    {"speed", &bk_type_num, BK_BULLET_SPEED}, {"drift", &bk_type_vec2, BK_BULLET_DRIFT_X},
    {"age", &bk_type_int, BK_BULLET_AGE},     {"velocity", &bk_type_vec2, BK_VALUE_VELOCITY},
    {"radius", &bk_type_num, EXTRA(RADIUS)},  {"length", &bk_type_num, EXTRA(LENGTH)},
    {"warn", &bk_type_int, EXTRA(WARN)},      {"life", &bk_type_int, EXTRA(LIFE)},
    {"color", &bk_type_int, EXTRA(COLOR)},    {"drag", &bk_type_num, EXTRA(DRAG)},
    {"cruise", &bk_type_num, EXTRA(CRUISE)},  {"orbit", &bk_type_angle, EXTRA(ORBIT)},
    {"reach", &bk_type_num, EXTRA(REACH)},    {"homing", &bk_type_angle, EXTRA(HOMING)},
    {"bounce", NULL, EXTRA(BOUNCE)},          {"wrap", NULL, EXTRA(WRAP)},
    {"bounces", &bk_type_int, EXTRA(BOUNCES)}};

static bk_value words_of_bullet(const bk_type *type, uint32_t row, bk_kind *kind, uint32_t first) {
    bk_value value = bk_direct(type, row);
    bool worked_out = first == BK_BULLET_AGE || first == BK_VALUE_VELOCITY;
    value.form = BK_FORM_OF_BULLET;
    value.offset = first;
    value.access = worked_out ? BK_ACCESS_FIXED : BK_ACCESS_STATE;
    value.bullet = kind;
    return value;
}

bk_value bk_bullet_value_named(bk_coder *f, uint32_t row, bk_kind *kind, const char *name,
                               bool original) {
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        if (original && built_in[i].first > BK_BULLET_AGE) break;
        if (strcmp(name, built_in[i].name) != 0) continue;
        const bk_type *type = built_in[i].type ? built_in[i].type : bk_prelude_type(f->c, "Edges");
        return words_of_bullet(type, row, kind, built_in[i].first);
    }
    if (original || !kind || kind->extras.shape != BK_SHAPE_CURVE || strcmp(name, "points") != 0)
        return bk_no_value();
    return words_of_bullet(bk_array_type(f->c, &bk_type_vec2, kind->extras.point_count, kind->at),
                           row, kind, BK_VALUE_POINTS);
}

static bk_value variable_columns(bk_coder *f, uint32_t row, bk_kind *kind, bk_entity *variable) {
    bk_value value = words_of_bullet(bk_variable_type(f->c, variable), row, kind,
                                     BK_VALUE_VARIABLES + variable->column);
    value.root = variable;
    value.variable = variable->variable;
    return value;
}

bk_value bk_bullet_variable(bk_coder *f, uint32_t row, bk_kind *kind, bk_entity *variable,
                            const bk_node *node) {
    if (row == BK_SELF(BK_ACTOR_BULLET)) return bk_state_value(f, variable);
    if (bk_has_columns(f->c, variable)) return variable_columns(f, row, kind, variable);
    BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node, NULL,
             "`%s` belongs to imported BulletML, and only the bullet's own acts can use it",
             variable->name);
    return bk_no_value();
}

/* ---- Rows and handles ---- */

bk_value bk_row_of_handle(bk_coder *f, bk_value handle) {
    if (handle.form == BK_FORM_CONSTANT) return bk_constant(f, &bk_type_int, -1);
    return bk_call_native(f, BK_NATIVE_bullet_find, &bk_type_int, &handle, 1);
}

bk_value bk_handle_of_row(bk_coder *f, bk_value row) {
    bk_kind *kind = bk_kind_of(f, row.type);
    const bk_value args[] = {row, bk_constant(f, &bk_type_int, EXTRA(ID))};
    bk_need_extras(f, kind, BK_EXTRA_BIT(BK_EXTRA_ID), 0);
    return bk_call_native(f, BK_NATIVE_extra_get, &kind->handle, args, 2);
}

uint32_t bk_bullet_row(bk_coder *f, bk_value bullet, bk_label gone, const bk_node *node) {
    if (bullet.type->kind == BK_TYPE_BULLET_ROW) return bk_operand(f, bullet);
    f->at = node->at;
    uint32_t row = bk_operand(f, bk_row_of_handle(f, bullet));
    if (gone) {
        bk_emit(f, BK_OP_JUMP_LT, row, bk_constant_operand(f, 0), gone);
        return row;
    }
    bk_label alive = bk_new_label(f);
    bk_emit(f, BK_OP_JUMP_LE, bk_constant_operand(f, 0), row, alive);
    bk_emit(f, BK_OP_FAULT, BK_FAULT_GONE, BK_GONE_BULLET, 0);
    bk_place_label(f, alive);
    return row;
}

static uint32_t first_row_of(bk_coder *f, uint32_t index) {
    return bk_constant_operand(f, (int32_t)(index << BK_ROW_BITS));
}

void bk_jump_unless_of_kind(bk_coder *f, uint32_t row, const bk_kind *kind, bk_label label) {
    uint32_t first = BK_RANGE_FIRST(kind->bullets);
    bk_emit(f, BK_OP_JUMP_LT, row, first_row_of(f, first), label);
    bk_emit(f, BK_OP_JUMP_LE, first_row_of(f, first + BK_RANGE_COUNT(kind->bullets)), row, label);
}

bk_value bk_cast_bullet(bk_coder *f, bk_value bullet, bk_kind *kind, const bk_node *node) {
    bk_label other = bk_new_label(f);
    bullet = bk_load_value(f, bullet, false);
    bk_value handle = bk_temporary(f, &kind->handle);
    bk_emit_copy(f, handle.operand, bk_constant_operand(f, 0), 1);
    uint32_t row = bk_bullet_row(f, bullet, other, node);
    bk_jump_unless_of_kind(f, row, kind, other);
    bk_move(f, handle.operand, bk_handle_of_row(f, bk_retype(bk_int_in_place(row), &kind->row)));
    bk_place_label(f, other);
    return handle;
}

void bk_for_kind_of_row(bk_coder *f, uint32_t row, const bk_kind *family,
                        void (*each)(bk_coder *f, bk_kind *kind, const void *context),
                        const void *context) {
    bk_label end = bk_new_label(f);
    uint32_t left = BK_RANGE_COUNT(family->bullets);
    for (uint32_t i = 0; i < family->family; i++) {
        bk_kind *kind = f->c->kinds[family->index + i];
        if (kind->abstract) continue;
        bk_label next = bk_new_label(f);
        uint32_t after = first_row_of(f, BK_RANGE_FIRST(kind->bullets) + 1);
        if (--left > 0) bk_emit(f, BK_OP_JUMP_LE, after, row, next);
        each(f, kind, context);
        if (left > 0) bk_emit_jump(f, end);
        bk_place_label(f, next);
    }
    bk_place_label(f, end);
}

/* ---- Members ---- */

typedef struct wanted_constant {
    const bk_node *node;
    bk_value result;
} wanted_constant;

static void give_constant(bk_coder *f, bk_kind *kind, const void *context) {
    const wanted_constant *wanted = context;
    bk_entity *constant = bk_member_for(f->c, BK_NAMES_VALUE, kind, wanted->node);
    bk_move(f, wanted->result.operand,
            bk_convert(f, bk_constant_of(f->c, constant, kind), wanted->result.type, wanted->node));
}

static bk_value member_constant(bk_coder *f, bk_value bullet, bk_entity *constant,
                                const bk_node *node) {
    bk_kind *kind = bk_kind_of(f, bullet.type);
    bk_value own = bk_constant_of(f->c, constant, kind);
    if (kind->family == 1 || bk_failed(own)) return own;
    uint32_t row = bk_bullet_row(f, bullet, 0, node);
    wanted_constant wanted = {node, bk_temporary(f, own.type)};
    bk_for_kind_of_row(f, row, kind, give_constant, &wanted);
    return wanted.result;
}

static bk_value unknown_member(bk_coder *f, const bk_kind *kind, const bk_node *node) {
    bk_suggestion suggestion = {node->name, NULL, 0};
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
        bk_suggest(&suggestion, built_in[i].name);
    bk_suggest_names(f->c, &suggestion, BK_NAMES_VALUE, kind, true);
    const char *hint = bk_visibility_hint(f->c, node);
    if (bk_member_for(f->c, BK_NAMES_CODE, kind, node))
        hint = BK_FORMAT(f, "call it: `%s()`", node->name);
    if (!strcmp(node->name, "points"))
        hint = "only a `shape: curve` has them; `point_at(share)` follows any shape";
    if (!hint) hint = bk_suggestion_hint(f->c->sources, &suggestion);
    if (!hint) hint = "a bullet has its variables, and values such as pos, angle, speed and age";
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, node, hint, "`%s` has no field named `%s`", kind->name,
             node->name);
    return bk_no_value();
}

/* An assignment is skipped if a bullet on the way to its place is gone. */
static bk_label label_if_assigned(bk_coder *f, const bk_node *node) {
    const bk_node *part = f->assigning;
    while (part && part != node && (part->kind == BK_NODE_MEMBER || part->kind == BK_NODE_INDEX))
        part = part->a;
    if (part != node) return 0;
    if (!f->after_assigning) f->after_assigning = bk_new_label(f);
    return f->after_assigning;
}

bk_value bk_bullet_member(bk_coder *f, bk_value bullet, const bk_node *node) {
    bk_kind *kind = bk_kind_of(f, bullet.type);
    bool original = !bk_failed(bk_bullet_value_named(f, 0, kind, node->name, true));
    bk_entity *member = original ? NULL : bk_member_for(f->c, BK_NAMES_VALUE, kind, node);
    bk_value value;
    if (member && member->node->kind == BK_NODE_CONST) {
        value = member_constant(f, bullet, member, node);
    } else {
        uint32_t row = bk_bullet_row(f, bullet, label_if_assigned(f, node), node);
        value = member ? bk_bullet_variable(f, row, kind, member, node)
                       : bk_bullet_value_named(f, row, kind, node->name, false);
        if (!member && bk_failed(value)) return unknown_member(f, kind, node);
        if (member) bk_hash_in_full(f, kind);
    }
    bk_index_use(f, node, member ? member->node : NULL, value.type);
    return value;
}

/* ---- Reading and writing ---- */

/* Runs `get` or `set` of the family that serves a place, on one of its words. */
static bk_value access_word(bk_coder *f, bk_value place, uint32_t word, const bk_value *stored) {
    static const bk_native natives[][2] = {{BK_NATIVE_bullet_get, BK_NATIVE_bullet_set},
                                           {BK_NATIVE_extra_get, BK_NATIVE_extra_set},
                                           {BK_NATIVE_variable_get, BK_NATIVE_variable_set}};
    int family = place.offset >= BK_VALUE_VARIABLES ? 2 : place.offset > BK_BULLET_AGE;
    int32_t number = (int32_t)(place.offset + word - (family == 2 ? BK_VALUE_VARIABLES : 0));
    bk_value args[3] = {bk_int_in_place(place.operand), bk_constant(f, &bk_type_int, number)};
    if (place.moved_on)
        args[1] = bk_operate(f, BK_OP_ADD, &bk_type_int, bk_int_in_place(place.moved_on), args[1]);
    /* Building the arguments must not take over the sum's instruction, as others follow it. */
    args[1] = bk_reusable(args[1]);
    if (stored) args[2] = bk_part(*stored, &bk_type_int, word);
    return bk_call_native(f, natives[family][stored != NULL], stored ? &bk_type_void : &bk_type_int,
                          args, stored ? 3 : 2);
}

void bk_read_bullet(bk_coder *f, uint32_t to, bk_value value) {
    /* That column changes the order of a kind's rows, so looks and bots must not add it. */
    if (value.offset == EXTRA(REACH) && (f->mode == BK_MODE_RULES || f->mode == BK_MODE_INVARIANT))
        bk_need_extras(f, value.bullet, BK_EXTRA_BIT(BK_EXTRA_REACH), 0);
    if (value.root && f->mode != BK_MODE_TYPES_ONLY) ((bk_entity *)value.root)->used = true;
    for (uint32_t i = 0, top = f->top; i < value.type->words; i++) {
        bk_move(f, bk_operand_after(to, i), access_word(f, value, i, NULL));
        if (value.offset > BK_BULLET_AGE) f->top = top;
    }
}

static void write_words(bk_coder *f, bk_value place, bk_value value) {
    if (place.offset >= BK_VALUE_VARIABLES)
        bk_need_extras(f, place.bullet, BK_EXTRA_BIT(BK_EXTRA_VARIABLES), 0);
    else if (place.offset >= BK_VALUE_EXTRAS && place.offset < BK_VALUE_POINTS)
        bk_need_extras(f, place.bullet, BK_EXTRA_BIT(place.offset - BK_VALUE_EXTRAS), 0);
    else if (place.offset == BK_BULLET_DRIFT_X || place.offset == BK_BULLET_DRIFT_Y)
        bk_need_columns(f, place.bullet, BK_BULLET_DRIFTS | BK_BULLET_STEERED);
    value = bk_reusable(value);
    for (uint32_t i = 0, top = f->top; i < place.type->words; i++, f->top = top)
        access_word(f, place, i, &value);
}

static bool has_functions(const bk_compiler *c, const bk_kind *family) {
    for (uint32_t i = 0; i < family->family; i++)
        for (const bk_kind *kind = c->kinds[family->index + i]; kind; kind = kind->base)
            for (uint32_t k = 0; k < kind->members.count; k++)
                if (kind->members.items[k]->kind == BK_NODE_FUNCTION) return true;
    return false;
}

/* It is an ordinary store through a handle, so the checker sees it without knowing of columns. */
static void update_actor(bk_coder *f, bk_value place) {
    bk_entity *variable = (bk_entity *)place.root;
    if (f->instance->sets_up_shot || !has_functions(f->c, place.bullet)) return;
    bk_label none = bk_new_label(f);
    bk_value row = bk_int_in_place(place.operand);
    bk_value owner =
        bk_live_handle(f, bk_call_native(f, BK_NATIVE_bullet_owner, &bk_type_int, &row, 1),
                       bk_types_of(&place.bullet->handle));
    bk_emit(f, BK_OP_JUMP_EQ, owner.operand, bk_constant_operand(f, 0), none);
    bk_value whole =
        bk_load_value(f, variable_columns(f, row.operand, place.bullet, variable), true);
    bk_value copy = bk_through_handle(f, bk_state_value(f, variable), owner.operand);
    copy.root = NULL;
    bk_store(f, copy, whole);
    bk_place_label(f, none);
}

/* Moves a bullet along its angle to be so far from its hub. */
static void move_to_reach(bk_coder *f, bk_value place, bk_value reach) {
    bk_value pos = bk_bullet_value_named(f, place.operand, place.bullet, "pos", true);
    bk_value args[] = {bk_bullet_value_named(f, place.operand, place.bullet, "angle", true), place};
    bk_value old_arm = bk_call_native(f, BK_NATIVE_polar, &bk_type_vec2, args, 2);
    bk_value hub = bk_operate_on_axes(f, BK_OP_NUM_SUB, pos, old_arm);
    args[1] = bk_retype(reach, &bk_type_num);
    args[1] = bk_reusable(args[1]);
    bk_value arm = bk_call_native(f, BK_NATIVE_polar, &bk_type_vec2, args, 2);
    bk_write_bullet(f, pos, bk_operate_on_axes(f, BK_OP_NUM_ADD, hub, arm));
}

void bk_write_bullet(bk_coder *f, bk_value place, bk_value value) {
    value = bk_load_value(f, value, true);
    if (place.offset == EXTRA(REACH)) move_to_reach(f, place, value);
    write_words(f, place, value);
    value = bk_reusable(value);
    if (place.operand == BK_SELF(BK_ACTOR_BULLET) && place.offset <= BK_BULLET_Y)
        bk_move(f, BK_SELF(BK_ACTOR_POS + place.offset), value);
    if (place.root) update_actor(f, place);
}

void bk_update_column(bk_coder *f, bk_value place) {
    bk_entity *variable = (bk_entity *)place.root;
    if (!variable || !bk_has_columns(f->c, variable)) return;
    bk_value columns = variable_columns(f, BK_SELF(BK_ACTOR_BULLET), f->instance->kind, variable);
    if (place.form != BK_FORM_DIRECT) place = bk_state_value(f, variable);
    uint32_t word = BK_OFFSET_OF(place.operand) - BK_OFFSET_OF(variable->operand);
    write_words(f, bk_part(columns, place.type, word), place);
}
