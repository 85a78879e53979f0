#include "runtime/grid.h"

#ifdef BK_HAS_VECTOR_KERNEL

/* Linking a row costs about as much as looking at it this many times. */
enum { PASSES_BEFORE_LINKING = 6, GRID_SPAN_BITS = 26 };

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

bool bk_ask_grid(const bk_columns *columns, const bk_box *box, bk_row_test *test,
                 const void *context, uint32_t *count) {
    uint32_t *grid = bk_grid_of(columns);
    const uint32_t bits = bk_grid_bits((uint32_t)columns->stride), shift = GRID_SPAN_BITS - bits;
    const uint32_t mask = (1U << bits) - 1, widest = 1U << (GRID_SPAN_BITS - 3);
    if (bk_row_count(columns) < BK_GRIDDED_ROWS / 2 || box->width > widest || box->height > widest)
        return false;
    if (grid[BK_GRID_ASKED] < PASSES_BEFORE_LINKING) {
        grid[BK_GRID_ASKED]++;
        return false;
    }
    if (grid[BK_GRID_LINKED] < bk_row_count(columns)) link_rows(columns, grid, bits);
    const uint32_t *firsts = grid + BK_GRID_HEADER, *nexts = firsts + (1U << 2 * bits) - 1;
    const int32_t *x = columns->x - 1, *y = columns->y - 1;
    const bk_box inside = *box;
    const uint32_t right = (inside.left + inside.width) >> shift & mask,
                   bottom = (inside.top + inside.height) >> shift & mask;
    for (uint32_t down = inside.top >> shift & mask;; down = (down + 1) & mask) {
        for (uint32_t across = inside.left >> shift & mask;; across = (across + 1) & mask) {
            for (size_t next = firsts[down << bits | across]; next; next = nexts[next])
                if (bk_in_box(&inside, x[next], y[next]))
                    *count += test(context, (uint32_t)next - 1);
            if (across == right) break;
        }
        if (down == bottom) return true;
    }
}

#endif
