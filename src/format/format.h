/* The formatter: one style, with no options. docs/start/editors.md describes the style.
 *
 * It works on tokens, and changes only the white space between them, so a new construct needs no
 * code here. Start at bk_format_script in format.c, which calls the rest in this order:
 *   spacing.c  which tokens have a space or a line break before them
 *   columns.c  which of the writer's wider spaces make a column, and so are kept
 *   layout.c   the indents, and so each token's column
 */
#ifndef BK_FORMAT_FORMAT_H
#define BK_FORMAT_FORMAT_H

#include "base/buffer.h"

/** Adds a script in the standard style, as UTF-8 with \n line ends. `bytes` are as a file holds
 * them, and `path` is for messages. If the script has syntax errors, or cannot be formatted without
 * a loss, it returns false and adds messages that are ready to print to `errors`. */
bool bk_format_script(const char *path, const char *bytes, size_t length, bk_buffer *formatted,
                      bk_buffer *errors);

#endif
