/* Turns an OBJ model into the words of a collision mesh. */
#ifndef BK_COMPILER_LOWER_EXPR_COLLISION_MESH_H
#define BK_COMPILER_LOWER_EXPR_COLLISION_MESH_H

#include "compiler/source/source.h"

/** Reads the model at `path`, which must be as it can be opened, and lays it out as runtime/mesh.h
 * describes, in the sources' memory. Gives NULL after reporting an error at `at`. */
int32_t *bk_build_mesh(bk_sources *sources, const char *path, bk_position at, uint32_t *words);

#endif
