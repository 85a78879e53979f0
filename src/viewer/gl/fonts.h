/* The shapes of letters, for glyphs.h. fonts.c reads them from the system's fonts with SDL2_ttf.
 * The browser's player has its own file in place of that one. */
#ifndef BK_VIEWER_GL_FONTS_H
#define BK_VIEWER_GL_FONTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum bk_face { BK_FACE_BOLD, BK_FACE_FIXED, BK_FACES } bk_face;

typedef struct bk_fonts bk_fonts;

/** A picture of one letter, as high as a line. Its sizes are in pixels. */
typedef struct bk_letter {
    int left;    /* how far it starts from the pen: 0 or less */
    int advance; /* how far the pen moves on */
    int width, height;
    uint8_t *cover; /* how much of each pixel is inked, for the caller to free; NULL if blank */
} bk_letter;

/** With no font on the machine it says so, and has no faces. NULL on failure. */
bk_fonts *bk_open_fonts(void);

void bk_close_fonts(bk_fonts *fonts);

/** Whether a font was found for it. */
bool bk_has_face(const bk_fonts *fonts, bk_face face);

/** Draws a Unicode character in a face that there is. */
bk_letter bk_draw_letter(bk_fonts *fonts, bk_face face, int size, uint32_t character);

#endif
