/* Files in Shift_JIS and other legacy encodings. The compiler has dealt with Unicode's. */
#include "bulletml/document.h"

#include <string.h>

#ifdef BK_HAS_ICONV
#include <iconv.h>

/* The encoding that the XML declaration names, or NULL. */
static const char *declared_encoding(bk_sources *sources, const char *text) {
    const char *start = strstr(text, "<?xml");
    const char *end = start ? strstr(start, "?>") : NULL;
    const char *name = end ? strstr(start, "encoding") : NULL;
    if (!name || name > end) return NULL;
    name += strlen("encoding");
    name += strspn(name, " \t\n=\"'");
    size_t length = strcspn(name, "\"'?/");
    char *upper = bk_allocate(sources, length + 1);
    for (size_t i = 0; i < length; i++)
        upper[i] = (char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    if (length == 0 || strncmp(upper, "UTF", 3) == 0 || strncmp(upper, "UCS", 3) == 0) return NULL;
    /* Files that say Shift_JIS are in Windows's superset of it. */
    return strstr(upper, "SHIFT") || strstr(upper, "SJIS") ? "CP932" : upper;
}

static bool convert(const char *encoding, const char *bytes, size_t length, char *to, size_t room) {
    if (!encoding) return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    char *from = (char *)bytes;
    bool converted = iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    *to = 0;
    iconv_close(converter);
    return converted;
}
#endif

/* A character for each byte: labels stay apart, and no multi-byte character hides any markup. */
static void widen_bytes(const char *bytes, size_t length, char *to) {
    for (size_t i = 0; i < length; i++) {
        unsigned byte = (unsigned char)bytes[i];
        if (byte >= 0x80) *to++ = (char)(0xC0 | byte >> 6);
        *to++ = (char)(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
    }
    *to = 0;
}

static size_t unify_line_ends(char *text) {
    size_t length = 0;
    for (const char *next = text; *next; next++) {
        if (next[0] != '\r' || next[1] != '\n')
            text[length++] = (char)(*next == '\r' ? '\n' : *next);
    }
    text[length] = 0;
    return length;
}

void bk_recode_xml(bk_sources *sources, uint32_t file, const char *bytes, size_t length) {
    bk_source_file *source = &sources->files[file];
    bool decoded_well = !strstr(source->text, "\xEF\xBF\xBD");
    if (decoded_well || memchr(bytes, 0, length)) return;
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) return;
    size_t room = 4 * length;
    char *text = bk_allocate(sources, room + 1);
    bool converted = false;
#ifdef BK_HAS_ICONV
    converted = convert(declared_encoding(sources, source->text), bytes, length, text, room);
#endif
    if (!converted) widen_bytes(bytes, length, text);
    source->length = unify_line_ends(text);
    source->text = text;
}
