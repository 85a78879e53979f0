/* Decodes a file in Shift_JIS or another legacy encoding. UTF-8, -16 and -32 arrive decoded. */
#include "bulletml/document.h"

#include <stdlib.h>
#include <string.h>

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

void bk_recode_xml(bk_sources *sources, uint32_t file, const char *bytes, size_t length) {
    bk_source_file *source = &sources->files[file];
    bool decoded_well = !strstr(source->text, "\xEF\xBF\xBD");
    if (decoded_well || memchr(bytes, 0, length)) return;
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) return;
    const char *encoding = declared_encoding(sources, source->text);
    bk_text_file decoded = {0};
    bool as_declared =
        encoding && bk_decode_text_from(&decoded, encoding, bytes, length) && !decoded.invalid_line;
    if (!as_declared && !decoded.out_of_memory) {
        /* Latin-1 has a character for each byte, so different labels stay different. */
        free(decoded.text);
        bk_decode_text_from(&decoded, "ISO-8859-1", bytes, length);
    }
    const char *text = bk_adopt_text(sources, &decoded);
    if (!text) return;
    source->text = text;
    source->length = decoded.length;
}
