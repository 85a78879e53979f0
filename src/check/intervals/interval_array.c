#include "check/intervals/interval_array.h"

#include <string.h>

/* Each array has a mark that no other has had. Copying gives both arrays new marks, so that neither
 * owns the chunks that they share. An array never passes from one thread to another. */
static _Thread_local uint64_t last_mark;

static bk_interval_array take_intervals(bk_region *region, uint32_t chunk_count) {
    uint64_t *mark = bk_take(region, 1, sizeof *mark + chunk_count * sizeof(bk_interval_chunk *));
    *mark = ++last_mark;
    return (bk_interval_array){mark, (bk_interval_chunk **)(void *)(mark + 1), chunk_count};
}

bk_interval_array bk_new_intervals(bk_region *region, uint32_t count) {
    return take_intervals(region, (count + BK_CHUNK_INTERVALS - 1) / BK_CHUNK_INTERVALS);
}

bk_interval_array bk_copy_intervals(bk_region *region, bk_interval_array intervals) {
    bk_interval_array copy = take_intervals(region, intervals.chunk_count);
    memcpy(copy.chunks, intervals.chunks, intervals.chunk_count * sizeof(bk_interval_chunk *));
    *intervals.mark = ++last_mark;
    return copy;
}

static bk_interval_chunk *own_chunk(bk_region *region, bk_interval_array intervals, uint32_t at) {
    bk_interval_chunk *shared = intervals.chunks[at];
    if (shared && shared->owner == *intervals.mark) return shared;
    bk_interval_chunk *own = intervals.chunks[at] = bk_take(region, 1, sizeof *own);
    if (shared) *own = *shared;
    for (uint32_t i = 0; !shared && i < BK_CHUNK_INTERVALS; i++)
        own->intervals[i] = bk_interval_none();
    own->owner = *intervals.mark;
    return own;
}

void bk_set_interval(bk_region *region, bk_interval_array intervals, uint32_t index,
                     bk_interval value) {
    if (index / BK_CHUNK_INTERVALS >= intervals.chunk_count) return;
    if (bk_interval_same(bk_interval_at(intervals, index), value)) return;
    own_chunk(region, intervals, index / BK_CHUNK_INTERVALS)
        ->intervals[index % BK_CHUNK_INTERVALS] = value;
}

bool bk_join_intervals(bk_region *region, bk_interval_array into, bk_interval_array from,
                       bk_widener *widen, void *context) {
    bool grew = false;
    for (uint32_t at = 0; at < into.chunk_count && at < from.chunk_count; at++) {
        const bk_interval_chunk *other = from.chunks[at];
        if (!other || other == into.chunks[at]) continue;
        for (uint32_t i = 0, index = at * BK_CHUNK_INTERVALS; i < BK_CHUNK_INTERVALS;
             i++, index++) {
            bk_interval old = bk_interval_at(into, index);
            if (bk_interval_same(old, other->intervals[i])) continue;
            bk_interval grown = bk_interval_join(old, other->intervals[i]);
            if (bk_interval_same(old, grown)) continue;
            own_chunk(region, into, at)->intervals[i] =
                widen ? widen(context, index, old, grown) : grown;
            grew = true;
        }
    }
    return grew;
}
