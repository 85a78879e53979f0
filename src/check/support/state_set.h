/* The worlds seen so far, as a hash set of their keys that gives each a number. A key is the part
 * of a world that can affect its future (step/state_key.c). Jobs add to the set without locks.
 */
#ifndef BK_CHECK_SUPPORT_STATE_SET_H
#define BK_CHECK_SUPPORT_STATE_SET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BK_NO_STATE UINT32_MAX

enum { BK_MAX_KEY_WORDS = 1 << 15 };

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

uint32_t bk_hash_key(const uint32_t *words, uint32_t count);

/** Starts fetching the memory that adding a key will need: first its slot, then its record. */
static inline void bk_state_set_expect_slot(const bk_state_set *set, uint32_t hash) {
    __builtin_prefetch(&set->slots[hash & set->mask]);
}

void bk_state_set_expect_record(const bk_state_set *set, uint32_t hash);

/** No key gets a number as high until the set grows. */
static inline uint32_t bk_state_set_room(const bk_state_set *set) {
    return set->mask / 4 * 3;
}

/** The key's number, and whether it is new; or BK_NO_STATE if the set must grow first. */
uint32_t bk_state_set_add(bk_state_set *set, bk_state_set_writer *writer, bk_key key, bool *added);

/** The key's number, or BK_NO_STATE. */
uint32_t bk_state_set_find(const bk_state_set *set, bk_key key);

/** Doubles its room, while no one else uses it. False if it cannot. */
bool bk_state_set_grow(bk_state_set *set);

size_t bk_state_set_bytes(const bk_state_set *set);

#endif
