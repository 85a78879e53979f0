/* What the parts of the parser share.
 *
 * After an error the parser has `failed`: it sees only the end of the file, so every rule returns
 * by itself, and the nearest list of statements or declarations carries on with its next item.
 * For editors the broken item is kept, so even a rule that fails must return a node of the shape
 * that ast.h gives: bk_missing_node fills the holes. */
#ifndef BK_COMPILER_SYNTAX_PARSER_H
#define BK_COMPILER_SYNTAX_PARSER_H

#include "compiler/syntax/syntax.h"

typedef struct bk_parser {
    bk_sources *sources;
    bk_lexer lexer;
    bk_token token, next;
    bk_position last_at; /* of the token before */
    uint32_t last_start, last_end;
    uint32_t item_start; /* the first byte of the newest statement or declaration */
    uint32_t indent;     /* the column where the token's line starts */
    uint32_t brackets;   /* open ( and [, inside which lines go on */
    uint32_t depth;      /* of nesting, here */
    uint32_t deepest;    /* of nesting, in the expression so far */
    bool failed;
    bk_token failed_token, failed_next; /* `token` and `next` at the error, for bk_recover */
    bk_position suspect_brace; /* the first `{` whose `}` is indented as an outer block's */
    uint32_t unclosed_at;      /* the token at which a missing `}` was last reported */
    bk_token *aliases;         /* the names that this file's `use`s give to scripts */
    uint32_t alias_count;
    bk_token sound_until; /* the first token that an error here would put in doubt */
    bool discards_item;   /* the failed item is no use even to an editor */
    bool lists_items;     /* in `item_starts`, for the list of tokens */
    uint32_t *item_starts, item_count;
} bk_parser;

typedef bk_node *bk_parse_rule(bk_parser *parser);

/* How the items between a pair of braces are read. */
typedef struct bk_list_rule {
    bk_parse_rule *item;
    bool commas;                                 /* may part them, as well as `;` and lines */
    bool (*is_outside)(const bk_parser *parser); /* whether a `}` must be missing before here */
} bk_list_rule;

/* parser.c: tokens, nodes and lists. */
void bk_advance(bk_parser *parser);

/** Passes the token if it is of that kind, and says whether it was. */
bool bk_accept(bk_parser *parser, bk_token_kind kind);

/** The same, unless the token starts a new statement. */
bool bk_accept_on_line(bk_parser *parser, bk_token_kind kind);
bool bk_accept_equals(bk_parser *parser);

/** Passes such a token, or fails with "expected WHAT". */
void bk_expect(bk_parser *parser, bk_token_kind kind, const char *what);

/** A node that starts at the token. bk_begin_keyword also passes the token. */
bk_node *bk_begin_node(bk_parser *parser, bk_node_kind kind);
bk_node *bk_begin_keyword(bk_parser *parser, bk_node_kind kind);

/** Makes the node end with the last token that was passed. */
bk_node *bk_end_node(const bk_parser *parser, bk_node *node);
void bk_append_node(bk_sources *sources, bk_nodes *list, bk_node *node);
/** Gives the node the next word as its name and position. */
void bk_parse_word(bk_parser *parser, bk_node *node, const char *what);
/** The same, for a word that is not reserved. */
void bk_parse_name(bk_parser *parser, bk_node *node, const char *what);
void bk_parse_just_name(bk_parser *parser, bk_node *node);
bk_node *bk_parse_name_node(bk_parser *parser);
/** Goes one level deeper; the caller takes one off `depth` afterwards. */
void bk_nest(bk_parser *parser);
/** Fails if the expression so far is nested too deeply. */
void bk_check_nesting(bk_parser *parser);
/** `(item, ...)`, if a `(` comes next on this line. */
bk_nodes bk_parse_parenthesised(bk_parser *parser, bk_parse_rule *item);

/** `{ item ... }`. After an error in an item, it carries on with the next. */
bk_nodes bk_parse_braced(bk_parser *parser, const bk_list_rule *rule);
bool bk_ends_statement(const bk_token *token);

/** Whether the token carries on the statement. */
static inline bool bk_continues(const bk_parser *parser) {
    return !parser->token.starts_line || parser->brackets > 0;
}

static inline bool bk_sees(const bk_parser *parser, bk_token_kind kind) {
    return parser->token.kind == kind;
}

/* aliases.c */
bool bk_is_bulletml_path(const char *path);
/** Fills in the parser's aliases, before it has read anything. */
void bk_scan_aliases(bk_parser *parser);
/** bk_parse_name for a use of a top-level name, which may be `alias.name`. Then `name_start` is
 * that of the second word. */
void bk_parse_reference(bk_parser *parser, bk_node *node, const char *what);
/** bk_parse_name for a new variable or constant, whose members an alias of its name would hide. */
void bk_parse_variable_name(bk_parser *parser, bk_node *node, const char *what);

/* parse_recovery.c: messages and recovery. */
void bk_parse_fail(bk_parser *parser, bk_position at, const char *message, const char *hint);
/** Fails with "expected WHAT", or with the cause where that is plain. */
void bk_fail_expected(bk_parser *parser, const char *what, const char *hint);
/** Fails if `word` is another language's keyword or nearly one of `keywords`, which end with END.
 */
void bk_fail_if_misspelt(bk_parser *parser, const bk_token *word, const bk_token_kind *keywords);
void bk_fail_if_decimal_comma(bk_parser *parser);
void bk_report_unclosed(bk_parser *parser, bk_position brace);
/** Skips what is left of the failed item, which began at byte `start` on a line of that indent. */
void bk_recover(bk_parser *parser, uint32_t start, uint32_t indent);
/** For editors, after an error: goes on from a `{` later in the line, so as to read its list. */
void bk_resume_at_brace(bk_parser *parser);
/** Notes that the text from `sound_until` up to here is broken. */
void bk_note_damage(bk_parser *parser);
/** A NAME that stands in for a name, value or type that failed. */
bk_node *bk_missing_node(bk_parser *parser);

/* parse_expression.c */
bk_node *bk_parse_expression(bk_parser *parser);
bk_node *bk_parse_condition(bk_parser *parser);
bk_node *bk_parse_range_or_expression(bk_parser *parser);
bk_node *bk_parse_argument(bk_parser *parser);
/** What follows `fire`: the kind, and the arguments. */
void bk_parse_shot(bk_parser *parser, bk_node *node);
bk_node *bk_parse_act_call(bk_parser *parser);
bk_node *bk_parse_type(bk_parser *parser);
bk_node *bk_parse_text(bk_parser *parser, const char *what);

/* parse_statement.c */
bk_node *bk_parse_block(bk_parser *parser);
/** Gives the node a block as its body. */
void bk_parse_just_block(bk_parser *parser, bk_node *node);
/** `assert` or `invariant`. */
bk_node *bk_parse_claim(bk_parser *parser, bk_node_kind kind);

/* parse_declaration.c */
bk_node *bk_parse_declaration(bk_parser *parser);
/** Whether the next words can only start a declaration. */
bool bk_sees_declaration(const bk_parser *parser);

#endif
