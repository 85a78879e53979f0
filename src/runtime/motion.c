/* A step of a kind with extras.
 *
 * Its time passes in ticks, one to a frame unless the script scales it. A bullet homes as a tick
 * begins, flies straight through it, and has its changes and drag as it ends. A slow frame flies
 * part of a tick and a quick one several, so the paths are the same at any scale. */
#include "runtime/motion.h"
#include "runtime/shapes.h"

enum { EDGE_LEFT = 1, EDGE_TOP = 2, EDGE_RIGHT = 4, EDGE_BOTTOM = 8 };

/* Each trail takes its head's position as its newest point, and drops its oldest. */
static void lengthen_trails(const bk_pool *pool) {
    const bk_extras *extras = bk_extras_of(pool->type);
    if (extras->shape != BK_SHAPE_TRAIL) return;
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const bk_columns columns = bk_columns_of(pool);
    int32_t *points = bk_extra_column(pool, BK_EXTRA_POINTS);
    for (size_t i = 2 * (size_t)extras->point_count; i-- > 0;)
        loops->copy(points + (i + 2) * columns.stride, points + i * columns.stride,
                    bk_row_count(&columns));
    loops->copy(points, columns.x, bk_row_count(&columns));
    loops->copy(points + columns.stride, columns.y, bk_row_count(&columns));
}

static void change_sizes(const bk_pool *pool, const bk_motion_loops *loops) {
    int32_t *radius = bk_extra_column(pool, BK_EXTRA_RADIUS_CHANGE);
    int32_t *length = bk_extra_column(pool, BK_EXTRA_LENGTH_CHANGE);
    if (radius)
        loops->change(pool, bk_extra_column(pool, BK_EXTRA_RADIUS), radius, 0, BK_MAX_BULLET_SIZE);
    if (length)
        loops->change(pool, bk_extra_column(pool, BK_EXTRA_LENGTH), length, 0, BK_MAX_BULLET_SIZE);
}

static void end_tick(const bk_pool *pool, const bk_motion_loops *loops) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *const values[] = {columns.angle, columns.speed, columns.drift,
                               columns.drift ? columns.drift + columns.stride : NULL};
    int32_t *change = columns.changes;
    for (int i = 0; change != columns.end; i++, change += BK_CHANGE_COLUMNS * columns.stride)
        loops->change(pool, values[i], change, i == 0 ? INT32_MIN : -BK_SPEED_LIMIT,
                      i == 0 ? INT32_MAX : BK_SPEED_LIMIT);
    change_sizes(pool, loops);
    if (bk_extra_column(pool, BK_EXTRA_DRAG)) loops->drag(pool);
}

static void pass_time(const bk_pool *pool, const bk_motion_loops *loops) {
    int32_t *state = bk_extras_state(pool);
    bk_pool ticking = *pool;
    state[BK_STATE_TICKS] = 0;
    /* Otherwise every frame at the usual pace could be the end of one tick and the start of
     * another. Doing this as the scale is set would let a script lose its part of a tick on every
     * frame, by setting 1 and then a lower scale. */
    if (state[BK_STATE_SCALE] == BK_ONE) state[BK_STATE_PHASE] = 0;
    for (int32_t left = state[BK_STATE_SCALE], part; left > 0; left -= part) {
        if (state[BK_STATE_PHASE] == 0) {
            lengthen_trails(&ticking);
            if (bk_extra_column(pool, BK_EXTRA_HOMING)) loops->home(&ticking);
        }
        part = bk_clamp(left, 0, BK_ONE - state[BK_STATE_PHASE]);
        (bk_extra_column(pool, BK_EXTRA_ORBIT) ? loops->orbit : loops->glide)(&ticking,
                                                                              (uint32_t)part);
        state[BK_STATE_PHASE] = (state[BK_STATE_PHASE] + part) % BK_ONE;
        if (state[BK_STATE_PHASE] != 0) continue;
        end_tick(&ticking, loops);
        ticking.now = bk_wrap_add(ticking.now, 1);
        state[BK_STATE_TICKS]++;
    }
    /* An age is the frame less the birth, and must grow by the ticks. */
    const int32_t lost = 1 - state[BK_STATE_TICKS];
    const bk_columns columns = bk_columns_of(pool);
    for (uint32_t row = lost ? bk_row_count(&columns) : 0; row-- > 0;)
        columns.born[row] = bk_wrap_add(columns.born[row], lost);
}

void bk_whole_velocity(const bk_pool *pool, uint32_t row, int32_t velocity[2]) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t orbit = bk_extra_value(pool, BK_EXTRA_ORBIT, row);
    bk_velocity(&columns, row, velocity);
    if (orbit == 0) return;
    int32_t reach = bk_num_add(bk_extra_value(pool, BK_EXTRA_REACH, row), columns.speed[row]);
    int32_t straight[2], turned[2];
    bk_polar(columns.angle[row], reach, straight);
    bk_polar(bk_wrap_add(columns.angle[row], orbit), reach, turned);
    for (int axis = 0; axis < 2; axis++)
        velocity[axis] = bk_num_add(velocity[axis], bk_num_sub(turned[axis], straight[axis]));
}

/* ---- The edges of the field ---- */

static uint32_t edges_of(const bk_pool *pool, bk_extra extra, uint32_t row) {
    /* In the order of the prelude's `Edges`. */
    static const unsigned char sets[] = {0,
                                         EDGE_LEFT | EDGE_RIGHT | EDGE_TOP | EDGE_BOTTOM,
                                         EDGE_LEFT,
                                         EDGE_RIGHT,
                                         EDGE_TOP,
                                         EDGE_BOTTOM,
                                         EDGE_LEFT | EDGE_RIGHT,
                                         EDGE_TOP | EDGE_BOTTOM,
                                         EDGE_LEFT | EDGE_RIGHT | EDGE_TOP};
    uint32_t which = (uint32_t)bk_extra_column(pool, extra)[row];
    return which < sizeof sets ? sets[which] : 0;
}

static void negate_word(int32_t *word) {
    *word = bk_wrap_sub(0, *word);
}

static void reflect_row(const bk_pool *pool, uint32_t row, size_t axis, int32_t wall) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *position = columns.x + axis * columns.stride + row;
    int32_t *orbit = bk_extra_column(pool, BK_EXTRA_ORBIT);
    *position = bk_num_sub(wall, bk_num_sub(*position, wall));
    columns.angle[row] = bk_wrap_sub(axis == 0 ? INT32_MIN : 0, columns.angle[row]);
    if (columns.drift) negate_word(columns.drift + axis * columns.stride + row);
    if (orbit) negate_word(orbit + row);
}

/* Its earlier positions come too, or it would seem to have crossed the field. */
static void shift_row(const bk_pool *pool, uint32_t row, size_t axis, int32_t by) {
    const bk_columns columns = bk_columns_of(pool);
    const size_t pair = 2 * columns.stride, at = axis * columns.stride + row;
    const bk_extras *extras = bk_extras_of(pool->type);
    int32_t *previous = bk_extra_column(pool, BK_EXTRA_PREVIOUS);
    int32_t *points = bk_extra_column(pool, BK_EXTRA_POINTS);
    columns.x[at] = bk_num_add(columns.x[at], by);
    if (previous) previous[pair + at] = bk_num_add(previous[pair + at], by);
    for (size_t i = 0; extras->shape == BK_SHAPE_TRAIL && i <= extras->point_count; i++)
        points[i * pair + at] = bk_num_add(points[i * pair + at], by);
}

static void meet_edge(const bk_pool *pool, uint32_t row, size_t axis, int32_t size) {
    size_t stride = bk_column_stride(pool->type);
    int32_t position = pool->words[BK_POOL_HEADER + axis * stride + row];
    int32_t *bounces = bk_extra_column(pool, BK_EXTRA_BOUNCES) + row;
    if ((position >= 0 && position <= size) || *bounces <= 0) return;
    uint32_t edge = (uint32_t)(position < 0 ? EDGE_LEFT : EDGE_RIGHT) << axis;
    bool reflects = (edges_of(pool, BK_EXTRA_BOUNCE, row) & edge) != 0;
    if (!reflects && !(edges_of(pool, BK_EXTRA_WRAP, row) & edge)) return;
    /* One that was fired from outside may come in. */
    int32_t velocity[2];
    bk_whole_velocity(pool, row, velocity);
    if (position < 0 ? velocity[axis] >= 0 : velocity[axis] <= 0) return;
    if (reflects)
        reflect_row(pool, row, axis, position < 0 ? 0 : size);
    else
        shift_row(pool, row, axis, position < 0 ? size : bk_num_sub(0, size));
    if (*bounces != BK_FOREVER) --*bounces;
}

/* ---- Removing ---- */

static bool is_spent(const bk_pool *pool, const bk_columns *columns, uint32_t row) {
    int32_t life = bk_extra_value(pool, BK_EXTRA_LIFE, row);
    int32_t next_age = bk_wrap_sub(bk_wrap_add(pool->now, 1), columns->born[row]);
    return columns->vx[row] == BK_VANISHED || (life != 0 && next_age >= life);
}

static const bk_box everywhere = {0, 0, UINT32_MAX, UINT32_MAX};

/* For a kind that the usual step moves, which then removes the vanished rows. */
static void vanish_spent_rows(const bk_pool *pool, const bk_motion_loops *loops) {
    const bk_columns columns = bk_columns_of(pool);
    bk_scan scan;
    scan.box = everywhere;
    scan.first = 0;
    for (scan.end = bk_row_count(&columns); scan.end > 0;) {
        uint32_t listed = loops->find_done(pool, &scan);
        for (uint32_t i = 0; i < listed; i++) bk_vanish_row(&columns, scan.rows[i]);
    }
}

static void settle_moved_rows(const bk_pool *pool, const bk_motion_loops *loops,
                              const bk_bounds *bounds) {
    const bk_columns columns = bk_columns_of(pool);
    const bool bounded = (pool->type->flags & BK_BULLET_BOUNDED) != 0;
    const bool has_edges = bk_extra_column(pool, BK_EXTRA_BOUNCE) != NULL;
    /* The bounds are the field with the same margin on every side. */
    const bk_bounds field = {0, 0, bk_num_add(bounds->right, bounds->left),
                             bk_num_add(bounds->bottom, bounds->top)};
    bk_scan scan;
    scan.box = has_edges && bounds->left <= 0 ? bk_box_of_bounds(&field)
               : has_edges || bounded         ? bk_box_of_bounds(bounds)
                                              : everywhere;
    scan.first = 0;
    for (scan.end = bk_row_count(&columns); scan.end > 0;) {
        uint32_t listed = loops->find_done(pool, &scan);
        for (uint32_t i = 0; i < listed; i++) {
            uint32_t row = scan.rows[i];
            bool held = bk_wrap_sub(pool->now, columns.born[row]) < 0;
            if (has_edges && !held) {
                meet_edge(pool, row, 0, field.right);
                meet_edge(pool, row, 1, field.bottom);
            }
            if (is_spent(pool, &columns, row) || (bounded && bk_shape_has_left(pool, row, bounds)))
                bk_pool_remove(pool, row);
        }
    }
}

bool bk_extras_step(const bk_pool *pool, const bk_bounds *bounds) {
    const bk_motion_loops *loops = bk_motion_of(pool->kernel);
    if (bk_extras_of(pool->type)->flags & BK_EXTRAS_OWN_STEP) {
        pass_time(pool, loops);
        settle_moved_rows(pool, loops, bounds);
        return true;
    }
    lengthen_trails(pool);
    change_sizes(pool, loops);
    if (bk_extra_column(pool, BK_EXTRA_LIFE)) vanish_spent_rows(pool, loops);
    return false;
}
