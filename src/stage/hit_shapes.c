/* Outlines of what can hit or be hit, for a designer to compare with the looks. */
#include "runtime/machine.h"
#include "stage/bullet_shapes.h"
#include "stage/marks.h"

enum { HIT_SHAPE_LAYER = 1000 };

#define HIT_COLOR 0x40FF60FFU

static void add_cross(bk_stage *stage, bk_point at) {
    bk_placement place;
    if (!bk_locate(stage, &bk_in_world, at, 0, &place)) return;
    float scale = bk_marker_scale(stage);
    for (int way = 0; way < 2; way++) {
        bk_shape_item arm = {.place = bk_upright(place.origin[0], place.origin[1])};
        arm.half_size[way] = 7 * scale;
        arm.half_size[1 - way] = 0.7F * scale;
        bk_item item = bk_flat_shape(HIT_SHAPE_LAYER, HIT_COLOR, arm);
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
            uint32_t color =
                bk_faded(HIT_COLOR, bk_bullet_is_warning(stage, &bullets, row) ? 0.3F : 1);
            bk_item item = bk_flat_shape(HIT_SHAPE_LAYER, color, (bk_shape_item){.outline = 1.2F});
            if (bk_locate_bullet_shape(stage, &bullets, row, bk_float(bullets.radius),
                                       &item.as.shape))
                bk_add_item(stage, &item, 0);
        }
    }
    for (bk_actor actor = 0; (actor = bk_next_actor(stage->fight, BK_NO_ID, actor));)
        add_cross(stage, bk_actor_point(stage, actor));
}
