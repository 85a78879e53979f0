/* Reads Wavefront OBJ models and their materials, with the same result on every machine.
 * Start at bk_obj_read. obj.c reads a model and obj_materials.c its materials, both through the
 * words and numbers of obj_reader.h; polygon.c cuts faces into triangles. */
#ifndef BK_OBJ_OBJ_H
#define BK_OBJ_OBJ_H

#include "base/files.h"
#include "base/name_table.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BK_OBJ_NONE UINT32_MAX

typedef struct bk_obj_vertex {
    float position[3];
    float colour[4];  /* red, green, blue and alpha; all 1 unless the file gives them */
    int64_t exact[3]; /* the position in 32.32, cut toward zero */
    uint32_t line;
} bk_obj_vertex;

/* Indices into the model's arrays. `uv` and `normal` may be BK_OBJ_NONE. */
typedef struct bk_obj_corner {
    uint32_t vertex, uv, normal;
} bk_obj_corner;

/* Wound as its face is: counter-clockwise from the front. */
typedef struct bk_obj_triangle {
    bk_obj_corner corners[3];
    uint32_t object, group; /* the latest `o` and `g`: indices into `parts`, or BK_OBJ_NONE */
    uint32_t material;      /* or BK_OBJ_NONE */
} bk_obj_triangle;

typedef struct bk_obj_material {
    char *name;
    float colour[4];   /* Kd, and d or Tr; white and opaque unless given */
    float emission[3]; /* Ke */
    char *texture;     /* map_Kd as a path that can be opened, or NULL */
} bk_obj_material;

typedef struct bk_obj {
    bk_obj_vertex *vertices;
    float (*uvs)[2]; /* v counts up from the bottom of a picture */
    float (*normals)[3];
    bk_obj_triangle *triangles;
    bk_obj_material *materials;
    char **parts;     /* the names of objects and groups, each once */
    char **libraries; /* what follows each `mtllib` */
    uint32_t vertex_count, uv_count, normal_count, triangle_count;
    uint32_t material_count, part_count, library_count;
    bk_name_table part_names, library_names, material_names; /* give indexes into those lists */
} bk_obj;

typedef struct bk_obj_error {
    uint32_t line;      /* 0 if the fault is with the whole file */
    char message[1024]; /* "path:line: cause", or "path: cause" */
} bk_obj_error;

/** Reads a model, cutting its faces into triangles. Materials have only their names so far. On
 * failure the model is left empty. */
bool bk_obj_read(bk_obj *obj, const bk_files *files, const char *path, bk_obj_error *error);

/** The same for UTF-8 text with \n line ends. `path` is only for messages. */
bool bk_obj_parse(bk_obj *obj, const char *path, const char *text, bk_obj_error *error);

/** Fills in the materials from the .mtl files named by the model that was read from `path`. A file
 * that is not there leaves its materials white. The model is fit for use even after a failure. */
bool bk_obj_read_materials(bk_obj *obj, const bk_files *files, const char *path,
                           bk_obj_error *error);

/** The index of the object or group with this name, or BK_OBJ_NONE. */
uint32_t bk_obj_find_part(const bk_obj *obj, const char *name);

/** Frees a model and leaves it empty. */
void bk_obj_free(bk_obj *obj);

#endif
