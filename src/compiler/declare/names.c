/* Declaring names, and looking them up from a file and a kind. */
#include "compiler/declare/declarations.h"

#include <assert.h>
#include <string.h>

const char *bk_intern_name(bk_compiler *c, const char *text) {
    return bk_intern(c->sources, text, strlen(text));
}

const char *bk_file_and_line(bk_compiler *c, bk_position at) {
    return bk_format(c->sources, "%s:%u", c->sources->files[at.file].path, at.line);
}

static bk_entity *find_in_table(const bk_compiler *c, uint32_t names, const bk_name_set *table,
                                const char *name) {
    return bk_map_get(c, names, (uintptr_t)table, (uintptr_t)name);
}

/* The part of the map for names that only one file sees: its private ones, all of them if it is
 * kept apart, and each `alias.name` that its `use`s give it. */
static uint32_t own_names(bk_namespace names, uint32_t file) {
    return names + (file + 1) * BK_NAMESPACE_COUNT;
}

/* The table that a top-level declaration goes in. */
static const bk_name_set *table_for(const bk_compiler *c, const bk_node *node) {
    return bk_is_standard(c, node) ? &c->library_names : &c->script_names;
}

static bk_entity *new_entity(bk_compiler *c, const char *name) {
    bk_entity *entity = BK_NEW(c, bk_entity);
    entity->name = name;
    entity->variable = -1;
    return entity;
}

static bool is_for_host(const bk_node *node) {
    if (node->kind == BK_NODE_EVENT) return !(node->flags & BK_FLAG_EXTERN);
    return node->kind == BK_NODE_VARIABLE &&
           node->flags & (BK_FLAG_INPUT | BK_FLAG_PARAM | BK_FLAG_SAVED);
}

/* Hosts, replays and saves go by name alone, so they could not tell the two apart. */
static void refuse_hiding_from_host(bk_compiler *c, bk_namespace names, const bk_node *node) {
    bool standard = bk_is_standard(c, node);
    const bk_entity *other =
        find_in_table(c, names, standard ? &c->script_names : &c->library_names, node->name);
    if (!other || !is_for_host(node) || !is_for_host(other->node)) return;
    const bk_node *library = standard ? node : other->node;
    bk_error(c->sources, BK_E_DUPLICATE_NAME, (standard ? other->node : node)->at,
             bk_format(c->sources, "use the one at %s, or pick another name",
                       bk_file_and_line(c, library->at)),
             "the standard library already gives the host a `%s`", node->name);
}

static bool is_named_by_host(const bk_node *node) {
    return is_for_host(node) || node->flags & BK_FLAG_EXTERN || node->kind == BK_NODE_STREAM ||
           (node->kind == BK_NODE_ACTOR && !(node->flags & BK_FLAG_COSMETIC));
}

static void report_twice(bk_compiler *c, const bk_node *node, const bk_entity *first,
                         const char *why) {
    bk_error(
        c->sources, BK_E_DUPLICATE_NAME, node->at,
        bk_format(c->sources, "the first is at %s%s", bk_file_and_line(c, first->node->at), why),
        "`%s` is declared twice", node->name);
}

static void give_own_name(bk_compiler *c, bk_namespace names, uint32_t file, const bk_kind *owner,
                          const char *name, bk_entity *entity) {
    uintptr_t scope = owner ? (uintptr_t)owner : (uintptr_t)&c->script_names;
    *bk_map_slot(c, own_names(names, file), scope, (uintptr_t)name) = entity;
    c->has_own_names[file] = true;
}

/* What a file's aliases, and the host, call a new top-level name. */
static void give_other_names(bk_compiler *c, bk_namespace names, bk_entity *entity) {
    const bk_node *node = entity->node;
    for (uint32_t i = 0; i < c->sources->alias_count && !(node->flags & BK_FLAG_PRIVATE); i++) {
        const bk_file_alias *alias = &c->sources->aliases[i];
        if (alias->file != node->at.file) continue;
        const char *name = bk_format(c->sources, "%s.%s", alias->name, node->name);
        give_own_name(c, names, alias->user, NULL, bk_intern_name(c, name), entity);
    }
    if (bk_is_standard(c, node) || !is_named_by_host(node)) return;
    void **slot = bk_map_slot(c, names, (uintptr_t)&c->host_names, (uintptr_t)node->name);
    if (*slot)
        report_twice(c, node, *slot, ", and the host knows both by name alone");
    else
        *slot = entity;
}

bk_entity *bk_declare(bk_compiler *c, bk_namespace names, bk_kind *owner, const bk_node *node) {
    bk_entity *entity = new_entity(c, node->name);
    entity->node = node;
    entity->owner = owner;
    entity->cosmetic = node->flags & BK_FLAG_COSMETIC || (owner && owner->realm == BK_REALM_LOOKS);
    uint32_t file = node->at.file;
    uintptr_t key = (uintptr_t)node->name;
    uintptr_t scope = owner ? (uintptr_t)owner : (uintptr_t)table_for(c, node);
    bool own = node->flags & BK_FLAG_PRIVATE ||
               (!owner && c->sources->files[file].apart && node->kind != BK_NODE_BOT);
    if (!owner) refuse_hiding_from_host(c, names, node);
    const bk_entity *first = bk_map_get(c, names, scope, key);
    if (own && first && first->node->at.file != file) first = NULL;
    if (!first && c->has_own_names[file])
        first =
            bk_map_get(c, own_names(names, file), owner ? scope : (uintptr_t)&c->script_names, key);
    if (first) {
        report_twice(c, node, first, "");
        return entity;
    }
    if (own)
        give_own_name(c, names, file, owner, node->name, entity);
    else
        *bk_map_slot(c, names, scope, key) = entity;
    BK_ADD(c, c->entities) = entity;
    if (!owner) give_other_names(c, names, entity);
    return entity;
}

bk_entity *bk_declare_builtin(bk_compiler *c, bk_namespace names, const char *name) {
    bk_entity *entity = new_entity(c, bk_intern_name(c, name));
    entity->resolved = true;
    *bk_map_slot(c, names, (uintptr_t)&c->builtin_names, (uintptr_t)entity->name) = entity;
    return entity;
}

bk_entity *bk_find_member(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                          const char *name) {
    bk_entity *found = NULL;
    for (; kind && !found; kind = kind->base)
        found = bk_map_get(c, names, (uintptr_t)kind, (uintptr_t)name);
    return found;
}

static bk_entity *member_seen_in(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                                 uint32_t file, const char *name) {
    bk_entity *found = NULL;
    for (const bk_kind *each = kind; each && !found && c->has_own_names[file]; each = each->base)
        found = bk_map_get(c, own_names(names, file), (uintptr_t)each, (uintptr_t)name);
    return found ? found : bk_find_member(c, names, kind, name);
}

bk_entity *bk_member_for(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                         const bk_node *node) {
    return member_seen_in(c, names, kind, node->at.file, node->name);
}

bk_name_scope bk_scope_in_file(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                               uint32_t file) {
    assert(file < c->sources->file_count);
    const bk_source_file *source = &c->sources->files[file];
    /* An imported pattern's `aim` is the built-in one, whatever the script declares. The library
     * does see the script's names, last, since a script's `extend enum` may bring them in. */
    if (source->standard || (source->imported && names == BK_NAMES_CODE))
        return (bk_name_scope){
            kind, source->standard, {&c->library_names, &c->builtin_names, &c->script_names}, file};
    return (bk_name_scope){
        kind, false, {&c->script_names, &c->library_names, &c->builtin_names}, file};
}

static bool comes_from_library(const bk_compiler *c, const bk_entity *member) {
    while (member->replaced) member = member->replaced;
    return bk_is_standard(c, member->node);
}

bk_entity *bk_lookup_in(const bk_compiler *c, bk_namespace names, const bk_name_scope *scope,
                        const char *name) {
    bk_entity *member = member_seen_in(c, names, scope->kind, scope->file, name);
    /* A member that the script adds must not capture a top-level name that the library uses, so the
     * library sees it only when it gets to the script's names. */
    if (member && (!scope->in_library || comes_from_library(c, member))) return member;
    bk_entity *own = c->has_own_names[scope->file]
                         ? find_in_table(c, own_names(names, scope->file), &c->script_names, name)
                         : NULL;
    if (own) return own;
    for (int i = 0; i < BK_MAX_SCOPE_TABLES && scope->tables[i]; i++) {
        if (member && scope->tables[i] == &c->script_names) break;
        bk_entity *found = find_in_table(c, names, scope->tables[i], name);
        if (found) return found;
    }
    return member;
}

bk_entity *bk_lookup(const bk_compiler *c, bk_namespace names, const bk_kind *kind,
                     const bk_node *node) {
    bk_name_scope scope = bk_scope_in_file(c, names, kind, node->at.file);
    return bk_lookup_in(c, names, &scope, node->name);
}
