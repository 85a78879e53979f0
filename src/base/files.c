/* Reading through a bk_files, and the one that serves files from memory. */
#include "base/files.h"

#include "base/buffer.h"
#include "base/path.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool bk_files_read(const bk_files *files, const char *path, size_t limit, bk_text_file *file) {
    if (!files) files = &bk_disk_files;
    *file = (bk_text_file){0};
    bool read = files->read(files->context, path, limit, file);
    assert(read == (file->text != NULL));
    assert(!read || file->text[file->length] == '\0');
    return read && bk_check_length(file, file->length, limit);
}

bool bk_files_read_text(const bk_files *files, const char *path, size_t limit, bk_text_file *file) {
    if (!bk_files_read(files, path, limit, file)) return false;
    char *bytes = file->text;
    bool decoded = bk_decode_text(file, bytes, file->length);
    free(bytes);
    return decoded;
}

bool bk_files_identify(const bk_files *files, const char *path, char id[BK_FILE_ID_SIZE]) {
    if (!files) files = &bk_disk_files;
    return files->identify && files->identify(files->context, path, id);
}

static bool identify_in_memory(void *context, const char *path, char id[BK_FILE_ID_SIZE]) {
    const bk_memory_folder *folder = context;
    return folder->others && bk_files_identify(folder->others, path, id);
}

/* NULL if out of memory. */
static char *tidy_copy(const char *path) {
    char *copy = bk_copy_text(path, strlen(path));
    if (copy) bk_tidy_path(copy);
    return copy;
}

static bool read_from_memory(void *context, const char *path, size_t limit, bk_text_file *file) {
    const bk_memory_folder *folder = context;
    /* An editor may hold a file under its full path, which a script names by a relative one. */
    char id[BK_FILE_ID_SIZE], held_id[BK_FILE_ID_SIZE];
    bool has_id = identify_in_memory(context, path, id);
    for (size_t i = 0; i < folder->count; i++) {
        const bk_memory_file *held = &folder->files[i];
        char *wanted_path = tidy_copy(path), *held_path = tidy_copy(held->path);
        bool copied = wanted_path && held_path;
        bool same = copied && strcmp(wanted_path, held_path) == 0;
        free(wanted_path);
        free(held_path);
        if (!copied) return bk_fail_for_memory(file);
        if (same || (has_id && identify_in_memory(context, held->path, held_id) &&
                     strcmp(id, held_id) == 0))
            return bk_check_length(file, held->length, limit) &&
                   bk_copy_bytes(file, held->bytes, held->length);
    }
    if (folder->others) return bk_files_read(folder->others, path, limit, file);
    file->absent = true;
    return bk_fail_to_read(file, "there is no such file");
}

bk_files bk_memory_files(bk_memory_folder *folder) {
    return (bk_files){read_from_memory, identify_in_memory, folder};
}
