/* Indents each row, gives each piece its column, and writes the text. */
#include "format/page.h"

#include <string.h>

enum { INDENT = 2, MOST_PASSES = 32, MOST_BYTES = 2 * BK_MAX_SOURCE_BYTES };

/* What is known inside a pair of brackets. */
typedef struct enclosure {
    uint32_t outer_indent; /* where its closing bracket goes */
    uint32_t indent;       /* where its rows start */
    uint32_t item_indent;  /* in braces: the indent of the row on which the newest item began */
} enclosure;

typedef struct layout {
    bk_page *page;
    enclosure *enclosures; /* by the opening bracket's index + 1; the first is the whole file */
    uint32_t row_indent;
    int64_t shift; /* how far this row has moved */
} layout;

static enclosure *inside(const layout *l, const bk_piece *opener) {
    return &l->enclosures[opener ? opener - l->page->pieces + 1 : 0];
}

static bool holds_items(const bk_piece *opener) {
    return !opener || opener->token->kind == BK_TOKEN_OPEN_BRACE;
}

/* Whether a piece carries on an item from an earlier row. */
static bool continues_item(const bk_piece *piece) {
    if (bk_is_comment(piece)) piece = piece->after;
    bk_token_kind kind = bk_kind_of_piece(piece);
    return piece && !piece->token->starts_item && !piece->is_pattern &&
           kind != BK_TOKEN_SEMICOLON && kind != BK_KEYWORD_ELSE && kind != BK_TOKEN_OPEN_BRACE &&
           !bk_closes(kind);
}

static uint32_t indent_of(const layout *l, const bk_piece *piece) {
    const enclosure *around = inside(l, piece->opener);
    bk_token_kind kind = piece->token->kind;
    if (piece->follows) return piece->follows->column;
    if (bk_closes(kind)) return around->outer_indent;
    if (!holds_items(piece->opener) || !continues_item(piece)) return around->indent + piece->gap;
    return around->item_indent + INDENT;
}

static bool ends_row(const bk_page *page, const bk_piece *piece) {
    const bk_piece *end = &page->pieces[page->rows[piece->row + 1]];
    for (piece++; piece < end && bk_is_comment(piece);) piece++;
    return piece == end;
}

static void open_enclosure(const layout *l, const bk_piece *opener) {
    bool is_brace = holds_items(opener);
    uint32_t outer = is_brace ? inside(l, opener->opener)->item_indent : l->row_indent;
    bool hangs = is_brace || ends_row(l->page, opener);
    *inside(l, opener) = (enclosure){outer, hangs ? outer + INDENT : opener->column + 1, outer};
}

static bool has_line_end(const bk_page *page, const bk_piece *piece) {
    const bk_token *token = piece->token;
    return bk_is_comment(piece) &&
           memchr(page->text + token->start, '\n', token->end - token->start);
}

/* Places every piece. Returns whether a shared column had to move right, which calls for another
 * pass. The first pass starts each where its leftmost piece would be if its row moved whole. */
static bool place_pieces(layout *l, bool is_first) {
    bool moved = false;
    uint32_t end = 0;
    for (bk_piece *piece = l->page->pieces; piece < l->page->pieces + l->page->count; piece++) {
        piece->column = piece->breaks ? indent_of(l, piece) : end + piece->gap;
        if (piece->breaks) {
            l->row_indent = piece->column;
            l->shift = (int64_t)piece->column - piece->old_column;
        } else if (piece->leader) {
            uint32_t *shared = &bk_column_leader(piece)->shared_column;
            int64_t kept = piece->old_column + l->shift;
            if (kept < piece->column) kept = piece->column;
            uint32_t wanted = is_first ? (uint32_t)kept : piece->column;
            if (is_first ? !*shared || wanted < *shared : wanted > *shared) {
                *shared = wanted;
                moved = true;
            }
            piece->column = is_first ? wanted : *shared;
        }
        if (piece->token->starts_item) inside(l, piece->opener)->item_indent = l->row_indent;
        if (bk_opens(piece->token->kind)) open_enclosure(l, piece);
        end = has_line_end(l->page, piece) ? piece->width : piece->column + piece->width;
    }
    return moved;
}

static void add_spaces(bk_buffer *text, size_t count) {
    if (count) bk_buffer_print(text, "%*s", (int)count, "");
}

/* A comment's later lines move as far as its first has, and none ends in a space. */
static void add_piece(bk_buffer *text, const char *source, const bk_piece *piece) {
    const char *start = source + piece->token->start, *end = source + piece->token->end;
    for (;;) {
        const char *line_end = memchr(start, '\n', (size_t)(end - start));
        const char *last = line_end ? line_end : end;
        while (last > start && (last[-1] == ' ' || last[-1] == '\t')) last--;
        bk_buffer_add_bytes(text, start, (size_t)(last - start));
        if (!line_end) return;
        bk_buffer_add(text, "\n");
        start = line_end + 1 + strspn(line_end + 1, " \t");
        uint32_t column = bk_column_after(0, line_end, start) + piece->column;
        if (*start != '\n' && column > piece->old_column)
            add_spaces(text, column - piece->old_column);
        if (text->length > MOST_BYTES) return;
    }
}

void bk_lay_out(bk_page *page, bk_buffer *text) {
    layout l = {page, bk_allocate(page->sources, (page->count + 1) * sizeof(enclosure)), 0, 0};
    for (int pass = 0; pass < MOST_PASSES && place_pieces(&l, pass == 0);) pass++;
    uint32_t end = 0;
    for (uint32_t i = 0; i < page->count && text->length < MOST_BYTES; i++) {
        const bk_piece *piece = &page->pieces[i];
        if (piece->breaks) end = 0;
        if (i > 0) bk_buffer_add_bytes(text, "\n\n", piece->breaks);
        add_spaces(text, piece->column - end);
        add_piece(text, page->text, piece);
        end = has_line_end(page, piece) ? piece->width : piece->column + piece->width;
    }
    if (page->count) bk_buffer_add(text, "\n");
}
