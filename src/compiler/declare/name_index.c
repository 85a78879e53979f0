/* Tells a tool's bk_name_sink what names mean. Nothing here resolves anything, so a script compiles
 * in the same way with a sink as without. */
#include "compiler/declare/tests.h"
#include "compiler/syntax/syntax.h"

#include <assert.h>
#include <string.h>

static void index_alias(const bk_compiler *c, const bk_file_alias *alias, uint32_t start) {
    bk_name_use use = {.file = alias->user,
                       .start = start,
                       .end = start + (uint32_t)strlen(alias->name),
                       .declaration = alias->use,
                       .declares = start == alias->use->name_start,
                       .function = -1};
    c->name_sink->record(c->name_sink->context, &use);
}

static void index_alias_before(const bk_compiler *c, const bk_file_alias *alias, uint32_t start) {
    const char *text = c->sources->files[alias->user].text;
    uint32_t length = (uint32_t)strlen(alias->name);
    while (start > length && strchr(". \t\n", text[start - 1])) start--;
    if (start >= length && !strncmp(text + start - length, alias->name, length))
        index_alias(c, alias, start - length);
}

void bk_index_name_in(const bk_compiler *c, const bk_node *node, bk_name_use use) {
    /* A node that the compiler made up spans no text. */
    if (!c->name_sink || !node->name || !node->end || strstr(node->name, BK_MISSING_NAME)) return;
    const char *dot = strchr(node->name, '.');
    const bk_file_alias *alias =
        dot ? bk_find_alias(c->sources, node->at.file, node->name, (size_t)(dot - node->name))
            : NULL;
    if (alias) index_alias_before(c, alias, node->name_start);
    const char *name = alias ? dot + 1 : node->name;
    size_t length = strlen(name);
    assert(!strncmp(c->sources->files[node->at.file].text + node->name_start, name, length));
    use.file = node->at.file;
    use.start = node->name_start;
    use.end = use.start + (uint32_t)length;
    use.declares = node == use.declaration;
    if (use.type == &bk_type_error) use.type = NULL;
    c->name_sink->record(c->name_sink->context, &use);
}

void bk_index_name(const bk_compiler *c, const bk_node *node, const bk_node *declaration,
                   const bk_type *type) {
    bk_index_name_in(c, node,
                     (bk_name_use){.declaration = declaration, .type = type, .function = -1});
}

const bk_type *bk_known_type(const bk_entity *entity) {
    if (!entity->kind) return entity->type;
    return entity->kind->realm == BK_REALM_BOT ? NULL : &entity->kind->handle;
}

void bk_index_entity(const bk_compiler *c, const bk_node *node, const bk_entity *entity) {
    if (entity) bk_index_name(c, node, entity->node, bk_known_type(entity));
}

void bk_index_declarations(const bk_compiler *c) {
    for (uint32_t i = 0; c->name_sink && i < c->sources->alias_count; i++)
        index_alias(c, &c->sources->aliases[i], c->sources->aliases[i].use->name_start);
    for (uint32_t i = 0; c->name_sink && i < c->entities.count; i++)
        if (!bk_is_test_bot(c->entities.items[i]->node))
            bk_index_entity(c, c->entities.items[i]->node, c->entities.items[i]);
}
