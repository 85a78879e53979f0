/* Calls on a bullet, messages to bullets, and their parents and targets. */
#include "compiler/lower/lower.h"

#include <string.h>

/* ---- Parents and targets ---- */

static const bk_type anchor_type = {
    .kind = BK_TYPE_STRUCT, .name = "anchor", .words = BK_ANCHOR_COLUMNS};

static void fill_anchor(bk_coder *f, bk_value anchor, bk_anchor_sort sort, bk_value which,
                        bk_value pos) {
    bk_move(f, bk_operand_after(anchor.operand, BK_ANCHOR_X), pos);
    bk_emit_copy(f, bk_operand_after(anchor.operand, BK_ANCHOR_WHICH), bk_operand(f, which), 1);
    bk_emit_copy(f, anchor.operand, bk_constant_operand(f, (int32_t)sort), 1);
}

static void note_target(bk_coder *f, bk_kind *family, uint32_t variable) {
    for (uint32_t i = 0; f->mode != BK_MODE_TYPES_ONLY && i < family->family; i++) {
        bk_kind *kind = f->c->kinds[family->index + i];
        uint32_t known = 0;
        while (known < kind->target_count && kind->targets[known] != variable) known++;
        if (known == kind->target_count)
            BK_PUSH(f->c->sources, kind->targets, kind->target_count) = variable;
    }
}

static void anchor_on_point(bk_coder *f, bk_value anchor, bk_value point, bk_kind *kind,
                            const bk_node *node) {
    bool is_state = point.root && point.access == BK_ACCESS_STATE;
    if (is_state && point.form == BK_FORM_DIRECT && BK_SPACE_OF(point.operand) == BK_SPACE_GLOBAL) {
        note_target(f, kind, point.operand);
        fill_anchor(f, anchor, BK_ANCHOR_VARIABLE,
                    bk_constant(f, &bk_type_int, (int32_t)BK_OFFSET_OF(point.operand)), point);
        return;
    }
    if (is_state || point.form == BK_FORM_OF_BULLET)
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
                 "give the actor or bullet itself; or, to head for where this is now, copy it into "
                 "a `let`",
                 "a target cannot follow this: only an actor, a bullet or a top-level variable");
    fill_anchor(f, anchor, BK_ANCHOR_POINT, bk_constant(f, &bk_type_int, 0), point);
}

bk_value bk_anchor_value(bk_coder *f, const bk_node *node, bk_kind *kind, bool is_parent) {
    bk_value anchor = bk_temporary(f, &anchor_type);
    uint32_t top = f->top;
    bk_value given = bk_expression(f, node, NULL);
    if (bk_failed(given)) return given;
    bk_kind *its_kind = bk_kind_of(f, given.type);
    bk_label gone = bk_new_label(f);
    f->at = node->at;
    if (its_kind) given = bk_load_value(f, given, false);
    if (its_kind || given.type == &bk_type_none)
        bk_emit_n(f, BK_OP_ZERO, BK_ANCHOR_COLUMNS, anchor.operand, 0, 0);
    if (bk_is_bullet(given.type)) {
        bk_value handle =
            bk_int_in_place(bk_operand(f, bk_convert(f, given, &its_kind->handle, node)));
        uint32_t row = bk_bullet_row(f, bk_retype(handle, &its_kind->handle), gone, node);
        fill_anchor(f, anchor, BK_ANCHOR_BULLET, handle,
                    bk_bullet_value_named(f, row, its_kind, "pos", true));
    } else if (its_kind) {
        bk_value live =
            bk_int_in_place(bk_operand(f, bk_live_handle(f, given, bk_types_of(given.type))));
        bk_emit(f, BK_OP_JUMP_EQ, live.operand, bk_constant_operand(f, 0), gone);
        fill_anchor(f, anchor, BK_ANCHOR_ACTOR, live,
                    bk_through_handle(f, bk_pos_of(f, its_kind, its_kind->realm), live.operand));
    } else if (given.type == &bk_type_vec2 && !is_parent) {
        anchor_on_point(f, anchor, given, kind, node);
    } else if (given.type != &bk_type_none) {
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node,
                 given.type == &bk_type_vec2 ? "`at` gives the place to fire from" : NULL,
                 "expected an actor%s, found `%s`",
                 is_parent ? " or a bullet" : ", a bullet or a `vec2`", given.type->name);
    }
    bk_place_label(f, gone);
    f->top = top;
    anchor.access = BK_ACCESS_FIXED;
    return anchor;
}

void bk_set_anchor(bk_coder *f, uint32_t row, bk_kind *kind, bool is_parent, bk_value anchor) {
    const bk_value args[] = {bk_int_in_place(row), bk_constant(f, &bk_type_int, is_parent), anchor};
    bk_need_extras(f, kind, BK_EXTRA_BIT(is_parent ? BK_EXTRA_PARENT : BK_EXTRA_TARGET), 0);
    if (!is_parent && f->mode != BK_MODE_TYPES_ONLY)
        for (uint32_t i = 0; i < kind->family; i++) f->c->kinds[kind->index + i]->has_target = true;
    bk_call_native(f, BK_NATIVE_bullet_anchor, &bk_type_void, args, 3);
}

/* ---- Built-in functions ---- */

/* `builder` has the amount and the frames, in its last two words. */
static void start_change(bk_coder *f, uint32_t row, bk_kind *kind, bk_native native, uint32_t which,
                         bk_builder *builder) {
    if (which == BK_VALUE_EXTRAS + BK_EXTRA_RADIUS)
        bk_need_extras(f, kind, BK_EXTRA_BIT(BK_EXTRA_RADIUS_CHANGE), 0);
    else if (which == BK_VALUE_EXTRAS + BK_EXTRA_LENGTH)
        bk_need_extras(f, kind, BK_EXTRA_BIT(BK_EXTRA_LENGTH_CHANGE), 0);
    else
        bk_need_columns(f, kind,
                        BK_BULLET_STEERED | (which >= BK_BULLET_DRIFT_X ? BK_BULLET_DRIFTS : 0));
    bk_build_part(f, builder, 0, bk_int_in_place(row));
    builder->words[1] = (int32_t)which;
    bk_built_native(f, builder, native, &bk_type_void);
}

static void change_with(bk_coder *f, uint32_t row, bk_kind *kind, bk_native native, uint32_t which,
                        bk_value amount, bk_value frames) {
    frames.access = BK_ACCESS_FIXED;
    bk_builder builder = bk_begin_building(f, 4);
    bk_build_part(f, &builder, 2, amount);
    bk_build_part(f, &builder, 3, frames);
    start_change(f, row, kind, native, which, &builder);
}

void bk_change_bullet_by(bk_coder *f, uint32_t row, bk_kind *kind, uint32_t which, bk_value rate,
                         bk_value frames) {
    change_with(f, row, kind, BK_NATIVE_bullet_change_by, which, rate, frames);
}

typedef struct change_function {
    const char *name;
    bk_native native;
    uint32_t which;
    bk_field fields[2];
} change_function;

/* clang-format off */
#define CHANGE(name, native, which, amount, type) \
    {name, BK_NATIVE_##native, which, {{amount, &(type), 0, NULL}, {"frames", &bk_type_int, 1, NULL}}}
static const change_function changes[] = {
    CHANGE("turn_to", bullet_change_to, BK_BULLET_ANGLE, "angle", bk_type_angle),
    CHANGE("spin", bullet_change_by, BK_BULLET_ANGLE, "rate", bk_type_angle),
    CHANGE("speed_to", bullet_change_to, BK_BULLET_SPEED, "speed", bk_type_num),
    CHANGE("accelerate", bullet_change_by, BK_BULLET_SPEED, "rate", bk_type_num),
    CHANGE("drift_x_to", bullet_change_to, BK_BULLET_DRIFT_X, "x", bk_type_num),
    CHANGE("drift_y_to", bullet_change_to, BK_BULLET_DRIFT_Y, "y", bk_type_num),
    CHANGE("radius_to", extra_change_to, BK_VALUE_EXTRAS + BK_EXTRA_RADIUS, "radius", bk_type_num),
    CHANGE("length_to", extra_change_to, BK_VALUE_EXTRAS + BK_EXTRA_LENGTH, "length", bk_type_num)};
/* clang-format on */

static const change_function *change_named(const char *name) {
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (!strcmp(name, changes[i].name)) return &changes[i];
    return NULL;
}

static void drift_to(bk_coder *f, const bk_node *call, uint32_t row, bk_kind *kind) {
    static const bk_field fields[] = {{"drift", &bk_type_vec2, 0, NULL},
                                      {"frames", &bk_type_int, 2, NULL}};
    bk_builder builder = bk_begin_building(f, 3);
    bk_build_arguments(f, call, (bk_parameters){"drift_to", fields, 2, NULL, NULL}, &builder, 0);
    uint32_t words = bk_built_operand(f, &builder);
    bk_hash_in_full(f, kind);
    for (uint32_t axis = 0; axis < 2; axis++)
        change_with(f, row, kind, BK_NATIVE_bullet_change_to, BK_BULLET_DRIFT_X + axis,
                    bk_int_in_place(bk_operand_after(words, axis)),
                    bk_int_in_place(bk_operand_after(words, 2)));
}

static bk_value point_at(bk_coder *f, const bk_node *call, uint32_t row) {
    static const bk_field share = {"share", &bk_type_num, 0, NULL};
    bk_builder builder = bk_begin_building(f, 2);
    bk_build_arguments(f, call, (bk_parameters){"point_at", &share, 1, NULL, NULL}, &builder, 1);
    bk_build_part(f, &builder, 0, bk_int_in_place(row));
    return bk_built_native(f, &builder, BK_NATIVE_bullet_point, &bk_type_vec2);
}

static bk_value unknown_function(bk_coder *f, const bk_node *call, const char *name,
                                 const bk_kind *kind) {
    static const char *const others[] = {"vanish", "drift_to", "point_at", "home_on", "detach"};
    bk_suggestion suggestion = {name, NULL, 0};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) bk_suggest(&suggestion, others[i]);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        bk_suggest(&suggestion, changes[i].name);
    bk_suggest_names(f->c, &suggestion, BK_NAMES_CODE, kind, true);
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, call,
             bk_find_member(f->c, BK_NAMES_MESSAGE, kind, name)
                 ? "it is a message: put `send` before it"
                 : bk_suggestion_hint(f->c->sources, &suggestion),
             "a bullet has no function named `%s`", name);
    return bk_no_value();
}

bk_value bk_steer(bk_coder *f, const bk_node *call, const char *name, uint32_t row, bk_kind *kind) {
    const change_function *change = change_named(name);
    bk_value bullet = bk_int_in_place(row);
    if (!strcmp(name, "point_at")) return point_at(f, call, row);
    bk_permit(f, call, BK_MAY_CHANGE_RULES, "change a bullet");
    if (change) {
        bk_builder builder = bk_begin_building(f, 4);
        bk_build_arguments(f, call, (bk_parameters){name, change->fields, 2, NULL, NULL}, &builder,
                           2);
        start_change(f, row, kind, change->native, change->which, &builder);
    } else if (!strcmp(name, "drift_to")) {
        drift_to(f, call, row, kind);
    } else if (!strcmp(name, "home_on")) {
        if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
        bk_set_anchor(f, row, kind, false, bk_anchor_value(f, call->list.items[0]->a, kind, false));
    } else if (!strcmp(name, "detach")) {
        if (!bk_check_argument_count(f, call, 0)) return bk_no_value();
        bk_set_anchor(f, row, kind, true, bk_default_value(f, &anchor_type));
    } else if (!strcmp(name, "vanish")) {
        if (!bk_check_argument_count(f, call, 0)) return bk_no_value();
        bk_call_native(f, BK_NATIVE_bullet_vanish, &bk_type_void, &bullet, 1);
    } else {
        return unknown_function(f, call, name, kind);
    }
    return bk_void_value();
}

/* ---- A bullet's own functions ---- */

typedef struct bullet_call {
    const bk_node *node;
    bk_entity *function; /* NULL if each kind has its own */
    bk_entities bound;
    uint32_t frame;
} bullet_call;

static void call_for_kind(bk_coder *f, bk_kind *kind, const void *context) {
    const bullet_call *call = context;
    bk_instance wanted = {.entity = call->function,
                          .kind = kind,
                          .realm = BK_REALM_COUNT,
                          .mode = f->mode,
                          .bound = call->bound,
                          .caller = call->node,
                          .given_bullet = true};
    if (!wanted.entity) wanted.entity = bk_member_for(f->c, BK_NAMES_CODE, kind, call->node->a);
    bk_emit_call(f, bk_instance_of(f->c, &wanted), call->frame, call->node);
}

bk_value bk_call_with_bullet(bk_coder *f, const bk_node *call, bk_entity *function, uint32_t row,
                             bk_kind *family, bool exactly) {
    bullet_call made = {call, exactly ? function : NULL, {NULL, 0}, 0};
    bk_parameters parameters = bk_parameters_of(f, function, &made.bound);
    made.frame = bk_frame_space(f, 1 + function->result->words);
    bk_builder builder = bk_begin_building(f, function->type->words + 1);
    bk_build_arguments(f, call, parameters, &builder, 0);
    bk_build_part(f, &builder, function->type->words, bk_int_in_place(row));
    bk_built_operand(f, &builder);
    function->used = true;
    if (!builder.failed && f->mode != BK_MODE_TYPES_ONLY) {
        if (exactly)
            call_for_kind(f, family, &made);
        else
            bk_for_kind_of_row(f, row, family, call_for_kind, &made);
    }
    f->top = BK_OFFSET_OF(made.frame) + 1 + function->result->words;
    return bk_direct(function->result, bk_operand_after(made.frame, 1));
}

/* Whether a kind's own `fn` cannot hide this built-in one, since in release 0.1 it did not. */
static bool is_original_function(const char *name) {
    const change_function *change = change_named(name);
    return change ? change->native != BK_NATIVE_extra_change_to : !strcmp(name, "vanish");
}

bk_value bk_call_on_bullet(bk_coder *f, const bk_node *call, bk_value bullet) {
    const bk_node *callee = call->a;
    bk_kind *kind = bk_kind_of(f, bullet.type);
    bk_entity *function = is_original_function(callee->name)
                              ? NULL
                              : bk_member_for(f->c, BK_NAMES_CODE, kind, callee);
    if (bk_is_act(function)) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, callee,
                 "start it with `fire ...(act: ...)`, and have it `await` a message",
                 "only `%s` itself can run its act `%s`", kind->name, callee->name);
        return bk_no_value();
    }
    if (function) bk_resolve_signature(f->c, function);
    if (function && function->cosmetic &&
        !bk_permit(f, call, BK_MAY_READ_LOOKS,
                   BK_FORMAT(f, "use `%s`, which is cosmetic", function->name)))
        return bk_no_value();
    bk_index_entity_use(f, callee, function);
    if (function) bk_hash_in_full(f, kind);
    /* A call that gives nothing is skipped if the bullet is gone. */
    bool gives = function ? function->result != &bk_type_void : !strcmp(callee->name, "point_at");
    bk_label gone = gives || bullet.type->kind == BK_TYPE_BULLET_ROW ? 0 : bk_new_label(f);
    uint32_t row = bk_bullet_row(f, bullet, gone, callee);
    bk_value result = function ? bk_call_with_bullet(f, call, function, row, kind, false)
                               : bk_steer(f, call, callee->name, row, kind);
    if (gone) bk_place_label(f, gone);
    return result;
}

/* ---- Messages. They go to the actors that run bullets' acts, since only an act can await. ---- */

static void send_to_each(bk_coder *f, const bk_kind *kind, const bk_entity *message,
                         uint32_t fields) {
    bk_label head = bk_new_label(f), done = bk_new_label(f);
    uint32_t cursor = bk_frame_space(f, 3);
    bk_emit_n(f, BK_OP_ZERO, 3, cursor, 0, 0);
    bk_place_label(f, head);
    bk_emit_n(f, BK_OP_NEXT, 3, cursor, 0, bk_types_of(&kind->handle));
    bk_emit(f, BK_OP_JUMP_EQ, cursor, bk_constant_operand(f, 0), done);
    bk_emit_n(f, BK_OP_SEND, message->type->words, fields, cursor, message->symbol);
    bk_emit(f, BK_OP_LOOP, 0, 0, head);
    bk_place_label(f, done);
}

bool bk_send_to_bullets(bk_coder *f, const bk_node *node) {
    if (!node->a) return false;
    bk_kind *every = bk_kind_by_name(f, node->a);
    bk_kind *kind = every ? every : bk_kind_of(f, bk_type_of_expression(f, node->a));
    if (!kind || kind->realm != BK_REALM_BULLET) return false;
    bk_entity *message = bk_require_message(f, kind, node);
    if (!message || !bk_permit(f, node, BK_MAY_CHANGE_RULES, "send to a bullet")) return true;
    if (message->type->words > f->c->pushed_words) f->c->pushed_words = message->type->words;
    if (every) {
        send_to_each(f, kind, message, bk_entity_arguments(f, node, message));
        return true;
    }
    bk_label gone = bk_new_label(f);
    bk_value row = bk_int_in_place(bk_bullet_row(f, bk_expression(f, node->a, NULL), gone, node));
    uint32_t fields = bk_entity_arguments(f, node, message);
    bk_value owner = bk_call_native(f, BK_NATIVE_bullet_owner, &bk_type_int, &row, 1);
    owner = bk_live_handle(f, owner, bk_types_of(&kind->handle));
    bk_emit_n(f, BK_OP_SEND, message->type->words, fields, owner.operand, message->symbol);
    bk_place_label(f, gone);
    return true;
}
