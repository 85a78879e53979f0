/* What bk_sources keeps to itself. */
#ifndef BK_COMPILER_SOURCE_SOURCE_STATE_H
#define BK_COMPILER_SOURCE_SOURCE_STATE_H

#include "compiler/source/source.h"

typedef struct bk_interned {
    const char *text;
    uint32_t length, hash;
} bk_interned;

struct bk_sources_state {
    union bk_chunk *chunks;
    char *unused; /* the rest of the newest shared chunk */
    size_t unused_size;
    bk_interned *strings; /* open addressing; the capacity is a power of two */
    uint32_t string_count, string_capacity;
    bk_buffer error_text, warning_text; /* what `diagnostics` and `warnings` point into */
    uint32_t cascades; /* messages that were dropped as the result of a syntax error */
};

#endif
