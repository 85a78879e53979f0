/* A saved pool is the header's fields, then the rows in use of each column, then its extras. */
#include "runtime/extras.h"
#include "runtime/grid.h"

/* How many rows of the change columns are saved. */
static uint32_t changing_rows(const int32_t *header) {
    return (uint32_t)header[header[BK_POOL_JOINING] != 0 ? BK_POOL_COUNT : BK_POOL_STEERED];
}

static uint32_t saved_pool_words(const bk_bullet_type *type, const int32_t *header) {
    uint32_t rows = (uint32_t)header[BK_POOL_COUNT];
    return BK_POOL_FIELDS + bk_plain_columns(type->flags) * rows +
           bk_change_columns(type->flags) * changing_rows(header) +
           (BK_HAS_EXTRAS(type) ? bk_extras_saved_words(type, rows) : 0);
}

static uint32_t rows_in_use(const bk_columns *columns, const int32_t *column) {
    return column < columns->changes ? bk_row_count(columns) : changing_rows(columns->header);
}

uint32_t bk_pool_saved_words(const bk_pool *pool) {
    return saved_pool_words(pool->type, pool->words);
}

/* A plain row's changes are stale, and equal pools must save equal words. */
static void blank_stale_changes(const bk_columns *columns, int32_t *saved, uint32_t rows) {
    for (uint32_t row = bk_steered_count(columns); row < rows; row++) {
        if (columns->vx[row] != BK_JOINING) saved[row] = 0;
    }
}

uint32_t bk_pool_save(const bk_pool *pool, int32_t *to) {
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const bk_columns columns = bk_columns_of(pool);
    uint32_t size = 0;
    for (; size < BK_POOL_FIELDS; size++) to[size] = columns.header[size];
    for (const int32_t *column = columns.x; column != columns.end; column += columns.stride) {
        uint32_t rows = rows_in_use(&columns, column);
        if (rows == 0) break;
        loops->copy(to + size, column, rows);
        if (column >= columns.changes) blank_stale_changes(&columns, to + size, rows);
        size += rows;
    }
    if (!BK_HAS_EXTRAS(pool->type)) return size;
    bk_extras_save(pool, to + size);
    return bk_pool_saved_words(pool);
}

/* Only the counts lead to addresses: any values in the columns are safe. */
uint32_t bk_pool_check_saved(const bk_pool *pool, const int32_t *from, uint32_t available) {
    if (available < BK_POOL_FIELDS) return 0;
    uint32_t flags = pool->type->flags;
    uint32_t count = (uint32_t)from[BK_POOL_COUNT];
    uint32_t most_steered = bk_change_columns(flags) != 0 ? count : 0;
    if (count > pool->type->capacity || (uint32_t)from[BK_POOL_STEERED] > most_steered ||
        (uint32_t)from[BK_POOL_JOINING] > most_steered ||
        (uint32_t)from[BK_POOL_VANISHED] > count || from[BK_POOL_DROPPED] < 0)
        return 0;
    uint32_t size = saved_pool_words(pool->type, from);
    return size <= available ? size : 0;
}

uint32_t bk_pool_restore(const bk_pool *pool, const int32_t *from) {
    const bk_kernel_loops *loops = bk_loops_of(pool->kernel);
    const bk_columns columns = bk_columns_of(pool);
    uint32_t size = 0;
    for (; size < BK_POOL_FIELDS; size++) columns.header[size] = from[size];
    columns.header[BK_POOL_WATCHING] = false;
    bk_forget_grid(pool);
    for (int32_t *column = columns.x; column != columns.end; column += columns.stride) {
        uint32_t rows = rows_in_use(&columns, column);
        if (rows == 0) break;
        loops->copy(column, from + size, rows);
        size += rows;
    }
    if (!BK_HAS_EXTRAS(pool->type)) return size;
    bk_extras_restore(pool, from + size);
    return bk_pool_saved_words(pool);
}

uint64_t bk_pool_hash(const bk_pool *pool) {
    const bk_columns columns = bk_columns_of(pool);
    uint64_t sum = 0;
    for (uint32_t row = 0; row < bk_row_count(&columns); row++) {
        if (columns.vx[row] == BK_VANISHED) continue;
        uint64_t hash = bk_hash_word(UINT64_MAX, (uint32_t)columns.x[row]);
        hash = bk_hash_word(hash, (uint32_t)columns.y[row]);
        hash = bk_hash_word(hash, (uint32_t)columns.angle[row]);
        sum += bk_hash_word(hash, (uint32_t)columns.speed[row]);
    }
    return sum;
}
