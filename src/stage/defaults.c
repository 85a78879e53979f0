/* What is shown of things that have no `draw`, and the hit shapes. */
#include "runtime/machine.h"
#include "runtime/world.h"
#include "stage/builder.h"
#include "stage/bullet_shapes.h"

#include <stdio.h>
#include <string.h>

enum {
    BULLET_LAYER = 15,
    HIT_SHAPE_LAYER = 1000,
    GRID_CELLS = 16,
    ROW_HEIGHT = 15,
    MOST_WAITS = 64
};

#define INK 0xE8ECF8FFU
#define DIM_INK 0x8F9AC0FFU
#define ACTOR_COLOR 0xFFB347FFU
#define INPUT_COLOR 0x5CE8C8FFU
#define HIT_COLOR 0x40FF60FFU

static const bk_space_field in_world = {.kind = BK_IN_WORLD};

static bk_item shape_item(int32_t layer, uint32_t color, bk_shape_item shape) {
    return (bk_item){.kind = BK_ITEM_SHAPE,
                     .layer = layer,
                     .depth = BK_DEPTH_IGNORED,
                     .color = color,
                     .as.shape = shape};
}

static bk_placement upright(float x, float y) {
    return (bk_placement){{x, y}, {1, 0}, {0, 1}};
}

/* Markers and words are sized for a canvas 640 high or wide. */
static float marker_scale(const bk_stage *stage) {
    return fmaxf(stage->list.environment.canvas[0], stage->list.environment.canvas[1]) / 640;
}

static void add_words(bk_stage *stage, float x, float y, bk_align align, uint32_t color,
                      const char *words) {
    bk_item item = {.kind = BK_ITEM_TEXT,
                    .layer = BK_HUD_LAYER,
                    .depth = BK_DEPTH_IGNORED,
                    .color = color,
                    .as.text = {upright(x, y), 0, 11 * marker_scale(stage), align, 0x000000C0U}};
    bk_add_text(stage, item, words);
}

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
            bk_item item = shape_item(BK_BACKDROP_LAYER, 0x6070C018U, (bk_shape_item){0});
            if (at < (way == 0 ? field.x : field.y) &&
                bk_locate_capsule(stage, &in_world, ends[way][0], ends[way][1], step / 80,
                                  &item.as.shape))
                bk_add_item(stage, &item, 0);
        }
    }
}

/* Makes `shape` a bullet's circle or capsule. Returns false if it is out of sight. */
static bool locate_bullet(const bk_stage *stage, const bk_bullets *bullets, uint32_t row,
                          float radius, bk_shape_item *shape) {
    bk_point at = {bk_float(bullets->x[row]), bk_float(bullets->y[row]), 0};
    if (bullets->length > 0) {
        float turn = bk_radians(bullets->angle[row]);
        bk_point span = bk_times((bk_point){cosf(turn), sinf(turn), 0}, bk_float(bullets->length));
        return bk_locate_capsule(stage, &in_world, at, bk_plus(at, span), radius, shape);
    }
    shape->half_size[0] = shape->half_size[1] = shape->corner = radius;
    return bk_locate(stage, &in_world, at, 0, &shape->place);
}

static bool is_warning(const bk_stage *stage, const bk_bullets *bullets, uint32_t row) {
    return (int64_t)bk_frame(stage->fight) - bullets->born[row] < bullets->warn;
}

static void add_bullets(bk_stage *stage, uint32_t kind) {
    static const uint32_t palette[] = {0xFF4F9AFFU, 0x3FB8FFFFU, 0xFFB020FFU, 0x9D6BFFFFU,
                                       0x58E05CFFU, 0xFF5A3CFFU, 0x30E0D0FFU, 0xF0E040FFU};
    uint32_t color = palette[kind % (sizeof palette / sizeof *palette)];
    if (bk_machine_of(stage->fight)->bullet_types[kind].extras) {
        bk_add_bullet_shapes(stage, kind, BULLET_LAYER, color, 2 * marker_scale(stage));
        return;
    }
    bk_bullets bullets = bk_get_bullets(stage->fight, kind);
    float radius = fmaxf(bk_float(bullets.radius), 2 * marker_scale(stage));
    const bk_item usual =
        shape_item(BULLET_LAYER, color, (bk_shape_item){.glow = radius + 3, .core = radius * 0.3F});
    if (bk_takes_instances(stage) && bullets.count && !bullets.length && !bullets.warn) {
        bk_add_instances(stage, usual, radius, bullets.x, bullets.y, bullets.count);
        return;
    }
    for (uint32_t row = 0; row < bullets.count; row++) {
        bk_item item = usual;
        float shown = radius;
        if (is_warning(stage, &bullets, row)) {
            item = shape_item(BULLET_LAYER, bk_faded(color, 0.6F), (bk_shape_item){.outline = 1});
            if (bullets.length > 0) shown = 0.7F * marker_scale(stage);
        }
        if (locate_bullet(stage, &bullets, row, shown, &item.as.shape))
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

static bk_point position_of(const bk_stage *stage, bk_actor actor) {
    const bk_machine *machine = bk_machine_of(stage->fight);
    return bk_point_2d(machine->heap + bk_record_of(machine, actor) + BK_ACTOR_POS);
}

static const char *name_of(const bk_stage *stage, bk_id id) {
    bk_name name;
    return bk_describe(stage->fight, id, &name) ? name.name : "";
}

static void add_marker(bk_stage *stage, bk_point at, float radius, uint32_t color,
                       const char *name) {
    bk_placement place;
    if (!bk_locate(stage, &in_world, at, 0, &place)) return;
    float scale = marker_scale(stage);
    float size = radius * scale;
    place = upright(place.origin[0], place.origin[1]);
    bk_item ring = shape_item(BK_CHARACTER_LAYER, color,
                              (bk_shape_item){place, {size, size}, size, 2 * scale, 8 * scale, 0});
    bk_add_item(stage, &ring, 0);
    size *= 0.35F;
    bk_item dot = shape_item(BK_CHARACTER_LAYER, color,
                             (bk_shape_item){place, {size, size}, size, 0, size, size * 0.4F});
    bk_add_item(stage, &dot, 0);
    add_words(stage, place.origin[0], place.origin[1] + (radius + 11) * scale, BK_ALIGN_CENTER,
              color, name);
}

/* Actors that have no place are all at the origin, so a mark there is faint and has no name. */
static void mark_actor(bk_stage *stage, bk_actor actor, const char *name) {
    bk_point at = position_of(stage, actor);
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

typedef struct readout {
    bk_stage *stage;
    const bk_wait *waits;
    uint32_t wait_count;
    int row;
} readout;

/* Returns false, having added nothing, once the top third of the canvas is full. */
static bool add_row(readout *panel, float indent, uint32_t color, const char *words) {
    float scale = marker_scale(panel->stage);
    float y = (float)(panel->row + 1) * ROW_HEIGHT * scale;
    if (y > panel->stage->list.environment.canvas[1] / 3) return false;
    add_words(panel->stage, (10 + indent) * scale, y, BK_ALIGN_LEFT, color, words);
    panel->row++;
    return true;
}

static void add_gauge(const readout *panel, float fill) {
    float scale = marker_scale(panel->stage);
    bk_bar_command bar = {
        .at = {BK_NUM(150 * scale), BK_NUM(((float)panel->row * ROW_HEIGHT - 3) * scale)},
        .size = {BK_NUM(90 * scale), BK_NUM(7 * scale)},
        .fill = BK_NUM(fill),
        .color = (bk_word)0xE04858FFU,
        .back = (bk_word)0xFFFFFF20U,
        .opacity = BK_NUM(1),
        .layer = BK_HUD_LAYER,
        .space = {.kind = BK_ON_SCREEN}};
    bk_do_bar(panel->stage, &bar);
}

/* Shows an actor's ranged ints, such as its hit points, as gauges. The image has each word's range
 * but not its type, so a variable is chosen by its range alone. */
static void add_gauges(readout *panel, bk_actor actor) {
    const bk_fight *fight = panel->stage->fight;
    const bk_machine *machine = bk_const_machine_of(fight);
    const bk_word_shape *shapes = bk_section_of(machine->image, BK_SECTION_SHAPES);
    bk_name name;
    for (bk_id id = 1; bk_describe(fight, id, &name); id++) {
        if (name.kind != BK_VARIABLE || name.words != 1 || name.flags != 0 ||
            (name.owner == BK_NO_ID) != (actor == BK_NO_ACTOR))
            continue;
        const bk_word_shape *shape = &shapes[machine->symbols[id].shape];
        bk_word value;
        if (shape->kind != BK_WORD_PLAIN || shape->low != 0 || shape->high < 10 ||
            bk_get(fight, actor, id, &value, 1) != BK_OK)
            continue;
        char line[80];
        snprintf(line, sizeof line, "%.14s %ld", name.name, (long)value);
        if (add_row(panel, actor ? 10 : 0, DIM_INK, line))
            add_gauge(panel, (float)value / (float)shape->high);
    }
}

/* "Golem: slam, ring": an actor and the acts that it is in. */
static void add_actor_row(readout *panel, bk_actor actor, const char *name) {
    char line[160];
    size_t length = (size_t)snprintf(line, sizeof line, "%.40s", name);
    bk_id last = BK_NO_ID;
    for (uint32_t i = 0; i < panel->wait_count && length < 60; i++) {
        const bk_wait *wait = &panel->waits[i];
        if (wait->actor != actor || wait->act == last) continue;
        length += (size_t)snprintf(line + length, sizeof line - length, "%s %.40s",
                                   last ? "," : ":", name_of(panel->stage, wait->act));
        last = wait->act;
    }
    if (add_row(panel, 0, INK, line)) add_gauges(panel, actor);
}

static void add_actors(bk_stage *stage) {
    bk_wait *waits = bk_pile_up(stage, &stage->waits, sizeof *waits, MOST_WAITS);
    if (!waits) return;
    uint32_t count = bk_get_waits(stage->fight, waits, MOST_WAITS);
    readout panel = {stage, waits, count < MOST_WAITS ? count : MOST_WAITS, 0};
    add_gauges(&panel, BK_NO_ACTOR);
    for (bk_actor actor = 0; (actor = bk_next_actor(stage->fight, BK_NO_ID, actor));) {
        if (type_of(stage, actor)->draw) continue;
        bk_id kind = bk_actor_kind(stage->fight, actor);
        const char *name = name_of(stage, kind);
        mark_actor(stage, actor, name);
        if (bk_next_actor(stage->fight, kind, BK_NO_ACTOR) == actor)
            add_actor_row(&panel, actor, name);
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

static void add_cross(bk_stage *stage, bk_point at) {
    bk_placement place;
    if (!bk_locate(stage, &in_world, at, 0, &place)) return;
    float scale = marker_scale(stage);
    for (int way = 0; way < 2; way++) {
        bk_shape_item arm = {.place = upright(place.origin[0], place.origin[1])};
        arm.half_size[way] = 7 * scale;
        arm.half_size[1 - way] = 0.7F * scale;
        bk_item item = shape_item(HIT_SHAPE_LAYER, HIT_COLOR, arm);
        bk_add_item(stage, &item, 0);
    }
}

void bk_add_hit_shapes(bk_stage *stage) {
    for (uint32_t kind = 0; kind < bk_bullet_kinds(stage->fight); kind++) {
        if (bk_machine_of(stage->fight)->bullet_types[kind].extras) {
            bk_add_bullet_outlines(stage, kind, HIT_SHAPE_LAYER, HIT_COLOR);
            continue;
        }
        bk_bullets bullets = bk_get_bullets(stage->fight, kind);
        for (uint32_t row = 0; row < bullets.count; row++) {
            uint32_t color = bk_faded(HIT_COLOR, is_warning(stage, &bullets, row) ? 0.3F : 1);
            bk_item item = shape_item(HIT_SHAPE_LAYER, color, (bk_shape_item){.outline = 1.2F});
            if (locate_bullet(stage, &bullets, row, bk_float(bullets.radius), &item.as.shape))
                bk_add_item(stage, &item, 0);
        }
    }
    for (bk_actor actor = 0; (actor = bk_next_actor(stage->fight, BK_NO_ID, actor));)
        add_cross(stage, position_of(stage, actor));
}
