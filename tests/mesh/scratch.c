#include "mesh/scratch.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[512];

int bk_make_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/bosskit-XXXXXX", parent == NULL ? "/tmp" : parent);
    return mkdtemp(folder) == NULL;
}

int bk_remove_scratch(void **state) {
    (void)state;
    DIR *listing = opendir(folder);
    if (listing == NULL) return 1;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] != '.') unlink(bk_scratch_path(entry->d_name));
    }
    closedir(listing);
    return rmdir(folder);
}

const char *bk_scratch_path(const char *name) {
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *bk_write_scratch(const char *name, const char *text) {
    const char *path = bk_scratch_path(name);
    FILE *file = fopen(path, "wb");
    if (file == NULL || fputs(text, file) < 0 || fclose(file) != 0) abort();
    return path;
}
