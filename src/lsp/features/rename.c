/* Renaming. The renamed scripts are compiled before the editor is told, so a new name that clashes
 * with another, hides it or is hidden by it is refused. */
#include "lsp/features/occurrences.h"

#include <stdlib.h>
#include <string.h>

static const bk_name_use *find_renamed(bk_request *request) {
    const bk_name_use *use = bk_name_at(request->analysis, request->file, request->offset);
    const bk_node *node = use ? use->declaration : NULL;
    if (!use)
        bk_refuse(request, BK_RPC_FAILED, "there is no name here that can be changed");
    else if (!node)
        bk_refuse(request, BK_RPC_FAILED, "this name is built in");
    else if (request->analysis->program->sources.files[node->at.file].standard)
        bk_refuse(request, BK_RPC_FAILED, "`%s` belongs to the standard library", node->name);
    else if (!strcmp(node->name, "main") &&
             (node->kind == BK_NODE_FUNCTION || node->kind == BK_NODE_TRACK))
        bk_refuse(request, BK_RPC_FAILED, "an actor starts with `main`, so it keeps its name");
    return request->error ? NULL : use;
}

json_t *bk_prepare_rename(bk_request *request) {
    const bk_name_use *use = find_renamed(request);
    return use ? bk_json_range(&(bk_ruler){.text = request->text}, use->start, use->end) : NULL;
}

static bool is_name(const char *name) {
    bk_lone_file lone;
    bool is_one = bk_open_lone_file(&lone, name, strlen(name), BK_PARSE_TREE_AND_TOKENS) &&
                  bk_is_name(lone.parsed.tokens.items[0].kind) &&
                  !strcmp(lone.parsed.tokens.items[0].name, name);
    bk_close_lone_file(&lone);
    return is_one;
}

typedef struct renaming {
    bk_request *request;
    const char *old_name, *new_name;
    bk_overlay overlay;
    json_t *scripts, *changes;
    uint32_t start; /* of the name that was pointed at; it moves as its file is edited */
} renaming;

/* Adds a file's edits to the changes, and puts its new text in the overlay. */
static bool edit_file(renaming *r, const char *path, json_t *file) {
    const char *text = bk_json_text(file, "text");
    size_t count;
    uint32_t *offsets = bk_sorted_spans(file, &count);
    uint32_t length = (uint32_t)strlen(r->old_name), done = 0, start = r->start;
    json_t *edits = json_array();
    bk_ruler ruler = {.text = text};
    bk_buffer edited = {0};
    for (size_t i = 0; i < count; i++) {
        bk_buffer_add_bytes(&edited, text + done, offsets[i] - done);
        if (offsets[i] == start && !strcmp(path, r->request->document->path))
            r->start = (uint32_t)edited.length;
        bk_buffer_add(&edited, r->new_name);
        done = offsets[i] + length;
        json_array_append_new(edits, bk_json_edit(&ruler, offsets[i], done, r->new_name));
    }
    bk_buffer_add(&edited, text + done);
    bool fits = offsets && json_array_size(edits) == count && !edited.failed &&
                bk_overlay_file(&r->overlay, path, edited.text, edited.length);
    fits &= json_object_set_new(r->changes, bk_json_text(file, "uri"), edits) == 0;
    bk_buffer_free(&edited);
    free(offsets);
    return fits;
}

static bool find(renaming *r, bk_occurrences *found, const char *name) {
    return bk_find_occurrences(found, r->request->server, &r->overlay.files, r->scripts,
                               r->request->document->path, r->start, name);
}

static json_t *rename_all(renaming *r, bk_occurrences *before, bk_occurrences *after) {
    if (!find(r, before, r->old_name)) return NULL;
    if (before->in_library)
        return bk_refuse(r->request, BK_RPC_FAILED,
                         "the standard library or an imported pattern relies on the name `%s`",
                         r->old_name);
    if (before->unexplained.text[0])
        return bk_refuse(r->request, BK_RPC_FAILED,
                         "fix the script's errors first: the `%s` at %s may be this one",
                         r->old_name, before->unexplained.text);
    const char *path;
    json_t *file;
    json_object_foreach (before->files, path, file) {
        if (!edit_file(r, path, file)) return NULL;
    }
    if (!find(r, after, r->new_name)) return NULL;
    if (after->count != before->count || after->error_count > before->error_count ||
        (!before->error_count && after->code != before->code))
        return bk_refuse(r->request, BK_RPC_FAILED,
                         "`%s` would clash with another name, or change what the script means",
                         r->new_name);
    return json_pack("{sO}", "changes", r->changes);
}

json_t *bk_rename(bk_request *request) {
    const bk_name_use *use = find_renamed(request);
    const char *name = bk_json_text(request->params, "newName");
    if (!use) return NULL;
    if (!name || !is_name(name))
        return bk_refuse(request, BK_RPC_INVALID_PARAMS, "`%s` cannot be a name", name ? name : "");
    renaming r = {.request = request,
                  .old_name = use->declaration->name,
                  .new_name = name,
                  .scripts = bk_scripts_that_see(request, use),
                  .changes = json_object(),
                  .start = use->start};
    bk_occurrences before = {0}, after = {0};
    json_t *result = bk_open_overlay(&r.overlay, request->server, false)
                         ? rename_all(&r, &before, &after)
                         : NULL;
    bk_free_occurrences(&before);
    bk_free_occurrences(&after);
    bk_close_overlay(&r.overlay);
    json_decref(r.scripts);
    json_decref(r.changes);
    return result;
}
