#include "base/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_READ = 1 << 16, NO_CHARACTER = 0x110000 };

typedef struct reader {
    const uint8_t *next, *end;
    size_t unit; /* bytes in a code unit */
    bool big_endian;
} reader;

static bool fail(bk_text_file *file, const char *problem) {
    free(file->text);
    file->text = NULL;
    file->length = 0;
    (void)snprintf(file->problem, sizeof file->problem, "%s", problem);
    return false;
}

static bool reserve(bk_text_file *file, size_t length) {
    char *text = realloc(file->text, length + 1);
    if (!text) {
        file->out_of_memory = true;
        return fail(file, "out of memory");
    }
    file->text = text;
    return true;
}

static bool fail_with_errno(bk_text_file *file) {
    file->out_of_memory = errno == ENOMEM;
    if (errno == ENOENT) return fail(file, "there is no such file");
    return fail(file, errno == EISDIR ? "it is a folder" : strerror(errno));
}

static bool read_stream(bk_text_file *file, FILE *stream, size_t limit) {
    for (size_t room = FIRST_READ;; room *= 2) {
        if (room > limit) room = limit + 1;
        if (!reserve(file, room)) return false;
        file->length += fread(file->text + file->length, 1, room - file->length, stream);
        if (ferror(stream)) return fail_with_errno(file);
        if (file->length > limit) {
            char problem[sizeof file->problem];
            (void)snprintf(problem, sizeof problem, "it is over the limit of %zu bytes", limit);
            return fail(file, problem);
        }
        if (feof(stream)) break;
    }
    file->text[file->length] = '\0';
    return true;
}

bool bk_read_bytes(bk_text_file *file, const char *path, size_t limit) {
    *file = (bk_text_file){0};
    FILE *stream = fopen(path, "rb");
    if (!stream) return fail_with_errno(file);
    bool read = read_stream(file, stream, limit);
    (void)fclose(stream);
    return read;
}

static reader detect_encoding(const uint8_t *bytes, size_t length) {
    static const struct {
        const char *mark;
        size_t length, unit;
        bool big_endian;
    } marks[] = {{"\xEF\xBB\xBF", 3, 1, false},
                 {"\xFF\xFE\0\0", 4, 4, false},
                 {"\0\0\xFE\xFF", 4, 4, true},
                 {"\xFF\xFE", 2, 2, false},
                 {"\xFE\xFF", 2, 2, true}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (length >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0) {
            return (reader){bytes + marks[i].length, bytes + length, marks[i].unit,
                            marks[i].big_endian};
        }
    }
    /* UTF-16 with no mark: our formats all start with an ASCII character. */
    bool wide = length >= 2 && length % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0);
    return (reader){bytes, bytes + length, wide ? 2 : 1, wide && bytes[0] == 0};
}

static bool is_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDFFF;
}

static uint32_t read_utf8(reader *in) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = *in->next++;
    if (lead < 0x80) return lead;
    if (lead < 0xC2 || lead > 0xF4) return NO_CHARACTER;
    uint32_t more = 1U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t character = lead & 0x3FU >> more;
    for (uint32_t i = 0; i < more; i++) {
        if (in->next == in->end || (*in->next & 0xC0) != 0x80) return NO_CHARACTER;
        character = character << 6 | (*in->next++ & 0x3FU);
    }
    return character < smallest[more] ? NO_CHARACTER : character;
}

static uint32_t read_unit(reader *in) {
    if ((size_t)(in->end - in->next) < in->unit) {
        in->next = in->end;
        return NO_CHARACTER;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < in->unit; i++) {
        unit = unit << 8 | in->next[in->big_endian ? i : in->unit - 1 - i];
    }
    in->next += in->unit;
    return unit;
}

static uint32_t read_character(reader *in) {
    if (in->unit == 1) return read_utf8(in);
    uint32_t first = read_unit(in);
    if (in->unit == 4 || first < 0xD800 || first > 0xDBFF) return first;
    reader ahead = *in;
    uint32_t second = read_unit(&ahead);
    if (second < 0xDC00 || second > 0xDFFF) return NO_CHARACTER;
    *in = ahead;
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

static char *write_utf8(char *out, uint32_t character) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = 0U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[more] | character >> 6 * more);
    for (; more > 0; more--) *out++ = (char)(0x80 | (character >> 6 * (more - 1) & 0x3F));
    return out;
}

/* Most files need no change, and this loop is one that compilers vectorise. */
static bool is_plain_ascii(const uint8_t *bytes, size_t length) {
    uint8_t unusual = 0;
    for (size_t i = 0; i < length; i++) {
        unusual |= (uint8_t)((bytes[i] >= 0x80) | (bytes[i] == '\r') | (bytes[i] == 0));
    }
    return !unusual;
}

static bool transcode(bk_text_file *file, reader in) {
    char *out = file->text;
    uint32_t line = 1;
    bool after_return = false;
    while (in.next < in.end) {
        uint32_t character = read_character(&in);
        if (character == 0) return fail(file, "it holds a zero byte, so it is not a text file");
        if (character >= NO_CHARACTER || is_surrogate(character)) {
            character = BK_REPLACEMENT_CHARACTER;
            if (!file->invalid_line) file->invalid_line = line;
        }
        bool ends_pair = after_return && character == '\n';
        after_return = character == '\r';
        if (ends_pair) continue;
        if (after_return) character = '\n';
        line += character == '\n';
        out = write_utf8(out, character);
    }
    *out = '\0';
    file->length = (size_t)(out - file->text);
    return true;
}

bool bk_decode_text(bk_text_file *file, const char *bytes, size_t length) {
    *file = (bk_text_file){0};
    const uint8_t *data = (const uint8_t *)bytes;
    if (!is_plain_ascii(data, length)) {
        /* At worst, each byte becomes the three of U+FFFD. */
        return reserve(file, 3 * length) && transcode(file, detect_encoding(data, length));
    }
    if (!reserve(file, length)) return false;
    memcpy(file->text, bytes, length);
    file->text[length] = '\0';
    file->length = length;
    return true;
}

bool bk_read_text(bk_text_file *file, const char *path, size_t limit) {
    if (!bk_read_bytes(file, path, limit)) return false;
    char *bytes = file->text;
    bool decoded = bk_decode_text(file, bytes, file->length);
    free(bytes);
    return decoded;
}

uint32_t bk_next_character(const char **text) {
    reader in = {.next = (const uint8_t *)*text, .unit = 1}; /* the zero byte ends it */
    uint32_t character = read_utf8(&in);
    *text = (const char *)in.next;
    return character >= NO_CHARACTER ? BK_REPLACEMENT_CHARACTER : character;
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
