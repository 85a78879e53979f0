/* What each kind's declaration settles: its properties, its tracks, and that it lacks no member. */
#include "compiler/declare/constants.h"

#include <string.h>

static const char *const actor_properties[] = {"priority", "capacity", NULL};
static const char *const bullet_properties[] = {"capacity", "radius",  "length", "warn",
                                                "life",     "bounded", NULL};

/* A variable of the same name takes the place of any of these. lower/bullets/shot_values.c works
 * out those from `color` on. */
static const char *const extra_properties[] = {
    "shape",  "points", "swept",  "tracked", "outlives_parent", "color", "drag",  "cruise",
    "orbit",  "homing", "bounce", "wrap",    "bounces",         "reach", "drift", "gravity",
    "target", "delay",  NULL};

const bk_node *bk_find_property(bk_compiler *c, const bk_kind *kind, const char *name) {
    const bk_node *found = NULL;
    for (; kind && !found; kind = kind->base)
        found = bk_map_get(c, BK_NAMES_PROPERTY, (uintptr_t)kind, (uintptr_t)name);
    return found;
}

bool bk_is_builtin_property(const bk_kind *kind, const char *name) {
    const char *const *known =
        kind->realm == BK_REALM_BULLET ? bullet_properties : actor_properties;
    while (*known && strcmp(*known, name) != 0) known++;
    return *known != NULL;
}

static int32_t property(bk_compiler *c, bk_kind *kind, const char *name, const bk_type *type,
                        int32_t low, int32_t high, int32_t fallback) {
    const bk_node *node = bk_find_property(c, kind, bk_intern_name(c, name));
    if (!node) return fallback;
    const int32_t *value = bk_evaluate_constant(c, kind, node->a, type);
    if (!value) return fallback;
    if (*value >= low && *value <= high) return *value;
    int shift = type == &bk_type_num ? 16 : 0;
    bk_error(c->sources, BK_E_OUT_OF_RANGE, node->at, NULL, "`%s` must be from %d to %d", name,
             low >> shift, high >> shift);
    return fallback;
}

static void check_property(bk_compiler *c, bk_kind *kind, const bk_node *node) {
    if (bk_is_builtin_property(kind, node->name)) return;
    if (node->name == c->pos->name && kind->realm != BK_REALM_BULLET) return;
    const bk_entity *member = bk_member_for(c, BK_NAMES_VALUE, kind, node);
    bk_index_entity(c, node, member);
    if (member && member->node->kind == BK_NODE_VARIABLE) return;
    bk_suggestion suggestion = {node->name, NULL, 0};
    for (const char *const *extra = extra_properties; kind->realm == BK_REALM_BULLET && *extra;
         extra++) {
        if (!strcmp(*extra, node->name)) return;
        bk_suggest(&suggestion, *extra);
    }
    const char *const *known =
        kind->realm == BK_REALM_BULLET ? bullet_properties : actor_properties;
    while (*known) bk_suggest(&suggestion, *known++);
    bk_suggest_names(c, &suggestion, BK_NAMES_VALUE, kind, true);
    const char *hint = member ? bk_format(c->sources, "write `const %s = ...`", node->name)
                              : bk_suggestion_hint(c->sources, &suggestion);
    if (!hint)
        hint = bk_format(c->sources, "to declare a variable, write `var %s = ...`", node->name);
    bk_error(c->sources, BK_E_UNKNOWN_MEMBER, node->at, hint,
             "`%s` has no property or variable named `%s`", kind->name, node->name);
}

static int32_t extra_property(bk_compiler *c, bk_kind *kind, const char *name, const bk_type *type,
                              int32_t low, int32_t high, int32_t fallback) {
    const bk_entity *member = bk_find_member(c, BK_NAMES_VALUE, kind, bk_intern_name(c, name));
    bool hidden = member && member->node->kind == BK_NODE_VARIABLE;
    return hidden ? fallback : property(c, kind, name, type, low, high, fallback);
}

/* An abstract kind has these too, since its code may name its `points`. */
static void define_shape(bk_compiler *c, bk_kind *kind) {
    enum { UNSET = 0, USUAL_POINTS = 32 };
    bk_extras *extras = &kind->extras;
    extras->shape = (uint32_t)extra_property(c, kind, "shape", bk_prelude_type(c, "BulletShape"), 0,
                                             BK_SHAPE_CURVE, BK_SHAPE_CAPSULE);
    int32_t points = extra_property(c, kind, "points", &bk_type_int, 2, BK_MAX_POINTS, UNSET);
    if (extras->shape >= BK_SHAPE_TRAIL)
        extras->point_count = points ? (uint32_t)points : USUAL_POINTS;
    else if (points && !kind->abstract)
        bk_error(c->sources, BK_E_BAD_DECLARATION,
                 bk_find_property(c, kind, bk_intern_name(c, "points"))->at,
                 "give it `shape: trail` or `shape: curve`", "only a curved laser has `points`");
}

static void define_extras(bk_compiler *c, bk_kind *kind) {
    bk_extras *extras = &kind->extras;
    const bk_bullet_type *bullet = &kind->bullet;
    extras->initial[BK_EXTRA_RADIUS] = bullet->radius;
    extras->initial[BK_EXTRA_LENGTH] = bullet->length;
    extras->initial[BK_EXTRA_WARN] = bullet->warn;
    extras->initial[BK_EXTRA_LIFE] = bullet->life;
    extras->initial[BK_EXTRA_HOMING_END] = extras->initial[BK_EXTRA_BOUNCES] = BK_FOREVER;
    if (extra_property(c, kind, "tracked", &bk_type_bool, 0, 1, 0))
        extras->wanted |= BK_EXTRA_BIT(BK_EXTRA_ID) | BK_EXTRA_BIT(BK_EXTRA_PREVIOUS);
    if (extra_property(c, kind, "outlives_parent", &bk_type_bool, 0, 1, 0))
        extras->flags |= BK_EXTRAS_OUTLIVES_PARENT;
    if (extra_property(c, kind, "swept", &bk_type_bool, 0, 1, 0)) extras->flags |= BK_EXTRAS_SWEPT;
    if (extras->shape < BK_SHAPE_TRAIL) return;
    if (extras->shape == BK_SHAPE_CURVE && extras->flags & BK_EXTRAS_SWEPT)
        bk_error(c->sources, BK_E_BAD_DECLARATION, kind->at, NULL,
                 "`%s` is a `curve`, which cannot be `swept`", kind->name);
    /* A curved laser's length is a limit, which it lacks unless the script gives one. */
    extras->initial[BK_EXTRA_LENGTH] =
        property(c, kind, "length", &bk_type_num, 0, BK_MAX_BULLET_SIZE, BK_MAX_BULLET_SIZE);
    kind->bullet.length = 0;
}

static void define_bullet(bk_compiler *c, bk_kind *kind) {
    bk_bullet_type *bullet = &kind->bullet;
    kind->capacity = property(c, kind, "capacity", &bk_type_int, 0, BK_MAX_ACTORS,
                              kind->extras.shape >= BK_SHAPE_TRAIL ? 128 : 1024);
    bullet->radius = property(c, kind, "radius", &bk_type_num, 0, BK_NUM(8192), BK_NUM(4));
    bullet->length = property(c, kind, "length", &bk_type_num, 0, BK_NUM(8192), 0);
    bullet->warn = property(c, kind, "warn", &bk_type_int, 0, INT32_MAX, 0);
    bullet->life = property(c, kind, "life", &bk_type_int, 0, INT32_MAX, 0);
    if (property(c, kind, "bounded", &bk_type_bool, 0, 1, 1)) bullet->flags |= BK_BULLET_BOUNDED;
    define_extras(c, kind);
}

static void define_actor(bk_compiler *c, bk_kind *kind) {
    enum { UNSET = -1, DEFAULT_CAPACITY = 8 };
    kind->priority = property(c, kind, "priority", &bk_type_int, INT32_MIN, INT32_MAX, 0);
    kind->capacity = property(c, kind, "capacity", &bk_type_int, 0, BK_MAX_ACTORS, UNSET);
    if (kind->capacity != UNSET) return;
    kind->automatic = !kind->spawned && !kind->extended && kind->realm != BK_REALM_BOT;
    kind->capacity = kind->automatic || kind->realm == BK_REALM_BOT ? 1 : DEFAULT_CAPACITY;
}

bk_entity *bk_main_act(bk_compiler *c, const bk_kind *kind) {
    bk_node name = {.name = bk_intern_name(c, "main"), .at = c->script->at};
    if (kind->realm == BK_REALM_BOT) {
        name.name = kind->name;
        return bk_lookup(c, BK_NAMES_BOT, NULL, &name);
    }
    return kind == c->script ? bk_lookup(c, BK_NAMES_CODE, NULL, &name)
                             : bk_find_member(c, BK_NAMES_CODE, kind, name.name);
}

static void add_declared_tracks(bk_compiler *c, bk_kind *kind, const bk_kind *from) {
    if (from->base) add_declared_tracks(c, kind, from->base);
    for (uint32_t i = 0; i < from->members.count; i++) {
        const bk_node *node = from->members.items[i];
        bk_entity *track = node->kind == BK_NODE_TRACK
                               ? bk_find_member(c, BK_NAMES_TRACK, from, node->name)
                               : NULL;
        if (track)
            BK_PUSH(c->sources, kind->tracks, kind->track_count) =
                (bk_named_track){track, {NULL, 0}};
    }
}

static void define_tracks(bk_compiler *c, bk_kind *kind, bk_entity *main_track) {
    const bk_entity *main = bk_main_act(c, kind);
    if (main && main->node->kind == BK_NODE_FUNCTION && !(main->node->flags & BK_FLAG_ACT))
        bk_error(c->sources, BK_E_BAD_DECLARATION, main->node->at, "write `act main`",
                 "`main` must be an act");
    if ((main || kind->realm == BK_REALM_BULLET) &&
        !bk_find_member(c, BK_NAMES_TRACK, kind, main_track->name))
        BK_PUSH(c->sources, kind->tracks, kind->track_count) =
            (bk_named_track){main_track, {NULL, 0}};
    add_declared_tracks(c, kind, kind);
}

static void check_complete(bk_compiler *c, bk_kind *kind) {
    for (const bk_kind *from = kind; from; from = from->base) {
        for (uint32_t i = 0; i < from->members.count; i++) {
            const bk_node *node = from->members.items[i];
            bool constant = node->kind == BK_NODE_CONST && !node->a;
            if (!constant &&
                (node->kind != BK_NODE_FUNCTION || node->body || node->flags & BK_FLAG_EXTERN))
                continue;
            const bk_entity *member =
                bk_member_for(c, constant ? BK_NAMES_VALUE : BK_NAMES_CODE, kind, node);
            if (!member || member->node != node) continue;
            const char *hint = from == kind ? "only an `abstract` kind may leave it open"
                                            : bk_format(c->sources, "`%s` leaves it open at %s",
                                                        from->name, bk_file_and_line(c, node->at));
            bk_error(c->sources, BK_E_MISSING_DEFINITION, from == kind ? node->at : kind->at, hint,
                     "`%s` must give `%s` a %s", kind->name, node->name,
                     constant ? "value" : "body");
        }
    }
}

void bk_define_kinds(bk_compiler *c) {
    bk_entity *main_track = bk_declare_builtin(c, BK_NAMES_TRACK, "main");
    main_track->symbol = bk_add_symbol(c, BK_TRACK, "main", NULL, NULL, c->script->at);
    for (uint32_t i = 0; i < c->kind_count; i++) {
        bk_kind *kind = c->kinds[i];
        bool bullet = kind->realm == BK_REALM_BULLET;
        bk_name_kind name_kind = bullet                        ? BK_BULLET_KIND
                                 : kind->realm == BK_REALM_BOT ? BK_BOT
                                                               : BK_ACTOR_KIND;
        kind->symbol = bk_add_symbol(c, name_kind, kind->name, NULL, NULL, kind->at);
        c->symbols[kind->symbol].value = bullet ? kind->bullets : kind->index;
        if (kind->realm == BK_REALM_LOOKS) c->symbols[kind->symbol].flags = BK_IS_COSMETIC;
        for (uint32_t k = 0; k < kind->members.count; k++)
            if (kind->members.items[k]->kind == BK_NODE_PROPERTY)
                check_property(c, kind, kind->members.items[k]);
        define_tracks(c, kind, main_track);
        if (bullet) define_shape(c, kind);
        if (kind->abstract) continue;
        check_complete(c, kind);
        if (bullet)
            define_bullet(c, kind);
        else
            define_actor(c, kind);
    }
    if (!bk_main_act(c, c->script)) c->script->capacity = c->script->automatic = 0;
}
