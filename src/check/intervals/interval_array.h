/* An array of intervals that is cheap to copy: copies share chunks until one of them writes. */
#ifndef BK_CHECK_INTERVALS_INTERVAL_ARRAY_H
#define BK_CHECK_INTERVALS_INTERVAL_ARRAY_H

#include "check/intervals/interval.h"
#include "check/support/region.h"

enum { BK_CHUNK_INTERVALS = 8 };

typedef struct bk_interval_chunk {
    uint64_t owner; /* the mark of the one array that may write to it */
    bk_interval intervals[BK_CHUNK_INTERVALS];
} bk_interval_chunk;

typedef struct bk_interval_array {
    uint64_t *mark;
    bk_interval_chunk **chunks; /* NULL for a chunk whose intervals are all empty */
    uint32_t chunk_count;
} bk_interval_array;

bk_interval_array bk_new_intervals(bk_region *region, uint32_t count);

bk_interval_array bk_copy_intervals(bk_region *region, bk_interval_array intervals);

static inline bk_interval bk_interval_at(bk_interval_array intervals, uint32_t index) {
    uint32_t at = index / BK_CHUNK_INTERVALS;
    const bk_interval_chunk *chunk = at < intervals.chunk_count ? intervals.chunks[at] : NULL;
    return chunk ? chunk->intervals[index % BK_CHUNK_INTERVALS] : bk_interval_none();
}

/** A write past the end is dropped. */
void bk_set_interval(bk_region *region, bk_interval_array intervals, uint32_t index,
                     bk_interval value);

/** Says what an interval that has grown is to become. */
typedef bk_interval bk_widener(void *context, uint32_t index, bk_interval old, bk_interval grown);

/** Makes each interval cover its counterpart, and returns whether any grew. `widen` is optional. */
bool bk_join_intervals(bk_region *region, bk_interval_array into, bk_interval_array from,
                       bk_widener *widen, void *context);

#endif
