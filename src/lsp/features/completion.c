/* Completion. The word at the cursor is replaced by a marker, and the script is compiled again.
 * Where the marker lands in the tree says what sort of thing belongs there, and the compiler's
 * record of it says what is in scope and what type is wanted. */
#include "lsp/features/offers.h"

#include "compiler/declare/tests.h"
#include "compiler/lower/coder.h"

#include <string.h>

#define MARKER "bosskit_cursor"

static const char value_words[] = "true false none self not spawn try";
static const char statement_words[] =
    "let var if else match choose loop while repeat for break continue return become defer emit "
    "send fire spawn despawn finish assert assume premise must_end print wait until await race all "
    "with start stop cosmetic";
static const char member_words[] =
    "var const fn act on message input track init draw invariant assert cosmetic extern private";
static const char top_level_words[] =
    "use const var param input event stream fn act struct enum actor bullet abstract extend extern "
    "bot test invariant assert winnable draw settings saved cosmetic private";
/* Those that come after something else in a statement or a declaration. */
static const char joining_words[] = "and or is in on as else timeout extends saturating next frame "
                                    "from no_repeat cooldown if with while";

static bool is_actor(const bk_entity *entity) {
    return entity->kind && entity->kind->realm != BK_REALM_BULLET;
}

static bool is_bullet(const bk_entity *entity) {
    return entity->kind && entity->kind->realm == BK_REALM_BULLET;
}

static bool is_kind(const bk_entity *entity) {
    return entity->kind != NULL;
}

static bool is_act(const bk_entity *entity) {
    return entity->node->flags & BK_FLAG_ACT;
}

static bool is_not_act(const bk_entity *entity) {
    return !is_act(entity);
}

static bool is_variable(const bk_entity *entity) {
    return entity->node->kind == BK_NODE_VARIABLE;
}

/* The kind whose declaration, or `extend`, a node is in. */
static const bk_kind *enclosing_kind(const bk_offers *offers, const bk_node_path *path) {
    while (path->outer) path = path->outer;
    if (path->node->kind != BK_NODE_ACTOR && path->node->kind != BK_NODE_EXTEND) return NULL;
    const bk_entity *entity =
        bk_lookup(offers->analysis->program->compiler, BK_NAMES_TYPE, NULL, path->node);
    return entity ? entity->kind : NULL;
}

static bool is_in_test(const bk_node_path *path) {
    while (path->outer) path = path->outer;
    return bk_is_test_bot(path->node);
}

static const bk_type *type_of(const bk_offers *offers, const bk_node_path *path,
                              const bk_node *value) {
    const bk_expression_use *use = bk_use_of_expression(offers->analysis, value);
    if (use && use->type) return use->type;
    const bk_kind *kind = enclosing_kind(offers, path);
    if (kind && value->kind == BK_NODE_SUPER) return kind->base ? &kind->base->handle : NULL;
    if (kind && value->kind == BK_NODE_SELF) return &kind->handle;
    const bk_name_use *name = value->kind == BK_NODE_NAME
                                  ? bk_name_at(offers->analysis, offers->file, value->name_start)
                                  : NULL;
    return name ? name->type : NULL;
}

static void offer_after_dot(bk_offers *offers, const bk_node_path *path) {
    const bk_compiler *c = offers->analysis->program->compiler;
    const bk_node *whole = path->node->a;
    const bk_type *type = type_of(offers, path, whole);
    const bk_kind *kind = bk_kind_of_handle(offers->analysis, type);
    if (whole->kind == BK_NODE_NAME && bk_lookup(c, BK_NAMES_STREAM, NULL, whole))
        bk_offer_builtins(offers, BK_IN_STREAM);
    if (kind) {
        bool is_own = whole->kind == BK_NODE_SELF || whole->kind == BK_NODE_SUPER;
        bk_offer_members(offers, BK_NAMES_CODE, kind, is_own ? NULL : is_not_act);
        if (whole->kind == BK_NODE_SUPER) return;
        bk_offer_members(offers, BK_NAMES_VALUE, kind, NULL);
        bk_offer_builtins(offers, kind->realm == BK_REALM_BULLET ? BK_IN_BULLET : BK_IN_ACTOR);
    } else if (type && type->kind == BK_TYPE_ENUM) {
        const bk_expression_use *use = bk_use_of_expression(offers->analysis, whole);
        if (!use || !use->type)
            bk_offer_cases(offers, type); /* it is the enum, not a value of it */
    } else if (type) {
        for (uint32_t i = 0; i < type->field_count; i++)
            bk_offer_declaration(offers, type->fields[i].name, type->fields[i].declaration,
                                 type->fields[i].type, BK_NEAR_MEMBER);
        if (type == &bk_type_vec3)
            bk_offer_declaration(offers, "xy", NULL, &bk_type_vec2, BK_NEAR_MEMBER);
    }
}

/* With `colon`, each is inserted with one. */
static void offer_parameters(bk_offers *offers, const bk_node *argument, bool colon) {
    bk_enclosing_call call;
    bool found = bk_find_open_call(&call, offers->analysis, offers->file, argument->start);
    for (size_t i = call.by_position; found && i < json_array_size(call.parameters); i++) {
        json_t *parameter = json_array_get(call.parameters, i);
        const char *name = bk_json_text(parameter, "name");
        if (!name || json_object_get(call.given, name)) continue;
        /* Listed with its colon, so that it does not hide a variable of the same name. */
        bk_buffer key = {0};
        bk_buffer_print(&key, "%s:", name);
        json_t *item =
            bk_offer(offers, bk_buffer_text(&key), key.length, BK_ICON_FIELD, BK_NEAR_WANTED);
        bk_buffer_free(&key);
        json_object_set_new(item, "label", json_string(name));
        json_object_set(item, "detail", json_object_get(parameter, "label"));
        if (colon) json_object_set_new(item, "insertText", json_sprintf("%s: ", name));
    }
    bk_free_open_call(&call);
}

static void offer_types(bk_offers *offers, bk_entity_filter *suits) {
    bk_offer_visible(offers, BK_NAMES_TYPE, NULL, suits);
    if (!suits || suits == is_kind)
        bk_offer_unused_library(offers, BK_NAMES_TYPE, suits == is_kind);
}

/* The record of this expression, or of the nearest around it that has one. */
static const bk_expression_use *surroundings(const bk_offers *offers, const bk_node_path *path) {
    const bk_expression_use *use = NULL;
    for (; path && !use; path = path->outer)
        use = bk_use_of_expression(offers->analysis, path->node);
    return use;
}

static void offer_locals(bk_offers *offers, const bk_expression_use *use, bool only_code) {
    for (const bk_local *local = use ? use->locals : NULL; local; local = local->outer)
        if (!only_code || local->bound)
            bk_offer_declaration(offers, local->name, local->declaration, local->value.type,
                                 BK_NEAR_LOCAL);
}

static void offer_values(bk_offers *offers, const bk_node_path *path) {
    const bk_node *node = path->node, *outer = path->outer->node;
    const bk_sources *sources = &offers->analysis->program->sources;
    const bk_expression_use *use = surroundings(offers, path);
    const bk_kind *kind = enclosing_kind(offers, path);
    if (!offers->alias) {
        if (use) bk_offer_cases(offers, use->wanted);
        if (outer->kind == BK_NODE_ARGUMENT && !outer->name) offer_parameters(offers, node, true);
        offer_locals(offers, use, false);
    }
    bk_offer_visible(offers, BK_NAMES_VALUE, kind, NULL);
    bk_offer_visible(offers, BK_NAMES_CODE, kind, NULL);
    bk_offer_visible(offers, BK_NAMES_STREAM, NULL, NULL);
    offer_types(offers, NULL);
    if (offers->alias) return;
    for (size_t i = 0; i < sources->alias_count; i++)
        if (sources->aliases[i].user == offers->file)
            bk_offer_declaration(offers, sources->aliases[i].name, sources->aliases[i].use, NULL,
                                 BK_NEAR_SCRIPT);
    if (is_in_test(path)) {
        bk_offer_builtins(offers, BK_IN_TEST);
        bk_offer_visible(offers, BK_NAMES_BOT, NULL, NULL);
        if (outer->kind == BK_NODE_ARGUMENT) bk_offer_visible(offers, BK_NAMES_EVENT, NULL, NULL);
    }
    bool in_bullet = kind && kind->realm == BK_REALM_BULLET;
    bk_offer_builtins(offers, BK_IN_CALL | (in_bullet ? BK_IN_BULLET : BK_IN_ACTOR));
    bk_offer_keywords(offers, outer->kind == BK_NODE_EXPRESSION ? statement_words : value_words);
    if (outer->kind == BK_NODE_EXPRESSION) bk_offer_keywords(offers, "self super");
    if (outer->kind == BK_NODE_WAIT) bk_offer_keywords(offers, "forever");
    if (outer->kind == BK_NODE_ARGUMENT) bk_offer_members(offers, BK_NAMES_TRACK, kind, NULL);
    bk_offer_unused_library(offers, BK_NAMES_CODE, false);
    bk_offer_unused_library(offers, BK_NAMES_VALUE, false);
}

/* Whether a NAME is where a statement wants the call of an act. */
static bool names_act(const bk_node_path *path) {
    if (path->outer->node->kind != BK_NODE_CALL) return false;
    bk_node_kind user = path->outer->outer->node->kind;
    return user == BK_NODE_START || user == BK_NODE_BECOME || user == BK_NODE_WITH ||
           user == BK_NODE_TRACK;
}

static void offer_for_name(bk_offers *offers, const bk_node_path *path) {
    const bk_node *node = path->node, *outer = path->outer->node;
    const bk_type *matched =
        outer->kind == BK_NODE_ARM ? type_of(offers, path, path->outer->outer->node->a) : NULL;
    if (outer->type == node || (outer->kind == BK_NODE_ARRAY_TYPE && outer->a == node)) {
        offer_types(offers, NULL);
        if (!offers->alias) bk_offer_builtins(offers, BK_IN_TYPE);
        if (!offers->alias && outer->kind == BK_NODE_FIELD)
            bk_offer_keywords(offers, "act fn bullet");
    } else if (outer->kind == BK_NODE_ACTOR || outer->kind == BK_NODE_EXTEND) {
        offer_types(offers, is_kind);
    } else if (matched && matched->kind == BK_TYPE_ENUM) {
        bk_offer_cases(offers, matched);
        bk_offer_keywords(offers, "else");
    } else if (names_act(path)) {
        offer_locals(offers, surroundings(offers, path), true);
        bk_offer_visible(offers, BK_NAMES_CODE, enclosing_kind(offers, path), is_act);
    } else if (outer->kind != BK_NODE_AWAIT || outer->a == node || outer->b == node) {
        offer_values(offers, path);
    }
}

static void offer_properties(bk_offers *offers, const bk_node_path *path) {
    const bk_kind *kind = enclosing_kind(offers, path);
    if (kind) {
        bk_offer_builtins(offers,
                          kind->realm == BK_REALM_BULLET ? BK_OF_BULLET_KIND : BK_OF_ACTOR_KIND);
        bk_offer_members(offers, BK_NAMES_VALUE, kind->base, is_variable);
    } else if (path->node->kind == BK_NODE_SETTINGS ||
               (path->outer && path->outer->node->kind == BK_NODE_SETTINGS)) {
        bk_offer_builtins(offers, BK_IN_SETTINGS);
    } else {
        bk_offer_visible(offers, BK_NAMES_VALUE, NULL, is_variable);
    }
}

static bool offer_ending(void *context, const bk_node_path *path) {
    const bk_node *node = path->node;
    if (node->kind == BK_NODE_FINISH && bk_has_written_name(node) &&
        strcmp(node->name, MARKER) != 0)
        bk_offer(context, node->name, strlen(node->name), BK_ICON_VALUE, BK_NEAR_SCRIPT);
    return false;
}

static void offer_for_named(bk_offers *offers, const bk_node_path *path) {
    const bk_node *node = path->node;
    const bk_kind *kind = enclosing_kind(offers, path), *base = kind ? kind->base : NULL;
    const bk_type *type = NULL;
    switch (node->kind) {
    case BK_NODE_NAME: offer_for_name(offers, path); break;
    case BK_NODE_MEMBER: offer_after_dot(offers, path); break;
    case BK_NODE_ARGUMENT: offer_parameters(offers, node, false); break;
    case BK_NODE_PROPERTY: offer_properties(offers, path); break;
    case BK_NODE_SPAWN: offer_types(offers, is_actor); break;
    case BK_NODE_FIRE: offer_types(offers, is_bullet); break;
    case BK_NODE_EXTEND: offer_types(offers, is_kind); break;
    case BK_NODE_CHOOSE: bk_offer_visible(offers, BK_NAMES_STREAM, NULL, NULL); break;
    case BK_NODE_FUNCTION: bk_offer_members(offers, BK_NAMES_CODE, base, NULL); break;
    case BK_NODE_HANDLER: bk_offer_members(offers, BK_NAMES_MESSAGE, base, NULL); break;
    case BK_NODE_EMIT:
    case BK_NODE_LISTENER: bk_offer_visible(offers, BK_NAMES_EVENT, NULL, NULL); break;
    case BK_NODE_SEND:
        if (node->a) kind = bk_kind_of_handle(offers->analysis, type_of(offers, path, node->a));
        bk_offer_members(offers, BK_NAMES_MESSAGE, kind, NULL);
        if (!node->a) offer_types(offers, is_actor);
        break;
    case BK_NODE_AWAIT:
        bk_offer_members(offers, BK_NAMES_MESSAGE, kind, NULL);
        if (is_in_test(path)) bk_offer_visible(offers, BK_NAMES_EVENT, NULL, NULL);
        break;
    case BK_NODE_START:
    case BK_NODE_STOP:
        bk_offer_members(offers, BK_NAMES_TRACK, kind, NULL);
        bk_offer(offers, "main", strlen("main"), BK_ICON_VALUE, BK_NEAR_MEMBER);
        break;
    case BK_NODE_IS:
        type = type_of(offers, path, node->a);
        bk_offer_cases(offers, type);
        if (!type || type->kind != BK_TYPE_ENUM) offer_types(offers, is_actor);
        break;
    case BK_NODE_FINISH:
        bk_offer(offers, "won", strlen("won"), BK_ICON_VALUE, BK_NEAR_WANTED);
        bk_visit_nodes(offers->analysis, offers->file, offer_ending, offers);
        break;
    default: break; /* a new name is being declared */
    }
}

static bool offer_at_marker(void *context, const bk_node_path *path) {
    bk_offers *offers = context;
    const char *name = path->node->name;
    const char *marker = name && path->node->kind != BK_NODE_TEXT ? strstr(name, MARKER) : NULL;
    if (!marker) return false;
    offers->alias = marker > name ? name : NULL;
    offers->alias_length = (size_t)(marker - name);
    offer_for_named(offers, path);
    return true;
}

typedef struct stray_marker {
    bk_offers *offers;
    uint32_t offset;
} stray_marker;

static bool offer_members_here(void *context, const bk_node_path *path) {
    const stray_marker *stray = context;
    const bk_node *node = path->node;
    if (path->outer || stray->offset < node->start || stray->offset >= node->end) return false;
    if (node->kind != BK_NODE_ACTOR && node->kind != BK_NODE_EXTEND) return false;
    offer_properties(stray->offers, path);
    bk_offer_keywords(stray->offers, member_words);
    return true;
}

/* Whether the text is only words and spaces, as the modifiers before a declaration are. */
static bool are_modifiers(const char *text, const char *end) {
    static const char modifiers[] = " abstract cosmetic extern input private saved ";
    for (text += strspn(text, " \t"); text < end; text += strspn(text, " \t")) {
        size_t length = strcspn(text, " \t");
        char word[sizeof modifiers + 1]; /* one that is cut short is too long to match */
        snprintf(word, sizeof word, " %.*s ", (int)length, text);
        if (!strstr(modifiers, word)) return false;
        text += length;
    }
    return true;
}

/* A marker that is in no node stands where the parser wanted a keyword. */
static void offer_keywords_at(bk_offers *offers, const char *text, uint32_t offset) {
    uint32_t start = offset;
    while (start > 0 && !strchr("\n{;,", text[start - 1])) start--;
    stray_marker stray = {offers, offset};
    if (!are_modifiers(text + start, text + offset))
        bk_offer_keywords(offers, joining_words);
    else if (!bk_visit_nodes(offers->analysis, offers->file, offer_members_here, &stray))
        bk_offer_keywords(offers, top_level_words);
}

static json_t *offer_libraries(const bk_request *request, uint32_t start, uint32_t end) {
    json_t *items = json_array();
    bk_ruler ruler = {.text = request->text};
    for (const bk_std_file *file = bk_std_files; file->name; file++)
        if (strcmp(file->name, "prelude") != 0)
            json_array_append_new(items, json_pack("{ss si so}", "label", file->name, "kind",
                                                   BK_ICON_MODULE, "textEdit",
                                                   bk_json_edit(&ruler, start, end, file->name)));
    return items;
}

/* Whether the cursor is in a comment, a string or a number, where no name can go. */
static bool is_in_literal(const char *text, uint32_t offset) {
    bk_lone_file lone;
    bool inside = !bk_open_lone_file(&lone, text, strlen(text), BK_PARSE_TREE_AND_TOKENS);
    for (uint32_t i = 0; !inside && i < lone.parsed.tokens.count; i++) {
        const bk_token *token = &lone.parsed.tokens.items[i];
        bool is_string = text[token->start] == '"';
        bool is_closed =
            is_string ? token->kind != BK_TOKEN_ERROR : !strncmp(text + token->start, "/*", 2);
        inside = (token->kind == BK_TOKEN_COMMENT || token->kind == BK_TOKEN_LITERAL ||
                  token->kind == BK_TOKEN_ERROR) &&
                 token->start < offset && offset < token->end + !is_closed;
    }
    bk_close_lone_file(&lone);
    return inside;
}

static bk_analysis *analyse_with_marker(const bk_request *request, uint32_t start, uint32_t end) {
    bk_buffer text = {0};
    bk_buffer_print(&text, "%.*s" MARKER "%s", (int)start, request->text, request->text + end);
    bk_overlay overlay;
    bool ready = bk_open_overlay(&overlay, request->server, false) && !text.failed &&
                 bk_overlay_file(&overlay, request->document->path, text.text, text.length);
    bk_analysis *analysis = ready ? bk_analyse(&overlay.files, request->script->path, NULL) : NULL;
    bk_close_overlay(&overlay);
    bk_buffer_free(&text);
    return analysis;
}

json_t *bk_complete(bk_request *request) {
    const char *text = request->text;
    uint32_t start = request->offset, end = start;
    if (request->document->library || is_in_literal(text, start)) return json_array();
    while (start > 0 && bk_is_name_byte(text[start - 1])) start--;
    while (bk_is_name_byte(text[end])) end++;
    uint32_t line = bk_line_start(text, start), word = start;
    while (word > line && (bk_is_name_byte(text[word - 1]) || text[word - 1] == '.')) word--;
    if (word == line + strlen("use ") && !strncmp(text + line, "use ", strlen("use ")))
        return offer_libraries(request, word, end);

    bk_analysis *analysis = analyse_with_marker(request, start, end);
    if (!analysis) return NULL;
    int32_t file = bk_find_file(analysis->program, request->document->path);
    bk_offers offers = {.server = request->server,
                        .analysis = analysis,
                        .file = (uint32_t)file,
                        .items = json_object()};
    if (file >= 0 && !bk_visit_nodes(analysis, offers.file, offer_at_marker, &offers))
        offer_keywords_at(&offers, text, start);
    json_t *items = json_array(), *item;
    const char *key;
    json_object_foreach (offers.items, key, item) json_array_append(items, item);
    json_decref(offers.items);
    bk_free_analysis(analysis);
    return items;
}
