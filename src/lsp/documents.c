/* The text that the editor holds, and how the compiler is given it. */
#include "lsp/server.h"

#include <bosskit/bosskit.h>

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

/* ---- Files for the compiler ---- */

static bool hold(bk_overlay *overlay, bk_memory_file file) {
    size_t at = 0;
    while (at < overlay->folder.count && strcmp(overlay->held[at].path, file.path) != 0) at++;
    if (!bk_reserve(&overlay->held, &overlay->capacity, at + 1, sizeof file)) return false;
    overlay->held[at] = file;
    overlay->folder.files = overlay->held;
    overlay->folder.count += at == overlay->folder.count;
    return true;
}

static const char *keep_copy(bk_overlay *overlay, const char *bytes, size_t length) {
    json_t *copy = json_stringn_nocheck(bytes, length);
    return json_array_append_new(overlay->copies, copy) == 0 ? json_string_value(copy) : NULL;
}

bool bk_overlay_file(bk_overlay *overlay, const char *path, const char *text, size_t length) {
    bk_memory_file file = {keep_copy(overlay, path, strlen(path)), keep_copy(overlay, text, length),
                           length};
    return file.path && file.bytes && hold(overlay, file);
}

bool bk_open_overlay(bk_overlay *overlay, const bk_lsp *server, bool copies) {
    *overlay = (bk_overlay){.folder.others = server->def.files, .copies = json_array()};
    overlay->files = bk_memory_files(&overlay->folder);
    bool fits = true;
    for (size_t i = 0; fits && i < server->document_count; i++) {
        const bk_open_file *document = &server->documents[i];
        bk_memory_file file = {document->path, bk_buffer_text(&document->text),
                               document->text.length};
        fits = copies ? bk_overlay_file(overlay, file.path, file.bytes, file.length)
                      : hold(overlay, file);
    }
    return fits;
}

void bk_close_overlay(bk_overlay *overlay) {
    free(overlay->held);
    json_decref(overlay->copies);
}

/* ---- The standard library, which is in no file until we store a copy ---- */

static void add_library_path(bk_buffer *path, const bk_lsp *server, const char *name) {
    bk_buffer_print(path, "%s/" BK_VERSION "/%s", server->def.cache_folder, name);
}

static const bk_std_file *library_at(const bk_lsp *server, const char *path) {
    const bk_std_file *found = NULL;
    bk_buffer copy = {0};
    for (const bk_std_file *file = bk_std_files; server->def.store && file->name; file++) {
        bk_buffer_clear(&copy);
        add_library_path(&copy, server, file->path);
        if (!strcmp(bk_buffer_text(&copy), path)) found = file;
    }
    bk_buffer_free(&copy);
    return found;
}

static json_t *uri_for(const bk_lsp *server, const char *path) {
    const bk_open_file *document = bk_find_document(server, path);
    return document ? json_string(document->uri) : bk_uri_of_path(path);
}

json_t *bk_uri_of_file(const bk_lsp *server, const bk_source_file *file) {
    if (!file->standard) return uri_for(server, file->path);
    if (!server->def.store) return NULL;
    bk_buffer path = {0};
    bk_text_file copy = {0};
    add_library_path(&path, server, file->path);
    bool is_there = !path.failed &&
                    ((bk_files_read(server->def.files, path.text, BK_MAX_SOURCE_BYTES, &copy) &&
                      !strcmp(copy.text, file->text)) ||
                     server->def.store(server->def.context, path.text, file->text, file->length));
    json_t *uri = is_there ? uri_for(server, path.text) : NULL;
    free(copy.text);
    bk_buffer_free(&path);
    return uri;
}

/* ---- Edits ---- */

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
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "the text is over the limit of %d bytes",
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
    document->library = library_at(server, document->path);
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
