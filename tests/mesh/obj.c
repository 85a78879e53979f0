#include "obj/obj.h"

#include "mesh/scratch.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static bk_obj parse(const char *text) {
    bk_obj obj;
    bk_obj_error error;
    if (!bk_obj_parse(&obj, "a.obj", text, &error)) fail_msg("%s", error.message);
    return obj;
}

static void reads_a_blender_export(void **state) {
    (void)state;
    bk_write_scratch("my town.mtl", "# Blender MTL File\r\nnewmtl Material #25\r\nNs 250\r\n"
                                    "Kd 0.5 0.25 1\r\nKe 0.125\r\nd 0.75\r\n"
                                    "map_Kd -s 2 2 1 -clamp on art\\old wall.png\r\n"
                                    "newmtl Unused\r\nKd 0 0 0\r\n");
    char path[1024];
    snprintf(path, sizeof path, "%s",
             bk_write_scratch("town.obj",
                              "\xEF\xBB\xBF# Blender 4.0\r\nmtllib gone.mtl my town.mtl\r\n"
                              "o Old Wall\r\nv 0 0 0 1 0.5 0\r\nv 2 0 0 1\r\nv 2 2 0\r\n"
                              "v 0 2 0 # last\r\nvt 0.25 0.5\r\nvn -0.0000 0 1\r\ns off\r\n"
                              "usemtl Material #25\r\nf 1/1/1 2/1/1 \\\r\n 3/1/1 4/1/1\r\n"
                              "g roof\r\nusemtl Plain\r\nf -3//-1 -2//-1 -1//-1\r\nl 1 2"));
    bk_obj obj;
    bk_obj_error error;
    assert_true(bk_obj_read(&obj, &bk_disk_files, path, &error));
    assert_true(bk_obj_read_materials(&obj, &bk_disk_files, path, &error));

    assert_int_equal(obj.triangle_count, 3);
    assert_float_equal(obj.vertices[0].colour[1], 0.5F, 0);
    assert_float_equal(obj.vertices[1].colour[1], 1, 0);
    assert_float_equal(obj.uvs[obj.triangles[1].corners[2].uv][0], 0.25F, 0);
    assert_int_equal(obj.triangles[0].object, bk_obj_find_part(&obj, "Old Wall"));
    assert_int_equal(obj.triangles[0].group, BK_OBJ_NONE);
    assert_string_equal(obj.parts[obj.triangles[2].group], "roof");
    assert_int_equal(bk_obj_find_part(&obj, "door"), BK_OBJ_NONE);
    const bk_obj_corner last = {3, BK_OBJ_NONE, 0};
    assert_memory_equal(&obj.triangles[2].corners[2], &last, sizeof last);

    const bk_obj_material *material = &obj.materials[obj.triangles[0].material];
    assert_memory_equal(material->colour, ((float[]){0.5F, 0.25F, 1, 0.75F}), sizeof(float[4]));
    assert_float_equal(material->emission[2], 0.125F, 0);
    assert_string_equal(material->texture, bk_scratch_path("art/old wall.png"));
    assert_float_equal(obj.materials[obj.triangles[2].material].colour[0], 1, 0);
    bk_obj_free(&obj);
}

static void reads_numbers_exactly(void **state) {
    (void)state;
    bk_obj obj = parse("v 0.1 -1.5e3 +.25\nv 32767.99999 125E-3 7.\nv 1e-400 0e999 -0\nf 1 2 3\n");
    const int64_t one = INT64_C(1) << 32;
    const int64_t expected[3][3] = {
        {429496729, -1500 * one, one / 4}, {32767 * one + 4294924346, one / 8, 7 * one}, {0, 0, 0}};
    for (int i = 0; i < 3; i++) {
        assert_memory_equal(obj.vertices[i].exact, expected[i], sizeof expected[i]);
    }
    bk_obj_free(&obj);
}

/* Overlapping or reversed triangles would add up to more than the polygon. */
static void cuts_a_concave_face_inside_its_outline(void **state) {
    (void)state;
    static const int comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                  {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    enum { COUNT = sizeof comb / sizeof *comb };
    for (int start = 0; start < 2 * COUNT; start++) {
        int direction = start < COUNT ? 1 : -1;
        char text[1024];
        int length = 0;
        for (int i = 0; i < COUNT; i++) {
            const int *point = comb[(COUNT + start + direction * i) % COUNT];
            length += sprintf(text + length, "v %d 7 %d\n", point[0], point[1]);
        }
        sprintf(text + length, "f 1 2 3 4 5 6 7 8 9 10 11 12 13\n");
        bk_obj obj = parse(text);
        float total = 0;
        for (uint32_t i = 0; i < obj.triangle_count; i++) {
            const float *a = obj.vertices[obj.triangles[i].corners[0].vertex].position;
            const float *b = obj.vertices[obj.triangles[i].corners[1].vertex].position;
            const float *c = obj.vertices[obj.triangles[i].corners[2].vertex].position;
            float area = ((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
            assert_true(area * (float)direction >= 0);
            total += fabsf(area);
        }
        assert_float_equal(total, 11, 0);
        bk_obj_free(&obj);
    }
}

static void names_the_line_and_cause_of_a_fault(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a.obj: the model has no faces"},
        {"v 1 2\n", "a.obj:1: expected a number, but the line ends"},
        {"\nv 1,5 2 3\n", "a.obj:2: expected a number with no comma, but found `1,5`"},
        {"v 1 \\\n 2 nan\n", "a.obj:2: expected a number, but found `nan`"},
        {"v 1 2 1e\n", "a.obj:1: expected a number, but found `1e`"},
        {"v 1 2 1e30\n", "a.obj:1: expected a number under 500 million, but found `1e30`"},
        {"v 1 2 3 4 5\n", "a.obj:1: a vertex's colour needs three numbers"},
        {"vn 0 0 1 1\n", "a.obj:1: expected the end of the line, but found `1`"},
        {"solid cube\n",
         "a.obj:1: expected an OBJ statement such as `v` or `f`, but found `solid`"},
        {CORNERS "f 1 2\n", "a.obj:4: a face needs 3 corners or more, but this has 2"},
        {CORNERS "f 0 1 2\n", "a.obj:4: there is no vertex 0: they count from 1"},
        {CORNERS "f 1 2 4\n", "a.obj:4: the face uses vertex 4, but the file has 3 so far"},
        {CORNERS "f 1 2 -4\n", "a.obj:4: the face uses vertex -4, but the file has 3 so far"},
        {CORNERS "f 1 2 3.0\n",
         "a.obj:4: expected a corner such as 1, 1/2, 1//3 or 1/2/3, but found `3.0`"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bk_obj obj;
        bk_obj_error error;
        assert_false(bk_obj_parse(&obj, "a.obj", cases[i][0], &error));
        assert_string_equal(error.message, cases[i][1]);
        assert_null(obj.vertices);
    }
}

static void forgives_what_exporters_get_wrong(void **state) {
    (void)state;
    bk_obj obj =
        parse("mtllib both.mtl\nusemtl a\nusemtl b\nusemtl c\n" CORNERS "f 1//1 2/0/2 3/7\n");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(obj.triangles[0].corners[i].normal, BK_OBJ_NONE);
        assert_int_equal(obj.triangles[0].corners[i].uv, BK_OBJ_NONE);
    }
    bk_write_scratch("both.mtl", "newmtl a\nd 1\nTr 1\nnewmtl b\nTr 1\nd 1\nnewmtl c\nTr 0.25\n");
    bk_obj_error error;
    assert_true(bk_obj_read_materials(&obj, &bk_disk_files, bk_scratch_path("a.obj"), &error));
    for (int i = 0; i < 3; i++)
        assert_float_equal(obj.materials[i].colour[3], i < 2 ? 1 : 0.75F, 0);
    bk_obj_free(&obj);
}

static void reports_a_missing_model_and_a_bad_material(void **state) {
    (void)state;
    bk_obj obj;
    bk_obj_error error;
    assert_false(bk_obj_read(&obj, &bk_disk_files, bk_scratch_path("gone.obj"), &error));
    assert_non_null(strstr(error.message, "gone.obj"));

    obj = parse("mtllib bad.mtl\nusemtl stone\n" CORNERS "f 1 2 3\n");
    bk_write_scratch("bad.mtl", "newmtl stone\nKd grey\n");
    assert_false(bk_obj_read_materials(&obj, &bk_disk_files, bk_scratch_path("a.obj"), &error));
    assert_non_null(strstr(error.message, "bad.mtl:2: expected a number, but found `grey`"));
    bk_obj_free(&obj);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_blender_export),
        cmocka_unit_test(reads_numbers_exactly),
        cmocka_unit_test(cuts_a_concave_face_inside_its_outline),
        cmocka_unit_test(names_the_line_and_cause_of_a_fault),
        cmocka_unit_test(forgives_what_exporters_get_wrong),
        cmocka_unit_test(reports_a_missing_model_and_a_bad_material)};
    return cmocka_run_group_tests(tests, bk_make_scratch, bk_remove_scratch);
}
