/* A pool's frame: a kernel moves the rows, and those that it lists are settled here. */
#include "runtime/extras.h"
#include "runtime/grid.h"
#include "runtime/shapes.h"

typedef struct pool_step {
    const bk_pool *pool;
    const bk_bounds *bounds;
    bk_columns columns;
} pool_step;

/* Tells a row's owner, if it has one, that its bullet is now at `where`. */
static inline void tell_owner(const pool_step *step, uint32_t row, int32_t where) {
    const int32_t *owner = step->columns.owner;
    if (owner && owner[row] != 0 && step->pool->moved)
        step->pool->moved(step->pool->context, (uint32_t)owner[row], where);
}

/* Copies a row's columns up to `end`. */
static inline void copy_row(const pool_step *step, uint32_t to, uint32_t from, const int32_t *end) {
    const bk_columns *columns = &step->columns;
    if (to == from) return;
    for (int32_t *column = columns->x; column != end; column += columns->stride)
        column[to] = column[from];
    if (BK_HAS_EXTRAS(step->pool->type)) bk_extras_copy_row(step->pool, to, from);
    bk_mark_row(columns, to);
    tell_owner(step, to, (int32_t)to);
}

/* Only this row and later ones change, which a scan has already passed. */
static void remove_row(const pool_step *step, uint32_t row) {
    const bk_columns *columns = &step->columns;
    if (columns->vx[row] == BK_VANISHED) columns->header[BK_POOL_VANISHED]--;
    tell_owner(step, row, -1);
    if (row < bk_steered_count(columns)) {
        uint32_t last = (uint32_t)--columns->header[BK_POOL_STEERED];
        copy_row(step, row, last, columns->end);
        row = last;
    }
    copy_row(step, row, (uint32_t)--columns->header[BK_POOL_COUNT], columns->changes);
}

void bk_pool_remove(const bk_pool *pool, uint32_t row) {
    const pool_step step = {pool, NULL, bk_columns_of(pool)};
    remove_row(&step, row);
}

/* Exchanges a row that is to be plain with one that is to be steered. */
static void exchange(const pool_step *step, uint32_t plain, uint32_t steered) {
    const bk_columns *columns = &step->columns;
    if (plain == steered) return;
    int32_t *column = columns->x;
    for (; column != columns->changes; column += columns->stride) {
        int32_t kept = column[plain];
        column[plain] = column[steered];
        column[steered] = kept;
    }
    for (; column != columns->end; column += columns->stride) column[plain] = column[steered];
    if (BK_HAS_EXTRAS(step->pool->type)) bk_extras_swap_rows(step->pool, plain, steered);
    bk_mark_row(columns, plain);
    bk_mark_row(columns, steered);
    tell_owner(step, plain, (int32_t)plain);
    tell_owner(step, steered, (int32_t)steered);
}

static void make_plain(const pool_step *step, uint32_t row) {
    bk_cache_velocity(&step->columns, row);
    exchange(step, row, (uint32_t)--step->columns.header[BK_POOL_STEERED]);
}

/* Widens the steered rows until they take in this one's bullet. */
static void make_steered(const pool_step *step, uint32_t row) {
    const bk_columns *columns = &step->columns;
    while (bk_steered_count(columns) <= row && columns->vx[row] == BK_JOINING) {
        uint32_t next = (uint32_t)columns->header[BK_POOL_STEERED]++;
        if (columns->vx[next] != BK_JOINING) exchange(step, next, row);
        columns->vx[next] = columns->vy[next] = 0;
    }
}

static void admit_joiners(const pool_step *step, const bk_kernel_loops *loops, bk_scan *scan) {
    const bk_columns *columns = &step->columns;
    scan->box.left = (uint32_t)BK_JOINING;
    scan->box.width = 0;
    scan->first = (uint32_t)columns->header[BK_POOL_JOINING] - 1;
    columns->header[BK_POOL_JOINING] = 0;
    for (scan->end = bk_row_count(columns); scan->end > scan->first;) {
        uint32_t listed = loops->find_value(columns->vx, scan);
        for (uint32_t i = 0; i < listed; i++) make_steered(step, scan->rows[i]);
    }
}

/* A laser has left once both its ends are beyond one edge. */
static bool has_left(const pool_step *step, uint32_t row) {
    const bk_bullet_type *type = step->pool->type;
    const bk_bounds *bounds = step->bounds;
    if (!(type->flags & BK_BULLET_BOUNDED)) return false;
    if (BK_HAS_EXTRAS(type)) return bk_shape_has_left(step->pool, row, bounds);
    int32_t x = step->columns.x[row];
    int32_t y = step->columns.y[row];
    int32_t tip[2] = {x, y};
    if (type->length > 0) {
        bk_polar(step->columns.angle[row], type->length, tip);
        tip[0] = bk_num_add(tip[0], x);
        tip[1] = bk_num_add(tip[1], y);
    }
    return bk_both_beyond(x, tip[0], bounds->left, bounds->right) ||
           bk_both_beyond(y, tip[1], bounds->top, bounds->bottom);
}

/* Redoes a move that may have wrapped, saturating. */
static void unwrap(int32_t *position, int32_t velocity) {
    *position = bk_num_add(bk_wrap_sub(*position, velocity), velocity);
}

static void settle_plain(const pool_step *step, uint32_t row) {
    const bk_columns *columns = &step->columns;
    unwrap(&columns->x[row], columns->vx[row]);
    unwrap(&columns->y[row], columns->vy[row]);
    bk_mark_row(columns, row);
    if (columns->vx[row] == BK_VANISHED || has_left(step, row)) remove_row(step, row);
}

static void settle_steered(const pool_step *step, uint32_t row) {
    const bk_columns *columns = &step->columns;
    if (columns->vx[row] == BK_VANISHED || has_left(step, row)) {
        remove_row(step, row);
        return;
    }
    size_t gap = BK_CHANGE_COLUMNS * columns->stride;
    for (const int32_t *left = columns->changes; left != columns->end; left += gap) {
        if (left[row] != 0) return;
    }
    make_plain(step, row);
}

/* Where a bullet certainly stays, and cannot have wrapped or vanished. */
static inline bk_box safe_box(const bk_pool *pool, const bk_bounds *bounds) {
    const uint32_t limit = BK_NEAR_LIMIT;
    bk_box box = {0U - limit, 0U - limit, 2 * limit, 2 * limit};
    if (!(pool->type->flags & BK_BULLET_BOUNDED)) return box;
    box = bk_box_of_bounds(bounds);
    if (bk_is_near(box)) return box;
    box.left = (uint32_t)bk_clamp(bounds->left, -BK_NEAR_LIMIT, BK_NEAR_LIMIT);
    box.top = (uint32_t)bk_clamp(bounds->top, -BK_NEAR_LIMIT, BK_NEAR_LIMIT);
    box.width = (uint32_t)bk_clamp(bounds->right, (int32_t)box.left, BK_NEAR_LIMIT) - box.left;
    box.height = (uint32_t)bk_clamp(bounds->bottom, (int32_t)box.top, BK_NEAR_LIMIT) - box.top;
    return box;
}

/* Vanishes the bullets whose age would reach their life in the next frame. */
static void expire(const pool_step *step, const bk_kernel_loops *loops, bk_scan *scan) {
    uint32_t youngest = (uint32_t)step->pool->now + 1 - (uint32_t)step->pool->type->life;
    scan->box.width = INT32_MAX;
    scan->box.left = youngest - scan->box.width;
    scan->first = 0;
    for (scan->end = bk_row_count(&step->columns); scan->end > 0;) {
        uint32_t listed = loops->find_value(step->columns.born, scan);
        for (uint32_t i = 0; i < listed; i++) bk_vanish_row(&step->columns, scan->rows[i]);
    }
}

/* A vanished bullet's vx is BK_VANISHED, which can wrap it from far away into the box. */
BK_NEVER_INLINE void remove_stragglers(const bk_pool *pool) {
    const pool_step step = {pool, NULL, bk_columns_of(pool)};
    for (uint32_t row = bk_row_count(&step.columns); row-- > 0;) {
        if (step.columns.vx[row] == BK_VANISHED) remove_row(&step, row);
    }
    pool->words[BK_POOL_VANISHED] = 0;
}

void bk_pool_sweep(const bk_pool *pool) {
    if (pool->words[BK_POOL_VANISHED] == 0) return;
    bk_forget_grid(pool);
    const pool_step step = {pool, NULL, bk_columns_of(pool)};
    bk_scan scan;
    /* A row that is still joining would be moved without its changes. */
    if (pool->words[BK_POOL_JOINING] != 0) admit_joiners(&step, bk_loops_of(pool->kernel), &scan);
    remove_stragglers(pool);
}

/* The work that most frames lack stays out of line, so that they do not pay to set it up. */
BK_NEVER_INLINE void prepare_rows(const bk_pool *pool, bk_scan *scan) {
    const pool_step step = {pool, NULL, bk_columns_of(pool)};
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    if (pool->words[BK_POOL_JOINING] != 0) admit_joiners(&step, loops, scan);
    if (pool->type->life > 0) expire(&step, loops, scan);
}

BK_NEVER_INLINE void settle_rows(const bk_pool *pool, const bk_bounds *bounds, const uint32_t *rows,
                                 uint32_t count) {
    const pool_step step = {pool, bounds, bk_columns_of(pool)};
    for (; count > 0; count--, rows++) {
        if (*rows < bk_steered_count(&step.columns)) {
            settle_steered(&step, *rows);
        } else {
            settle_plain(&step, *rows);
        }
    }
}

void bk_pool_step(const bk_pool *pool, const bk_bounds *bounds, uint32_t rows) {
    int32_t *header = pool->words;
    if (rows == 0) return;
    bk_forget_grid(pool);
    if (BK_HAS_EXTRAS(pool->type) && bk_extras_step(pool, bounds)) return;
    bk_scan scan;
    if (header[BK_POOL_JOINING] != 0 || pool->type->life > 0) prepare_rows(pool, &scan);
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    bk_begin_watch(header, loops);
    scan.box = safe_box(pool, bounds);
    scan.first = (uint32_t)header[BK_POOL_STEERED];
    for (scan.end = rows; scan.end > scan.first;) {
        uint32_t listed = loops->move(pool, &scan);
        if (listed > 0) settle_rows(pool, bounds, scan.rows, listed);
    }
    for (scan.first = 0; scan.end > 0;) {
        uint32_t listed = loops->steer(pool, &scan);
        if (listed > 0) settle_rows(pool, bounds, scan.rows, listed);
    }
    if (header[BK_POOL_VANISHED] != 0) remove_stragglers(pool);
}
