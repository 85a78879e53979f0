#include "runtime/grid.h"

#ifdef BK_HAS_VECTOR_KERNEL

/* Linking a row costs about as much as looking at it this many times. */
enum { PASSES_BEFORE_LINKING = 6, GRID_SPAN_BITS = 26 };
enum { MOST_ROWS_IN_ORDER = 128 };

static void link_rows(const bk_columns *columns, uint32_t *grid, uint32_t bits) {
    const uint32_t shift = GRID_SPAN_BITS - bits, mask = (1U << bits) - 1,
                   rows = bk_row_count(columns);
    const int32_t *x = columns->x, *y = columns->y;
    uint32_t *firsts = grid + BK_GRID_HEADER, *nexts = firsts + (1U << 2 * bits);
    const size_t linked = grid[BK_GRID_LINKED];
    for (size_t cell = 0; !linked && cell < (size_t)1 << 2 * bits; cell++) firsts[cell] = 0;
    /* The cells are worked out apart, in a loop that can be vectorised. */
    for (size_t row = linked; row < rows; row++)
        nexts[row] =
            ((uint32_t)y[row] >> shift & mask) << bits | ((uint32_t)x[row] >> shift & mask);
    for (size_t row = linked; row < rows; row++) {
        uint32_t *first = firsts + nexts[row];
        nexts[row] = *first;
        *first = (uint32_t)row + 1;
    }
    grid[BK_GRID_LINKED] = rows;
}

/* Notes a query, and links the rows if it is one for the grid. */
BK_ALWAYS_INLINE bool is_for_grid(const bk_columns *columns, const bk_box *box) {
    const uint32_t widest = 1U << (GRID_SPAN_BITS - 3);
    uint32_t *grid = bk_grid_of(columns);
    if (bk_row_count(columns) < BK_GRIDDED_ROWS / 2 || box->width > widest || box->height > widest)
        return false;
    if (grid[BK_GRID_ASKED] < PASSES_BEFORE_LINKING) {
        grid[BK_GRID_ASKED]++;
        return false;
    }
    if (grid[BK_GRID_LINKED] < bk_row_count(columns))
        link_rows(columns, grid, bk_grid_bits((uint32_t)columns->stride));
    return true;
}

/* Tries the rows in a box's cells. With `in_order`, `found` is the first that counts, and it may
 * give up and return false. Otherwise `found` is how many count. */
BK_ALWAYS_INLINE bool try_cells(const bk_columns *columns, bk_box box, bk_row_test *test,
                                const void *context, bool in_order, uint32_t from,
                                uint32_t *found) {
    const uint32_t bits = bk_grid_bits((uint32_t)columns->stride), shift = GRID_SPAN_BITS - bits;
    const uint32_t mask = (1U << bits) - 1;
    const uint32_t *firsts = bk_grid_of(columns) + BK_GRID_HEADER,
                   *nexts = firsts + (1U << 2 * bits) - 1;
    const int32_t *x = columns->x - 1, *y = columns->y - 1;
    const uint32_t right = (box.left + box.width) >> shift & mask,
                   bottom = (box.top + box.height) >> shift & mask;
    uint32_t patience = MOST_ROWS_IN_ORDER;
    for (uint32_t down = box.top >> shift & mask;; down = (down + 1) & mask) {
        for (uint32_t across = box.left >> shift & mask;; across = (across + 1) & mask) {
            /* A cell's rows come from the last down. */
            for (size_t next = firsts[down << bits | across]; next > from; next = nexts[next]) {
                const uint32_t row = (uint32_t)next - 1;
                if (in_order && !patience--) return false;
                if (!bk_in_box(&box, x[next], y[next])) continue;
                if (!in_order)
                    *found += test(context, row);
                else if (row < *found && test(context, row))
                    *found = row;
            }
            if (across == right) break;
        }
        if (down == bottom) return true;
    }
}

bool bk_ask_grid(const bk_columns *columns, const bk_box *box, bk_row_test *test,
                 const void *context, uint32_t *count) {
    return is_for_grid(columns, box) && try_cells(columns, *box, test, context, false, 0, count);
}

bool bk_find_in_grid(const bk_columns *columns, const bk_box *box, bk_row_test *test,
                     const void *context, uint32_t from, uint32_t *first) {
    return is_for_grid(columns, box) && try_cells(columns, *box, test, context, true, from, first);
}

#endif
