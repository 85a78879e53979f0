#include "check/intervals/interval_array.h"

#include <string.h>

static _Thread_local uint64_t last_mark;

static bk_cells take_cells(bk_region *region, uint32_t chunk_count) {
    uint64_t *mark = bk_take(region, 1, sizeof *mark + chunk_count * sizeof(bk_chunk *));
    *mark = ++last_mark;
    return (bk_cells){mark, (bk_chunk **)(void *)(mark + 1), chunk_count};
}

bk_cells bk_new_cells(bk_region *region, uint32_t count) {
    return take_cells(region, (count + BK_CHUNK_CELLS - 1) / BK_CHUNK_CELLS);
}

bk_cells bk_copy_cells(bk_region *region, bk_cells cells) {
    bk_cells copy = take_cells(region, cells.chunk_count);
    memcpy(copy.chunks, cells.chunks, cells.chunk_count * sizeof(bk_chunk *));
    *cells.mark = ++last_mark;
    return copy;
}

static bk_chunk *own_chunk(bk_region *region, bk_cells cells, uint32_t at) {
    bk_chunk *shared = cells.chunks[at];
    if (shared && shared->owner == *cells.mark) return shared;
    bk_chunk *own = cells.chunks[at] = bk_take(region, 1, sizeof *own);
    if (shared) *own = *shared;
    for (uint32_t i = 0; !shared && i < BK_CHUNK_CELLS; i++) own->cells[i] = bk_interval_none();
    own->owner = *cells.mark;
    return own;
}

void bk_set_cell(bk_region *region, bk_cells cells, uint32_t index, bk_interval value) {
    if (index / BK_CHUNK_CELLS >= cells.chunk_count) return;
    if (bk_interval_same(bk_cell(cells, index), value)) return;
    own_chunk(region, cells, index / BK_CHUNK_CELLS)->cells[index % BK_CHUNK_CELLS] = value;
}

bool bk_join_cells(bk_region *region, bk_cells into, bk_cells from, bk_widener *widen,
                   void *context) {
    bool grew = false;
    for (uint32_t at = 0; at < into.chunk_count && at < from.chunk_count; at++) {
        const bk_chunk *other = from.chunks[at];
        if (!other || other == into.chunks[at]) continue;
        for (uint32_t i = 0, index = at * BK_CHUNK_CELLS; i < BK_CHUNK_CELLS; i++, index++) {
            bk_interval old = bk_cell(into, index);
            if (bk_interval_same(old, other->cells[i])) continue;
            bk_interval grown = bk_interval_join(old, other->cells[i]);
            if (bk_interval_same(old, grown)) continue;
            own_chunk(region, into, at)->cells[i] =
                widen ? widen(context, index, old, grown) : grown;
            grew = true;
        }
    }
    return grew;
}
