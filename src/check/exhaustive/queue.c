#include "check/exhaustive/queue.h"

#include <stdlib.h>

void bk_open_queue(bk_queue *queue) {
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
}

void bk_close_queue(bk_queue *queue) {
    bk_free_batches(queue, queue->first);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

bk_world_batch *bk_new_batch(bk_queue *queue, uint32_t words) {
    bk_world_batch *batch = malloc(sizeof *batch + words * sizeof *batch->words);
    if (!batch) return NULL;
    *batch = (bk_world_batch){.size = words};
    queue->bytes += words * sizeof *batch->words;
    return batch;
}

void bk_free_batches(bk_queue *queue, bk_world_batch *first) {
    for (bk_world_batch *next; first; first = next) {
        next = first->next;
        queue->bytes -= first->size * sizeof *first->words;
        free(first);
    }
}

static void add(bk_queue *queue, bk_world_batch **taken, bool at_front) {
    bk_world_batch *batch = *taken;
    *taken = NULL;
    if (!batch || batch->start == batch->used) {
        bk_free_batches(queue, batch);
        return;
    }
    if (!queue->first) {
        queue->first = queue->last = batch;
    } else if (at_front) {
        batch->next = queue->first;
        queue->first = batch;
    } else {
        queue->last->next = batch;
        queue->last = batch;
    }
    pthread_cond_signal(&queue->changed);
}

void bk_enqueue(bk_queue *queue, bk_world_batch **batch, bool at_front) {
    pthread_mutex_lock(&queue->lock);
    add(queue, batch, at_front);
    pthread_mutex_unlock(&queue->lock);
}

bk_world_batch *bk_dequeue(bk_queue *queue, bk_world_batch **output) {
    pthread_mutex_lock(&queue->lock);
    if (!queue->first) add(queue, output, false);
    queue->busy--;
    while (!queue->first && !queue->halted && queue->busy)
        pthread_cond_wait(&queue->changed, &queue->lock);
    if (!queue->first && !queue->halted) {
        queue->halted = queue->drained = true;
        pthread_cond_broadcast(&queue->changed);
    }
    queue->busy++;
    bk_world_batch *batch = queue->halted ? NULL : queue->first;
    if (batch) {
        queue->first = batch->next;
        batch->next = NULL;
    }
    pthread_mutex_unlock(&queue->lock);
    return batch;
}

void bk_count_busy(bk_queue *queue, int change) {
    pthread_mutex_lock(&queue->lock);
    queue->busy += (uint32_t)change;
    pthread_mutex_unlock(&queue->lock);
}

void bk_halt_queue(bk_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->halted = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}
