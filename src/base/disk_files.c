/* The bk_files that reads the system's own files. */
#include "base/file_guard.h"
#include "base/files.h"
#include "base/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_READ = 1 << 16 };

static bool fail_with_errno(bk_text_file *file) {
    file->out_of_memory = errno == ENOMEM;
    if (errno == ENOENT) return bk_fail_to_read(file, "there is no such file");
    return bk_fail_to_read(file, errno == EISDIR ? "it is a folder" : strerror(errno));
}

/* The file may be a pipe, whose size is not known until it ends. */
static bool read_stream(bk_text_file *file, FILE *stream, size_t limit) {
    for (size_t room = FIRST_READ;; room *= 2) {
        if (room > limit) room = limit + 1;
        char *grown = realloc(file->text, room + 1);
        if (!grown) return bk_fail_for_memory(file);
        file->text = grown;
        file->length += fread(file->text + file->length, 1, room - file->length, stream);
        if (ferror(stream)) return fail_with_errno(file);
        if (!bk_check_length(file, file->length, limit)) return false;
        if (feof(stream)) break;
    }
    file->text[file->length] = '\0';
    return true;
}

static bool read_from_disk(void *context, const char *path, size_t limit, bk_text_file *file) {
    (void)context;
    bk_guard_input(path);
    FILE *stream = fopen(path, "rb");
    file->absent = !stream;
    if (!stream) return fail_with_errno(file);
    bool read = read_stream(file, stream, limit);
    (void)fclose(stream);
    return read;
}

static bool identify_on_disk(void *context, const char *path, char id[BK_FILE_ID_SIZE]) {
    (void)context;
    struct stat status;
    if (stat(path, &status) == 0 && status.st_ino != 0) {
        (void)snprintf(id, BK_FILE_ID_SIZE, "<%llu:%llu>", (unsigned long long)status.st_dev,
                       (unsigned long long)status.st_ino);
        return true;
    }
    char *full = bk_full_path(path);
    bool fits = full && strlen(full) < BK_FILE_ID_SIZE;
    if (fits) memcpy(id, full, strlen(full) + 1);
    free(full);
    return fits;
}

const bk_files bk_disk_files = {read_from_disk, identify_on_disk, NULL};

bool bk_read_bytes(bk_text_file *file, const char *path, size_t limit) {
    return bk_files_read(&bk_disk_files, path, limit, file);
}

bool bk_read_text(bk_text_file *file, const char *path, size_t limit) {
    return bk_files_read_text(&bk_disk_files, path, limit, file);
}
