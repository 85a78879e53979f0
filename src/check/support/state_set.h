/* The worlds seen so far, as a hash set of their keys that gives each a number. A key is the part
 * of a world that can affect its future (step/state_key.c). Jobs add to the set without locks.
 */
#ifndef BK_CHECK_SUPPORT_STATE_SET_H
#define BK_CHECK_SUPPORT_STATE_SET_H

#include "check/support/budget.h"
#include "runtime/fixed.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BK_NO_STATE UINT32_MAX

enum { BK_MAX_KEY_WORDS = 1 << 15, BK_CHUNK_BITS = 18 };

/** Whole words, of which the first tells keys of different lengths apart. */
typedef struct bk_key {
    const uint32_t *words;
    uint32_t count;
    uint32_t hash;
} bk_key;

typedef struct bk_state_set {
    _Atomic uint64_t *slots; /* hash << 32 | where the record is */
    uint32_t mask;
    uint32_t **chunks; /* of records: a number and then a key */
    _Atomic uint32_t chunk_count;
    _Atomic uint32_t numbers; /* no key's number is as high; a few below it are unused */
} bk_state_set;

/** What one thread has claimed of a set. Starts out zeroed. */
typedef struct bk_state_set_writer {
    uint32_t place, place_end, number, number_end;
} bk_state_set_writer;

/** Makes an empty set, whose numbers start at `first`. False if out of memory. */
bool bk_state_set_open(bk_state_set *set, uint32_t first);

/** Also takes a set that is zeroed. */
void bk_state_set_close(bk_state_set *set);

static inline uint32_t bk_hash_key(const uint32_t *words, uint32_t count) {
    uint64_t hash = count;
    uint32_t i = 0;
    for (; i + 1 < count; i += 2)
        hash = bk_hash_word(hash + ((uint64_t)words[i + 1] << 32), words[i]);
    return (uint32_t)(bk_hash_word(bk_hash_word(hash, i < count ? words[i] : 0), 0) >> 32);
}

static inline uint32_t *bk_record_at(const bk_state_set *set, uint32_t place) {
    return set->chunks[place >> BK_CHUNK_BITS] + (place & ((1U << BK_CHUNK_BITS) - 1));
}

/* A look-up misses the cache twice. These start fetching its memory, for a caller that has other
 * work to do meanwhile. */

static inline void bk_state_set_expect_slot(const bk_state_set *set, uint32_t hash) {
    __builtin_prefetch(&set->slots[hash & set->mask]);
    __builtin_prefetch(&set->slots[(hash + 4) & set->mask]); /* a look may go on past the line */
}

/** Returns the first slot that is empty or may hold the key, for bk_state_set_add. */
static inline uint32_t bk_state_set_expect_record(const bk_state_set *set, uint32_t hash) {
    for (uint32_t i = hash & set->mask;; i = (i + 1) & set->mask) {
        uint64_t slot = atomic_load_explicit(&set->slots[i], memory_order_acquire);
        if (!slot) return i;
        if (slot >> 32 != hash) continue;
        __builtin_prefetch(bk_record_at(set, (uint32_t)slot));
        return i;
    }
}

/** No key gets a number as high until the set grows. */
static inline uint32_t bk_state_set_room(const bk_state_set *set) {
    return set->mask / 4 * 3;
}

/** The key's number, and whether it is new; or BK_NO_STATE if the set must grow first. It looks
 * from the slot that bk_state_set_expect_record has given since the set last grew. */
uint32_t bk_state_set_add(bk_state_set *set, bk_state_set_writer *writer, bk_key key,
                          uint32_t first_slot, bool *added);

/** The key's number, or BK_NO_STATE. */
uint32_t bk_state_set_find(const bk_state_set *set, bk_key key);

/** Doubles its room, while no one else uses it. The budget's jobs share the work. False if it
 * cannot. */
bool bk_state_set_grow(bk_state_set *set, const bk_budget *budget);

/** The memory that it takes. */
size_t bk_state_set_bytes(const bk_state_set *set);

#endif
