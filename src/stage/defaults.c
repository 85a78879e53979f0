/* What is shown of things that have no `draw`. */
#include "runtime/machine.h"
#include "runtime/world.h"
#include "stage/builder.h"
#include "stage/bullet_shapes.h"
#include "stage/marks.h"
#include "stage/readout.h"

#include <string.h>

enum { BULLET_LAYER = 15, GRID_CELLS = 16 };

#define ACTOR_COLOR 0xFFB347FFU
#define INPUT_COLOR 0x5CE8C8FFU

static void add_backdrop(bk_stage *stage) {
    const bk_image *image = bk_machine_of(stage->fight)->image;
    bk_point field = {bk_float(image->field_width), bk_float(image->field_height), 0};
    bk_do_sheet(stage, &(bk_sheet_command){0x0A0C1AFF, 0x171233FF, BK_NUM(1), BK_BLEND_NORMAL,
                                           BK_BACKDROP_LAYER});
    float step = fmaxf(field.x, field.y) / GRID_CELLS;
    for (int i = 1; i < GRID_CELLS; i++) {
        float at = (float)i * step;
        const bk_point ends[2][2] = {{{at, 0, 0}, {at, field.y, 0}},
                                     {{0, at, 0}, {field.x, at, 0}}};
        for (int way = 0; way < 2; way++) {
            bk_item item = bk_flat_shape(BK_BACKDROP_LAYER, 0x6070C018U, (bk_shape_item){0});
            if (at < (way == 0 ? field.x : field.y) &&
                bk_locate_capsule(stage, &bk_in_world, ends[way][0], ends[way][1], step / 80,
                                  &item.as.shape))
                bk_add_item(stage, &item, 0);
        }
    }
}

static void add_bullets(bk_stage *stage, uint32_t kind) {
    static const uint32_t palette[] = {0xFF4F9AFFU, 0x3FB8FFFFU, 0xFFB020FFU, 0x9D6BFFFFU,
                                       0x58E05CFFU, 0xFF5A3CFFU, 0x30E0D0FFU, 0xF0E040FFU};
    uint32_t color = palette[kind % (sizeof palette / sizeof *palette)];
    if (bk_machine_of(stage->fight)->bullet_types[kind].extras) {
        bk_add_bullet_shapes(stage, kind, BULLET_LAYER, color, 2 * bk_marker_scale(stage));
        return;
    }
    bk_bullets bullets = bk_get_bullets(stage->fight, kind);
    float radius = fmaxf(bk_float(bullets.radius), 2 * bk_marker_scale(stage));
    const bk_item usual = bk_flat_shape(BULLET_LAYER, color,
                                        (bk_shape_item){.glow = radius + 3, .core = radius * 0.3F});
    if (bk_takes_instances(stage) && bullets.count && !bullets.length && !bullets.warn) {
        bk_add_instances(stage, usual, radius, bullets.x, bullets.y, bullets.count);
        return;
    }
    for (uint32_t row = 0; row < bullets.count; row++) {
        bk_item item = usual;
        float shown = radius;
        if (bk_bullet_is_warning(stage, &bullets, row)) {
            item =
                bk_flat_shape(BULLET_LAYER, bk_faded(color, 0.6F), (bk_shape_item){.outline = 1});
            if (bullets.length > 0) shown = 0.7F * bk_marker_scale(stage);
        }
        if (bk_locate_bullet_shape(stage, &bullets, row, shown, &item.as.shape))
            bk_add_item(stage, &item, 0);
    }
}

static bool bullets_draw_themselves(const bk_machine *machine, uint32_t kind) {
    return machine->bullet_types[kind].flags & BK_BULLET_DRAWN;
}

static const bk_actor_type *type_of(const bk_stage *stage, bk_actor actor) {
    const bk_machine *machine = bk_machine_of(stage->fight);
    return &machine->types[machine->symbols[bk_actor_kind(stage->fight, actor)].value];
}

static void add_marker(bk_stage *stage, bk_point at, float radius, uint32_t color,
                       const char *name) {
    bk_placement place;
    if (!bk_locate(stage, &bk_in_world, at, 0, &place)) return;
    float scale = bk_marker_scale(stage);
    float size = radius * scale;
    place = bk_upright(place.origin[0], place.origin[1]);
    bk_item ring =
        bk_flat_shape(BK_CHARACTER_LAYER, color,
                      (bk_shape_item){place, {size, size}, size, 2 * scale, 8 * scale, 0});
    bk_add_item(stage, &ring, 0);
    size *= 0.35F;
    bk_item dot = bk_flat_shape(BK_CHARACTER_LAYER, color,
                                (bk_shape_item){place, {size, size}, size, 0, size, size * 0.4F});
    bk_add_item(stage, &dot, 0);
    bk_add_label(stage, place.origin[0], place.origin[1] + (radius + 11) * scale, BK_ALIGN_CENTER,
                 color, name);
}

/* Actors that have no place are all at the origin, so a mark there is faint and has no name. */
static void mark_actor(bk_stage *stage, bk_actor actor, const char *name) {
    bk_point at = bk_actor_point(stage, actor);
    bool is_script = strcmp(name, "Script") == 0;
    if (at.x != 0 || at.y != 0)
        add_marker(stage, at, 14, ACTOR_COLOR, is_script ? "" : name);
    else if (!is_script)
        add_marker(stage, at, 14, bk_faded(ACTOR_COLOR, 0.6F), "");
}

static void add_input_markers(bk_stage *stage) {
    bk_name name;
    for (bk_id id = 1; bk_describe(stage->fight, id, &name); id++) {
        if (name.kind != BK_VARIABLE || !(name.flags & BK_IS_INPUT) || name.words != 2) continue;
        bk_actor actor = name.owner ? bk_next_actor(stage->fight, name.owner, BK_NO_ACTOR) : 0;
        bk_word at[2];
        /* A vec2 this short is taken for a gamepad's stick, not a position, and gets no marker. */
        if (bk_get(stage->fight, actor, id, at, 2) == BK_OK && bk_size_of(bk_point_2d(at)) > 1.5F)
            add_marker(stage, bk_point_2d(at), 8, INPUT_COLOR, name.name);
    }
}

static void add_actors(bk_stage *stage) {
    bk_readout panel;
    if (!bk_begin_readout(&panel, stage)) return;
    for (bk_actor actor = 0; (actor = bk_next_actor(stage->fight, BK_NO_ID, actor));) {
        if (type_of(stage, actor)->draw) continue;
        bk_id kind = bk_actor_kind(stage->fight, actor);
        const char *name = bk_staged_name(stage, kind);
        mark_actor(stage, actor, name);
        if (bk_next_actor(stage->fight, kind, BK_NO_ACTOR) == actor)
            bk_add_actor_row(&panel, actor, name);
    }
}

void bk_add_default_looks(bk_stage *stage) {
    bool bare =
        !stage->has_canvas && !stage->has_background && !stage->list.environment.has_camera_3d;
    bk_default_looks_command wanted = {true, bare, bare};
    if (stage->has_default_looks) wanted = stage->default_looks;
    if (bare) add_backdrop(stage);
    if (wanted.actors) add_actors(stage);
    if (wanted.inputs) add_input_markers(stage);
    for (uint32_t kind = 0; wanted.bullets && kind < bk_bullet_kinds(stage->fight); kind++)
        if (!bullets_draw_themselves(bk_machine_of(stage->fight), kind)) add_bullets(stage, kind);
}
