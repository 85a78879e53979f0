/* Places in text and names of files, as the protocol writes them. */
#ifndef BK_LSP_TEXT_H
#define BK_LSP_TEXT_H

#include "compiler/source/source.h"

#include <jansson.h>

/* Turns byte offsets into the protocol's lines and UTF-16 columns. It goes on from its last answer,
 * so that a pass over a file takes linear time. Start it with only `text`, whose lines end in \n.
 */
typedef struct bk_ruler {
    const char *text;
    uint32_t offset, line, character;
} bk_ruler;

/** A Position, and a Range. */
json_t *bk_json_position(bk_ruler *ruler, uint32_t offset);
json_t *bk_json_range(bk_ruler *ruler, uint32_t start, uint32_t end);

/** A TextEdit. */
json_t *bk_json_edit(bk_ruler *ruler, uint32_t start, uint32_t end, const char *text);

/** The byte at a Position, in text with any line ends. One past the end of its line or of the text
 * means that end. False if it is no Position. */
bool bk_offset_at(const char *text, size_t length, const json_t *position, uint32_t *offset);

/** The byte at one of the compiler's positions, held within the text in the same way. */
uint32_t bk_offset_of(const char *text, bk_position at);

/** The first byte of the line that a byte is on. */
uint32_t bk_line_start(const char *text, uint32_t offset);

/** Whether a byte can be part of a name. */
bool bk_is_name_byte(char byte);

/** A tidy path, to free. A URI that names no file is its own path. NULL if out of memory. */
char *bk_path_of_uri(const char *uri);

/** The file: URI of an absolute path, as a string. NULL if out of memory. */
json_t *bk_uri_of_path(const char *path);

#endif
