/* Numbers, colours and strings. */
#include "base/characters.h"
#include "compiler/syntax/lexer.h"

#include <string.h>

enum { FRACTION_BITS = 40, MOST_TURNS = 1000000 };

static const uint64_t largest_whole = (uint64_t)1 << 31;

static void make_literal(bk_token *token, bk_node_kind kind, int64_t value) {
    token->kind = BK_TOKEN_LITERAL;
    token->literal = kind;
    token->name = NULL;
    token->value = value;
}

static const char *end_of_word(const char *text) {
    while (bk_is_word_byte(*text)) text++;
    return text;
}

static const char *end_of_digits(const char *text) {
    while (bk_is_digit(*text) || (*text == '_' && bk_is_digit(text[1]))) text++;
    return text;
}

/* Reads a word of hex digits, and returns how many; 0 if it holds anything else. */
static uint32_t read_hex(bk_lexer *lexer, uint32_t *bits) {
    const char *next = lexer->next;
    uint32_t count = 0;
    lexer->next = end_of_word(next);
    for (; next < lexer->next; next++) {
        if (*next == '_') continue;
        int digit = bk_is_digit(*next) ? *next - '0' : (*next | 0x20) - 'a' + 10;
        if (digit > 15) return 0;
        *bits = *bits << 4 | (uint32_t)digit;
        count++;
    }
    return count;
}

void bk_read_colour(bk_lexer *lexer, bk_token *token) {
    uint32_t bits = 0;
    lexer->next++;
    uint32_t count = read_hex(lexer, &bits);
    if (count == 6 || count == 8) {
        make_literal(token, BK_NODE_INT, (int32_t)(count == 6 ? bits << 8 | 0xFF : bits));
    } else {
        bk_reject_token(token, "`#` starts a colour, which has six or eight hex digits",
                        count ? "such as `#ff8000`" : "a comment starts with `//`");
    }
}

static void read_hex_number(bk_lexer *lexer, bk_token *token) {
    uint32_t bits = 0;
    lexer->next += 2;
    uint32_t count = read_hex(lexer, &bits);
    if (count >= 1 && count <= 8) {
        make_literal(token, BK_NODE_INT, (int32_t)bits);
    } else {
        bk_reject_token(token, "a hex number has one to eight digits, 0 to 9 and A to F", NULL);
    }
}

/* Rounded down. Going from the last digit to the first makes that exact for any number of them. */
static uint64_t fraction_of(const char *digits, const char *end) {
    uint64_t fraction = 0;
    while (end > digits) {
        if (*--end != '_') fraction = (fraction + ((uint64_t)(*end - '0') << FRACTION_BITS)) / 10;
    }
    return fraction;
}

/* (whole + fraction) * 2^bits / divisor, rounded to nearest. */
static int64_t scale(uint64_t whole, uint64_t fraction, int bits, uint64_t divisor) {
    uint64_t halves = (whole << (bits + 1) | fraction >> (FRACTION_BITS - bits - 1)) / divisor;
    return (int64_t)((halves + 1) / 2);
}

static void reject_unit(bk_lexer *lexer, bk_token *token, const char *unit) {
    bool exponent = (unit[0] | 0x20) == 'e' && (!unit[1] || bk_is_digit(unit[1]));
    bk_reject_token(token, bk_format(lexer->sources, "a number cannot end with `%s`", unit),
                    exponent ? "write it out in full, with no exponent"
                             : "the units are `s`, `deg` and `turn`; frames need none");
}

static void apply_unit(bk_lexer *lexer, bk_token *token, uint64_t whole, uint64_t fraction) {
    const char *start = lexer->next;
    lexer->next = end_of_word(start);
    const char *unit = bk_intern(lexer->sources, start, (size_t)(lexer->next - start));
    bool degrees = strcmp(unit, "deg") == 0;
    if (strcmp(unit, "s") == 0) {
        make_literal(token, BK_NODE_SECONDS, scale(whole, fraction, 16, 1));
    } else if (!degrees && strcmp(unit, "turn") != 0) {
        reject_unit(lexer, token, unit);
    } else if (whole / (degrees ? 360 : 1) >= MOST_TURNS) {
        bk_reject_token(token, "this angle does not fit", "it must be under a million turns");
    } else {
        make_literal(token, BK_NODE_ANGLE, scale(whole, fraction, 32, degrees ? 360 : 1));
    }
}

void bk_read_number(bk_lexer *lexer, bk_token *token) {
    const char *next = lexer->next;
    if (next[0] == '0' && (next[1] | 0x20) == 'x') {
        read_hex_number(lexer, token);
        return;
    }
    uint64_t whole = 0;
    for (const char *end = end_of_digits(next); next < end; next++) {
        if (*next != '_' && whole <= largest_whole) whole = whole * 10 + (uint64_t)(*next - '0');
    }
    bool has_point = next[0] == '.' && next[1] != '.';
    lexer->next = has_point ? end_of_digits(next + 1) : next;
    uint64_t fraction = has_point ? fraction_of(next + 1, lexer->next) : 0;
    if (has_point && !bk_is_digit(next[1])) {
        bk_reject_token(token, "a digit must follow the decimal point", "such as `1.0`");
    } else if (whole > largest_whole) {
        bk_reject_token(token, "this number does not fit",
                        "an `int` goes up to 2147483647, and a `num` to just under 32768");
    } else if (bk_is_word_byte(*lexer->next)) {
        apply_unit(lexer, token, whole, fraction);
    } else if (has_point) {
        make_literal(token, BK_NODE_NUM, scale(whole, fraction, 16, 1));
    } else {
        make_literal(token, BK_NODE_INT, (int64_t)whole);
    }
}

static char unescape(char c) {
    switch (c) {
    case 'n': return '\n';
    case 't': return '\t';
    case '"':
    case '\\': return c;
    default: return '\0';
    }
}

static void make_string(bk_lexer *lexer, bk_token *token, const char *next, const char *end) {
    char *text = bk_allocate(lexer->sources, (size_t)(end - next) + 1);
    size_t length = 0;
    for (; next < end; next++) {
        char c = *next;
        if (c == '\\') c = unescape(*++next);
        if (!c) {
            bk_reject_token(token, "this text has an unknown escape",
                            "the escapes are \\\", \\\\, \\n and \\t; write a path with `/`");
            return;
        }
        text[length++] = c;
    }
    if (strstr(text, "\xEF\xBF\xBD")) {
        bk_reject_token(token, "this text is not valid UTF-8", "save the file as UTF-8");
        return;
    }
    make_literal(token, BK_NODE_TEXT, 0);
    token->name = bk_intern(lexer->sources, text, length);
}

void bk_read_string(bk_lexer *lexer, bk_token *token) {
    const char *start = lexer->next + 1;
    const char *next = start;
    const char *hint = "close it with `\"` on the same line";
    for (bool escaped = false; *next && *next != '\n' && (escaped || *next != '"');) {
        const char *before = next;
        uint32_t character = bk_next_character(&next);
        char meant = 0;
        if (character > 0x7F && bk_describe_lookalike(character, &meant) && meant == '"') {
            hint = "a curly quote (a smart quote) does not close it: type a plain `\"`";
        }
        lexer->line_start += (uint32_t)(next - before - 1);
        escaped = !escaped && character == '\\';
    }
    lexer->next = next + (*next == '"');
    if (*next == '"') {
        make_string(lexer, token, start, next);
    } else {
        bk_reject_token(token, "this text never ends", hint);
    }
}
