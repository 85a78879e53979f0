/* Any bytes as a model, as its materials, and as a collision mesh. */
#include "obj/obj.h"
#include "support.h"

#include <stdlib.h>

static void check_indices(const bk_obj *obj) {
    for (uint32_t i = 0; i < obj->triangle_count; i++) {
        const bk_obj_triangle *triangle = &obj->triangles[i];
        BK_REQUIRE(triangle->material + 1 <= obj->material_count, NULL);
        BK_REQUIRE(triangle->object + 1 <= obj->part_count, NULL);
        BK_REQUIRE(triangle->group + 1 <= obj->part_count, NULL);
        for (const bk_obj_corner *at = triangle->corners; at < triangle->corners + 3; at++)
            BK_REQUIRE(at->vertex < obj->vertex_count && at->uv + 1 <= obj->uv_count &&
                           at->normal + 1 <= obj->normal_count,
                       NULL);
    }
}

static void read_as_materials(const char *path) {
    bk_obj obj;
    bk_obj_error error;
    const char *model = "mtllib input.obj\nusemtl stone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    BK_REQUIRE(bk_obj_parse(&obj, path, model, &error), error.message);
    bk_obj_read_materials(&obj, &bk_disk_files, path, &error);
    bk_obj_free(&obj);
}

static void collide_with(const char *path) {
    bk_buffer script = {0};
    bk_buffer_print(&script, "%s.boss", path);
    bk_program *program =
        bk_compile_program(script.text,
                           "use collision\n"
                           "const ground = mesh(\"input.obj\")\n"
                           "act main { print push_out(ground, vec3(1, 1, 1), 9) }",
                           NULL);
    bk_check_program(program);
    bk_free_program(program);
    bk_buffer_free(&script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = bk_input_file("input.obj", data, size);
    bk_obj obj;
    bk_obj_error error = {0};
    if (bk_obj_read(&obj, &bk_disk_files, path, &error)) {
        check_indices(&obj);
        if (obj.triangle_count) collide_with(path);
    } else {
        BK_REQUIRE(*error.message, "refused with no message");
    }
    bk_obj_free(&obj);
    read_as_materials(path);
    return 0;
}
