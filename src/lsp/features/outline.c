/* The outline of a document: its declarations, and their members. */
#include "lsp/features/describe.h"
#include "lsp/server.h"

enum { MOST_ENTRIES = 10000 }; /* in each list of an outline */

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
    json_t *symbols = bk_parse_document(&lone, request->document, BK_PARSE_TREE)
                          ? list_symbols(&(bk_ruler){.text = lone.text}, lone.parsed.declarations)
                          : json_array();
    bk_close_lone_file(&lone);
    return symbols;
}
