/* Meshes that are ready to draw: from OBJ files, or built in. */
#ifndef BK_VIEWER_GL_GEOMETRY_H
#define BK_VIEWER_GL_GEOMETRY_H

#include "obj/obj.h"
#include "stage/maths.h"
#include "viewer/gl/objects.h"

typedef struct bk_geometry_vertex {
    bk_point at, normal;
    float uv[2];
    uint8_t color[4], emission[4];
} bk_geometry_vertex;

/* Indices that share an object, a group and a material. */
typedef struct bk_geometry_run {
    uint32_t first, count, object, group;
    const char *texture; /* a path, or NULL */
} bk_geometry_run;

typedef struct bk_geometry {
    GLuint array, vertex_buffer, index_buffer, refraction_buffer;
    bk_geometry_vertex *vertices;
    uint32_t *indices;
    bk_geometry_run *runs;
    uint32_t vertex_count, index_count, run_count;
    bk_point center;
    float radius;
    bool closed; /* so that from outside, faces that point away are hidden */
    bool smooth; /* else each face has one normal */
    bool translucent;
    bk_obj source;
} bk_geometry;

/** On failure `why` gets "path: cause". It may also get that on success, for a material. */
bool bk_load_geometry(bk_geometry *geometry, const char *path, char *why, size_t why_size);

/** The same for a name such as "@box". */
bool bk_make_solid(bk_geometry *geometry, const char *name, char *why, size_t why_size);

/** Allocates the three arrays, leaving their counts at 0. */
bool bk_reserve_geometry(bk_geometry *geometry, size_t vertices, size_t indices, size_t runs);

/** Measures it and hands it to OpenGL. */
void bk_upload_geometry(bk_geometry *geometry);

void bk_free_geometry(bk_geometry *geometry);

#endif
