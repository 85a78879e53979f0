#include "viewer/gl/batch.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 6 * 2048 };

/* Each has a shader of its own: a software renderer pays for every branch in one. */
typedef enum paint { PAINT_PLAIN, PAINT_TEXTURE, PAINT_SHAPE, PAINTS } paint;

typedef struct batch_vertex {
    float at[3], uv[2];
    uint8_t color[4];
    float shape[4]; /* half width, half height, corner, outline */
    float style[4]; /* glow, core, the size of a pixel, 1 to add */
} batch_vertex;

typedef struct shader {
    GLuint program;
    GLint matrix, fog_color, fog_range;
} shader;

struct bk_batch {
    shader shaders[PAINTS];
    GLuint array, buffer, samplers[BK_SAMPLINGS];
    bk_environment environment;
    float pixel; /* in canvas units */
    bk_brush brush;
    paint paint;
    uint32_t count;
    batch_vertex vertices[CAPACITY];
};

static const char vertex_source[] =
    "layout(location = 0) in vec3 at;\n"
    "layout(location = 1) in vec2 uv_in;\n"
    "layout(location = 2) in vec4 color_in;\n"
    "layout(location = 3) in vec4 shape_in;\n"
    "layout(location = 4) in vec4 style_in;\n"
    "uniform mat4 matrix;\n"
    "out vec2 uv; out vec4 color; out float depth; flat out vec4 shape, style;\n"
    "void main() {\n"
    "  gl_Position = matrix * vec4(at, 1.0);\n"
    "  depth = gl_Position.w;\n"
    "  uv = uv_in; color = color_in; shape = shape_in; style = style_in;\n"
    "}\n";

static const char fragment_source[] = BK_FOG_SOURCE
    "uniform sampler2D image;\n"
    "in vec2 uv; in vec4 color; in float depth; flat in vec4 shape, style;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "  vec4 own = vec4(color.rgb * color.a, color.a);\n"
    "#ifdef SHAPE\n"
    "  vec2 past = abs(uv) - shape.xy + shape.z;\n"
    "  float edge = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.z;\n"
    "  if (shape.w > 0.0) edge = abs(edge + shape.w * 0.5) - shape.w * 0.5;\n"
    "  float cover = clamp(0.5 - edge / style.z, 0.0, 1.0);\n"
    "  float halo = clamp(1.0 - edge / max(style.x, 1e-6), 0.0, 1.0) * sign(style.x);\n"
    "  float core = clamp(-edge / max(style.y, 1e-6) - 0.5, 0.0, 1.0) * sign(style.y);\n"
    "  halo *= halo * 0.55 * (1.0 - cover);\n"
    "  own.rgb = mix(own.rgb, own.aaa, core);\n"
    "  result = vec4(own.rgb * (cover + halo), own.a * (cover + halo * 0.4) * (1.0 - style.w));\n"
    "#else\n"
    "#ifdef TEXTURE\n"
    "  own *= texture(image, uv);\n"
    "#endif\n"
    "  result = fogged(own, depth, style.w);\n"
    "#endif\n"
    "}\n";

static void create_samplers(bk_batch *batch) {
    glGenSamplers(BK_SAMPLINGS, batch->samplers);
    for (int i = 0; i < BK_SAMPLINGS; i++) {
        bool sharp = i == BK_SAMPLE_SHARP || i == BK_SAMPLE_SHARP_TILES;
        GLint wrap = i >= BK_SAMPLE_SMOOTH_TILES ? GL_REPEAT : GL_CLAMP_TO_EDGE;
        GLuint sampler = batch->samplers[i];
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                            sharp ? GL_NEAREST : GL_LINEAR_MIPMAP_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, sharp ? GL_NEAREST : GL_LINEAR);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    }
}

static void create_buffer(bk_batch *batch) {
    const size_t stride = sizeof(batch_vertex);
    glGenVertexArrays(1, &batch->array);
    glBindVertexArray(batch->array);
    glGenBuffers(1, &batch->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    bk_set_attribute(0, 3, GL_FLOAT, stride, offsetof(batch_vertex, at));
    bk_set_attribute(1, 2, GL_FLOAT, stride, offsetof(batch_vertex, uv));
    bk_set_attribute(2, 4, GL_UNSIGNED_BYTE, stride, offsetof(batch_vertex, color));
    bk_set_attribute(3, 4, GL_FLOAT, stride, offsetof(batch_vertex, shape));
    bk_set_attribute(4, 4, GL_FLOAT, stride, offsetof(batch_vertex, style));
}

bk_batch *bk_create_batch(void) {
    static const char *const defines[PAINTS] = {"", "#define TEXTURE\n", "#define SHAPE\n"};
    bk_batch *batch = calloc(1, sizeof *batch);
    if (!batch) return NULL;
    for (int i = 0; i < PAINTS; i++) {
        GLuint program = bk_link_shaders(defines[i], vertex_source, fragment_source);
        if (!program) {
            bk_destroy_batch(batch);
            return NULL;
        }
        batch->shaders[i] = (shader){program, glGetUniformLocation(program, "matrix"),
                                     glGetUniformLocation(program, "fog_color"),
                                     glGetUniformLocation(program, "fog_range")};
    }
    create_samplers(batch);
    create_buffer(batch);
    return batch;
}

void bk_destroy_batch(bk_batch *batch) {
    if (!batch) return;
    for (int i = 0; i < PAINTS; i++) glDeleteProgram(batch->shaders[i].program);
    glDeleteSamplers(BK_SAMPLINGS, batch->samplers);
    glDeleteBuffers(1, &batch->buffer);
    glDeleteVertexArrays(1, &batch->array);
    free(batch);
}

void bk_aim_batch(bk_batch *batch, const bk_environment *environment, int pixel_width) {
    batch->environment = *environment;
    batch->pixel = environment->canvas[0] / (float)pixel_width;
}

void bk_bind_texture(const bk_batch *batch, GLuint texture, bk_sampling sampling) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(0, batch->samplers[sampling]);
}

static void set_matrix(const bk_batch *batch, GLint location) {
    const bk_environment *environment = &batch->environment;
    mat4 matrix;
    if (batch->brush.in_3d) {
        mat4 view;
        memcpy(view, environment->view, sizeof view);
        memcpy(matrix, environment->projection, sizeof matrix);
        glm_mat4_mul(matrix, view, matrix);
    } else {
        glm_ortho(0, environment->canvas[0], environment->canvas[1], 0, -1, 1, matrix);
    }
    glUniformMatrix4fv(location, 1, GL_FALSE, matrix[0]);
}

void bk_flush_batch(bk_batch *batch) {
    if (batch->count == 0) return;
    const bk_brush *brush = &batch->brush;
    const shader *using = &batch->shaders[batch->paint];
    glUseProgram(using->program);
    set_matrix(batch, using->matrix);
    bk_set_fog(using->fog_color, using->fog_range, &batch->environment, brush->fogged);
    bk_set_mixing(brush->blend, brush->depth);
    if (brush->inverts) glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ZERO);
    glDisable(GL_CULL_FACE);
    if (brush->texture) bk_bind_texture(batch, brush->texture, brush->sampling);
    glBindVertexArray(batch->array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof(batch_vertex)),
                 batch->vertices, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)batch->count);
    batch->count = 0;
}

static bool can_share(const bk_brush *a, const bk_brush *b) {
    return a->texture == b->texture && a->sampling == b->sampling && a->depth == b->depth &&
           (a->blend == BK_BLEND_MULTIPLY) == (b->blend == BK_BLEND_MULTIPLY) &&
           a->in_3d == b->in_3d && a->fogged == b->fogged && a->inverts == b->inverts;
}

/* Room for one or two triangles, which start as copies of `first`. */
static batch_vertex *reserve(bk_batch *batch, const bk_brush *brush, paint wanted, uint32_t count,
                             batch_vertex first) {
    if (batch->count + count > CAPACITY || wanted != batch->paint ||
        !can_share(brush, &batch->brush))
        bk_flush_batch(batch);
    assert(count % 3 == 0 && batch->count + count <= CAPACITY);
    batch->brush = *brush;
    batch->paint = wanted;
    batch_vertex *vertices = batch->vertices + batch->count;
    first.style[3] = brush->blend == BK_BLEND_ADD ? 1 : 0;
    for (uint32_t i = 0; i < count; i++) vertices[i] = first;
    batch->count += count;
    return vertices;
}

static paint paint_of(const bk_brush *brush) {
    return brush->texture ? PAINT_TEXTURE : PAINT_PLAIN;
}

void bk_batch_triangles(bk_batch *batch, const bk_brush *brush, const bk_vertex *vertices,
                        uint32_t count) {
    for (uint32_t first = 0; first + 3 <= count; first += 3) {
        batch_vertex *added = reserve(batch, brush, paint_of(brush), 3, (batch_vertex){0});
        for (uint32_t i = 0; i < 3; i++) {
            const bk_vertex *vertex = &vertices[first + i];
            memcpy(added[i].at, vertex->at, sizeof vertex->at);
            memcpy(added[i].uv, vertex->uv, sizeof vertex->uv);
            bk_color_bytes(added[i].color, vertex->color);
        }
    }
}

static void place_quad(batch_vertex vertices[6], const bk_placement *place, const float box[4],
                       const float uv[4], uint32_t color) {
    static const float corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    for (int i = 0; i < 6; i++) {
        float x = box[0] + corners[i][0] * box[2];
        float y = box[1] + corners[i][1] * box[3];
        for (int axis = 0; axis < 2; axis++) {
            vertices[i].at[axis] =
                place->origin[axis] + x * place->x_axis[axis] + y * place->y_axis[axis];
            vertices[i].uv[axis] = uv[axis] + corners[i][axis] * uv[2 + axis];
        }
        bk_color_bytes(vertices[i].color, color);
    }
}

void bk_batch_picture(bk_batch *batch, const bk_brush *brush, const bk_placement *place,
                      const float box[4], const float uv[4], uint32_t color) {
    place_quad(reserve(batch, brush, paint_of(brush), 6, (batch_vertex){0}), place, box, uv, color);
}

void bk_batch_shape(bk_batch *batch, const bk_shape_item *shape, bk_blend blend, uint32_t color) {
    const bk_placement *place = &shape->place;
    float scale = fmaxf(hypotf(place->x_axis[0], place->x_axis[1]),
                        hypotf(place->y_axis[0], place->y_axis[1]));
    if (!(scale > 0)) return;
    float pixel = batch->pixel / scale;
    batch_vertex first = {
        .shape = {shape->half_size[0], shape->half_size[1], shape->corner, shape->outline},
        .style = {shape->glow, shape->core, pixel}};
    float x = shape->half_size[0] + shape->glow + pixel;
    float y = shape->half_size[1] + shape->glow + pixel;
    const float box[4] = {-x, -y, 2 * x, 2 * y};
    bk_brush brush = {.blend = blend, .depth = BK_DEPTH_IGNORED};
    place_quad(reserve(batch, &brush, PAINT_SHAPE, 6, first), place, box, box, color);
}
