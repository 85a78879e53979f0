/* Which files a script needs in order to be played: all that `play --web` will serve. */
#include "exports.h"
#include "node.h"

#include "base/path.h"
#include "cli/editing/protocol.h"
#include "cli/options.h"
#include "obj/obj.h"
#include "playback/files/load.h"
#include "playback/files/replay.h"
#include "runtime/image.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_FILES = 4096 };

BK_FROM_NODE(noteFile, const char *path)

typedef struct search {
    char *followed[MOST_FILES]; /* scripts and models, which may name each other in a circle */
    uint32_t count;
    bk_files files; /* notes each that is read */
} search;

static bool read_and_note(void *context, const char *path, size_t limit, bk_text_file *file) {
    (void)context;
    node_noteFile(path);
    return bk_files_read(&bk_regular_files, path, limit, file);
}

static bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static void follow_model(search *s, const char *path) {
    bk_obj model;
    bk_obj_error error;
    if (!bk_obj_read(&model, &s->files, path, &error)) return;
    bk_obj_read_materials(&model, &s->files, path, &error);
    for (uint32_t i = 0; i < model.material_count; i++)
        if (model.materials[i].texture) node_noteFile(model.materials[i].texture);
    bk_obj_free(&model);
}

static void follow(search *s, const char *path, bool is_script);

/* A picture, model or sound may also be named by a plain text, from the main script's folder. Such
 * a text may be meant otherwise, as `file`'s own argument is, so it counts only inside that folder.
 */
static void follow_texts(search *s, const bk_image *image, const char *script) {
    const char *text =
        (const char *)((const uint32_t *)image + image->sections[BK_SECTION_STRINGS].offset);
    const char *end = text + image->sections[BK_SECTION_STRINGS].count * sizeof(uint32_t);
    bk_buffer path = {0};
    for (; text < end; text += strlen(text) + 1) {
        if (!ends_with(text, ".png") && !ends_with(text, ".obj") && !ends_with(text, ".wav"))
            continue;
        if (bk_is_absolute_path(text) || strstr(text, "..")) continue;
        bk_buffer_clear(&path);
        bk_buffer_add_bytes(&path, script, bk_folder_length(script));
        bk_buffer_add(&path, text);
        if (!path.failed) follow(s, path.text, false);
    }
    bk_buffer_free(&path);
}

static void follow_script(search *s, const char *path) {
    bk_program *program = bk_compile_file_from(&s->files, path);
    for (uint32_t i = 0; program && i < program->sources.input_count; i++) {
        const bk_input_path *input = &program->sources.inputs[i];
        bool is_scene = ends_with(input->path, ".boss") || ends_with(input->path, ".xml");
        if (!input->built_in) follow(s, input->path, is_scene);
    }
    if (program && program->image) follow_texts(s, program->image, path);
    bk_free_program(program);
}

static void follow(search *s, const char *path, bool is_script) {
    node_noteFile(path);
    if (s->count == MOST_FILES || !(is_script || ends_with(path, ".obj"))) return;
    char *tidy = bk_copy_text(path, strlen(path));
    if (!tidy) return;
    bk_tidy_path(tidy);
    for (uint32_t i = 0; i < s->count; i++) {
        if (strcmp(s->followed[i], tidy) != 0) continue;
        free(tidy);
        return;
    }
    s->followed[s->count++] = tidy;
    (is_script ? follow_script : follow_model)(s, tidy);
}

void bk_note_script_files(const char *script) {
    search s = {.files = {read_and_note, bk_regular_files.identify, NULL}};
    follow(&s, script, true);
    while (s.count) free(s.followed[--s.count]);
}

char *bk_read_replay_text(const char *path) {
    bk_text_file file;
    if (bk_read_text(&file, path, BK_MAX_REPLAY_BYTES)) return file.text;
    bk_complain("cannot read %s: %s", path, file.problem);
    return NULL;
}
