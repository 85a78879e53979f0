/* What needs only a document's own text: its outline, its colours, and formatting. */
#include "lsp/describe.h"
#include "lsp/server.h"

#include "format/format.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 10000 }; /* in each list of an outline, and of colours */

static bool open_document(bk_lone_file *lone, const bk_request *request, bk_parse_detail detail) {
    const bk_buffer *text = &request->document->text;
    return bk_open_lone_file(lone, bk_buffer_text(text), text->length, detail);
}

/* ---- The outline ---- */

static json_t *list_symbols(bk_ruler *ruler, bk_nodes nodes);

static json_t *symbol_for(bk_ruler *ruler, const bk_node *node) {
    bk_buffer name = {0}, detail = {0};
    uint32_t start = node->name_start, end = start;
    bk_add_heading(&detail, ruler->text, node, NULL);
    if (bk_has_written_name(node)) {
        bk_buffer_add(&name, node->name);
        while (bk_is_name_byte(ruler->text[end])) end++;
    } else {
        start = end = node->start;
        bk_buffer_add(&name, bk_buffer_text(&detail)); /* such as `draw`, or `test "it wins"` */
    }
    json_t *symbol = json_pack("{ss ss si}", "name", name.length ? name.text : "?", "detail",
                               bk_buffer_text(&detail), "kind", bk_icons_of(node).symbol);
    json_object_set_new(symbol, "selectionRange", bk_json_range(ruler, start, end));
    json_object_set_new(symbol, "range",
                        bk_json_range(ruler, node->start, end > node->end ? end : node->end));
    if (node->kind == BK_NODE_ACTOR || node->kind == BK_NODE_EXTEND ||
        node->kind == BK_NODE_STRUCT || node->kind == BK_NODE_ENUM)
        json_object_set_new(symbol, "children", list_symbols(ruler, node->list));
    bk_buffer_free(&name);
    bk_buffer_free(&detail);
    return symbol;
}

static json_t *list_symbols(bk_ruler *ruler, bk_nodes nodes) {
    json_t *symbols = json_array();
    for (uint32_t i = 0; i < nodes.count && i < MOST_ENTRIES; i++) {
        const bk_node *node = nodes.items[i];
        bool is_listed = node->name ? bk_has_written_name(node) : node->body != NULL;
        if (is_listed && node->kind != BK_NODE_USE && node->kind != BK_NODE_PROPERTY)
            json_array_append_new(symbols, symbol_for(ruler, node));
    }
    return symbols;
}

json_t *bk_document_outline(bk_request *request) {
    bk_lone_file lone;
    json_t *symbols = open_document(&lone, request, BK_PARSE_TREE)
                          ? list_symbols(&(bk_ruler){.text = lone.text}, lone.parsed.declarations)
                          : json_array();
    bk_close_lone_file(&lone);
    return symbols;
}

/* ---- Colours ---- */

static const char *const channels[] = {"red", "green", "blue", "alpha"};

json_t *bk_colours(bk_request *request) {
    bk_lone_file lone;
    json_t *colours = json_array();
    bool parsed = open_document(&lone, request, BK_PARSE_TREE_AND_TOKENS);
    bk_ruler ruler = {.text = lone.text};
    for (uint32_t i = 0; parsed && i < lone.parsed.tokens.count; i++) {
        const bk_token *token = &lone.parsed.tokens.items[i];
        if (token->kind != BK_TOKEN_LITERAL || lone.text[token->start] != '#') continue;
        json_t *colour = json_object();
        for (int k = 0; k < 4; k++)
            json_object_set_new(
                colour, channels[k],
                json_real(((uint32_t)token->value >> (24 - 8 * k) & 0xFFU) / 255.0));
        json_array_append_new(colours, json_pack("{so so}", "color", colour, "range",
                                                 bk_json_range(&ruler, token->start, token->end)));
        if (json_array_size(colours) == MOST_ENTRIES) break;
    }
    bk_close_lone_file(&lone);
    return colours;
}

json_t *bk_colour_presentations(bk_request *request) {
    uint32_t colour = 0;
    for (int k = 0; k < 4; k++) {
        const json_t *channel =
            json_object_get(json_object_get(request->params, "color"), channels[k]);
        double value = json_number_value(channel);
        if (!json_is_number(channel) || value < 0 || value > 1)
            return bk_refuse(request, BK_RPC_INVALID_PARAMS, "%s must be from 0 to 1", channels[k]);
        colour =
            colour << 8 | (uint32_t)(value * 255 + 0.5); // NOLINT(bugprone-incorrect-roundings)
    }
    bool is_opaque = (colour & 0xFFU) == 0xFFU;
    return json_pack("[{so}]", "label",
                     is_opaque ? json_sprintf("#%06x", colour >> 8)
                               : json_sprintf("#%08x", colour));
}

/* ---- Formatting ---- */

/* One edit, of only the lines from the first that differs to the last. */
static json_t *edits_between(const char *old, const char *wanted) {
    uint32_t start = 0, old_end = (uint32_t)strlen(old), end = (uint32_t)strlen(wanted);
    while (old[start] && old[start] == wanted[start]) start++;
    if (start == old_end && start == end) return json_array();
    start = bk_line_start(old, start);
    uint32_t shared = 0, whole_lines = 0;
    while (shared < old_end - start && shared < end - start &&
           old[old_end - 1 - shared] == wanted[end - 1 - shared])
        if (old[old_end - ++shared] == '\n') whole_lines = shared - 1;
    return json_pack("[{so ss%}]", "range",
                     bk_json_range(&(bk_ruler){.text = old}, start, old_end - whole_lines),
                     "newText", wanted + start, (size_t)(end - whole_lines - start));
}

json_t *bk_formatting(bk_request *request) {
    const bk_open_file *document = request->document;
    const char *bytes = bk_buffer_text(&document->text);
    bk_buffer formatted = {0}, errors = {0};
    bk_text_file old = {0};
    /* The errors are on show already, and to format on save must not raise an alarm each time. */
    json_t *edits =
        bk_format_script(document->path, bytes, document->text.length, &formatted, &errors) &&
                bk_decode_text(&old, bytes, document->text.length)
            ? edits_between(old.text, bk_buffer_text(&formatted))
            : json_array();
    free(old.text);
    bk_buffer_free(&formatted);
    bk_buffer_free(&errors);
    return edits;
}
