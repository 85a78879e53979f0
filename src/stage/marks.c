#include "stage/marks.h"

#include "runtime/machine.h"
#include "runtime/world.h"

const bk_space_field bk_in_world = {.kind = BK_IN_WORLD};

bk_item bk_flat_shape(int32_t layer, uint32_t color, bk_shape_item shape) {
    return (bk_item){.kind = BK_ITEM_SHAPE,
                     .layer = layer,
                     .depth = BK_DEPTH_IGNORED,
                     .color = color,
                     .as.shape = shape};
}

bk_placement bk_upright(float x, float y) {
    return (bk_placement){{x, y}, {1, 0}, {0, 1}};
}

float bk_marker_scale(const bk_stage *stage) {
    return fmaxf(stage->list.environment.canvas[0], stage->list.environment.canvas[1]) / 640;
}

void bk_add_label(bk_stage *stage, float x, float y, bk_align align, uint32_t color,
                  const char *words) {
    bk_item item = {
        .kind = BK_ITEM_TEXT,
        .layer = BK_HUD_LAYER,
        .depth = BK_DEPTH_IGNORED,
        .color = color,
        .as.text = {bk_upright(x, y), 0, 11 * bk_marker_scale(stage), align, 0x000000C0U}};
    bk_add_text(stage, item, words);
}

bool bk_locate_bullet_shape(const bk_stage *stage, const bk_bullets *bullets, uint32_t row,
                            float radius, bk_shape_item *shape) {
    bk_point at = {bk_float(bullets->x[row]), bk_float(bullets->y[row]), 0};
    if (bullets->length > 0) {
        float turn = bk_radians(bullets->angle[row]);
        bk_point span = bk_times((bk_point){cosf(turn), sinf(turn), 0}, bk_float(bullets->length));
        return bk_locate_capsule(stage, &bk_in_world, at, bk_plus(at, span), radius, shape);
    }
    shape->half_size[0] = shape->half_size[1] = shape->corner = radius;
    return bk_locate(stage, &bk_in_world, at, 0, &shape->place);
}

bool bk_bullet_is_warning(const bk_stage *stage, const bk_bullets *bullets, uint32_t row) {
    return (int64_t)bk_frame(stage->fight) - bullets->born[row] < bullets->warn;
}

bk_point bk_actor_point(const bk_stage *stage, bk_actor actor) {
    const bk_machine *machine = bk_machine_of(stage->fight);
    return bk_point_2d(machine->heap + bk_record_of(machine, actor) + BK_ACTOR_POS);
}

const char *bk_staged_name(const bk_stage *stage, bk_id id) {
    bk_name name;
    return bk_describe(stage->fight, id, &name) ? name.name : "";
}
