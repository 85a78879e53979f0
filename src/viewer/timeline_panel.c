/* The buttons, the whole fight as one bar, and a page of it in detail. */
#include "playback/files/load.h"
#include "viewer/viewer.h"

#include <stdio.h>
#include <string.h>

enum { TOOLBAR = 34, OVERVIEW = 20, RULER = 16, ROW = 20, LABELS = 116 };
enum { SHORTEST_PAGE = 60, LONGEST_PAGE = 1 << 20 };

/* Frames laid along an area. */
typedef struct scale {
    bk_area area;
    uint32_t start, frames;
} scale;

static int x_of(const scale *along, uint32_t frame) {
    int64_t offset = SDL_clamp((int64_t)frame - along->start, -1, (int64_t)along->frames + 1);
    return along->area.x + (int)(offset * along->area.width / along->frames);
}

static uint32_t frame_at(const scale *along, int x) {
    int64_t offset = SDL_clamp(x - along->area.x, 0, along->area.width);
    return along->start + (uint32_t)(offset * along->frames / SDL_max(along->area.width, 1));
}

static uint32_t color_of(const char *name, size_t hash) {
    static const uint32_t colors[] = {0x34608CFF, 0x7A4A8EFF, 0x2F7568FF, 0x8C5636FF,
                                      0x4B549EFF, 0x8E4058FF, 0x5A7236FF, 0x2E7088FF};
    for (; *name; name++) hash = hash * 31 + (unsigned char)*name;
    return colors[hash % (sizeof colors / sizeof *colors)];
}

static void add_time(char text[24], uint32_t frame, uint32_t rate) {
    uint32_t seconds = frame / rate;
    snprintf(text, 24, "%u:%02u", (unsigned)(seconds / 60), (unsigned)(seconds % 60));
}

static void tip(bk_viewer *viewer, const char *text, uint32_t frame) {
    snprintf(viewer->tip, sizeof viewer->tip, "%s, frame %u", text, (unsigned)frame);
}

/* Each mark lasts until the next. Of those within one point, only the last is drawn. */
static void draw_spans(bk_viewer *viewer, const bk_timeline_row *row, const scale *along) {
    const bk_transport *transport = &viewer->deck.transport;
    bool are_phases = row == &transport->timeline.rows[BK_TIMELINE_PHASES];
    size_t first = bk_mark_from(row, along->start);
    for (size_t i = first - (first > 0); i < row->count; i++) {
        const bk_timeline_mark *mark = &row->marks[i];
        if (mark->frame > along->start + along->frames) break;
        uint32_t end = i + 1 < row->count ? mark[1].frame : transport->timeline.known;
        bk_area span = along->area;
        span.x = SDL_max(x_of(along, mark->frame), span.x);
        span.width = x_of(along, end) - span.x;
        if (span.width <= 0) continue;
        char name[BK_MARK_NAME_SIZE];
        bk_name_span(name, transport->session, row, i);
        if (bk_ui_hovered(&viewer->ui, span)) tip(viewer, name, mark->frame);
        span.width -= span.width > 2;
        bk_ui_box(&viewer->ui, span, color_of(are_phases ? "" : name, are_phases ? i : 0));
        if (span.height < BK_LINE || span.width < 30) continue;
        bk_ui_fitted(&viewer->ui, span.x + 4, span.y, span.width - 6, BK_INK, name);
    }
}

static bool is_cue(const bk_viewer *viewer, const char *event, int32_t cue) {
    if (strcmp(event, "sound") == 0 || strcmp(event, "cue") == 0) return true;
    return bk_has_sound(viewer->sound, event, cue);
}

/* Sound cues stand in the upper half, and other events in the lower. */
static void draw_events(bk_viewer *viewer, const bk_timeline_row *row, const scale *along) {
    int drawn_at[2] = {-1, -1};
    for (size_t i = bk_mark_from(row, along->start); i < row->count; i++) {
        const bk_timeline_mark *mark = &row->marks[i];
        if (mark->frame > along->start + along->frames) break;
        const char *event = bk_symbol_name(viewer->deck.transport.session->program, mark->id);
        bool cue = is_cue(viewer, event, mark->value);
        int half = along->area.height / 2;
        bk_area tick = {x_of(along, mark->frame), along->area.y + (cue ? 0 : half), 2, half};
        if (tick.x == drawn_at[cue]) continue;
        drawn_at[cue] = tick.x;
        bk_ui_box(&viewer->ui, tick, cue ? BK_GOLD : BK_FAINT);
        if (bk_ui_hovered(&viewer->ui, (bk_area){tick.x - 2, tick.y, 6, half})) {
            char name[BK_MARK_NAME_SIZE];
            bk_name_event(name, viewer->deck.transport.session->program, mark);
            tip(viewer, name, mark->frame);
        }
    }
}

static void draw_ruler(bk_viewer *viewer, const scale *along) {
    static const uint32_t steps[] = {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600};
    uint32_t rate = viewer->deck.transport.session->program->image->rate;
    size_t step = 0;
    while (step + 1 < sizeof steps / sizeof *steps && along->frames / rate / steps[step] > 12)
        step++;
    uint32_t gap = steps[step] * rate;
    uint32_t first = (along->start + gap - 1) / gap * gap;
    for (uint32_t frame = first; frame < along->start + along->frames; frame += gap) {
        char time[24];
        add_time(time, frame, rate);
        bk_ui_box(&viewer->ui, (bk_area){x_of(along, frame), along->area.y + 3, 1, 12}, BK_LIT);
        bk_ui_text(&viewer->ui, x_of(along, frame) + 4, along->area.y - 1, BK_FAINT, "%s", time);
    }
}

static void draw_line(bk_ui *ui, const scale *along, uint32_t frame, uint32_t color) {
    if (frame < along->start || frame > along->start + along->frames) return;
    bk_ui_box(ui, (bk_area){x_of(along, frame) - 1, along->area.y, 2, along->area.height}, color);
}

/* Draws the playhead and lines where things went wrong, and lets the playhead be dragged. */
static void draw_playhead(bk_viewer *viewer, const scale *along, bk_drag drag) {
    bk_ui *ui = &viewer->ui;
    const bk_session *session = viewer->deck.transport.session;
    if (viewer->deck.transport.watched.replaying && session->diverged_at >= 0) {
        draw_line(ui, along, (uint32_t)session->diverged_at, BK_ALARM);
    }
    if (viewer->deck.finding.kind[0]) draw_line(ui, along, viewer->deck.finding.frame, BK_ALARM);
    if (viewer->deck.loop_start || viewer->deck.loop_end)
        draw_line(ui, along, viewer->deck.loop_start, BK_GOLD);
    if (viewer->deck.loop_end) draw_line(ui, along, viewer->deck.loop_end, BK_GOLD);
    draw_line(ui, along, session->frame, 0xFFFFFFFF);

    if (bk_ui_clicked(ui, along->area)) viewer->drag = drag;
    if (viewer->drag != drag) return;
    viewer->seek_to = frame_at(along, ui->pointer.x);
    if (viewer->seek_to != viewer->deck.transport.wanted) viewer->request = BK_DO_SEEK;
    if (!ui->pointer.down) viewer->drag = BK_DRAG_NONE;
}

int bk_timeline_panel_height(const bk_viewer *viewer) {
    const bk_timeline *timeline = &viewer->deck.transport.timeline;
    const bk_timeline_row *picked[BK_SHOWN_ACTORS];
    uint32_t rows =
        bk_pick_actor_rows(timeline, picked) + (timeline->rows[BK_TIMELINE_PHASES].count > 0);
    return TOOLBAR + OVERVIEW + RULER + ROW * (1 + (int)SDL_max(rows, 2)) + 6;
}

static void draw_row(bk_viewer *viewer, const bk_timeline_row *row, const char *label,
                     scale *along) {
    bk_ui_fitted(&viewer->ui, BK_PAD, along->area.y, LABELS - BK_PAD - 4, BK_FAINT, label);
    bk_ui_box(&viewer->ui, along->area, BK_BACKDROP);
    if (row == &viewer->deck.transport.timeline.rows[BK_TIMELINE_EVENTS]) {
        draw_events(viewer, row, along);
    } else {
        draw_spans(viewer, row, along);
    }
    along->area.y += ROW;
}

static void turn_page(bk_viewer *viewer, bk_area area) {
    int wheel = bk_ui_hovered(&viewer->ui, area) ? viewer->ui.pointer.wheel : 0;
    uint32_t frames = viewer->page_frames;
    if (wheel != 0) frames = wheel > 0 ? frames * 2 / 3 : frames * 3 / 2;
    viewer->page_frames = frames = SDL_clamp(frames, SHORTEST_PAGE, LONGEST_PAGE);
    uint32_t frame = viewer->deck.transport.session->frame;
    bool shown = frame >= viewer->page_start && frame < viewer->page_start + frames - frames / 16;
    if (viewer->drag == BK_DRAG_DETAIL || (shown && wheel == 0)) return;
    viewer->page_start = frame - SDL_min(frame, frames / 3);
}

static void draw_detail(bk_viewer *viewer, bk_area area) {
    const bk_timeline *timeline = &viewer->deck.transport.timeline;
    scale whole = {area, viewer->page_start, viewer->page_frames};
    draw_ruler(viewer, &whole);
    scale along = whole;
    along.area = (bk_area){area.x, area.y + RULER, area.width, ROW - 2};
    if (timeline->rows[BK_TIMELINE_PHASES].count > 0) {
        draw_row(viewer, &timeline->rows[BK_TIMELINE_PHASES], "phases", &along);
    }
    const bk_timeline_row *picked[BK_SHOWN_ACTORS];
    uint32_t count = bk_pick_actor_rows(timeline, picked);
    for (uint32_t i = 0; i < count; i++) {
        char label[BK_MARK_NAME_SIZE];
        bk_name_actor_row(label, viewer->deck.transport.session->program, picked[i]);
        draw_row(viewer, picked[i], label, &along);
    }
    draw_row(viewer, &timeline->rows[BK_TIMELINE_EVENTS], "cues, events", &along);
    draw_playhead(viewer, &whole, BK_DRAG_DETAIL);
}

static void draw_overview(bk_viewer *viewer, bk_area area) {
    const bk_transport *transport = &viewer->deck.transport;
    const bk_program *program = transport->session->program;
    scale along = {area, 0, SDL_max(transport->timeline.known, 1)};
    char time[24];
    add_time(time, along.frames, program->image->rate);
    bk_ui_text(&viewer->ui, BK_PAD, area.y - 2, BK_FAINT, "all %s", time);
    bk_ui_box(&viewer->ui, area, BK_RAISED);
    draw_spans(viewer, bk_timeline_chapters(&transport->timeline, program), &along);
    int from = x_of(&along, viewer->page_start);
    int to = x_of(&along, SDL_min(viewer->page_start + viewer->page_frames, along.frames));
    bk_ui_box(&viewer->ui, (bk_area){from, area.y + area.height, to - from, 2}, BK_ACCENT);
    draw_playhead(viewer, &along, BK_DRAG_OVERVIEW);
}

static void button(bk_viewer *viewer, int *x, int y, const char *label, bk_action action, bool on) {
    int left = *x;
    if (bk_ui_button(&viewer->ui, x, y, label, on)) viewer->request = action;
    if (!bk_ui_hovered(&viewer->ui, (bk_area){left, y, *x - left, BK_LINE + 4})) return;
    for (const bk_shortcut *shortcut = bk_shortcuts; shortcut->action; shortcut++) {
        if (shortcut->action != action) continue;
        char key[32];
        bk_name_shortcut(shortcut, key, sizeof key);
        snprintf(viewer->tip, sizeof viewer->tip, "%s (%s)", shortcut->help, key);
    }
}

static void draw_toolbar(bk_viewer *viewer, bk_area area) {
    bk_ui *ui = &viewer->ui;
    const bk_transport *transport = &viewer->deck.transport;
    int x = BK_PAD;
    int y = area.y + 6;
    button(viewer, &x, y, viewer->deck.paused ? "Play " : "Pause", BK_DO_PAUSE_OR_PLAY,
           viewer->deck.paused);
    button(viewer, &x, y, "<<", BK_DO_LAST_PHASE, false);
    button(viewer, &x, y, "<", BK_DO_STEP_BACK, false);
    button(viewer, &x, y, ">", BK_DO_STEP, false);
    button(viewer, &x, y, ">>", BK_DO_NEXT_PHASE, false);
    x += BK_PAD;
    button(viewer, &x, y, "-", BK_DO_SLOWER, viewer->deck.speed < 0);
    button(viewer, &x, y, "+", BK_DO_FASTER, viewer->deck.speed > 0);
    bk_ui_text(ui, x + 4, y + 2, BK_INK, viewer->deck.speed < 0 ? "1/%d" : "%dx",
               1 << abs(viewer->deck.speed));
    x += 48;
    button(viewer, &x, y, "Hit shapes", BK_DO_HIT_SHAPES, viewer->deck.hit_shapes);
    button(viewer, &x, y, "Help", BK_DO_HELP, viewer->shows_help);

    char time[24];
    add_time(time, transport->session->frame, transport->session->program->image->rate);
    x += BK_PAD;
    x += bk_ui_text(ui, x, y + 2, BK_INK, "%s  frame %-6u ", time,
                    (unsigned)transport->session->frame);
    if (transport->watched.bot) {
        x += bk_ui_text(ui, x, y + 2, BK_ACCENT, "bot %s", transport->watched.bot);
    } else if (transport->session->frame < transport->session->replay.frames) {
        x += bk_ui_text(ui, x, y + 2, BK_ACCENT, "replay");
    }
    int tip_x = SDL_max(area.width - BK_PAD - bk_ui_width(ui, viewer->tip), x + BK_PAD);
    bk_ui_text(ui, tip_x, y + 2, BK_GOLD, "%s", viewer->tip);
}

void bk_timeline_panel(bk_viewer *viewer, bk_area area) {
    bk_ui *ui = &viewer->ui;
    bk_ui_clip(ui, area);
    bk_ui_box(ui, area, BK_PANEL);
    bk_ui_box(ui, (bk_area){area.x, area.y, area.width, 1}, BK_LIT);
    viewer->tip[0] = '\0';
    turn_page(viewer, area);
    bk_area lane = {LABELS, area.y + TOOLBAR, area.width - LABELS - BK_PAD, OVERVIEW - 6};
    draw_overview(viewer, lane);
    lane.y += OVERVIEW;
    lane.height = area.height - TOOLBAR - OVERVIEW - 6;
    draw_detail(viewer, lane);
    draw_toolbar(viewer, area);
}
