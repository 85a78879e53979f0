/* Going to a name's declaration, and finding its uses. */
#include "lsp/features/occurrences.h"

#include <stdlib.h>
#include <string.h>

static void add_location(const bk_request *request, json_t *locations, const bk_source_file *file,
                         uint32_t start, uint32_t end) {
    if (file->imported) start = end = 0; /* its text is not what the file holds */
    json_t *location = json_pack("{so so}", "uri", bk_uri_of_file(request->server, file), "range",
                                 bk_json_range(&(bk_ruler){.text = file->text}, start, end));
    for (size_t i = 0; location && i < json_array_size(locations); i++) {
        if (!json_equal(location, json_array_get(locations, i))) continue;
        json_decref(location);
        return;
    }
    json_array_append_new(locations, location);
}

static void add_used_file(const bk_request *request, json_t *locations, const bk_node *use) {
    for (const bk_std_file *file = bk_std_files; !use->a && file->name; file++) {
        bk_source_file source = {.path = file->path,
                                 .text = (const char *)file->text,
                                 .length = file->length,
                                 .standard = true};
        if (!strcmp(file->name, use->name)) add_location(request, locations, &source, 0, 0);
    }
    char *path = bk_path_of_use(request->document->path, use);
    if (path) add_location(request, locations, &(bk_source_file){.path = path, .text = ""}, 0, 0);
    free(path);
}

/* The compiler keeps no `use`, so the file is parsed again. */
static void follow_use(const bk_request *request, json_t *locations) {
    bk_lone_file lone;
    bool parsed = bk_open_lone_file(&lone, request->text, strlen(request->text), BK_PARSE_TREE);
    for (uint32_t i = 0; parsed && i < lone.parsed.declarations.count; i++) {
        const bk_node *node = lone.parsed.declarations.items[i];
        if (node->kind == BK_NODE_USE && node->start <= request->offset &&
            request->offset <= node->end)
            add_used_file(request, locations, node);
    }
    bk_close_lone_file(&lone);
}

json_t *bk_definition(bk_request *request) {
    const bk_analysis *analysis = request->analysis;
    const bk_name_use *first = bk_name_at(analysis, request->file, request->offset);
    json_t *locations = json_array();
    if (!first) follow_use(request, locations);
    for (size_t i = 0; first && i < analysis->name_count; i++) {
        const bk_name_use *use = &analysis->names[i];
        const bk_node *node = use->declaration;
        if (node && use->file == first->file && use->start == first->start)
            add_location(request, locations, &analysis->program->sources.files[node->at.file],
                         node->name_start, node->name_start + (uint32_t)strlen(node->name));
    }
    return locations;
}

static void add_references(json_t *locations, json_t *file, uint32_t length, bool declarations) {
    size_t count;
    uint32_t *offsets = bk_sorted_spans(file, &count);
    bk_ruler ruler = {.text = bk_json_text(file, "text")};
    json_t *uri = json_object_get(file, "uri");
    for (size_t i = 0; i < count && json_is_string(uri); i++) {
        if (declarations || !bk_span_declares(file, offsets[i]))
            json_array_append_new(
                locations, json_pack("{sO so}", "uri", uri, "range",
                                     bk_json_range(&ruler, offsets[i], offsets[i] + length)));
    }
    free(offsets);
}

json_t *bk_references(bk_request *request) {
    const bk_name_use *use = bk_name_at(request->analysis, request->file, request->offset);
    if (!use || !use->declaration) return json_array();
    const json_t *context = json_object_get(request->params, "context");
    bool declarations = !json_is_false(json_object_get(context, "includeDeclaration"));
    json_t *scripts = bk_scripts_that_see(request, use), *locations = NULL, *file;
    bk_overlay overlay;
    bk_occurrences found = {0};
    const char *path = request->analysis->program->sources.files[request->file].path;
    if (bk_open_overlay(&overlay, request->server, false) &&
        bk_find_occurrences(&found, request->server, &overlay.files, scripts, path, use->start,
                            use->declaration->name)) {
        locations = json_array();
        json_object_foreach (found.files, path, file)
            add_references(locations, file, use->end - use->start, declarations);
    }
    bk_free_occurrences(&found);
    bk_close_overlay(&overlay);
    json_decref(scripts);
    return locations;
}

json_t *bk_highlights(bk_request *request) {
    const bk_analysis *analysis = request->analysis;
    const bk_name_use *first = bk_name_at(analysis, request->file, request->offset);
    json_t *highlights = json_array(), *file = json_pack("{s{}}", "spans");
    for (size_t i = 0; first && first->declaration && i < analysis->name_count; i++) {
        const bk_name_use *use = &analysis->names[i];
        if (use->file != first->file || use->declaration != first->declaration) continue;
        bk_note_span(file, use->start, use->declares);
    }
    size_t count;
    uint32_t *offsets = bk_sorted_spans(file, &count);
    bk_ruler ruler = {.text = request->text};
    for (size_t i = 0; first && i < count; i++) {
        json_t *range = bk_json_range(&ruler, offsets[i], offsets[i] + first->end - first->start);
        json_array_append_new(highlights, json_pack("{so}", "range", range));
    }
    free(offsets);
    json_decref(file);
    return highlights;
}
