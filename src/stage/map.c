#include "stage/map.h"

#include "runtime/machine.h"
#include "stage/builder.h"

/* In tiles, since a 3D camera's perspective cannot be put on one flat picture. */
enum { TILES = 16 };

#define MAP_COLOR 0xFFFFFFB0U

void bk_stage_set_map(bk_stage *stage, const char *image) {
    stage->map = image;
}

static void add_tile(bk_stage *stage, int column, int row) {
    static const bk_space_field in_world = {.kind = BK_IN_WORLD};
    static const int corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    const bk_image *image = bk_machine_of(stage->fight)->image;
    bk_vertex vertices[6];
    for (int i = 0; i < 6; i++) {
        float u = (float)(column + corners[i][0]) / TILES, v = (float)(row + corners[i][1]) / TILES;
        bk_point at = {u * bk_float(image->field_width), v * bk_float(image->field_height), 0};
        bk_placement place;
        if (!bk_locate(stage, &in_world, at, 0, &place)) return;
        vertices[i] = (bk_vertex){{place.origin[0], place.origin[1], 0}, {u, v}, MAP_COLOR};
    }
    bk_item item = {.kind = BK_ITEM_TRIANGLES,
                    .layer = BK_CHARACTER_LAYER - 1,
                    .depth = BK_DEPTH_IGNORED,
                    .image = stage->map};
    bk_add_triangles(stage, item, vertices, 6, 0);
}

void bk_add_map(bk_stage *stage) {
    for (int row = 0; row < TILES; row++)
        for (int column = 0; column < TILES; column++) add_tile(stage, column, row);
}
