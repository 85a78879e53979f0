/* Images and meshes, loaded when first drawn and kept until their files change. */
#ifndef BK_VIEWER_GL_ASSETS_H
#define BK_VIEWER_GL_ASSETS_H

#include "viewer/gl/geometry.h"

enum { BK_LONGEST_PATH = 4096 };

typedef struct bk_assets {
    char folder[BK_LONGEST_PATH]; /* empty, or ending in a slash */
    struct bk_asset *first;
    bk_texture placeholder;
    char **problems;
    uint32_t problem_count;
} bk_assets;

/** `name` is built in, or a path from the script's folder. A bad one, or NULL, gives the
 * placeholder. */
const bk_texture *bk_find_image(bk_assets *assets, const char *name);

/** The same for a path that can be opened as it is. */
const bk_texture *bk_find_image_file(bk_assets *assets, const char *path);

/** One that is missing or broken gives NULL. */
bk_geometry *bk_find_geometry(bk_assets *assets, const char *name);

/** Prints and keeps a problem, unless it is known already. */
void bk_note_problem(bk_assets *assets, const char *problem);

bool bk_assets_changed(const bk_assets *assets);

/** Forgets every asset and problem. */
void bk_drop_assets(bk_assets *assets);

#endif
