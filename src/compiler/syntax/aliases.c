/* The names that `use "f.boss" as x` gives to files. The parser must know them from a file's first
 * line, since it reads `x.helper` as one name and `y.speed` as a member. */
#include "compiler/syntax/parser.h"

#include <string.h>

bool bk_is_bulletml_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strlen(dot) == 4 && (dot[1] | 0x20) == 'x' && (dot[2] | 0x20) == 'm' &&
           (dot[3] | 0x20) == 'l';
}

const bk_file_alias *bk_find_alias(const bk_sources *sources, uint32_t user, const char *name,
                                   size_t length) {
    for (uint32_t i = 0; i < sources->alias_count; i++) {
        const bk_file_alias *alias = &sources->aliases[i];
        if (alias->user == user && !strncmp(alias->name, name, length) && !alias->name[length])
            return alias;
    }
    return NULL;
}

/* Saves most files a second pass of the lexer. */
static bool may_have_alias(const char *text) {
    for (text = strchr(text, '"'); text; text = strchr(text, '"')) {
        text += 1 + strspn(text + 1, " \t");
        if (!strncmp(text, "as", 2) || !strncmp(text, "/*", 2)) return true;
    }
    return false;
}

void bk_scan_aliases(bk_parser *parser) {
    enum { USE, PATH, AS, NAME, WINDOW };
    bk_lexer lexer = parser->lexer;
    bk_token seen[WINDOW] = {0};
    if (!may_have_alias(lexer.text)) return;
    do {
        memmove(seen, seen + 1, NAME * sizeof *seen);
        bk_read_token(&lexer, &seen[NAME]);
        if (seen[USE].kind == BK_KEYWORD_USE && seen[PATH].kind == BK_TOKEN_LITERAL &&
            seen[PATH].literal == BK_NODE_TEXT && !bk_is_bulletml_path(seen[PATH].name) &&
            seen[AS].kind == BK_KEYWORD_AS && bk_is_name(seen[NAME].kind))
            BK_PUSH(parser->sources, parser->aliases, parser->alias_count) = seen[NAME];
    } while (seen[NAME].kind != BK_TOKEN_END);
}

static bool sees_alias(const bk_parser *parser) {
    for (uint32_t i = 0; i < parser->alias_count && bk_is_name(parser->token.kind); i++)
        if (parser->aliases[i].name == parser->token.name) return true;
    return false;
}

void bk_parse_reference(bk_parser *parser, bk_node *node, const char *what) {
    bool qualified = sees_alias(parser) && parser->next.kind == BK_TOKEN_DOT;
    bk_parse_name(parser, node, what);
    if (!qualified || !bk_accept_on_line(parser, BK_TOKEN_DOT)) return;
    const bk_node alias = *node;
    bk_parse_name(parser, node, what);
    const char *whole = bk_format(parser->sources, "%s.%s", alias.name, node->name);
    node->name = bk_intern(parser->sources, whole, strlen(whole));
    node->at = alias.at;
    bk_end_node(parser, node);
}

void bk_parse_variable_name(bk_parser *parser, bk_node *node, const char *what) {
    if (sees_alias(parser))
        bk_parse_fail(
            parser, parser->token.at,
            bk_format(parser->sources, "`%s` already names a file here", parser->token.name),
            "pick another name, for this or after the `as`");
    bk_parse_name(parser, node, what);
}
