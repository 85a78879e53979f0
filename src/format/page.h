/* What the parts of the formatter share. */
#ifndef BK_FORMAT_PAGE_H
#define BK_FORMAT_PAGE_H

#include "compiler/syntax/syntax.h"

/* A token or a comment. Columns count a terminal's cells, from 0. */
typedef struct bk_piece {
    const bk_token *token;
    const struct bk_piece *before; /* the nearest earlier piece that is no comment, or NULL */
    const struct bk_piece *after;  /* the same, later */
    const struct bk_piece *opener; /* the innermost bracket around it, or that it closes; or NULL */
    uint32_t row;                  /* indexes the page's rows */
    uint32_t width;                /* of a comment of several lines, that of its last */
    uint32_t old_column, old_gap;  /* as it was written */
    bool is_name;                  /* a word that is not a keyword here */
    bool is_pattern;               /* the start of one of an arm's patterns */
    bool is_prefix;                /* an operator with one operand */

    uint32_t breaks;                /* line ends before it: 0, 1, or 2 for a blank line */
    uint32_t gap;                   /* spaces before it; at the start of a row, past the indent */
    const struct bk_piece *follows; /* for the first of a row: the piece that it stands under */
    struct bk_piece *leader;        /* leads to the one piece that stands for its column, or NULL */
    uint32_t shared_column;         /* in that piece: where the whole column is */
    uint32_t column;
} bk_piece;

typedef struct bk_page {
    bk_sources *sources;
    const char *text;
    bk_piece *pieces;
    uint32_t count;
    uint32_t *rows; /* the first piece of each line that has one; and last, `count` */
    uint32_t row_count;
} bk_page;

static inline bk_token_kind bk_kind_of_piece(const bk_piece *piece) {
    return piece ? piece->token->kind : BK_TOKEN_END;
}

static inline bool bk_is_comment(const bk_piece *piece) {
    return bk_kind_of_piece(piece) == BK_TOKEN_COMMENT;
}

static inline bool bk_opens(bk_token_kind kind) {
    return kind == BK_TOKEN_OPEN_PAREN || kind == BK_TOKEN_OPEN_BRACKET ||
           kind == BK_TOKEN_OPEN_BRACE;
}

static inline bool bk_closes(bk_token_kind kind) {
    return kind == BK_TOKEN_CLOSE_PAREN || kind == BK_TOKEN_CLOSE_BRACKET ||
           kind == BK_TOKEN_CLOSE_BRACE;
}

/** Moves a column on, over the text up to `end`. */
uint32_t bk_column_after(uint32_t column, const char *text, const char *end);

/** The page of a file that has no errors, with its breaks and gaps in the standard style. */
bk_page bk_space_page(bk_sources *sources, uint32_t file, const bk_parsed_file *parsed);

/** Finds the pieces that the writer lined up. */
void bk_find_columns(bk_page *page);

/** The piece that stands for all in this one's column. */
bk_piece *bk_column_leader(bk_piece *piece);

/** Gives each piece its column, and writes the page. */
void bk_lay_out(bk_page *page, bk_buffer *text);

#endif
