#include "viewer/gl/geometry.h"

#include <stdio.h>
#include <stdlib.h>

bool bk_reserve_geometry(bk_geometry *geometry, size_t vertices, size_t indices, size_t runs) {
    geometry->vertices = calloc(vertices, sizeof *geometry->vertices);
    geometry->indices = calloc(indices, sizeof *geometry->indices);
    geometry->runs = calloc(runs, sizeof *geometry->runs);
    return geometry->vertices && geometry->indices && geometry->runs;
}

static void measure(bk_geometry *geometry) {
    bk_point low = geometry->vertices[0].at;
    bk_point high = low;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        bk_point at = geometry->vertices[i].at;
        low = (bk_point){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (bk_point){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
        geometry->translucent |= geometry->vertices[i].color[3] < 255;
    }
    geometry->center = bk_times(bk_plus(low, high), 0.5F);
    geometry->radius = bk_size_of(bk_minus(high, low)) / 2;
}

void bk_upload_geometry(bk_geometry *geometry) {
    const size_t stride = sizeof(bk_geometry_vertex);
    measure(geometry);
    glGenVertexArrays(1, &geometry->array);
    glBindVertexArray(geometry->array);
    glGenBuffers(1, &geometry->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, geometry->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(geometry->vertex_count * stride), geometry->vertices,
                 GL_STATIC_DRAW);
    glGenBuffers(1, &geometry->index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(geometry->index_count * sizeof(uint32_t)),
                 geometry->indices, GL_STATIC_DRAW);
    bk_set_attribute(0, 3, GL_FLOAT, stride, offsetof(bk_geometry_vertex, at));
    bk_set_attribute(1, 3, GL_FLOAT, stride, offsetof(bk_geometry_vertex, normal));
    bk_set_attribute(2, 2, GL_FLOAT, stride, offsetof(bk_geometry_vertex, uv));
    bk_set_attribute(3, 4, GL_UNSIGNED_BYTE, stride, offsetof(bk_geometry_vertex, color));
    bk_set_attribute(4, 3, GL_UNSIGNED_BYTE, stride, offsetof(bk_geometry_vertex, emission));
}

void bk_free_geometry(bk_geometry *geometry) {
    glDeleteVertexArrays(1, &geometry->array);
    glDeleteBuffers(1, &geometry->vertex_buffer);
    glDeleteBuffers(1, &geometry->index_buffer);
    glDeleteBuffers(1, &geometry->refraction_buffer);
    free(geometry->vertices);
    free(geometry->indices);
    free(geometry->runs);
    bk_obj_free(&geometry->source);
    *geometry = (bk_geometry){0};
}

static uint8_t byte_of(float fraction) {
    return (uint8_t)lroundf(bk_fraction(fraction) * 255);
}

static bk_geometry_vertex vertex_of(const bk_obj *obj, const bk_obj_corner *corner,
                                    const bk_obj_material *material, bk_point face_normal) {
    const bk_obj_vertex *source = &obj->vertices[corner->vertex];
    bk_geometry_vertex vertex = {.at = bk_point_from(source->position), .normal = face_normal};
    if (corner->normal != BK_OBJ_NONE)
        vertex.normal = bk_unit(bk_point_from(obj->normals[corner->normal]), face_normal);
    if (corner->uv != BK_OBJ_NONE) {
        vertex.uv[0] = obj->uvs[corner->uv][0];
        vertex.uv[1] = 1 - obj->uvs[corner->uv][1];
    }
    for (int i = 0; i < 4; i++) vertex.color[i] = byte_of(source->colour[i] * material->colour[i]);
    for (int i = 0; i < 3; i++) vertex.emission[i] = byte_of(material->emission[i]);
    return vertex;
}

static void add_triangle(bk_geometry *geometry, const bk_obj_triangle *triangle) {
    static const bk_obj_material white = {.colour = {1, 1, 1, 1}};
    const bk_obj *obj = &geometry->source;
    const bk_obj_material *material =
        triangle->material == BK_OBJ_NONE ? &white : &obj->materials[triangle->material];
    bk_geometry_run *run = geometry->runs + (geometry->run_count ? geometry->run_count - 1 : 0);
    if (geometry->run_count == 0 || run->object != triangle->object ||
        run->group != triangle->group || run->texture != material->texture) {
        run = &geometry->runs[geometry->run_count++];
        *run = (bk_geometry_run){geometry->index_count, 0, triangle->object, triangle->group,
                                 material->texture};
    }
    run->count += 3;

    bk_point at[3];
    for (int i = 0; i < 3; i++)
        at[i] = bk_point_from(obj->vertices[triangle->corners[i].vertex].position);
    bk_point normal =
        bk_unit(bk_across(bk_minus(at[1], at[0]), bk_minus(at[2], at[0])), (bk_point){0, 0, 1});
    for (int i = 0; i < 3; i++) {
        geometry->indices[geometry->index_count++] = geometry->vertex_count;
        geometry->vertices[geometry->vertex_count++] =
            vertex_of(obj, &triangle->corners[i], material, normal);
    }
}

bool bk_load_geometry(bk_geometry *geometry, const char *path, char *why, size_t why_size) {
    bk_obj *obj = &geometry->source;
    bk_obj_error error;
    bool parsed = bk_obj_read(obj, &bk_disk_files, path, &error);
    if (!parsed || !bk_obj_read_materials(obj, &bk_disk_files, path, &error))
        snprintf(why, why_size, "%s", error.message);
    if (!parsed) return false;
    size_t count = obj->triangle_count;
    if (count == 0 || !bk_reserve_geometry(geometry, count * 3, count * 3, count)) {
        snprintf(why, why_size, "%s: %s", path, count ? "out of memory" : "it has no faces");
        bk_free_geometry(geometry);
        return false;
    }
    for (size_t i = 0; i < count; i++) add_triangle(geometry, &obj->triangles[i]);
    geometry->smooth = obj->normal_count > 0;
    bk_upload_geometry(geometry);
    return true;
}
