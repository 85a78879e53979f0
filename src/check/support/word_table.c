#include "check/support/word_table.h"

#include "check/support/state_set.h"

#include <string.h>

enum { FIRST_SLOTS = 64 };

static void grow(bk_word_table *table) {
    table->slot_count = table->slot_count ? table->slot_count * 2 : FIRST_SLOTS;
    BK_TAKE(table->region, table->slots, table->slot_count);
    for (uint32_t number = 0; number < table->runs.count; number++) {
        uint32_t slot = table->runs.items[number].hash;
        while (table->slots[slot &= table->slot_count - 1]) slot++;
        table->slots[slot] = number + 1;
    }
}

uint32_t bk_number_words(bk_word_table *table, const uint32_t *words, uint32_t count) {
    if (table->runs.count >= table->slot_count / 2) grow(table);
    uint32_t hash = bk_hash_key(words, count), slot = hash;
    for (; table->slots[slot &= table->slot_count - 1]; slot++) {
        const bk_word_run *run = &table->runs.items[table->slots[slot] - 1];
        if (run->hash == hash && run->count == count &&
            (!count || memcmp(run->words, words, count * sizeof *words) == 0))
            return table->slots[slot] - 1;
    }
    const uint32_t *copy = bk_take_copy(table->region, words, count, sizeof *words);
    BK_APPEND(table->region, table->runs) = (bk_word_run){copy, count, hash};
    table->slots[slot] = table->runs.count;
    return table->runs.count - 1;
}
