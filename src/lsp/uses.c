/* Which files use which. A file that is only a part has errors by itself, so it is checked through
 * a script that uses it. */
#include "lsp/server.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FOLDER = 16, FOLDERS_ABOVE = 3 };

static bool is_script(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, ".boss");
}

char *bk_path_of_use(const char *user, const bk_node *use) {
    if (use->kind != BK_NODE_USE || !use->a || !*use->a->name) return NULL;
    const char *written = use->a->name;
    bk_buffer path = {0};
    bk_buffer_add_bytes(&path, user, bk_is_absolute_path(written) ? 0 : bk_folder_length(user));
    bk_buffer_add(&path, written);
    if (path.failed) bk_buffer_free(&path);
    if (path.text) bk_tidy_path(path.text);
    return path.text;
}

static void add_uses(json_t *used, const char *path, const char *bytes, size_t length) {
    bk_lone_file file;
    bool parsed = bk_open_lone_file(&file, bytes, length, BK_PARSE_TREE);
    for (uint32_t i = 0; parsed && i < file.parsed.declarations.count; i++) {
        char *full = bk_path_of_use(path, file.parsed.declarations.items[i]);
        if (full) json_object_set_new_nocheck(used, full, json_true());
        free(full);
    }
    bk_close_lone_file(&file);
}

void bk_read_uses(bk_lsp *server, const char *path) {
    const bk_open_file *document = bk_find_document(server, path);
    bk_text_file file = {0};
    json_t *used = json_object();
    if (document)
        add_uses(used, path, bk_buffer_text(&document->text), document->text.length);
    else if (is_script(path) && bk_files_read(server->def.files, path, BK_MAX_SOURCE_BYTES, &file))
        add_uses(used, path, file.text, file.length);
    free(file.text);
    if (json_object_size(used))
        json_object_set_nocheck(server->uses, path, used);
    else
        json_object_del(server->uses, path);
    json_decref(used);
}

typedef struct search {
    bk_lsp *server;
    const char *folder; /* with no last slash */
    uint32_t depth;     /* of the folders still to go into */
    uint32_t *seen;
} search;

static bool visit_entry(void *context, const char *name, bool is_folder) {
    const search *outer = context;
    const bk_lsp_def *def = &outer->server->def;
    if (++*outer->seen > BK_LSP_MAX_SEARCHED) return false;
    if (name[0] == '.' || !strcmp(name, "node_modules")) return true;
    if (is_folder ? outer->depth == 0 : !is_script(name)) return true;
    bk_buffer path = {0};
    bk_buffer_print(&path, "%s/%s", strcmp(outer->folder, "/") ? outer->folder : "", name);
    search inner = {outer->server, path.text, outer->depth - 1, outer->seen};
    if (!path.failed && is_folder) def->list(def->context, path.text, visit_entry, &inner);
    if (!path.failed && !is_folder) bk_read_uses(outer->server, path.text);
    bk_buffer_free(&path);
    return true;
}

void bk_search_workspace(bk_lsp *server) {
    const char *folder;
    json_t *unused;
    uint32_t seen = 0;
    if (!server->def.list) return;
    json_object_foreach (server->folders, folder, unused) {
        search top = {server, folder, DEEPEST_FOLDER, &seen};
        server->def.list(server->def.context, folder, visit_entry, &top);
    }
}

void bk_search_around(bk_lsp *server, const char *path) {
    char *folder = server->def.list ? bk_copy_text(path, strlen(path)) : NULL;
    uint32_t seen = 0;
    for (int level = 0; folder && level <= FOLDERS_ABOVE && bk_folder_length(folder) > 1; level++) {
        folder[bk_folder_length(folder) - 1] = '\0';
        search here = {server, folder, 0, &seen};
        server->def.list(server->def.context, folder, visit_entry, &here);
        if (json_object_get(server->folders, folder)) break;
    }
    free(folder);
}

/* A script owns the files in its own folder and below it. */
static bool owns(const char *user, const char *path) {
    return strncmp(user, path, bk_folder_length(user)) == 0;
}

/* An owner comes first, then one that is open. A tie goes by name. */
static int rank_of(const bk_lsp *server, const char *user, const char *path) {
    return 2 * owns(user, path) + (bk_find_document(server, user) != NULL);
}

static const char *best_user(const bk_lsp *server, const char *path, const json_t *passed) {
    const char *best = NULL, *user;
    json_t *used;
    json_object_foreach (server->uses, user, used) {
        if (!json_object_get(used, path) || json_object_get(passed, user)) continue;
        int lead = best ? rank_of(server, user, path) - rank_of(server, best, path) : 1;
        if (lead > 0 || (lead == 0 && strcmp(user, best) < 0)) best = user;
    }
    return best;
}

bool bk_is_used(const bk_lsp *server, const char *path) {
    return best_user(server, path, NULL) != NULL;
}

const char *bk_script_for(const bk_lsp *server, const bk_open_file *document) {
    const char *path = document->path;
    json_t *passed = json_object(); /* files may use each other in a circle */
    for (int depth = 0; depth < BK_MAX_USE_DEPTH && !document->library; depth++) {
        json_object_set_new_nocheck(passed, path, json_true());
        const char *user = best_user(server, path, passed);
        /* A script from elsewhere, such as a test, is followed only if there is nothing better. */
        bool is_whole = depth > 0 ? owns(path, document->path) : document->stands_alone;
        if (!user || (is_whole && !owns(user, path))) break;
        path = user;
    }
    json_decref(passed);
    return path;
}

void bk_find_users(const bk_lsp *server, const char *path, json_t *found) {
    json_object_set_new_nocheck(found, path, json_true());
    for (size_t before = 0; before != json_object_size(found);) {
        before = json_object_size(found);
        const char *user, *file;
        json_t *used, *unused;
        json_object_foreach (server->uses, user, used) {
            json_object_foreach (used, file, unused) {
                if (json_object_get(found, file))
                    json_object_set_new_nocheck(found, user, json_true());
            }
        }
    }
}
