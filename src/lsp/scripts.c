/* Keeps one compiled script for each that an open document belongs to. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

bk_edited_script *bk_find_script(const bk_lsp *server, const char *path) {
    const json_t *index = json_object_get(server->script_indexes, path);
    return index ? &server->scripts[json_integer_value(index)] : NULL;
}

static bool index_script(bk_lsp *server, const char *path, size_t index) {
    return json_object_set_new_nocheck(server->script_indexes, path,
                                       json_integer((json_int_t)index)) == 0;
}

static void forget_findings(bk_edited_script *script) {
    json_decref(script->compiled);
    json_decref(script->linted);
    json_decref(script->checked);
    script->compiled = script->linted = script->checked = NULL;
}

void bk_free_script(bk_edited_script *script) {
    free(script->path);
    bk_free_analysis(script->analysis);
    forget_findings(script);
}

static bool is_same_text(const bk_analysis *a, const bk_analysis *b) {
    return a && b && a->program->image && b->program->image &&
           a->program->source_hash == b->program->source_hash &&
           a->program->image->stamp == b->program->image->stamp;
}

static void compile_script(bk_lsp *server, bk_edited_script *script, const bk_files *files) {
    /* A file of the library is looked at through a script that only uses it. */
    const bk_open_file *document = bk_find_document(server, script->path);
    const bk_std_file *library = document ? document->library : NULL;
    char user[128];
    if (library) snprintf(user, sizeof user, "use %s", library->name);
    bk_analysis *old = script->analysis;
    script->analysis = bk_analyse(files, script->path, library ? user : NULL);
    /* To open or close one of its files must not wipe out what a long check found. */
    bool is_unchanged = is_same_text(old, script->analysis);
    bk_free_analysis(old);
    if (is_unchanged) return;
    bk_cancel_job(server, script->path);
    forget_findings(script);
    const bk_program *program = script->analysis && !library ? script->analysis->program : NULL;
    if (program) script->compiled = bk_list_diagnostics(server, program);
    script->wants_lint = program && program->image;
    script->wants_check = false;
}

static void assign_script(bk_lsp *server, bk_open_file *document, const char *path) {
    char *copy = bk_copy_text(path, strlen(path));
    free(document->script);
    document->script = copy;
    if (!copy || bk_find_script(server, copy)) return;
    bk_edited_script added = {.path = bk_copy_text(copy, strlen(copy))};
    if (added.path &&
        bk_reserve(&server->scripts, &server->script_capacity, server->script_count + 1,
                   sizeof added) &&
        index_script(server, added.path, server->script_count))
        server->scripts[server->script_count++] = added;
    else
        free(added.path);
}

static void drop_unneeded_scripts(bk_lsp *server) {
    for (size_t i = 0; i < server->script_count; i++) server->scripts[i].is_needed = false;
    for (size_t i = 0; i < server->document_count; i++) {
        bk_edited_script *script = bk_find_script(server, server->documents[i].script);
        if (script) script->is_needed = true;
    }
    for (size_t i = server->script_count; i-- > 0;) {
        bk_edited_script *script = &server->scripts[i];
        if (script->is_needed) continue;
        bk_cancel_job(server, script->path);
        json_object_del(server->script_indexes, script->path);
        bk_free_script(script);
        if (i == --server->script_count) continue;
        *script = server->scripts[server->script_count];
        json_integer_set(json_object_get(server->script_indexes, script->path), (json_int_t)i);
    }
}

void bk_update_scripts(bk_lsp *server, const char *changed) {
    for (size_t i = 0; i < server->document_count; i++)
        assign_script(server, &server->documents[i], bk_script_for(server, &server->documents[i]));
    bk_overlay overlay;
    bool has_files = bk_open_overlay(&overlay, server, false);
    for (size_t i = 0; has_files && i < server->script_count; i++) {
        bk_edited_script *script = &server->scripts[i];
        if (!changed || !script->analysis || bk_find_file(script->analysis->program, changed) >= 0)
            compile_script(server, script, &overlay.files);
    }
    /* Its user may not get as far as a document, or may reach it by another path. */
    for (size_t i = 0; has_files && i < server->document_count; i++) {
        bk_open_file *document = &server->documents[i];
        const bk_edited_script *script = bk_find_script(server, document->script);
        if (!script || !script->analysis ||
            bk_find_file(script->analysis->program, document->path) >= 0)
            continue;
        assign_script(server, document, document->path);
        bk_edited_script *own = bk_find_script(server, document->path);
        if (own && !own->analysis) compile_script(server, own, &overlay.files);
    }
    bk_close_overlay(&overlay);
    drop_unneeded_scripts(server);
    bk_publish(server, bk_find_document(server, changed));
}
