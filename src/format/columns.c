/* Finds the columns that the writer made on purpose. Extra space before a token is kept if a like
 * token on a nearby line starts in the same column, or if it is a number that ends where one on a
 * nearby line does. Any other extra space is dropped. */
#include "format/page.h"

enum {
    FURTHEST_ROWS = 12, /* between two pieces that both have extra space, or two comments */
    NEAREST_ROWS = 2    /* if one has none, and so may be there by chance */
};

typedef bool match(const bk_piece *piece, const bk_piece *other, uint32_t distance);

static bool is_padded(const bk_piece *piece) {
    return !piece->breaks && piece->old_gap > piece->gap;
}

/* The last piece of a row that starts at or before a column, or else its first. */
static bk_piece *piece_near(const bk_page *page, uint32_t row, uint32_t column) {
    uint32_t low = page->rows[row], high = page->rows[row + 1];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(page->pieces[middle].old_column <= column ? &low : &high) = middle;
    }
    return &page->pieces[low];
}

/* The nearest match at a column, above (-1) or below (1). Only comments look past a blank line. */
static bk_piece *find_neighbour(const bk_page *page, const bk_piece *piece, uint32_t column,
                                int direction, match *matches) {
    uint32_t row = piece->row;
    for (uint32_t distance = 1; distance <= FURTHEST_ROWS; distance++) {
        uint32_t lower = direction < 0 ? row : row + 1;
        if (lower == 0 || lower == page->row_count) break;
        if (page->pieces[page->rows[lower]].breaks > 1 && !bk_is_comment(piece)) break;
        row += (uint32_t)direction;
        bk_piece *other = piece_near(page, row, column);
        if (matches(piece, other, distance)) return other;
    }
    return NULL;
}

/* All words are of one sort, and so are all operators. */
static bk_token_kind sort_of(const bk_piece *piece) {
    bk_token_kind kind = bk_kind_of_piece(piece);
    return bk_is_word(kind) ? BK_TOKEN_NAME : kind;
}

static bool introduces_value(bk_token_kind kind) {
    return kind == BK_TOKEN_COMMA || kind == BK_TOKEN_SEMICOLON || kind == BK_TOKEN_COLON ||
           kind == BK_TOKEN_ASSIGN || kind == BK_TOKEN_ARROW || kind == BK_TOKEN_QUESTION;
}

static bool are_sibling_items(const bk_piece *a, const bk_piece *b) {
    return a->token->starts_item && b->token->starts_item && a->opener == b->opener;
}

static bool starts_alike(const bk_piece *piece, const bk_piece *other, uint32_t distance) {
    if (other->old_column != piece->old_column) return false;
    if (bk_is_comment(piece) || bk_is_comment(other))
        return sort_of(piece) == sort_of(other) && (!other->breaks || other->follows);
    if (!is_padded(other) && distance > NEAREST_ROWS) return false;
    if (other->breaks) return are_sibling_items(piece, other);
    if (!other->gap) return false;
    bool same_start = sort_of(piece->before) == sort_of(other->before);
    if (same_start && introduces_value(sort_of(piece->before))) return true;
    return sort_of(piece) == sort_of(other) &&
           ((same_start && distance == 1) || is_padded(other) || sort_of(piece) != BK_TOKEN_NAME);
}

/* Whether the first piece of a row was put under a piece in the middle of a row above. */
static bool hangs_under(const bk_piece *piece, const bk_piece *other, uint32_t distance) {
    if (other->old_column != piece->old_column || (other->breaks && !other->follows)) return false;
    if (bk_is_comment(piece) || bk_is_comment(other))
        return distance == 1 && sort_of(piece) == sort_of(other) && piece->breaks == 1;
    if (piece->token->starts_item)
        return distance <= NEAREST_ROWS && are_sibling_items(piece, other);
    if (other->opener != piece->opener || bk_closes(piece->token->kind)) return false;
    if (other->follows) return distance == 1 && !other->token->starts_item;
    bk_token_kind before = bk_kind_of_piece(other->before);
    bool after_keyword = bk_is_word(before) && !other->before->is_name;
    return distance <= NEAREST_ROWS && !other->token->starts_item &&
           (introduces_value(before) || after_keyword);
}

/* The column just past a number that starts here, with its sign; 0 if none does. */
static uint32_t number_end(const bk_piece *piece) {
    if (piece->is_prefix) piece++;
    bool is_number =
        piece->token->kind == BK_TOKEN_LITERAL && piece->token->literal != BK_NODE_TEXT;
    return is_number ? piece->old_column + piece->width : 0;
}

static bool ends_alike(const bk_piece *piece, const bk_piece *other, uint32_t distance) {
    if (!other->breaks && other[-1].is_prefix) other--;
    return (distance <= NEAREST_ROWS || is_padded(other) || piece->breaks) &&
           number_end(other) == number_end(piece) && other->old_column < piece->old_column &&
           !other->breaks == !piece->breaks;
}

static bool ends_with_padded(const bk_piece *piece, const bk_piece *other, uint32_t distance) {
    if (!other->breaks && other[-1].is_prefix) other--;
    return distance <= NEAREST_ROWS && is_padded(other) && number_end(other) == number_end(piece);
}

static const bk_piece *find_number_beside(const bk_page *page, const bk_piece *piece,
                                          match *matches) {
    uint32_t end = number_end(piece);
    const bk_piece *above = end ? find_neighbour(page, piece, end - 1, -1, matches) : NULL;
    const bk_piece *other =
        above || !end ? above : find_neighbour(page, piece, end - 1, 1, matches);
    return other && !other->breaks && other[-1].is_prefix ? other - 1 : other;
}

/* A row of a table that starts with a number may be indented to end where the widest one does. */
static void pad_first_number(const bk_page *page, bk_piece *piece) {
    const bk_piece *widest = piece;
    for (const bk_piece *wider; (wider = find_number_beside(page, widest, ends_alike));)
        widest = wider;
    if (widest->opener == piece->opener) piece->gap = piece->old_column - widest->old_column;
}

bk_piece *bk_column_leader(bk_piece *piece) {
    while (piece->leader != piece) piece = piece->leader = piece->leader->leader;
    return piece;
}

static void join_column(bk_piece *piece, bk_piece *other) {
    if (!other) return;
    if (!piece->leader) piece->leader = piece;
    if (other->breaks) return; /* it goes wherever the piece above it does */
    if (!other->leader) other->leader = other;
    bk_column_leader(piece)->leader = bk_column_leader(other);
}

/* In a row of a table of statements, each keeps its place, even if it is alone in its column. */
static void keep_table_row(bk_page *page, uint32_t row) {
    bk_piece *first = &page->pieces[page->rows[row]], *end = &page->pieces[page->rows[row + 1]];
    bool is_table = false;
    for (const bk_piece *piece = first; piece < end; piece++)
        is_table |= piece->leader && piece->token->starts_item;
    for (bk_piece *piece = first; is_table && piece < end; piece++)
        if (is_padded(piece) && piece->token->starts_item && !piece->leader) piece->leader = piece;
}

void bk_find_columns(bk_page *page) {
    for (uint32_t row = 0; row < page->row_count; row++) {
        bk_piece *piece = &page->pieces[page->rows[row]];
        piece->follows = find_neighbour(page, piece, piece->old_column, -1, hangs_under);
        if (!piece->follows) pad_first_number(page, piece);
    }
    bool *right_aligned = bk_allocate(page->sources, page->count + 1);
    for (uint32_t i = 0; i < page->count; i++) {
        bk_piece *piece = &page->pieces[i];
        if (!is_padded(piece)) continue;
        right_aligned[i] = find_number_beside(page, piece, ends_alike) != NULL;
        for (int direction = -1; direction <= 1 && piece->gap && !right_aligned[i]; direction += 2)
            join_column(piece,
                        find_neighbour(page, piece, piece->old_column, direction, starts_alike));
        if (!piece->leader) right_aligned[i] |= !!find_number_beside(page, piece, ends_with_padded);
    }
    for (uint32_t row = 0; row < page->row_count; row++) keep_table_row(page, row);
    for (uint32_t i = 0; i < page->count; i++)
        if (right_aligned[i]) page->pieces[i].gap = page->pieces[i].old_gap;
}
