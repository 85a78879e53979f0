#include "viewer/renderer.h"

#include "viewer/gl/glyphs.h"
#include "viewer/gl/models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A slow window skips frames, and should still blur. Further than this is a seek. */
enum { LONGEST_BLUR_GAP = 4, LARGEST_FRAME_COPY = 4096 };

/* A picture as it was just after its blur. */
typedef struct blurred_frame {
    bk_render_target target;
    uint32_t frame;
    bool valid;
} blurred_frame;

struct bk_renderer {
    bk_batch *batch;
    bk_glyphs *glyphs;
    bk_models *models;
    bk_assets assets;
    bk_render_target picture, frame_copy;
    bool has_frame_copy;
    blurred_frame earlier, latest;
    int window_height;
};

static const bk_placement unmoved = {{0, 0}, {1, 0}, {0, 1}};
static const float upside_down[4] = {0, 1, 1, -1}; /* as targets hold their rows */

void bk_set_renderer_script(bk_renderer *renderer, const char *script_path) {
    const char *slash = strrchr(script_path, '/');
    snprintf(renderer->assets.folder, sizeof renderer->assets.folder, "%.*s",
             slash ? (int)(slash + 1 - script_path) : 0, script_path);
}

bk_renderer *bk_create_renderer(const char *script_path) {
    bk_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer) renderer->batch = bk_create_batch();
    if (renderer && renderer->batch) {
        renderer->glyphs = bk_create_glyphs(renderer->batch);
        renderer->models = bk_create_models(renderer->batch, &renderer->assets);
    }
    if (!renderer || !renderer->glyphs || !renderer->models) {
        fputs("bosskit: error: cannot set up the renderer\n", stderr);
        bk_destroy_renderer(renderer);
        return NULL;
    }
    bk_set_renderer_script(renderer, script_path);
    return renderer;
}

void bk_destroy_renderer(bk_renderer *renderer) {
    if (!renderer) return;
    bk_destroy_models(renderer->models);
    bk_destroy_glyphs(renderer->glyphs);
    bk_destroy_batch(renderer->batch);
    bk_drop_assets(&renderer->assets);
    bk_free_target(&renderer->picture);
    bk_free_target(&renderer->frame_copy);
    bk_free_target(&renderer->earlier.target);
    bk_free_target(&renderer->latest.target);
    free(renderer);
}

bk_area bk_fit_canvas(const bk_environment *environment, bk_area room) {
    float scale = fminf((float)room.width / environment->canvas[0],
                        (float)room.height / environment->canvas[1]);
    int width = (int)fmaxf(roundf(environment->canvas[0] * scale), 1);
    int height = (int)fmaxf(roundf(environment->canvas[1] * scale), 1);
    return (bk_area){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width,
                     height};
}

static bk_brush brush_of(const bk_item *item) {
    return (bk_brush){.blend = item->blend, .depth = item->depth};
}

static void paint_sprite(bk_renderer *renderer, const bk_item *item) {
    const bk_sprite_item *sprite = &item->as.sprite;
    const bk_texture *texture = bk_find_image(&renderer->assets, item->image);
    bool missing = texture == &renderer->assets.placeholder;
    const float pixels[2] = {(float)texture->width, (float)texture->height};
    float uv[4] = {0, 0, 1, 1};
    if (!missing) memcpy(uv, sprite->uv, sizeof uv);
    float box[4];
    bool tiles = false;
    for (int i = 0; i < 2; i++) {
        box[2 + i] = sprite->size[i] != 0 ? sprite->size[i] : pixels[i] * fabsf(uv[2 + i]);
        box[i] = -box[2 + i] / 2;
        tiles |= fminf(uv[i], uv[i] + uv[2 + i]) < 0 || fmaxf(uv[i], uv[i] + uv[2 + i]) > 1.0001F;
        /* Enlarged, a sheet's frame would take in the edges of its neighbours. */
        if (sprite->smooth && uv[2 + i] < 1 && uv[2 + i] * pixels[i] >= 1) {
            uv[i] += 0.5F / pixels[i];
            uv[2 + i] -= 1 / pixels[i];
        }
    }
    bk_brush brush = brush_of(item);
    brush.texture = texture->name;
    brush.sampling = tiles ? BK_SAMPLE_SMOOTH_TILES : BK_SAMPLE_SMOOTH;
    if (!sprite->smooth) brush.sampling = tiles ? BK_SAMPLE_SHARP_TILES : BK_SAMPLE_SHARP;
    bk_batch_picture(renderer->batch, &brush, &sprite->place, box, uv,
                     missing ? UINT32_MAX : item->color);
}

static void paint_triangles(bk_renderer *renderer, const bk_draw_list *list, const bk_item *item) {
    const bk_triangles_item *triangles = &item->as.triangles;
    bk_brush brush = brush_of(item);
    if (item->image[0]) brush.texture = bk_find_image(&renderer->assets, item->image)->name;
    brush.in_3d = triangles->in_3d;
    brush.fogged = triangles->fogged;
    bk_batch_triangles(renderer->batch, &brush, list->vertices + triangles->first,
                       triangles->count);
}

/* Writes a line from a point of `place`, moved to a whole pixel so that it stays sharp. */
static void write_at(bk_renderer *renderer, const bk_pen *pen, bk_placement place, float x, float y,
                     float pixel, const char *line) {
    for (int i = 0; i < 2; i++) {
        float at = place.origin[i] + x * place.x_axis[i] + y * place.y_axis[i];
        place.origin[i] = roundf(at / pixel) * pixel;
    }
    if (pen->color & 0xFFU) bk_letter_line(renderer->glyphs, pen, &place, line);
}

static void paint_text(bk_renderer *renderer, const bk_draw_list *list, const bk_item *item) {
    const bk_text_item *text = &item->as.text;
    float pixel = list->environment.canvas[0] / (float)renderer->picture.color.width;
    float scale = hypotf(text->place.y_axis[0], text->place.y_axis[1]) / pixel;
    float wanted = text->size * scale;
    if (!(wanted >= 1)) return;
    bk_pen pen = {BK_FACE_BOLD, (int)lroundf(fminf(wanted, BK_LARGEST_TEXT)), item->color};
    bk_pen shade = {pen.face, pen.size, text->shadow};
    bk_placement place = text->place;
    for (int i = 0; i < 2; i++) {
        place.x_axis[i] *= fmaxf(wanted / BK_LARGEST_TEXT, 1) / scale;
        place.y_axis[i] *= fmaxf(wanted / BK_LARGEST_TEXT, 1) / scale;
    }
    float drop = fmaxf(roundf((float)pen.size / 14), 1);
    float y = 0;
    for (const char *line = list->strings + text->start; line;) {
        float x = -bk_letter_line(renderer->glyphs, &pen, NULL, line) * (float)text->align / 2;
        write_at(renderer, &shade, place, x + drop, y + drop, pixel, line);
        write_at(renderer, &pen, place, x, y, pixel, line);
        y += (float)pen.size * 1.25F;
        line = strchr(line, '\n');
        if (line) line++;
    }
}

static void paint_inversion(bk_renderer *renderer, const bk_environment *environment) {
    bk_brush brush = {.depth = BK_DEPTH_IGNORED, .inverts = true};
    const float box[4] = {0, 0, environment->canvas[0], environment->canvas[1]};
    bk_batch_picture(renderer->batch, &brush, &unmoved, box, box, UINT32_MAX);
}

static bool copy_picture(bk_renderer *renderer, bk_render_target *copy, int width, int height) {
    bk_flush_batch(renderer->batch);
    bool made = bk_size_target(copy, width, height, false);
    if (made) bk_copy_target(&renderer->picture, copy);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    return made;
}

static void paint_blur(bk_renderer *renderer, const bk_draw_list *list, const bk_item *item) {
    if (renderer->latest.frame != list->frame) {
        blurred_frame spare = renderer->earlier;
        renderer->earlier = renderer->latest;
        renderer->latest = spare;
    }
    const blurred_frame *earlier = &renderer->earlier;
    if (earlier->valid && list->frame - earlier->frame <= LONGEST_BLUR_GAP) {
        const float *canvas = list->environment.canvas;
        float c = item->as.blur.scale * cosf(item->as.blur.turn);
        float s = item->as.blur.scale * sinf(item->as.blur.turn);
        bk_placement place = {{canvas[0] / 2, canvas[1] / 2}, {c, s}, {-s, c}};
        const float box[4] = {-canvas[0] / 2, -canvas[1] / 2, canvas[0], canvas[1]};
        bk_brush brush = {.texture = earlier->target.color.name, .depth = BK_DEPTH_IGNORED};
        bk_batch_picture(renderer->batch, &brush, &place, box, upside_down, item->color);
    }
    const bk_texture *size = &renderer->picture.color;
    renderer->latest.valid =
        copy_picture(renderer, &renderer->latest.target, size->width, size->height);
    renderer->latest.frame = list->frame;
}

static void copy_frame(bk_renderer *renderer, uint32_t size) {
    const bk_texture *full = &renderer->picture.color;
    int side = size < LARGEST_FRAME_COPY ? (int)size : LARGEST_FRAME_COPY;
    renderer->has_frame_copy = copy_picture(renderer, &renderer->frame_copy,
                                            side ? side : full->width, side ? side : full->height);
}

static void paint_item(bk_renderer *renderer, const bk_draw_list *list, const bk_item *item) {
    switch (item->kind) {
    case BK_ITEM_SPRITE: paint_sprite(renderer, item); break;
    case BK_ITEM_SHAPE:
        bk_batch_shape(renderer->batch, &item->as.shape, item->blend, item->color);
        break;
    case BK_ITEM_TEXT: paint_text(renderer, list, item); break;
    case BK_ITEM_TRIANGLES: paint_triangles(renderer, list, item); break;
    case BK_ITEM_MODEL:
        bk_flush_batch(renderer->batch);
        bk_paint_model(renderer->models, &list->environment, item,
                       renderer->has_frame_copy ? renderer->frame_copy.color.name : 0);
        break;
    case BK_ITEM_INVERT: paint_inversion(renderer, &list->environment); break;
    case BK_ITEM_BLUR: paint_blur(renderer, list, item); break;
    case BK_ITEM_SHAPES: break; /* the viewer does not ask for these */
    case BK_ITEM_COPY_FRAME: copy_frame(renderer, item->as.copy_size); break;
    }
}

static void clear(int width, int height, uint32_t color) {
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    glDepthMask(GL_TRUE);
    glClearColor(bk_color_channel(color, 0), bk_color_channel(color, 1), bk_color_channel(color, 2),
                 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool bk_paint(bk_renderer *renderer, const bk_draw_list *list, int width, int height) {
    if (width < 1 || height < 1 || !bk_size_target(&renderer->picture, width, height, true))
        return false;
    clear(width, height, list->environment.background);
    renderer->has_frame_copy = false;
    bk_aim_batch(renderer->batch, &list->environment, width);
    for (uint32_t i = 0; i < list->item_count; i++) paint_item(renderer, list, &list->items[i]);
    bk_flush_batch(renderer->batch);
    return glGetError() != GL_OUT_OF_MEMORY;
}

void bk_read_picture(bk_renderer *renderer, uint8_t *rgb) {
    const bk_texture *size = &renderer->picture.color;
    size_t row = (size_t)size->width * 3;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->picture.framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size->width, size->height, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    for (size_t y = 0; y < (size_t)size->height / 2; y++) {
        uint8_t *top = rgb + y * row;
        uint8_t *bottom = rgb + ((size_t)size->height - 1 - y) * row;
        for (size_t i = 0; i < row; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    }
}

bool bk_refresh_assets(bk_renderer *renderer) {
    bool changed = bk_assets_changed(&renderer->assets);
    if (changed) bk_drop_assets(&renderer->assets);
    return changed;
}

void bk_retry_assets(bk_renderer *renderer) {
    if (renderer->assets.problem_count > 0 || bk_assets_changed(&renderer->assets))
        bk_drop_assets(&renderer->assets);
}

const char *bk_asset_problem(const bk_renderer *renderer, uint32_t index) {
    return index < renderer->assets.problem_count ? renderer->assets.problems[index] : NULL;
}

void bk_begin_window(bk_renderer *renderer, int width, int height, uint32_t color) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear(width, height, color);
    renderer->window_height = height;
    bk_aim_batch(renderer->batch, &(bk_environment){.canvas = {(float)width, (float)height}},
                 width);
}

static void fill_area(bk_renderer *renderer, bk_area area, GLuint texture, uint32_t color) {
    const float box[4] = {(float)area.x, (float)area.y, (float)area.width, (float)area.height};
    bk_brush brush = {.texture = texture, .depth = BK_DEPTH_IGNORED};
    if (area.width > 0 && area.height > 0)
        bk_batch_picture(renderer->batch, &brush, &unmoved, box, upside_down, color);
}

void bk_window_picture(bk_renderer *renderer, bk_area area) {
    GLuint texture = renderer->picture.color.name;
    if (texture) fill_area(renderer, area, texture, UINT32_MAX);
}

void bk_window_rect(bk_renderer *renderer, bk_area area, uint32_t color) {
    fill_area(renderer, area, 0, color);
}

int bk_window_text(bk_renderer *renderer, int x, int y, int size, uint32_t color,
                   const char *text) {
    bk_placement place = unmoved;
    place.origin[0] = (float)x;
    place.origin[1] = (float)y + ceilf((float)size / 2);
    return (int)bk_letter_line(renderer->glyphs, &(bk_pen){BK_FACE_FIXED, size, color}, &place,
                               text);
}

int bk_window_text_width(bk_renderer *renderer, int size, const char *text) {
    return (int)bk_letter_line(renderer->glyphs, &(bk_pen){BK_FACE_FIXED, size, 0}, NULL, text);
}

void bk_window_clip(bk_renderer *renderer, const bk_area *area) {
    bk_flush_batch(renderer->batch);
    if (!area) {
        glDisable(GL_SCISSOR_TEST);
        return;
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(area->x, renderer->window_height - area->y - area->height,
              area->width > 0 ? area->width : 0, area->height > 0 ? area->height : 0);
}

void bk_end_window(bk_renderer *renderer) {
    bk_window_clip(renderer, NULL);
}
