#include "base/name_table.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

typedef struct bk_name_entry {
    char *name; /* NULL if the entry is free */
    size_t length;
    uint32_t number;
} entry;

/* The name's entry, or the free one where it would go. At least half of them are free. */
static entry *entry_for(const bk_name_table *table, const char *name, size_t length) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)name[i]) * 16777619U;
    for (size_t at = hash;; at++) {
        entry *e = &table->entries[at & (table->capacity - 1)];
        if (!e->name || (e->length == length && memcmp(e->name, name, length) == 0)) return e;
    }
}

uint32_t bk_name_table_find(const bk_name_table *table, const char *name, size_t length) {
    const entry *e = table->count ? entry_for(table, name, length) : NULL;
    return e && e->name ? e->number : BK_NO_SUCH_NAME;
}

static bool grow(bk_name_table *table) {
    bk_name_table grown = {NULL, table->count, table->capacity ? 2 * table->capacity : 16};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const entry *e = &table->entries[i];
        if (e->name) *entry_for(&grown, e->name, e->length) = *e;
    }
    free(table->entries);
    *table = grown;
    return true;
}

bool bk_name_table_add(bk_name_table *table, const char *name, size_t length, uint32_t number) {
    if (2 * table->count >= table->capacity && !grow(table)) return false;
    char *copy = bk_copy_text(name, length);
    if (!copy) return false;
    *entry_for(table, name, length) = (entry){copy, length, number};
    table->count++;
    return true;
}

void bk_name_table_free(bk_name_table *table) {
    for (size_t i = 0; i < table->capacity; i++) free(table->entries[i].name);
    free(table->entries);
    *table = (bk_name_table){0};
}
