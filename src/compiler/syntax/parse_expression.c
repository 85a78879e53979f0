/* Expressions and types. */
#include "compiler/syntax/parser.h"

#include <string.h>

typedef enum precedence {
    NO_OPERATOR,
    CONDITIONAL,
    OR,
    AND,
    NOT,
    COMPARISON,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    PREFIX
} precedence;

static bk_node *parse_from(bk_parser *parser, precedence loosest);

static bk_node *parse_nested(bk_parser *parser, precedence loosest) {
    bk_nest(parser);
    bk_node *node = parse_from(parser, loosest);
    parser->depth--;
    return node;
}

/* A node with `left` as its first operand, which puts all that is in `left` a level deeper. */
static bk_node *wrap(bk_parser *parser, bk_node_kind kind, bk_node *left, uint32_t start) {
    parser->deepest++;
    bk_check_nesting(parser);
    bk_node *node = bk_begin_node(parser, kind);
    node->a = left;
    node->start = start;
    return node;
}

static void open_bracket(bk_parser *parser) {
    parser->brackets++;
    bk_advance(parser);
}

static void close_bracket(bk_parser *parser, bk_token_kind kind, const char *what) {
    if (!bk_sees(parser, kind)) bk_fail_expected(parser, what, NULL);
    parser->brackets--;
    bk_advance(parser);
}

bk_node *bk_parse_argument(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_ARGUMENT);
    if (bk_is_word(parser->token.kind) && parser->next.kind == BK_TOKEN_COLON) {
        bk_parse_word(parser, node, "a name");
        bk_advance(parser);
    }
    node->a = bk_parse_expression(parser);
    return bk_end_node(parser, node);
}

static bk_node *parse_array(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_ARRAY);
    open_bracket(parser);
    while (!bk_sees(parser, BK_TOKEN_CLOSE_BRACKET)) {
        bk_node *element = parse_nested(parser, CONDITIONAL);
        if (node->list.count == 0 && bk_accept(parser, BK_TOKEN_SEMICOLON)) {
            node->kind = BK_NODE_FILLED;
            node->a = element;
            node->b = parse_nested(parser, CONDITIONAL);
            break;
        }
        bk_append_node(parser->sources, &node->list, element);
        if (!bk_accept(parser, BK_TOKEN_COMMA)) break;
    }
    close_bracket(parser, BK_TOKEN_CLOSE_BRACKET, node->a ? "`]`" : "`,` or `]`");
    return bk_end_node(parser, node);
}

static bk_node *parse_group(bk_parser *parser) {
    open_bracket(parser);
    bk_node *node = parse_nested(parser, CONDITIONAL);
    if (bk_sees(parser, BK_TOKEN_COMMA)) {
        bk_fail_expected(parser, "`)`",
                         "a vector is written `vec2(x, y)`; `print` and `assert` take no brackets");
    }
    close_bracket(parser, BK_TOKEN_CLOSE_PAREN, "`)`");
    return node;
}

static bk_node *parse_spawn(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_SPAWN);
    if (bk_accept(parser, BK_KEYWORD_TRY)) node->flags = BK_FLAG_TRY;
    bk_expect(parser, BK_KEYWORD_SPAWN, "`spawn`");
    bk_parse_reference(parser, node, "the name of an actor");
    node->list = bk_parse_parenthesised(parser, bk_parse_argument);
    return bk_end_node(parser, node);
}

static bk_node *parse_literal(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, parser->token.literal);
    node->value = parser->token.value;
    node->name = parser->token.name;
    bk_advance(parser);
    return node;
}

static bk_node *parse_bool(bk_parser *parser) {
    bool value = bk_sees(parser, BK_KEYWORD_TRUE);
    bk_node *node = bk_begin_keyword(parser, BK_NODE_BOOL);
    node->value = value;
    return node;
}

static bk_node *parse_reference(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_NAME);
    bk_parse_reference(parser, node, "a name");
    return node;
}

static bk_node *parse_postfix(bk_parser *parser);

void bk_parse_shot(bk_parser *parser, bk_node *node) {
    if (!bk_is_name(parser->token.kind) ||
        (parser->next.kind != BK_TOKEN_OPEN_BRACKET && parser->next.kind != BK_TOKEN_DOT)) {
        bk_parse_reference(parser, node, "a name");
        node->list = bk_parse_parenthesised(parser, bk_parse_argument);
        return;
    }
    bk_node *kind = parse_postfix(parser);
    if (kind->kind == BK_NODE_CALL) {
        node->list = kind->list;
        kind = kind->a;
    }
    node->at = kind->at;
    node->name = kind->kind == BK_NODE_NAME ? kind->name : NULL;
    node->name_start = kind->name_start;
    node->a = kind->kind == BK_NODE_NAME ? NULL : kind;
}

/* `fire (KIND)(...)` reads as a call of a call, which could mean nothing else. */
static void recognise_fire(bk_node *call) {
    const bk_node *inner = call->a;
    if (inner->kind != BK_NODE_CALL || inner->a->kind != BK_NODE_NAME || !inner->a->name ||
        strcmp(inner->a->name, "fire") != 0 || inner->list.count != 1 || inner->list.items[0]->name)
        return;
    call->kind = BK_NODE_FIRE;
    call->a = inner->list.items[0]->a;
}

static bk_node *parse_primary(bk_parser *parser) {
    if (bk_sees(parser, BK_KEYWORD_FIRE) && parser->next.kind == BK_TOKEN_NAME &&
        !parser->next.starts_line) {
        bk_node *node = bk_begin_keyword(parser, BK_NODE_FIRE);
        bk_nest(parser);
        bk_parse_shot(parser, node);
        parser->depth--;
        return bk_end_node(parser, node);
    }
    if (bk_is_name(parser->token.kind)) return parse_reference(parser);
    switch (parser->token.kind) {
    case BK_TOKEN_LITERAL: return parse_literal(parser);
    case BK_TOKEN_OPEN_PAREN: return parse_group(parser);
    case BK_TOKEN_OPEN_BRACKET: return parse_array(parser);
    case BK_KEYWORD_TRUE:
    case BK_KEYWORD_FALSE: return parse_bool(parser);
    case BK_KEYWORD_NONE: return bk_begin_keyword(parser, BK_NODE_NONE);
    case BK_KEYWORD_SELF: return bk_begin_keyword(parser, BK_NODE_SELF);
    case BK_KEYWORD_SUPER: return bk_begin_keyword(parser, BK_NODE_SUPER);
    case BK_KEYWORD_TRY:
    case BK_KEYWORD_SPAWN: return parse_spawn(parser);
    case BK_KEYWORD_IF: bk_fail_expected(parser, "a value", "write `condition ? a : b`"); break;
    default:
        bk_fail_expected(
            parser, parser->token.start == parser->item_start ? "a statement" : "a value", NULL);
    }
    return bk_missing_node(parser);
}

static bk_node *parse_postfix(bk_parser *parser) {
    uint32_t start = parser->token.start;
    bk_node *node = parse_primary(parser);
    while (bk_continues(parser)) {
        if (bk_sees(parser, BK_TOKEN_DOT)) {
            node = wrap(parser, BK_NODE_MEMBER, node, start);
            bk_advance(parser);
            bk_parse_word(parser, node, "a name");
        } else if (bk_sees(parser, BK_TOKEN_OPEN_PAREN)) {
            node = wrap(parser, BK_NODE_CALL, node, start);
            node->at = node->a->at;
            node->list = bk_parse_parenthesised(parser, bk_parse_argument);
            recognise_fire(node);
        } else if (bk_sees(parser, BK_TOKEN_OPEN_BRACKET)) {
            node = wrap(parser, BK_NODE_INDEX, node, start);
            open_bracket(parser);
            node->b = parse_nested(parser, CONDITIONAL);
            close_bracket(parser, BK_TOKEN_CLOSE_BRACKET, "`]`");
        } else {
            break;
        }
        bk_end_node(parser, node);
    }
    return node;
}

static bk_node *parse_prefix(bk_parser *parser) {
    bk_operator op = bk_sees(parser, BK_TOKEN_OPERATOR) ? parser->token.op : BK_OPERATOR_NONE;
    if (op == BK_OPERATOR_SUB) op = BK_OPERATOR_NEGATE;
    if (bk_sees(parser, BK_KEYWORD_NOT)) op = BK_OPERATOR_NOT;
    if (op != BK_OPERATOR_NEGATE && op != BK_OPERATOR_BIT_NOT && op != BK_OPERATOR_NOT) {
        return parse_postfix(parser);
    }
    bk_node *node = bk_begin_keyword(parser, BK_NODE_UNARY);
    node->op = op;
    node->a = parse_nested(parser, op == BK_OPERATOR_NOT ? NOT : PREFIX);
    return bk_end_node(parser, node);
}

static precedence precedence_of(const bk_token *token) {
    static const precedence table[BK_OPERATOR_BIT_NOT + 1] = {
        [BK_OPERATOR_EQ] = COMPARISON,   [BK_OPERATOR_NE] = COMPARISON,
        [BK_OPERATOR_LT] = COMPARISON,   [BK_OPERATOR_LE] = COMPARISON,
        [BK_OPERATOR_GT] = COMPARISON,   [BK_OPERATOR_GE] = COMPARISON,
        [BK_OPERATOR_BIT_OR] = BIT_OR,   [BK_OPERATOR_BIT_XOR] = BIT_XOR,
        [BK_OPERATOR_BIT_AND] = BIT_AND, [BK_OPERATOR_SHL] = SHIFT,
        [BK_OPERATOR_SHR] = SHIFT,       [BK_OPERATOR_ADD] = SUM,
        [BK_OPERATOR_SUB] = SUM,         [BK_OPERATOR_MUL] = PRODUCT,
        [BK_OPERATOR_DIV] = PRODUCT,     [BK_OPERATOR_MOD] = PRODUCT};
    switch (token->kind) {
    case BK_TOKEN_OPERATOR: return table[token->op];
    case BK_TOKEN_QUESTION: return CONDITIONAL;
    case BK_KEYWORD_OR: return OR;
    case BK_KEYWORD_AND: return AND;
    case BK_KEYWORD_IS: return COMPARISON;
    default: return NO_OPERATOR;
    }
}

/* Makes `node`, which has its left operand, what the next operator says. */
static void parse_infix(bk_parser *parser, bk_node *node, precedence level) {
    if (bk_accept(parser, BK_KEYWORD_IS)) {
        node->kind = BK_NODE_IS;
        if (bk_sees(parser, BK_KEYWORD_NOT) || bk_sees(parser, BK_KEYWORD_NONE)) {
            bk_fail_expected(parser, "a case or a kind", "write `not a is B`, or `a == none`");
        }
        bk_node *name = parse_reference(parser);
        node->name = name->name;
        node->name_start = name->name_start;
        node->at = name->at;
    } else if (bk_accept(parser, BK_TOKEN_QUESTION)) {
        node->kind = BK_NODE_CONDITIONAL;
        node->b = parse_nested(parser, CONDITIONAL);
        bk_expect(parser, BK_TOKEN_COLON, "`:`");
        node->c = parse_nested(parser, CONDITIONAL);
    } else {
        node->op = parser->token.op;
        if (level == OR) node->op = BK_OPERATOR_OR;
        if (level == AND) node->op = BK_OPERATOR_AND;
        bk_advance(parser);
        node->b = parse_nested(parser, (precedence)(level + 1));
    }
    bk_end_node(parser, node);
}

static bk_node *parse_from(bk_parser *parser, precedence loosest) {
    uint32_t start = parser->token.start;
    uint32_t deepest_outside = parser->deepest;
    parser->deepest = parser->depth;
    bk_node *node = parse_prefix(parser);
    for (precedence before = NO_OPERATOR; bk_continues(parser);) {
        precedence level = precedence_of(&parser->token);
        if (level < loosest) break;
        if (level == COMPARISON && before == COMPARISON) {
            bk_parse_fail(parser, parser->token.at, "comparisons cannot be chained",
                          "write `a < b and b < c`");
        }
        node = wrap(parser, BK_NODE_BINARY, node, start);
        parse_infix(parser, node, level);
        before = level;
    }
    if (parser->deepest < deepest_outside) parser->deepest = deepest_outside;
    return node;
}

bk_node *bk_parse_expression(bk_parser *parser) {
    return parse_from(parser, CONDITIONAL);
}

bk_node *bk_parse_condition(bk_parser *parser) {
    if (!bk_continues(parser)) bk_fail_expected(parser, "a condition", NULL);
    bk_node *node = bk_parse_expression(parser);
    if (bk_sees(parser, BK_TOKEN_ASSIGN) && parser->token.op == BK_OPERATOR_NONE) {
        bk_parse_fail(parser, parser->token.at, "`=` assigns, and cannot be part of a condition",
                      "write `==` to compare");
    }
    return node;
}

static bk_node *parse_range_from(bk_parser *parser, precedence loosest) {
    uint32_t start = parser->token.start;
    bk_node *low = parse_from(parser, loosest);
    bool exclusive = bk_sees(parser, BK_TOKEN_RANGE_BELOW);
    if (!bk_continues(parser) || (!exclusive && !bk_sees(parser, BK_TOKEN_RANGE))) return low;
    bk_node *node = bk_begin_keyword(parser, BK_NODE_RANGE);
    node->start = start;
    node->flags = exclusive ? BK_FLAG_EXCLUSIVE : 0;
    node->a = low;
    node->b = parse_from(parser, BIT_OR);
    return bk_end_node(parser, node);
}

bk_node *bk_parse_range_or_expression(bk_parser *parser) {
    return parse_range_from(parser, CONDITIONAL);
}

bk_node *bk_parse_act_call(bk_parser *parser) {
    if (!bk_is_word(parser->token.kind)) bk_fail_expected(parser, "a call of an act", NULL);
    bk_node *node = bk_parse_expression(parser);
    if (node->kind != BK_NODE_CALL && !parser->failed) {
        bk_parse_fail(parser, node->at, "expected a call of an act",
                      node->kind == BK_NODE_NAME
                          ? bk_format(parser->sources, "write `%s()`", node->name)
                          : NULL);
    }
    if (node->kind == BK_NODE_CALL) return node;
    bk_node *call = bk_missing_node(parser);
    *call = (bk_node){
        .kind = BK_NODE_CALL, .at = node->at, .start = node->start, .end = node->end, .a = node};
    return call;
}

bk_node *bk_parse_text(bk_parser *parser, const char *what) {
    if (!bk_sees(parser, BK_TOKEN_LITERAL) || parser->token.literal != BK_NODE_TEXT) {
        bk_fail_expected(parser, what, NULL);
    }
    return parse_primary(parser);
}

static bk_node *parse_array_type(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_ARRAY_TYPE);
    open_bracket(parser);
    bk_nest(parser);
    node->a = bk_parse_type(parser);
    if (bk_accept(parser, BK_TOKEN_SEMICOLON)) node->b = bk_parse_expression(parser);
    parser->depth--;
    close_bracket(parser, BK_TOKEN_CLOSE_BRACKET, node->b ? "`]`" : "`;` or `]`");
    return bk_end_node(parser, node);
}

bk_node *bk_parse_type(bk_parser *parser) {
    if (bk_sees(parser, BK_TOKEN_OPEN_BRACKET)) return parse_array_type(parser);
    if (bk_sees(parser, BK_KEYWORD_ACT) || bk_sees(parser, BK_KEYWORD_FN)) {
        bk_node *node = bk_begin_node(parser, BK_NODE_NAME);
        bk_parse_word(parser, node, "a type");
        return node;
    }
    if (bk_sees(parser, BK_TOKEN_ASSIGN)) {
        bk_fail_expected(parser, "a type", "leave out the `:` to take the type from the value");
    }
    bk_node *node = parse_range_from(parser, BIT_OR);
    if (node->kind == BK_NODE_RANGE) {
        if (bk_accept_on_line(parser, BK_KEYWORD_SATURATING)) node->flags |= BK_FLAG_SATURATING;
        return bk_end_node(parser, node);
    }
    if (node->kind != BK_NODE_NAME) {
        bk_parse_fail(parser, node->at, "expected a type, such as `int`, `0..100` or `[num; 4]`",
                      node->kind == BK_NODE_INDEX ? "an array's type is written `[type; length]`"
                                                  : "a value goes after `=`");
        return bk_missing_node(parser);
    }
    return node;
}
