/* Writes pictures as PNG and GIF files, whole or not at all. */
#ifndef BK_VIEWER_PICTURE_FILE_H
#define BK_VIEWER_PICTURE_FILE_H

#include "base/atomic_file.h"

/** `rgb` is rows from the top, three bytes a pixel. */
bool bk_write_png(const char *path, const uint8_t *rgb, int width, int height, bk_problem *problem);

typedef struct bk_gif bk_gif;

/** Begins an animation that loops. NULL on failure. */
bk_gif *bk_open_gif(const char *path, int width, int height, bk_problem *problem);

/** Adds a picture, to be shown for this many hundredths of a second. */
bool bk_add_to_gif(bk_gif *gif, const uint8_t *rgb, int delay, bk_problem *problem);

/** Puts the file in place, and frees the animation either way. */
bool bk_commit_gif(bk_gif *gif, bk_problem *problem);

/** Frees it and writes nothing. It may be NULL. */
void bk_discard_gif(bk_gif *gif);

#endif
