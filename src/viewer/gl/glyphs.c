#include "viewer/gl/glyphs.h"

#include <stdlib.h>
#include <string.h>

enum { ATLAS_SIZE = 1024, SLOTS = 4096, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct glyph {
    uint32_t key; /* 0 in a free slot */
    int x, y, width, height, left, advance;
} glyph;

struct bk_glyphs {
    bk_batch *batch;
    bk_fonts *fonts;
    GLuint atlas;
    int shelf_x, shelf_y, shelf_height, count;
    glyph slots[SLOTS];
};

static void empty_atlas(bk_glyphs *glyphs) {
    bk_flush_batch(glyphs->batch);
    memset(glyphs->slots, 0, sizeof glyphs->slots);
    glyphs->shelf_x = glyphs->shelf_y = glyphs->shelf_height = glyphs->count = 0;
}

bk_glyphs *bk_create_glyphs(bk_batch *batch) {
    bk_glyphs *glyphs = calloc(1, sizeof *glyphs);
    if (glyphs) glyphs->fonts = bk_open_fonts();
    if (!glyphs || !glyphs->fonts) {
        free(glyphs);
        return NULL;
    }
    glyphs->batch = batch;
    glGenTextures(1, &glyphs->atlas);
    glBindTexture(GL_TEXTURE_2D, glyphs->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    return glyphs;
}

void bk_destroy_glyphs(bk_glyphs *glyphs) {
    if (!glyphs) return;
    bk_close_fonts(glyphs->fonts);
    glDeleteTextures(1, &glyphs->atlas);
    free(glyphs);
}

static void find_room(bk_glyphs *glyphs, glyph *made) {
    if (glyphs->shelf_x + made->width > ATLAS_SIZE) {
        glyphs->shelf_y += glyphs->shelf_height;
        glyphs->shelf_x = glyphs->shelf_height = 0;
    }
    if (glyphs->shelf_y + made->height > ATLAS_SIZE) empty_atlas(glyphs);
    made->x = glyphs->shelf_x;
    made->y = glyphs->shelf_y;
    glyphs->shelf_x += made->width;
    if (made->height > glyphs->shelf_height) glyphs->shelf_height = made->height;
}

/* With a clear pixel all round, so that neighbours do not bleed in. */
static void upload_glyph(bk_glyphs *glyphs, glyph *made, const bk_letter *letter) {
    if (letter->width > ATLAS_SIZE - 2 || letter->height > ATLAS_SIZE - 2) return;
    uint32_t *pixels =
        calloc((size_t)(letter->width + 2) * (size_t)(letter->height + 2), sizeof *pixels);
    if (!pixels) return;
    made->width = letter->width + 2;
    made->height = letter->height + 2;
    for (int y = 0; y < letter->height; y++) {
        for (int x = 0; x < letter->width; x++)
            pixels[(y + 1) * made->width + x + 1] =
                letter->cover[y * letter->width + x] * 0x01010101U;
    }
    find_room(glyphs, made);
    glBindTexture(GL_TEXTURE_2D, glyphs->atlas);
    glTexSubImage2D(GL_TEXTURE_2D, 0, made->x, made->y, made->width, made->height, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
    free(pixels);
}

static glyph make_glyph(bk_glyphs *glyphs, bk_face face, int size, uint32_t character) {
    bk_letter letter = bk_draw_letter(glyphs->fonts, face, size, character);
    glyph made = {.left = letter.left, .advance = letter.advance};
    if (letter.cover) upload_glyph(glyphs, &made, &letter);
    free(letter.cover);
    return made;
}

static glyph *slot_for(bk_glyphs *glyphs, uint32_t key) {
    uint32_t at = key * 0x9E3779B1U >> 20;
    while (glyphs->slots[at].key != 0 && glyphs->slots[at].key != key) at = (at + 1) % SLOTS;
    return &glyphs->slots[at];
}

static glyph find_glyph(bk_glyphs *glyphs, bk_face face, int size, uint32_t letter) {
    uint32_t key = letter << 9 | (uint32_t)size << 1 | face;
    const glyph *known = slot_for(glyphs, key);
    if (known->key == key) return *known;
    if (glyphs->count >= SLOTS / 2) empty_atlas(glyphs);
    glyph made = make_glyph(glyphs, face, size, letter);
    made.key = key;
    *slot_for(glyphs, key) = made;
    glyphs->count++;
    return made;
}

static uint32_t next_letter(const char **text) {
    uint32_t letter = (unsigned char)*(*text)++;
    if (letter < 0x80) return letter == '\t' ? ' ' : letter;
    if (letter < 0xC2 || letter > 0xF4) return REPLACEMENT_CHARACTER;
    int more = 1 + (letter >= 0xE0) + (letter >= 0xF0);
    for (letter &= 0x3FU >> more; more > 0; more--) {
        if (((unsigned char)**text & 0xC0U) != 0x80) return REPLACEMENT_CHARACTER;
        letter = letter << 6 | ((unsigned char)*(*text)++ & 0x3FU);
    }
    return letter;
}

static float write_box(bk_glyphs *glyphs, const bk_pen *pen, const bk_placement *place, float x) {
    float size = (float)pen->size;
    const float box[4] = {x + size * 0.1F, size * -0.3F, size * 0.4F, size * 0.6F};
    bk_brush brush = {.depth = BK_DEPTH_IGNORED};
    if (place) bk_batch_picture(glyphs->batch, &brush, place, box, box, pen->color);
    return size * 0.6F;
}

float bk_letter_line(bk_glyphs *glyphs, const bk_pen *pen, const bk_placement *place,
                     const char *text) {
    int size = pen->size < 1 ? 1 : pen->size < BK_LARGEST_TEXT ? pen->size : BK_LARGEST_TEXT;
    bk_brush brush = {.texture = glyphs->atlas, .depth = BK_DEPTH_IGNORED};
    float x = 0;
    while (*text && *text != '\n') {
        uint32_t letter = next_letter(&text);
        if (!bk_has_face(glyphs->fonts, pen->face)) {
            x += write_box(glyphs, pen, letter == ' ' ? NULL : place, x);
            continue;
        }
        glyph found = find_glyph(glyphs, pen->face, size, letter);
        int top = -found.height / 2;
        const float box[4] = {x + (float)(found.left - 1), (float)top, (float)found.width,
                              (float)found.height};
        const float uv[4] = {(float)found.x / ATLAS_SIZE, (float)found.y / ATLAS_SIZE,
                             box[2] / ATLAS_SIZE, box[3] / ATLAS_SIZE};
        if (place && found.width > 0)
            bk_batch_picture(glyphs->batch, &brush, place, box, uv, pen->color);
        x += (float)found.advance;
    }
    return x;
}
