/* The picked bullet, params to change, and each actor's waits and variables. */
#include "base/path.h"
#include "compiler/declare/declarations.h"
#include "deck/inspection.h"
#include "playback/files/load.h"
#include "playback/values/value_text.h"
#include "viewer/viewer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES = 140, INDENT = 12, MOST_VALUE_LINES = 200, LONGEST_FILE_NAME = 22 };

typedef struct inspector {
    bk_viewer *viewer;
    bk_ui *ui;
    const bk_session *session;
    bk_area area;
    int y;
    bk_inspected value;
    bk_wait *waits;
    uint32_t wait_count;
    int marked_y; /* of the stuck wait, from the top of the list; -1 if there is none */
} inspector;

static bool visible(const inspector *panel, int lines) {
    return panel->y + lines * BK_LINE > panel->area.y &&
           panel->y < panel->area.y + panel->area.height;
}

static int left_of(const inspector *panel) {
    return panel->area.x + BK_PAD;
}

static int width_of(const inspector *panel) {
    return panel->area.width - 2 * BK_PAD;
}

static bk_area heading(inspector *panel, const char *title) {
    bk_area bar = {panel->area.x, panel->y + 6, panel->area.width, BK_LINE + 2};
    if (visible(panel, 2)) {
        bk_ui_box(panel->ui, bar, BK_RAISED);
        bk_ui_text(panel->ui, left_of(panel), bar.y + 1, BK_ACCENT, "%s", title);
    }
    panel->y = bar.y + bar.height + 3;
    return bar;
}

/* A long value takes one line, until it is clicked. */
static void show_pair(inspector *panel, bk_id id, uint32_t color) {
    bk_viewer *viewer = panel->viewer;
    const char *value = bk_buffer_text(&panel->value.text);
    int x = left_of(panel);
    bk_area room = {x + NAMES, panel->y, width_of(panel) - NAMES, BK_LINE};
    if (visible(panel, 1)) {
        bk_ui_fitted(panel->ui, x, room.y, NAMES - 8, BK_FAINT,
                     bk_symbol_name(panel->session->program, id));
    }
    if (viewer->expanded == id) {
        room.height = MOST_VALUE_LINES * BK_LINE;
        room.height = SDL_max(bk_ui_paragraph(panel->ui, room, color, value), BK_LINE);
    } else if (visible(panel, 1)) {
        bk_ui_fitted(panel->ui, room.x, room.y, room.width, color, value);
    }
    if (bk_ui_clicked(panel->ui, room)) {
        viewer->expanded = viewer->expanded == id ? BK_NO_ID : id;
        viewer->deck.stale = true;
    }
    panel->y += room.height;
}

/* ---- Params ---- */

/* The next value up or down. False for a type that has none. */
static bool nudge(const bk_slider *slider, const bk_type *type, int32_t *word, int way) {
    int64_t value = *word;
    if (slider->step > 0) {
        if (way != 0) *word = bk_slider_nudged(slider, type, *word, way);
    } else if (type->kind == BK_TYPE_BOOL) {
        *word = way == 0 ? *word : !value;
    } else if (type->kind == BK_TYPE_ENUM && type->words == 1) {
        *word = (int32_t)((value + type->case_count + way) % type->case_count);
    } else {
        return false;
    }
    return true;
}

static void begin_assignment(inspector *panel, const bk_program *program, bk_id id) {
    bk_buffer_clear(&panel->value.text);
    bk_add_full_name(&panel->value.text, program, id);
    bk_buffer_add(&panel->value.text, "=");
}

/* A name, the value in `text`, and - and + if it `has_steps`. Returns the step that was clicked. */
static int show_setting(inspector *panel, bk_id id, const char *name, bool has_steps,
                        bool *starts_typing) {
    const bk_viewer *viewer = panel->viewer;
    int y = panel->y;
    bk_area field = {left_of(panel) + NAMES - 4, y, width_of(panel) - NAMES - 48, BK_LINE + 4};
    bool typing = viewer->typing == id;
    bk_ui_fitted(panel->ui, left_of(panel), y + 2, NAMES - 8, BK_INK, name);
    bk_ui_box(panel->ui, field, typing ? BK_LIT : BK_BACKDROP);
    if (typing) {
        bk_buffer_clear(&panel->value.text);
        bk_buffer_print(&panel->value.text, "%s_", strchr(viewer->typed, '=') + 1);
    }
    bk_ui_fitted(panel->ui, field.x + 4, y + 2, field.width - 8, BK_GOLD,
                 bk_buffer_text(&panel->value.text));
    panel->y += BK_LINE + 7;
    *starts_typing = bk_ui_clicked(panel->ui, field);
    if (!has_steps) return 0;
    int x = field.x + field.width + 4;
    int way = -bk_ui_button(panel->ui, &x, y, "-", false);
    return way + bk_ui_button(panel->ui, &x, y, "+", false);
}

/* Returns whether it was dragged to a new value, which is then in `word`. */
static bool show_slider(inspector *panel, bk_id id, const bk_slider *slider, const bk_type *type,
                        int32_t *word) {
    bk_viewer *viewer = panel->viewer;
    bk_area reach = {left_of(panel), panel->y - 2, width_of(panel), 14};
    int filled = (int)(bk_slider_share(slider, type, *word) * reach.width);
    bk_ui_box(panel->ui, (bk_area){reach.x, reach.y + 6, reach.width, 2}, BK_LIT);
    bk_ui_box(panel->ui, (bk_area){reach.x, reach.y + 6, filled, 2}, BK_GOLD);
    bk_ui_box(panel->ui, (bk_area){reach.x + filled - 2, reach.y + 2, 5, 10}, BK_GOLD);
    panel->y += reach.height;
    if (bk_ui_clicked(panel->ui, reach)) {
        viewer->drag = BK_DRAG_SLIDER;
        viewer->slid = id;
    }
    if (viewer->drag != BK_DRAG_SLIDER || viewer->slid != id) return false;
    const int32_t old = *word;
    *word = bk_slider_value(slider, type, (double)(panel->ui->pointer.x - reach.x) / reach.width);
    return *word != old;
}

static void show_param(inspector *panel, const bk_session *session, bk_id id) {
    bk_viewer *viewer = panel->viewer;
    const bk_program *program = session->program;
    const bk_type *type = program->symbol_types[id];
    bk_slider *slider = &viewer->sliders[id % BK_FOLDS];
    bk_fit_slider(slider, type, panel->value.words[0]);
    bool starts_typing = false;
    int way = show_setting(panel, id, bk_symbol_name(program, id),
                           nudge(slider, type, panel->value.words, 0), &starts_typing);
    bool slid = slider->step > 0 && show_slider(panel, id, slider, type, panel->value.words);
    if (way == 0 && !slid && !starts_typing) return;
    begin_assignment(panel, program, id);
    if (panel->value.text.failed || panel->value.text.length >= sizeof viewer->typed) return;
    if (starts_typing) {
        viewer->typing = id;
    } else {
        nudge(slider, type, panel->value.words, way);
        bk_add_value(&panel->value.text,
                     (bk_typed_value){program, &session->fight, type, panel->value.words});
        viewer->request = BK_DO_SET;
    }
    SDL_strlcpy(viewer->typed, bk_buffer_text(&panel->value.text), sizeof viewer->typed);
}

static void show_seed(inspector *panel, uint32_t seed) {
    bk_viewer *viewer = panel->viewer;
    bool starts_typing = false;
    bk_buffer_clear(&panel->value.text);
    bk_buffer_add_int(&panel->value.text, seed);
    int way = show_setting(panel, BK_SEED_ID, "seed", true, &starts_typing);
    if (starts_typing) {
        viewer->typing = BK_SEED_ID;
        SDL_strlcpy(viewer->typed, "seed=", sizeof viewer->typed);
    } else if (way != 0) {
        viewer->request = BK_DO_SEED;
        snprintf(viewer->typed, sizeof viewer->typed, "seed=%u", (unsigned)(seed + (uint32_t)way));
    }
}

static void show_params(inspector *panel, const bk_session *session) {
    heading(panel, "Params");
    for (bk_id id = BK_NO_ID; (id = bk_inspect_next_param(&panel->value, session, id));)
        show_param(panel, session, id);
    show_seed(panel, session->replay.seed);
    if (panel->viewer->drag == BK_DRAG_SLIDER && !panel->ui->pointer.down)
        panel->viewer->drag = BK_DRAG_NONE;
}

/* ---- Waits ---- */

static void show_wait(inspector *panel, const bk_wait *wait) {
    bk_ui *ui = panel->ui;
    const bk_program *program = panel->session->program;
    bool stuck = bk_is_stuck(&panel->viewer->deck, wait);
    int x = left_of(panel);
    int right = x + width_of(panel);
    if (stuck) panel->marked_y = panel->y - panel->area.y + panel->viewer->scroll;
    if (visible(panel, 2)) {
        bk_area row = {panel->area.x, panel->y, panel->area.width, 2 * BK_LINE};
        if (stuck) bk_ui_box(ui, row, BK_ALARM_BACK);
        char text[BK_PHRASE_SIZE];
        const char *file = wait->own_place.file + bk_folder_length(wait->own_place.file);
        while (strlen(file) > LONGEST_FILE_NAME || (*file & 0xC0) == 0x80) file++;
        snprintf(text, sizeof text, "%s:%u", file, (unsigned)wait->own_place.line);
        int edge = right - bk_ui_width(ui, text);
        bk_ui_text(ui, edge, panel->y, BK_FAINT, "%s", text);
        bk_wait_words words;
        bk_describe_wait(&words, program, wait);
        bk_ui_fitted(ui, x, panel->y, edge - x - 6, stuck ? BK_ALARM : BK_GOLD, words.name);

        edge = right - bk_ui_width(ui, words.time);
        bk_ui_text(ui, edge, panel->y + BK_LINE, stuck ? BK_ALARM : BK_FAINT, "%s", words.time);
        bk_ui_fitted(ui, x + INDENT, panel->y + BK_LINE, edge - x - INDENT - 6, BK_INK,
                     words.statement);
    }
    panel->y += 2 * BK_LINE;
}

/* ---- The picked bullet ---- */

static void show_field(inspector *panel, const char *name, int32_t field, const bk_type *type,
                       bool hides_zero) {
    const bk_probe *probe = &panel->viewer->deck.probe;
    const bk_fight *fight = &probe->session->fight;
    if (!bk_reserve_value(&panel->value, type)) return;
    for (uint32_t i = 0; i < type->words; i++) {
        if (!bk_read_bullets(fight, probe->place.index, field + (int32_t)i, probe->place.row, 1,
                             &panel->value.words[i]))
            return;
    }
    if (hides_zero && panel->value.words[0] == 0) return;
    bk_buffer_clear(&panel->value.text);
    bk_add_value(&panel->value.text,
                 (bk_typed_value){probe->program, fight, type, panel->value.words});
    bk_ui_fitted(panel->ui, left_of(panel), panel->y, NAMES - 8, BK_FAINT, name);
    bk_ui_fitted(panel->ui, left_of(panel) + NAMES, panel->y, width_of(panel) - NAMES, BK_INK,
                 bk_buffer_text(&panel->value.text));
    panel->y += BK_LINE;
}

static void show_origin(inspector *panel) {
    const bk_probe *probe = &panel->viewer->deck.probe;
    const bk_position origin = bk_probe_origin(probe);
    const bk_place place = {.file = probe->program->sources.files[origin.file].relative,
                            .line = origin.line,
                            .column = origin.column};
    char text[BK_PHRASE_SIZE];
    snprintf(text, sizeof text, "fired at %s:%u", place.file + bk_folder_length(place.file),
             (unsigned)place.line);
    bk_ui_fitted(panel->ui, left_of(panel), panel->y, width_of(panel), BK_GOLD, text);
    bk_quote_statement(text, probe->program, place);
    bk_ui_fitted(panel->ui, left_of(panel) + INDENT, panel->y + BK_LINE, width_of(panel) - INDENT,
                 BK_INK, text);
    panel->y += 2 * BK_LINE;
}

static void show_picked(inspector *panel) {
    const bk_probe *probe = &panel->viewer->deck.probe;
    const bk_program *program = probe->program;
    const bk_fight *fight = &probe->session->fight;
    const bk_id kind = bk_get_bullets(fight, probe->place.index).kind;
    heading(panel, bk_symbol_name(program, kind));
    show_origin(panel);
    show_field(panel, "pos", BK_FIELD_X, &bk_type_vec2, false);
    show_field(panel, "angle", BK_FIELD_ANGLE, &bk_type_angle, false);
    show_field(panel, "speed", BK_FIELD_SPEED, &bk_type_num, false);
    show_field(panel, "age", BK_FIELD_AGE, &bk_type_int, false);
    show_field(panel, "radius", BK_FIELD_RADIUS, &bk_type_num, false);
    show_field(panel, "length", BK_FIELD_LENGTH, &bk_type_num, true);
    show_field(panel, "life", BK_FIELD_LIFE, &bk_type_int, true);
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        const bk_symbol *symbol = bk_symbol_at(program, id);
        if (symbol->kind == BK_BULLET_VARIABLE &&
            bk_in_range(bk_symbol_at(program, symbol->owner)->value, probe->place.index)) {
            show_field(panel, bk_symbol_name(program, id),
                       BK_FIELD_VARIABLES + (int32_t)symbol->value, program->symbol_types[id],
                       false);
        }
    }
}

/* ---- The list ---- */

/* Lists an actor's variables or, for BK_NO_ACTOR, the globals. */
static void show_variables(inspector *panel, bk_actor actor) {
    const bk_program *program = panel->session->program;
    bool titled = actor != BK_NO_ACTOR;
    for (bk_id id = BK_NO_ID;
         (id = bk_inspect_next_variable(&panel->value, panel->session, actor, id));) {
        if (!titled) heading(panel, "Variables");
        titled = true;
        show_pair(panel, id, bk_symbol_at(program, id)->flags & BK_IS_INPUT ? BK_ACCENT : BK_INK);
    }
}

/* A click on the heading folds or unfolds the variables of a kind. The standard library's kinds
 * begin folded, so that the script's own are in view. Returns whether they show. */
static bool actor_heading(inspector *panel, bk_actor actor) {
    const bk_program *program = panel->session->program;
    bk_id kind = bk_actor_kind(&panel->session->fight, actor);
    bool *flipped = &panel->viewer->flipped[bk_symbol_at(program, kind)->name_hash % BK_FOLDS];
    bk_area bar = heading(panel, bk_symbol_name(program, kind));
    if (bk_ui_clicked(panel->ui, bar)) *flipped = !*flipped;
    bool open = program->sources.files[program->symbol_positions[kind].file].standard == *flipped;
    char corner[32];
    snprintf(corner, sizeof corner, "#%u  [%c]",
             (unsigned)bk_actor_number(&panel->session->fight, actor), open ? '-' : '+');
    bk_ui_text(panel->ui, bar.x + bar.width - BK_PAD - bk_ui_width(panel->ui, corner), bar.y + 1,
               BK_FAINT, "%s", corner);
    return open;
}

/* There may be thousands of actors, so the list stops a few pages past the part that is in view. */
static void show_actors(inspector *panel) {
    const bk_fight *fight = &panel->session->fight;
    bool seeks_mark = panel->viewer->reveals_finding;
    for (bk_actor actor = BK_NO_ACTOR; (actor = bk_next_actor(fight, BK_NO_ID, actor));) {
        if (!seeks_mark && panel->y > panel->area.y + 4 * panel->area.height) return;
        bool open = actor_heading(panel, actor);
        for (uint32_t i = 0; i < panel->wait_count; i++) {
            if (panel->waits[i].actor == actor) show_wait(panel, &panel->waits[i]);
        }
        if (open) show_variables(panel, actor);
    }
}

static void show_bullets(inspector *panel) {
    const bk_fight *fight = &panel->session->fight;
    for (uint32_t i = 0; i < bk_bullet_kinds(fight); i++) {
        bk_bullets bullets = bk_get_bullets(fight, i);
        if (i == 0) heading(panel, "Bullets");
        bk_buffer_clear(&panel->value.text);
        bk_buffer_add_int(&panel->value.text, bullets.count);
        if (bullets.dropped)
            bk_buffer_print(&panel->value.text, ", %u dropped", (unsigned)bullets.dropped);
        show_pair(panel, bullets.kind, bullets.dropped ? BK_ALARM : BK_INK);
    }
}

static void scroll(inspector *panel) {
    bk_viewer *viewer = panel->viewer;
    bk_area area = panel->area;
    int length = panel->y - area.y + viewer->scroll + BK_PAD;
    if (length > area.height) {
        bk_area thumb = {area.x + area.width - 3, area.y + viewer->scroll * area.height / length, 3,
                         area.height * area.height / length};
        bk_ui_box(panel->ui, thumb, BK_FAINT);
    }
    int wanted = viewer->scroll;
    if (bk_ui_hovered(panel->ui, area)) wanted -= panel->ui->pointer.wheel * 3 * BK_LINE;
    if (viewer->reveals_finding && panel->marked_y >= 0) wanted = panel->marked_y - area.height / 3;
    viewer->reveals_finding = false;
    wanted = SDL_max(SDL_min(wanted, length - area.height), 0);
    viewer->deck.stale |= wanted != viewer->scroll;
    viewer->scroll = wanted;
}

void bk_inspector_panel(bk_viewer *viewer, bk_area area) {
    const bk_session *session = bk_deck_shown(&viewer->deck);
    inspector panel = {viewer, &viewer->ui, session, area, area.y - viewer->scroll, .marked_y = -1};
    uint32_t count = bk_get_waits(&session->fight, NULL, 0);
    panel.waits = calloc((size_t)count + 1, sizeof *panel.waits);
    if (panel.waits) panel.wait_count = bk_get_waits(&session->fight, panel.waits, count);
    bk_ui_clip(panel.ui, area);
    bk_ui_box(panel.ui, area, BK_PANEL);
    if (viewer->deck.probe.found && session == viewer->deck.transport.session) show_picked(&panel);
    show_params(&panel, viewer->deck.transport.session);
    show_actors(&panel);
    show_variables(&panel, BK_NO_ACTOR);
    show_bullets(&panel);
    bk_ui_box(panel.ui, (bk_area){area.x, area.y, 1, area.height}, BK_LIT);
    scroll(&panel);
    free(panel.waits);
    bk_free_inspected(&panel.value);
}
