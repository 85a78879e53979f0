#include "lsp/features/describe.h"

#include "lsp/text.h"

#include <string.h>

enum { LONGEST_SOURCE = 600, LONGEST_VALUE = 60, LONGEST_COMMENT = 4000 };

void bk_add_source(bk_buffer *line, const char *text, uint32_t start, uint32_t end) {
    bool in_string = false, spaced = false;
    size_t first = line->length;
    for (uint32_t at = start; at < end; at++) {
        char byte = text[at];
        if (line->length - first > LONGEST_SOURCE && (byte & 0xC0) != 0x80) {
            bk_buffer_add(line, "...");
            return;
        }
        if (!in_string && byte == '/' && text[at + 1] == '/') {
            at += (uint32_t)strcspn(text + at, "\n") - 1;
        } else if (!in_string && (byte == ' ' || byte == '\t' || byte == '\n')) {
            spaced = true;
        } else {
            if (spaced) bk_buffer_add(line, " ");
            spaced = false;
            in_string ^= byte == '"' && (!in_string || text[at - 1] != '\\');
            bk_buffer_add_bytes(line, &byte, 1);
        }
    }
}

static void add_variable(bk_buffer *line, const char *text, const bk_node *node,
                         const bk_type *type) {
    bool is_loop = node->kind == BK_NODE_FOR || node->kind == BK_NODE_EACH_OPTION;
    if (is_loop || node->kind == BK_NODE_NAME)
        bk_buffer_add(line, "let ");
    else if (node->start < node->name_start) {
        bk_add_source(line, text, node->start, node->name_start);
        bk_buffer_add(line, " ");
    }
    bk_buffer_add(line, node->name);
    if (node->type || type) bk_buffer_add(line, ": ");
    if (node->type)
        bk_add_source(line, text, node->type->start, node->type->end);
    else if (type)
        bk_buffer_add(line, type->name);
    bool shows_value = !is_loop && node->kind != BK_NODE_LOCAL;
    if (shows_value && node->a && node->a->end - node->a->start <= LONGEST_VALUE) {
        bk_buffer_add(line, " = ");
        bk_add_source(line, text, node->a->start, node->a->end);
    }
}

void bk_add_heading(bk_buffer *line, const char *text, const bk_node *node, const bk_type *type) {
    uint32_t end = node->body && node->body->start > node->start ? node->body->start : node->end;
    switch (node->kind) {
    case BK_NODE_CONST:
    case BK_NODE_VARIABLE:
    case BK_NODE_LOCAL:
    case BK_NODE_FIELD:
    case BK_NODE_FOR:
    case BK_NODE_EACH_OPTION:
    case BK_NODE_NAME: add_variable(line, text, node, type); return;
    case BK_NODE_ACTOR:
    case BK_NODE_EXTEND: end = node->start + (uint32_t)strcspn(text + node->start, "{\n"); break;
    default: break;
    }
    bk_add_source(line, text, node->start, end < node->end ? end : node->end);
}

static const char *after_indent(const char *line) {
    return line + strspn(line, " \t");
}

static void add_comment_line(bk_buffer *words, const char *line) {
    line += strspn(line, "/*");
    line = after_indent(line);
    size_t length = strcspn(line, "\n");
    const char *close = strstr(line, "*/");
    if (close && close < line + length) length = (size_t)(close - line);
    while (length > 0 && strchr(" \t", line[length - 1])) length--;
    if (words->length + length > LONGEST_COMMENT) return;
    if (words->length) bk_buffer_add(words, "\n");
    bk_buffer_add_bytes(words, line, length);
}

/* The start of the comment that ends on the line above, with its lines to itself; or `line`. */
static uint32_t comment_above(const char *text, uint32_t line) {
    if (line >= 3 && !strncmp(text + line - 3, "*/", 2)) {
        uint32_t open = line - 3;
        while (open > 0 && strncmp(text + open, "/*", 2) != 0) open--;
        uint32_t first = bk_line_start(text, open);
        return after_indent(text + first) == text + open ? first : line;
    }
    while (line > 0) {
        uint32_t above = bk_line_start(text, line - 1);
        if (strncmp(after_indent(text + above), "//", 2) != 0) break;
        line = above;
    }
    return line;
}

void bk_add_comment(bk_buffer *words, const char *text, const bk_node *node) {
    uint32_t line = bk_line_start(text, node->start);
    bool starts_line = after_indent(text + line) == text + node->start;
    for (uint32_t at = starts_line ? comment_above(text, line) : line; at < line;) {
        add_comment_line(words, after_indent(text + at));
        at += (uint32_t)strcspn(text + at, "\n") + 1;
    }
    if (words->length) return;
    /* The comment on the first line of a block is about the block's heading. */
    const char *brace = memchr(text + node->start, '{', node->end - node->start);
    const char *rest =
        brace && !strncmp(after_indent(brace + 1), "//", 2) ? brace + 1 : text + node->end;
    rest = after_indent(rest + (*rest == ','));
    if (!strncmp(rest, "//", 2)) add_comment_line(words, rest);
}

bk_icons bk_icons_of(const bk_node *declaration) {
    static const bk_icons function = {12, BK_ICON_FUNCTION}, variable = {13, BK_ICON_VARIABLE},
                          constant = {14, BK_ICON_CONSTANT}, field = {8, BK_ICON_FIELD},
                          kind = {5, BK_ICON_CLASS}, structure = {23, BK_ICON_STRUCT},
                          enumeration = {10, BK_ICON_ENUM}, one_case = {22, BK_ICON_CASE},
                          event = {24, BK_ICON_EVENT}, module = {2, BK_ICON_MODULE},
                          property = {7, BK_ICON_PROPERTY};
    switch (declaration->kind) {
    case BK_NODE_VARIABLE:
    case BK_NODE_LOCAL:
    case BK_NODE_FOR:
    case BK_NODE_NAME:
    case BK_NODE_EACH_OPTION:
    case BK_NODE_TRACK:
    case BK_NODE_STREAM: return variable;
    case BK_NODE_CONST: return constant;
    case BK_NODE_FIELD: return field;
    case BK_NODE_ACTOR:
    case BK_NODE_EXTEND: return kind;
    case BK_NODE_STRUCT: return structure;
    case BK_NODE_ENUM: return enumeration;
    case BK_NODE_CASE: return one_case;
    case BK_NODE_EVENT: return declaration->flags & BK_FLAG_EXTERN ? function : event;
    case BK_NODE_HANDLER:
    case BK_NODE_LISTENER: return event;
    case BK_NODE_USE:
    case BK_NODE_SETTINGS: return module;
    case BK_NODE_PROPERTY: return property;
    default: return function;
    }
}
