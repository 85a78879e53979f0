/* What is laid over the picture: errors, endings, notices and the help. */
#include "deck/troubles.h"
#include "playback/files/load.h"
#include "viewer/viewer.h"

#include <stdio.h>

#define SHADE 0x161823F0U

enum { MOST_ASSET_PROBLEMS = 4, HELP_WIDTH = 720, KEYS_WIDTH = 130, PAD_WIDTH = 150 };

/* A box at the top of `room`, which shrinks past it. */
static void banner(bk_ui *ui, bk_area *room, const char *title, const bk_buffer *text,
                   uint32_t color) {
    if (text->length == 0) return;
    bk_area words = {room->x + BK_PAD + 4, room->y + 6 + BK_LINE, room->width - 2 * BK_PAD,
                     room->height * 2 / 3};
    int height = bk_ui_paragraph(ui, words, 0, bk_buffer_text(text)) + BK_LINE + 12;
    bk_ui_box(ui, (bk_area){room->x, room->y, room->width, height},
              color == BK_ALARM ? BK_ALARM_BACK : SHADE);
    bk_ui_box(ui, (bk_area){room->x, room->y, 3, height}, color);
    bk_ui_text(ui, words.x, room->y + 6, color, "%s", title);
    bk_ui_paragraph(ui, words, BK_INK, bk_buffer_text(text));
    room->y += height + 2;
    room->height -= height + 2;
}

static void add_asset_problems(bk_buffer *text, const bk_viewer *viewer) {
    for (uint32_t i = 0; i < MOST_ASSET_PROBLEMS; i++) {
        const char *picture = bk_asset_problem(viewer->ui.renderer, i);
        const char *sound = bk_sound_problem(viewer->sound, i);
        if (picture) bk_buffer_print(text, "%s\n", picture);
        if (sound) bk_buffer_print(text, "%s\n", sound);
    }
}

static void show_troubles(bk_viewer *viewer, bk_area room) {
    bk_trouble trouble = {0};
    while (bk_next_trouble(&viewer->deck, &trouble))
        banner(&viewer->ui, &room, trouble.title, &trouble.text,
               trouble.alarming ? BK_ALARM : BK_GOLD);
    bk_buffer text = {0};
    add_asset_problems(&text, viewer);
    banner(&viewer->ui, &room, BK_ASSET_TROUBLE, &text, BK_GOLD);
    bk_buffer_free(&text);
}

static void show_label(bk_ui *ui, bk_area room, int y, uint32_t color, const char *text) {
    int width = SDL_min(bk_ui_width(ui, text) + 2 * BK_PAD, room.width);
    bk_area box = {room.x + (room.width - width) / 2, y, width, BK_LINE + 8};
    bk_ui_box(ui, box, SHADE);
    bk_ui_fitted(ui, box.x + BK_PAD, y + 4, width - BK_PAD, color, text);
}

void bk_message_panel(bk_viewer *viewer, bk_area area) {
    bk_ui *ui = &viewer->ui;
    const bk_session *session = viewer->deck.transport.session;
    bk_ui_clip(ui, area);
    show_troubles(viewer, area);
    int bottom = area.y + area.height;
    if (bk_get_status(&session->fight) == BK_FINISHED) {
        char text[160];
        bk_id ending = bk_ending(&session->fight);
        snprintf(text, sizeof text, "Finished: %s. R starts again",
                 ending ? bk_symbol_name(session->program, ending) : "aborted");
        show_label(ui, area, bottom - 72, BK_GOLD, text);
    }
    if (viewer->deck.notice_left > 0)
        show_label(ui, area, bottom - 40, BK_INK, viewer->deck.notice);
}

static const char *name_key(bk_keycode key) {
    return key == BK_KEY_RETURN ? "Enter"
                                : SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)key));
}

void bk_name_shortcut(const bk_shortcut *shortcut, char *name, size_t size) {
    snprintf(name, size, "%s%s", shortcut->shifted ? "Shift " : "", name_key(shortcut->key));
}

static int list_bindings(bk_viewer *viewer, bk_area box, int y) {
    bk_ui *ui = &viewer->ui;
    const bk_program *program = bk_deck_shown(&viewer->deck)->program;
    if (viewer->deck.controls.binding_count == 0) {
        bk_ui_text(ui, box.x, y, BK_FAINT,
                   "None of its inputs takes a key. Try `input move: vec2`.");
        return y + BK_LINE;
    }
    for (uint32_t i = 0; i < viewer->deck.controls.binding_count; i++, y += BK_LINE) {
        bk_buffer words[3] = {{0}};
        bk_describe_binding(&viewer->deck.controls.bindings[i], program, name_key, words, words + 1,
                            words + 2);
        int effect_x = KEYS_WIDTH + PAD_WIDTH;
        bk_ui_text(ui, box.x, y, BK_GOLD, "%s", bk_buffer_text(&words[0]));
        bk_ui_text(ui, box.x + KEYS_WIDTH, y, BK_FAINT, "%s", bk_buffer_text(&words[1]));
        bk_ui_fitted(ui, box.x + effect_x, y, box.width - effect_x, BK_INK,
                     bk_buffer_text(&words[2]));
        for (int part = 0; part < 3; part++) bk_buffer_free(&words[part]);
    }
    return y;
}

void bk_help_panel(bk_viewer *viewer, bk_area area) {
    bk_ui *ui = &viewer->ui;
    int count = 0;
    while (bk_shortcuts[count].action) count++;
    int rows = (count + 1) / 2;
    int lines = SDL_max((int)viewer->deck.controls.binding_count, 1) + rows + 6;
    bk_area box = {0, 0, SDL_min(HELP_WIDTH, area.width - 40), lines * BK_LINE};
    box.x = (area.width - box.width) / 2;
    box.y = SDL_max((area.height - box.height) / 2, 20);
    bk_ui_clip(ui, area);
    bk_ui_box(ui, area, 0x000000A0);
    bk_ui_box(ui, (bk_area){box.x - 21, box.y - 21, box.width + 42, box.height + 42}, BK_LIT);
    bk_ui_box(ui, (bk_area){box.x - 20, box.y - 20, box.width + 40, box.height + 40}, BK_PANEL);

    bk_ui_text(ui, box.x, box.y, BK_ACCENT, "This script");
    int y = list_bindings(viewer, box, box.y + BK_LINE) + BK_LINE;
    bk_ui_text(ui, box.x, y, BK_ACCENT, "The viewer");
    for (int i = 0; i < count; i++) {
        char key[32];
        bk_name_shortcut(&bk_shortcuts[i], key, sizeof key);
        int x = box.x + i / rows * box.width / 2;
        int row_y = y + (1 + i % rows) * BK_LINE;
        bk_ui_text(ui, x, row_y, BK_GOLD, "%s", key);
        bk_ui_fitted(ui, x + 80, row_y, box.width / 2 - 84, BK_INK, bk_shortcuts[i].help);
    }
    bk_ui_paragraph(ui, (bk_area){box.x, y + (rows + 2) * BK_LINE, box.width, 2 * BK_LINE},
                    BK_FAINT,
                    "Drag the timeline to seek; the wheel zooms it. Click a param to type, a "
                    "bullet to inspect.\n"
                    "After a rewind your moves play again, until you make a new one.");
}
