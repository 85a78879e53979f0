/* The renderer's letters, which the browser draws: see drawLetter in worker.mjs. */
#include "viewer/gl/fonts.h"

#include <emscripten.h>
#include <stdlib.h>

EM_JS(void, measure_letter, (int size, uint32_t character, int *measures),
      { HEAP32.set(Module["drawLetter"](size, character), measures >> 2); })

EM_JS(void, copy_letter, (uint8_t * cover), { HEAPU8.set(Module["lastLetter"](), cover); })

/* The worker keeps the font. */
struct bk_fonts {
    char nothing;
};

bk_fonts *bk_open_fonts(void) {
    static bk_fonts fonts;
    return &fonts;
}

void bk_close_fonts(bk_fonts *fonts) {
    (void)fonts;
}

/* The other face is for the viewer's panels, which a page makes of HTML. */
bool bk_has_face(const bk_fonts *fonts, bk_face face) {
    (void)fonts;
    return face == BK_FACE_BOLD;
}

bk_letter bk_draw_letter(bk_fonts *fonts, bk_face face, int size, uint32_t character) {
    (void)fonts;
    (void)face;
    int measures[4];
    measure_letter(size, character, measures);
    bk_letter letter = {measures[0], measures[1], measures[2], measures[3], NULL};
    if (character != ' ' && letter.width > 0)
        letter.cover = malloc((size_t)letter.width * (size_t)letter.height);
    if (letter.cover) copy_letter(letter.cover);
    return letter;
}
