#include "dodge/grid.h"

#include "runtime/fixed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bk_grid bk_make_grid(bk_trial *trial, bk_spot corner, int32_t pitch, uint32_t columns,
                     uint32_t rows) {
    uint32_t row_words = (columns + 63) / 64;
    return (bk_grid){trial, corner, pitch, columns, rows, row_words, (size_t)row_words * rows};
}

uint64_t *bk_new_point_set(const bk_grid *grid) {
    uint64_t *set = calloc(grid->words, sizeof *set);
    if (!set) grid->trial->out_of_memory = true;
    return set;
}

bk_spot bk_grid_point(const bk_grid *grid, uint32_t column, uint32_t row) {
    return bk_clamp_to_field(grid->trial, grid->corner.x + (int64_t)column * grid->pitch,
                             grid->corner.y + (int64_t)row * grid->pitch);
}

bool bk_is_empty_set(const bk_grid *grid, const uint64_t *set) {
    for (size_t i = 0; i < grid->words; i++)
        if (set[i]) return false;
    return true;
}

/* ---- Spreading ---- */

/* Whether a move of so many columns and rows can be made. A cell includes its near edges and not
 * its far ones, so two cells that are n apart are always over n - 1 pitches apart. */
static bool is_in_reach(const bk_grid *grid, uint64_t columns, uint64_t rows, uint64_t reach,
                        bk_reach_kind kind) {
    if (columns == 0 && rows == 0) return true;
    bool cells = kind == BK_CELL_TO_CELL;
    uint64_t x = (columns - (cells && columns > 0)) * (uint64_t)grid->pitch;
    uint64_t y = (rows - (cells && rows > 0)) * (uint64_t)grid->pitch;
    if (x > reach || y > reach) return false;
    return cells ? x * x < reach * reach - y * y : x * x <= reach * reach - y * y;
}

/* Adds to each row its own points, moved `shift` to the left and to the right; 1 to 63. */
static void widen_rows(const bk_grid *grid, uint64_t *rows, uint32_t count, uint32_t shift) {
    for (uint64_t *row = rows; count > 0; count--, row += grid->row_words) {
        uint64_t before = 0;
        for (uint32_t i = 0; i < grid->row_words; i++) {
            uint64_t word = row[i], after = i + 1 < grid->row_words ? row[i + 1] : 0;
            row[i] = word | word << shift | before >> (64 - shift) | word >> shift |
                     after << (64 - shift);
            before = word;
        }
    }
}

/* Adds `count` rows to a set, the first of them at `first`, which may be outside it. */
static void add_rows(const bk_grid *grid, uint64_t *set, const uint64_t *rows, uint32_t count,
                     int64_t first) {
    int64_t from = first < 0 ? 0 : first;
    int64_t end = first + count > grid->rows ? grid->rows : first + count;
    if (from >= end) return;
    uint64_t *to = set + from * grid->row_words;
    rows += (from - first) * grid->row_words;
    for (size_t i = 0, words = (size_t)(end - from) * grid->row_words; i < words; i++)
        to[i] |= rows[i];
}

/* A disc is a stack of rows that get wider toward its middle. So the set is widened bit by bit,
 * and added to the result each time, at that row's distance above and below. */
void bk_spread(const bk_grid *grid, const uint64_t *from, uint64_t *to, uint64_t *scratch,
               int64_t reach, bk_reach_kind kind) {
    uint64_t limit = reach > UINT32_MAX ? UINT32_MAX : (uint64_t)reach; /* over any diagonal */
    size_t first_word = 0, end_word = grid->words;
    memset(to, 0, grid->words * sizeof *to);
    while (first_word < end_word && !from[first_word]) first_word++;
    while (first_word < end_word && !from[end_word - 1]) end_word--;
    if (first_word == end_word) return;
    uint32_t top = (uint32_t)(first_word / grid->row_words);
    uint32_t count = (uint32_t)((end_word - 1) / grid->row_words) + 1 - top;
    memcpy(scratch, from + (size_t)top * grid->row_words,
           (size_t)count * grid->row_words * sizeof *from);

    uint32_t rise = 0, width = 0;
    while (rise + 1 < grid->rows && is_in_reach(grid, 0, rise + 1, limit, kind)) rise++;
    for (rise++; rise-- > 0;) {
        uint32_t wanted = width;
        while (wanted + 1 < grid->columns && is_in_reach(grid, wanted + 1, rise, limit, kind))
            wanted++;
        for (uint32_t shift; width < wanted; width += shift) {
            /* A longer shift could leave a hole beside a run that the edge has cut short. */
            shift = wanted - width < width + 1 ? wanted - width : width + 1;
            if (shift > 63) shift = 63;
            widen_rows(grid, scratch, count, shift);
        }
        add_rows(grid, to, scratch, count, (int64_t)top - rise);
        if (rise > 0) add_rows(grid, to, scratch, count, (int64_t)top + rise);
        grid->trial->work += 2 * (uint64_t)count * grid->row_words;
    }
    uint64_t last_word = UINT64_MAX >> (64 - grid->columns % 64) % 64;
    for (size_t row = 1; row <= grid->rows; row++) to[row * grid->row_words - 1] &= last_word;
}

/* ---- Bullets ---- */

/* A square of points within one word of each of its rows. */
typedef struct block {
    uint32_t column, row, size;
} block;

static uint32_t clip(uint32_t first, uint32_t size, uint32_t count) {
    return first + size < count ? first + size : count;
}

/* One query settles a whole block that is far from every bullet, or deep inside one. */
static void remove_in_block(const bk_grid *grid, uint64_t *set, block b, int32_t extra) {
    enum { SMALL = 8 << 16 }; /* few bullets cover a larger block */
    if (b.column >= grid->columns || b.row >= grid->rows) return;
    uint32_t end_row = clip(b.row, b.size, grid->rows);
    uint64_t mask = UINT64_MAX >> (64 - b.size) << b.column % 64, present = 0;
    uint64_t *words = set + b.column / 64;
    for (size_t row = b.row; row < end_row && !present; row++)
        present = words[row * grid->row_words] & mask;
    if (!present) return;

    bk_spot first = bk_grid_point(grid, b.column, b.row);
    if (b.size == 1) {
        if (bk_trial_touches(grid->trial, first, extra))
            words[(size_t)b.row * grid->row_words] &= ~mask;
        return;
    }
    bk_spot last = bk_grid_point(grid, clip(b.column, b.size, grid->columns) - 1, end_row - 1);
    bk_spot middle = {first.x + (last.x - first.x) / 2, first.y + (last.y - first.y) / 2};
    int32_t half = (int32_t)sqrt((double)bk_distance_squared(middle, last)) + BK_ROUNDING_ALLOWANCE;
    if (!bk_trial_touches(grid->trial, middle, bk_num_add(extra, half))) return;
    if (half < SMALL && bk_trial_touches(grid->trial, middle, bk_num_sub(extra, half))) {
        for (size_t row = b.row; row < end_row; row++) words[row * grid->row_words] &= ~mask;
        return;
    }
    uint32_t size = b.size / 2;
    for (uint32_t i = 0; i < 4; i++)
        remove_in_block(grid, set, (block){b.column + i % 2 * size, b.row + i / 2 * size, size},
                        extra);
}

void bk_remove_hit_points(const bk_grid *grid, uint64_t *set, int32_t extra) {
    grid->trial->work += grid->words / 2;
    for (uint32_t row = 0; row < grid->rows; row += 64)
        for (uint32_t column = 0; column < grid->columns; column += 64)
            remove_in_block(grid, set, (block){column, row, 64}, extra);
}
