#include "cli/map_option.h"

#include "base/file_guard.h"
#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool bk_find_map(const char *path, char absolute[PATH_MAX]) {
    if (!realpath(path, absolute)) {
        bk_complain("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    bk_guard_input(path);
    return true;
}
