/* What the panels are made of. Sizes are in the window's points; each widget is drawn, and tests
 * the pointer, in the one call. */
#ifndef BK_VIEWER_WIDGETS_H
#define BK_VIEWER_WIDGETS_H

#include "viewer/renderer.h"

#define BK_BACKDROP 0x0B0C12FFU
#define BK_PANEL 0x161823FFU
#define BK_RAISED 0x252939FFU
#define BK_LIT 0x394059FFU
#define BK_INK 0xDFE3F0FFU
#define BK_FAINT 0x858CA6FFU
#define BK_ACCENT 0x6CC4FFFFU
#define BK_GOLD 0xF2C464FFU
#define BK_ALARM 0xFF7A7AFFU
#define BK_ALARM_BACK 0x40161CF4U

enum { BK_FONT = 13, BK_LINE = 18, BK_PAD = 10 };

typedef struct bk_pointer {
    int x, y;
    bool down;
    bool clicked; /* since the last picture, at click_x and click_y */
    int click_x, click_y;
    int wheel;
} bk_pointer;

typedef struct bk_ui {
    bk_renderer *renderer;
    float scale; /* pixels a point */
    bk_area window, clip;
    bk_pointer pointer;
} bk_ui;

bk_area bk_in_pixels(const bk_ui *ui, bk_area area);

/** Keeps drawing and pointing inside an area. */
void bk_ui_clip(bk_ui *ui, bk_area area);

void bk_ui_box(bk_ui *ui, bk_area area, uint32_t color);

/** One line, in a row BK_LINE high. Returns its width. */
__attribute__((format(printf, 5, 6))) int bk_ui_text(bk_ui *ui, int x, int y, uint32_t color,
                                                     const char *format, ...);

/** One line, cut short with dots if it is wider than `width`. */
void bk_ui_fitted(bk_ui *ui, int x, int y, int width, uint32_t color, const char *text);

/** Lines, wrapped to the area's width and cut at its height. Returns the height that they take;
 * with a colour of 0 it only measures. */
int bk_ui_paragraph(bk_ui *ui, bk_area area, uint32_t color, const char *text);

int bk_ui_width(const bk_ui *ui, const char *text);

bool bk_ui_hovered(const bk_ui *ui, bk_area area);

bool bk_ui_clicked(const bk_ui *ui, bk_area area);

/** A button at `*x`, which moves past it. True if it was clicked. */
bool bk_ui_button(bk_ui *ui, int *x, int y, const char *label, bool on);

#endif
