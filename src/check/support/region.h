/* support/ holds the checker's general tools, which know nothing of scripts. Start here, since all
 * the other folders take their memory from regions. budget.h has the limits and the clock,
 * state_set.h numbers the worlds that have been seen, and graph.h answers questions about paths.
 *
 * A region is memory for one piece of work, freed all at once. A failed allocation jumps to its
 * handler, so the analyses read as if memory never ran out. The searches' big tables do not come
 * from here: they stop at the memory cap and report what they know.
 */
#ifndef BK_CHECK_SUPPORT_REGION_H
#define BK_CHECK_SUPPORT_REGION_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Starts out zeroed, but for `out_of_memory`. It belongs to one thread at a time. */
typedef struct bk_region {
    jmp_buf *out_of_memory;
    struct bk_region_block *blocks, *spare;
    struct bk_region *parent, *first_child, *sibling;
    size_t bytes;
    void (*release)(void *owned); /* optional: frees what lies outside it, when it is cleared */
    void *owned;
} bk_region;

/** Zeroed room for `count` items. Never NULL. */
void *bk_take(bk_region *region, size_t count, size_t item_size);
#define BK_TAKE(region, items, count) ((items) = bk_take(region, count, sizeof *(items)))

/** A copy of `count` items. Never NULL. */
void *bk_take_copy(bk_region *region, const void *items, size_t count, size_t item_size);

/** A region that is freed with its parent, if not before. */
bk_region *bk_subregion(bk_region *parent);

/** Frees all that was taken, and every subregion. The region can be used again. */
void bk_region_clear(bk_region *region);

/** The same, but it keeps its memory for what is taken next. */
void bk_region_rewind(bk_region *region);

/** Frees a subregion itself. */
void bk_region_close(bk_region *region);

/** Calls `work`, and returns false if it ran out of memory in the region or in a subregion with the
 * same handler. That is how a job uses a region, since no jump may leave a job. */
bool bk_within_memory(bk_region *region, void (*work)(void *argument), void *argument);

/** An array that grows inside a region. Starts out zeroed. */
#define BK_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/** For BK_RESERVE: moves the items into room for at least `wanted`, and returns their new place. */
void *bk_enlarge(bk_region *region, void *items, uint32_t *capacity, size_t wanted,
                 size_t item_size);

#define BK_RESERVE(region, list, wanted)                                                           \
    ((size_t)(wanted) > (list).capacity                                                            \
         ? (void)((list).items = bk_enlarge(region, (list).items, &(list).capacity, wanted,        \
                                            sizeof *(list).items))                                 \
         : (void)0)

/** The new last item, to assign to. */
#define BK_APPEND(region, list)                                                                    \
    (*(BK_RESERVE(region, list, (size_t)(list).count + 1), &(list).items[(list).count++]))

typedef BK_LIST(uint32_t) bk_numbers;

static inline bool bk_has_number(const bk_numbers *numbers, uint32_t number) {
    for (uint32_t i = 0; i < numbers->count; i++)
        if (numbers->items[i] == number) return true;
    return false;
}

/** Appends a number, unless the list has it already. */
static inline void bk_include_number(bk_region *region, bk_numbers *numbers, uint32_t number) {
    if (!bk_has_number(numbers, number)) BK_APPEND(region, *numbers) = number;
}

static inline bool bk_bit(const uint64_t *bits, uint32_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bk_set_bit(uint64_t *bits, uint32_t index) {
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void bk_clear_bit(uint64_t *bits, uint32_t index) {
    bits[index / 64] &= ~((uint64_t)1 << index % 64);
}

#endif
