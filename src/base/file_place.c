#include "base/file_place.h"

#include "base/buffer.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>

char *bk_resolve_path(const char *path) {
    return _fullpath(NULL, path, 0);
}

char *bk_resolve_absent_path(const char *path) {
    return bk_resolve_path(path);
}

int bk_lock_folder_of(const char *path) {
    (void)path;
    return -1;
}
#else
#include <sys/file.h>

enum { MOST_LINKS = 40, LONGEST_LINK = 4096 };

char *bk_resolve_path(const char *path) {
    return realpath(path, NULL);
}

static char *resolve_folder_of(const char *path) {
    size_t length = bk_folder_length(path);
    char *folder = length ? bk_copy_text(path, length) : strdup(".");
    char *resolved = folder ? bk_resolve_path(folder) : NULL;
    free(folder);
    return resolved;
}

char *bk_resolve_absent_path(const char *path) {
    bk_buffer place = {0};
    bk_buffer_add(&place, path);
    for (int links = 0; links < MOST_LINKS && !place.failed; links++) {
        char *folder = resolve_folder_of(place.text);
        if (!folder) break;
        char link[LONGEST_LINK] = "";
        bool is_link = readlink(place.text, link, sizeof link - 1) > 0;
        bk_buffer next = {0};
        if (!bk_is_absolute_path(link)) bk_buffer_print(&next, "%s/", folder);
        bk_buffer_add(&next, is_link ? link : place.text + bk_folder_length(place.text));
        free(folder);
        bk_buffer_free(&place);
        place = next;
        if (!is_link && !place.failed) return place.text;
        errno = ELOOP;
    }
    if (place.failed) errno = ENOMEM;
    bk_buffer_free(&place);
    return NULL;
}

/* The file itself will not do: it may be absent, and a commit replaces it. */
int bk_lock_folder_of(const char *path) {
    char *file = bk_resolve_absent_path(path);
    char *folder = file ? resolve_folder_of(file) : NULL;
    int lock = folder ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock >= 0) flock(lock, LOCK_EX);
    free(file);
    free(folder);
    return lock;
}
#endif

/* Windows gives every file the number 0. */
static bool is_one_file(const struct stat *a, const struct stat *b) {
    return S_ISREG(a->st_mode) && a->st_ino != 0 && a->st_ino == b->st_ino &&
           a->st_dev == b->st_dev;
}

static bool have_one_place(const char *a, const char *b) {
    char *first = bk_full_path(a), *second = bk_full_path(b);
    if (!first) first = bk_resolve_absent_path(a);
    if (!second) second = bk_resolve_absent_path(b);
    bool same = strcmp(first ? first : a, second ? second : b) == 0;
    free(first);
    free(second);
    return same;
}

bool bk_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b) return false;
    bool exists = stat(a, &first) == 0;
    if (exists != (stat(b, &second) == 0)) return false;
    return exists && first.st_ino != 0 ? is_one_file(&first, &second) : have_one_place(a, b);
}

bool bk_is_regular_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

void bk_unlock_folder(int lock) {
    if (lock >= 0) close(lock);
}

bool bk_is_standard_output(const char *path) {
    struct stat file, out;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 && is_one_file(&file, &out);
}
