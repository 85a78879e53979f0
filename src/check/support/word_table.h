/* Numbers each distinct run of words, from 0, in the order that they come. For one thread. */
#ifndef BK_CHECK_SUPPORT_WORD_TABLE_H
#define BK_CHECK_SUPPORT_WORD_TABLE_H

#include "check/support/region.h"

typedef struct bk_word_run {
    const uint32_t *words;
    uint32_t count, hash;
} bk_word_run;

/** Starts out zeroed, but for its region. */
typedef struct bk_word_table {
    bk_region *region;
    BK_LIST(bk_word_run) runs; /* by number */
    uint32_t *slots;           /* a number + 1, or 0 */
    uint32_t slot_count;
} bk_word_table;

/** The number of a run, which is copied and added if it is new. */
uint32_t bk_number_words(bk_word_table *table, const uint32_t *words, uint32_t count);

#endif
