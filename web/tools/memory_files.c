#include "memory_files.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

static bk_memory_file *held;
static bk_memory_folder all;

bool bk_tools_add_file(char *path, char *bytes, size_t length) {
    bk_memory_file *grown = realloc(held, (all.count + 1) * sizeof *held);
    if (!grown) {
        free(path);
        free(bytes);
        return false;
    }
    all.files = held = grown;
    held[all.count++] = (bk_memory_file){path, bytes, length};
    return true;
}

void bk_tools_drop_files(void) {
    while (all.count) {
        const bk_memory_file *file = &held[--all.count];
        free((char *)file->path);
        free((char *)file->bytes);
    }
}

const bk_files *bk_tools_files(void) {
    static bk_files files;
    files = bk_memory_files(&all);
    return &files;
}

/* Whether no file before this one has the same start. */
static bool is_first(size_t file, size_t length) {
    for (size_t i = 0; i < file; i++)
        if (strncmp(held[i].path, held[file].path, length) == 0) return false;
    return true;
}

void bk_tools_list(void *unused, const char *folder, bk_folder_visitor *visitor, void *visit) {
    (void)unused;
    size_t start = strlen(folder) + 1;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < all.count; i++) {
        const char *path = held[i].path;
        if (strncmp(path, folder, start - 1) != 0 || path[start - 1] != '/') continue;
        size_t length = strcspn(path + start, "/");
        bool is_folder = path[start + length] == '/';
        if (is_folder && !is_first(i, start + length + 1)) continue;
        char *name = bk_copy_text(path + start, length);
        goes_on = name && visitor(visit, name, is_folder);
        free(name);
    }
}
