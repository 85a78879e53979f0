/* Errors and warnings, as the editor is told them. */
#include "lsp/server.h"

#include <string.h>

enum { ERROR = 1, WARNING = 2, UNNECESSARY = 1 };

json_t *bk_add_diagnostic(const bk_lsp *server, json_t *map, const bk_program *program,
                          const bk_diagnostic *record) {
    const bk_sources *sources = &program->sources;
    const bk_source_file *file = &sources->files[record->start.file];
    bk_buffer message = {0};
    uint32_t start = 0, end = 0;
    /* What the user cannot open, or cannot change, is shown at the top of the script. */
    if (file->standard || file->imported) {
        bk_buffer_print(&message, "in %s:%u: ", file->relative, record->start.line);
        file = &sources->files[sources->main_file];
    } else {
        start = bk_offset_of(file->text, record->start);
        end = bk_offset_of(file->text, record->end);
        /* A whole act or block is too much to underline. */
        uint32_t line_end = start + (uint32_t)strcspn(file->text + start, "\n");
        if (end > line_end || end < start) end = line_end;
    }
    bk_buffer_add(&message, record->message);
    if (record->hint) bk_buffer_print(&message, "\nhint: %s", record->hint);
    json_t *diagnostic = json_pack(
        "{so si ss ss so}", "range", bk_json_range(&(bk_ruler){.text = file->text}, start, end),
        "severity", record->severity == BK_SEVERITY_ERROR ? ERROR : WARNING, "code",
        bk_diagnostic_name(record->code), "source", "bosskit", "message",
        bk_json_message(bk_buffer_text(&message)));
    bk_buffer_free(&message);
    if (record->code == BK_W_UNREACHED_ACT)
        json_object_set_new(diagnostic, "tags", json_pack("[i]", UNNECESSARY));
    json_t *uri = bk_uri_of_file(server, file);
    const char *key = uri ? json_string_value(uri) : "";
    if (uri && !json_object_get(map, key)) json_object_set_new(map, key, json_array());
    bool added = json_array_append_new(json_object_get(map, key), diagnostic) == 0;
    json_decref(uri);
    return added ? diagnostic : NULL;
}

json_t *bk_list_diagnostics(const bk_lsp *server, const bk_program *program) {
    json_t *map = json_object();
    for (uint32_t i = 0; i < program->sources.record_count; i++)
        bk_add_diagnostic(server, map, program, &program->sources.records[i]);
    return map;
}

/* Two scripts that share a file may both have its errors. */
static void merge(json_t *all, json_t *map) {
    const char *uri;
    json_t *list;
    json_object_foreach (map, uri, list) {
        if (!json_object_get(all, uri)) json_object_set_new(all, uri, json_array());
        json_t *merged = json_object_get(all, uri);
        for (size_t i = 0; i < json_array_size(list); i++) {
            bool is_new = true;
            for (size_t k = 0; is_new && k < json_array_size(merged); k++)
                is_new = !json_equal(json_array_get(merged, k), json_array_get(list, i));
            if (is_new) json_array_append(merged, json_array_get(list, i));
        }
    }
}

static void send_list(bk_lsp *server, const char *uri, json_t *list) {
    json_t *params =
        json_pack("{ss so}", "uri", uri, "diagnostics", list ? json_incref(list) : json_array());
    for (size_t i = 0; i < server->document_count; i++)
        if (!strcmp(server->documents[i].uri, uri))
            json_object_set_new(params, "version", json_integer(server->documents[i].version));
    bk_notify(server, "textDocument/publishDiagnostics", params);
}

void bk_publish(bk_lsp *server, const bk_open_file *always) {
    json_t *all = json_object();
    if (!all) return;
    for (size_t i = 0; i < server->script_count; i++) {
        merge(all, server->scripts[i].compiled);
        merge(all, server->scripts[i].linted);
        merge(all, server->scripts[i].checked);
    }
    const char *uri, *own = always ? always->uri : "";
    json_t *list;
    if (always) send_list(server, own, json_object_get(all, own));
    json_object_foreach (all, uri, list) {
        if (strcmp(uri, own) != 0 && !json_equal(list, json_object_get(server->published, uri)))
            send_list(server, uri, list);
    }
    json_object_foreach (server->published, uri, list) {
        if (strcmp(uri, own) != 0 && !json_object_get(all, uri)) send_list(server, uri, NULL);
    }
    json_decref(server->published);
    server->published = all;
}
