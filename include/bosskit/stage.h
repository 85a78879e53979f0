/* The stage: turns a fight's `draw` blocks into a list that any renderer can paint.
 *
 *     bk_stage *stage = bk_create_stage();
 *     ...                                              // each frame, with bk_def.looks on
 *     const bk_draw_list *list = bk_stage_draw(stage, &fight, 0);
 *     for (uint32_t i = 0; list && i < list->item_count; i++) paint(list, &list->items[i]);
 *     ...
 *     bk_destroy_stage(stage);
 *
 * The list depends on the fight's world alone, so it is right after any bk_restore. Unlike the
 * runtime, the stage allocates and uses floats. It opens no files: images and models are named by
 * their path from the main script's folder, or by a built-in name that starts with '@'.
 *
 * Matrices are column-major. Colours are 0xRRGGBBAA, not premultiplied.
 */
#ifndef BOSSKIT_STAGE_H
#define BOSSKIT_STAGE_H

#include <bosskit/bosskit.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bk_blend { BK_BLEND_NORMAL, BK_BLEND_ADD, BK_BLEND_MULTIPLY } bk_blend;

typedef enum bk_depth {
    BK_DEPTH_SOLID = 1, /**< Tested and written. */
    BK_DEPTH_TESTED,
    BK_DEPTH_IGNORED
} bk_depth;

typedef enum bk_align { BK_ALIGN_LEFT, BK_ALIGN_CENTER, BK_ALIGN_RIGHT } bk_align;

/** Where a flat item is: its point p is at origin + p.x * x_axis + p.y * y_axis on the canvas. */
typedef struct bk_placement {
    float origin[2], x_axis[2], y_axis[2];
} bk_placement;

/** An image, centred on its placement's origin. */
typedef struct bk_sprite_item {
    bk_placement place;
    float size[2]; /**< 0: the size in pixels of the part that `uv` picks. */
    float uv[4];   /**< Left, top, width and height, as fractions of the image. It repeats. */
    bool smooth;
} bk_sprite_item;

/** A rectangle with round corners, which also makes circles and capsules. */
typedef struct bk_shape_item {
    bk_placement place;
    float half_size[2];
    float corner;
    float outline; /**< Above 0, only this much inside the edge is painted. */
    float glow;    /**< How far the colour fades out past the edge. */
    float core;    /**< Above 0, it turns white this far inside the edge. */
} bk_shape_item;

/** One shape many times over: once at each of `count` of the list's origins, from `first` on. */
typedef struct bk_shapes_item {
    bk_shape_item shape; /**< Each of those origins takes the place of its own. */
    uint32_t first, count;
} bk_shapes_item;

/** UTF-8 text. The origin is halfway up its first line. */
typedef struct bk_text_item {
    bk_placement place;
    uint32_t start; /**< Where its string starts in the list's `strings`. */
    float size;
    bk_align align;
    uint32_t shadow;
} bk_text_item;

typedef struct bk_vertex {
    float at[3];
    float uv[2];
    uint32_t color;
} bk_vertex;

/** Unlit triangles, three of the list's vertices each. */
typedef struct bk_triangles_item {
    uint32_t first, count;
    bool in_3d; /**< Else on the canvas. */
    bool fogged;
} bk_triangles_item;

typedef struct bk_model_item {
    const char *shape;
    const char *part; /**< One of its groups, or "" for all. */
    bool optional;    /**< It is no mistake if there is no such part. */
    float matrix[16];
    float uv[4];   /**< Offset, then scale. */
    float glow;    /**< From 0, lit, to 1, its own colour. */
    uint32_t rim;  /**< Added where the surface turns away from the eye. */
    uint32_t tint; /**< Mixed in after lighting, by its alpha. */
    bool fogged;
    bool refract;        /**< Its texture is the frame copy. */
    float refract_reach; /**< Above 0: an eye further from the origin keeps the last coordinates. */
    float ripple, ripple_length, ripple_phase; /**< Height, wavelength and radians. */
} bk_model_item;

typedef struct bk_blur_item {
    float scale, turn; /**< Of the previous frame, about the centre; radians. */
} bk_blur_item;

typedef enum bk_item_kind {
    BK_ITEM_SPRITE,
    BK_ITEM_SHAPE,
    BK_ITEM_TEXT,
    BK_ITEM_TRIANGLES,
    BK_ITEM_MODEL,
    BK_ITEM_INVERT,
    BK_ITEM_BLUR,
    BK_ITEM_COPY_FRAME,
    BK_ITEM_SHAPES /**< Only with BK_STAGE_INSTANCES. */
} bk_item_kind;

typedef struct bk_item {
    bk_item_kind kind;
    int32_t layer;
    bk_blend blend;
    bk_depth depth;
    uint32_t color;
    const char *image; /**< "" for none. */
    union {
        bk_sprite_item sprite;
        bk_shape_item shape;
        bk_shapes_item shapes;
        bk_text_item text;
        bk_triangles_item triangles;
        bk_model_item model;
        bk_blur_item blur;
        uint32_t copy_size; /**< Texels each way; 0 for full size. */
    } as;
} bk_item;

typedef struct bk_point_light {
    float at[3], color[3];
    float range; /**< 0: no fall-off. */
    int32_t lowest_layer;
} bk_point_light;

#define BK_MAX_POINT_LIGHTS 8

/** What holds for the whole picture. */
typedef struct bk_environment {
    float canvas[2]; /**< The picture's size in its own units; y runs down. */
    uint32_t background;
    bk_placement field; /**< Where the field is on the canvas. */
    bool has_camera_3d;
    float eye[3], target[3];
    float view[16], projection[16]; /**< To OpenGL's clip space, with no far plane. */
    uint32_t fog_color;
    float fog_near, fog_far, fog_most;
    float sky_light[3], ground_light[3]; /**< Ambient light from above and from below. */
    float distant_toward[3], distant_light[3];
    bk_point_light lights[BK_MAX_POINT_LIGHTS];
    uint32_t light_count;
} bk_environment;

/** A WAV to play when an event is emitted. */
typedef struct bk_sound_binding {
    const char *event, *wav;
    int32_t cue; /**< The event's first field, or -1 for any. */
    float volume;
} bk_sound_binding;

typedef struct bk_draw_list {
    uint32_t frame; /**< bk_frame of the fight. */
    bk_environment environment;
    const bk_item *items; /**< In painting order. */
    uint32_t item_count;
    const bk_vertex *vertices;
    uint32_t vertex_count;
    const char *strings;
    const bk_sound_binding *sounds;
    uint32_t sound_count;
    const float (*origins)[2]; /**< On the canvas, for BK_ITEM_SHAPES. */
    uint32_t origin_count;
} bk_draw_list;

typedef struct bk_stage bk_stage;

/** Gives NULL when out of memory. One stage can serve any number of fights in turn. */
BK_API bk_stage *bk_create_stage(void);

BK_API void bk_destroy_stage(bk_stage *stage);

enum {
    BK_STAGE_HIT_SHAPES = 1, /**< Outline what can hit, and mark each actor's position. */
    BK_STAGE_INSTANCES = 2   /**< Give shapes in a row that differ only in place, as bullets do, as
                                one BK_ITEM_SHAPES. */
};

/** Describes the fight as it is now; what has no `draw` gets a default look. The list is valid
 * until the next call, and while the fight's image lives. Gives NULL when out of memory. */
BK_API const bk_draw_list *bk_stage_draw(bk_stage *stage, bk_fight *fight, uint32_t flags);

/** Where a 3D point appears on the canvas. Returns false if it is behind the camera. */
BK_API bool bk_project(const bk_environment *environment, const float point[3], float on_canvas[2]);

/** The point of the field under a point of the canvas; with a 3D camera, on the ground (z = 0).
 * Returns false if there is none. */
BK_API bool bk_unproject(const bk_environment *environment, const float on_canvas[2],
                         float in_field[2]);

/** How much of the fog's colour shows at a depth along the line of sight, from 0 to 1. */
BK_API float bk_fog_at(const bk_environment *environment, float depth);

/** The texture coordinates, in 256ths, at which a refracting vertex reads the frame copy.
 * `on_screen` is where it appears before any ripple, from 0 to 1 across and down. */
BK_API void bk_refraction_uv(const float on_screen[2], int32_t uv[2]);

#ifdef __cplusplus
}
#endif

#endif
