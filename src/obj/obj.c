#include "obj/obj.h"

#include "base/buffer.h"
#include "obj/obj_reader.h"
#include "obj/polygon.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    bk_obj_reader reader;
    bk_obj *obj;
    uint32_t object, group, material;
    bk_obj_corner corners[BK_MAX_POLYGON_CORNERS];
    bk_polygon polygon;
} parser;

/* Makes room for item `count` of an array that doubles. If it cannot, it fails and gives NULL. */
static void *grow(const parser *p, void *items, uint32_t count, size_t item_size) {
    if ((count & (count - 1)) != 0) return items;
    size_t room = count == 0 ? 1 : (size_t)count * 2;
    bool fits = count < INT32_MAX && count < SIZE_MAX / 2 / item_size;
    void *grown = fits ? realloc(items, room * item_size) : NULL;
    if (grown == NULL) bk_obj_fail(&p->reader, "out of memory");
    return grown;
}

static char *copy_word(const parser *p, bk_obj_word word) {
    char *copy = bk_copy_text(word.text, word.length);
    if (copy == NULL) bk_obj_fail(&p->reader, "out of memory");
    return copy;
}

/* x y z, then perhaps a weight, or a colour with or without alpha. */
static bool parse_vertex(parser *p) {
    int64_t numbers[7];
    uint32_t count = bk_obj_numbers(&p->reader, numbers, 3, 7);
    if (count == 0) return false;
    if (count == 5) return bk_obj_fail(&p->reader, "a vertex's colour needs three numbers");
    bk_obj_vertex vertex = {.colour = {1, 1, 1, 1}, .line = p->reader.line};
    for (int axis = 0; axis < 3; axis++) {
        vertex.exact[axis] = numbers[axis];
        vertex.position[axis] = bk_obj_float(numbers[axis]);
    }
    for (uint32_t i = 3; count > 4 && i < count; i++) {
        vertex.colour[i - 3] = bk_obj_float(numbers[i]);
    }
    bk_obj_vertex *vertices = grow(p, p->obj->vertices, p->obj->vertex_count, sizeof *vertices);
    if (vertices == NULL) return false;
    p->obj->vertices = vertices;
    vertices[p->obj->vertex_count++] = vertex;
    return true;
}

static bool parse_uv(parser *p) {
    int64_t numbers[3] = {0};
    if (bk_obj_numbers(&p->reader, numbers, 1, 3) == 0) return false;
    float(*uvs)[2] = grow(p, p->obj->uvs, p->obj->uv_count, sizeof *uvs);
    if (uvs == NULL) return false;
    p->obj->uvs = uvs;
    for (int i = 0; i < 2; i++) uvs[p->obj->uv_count][i] = bk_obj_float(numbers[i]);
    p->obj->uv_count++;
    return true;
}

static bool parse_normal(parser *p) {
    int64_t numbers[3];
    if (bk_obj_numbers(&p->reader, numbers, 3, 3) == 0) return false;
    float(*normals)[3] = grow(p, p->obj->normals, p->obj->normal_count, sizeof *normals);
    if (normals == NULL) return false;
    p->obj->normals = normals;
    for (int i = 0; i < 3; i++) normals[p->obj->normal_count][i] = bk_obj_float(numbers[i]);
    p->obj->normal_count++;
    return true;
}

/* Turns an index that counts from 1, or back from the latest item, into one from 0. */
static bool resolve(const parser *p, long long written, const char *what, uint32_t count,
                    uint32_t *index) {
    if (written == 0) return bk_obj_fail(&p->reader, "there is no %s 0: they count from 1", what);
    if (written > (long long)count || written < -(long long)count) {
        return bk_obj_fail(&p->reader, "the face uses %s %lld, but the file has %lu so far", what,
                           written, (unsigned long)count);
    }
    *index = (uint32_t)(written > 0 ? written - 1 : count + written);
    return true;
}

static bool parse_corner(const parser *p, bk_obj_word word, bk_obj_corner *corner) {
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    const uint32_t counts[] = {p->obj->vertex_count, p->obj->uv_count, p->obj->normal_count};
    uint32_t indices[] = {BK_OBJ_NONE, BK_OBJ_NONE, BK_OBJ_NONE};
    const char *at = word.text;
    const char *end = word.text + word.length;
    for (int i = 0; i < 3 && at < end; i++) {
        if (i > 0 && *at != '/') break;
        if (i > 0) at++;
        if (at == end || strchr("+-0123456789", *at) == NULL) continue;
        char *after = NULL;
        long long written = strtoll(at, &after, 10);
        if (after == at) break;
        at = after;
        /* Some exporters number normals or texture coordinates that they never write. */
        if (i > 0 && (written == 0 || written > counts[i] || written < -(long long)counts[i]))
            continue;
        if (!resolve(p, written, names[i], counts[i], &indices[i])) return false;
    }
    if (at != end || indices[0] == BK_OBJ_NONE) {
        return bk_obj_expected(&p->reader, "a corner such as 1, 1/2, 1//3 or 1/2/3", word);
    }
    *corner = (bk_obj_corner){indices[0], indices[1], indices[2]};
    return true;
}

static bool add_triangle(parser *p, const uint32_t corners[3]) {
    bk_obj *obj = p->obj;
    bk_obj_triangle *triangles = grow(p, obj->triangles, obj->triangle_count, sizeof *triangles);
    if (triangles == NULL) return false;
    obj->triangles = triangles;
    triangles[obj->triangle_count++] = (bk_obj_triangle){
        .corners = {p->corners[corners[0]], p->corners[corners[1]], p->corners[corners[2]]},
        .object = p->object,
        .group = p->group,
        .material = p->material};
    return true;
}

static bool parse_face(parser *p) {
    uint32_t count = 0;
    for (bk_obj_word word; (word = bk_obj_next_word(&p->reader)).length > 0; count++) {
        if (count == BK_MAX_POLYGON_CORNERS) {
            return bk_obj_fail(&p->reader, "the face has over %d corners", BK_MAX_POLYGON_CORNERS);
        }
        if (!parse_corner(p, word, &p->corners[count])) return false;
        memcpy(p->polygon.points[count], p->obj->vertices[p->corners[count].vertex].exact,
               sizeof p->polygon.points[count]);
    }
    if (count < 3) {
        return bk_obj_fail(&p->reader, "a face needs 3 corners or more, but this has %lu",
                           (unsigned long)count);
    }
    p->polygon.count = count;
    bk_triangulate(&p->polygon);
    for (uint32_t i = 0; i < count - 2; i++) {
        if (!add_triangle(p, p->polygon.triangles[i])) return false;
    }
    return true;
}

/* Gives a name's index, which for a new name is the next. */
static bool look_up(const parser *p, bk_name_table *table, bk_obj_word name, uint32_t *index) {
    *index = bk_name_table_find(table, name.text, name.length);
    if (*index != BK_NO_SUCH_NAME) return true;
    *index = (uint32_t)table->count;
    return bk_name_table_add(table, name.text, name.length, *index) ||
           bk_obj_fail(&p->reader, "out of memory");
}

/* Reads a name and gives its index in a list, to which it is added if it is new. */
static bool parse_name(parser *p, char ***names, uint32_t *count, bk_name_table *table,
                       uint32_t *index) {
    bk_obj_word name = bk_obj_rest(&p->reader);
    *index = BK_OBJ_NONE;
    if (name.length == 0) return true;
    if (!look_up(p, table, name, index)) return false;
    if (*index < *count) return true;
    char **grown = (char **)grow(p, (void *)*names, *count, sizeof *grown);
    if (grown == NULL) return false;
    *names = grown;
    grown[*index] = copy_word(p, name);
    return grown[(*count)++] != NULL;
}

static bool parse_object(parser *p) {
    p->group = BK_OBJ_NONE;
    return parse_name(p, &p->obj->parts, &p->obj->part_count, &p->obj->part_names, &p->object);
}

static bool parse_group(parser *p) {
    return parse_name(p, &p->obj->parts, &p->obj->part_count, &p->obj->part_names, &p->group);
}

static bool parse_library(parser *p) {
    uint32_t index = 0;
    return parse_name(p, &p->obj->libraries, &p->obj->library_count, &p->obj->library_names,
                      &index);
}

static bool parse_material(parser *p) {
    bk_obj *obj = p->obj;
    bk_obj_word name = bk_obj_rest(&p->reader);
    p->material = BK_OBJ_NONE;
    if (name.length == 0) return true;
    if (!look_up(p, &obj->material_names, name, &p->material)) return false;
    if (p->material < obj->material_count) return true;
    bk_obj_material *materials = grow(p, obj->materials, obj->material_count, sizeof *materials);
    if (materials == NULL) return false;
    obj->materials = materials;
    materials[p->material] = (bk_obj_material){.name = copy_word(p, name), .colour = {1, 1, 1, 1}};
    return materials[obj->material_count++].name != NULL;
}

/* The format's statements for smoothing, lines, points, curves and ray tracers. */
static bool is_ignored(bk_obj_word keyword) {
    static const char *const ignored[] = {
        "s",        "l",        "p",     "vp",    "mg",     "cstype", "deg",        "bmat",
        "step",     "curv",     "curv2", "surf",  "parm",   "trim",   "hole",       "scrv",
        "sp",       "end",      "con",   "bevel", "lod",    "ctech",  "stech",      "usemap",
        "c_interp", "d_interp", "vc",    "vw",    "maplib", "call",   "shadow_obj", "trace_obj"};
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++) {
        if (bk_obj_word_is(keyword, ignored[i])) return true;
    }
    return keyword.length == 0;
}

static bool parse_statement(parser *p) {
    static const struct {
        const char *keyword;
        bool (*parse)(parser *p);
    } statements[] = {{"v", parse_vertex},        {"vt", parse_uv},         {"vn", parse_normal},
                      {"f", parse_face},          {"o", parse_object},      {"g", parse_group},
                      {"usemtl", parse_material}, {"mtllib", parse_library}};
    bk_obj_word keyword = bk_obj_next_word(&p->reader);
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        if (bk_obj_word_is(keyword, statements[i].keyword)) return statements[i].parse(p);
    }
    return is_ignored(keyword) ||
           bk_obj_expected(&p->reader, "an OBJ statement such as `v` or `f`", keyword);
}

static bool parse_statements(parser *p) {
    do {
        if (!parse_statement(p)) return false;
    } while (bk_obj_next_line(&p->reader));
    p->reader.line = 0;
    return p->obj->triangle_count > 0 || bk_obj_fail(&p->reader, "the model has no faces");
}

bool bk_obj_parse(bk_obj *obj, const char *path, const char *text, bk_obj_error *error) {
    *obj = (bk_obj){0};
    bk_obj_reader reader = {path, text, 1, error};
    parser *p = calloc(1, sizeof *p);
    if (p == NULL) return bk_obj_fail(&reader, "out of memory");
    p->reader = reader;
    p->obj = obj;
    p->object = p->group = p->material = BK_OBJ_NONE;
    bool parsed = parse_statements(p);
    free(p);
    if (!parsed) bk_obj_free(obj);
    return parsed;
}

bool bk_obj_read(bk_obj *obj, const bk_files *files, const char *path, bk_obj_error *error) {
    *obj = (bk_obj){0};
    bk_text_file file;
    if (!bk_files_read_text(files, path, BK_OBJ_MAX_BYTES, &file))
        return bk_obj_unreadable(path, &file, error);
    bool parsed = bk_obj_parse(obj, path, file.text, error);
    free(file.text);
    return parsed;
}

uint32_t bk_obj_find_part(const bk_obj *obj, const char *name) {
    uint32_t index = bk_name_table_find(&obj->part_names, name, strlen(name));
    return index == BK_NO_SUCH_NAME ? BK_OBJ_NONE : index;
}

void bk_obj_free(bk_obj *obj) {
    for (uint32_t i = 0; i < obj->material_count; i++) {
        free(obj->materials[i].name);
        free(obj->materials[i].texture);
    }
    for (uint32_t i = 0; i < obj->part_count; i++) free(obj->parts[i]);
    for (uint32_t i = 0; i < obj->library_count; i++) free(obj->libraries[i]);
    bk_name_table_free(&obj->part_names);
    bk_name_table_free(&obj->library_names);
    bk_name_table_free(&obj->material_names);
    free(obj->vertices);
    free(obj->uvs);
    free(obj->normals);
    free(obj->triangles);
    free(obj->materials);
    free((void *)obj->parts);
    free((void *)obj->libraries);
    *obj = (bk_obj){0};
}
