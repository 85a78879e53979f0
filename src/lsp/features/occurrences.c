#include "lsp/features/occurrences.h"

#include "runtime/fixed.h"

#include <stdlib.h>
#include <string.h>

/* A place is written "OFFSET PATH", so that it is the same in every script. */
typedef struct search {
    bk_occurrences *found;
    const bk_lsp *server;
    const char *name;
    json_t *links;        /* for each place, those that it is linked to, as keys */
    json_t *declarations; /* the places that are, as keys */
    json_t *files;        /* each that has a place; as in bk_occurrences */
} search;

static json_t *member(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new_nocheck(object, key, json_object());
    return json_object_get(object, key);
}

static void add_place(bk_buffer *place, const char *path, uint32_t offset) {
    bk_buffer_print(place, "%u %s", offset, path);
}

static void name_place(search *s, bk_buffer *place, const bk_source_file *file, uint32_t offset) {
    add_place(place, file->path, offset);
    if (json_object_get(s->files, file->path)) return;
    json_object_set_new_nocheck(
        s->files, file->path,
        json_pack("{so? ss sb s{}}", "uri", file->imported ? NULL : bk_uri_of_file(s->server, file),
                  "text", file->text, "fixed", file->standard || file->imported, "spans"));
}

static void link_to(search *s, const bk_sources *sources, uint32_t file, uint32_t offset,
                    const bk_node *declaration) {
    bk_buffer from = {0}, to = {0};
    name_place(s, &from, &sources->files[file], offset);
    name_place(s, &to, &sources->files[declaration->at.file], declaration->name_start);
    if (!from.failed && !to.failed) {
        json_object_set_new_nocheck(member(s->links, from.text), to.text, json_true());
        json_object_set_new_nocheck(member(s->links, to.text), from.text, json_true());
        json_object_set_new_nocheck(s->declarations, to.text, json_true());
    }
    bk_buffer_free(&from);
    bk_buffer_free(&to);
}

static bool is_indexed(const search *s, const bk_source_file *file, uint32_t offset) {
    bk_buffer place = {0};
    add_place(&place, file->path, offset);
    bool is_linked = json_object_get(s->links, bk_buffer_text(&place)) != NULL;
    bk_buffer_free(&place);
    return is_linked;
}

/* Where code is broken the compiler may not have got to a name, and a rename would miss it. */
static void look_for_unexplained(search *s, const bk_source_file *file) {
    bk_lone_file lone;
    bool parsed = bk_open_lone_file(&lone, file->text, file->length, BK_PARSE_TREE_AND_TOKENS);
    for (uint32_t i = 0; parsed && i < lone.parsed.tokens.count; i++) {
        const bk_token *token = &lone.parsed.tokens.items[i];
        if (bk_is_word(token->kind) && !strcmp(token->name, s->name) &&
            !is_indexed(s, file, token->start))
            bk_fail(&s->found->unexplained, "%s:%u", file->relative, token->at.line);
    }
    bk_close_lone_file(&lone);
}

static void add_script(search *s, const bk_analysis *analysis) {
    const bk_sources *sources = &analysis->program->sources;
    const bk_entities *entities = &analysis->program->compiler->entities;
    for (size_t i = 0; i < analysis->name_count; i++) {
        const bk_name_use *use = &analysis->names[i];
        if (use->declaration && !strcmp(use->declaration->name, s->name))
            link_to(s, sources, use->file, use->start, use->declaration);
    }
    for (uint32_t i = 0; i < entities->count; i++) {
        const bk_entity *entity = entities->items[i];
        if (entity->replaced && !strcmp(entity->name, s->name))
            link_to(s, sources, entity->node->at.file, entity->node->name_start,
                    entity->replaced->node);
    }
    const bk_image *image = analysis->program->image;
    for (uint32_t pc = 0; image && pc < bk_count_of(image, BK_SECTION_CODE); pc++) {
        const bk_instruction *code = bk_section_of(image, BK_SECTION_CODE);
        s->found->code = bk_hash_word(s->found->code, code[pc].op);
    }
    s->found->error_count += sources->error_count;
    for (uint32_t i = 0; sources->error_count && i < sources->file_count; i++)
        if (!sources->files[i].standard && !sources->files[i].imported)
            look_for_unexplained(s, &sources->files[i]);
}

static void add_occurrence(search *s, const char *place) {
    const char *path = strchr(place, ' ') + 1;
    json_t *file = json_object_get(s->files, path);
    bk_note_span(file, (uint32_t)strtoul(place, NULL, 10),
                 json_object_get(s->declarations, place) != NULL);
    json_object_set_nocheck(s->found->files, path, file);
    s->found->in_library |= json_is_true(json_object_get(file, "fixed"));
    s->found->count++;
}

static void follow_links(search *s, const char *first) {
    /* An object keeps its keys in the order they came, so it serves as the queue too. */
    json_t *reached = json_object(), *unused, *also_unused;
    const char *place, *next;
    json_object_set_new_nocheck(reached, first, json_true());
    json_object_foreach (reached, place, unused) {
        json_t *links = json_object_get(s->links, place);
        if (links) add_occurrence(s, place);
        json_object_foreach (links, next, also_unused) {
            if (!json_object_get(reached, next))
                json_object_set_new_nocheck(reached, next, json_true());
        }
    }
    json_decref(reached);
}

static bool find_in_scripts(bk_occurrences *found, const bk_lsp *server, const bk_files *files,
                            json_t *scripts, const char *path, uint32_t start, const char *name) {
    *found = (bk_occurrences){.files = json_object()};
    search s = {found, server, name, json_object(), json_object(), json_object()};
    bool fits = found->files && s.links && s.declarations && s.files;
    const char *script;
    json_t *text;
    json_object_foreach (scripts, script, text) {
        bk_analysis *analysis = fits ? bk_analyse(files, script, json_string_value(text)) : NULL;
        if (analysis) add_script(&s, analysis);
        fits = analysis != NULL;
        bk_free_analysis(analysis);
    }
    bk_buffer first = {0};
    add_place(&first, path, start);
    fits &= !first.failed;
    if (fits) follow_links(&s, first.text);
    bk_buffer_free(&first);
    json_decref(s.links);
    json_decref(s.declarations);
    json_decref(s.files);
    return fits;
}

/* Adds the scripts that could name what any of the declarations found so far means. */
static void add_users(json_t *scripts, const bk_lsp *server, const bk_occurrences *found) {
    json_t *users = json_object(), *file, *declares;
    const char *path, *offset;
    json_object_foreach (found->files, path, file) {
        json_object_foreach (json_object_get(file, "spans"), offset, declares) {
            if (json_is_true(declares) && !json_object_get(users, path))
                bk_find_users(server, path, users);
        }
    }
    json_object_foreach (users, path, file) {
        bool is_script = !bk_is_used(server, path) && json_object_get(server->uses, path);
        if (is_script) json_object_set_new_nocheck(scripts, path, json_true());
    }
    json_decref(users);
}

bool bk_find_occurrences(bk_occurrences *found, const bk_lsp *server, const bk_files *files,
                         json_t *scripts, const char *path, uint32_t start, const char *name) {
    for (;;) {
        size_t searched = json_object_size(scripts);
        if (!find_in_scripts(found, server, files, scripts, path, start, name)) return false;
        add_users(scripts, server, found);
        if (json_object_size(scripts) == searched) return true;
        bk_free_occurrences(found);
    }
}

void bk_free_occurrences(bk_occurrences *found) {
    json_decref(found->files);
}

enum { SPAN_KEY_SIZE = sizeof "4294967295" };

void bk_note_span(json_t *file, uint32_t offset, bool declares) {
    char key[SPAN_KEY_SIZE];
    snprintf(key, sizeof key, "%u", offset);
    json_object_set_new(json_object_get(file, "spans"), key, json_boolean(declares));
}

bool bk_span_declares(const json_t *file, uint32_t offset) {
    char key[SPAN_KEY_SIZE];
    snprintf(key, sizeof key, "%u", offset);
    return json_is_true(json_object_get(json_object_get(file, "spans"), key));
}

static int by_offset(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

uint32_t *bk_sorted_spans(const json_t *file, size_t *count) {
    json_t *spans = json_object_get(file, "spans"), *unused;
    uint32_t *offsets = malloc((json_object_size(spans) + 1) * sizeof *offsets);
    const char *offset;
    *count = 0;
    if (!offsets) return NULL;
    json_object_foreach (spans, offset, unused)
        offsets[(*count)++] = (uint32_t)strtoul(offset, NULL, 10);
    qsort(offsets, *count, sizeof *offsets, by_offset);
    return offsets;
}

json_t *bk_scripts_that_see(const bk_request *request, const bk_name_use *use) {
    bk_lsp *server = request->server;
    const bk_node *declaration = use->declaration;
    const bk_source_file *home = &request->analysis->program->sources.files[declaration->at.file];
    json_t *scripts = json_object();
    /* A file of the library is seen through a script that only uses it, whose text is the value. */
    const bk_std_file *library = request->document->library;
    json_object_set_new_nocheck(scripts, request->script->path,
                                library ? json_sprintf("use %s", library->name) : json_true());
    for (size_t i = 0; home->standard && i < server->document_count; i++)
        if (!server->documents[i].library && server->documents[i].script)
            json_object_set_new_nocheck(scripts, server->documents[i].script, json_true());
    bk_search_workspace(server);
    return scripts;
}
