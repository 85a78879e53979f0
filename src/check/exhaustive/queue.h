/* The worlds that are yet to be expanded, in batches that threads take and add. */
#ifndef BK_CHECK_EXHAUSTIVE_QUEUE_H
#define BK_CHECK_EXHAUSTIVE_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct bk_world_batch {
    struct bk_world_batch *next;
    uint32_t start, used, size; /* in words */
    uint32_t words[];
} bk_world_batch;

typedef struct bk_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bk_world_batch *first, *last;
    uint32_t busy;        /* threads that may yet add to it */
    bool drained;         /* it is empty, and none is busy */
    atomic_bool halted;   /* no more is to be taken, for now */
    _Atomic size_t bytes; /* of all batches, in it or not */
} bk_queue;

void bk_open_queue(bk_queue *queue);
void bk_close_queue(bk_queue *queue);

/** NULL if out of memory. */
bk_world_batch *bk_new_batch(bk_queue *queue, uint32_t words);

/** Frees a batch, and those that follow it. */
void bk_free_batches(bk_queue *queue, bk_world_batch *first);

/** Takes over `*batch`, which may be NULL or empty, and clears it. */
void bk_enqueue(bk_queue *queue, bk_world_batch **batch, bool at_front);

/** Waits for a batch; NULL once it is halted. A thread's unfinished `*output` is added first if
 * there is nothing else to do. */
bk_world_batch *bk_dequeue(bk_queue *queue, bk_world_batch **output);

/** Changes how many threads are busy, which is one more before each is started. */
void bk_count_busy(bk_queue *queue, int change);

void bk_halt_queue(bk_queue *queue);

#endif
