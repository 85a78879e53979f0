#include "runtime/watch.h"

#ifdef BK_HAS_VECTOR_KERNEL

enum {
    WATCH_SLACK = 6 * BK_ONE, /* how far a query may be from the last */
    WATCH_PAUSE = 60,
    CROWDED_SHARE = 32
};

void bk_choose_watch(int32_t *header) {
    const int32_t *asked = header + BK_POOL_ASKED;
    header[BK_POOL_WATCHING] = header[BK_POOL_WAS_ASKED] && header[BK_POOL_WATCH_PAUSE] == 0;
    header[BK_POOL_WAS_ASKED] = false;
    if (header[BK_POOL_WATCH_PAUSE] > 0) header[BK_POOL_WATCH_PAUSE]--;
    for (int axis = 0; axis < 2; axis++) {
        int32_t low = bk_num_sub(asked[axis], WATCH_SLACK);
        header[BK_POOL_WATCHED + axis] = low;
        header[BK_POOL_WATCHED + 2 + axis] =
            bk_wrap_sub(bk_num_add(asked[2 + axis], WATCH_SLACK), low);
    }
}

static void widen_asked(int32_t *header, int axis, uint32_t start, uint32_t size) {
    int32_t *low = header + BK_POOL_ASKED + axis;
    int32_t *high = low + 2;
    if (!header[BK_POOL_WAS_ASKED] || (int32_t)start < *low) *low = (int32_t)start;
    if (!header[BK_POOL_WAS_ASKED] || (int32_t)(start + size) > *high)
        *high = (int32_t)(start + size);
}

static bool span_holds(uint32_t start, uint32_t size, uint32_t inner_start, uint32_t inner_size) {
    return inner_size <= size && inner_start - start <= size - inner_size;
}

bool bk_note_query(const bk_columns *columns, const bk_box *box) {
    if (bk_row_count(columns) < BK_WATCHED_ROWS) return false;
    widen_asked(columns->header, 0, box->left, box->width);
    widen_asked(columns->header, 1, box->top, box->height);
    columns->header[BK_POOL_WAS_ASKED] = true;
    const bk_box watched = bk_watched_box(columns);
    return columns->header[BK_POOL_WATCHING] &&
           span_holds(watched.left, watched.width, box->left, box->width) &&
           span_holds(watched.top, watched.height, box->top, box->height);
}

/* Every target with a vector kernel is little-endian, so a word's bits are in the rows' order. Few
 * words have a second near row, so the first is listed without a branch. */
uint32_t bk_list_near_rows(const bk_columns *columns, bk_scan *scan) {
    typedef uint64_t mark_word __attribute__((aligned(4), may_alias));
    const mark_word *marks = (const mark_word *)columns->end;
    size_t word = (scan->end - 1) / 64;
    uint64_t nearby = ~marks[word] & UINT64_MAX >> (63 - (scan->end - 1) % 64);
    size_t listed = 0;
    for (;; nearby = ~marks[--word]) {
        scan->rows[listed] = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(nearby | 1ULL << 63);
        listed += nearby != 0;
        while (__builtin_expect((nearby &= nearby - 1) != 0, 0))
            scan->rows[listed++] = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(nearby);
        if (word == 0 || listed > BK_SCAN_ROWS - 64) break;
    }
    scan->end = (uint32_t)word * 64;
    return (uint32_t)listed;
}

void bk_judge_watch(const bk_columns *columns, uint32_t nearby) {
    if (nearby <= bk_row_count(columns) / CROWDED_SHARE) return;
    columns->header[BK_POOL_WATCH_PAUSE] = WATCH_PAUSE;
    columns->header[BK_POOL_WATCHING] = false; /* for the rest of this frame's queries too */
}

#endif
