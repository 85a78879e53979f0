/* Text, from glyphs that are drawn once for each size into one texture. */
#ifndef BK_VIEWER_GL_GLYPHS_H
#define BK_VIEWER_GL_GLYPHS_H

#include "viewer/gl/batch.h"
#include "viewer/gl/fonts.h"

typedef struct bk_glyphs bk_glyphs;

typedef struct bk_pen {
    bk_face face;
    int size; /* in pixels */
    uint32_t color;
} bk_pen;

enum { BK_LARGEST_TEXT = 160 };

/** With no font on the machine it says so, and letters are boxes. */
bk_glyphs *bk_create_glyphs(bk_batch *batch);

void bk_destroy_glyphs(bk_glyphs *glyphs);

/** Writes up to the first \n, starting from and centred in height on the origin of `place`, whose
 * units are pixels. Returns the width; with no `place`, that is all it does. */
float bk_letter_line(bk_glyphs *glyphs, const bk_pen *pen, const bk_placement *place,
                     const char *text);

#endif
