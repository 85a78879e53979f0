#include "compiler/syntax/lexer.h"

#include "base/characters.h"

#include <assert.h>
#include <string.h>

#define SPELLING(id, spelling) [BK_KEYWORD_##id] = (spelling),
static const char *const spellings[BK_TOKEN_KIND_COUNT] = {BK_CONTEXTUAL_WORDS(SPELLING)
                                                               BK_RESERVED_WORDS(SPELLING)};

const char *bk_spelling(bk_token_kind word) {
    return spellings[word];
}

static const char *intern_keyword(bk_sources *sources, int word) {
    return bk_intern(sources, spellings[word], strlen(spellings[word]));
}

bk_lexer bk_start_lexer(bk_sources *sources, uint32_t file) {
    if (!bk_tag_of(intern_keyword(sources, BK_KEYWORD_ACT))) {
        for (int word = BK_TOKEN_NAME + 1; word < BK_TOKEN_KIND_COUNT; word++) {
            bk_set_tag(intern_keyword(sources, word), (uint8_t)(word - BK_TOKEN_NAME));
        }
    }
    const char *text = sources->files[file].text;
    return (bk_lexer){.sources = sources, .text = text, .next = text, .file = file, .line = 1};
}

void bk_reject_token(bk_token *token, const char *message, const char *hint) {
    token->kind = BK_TOKEN_ERROR;
    token->name = message;
    token->hint = hint;
}

/* Moves on to `end`, over any text. */
static void pass(bk_lexer *lexer, const char *end) {
    for (; lexer->next < end; lexer->next++) {
        if ((*lexer->next & 0xC0) == 0x80) lexer->line_start++;
        if (*lexer->next != '\n') continue;
        lexer->line++;
        lexer->line_start = (uint32_t)(lexer->next + 1 - lexer->text);
    }
}

static void skip_space(bk_lexer *lexer) {
    const char *next = lexer->next;
    for (; *next == ' ' || *next == '\t' || *next == '\f' || *next == '\n'; next++) {
        if (*next != '\n') continue;
        lexer->line++;
        lexer->line_start = (uint32_t)(next + 1 - lexer->text);
    }
    lexer->next = next;
}

/* Returns false if no comment starts here, or one that never ends, which read_slash reports. */
static bool skip_comment(bk_lexer *lexer) {
    const char *next = lexer->next;
    if (next[0] != '/') return false;
    if (next[1] == '/') {
        lexer->next += strcspn(next, "\n");
        return true;
    }
    const char *end = next[1] == '*' ? strstr(next + 2, "*/") : NULL;
    if (end) pass(lexer, end + 2);
    return end != NULL;
}

/* Beyond ASCII, all is a letter but for the blocks of punctuation, spaces and symbols. */
static bool is_letter(uint32_t c) {
    char meant = 0;
    if (c < 0xC0 || (c >= 0x2000 && c <= 0x2BFF) || (c >= 0x3008 && c <= 0x3020)) return false;
    return c != BK_REPLACEMENT_CHARACTER && !bk_describe_lookalike(c, &meant);
}

static void read_word(bk_lexer *lexer, bk_token *token) {
    const char *start = lexer->next;
    for (const char *next = start;;) {
        while (bk_is_word_byte(*next)) next++;
        lexer->next = next;
        if (!(*next & 0x80) || !is_letter(bk_next_character(&next))) break;
        pass(lexer, next);
    }
    token->name = bk_intern(lexer->sources, start, (size_t)(lexer->next - start));
    token->kind = (bk_token_kind)(BK_TOKEN_NAME + bk_tag_of(token->name));
}

static const char *hint_for_stray(bk_sources *sources, uint32_t character, char meant) {
    if (meant == ' ') return "type an ordinary space in its place";
    if (meant) return bk_format(sources, "type a plain `%c` in its place", meant);
    switch (character) {
    case '\'':
    case '`': return "text goes between double quotes: \"like this\"";
    case '\\': return "a line goes on by itself inside brackets, and after an operator or a comma";
    case 0xB0: return "an angle is written `90deg`";
    case 0x2026: return "a range is written with two dots: `1..5`";
    case 0x2260: return "write `!=`";
    case 0x2264: return "write `<=`";
    case 0x2265: return "write `>=`";
    default: return "delete it";
    }
}

static void read_word_or_stray(bk_lexer *lexer, bk_token *token) {
    const char *start = lexer->next;
    const char *end = start;
    uint32_t character = bk_next_character(&end);
    if (is_letter(character)) {
        read_word(lexer, token);
        return;
    }
    pass(lexer, end);
    if (character == BK_REPLACEMENT_CHARACTER) {
        bk_reject_token(token, "this character is not valid UTF-8", "save the file as UTF-8");
        return;
    }
    char meant = 0;
    const char *what = bk_describe_lookalike(character, &meant);
    if (!what && (character < ' ' || (character >= 0x7F && character < 0xA0))) {
        what = "a control character";
    }
    bk_sources *sources = lexer->sources;
    const char *message = what ? bk_format(sources, "this is %s, U+%04X", what, character)
                               : bk_format(sources, "unexpected `%.*s`", (int)(end - start), start);
    bk_reject_token(token, message, hint_for_stray(sources, character, meant));
}

static void take(bk_lexer *lexer, bk_token *token, bk_token_kind kind, int length) {
    token->kind = kind;
    lexer->next += length;
}

static void take_operator(bk_lexer *lexer, bk_token *token, bk_operator op, int length) {
    token->op = op;
    take(lexer, token, BK_TOKEN_OPERATOR, length);
}

/* An operator, or with `=` after it, its assignment. */
static void take_arithmetic(bk_lexer *lexer, bk_token *token, bk_operator op, int length) {
    take_operator(lexer, token, op, length);
    if (*lexer->next == '=') take(lexer, token, BK_TOKEN_ASSIGN, 1);
}

/* Something that other languages have. */
static void refuse(bk_lexer *lexer, bk_token *token, int length, const char *hint) {
    const char *message = bk_format(lexer->sources, "there is no `%.*s`", length, lexer->next);
    bk_reject_token(token, message, hint);
    lexer->next += length;
}

static void read_dots(bk_lexer *lexer, bk_token *token) {
    const char *next = lexer->next;
    if (bk_is_digit(next[1])) {
        bk_reject_token(token, "a number starts with a digit", "write a 0 before the point: `0.5`");
        lexer->next++;
    } else if (next[1] != '.') {
        take(lexer, token, BK_TOKEN_DOT, 1);
    } else if (next[2] == '<') {
        take(lexer, token, BK_TOKEN_RANGE_BELOW, 3);
    } else if (next[2] == '.' || next[2] == '=') {
        refuse(lexer, token, 3, "`1..5` includes 5, and `1..<5` leaves it out");
    } else {
        take(lexer, token, BK_TOKEN_RANGE, 2);
    }
}

static void read_equals(bk_lexer *lexer, bk_token *token) {
    const char *next = lexer->next;
    if (next[1] == '>') {
        take(lexer, token, BK_TOKEN_ARROW, 2);
    } else if (next[1] != '=') {
        take(lexer, token, BK_TOKEN_ASSIGN, 1);
    } else if (next[2] == '=') {
        refuse(lexer, token, 3, "write `==`");
    } else {
        take_operator(lexer, token, BK_OPERATOR_EQ, 2);
    }
}

static void read_less_or_greater(bk_lexer *lexer, bk_token *token) {
    const char *next = lexer->next;
    bool less = next[0] == '<';
    if (next[1] == next[0]) {
        take_arithmetic(lexer, token, less ? BK_OPERATOR_SHL : BK_OPERATOR_SHR, 2);
    } else if (next[1] == '=') {
        take_operator(lexer, token, less ? BK_OPERATOR_LE : BK_OPERATOR_GE, 2);
    } else {
        take_operator(lexer, token, less ? BK_OPERATOR_LT : BK_OPERATOR_GT, 1);
    }
}

static void read_minus(bk_lexer *lexer, bk_token *token) {
    const char *next = lexer->next;
    if (next[1] == '>') {
        take(lexer, token, BK_TOKEN_GIVES, 2);
    } else if (next[1] == '-' && strchr(" \t\n;})", next[2])) {
        refuse(lexer, token, 2, "write `-= 1` to count down, or `//` to start a comment");
    } else {
        take_arithmetic(lexer, token, BK_OPERATOR_SUB, 1);
    }
}

/* An operator that other languages also have twice over, with another meaning. */
static void read_single(bk_lexer *lexer, bk_token *token, bk_operator op, const char *hint) {
    if (lexer->next[1] == lexer->next[0]) {
        refuse(lexer, token, 2, hint);
    } else {
        take_arithmetic(lexer, token, op, 1);
    }
}

static void read_slash(bk_lexer *lexer, bk_token *token) {
    if (lexer->next[1] == '*') {
        bk_reject_token(token, "this comment never ends", "close it with `*/`");
        pass(lexer, lexer->next + strlen(lexer->next));
    } else {
        take_arithmetic(lexer, token, BK_OPERATOR_DIV, 1);
    }
}

static void read_exclamation(bk_lexer *lexer, bk_token *token) {
    if (lexer->next[1] == '=') {
        take_operator(lexer, token, BK_OPERATOR_NE, 2);
    } else {
        refuse(lexer, token, 1, "write `not`");
    }
}

static void read_symbol(bk_lexer *lexer, bk_token *token) {
    switch (*lexer->next) {
    case '\0': token->kind = BK_TOKEN_END; break;
    case '(': take(lexer, token, BK_TOKEN_OPEN_PAREN, 1); break;
    case ')': take(lexer, token, BK_TOKEN_CLOSE_PAREN, 1); break;
    case '[': take(lexer, token, BK_TOKEN_OPEN_BRACKET, 1); break;
    case ']': take(lexer, token, BK_TOKEN_CLOSE_BRACKET, 1); break;
    case '{': take(lexer, token, BK_TOKEN_OPEN_BRACE, 1); break;
    case '}': take(lexer, token, BK_TOKEN_CLOSE_BRACE, 1); break;
    case ',': take(lexer, token, BK_TOKEN_COMMA, 1); break;
    case ';': take(lexer, token, BK_TOKEN_SEMICOLON, 1); break;
    case ':': take(lexer, token, BK_TOKEN_COLON, 1); break;
    case '?': take(lexer, token, BK_TOKEN_QUESTION, 1); break;
    case '~': take_operator(lexer, token, BK_OPERATOR_BIT_NOT, 1); break;
    case '%': take_arithmetic(lexer, token, BK_OPERATOR_MOD, 1); break;
    case '^': take_arithmetic(lexer, token, BK_OPERATOR_BIT_XOR, 1); break;
    case '&': read_single(lexer, token, BK_OPERATOR_BIT_AND, "write `and`"); break;
    case '|': read_single(lexer, token, BK_OPERATOR_BIT_OR, "write `or`"); break;
    case '+': read_single(lexer, token, BK_OPERATOR_ADD, "write `+= 1`"); break;
    case '*': read_single(lexer, token, BK_OPERATOR_MUL, "write a square as `x * x`"); break;
    case '-': read_minus(lexer, token); break;
    case '/': read_slash(lexer, token); break;
    case '!': read_exclamation(lexer, token); break;
    case '.': read_dots(lexer, token); break;
    case '=': read_equals(lexer, token); break;
    case '<':
    case '>': read_less_or_greater(lexer, token); break;
    case '"': bk_read_string(lexer, token); break;
    case '#': bk_read_colour(lexer, token); break;
    default: read_word_or_stray(lexer, token); break;
    }
}

/* The line on which the last token ended; 0 at the start of the file. */
static uint32_t last_line(const bk_lexer *lexer) {
    return lexer->next == lexer->text ? 0 : lexer->line;
}

static void begin_token(const bk_lexer *lexer, bk_token *token, uint32_t line_before) {
    token->starts_line = lexer->line != line_before;
    token->op = BK_OPERATOR_NONE;
    token->start = (uint32_t)(lexer->next - lexer->text);
    token->at = (bk_position){lexer->file, lexer->line, token->start - lexer->line_start + 1};
}

bool bk_read_comment(bk_lexer *lexer, bk_token *token) {
    uint32_t line_before = last_line(lexer);
    skip_space(lexer);
    *token = (bk_token){.kind = BK_TOKEN_COMMENT};
    begin_token(lexer, token, line_before);
    if (!skip_comment(lexer)) return false;
    token->end = (uint32_t)(lexer->next - lexer->text);
    return true;
}

void bk_read_token(bk_lexer *lexer, bk_token *token) {
    uint32_t line_before = last_line(lexer);
    skip_space(lexer);
    while (skip_comment(lexer)) skip_space(lexer);
    begin_token(lexer, token, line_before);
    if (bk_is_digit(*lexer->next)) {
        bk_read_number(lexer, token);
    } else if (bk_is_word_byte(*lexer->next)) {
        read_word(lexer, token);
    } else {
        read_symbol(lexer, token);
    }
    token->end = (uint32_t)(lexer->next - lexer->text);
    assert(token->end > token->start || token->kind == BK_TOKEN_END);
}
