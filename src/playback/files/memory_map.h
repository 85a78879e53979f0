/* Where a world's memory goes, for those who have little of it. */
#ifndef BK_PLAYBACK_FILES_MEMORY_MAP_H
#define BK_PLAYBACK_FILES_MEMORY_MAP_H

#include "compiler/program.h"

#include <stdio.h>

/** Prints a line for each part of a world with no looks: its bytes, and what in the script sets its
 * size. They add up to bk_world_size. */
void bk_print_memory_map(FILE *out, const bk_program *program);

#endif
