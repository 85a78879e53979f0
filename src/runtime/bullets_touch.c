/* Which bullets touch a circle: a kernel's box test, then an exact one for the few that pass. */
#include "runtime/extras.h"
#include "runtime/grid.h"
#include "runtime/shapes.h"

void bk_offset_from_laser(int32_t angle, int32_t length, int32_t offset[2]) {
    int32_t unit[2];
    bk_polar(angle, BK_ONE, unit);
    int64_t along = bk_wide_mul(offset[0], unit[0]) + bk_wide_mul(offset[1], unit[1]);
    int32_t nearest[2];
    bk_polar(angle, bk_clamp(bk_saturate(along >> 16), 0, length), nearest);
    offset[0] = bk_num_sub(offset[0], nearest[0]);
    offset[1] = bk_num_sub(offset[1], nearest[1]);
}

typedef struct touch_query {
    const bk_pool *pool;
    bk_columns columns;
    bk_touch how;
    int32_t x, y, reach;
} touch_query;

static bool row_touches(const touch_query *query, uint32_t row) {
    const bk_columns *columns = &query->columns;
    const bk_bullet_type *type = query->pool->type;
    int32_t offset[2] = {bk_num_sub(query->x, columns->x[row]),
                         bk_num_sub(query->y, columns->y[row])};
    if (type->length > 0) bk_offset_from_laser(columns->angle[row], type->length, offset);
    if (!bk_shorter(offset[0], offset[1], 0, query->reach)) return false;
    if (type->warn > 0 && bk_wrap_sub(query->pool->now, columns->born[row]) < type->warn)
        return false;
    return columns->vx[row] != BK_VANISHED;
}

/* Tests a row, acts on a touch, and returns whether it counts. */
static bool try_row(const touch_query *query, uint32_t row) {
    const bk_columns *columns = &query->columns;
    if (!row_touches(query, row)) return false;
    if (query->how == BK_TOUCH_ABSORB) bk_vanish_row(columns, row);
    if (query->how != BK_TOUCH_GRAZE) return true;
    if (!columns->grazed || columns->grazed[row]) return false;
    columns->grazed[row] = 1;
    return true;
}

static uint32_t try_box(const touch_query *query, const bk_kernel_loops *loops, bk_scan *scan) {
    uint32_t count = 0;
    for (scan->end = bk_row_count(&query->columns); scan->end > 0;) {
        uint32_t listed = loops->find(query->pool, scan);
        for (uint32_t i = 0; i < listed; i++) count += try_row(query, scan->rows[i]);
    }
    return count;
}

#ifdef BK_HAS_VECTOR_KERNEL
static bool try_row_of_grid(const void *query, uint32_t row) {
    return try_row(query, row);
}

/* Works in passes (list the rows, drop the far ones, test the rest exactly) rather than row by row,
 * so that the rows' cache misses overlap. */
static uint32_t try_marked(const touch_query *query, bk_scan *scan) {
    const bk_columns *columns = &query->columns;
    const bk_box box = scan->box;
    uint32_t count = 0;
    uint32_t nearby = 0;
    for (scan->end = bk_row_count(columns); scan->end > 0;) {
        uint32_t listed = bk_list_near_rows(columns, scan);
        uint32_t inside = 0;
        for (uint32_t i = 0; i < listed; i++) {
            uint32_t row = scan->rows[inside] = scan->rows[i];
            inside += ((uint32_t)columns->x[row] - box.left <= box.width) &
                      ((uint32_t)columns->y[row] - box.top <= box.height);
        }
        for (uint32_t i = 0; i < inside; i++) count += try_row(query, scan->rows[i]);
        nearby += listed;
    }
    bk_judge_watch(columns, nearby);
    return count;
}
#endif

uint32_t bk_pool_touch(const bk_pool *pool, bk_touch how, int32_t x, int32_t y, int32_t radius) {
    if (bk_extras_are(pool->type, BK_EXTRAS_OWN_TOUCH))
        return bk_shapes_touch(pool, how, x, y, radius);
    int32_t reach = bk_num_add(radius, pool->type->radius);
    if (pool->words[BK_POOL_COUNT] == 0 || reach <= 0) return 0;
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const touch_query query = {pool, bk_columns_of(pool), how, x, y, reach};
    uint32_t half = (uint32_t)bk_num_add(reach, pool->type->length > 0 ? pool->type->length : 0);
    bk_scan scan;
    scan.box.left = (uint32_t)x - half;
    scan.box.top = (uint32_t)y - half;
    scan.box.width = scan.box.height = 2 * half;
    scan.first = 0;
#ifdef BK_HAS_VECTOR_KERNEL
    uint32_t count = 0;
    if (pool->type->flags & BK_BULLET_GRIDDED &&
        bk_ask_grid(&query.columns, &scan.box, try_row_of_grid, &query, &count))
        return count;
    if (bk_note_query(&query.columns, &scan.box)) return try_marked(&query, &scan);
#endif
    return try_box(&query, loops, &scan);
}
