/* Which bullets of a pool touch a circle, whatever their shape: a kernel or the grid lists those
 * that are near, and shapes.c tests each. bullets_touch.c is quicker, for the usual shapes. */
#include "runtime/grid.h"
#include "runtime/motion.h"
#include "runtime/shapes.h"

bool bk_is_harmful(const bk_pool *pool, uint32_t row) {
    const bk_columns columns = bk_columns_of(pool);
    return columns.vx[row] != BK_VANISHED &&
           bk_wrap_sub(pool->now, columns.born[row]) >= bk_extra_value(pool, BK_EXTRA_WARN, row);
}

bool bk_take_touch(const bk_pool *pool, uint32_t row, bk_touch how) {
    const bk_columns columns = bk_columns_of(pool);
    if (!bk_is_harmful(pool, row)) return false;
    if (how == BK_TOUCH_ABSORB) bk_vanish_row(&columns, row);
    if (how != BK_TOUCH_GRAZE) return true;
    if (!columns.grazed || columns.grazed[row]) return false;
    columns.grazed[row] = 1;
    return true;
}

/* Any part of a curved laser may be near, wherever its head is. */
static uint32_t list_candidates(const bk_pool *pool, const int32_t *circle, bk_scan *scan) {
    if (bk_shape_of(pool->type) < BK_SHAPE_TRAIL)
        return bk_motion_of(pool->kernel)->find_near(pool, circle, scan);
    uint32_t listed = 0;
    while (scan->end > scan->first && listed < BK_SCAN_ROWS) scan->rows[listed++] = --scan->end;
    return listed;
}

typedef struct shape_query {
    const bk_pool *pool;
    const int32_t *circle;
    bk_touch how;
} shape_query;

static bool is_touching(const void *context, uint32_t row) {
    const shape_query *query = context;
    return bk_columns_of(query->pool).vx[row] != BK_VANISHED &&
           bk_shape_touches(query->pool, row, query->circle);
}

static bool take_if_touching(const void *context, uint32_t row) {
    const shape_query *query = context;
    return bk_shape_touches(query->pool, row, query->circle) &&
           bk_take_touch(query->pool, row, query->how);
}

#ifdef BK_HAS_VECTOR_KERNEL
/* The box in which a bullet must be to touch a circle. False if the kind has no grid, or if its
 * bullets are not all circles of one size. */
static bool find_grid_box(const bk_pool *pool, const int32_t circle[3], bk_box *box) {
    const bk_bullet_type *type = pool->type;
    if (!(type->flags & BK_BULLET_GRIDDED) || bk_shape_of(type) != BK_SHAPE_CAPSULE ||
        type->length > 0 || bk_extras_are(type, BK_EXTRAS_SWEPT) ||
        bk_extra_column(pool, BK_EXTRA_RADIUS) || bk_extra_column(pool, BK_EXTRA_LENGTH))
        return false;
    const int32_t reach = bk_num_add(circle[2], type->radius);
    const uint32_t half = (uint32_t)reach;
    *box = (bk_box){(uint32_t)circle[0] - half, (uint32_t)circle[1] - half, 2 * half, 2 * half};
    return reach > 0;
}
#endif

int32_t bk_next_touching(const bk_pool *pool, uint32_t row, uint32_t end, const int32_t circle[3]) {
    enum { ROWS_AT_ONCE = BK_SCAN_ROWS - BK_BLOCK_ROWS }; /* so few that one list holds them all */
    const bk_columns columns = bk_columns_of(pool);
    if (end > bk_row_count(&columns)) end = bk_row_count(&columns);
    const shape_query query = {pool, circle, BK_TOUCH_COUNT};
    bk_scan scan;
#ifdef BK_HAS_VECTOR_KERNEL
    uint32_t first = end;
    if (find_grid_box(pool, circle, &scan.box) &&
        bk_find_in_grid(&columns, &scan.box, is_touching, &query, row, &first))
        return first < end ? (int32_t)first : -1;
#endif
    for (scan.first = row; scan.first < end; scan.first += ROWS_AT_ONCE) {
        scan.end = end - scan.first > ROWS_AT_ONCE ? scan.first + ROWS_AT_ONCE : end;
        for (uint32_t i = list_candidates(pool, circle, &scan); i-- > 0;)
            if (is_touching(&query, scan.rows[i])) return (int32_t)scan.rows[i];
    }
    return -1;
}

uint32_t bk_shapes_touch(const bk_pool *pool, bk_touch how, int32_t x, int32_t y, int32_t radius) {
    const int32_t circle[3] = {x, y, radius};
    const shape_query query = {pool, circle, how};
    uint32_t count = 0;
    bk_scan scan;
#ifdef BK_HAS_VECTOR_KERNEL
    const bk_columns columns = bk_columns_of(pool);
    if (find_grid_box(pool, circle, &scan.box) &&
        bk_ask_grid(&columns, &scan.box, take_if_touching, &query, &count))
        return count;
#endif
    scan.first = 0;
    for (scan.end = bk_pool_rows(pool); scan.end > 0;) {
        uint32_t listed = list_candidates(pool, circle, &scan);
        for (uint32_t i = 0; i < listed; i++) count += take_if_touching(&query, scan.rows[i]);
    }
    return count;
}
