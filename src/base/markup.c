#include "base/markup.h"

#include "base/characters.h"
#include "base/text_file.h"

#include <string.h>

static bool fits_xml(uint32_t character) {
    return (character >= ' ' || character == '\t') && character != 0xFFFE && character != 0xFFFF &&
           character != BK_REPLACEMENT_CHARACTER;
}

void bk_add_markup_text(bk_buffer *buffer, const char *text) {
    while (*text) {
        const char *start = text;
        uint32_t character = bk_next_character(&text);
        if (character < 0x80 && strchr("<>&\"'\n\r", (int)character))
            bk_buffer_print(buffer, "&#%u;", character);
        else if (fits_xml(character) && (character < 0x80 || (unsigned char)*start >= 0xC2))
            bk_add_valid_text(buffer, start, (size_t)(text - start));
        else
            bk_buffer_add(buffer, "\xEF\xBF\xBD");
    }
}
