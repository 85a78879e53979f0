/* The --map of `play` and `render`. */
#ifndef BK_CLI_MAP_OPTION_H
#define BK_CLI_MAP_OPTION_H

#include <limits.h>
#include <stdbool.h>

/** Gives a map's absolute path, since the renderer looks for other pictures beside the script, and
 * guards it as an input. If there is no such file, it says so and returns false. */
bool bk_find_map(const char *path, char absolute[PATH_MAX]);

#endif
