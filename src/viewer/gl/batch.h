/* Unlit triangles, pictures and rounded shapes, gathered into few draw calls. */
#ifndef BK_VIEWER_GL_BATCH_H
#define BK_VIEWER_GL_BATCH_H

#include "viewer/gl/objects.h"

typedef enum bk_sampling {
    BK_SAMPLE_SMOOTH,
    BK_SAMPLE_SHARP,
    BK_SAMPLE_SMOOTH_TILES,
    BK_SAMPLE_SHARP_TILES,
    BK_SAMPLINGS
} bk_sampling;

/* What triangles must share to be drawn together. */
typedef struct bk_brush {
    GLuint texture; /* 0 for plain colour */
    bk_sampling sampling;
    bk_blend blend;
    bk_depth depth;
    bool in_3d, fogged, inverts;
} bk_brush;

typedef struct bk_batch bk_batch;

bk_batch *bk_create_batch(void);
void bk_destroy_batch(bk_batch *batch);

/** Flat things are now on a canvas that fills a viewport `pixel_width` wide. */
void bk_aim_batch(bk_batch *batch, const bk_environment *environment, int pixel_width);

void bk_batch_triangles(bk_batch *batch, const bk_brush *brush, const bk_vertex *vertices,
                        uint32_t count);

/** `box` and `uv` are each left, top, width and height. */
void bk_batch_picture(bk_batch *batch, const bk_brush *brush, const bk_placement *place,
                      const float box[4], const float uv[4], uint32_t color);

void bk_batch_shape(bk_batch *batch, const bk_shape_item *shape, bk_blend blend, uint32_t color);

/** Draws what has been gathered. Call it before any other use of OpenGL. */
void bk_flush_batch(bk_batch *batch);

/** Binds a texture to the first unit, to be read this way. */
void bk_bind_texture(const bk_batch *batch, GLuint texture, bk_sampling sampling);

#endif
