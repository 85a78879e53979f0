/* This folder is the OpenGL side of the renderer, and knows nothing of fights or windows. batch.h
 * paints flat things, models.h lit meshes and glyphs.h text; assets.h loads what they show. Start
 * here, with what they all use: shaders, textures and render targets. */
#ifndef BK_VIEWER_GL_OBJECTS_H
#define BK_VIEWER_GL_OBJECTS_H

#include <bosskit/stage.h>

/* All of this folder keeps to what OpenGL 3.3 and WebGL2 have in common. */
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#define BK_SHADER_VERSION "#version 300 es\nprecision highp float; precision highp sampler2D;\n"
#else
#include <epoxy/gl.h>
#define BK_SHADER_VERSION "#version 330 core\n"
#endif

/* Its colours are premultiplied by its alpha. */
typedef struct bk_texture {
    GLuint name;
    int width, height;
    bool has_holes;
} bk_texture;

typedef struct bk_render_target {
    GLuint framebuffer, depth;
    bk_texture color;
} bk_render_target;

/** Both shaders start with `defines`. On failure it prints why and gives 0. */
GLuint bk_link_shaders(const char *defines, const char *vertex, const char *fragment);

/** Premultiplies `rgba` in place, and uploads it with mipmaps. */
bk_texture bk_upload_texture(uint8_t *rgba, int width, int height);

/** Makes a target this size, losing its picture if it was another. Leaves it bound. */
bool bk_size_target(bk_render_target *target, int width, int height, bool with_depth);

/** Stretches one target's picture over another's, point-sampled. */
void bk_copy_target(const bk_render_target *from, const bk_render_target *to);

void bk_free_target(bk_render_target *target);

/** Sets blending, for premultiplied colours, and the depth test. */
void bk_set_mixing(bk_blend blend, bk_depth depth);

/** Describes a vertex attribute of floats, or of bytes that run from 0 to 1. */
void bk_set_attribute(GLuint index, GLint size, GLenum type, size_t stride, size_t offset);

/** Sets the uniforms that BK_FOG_SOURCE reads. */
void bk_set_fog(GLint color_location, GLint range_location, const bk_environment *environment,
                bool fogged);

#define BK_FOG_SOURCE                                                                              \
    "uniform vec4 fog_color;\n"                                                                    \
    "uniform vec2 fog_range;\n"                                                                    \
    "vec4 fogged(vec4 color, float depth, float adds) {\n"                                         \
    "  float amount = fog_color.a * clamp((depth - fog_range.x) * fog_range.y, 0.0, 1.0);\n"       \
    "  return vec4(mix(color.rgb, fog_color.rgb * color.a * (1.0 - adds), amount),\n"              \
    "              color.a * (1.0 - adds));\n"                                                     \
    "}\n"

static inline float bk_color_channel(uint32_t color, int index) {
    return (float)(color >> (24 - 8 * index) & 0xFFU) / 255;
}

static inline void bk_color_bytes(uint8_t bytes[4], uint32_t color) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(color >> (24 - 8 * i));
}

#endif
