/* The stage turns a frame's draw commands into a draw list: sorted shapes, pictures, text and
 * models that any renderer can paint. It knows no graphics library. Its public interface is
 * <bosskit/stage.h>; this header is the list while it is being built.
 *
 * Start at bk_stage_draw in stage.c. It carries out the commands for the environment (canvas,
 * cameras, lights: environment.c) as they come, and holds back the rest until the cameras are
 * known. flat.c, solid.c and particles.c turn those into items, and defaults.c shows what has no
 * `draw`. commands.h has each command's fields. */
#ifndef BK_STAGE_BUILDER_H
#define BK_STAGE_BUILDER_H

#include "stage/commands.h"

#include <bosskit/stage.h>

/* A growing array. It is emptied for each frame, and keeps its memory. */
typedef struct bk_pile {
    void *entries;
    uint32_t count, capacity;
} bk_pile;

/* What the open `begin_group` commands, taken together, do to the items inside them. */
typedef struct bk_draw_group {
    bk_transform transform;
    float opacity;
    uint32_t tint;
    int32_t layer;
} bk_draw_group;

struct bk_stage {
    bk_fight *fight;
    bk_draw_list list;
    bk_pile handlers; /* by bk_id */
    bk_pile commands; /* words: the id, the actor, then the fields */
    bk_pile items, keys, sorted, vertices, strings, sounds, outer_groups, waits, origins;
    bool out_of_memory, instances;
    const char *map;                   /* see map.h */
    const struct bk_field_mark *marks; /* see bullet_shapes.h */
    size_t mark_count;
    bk_draw_group group;
    bool has_canvas, has_background, has_camera_2d, has_default_looks;
    bk_camera_2d_command camera_2d;
    bk_camera_3d_command camera_3d;
    bk_default_looks_command default_looks;
    bk_transform view; /* x is to the right, y up and z backward, in the world */
};

/** Appends `count` unset entries of `size` bytes, and returns the first; NULL when out of memory.
 * Earlier entries may move. */
void *bk_pile_up(bk_stage *stage, bk_pile *pile, size_t size, uint32_t count);

/** Adds an item, unless it is transparent. Lower `order`s come first in its layer. */
void bk_add_item(bk_stage *stage, const bk_item *item, float order);

/** Adds triangles, with the rest of their description in `item`. */
void bk_add_triangles(bk_stage *stage, bk_item item, const bk_vertex *vertices, uint32_t count,
                      float order);

/** Adds the two triangles of a picture around `center`. `uv` is left, top, width and height. */
void bk_add_picture(bk_stage *stage, const bk_item *item, bk_point center, bk_point right,
                    bk_point down, const float uv[4], uint32_t color);

/** Adds a copy of `text`, with the rest of its description in `item`. */
void bk_add_text(bk_stage *stage, bk_item item, const char *text);

/** A colour under the current group's tint and opacity. */
uint32_t bk_group_color(const bk_stage *stage, bk_word color, bk_word opacity);

/** The command's own layer if it names one, else its group's, else `usual`. */
int32_t bk_group_layer(const bk_stage *stage, bk_word layer, int32_t usual);

/** An item with its style filled in. */
bk_item bk_flat_item(const bk_stage *stage, bk_item_kind kind, bk_word color,
                     const bk_flat_style *style);
bk_item bk_solid_item(const bk_stage *stage, bk_item_kind kind, bk_word color,
                      const bk_solid_style *style);

/** Where a flat thing goes. Returns false if that is behind the camera. */
bool bk_locate(const bk_stage *stage, const bk_space_field *space, bk_point at, float turn,
               bk_placement *place);

/** Makes a shape the capsule between two points. Returns false if one is behind the camera. */
bool bk_locate_capsule(const bk_stage *stage, const bk_space_field *space, bk_point from,
                       bk_point to, float radius, bk_shape_item *shape);

/** The part of a sheet that holds a frame, which wraps. */
void bk_sheet_cell(bk_word frame, bk_word columns, bk_word rows, float uv[4]);

/** Adds a picture that faces the camera, around a point of the world. */
void bk_add_billboard(bk_stage *stage, const bk_item *item, bk_point at, bk_point size, float turn,
                      const float uv[4], uint32_t color);

/** Resets the canvas, cameras, lights and fog for a new frame. */
void bk_begin_environment(bk_stage *stage);

/** Works out the cameras, once every environment command is in. */
void bk_settle_environment(bk_stage *stage);

/** What shows of actors, inputs and bullets that have no `draw`. */
void bk_add_default_looks(bk_stage *stage);

/** Lays the picture of bk_stage_set_map over the field. */
void bk_add_map(bk_stage *stage);

/** Outlines each bullet, and marks each actor's `pos`. */
void bk_add_hit_shapes(bk_stage *stage);

#endif
