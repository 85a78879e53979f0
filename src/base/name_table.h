/* Finds a number by its name, in a time that does not grow with the number of names. */
#ifndef BK_BASE_NAME_TABLE_H
#define BK_BASE_NAME_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BK_NO_SUCH_NAME UINT32_MAX

/** Starts out zeroed. It keeps its own copy of each name. */
typedef struct bk_name_table {
    struct bk_name_entry *entries;
    size_t count, capacity;
} bk_name_table;

/** The number of the name that is these bytes, or BK_NO_SUCH_NAME. */
uint32_t bk_name_table_find(const bk_name_table *table, const char *name, size_t length);

/** Adds a name that is not there yet. False if out of memory. */
bool bk_name_table_add(bk_name_table *table, const char *name, size_t length, uint32_t number);

void bk_name_table_free(bk_name_table *table);

#endif
