#include "viewer/widgets.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 1024 };

static int pixels(const bk_ui *ui, int points) {
    return (int)lroundf((float)points * ui->scale);
}

bk_area bk_in_pixels(const bk_ui *ui, bk_area area) {
    int x = pixels(ui, area.x);
    int y = pixels(ui, area.y);
    return (bk_area){x, y, pixels(ui, area.x + area.width) - x,
                     pixels(ui, area.y + area.height) - y};
}

void bk_ui_clip(bk_ui *ui, bk_area area) {
    ui->clip = area;
    area = bk_in_pixels(ui, area);
    bk_window_clip(ui->renderer, &area);
}

void bk_ui_box(bk_ui *ui, bk_area area, uint32_t color) {
    if (area.width <= 0 || area.height <= 0) return;
    bk_window_rect(ui->renderer, bk_in_pixels(ui, area), color);
}

int bk_ui_width(const bk_ui *ui, const char *text) {
    int width = bk_window_text_width(ui->renderer, pixels(ui, BK_FONT), text);
    return (int)ceilf((float)width / ui->scale);
}

int bk_ui_text(bk_ui *ui, int x, int y, uint32_t color, const char *format, ...) {
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    int width = bk_window_text(ui->renderer, pixels(ui, x), pixels(ui, y + 1), pixels(ui, BK_FONT),
                               color, text);
    return (int)ceilf((float)width / ui->scale);
}

static int columns_in(const bk_ui *ui, int width) {
    int ten = bk_ui_width(ui, "0123456789");
    int columns = ten > 0 ? width * 10 / ten : 0;
    return columns < LONGEST_LINE / 4 ? columns : LONGEST_LINE / 4 - 1;
}

/* The bytes of the first `columns` characters of a line. */
static int bytes_of(const char *text, int columns) {
    int length = 0;
    for (; text[length] && text[length] != '\n'; length++) {
        bool starts_character = (text[length] & 0xC0) != 0x80;
        if (starts_character && columns-- <= 0) break;
    }
    return length;
}

void bk_ui_fitted(bk_ui *ui, int x, int y, int width, uint32_t color, const char *text) {
    int columns = columns_in(ui, width);
    int length = bytes_of(text, columns);
    if (text[length] == '\0' || text[length] == '\n') {
        bk_ui_text(ui, x, y, color, "%.*s", length, text);
    } else if (columns >= 2) {
        bk_ui_text(ui, x, y, color, "%.*s…", bytes_of(text, columns - 1), text);
    }
}

static int whole_words(const char *text, int length) {
    for (int end = length; end > length / 2; end--) {
        if (text[end - 1] == ' ') return end;
    }
    return length;
}

int bk_ui_paragraph(bk_ui *ui, bk_area area, uint32_t color, const char *text) {
    int columns = columns_in(ui, area.width);
    int height = 0;
    for (; *text && columns > 0 && height + BK_LINE <= area.height; height += BK_LINE) {
        int length = bytes_of(text, columns);
        if (text[length] != '\0' && text[length] != '\n') length = whole_words(text, length);
        if (color) bk_ui_text(ui, area.x, area.y + height, color, "%.*s", length, text);
        text += length + (text[length] == '\n');
    }
    return height;
}

static bool inside(bk_area area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

bool bk_ui_hovered(const bk_ui *ui, bk_area area) {
    const bk_pointer *pointer = &ui->pointer;
    return inside(area, pointer->x, pointer->y) && inside(ui->clip, pointer->x, pointer->y);
}

bool bk_ui_clicked(const bk_ui *ui, bk_area area) {
    const bk_pointer *pointer = &ui->pointer;
    return pointer->clicked && inside(area, pointer->click_x, pointer->click_y) &&
           inside(ui->clip, pointer->click_x, pointer->click_y);
}

bool bk_ui_button(bk_ui *ui, int *x, int y, const char *label, bool on) {
    bk_area area = {*x, y, bk_ui_width(ui, label) + 14, BK_LINE + 4};
    bk_ui_box(ui, area, on || bk_ui_hovered(ui, area) ? BK_LIT : BK_RAISED);
    bk_ui_text(ui, *x + 7, y + 2, on ? BK_ACCENT : BK_INK, "%s", label);
    *x += area.width + 3;
    return bk_ui_clicked(ui, area);
}
