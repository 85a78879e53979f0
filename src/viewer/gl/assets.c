#include "viewer/gl/assets.h"

#include "viewer/gl/images.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

typedef struct file_stamp {
    int64_t seconds, nanoseconds, size;
} file_stamp;

typedef struct bk_asset {
    struct bk_asset *next;
    bool is_mesh, loaded;
    file_stamp stamp;
    bk_texture texture;
    bk_geometry geometry;
    char path[];
} bk_asset;

/* Returns why the path is no file, or NULL. */
static const char *read_stamp(const char *path, file_stamp *stamp) {
    *stamp = (file_stamp){0};
    struct stat status;
    if (stat(path, &status) != 0) return strerror(errno);
    if (!S_ISREG(status.st_mode)) return "not a file";
    *stamp = (file_stamp){status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size};
    return NULL;
}

/* A mesh also changes with its material files. */
static void add_material_stamps(const bk_asset *asset, file_stamp *stamp) {
    const bk_obj *obj = &asset->geometry.source;
    const char *slash = strrchr(asset->path, '/');
    for (uint32_t i = 0; i < obj->library_count; i++) {
        char path[2 * BK_LONGEST_PATH];
        snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - asset->path) : 0,
                 asset->path, obj->libraries[i]);
        file_stamp more;
        read_stamp(path, &more);
        *stamp = (file_stamp){stamp->seconds + more.seconds, stamp->nanoseconds + more.nanoseconds,
                              stamp->size + more.size};
    }
}

void bk_note_problem(bk_assets *assets, const char *problem) {
    for (uint32_t i = 0; i < assets->problem_count; i++)
        if (strcmp(assets->problems[i], problem) == 0) return;
    fprintf(stderr, "bosskit: warning: %s\n", problem);
    char **problems = realloc(assets->problems, (assets->problem_count + 1) * sizeof *problems);
    if (!problems) return;
    assets->problems = problems;
    problems[assets->problem_count] = strdup(problem);
    if (problems[assets->problem_count]) assets->problem_count++;
}

static void load(bk_assets *assets, bk_asset *asset) {
    char why[BK_LONGEST_PATH + 256] = "";
    const char *path = asset->path;
    const char *unreadable = path[0] == '@' ? NULL : read_stamp(path, &asset->stamp);
    if (unreadable)
        snprintf(why, sizeof why, "%s: %s", path, unreadable);
    else if (asset->is_mesh)
        asset->loaded = (path[0] == '@' ? bk_make_solid : bk_load_geometry)(&asset->geometry, path,
                                                                            why, sizeof why);
    else
        asset->loaded =
            (path[0] == '@' ? bk_make_image : bk_load_png)(&asset->texture, path, why, sizeof why);
    add_material_stamps(asset, &asset->stamp);
    if (why[0]) bk_note_problem(assets, why);
}

static bk_asset *find(bk_assets *assets, const char *path, bool is_mesh) {
    for (bk_asset *asset = assets->first; asset; asset = asset->next)
        if (asset->is_mesh == is_mesh && strcmp(asset->path, path) == 0) return asset;
    size_t size = strlen(path) + 1;
    bk_asset *asset = calloc(1, sizeof *asset + size);
    if (!asset) return NULL;
    memcpy(asset->path, path, size);
    asset->is_mesh = is_mesh;
    asset->next = assets->first;
    assets->first = asset;
    load(assets, asset);
    return asset;
}

static bk_asset *find_from_script(bk_assets *assets, const char *name, bool is_mesh) {
    if (name[0] == '@' || name[0] == '/') return find(assets, name, is_mesh);
    char path[2 * BK_LONGEST_PATH];
    snprintf(path, sizeof path, "%s%s", assets->folder, name);
    return find(assets, path, is_mesh);
}

static const bk_texture *texture_of(bk_assets *assets, const bk_asset *asset) {
    if (asset && asset->loaded) return &asset->texture;
    if (!assets->placeholder.name) assets->placeholder = bk_make_placeholder();
    return &assets->placeholder;
}

const bk_texture *bk_find_image(bk_assets *assets, const char *name) {
    return texture_of(assets, name ? find_from_script(assets, name, false) : NULL);
}

const bk_texture *bk_find_image_file(bk_assets *assets, const char *path) {
    return texture_of(assets, find(assets, path, false));
}

bk_geometry *bk_find_geometry(bk_assets *assets, const char *name) {
    bk_asset *asset = find_from_script(assets, name, true);
    return asset && asset->loaded ? &asset->geometry : NULL;
}

bool bk_assets_changed(const bk_assets *assets) {
    for (const bk_asset *asset = assets->first; asset; asset = asset->next) {
        if (asset->path[0] == '@') continue;
        file_stamp now;
        read_stamp(asset->path, &now);
        add_material_stamps(asset, &now);
        if (memcmp(&now, &asset->stamp, sizeof now) != 0) return true;
    }
    return false;
}

void bk_drop_assets(bk_assets *assets) {
    while (assets->first) {
        bk_asset *asset = assets->first;
        assets->first = asset->next;
        glDeleteTextures(1, &asset->texture.name);
        bk_free_geometry(&asset->geometry);
        free(asset);
    }
    glDeleteTextures(1, &assets->placeholder.name);
    assets->placeholder = (bk_texture){0};
    for (uint32_t i = 0; i < assets->problem_count; i++) free(assets->problems[i]);
    free(assets->problems);
    assets->problems = NULL;
    assets->problem_count = 0;
}
