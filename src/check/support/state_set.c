#include "check/support/state_set.h"

#include "check/support/sharing.h"

#include <assert.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    FIRST_SLOTS = 1024,
    CHUNK_WORDS = 1 << BK_CHUNK_BITS,
    MAX_CHUNKS = (1 << (32 - BK_CHUNK_BITS)) - 1,
    NUMBERS_AT_ONCE = 128,
    RECORD_NUMBER = 0,
    RECORD_KEY = 1
};

bool bk_state_set_open(bk_state_set *set, uint32_t first) {
    set->slots = calloc(FIRST_SLOTS, sizeof *set->slots);
    set->chunks = malloc(MAX_CHUNKS * sizeof *set->chunks);
    set->mask = FIRST_SLOTS - 1;
    atomic_init(&set->chunk_count, 0);
    atomic_init(&set->numbers, first);
    return set->slots && set->chunks;
}

void bk_state_set_close(bk_state_set *set) {
    for (uint32_t i = 0; i < set->chunk_count && i < MAX_CHUNKS; i++) free(set->chunks[i]);
    free(set->chunks);
    free(set->slots);
    *set = (bk_state_set){0};
}

/* A key starts with its own length, so the comparison never runs past a shorter record. */
static bool holds(const bk_state_set *set, uint64_t slot, bk_key key) {
    if (slot >> 32 != key.hash) return false;
    const uint32_t *words = bk_record_at(set, (uint32_t)slot) + RECORD_KEY;
    for (uint32_t i = 0; i < key.count; i++)
        if (words[i] != key.words[i]) return false;
    return true;
}

/* A writer claims memory and numbers in bulk, so that jobs seldom touch the same counter. */
static bool claim_chunk(bk_state_set *set, bk_state_set_writer *writer) {
    uint32_t chunk = atomic_fetch_add(&set->chunk_count, 1);
    if (chunk >= MAX_CHUNKS) return false;
    set->chunks[chunk] = malloc(CHUNK_WORDS * sizeof(uint32_t));
    if (!set->chunks[chunk]) return false;
    writer->place = (chunk << BK_CHUNK_BITS) + 1; /* never 0, which is an empty slot */
    writer->place_end = (chunk + 1) << BK_CHUNK_BITS;
    return true;
}

static bool claim_numbers(bk_state_set *set, bk_state_set_writer *writer) {
    uint32_t first = atomic_load(&set->numbers);
    do {
        if (first + NUMBERS_AT_ONCE > bk_state_set_room(set)) return false;
    } while (!atomic_compare_exchange_weak(&set->numbers, &first, first + NUMBERS_AT_ONCE));
    writer->number = first;
    writer->number_end = first + NUMBERS_AT_ONCE;
    return true;
}

/* Writes a record that is not yet part of the set. */
static bool draft(bk_state_set *set, bk_state_set_writer *writer, bk_key key) {
    if (writer->number == writer->number_end && !claim_numbers(set, writer)) return false;
    if (writer->place_end - writer->place < RECORD_KEY + key.count && !claim_chunk(set, writer))
        return false;
    assert(writer->number < bk_state_set_room(set));
    uint32_t *record = bk_record_at(set, writer->place);
    record[RECORD_NUMBER] = writer->number;
    for (uint32_t i = 0; i < key.count; i++) record[RECORD_KEY + i] = key.words[i];
    return true;
}

uint32_t bk_state_set_add(bk_state_set *set, bk_state_set_writer *writer, bk_key key,
                          uint32_t first_slot, bool *added) {
    assert(key.count > 0 && key.count <= BK_MAX_KEY_WORDS);
    *added = false;
    for (uint32_t i = first_slot;; i = (i + 1) & set->mask) {
        uint64_t slot = atomic_load_explicit(&set->slots[i], memory_order_acquire);
        if (!slot) {
            if (!draft(set, writer, key)) return BK_NO_STATE;
            uint64_t filled = (uint64_t)key.hash << 32 | writer->place;
            if (atomic_compare_exchange_strong(&set->slots[i], &slot, filled)) {
                writer->place += RECORD_KEY + key.count;
                *added = true;
                return writer->number++;
            }
        }
        if (holds(set, slot, key)) return bk_record_at(set, (uint32_t)slot)[RECORD_NUMBER];
    }
}

uint32_t bk_state_set_find(const bk_state_set *set, bk_key key) {
    for (uint32_t i = key.hash & set->mask;; i = (i + 1) & set->mask) {
        uint64_t slot = atomic_load_explicit(&set->slots[i], memory_order_acquire);
        if (!slot) return BK_NO_STATE;
        if (holds(set, slot, key)) return bk_record_at(set, (uint32_t)slot)[RECORD_NUMBER];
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

typedef struct slot_move {
    const _Atomic uint64_t *from;
    _Atomic uint64_t *to;
    uint32_t mask;
} slot_move;

static void move_slots(void *context, uint32_t first, uint32_t end) {
    const slot_move move = *(const slot_move *)context;
    for (uint32_t old = first; old < end; old++) {
        uint64_t slot = atomic_load_explicit(&move.from[old], memory_order_relaxed), empty = 0;
        if (!slot) continue;
        for (uint32_t i = (uint32_t)(slot >> 32);
             !atomic_compare_exchange_strong(&move.to[i & move.mask], &empty, slot); i++)
            empty = 0;
    }
}

bool bk_state_set_grow(bk_state_set *set, const bk_budget *budget) {
    /* With numbers to spare, it was a chunk that could not be had. */
    if (set->numbers + NUMBERS_AT_ONCE <= bk_state_set_room(set)) return false;
    if (set->mask >= UINT32_MAX / 2) return false;
    uint32_t mask = set->mask * 2 + 1;
    _Atomic uint64_t *slots = calloc((size_t)mask + 1, sizeof *slots);
    if (!slots) return false;
    prefer_large_pages((char *)slots, ((size_t)mask + 1) * sizeof *slots);
    bk_share_stretches(budget, set->mask + 1, move_slots, &(slot_move){set->slots, slots, mask});
    free(set->slots);
    set->slots = slots;
    set->mask = mask;
    return true;
}

size_t bk_state_set_bytes(const bk_state_set *set) {
    return ((size_t)set->mask + 1) * sizeof *set->slots +
           (size_t)set->chunk_count * CHUNK_WORDS * sizeof(uint32_t);
}
