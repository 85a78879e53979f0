/* Firing and steering bullets. */
#include "compiler/lower/lower.h"

#include <string.h>

void bk_need_columns(bk_coder *f, const bk_kind *kind, uint32_t flags) {
    for (uint32_t i = 0; kind && f->mode != BK_MODE_TYPES_ONLY && i < kind->family; i++)
        f->c->kinds[kind->index + i]->bullet.flags |= flags;
}

static void change_bullet(bk_coder *f, bk_kind *kind, bk_native native, uint32_t bullet,
                          bk_bullet_value which, bk_builder *builder) {
    bk_value cursor = bk_direct(&bk_type_int, bullet);
    cursor.access = BK_ACCESS_FIXED;
    bk_need_columns(f, kind,
                    BK_BULLET_STEERED | (which >= BK_BULLET_DRIFT_X ? BK_BULLET_DRIFTS : 0));
    bk_build_part(f, builder, 0, cursor);
    builder->words[1] = (int32_t)which;
    bk_built_native(f, builder, native, &bk_type_void);
}

bk_value bk_steer(bk_coder *f, const bk_node *call, const char *name, uint32_t bullet,
                  bk_kind *kind) {
    static const struct {
        const char *name;
        bk_native native;
        bk_bullet_value which;
        bk_field fields[2];
    } changes[] = {
#define CHANGE(name, native, which, amount, type)                                                  \
    {                                                                                              \
        name, BK_NATIVE_bullet_change_##native, BK_BULLET_##which, {                               \
            {amount, &(type), 0, NULL}, {                                                          \
                "frames", &bk_type_int, 1, NULL                                                    \
            }                                                                                      \
        }                                                                                          \
    }
        CHANGE("turn_to", to, ANGLE, "angle", bk_type_angle),
        CHANGE("spin", by, ANGLE, "rate", bk_type_angle),
        CHANGE("speed_to", to, SPEED, "speed", bk_type_num),
        CHANGE("accelerate", by, SPEED, "rate", bk_type_num),
        CHANGE("drift_x_to", to, DRIFT_X, "x", bk_type_num),
        CHANGE("drift_y_to", to, DRIFT_Y, "y", bk_type_num)};
    bk_permit(f, call, BK_MAY_CHANGE_RULES, "change a bullet");
    if (!strcmp(name, "vanish")) {
        bk_value cursor = bk_direct(&bk_type_int, bullet);
        cursor.access = BK_ACCESS_FIXED;
        return bk_check_argument_count(f, call, 0)
                   ? bk_call_native(f, BK_NATIVE_bullet_vanish, &bk_type_void, &cursor, 1)
                   : bk_no_value();
    }
    bk_suggestion suggestion = {name, NULL, 0};
    bk_suggest(&suggestion, "vanish");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        bk_suggest(&suggestion, changes[i].name);
        if (strcmp(name, changes[i].name) != 0) continue;
        bk_builder builder = bk_begin_building(f, 4);
        bk_build_arguments(f, call, (bk_parameters){name, changes[i].fields, 2, NULL, NULL},
                           &builder, 2);
        change_bullet(f, kind, changes[i].native, bullet, changes[i].which, &builder);
        return bk_void_value();
    }
    BK_ERROR(f, BK_E_UNKNOWN_MEMBER, call, bk_suggestion_hint(f->c->sources, &suggestion),
             "a bullet has no function named `%s`", name);
    return bk_no_value();
}

/* What `fire` takes besides the kind's variables; the first two also by position. */
typedef enum shot_part { ANGLE, SPEED, AT, SPIN, ACCEL, OVER, ACT, PART_COUNT } shot_part;

typedef struct shot {
    bk_kind *kind;
    bk_value parts[ACT];
    bool given[PART_COUNT];
    bk_instance *act;
    bk_builder words; /* kind, x, y, angle, speed, then the act's arguments */
    bk_supplied_variables supplies;
} shot;

static shot_part part_named(const bk_node *argument, uint32_t position) {
    static const char *const names[] = {"angle", "speed", "at", "spin", "accel", "over", "act"};
    if (!argument->name) return position <= SPEED ? (shot_part)position : PART_COUNT;
    int part = 0;
    while (part < PART_COUNT && strcmp(names[part], argument->name) != 0) part++;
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

static void read_shot(bk_coder *f, const bk_node *node, shot *s) {
    static const bk_type *const types[] = {&bk_type_angle, &bk_type_num, &bk_type_vec2,
                                           &bk_type_angle, &bk_type_num, &bk_type_int};
    for (uint32_t i = 0; i < node->list.count; i++) {
        const bk_node *argument = node->list.items[i];
        shot_part part = part_named(argument, i);
        if (part == PART_COUNT) {
            bk_supply_variable(
                f, s->kind, argument, &s->supplies,
                "`fire` takes angle, speed, at, spin, accel, over, act and the bullet's variables");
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

static void steer_shot(bk_coder *f, const shot *s, uint32_t bullet) {
    for (shot_part part = SPIN; part <= ACCEL; part++) {
        if (!s->given[part]) continue;
        bk_value frames = s->parts[OVER];
        frames.access = BK_ACCESS_FIXED;
        bk_builder builder = bk_begin_building(f, 4);
        bk_build_part(f, &builder, 2, s->parts[part]);
        bk_build_part(f, &builder, 3, frames);
        change_bullet(f, s->kind, BK_NATIVE_bullet_change_by, bullet,
                      part == SPIN ? BK_BULLET_ANGLE : BK_BULLET_SPEED, &builder);
    }
}

static bk_kind *kind_to_fire(bk_coder *f, const bk_node *node) {
    const bk_local *local = bk_find_local(f, node->name);
    if (local) bk_index_entity_use(f, node, local->bound);
    if (local && local->bound == &f->c->unbound) return NULL;
    bk_kind *kind = bk_kind_by_name(f, node);
    if (kind && kind->realm == BK_REALM_BULLET && !kind->abstract) return kind;
    if (kind && kind->abstract)
        BK_ERROR(f, BK_E_ABSTRACT_KIND, node, "fire one of the kinds that extend it",
                 "`%s` is abstract", node->name);
    else if (local || bk_require_use(f, BK_NAMES_TYPE, NULL, node, "bullet"))
        BK_ERROR(f, BK_E_WRONG_KIND_OF_NAME, node,
                 local  ? "a parameter that is to be fired has the type `bullet`"
                 : kind ? "an actor is made with `spawn`"
                        : NULL,
                 "`%s` is not a kind of bullet", node->name);
    return NULL;
}

void bk_fire_statement(bk_coder *f, const bk_node *node) {
    shot s = {.kind = kind_to_fire(f, node)};
    if (!s.kind || !bk_permit(f, node, BK_MAY_CHANGE_RULES, "fire")) return;
    s.parts[ANGLE] = bk_constant(f, &bk_type_angle, 0);
    s.parts[SPEED] = bk_constant(f, &bk_type_num, BK_NUM(1));
    s.parts[OVER] = bk_constant(f, &bk_type_int, INT32_MAX);
    read_shot(f, node, &s);
    if (!s.given[AT]) s.parts[AT] = bk_own_pos(f, node);
    const bk_entity *main = s.given[ACT] ? NULL : bk_main_act(f->c, s.kind);
    if (main) prepare_act(f, &s, bk_name_node(f->c, main->name, main->node->at));
    if (!s.act && !s.given[SPIN] && !s.given[ACCEL]) {
        uint32_t angle = bk_operand(f, s.parts[ANGLE]);
        uint32_t speed = bk_operand(f, s.parts[SPEED]);
        uint32_t at = bk_operand(f, s.parts[AT]);
        f->at = node->at;
        bk_emit_n(f, BK_OP_SHOOT, s.kind->bullets & 0xFFFFU, angle, speed, at);
        return;
    }
    if (!s.act) s.words = bk_begin_building(f, BK_SHOT_WORDS);
    uint32_t top = f->top;
    bk_build_part(f, &s.words, 4, s.parts[SPEED]);
    bk_build_part(f, &s.words, 3, s.parts[ANGLE]);
    bk_build_part(f, &s.words, 1, s.parts[AT]);
    s.words.words[0] = (int32_t)(s.kind->bullets & 0xFFFFU);
    uint32_t words = bk_built_operand(f, &s.words);
    f->top = top;
    f->at = node->at;
    if (s.act && f->mode != BK_MODE_TYPES_ONLY) {
        s.kind->bullet.flags |= BK_BULLET_OWNED;
        BK_ADD(f->c, s.kind->tracks[0].acts) = s.act;
        bk_emit_n(f, BK_OP_FIRE_ACT, s.words.count, words, words, s.act->index);
        if (s.kind->words > BK_ACTOR_HEADER)
            bk_initialise(f, s.kind, bk_operand_after(words, 1), &s.supplies, node);
    } else {
        bk_emit_n(f, BK_OP_FIRE, BK_SHOT_WORDS, words, words, 0);
    }
    steer_shot(f, &s, words);
}
