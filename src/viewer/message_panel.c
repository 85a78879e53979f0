/* What is laid over the picture: errors, endings, notices and the help. */
#include "playback/files/load.h"
#include "playback/observe/fault_report.h"
#include "playback/session/scene.h"
#include "viewer/viewer.h"

#include <stdio.h>

#define SHADE 0x161823F0U

enum { MOST_ASSET_PROBLEMS = 4, HELP_WIDTH = 720, KEYS_WIDTH = 130, PAD_WIDTH = 150 };

/* A box at the top of `room`, which shrinks past it. It empties the text. */
static void banner(bk_ui *ui, bk_area *room, const char *title, bk_buffer *text, uint32_t color) {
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
    bk_buffer_clear(text);
}

static void add_finding(bk_buffer *text, const bk_viewer *viewer) {
    const bk_replay_finding *finding = &viewer->finding;
    if (!bk_viewer_parked(viewer)) return;
    bk_buffer_print(text, "%s from frame %u", finding->kind, (unsigned)finding->frame);
    if (finding->place[0]) bk_buffer_print(text, ", at %s", finding->place);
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
    bk_ui *ui = &viewer->ui;
    const bk_session *session = viewer->transport.session;
    const bk_session *shown = bk_viewer_shown(viewer);
    bk_buffer text = {0};
    bk_buffer_add(&text, bk_buffer_text(&viewer->transport.errors));
    banner(ui, &room, "The script has errors. Its last good version is running.", &text, BK_ALARM);

    bk_fault fault = bk_get_fault(&shown->fight);
    if (fault.kind) bk_report_fault(&text, shown->program, "fault", fault);
    banner(ui, &room, "The fight has faulted.", &text, BK_ALARM);

    bk_buffer_add(&text, bk_scene_failure(session));
    banner(ui, &room, "A scene cannot start.", &text, BK_ALARM);

    add_finding(&text, viewer);
    banner(ui, &room, "The checker's finding", &text, BK_ALARM);

    if (viewer->transport.watched.replaying)
        bk_report_divergence(&text, bk_troubled_session(session));
    banner(ui, &room, "The replay no longer fits the script.", &text, BK_GOLD);

    fault = bk_get_look_fault(&shown->fight);
    if (fault.kind) bk_report_fault(&text, shown->program, "warning", fault);
    banner(ui, &room, "The looks have faulted.", &text, BK_GOLD);

    add_asset_problems(&text, viewer);
    banner(ui, &room, "Missing or broken files", &text, BK_GOLD);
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
    const bk_session *session = viewer->transport.session;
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
    if (viewer->notice_left > 0) show_label(ui, area, bottom - 40, BK_INK, viewer->notice);
}

void bk_name_shortcut(const bk_shortcut *shortcut, char *name, size_t size) {
    SDL_Keycode key = SDL_GetKeyFromScancode(shortcut->key);
    snprintf(name, size, "%s%s", shortcut->shifted ? "Shift " : "",
             key == SDLK_RETURN ? "Enter" : SDL_GetKeyName(key));
}

static int list_bindings(bk_viewer *viewer, bk_area box, int y) {
    bk_ui *ui = &viewer->ui;
    const bk_program *program = bk_viewer_shown(viewer)->program;
    if (viewer->controls.binding_count == 0) {
        bk_ui_text(ui, box.x, y, BK_FAINT,
                   "None of its inputs takes a key. Try `input move: vec2`.");
        return y + BK_LINE;
    }
    for (uint32_t i = 0; i < viewer->controls.binding_count; i++, y += BK_LINE) {
        bk_buffer words[3] = {{0}};
        bk_describe_binding(&viewer->controls.bindings[i], program, words, words + 1, words + 2);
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
    int lines = SDL_max((int)viewer->controls.binding_count, 1) + rows + 6;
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
