/* The worlds that are yet to be expanded, in batches that jobs take and add. Each function that
 * changes the queue takes the calling job's monitor, which is NULL for a job that runs alone.
 */
#ifndef BK_CHECK_EXHAUSTIVE_QUEUE_H
#define BK_CHECK_EXHAUSTIVE_QUEUE_H

#include "base/platform.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/** Worlds end to end, each as its number and then a bk_saved_world. */
typedef struct bk_world_batch {
    struct bk_world_batch *next;
    uint32_t start, used, size; /* in words; the worlds before `start` have been expanded */
    uint32_t words[];
} bk_world_batch;

/** Starts out zeroed. */
typedef struct bk_queue {
    bk_world_batch *first, *last;
    uint32_t busy;        /* jobs that may yet add to it */
    bool drained;         /* it is empty and no job is busy, so every world has been expanded */
    atomic_bool halted;   /* no more is to be taken, for now */
    _Atomic size_t bytes; /* of all batches, in it or not */
} bk_queue;

/** Frees the batches that are still in it. */
void bk_close_queue(bk_queue *queue);

/** NULL if out of memory. */
bk_world_batch *bk_new_batch(bk_queue *queue, uint32_t words);

/** Frees a batch, and those that follow it. */
void bk_free_batches(bk_queue *queue, bk_world_batch *first);

/** Counts a job as busy. Each job calls it as it begins, so none waits for one that has not. */
void bk_join_queue(bk_queue *queue, const bk_monitor *monitor);

/** Takes over `*batch`, which may be NULL or empty, and clears it. */
void bk_enqueue(bk_queue *queue, const bk_monitor *monitor, bk_world_batch **batch, bool at_front);

/** Waits for a batch; NULL once it is halted. A job's unfinished `*output` is added first if there
 * is nothing else to do. */
bk_world_batch *bk_dequeue(bk_queue *queue, const bk_monitor *monitor, bk_world_batch **output);

/** Makes every job's bk_dequeue return NULL. */
void bk_halt_queue(bk_queue *queue, const bk_monitor *monitor);

#endif
