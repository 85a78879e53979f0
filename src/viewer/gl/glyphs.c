#include "viewer/gl/glyphs.h"
#include "base/file_guard.h"

#include <SDL_ttf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATLAS_SIZE = 1024, SLOTS = 4096, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct glyph {
    uint32_t key; /* 0 in a free slot */
    int x, y, width, height, left, advance;
} glyph;

struct bk_glyphs {
    bk_batch *batch;
    TTF_Font *fonts[BK_FACES];
    int font_sizes[BK_FACES];
    GLuint atlas;
    int shelf_x, shelf_y, shelf_height, count;
    glyph slots[SLOTS];
};

static const char *const font_folders[] = {"/usr/share/fonts/truetype/dejavu",
                                           "/usr/share/fonts/dejavu",
                                           "/usr/share/fonts/dejavu-sans-fonts",
                                           "/usr/share/fonts/dejavu-sans-mono-fonts",
                                           "/usr/share/fonts/TTF",
                                           "/usr/local/share/fonts/dejavu",
                                           "/usr/share/fonts/truetype/liberation",
                                           "/System/Library/Fonts/Supplemental",
                                           "/System/Library/Fonts",
                                           "C:/Windows/Fonts",
                                           NULL};

static const char *const font_files[BK_FACES][5] = {
    {"DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf", NULL},
    {"DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "Menlo.ttc", "consola.ttf", NULL}};

static TTF_Font *open_font(bk_face face) {
    const char *chosen = getenv("BOSSKIT_FONT");
    if (chosen) bk_guard_input(chosen);
    TTF_Font *font = chosen ? TTF_OpenFont(chosen, 12) : NULL;
    if (chosen && !font && face == BK_FACE_BOLD)
        fprintf(stderr, "bosskit: warning: cannot read BOSSKIT_FONT, %s: %s\n", chosen,
                TTF_GetError());
    for (const char *const *file = font_files[face]; *file && !font; file++) {
        for (const char *const *folder = font_folders; *folder && !font; folder++) {
            char path[256];
            snprintf(path, sizeof path, "%s/%s", *folder, *file);
            font = TTF_OpenFont(path, 12);
        }
    }
    return font;
}

static void empty_atlas(bk_glyphs *glyphs) {
    bk_flush_batch(glyphs->batch);
    memset(glyphs->slots, 0, sizeof glyphs->slots);
    glyphs->shelf_x = glyphs->shelf_y = glyphs->shelf_height = glyphs->count = 0;
}

bk_glyphs *bk_create_glyphs(bk_batch *batch) {
    bk_glyphs *glyphs = calloc(1, sizeof *glyphs);
    if (!glyphs || TTF_Init() != 0) {
        free(glyphs);
        return NULL;
    }
    glyphs->batch = batch;
    for (bk_face face = 0; face < BK_FACES; face++) glyphs->fonts[face] = open_font(face);
    if (!glyphs->fonts[BK_FACE_BOLD] || !glyphs->fonts[BK_FACE_FIXED])
        fputs("bosskit: warning: no font found; install DejaVu or set BOSSKIT_FONT to a .ttf\n",
              stderr);
    glGenTextures(1, &glyphs->atlas);
    glBindTexture(GL_TEXTURE_2D, glyphs->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    return glyphs;
}

void bk_destroy_glyphs(bk_glyphs *glyphs) {
    if (!glyphs) return;
    for (int face = 0; face < BK_FACES; face++)
        if (glyphs->fonts[face]) TTF_CloseFont(glyphs->fonts[face]);
    TTF_Quit();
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
static void upload_glyph(bk_glyphs *glyphs, glyph *made, const SDL_Surface *surface) {
    if (surface->w > ATLAS_SIZE - 2 || surface->h > ATLAS_SIZE - 2) return;
    uint32_t *pixels = calloc((size_t)(surface->w + 2) * (size_t)(surface->h + 2), sizeof *pixels);
    if (!pixels) return;
    made->width = surface->w + 2;
    made->height = surface->h + 2;
    for (int y = 0; y < surface->h; y++) {
        const uint32_t *row = (const void *)((const char *)surface->pixels + y * surface->pitch);
        for (int x = 0; x < surface->w; x++)
            pixels[(y + 1) * made->width + x + 1] = (row[x] >> 24) * 0x01010101U;
    }
    find_room(glyphs, made);
    glBindTexture(GL_TEXTURE_2D, glyphs->atlas);
    glTexSubImage2D(GL_TEXTURE_2D, 0, made->x, made->y, made->width, made->height, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
    free(pixels);
}

static glyph make_glyph(bk_glyphs *glyphs, bk_face face, int size, uint32_t letter) {
    TTF_Font *font = glyphs->fonts[face];
    if (glyphs->font_sizes[face] != size) TTF_SetFontSize(font, size);
    glyphs->font_sizes[face] = size;
    glyph made = {0};
    TTF_GlyphMetrics32(font, letter, &made.left, NULL, NULL, NULL, &made.advance);
    if (made.left > 0) made.left = 0;
    SDL_Surface *surface =
        letter == ' ' ? NULL
                      : TTF_RenderGlyph32_Blended(font, letter, (SDL_Color){255, 255, 255, 255});
    if (surface) upload_glyph(glyphs, &made, surface);
    SDL_FreeSurface(surface);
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
    int size = SDL_clamp(pen->size, 1, BK_LARGEST_TEXT);
    bk_brush brush = {.texture = glyphs->atlas, .depth = BK_DEPTH_IGNORED};
    float x = 0;
    while (*text && *text != '\n') {
        uint32_t letter = next_letter(&text);
        if (!glyphs->fonts[pen->face]) {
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
