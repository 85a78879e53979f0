/* Syntax errors: naming their cause, and carrying on after them. */
#include "compiler/syntax/parser.h"

#include <string.h>

enum { LONGEST_QUOTE = 40 };

void bk_parse_fail(bk_parser *parser, bk_position at, const char *message, const char *hint) {
    if (parser->failed) return;
    bk_error(parser->sources, BK_E_SYNTAX, at, hint, "%s", message);
    parser->failed = true;
    parser->failed_token = parser->token;
    parser->failed_next = parser->next;
    parser->token.kind = parser->next.kind = BK_TOKEN_END;
}

static void check_comma(bk_parser *parser, uint32_t offset, bk_position at) {
    const char *comma = parser->lexer.text + offset;
    if (offset == 0 || *comma != ',' || !bk_is_digit(comma[-1]) || !bk_is_digit(comma[1])) return;
    bk_parse_fail(parser, at, "a number cannot have a decimal comma",
                  "write a fraction as `0.5`, and a thousand as `1000` or `1_000`");
}

void bk_fail_if_decimal_comma(bk_parser *parser) {
    check_comma(parser, parser->token.start, parser->token.at);
}

/* What to write for a word that other languages have. */
static const char *translate(const char *word) {
    static const struct {
        const char *words, *hint;
    } foreign[] = {
        {" elif elsif elseif ", "write `else if`"},
        {" function func def fun void ", "write `fn`, or `act` for a function that waits"},
        {" switch case when ", "write `match value { 1 => ... }`"},
        {" import include require using ", "write `use`"},
        {" class ", "write `actor` or `struct`"},
        {" sleep yield delay ", "write `wait`, with a number of frames"},
        {" foreach ", "write `for`"},
        {" then do begin end ", "a block goes between `{` and `}`"},
        {" local int num float bool ", "a variable is declared as `var name: type = value`"},
    };
    size_t length = strlen(word);
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        for (const char *found = foreign[i].words; (found = strstr(found, word)); found++) {
            if (found[-1] == ' ' && found[length] == ' ') return foreign[i].hint;
        }
    }
    return NULL;
}

void bk_fail_if_misspelt(bk_parser *parser, const bk_token *word, const bk_token_kind *keywords) {
    if (word->kind != BK_TOKEN_NAME || parser->failed) return;
    if (parser->sources->error_count >= BK_MAX_ERRORS) return;
    bk_suggestion suggestion = {.wanted = word->name};
    for (; *keywords != BK_TOKEN_END; keywords++) bk_suggest(&suggestion, bk_spelling(*keywords));
    const char *hint = translate(word->name);
    if (!hint) hint = bk_suggestion_hint(parser->sources, &suggestion);
    if (!hint) return;
    bk_parse_fail(parser, word->at, bk_format(parser->sources, "`%s` is not a keyword", word->name),
                  hint);
}

static bk_position after_last_token(const bk_parser *parser) {
    bk_position at = parser->last_at;
    for (uint32_t i = parser->last_start; i < parser->last_end; i++) {
        at.column += (parser->lexer.text[i] & 0xC0) != 0x80;
    }
    return at;
}

static const char *describe_token(const bk_parser *parser) {
    const bk_token *token = &parser->token;
    uint32_t length = token->end - token->start;
    if (length > LONGEST_QUOTE) return bk_is_word(token->kind) ? "a name" : "a value";
    return bk_format(parser->sources, "`%.*s`", (int)length, parser->lexer.text + token->start);
}

static const char *hint_for_token(const bk_parser *parser) {
    const bk_token *token = &parser->token;
    if (token->kind == BK_TOKEN_ASSIGN && token->op == BK_OPERATOR_NONE && parser->brackets) {
        return "`==` compares, and `name: value` names an argument";
    }
    if (token->kind != BK_TOKEN_NAME) return NULL;
    if (strcmp(token->name, "deg") == 0 || strcmp(token->name, "s") == 0) {
        return "a unit follows its number with no space: `90deg`, `2s`";
    }
    bk_suggestion suggestion = {.wanted = token->name};
    static const bk_token_kind joining[] = {
        BK_KEYWORD_ELSE,      BK_KEYWORD_TIMEOUT, BK_KEYWORD_EXTENDS, BK_KEYWORD_SATURATING,
        BK_KEYWORD_NO_REPEAT, BK_KEYWORD_AND,     BK_KEYWORD_OR};
    for (size_t i = 0; i < sizeof joining / sizeof *joining; i++) {
        bk_suggest(&suggestion, bk_spelling(joining[i]));
    }
    const char *hint = translate(token->name);
    return hint ? hint : bk_suggestion_hint(parser->sources, &suggestion);
}

void bk_fail_expected(bk_parser *parser, const char *what, const char *hint) {
    const bk_token *token = &parser->token;
    if (token->kind == BK_TOKEN_ERROR) bk_parse_fail(parser, token->at, token->name, token->hint);
    bk_fail_if_decimal_comma(parser);
    check_comma(parser, parser->last_start, parser->last_at);
    bk_sources *sources = parser->sources;
    /* Past the limit nothing is reported, so no time goes into wording it. */
    if (sources->error_count >= BK_MAX_ERRORS) bk_parse_fail(parser, token->at, "", NULL);
    if (parser->failed) return;
    bool began_item = token->starts_line && token->start == parser->item_start;
    if (token->kind == BK_TOKEN_END || (token->starts_line && !began_item)) {
        bk_parse_fail(parser, after_last_token(parser),
                      bk_format(sources, "expected %s after this", what), hint);
        return;
    }
    if (began_item && (token->kind == BK_TOKEN_OPERATOR || token->kind == BK_TOKEN_DOT ||
                       token->kind == BK_KEYWORD_AND || token->kind == BK_KEYWORD_OR)) {
        hint = "to carry on a line, end it with the operator";
    }
    bk_parse_fail(parser, token->at,
                  bk_format(sources, "expected %s, but found %s", what, describe_token(parser)),
                  hint ? hint : hint_for_token(parser));
}

void bk_report_unclosed(bk_parser *parser, bk_position brace) {
    if (parser->unclosed_at == parser->token.start) return;
    parser->unclosed_at = parser->token.start;
    const char *hint =
        bk_sees(parser, BK_TOKEN_END)
            ? "a `}` is missing before the end of the file"
            : bk_format(parser->sources, "a `}` is missing before line %u", parser->token.at.line);
    bk_error(parser->sources, BK_E_UNCLOSED_BLOCK,
             parser->suspect_brace.line ? parser->suspect_brace : brace, hint,
             "this `{` is never closed");
    parser->suspect_brace.line = 0;
}

/* Brackets may be what is wrong, so the indent decides where the next item starts. */
static bool starts_item(const bk_token *token, uint32_t indent) {
    return token->starts_line && token->at.column <= indent && token->kind != BK_KEYWORD_ELSE &&
           token->kind != BK_TOKEN_CLOSE_PAREN && token->kind != BK_TOKEN_CLOSE_BRACKET &&
           token->kind != BK_TOKEN_OPEN_BRACE;
}

void bk_recover(bk_parser *parser, uint32_t start, uint32_t indent) {
    parser->failed = false;
    parser->token = parser->failed_token;
    parser->next = parser->failed_next;
    bool passed_lines = false;
    for (uint32_t braces = 0; !bk_sees(parser, BK_TOKEN_END); bk_advance(parser)) {
        const bk_token *token = &parser->token;
        bool closes = token->kind == BK_TOKEN_CLOSE_BRACE;
        /* A `}` under the item, after indented lines, is its own: the `{` was left out. */
        bool is_own = passed_lines && token->starts_line && token->at.column == indent;
        bool is_next = closes ? parser->depth > 0 && !is_own : starts_item(token, indent);
        if (braces == 0 && token->start != start && is_next) {
            if (token->starts_line) parser->indent = token->at.column;
            return;
        }
        if (closes && braces > 0) braces--;
        braces += token->kind == BK_TOKEN_OPEN_BRACE;
        passed_lines |= token->starts_line && token->at.column > indent;
    }
    /* The skipped text may hold closing braces, so do not also report those as missing. */
    parser->unclosed_at = parser->token.start;
}

void bk_resume_at_brace(bk_parser *parser) {
    enum { FURTHEST = 100 }; /* tokens */
    if (!parser->failed || !parser->sources->keeps_broken_code || parser->discards_item) return;
    bk_parser ahead = *parser;
    ahead.failed = false;
    ahead.token = parser->failed_token;
    ahead.next = parser->failed_next;
    for (int i = 0; !bk_sees(&ahead, BK_TOKEN_OPEN_BRACE); i++, bk_advance(&ahead)) {
        /* A first token that failed by itself does start its line. */
        bool is_first = ahead.token.start == parser->item_start;
        if (i == FURTHEST || (ahead.token.starts_line && !is_first) ||
            bk_sees(&ahead, BK_TOKEN_END) || bk_sees(&ahead, BK_TOKEN_CLOSE_BRACE))
            return;
    }
    *parser = ahead;
    bk_note_damage(parser);
}

void bk_note_damage(bk_parser *parser) {
    bk_sources *sources = parser->sources;
    if (!sources->keeps_broken_code || sources->damage_count == BK_MAX_ERRORS) return;
    const bk_token *first = &parser->sound_until;
    uint32_t last_line = parser->last_at.line;
    BK_PUSH(sources, sources->damage, sources->damage_count) =
        (bk_damage){first->at.file, first->at.line < last_line ? first->at.line : last_line,
                    last_line, first->start, parser->last_end};
}

bk_node *bk_missing_node(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_NAME);
    node->name = bk_intern(parser->sources, BK_MISSING_NAME, strlen(BK_MISSING_NAME));
    node->at = parser->last_at;
    node->start = node->end = node->name_start = parser->last_end;
    return node;
}
