#include "viewer/gl/fonts.h"

#include "base/file_guard.h"

#include <SDL_ttf.h>
#include <stdio.h>
#include <stdlib.h>

struct bk_fonts {
    TTF_Font *faces[BK_FACES];
    int sizes[BK_FACES];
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

bk_fonts *bk_open_fonts(void) {
    bk_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts || TTF_Init() != 0) {
        free(fonts);
        return NULL;
    }
    for (bk_face face = 0; face < BK_FACES; face++) fonts->faces[face] = open_font(face);
    if (!fonts->faces[BK_FACE_BOLD] || !fonts->faces[BK_FACE_FIXED])
        fputs("bosskit: warning: no font found; install DejaVu or set BOSSKIT_FONT to a .ttf\n",
              stderr);
    return fonts;
}

void bk_close_fonts(bk_fonts *fonts) {
    for (int face = 0; face < BK_FACES; face++)
        if (fonts->faces[face]) TTF_CloseFont(fonts->faces[face]);
    TTF_Quit();
    free(fonts);
}

bool bk_has_face(const bk_fonts *fonts, bk_face face) {
    return fonts->faces[face] != NULL;
}

static void take_cover(bk_letter *letter, const SDL_Surface *surface) {
    letter->cover = malloc((size_t)surface->w * (size_t)surface->h + 1);
    if (!letter->cover) return;
    letter->width = surface->w;
    letter->height = surface->h;
    for (int y = 0; y < surface->h; y++) {
        const uint32_t *row = (const void *)((const char *)surface->pixels + y * surface->pitch);
        for (int x = 0; x < surface->w; x++)
            letter->cover[y * surface->w + x] = (uint8_t)(row[x] >> 24);
    }
}

bk_letter bk_draw_letter(bk_fonts *fonts, bk_face face, int size, uint32_t character) {
    TTF_Font *font = fonts->faces[face];
    if (fonts->sizes[face] != size) TTF_SetFontSize(font, size);
    fonts->sizes[face] = size;
    bk_letter letter = {0};
    TTF_GlyphMetrics32(font, character, &letter.left, NULL, NULL, NULL, &letter.advance);
    if (letter.left > 0) letter.left = 0;
    if (character == ' ') return letter;
    SDL_Surface *surface =
        TTF_RenderGlyph32_Blended(font, character, (SDL_Color){255, 255, 255, 255});
    if (surface) take_cover(&letter, surface);
    SDL_FreeSurface(surface);
    return letter;
}
