/* Which tokens have a space before them, and which a line break. */
#include "base/characters.h"
#include "format/page.h"

#include <stdlib.h>

enum { TAB_CELLS = 4 };

uint32_t bk_column_after(uint32_t column, const char *text, const char *end) {
    while (text < end) {
        uint32_t character = bk_next_character(&text);
        if (character == '\n')
            column = 0;
        else if (character == '\t')
            column += TAB_CELLS - column % TAB_CELLS;
        else
            column += bk_character_width(character);
    }
    return column;
}

static void measure(bk_page *page, const bk_token *tokens) {
    uint32_t column = 0, offset = 0;
    const bk_piece *before = NULL, *opener = NULL;
    for (uint32_t i = 0; i < page->count; i++) {
        const bk_token *token = &tokens[i];
        bk_piece *piece = &page->pieces[i];
        *piece = (bk_piece){.token = token, .before = before, .opener = opener};
        for (uint32_t at = offset; at < token->start && piece->breaks < 2; at++)
            piece->breaks += page->text[at] == '\n';
        piece->old_column = bk_column_after(column, page->text + offset, page->text + token->start);
        piece->old_gap = piece->breaks ? 0 : piece->old_column - column;
        piece->width = bk_column_after(0, page->text + token->start, page->text + token->end);
        piece->is_name = token->kind == BK_TOKEN_NAME;
        column =
            bk_column_after(piece->old_column, page->text + token->start, page->text + token->end);
        offset = token->end;
        if (!bk_is_comment(piece)) before = piece;
        if (bk_opens(token->kind)) opener = piece;
        if (bk_closes(token->kind) && opener) opener = opener->opener;
    }
    for (uint32_t i = page->count; i-- > 1;) {
        const bk_piece *piece = &page->pieces[i];
        page->pieces[i - 1].after = bk_is_comment(piece) ? piece->after : piece;
    }
}

static int compare_start(const void *start, const void *piece) {
    uint32_t wanted = *(const uint32_t *)start, found = ((const bk_piece *)piece)->token->start;
    return (wanted > found) - (wanted < found);
}

static bk_piece *piece_at(const bk_page *page, uint32_t start) {
    return bsearch(&start, page->pieces, page->count, sizeof *page->pieces, compare_start);
}

/* Only the tree can tell `wait (a + b) * 2` from `wait(a)`, or `a - b` from `wait -b`. */
static void learn_from_tree(const bk_page *page, const bk_node *node) {
    if (!node) return;
    bk_piece *name =
        node->name && node->kind != BK_NODE_TEXT ? piece_at(page, node->name_start) : NULL;
    if (name && bk_is_word(name->token->kind)) name->is_name = true;
    bk_piece *first = piece_at(page, node->start);
    if (first && node->kind == BK_NODE_UNARY && node->op != BK_OPERATOR_NOT)
        first->is_prefix = true;
    for (uint32_t i = 0; node->kind == BK_NODE_ARM && i < node->list.count; i++)
        piece_at(page, node->list.items[i]->start)->is_pattern = true;
    const bk_node *const children[] = {node->a, node->b, node->c, node->type, node->body};
    for (size_t i = 0; i < sizeof children / sizeof(bk_node *); i++)
        learn_from_tree(page, children[i]);
    for (uint32_t i = 0; i < node->list.count; i++) learn_from_tree(page, node->list.items[i]);
}

static bool ends_operand(const bk_piece *piece) {
    bk_token_kind kind = piece->token->kind;
    return piece->is_name || kind == BK_TOKEN_CLOSE_PAREN || kind == BK_TOKEN_CLOSE_BRACKET ||
           kind == BK_KEYWORD_SELF || kind == BK_KEYWORD_SUPER;
}

static bool binds_both_sides(bk_token_kind kind) {
    return kind == BK_TOKEN_DOT || kind == BK_TOKEN_RANGE || kind == BK_TOKEN_RANGE_BELOW;
}

static bool has_space(const bk_piece *left, const bk_piece *right, bool ends_question) {
    bk_token_kind before = left->token->kind, kind = right->token->kind;
    if (kind == BK_TOKEN_COMMENT) return true;
    if (kind == BK_TOKEN_COMMA || kind == BK_TOKEN_SEMICOLON || kind == BK_TOKEN_CLOSE_PAREN ||
        kind == BK_TOKEN_CLOSE_BRACKET)
        return false;
    if (before == BK_TOKEN_COMMENT) return true;
    if (before == BK_TOKEN_OPEN_PAREN || before == BK_TOKEN_OPEN_BRACKET) return false;
    if (before == BK_TOKEN_OPEN_BRACE && kind == BK_TOKEN_CLOSE_BRACE) return false;
    if (left->is_prefix) return right->is_prefix && left->token->op == right->token->op;
    if (kind == BK_TOKEN_DOT && before == BK_TOKEN_LITERAL) return true;
    if (binds_both_sides(before) || binds_both_sides(kind)) return false;
    if (kind == BK_TOKEN_COLON) return ends_question;
    if (kind == BK_TOKEN_OPEN_PAREN || kind == BK_TOKEN_OPEN_BRACKET) return !ends_operand(left);
    return true;
}

static uint32_t breaks_before(const bk_piece *piece) {
    const bk_piece *left = piece - 1;
    bk_token_kind before = left->token->kind, kind = piece->token->kind;
    if (!piece->breaks) return 0;
    if (kind == BK_TOKEN_OPEN_BRACE && !piece->token->starts_item && !bk_is_comment(left)) return 0;
    if (kind == BK_KEYWORD_ELSE && !piece->token->starts_item && before == BK_TOKEN_CLOSE_BRACE &&
        left->breaks)
        return 0;
    return bk_opens(before) || bk_closes(kind) ? 1 : piece->breaks;
}

bk_page bk_space_page(bk_sources *sources, uint32_t file, const bk_parsed_file *parsed) {
    bk_page page = {.sources = sources, .text = sources->files[file].text};
    page.count = parsed->tokens.count - 1; /* without the END */
    page.pieces = bk_allocate(sources, (page.count + 1) * sizeof *page.pieces);
    measure(&page, parsed->tokens.items);
    for (uint32_t i = 0; i < parsed->declarations.count; i++)
        learn_from_tree(&page, parsed->declarations.items[i]);

    /* For each open bracket, by its index + 1: how many `?` inside it still await their `:`. */
    uint32_t *questions = bk_allocate(sources, (page.count + 1) * sizeof *questions);
    for (uint32_t i = 0; i < page.count; i++) {
        bk_piece *piece = &page.pieces[i];
        uint32_t *open = &questions[piece->opener ? piece->opener - page.pieces + 1 : 0];
        bool ends_question = piece->token->kind == BK_TOKEN_COLON && *open > 0;
        *open += piece->token->kind == BK_TOKEN_QUESTION;
        *open -= ends_question;
        piece->breaks = i ? breaks_before(piece) : 1;
        piece->gap = !piece->breaks && has_space(piece - 1, piece, ends_question);
        if (piece->breaks) BK_PUSH(sources, page.rows, page.row_count) = i;
        piece->row = page.row_count - 1;
    }
    BK_PUSH(sources, page.rows, page.row_count) = page.count;
    page.row_count--;
    return page;
}
