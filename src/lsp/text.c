#include "lsp/text.h"

#include "base/characters.h"
#include "base/path.h"
#include "compiler/syntax/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The UTF-16 units of the character that starts with this byte; 0 for its other bytes. */
static uint32_t units_of(char byte) {
    if ((byte & 0xC0) == 0x80) return 0;
    return (byte & 0xF8) == 0xF0 ? 2 : 1;
}

uint32_t bk_line_start(const char *text, uint32_t offset) {
    while (offset > 0 && text[offset - 1] != '\n') offset--;
    return offset;
}

bool bk_is_name_byte(char byte) {
    return bk_is_word_byte(byte) || byte & 0x80;
}

json_t *bk_json_position(bk_ruler *ruler, uint32_t offset) {
    bool left_line = false;
    while (ruler->offset > offset) {
        char byte = ruler->text[--ruler->offset];
        ruler->character -= units_of(byte);
        ruler->line -= byte == '\n';
        left_line |= byte == '\n';
    }
    if (left_line) {
        ruler->offset = bk_line_start(ruler->text, offset);
        ruler->character = 0;
    }
    for (; ruler->offset < offset && ruler->text[ruler->offset]; ruler->offset++) {
        char byte = ruler->text[ruler->offset];
        ruler->line += byte == '\n';
        ruler->character = byte == '\n' ? 0 : ruler->character + units_of(byte);
    }
    return json_pack("{si si}", "line", (int)ruler->line, "character", (int)ruler->character);
}

json_t *bk_json_range(bk_ruler *ruler, uint32_t start, uint32_t end) {
    json_t *first = bk_json_position(ruler, start);
    return json_pack("{so so}", "start", first, "end", bk_json_position(ruler, end));
}

json_t *bk_json_edit(bk_ruler *ruler, uint32_t start, uint32_t end, const char *text) {
    return json_pack("{so ss}", "range", bk_json_range(ruler, start, end), "newText", text);
}

bool bk_offset_at(const char *text, size_t length, const json_t *position, uint32_t *offset) {
    const json_t *line = json_object_get(position, "line");
    const json_t *character = json_object_get(position, "character");
    json_int_t lines = json_integer_value(line), units = json_integer_value(character);
    if (!json_is_integer(line) || !json_is_integer(character) || lines < 0 || units < 0)
        return false;
    size_t at = 0;
    for (; at < length && lines > 0; at++)
        lines -=
            text[at] == '\n' || (text[at] == '\r' && (at + 1 == length || text[at + 1] != '\n'));
    for (; at < length && text[at] != '\n' && text[at] != '\r'; at++) {
        units -= units_of(text[at]);
        if (units < 0) break;
    }
    *offset = (uint32_t)at;
    return true;
}

uint32_t bk_offset_of(const char *text, bk_position at) {
    const char *next = text;
    for (uint32_t line = 1; line < at.line && *next; line++) {
        next += strcspn(next, "\n");
        next += *next == '\n';
    }
    for (uint32_t column = 1; column < at.column && *next && *next != '\n'; column++)
        bk_next_character(&next);
    return (uint32_t)(next - text);
}

static bool starts_with_drive(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' && path[2] == '/';
}

char *bk_path_of_uri(const char *uri) {
    char *path = bk_copy_text(uri, strlen(uri));
    if (!path || strncmp(uri, "file:", 5) != 0) return path;
    uri += 5;
    if (!strncmp(uri, "//localhost/", 12)) uri += 11;
    if (!strncmp(uri, "///", 3)) uri += 2;
    char *end = path;
    for (; *uri; end++) {
        bool is_escape =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *end = *uri;
        if (is_escape) *end = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
        uri += is_escape ? 3 : 1;
    }
    *end = '\0';
    if (bk_has_windows_paths && path[0] == '/' && starts_with_drive(path + 1))
        memmove(path, path + 1, strlen(path));
    bk_tidy_path(path + (path[0] == '/' && path[1] == '/')); /* a server's name follows two */
    return path;
}

json_t *bk_uri_of_path(const char *path) {
    bk_buffer uri = {0};
    bk_buffer_add(&uri, starts_with_drive(path)   ? "file:///"
                        : !strncmp(path, "//", 2) ? "file:"
                                                  : "file://");
    for (; *path; path++) {
        if (bk_is_word_byte(*path) || strchr("/-.~", *path))
            bk_buffer_add_bytes(&uri, path, 1);
        else
            bk_buffer_print(&uri, "%%%02X", (unsigned char)*path);
    }
    json_t *string = uri.failed ? NULL : json_string(uri.text);
    bk_buffer_free(&uri);
    return string;
}
