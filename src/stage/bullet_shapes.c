#include "stage/bullet_shapes.h"

#include "runtime/anchors.h"
#include "runtime/shapes.h"
#include "stage/builder.h"

#include <math.h>

static const bk_space_field in_field = {.kind = BK_IN_WORLD};

static bk_item styled(int32_t layer, uint32_t color, bk_shape_item style) {
    return (bk_item){.kind = BK_ITEM_SHAPE,
                     .layer = layer,
                     .depth = BK_DEPTH_IGNORED,
                     .color = color,
                     .as.shape = style};
}

static bk_point point_of(const bk_spine *spine, uint32_t index) {
    int32_t point[2];
    bk_spine_point(spine, index, point);
    return bk_point_2d(point);
}

/* A capsule, or a chain of them. */
static void add_along_spine(bk_stage *stage, bk_item item, const bk_spine *spine, float radius) {
    for (uint32_t i = 1; i == 1 || i < spine->count; i++) {
        bk_point from = point_of(spine, i - 1), to = point_of(spine, i);
        if (i > 1 && from.x == to.x && from.y == to.y) continue;
        if (bk_locate_capsule(stage, &in_field, from, to, radius, &item.as.shape))
            bk_add_item(stage, &item, 0);
    }
}

/* An ellipse is a circle on stretched axes. */
static void add_centered(bk_stage *stage, bk_item item, const bk_spine *spine, int32_t angle,
                         float radius) {
    bk_shape_item *shape = &item.as.shape;
    bk_point middle = bk_point_2d(spine->pos), tip = point_of(spine, 1);
    float half_length = fmaxf(hypotf(tip.x - middle.x, tip.y - middle.y), 0.01F);
    if (radius <= 0 || !bk_locate(stage, &in_field, middle, bk_radians(angle), &shape->place))
        return;
    shape->half_size[0] = half_length;
    shape->half_size[1] = radius;
    if (spine->shape == BK_SHAPE_ELLIPSE) {
        shape->half_size[0] = shape->corner = radius;
        shape->glow /= 2;
        for (int i = 0; i < 2; i++) shape->place.x_axis[i] *= half_length / radius;
    }
    bk_add_item(stage, &item, 0);
}

static void add_shape(bk_stage *stage, bk_item item, const bk_pool *pool, uint32_t row,
                      float radius) {
    bk_spine spine;
    bk_find_spine(pool, row, &spine);
    if (spine.shape == BK_SHAPE_BOX || spine.shape == BK_SHAPE_ELLIPSE)
        add_centered(stage, item, &spine, bk_pool_get(pool, row, BK_BULLET_ANGLE), radius);
    else
        add_along_spine(stage, item, &spine, radius);
}

static float radius_of(const bk_pool *pool, uint32_t row) {
    return bk_float(bk_extra_value(pool, BK_EXTRA_RADIUS, row));
}

static bool is_laser(const bk_pool *pool, uint32_t row) {
    bk_bullet_shape shape = bk_shape_of(pool->type);
    return shape >= BK_SHAPE_TRAIL ||
           (shape == BK_SHAPE_CAPSULE && bk_extra_value(pool, BK_EXTRA_LENGTH, row) > 0);
}

bool bk_takes_instances(const bk_stage *stage) {
    return stage->instances && !stage->list.environment.has_camera_3d;
}

void bk_add_instances(bk_stage *stage, bk_item item, float radius, const int32_t *x,
                      const int32_t *y, uint32_t count) {
    if ((item.color & 0xFFU) == 0) return;
    const bk_placement field = stage->list.environment.field;
    bk_shape_item shape = item.as.shape;
    shape.half_size[0] = shape.half_size[1] = shape.corner = radius;
    shape.place = field;
    item.kind = BK_ITEM_SHAPES;
    item.as.shapes = (bk_shapes_item){shape, stage->origins.count, count};
    float(*origins)[2] = bk_pile_up(stage, &stage->origins, sizeof *origins, count);
    if (!origins) return;
    for (uint32_t i = 0; i < count; i++) {
        float across = bk_float(x[i]), down = bk_float(y[i]);
        origins[i][0] = field.origin[0] + across * field.x_axis[0] + down * field.y_axis[0];
        origins[i][1] = field.origin[1] + across * field.x_axis[1] + down * field.y_axis[1];
    }
    bk_add_item(stage, &item, 0);
}

/* How many rows from a harmful one on are circles that look as it does; 0 if it is no circle. */
static uint32_t count_alike(const bk_pool *pool, uint32_t first) {
    if (bk_shape_of(pool->type) != BK_SHAPE_CAPSULE || is_laser(pool, first)) return 0;
    const int32_t *colors = bk_extra_column(pool, BK_EXTRA_COLOR),
                  *radii = bk_extra_column(pool, BK_EXTRA_RADIUS),
                  *lengths = bk_extra_column(pool, BK_EXTRA_LENGTH);
    const uint32_t rows = bk_pool_rows(pool);
    uint32_t row = first + 1;
    while (row < rows && (!colors || colors[row] == colors[first]) &&
           (!radii || radii[row] == radii[first]) && (!lengths || lengths[row] <= 0) &&
           bk_is_harmful(pool, row))
        row++;
    return row - first;
}

void bk_add_bullet_shapes(bk_stage *stage, uint32_t index, int32_t layer, uint32_t color,
                          float thinnest) {
    const bk_pool pool = bk_pool_of(bk_machine_of(stage->fight), index);
    for (uint32_t row = 0; row < bk_pool_rows(&pool); row++) {
        uint32_t own = (uint32_t)bk_extra_value(&pool, BK_EXTRA_COLOR, row);
        uint32_t tint = own ? own : color;
        float radius = fmaxf(radius_of(&pool, row), thinnest);
        if (!bk_is_harmful(&pool, row)) {
            add_shape(stage, styled(layer, bk_faded(tint, 0.6F), (bk_shape_item){.outline = 1}),
                      &pool, row, is_laser(&pool, row) ? 0.35F * thinnest : radius);
        } else if (bk_shape_of(pool.type) >= BK_SHAPE_TRAIL) {
            /* The core goes over all the pieces, or each would show its end. */
            add_shape(stage, styled(layer, tint, (bk_shape_item){.glow = 3}), &pool, row, radius);
            add_shape(stage, styled(layer, tint | 0xFFFFFF00U, (bk_shape_item){.glow = 1}), &pool,
                      row, radius * 0.4F);
        } else {
            bk_shape_item style = {.glow = fminf(radius, 6) + 3, .core = radius * 0.45F};
            const uint32_t alike = bk_takes_instances(stage) ? count_alike(&pool, row) : 0;
            if (alike) {
                const bk_columns columns = bk_columns_of(&pool);
                bk_add_instances(stage, styled(layer, tint, style), radius, columns.x + row,
                                 columns.y + row, alike);
                row += alike - 1;
            } else {
                add_shape(stage, styled(layer, tint, style), &pool, row, radius);
            }
        }
    }
}

void bk_add_bullet_outlines(bk_stage *stage, uint32_t index, int32_t layer, uint32_t color) {
    const bk_pool pool = bk_pool_of(bk_machine_of(stage->fight), index);
    for (uint32_t row = 0; row < bk_pool_rows(&pool); row++) {
        uint32_t tint = bk_faded(color, bk_is_harmful(&pool, row) ? 1 : 0.3F);
        add_shape(stage, styled(layer, tint, (bk_shape_item){.outline = 1.2F}), &pool, row,
                  radius_of(&pool, row));
    }
}

void bk_stage_set_marks(bk_stage *stage, const bk_field_mark *marks, size_t count) {
    stage->marks = marks;
    stage->mark_count = count;
}

void bk_add_marks(bk_stage *stage) {
    enum { OVER_ALL = 1001 };
    for (size_t i = 0; i < stage->mark_count; i++) {
        const bk_field_mark *mark = &stage->marks[i];
        float radius = mark->radius;
        bk_item item =
            styled(mark->outline > 0 ? OVER_ALL : BK_CHARACTER_LAYER - 1, mark->color,
                   (bk_shape_item){
                       .half_size = {radius, radius}, .corner = radius, .outline = mark->outline});
        if (bk_locate(stage, &in_field, (bk_point){mark->x, mark->y, 0}, 0, &item.as.shape.place))
            bk_add_item(stage, &item, 0);
    }
}
