#include "check/exhaustive/queue.h"

#include <assert.h>
#include <stdlib.h>

static void lock(const bk_monitor *monitor) {
    if (monitor) monitor->lock(monitor->context);
}

static void unlock(const bk_monitor *monitor) {
    if (monitor) monitor->unlock(monitor->context);
}

void bk_close_queue(bk_queue *queue) {
    bk_free_batches(queue, queue->first);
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

static void add(bk_queue *queue, const bk_monitor *monitor, bk_world_batch **taken, bool at_front) {
    bk_world_batch *batch = *taken;
    *taken = NULL;
    if (!batch || batch->start == batch->used) {
        bk_free_batches(queue, batch);
        return;
    }
    assert(batch->start < batch->used && batch->used <= batch->size && !batch->next);
    if (!queue->first) {
        queue->first = queue->last = batch;
    } else if (at_front) {
        batch->next = queue->first;
        queue->first = batch;
    } else {
        queue->last->next = batch;
        queue->last = batch;
    }
    if (monitor) monitor->wake_one(monitor->context);
}

void bk_enqueue(bk_queue *queue, const bk_monitor *monitor, bk_world_batch **batch, bool at_front) {
    lock(monitor);
    add(queue, monitor, batch, at_front);
    unlock(monitor);
}

bk_world_batch *bk_dequeue(bk_queue *queue, const bk_monitor *monitor, bk_world_batch **output) {
    lock(monitor);
    if (!queue->first) add(queue, monitor, output, false);
    assert(queue->busy > 0);
    queue->busy--;
    while (!queue->first && !queue->halted && queue->busy) {
        assert(monitor); /* another job is running */
        monitor->wait(monitor->context);
    }
    if (!queue->first && !queue->halted) {
        queue->halted = queue->drained = true;
        if (monitor) monitor->wake_all(monitor->context);
    }
    queue->busy++;
    bk_world_batch *batch = queue->halted ? NULL : queue->first;
    if (batch) {
        queue->first = batch->next;
        batch->next = NULL;
    }
    unlock(monitor);
    return batch;
}

void bk_join_queue(bk_queue *queue, const bk_monitor *monitor) {
    lock(monitor);
    queue->busy++;
    unlock(monitor);
}

void bk_halt_queue(bk_queue *queue, const bk_monitor *monitor) {
    lock(monitor);
    queue->halted = true;
    if (monitor) monitor->wake_all(monitor->context);
    unlock(monitor);
}
