/* Reads the MTL files that an OBJ model names. */
#include "base/path.h"
#include "obj/obj_reader.h"

#include <stdlib.h>
#include <string.h>

/* The path of a file that the one at `path` names, for the caller to free; NULL after failing. */
static char *path_beside(const bk_obj_reader *reader, bk_obj_word name) {
    size_t folder = bk_is_absolute_path(name.text) ? 0 : bk_folder_length(reader->path);
    char *path = calloc(folder + name.length + 1, 1);
    if (path == NULL) {
        bk_obj_fail(reader, "out of memory");
        return NULL;
    }
    memcpy(path, reader->path, folder);
    for (size_t i = 0; i < name.length; i++) {
        path[folder + i] = (char)(name.text[i] == '\\' ? '/' : name.text[i]);
    }
    return path;
}

/* Three numbers, or one for a grey. */
static bool parse_colour(bk_obj_reader *reader, float colour[3]) {
    int64_t numbers[4];
    uint32_t count = bk_obj_numbers(reader, numbers, 1, 4);
    if (count == 0) return false;
    if (count == 2) return bk_obj_fail(reader, "a colour needs three numbers");
    for (int i = 0; i < 3; i++) colour[i] = bk_obj_float(numbers[count == 1 ? 0 : i]);
    return true;
}

static bool parse_opacity(bk_obj_reader *reader, bool inverted, float *opacity) {
    int64_t number = 0;
    if (bk_obj_numbers(reader, &number, 1, 1) == 0) return false;
    *opacity = inverted ? 1 - bk_obj_float(number) : bk_obj_float(number);
    return true;
}

/* Options such as `-s 2 2 1` and `-clamp on` come before a texture's name. */
static void skip_options(bk_obj_reader *reader) {
    for (bool in_option = false;; in_option = true) {
        bk_obj_reader ahead = *reader;
        bk_obj_word word = bk_obj_next_word(&ahead);
        bool value =
            bk_obj_is_number(word) || bk_obj_word_is(word, "on") || bk_obj_word_is(word, "off");
        if (word.text[0] != '-' && !(in_option && value)) return;
        *reader = ahead;
    }
}

static bool parse_texture(bk_obj_reader *reader, bk_obj_material *material) {
    skip_options(reader);
    bk_obj_word name = bk_obj_rest(reader);
    if (name.length == 0) return bk_obj_expected(reader, "the name of a picture", name);
    free(material->texture);
    material->texture = path_beside(reader, name);
    return material->texture != NULL;
}

/* Renderers add properties of their own, so unknown ones are passed over. */
static bool parse_property(bk_obj_reader *reader, bk_obj_word keyword, bk_obj_material *material) {
    if (bk_obj_word_is(keyword, "Kd")) return parse_colour(reader, material->colour);
    if (bk_obj_word_is(keyword, "Ke")) return parse_colour(reader, material->emission);
    if (bk_obj_word_is(keyword, "d")) return parse_opacity(reader, false, &material->colour[3]);
    if (bk_obj_word_is(keyword, "Tr")) return parse_opacity(reader, true, &material->colour[3]);
    if (bk_obj_word_is(keyword, "map_Kd")) return parse_texture(reader, material);
    return true;
}

static bk_obj_material *find_material(const bk_obj *obj, bk_obj_word name) {
    uint32_t index = bk_name_table_find(&obj->material_names, name.text, name.length);
    return index == BK_NO_SUCH_NAME ? NULL : &obj->materials[index];
}

static bool parse_library(const bk_obj *obj, bk_obj_reader *reader) {
    bk_obj_material *material = NULL;
    bool has_opacity = false;
    do {
        bk_obj_word keyword = bk_obj_next_word(reader);
        if (bk_obj_word_is(keyword, "newmtl")) {
            material = find_material(obj, bk_obj_rest(reader));
            has_opacity = false;
        } else if (material != NULL && !(has_opacity && bk_obj_word_is(keyword, "Tr"))) {
            /* `d` wins, because exporters disagree on which way `Tr` goes. */
            has_opacity |= bk_obj_word_is(keyword, "d");
            if (!parse_property(reader, keyword, material)) return false;
        }
    } while (bk_obj_next_line(reader));
    return true;
}

static bool read_library(const bk_obj *obj, const bk_files *files, const bk_obj_reader *model,
                         bk_obj_word name) {
    char *path = path_beside(model, name);
    if (path == NULL) return false;
    bk_text_file file;
    bool read = bk_files_read_text(files, path, BK_OBJ_MAX_BYTES, &file)
                    ? parse_library(obj, &(bk_obj_reader){path, file.text, 1, model->error})
                    : file.absent || bk_obj_unreadable(path, &file, model->error);
    free(file.text);
    free(path);
    return read;
}

/* `mtllib` lists files with spaces between them, yet Blender leaves spaces in a file's name. So a
 * name runs to the end of a word that ends in ".mtl", or of the line. */
static bk_obj_word next_library(const char **list) {
    const char *start = *list + strspn(*list, " \t");
    const char *ending = strstr(start, ".mtl ");
    size_t length = ending == NULL ? strlen(start) : (size_t)(ending - start) + strlen(".mtl");
    *list = start + length;
    return (bk_obj_word){start, length};
}

bool bk_obj_read_materials(bk_obj *obj, const bk_files *files, const char *path,
                           bk_obj_error *error) {
    const bk_obj_reader model = {path, "", 0, error};
    for (uint32_t i = 0; i < obj->library_count; i++) {
        for (const char *list = obj->libraries[i]; *list != '\0';) {
            if (!read_library(obj, files, &model, next_library(&list))) return false;
        }
    }
    return true;
}
