#include "runtime/mesh.h"

#ifndef BK_NO_MESH

#include "runtime/fixed.h"

/* SLACK, in 2^-16, is more than rounding can move a point, so walls that meet leave no crack. */
enum { UNIT = 1 << BK_UNIT_BITS, SLACK = 16, MOST_PUSHES = 8 };

/* ---- The index ---- */

typedef struct box {
    int64_t low[3], high[3];
} box;

/* Gives the triangles whose bounds touch a box, some more than once. */
typedef struct search {
    box bounds;
    const int32_t *mesh;
    uint32_t words, triangle_words;
    uint32_t cells, columns; /* the offset of the next row's first cell, and a row's length */
    uint32_t width, rows;    /* the cells to take from each row, and the rows left */
    uint32_t entry, end;
    uint32_t budget; /* entries left to read: a sound mesh has none in two cells' lists */
} search;

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t corner_low(const int32_t *triangle, int axis) {
    return lesser(triangle[axis], lesser(triangle[3 + axis], triangle[6 + axis]));
}

static int64_t corner_high(const int32_t *triangle, int axis) {
    return greater(triangle[axis], greater(triangle[3 + axis], triangle[6 + axis]));
}

static void surround(box *bounds, const int32_t *a, const int32_t *b, int64_t margin) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = lesser(a[axis], b[axis]) - margin;
        bounds->high[axis] = greater(a[axis], b[axis]) + margin;
    }
}

static bool touches(const box *bounds, const int32_t *triangle) {
    for (int axis = 0; axis < 3; axis++) {
        if (corner_low(triangle, axis) > bounds->high[axis]) return false;
        if (corner_high(triangle, axis) < bounds->low[axis]) return false;
    }
    return true;
}

/* How many of a grid's columns or rows a box covers, and the first. */
static uint32_t covered(const int32_t *grid, const box *bounds, int axis, uint32_t *first) {
    int32_t shift = grid[BK_GRID_SHIFT] & 31;
    int64_t low = greater((bounds->low[axis] - grid[BK_GRID_ORIGIN + axis]) >> shift, 0);
    int64_t high = lesser((bounds->high[axis] - grid[BK_GRID_ORIGIN + axis]) >> shift,
                          (int64_t)grid[BK_GRID_SIZE + axis] - 1);
    *first = (uint32_t)low;
    return low <= high ? (uint32_t)(high - low + 1) : 0;
}

/* `s->bounds` is set already. */
static void begin(search *s, const int32_t *mesh, uint32_t words, uint32_t which) {
    s->mesh = mesh;
    s->words = s->budget = words;
    s->triangle_words = which == BK_MESH_FLOORS ? BK_FLOOR_WORDS : BK_WALL_WORDS;
    s->rows = s->entry = s->end = 0;
    if (words < BK_MESH_HEADER + s->triangle_words) return;

    const int32_t *grid = mesh + which;
    uint32_t column = 0;
    uint32_t row = 0;
    s->columns = (uint32_t)grid[BK_GRID_SIZE];
    s->width = covered(grid, &s->bounds, 0, &column);
    uint32_t rows = covered(grid, &s->bounds, 1, &row);
    s->cells = (uint32_t)grid[BK_GRID_CELLS] + row * s->columns + column;
    if (s->width > 0 && s->width < words) s->rows = rows;
}

/* Neighbouring cells' lists follow one another, so part of a row is one run of entries. */
static bool next_row(search *s) {
    if (s->rows == 0 || s->cells >= s->words - s->width) return false;
    s->entry = (uint32_t)s->mesh[s->cells];
    s->end = (uint32_t)s->mesh[s->cells + s->width];
    s->cells += s->columns;
    s->rows--;
    return s->end <= s->words;
}

static const int32_t *next_triangle(search *s) {
    while (s->budget > 0) {
        s->budget--;
        if (s->entry >= s->end) {
            if (!next_row(s)) break;
            continue;
        }
        uint32_t offset = (uint32_t)s->mesh[s->entry++];
        if (offset > s->words - s->triangle_words) break;
        if (touches(&s->bounds, s->mesh + offset)) return s->mesh + offset;
    }
    return 0;
}

/* ---- Arithmetic. It wraps where only a damaged mesh could make it overflow. ---- */

static uint64_t product(int64_t a, int64_t b) {
    return (uint64_t)a * (uint64_t)b;
}

/* A sum of products with 2.30 values, rounded to the scale of the other factors. */
static int64_t rescale(uint64_t sum) {
    return (int64_t)(sum + UNIT / 2) >> BK_UNIT_BITS;
}

/* How far `to` lies from `from` along a unit direction. */
static int64_t along(const int32_t *direction, const int32_t *from, const int32_t *to) {
    uint64_t sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += product(direction[axis], (int64_t)to[axis] - from[axis]);
    }
    return rescale(sum);
}

static uint64_t magnitude(int64_t x) {
    return (uint64_t)(x < 0 ? -x : x);
}

static int sign_of(int64_t x) {
    return (x > 0) - (x < 0);
}

/* Whether a * b >= c * d, exactly, for factors under 2^32 in size. */
static bool product_at_least(int64_t a, int64_t b, int64_t c, int64_t d) {
    int left = sign_of(a) * sign_of(b);
    int right = sign_of(c) * sign_of(d);
    if (left != right) return left > right;
    uint64_t ab = magnitude(a) * magnitude(b);
    uint64_t cd = magnitude(c) * magnitude(d);
    return left > 0 ? ab >= cd : ab <= cd;
}

static void copy_point(int32_t *to, const int32_t *from) {
    for (int axis = 0; axis < 3; axis++) to[axis] = from[axis];
}

/* ---- Floors ---- */

static bool covers(const int32_t *floor, const int32_t *point) {
    for (int edge = 0; edge < 3; edge++) {
        const int32_t *a = floor + 3 * edge;
        const int32_t *b = floor + 3 * ((edge + 1) % 3);
        if (!product_at_least((int64_t)b[0] - a[0], (int64_t)point[1] - a[1], (int64_t)b[1] - a[1],
                              (int64_t)point[0] - a[0])) {
            return false;
        }
    }
    return true;
}

static int64_t height_at(const int32_t *floor, const int32_t *point) {
    int64_t rise = rescale(product(floor[BK_FLOOR_SLOPE], (int64_t)point[0] - floor[0]) +
                           product(floor[BK_FLOOR_SLOPE + 1], (int64_t)point[1] - floor[1]));
    return lesser(greater(floor[2] + rise, corner_low(floor, 2)), corner_high(floor, 2));
}

void bk_mesh_find_floor(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result) {
    int32_t point[3];
    copy_point(point, args);
    search s;
    surround(&s.bounds, point, point, 0);
    s.bounds.high[2] += args[3];
    s.bounds.low[2] -= args[4];
    begin(&s, mesh, words, BK_MESH_FLOORS);

    bool found = false;
    for (const int32_t *floor; (floor = next_triangle(&s)) != 0;) {
        if (!covers(floor, point)) continue;
        int64_t height = height_at(floor, point);
        if (height < s.bounds.low[2] || height > s.bounds.high[2]) continue;
        found = true;
        s.bounds.low[2] = height;
        point[2] = (int32_t)height;
    }
    result[0] = found;
    copy_point(result + 1, point);
}

/* ---- Walls ---- */

/* Whether a point, seen along the wall's normal, is inside its edges. */
static bool faces(const int32_t *wall, const int32_t *point) {
    const int32_t *normal = wall + BK_WALL_NORMAL;
    for (int edge = 0; edge < 3; edge++) {
        const int32_t *direction = wall + BK_WALL_EDGES + 3 * edge;
        int32_t inward[3];
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3;
            int v = (axis + 2) % 3;
            inward[axis] = bk_saturate(
                rescale(product(normal[u], direction[v]) - product(normal[v], direction[u])));
        }
        if (along(inward, wall + 3 * edge, point) < -SLACK) return false;
    }
    return true;
}

/* The way from the nearest point of a wall so far to the centre of a sphere. */
typedef struct gap {
    int32_t way[3];
    int32_t length;
    const int32_t *wall;
} gap;

static void offer(gap *nearest, const int32_t *wall, const int32_t *way) {
    if (!bk_shorter(way[0], way[1], way[2], nearest->length)) return;
    copy_point(nearest->way, way);
    nearest->length = bk_length(way[0], way[1], way[2]);
    nearest->wall = wall;
}

static void offer_edge(gap *nearest, const int32_t *wall, int edge, const int32_t *centre) {
    const int32_t *start = wall + 3 * edge;
    const int32_t *direction = wall + BK_WALL_EDGES + 3 * edge;
    int64_t length = along(direction, start, wall + 3 * ((edge + 1) % 3));
    int64_t reach = lesser(greater(along(direction, start, centre), 0), length);
    int32_t way[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t point = start[axis] + rescale(product(direction[axis], reach));
        way[axis] = bk_saturate(centre[axis] - point);
    }
    offer(nearest, wall, way);
}

static void offer_wall(gap *nearest, const int32_t *wall, const int32_t *centre) {
    const int32_t *normal = wall + BK_WALL_NORMAL;
    int64_t depth = along(normal, wall, centre);
    if (depth >= nearest->length || -depth >= nearest->length) return;
    if (!faces(wall, centre)) {
        for (int edge = 0; edge < 3; edge++) offer_edge(nearest, wall, edge, centre);
        return;
    }
    int32_t way[3];
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = bk_saturate(rescale(product(normal[axis], depth)));
    }
    offer(nearest, wall, way);
}

/* Moves a sphere away from the nearest wall in it, but never up or down. Taking the nearest first
 * keeps the seams of a flat wall from catching a sphere that slides along it. */
static bool push_once(const int32_t *mesh, uint32_t words, int32_t *centre, int32_t radius) {
    search s;
    surround(&s.bounds, centre, centre, radius);
    begin(&s, mesh, words, BK_MESH_WALLS);
    gap nearest;
    nearest.length = radius;
    nearest.wall = 0;
    for (const int32_t *wall; (wall = next_triangle(&s)) != 0;) offer_wall(&nearest, wall, centre);
    if (nearest.wall == 0) return false;

    bool on_wall = nearest.length == 0;
    const int32_t *way = on_wall ? nearest.wall + BK_WALL_NORMAL : nearest.way;
    bool moved = false;
    for (int axis = 0; axis < 2; axis++) {
        int32_t push =
            bk_mul_div(way[axis], radius - nearest.length, on_wall ? UNIT : nearest.length);
        centre[axis] = bk_num_add(centre[axis], push);
        moved = moved || push != 0;
    }
    return moved;
}

void bk_mesh_push_out(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result) {
    int32_t centre[3];
    copy_point(centre, args);
    int32_t radius = args[3];
    for (int pushes = 0; radius > 0 && pushes < MOST_PUSHES; pushes++) {
        if (!push_once(mesh, words, centre, radius)) break;
    }
    copy_point(result, centre);
}

/* How far along a line it passes through a wall's plane, in 2.30; over 1 if it does not. A point
 * in the plane counts as in front, so that no two moves can slip through it. */
static int32_t crossing(const int32_t *wall, const int32_t *from, const int32_t *to) {
    int64_t before = along(wall + BK_WALL_NORMAL, wall, from);
    int64_t after = along(wall + BK_WALL_NORMAL, wall, to);
    if ((before < 0) == (after < 0)) return INT32_MAX;
    uint64_t part = magnitude(before);
    uint64_t whole = part + magnitude(after);
    for (; whole > INT32_MAX; whole >>= 1) part >>= 1;
    return bk_mul_div((int32_t)part, UNIT, (int32_t)whole);
}

void bk_mesh_find_wall(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result) {
    const int32_t *from = args;
    const int32_t *to = args + 3;
    search s;
    surround(&s.bounds, from, to, SLACK);
    begin(&s, mesh, words, BK_MESH_WALLS);

    int32_t first = UNIT + 1;
    int32_t hit[3];
    copy_point(hit, to);
    for (const int32_t *wall; (wall = next_triangle(&s)) != 0;) {
        int32_t fraction = crossing(wall, from, to);
        if (fraction >= first) continue;
        int32_t point[3];
        for (int axis = 0; axis < 3; axis++) {
            int64_t travel = rescale(product((int64_t)to[axis] - from[axis], fraction));
            point[axis] = bk_saturate(from[axis] + travel);
        }
        /* The slack would draw a sharp corner out a long way, so the bounds cut it off. */
        box near;
        surround(&near, point, point, SLACK);
        if (!touches(&near, wall) || !faces(wall, point)) continue;
        first = fraction;
        copy_point(hit, point);
    }
    result[0] = first <= UNIT;
    copy_point(result + 1, hit);
}

void bk_mesh_count_floors(const int32_t *mesh, uint32_t words, const int32_t *args,
                          int32_t *result) {
    (void)args;
    *result = words < BK_MESH_HEADER ? 0 : mesh[BK_MESH_FLOORS + BK_GRID_TRIANGLES];
}

void bk_mesh_count_walls(const int32_t *mesh, uint32_t words, const int32_t *args,
                         int32_t *result) {
    (void)args;
    *result = words < BK_MESH_HEADER ? 0 : mesh[BK_MESH_WALLS + BK_GRID_TRIANGLES];
}

#endif
