/* Saves a large pool's queries a pass over its rows.
 *
 * A query is usually near the one of the frame before. So a step watches a box around the last
 * frame's queries, and marks the rows that it leaves far from it while it has them in registers. A
 * query inside that box tries only the other rows. Marks rule out what a query would have ruled
 * out itself: they change no result, and are neither saved nor hashed. */
#ifndef BK_RUNTIME_WATCH_H
#define BK_RUNTIME_WATCH_H

#include "runtime/kernel.h"

enum { BK_WATCHED_ROWS = 2048 }; /* fewer are not worth it */

static inline uint32_t bk_mark_words(uint32_t stride) {
    return stride < BK_WATCHED_ROWS ? 0 : (stride / 512 + 1) * 16;
}

/** A bit for each row, the first lowest, set if the row is far. */
BK_KERNELS_INLINE unsigned char *bk_marks(const bk_columns *columns) {
    return (unsigned char *)columns->end;
}

BK_KERNELS_INLINE bk_box bk_watched_box(const bk_columns *columns) {
    const uint32_t *words = (const uint32_t *)columns->header + BK_POOL_WATCHED;
    bk_box box = {words[0], words[1], words[2], words[3]};
    return box;
}

#ifdef BK_HAS_VECTOR_KERNEL

/** Call it after changing a row's position. */
static inline void bk_mark_row(const bk_columns *columns, uint32_t row) {
    if (!columns->header[BK_POOL_WATCHING]) return;
    const bk_box box = bk_watched_box(columns);
    unsigned distant = !bk_in_box(&box, columns->x[row], columns->y[row]);
    unsigned char *marks = bk_marks(columns) + row / 8;
    *marks = (unsigned char)((*marks & ~(1U << row % 8)) | distant << row % 8);
}

/** Decides what, if anything, the step that is about to move the rows will watch. */
void bk_choose_watch(int32_t *header);

static inline void bk_begin_watch(int32_t *header, const bk_kernel_loops *loops) {
    header[BK_POOL_WATCHING] = false;
    if (header[BK_POOL_COUNT] >= BK_WATCHED_ROWS && loops->watches) bk_choose_watch(header);
}

/** Notes a query's box for the next step. Returns whether the marks cover it. */
bool bk_note_query(const bk_columns *columns, const bk_box *box);

/** Lists the rows that are not marked as far, as a kernel does. The scan's `first` is 0. */
uint32_t bk_list_near_rows(const bk_columns *columns, bk_scan *scan);

/** Stops watching for a while if so many rows were near that a plain pass is quicker. */
void bk_judge_watch(const bk_columns *columns, uint32_t nearby);

#else
#define bk_mark_row(columns, row) ((void)0)
#define bk_begin_watch(header, loops) ((void)0)
#endif

#endif
