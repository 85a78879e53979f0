/* What `extend` does to an enum's cases and a kind's base. The results go in the compiler's map, so
 * that the syntax tree stays as it was written. kinds.c gathers the members that `extend` adds. */
#include "compiler/declare/declarations.h"
#include "compiler/syntax/syntax.h"

#include <string.h>

bk_nodes bk_cases_of(const bk_compiler *c, const bk_node *enumeration) {
    const bk_nodes *extended = bk_map_get(c, BK_EXTENDED_CASES, 0, (uintptr_t)enumeration);
    return extended ? *extended : enumeration->list;
}

const bk_node *bk_base_of(const bk_compiler *c, const bk_node *actor) {
    const bk_node *given = bk_map_get(c, BK_EXTENDED_BASE, 0, (uintptr_t)actor);
    return given ? given : actor->a;
}

/* How near a declaration is to an extension that may name it, as in bk_lookup; 0 if it cannot. */
static int nearness(const bk_compiler *c, const bk_node *extension, const bk_node *node) {
    enum { UNSEEN, IN_LIBRARY, SHARED, IN_FILE };
    const bk_source_file *file = &c->sources->files[node->at.file];
    const char *dot = strchr(extension->name, '.');
    if (!dot && node->name != extension->name) return UNSEEN;
    if (!dot && node->at.file == extension->at.file) return IN_FILE;
    if (node->flags & BK_FLAG_PRIVATE) return UNSEEN;
    if (dot) {
        const bk_file_alias *alias = bk_find_alias(c->sources, extension->at.file, extension->name,
                                                   (size_t)(dot - extension->name));
        return alias && alias->file == node->at.file && !strcmp(node->name, dot + 1) ? IN_FILE
                                                                                     : UNSEEN;
    }
    if (file->standard == bk_is_standard(c, extension)) return file->apart ? UNSEEN : SHARED;
    return file->standard ? IN_LIBRARY : UNSEEN;
}

/* The enum or kind that an extension names. A script's own hides the standard library's. */
static const bk_node *find_extended(const bk_compiler *c, const bk_node *extension,
                                    bk_node_kind kind) {
    bk_suggestion suggestion = {.wanted = extension->name};
    const bk_node *found = NULL;
    int nearest = 0;
    for (uint32_t i = 0; i < c->declarations.count; i++) {
        const bk_node *node = c->declarations.items[i];
        if (node->kind != kind || node->flags & BK_FLAG_EXTENSION) continue;
        if (node->name != extension->name) bk_suggest(&suggestion, node->name);
        int how_near = nearness(c, extension, node);
        if (how_near <= nearest) continue;
        nearest = how_near;
        found = node;
    }
    if (!found) {
        bk_error(c->sources, BK_E_UNKNOWN_NAME, extension->at,
                 bk_suggestion_hint(c->sources, &suggestion), "there is no %s `%s` to extend",
                 kind == BK_NODE_ENUM ? "enum" : "actor or bullet", extension->name);
    }
    return found;
}

static void append_all(bk_compiler *c, bk_nodes *list, bk_nodes more) {
    for (uint32_t i = 0; i < more.count; i++) BK_ADD(c, *list) = more.items[i];
}

static void add_cases(bk_compiler *c, const bk_node *extension) {
    const bk_node *target = find_extended(c, extension, BK_NODE_ENUM);
    if (!target) return;
    bk_index_name(c, extension, target, NULL);
    void **cases = bk_map_slot(c, BK_EXTENDED_CASES, 0, (uintptr_t)target);
    if (!*cases) {
        *cases = BK_NEW(c, bk_nodes);
        append_all(c, *cases, target->list);
    }
    append_all(c, *cases, extension->list);
}

static void give_base(bk_compiler *c, const bk_node *extension) {
    const bk_node *target = find_extended(c, extension, BK_NODE_ACTOR);
    if (!target) return;
    const bk_node *base = bk_base_of(c, target);
    if (base && base->name != extension->a->name) {
        bk_error(c->sources, BK_E_BAD_EXTENDS, extension->a->at, "a kind has one base",
                 "`%s` already extends `%s`", target->name, base->name);
    } else {
        *bk_map_slot(c, BK_EXTENDED_BASE, 0, (uintptr_t)target) = extension->a;
    }
}

void bk_apply_extensions(bk_compiler *c) {
    for (uint32_t i = 0; i < c->declarations.count; i++) {
        const bk_node *node = c->declarations.items[i];
        if (node->flags & BK_FLAG_EXTENSION) add_cases(c, node);
    }
    for (uint32_t i = 0; i < c->declarations.count; i++) {
        const bk_node *node = c->declarations.items[i];
        if (node->kind == BK_NODE_EXTEND && node->a) give_base(c, node);
    }
}
