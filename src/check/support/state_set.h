/* The set of keys seen so far, which gives each a number. Threads add to it without locks. */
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

typedef struct bk_store {
    _Atomic uint64_t *slots; /* hash << 32 | where the record is */
    uint32_t mask;
    uint32_t **chunks; /* of records: a number, a length and a key */
    _Atomic uint32_t chunk_count;
    _Atomic uint32_t numbers; /* no key's number is as high; a few below it are unused */
} bk_store;

/** What one thread has claimed of a store. Starts out zeroed. */
typedef struct bk_store_writer {
    uint32_t place, place_end, number, number_end;
} bk_store_writer;

/** Makes an empty store, whose numbers start at `first`. False if out of memory. */
bool bk_store_open(bk_store *store, uint32_t first);

/** Also takes a store that is zeroed. */
void bk_store_close(bk_store *store);

uint32_t bk_hash_key(const uint32_t *words, uint32_t count);

/** Starts fetching the memory that adding a key will need: first its slot, then its record. */
static inline void bk_store_expect_slot(const bk_store *store, uint32_t hash) {
    __builtin_prefetch(&store->slots[hash & store->mask]);
}

void bk_store_expect_record(const bk_store *store, uint32_t hash);

/** No key gets a number as high until the store grows. */
static inline uint32_t bk_store_room(const bk_store *store) {
    return store->mask / 4 * 3;
}

/** The key's number, and whether it is new; or BK_NO_STATE if the store must grow first. */
uint32_t bk_store_add(bk_store *store, bk_store_writer *writer, bk_key key, bool *added);

/** The key's number, or BK_NO_STATE. */
uint32_t bk_store_find(const bk_store *store, bk_key key);

/** Doubles its room, while no one else uses it. False if it cannot. */
bool bk_store_grow(bk_store *store);

size_t bk_store_bytes(const bk_store *store);

#endif
