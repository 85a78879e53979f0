#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
static const bool on_windows = true;

char *bk_full_path(const char *path) {
    char *full = _fullpath(NULL, path, 0);
    return full ? _strlwr(full) : NULL;
}
#else
static const bool on_windows = false;

char *bk_full_path(const char *path) {
    (void)path;
    return NULL;
}
#endif

static bool is_separator(char c) {
    return c == '/' || (on_windows && c == '\\');
}

static size_t drive_length(const char *path) {
    return on_windows && path[0] && path[1] == ':' ? 2 : 0;
}

bool bk_is_absolute_path(const char *path) {
    return is_separator(path[0]) || drive_length(path) > 0;
}

size_t bk_folder_length(const char *path) {
    size_t length = drive_length(path);
    for (size_t i = 0; path[i]; i++) {
        if (is_separator(path[i])) length = i + 1;
    }
    return length;
}

void bk_use_slashes(char *path) {
    for (; *path; path++) {
        if (is_separator(*path)) *path = '/';
    }
}
