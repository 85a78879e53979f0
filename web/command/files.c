/* The C library's calls on files, in place of emscripten's. */
#include "node.h"

#include <wasi/api.h>

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,*-declaration-parameter-name) */

/* What system.mjs says of a file. */
typedef struct facts {
    uint64_t device, number, mode, size;
} facts;

BK_FROM_NODE(open, const char *path, const char *how, int mode)
BK_FROM_NODE(read, int file, void *bytes, size_t length)
BK_FROM_NODE(write, int file, const void *bytes, size_t length)
BK_FROM_NODE(close, int file)
BK_FROM_NODE(fsync, int file)
BK_FROM_NODE(fchmod, int file, int mode)
BK_FROM_NODE(isatty, int file)
BK_FROM_NODE(stat, const char *path, facts *found)
BK_FROM_NODE(lstat, const char *path, facts *found)
BK_FROM_NODE(fstat, int file, facts *found)
BK_FROM_NODE(access, const char *path, int mode)
BK_FROM_NODE(mkdir, const char *path, int mode)
BK_FROM_NODE(rename, const char *from, const char *to)
BK_FROM_NODE(unlink, const char *path)
BK_FROM_NODE(readlink, const char *path, char *text, size_t room)
BK_FROM_NODE(realpath, const char *path, char *text, size_t room)
BK_FROM_NODE(opendir, const char *path)
BK_FROM_NODE(readdir, int listing, char *name, size_t room)
BK_FROM_NODE(closedir, int listing)

/* ---- Open files ---- */

int open(const char *path, int flags, ...) {
    /* Node cannot give a name to a file that was made without one. */
    if ((flags & O_TMPFILE) == O_TMPFILE) return bk_posix_result(-EOPNOTSUPP);
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return bk_posix_result(node_open(path,
                                     flags & O_EXCL    ? "wx"
                                     : flags & O_CREAT ? "w"
                                                       : "r",
                                     mode));
}

FILE *__fdopen(int file, const char *how);

/* The C library would take it for a terminal, and write each line by itself. */
FILE *fdopen(int file, const char *how) {
    FILE *stream = __fdopen(file, how);
    if (stream) setvbuf(stream, NULL, _IOFBF, 0);
    return stream;
}

FILE *fopen(const char *path, const char *how) {
    int file = open(path, *how == 'w' ? O_WRONLY | O_CREAT : O_RDONLY, 0666);
    FILE *stream = file < 0 ? NULL : fdopen(file, how);
    if (file >= 0 && !stream) close(file);
    return stream;
}

static __wasi_errno_t wasi_result(int result) {
    return (__wasi_errno_t)(result < 0 ? -result : 0);
}

__wasi_errno_t __wasi_fd_read(__wasi_fd_t file, const __wasi_iovec_t *parts, size_t count,
                              __wasi_size_t *total) {
    /* A second read could wait, though the first has given something. */
    while (count > 1 && !parts->buf_len) parts++, count--;
    int length = node_read((int)file, parts->buf, parts->buf_len);
    *total = length < 0 ? 0 : (size_t)length;
    return wasi_result(length);
}

__wasi_errno_t __wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t *parts, size_t count,
                               __wasi_size_t *total) {
    *total = 0;
    for (size_t i = 0; i < count; i++) {
        int result = node_write((int)file, parts[i].buf, parts[i].buf_len);
        if (result < 0) return wasi_result(result);
        *total += parts[i].buf_len;
    }
    return 0;
}

__wasi_errno_t __wasi_fd_close(__wasi_fd_t file) {
    return wasi_result(node_close((int)file));
}

int fsync(int file) {
    return bk_posix_result(node_fsync(file));
}

int fchmod(int file, mode_t mode) {
    return bk_posix_result(node_fchmod(file, (int)mode));
}

int isatty(int file) {
    return node_isatty(file) > 0;
}

/* ---- Paths ---- */

static int describe(int result, const facts *found, struct stat *status) {
    if (result >= 0)
        *status = (struct stat){.st_dev = (dev_t)(found->device ^ found->device >> 32),
                                .st_ino = found->number,
                                .st_mode = (mode_t)found->mode,
                                .st_size = (off_t)found->size};
    return bk_posix_result(result);
}

int stat(const char *path, struct stat *status) {
    facts found;
    return describe(node_stat(path, &found), &found, status);
}

int lstat(const char *path, struct stat *status) {
    facts found;
    return describe(node_lstat(path, &found), &found, status);
}

int fstat(int file, struct stat *status) {
    facts found;
    return describe(node_fstat(file, &found), &found, status);
}

int access(const char *path, int mode) {
    return bk_posix_result(node_access(path, mode));
}

int mkdir(const char *path, mode_t mode) {
    return bk_posix_result(node_mkdir(path, (int)mode));
}

int rename(const char *from, const char *to) {
    return bk_posix_result(node_rename(from, to));
}

int unlink(const char *path) {
    return bk_posix_result(node_unlink(path));
}

ssize_t readlink(const char *path, char *text, size_t room) {
    return bk_posix_result(node_readlink(path, text, room));
}

char *realpath(const char *path, char *resolved) {
    char text[PATH_MAX];
    int length = bk_posix_result(node_realpath(path, text, sizeof text));
    if (length < 0) return NULL;
    return resolved ? memcpy(resolved, text, (size_t)length + 1) : strdup(text);
}

/* ---- Folders ---- */

struct __dirstream {
    int listing;
    struct dirent entry;
};

DIR *opendir(const char *path) {
    DIR *folder = calloc(1, sizeof *folder);
    if (folder) folder->listing = bk_posix_result(node_opendir(path));
    if (!folder || folder->listing >= 0) return folder;
    free(folder);
    return NULL;
}

struct dirent *readdir(DIR *folder) {
    int length;
    do length = node_readdir(folder->listing, folder->entry.d_name, sizeof folder->entry.d_name);
    while (length == -ENAMETOOLONG);
    return length > 0 ? &folder->entry : NULL;
}

int closedir(DIR *folder) {
    int result = node_closedir(folder->listing);
    free(folder);
    return bk_posix_result(result);
}

/* NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,*-declaration-parameter-name) */
