/* The kernel that runs anywhere. Its plain loops walk pointers and never multiply. */
#include "runtime/kernel.h"

/* The row to stop at so that the list cannot overflow, which spares the loops a test. */
static uint32_t scalar_stop(const bk_scan *scan) {
    return scan->end - scan->first > BK_SCAN_ROWS ? scan->end - BK_SCAN_ROWS : scan->first;
}

static uint32_t scalar_move(const bk_pool *pool, bk_scan *scan) {
    const bk_columns columns = bk_columns_of(pool);
    const bk_box box = scan->box;
    int32_t *x = columns.x + scan->end;
    int32_t *y = columns.y + scan->end;
    const int32_t *vx = columns.vx + scan->end;
    const int32_t *vy = columns.vy + scan->end;
    uint32_t *listed = scan->rows;
    scan->end = scalar_stop(scan);
    for (const int32_t *stop = columns.x + scan->end; x != stop;) {
        int32_t new_x = bk_wrap_add(*--x, *--vx);
        int32_t new_y = bk_wrap_add(*--y, *--vy);
        *x = new_x;
        *y = new_y;
        if (!bk_in_box(&box, new_x, new_y)) *listed++ = (uint32_t)(x - columns.x);
    }
    return (uint32_t)(listed - scan->rows);
}

/* Advances one change of one row. Returns the frames that it has left. */
static int32_t scalar_advance(int32_t *value, int32_t *change, size_t stride, bool is_speed) {
    int32_t left = change[BK_CHANGE_LEFT * stride];
    if (left == 0) return 0;
    uint32_t fraction = (uint32_t)change[BK_CHANGE_FRACTION * stride];
    int32_t carry = fraction != 0 && fraction * (uint32_t)left < fraction;
    int32_t sum = bk_wrap_add(*value, bk_wrap_add(change[BK_CHANGE_STEP * stride], carry));
    *value = is_speed ? bk_limit_speed(sum) : sum;
    if (left != BK_FOREVER) left = bk_wrap_sub(left, 1);
    change[BK_CHANGE_LEFT * stride] = left;
    return left;
}

/* Returns whether the row has a change left. */
static bool scalar_advance_row(const bk_columns *columns, uint32_t row) {
    size_t stride = columns->stride;
    size_t gap = BK_CHANGE_COLUMNS * stride;
    int32_t *change = columns->changes + row;
    int32_t left = scalar_advance(columns->angle + row, change, stride, false);
    left |= scalar_advance(columns->speed + row, change + gap, stride, true);
    if (columns->drift) {
        left |= scalar_advance(columns->drift + row, change + 2 * gap, stride, true);
        left |= scalar_advance(columns->drift + stride + row, change + 3 * gap, stride, true);
    }
    return left != 0;
}

static uint32_t scalar_steer(const bk_pool *pool, bk_scan *scan) {
    const bk_columns columns = bk_columns_of(pool);
    uint32_t listed = 0;
    for (uint32_t stop = scalar_stop(scan); scan->end != stop;) {
        uint32_t row = --scan->end;
        int32_t velocity[2];
        bk_velocity(&columns, row, velocity);
        columns.x[row] = bk_num_add(columns.x[row], velocity[0]);
        columns.y[row] = bk_num_add(columns.y[row], velocity[1]);
        bool changing = scalar_advance_row(&columns, row);
        if (!changing || !bk_in_box(&scan->box, columns.x[row], columns.y[row]))
            scan->rows[listed++] = row;
    }
    return listed;
}

static uint32_t scalar_find(const bk_pool *pool, bk_scan *scan) {
    const bk_columns columns = bk_columns_of(pool);
    const bk_box box = scan->box;
    const int32_t *x = columns.x + scan->end;
    uint32_t *listed = scan->rows;
    scan->end = scalar_stop(scan);
    for (const int32_t *stop = columns.x + scan->end; x != stop;) {
        if ((uint32_t)(*--x) - box.left > box.width) continue;
        if ((uint32_t)x[columns.stride] - box.top <= box.height)
            *listed++ = (uint32_t)(x - columns.x);
    }
    return (uint32_t)(listed - scan->rows);
}

static uint32_t scalar_find_value(const int32_t *column, bk_scan *scan) {
    const bk_box box = scan->box;
    const int32_t *value = column + scan->end;
    uint32_t *listed = scan->rows;
    scan->end = scalar_stop(scan);
    for (const int32_t *stop = column + scan->end; value != stop;) {
        if ((uint32_t)(*--value) - box.left <= box.width) *listed++ = (uint32_t)(value - column);
    }
    return (uint32_t)(listed - scan->rows);
}

static void scalar_copy(int32_t *to, const int32_t *from, uint32_t words) {
    for (uint32_t i = 0; i < words; i++) to[i] = from[i];
}

const bk_kernel_loops bk_scalar_loops = {.move = scalar_move,
                                         .steer = scalar_steer,
                                         .find = scalar_find,
                                         .find_value = scalar_find_value,
                                         .copy = scalar_copy,
                                         .watches = false};
