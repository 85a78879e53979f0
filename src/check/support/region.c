#include "check/support/region.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 * 1024 };

typedef struct bk_region_block {
    struct bk_region_block *next;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
} block;

static block *add_block(bk_region *region, size_t size) {
    assert(region->out_of_memory);
    bool large = size > BLOCK_BYTES / 4;
    if (!large) size = BLOCK_BYTES;
    block *fresh = large ? NULL : region->spare;
    if (fresh) {
        region->spare = fresh->next;
        memset(fresh->bytes, 0, fresh->used);
        fresh->used = 0;
    } else {
        fresh = calloc(1, sizeof *fresh + size);
    }
    if (!fresh) longjmp(*region->out_of_memory, 1);
    /* A large item has a block to itself, behind the one that is being filled. */
    block **link = large && region->blocks ? &region->blocks->next : &region->blocks;
    fresh->size = size;
    fresh->next = *link;
    *link = fresh;
    region->bytes += size;
    return fresh;
}

void *bk_take(bk_region *region, size_t count, size_t item_size) {
    const size_t alignment = alignof(max_align_t);
    if (item_size && count > SIZE_MAX / 2 / item_size) longjmp(*region->out_of_memory, 1);
    size_t size = (count * item_size + alignment - 1) / alignment * alignment;
    block *from = region->blocks;
    if (!from || from->size - from->used < size) from = add_block(region, size);
    from->used += size;
    return from->bytes + from->used - size;
}

void *bk_take_copy(bk_region *region, const void *items, size_t count, size_t item_size) {
    void *copy = bk_take(region, count, item_size);
    if (count) memcpy(copy, items, count * item_size);
    return copy;
}

bk_region *bk_subregion(bk_region *parent) {
    bk_region *child = calloc(1, sizeof *child);
    if (!child) longjmp(*parent->out_of_memory, 1);
    child->out_of_memory = parent->out_of_memory;
    child->parent = parent;
    child->sibling = parent->first_child;
    parent->first_child = child;
    return child;
}

void bk_region_rewind(bk_region *region) {
    if (region->release) region->release(region->owned);
    region->release = NULL;
    for (bk_region *child = region->first_child, *next; child; child = next) {
        next = child->sibling;
        bk_region_clear(child);
        free(child);
    }
    for (block *each = region->blocks, *next; each; each = next) {
        next = each->next;
        each->next = region->spare;
        if (each->size == BLOCK_BYTES)
            region->spare = each;
        else
            free(each);
    }
    region->first_child = NULL;
    region->blocks = NULL;
    region->bytes = 0;
}

void bk_region_clear(bk_region *region) {
    bk_region_rewind(region);
    for (block *next; region->spare; region->spare = next) {
        next = region->spare->next;
        free(region->spare);
    }
}

void bk_region_close(bk_region *region) {
    assert(region->parent);
    bk_region **link = &region->parent->first_child;
    while (*link != region) link = &(*link)->sibling;
    *link = region->sibling;
    bk_region_clear(region);
    free(region);
}

static void replace_handler(bk_region *region, jmp_buf *old, jmp_buf *handler) {
    if (region->out_of_memory != old) return;
    region->out_of_memory = handler;
    for (bk_region *child = region->first_child; child; child = child->sibling)
        replace_handler(child, old, handler);
}

static bool completes(jmp_buf *handler, void (*work)(void *), void *argument) {
    if (setjmp(*handler)) return false;
    work(argument);
    return true;
}

bool bk_within_memory(bk_region *region, void (*work)(void *argument), void *argument) {
    jmp_buf own, *outer = region->out_of_memory;
    replace_handler(region, outer, &own);
    bool completed = completes(&own, work, argument);
    replace_handler(region, &own, outer);
    return completed;
}

void *bk_enlarge(bk_region *region, void *items, uint32_t *capacity, size_t wanted,
                 size_t item_size) {
    assert(wanted > *capacity);
    size_t grown = *capacity ? (size_t)*capacity * 2 : 8;
    if (grown < wanted) grown = wanted;
    if (grown > UINT32_MAX) longjmp(*region->out_of_memory, 1);
    void *larger = bk_take(region, grown, item_size);
    if (*capacity) memcpy(larger, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return larger;
}
