/* What a bullet covers: capsules, boxes, ellipses and curved lasers, still or swept.
 *
 * Each test is of the true distance from a point to the shape, so a circle that touches a bullet
 * still does when it is made larger. */
#include "runtime/shapes.h"

/* ---- Points and segments ---- */

static void subtract_points(const int32_t a[2], const int32_t b[2], int32_t gap[2]) {
    gap[0] = bk_num_sub(a[0], b[0]);
    gap[1] = bk_num_sub(a[1], b[1]);
}

/* Half the dot product, which cannot overflow. */
static int64_t half_dot(const int32_t a[2], const int32_t b[2]) {
    return bk_wide_mul(a[0], b[0]) / 2 + bk_wide_mul(a[1], b[1]) / 2;
}

/* The point part / whole of the way from a to b. It may be written over either. */
static void point_between(const int32_t a[2], const int32_t b[2], int64_t part, int64_t whole,
                          int32_t point[2]) {
    for (; whole > INT32_MAX; whole >>= 1) part >>= 1;
    for (int axis = 0; axis < 2; axis++) {
        int32_t span = bk_num_sub(b[axis], a[axis]);
        point[axis] = bk_num_add(a[axis], bk_mul_div(span, (int32_t)part, (int32_t)whole));
    }
}

static bool apart_on_axis(int32_t a, int32_t b, int32_t center, int32_t reach) {
    return bk_num_sub(a < b ? a : b, center) >= reach || bk_num_sub(center, a < b ? b : a) >= reach;
}

static bool segment_is_within(const int32_t a[2], const int32_t b[2], const int32_t point[2],
                              int32_t reach) {
    if (apart_on_axis(a[0], b[0], point[0], reach) || apart_on_axis(a[1], b[1], point[1], reach))
        return false;
    int32_t span[2], gap[2], nearest[2];
    subtract_points(b, a, span);
    subtract_points(point, a, gap);
    int64_t along = half_dot(gap, span), whole = half_dot(span, span);
    if (along > 0 && whole > 0) {
        point_between(a, b, along < whole ? along : whole, whole, nearest);
        subtract_points(point, nearest, gap);
    }
    return bk_shorter(gap[0], gap[1], 0, reach);
}

/* A guess within 7%, and a step of Newton's method: far quicker than bk_length. */
static int32_t rough_distance(const int32_t a[2], const int32_t b[2]) {
    int32_t gap[2];
    subtract_points(a, b, gap);
    uint32_t across = bk_magnitude(gap[0]), down = bk_magnitude(gap[1]);
    int64_t guess = across > down ? (int64_t)across + (down >> 3) * 3 //
                                  : (int64_t)down + (across >> 3) * 3;
    return guess == 0 ? 0 : bk_saturate(guess / 2 + half_dot(gap, gap) / guess);
}

/* ---- Spines ---- */

/* A point of a curved laser, as if it had no limit of length. */
static void stored_point(const bk_spine *spine, uint32_t index, int32_t point[2]) {
    if (spine->shape == BK_SHAPE_TRAIL) {
        const int32_t *x = index ? spine->points + 2 * spine->stride * (index - 1) : NULL;
        point[0] = x ? x[0] : spine->pos[0];
        point[1] = x ? x[spine->stride] : spine->pos[1];
        return;
    }
    const int32_t *x = spine->points + 2 * spine->stride * index;
    const int32_t own[2] = {x[0], x[spine->stride]};
    const int32_t across[2] = {spine->unit[0], -spine->unit[1]};
    const int32_t down[2] = {spine->unit[1], spine->unit[0]};
    point[0] = bk_saturate(spine->pos[0] + (half_dot(own, across) >> 15));
    point[1] = bk_saturate(spine->pos[1] + (half_dot(own, down) >> 15));
}

void bk_spine_point(const bk_spine *spine, uint32_t index, int32_t point[2]) {
    if (index > 0 && index + 1 < spine->count) {
        stored_point(spine, index, point);
        return;
    }
    const int32_t *end = index == 0 ? spine->head : spine->tail;
    point[0] = end[0];
    point[1] = end[1];
}

static void cut_spine(bk_spine *spine, int32_t length) {
    int32_t from[2], to[2];
    for (uint32_t i = 1; i < spine->count; i++) {
        bk_spine_point(spine, i - 1, from);
        bk_spine_point(spine, i, to);
        int32_t piece = rough_distance(from, to);
        if (piece > length) {
            point_between(from, to, length, piece, spine->tail);
            spine->count = i + 1;
            return;
        }
        length -= piece;
    }
}

static void find_curved_spine(const bk_pool *pool, uint32_t row, bk_spine *spine) {
    int32_t phase = bk_extras_state(pool)[BK_STATE_PHASE];
    int32_t length = bk_extra_value(pool, BK_EXTRA_LENGTH, row);
    spine->points = bk_extra_column(pool, BK_EXTRA_POINTS) + row;
    spine->count = bk_extras_of(pool->type)->point_count + (spine->shape == BK_SHAPE_TRAIL);
    stored_point(spine, 0, spine->head);
    stored_point(spine, spine->count - 1, spine->tail);
    if (spine->shape == BK_SHAPE_TRAIL && phase != 0) {
        /* The tail gives up its last piece as the head grows its first. */
        int32_t oldest[2];
        stored_point(spine, spine->count++, oldest);
        point_between(oldest, spine->tail, phase, BK_ONE, spine->tail);
    }
    if (length < BK_MAX_BULLET_SIZE) cut_spine(spine, length > 0 ? length : 0);
}

/* Half the length of a box or an ellipse. With no length, it is as long as it is wide. */
static int32_t half_length(const bk_pool *pool, uint32_t row) {
    int32_t length = bk_extra_value(pool, BK_EXTRA_LENGTH, row);
    return length > 0 ? length / 2 : bk_extra_value(pool, BK_EXTRA_RADIUS, row);
}

void bk_find_spine(const bk_pool *pool, uint32_t row, bk_spine *spine) {
    const bk_columns columns = bk_columns_of(pool);
    spine->shape = bk_shape_of(pool->type);
    spine->stride = columns.stride;
    spine->points = NULL;
    spine->pos[0] = columns.x[row];
    spine->pos[1] = columns.y[row];
    bk_polar(spine->shape == BK_SHAPE_CURVE ? columns.angle[row] : 0, BK_ONE, spine->unit);
    if (spine->shape >= BK_SHAPE_TRAIL) {
        find_curved_spine(pool, row, spine);
        return;
    }
    bool centered = spine->shape != BK_SHAPE_CAPSULE;
    int32_t length = centered ? half_length(pool, row) : bk_extra_value(pool, BK_EXTRA_LENGTH, row);
    int32_t span[2] = {0, 0};
    if (length > 0) bk_polar(columns.angle[row], length, span);
    spine->count = length > 0 ? 2 : 1;
    for (int axis = 0; axis < 2; axis++) {
        spine->head[axis] = bk_num_sub(spine->pos[axis], centered ? span[axis] : 0);
        spine->tail[axis] = bk_num_add(spine->pos[axis], span[axis]);
    }
}

int32_t bk_spine_length(const bk_spine *spine) {
    int32_t length = 0, from[2], to[2];
    for (uint32_t i = 1; i < spine->count; i++) {
        bk_spine_point(spine, i - 1, from);
        bk_spine_point(spine, i, to);
        length = bk_num_add(length, rough_distance(from, to));
    }
    return length;
}

void bk_point_along(const bk_spine *spine, int32_t share, int32_t point[2]) {
    uint32_t place = (uint32_t)bk_clamp(share, 0, BK_ONE) * (spine->count - 1);
    int32_t next[2];
    bk_spine_point(spine, place / BK_ONE, point);
    bk_spine_point(spine, place / BK_ONE + 1, next);
    point_between(point, next, place % BK_ONE, BK_ONE, point);
}

static bool spine_is_within(const bk_spine *spine, const int32_t point[2], int32_t reach) {
    int32_t ends[2][2] = {{spine->head[0], spine->head[1]}};
    for (uint32_t i = 1; i == 1 || i < spine->count; i++) {
        bk_spine_point(spine, i, ends[i % 2]);
        if (segment_is_within(ends[0], ends[1], point, reach)) return true;
    }
    return false;
}

/* Whether a swept bullet was within the bounds before the step that is under way. */
static bool is_sweeping_out(const bk_pool *pool, uint32_t row, const bk_bounds *bounds) {
    if (!bk_extras_are(pool->type, BK_EXTRAS_SWEPT)) return false;
    const size_t stride = bk_column_stride(pool->type);
    const int32_t *x = bk_extra_column(pool, BK_EXTRA_PREVIOUS) + 2 * stride + row, *y = x + stride;
    return *x >= bounds->left && *x <= bounds->right && *y >= bounds->top && *y <= bounds->bottom;
}

/* A laser has left once each of its pieces is beyond one edge. A swept bullet stays a frame more,
 * to touch what it passed on its way out. */
bool bk_shape_has_left(const bk_pool *pool, uint32_t row, const bk_bounds *bounds) {
    if (is_sweeping_out(pool, row, bounds)) return false;
    bk_spine spine;
    bk_find_spine(pool, row, &spine);
    int32_t ends[2][2] = {{spine.head[0], spine.head[1]}};
    const int32_t *a = ends[0], *b = ends[1];
    for (uint32_t i = 1; i == 1 || i < spine.count; i++) {
        bk_spine_point(&spine, i, ends[i % 2]);
        if (!bk_both_beyond(a[0], b[0], bounds->left, bounds->right) &&
            !bk_both_beyond(a[1], b[1], bounds->top, bounds->bottom))
            return false;
    }
    return true;
}

/* ---- Straight shapes, each seen from its middle with its length along x ---- */

typedef struct straight_shape {
    bk_bullet_shape sort;
    int32_t half_length, radius;
} straight_shape;

enum { INSIDE = -1 };

/* The nearest point of the rim is where the way to `point` is square to it. That is found by
 * halving the quarter of the rim that faces the point. */
static int32_t distance_to_ellipse(const straight_shape *shape, const int32_t point[2]) {
    int32_t turn = BK_EIGHTH_TURN, unit[2], gap[2];
    for (int32_t step = BK_EIGHTH_TURN / 2;; step /= 2) {
        bk_polar(turn, BK_ONE, unit);
        const int32_t rim[2] = {bk_num_mul(shape->half_length, unit[0]),
                                bk_num_mul(shape->radius, unit[1])};
        const int32_t onward[2] = {bk_num_mul(shape->half_length, -unit[1]),
                                   bk_num_mul(shape->radius, unit[0])};
        subtract_points(point, rim, gap);
        if (step < 1 << 12) break;
        turn += half_dot(gap, onward) > 0 ? step : -step;
    }
    const int32_t outward[2] = {bk_num_mul(shape->radius, unit[0]),
                                bk_num_mul(shape->half_length, unit[1])};
    bool in_box = point[0] < shape->half_length && point[1] < shape->radius;
    return in_box && half_dot(gap, outward) < 0 ? INSIDE : bk_length(gap[0], gap[1], 0);
}

static int32_t distance_to_shape(const straight_shape *shape, const int32_t at[2]) {
    const int32_t point[2] = {bk_saturate(bk_magnitude(at[0])), bk_saturate(bk_magnitude(at[1]))};
    if (shape->sort == BK_SHAPE_ELLIPSE) return distance_to_ellipse(shape, point);
    int32_t x = bk_num_sub(point[0], shape->half_length), y = bk_num_sub(point[1], shape->radius);
    if (shape->sort == BK_SHAPE_CAPSULE)
        return bk_num_sub(bk_length(x > 0 ? x : 0, point[1], 0), shape->radius);
    return x < 0 && y < 0 ? INSIDE : bk_length(x > 0 ? x : 0, y > 0 ? y : 0, 0);
}

/* Along a straight line the distance to such a shape falls and then rises. So whichever third of
 * the line is further off can be dropped, until a point is near enough or too little is left. */
static bool passes_within(const straight_shape *shape, int32_t from[2], int32_t to[2],
                          int32_t reach) {
    for (int32_t left = rough_distance(from, to); left > BK_ONE / 256; left -= left / 3) {
        int32_t first[2], second[2];
        point_between(from, to, 1, 3, first);
        point_between(from, to, 2, 3, second);
        int32_t a = distance_to_shape(shape, first), b = distance_to_shape(shape, second);
        if (a < reach || b < reach) return true;
        if (bk_num_sub(a < b ? a : b, left / 2) > reach) return false;
        int32_t *dropped = a < b ? to : from;
        dropped[0] = a < b ? second[0] : first[0];
        dropped[1] = a < b ? second[1] : first[1];
    }
    return false;
}

/* Where a point is, as seen by a straight shape whose bullet is at `pos`. */
static void seen_from_shape(const straight_shape *shape, int32_t angle, const int32_t pos[2],
                            const int32_t point[2], int32_t seen[2]) {
    int32_t gap[2], unit[2];
    subtract_points(point, pos, gap);
    bk_polar(angle, BK_ONE, unit);
    const int32_t across[2] = {-unit[1], unit[0]};
    int32_t middle = shape->sort == BK_SHAPE_CAPSULE ? shape->half_length : 0;
    seen[0] = bk_saturate((half_dot(gap, unit) >> 15) - middle);
    seen[1] = bk_saturate(half_dot(gap, across) >> 15);
}

bool bk_shape_touches(const bk_pool *pool, uint32_t row, const int32_t circle[3]) {
    const bk_columns columns = bk_columns_of(pool);
    straight_shape shape = {bk_shape_of(pool->type), 0, bk_extra_value(pool, BK_EXTRA_RADIUS, row)};
    const int32_t reach = bk_num_add(circle[2], shape.radius);
    if (shape.sort >= BK_SHAPE_TRAIL) {
        bk_spine spine;
        bk_find_spine(pool, row, &spine);
        return spine_is_within(&spine, circle, reach);
    }
    const int32_t pos[2] = {columns.x[row], columns.y[row]};
    const int32_t length = bk_extra_value(pool, BK_EXTRA_LENGTH, row);
    int32_t seen[2], seen_before[2];
    if (shape.sort == BK_SHAPE_CAPSULE) {
        shape.half_length = length / 2;
        subtract_points(circle, pos, seen);
        if (length > 0) bk_offset_from_laser(columns.angle[row], length, seen);
        if (bk_shorter(seen[0], seen[1], 0, reach)) return true;
    } else {
        shape.half_length = half_length(pool, row);
        seen_from_shape(&shape, columns.angle[row], pos, circle, seen);
        if (distance_to_shape(&shape, seen) < circle[2]) return true;
    }
    if (!bk_extras_are(pool->type, BK_EXTRAS_SWEPT)) return false;
    const int32_t *previous = bk_extra_column(pool, BK_EXTRA_PREVIOUS) + row;
    const int32_t before[2] = {previous[0], previous[columns.stride]};
    if (shape.sort == BK_SHAPE_CAPSULE && length <= 0)
        return segment_is_within(before, pos, circle, reach);
    seen_from_shape(&shape, columns.angle[row], pos, circle, seen);
    seen_from_shape(&shape, columns.angle[row], before, circle, seen_before);
    return passes_within(&shape, seen_before, seen, circle[2]);
}
