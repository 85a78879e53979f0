/* Sets of evenly spaced points that cover the field, one bit for each. */
#ifndef BK_DODGE_GRID_H
#define BK_DODGE_GRID_H

#include "dodge/trial.h"

/** The layout that several sets share. A set is `words` words: each row, lowest bit first. */
typedef struct bk_grid {
    bk_trial *trial;
    bk_spot corner; /* where the first point would be, if it were not kept inside the field */
    int32_t pitch;
    uint32_t columns, rows, row_words;
    size_t words;
} bk_grid;

bk_grid bk_make_grid(bk_trial *trial, bk_spot corner, int32_t pitch, uint32_t columns,
                     uint32_t rows);

/** An empty set, to free. NULL if out of memory, which the trial then knows. */
uint64_t *bk_new_point_set(const bk_grid *grid);

/** A point that would lie outside the field is moved to its edge, which brings no two points
 * further apart. */
bk_spot bk_grid_point(const bk_grid *grid, uint32_t column, uint32_t row);

static inline bool bk_has_point(const bk_grid *grid, const uint64_t *set, uint32_t column,
                                uint32_t row) {
    return set[(size_t)row * grid->row_words + column / 64] >> column % 64 & 1;
}

static inline void bk_add_point(const bk_grid *grid, uint64_t *set, uint32_t column, uint32_t row) {
    set[(size_t)row * grid->row_words + column / 64] |= (uint64_t)1 << column % 64;
}

bool bk_is_empty_set(const bk_grid *grid, const uint64_t *set);

typedef enum bk_reach_kind {
    BK_POINT_TO_POINT, /* the player stands on the points */
    BK_CELL_TO_CELL    /* the player is anywhere in the square round a point */
} bk_reach_kind;

/** Makes `to` all that is within `reach` of `from`. It needs a third set to work in. */
void bk_spread(const bk_grid *grid, const uint64_t *from, uint64_t *to, uint64_t *scratch,
               int64_t reach, bk_reach_kind kind);

/** Removes each point at which a player who is `extra` wider, or narrower, is hit now. */
void bk_remove_hit_points(const bk_grid *grid, uint64_t *set, int32_t extra);

/** How much a hit query can be out, through rounding. */
enum { BK_ROUNDING_ALLOWANCE = 65536 / 32 };

#endif
