/* syntax/ turns text into trees. It knows nothing of what a name means, or of types.
 *
 * Start with ast.h, which lists every construct. lexer.c makes the tokens; parse_declaration.c,
 * parse_statement.c and parse_expression.c are a recursive-descent parser, built on parser.h; and
 * loader.c follows each `use`. No later pass changes a tree, so tools can rely on it to be what the
 * file says. */
#ifndef BK_COMPILER_SYNTAX_SYNTAX_H
#define BK_COMPILER_SYNTAX_SYNTAX_H

#include "compiler/syntax/lexer.h"

typedef struct bk_tokens {
    bk_token *items;
    uint32_t count;
} bk_tokens;

typedef struct bk_parsed_file {
    bk_nodes declarations; /* in the order written, with the USEs and each `extend` */
    /* In order, with COMMENTs and ERRORs, and END last. Only white space lies between them. */
    bk_tokens tokens;
} bk_parsed_file;

/* Only tools need the list of tokens, so the compiler saves the time and memory. */
typedef enum bk_parse_detail { BK_PARSE_TREE, BK_PARSE_TREE_AND_TOKENS } bk_parse_detail;

/** Parses `sources->files[file]`, without following its USEs. A statement or declaration with an
 * error is reported and left out of the tree, but its tokens are kept.
 *
 * With `sources->keeps_broken_code` it stays in, with all that could be read of it. A name that is
 * missing is then BK_MISSING_NAME, and a missing value or type is a NAME node of that name. */
bk_parsed_file bk_parse_file(bk_sources *sources, uint32_t file, bk_parse_detail detail);

/** Reads, decodes and parses the prelude (std/prelude.boss), the main script and all that they use.
 * Returns every declaration but the USEs, with a used file's where its first `use` stands. With
 * `text`, that is the main script's content. Errors go to the sources' diagnostics. */
bk_nodes bk_load(bk_sources *sources, const char *path, const char *text);

/** The alias that the file `user` has with the first `length` bytes of `name`, or NULL. */
const bk_file_alias *bk_find_alias(const bk_sources *sources, uint32_t user, const char *name,
                                   size_t length);

#endif
