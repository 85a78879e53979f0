/* An array of intervals that is cheap to copy: copies share chunks until one of them writes. */
#ifndef BK_CHECK_INTERVALS_INTERVAL_ARRAY_H
#define BK_CHECK_INTERVALS_INTERVAL_ARRAY_H

#include "check/intervals/interval.h"
#include "check/support/region.h"

enum { BK_CHUNK_CELLS = 8 };

typedef struct bk_chunk {
    uint64_t owner; /* the mark of the one array that may write to it */
    bk_interval cells[BK_CHUNK_CELLS];
} bk_chunk;

typedef struct bk_cells {
    uint64_t *mark;
    bk_chunk **chunks; /* NULL for a chunk whose cells are all empty */
    uint32_t chunk_count;
} bk_cells;

bk_cells bk_new_cells(bk_region *region, uint32_t count);

bk_cells bk_copy_cells(bk_region *region, bk_cells cells);

static inline bk_interval bk_cell(bk_cells cells, uint32_t index) {
    uint32_t at = index / BK_CHUNK_CELLS;
    const bk_chunk *chunk = at < cells.chunk_count ? cells.chunks[at] : NULL;
    return chunk ? chunk->cells[index % BK_CHUNK_CELLS] : bk_interval_none();
}

/** A write past the end is dropped. */
void bk_set_cell(bk_region *region, bk_cells cells, uint32_t index, bk_interval value);

/** Says what a cell that has grown is to become. */
typedef bk_interval bk_widener(void *context, uint32_t index, bk_interval old, bk_interval grown);

/** Makes each cell cover its counterpart, and returns whether any grew. `widen` is optional. */
bool bk_join_cells(bk_region *region, bk_cells into, bk_cells from, bk_widener *widen,
                   void *context);

#endif
