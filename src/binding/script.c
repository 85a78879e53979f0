/* A script's files, its compilation and its messages. */
#include "binding/objects.h"

#include "playback/files/load.h"

#include <stdlib.h>
#include <string.h>

static bool read_held_file(bk_script *script, const char *path, size_t limit, bk_text_file *file) {
    bk_memory_folder folder = {script->held, script->held_count, NULL};
    bk_files files = bk_memory_files(&folder);
    return bk_files_read(&files, path, limit, file);
}

static bool read_file(void *context, const char *path, size_t limit, bk_text_file *file) {
    bk_script *script = context;
    if (read_held_file(script, path, limit, file)) return true;
    if (!file->absent || !script->reader) return false;
    script->reader(script->context, script, path);
    return read_held_file(script, path, limit, file);
}

bk_script *bk_script_new(const char *path) {
    bk_script *script = path ? calloc(1, sizeof *script) : NULL;
    if (!script) return NULL;
    atomic_init(&script->users, 1);
    script->files = (bk_files){.read = read_file, .context = script};
    script->path = strdup(path);
    if (script->path) return script;
    free(script);
    return NULL;
}

void bk_script_free(bk_script *script) {
    if (!script || atomic_fetch_sub(&script->users, 1) > 1) return;
    if (script->program) bk_free_program(script->program);
    for (size_t i = 0; i < script->held_count; i++) {
        free((void *)script->held[i].path);
        free((void *)script->held[i].bytes);
    }
    bk_buffer_free(&script->messages);
    free(script->held);
    free(script->path);
    free(script);
}

bool bk_script_add_file(bk_script *script, const char *path, const void *bytes, size_t size) {
    if (!script || !path || (size && !bytes)) return false;
    char *own_path = strdup(path), *own_bytes = bk_copy_text(size ? bytes : "", size);
    if (!own_path || !own_bytes ||
        !bk_reserve(&script->held, &script->held_capacity, script->held_count + 1,
                    sizeof *script->held)) {
        free(own_path);
        free(own_bytes);
        return false;
    }
    /* The first file with a path is the one that is read, so the newest goes first. */
    memmove(script->held + 1, script->held, script->held_count++ * sizeof *script->held);
    script->held[0] = (bk_memory_file){own_path, own_bytes, size};
    return true;
}

void bk_script_set_reader(bk_script *script, bk_file_reader *reader, void *context) {
    if (!script) return;
    script->reader = reader;
    script->context = context;
}

bool bk_script_compile(bk_script *script) {
    if (!script || script->program) return bk_runnable_program(script) != NULL;
    script->program = bk_compile_file_from(&script->files, script->path);
    bk_buffer_clear(&script->messages);
    if (!script->program) {
        bk_buffer_print(&script->messages, "%s: error: out of memory\n", script->path);
        return false;
    }
    const bk_sources *sources = &script->program->sources;
    if (sources->diagnostics) bk_buffer_add(&script->messages, sources->diagnostics);
    if (sources->warnings) bk_buffer_add(&script->messages, sources->warnings);
    return script->program->image != NULL;
}

bool bk_script_load_image(bk_script *script, const void *image, size_t size) {
    if (!script || script->program) return false;
    bk_problem problem;
    script->program = bk_program_from_image(image, size, &problem);
    bk_buffer_clear(&script->messages);
    if (!script->program)
        bk_buffer_print(&script->messages, "%s: error: %s\n", script->path, problem.text);
    return script->program != NULL;
}

const void *bk_script_image(const bk_script *script, size_t *size) {
    const bk_program *program = bk_runnable_program(script);
    if (size) *size = program ? program->image_size : 0;
    return program ? program->image : NULL;
}

uint32_t bk_script_rate(const bk_script *script) {
    const bk_program *program = bk_runnable_program(script);
    return program ? program->image->rate : 0;
}

const char *bk_script_file(const bk_script *script, uint32_t index) {
    if (!script || !script->program || index >= script->program->sources.input_count) return NULL;
    return script->program->sources.inputs[index].path;
}

const char *bk_script_report(const bk_script *script) {
    return script ? bk_buffer_text(&script->messages) : "";
}

bool bk_script_get_diagnostic(const bk_script *script, uint32_t index,
                              bk_script_diagnostic *diagnostic) {
    const bk_sources *sources = script && script->program ? &script->program->sources : NULL;
    if (!sources || !diagnostic || index >= sources->record_count) return false;
    const bk_diagnostic *record = &sources->records[index];
    bool has_file = record->start.file < sources->file_count;
    *diagnostic = (bk_script_diagnostic){.code = bk_diagnostic_name(record->code),
                                         .file = has_file ? sources->files[record->start.file].path
                                                          : script->path,
                                         .message = record->message,
                                         .hint = record->hint ? record->hint : "",
                                         .line = record->start.line,
                                         .column = record->start.column,
                                         .end_line = record->end.line,
                                         .end_column = record->end.column,
                                         .is_error = record->severity == BK_SEVERITY_ERROR};
    return true;
}
