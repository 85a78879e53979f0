/* What to tell someone whose name was not found: one spelt like it, or why it is not seen. */
#include "compiler/declare/declarations.h"
#include "compiler/source/std_files.h"
#include "compiler/syntax/syntax.h"

#include <string.h>

static bool is_top_level(const bk_compiler *c, const bk_map_entry *entry) {
    return entry->scope == (uintptr_t)&c->script_names ||
           entry->scope == (uintptr_t)&c->library_names ||
           entry->scope == (uintptr_t)&c->builtin_names;
}

void bk_suggest_names(const bk_compiler *c, bk_suggestion *suggestion, bk_namespace names,
                      const bk_kind *kind, bool members_only) {
    if (c->sources->error_count >= BK_MAX_ERRORS) return;
    /* A tie goes by name, since the order of the map depends on addresses. */
    for (uint32_t i = 0; i < c->map_size; i++) {
        const bk_map_entry *entry = &c->map[i];
        if (!entry->key || entry->names != names) continue;
        bool visible = !members_only && is_top_level(c, entry);
        for (const bk_kind *k = kind; k; k = k->base) visible |= entry->scope == (uintptr_t)k;
        if (!visible) continue;
        bk_suggestion alone = {suggestion->wanted, NULL, 0};
        bk_suggest(&alone, ((const bk_entity *)entry->value)->name);
        if (alone.best &&
            (!suggestion->best || alone.distance < suggestion->distance ||
             (alone.distance == suggestion->distance && strcmp(alone.best, suggestion->best) < 0)))
            *suggestion = alone;
    }
}

/* Whether a file has a line that starts with one of the keywords and then the name. */
static bool declares(bk_compiler *c, const bk_std_file *file, const char *const *keywords,
                     const char *name) {
    const char *text = bk_intern(c->sources, (const char *)file->text, file->length);
    for (; *keywords; keywords++) {
        const char *start = bk_format(c->sources, "\n%s %s", *keywords, name);
        for (const char *at = strstr(text, start); at; at = strstr(at + 1, start))
            if (strchr(" (:\n", at[strlen(start)])) return true;
    }
    return false;
}

const char *bk_library_hint(bk_compiler *c, bk_namespace names, const char *name) {
    static const char *const keywords[BK_NAMES_EVENT + 1][7] = {
        [BK_NAMES_VALUE] = {"const", "var", "input", "param"},
        [BK_NAMES_CODE] = {"fn", "act", "cosmetic fn", "native fn", "extern draw", "extern act"},
        [BK_NAMES_TYPE] = {"struct", "enum", "actor", "abstract actor", "cosmetic actor"},
        [BK_NAMES_EVENT] = {"event"}};
    if (names > BK_NAMES_EVENT || c->sources->error_count >= BK_MAX_ERRORS) return NULL;
    for (const bk_std_file *file = bk_std_files; file->name; file++)
        if (declares(c, file, keywords[names], name))
            return bk_format(c->sources, "it is in the standard library: add `use %s`", file->name);
    return NULL;
}

/* The hint for `alias.name`, where the alias's file has no such thing. */
static const char *missing_from_file(bk_compiler *c, uint32_t file, const char *name) {
    bk_suggestion suggestion = {name, NULL, 0};
    for (uint32_t i = 0; i < c->entities.count; i++) {
        const bk_entity *other = c->entities.items[i];
        if (other->node->at.file != file || other->owner) continue;
        if (other->node->flags & BK_FLAG_PRIVATE) continue;
        if (!strcmp(other->name, name)) return NULL; /* it is another sort of thing */
        bk_suggest(&suggestion, other->name);
    }
    const char *hint = bk_suggestion_hint(c->sources, &suggestion);
    return hint ? hint
                : bk_format(c->sources, "%s declares no `%s` at its top level",
                            c->sources->files[file].path, name);
}

const char *bk_visibility_hint(bk_compiler *c, const bk_node *node) {
    const bk_sources *sources = c->sources;
    size_t first_word = strcspn(node->name, ".");
    const bk_file_alias *alias = bk_find_alias(sources, node->at.file, node->name, first_word);
    if (alias && !node->name[first_word])
        return bk_format(c->sources, "it names a file: write `%s.NAME`", alias->name);
    const char *name = alias ? node->name + first_word + 1 : node->name;
    for (uint32_t i = 0; i < c->entities.count; i++) {
        const bk_entity *other = c->entities.items[i];
        uint32_t file = other->node->at.file;
        if (strcmp(other->name, name) != 0 || (alias ? file != alias->file : file == node->at.file))
            continue;
        if (other->node->flags & BK_FLAG_PRIVATE)
            return bk_format(c->sources, "the one at %s is `private` to its file",
                             bk_file_and_line(c, other->node->at));
        if (alias || other->owner || !sources->files[file].apart) continue;
        for (uint32_t k = 0; k < sources->alias_count; k++)
            if (sources->aliases[k].file == file && sources->aliases[k].user == node->at.file)
                return bk_format(c->sources, "write `%s.%s`", sources->aliases[k].name, name);
        return bk_format(c->sources, "%s has one: `use` it in this file too",
                         sources->files[file].path);
    }
    return alias ? missing_from_file(c, alias->file, name) : NULL;
}

bk_entity *bk_require(bk_compiler *c, bk_namespace names, const bk_kind *kind, const bk_node *node,
                      const char *what) {
    bk_entity *entity = bk_lookup(c, names, kind, node);
    if (entity) return entity;
    bk_suggestion suggestion = {node->name, NULL, 0};
    bk_suggest_names(c, &suggestion, names, kind, false);
    const char *hint = bk_visibility_hint(c, node);
    if (!hint) hint = bk_library_hint(c, names, node->name);
    bk_error(c->sources, BK_E_UNKNOWN_NAME, node->at,
             hint ? hint : bk_suggestion_hint(c->sources, &suggestion), "there is no %s named `%s`",
             what, node->name);
    return NULL;
}
