#include "viewer/gl/images.h"

#include "base/file_guard.h"
#include "stage/maths.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUILT_IN_SIZE = 128, PLACEHOLDER_SIZE = 32, LARGEST_IMAGE = 8192 };

bool bk_load_png(bk_texture *texture, const char *path, char *why, size_t why_size) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bk_guard_input(path);
    if (!png_image_begin_read_from_file(&image, path)) {
        snprintf(why, why_size, "%s: not a readable PNG (%s)", path, image.message);
        return false;
    }
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    uint32_t limit = largest < LARGEST_IMAGE ? (uint32_t)largest : LARGEST_IMAGE;
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* else libpng takes 16 bits to be linear light */
    bool fits = image.width <= limit && image.height <= limit;
    uint8_t *rgba = fits ? malloc((size_t)image.width * image.height * 4) : NULL;
    bool loaded = rgba && png_image_finish_read(&image, NULL, rgba, 0, NULL);
    if (loaded)
        *texture = bk_upload_texture(rgba, (int)image.width, (int)image.height);
    else if (!fits)
        snprintf(why, why_size, "%s: the image is over %u pixels wide or high", path, limit);
    else
        snprintf(why, why_size, "%s: not a readable PNG (%s)", path,
                 rgba ? image.message : "out of memory");
    png_image_free(&image);
    free(rgba);
    return loaded;
}

static float lattice(int x, int y, int period) {
    uint32_t bits = (uint32_t)(x % period) * 0x8DA6B343U + (uint32_t)(y % period) * 0xD8163841U +
                    (uint32_t)period * 0xCB1AB31FU;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    return (float)((bits ^ bits >> 13) * 0xC2B2AE35U >> 24) / 255;
}

static float eased(float amount) {
    amount = bk_fraction(amount);
    return amount * amount * (3 - 2 * amount);
}

/* Each shading below takes x and y from -1 to 1. This one tiles. */
static float noise(float x, float y) {
    float sum = 0;
    for (int period = 4; period <= 32; period *= 2) {
        float u = (x + 1) / 2 * (float)period;
        float v = (y + 1) / 2 * (float)period;
        float rows[2];
        for (int i = 0; i < 2; i++) {
            float left = lattice((int)u, (int)v + i, period);
            float right = lattice((int)u + 1, (int)v + i, period);
            rows[i] = left + (right - left) * eased(u - floorf(u));
        }
        sum += (rows[0] + (rows[1] - rows[0]) * eased(v - floorf(v))) * 2.13F / (float)period;
    }
    return sum;
}

static float clouds(float x, float y) {
    return eased((noise(x, y) - 0.25F) * 1.8F);
}

static float glow(float x, float y) {
    float near = bk_fraction(1 - hypotf(x, y));
    return near * near * (0.7F + 0.9F * near);
}

static float ring(float x, float y) {
    float near = bk_fraction(1 - fabsf(hypotf(x, y) - 0.8F) / 0.19F);
    return near * near * near * 1.3F;
}

static float star(float x, float y) {
    float ray = bk_fraction(1 - sqrtf(fabsf(x)) - sqrtf(fabsf(y)));
    return ray * 2.5F + glow(2 * x, 2 * y);
}

static float smoke(float x, float y) {
    return eased(1 - hypotf(x, y)) * (0.3F + 1.2F * noise(x, y));
}

static float fade(float x, float y) {
    (void)x;
    return eased((y + 0.95F) / 1.9F) * eased((1 - y) * 12);
}

bool bk_make_image(bk_texture *texture, const char *name, char *why, size_t why_size) {
    static const struct {
        const char *name;
        float (*opacity)(float x, float y);
    } images[] = {{"@glow", glow},   {"@ring", ring},    {"@star", star},
                  {"@smoke", smoke}, {"@noise", clouds}, {"@fade", fade}};
    for (size_t i = 0; i < sizeof images / sizeof *images; i++) {
        if (strcmp(images[i].name, name) != 0) continue;
        uint8_t rgba[BUILT_IN_SIZE][BUILT_IN_SIZE][4];
        memset(rgba, 255, sizeof rgba);
        for (int y = 0; y < BUILT_IN_SIZE; y++) {
            for (int x = 0; x < BUILT_IN_SIZE; x++) {
                float opacity = images[i].opacity((float)(2 * x + 1) / BUILT_IN_SIZE - 1,
                                                  (float)(2 * y + 1) / BUILT_IN_SIZE - 1);
                rgba[y][x][3] = (uint8_t)lroundf(bk_fraction(opacity) * 255);
            }
        }
        *texture = bk_upload_texture((uint8_t *)rgba, BUILT_IN_SIZE, BUILT_IN_SIZE);
        return true;
    }
    snprintf(why, why_size,
             "%s: no such built-in image; there are @glow, @ring, @star, @smoke, @noise and @fade",
             name);
    return false;
}

bk_texture bk_make_placeholder(void) {
    uint8_t rgba[PLACEHOLDER_SIZE][PLACEHOLDER_SIZE][4];
    for (int y = 0; y < PLACEHOLDER_SIZE; y++)
        for (int x = 0; x < PLACEHOLDER_SIZE; x++)
            bk_color_bytes(rgba[y][x], (x / 8 + y / 8) % 2 ? 0x000000FFU : 0xFF00FFFFU);
    return bk_upload_texture((uint8_t *)rgba, PLACEHOLDER_SIZE, PLACEHOLDER_SIZE);
}
