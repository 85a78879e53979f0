/* Saves a frame of many queries a pass over the pool for each.
 *
 * Once a pool has been asked a few times since its bullets last moved, its rows are linked into the
 * cells of a square grid, which repeats over the plane. A query then tries only the rows in the
 * cells that it covers. The grid changes no result, and is neither saved nor hashed. Only a kind
 * that is BK_BULLET_GRIDDED has room for one, after its marks. */
#ifndef BK_RUNTIME_GRID_H
#define BK_RUNTIME_GRID_H

#include "runtime/watch.h"

enum { BK_GRIDDED_ROWS = 512 }; /* fewer are not worth it */

/* After these words come each cell's first row, and then each row's next; both count from 1. */
enum { BK_GRID_ASKED, BK_GRID_LINKED, BK_GRID_HEADER = 16 };

/** The grid is 1 << this cells across, and 1,024 units. */
static inline uint32_t bk_grid_bits(uint32_t stride) {
    return stride < 8192 ? 5 : 6;
}

static inline uint32_t bk_grid_words(const bk_bullet_type *type) {
    uint32_t stride = bk_column_stride(type);
    return type->flags & BK_BULLET_GRIDDED
               ? BK_GRID_HEADER + (1U << 2 * bk_grid_bits(stride)) + stride
               : 0;
}

static inline uint32_t *bk_grid_of(const bk_columns *columns) {
    return (uint32_t *)columns->end + bk_mark_words((uint32_t)columns->stride);
}

/** Call it when any of a pool's rows moves, but for one that is added. */
static inline void bk_forget_grid(const bk_pool *pool) {
    if (BK_IS_SMALL || BK_LIKELY(!(pool->type->flags & BK_BULLET_GRIDDED))) return;
    const bk_columns columns = bk_columns_of(pool);
    bk_grid_of(&columns)[BK_GRID_ASKED] = bk_grid_of(&columns)[BK_GRID_LINKED] = 0;
}

/** Is given each row that lies in a box. Returns whether it counts. */
typedef bool bk_row_test(const void *context, uint32_t row);

/** Notes a query of a gridded pool. If the grid is the quicker way, it adds the rows that count to
 * `count`, in no particular order, and returns true. */
bool bk_ask_grid(const bk_columns *columns, const bk_box *box, bk_row_test *test,
                 const void *context, uint32_t *count);

/** The same for a query that takes its rows in order: lowers `first` to the first that counts, from
 * `from` on. It is asked again after each, so the grid is no help where rows are crowded. */
bool bk_find_in_grid(const bk_columns *columns, const bk_box *box, bk_row_test *test,
                     const void *context, uint32_t from, uint32_t *first);

#endif
