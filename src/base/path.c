#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
bool bk_has_windows_paths = true;

char *bk_full_path(const char *path) {
    char *full = _fullpath(NULL, path, 0);
    return full ? _strlwr(full) : NULL;
}
#else
bool bk_has_windows_paths = false;

char *bk_full_path(const char *path) {
    (void)path;
    return NULL;
}
#endif

bool bk_is_separator(char c) {
    return c == '/' || (bk_has_windows_paths && c == '\\');
}

static size_t drive_length(const char *path) {
    return bk_has_windows_paths && path[0] && path[1] == ':' ? 2 : 0;
}

bool bk_is_absolute_path(const char *path) {
    return bk_is_separator(path[0]) || drive_length(path) > 0;
}

size_t bk_folder_length(const char *path) {
    size_t length = drive_length(path);
    for (size_t i = 0; path[i]; i++) {
        if (bk_is_separator(path[i])) length = i + 1;
    }
    return length;
}

static void use_slashes(char *path) {
    for (; *path; path++) {
        if (bk_is_separator(*path)) *path = '/';
    }
}

void bk_tidy_path(char *path) {
    use_slashes(path);
    size_t length = *path == '/';
    size_t folders = 0;
    for (const char *next = path; *next;) {
        size_t part = strcspn(next, "/");
        size_t with_slash = part + (next[part] == '/');
        bool goes_up = part == 2 && next[0] == '.' && next[1] == '.';
        if (goes_up && folders > 0) {
            folders--;
            length--;
            while (length > 0 && path[length - 1] != '/') length--;
        } else if (part > 1 || (part == 1 && next[0] != '.')) {
            memmove(path + length, next, with_slash);
            length += with_slash;
            folders += !goes_up;
        }
        next += with_slash;
    }
    path[length] = '\0';
}
