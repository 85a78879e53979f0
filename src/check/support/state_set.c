#include "check/support/state_set.h"

#include "runtime/fixed.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    FIRST_SLOTS = 1024,
    CHUNK_BITS = 18,
    CHUNK_WORDS = 1 << CHUNK_BITS,
    MAX_CHUNKS = (1 << (32 - CHUNK_BITS)) - 1,
    NUMBERS_AT_ONCE = 128,
    RECORD_NUMBER = 0,
    RECORD_KEY = 1
};

bool bk_store_open(bk_store *store, uint32_t first) {
    store->slots = calloc(FIRST_SLOTS, sizeof *store->slots);
    store->chunks = malloc(MAX_CHUNKS * sizeof *store->chunks);
    store->mask = FIRST_SLOTS - 1;
    atomic_init(&store->chunk_count, 0);
    atomic_init(&store->numbers, first);
    return store->slots && store->chunks;
}

void bk_store_close(bk_store *store) {
    for (uint32_t i = 0; i < store->chunk_count && i < MAX_CHUNKS; i++) free(store->chunks[i]);
    free(store->chunks);
    free(store->slots);
    *store = (bk_store){0};
}

uint32_t bk_hash_key(const uint32_t *words, uint32_t count) {
    uint64_t hash = count;
    uint32_t i = 0;
    for (; i + 1 < count; i += 2)
        hash = bk_hash_word(hash + ((uint64_t)words[i + 1] << 32), words[i]);
    return (uint32_t)(bk_hash_word(bk_hash_word(hash, i < count ? words[i] : 0), 0) >> 32);
}

static uint32_t *record_at(const bk_store *store, uint32_t place) {
    return store->chunks[place >> CHUNK_BITS] + (place & (CHUNK_WORDS - 1));
}

/* A key starts with its own length, so the comparison never runs past a shorter record. */
static bool holds(const bk_store *store, uint64_t slot, bk_key key) {
    if (slot >> 32 != key.hash) return false;
    const uint32_t *words = record_at(store, (uint32_t)slot) + RECORD_KEY;
    for (uint32_t i = 0; i < key.count; i++)
        if (words[i] != key.words[i]) return false;
    return true;
}

static bool claim_chunk(bk_store *store, bk_store_writer *writer) {
    uint32_t chunk = atomic_fetch_add(&store->chunk_count, 1);
    if (chunk >= MAX_CHUNKS) return false;
    store->chunks[chunk] = malloc(CHUNK_WORDS * sizeof(uint32_t));
    if (!store->chunks[chunk]) return false;
    writer->place = (chunk << CHUNK_BITS) + 1; /* never 0, which is an empty slot */
    writer->place_end = (chunk + 1) << CHUNK_BITS;
    return true;
}

static bool claim_numbers(bk_store *store, bk_store_writer *writer) {
    uint32_t first = atomic_load(&store->numbers);
    do {
        if (first + NUMBERS_AT_ONCE > bk_store_room(store)) return false;
    } while (!atomic_compare_exchange_weak(&store->numbers, &first, first + NUMBERS_AT_ONCE));
    writer->number = first;
    writer->number_end = first + NUMBERS_AT_ONCE;
    return true;
}

/* Writes a record that is not yet part of the store. */
static bool draft(bk_store *store, bk_store_writer *writer, bk_key key) {
    if (writer->number == writer->number_end && !claim_numbers(store, writer)) return false;
    if (writer->place_end - writer->place < RECORD_KEY + key.count && !claim_chunk(store, writer))
        return false;
    uint32_t *record = record_at(store, writer->place);
    record[RECORD_NUMBER] = writer->number;
    for (uint32_t i = 0; i < key.count; i++) record[RECORD_KEY + i] = key.words[i];
    return true;
}

void bk_store_expect_record(const bk_store *store, uint32_t hash) {
    for (uint32_t i = hash & store->mask;; i = (i + 1) & store->mask) {
        uint64_t slot = atomic_load_explicit(&store->slots[i], memory_order_acquire);
        if (!slot) return;
        if (slot >> 32 != hash) continue;
        __builtin_prefetch(record_at(store, (uint32_t)slot));
        return;
    }
}

uint32_t bk_store_add(bk_store *store, bk_store_writer *writer, bk_key key, bool *added) {
    *added = false;
    for (uint32_t i = key.hash & store->mask;; i = (i + 1) & store->mask) {
        uint64_t slot = atomic_load_explicit(&store->slots[i], memory_order_acquire);
        if (!slot) {
            if (!draft(store, writer, key)) return BK_NO_STATE;
            uint64_t filled = (uint64_t)key.hash << 32 | writer->place;
            if (atomic_compare_exchange_strong(&store->slots[i], &slot, filled)) {
                writer->place += RECORD_KEY + key.count;
                *added = true;
                return writer->number++;
            }
        }
        if (holds(store, slot, key)) return record_at(store, (uint32_t)slot)[RECORD_NUMBER];
    }
}

uint32_t bk_store_find(const bk_store *store, bk_key key) {
    for (uint32_t i = key.hash & store->mask;; i = (i + 1) & store->mask) {
        uint64_t slot = atomic_load_explicit(&store->slots[i], memory_order_acquire);
        if (!slot) return BK_NO_STATE;
        if (holds(store, slot, key)) return record_at(store, (uint32_t)slot)[RECORD_NUMBER];
    }
}

/* The slots are used at random, so with small pages nearly every look-up misses the TLB. */
static void prefer_large_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)memory % page;
    if (size >= skipped + page)
        madvise(memory + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

bool bk_store_grow(bk_store *store) {
    /* With numbers to spare, it was a chunk that could not be had. */
    if (store->numbers + NUMBERS_AT_ONCE <= bk_store_room(store)) return false;
    if (store->mask >= UINT32_MAX / 2) return false;
    uint32_t mask = store->mask * 2 + 1;
    _Atomic uint64_t *slots = calloc((size_t)mask + 1, sizeof *slots);
    if (!slots) return false;
    prefer_large_pages((char *)slots, ((size_t)mask + 1) * sizeof *slots);
    for (uint32_t old = 0; old <= store->mask; old++) {
        uint64_t slot = atomic_load_explicit(&store->slots[old], memory_order_relaxed);
        if (!slot) continue;
        uint32_t i = (uint32_t)(slot >> 32) & mask;
        while (atomic_load_explicit(&slots[i], memory_order_relaxed)) i = (i + 1) & mask;
        atomic_store_explicit(&slots[i], slot, memory_order_relaxed);
    }
    free(store->slots);
    store->slots = slots;
    store->mask = mask;
    return true;
}

size_t bk_store_bytes(const bk_store *store) {
    return ((size_t)store->mask + 1) * sizeof *store->slots +
           (size_t)store->chunk_count * CHUNK_WORDS * sizeof(uint32_t);
}
