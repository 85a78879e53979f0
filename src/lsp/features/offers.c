#include "lsp/features/offers.h"

#include <string.h>

enum { MOST_ITEMS = 5000 };

/* Takes over the item. Returns whether it is now in the list. */
static bool add_item(bk_offers *offers, json_t *item, bk_nearness near) {
    const char *label = bk_json_text(item, "label");
    bool is_call = json_integer_value(json_object_get(item, "kind")) == BK_ICON_FUNCTION;
    bk_buffer key = {0};
    if (label) bk_buffer_print(&key, "%s%s", label, is_call ? "()" : "");
    bool is_new = key.length && !json_object_get(offers->items, key.text) &&
                  json_object_size(offers->items) < MOST_ITEMS;
    if (is_new) json_object_set_new(item, "sortText", json_sprintf("%d%s", (int)near, label));
    bool added = is_new && json_object_set_nocheck(offers->items, key.text, item) == 0;
    json_decref(item);
    bk_buffer_free(&key);
    return added;
}

json_t *bk_offer(bk_offers *offers, const char *label, size_t length, int icon, bk_nearness near) {
    json_t *item = json_pack("{ss% si}", "label", label, length, "kind", icon);
    return add_item(offers, item, near) ? item : NULL;
}

static void describe_item(json_t *item, const char *text, const bk_node *node,
                          const bk_type *type) {
    bk_buffer heading = {0}, words = {0};
    bk_add_heading(&heading, text, node, type);
    bk_add_comment(&words, text, node);
    json_object_set_new(item, "detail", json_string(bk_buffer_text(&heading)));
    if (words.length) json_object_set_new(item, "documentation", json_string(words.text));
    bk_buffer_free(&heading);
    bk_buffer_free(&words);
}

void bk_offer_declaration(bk_offers *offers, const char *name, const bk_node *node,
                          const bk_type *type, bk_nearness near) {
    if (strchr(name, '(')) return; /* the compiler made it */
    int icon = node ? bk_icons_of(node).completion : BK_ICON_PROPERTY;
    json_t *item = bk_offer(offers, name, strlen(name), icon, near);
    if (item && node)
        describe_item(item, offers->analysis->program->sources.files[node->at.file].text, node,
                      type == &bk_type_error ? NULL : type);
    else if (item && type)
        json_object_set_new(item, "detail", json_sprintf("%s: %s", name, type->name));
}

void bk_offer_keywords(bk_offers *offers, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        bk_offer(offers, words, length, BK_ICON_KEYWORD, BK_NEAR_KEYWORD);
    }
}

void bk_offer_builtins(bk_offers *offers, unsigned places) {
    for (const bk_builtin_help *help = bk_builtin_helps; help->heading; help++) {
        if (!(help->places & places)) continue;
        size_t length = bk_builtin_name_length(help);
        int icon = help->heading[length] == '('   ? BK_ICON_FUNCTION
                   : help->heading[length] == ':' ? BK_ICON_PROPERTY
                                                  : BK_ICON_STRUCT;
        json_t *item = bk_offer(offers, help->heading, length, icon,
                                icon == BK_ICON_PROPERTY ? BK_NEAR_MEMBER : BK_NEAR_LIBRARY);
        json_object_set_new(item, "detail", json_string(help->heading));
        json_object_set_new(item, "documentation", json_string(help->words));
    }
}

void bk_offer_cases(bk_offers *offers, const bk_type *type) {
    for (uint32_t i = 0; type && i < type->case_count; i++)
        bk_offer_declaration(offers, type->cases[i].name, type->cases[i].declaration, type,
                             BK_NEAR_WANTED);
}

static void offer_entity(bk_offers *offers, const char *name, const bk_entity *entity) {
    const bk_compiler *c = offers->analysis->program->compiler;
    bk_nearness near = entity->owner                     ? BK_NEAR_MEMBER
                       : bk_is_standard(c, entity->node) ? BK_NEAR_LIBRARY
                                                         : BK_NEAR_SCRIPT;
    bk_offer_declaration(offers, name, entity->node, bk_known_type(entity), near);
}

void bk_offer_members(bk_offers *offers, bk_namespace names, const bk_kind *kind,
                      bk_entity_filter *suits) {
    const bk_compiler *c = offers->analysis->program->compiler;
    for (uint32_t i = 0; kind && i < c->entities.count; i++) {
        const bk_entity *entity = c->entities.items[i];
        bk_node name = {.name = entity->name, .at.file = offers->file};
        if (entity->owner && bk_member_for(c, names, kind, &name) == entity &&
            (!suits || suits(entity)))
            offer_entity(offers, entity->name, entity);
    }
}

void bk_offer_visible(bk_offers *offers, bk_namespace names, const bk_kind *kind,
                      bk_entity_filter *suits) {
    const bk_compiler *c = offers->analysis->program->compiler;
    bk_name_scope scope = bk_scope_in_file(c, names, kind, offers->file);
    for (uint32_t i = 0; i < c->map_size; i++) {
        const bk_map_entry *entry = &c->map[i];
        if (!entry->key || entry->names % BK_NAMESPACE_COUNT != names || !entry->value) continue;
        const char *name = (const char *)entry->key; // NOLINT(performance-no-int-to-ptr)
        const bk_entity *entity = entry->value;
        if (!entity->node || bk_lookup_in(c, names, &scope, name) != entity ||
            (suits && !suits(entity)))
            continue;
        if (!offers->alias || !strncmp(name, offers->alias, offers->alias_length))
            offer_entity(offers, name + offers->alias_length, entity);
    }
}

/* ---- The libraries that are not used yet ---- */

static int namespace_of(const bk_node *node) {
    if (node->flags & (BK_FLAG_EXTENSION | BK_FLAG_PRIVATE)) return -1;
    switch (node->kind) {
    case BK_NODE_CONST:
    case BK_NODE_VARIABLE: return BK_NAMES_VALUE;
    case BK_NODE_FUNCTION: return BK_NAMES_CODE;
    case BK_NODE_EVENT: return node->flags & BK_FLAG_EXTERN ? BK_NAMES_CODE : BK_NAMES_EVENT;
    case BK_NODE_STRUCT:
    case BK_NODE_ENUM:
    case BK_NODE_ACTOR: return BK_NAMES_TYPE;
    default: return -1;
    }
}

/* For each file of the library, its CompletionItems, each with its namespace as its `data`. */
static json_t *read_library(void) {
    json_t *library = json_array();
    for (const bk_std_file *file = bk_std_files; file->name; file++) {
        bk_lone_file lone;
        json_t *items = json_array();
        bool parsed =
            bk_open_lone_file(&lone, (const char *)file->text, file->length, BK_PARSE_TREE);
        for (uint32_t i = 0; parsed && i < lone.parsed.declarations.count; i++) {
            const bk_node *node = lone.parsed.declarations.items[i];
            if (namespace_of(node) < 0) continue;
            json_t *item =
                json_pack("{ss si si s{so}}", "label", node->name, "kind",
                          bk_icons_of(node).completion, "data", namespace_of(node), "labelDetails",
                          "description", json_sprintf("use %s", file->name));
            describe_item(item, lone.text, node, NULL);
            json_array_append_new(items, item);
        }
        bk_close_lone_file(&lone);
        json_array_append_new(library, items);
    }
    return library;
}

static bool is_used(const bk_sources *sources, const bk_std_file *library) {
    for (uint32_t i = 0; i < sources->file_count; i++)
        if (sources->files[i].path == library->path) return true;
    return false;
}

void bk_offer_unused_library(bk_offers *offers, bk_namespace names, bool only_kinds) {
    const bk_sources *sources = &offers->analysis->program->sources;
    if (offers->alias) return;
    if (!offers->server->library) offers->server->library = read_library();
    for (size_t file = 0; bk_std_files[file].name; file++) {
        if (is_used(sources, &bk_std_files[file])) continue;
        const json_t *items = json_array_get(offers->server->library, file);
        json_t *edits = json_pack(
            "[o]", bk_edit_to_use(sources->files[offers->file].text, bk_std_files[file].name));
        for (size_t i = 0; i < json_array_size(items); i++) {
            json_t *known = json_array_get(items, i);
            if (json_integer_value(json_object_get(known, "data")) != names) continue;
            if (only_kinds && json_integer_value(json_object_get(known, "kind")) != BK_ICON_CLASS)
                continue;
            json_t *item = json_copy(known);
            json_object_del(item, "data");
            json_object_set(item, "additionalTextEdits", edits);
            add_item(offers, item, BK_NEAR_UNUSED_LIBRARY);
        }
        json_decref(edits);
    }
}
