/* What the editor shows for the name or number under the pointer. */
#include "lsp/features/describe.h"
#include "lsp/server.h"

#include "playback/values/value_text.h"

#include <string.h>

typedef struct hover {
    const bk_analysis *analysis;
    const char *text;
    uint32_t offset;
    uint32_t start, end; /* of what is described */
    bk_buffer heading, words, facts;
} hover;

static void add_duration(hover *h, int32_t frames) {
    uint32_t rate = h->analysis->program->compiler->header.rate;
    if (!rate || frames < 0) return;
    int64_t hundredths = ((int64_t)frames * 100 + rate / 2) / rate;
    bk_buffer_print(&h->facts, "%d frame%s: %d.%02d s at %u frames a second", frames,
                    frames == 1 ? "" : "s", (int)(hundredths / 100), (int)(hundredths % 100), rate);
}

/* What a constant comes to, where its source does not say so plainly. */
static void add_constant(hover *h, const bk_node *value) {
    const bk_expression_use *use = bk_use_of_expression(h->analysis, value);
    if (!use || !use->constant || !use->type) return;
    bk_type_kind kind = use->type->kind;
    if (value->kind == BK_NODE_SECONDS) {
        add_duration(h, *use->constant);
    } else if ((value->a || value->kind == BK_NODE_NAME) &&
               (kind == BK_TYPE_INT || kind == BK_TYPE_NUM || kind == BK_TYPE_ANGLE ||
                kind == BK_TYPE_BOOL)) {
        bk_buffer_add(&h->facts, "= ");
        bk_add_value(&h->facts,
                     (bk_typed_value){h->analysis->program, NULL, use->type, use->constant});
    }
}

/* A shared act is compiled for each kind that runs it, and a name may mean something else in each.
 */
static void add_other_meanings(hover *h, const bk_name_use *first) {
    json_t *seen = json_object();
    for (size_t i = 0; i < h->analysis->name_count && first->type; i++) {
        const bk_name_use *use = &h->analysis->names[i];
        if (use->file != first->file || use->start != first->start || !use->actor || !use->type ||
            !strcmp(use->type->name, first->type->name) || json_object_get(seen, use->actor))
            continue;
        json_object_set_new(seen, use->actor, json_true());
        bk_buffer_print(&h->facts, "%s`%s` when `%s` runs this", h->facts.length ? "\n\n" : "",
                        use->type->name, use->actor);
    }
    json_decref(seen);
}

static void describe_declared(hover *h, const bk_name_use *use) {
    const bk_node *node = use->declaration;
    const bk_source_file *file = &h->analysis->program->sources.files[node->at.file];
    const bk_entity *entity = bk_entity_of(h->analysis, node);
    if (entity && entity->owner) bk_buffer_print(&h->heading, "// in %s\n", entity->owner->name);
    if (node->kind == BK_NODE_CASE && use->type)
        bk_buffer_print(&h->heading, "%s.", use->type->name);
    bk_add_heading(&h->heading, file->text, node, use->type);
    bk_add_comment(&h->words, file->text, node);
    if ((node->kind == BK_NODE_CONST || node->kind == BK_NODE_LOCAL) && node->a &&
        !(node->flags & BK_FLAG_MUTABLE))
        add_constant(h, node->a);
    add_other_meanings(h, use);
}

static unsigned places_of(const bk_node_path *path) {
    const bk_node *node = path->node, *outer = path->outer ? path->outer->node : node;
    if (node->kind == BK_NODE_ARGUMENT) return outer->kind == BK_NODE_FIRE ? BK_IN_FIRE : 0;
    if (node->kind == BK_NODE_PROPERTY)
        return outer->kind == BK_NODE_SETTINGS ? BK_IN_SETTINGS
                                               : BK_OF_ACTOR_KIND | BK_OF_BULLET_KIND;
    if (outer->type == node || outer->kind == BK_NODE_ARRAY_TYPE) return BK_IN_TYPE;
    if (node->kind != BK_NODE_NAME && node->kind != BK_NODE_MEMBER) return 0;
    return outer->kind == BK_NODE_CALL ? BK_IN_CALL | BK_IN_BULLET | BK_IN_TEST : BK_IN_BULLET;
}

static bool is_frame_count(const bk_node *node, const bk_node *outer) {
    if (outer->kind == BK_NODE_ARGUMENT) return outer->name && !strcmp(outer->name, "frames");
    return outer->kind == BK_NODE_WAIT || (outer->kind == BK_NODE_OPTION && outer->c == node) ||
           (outer->b == node && (outer->kind == BK_NODE_UNTIL || outer->kind == BK_NODE_TIMEOUT ||
                                 outer->kind == BK_NODE_AWAIT));
}

/* A length of time, or a name that is built in. */
static bool describe_node(void *context, const bk_node_path *path) {
    hover *h = context;
    const bk_node *node = path->node;
    if (h->offset < node->start || h->offset > node->end) return false;
    if (node->kind == BK_NODE_SECONDS ||
        (node->kind == BK_NODE_INT && is_frame_count(node, path->outer->node))) {
        const bk_expression_use *use = bk_use_of_expression(h->analysis, node);
        if (use && use->constant) add_duration(h, *use->constant);
        h->start = node->start;
        h->end = node->end;
        return true;
    }
    if (!bk_has_written_name(node) || h->offset < node->name_start ||
        h->offset > node->name_start + strlen(node->name))
        return false;
    const bk_builtin_help *help =
        bk_find_builtin_help(node->name, strlen(node->name), places_of(path));
    if (!help) return false;
    bk_buffer_add(&h->heading, help->heading);
    bk_buffer_add(&h->words, help->words);
    h->start = node->name_start;
    h->end = h->start + (uint32_t)strlen(node->name);
    return true;
}

/* A comment is plain text, but for what it puts between backticks. */
static void add_comment_as_markdown(bk_buffer *markdown, const char *words) {
    for (bool in_code = false; *words; words++) {
        if (*words == '`') in_code = !in_code && strchr(words + 1, '`');
        if (!in_code && strchr("\\*<>[]#&", *words)) bk_buffer_add(markdown, "\\");
        bk_buffer_add_bytes(markdown, words, 1);
    }
}

static json_t *write_hover(const hover *h) {
    if (!h->heading.length && !h->facts.length) return json_null();
    bk_buffer markdown = {0};
    if (h->heading.length) bk_buffer_print(&markdown, "```boss\n%s\n```\n", h->heading.text);
    if (h->facts.length) bk_buffer_print(&markdown, "%s\n\n", h->facts.text);
    add_comment_as_markdown(&markdown, bk_buffer_text(&h->words));
    json_t *result = json_pack("{s{ss ss} so}", "contents", "kind", "markdown", "value",
                               bk_buffer_text(&markdown), "range",
                               bk_json_range(&(bk_ruler){.text = h->text}, h->start, h->end));
    bk_buffer_free(&markdown);
    return result;
}

json_t *bk_hover(bk_request *request) {
    hover h = {.analysis = request->analysis, .text = request->text, .offset = request->offset};
    const bk_name_use *use = bk_name_at(h.analysis, request->file, h.offset);
    if (use) {
        h.start = use->start;
        h.end = use->end;
    }
    if (use && use->declaration)
        describe_declared(&h, use);
    else if (!bk_visit_nodes(h.analysis, request->file, describe_node, &h) && use && use->type)
        bk_buffer_print(&h.heading, "%.*s: %s", (int)(h.end - h.start), h.text + h.start,
                        use->type->name);
    json_t *result = write_hover(&h);
    bk_buffer_free(&h.heading);
    bk_buffer_free(&h.words);
    bk_buffer_free(&h.facts);
    return result;
}
