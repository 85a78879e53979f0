/* What the user can ask for by a button: a check, and the replay of what it found. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

json_t *bk_execute_command(bk_request *request) {
    const char *command = bk_json_text(request->params, "command");
    if (command && !strcmp(command, "bosskit.server.cancelCheck")) return bk_cancel_check(request);
    if (!command || strcmp(command, "bosskit.server.check") != 0)
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "there is no such command");
    const json_t *uri = json_array_get(json_object_get(request->params, "arguments"), 0);
    char *path = json_is_string(uri) ? bk_path_of_uri(json_string_value(uri)) : NULL;
    const bk_open_file *document = bk_find_document(request->server, path);
    free(path);
    bk_edited_script *script = document ? bk_find_script(request->server, document->script) : NULL;
    if (!script || document->library)
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "it takes the URI of an open script");
    if (!script->analysis || !script->analysis->program->image)
        return bk_refuse(request, BK_RPC_FAILED, "the script has errors, so it cannot be checked");
    script->wants_check = true;
    return json_null();
}

json_t *bk_script_of_document(bk_request *request) {
    const bk_edited_script *script = bk_find_script(request->server, request->document->script);
    const bk_compiler *c = script && script->analysis ? script->analysis->program->compiler : NULL;
    json_t *bots = json_array();
    for (uint32_t i = 0; c && i < c->declarations.count; i++) {
        const bk_node *node = c->declarations.items[i];
        if (node->kind == BK_NODE_BOT && bk_has_written_name(node))
            json_array_append_new(bots, json_string(node->name));
    }
    return json_pack("{ss so}", "program", request->document->script, "bots", bots);
}

void bk_add_replay_commands(json_t *commands, const json_t *diagnostic) {
    json_t *launch = json_object_get(diagnostic, "data");
    if (!launch) return;
    static const char *const offers[][2] = {{"Watch the replay", "bosskit.play"},
                                            {"Debug the replay", "bosskit.debug"}};
    for (size_t i = 0; i < sizeof offers / sizeof *offers; i++)
        json_array_append_new(commands, json_pack("{ss ss s[O]}", "title", offers[i][0], "command",
                                                  offers[i][1], "arguments", launch));
}

json_t *bk_code_lenses(bk_request *request) {
    const json_t *shown = json_object_get(request->server->published, request->document->uri);
    json_t *lenses = json_array();
    for (size_t i = 0; i < json_array_size(shown); i++) {
        json_t *diagnostic = json_array_get(shown, i), *commands = json_array();
        bk_add_replay_commands(commands, diagnostic);
        for (size_t k = 0; k < json_array_size(commands); k++)
            json_array_append_new(lenses, json_pack("{sO sO}", "range",
                                                    json_object_get(diagnostic, "range"), "command",
                                                    json_array_get(commands, k)));
        json_decref(commands);
    }
    return lenses;
}
