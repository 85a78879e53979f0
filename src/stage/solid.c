/* Things in 3D. */
#include "stage/builder.h"

/* A guarded triangle's last point must land in this area, for a screen of 512 x 448. */
#define GUARD_WIDTH (640.0F / 512)
#define GUARD_HEIGHT (576.0F / 448)

bk_item bk_solid_item(const bk_stage *stage, bk_item_kind kind, bk_word color,
                      const bk_solid_style *style) {
    bk_item item = {.kind = kind,
                    .layer = bk_group_layer(stage, style->layer, BK_CHARACTER_LAYER),
                    .blend = (bk_blend)style->blend,
                    .depth = (bk_depth)style->depth,
                    .color = bk_group_color(stage, color, style->opacity),
                    .image = ""};
    if (kind == BK_ITEM_TRIANGLES) item.as.triangles = (bk_triangles_item){.in_3d = true};
    if (style->depth == BK_USUAL_DEPTH) {
        bool opaque = item.blend == BK_BLEND_NORMAL && (item.color & 0xFFU) == 0xFFU;
        item.depth = opaque && kind == BK_ITEM_MODEL ? BK_DEPTH_SOLID : BK_DEPTH_TESTED;
    }
    return item;
}

static bk_item model_item(const bk_stage *stage, bk_word shape, const bk_transform *own,
                          bk_word color, const bk_solid_style *style) {
    bk_item item = bk_solid_item(stage, BK_ITEM_MODEL, color, style);
    /* A model is tinted after it is lit. */
    item.color = ((uint32_t)color & ~0xFFU) | (item.color & 0xFFU);
    item.as.model = (bk_model_item){.shape = bk_text(stage->fight, shape),
                                    .part = "",
                                    .uv = {0, 0, 1, 1},
                                    .tint = stage->group.tint,
                                    .fogged = true};
    bk_transform placed = bk_combined(&stage->group.transform, own);
    bk_store_matrix(item.as.model.matrix, &placed);
    return item;
}

void bk_do_model(bk_stage *stage, const bk_model_command *command) {
    bk_transform own =
        bk_posed(bk_point_3d(command->at), bk_radians(command->yaw), bk_radians(command->pitch),
                 bk_radians(command->roll), bk_point_3d(command->size));
    bk_item item = model_item(stage, command->shape, &own, command->color, &command->style);
    bk_model_item *model = &item.as.model;
    item.image = bk_text(stage->fight, command->image);
    model->part = bk_text(stage->fight, command->part);
    for (int i = 0; i < 2; i++) {
        model->uv[i] = bk_float(command->uv[i]);
        model->uv[2 + i] = bk_float(command->uv_size[i]);
    }
    model->glow = bk_fraction(bk_float(command->glow));
    model->rim = (uint32_t)command->rim;
    model->optional = command->optional;
    model->fogged = command->fogged;
    model->refract = command->refract;
    model->refract_reach = bk_float(command->refract_reach);
    model->ripple = bk_float(command->ripple);
    model->ripple_length = fmaxf(bk_float(command->ripple_length), 0.01F);
    model->ripple_phase = bk_radians(command->ripple_phase);
    bk_add_item(stage, &item, 0);
}

void bk_do_rod(bk_stage *stage, const bk_rod_command *command) {
    bk_point from = bk_point_3d(command->from);
    bk_point span = bk_minus(bk_point_3d(command->to), from);
    bk_transform own = bk_pointing(span);
    own.x = bk_times(own.x, bk_float(command->thickness ? command->thickness : command->width));
    own.y = bk_times(own.y, bk_float(command->width));
    own.z = span;
    own.origin = bk_plus(from, bk_times(span, 0.5F));
    bk_item item = model_item(stage, command->shape, &own, command->color, &command->style);
    item.as.model.glow = bk_fraction(bk_float(command->glow));
    item.as.model.rim = (uint32_t)command->rim;
    bk_add_item(stage, &item, 0);
}

void bk_add_billboard(bk_stage *stage, const bk_item *item, bk_point at, bk_point size, float turn,
                      const float uv[4], uint32_t color) {
    float scale = bk_size_of(stage->group.transform.z);
    bk_point right = bk_turned(&stage->view, (bk_point){cosf(turn), -sinf(turn), 0});
    bk_point down = bk_turned(&stage->view, (bk_point){-sinf(turn), -cosf(turn), 0});
    bk_add_picture(stage, item, bk_moved(&stage->group.transform, at),
                   bk_times(right, size.x * scale), bk_times(down, size.y * scale), uv, color);
}

void bk_do_billboard(bk_stage *stage, const bk_billboard_command *command) {
    bk_item item = bk_solid_item(stage, BK_ITEM_TRIANGLES, command->color, &command->style);
    item.image = bk_text(stage->fight, command->image);
    item.as.triangles.fogged = command->fogged;
    float uv[4];
    bk_sheet_cell(command->frame, command->columns, command->rows, uv);
    bk_add_billboard(stage, &item, bk_point_3d(command->at), bk_point_2d(command->size),
                     bk_radians(command->turn), uv, item.color);
}

static bool inside_guard(const bk_environment *environment, const float point[3]) {
    float seen[2];
    return bk_project(environment, point, seen) && seen[0] >= 0 && seen[1] >= 0 &&
           seen[0] <= environment->canvas[0] * GUARD_WIDTH &&
           seen[1] <= environment->canvas[1] * GUARD_HEIGHT;
}

void bk_do_strip(bk_stage *stage, const bk_strip_command *command) {
    bk_solid_style style = {command->opacity, command->blend, command->depth, command->layer};
    bk_item item = bk_solid_item(stage, BK_ITEM_TRIANGLES, command->color, &style);
    item.image = bk_text(stage->fight, command->image);
    uint32_t end_color = bk_group_color(stage, command->color, command->end_opacity);
    bk_vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        bk_point at = bk_moved(&stage->group.transform, bk_point_3d(command->corners[i]));
        vertices[i] = (bk_vertex){
            {at.x, at.y, at.z}, {i < 2 ? 0 : 1, (float)(i % 2)}, i < 2 ? item.color : end_color};
    }
    for (int first = 0; first < 2; first++)
        if (!command->guarded || inside_guard(&stage->list.environment, vertices[first + 2].at))
            bk_add_triangles(stage, item, vertices + first, 3, bk_float(command->order));
}
