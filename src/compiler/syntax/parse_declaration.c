/* Declarations, at the top of a file and as members of an actor or bullet. */
#include "compiler/syntax/parser.h"

#include <string.h>

static bk_node *parse_member(bk_parser *parser);
static bool sees_top_level(const bk_parser *parser);

static void parse_variable(bk_parser *parser, bk_node *node) {
    bk_parse_variable_name(parser, node, "a name");
    if (bk_accept_on_line(parser, BK_TOKEN_COLON)) node->type = bk_parse_type(parser);
    if (bk_accept_equals(parser)) node->a = bk_parse_expression(parser);
}

static bk_node *parse_field(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_FIELD);
    bk_parse_word(parser, node, "a name");
    if (!bk_accept(parser, BK_TOKEN_COLON)) {
        bk_fail_expected(parser, "`:` and a type", "write `name: type`, such as `damage: int`");
    }
    node->type = bk_parse_type(parser);
    if (bk_accept_equals(parser)) node->a = bk_parse_expression(parser);
    return bk_end_node(parser, node);
}

static bk_node *parse_untyped_field(bk_parser *parser) {
    bk_node *node = bk_parse_name_node(parser);
    node->kind = BK_NODE_FIELD;
    if (bk_sees(parser, BK_TOKEN_COLON)) {
        bk_fail_expected(parser, "`,` or `)`", "the event gives the types: write only the names");
    }
    return node;
}

static void parse_signature(bk_parser *parser, bk_node *node) {
    bk_parse_just_name(parser, node);
    node->list = bk_parse_parenthesised(parser, parse_field);
}

static void parse_function(bk_parser *parser, bk_node *node) {
    parse_signature(parser, node);
    if (bk_sees(parser, BK_TOKEN_COLON)) bk_fail_expected(parser, "`{`", "a result is `-> type`");
    if (bk_accept(parser, BK_TOKEN_GIVES)) node->type = bk_parse_type(parser);
    if (parser->failed || bk_sees(parser, BK_TOKEN_OPEN_BRACE) ||
        !bk_ends_statement(&parser->token)) {
        node->body = bk_parse_block(parser);
    }
}

static void parse_bot(bk_parser *parser, bk_node *node) {
    bk_parse_just_name(parser, node);
    node->body = bk_parse_block(parser);
}

static bk_node *parse_preset(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_PROPERTY);
    bk_parse_name(parser, node, "the name of a param");
    if (!bk_accept_equals(parser)) bk_fail_expected(parser, "`=`", "write `with name = value`");
    node->a = bk_parse_expression(parser);
    return bk_end_node(parser, node);
}

static void parse_test(bk_parser *parser, bk_node *node) {
    node->a = bk_parse_text(parser, "the test's name, in quotes");
    if (bk_accept(parser, BK_KEYWORD_WITH)) {
        do {
            bk_append_node(parser->sources, &node->list, parse_preset(parser));
        } while (bk_accept(parser, BK_TOKEN_COMMA) && !bk_sees(parser, BK_TOKEN_OPEN_BRACE));
    }
    node->body = bk_parse_block(parser);
}

static void parse_handler(bk_parser *parser, bk_node *node) {
    parse_signature(parser, node);
    node->body = bk_parse_block(parser);
}

static void parse_listener(bk_parser *parser, bk_node *node) {
    bk_parse_reference(parser, node, "a name");
    node->list = bk_parse_parenthesised(parser, parse_untyped_field);
    node->body = bk_parse_block(parser);
}

static void parse_track(bk_parser *parser, bk_node *node) {
    bk_parse_just_name(parser, node);
    if (bk_accept_equals(parser)) node->a = bk_parse_act_call(parser);
}

static void parse_struct(bk_parser *parser, bk_node *node) {
    static const bk_list_rule fields = {parse_field, true, bk_sees_declaration};
    bk_parse_just_name(parser, node);
    node->list = bk_parse_braced(parser, &fields);
}

static bk_node *parse_case(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_CASE);
    parse_signature(parser, node);
    return bk_end_node(parser, node);
}

/* A new type's name; or, after `extend`, that of one that exists. */
static void parse_type_name(bk_parser *parser, bk_node *node) {
    if (node->kind == BK_NODE_EXTEND || node->flags & BK_FLAG_EXTENSION) {
        bk_parse_reference(parser, node, "a name");
    } else {
        bk_parse_variable_name(parser, node, "a name");
    }
}

static void parse_enum(bk_parser *parser, bk_node *node) {
    static const bk_list_rule cases = {parse_case, true, bk_sees_declaration};
    parse_type_name(parser, node);
    node->list = bk_parse_braced(parser, &cases);
}

static bk_node *parse_property(bk_parser *parser) {
    bk_node *node = bk_begin_node(parser, BK_NODE_PROPERTY);
    bk_parse_word(parser, node, "a name");
    if (!bk_accept(parser, BK_TOKEN_COLON)) bk_fail_expected(parser, "`:`", "write `name: value`");
    node->a = bk_parse_expression(parser);
    return bk_end_node(parser, node);
}

static void parse_settings(bk_parser *parser, bk_node *node) {
    static const bk_list_rule properties = {parse_property, true, bk_sees_declaration};
    node->list = bk_parse_braced(parser, &properties);
}

static void parse_actor(bk_parser *parser, bk_node *node) {
    static const bk_list_rule members = {parse_member, true, sees_top_level};
    parse_type_name(parser, node);
    if (bk_accept(parser, BK_KEYWORD_EXTENDS)) {
        node->a = bk_begin_node(parser, BK_NODE_NAME);
        bk_parse_reference(parser, node->a, "a name");
    }
    node->list = bk_parse_braced(parser, &members);
}

static void parse_extension(bk_parser *parser, bk_node *node) {
    if (bk_is_word(parser->next.kind) && bk_accept(parser, BK_KEYWORD_ENUM)) {
        node->kind = BK_NODE_ENUM;
        node->flags = BK_FLAG_EXTENSION;
        parse_enum(parser, node);
    } else {
        parse_actor(parser, node);
    }
}

static void parse_winnable(bk_parser *parser, bk_node *node) {
    bk_expect(parser, BK_KEYWORD_WHILE, "`while`");
    node->a = bk_parse_condition(parser);
}

/* Words joined by dots, with no spaces. */
static void parse_library_name(bk_parser *parser, bk_node *node) {
    bk_position at = parser->token.at;
    uint32_t start = parser->token.start;
    do {
        bk_parse_word(parser, node, "the name of a library");
    } while (bk_accept_on_line(parser, BK_TOKEN_DOT));
    if (parser->failed) return;
    node->name = bk_intern(parser->sources, parser->lexer.text + start, parser->last_end - start);
    node->name_start = start;
    node->at = at;
    if (strpbrk(node->name, " \t\f\n/"))
        bk_parse_fail(parser, at, "a library's name cannot hold a space or a comment",
                      "write it as in `use battle.phases`");
}

static void parse_use(bk_parser *parser, bk_node *node) {
    if (bk_is_word(parser->token.kind) && bk_continues(parser)) {
        parse_library_name(parser, node);
        if (bk_sees(parser, BK_KEYWORD_AS) && bk_continues(parser)) {
            bk_parse_fail(parser, parser->token.at, "only a file of your own can be given a name",
                          "your own names already hide the library's");
        }
        return;
    }
    node->a = bk_parse_text(parser, "a library's name, or a path in quotes");
    if (bk_accept_on_line(parser, BK_KEYWORD_AS)) bk_parse_just_name(parser, node);
    node->at = node->a->at;
}

typedef enum place { TOP_LEVEL = 1, MEMBER = 2, ANYWHERE = TOP_LEVEL | MEMBER } place;

typedef struct declaration_rule {
    bk_node_kind kind;
    place places;
    uint32_t flags;
    uint32_t modifiers; /* those that may stand before it */
    void (*parse_rest)(bk_parser *parser, bk_node *node);
} declaration_rule;

static const declaration_rule rules[BK_TOKEN_KIND_COUNT] = {
    [BK_KEYWORD_CONST] = {BK_NODE_CONST, ANYWHERE, 0, 0, parse_variable},
    [BK_KEYWORD_VAR] = {BK_NODE_VARIABLE, ANYWHERE, 0, BK_FLAG_SAVED | BK_FLAG_COSMETIC,
                        parse_variable},
    [BK_KEYWORD_INPUT] = {BK_NODE_VARIABLE, ANYWHERE, BK_FLAG_INPUT, 0, parse_variable},
    [BK_KEYWORD_FN] = {BK_NODE_FUNCTION, ANYWHERE, 0,
                       BK_FLAG_EXTERN | BK_FLAG_COSMETIC | BK_FLAG_NATIVE, parse_function},
    [BK_KEYWORD_ACT] = {BK_NODE_FUNCTION, ANYWHERE, BK_FLAG_ACT, BK_FLAG_EXTERN, parse_function},
    [BK_KEYWORD_DRAW] = {BK_NODE_DRAW, ANYWHERE, 0, 0, bk_parse_just_block},
    [BK_KEYWORD_ASSERT] = {BK_NODE_ASSERT, ANYWHERE, 0, 0, NULL},
    [BK_KEYWORD_INVARIANT] = {BK_NODE_INVARIANT, ANYWHERE, 0, 0, NULL},
    [BK_KEYWORD_PARAM] = {BK_NODE_VARIABLE, TOP_LEVEL, BK_FLAG_PARAM, 0, parse_variable},
    [BK_KEYWORD_USE] = {BK_NODE_USE, TOP_LEVEL, 0, 0, parse_use},
    [BK_KEYWORD_SETTINGS] = {BK_NODE_SETTINGS, TOP_LEVEL, 0, 0, parse_settings},
    [BK_KEYWORD_STRUCT] = {BK_NODE_STRUCT, TOP_LEVEL, 0, 0, parse_struct},
    [BK_KEYWORD_ENUM] = {BK_NODE_ENUM, TOP_LEVEL, 0, 0, parse_enum},
    [BK_KEYWORD_EVENT] = {BK_NODE_EVENT, TOP_LEVEL, 0, 0, parse_signature},
    [BK_KEYWORD_STREAM] = {BK_NODE_STREAM, TOP_LEVEL, 0, 0, bk_parse_just_name},
    [BK_KEYWORD_BOT] = {BK_NODE_BOT, TOP_LEVEL, 0, 0, parse_bot},
    [BK_KEYWORD_TEST] = {BK_NODE_TEST, TOP_LEVEL, 0, 0, parse_test},
    [BK_KEYWORD_ACTOR] = {BK_NODE_ACTOR, TOP_LEVEL, 0, BK_FLAG_ABSTRACT | BK_FLAG_COSMETIC,
                          parse_actor},
    [BK_KEYWORD_BULLET] = {BK_NODE_ACTOR, TOP_LEVEL, BK_FLAG_BULLET, BK_FLAG_ABSTRACT, parse_actor},
    [BK_KEYWORD_EXTEND] = {BK_NODE_EXTEND, TOP_LEVEL, 0, 0, parse_extension},
    [BK_KEYWORD_WINNABLE] = {BK_NODE_WINNABLE, TOP_LEVEL, 0, 0, parse_winnable},
    [BK_KEYWORD_ON] = {BK_NODE_HANDLER, MEMBER, 0, BK_FLAG_INPUT, parse_handler},
    [BK_KEYWORD_MESSAGE] = {BK_NODE_HANDLER, MEMBER, 0, BK_FLAG_INPUT, parse_signature},
    [BK_KEYWORD_TRACK] = {BK_NODE_TRACK, MEMBER, 0, 0, parse_track},
    [BK_KEYWORD_INIT] = {BK_NODE_INIT, MEMBER, 0, 0, bk_parse_just_block},
};

static const uint32_t modifier_flags[BK_TOKEN_KIND_COUNT] = {
    [BK_KEYWORD_ABSTRACT] = BK_FLAG_ABSTRACT, [BK_KEYWORD_COSMETIC] = BK_FLAG_COSMETIC,
    [BK_KEYWORD_EXTERN] = BK_FLAG_EXTERN,     [BK_KEYWORD_NATIVE] = BK_FLAG_NATIVE,
    [BK_KEYWORD_SAVED] = BK_FLAG_SAVED,       [BK_KEYWORD_INPUT] = BK_FLAG_INPUT,
    [BK_KEYWORD_PRIVATE] = BK_FLAG_PRIVATE};

static bool has_name_next(const bk_parser *parser) {
    return bk_is_name(parser->next.kind) && !parser->next.starts_line;
}

bool bk_sees_declaration(const bk_parser *parser) {
    if (bk_sees(parser, BK_KEYWORD_ACT) || bk_sees(parser, BK_KEYWORD_FN))
        return has_name_next(parser);
    if (bk_sees(parser, BK_KEYWORD_ON)) return has_name_next(parser);
    return sees_top_level(parser);
}

/* Only at the margin: further in, it is more likely in the wrong place than after a missing `}`. */
static bool sees_top_level(const bk_parser *parser) {
    return parser->token.at.column == 1 && has_name_next(parser) &&
           (rules[parser->token.kind].places == TOP_LEVEL || bk_sees(parser, BK_KEYWORD_ABSTRACT));
}

/* `input on hit` marks a handler, and `input on: bool` declares an input. */
static bool sees_modifier(const bk_parser *parser) {
    if (!bk_sees(parser, BK_KEYWORD_INPUT)) return modifier_flags[parser->token.kind] != 0;
    if (parser->next.kind != BK_KEYWORD_ON && parser->next.kind != BK_KEYWORD_MESSAGE) return false;
    bk_lexer ahead = parser->lexer;
    bk_token third;
    bk_read_token(&ahead, &third);
    return bk_is_word(third.kind) && !third.starts_line;
}

static const declaration_rule *rule_for(const bk_parser *parser, uint32_t modifiers) {
    static const declaration_rule listener = {BK_NODE_LISTENER, TOP_LEVEL, 0, BK_FLAG_COSMETIC,
                                              parse_listener};
    static const declaration_rule command = {BK_NODE_EVENT, TOP_LEVEL, 0, BK_FLAG_EXTERN,
                                             parse_signature};
    if (bk_sees(parser, BK_KEYWORD_ON) && modifiers & BK_FLAG_COSMETIC) return &listener;
    if (bk_sees(parser, BK_KEYWORD_DRAW) && modifiers & BK_FLAG_EXTERN) return &command;
    return &rules[parser->token.kind];
}

static bool sees_name(const bk_parser *parser, const char *name) {
    return bk_sees(parser, BK_TOKEN_NAME) && strcmp(parser->token.name, name) == 0;
}

static void fail_unknown(bk_parser *parser) {
    bk_token_kind keywords[BK_TOKEN_KIND_COUNT] = {BK_TOKEN_END};
    size_t count = 0;
    for (int word = BK_TOKEN_NAME; word < BK_TOKEN_KIND_COUNT; word++) {
        if (rules[word].places || modifier_flags[word]) keywords[count++] = (bk_token_kind)word;
    }
    const char *hint = NULL;
    if (bk_sees(parser, BK_TOKEN_CLOSE_BRACE)) {
        hint = "it closes nothing: there is one `}` too many, or a `{` is missing";
    } else if (bk_sees(parser, BK_KEYWORD_LET)) {
        hint = "outside a function, write `const` or `var`";
    } else if (parser->next.kind == BK_TOKEN_ASSIGN) {
        hint = "write `var name = value` for a variable; an actor's properties are `name: value`";
    } else if (sees_name(parser, "public")) {
        hint = "leave it out: every file sees a declaration that is not `private`";
    } else if (sees_name(parser, "timer")) {
        hint = "write `var name: timer`";
    } else if (bk_is_word(parser->token.kind)) {
        bk_fail_if_misspelt(parser, &parser->token, keywords);
        hint = "statements go inside an act, such as `act main { }`";
    }
    bk_fail_expected(parser, "a declaration", hint);
}

static void check_private(bk_parser *parser, const declaration_rule *rule, uint32_t flags) {
    bk_node_kind kind = rule->kind;
    if (flags & (BK_FLAG_INPUT | BK_FLAG_PARAM | BK_FLAG_SAVED | BK_FLAG_EXTERN) ||
        kind == BK_NODE_EVENT || kind == BK_NODE_BOT) {
        bk_parse_fail(parser, parser->token.at, "this cannot be `private`",
                      "the host knows it by name");
    } else if (kind != BK_NODE_CONST && kind != BK_NODE_VARIABLE && kind != BK_NODE_FUNCTION &&
               kind != BK_NODE_STRUCT && kind != BK_NODE_ENUM && kind != BK_NODE_ACTOR &&
               kind != BK_NODE_STREAM) {
        bk_parse_fail(parser, parser->token.at, "this cannot be `private`",
                      "a `const`, `var`, `fn`, `act`, `stream` or type can");
    }
}

static void check_placement(bk_parser *parser, const declaration_rule *rule, place here,
                            uint32_t modifiers) {
    bk_sources *sources = parser->sources;
    const bk_token *keyword = &parser->token;
    if (modifiers & BK_FLAG_PRIVATE) check_private(parser, rule, rule->flags | modifiers);
    modifiers &= ~(uint32_t)BK_FLAG_PRIVATE;
    for (int word = BK_TOKEN_NAME; modifiers && word < BK_TOKEN_KIND_COUNT; word++) {
        if (!(modifier_flags[word] & modifiers & ~rule->modifiers)) continue;
        bk_parse_fail(parser, keyword->at,
                      bk_format(sources, "`%s` cannot stand before `%s`",
                                bk_spelling((bk_token_kind)word), keyword->name),
                      NULL);
    }
    if (rule->places & here) return;
    bk_parse_fail(parser, keyword->at,
                  bk_format(sources, "this `%s` belongs %s an actor", keyword->name,
                            here == MEMBER ? "at the top level, not inside" : "inside"),
                  NULL);
}

static bk_node *parse_at(bk_parser *parser, place here) {
    uint32_t start = parser->token.start;
    uint32_t modifiers = 0;
    for (; sees_modifier(parser); bk_advance(parser))
        modifiers |= modifier_flags[parser->token.kind];
    const declaration_rule *rule = rule_for(parser, modifiers);
    if (rule->places) {
        check_placement(parser, rule, here, modifiers);
    } else {
        fail_unknown(parser);
    }
    if (parser->failed) parser->discards_item = true;
    if (!rule->parse_rest) return bk_parse_claim(parser, rule->kind);
    bk_node *node = bk_begin_keyword(parser, rule->kind);
    node->start = start;
    node->flags = rule->flags | modifiers;
    rule->parse_rest(parser, node);
    return bk_end_node(parser, node);
}

static bk_node *parse_member(bk_parser *parser) {
    bool is_property = bk_is_word(parser->token.kind) && parser->next.kind == BK_TOKEN_COLON;
    return is_property ? parse_property(parser) : parse_at(parser, MEMBER);
}

bk_node *bk_parse_declaration(bk_parser *parser) {
    return parse_at(parser, TOP_LEVEL);
}
