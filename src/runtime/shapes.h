/* What a bullet covers (shapes.c), and which of a pool's touch a circle (shapes_touch.c). */
#ifndef BK_RUNTIME_SHAPES_H
#define BK_RUNTIME_SHAPES_H

#include "runtime/extras.h"

static inline bk_bullet_shape bk_shape_of(const bk_bullet_type *type) {
    return type->extras ? (bk_bullet_shape)bk_extras_of(type)->shape : BK_SHAPE_CAPSULE;
}

/** Whether a bullet is past its delay and its warning, and has not vanished. */
bool bk_is_harmful(const bk_pool *pool, uint32_t row);

/** Whether a bullet's shape touches a circle (x, y, radius), harmful or not. Any kind will do. */
bool bk_shape_touches(const bk_pool *pool, uint32_t row, const int32_t circle[3]);

/** The first row from `row` on and before `end` that touches a circle and has not vanished, or -1.
 */
int32_t bk_next_touching(const bk_pool *pool, uint32_t row, uint32_t end, const int32_t circle[3]);

/** Does to a touching bullet what a query does, and returns whether the query counts it. */
bool bk_take_touch(const bk_pool *pool, uint32_t row, bk_touch how);

/** bk_pool_touch, for a kind with BK_EXTRAS_OWN_TOUCH. */
uint32_t bk_shapes_touch(const bk_pool *pool, bk_touch how, int32_t x, int32_t y, int32_t radius);

/** Whether all of a bullet's shape has left the bounds. */
bool bk_shape_has_left(const bk_pool *pool, uint32_t row, const bk_bounds *bounds);

/* The line along the middle of a bullet, from its head to its tail. */
typedef struct bk_spine {
    uint32_t count; /* of its points: at least 1 */
    /* The rest is for bk_spine_point. */
    bk_bullet_shape shape;
    const int32_t *points;
    size_t stride;
    int32_t pos[2], unit[2], head[2], tail[2];
} bk_spine;

/** Describes the spine of the bullet in a row. It holds until the pool next changes. */
void bk_find_spine(const bk_pool *pool, uint32_t row, bk_spine *spine);

/** One of a spine's points, from 0 at the head. Past the last, it gives the tail. */
void bk_spine_point(const bk_spine *spine, uint32_t index, int32_t point[2]);

/** The length along a spine, to within a thousandth. */
int32_t bk_spine_length(const bk_spine *spine);

/** The point `share` of the way through a spine's points, from 0 to 1. */
void bk_point_along(const bk_spine *spine, int32_t share, int32_t point[2]);

#endif
