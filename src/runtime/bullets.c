/* Single bullets: firing, reading, changing and vanishing them. */
#include "runtime/batch.h"
#include "runtime/extras.h"
#include "runtime/grid.h"

uint32_t bk_own_pool_words(const bk_bullet_type *type) {
    uint32_t columns = bk_plain_columns(type->flags) + bk_change_columns(type->flags);
    uint32_t stride = bk_column_stride(type);
    return BK_POOL_HEADER + columns * stride + bk_mark_words(stride) + bk_grid_words(type);
}

uint32_t bk_pool_words(const bk_bullet_type *type) {
    return BK_HAS_EXTRAS(type) ? bk_extras_of(type)->end : bk_own_pool_words(type);
}

void bk_pool_init(const bk_pool *pool) {
    if (BK_HAS_EXTRAS(pool->type)) bk_extras_init(pool);
    for (uint32_t i = 0; i < BK_POOL_HEADER; i++) pool->words[i] = 0;
    bk_forget_grid(pool);
}

int32_t bk_pool_fire(const bk_pool *pool, int32_t x, int32_t y, int32_t angle, int32_t speed,
                     uint32_t owner) {
    const bk_columns columns = bk_columns_of(pool);
    uint32_t row = bk_row_count(&columns);
    if (row >= pool->type->capacity) {
        columns.header[BK_POOL_DROPPED] = bk_num_add(columns.header[BK_POOL_DROPPED], 1);
        return -1;
    }
    columns.header[BK_POOL_COUNT]++;
    columns.x[row] = x;
    columns.y[row] = y;
    columns.angle[row] = angle;
    columns.speed[row] = bk_limit_speed(speed);
    columns.born[row] = pool->now;
    if (columns.drift) columns.drift[row] = columns.drift[columns.stride + row] = 0;
    if (columns.owner) columns.owner[row] = (int32_t)owner;
    if (columns.grazed) columns.grazed[row] = 0;
    bk_cache_velocity(&columns, row);
    bk_mark_row(&columns, row);
    if (BK_HAS_EXTRAS(pool->type)) bk_extras_fire(pool, row);
    return (int32_t)row;
}

int32_t bk_pool_next(const bk_pool *pool, uint32_t row) {
    const bk_columns columns = bk_columns_of(pool);
    for (; row < bk_row_count(&columns); row++) {
        if (columns.vx[row] != BK_VANISHED) return (int32_t)row;
    }
    return -1;
}

uint32_t bk_pool_count(const bk_pool *pool) {
    return (uint32_t)pool->words[BK_POOL_COUNT] - (uint32_t)pool->words[BK_POOL_VANISHED];
}

uint32_t bk_pool_rows(const bk_pool *pool) {
    return (uint32_t)pool->words[BK_POOL_COUNT];
}

/* The first column of a value's change, or NULL. */
static inline int32_t *change_column(const bk_columns *columns, bk_bullet_value value) {
    if (value < BK_BULLET_ANGLE || !bk_basic_column(columns, value)) return NULL;
    if (columns->changes == columns->end) return NULL;
    int32_t *change = columns->changes;
    for (int i = BK_BULLET_ANGLE; i < (int)value; i++)
        change += BK_CHANGE_COLUMNS * columns->stride;
    return change;
}

/* A steered row with no change left becomes plain in the next step. */
static void end_changes(const bk_columns *columns, uint32_t row) {
    for (int32_t *change = columns->changes; change != columns->end; change += columns->stride)
        change[row] = 0;
}

static inline bool is_steered(const bk_columns *columns, uint32_t row) {
    return row < bk_steered_count(columns) || columns->vx[row] == BK_JOINING;
}

static inline void end_change(const bk_columns *columns, uint32_t row, bk_bullet_value value) {
    int32_t *change = is_steered(columns, row) ? change_column(columns, value) : NULL;
    if (change) change[BK_CHANGE_LEFT * columns->stride + row] = 0;
}

int32_t bk_pool_get(const bk_pool *pool, uint32_t row, bk_bullet_value value) {
    const bk_columns columns = bk_columns_of(pool);
    if (row >= bk_row_count(&columns)) return 0;
    if (value == BK_BULLET_AGE) return bk_wrap_sub(pool->now, columns.born[row]);
    const int32_t *column = bk_basic_column(&columns, value);
    return column ? column[row] : 0;
}

BK_INLINE_FOR_SPEED void set_value(const bk_columns *columns, int32_t *column, uint32_t row,
                                   bk_bullet_value value, int32_t to) {
    column[row] = value > BK_BULLET_ANGLE ? bk_limit_speed(to) : to;
    bk_mark_row(columns, row);
    if (value < BK_BULLET_ANGLE || columns->vx[row] == BK_VANISHED) return;
    end_change(columns, row, value);
    if (!is_steered(columns, row)) bk_cache_velocity(columns, row);
}

void bk_pool_set(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t to) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *column = bk_basic_column(&columns, value);
    if (value < BK_BULLET_ANGLE) bk_forget_grid(pool);
    if (column && row < bk_row_count(&columns)) set_value(&columns, column, row, value, to);
}

static void join_steered(const bk_columns *columns, uint32_t row) {
    uint32_t joining = (uint32_t)columns->header[BK_POOL_JOINING];
    if (joining == 0 || row < joining) columns->header[BK_POOL_JOINING] = (int32_t)row + 1;
    columns->vx[row] = BK_JOINING;
    end_changes(columns, row);
}

/* `change` is the value's first column of changes. */
BK_INLINE_FOR_SPEED void start_change(const bk_columns *columns, int32_t *change, uint32_t row,
                                      bk_bullet_value value,
                                      const int32_t plan[BK_CHANGE_COLUMNS]) {
    int32_t step = plan[BK_CHANGE_STEP];
    if (columns->vx[row] == BK_VANISHED) return;
    if (plan[BK_CHANGE_LEFT] <= 0 || (step == 0 && plan[BK_CHANGE_FRACTION] == 0)) {
        if (is_steered(columns, row)) change[BK_CHANGE_LEFT * columns->stride + row] = 0;
        return;
    }
    if (!is_steered(columns, row)) join_steered(columns, row);
    if (value != BK_BULLET_ANGLE) step = bk_clamp(step, -2 * BK_SPEED_LIMIT, 2 * BK_SPEED_LIMIT);
    change[BK_CHANGE_LEFT * columns->stride + row] = plan[BK_CHANGE_LEFT];
    change[BK_CHANGE_STEP * columns->stride + row] = step;
    change[BK_CHANGE_FRACTION * columns->stride + row] = plan[BK_CHANGE_FRACTION];
}

BK_INLINE_FOR_SPEED void change_from(const bk_columns *columns, int32_t *change, uint32_t row,
                                     bk_bullet_value value, int32_t from, int32_t target,
                                     int32_t frames) {
    int32_t gap = value == BK_BULLET_ANGLE ? bk_wrap_sub(target, from) : bk_num_sub(target, from);
    int32_t plan[BK_CHANGE_COLUMNS];
    bk_plan_change(gap, frames, plan);
    start_change(columns, change, row, value, plan);
}

void bk_pool_change_to(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t target,
                       int32_t frames) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *change = change_column(&columns, value);
    if (change && row < bk_row_count(&columns))
        change_from(&columns, change, row, value, bk_basic_column(&columns, value)[row], target,
                    frames);
}

void bk_pool_change_by(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t rate,
                       int32_t frames) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t plan[BK_CHANGE_COLUMNS] = {frames, rate, 0};
    int32_t *change = change_column(&columns, value);
    if (change && row < bk_row_count(&columns)) start_change(&columns, change, row, value, plan);
}

#ifndef BK_SMALL
void bk_pool_set_many(const bk_pool *pool, uint64_t members, const uint32_t *rows,
                      bk_bullet_value value, const int32_t *to) {
    const bk_columns columns = bk_columns_of(pool);
    int32_t *column = bk_basic_column(&columns, value);
    if (value < BK_BULLET_ANGLE) bk_forget_grid(pool);
    for (; column && members; members &= members - 1) {
        size_t i = bk_lowest_member(members);
        set_value(&columns, column, rows[i], value, to[i]);
    }
}

void bk_pool_change_many(const bk_pool *pool, uint64_t members, const uint32_t *rows,
                         bk_bullet_value value, const int32_t *targets, const int32_t *frames) {
    const bk_columns columns = bk_columns_of(pool);
    const int32_t *column = bk_basic_column(&columns, value);
    int32_t *change = change_column(&columns, value);
    const size_t stride = columns.stride;
    const uint32_t steered = value == BK_BULLET_ANGLE && !columns.header[BK_POOL_VANISHED]
                                 ? bk_steered_count(&columns)
                                 : 0;
    for (; change && members; members &= members - 1) {
        size_t i = bk_lowest_member(members), row = rows[i];
        int32_t gap = bk_wrap_sub(targets[i], column[row]), plan[BK_CHANGE_COLUMNS];
        /* Most often, a bullet that is turning already is aimed again. */
        if (BK_UNLIKELY(row >= steered || !gap || (uint32_t)frames[i] - 2 >= BK_FOREVER - 2)) {
            bk_pool_change_to(pool, (uint32_t)row, value, targets[i], frames[i]);
            continue;
        }
        bk_plan_change(gap, frames[i], plan);
        for (size_t k = 0; k < BK_CHANGE_COLUMNS; k++) (change + k * stride)[row] = plan[k];
    }
}
#endif

void bk_pool_disown(const bk_pool *pool, uint32_t row) {
    const bk_columns columns = bk_columns_of(pool);
    if (columns.owner && row < bk_row_count(&columns)) columns.owner[row] = 0;
}

void bk_vanish_row(const bk_columns *columns, uint32_t row) {
    if (columns->vx[row] == BK_VANISHED) return;
    columns->vx[row] = BK_VANISHED;
    columns->header[BK_POOL_VANISHED]++;
    if (row < bk_steered_count(columns)) end_changes(columns, row);
}

void bk_pool_vanish(const bk_pool *pool, uint32_t row) {
    const bk_columns columns = bk_columns_of(pool);
    if (row < bk_row_count(&columns)) bk_vanish_row(&columns, row);
}

void bk_pool_clear(const bk_pool *pool) {
    const bk_columns columns = bk_columns_of(pool);
    for (uint32_t row = 0; row < bk_row_count(&columns); row++) bk_vanish_row(&columns, row);
}
