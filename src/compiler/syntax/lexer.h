/* Turns decoded text into tokens, one at a time. A lexer may be copied, to look ahead. */
#ifndef BK_COMPILER_SYNTAX_LEXER_H
#define BK_COMPILER_SYNTAX_LEXER_H

#include "compiler/syntax/ast.h"

/* clang-format off */
/* These are names, except where they start their construct. */
#define BK_CONTEXTUAL_WORDS(X) \
    X(ABSTRACT, "abstract") X(ACTOR, "actor") X(ALL, "all") \
    X(AS, "as") X(ASSERT, "assert") X(ASSUME, "assume") \
    X(BOT, "bot") X(BULLET, "bullet") X(COSMETIC, "cosmetic") \
    X(DESPAWN, "despawn") X(DRAW, "draw") X(ENUM, "enum") \
    X(EVENT, "event") X(EXTEND, "extend") X(EXTENDS, "extends") \
    X(EXTERN, "extern") X(FIRE, "fire") X(FOREVER, "forever") \
    X(FRAME, "frame") X(FROM, "from") X(INIT, "init") \
    X(INPUT, "input") X(INVARIANT, "invariant") X(MESSAGE, "message") \
    X(MUST_END, "must_end") X(NATIVE, "native") X(NEXT, "next") \
    X(NO_REPEAT, "no_repeat") X(ON, "on") X(PARAM, "param") \
    X(PRINT, "print") X(RACE, "race") X(REPEAT, "repeat") \
    X(SATURATING, "saturating") X(SAVED, "saved") X(SETTINGS, "settings") \
    X(START, "start") X(STOP, "stop") X(STREAM, "stream") \
    X(STRUCT, "struct") X(TIMEOUT, "timeout") X(TRACK, "track") \
    X(USE, "use") X(WAIT, "wait") X(WINNABLE, "winnable") \
    X(WITH, "with") X(TEST, "test") X(PRIVATE, "private") \
    X(COOLDOWN, "cooldown") X(PREMISE, "premise")

#define BK_RESERVED_WORDS(X) \
    X(ACT, "act") X(AND, "and") X(AWAIT, "await") \
    X(BECOME, "become") X(BREAK, "break") X(CHOOSE, "choose") \
    X(CONST, "const") X(CONTINUE, "continue") X(DEFER, "defer") \
    X(ELSE, "else") X(EMIT, "emit") X(FALSE, "false") \
    X(FINISH, "finish") X(FN, "fn") X(FOR, "for") \
    X(IF, "if") X(IN, "in") X(IS, "is") \
    X(LET, "let") X(LOOP, "loop") X(MATCH, "match") \
    X(NONE, "none") X(NOT, "not") X(OR, "or") \
    X(RETURN, "return") X(SELF, "self") X(SEND, "send") \
    X(SPAWN, "spawn") X(SUPER, "super") X(TRUE, "true") \
    X(TRY, "try") X(UNTIL, "until") X(VAR, "var") \
    X(WHILE, "while")
/* clang-format on */

typedef enum bk_token_kind {
    BK_TOKEN_END,
    BK_TOKEN_ERROR,    /* name: the message; hint */
    BK_TOKEN_COMMENT,  /* only from bk_read_comment; the parser never sees one */
    BK_TOKEN_LITERAL,  /* literal, and value or name */
    BK_TOKEN_OPERATOR, /* op */
    BK_TOKEN_ASSIGN,   /* op, which is NONE for plain `=` */
    BK_TOKEN_OPEN_PAREN,
    BK_TOKEN_CLOSE_PAREN,
    BK_TOKEN_OPEN_BRACKET,
    BK_TOKEN_CLOSE_BRACKET,
    BK_TOKEN_OPEN_BRACE,
    BK_TOKEN_CLOSE_BRACE,
    BK_TOKEN_COMMA,
    BK_TOKEN_SEMICOLON,
    BK_TOKEN_COLON,
    BK_TOKEN_QUESTION,
    BK_TOKEN_DOT,
    BK_TOKEN_RANGE,
    BK_TOKEN_RANGE_BELOW,
    BK_TOKEN_GIVES, /* -> */
    BK_TOKEN_ARROW, /* => */
    BK_TOKEN_NAME,  /* this and all that follow are words, and have a name */
#define BK_KEYWORD_KIND(id, spelling) BK_KEYWORD_##id,
    BK_CONTEXTUAL_WORDS(BK_KEYWORD_KIND) BK_RESERVED_WORDS(BK_KEYWORD_KIND)
#undef BK_KEYWORD_KIND
        BK_TOKEN_KIND_COUNT
} bk_token_kind;

typedef struct bk_token {
    bk_token_kind kind;
    bk_operator op;
    bk_node_kind literal;
    bool starts_line;
    bool starts_item; /* of a list of statements, declarations or arms; only in bk_parsed_file */
    bk_position at;
    uint32_t start, end;
    const char *name;
    union {
        int64_t value;
        const char *hint;
    };
} bk_token;

typedef struct bk_lexer {
    bk_sources *sources;
    const char *text, *next;
    uint32_t file, line;
    /* The offset of the line's first byte, plus one for each UTF-8 continuation byte since, so that
     * an offset less this counts characters. */
    uint32_t line_start;
} bk_lexer;

static inline bool bk_is_word(bk_token_kind kind) {
    return kind >= BK_TOKEN_NAME;
}

/** Whether it is a word that is not reserved. */
static inline bool bk_is_name(bk_token_kind kind) {
    return kind >= BK_TOKEN_NAME && kind < BK_KEYWORD_ACT;
}

static inline bool bk_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/** Whether it is an ASCII letter, a digit or `_`. */
static inline bool bk_is_word_byte(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || bk_is_digit(c) || c == '_';
}

bk_lexer bk_start_lexer(bk_sources *sources, uint32_t file);

/** Reads the next token, passing over comments. At the end of the file it keeps giving END. */
void bk_read_token(bk_lexer *lexer, bk_token *token);

/** Reads a comment, if one comes next. A `//` comment stops before its line's end. */
bool bk_read_comment(bk_lexer *lexer, bk_token *token);

/** How a keyword is written. */
const char *bk_spelling(bk_token_kind word);

/** Makes the token an ERROR. */
void bk_reject_token(bk_token *token, const char *message, const char *hint);

/* Each of these reads the literal that starts at `lexer->next`. */
void bk_read_number(bk_lexer *lexer, bk_token *token);
void bk_read_colour(bk_lexer *lexer, bk_token *token);
void bk_read_string(bk_lexer *lexer, bk_token *token);

#endif
