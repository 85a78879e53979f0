/* Reads text as people really save it: any line ends, a byte-order mark, UTF-8, UTF-16 or UTF-32.
 * Nothing here depends on the locale. */
#ifndef BK_BASE_TEXT_FILE_H
#define BK_BASE_TEXT_FILE_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bk_text_file {
    char *text; /* ends with a zero byte, and is the caller's to free(); NULL after a failure */
    size_t length;
    uint32_t invalid_line; /* the first line with bytes that were no character, or 0 */
    bool out_of_memory;
    bool absent;       /* it could not even be opened */
    char problem[120]; /* why it failed, to follow "cannot read FILE: " */
} bk_text_file;

/** Makes `file` hold a copy of these bytes. */
bool bk_copy_bytes(bk_text_file *file, const char *bytes, size_t length);

/** Each frees what `file` holds, says why it failed, and returns false. */
bool bk_fail_to_read(bk_text_file *file, const char *problem);
bool bk_fail_for_memory(bk_text_file *file);

/** Fails in that way if `length` is over `limit`. */
bool bk_check_length(bk_text_file *file, size_t length, size_t limit);

/** Reads a file's bytes from the disk as they are. Fails if there are more than `limit`. */
bool bk_read_bytes(bk_text_file *file, const char *path, size_t limit);

/** Turns bytes into UTF-8 with \n line ends and no byte-order mark. Bytes that are no character
 * become U+FFFD, so that a comment in an old code page does no harm. Fails on binary data. */
bool bk_decode_text(bk_text_file *file, const char *bytes, size_t length);

/** The same for bytes whose encoding is known, by iconv's name for it. */
bool bk_decode_text_from(bk_text_file *file, const char *encoding, const char *bytes,
                         size_t length);

/** Adds bytes that need not be UTF-8, such as a file's name, with U+FFFD for those that are not. */
void bk_add_valid_text(bk_buffer *buffer, const char *bytes, size_t length);

/** bk_read_bytes, then bk_decode_text. */
bool bk_read_text(bk_text_file *file, const char *path, size_t limit);

#endif
