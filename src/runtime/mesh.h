/* Collision against a mesh of floors and walls, with z up. -DBK_NO_MESH leaves it out.
 *
 * A mesh is a run of words: a header for each of two grids, then their cells, entries and
 * triangles. Offsets count words from its start. No content can lead a query outside the mesh, and
 * a query's time is at most proportional to the mesh's size.
 */
#ifndef BK_RUNTIME_MESH_H
#define BK_RUNTIME_MESH_H

#include "runtime/portable.h"

#include <stdint.h>

/* A grid covers the ground with square cells, in rows. Each cell is the offset of its first entry,
 * and one more ends the last. An entry is the offset of a triangle that may touch the cell. */
enum {
    BK_GRID_TRIANGLES, /* how many */
    BK_GRID_ORIGIN,    /* the least x and y */
    BK_GRID_SIZE = BK_GRID_ORIGIN + 2,
    BK_GRID_SHIFT = BK_GRID_SIZE + 2, /* a cell is 1 << this across, in 16.16 */
    BK_GRID_CELLS,
    BK_GRID_WORDS
};

enum { BK_MESH_FLOORS = 0, BK_MESH_WALLS = BK_GRID_WORDS, BK_MESH_HEADER = 2 * BK_GRID_WORDS };

/* A triangle starts with its corners in 16.16, counter-clockwise from the front. The rest is in
 * 2.30: a floor's rise along x and y; a wall's unit normal and its edges' unit directions. */
enum {
    BK_FLOOR_SLOPE = 9,
    BK_FLOOR_WORDS = BK_FLOOR_SLOPE + 2,
    BK_WALL_NORMAL = 9,
    BK_WALL_EDGES = BK_WALL_NORMAL + 3,
    BK_WALL_WORDS = BK_WALL_EDGES + 9,
    BK_UNIT_BITS = 30
};

/* The functions of std/collision.boss: name, words of arguments after the mesh, words of result. */
#define BK_MESH_NATIVES(X)                                                                         \
    X(find_floor, 5, 4)                                                                            \
    X(find_wall, 6, 4)                                                                             \
    X(push_out, 4, 3)                                                                              \
    X(count_floors, 0, 1)                                                                          \
    X(count_walls, 0, 1)

/* `result` may overlap `args`. */
#define BK_DECLARE_MESH_NATIVE(name, arg_words, result_words)                                      \
    void bk_mesh_##name(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result);
BK_MESH_NATIVES(BK_DECLARE_MESH_NATIVE)
#undef BK_DECLARE_MESH_NATIVE

#endif
