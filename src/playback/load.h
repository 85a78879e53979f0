/* Turns a user's file into a program. */
#ifndef BK_PLAYBACK_LOAD_H
#define BK_PLAYBACK_LOAD_H

#include "playback/symbols.h"

/** Compiles a script or a BulletML file. On failure returns NULL, and adds messages that are ready
 * to print to `errors`. Free the result with bk_free_program. */
bk_program *bk_load_program(const char *path, bk_buffer *errors);

/** Whether a file is, or was meant to be, an image that `bosskit build` wrote. */
bool bk_is_image_file(const char *path);

/** Reads and verifies such an image, as a program with no types or source. */
bk_program *bk_load_image(const char *path, bk_problem *problem);

#endif
