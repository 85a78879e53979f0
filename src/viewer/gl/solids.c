/* The built-in solids. Each is an outline turned about z, and fits a box 1 across. */
#include "viewer/gl/geometry.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_OUTLINE = 13 };

typedef struct outline_point {
    float radius, z;
} outline_point;

typedef enum shading {
    FACETED,
    BANDED, /* smooth around, with an edge at each point of the outline */
    SMOOTH
} shading;

typedef struct solid {
    const char *name;
    int sides;
    shading shading;
    bool closed;
    float roughness;
    int points; /* from the bottom up. A round outline has none here, and is worked out */
    outline_point outline[LONGEST_OUTLINE];
} solid;

#define CORNER 0.70710678F

static const solid solids[] = {
    {"@box", 4, FACETED, true, 0, 4, {{0, -0.5F}, {CORNER, -0.5F}, {CORNER, 0.5F}, {0, 0.5F}}},
    {"@cylinder", 16, BANDED, true, 0, 4, {{0, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {0, 0.5F}}},
    {"@cone", 16, BANDED, true, 0, 3, {{0, -0.5F}, {0.5F, -0.5F}, {0, 0.5F}}},
    {"@crystal", 6, FACETED, true, 0, 4, {{0, -0.5F}, {0.42F, -0.3F}, {0.5F, 0.2F}, {0, 0.5F}}},
    {"@rock",
     6,
     FACETED,
     true,
     0.3F,
     5,
     {{0, -0.5F}, {0.38F, -0.35F}, {0.5F, 0}, {0.36F, 0.36F}, {0, 0.5F}}},
    {"@tube", 32, BANDED, false, 0, 2, {{0.5F, -0.5F}, {0.5F, 0.5F}}},
    {"@disc", 48, BANDED, false, 0, 2, {{0.5F, 0}, {0, 0}}},
    {"@plane", 4, FACETED, false, 0, 2, {{CORNER, 0}, {0, 0}}},
    {"@sphere", 16, SMOOTH, true, 0, 0, {{0, 0}}},
    {"@torus", 40, SMOOTH, true, 0, 0, {{0, 0}}}};

static void round_off(solid *shape) {
    bool ring = strcmp(shape->name, "@torus") == 0;
    shape->points = ring ? 7 : 10;
    for (int i = 0; i < shape->points; i++) {
        float turn = (ring ? 1 : 0.5F) * BK_TURN * (float)i / (float)(shape->points - 1);
        shape->outline[i] =
            ring ? (outline_point){0.475F + 0.025F * sinf(turn), -0.025F * cosf(turn)}
                 : (outline_point){0.5F * sinf(turn), -0.5F * cosf(turn)};
    }
}

/* Sides are centred on the axes, which squares a box up. */
static float turn_of(const solid *shape, int side) {
    return BK_TURN * ((float)side - 0.5F) / (float)shape->sides;
}

static bk_point point_of(const solid *shape, int side, int row) {
    float turn = turn_of(shape, side);
    float bump = (float)((side % shape->sides * 7 + row * 5) * (row + 3) % 11) / 11;
    float radius = shape->outline[row].radius * (1 - shape->roughness * bump);
    return (bk_point){radius * cosf(turn), radius * sinf(turn), shape->outline[row].z};
}

static bk_point normal_of(const solid *shape, int side, int from, int to) {
    float turn = turn_of(shape, side);
    float out = shape->outline[to].z - shape->outline[from].z;
    float up = shape->outline[from].radius - shape->outline[to].radius;
    return bk_unit((bk_point){out * cosf(turn), out * sinf(turn), up}, (bk_point){0, 0, 1});
}

static bk_geometry_vertex vertex_of(const solid *shape, int side, int band, int row) {
    bk_geometry_vertex vertex = {.at = point_of(shape, side, row), .color = {255, 255, 255, 255}};
    int last = shape->points - 1;
    vertex.normal = shape->shading == SMOOTH
                        ? normal_of(shape, side, row > 0 ? row - 1 : 0, row < last ? row + 1 : last)
                        : normal_of(shape, side, band, band + 1);
    if (shape->outline[band].z == shape->outline[band + 1].z) {
        vertex.uv[0] = 0.5F + vertex.at.x;
        vertex.uv[1] = 0.5F - vertex.at.y;
    } else {
        bool each_side = shape->shading == FACETED;
        vertex.uv[0] = (float)side / (each_side ? 1 : (float)shape->sides);
        vertex.uv[1] = 0.5F - vertex.at.z;
    }
    return vertex;
}

static void add_face(bk_geometry *geometry, const solid *shape, int side, int band) {
    uint32_t first = geometry->vertex_count;
    bk_geometry_vertex *corners = geometry->vertices + first;
    for (int i = 0; i < 4; i++) corners[i] = vertex_of(shape, side + i % 2, band, band + i / 2);
    geometry->vertex_count += 4;
    if (shape->shading == FACETED) {
        bk_point normal = bk_across(bk_minus(corners[3].at, corners[0].at),
                                    bk_minus(corners[2].at, corners[1].at));
        for (int i = 0; i < 4; i++) corners[i].normal = bk_unit(normal, corners[i].normal);
    }
    static const uint32_t triangles[2][3] = {{0, 1, 2}, {2, 1, 3}};
    for (int half = 0; half < 2; half++) {
        if (shape->outline[band + half].radius < 1e-4F) continue;
        for (int i = 0; i < 3; i++)
            geometry->indices[geometry->index_count++] = first + triangles[half][i];
    }
}

static bool build(bk_geometry *geometry, solid shape) {
    if (shape.points == 0) round_off(&shape);
    size_t faces = (size_t)shape.sides * (size_t)(shape.points - 1);
    if (!bk_reserve_geometry(geometry, faces * 4, faces * 6, 1)) return false;
    for (int band = 0; band < shape.points - 1; band++)
        for (int side = 0; side < shape.sides; side++) add_face(geometry, &shape, side, band);
    geometry->runs[geometry->run_count++] =
        (bk_geometry_run){0, geometry->index_count, BK_OBJ_NONE, BK_OBJ_NONE, NULL};
    geometry->closed = shape.closed;
    geometry->smooth = shape.closed && shape.shading != FACETED;
    bk_upload_geometry(geometry);
    return true;
}

bool bk_make_solid(bk_geometry *geometry, const char *name, char *why, size_t why_size) {
    for (size_t i = 0; i < sizeof solids / sizeof *solids; i++) {
        if (strcmp(solids[i].name, name) != 0) continue;
        if (build(geometry, solids[i])) return true;
        bk_free_geometry(geometry);
        snprintf(why, why_size, "%s: out of memory", name);
        return false;
    }
    snprintf(why, why_size,
             "%s: no such built-in solid; there are @box, @sphere, @cylinder, @cone, @crystal, "
             "@rock, @torus, @tube, @disc and @plane",
             name);
    return false;
}
