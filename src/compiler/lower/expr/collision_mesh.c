#include "compiler/lower/expr/collision_mesh.h"

#include "obj/obj.h"
#include "runtime/fixed.h"
#include "runtime/mesh.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNIT = 1 << BK_UNIT_BITS,
    FLOOR_RISE = 681536698, /* the least z of a floor's normal: sin 39.4 degrees, in 2.30 */
    MOST_TRIANGLES = 250000,
    CELLS_PER_TRIANGLE = 2,
    ENTRIES_PER_TRIANGLE = 8
};

/* The floors or the walls, and the grid that indexes them. */
typedef struct layer {
    int32_t *triangles;
    uint32_t count, triangle_words;
    int32_t grid[BK_GRID_WORDS];
    uint32_t cells, entries;
} layer;

typedef struct builder {
    bk_sources *sources;
    bk_position at;
    const char *path;
    bk_obj obj;
    layer floors, walls;
    uint32_t floors_if_y_up;
} builder;

/* Scales a vector by a power of two until its largest part has 30 bits. False if it is zero. */
static bool magnify(int64_t vector[3]) {
    int64_t largest = llabs(vector[0]) | llabs(vector[1]) | llabs(vector[2]);
    if (largest == 0) return false;
    int64_t up = 1;
    int64_t down = 1;
    while (largest / down >= UNIT) down *= 2;
    while (down == 1 && largest * up < UNIT / 2) up *= 2;
    for (int axis = 0; axis < 3; axis++) vector[axis] = vector[axis] * up / down;
    return true;
}

static bool make_unit(int64_t vector[3], int32_t unit[3]) {
    if (!magnify(vector)) return false;
    int32_t length = bk_length((int32_t)vector[0], (int32_t)vector[1], (int32_t)vector[2]);
    for (int axis = 0; axis < 3; axis++) unit[axis] = (int32_t)(vector[axis] * UNIT / length);
    return true;
}

/* Fills in a barrier's normal and edges from its corners. False if it has no area. */
static bool measure(int32_t barrier[BK_WALL_WORDS]) {
    int64_t edges[3][3];
    for (int edge = 0; edge < 3; edge++) {
        for (int axis = 0; axis < 3; axis++) {
            edges[edge][axis] =
                (int64_t)barrier[3 * ((edge + 1) % 3) + axis] - barrier[3 * edge + axis];
        }
        if (!make_unit(edges[edge], barrier + BK_WALL_EDGES + 3 * edge)) return false;
    }
    int64_t normal[3];
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3;
        int v = (axis + 2) % 3;
        normal[axis] = edges[0][u] * edges[1][v] - edges[0][v] * edges[1][u];
    }
    return make_unit(normal, barrier + BK_WALL_NORMAL);
}

static bool place_corner(const builder *b, const bk_obj_vertex *vertex, int32_t corner[3]) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = (llabs(vertex->exact[axis]) + BK_ONE / 2) / BK_ONE;
        if (size > INT32_MAX) {
            bk_error(b->sources, BK_E_BAD_MESH, b->at,
                     "scale the model down, or move it nearer the origin",
                     "%s:%lu: the vertex lies outside -32768..32768, which is all that a num holds",
                     b->path, (unsigned long)vertex->line);
            return false;
        }
        corner[axis] = (int32_t)(vertex->exact[axis] < 0 ? -size : size);
    }
    return true;
}

static void add_triangle(builder *b, int32_t triangle[BK_WALL_WORDS]) {
    int32_t normal[3];
    memcpy(normal, triangle + BK_WALL_NORMAL, sizeof normal);
    b->floors_if_y_up += normal[1] >= FLOOR_RISE;
    layer *to = normal[2] >= FLOOR_RISE ? &b->floors : &b->walls;
    for (int axis = 0; to == &b->floors && axis < 2; axis++) {
        triangle[BK_FLOOR_SLOPE + axis] = bk_mul_div(-normal[axis], UNIT, normal[2]);
    }
    memcpy(to->triangles + to->count++ * to->triangle_words, triangle,
           to->triangle_words * sizeof *triangle);
}

static bool sort_triangles(builder *b) {
    size_t count = b->obj.triangle_count;
    if (count > MOST_TRIANGLES) {
        bk_error(b->sources, BK_E_BAD_MESH, b->at,
                 "collide with a simpler model than the one that you draw",
                 "%s: the model has %zu triangles, and a mesh holds at most %d", b->path, count,
                 MOST_TRIANGLES);
        return false;
    }
    b->floors.triangles = bk_allocate(b->sources, count * BK_FLOOR_WORDS * sizeof(int32_t));
    b->walls.triangles = bk_allocate(b->sources, count * BK_WALL_WORDS * sizeof(int32_t));
    for (size_t i = 0; i < count; i++) {
        int32_t triangle[BK_WALL_WORDS];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = b->obj.triangles[i].corners[corner].vertex;
            if (!place_corner(b, &b->obj.vertices[vertex], triangle + 3 * corner)) return false;
        }
        if (measure(triangle)) add_triangle(b, triangle);
    }
    if (b->floors.count > 0 || b->floors_if_y_up * 2 <= b->walls.count) return true;
    bk_error(b->sources, BK_E_BAD_MESH, b->at,
             "z is up here: in Blender, export with Up Axis Z and Forward Axis Y",
             "%s: the model has no floor, and seems to have y up", b->path);
    return false;
}

/* The first and last column and row of some cells. */
typedef struct span {
    uint32_t first[2], last[2];
} span;

static span span_of(const layer *l, uint32_t triangle) {
    const int32_t *corners = l->triangles + triangle * l->triangle_words;
    span cells = {{UINT32_MAX, UINT32_MAX}, {0, 0}};
    for (int corner = 0; corner < 3; corner++) {
        for (int axis = 0; axis < 2; axis++) {
            uint32_t offset =
                (uint32_t)corners[3 * corner + axis] - (uint32_t)l->grid[BK_GRID_ORIGIN + axis];
            uint32_t cell = offset >> l->grid[BK_GRID_SHIFT];
            if (cell < cells.first[axis]) cells.first[axis] = cell;
            if (cell > cells.last[axis]) cells.last[axis] = cell;
        }
    }
    return cells;
}

/* Takes this size of cell, unless the index would be out of proportion to the triangles. */
static bool try_grid(layer *l, int32_t shift) {
    int32_t previous = l->grid[BK_GRID_SHIFT];
    l->grid[BK_GRID_SHIFT] = shift;
    uint64_t size[2] = {0, 0};
    uint64_t entries = 0;
    for (uint32_t i = 0; i < l->count; i++) {
        span cells = span_of(l, i);
        uint64_t area = 1;
        for (int axis = 0; axis < 2; axis++) {
            if (cells.last[axis] >= size[axis]) size[axis] = (uint64_t)cells.last[axis] + 1;
            area *= cells.last[axis] - cells.first[axis] + 1;
        }
        entries += area;
    }
    if (size[0] * size[1] > (uint64_t)l->count * CELLS_PER_TRIANGLE + 2 ||
        entries > (uint64_t)l->count * ENTRIES_PER_TRIANGLE) {
        l->grid[BK_GRID_SHIFT] = previous;
        return false;
    }
    for (int axis = 0; axis < 2; axis++) l->grid[BK_GRID_SIZE + axis] = (int32_t)size[axis];
    l->cells = (uint32_t)(size[0] * size[1]);
    l->entries = (uint32_t)entries;
    return true;
}

/* Chooses the finest grid that will do, and gives the words that the layer takes. */
static uint32_t plan_grid(layer *l) {
    l->grid[BK_GRID_TRIANGLES] = (int32_t)l->count;
    for (int axis = 0; axis < 2; axis++) {
        int32_t least = INT32_MAX;
        for (uint32_t i = 0; i < l->count * 3; i++) {
            int32_t value = (l->triangles + i / 3 * l->triangle_words + i % 3 * 3)[axis];
            if (value < least) least = value;
        }
        l->grid[BK_GRID_ORIGIN + axis] = least;
    }
    for (int32_t shift = 31; shift >= 8 && try_grid(l, shift);) shift--;
    return l->cells + 1 + l->entries + l->count * l->triangle_words;
}

/* Counts each cell's entries, or, given `mesh`, writes them back from each cell's end. */
static void enter_triangles(const layer *l, int32_t *cells, int32_t *mesh, uint32_t triangles) {
    for (uint32_t i = l->count; i-- > 0;) {
        span covered = span_of(l, i);
        for (uint32_t row = covered.first[1]; row <= covered.last[1]; row++) {
            for (uint32_t column = covered.first[0]; column <= covered.last[0]; column++) {
                int32_t *cell = cells + row * (uint32_t)l->grid[BK_GRID_SIZE] + column;
                *cell += mesh == NULL ? 1 : -1;
                if (mesh != NULL) mesh[*cell] = (int32_t)(triangles + i * l->triangle_words);
            }
        }
    }
}

static void write_layer(layer *l, int32_t *mesh, uint32_t header, uint32_t offset) {
    l->grid[BK_GRID_CELLS] = (int32_t)offset;
    memcpy(mesh + header, l->grid, sizeof l->grid);

    int32_t *cells = mesh + offset;
    int32_t end = (int32_t)(offset + l->cells + 1);
    enter_triangles(l, cells, NULL, 0);
    for (uint32_t i = 0; i <= l->cells; i++) {
        end += cells[i];
        cells[i] = end;
    }
    enter_triangles(l, cells, mesh, (uint32_t)end);
    memcpy(mesh + end, l->triangles, l->count * l->triangle_words * sizeof *mesh);
}

static int32_t *lay_out(builder *b, uint32_t *words) {
    uint32_t walls = BK_MESH_HEADER + plan_grid(&b->floors);
    *words = walls + plan_grid(&b->walls);
    int32_t *mesh = bk_allocate(b->sources, *words * sizeof *mesh);
    write_layer(&b->floors, mesh, BK_MESH_FLOORS, BK_MESH_HEADER);
    write_layer(&b->walls, mesh, BK_MESH_WALLS, walls);
    return mesh;
}

int32_t *bk_build_mesh(bk_sources *sources, const char *path, bk_position at, uint32_t *words) {
    builder b = {.sources = sources,
                 .at = at,
                 .path = path,
                 .floors.triangle_words = BK_FLOOR_WORDS,
                 .walls.triangle_words = BK_WALL_WORDS};
    bk_obj_error error;
    if (!bk_obj_read(&b.obj, sources->file_system, path, &error)) {
        bk_error(sources, BK_E_BAD_MESH, at, NULL, "%s", error.message);
        return NULL;
    }
    bool sorted = sort_triangles(&b);
    bk_obj_free(&b.obj);
    return sorted ? lay_out(&b, words) : NULL;
}
