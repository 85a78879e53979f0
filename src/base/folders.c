#include "base/folders.h"

#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#endif

bool bk_make_folders_for(const char *file, bk_problem *problem) {
    size_t length = bk_folder_length(file);
    if (length <= 1) return true;
    char *folder = bk_copy_text(file, length - 1);
    if (!folder) return bk_fail(problem, "out of memory");
    bool made = mkdir(folder, 0777) == 0 || errno == EEXIST;
    if (!made && errno == ENOENT && bk_make_folders_for(folder, problem))
        made = mkdir(folder, 0777) == 0 || errno == EEXIST;
    if (!made) bk_fail(problem, "cannot make the folder %s: %s", folder, strerror(errno));
    free(folder);
    return made;
}
