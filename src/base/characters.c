#include "base/characters.h"

#include <stdbool.h>
#include <stddef.h>

uint32_t bk_next_character(const char **text) {
    uint32_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) return lead;
    uint32_t more = 1U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t character = lead & 0x3FU >> more;
    for (; more > 0 && (**text & 0xC0) == 0x80; more--)
        character = character << 6 | ((uint8_t) * (*text)++ & 0x3FU);
    return more ? BK_REPLACEMENT_CHARACTER : character;
}

const char *bk_describe_lookalike(uint32_t character, char *meant) {
    static const struct {
        uint32_t first, last;
        char meant;
        const char *what;
    } lookalikes[] = {
        {0x00A0, 0x00A0, ' ', "a no-break space"},
        {0x00AB, 0x00AB, '"', "an angle quote"},
        {0x00AD, 0x00AD, 0, "an invisible hyphen"},
        {0x00BB, 0x00BB, '"', "an angle quote"},
        {0x00D7, 0x00D7, '*', "a multiplication sign"},
        {0x00F7, 0x00F7, '/', "a division sign"},
        {0x2000, 0x200A, ' ', "a typographic space"},
        {0x200B, 0x200F, 0, "an invisible character"},
        {0x2010, 0x2015, '-', "a typographic dash"},
        {0x2018, 0x201F, '"', "a curly quote (a smart quote)"},
        {0x2028, 0x202E, 0, "an invisible character"},
        {0x202F, 0x202F, ' ', "a no-break space"},
        {0x2060, 0x206F, 0, "an invisible character"},
        {0x2212, 0x2212, '-', "a typographic minus sign"},
        {0x3000, 0x3000, ' ', "a full-width space"},
        {0x3001, 0x3001, ',', "a full-width comma"},
        {0x3002, 0x3002, '.', "a full-width full stop"},
        {0x300C, 0x300F, '"', "a corner quote"},
        {0xFEFF, 0xFEFF, 0, "an invisible byte-order mark"},
    };
    *meant = 0;
    if (character >= 0xFF01 && character <= 0xFF5E) {
        *meant = (char)(character - 0xFF01 + '!');
        return "a full-width character";
    }
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        if (character >= lookalikes[i].first && character <= lookalikes[i].last) {
            *meant = lookalikes[i].meant;
            return lookalikes[i].what;
        }
    }
    return NULL;
}

uint32_t bk_character_width(uint32_t c) {
    if ((c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200F) || c == 0xFEFF) return 0;
    bool wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFAFF) ||
                (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
    return wide ? 2 : 1;
}
