/* The characters of text that text_file.h has decoded. */
#ifndef BK_BASE_CHARACTERS_H
#define BK_BASE_CHARACTERS_H

#include <stdint.h>

enum { BK_REPLACEMENT_CHARACTER = 0xFFFD };

/** The character at `*text`, which is decoded text; moves past it. */
uint32_t bk_next_character(const char **text);

/** How many cells of a terminal a character takes, near enough to line text up. */
uint32_t bk_character_width(uint32_t c);

/** For a character that is easily typed in place of an ASCII one, or cannot be seen: what it is,
 * such as "a curly quote". Otherwise NULL. `*meant` becomes the ASCII character, or 0. */
const char *bk_describe_lookalike(uint32_t character, char *meant);

#endif
