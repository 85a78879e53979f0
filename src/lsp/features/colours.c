/* The swatch beside each #RRGGBB, and what the editor's colour picker writes back. */
#include "lsp/server.h"

enum { MOST_COLOURS = 10000 };

static const char *const channels[] = {"red", "green", "blue", "alpha"};

json_t *bk_colours(bk_request *request) {
    bk_lone_file lone;
    json_t *colours = json_array();
    bool parsed = bk_parse_document(&lone, request->document, BK_PARSE_TREE_AND_TOKENS);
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
        if (json_array_size(colours) == MOST_COLOURS) break;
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
