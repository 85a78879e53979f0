/* Decodes a file in Shift_JIS or another legacy encoding. */
#include "bulletml/document.h"
#include "bulletml/import.h"

#include <stdlib.h>
#include <string.h>

/* Files that say Shift_JIS are in Windows's superset of it, which emscripten's iconv lacks. */
#ifdef __EMSCRIPTEN__
#define SHIFT_JIS "SHIFT_JIS"
#else
#define SHIFT_JIS "CP932"
#endif

enum { NAME_SIZE = 64 };

/* The encoding that the XML declaration names, or NULL. */
static const char *declared_encoding(const char *text, char upper[NAME_SIZE]) {
    const char *start = strstr(text, "<?xml");
    const char *end = start ? strstr(start, "?>") : NULL;
    const char *name = end ? strstr(start, "encoding") : NULL;
    if (!name || name > end) return NULL;
    name += strlen("encoding");
    name += strspn(name, " \t\n=\"'");
    size_t length = strcspn(name, "\"'?/");
    if (length == 0 || length >= NAME_SIZE) return NULL;
    for (size_t i = 0; i < length; i++)
        upper[i] = (char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    upper[length] = '\0';
    if (strncmp(upper, "UTF", 3) == 0 || strncmp(upper, "UCS", 3) == 0) return NULL;
    return strstr(upper, "SHIFT") || strstr(upper, "SJIS") ? SHIFT_JIS : upper;
}

/* `text` is what bk_decode_text made of the bytes. */
static bool is_legacy(const char *text, const char *bytes, size_t length) {
    bool decoded_well = !strstr(text, "\xEF\xBF\xBD");
    bool marked_as_utf8 = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0;
    return !decoded_well && !marked_as_utf8 && !memchr(bytes, 0, length);
}

bool bk_decode_bulletml(bk_text_file *file, const char *bytes, size_t length) {
    if (!bk_decode_text(file, bytes, length)) return false;
    if (!is_legacy(file->text, bytes, length)) return true;
    char name[NAME_SIZE];
    const char *encoding = declared_encoding(file->text, name);
    if (encoding) {
        free(file->text);
        if (bk_decode_text_from(file, encoding, bytes, length) && !file->invalid_line) return true;
        if (file->out_of_memory) return false;
    }
    /* Latin-1 has a character for each byte, so different labels stay different. */
    free(file->text);
    return bk_decode_text_from(file, "ISO-8859-1", bytes, length);
}

void bk_recode_xml(bk_sources *sources, uint32_t file, const char *bytes, size_t length) {
    bk_source_file *source = &sources->files[file];
    if (!is_legacy(source->text, bytes, length)) return;
    bk_text_file decoded = {0};
    bk_decode_bulletml(&decoded, bytes, length);
    const char *text = bk_adopt_text(sources, &decoded);
    if (!text) return;
    source->text = text;
    source->length = decoded.length;
}
