/* The files as the compiler is given them, and the URI by which the editor knows each. */
#include "lsp/server.h"

#include <bosskit/bosskit.h>

#include <stdlib.h>
#include <string.h>

/* `at` is the place of the file that it replaces, or else the count. */
static bool hold(bk_overlay *overlay, size_t at, bk_memory_file file) {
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
    size_t at = 0;
    while (at < overlay->folder.count && strcmp(overlay->held[at].path, path) != 0) at++;
    return file.path && file.bytes && hold(overlay, at, file);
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
                      : hold(overlay, i, file);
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

const bk_std_file *bk_library_at(const bk_lsp *server, const char *path) {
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
