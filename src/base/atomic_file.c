#include "base/atomic_file.h"

#include "base/file_guard.h"
#include "base/file_place.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- What differs between systems ---- */

#ifdef _WIN32
#include <io.h>
#include <windows.h>

enum { OPEN_FLAGS = O_WRONLY | O_BINARY };

static void keep_mode(int descriptor, const struct stat *old) {
    (void)descriptor, (void)old;
}

/* Windows will not move a file that is open. */
static bool put_in_place(bk_output *output) {
    if (_commit(fileno(output->file)) != 0) return false;
    fclose(output->file);
    output->file = NULL;
    errno = EACCES;
    return MoveFileExA(output->temporary, output->target, MOVEFILE_REPLACE_EXISTING);
}
#else
enum { OPEN_FLAGS = O_WRONLY | O_CLOEXEC };

static void keep_mode(int descriptor, const struct stat *old) {
    fchmod(descriptor, old->st_mode & 0777);
}

static bool give_name(bk_output *output) {
    char unnamed[40];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", fileno(output->file));
    unlink(output->temporary);
    output->named = linkat(AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
    return output->named;
}

static bool put_in_place(bk_output *output) {
    return fsync(fileno(output->file)) == 0 && (output->named || give_name(output)) &&
           rename(output->temporary, output->target) == 0;
}
#endif

/* ---- Outputs ---- */

static bool give_up(bk_output *output, bk_problem *problem) {
    const char *cause = errno ? strerror(errno) : "a write failed";
    bk_fail(problem, "cannot write %s: %s", output->path, cause);
    bk_output_discard(output);
    return false;
}

/* A file with no name yet leaves nothing behind if the process is killed. */
static int open_unnamed(const char *beside) {
    int descriptor = -1;
#ifdef O_TMPFILE
    const char *slash = strrchr(beside, '/');
    char *folder = slash ? bk_copy_text(beside, (size_t)(slash - beside) + 1) : strdup(".");
    if (folder && access("/proc/self/fd", X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | OPEN_FLAGS, 0666);
    free(folder);
#else
    (void)beside;
#endif
    return descriptor;
}

static bool open_replacement(bk_output *output, const struct stat *old) {
    if (old && access(output->path, W_OK) != 0) return false;
    /* Write through a symbolic link, not over it. */
    output->target = old ? bk_resolve_path(output->path) : bk_resolve_absent_path(output->path);
    if (!output->target) return false;
    size_t size = strlen(output->target) + 32;
    output->temporary = malloc(size);
    if (!output->temporary) return false;
    snprintf(output->temporary, size, "%s.%ld.tmp", output->target, (long)getpid());

    int descriptor = open_unnamed(output->target);
    if (descriptor < 0) {
        descriptor = open(output->temporary, O_CREAT | O_EXCL | OPEN_FLAGS, 0666);
        if (descriptor < 0) return false;
        output->named = true;
    }
    if (old) keep_mode(descriptor, old);
    output->file = fdopen(descriptor, "wb");
    if (!output->file) close(descriptor);
    return output->file != NULL;
}

static bool open_output(bk_output *output, const char *path, bool updates, bk_problem *problem) {
    *output = (bk_output){.path = path, .updates = updates};
    if (!*path) return bk_fail(problem, "the name of an output file is empty");
    struct stat old;
    bool dash = strcmp(path, "-") == 0, exists = !dash && stat(path, &old) == 0;
    if (!dash && !updates && !bk_guard_spares_inputs(path, problem)) return false;
    bool to_stdout = dash || bk_is_standard_output(path);
    if (!bk_guard_output(to_stdout ? "-" : path, updates, problem)) return false;
    if (to_stdout) {
        *output = (bk_output){.file = stdout, .path = "standard output"};
        return true;
    }
    if (exists && !S_ISREG(old.st_mode)) {
        output->file = fopen(path, "wb");
        return output->file || give_up(output, problem);
    }
    return open_replacement(output, exists ? &old : NULL) || give_up(output, problem);
}

bool bk_output_open(bk_output *output, const char *path, bk_problem *problem) {
    return open_output(output, path, false, problem);
}

bool bk_output_open_update(bk_output *output, const char *path, bk_problem *problem) {
    return open_output(output, path, true, problem);
}

bool bk_output_flush(bk_output *output, bk_problem *problem) {
    /* A scene or an image may have been read since the output was opened. */
    if (output->target && !output->updates && !bk_guard_spares_inputs(output->path, problem)) {
        bk_output_discard(output);
        return false;
    }
    return (fflush(output->file) == 0 && !ferror(output->file)) || give_up(output, problem);
}

bool bk_output_commit(bk_output *output, bk_problem *problem) {
    if (!bk_output_flush(output, problem)) return false;
    if (output->target) {
        if (!put_in_place(output)) return give_up(output, problem);
        output->named = false;
    }
    bk_output_discard(output);
    return true;
}

void bk_output_discard(bk_output *output) {
    if (output->file && output->file != stdout) fclose(output->file);
    if (output->named) unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    *output = (bk_output){0};
}

bool bk_write_file(const char *path, const void *bytes, size_t size, bk_problem *problem) {
    bk_output output;
    if (!bk_output_open(&output, path, problem)) return false;
    fwrite(bytes, 1, size, output.file);
    return bk_output_commit(&output, problem);
}

bool bk_update_file(const char *path, const void *bytes, size_t size, bk_problem *problem) {
    bk_output output;
    if (!bk_output_open_update(&output, path, problem)) return false;
    fwrite(bytes, 1, size, output.file);
    return bk_output_commit(&output, problem);
}
