/* Statements and blocks. */
#include "compiler/syntax/parser.h"

static bk_node *parse_statement(bk_parser *parser);

static const bk_list_rule statements = {parse_statement, false, bk_sees_declaration};

bk_node *bk_parse_block(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_BLOCK);
    node->list = bk_parse_braced(parser, &statements);
    return bk_end_node(parser, node);
}

void bk_parse_just_block(bk_parser *parser, bk_node *node) {
    node->body = bk_parse_block(parser);
}

/* One statement or a block, as a block. */
static bk_node *parse_body(bk_parser *parser) {
    if (bk_sees(parser, BK_TOKEN_OPEN_BRACE)) return bk_parse_block(parser);
    bk_node *node = bk_begin_node(parser, BK_NODE_BLOCK);
    parser->deepest = parser->depth;
    bk_nest(parser);
    if (!parser->failed) bk_append_node(parser->sources, &node->list, parse_statement(parser));
    parser->depth--;
    return bk_end_node(parser, node);
}

static bk_node *parse_body_on_line(bk_parser *parser) {
    if (!bk_continues(parser) && !bk_sees(parser, BK_TOKEN_OPEN_BRACE)) {
        bk_fail_expected(parser, "a statement or a block", NULL);
    }
    return parse_body(parser);
}

static bk_node *parse_value_on_line(bk_parser *parser, const char *what) {
    if (bk_ends_statement(&parser->token)) bk_fail_expected(parser, what, NULL);
    return bk_parse_expression(parser);
}

static bool ends_here(const bk_token *token) {
    return bk_ends_statement(token) || token->kind == BK_TOKEN_COMMA;
}

/* An `else =>` is the next arm of a match or choose, not part of this statement. */
static bool accept_else(bk_parser *parser) {
    return parser->next.kind != BK_TOKEN_ARROW && bk_accept(parser, BK_KEYWORD_ELSE);
}

static void parse_timeout(bk_parser *parser, bk_node *node) {
    if (!bk_accept_on_line(parser, BK_KEYWORD_TIMEOUT)) return;
    node->b = parse_value_on_line(parser, "a number of frames");
    if (accept_else(parser)) node->c = parse_body_on_line(parser);
}

/* The value that ends a statement. If it is a call, it may have a time limit. */
static bk_node *with_timeout(bk_parser *parser, bk_node *value) {
    if (!bk_sees(parser, BK_KEYWORD_TIMEOUT) || !bk_continues(parser)) return value;
    if (value->kind != BK_NODE_CALL) {
        bk_parse_fail(parser, parser->token.at, "this cannot have a `timeout`",
                      "it follows a call of an act, such as `swing()`, an `until` or an `await`");
        return value;
    }
    bk_node *node = bk_begin_node(parser, BK_NODE_TIMEOUT);
    node->a = value;
    node->start = value->start;
    parse_timeout(parser, node);
    return bk_end_node(parser, node);
}

/* The block after a condition. */
static bk_node *parse_guarded_block(bk_parser *parser) {
    if (bk_sees(parser, BK_KEYWORD_TIMEOUT) && bk_continues(parser)) {
        bk_parse_fail(parser, parser->token.at, "a condition cannot have a `timeout`",
                      "call the act first: `let landed = swing() timeout 2s`");
    }
    return bk_parse_block(parser);
}

static void parse_tracks(bk_parser *parser, bk_node *node) {
    static const bk_list_rule tracks = {parse_body, false, bk_sees_declaration};
    node->list = bk_parse_braced(parser, &tracks);
}

static void parse_local(bk_parser *parser, bk_node *node) {
    bk_parse_variable_name(parser, node, "a variable's name");
    if (bk_accept_on_line(parser, BK_TOKEN_COLON)) node->type = bk_parse_type(parser);
    if (!bk_accept_equals(parser)) return;
    if (bk_sees(parser, BK_KEYWORD_RACE) && parser->next.kind == BK_TOKEN_OPEN_BRACE) {
        node->a = bk_begin_keyword(parser, BK_NODE_RACE);
        parse_tracks(parser, node->a);
        bk_end_node(parser, node->a);
    } else {
        node->a = with_timeout(parser, bk_parse_expression(parser));
    }
}

static void parse_var(bk_parser *parser, bk_node *node) {
    node->flags = BK_FLAG_MUTABLE;
    parse_local(parser, node);
}

static void parse_if(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_condition(parser);
    node->b = parse_guarded_block(parser);
    if (!accept_else(parser)) return;
    if (bk_sees(parser, BK_KEYWORD_IF)) {
        parser->deepest = parser->depth;
        bk_nest(parser);
        node->c = parse_statement(parser);
        parser->depth--;
    } else {
        node->c = bk_parse_block(parser);
    }
}

static bk_node *parse_after_arrow(bk_parser *parser, bk_node *node) {
    bk_expect(parser, BK_TOKEN_ARROW, "`=>`");
    node->body = parse_body(parser);
    return bk_end_node(parser, node);
}

static bk_node *parse_arm(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_ARM);
    if (!bk_accept(parser, BK_KEYWORD_ELSE)) {
        do {
            bk_append_node(parser->sources, &node->list, bk_parse_range_or_expression(parser));
        } while (bk_accept(parser, BK_TOKEN_COMMA) && !bk_sees(parser, BK_TOKEN_ARROW));
    }
    return parse_after_arrow(parser, node);
}

static void parse_match(bk_parser *parser, bk_node *node) {
    static const bk_list_rule arms = {parse_arm, true, bk_sees_declaration};
    node->a = parse_value_on_line(parser, "a value to match");
    node->list = bk_parse_braced(parser, &arms);
}

static bk_node *parse_option(bk_parser *parser);

static const bk_list_rule options = {parse_option, true, bk_sees_declaration};

static bk_node *parse_each_option(bk_parser *parser) {
    bk_node *node = bk_begin_keyword(parser, BK_NODE_EACH_OPTION);
    bk_parse_variable_name(parser, node, "a variable's name");
    bk_expect(parser, BK_KEYWORD_IN, "`in`");
    node->a = bk_parse_expression(parser);
    if (!bk_sees(parser, BK_TOKEN_OPEN_BRACE)) {
        bk_fail_expected(parser, "`{`", "write `for a in attacks { a.weight => statement }`");
    }
    node->list = bk_parse_braced(parser, &options);
    return bk_end_node(parser, node);
}

static bk_node *parse_option(bk_parser *parser) {
    if (bk_sees(parser, BK_KEYWORD_FOR)) return parse_each_option(parser);
    bk_node *node = bk_begin_node(parser, BK_NODE_OPTION);
    if (!bk_accept(parser, BK_KEYWORD_ELSE)) {
        node->a = bk_parse_expression(parser);
        if (bk_accept_on_line(parser, BK_KEYWORD_IF)) node->b = bk_parse_condition(parser);
        if (bk_accept_on_line(parser, BK_KEYWORD_COOLDOWN)) {
            node->c = parse_value_on_line(parser, "a number of frames");
        }
        if (!bk_sees(parser, BK_TOKEN_ARROW)) {
            bk_fail_expected(parser, "`=>`",
                             "an option is written `weight => statement`, or in full "
                             "`weight if condition cooldown frames => statement`");
        }
    }
    return parse_after_arrow(parser, node);
}

static void parse_choose(bk_parser *parser, bk_node *node) {
    bk_position keyword = node->at;
    if (bk_accept(parser, BK_KEYWORD_NO_REPEAT)) node->flags = BK_FLAG_NO_REPEAT;
    if (bk_accept(parser, BK_KEYWORD_FROM))
        bk_parse_reference(parser, node, "the name of a stream");
    node->at = keyword;
    node->list = bk_parse_braced(parser, &options);
}

static void parse_while(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_condition(parser);
    node->body = parse_guarded_block(parser);
}

static void parse_repeat(bk_parser *parser, bk_node *node) {
    if (bk_sees(parser, BK_TOKEN_OPEN_BRACE)) {
        bk_fail_expected(parser, "a count", "`loop { }` repeats for ever");
    }
    node->a = parse_value_on_line(parser, "a count");
    node->body = bk_parse_block(parser);
}

static void parse_for(bk_parser *parser, bk_node *node) {
    bk_position keyword = node->at;
    if (!bk_is_word(parser->token.kind) || parser->next.kind == BK_TOKEN_ASSIGN) {
        bk_fail_expected(parser, "`NAME in`", "write `for i in 0..<10 { }`");
    }
    bk_parse_variable_name(parser, node, "a variable's name");
    node->at = keyword;
    bk_expect(parser, BK_KEYWORD_IN, "`in`");
    node->a = bk_parse_range_or_expression(parser);
    node->body = bk_parse_block(parser);
}

static void parse_optional_value(bk_parser *parser, bk_node *node) {
    if (!ends_here(&parser->token)) node->a = bk_parse_expression(parser);
}

static void parse_return(bk_parser *parser, bk_node *node) {
    parse_optional_value(parser, node);
    if (node->a) node->a = with_timeout(parser, node->a);
}

static void parse_become(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_act_call(parser);
}

static void parse_defer(bk_parser *parser, bk_node *node) {
    node->body = parse_body_on_line(parser);
}

static void parse_name_and_arguments(bk_parser *parser, bk_node *node) {
    bk_parse_reference(parser, node, "a name");
    node->list = bk_parse_parenthesised(parser, bk_parse_argument);
}

static void parse_send(bk_parser *parser, bk_node *node) {
    const bk_node *message = parse_value_on_line(parser, "a message");
    if (message->kind == BK_NODE_CALL) {
        node->list = message->list;
        message = message->a;
    }
    if (message->kind != BK_NODE_NAME && message->kind != BK_NODE_MEMBER) {
        bk_parse_fail(parser, message->at, "expected a message",
                      "write `send name(...)` or `send actor.name(...)`");
        message = bk_missing_node(parser);
    }
    node->name = message->name;
    node->name_start = message->name_start;
    node->at = message->at;
    node->a = message->a;
}

static void parse_just_condition(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_condition(parser);
}

static void parse_claim(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_condition(parser);
    bk_fail_if_decimal_comma(parser);
    if (bk_accept_on_line(parser, BK_TOKEN_COMMA)) {
        node->b = bk_parse_text(parser, "a reason, in quotes");
    }
}

bk_node *bk_parse_claim(bk_parser *parser, bk_node_kind kind) {
    bk_node *node = bk_begin_keyword(parser, kind);
    parse_claim(parser, node);
    return bk_end_node(parser, node);
}

static void parse_print(bk_parser *parser, bk_node *node) {
    bk_append_node(parser->sources, &node->list, parse_value_on_line(parser, "a value to print"));
    while (bk_accept_on_line(parser, BK_TOKEN_COMMA) && !bk_sees(parser, BK_TOKEN_CLOSE_BRACE)) {
        bk_append_node(parser->sources, &node->list, bk_parse_expression(parser));
    }
}

static void parse_wait(bk_parser *parser, bk_node *node) {
    if (ends_here(&parser->next) && bk_accept_on_line(parser, BK_KEYWORD_FOREVER)) return;
    if (bk_sees(parser, BK_KEYWORD_UNTIL) && bk_continues(parser)) {
        bk_fail_expected(parser, "a number of frames", "`until` waits by itself: leave out `wait`");
    }
    node->a = parse_value_on_line(parser, "a number of frames, or `forever`,");
}

static void parse_until(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_condition(parser);
    parse_timeout(parser, node);
}

static void parse_await(bk_parser *parser, bk_node *node) {
    if (parser->next.kind == BK_TOKEN_DOT && bk_is_name(parser->token.kind)) {
        node->type = bk_parse_name_node(parser);
        bk_advance(parser);
    }
    bk_parse_name(parser, node, "the name of a message");
    node->list = bk_parse_parenthesised(parser, bk_parse_name_node);
    if (bk_accept_on_line(parser, BK_KEYWORD_IF)) node->a = bk_parse_condition(parser);
    parse_timeout(parser, node);
    if (bk_sees(parser, BK_KEYWORD_IF) && bk_continues(parser)) {
        bk_fail_expected(parser, "the end of the line",
                         "the order is `await hit(d) if d > 3 timeout 2s`");
    } else if (bk_sees(parser, BK_TOKEN_NAME) && bk_continues(parser)) {
        bk_fail_expected(parser, "the end of the line", "a condition is written with `if`");
    } else if (bk_sees(parser, BK_TOKEN_OPEN_BRACE) && bk_continues(parser)) {
        bk_fail_expected(parser, "the end of the line",
                         "`await` has no block: the lines after it run once the message has come");
    }
}

static void parse_with(bk_parser *parser, bk_node *node) {
    do {
        bk_append_node(parser->sources, &node->list, bk_parse_act_call(parser));
    } while (bk_accept(parser, BK_TOKEN_COMMA) && !bk_sees(parser, BK_TOKEN_OPEN_BRACE));
    node->body = bk_parse_block(parser);
}

static void parse_start(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_act_call(parser);
    if (!bk_accept_on_line(parser, BK_KEYWORD_ON)) {
        bk_fail_expected(parser, "`on` and a track",
                         "declare one with `track NAME`, or use `with`");
    }
    bk_parse_name(parser, node, "the name of a track");
    if (bk_accept_on_line(parser, BK_KEYWORD_NEXT)) {
        bk_expect(parser, BK_KEYWORD_FRAME, "`frame`");
        node->flags = BK_FLAG_NEXT_FRAME;
    }
}

/* What must follow a keyword for it to start its statement, rather than be a name. */
typedef enum follower { ANYTHING, WORD, BRACE, VALUE } follower;

typedef struct statement_rule {
    bk_node_kind kind;
    follower follower;
    void (*parse_rest)(bk_parser *parser, bk_node *node);
} statement_rule;

static const statement_rule rules[BK_TOKEN_KIND_COUNT] = {
    [BK_KEYWORD_LET] = {BK_NODE_LOCAL, ANYTHING, parse_local},
    [BK_KEYWORD_VAR] = {BK_NODE_LOCAL, ANYTHING, parse_var},
    [BK_KEYWORD_IF] = {BK_NODE_IF, ANYTHING, parse_if},
    [BK_KEYWORD_MATCH] = {BK_NODE_MATCH, ANYTHING, parse_match},
    [BK_KEYWORD_CHOOSE] = {BK_NODE_CHOOSE, ANYTHING, parse_choose},
    [BK_KEYWORD_LOOP] = {BK_NODE_LOOP, ANYTHING, bk_parse_just_block},
    [BK_KEYWORD_WHILE] = {BK_NODE_WHILE, ANYTHING, parse_while},
    [BK_KEYWORD_FOR] = {BK_NODE_FOR, ANYTHING, parse_for},
    [BK_KEYWORD_BREAK] = {BK_NODE_BREAK, ANYTHING, NULL},
    [BK_KEYWORD_CONTINUE] = {BK_NODE_CONTINUE, ANYTHING, NULL},
    [BK_KEYWORD_RETURN] = {BK_NODE_RETURN, ANYTHING, parse_return},
    [BK_KEYWORD_BECOME] = {BK_NODE_BECOME, ANYTHING, parse_become},
    [BK_KEYWORD_DEFER] = {BK_NODE_DEFER, ANYTHING, parse_defer},
    [BK_KEYWORD_EMIT] = {BK_NODE_EMIT, ANYTHING, parse_name_and_arguments},
    [BK_KEYWORD_SEND] = {BK_NODE_SEND, ANYTHING, parse_send},
    [BK_KEYWORD_FINISH] = {BK_NODE_FINISH, ANYTHING, bk_parse_just_name},
    [BK_KEYWORD_UNTIL] = {BK_NODE_UNTIL, ANYTHING, parse_until},
    [BK_KEYWORD_AWAIT] = {BK_NODE_AWAIT, ANYTHING, parse_await},
    [BK_KEYWORD_FIRE] = {BK_NODE_FIRE, WORD, bk_parse_shot},
    [BK_KEYWORD_WITH] = {BK_NODE_WITH, WORD, parse_with},
    [BK_KEYWORD_START] = {BK_NODE_START, WORD, parse_start},
    [BK_KEYWORD_STOP] = {BK_NODE_STOP, WORD, bk_parse_just_name},
    [BK_KEYWORD_PREMISE] = {BK_NODE_PREMISE, WORD, parse_just_condition},
    [BK_KEYWORD_RACE] = {BK_NODE_RACE, BRACE, parse_tracks},
    [BK_KEYWORD_ALL] = {BK_NODE_ALL, BRACE, parse_tracks},
    [BK_KEYWORD_MUST_END] = {BK_NODE_MUST_END, BRACE, bk_parse_just_block},
    [BK_KEYWORD_COSMETIC] = {BK_NODE_COSMETIC, BRACE, bk_parse_just_block},
    [BK_KEYWORD_WAIT] = {BK_NODE_WAIT, VALUE, parse_wait},
    [BK_KEYWORD_REPEAT] = {BK_NODE_REPEAT, VALUE, parse_repeat},
    [BK_KEYWORD_DESPAWN] = {BK_NODE_DESPAWN, VALUE, parse_optional_value},
    [BK_KEYWORD_ASSERT] = {BK_NODE_ASSERT, VALUE, parse_claim},
    [BK_KEYWORD_ASSUME] = {BK_NODE_ASSUME, VALUE, parse_just_condition},
    [BK_KEYWORD_PRINT] = {BK_NODE_PRINT, VALUE, parse_print},
};

/* Whether what follows the keyword shows it to be a variable or a function. */
static bool is_used_as_name(const bk_parser *parser) {
    const bk_token *next = &parser->next;
    if (next->starts_line) return false;
    switch (next->kind) {
    case BK_TOKEN_ASSIGN:
    case BK_TOKEN_DOT: return true;
    case BK_TOKEN_OPEN_BRACKET: return next->start == parser->token.end;
    case BK_TOKEN_OPEN_PAREN: return *parser->lexer.next == ')';
    default: return false;
    }
}

static bool starts_statement(const bk_parser *parser, const statement_rule *rule) {
    switch (rule->follower) {
    case WORD: return bk_is_word(parser->next.kind) && !parser->next.starts_line;
    case BRACE: return parser->next.kind == BK_TOKEN_OPEN_BRACE;
    case VALUE: return !is_used_as_name(parser);
    default: return rule->kind >= BK_NODE_BLOCK; /* the table's gaps are zero */
    }
}

static void fail_if_misspelt(bk_parser *parser, const bk_token *first) {
    bk_token_kind keywords[BK_TOKEN_KIND_COUNT] = {BK_KEYWORD_SPAWN, BK_KEYWORD_ELSE};
    size_t count = 2;
    for (int word = BK_TOKEN_NAME; word < BK_TOKEN_KIND_COUNT; word++) {
        if (rules[word].kind >= BK_NODE_BLOCK) keywords[count++] = (bk_token_kind)word;
    }
    bk_fail_if_misspelt(parser, first, keywords);
}

static bk_node *parse_assignment_or_call(bk_parser *parser) {
    bk_token first = parser->token;
    bk_node *node = bk_begin_node(parser, BK_NODE_EXPRESSION);
    node->a = with_timeout(parser, bk_parse_expression(parser));
    if (bk_sees(parser, BK_TOKEN_ASSIGN) && bk_continues(parser)) {
        node->kind = BK_NODE_ASSIGN;
        node->op = parser->token.op;
        node->at = parser->token.at;
        bk_advance(parser);
        if (bk_sees(parser, BK_KEYWORD_RACE) && parser->next.kind == BK_TOKEN_OPEN_BRACE) {
            bk_fail_expected(parser, "a value", "only `let` and `var` take a race's winner");
        }
        node->b = with_timeout(parser, bk_parse_expression(parser));
    } else if (!ends_here(&parser->token) && !bk_sees(parser, BK_TOKEN_ERROR)) {
        if (first.kind == BK_KEYWORD_TIMEOUT)
            bk_parse_fail(parser, first.at, "a statement cannot start with `timeout`",
                          "write `swing() timeout 2s`, or `race { { ... }; wait 2s }` for a block");
        if (first.kind == BK_KEYWORD_PRIVATE)
            bk_parse_fail(parser, first.at, "a local cannot be `private`",
                          "only its own block sees it anyway");
        fail_if_misspelt(parser, &first);
    }
    return bk_end_node(parser, node);
}

static bk_node *parse_statement(bk_parser *parser) {
    const statement_rule *rule = &rules[parser->token.kind];
    if (starts_statement(parser, rule)) {
        bk_node *node = bk_begin_keyword(parser, rule->kind);
        if (rule->parse_rest) rule->parse_rest(parser, node);
        return bk_end_node(parser, node);
    }
    if (bk_sees(parser, BK_TOKEN_OPEN_BRACE)) return bk_parse_block(parser);
    if (bk_sees(parser, BK_KEYWORD_CONST)) {
        bk_fail_expected(parser, "a statement", "inside a function, write `let`");
    } else if (bk_sees(parser, BK_KEYWORD_ELSE)) {
        bk_parse_fail(parser, parser->token.at, "this `else` follows no `if` or `timeout`", NULL);
    }
    return parse_assignment_or_call(parser);
}
