/* Text that grows as it is written, and the words for why something failed. */
#ifndef BK_BASE_BUFFER_H
#define BK_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Starts out zeroed. Check `failed` once, after the last write. */
typedef struct bk_buffer {
    char *text; /* ends with a zero; NULL until the first write */
    size_t length, capacity;
    bool failed; /* out of memory */
} bk_buffer;

void bk_buffer_add(bk_buffer *buffer, const char *text);
void bk_buffer_add_bytes(bk_buffer *buffer, const char *bytes, size_t length);
void bk_buffer_add_int(bk_buffer *buffer, int64_t value);
__attribute__((format(printf, 2, 3))) void bk_buffer_print(bk_buffer *buffer, const char *format,
                                                           ...);

/** The text so far; never NULL. */
const char *bk_buffer_text(const bk_buffer *buffer);

/** Empties it, and keeps its memory. */
void bk_buffer_clear(bk_buffer *buffer);

void bk_buffer_free(bk_buffer *buffer);

/** A string of these bytes, to free; NULL if out of memory. */
char *bk_copy_text(const char *text, size_t length);

/** Makes room for `wanted` items in an array from malloc, whose address `items` points to. */
bool bk_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size);

/** One line for the user, with no full stop. */
typedef struct bk_problem {
    char text[1024];
} bk_problem;

/** Sets a problem's text, which the arguments may include. Returns false. */
__attribute__((format(printf, 2, 3))) bool bk_fail(bk_problem *problem, const char *format, ...);

#endif
