/* The text that the editor holds, and the notifications that change it. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

bk_open_file *bk_find_document(const bk_lsp *server, const char *path) {
    for (size_t i = 0; path && i < server->document_count; i++)
        if (!strcmp(server->documents[i].path, path)) return &server->documents[i];
    return NULL;
}

void bk_free_document(bk_open_file *document) {
    free(document->uri);
    free(document->path);
    free(document->script);
    bk_buffer_free(&document->text);
}

bool bk_parse_document(bk_lone_file *lone, const bk_open_file *document, bk_parse_detail detail) {
    return bk_open_lone_file(lone, bk_buffer_text(&document->text), document->text.length, detail);
}

/* Applies one TextDocumentContentChangeEvent. */
static bool change_text(bk_request *request, bk_buffer *text, const json_t *change) {
    const json_t *added = json_object_get(change, "text");
    const json_t *range = json_object_get(change, "range");
    const char *old = bk_buffer_text(text);
    uint32_t start = 0, end = (uint32_t)text->length;
    bool is_sound = json_is_string(added) &&
                    (!range || json_is_null(range) ||
                     (bk_offset_at(old, text->length, json_object_get(range, "start"), &start) &&
                      bk_offset_at(old, text->length, json_object_get(range, "end"), &end)));
    if (!is_sound || end < start)
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "it needs a text, and a range in order");
    if (text->length - (end - start) + json_string_length(added) > BK_LSP_MAX_DOCUMENT_BYTES)
        return bk_refuse(request, BK_RPC_FAILED,
                         "the text is over the limit of %d bytes; shorten it and open it again",
                         BK_LSP_MAX_DOCUMENT_BYTES);
    bk_buffer changed = {0};
    bk_buffer_add_bytes(&changed, old, start);
    const char *bytes = json_string_value(added);
    /* The compiler skips a byte-order mark, but to the editor it is a column, as a space is. */
    size_t mark = start == 0 && !strncmp(bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    if (mark) bk_buffer_add(&changed, " ");
    bk_buffer_add_bytes(&changed, bytes + mark, json_string_length(added) - mark);
    bk_buffer_add_bytes(&changed, old + end, text->length - end);
    bool failed = changed.failed;
    bk_buffer_free(failed ? &changed : text);
    if (!failed) *text = changed;
    return !failed;
}

/* Only a file that others use needs to know whether it is a whole fight as well. */
static void judge_wholeness(bk_lsp *server, bk_open_file *document) {
    if (document->library || !bk_is_used(server, document->path)) return;
    bk_overlay overlay;
    bk_analysis *alone = bk_open_overlay(&overlay, server, false)
                             ? bk_analyse(&overlay.files, document->path, NULL)
                             : NULL;
    if (alone && alone->program->image) {
        const bk_compiler *c = alone->program->compiler;
        document->stands_alone = false;
        for (uint32_t i = 0; i < c->kind_count; i++)
            document->stands_alone |= c->kinds[i]->automatic && c->kinds[i]->track_count > 0 &&
                                      c->kinds[i]->realm == BK_REALM_RULES;
    }
    bk_free_analysis(alone);
    bk_close_overlay(&overlay);
}

static bk_open_file *add_document(bk_request *request, const char *uri, const json_t *item) {
    bk_lsp *server = request->server;
    bk_open_file added = {.uri = bk_copy_text(uri, strlen(uri)), .path = bk_path_of_uri(uri)};
    bk_open_file *old = bk_find_document(server, added.path);
    if (!old && server->document_count == BK_LSP_MAX_DOCUMENTS) {
        bk_refuse(request, BK_RPC_FAILED, "%d documents are open already", BK_LSP_MAX_DOCUMENTS);
    } else if (added.uri && added.path && change_text(request, &added.text, item) &&
               (old || bk_reserve(&server->documents, &server->document_capacity,
                                  server->document_count + 1, sizeof added))) {
        if (old) bk_free_document(old);
        bk_open_file *place = old ? old : &server->documents[server->document_count++];
        *place = added;
        return place;
    }
    bk_free_document(&added);
    return NULL;
}

json_t *bk_did_open(bk_request *request) {
    bk_lsp *server = request->server;
    const json_t *item = json_object_get(request->params, "textDocument");
    const char *uri = bk_json_text(item, "uri");
    if (!uri) return bk_refuse(request, BK_RPC_INVALID_PARAMS, "textDocument.uri is missing");
    bk_open_file *document = add_document(request, uri, item);
    if (!document) return NULL;
    document->version = json_integer_value(json_object_get(item, "version"));
    document->library = bk_library_at(server, document->path);
    if (!document->library) bk_search_around(server, document->path);
    bk_read_uses(server, document->path);
    judge_wholeness(server, document);
    bk_update_scripts(server, document->path);
    return json_null();
}

json_t *bk_did_change(bk_request *request) {
    bk_open_file *document = request->document;
    const json_t *changes = json_object_get(request->params, "contentChanges");
    if (!json_is_array(changes))
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "contentChanges is missing");
    bool applied = true;
    for (size_t i = 0; applied && i < json_array_size(changes); i++)
        applied = change_text(request, &document->text, json_array_get(changes, i));
    /* The editor has made that change and we could not. Our edits would now spoil its text. */
    if (!applied && request->error != BK_RPC_INVALID_PARAMS) {
        json_decref(bk_did_close(request));
        return NULL;
    }
    const json_t *identifier = json_object_get(request->params, "textDocument");
    document->version = json_integer_value(json_object_get(identifier, "version"));
    bk_read_uses(request->server, document->path);
    bk_update_scripts(request->server, document->path);
    return applied ? json_null() : NULL;
}

json_t *bk_did_save(bk_request *request) {
    bk_lsp *server = request->server;
    bk_open_file *document = request->document;
    judge_wholeness(server, document);
    /* Everything, since an editor that watches no files has not said what else changed. */
    bk_update_scripts(server, NULL);
    bk_edited_script *script = bk_find_script(server, document->script);
    if (script && server->checks_on_save && !document->library) script->wants_check = true;
    return json_null();
}

json_t *bk_did_close(bk_request *request) {
    bk_lsp *server = request->server;
    bk_open_file closed = *request->document;
    *request->document = server->documents[--server->document_count];
    bk_read_uses(server, closed.path);
    bk_update_scripts(server, closed.path);
    bk_free_document(&closed);
    return json_null();
}

json_t *bk_did_change_files(bk_request *request) {
    const json_t *changes = json_object_get(request->params, "changes");
    bool matters = false;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *uri = bk_json_text(json_array_get(changes, i), "uri");
        char *path = uri ? bk_path_of_uri(uri) : NULL;
        if (path && !bk_find_document(request->server, path)) {
            bk_read_uses(request->server, path);
            matters = true;
        }
        free(path);
    }
    if (matters) bk_update_scripts(request->server, NULL);
    return json_null();
}
