/* The parser's groundwork: tokens, nodes and lists. */
#include "compiler/syntax/parser.h"

#include <assert.h>

void bk_advance(bk_parser *parser) {
    if (parser->failed) return;
    parser->last_at = parser->token.at;
    parser->last_start = parser->token.start;
    parser->last_end = parser->token.end;
    parser->token = parser->next;
    if (parser->token.starts_line && !parser->brackets) parser->indent = parser->token.at.column;
    bk_read_token(&parser->lexer, &parser->next);
}

bool bk_accept(bk_parser *parser, bk_token_kind kind) {
    if (!bk_sees(parser, kind)) return false;
    bk_advance(parser);
    return true;
}

bool bk_accept_on_line(bk_parser *parser, bk_token_kind kind) {
    return bk_continues(parser) && bk_accept(parser, kind);
}

bool bk_accept_equals(bk_parser *parser) {
    return parser->token.op == BK_OPERATOR_NONE && bk_accept_on_line(parser, BK_TOKEN_ASSIGN);
}

void bk_expect(bk_parser *parser, bk_token_kind kind, const char *what) {
    if (!bk_accept(parser, kind)) bk_fail_expected(parser, what, NULL);
}

bk_node *bk_begin_node(bk_parser *parser, bk_node_kind kind) {
    bk_node *node = bk_allocate(parser->sources, sizeof *node);
    node->kind = kind;
    node->at = parser->token.at;
    node->start = parser->token.start;
    node->end = parser->token.end;
    return node;
}

bk_node *bk_begin_keyword(bk_parser *parser, bk_node_kind kind) {
    bk_node *node = bk_begin_node(parser, kind);
    bk_advance(parser);
    return node;
}

bk_node *bk_end_node(const bk_parser *parser, bk_node *node) {
    node->end = parser->last_end;
    return node;
}

void bk_append_node(bk_sources *sources, bk_nodes *list, bk_node *node) {
    list->items = (bk_node **)bk_grow(sources, (void *)list->items, list->count, sizeof(bk_node *));
    list->items[list->count++] = node;
}

void bk_parse_word(bk_parser *parser, bk_node *node, const char *what) {
    if (!bk_is_word(parser->token.kind)) {
        bk_fail_expected(parser, what, NULL);
        node->name = bk_missing_node(parser)->name;
        node->at = parser->last_at;
        return;
    }
    node->name = parser->token.name;
    node->name_start = parser->token.start;
    node->at = parser->token.at;
    bk_advance(parser);
}

void bk_parse_name(bk_parser *parser, bk_node *node, const char *what) {
    bool is_first = node->start == parser->token.start;
    if (!is_first && !bk_continues(parser)) {
        bk_fail_expected(parser, what, NULL);
    } else if (bk_is_word(parser->token.kind) && !bk_is_name(parser->token.kind)) {
        bk_parse_fail(parser, parser->token.at,
                      bk_format(parser->sources, "`%s` is a reserved word", parser->token.name),
                      bk_format(parser->sources, "it cannot be %s", what));
    }
    bk_parse_word(parser, node, what);
}

void bk_parse_just_name(bk_parser *parser, bk_node *node) {
    bk_parse_name(parser, node, "a name");
}

bk_node *bk_parse_name_node(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_NAME);
    bk_parse_name(parser, node, "a name");
    return node;
}

void bk_check_nesting(bk_parser *parser) {
    if (parser->deepest <= BK_MAX_SOURCE_NESTING || parser->failed) return;
    parser->discards_item = true;
    bk_parse_fail(
        parser, parser->token.at,
        bk_format(parser->sources, "this is nested more than %d deep", BK_MAX_SOURCE_NESTING),
        "each block, bracket, operator and `else if` counts: move a part into a function");
}

void bk_nest(bk_parser *parser) {
    parser->depth++;
    if (parser->deepest < parser->depth) parser->deepest = parser->depth;
    bk_check_nesting(parser);
}

bk_nodes bk_parse_parenthesised(bk_parser *parser, bk_parse_rule *item) {
    bk_nodes list = {0};
    if (!bk_sees(parser, BK_TOKEN_OPEN_PAREN) || !bk_continues(parser)) return list;
    parser->brackets++;
    bk_advance(parser);
    bk_nest(parser);
    while (!bk_sees(parser, BK_TOKEN_CLOSE_PAREN)) {
        bk_append_node(parser->sources, &list, item(parser));
        const bk_node *last = list.items[list.count - 1];
        if (last->kind == BK_NODE_ARGUMENT && last->name) bk_fail_if_decimal_comma(parser);
        if (!bk_accept(parser, BK_TOKEN_COMMA)) break;
    }
    parser->depth--;
    parser->brackets--;
    bk_expect(parser, BK_TOKEN_CLOSE_PAREN, "`,` or `)`");
    return list;
}

bool bk_ends_statement(const bk_token *token) {
    return token->starts_line || token->kind == BK_TOKEN_SEMICOLON ||
           token->kind == BK_TOKEN_CLOSE_BRACE || token->kind == BK_TOKEN_END;
}

/* For a word that would go on with some other statement than the one that it follows. */
static const char *hint_for_stray_word(const bk_parser *parser) {
    switch (parser->token.kind) {
    case BK_KEYWORD_TIMEOUT: return "`timeout` follows a call of an act, an `until` or an `await`";
    case BK_KEYWORD_ELSE:
        return "`else` follows an `if`, or a limit: `swing() timeout 2s else ...`";
    case BK_KEYWORD_COOLDOWN: return "write `weight cooldown frames => statement`, in a `choose`";
    default: return NULL;
    }
}

static void parse_item(bk_parser *parser, const bk_list_rule *rule, bk_nodes *list) {
    uint32_t start = parser->token.start;
    uint32_t indent = parser->indent;
    parser->deepest = parser->depth;
    parser->item_start = start;
    parser->sound_until = parser->token;
    if (parser->lists_items)
        BK_PUSH(parser->sources, parser->item_starts, parser->item_count) = start;
    bk_node *item = rule->item(parser);
    /* An item that lacks its `}` has been reported, and ends anywhere. */
    bool ended = bk_ends_statement(&parser->token) || parser->unclosed_at == parser->token.start;
    if (!ended && !(rule->commas && bk_accept(parser, BK_TOKEN_COMMA))) {
        bk_fail_expected(parser,
                         rule->commas ? "`,` or the end of the line" : "the end of the line",
                         hint_for_stray_word(parser));
    }
    bool kept = !parser->failed || (parser->sources->keeps_broken_code && !parser->discards_item &&
                                    item->kind != BK_NODE_USE);
    if (kept) bk_append_node(parser->sources, list, item);
    if (!parser->failed) return;
    parser->discards_item = false;
    bk_recover(parser, start, indent);
    bk_note_damage(parser);
}

static bool has_more(bk_parser *parser) {
    while (bk_sees(parser, BK_TOKEN_SEMICOLON)) bk_advance(parser);
    return !bk_sees(parser, BK_TOKEN_END) &&
           (parser->sources->keeps_broken_code || parser->sources->error_count < BK_MAX_ERRORS);
}

bk_nodes bk_parse_braced(bk_parser *parser, const bk_list_rule *rule) {
    bk_nodes list = {0};
    uint32_t indent = parser->indent;
    if (!bk_sees(parser, BK_TOKEN_OPEN_BRACE)) bk_fail_expected(parser, "`{`", NULL);
    bk_resume_at_brace(parser);
    bk_position brace = parser->token.at;
    parser->deepest = parser->depth;
    bk_nest(parser);
    if (!parser->failed) {
        bk_advance(parser);
        while (has_more(parser) && !bk_sees(parser, BK_TOKEN_CLOSE_BRACE) &&
               !rule->is_outside(parser)) {
            parse_item(parser, rule, &list);
        }
        bool outdented = parser->token.starts_line && parser->token.at.column < indent;
        if (outdented && !parser->suspect_brace.line) parser->suspect_brace = brace;
        if (!bk_accept(parser, BK_TOKEN_CLOSE_BRACE)) bk_report_unclosed(parser, brace);
        parser->sound_until = parser->token;
    }
    parser->depth--;
    return list;
}

static bk_tokens list_tokens(const bk_parser *parser, uint32_t file) {
    bk_sources *sources = parser->sources;
    uint32_t item = 0;
    bk_tokens tokens = {0};
    bk_lexer lexer = bk_start_lexer(sources, file);
    bk_token token;
    do {
        /* A copy reads the comments, so that the other tokens are just as the parser sees them. */
        for (bk_lexer ahead = lexer; bk_read_comment(&ahead, &token);)
            BK_PUSH(sources, tokens.items, tokens.count) = token;
        token = (bk_token){0};
        bk_read_token(&lexer, &token);
        while (item < parser->item_count && parser->item_starts[item] < token.start) item++;
        token.starts_item = item < parser->item_count && parser->item_starts[item] == token.start;
        BK_PUSH(sources, tokens.items, tokens.count) = token;
    } while (token.kind != BK_TOKEN_END);
    return tokens;
}

bk_parsed_file bk_parse_file(bk_sources *sources, uint32_t file, bk_parse_detail detail) {
    assert(file < sources->file_count);
    static const bk_list_rule declarations = {.item = bk_parse_declaration};
    bk_parser parser = {.sources = sources,
                        .lexer = bk_start_lexer(sources, file),
                        .unclosed_at = UINT32_MAX,
                        .lists_items = detail == BK_PARSE_TREE_AND_TOKENS};
    bk_scan_aliases(&parser);
    bk_read_token(&parser.lexer, &parser.next);
    bk_advance(&parser);
    bk_nodes list = {0};
    while (has_more(&parser)) {
        parser.suspect_brace.line = 0;
        parse_item(&parser, &declarations, &list);
    }
    assert(parser.depth == 0);
    bk_parsed_file parsed = {.declarations = list};
    if (detail == BK_PARSE_TREE_AND_TOKENS) parsed.tokens = list_tokens(&parser, file);
    return parsed;
}
