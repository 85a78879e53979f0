/* The compiler's one hash map, which holds the declared names and the caches of later passes. */
#include "compiler/declare/declarations.h"

#include <assert.h>

static bk_map_entry *entry_for(const bk_compiler *c, uint32_t names, uintptr_t scope,
                               uintptr_t key) {
    uint64_t hash = ((uint64_t)key + (uint64_t)scope * 31 + names) * 0x9E3779B97F4A7C15U;
    for (uint32_t i = (uint32_t)(hash >> 36);; i++) {
        bk_map_entry *entry = &c->map[i & (c->map_size - 1)];
        if (!entry->key || (entry->key == key && entry->scope == scope && entry->names == names))
            return entry;
    }
}

static void grow_map(bk_compiler *c) {
    const bk_map_entry *old = c->map;
    uint32_t old_size = c->map_size;
    c->map_size = old_size ? old_size * 4 : 512;
    c->map = bk_allocate(c->sources, c->map_size * sizeof *c->map);
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].key) *entry_for(c, old[i].names, old[i].scope, old[i].key) = old[i];
}

void **bk_map_slot(bk_compiler *c, uint32_t names, uintptr_t scope, uintptr_t key) {
    assert(key); /* 0 marks an empty entry */
    if (c->map_count * 2 >= c->map_size) grow_map(c);
    bk_map_entry *entry = entry_for(c, names, scope, key);
    if (!entry->key) {
        *entry = (bk_map_entry){key, scope, names, NULL};
        c->map_count++;
    }
    return &entry->value;
}

void *bk_map_get(const bk_compiler *c, uint32_t names, uintptr_t scope, uintptr_t key) {
    return c->map ? entry_for(c, names, scope, key)->value : NULL;
}
