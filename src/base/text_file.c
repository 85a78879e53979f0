#include "base/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bk_fail_to_read(bk_text_file *file, const char *problem) {
    free(file->text);
    file->text = NULL;
    file->length = 0;
    (void)snprintf(file->problem, sizeof file->problem, "%s", problem);
    return false;
}

bool bk_fail_for_memory(bk_text_file *file) {
    file->out_of_memory = true;
    return bk_fail_to_read(file, "out of memory");
}

bool bk_check_length(bk_text_file *file, size_t length, size_t limit) {
    if (length <= limit) return true;
    char problem[sizeof file->problem];
    (void)snprintf(problem, sizeof problem, "it is over the limit of %zu bytes", limit);
    return bk_fail_to_read(file, problem);
}

bool bk_copy_bytes(bk_text_file *file, const char *bytes, size_t length) {
    *file = (bk_text_file){.text = malloc(length + 1), .length = length};
    if (!file->text) return bk_fail_for_memory(file);
    if (length) memcpy(file->text, bytes, length);
    file->text[length] = '\0';
    return true;
}

/* How many of these bytes, which iconv has refused, become one U+FFFD. A replay holds a hash of
 * its script's decoded text, so this must not change. */
static size_t invalid_length(const char *encoding, const char *bytes, size_t left) {
    if (strcmp(encoding, "UTF-8") != 0) {
        size_t unit = strncmp(encoding, "UTF-32", strlen("UTF-32")) == 0 ? 4 : 2;
        return unit < left ? unit : left;
    }
    uint8_t lead = (uint8_t)bytes[0];
    size_t most = lead < 0xC2 || lead > 0xF4 ? 1 : 2U + (lead >= 0xE0) + (lead >= 0xF0);
    size_t length = 1;
    while (length < most && length < left && (bytes[length] & 0xC0) == 0x80) length++;
    return length;
}

/* Runs iconv into `file`, with `room` bytes for the result. With `first_invalid`, `to` must
 * be UTF-16LE: input that is no character becomes U+FFFD, and the first one's offset is stored. */
static bool convert(bk_text_file *file, const char *to, const char *from, const char *bytes,
                    size_t length, size_t room, size_t *first_invalid) {
    file->text = malloc(room + 1);
    if (!file->text) return bk_fail_for_memory(file);
    iconv_t converter = iconv_open(to, from);
    /* glibc gives the same errno for both causes. */
    if ((intptr_t)converter == -1)
        return bk_fail_to_read(file, "out of memory, or iconv lacks its encoding");
    char *in = (char *)bytes, *out = file->text;
    while (length && iconv(converter, &in, &length, &out, &room) == (size_t)-1) {
        if (errno == E2BIG || room < 2 || !first_invalid) break;
        if (*first_invalid == SIZE_MAX) *first_invalid = (size_t)(out - file->text);
        *out++ = '\xFD'; /* U+FFFD in UTF-16LE */
        *out++ = '\xFF';
        room -= 2;
        size_t skipped = invalid_length(from, in, length);
        in += skipped;
        length -= skipped;
    }
    iconv_close(converter);
    *out = '\0';
    file->length = (size_t)(out - file->text);
    return length == 0 || bk_fail_to_read(file, "this system cannot convert its encoding");
}

/* The line that the byte at `offset` of UTF-16LE text is on. */
static uint32_t line_at(const char *wide, size_t offset) {
    uint32_t line = 1;
    bool after_return = false;
    for (size_t i = 0; i < offset; i += 2) {
        int ascii = wide[i + 1] ? 0 : wide[i];
        line += ascii == '\r' || (ascii == '\n' && !after_return);
        after_return = ascii == '\r';
    }
    return line;
}

static bool refuse_binary_data(bk_text_file *file, const char *utf8, size_t length) {
    return !memchr(utf8, 0, length) ||
           bk_fail_to_read(file, "it holds a zero byte, so it is not a text file");
}

/* Refuses binary data, and makes each line end a \n. */
static bool finish_text(bk_text_file *file) {
    if (!refuse_binary_data(file, file->text, file->length)) return false;
    char *out = strchr(file->text, '\r');
    if (!out) return true;
    for (const char *next = out; *next; next++) {
        if (next[0] != '\r' || next[1] != '\n') *out++ = (char)(*next == '\r' ? '\n' : *next);
    }
    *out = '\0';
    file->length = (size_t)(out - file->text);
    return true;
}

static bool convert_to_utf8(bk_text_file *file, const char *encoding, const char *bytes,
                            size_t length) {
    /* By way of UTF-16, because from UTF-8 to UTF-8 glibc lets numbers past U+10FFFF through. A
     * byte becomes at most one unit of UTF-16, and a unit at most three bytes of UTF-8. */
    size_t first_invalid = SIZE_MAX;
    *file = (bk_text_file){0};
    if (!convert(file, "UTF-16LE", encoding, bytes, length, 2 * length, &first_invalid))
        return false;
    char *wide = file->text;
    if (first_invalid != SIZE_MAX) file->invalid_line = line_at(wide, first_invalid);
    bool converted =
        convert(file, "UTF-8", "UTF-16LE", wide, file->length, file->length / 2 * 3, NULL);
    free(wide);
    return converted;
}

bool bk_decode_text_from(bk_text_file *file, const char *encoding, const char *bytes,
                         size_t length) {
    /* Binary data is slow to convert, as iconv stops at each byte that is no character. */
    *file = (bk_text_file){0};
    if (length && strcmp(encoding, "UTF-8") == 0 && !refuse_binary_data(file, bytes, length))
        return false;
    return convert_to_utf8(file, encoding, bytes, length) && finish_text(file);
}

static bool is_ascii(const char *bytes, size_t length) {
    uint8_t all = 0;
    for (size_t i = 0; i < length; i++) all |= (uint8_t)bytes[i];
    return all < 0x80;
}

void bk_add_valid_text(bk_buffer *buffer, const char *bytes, size_t length) {
    bk_text_file valid = {0};
    if (is_ascii(bytes, length))
        bk_buffer_add_bytes(buffer, bytes, length);
    else if (convert_to_utf8(&valid, "UTF-8", bytes, length))
        bk_buffer_add_bytes(buffer, valid.text, valid.length);
    else
        buffer->failed = true;
    free(valid.text);
}

/* Tells apart the encodings that docs/reference/formats.md promises. */
bool bk_decode_text(bk_text_file *file, const char *bytes, size_t length) {
    static const struct {
        const char *bytes;
        size_t length;
        const char *encoding;
    } marks[] = {{"\xEF\xBB\xBF", 3, "UTF-8"},
                 {"\xFF\xFE\0\0", 4, "UTF-32LE"},
                 {"\0\0\xFE\xFF", 4, "UTF-32BE"},
                 {"\xFF\xFE", 2, "UTF-16LE"},
                 {"\xFE\xFF", 2, "UTF-16BE"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t mark = marks[i].length;
        if (length >= mark && memcmp(bytes, marks[i].bytes, mark) == 0)
            return bk_decode_text_from(file, marks[i].encoding, bytes + mark, length - mark);
    }
    /* UTF-16 with no mark: our formats all start with an ASCII character. */
    if (length >= 2 && length % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0))
        return bk_decode_text_from(file, bytes[0] ? "UTF-16LE" : "UTF-16BE", bytes, length);
    /* A model may be hundreds of megabytes, and is nearly always ASCII. */
    if (is_ascii(bytes, length)) return bk_copy_bytes(file, bytes, length) && finish_text(file);
    return bk_decode_text_from(file, "UTF-8", bytes, length);
}
