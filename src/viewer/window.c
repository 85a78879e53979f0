/* The viewer's window: its layout, its title and its loop. */
#include "viewer/display.h"
#include "viewer/viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 1200, HEIGHT = 780, INSPECTOR_WIDTH = 380, PICK_SLACK = 6 };

/* The pause between turns of the loop that paint nothing, and the shortest turn that paints. */
enum { IDLE_MILLISECONDS = 4, PAINT_MILLISECONDS = 8 };

typedef struct window {
    bk_display display;
    bk_stage *stage;
    bk_buffer script; /* whose folder the renderer and the sound read */
    char title[512];
} window;

/* Points the renderer and the sound at the folder of the script that is showing, which changes
 * when one script plays another as a scene. */
static bool follow_script(window *shown, bk_viewer *viewer, const bk_program *program) {
    const char *path = program->sources.files[program->sources.main_file].path;
    if (strcmp(path, bk_buffer_text(&shown->script)) == 0) return true;
    bk_buffer_clear(&shown->script);
    bk_buffer_add(&shown->script, path);
    bk_set_renderer_script(viewer->ui.renderer, path);
    bk_destroy_sound(viewer->sound);
    viewer->sound = bk_create_sound(path);
    return viewer->sound != NULL;
}

static void set_title(window *shown, const bk_viewer *viewer) {
    const bk_transport *transport = &viewer->deck.transport;
    const bk_session *session = transport->session;
    char state[96] = "";
    if (viewer->deck.paused || bk_get_status(&session->fight) != BK_OK) {
        snprintf(state, sizeof state, " - frame %" PRIu32 " - %016" PRIx64, session->frame,
                 bk_hash(&session->fight));
    }
    char title[sizeof shown->title];
    snprintf(title, sizeof title, "%s%s%s - bosskit", transport->watched.path,
             transport->errors.length > 0 ? " (has errors)" : "", state);
    if (strcmp(title, shown->title) != 0) SDL_SetWindowTitle(shown->display.window, title);
    memcpy(shown->title, title, sizeof title);
}

static void paint_panels(bk_viewer *viewer, bk_area room) {
    bk_ui *ui = &viewer->ui;
    bk_area whole = ui->window;
    if (!viewer->hides_panels) {
        bk_inspector_panel(viewer, (bk_area){room.width, 0, whole.width - room.width, room.height});
        bk_timeline_panel(viewer,
                          (bk_area){0, room.height, whole.width, whole.height - room.height});
    }
    bk_message_panel(viewer, room);
    if (viewer->shows_help) bk_help_panel(viewer, whole);
    ui->pointer.clicked = false;
    ui->pointer.wheel = 0;
}

static bool point_in_field(const bk_ui *ui, const bk_environment *environment, bk_area picture,
                           int shift, float in_field[2]) {
    const float x = (float)(ui->pointer.click_x + shift) * ui->scale - (float)picture.x;
    const float y = (float)ui->pointer.click_y * ui->scale - (float)picture.y;
    const float scale = environment->canvas[0] / (float)SDL_max(picture.width, 1);
    return bk_unproject(environment, (float[]){x * scale, y * scale}, in_field) &&
           fabsf(in_field[0]) < INT16_MAX && fabsf(in_field[1]) < INT16_MAX;
}

static void ask_for_pick(bk_viewer *viewer, const bk_environment *environment, bk_area picture) {
    float at[2], beside[2];
    if (!point_in_field(&viewer->ui, environment, picture, 0, at) ||
        !point_in_field(&viewer->ui, environment, picture, PICK_SLACK, beside))
        return;
    viewer->pick_at[0] = BK_NUM(at[0]);
    viewer->pick_at[1] = BK_NUM(at[1]);
    viewer->pick_slack = BK_NUM(fminf(hypotf(beside[0] - at[0], beside[1] - at[1]), 1000));
    viewer->request = BK_DO_PICK_BULLET;
}

static bool paint(window *shown, bk_viewer *viewer) {
    bk_ui *ui = &viewer->ui;
    bk_session *session = bk_deck_shown(&viewer->deck);
    if (!follow_script(shown, viewer, session->program)) return false;
    int width = 0;
    int height = 0;
    SDL_GetWindowSize(shown->display.window, &ui->window.width, &ui->window.height);
    SDL_GL_GetDrawableSize(shown->display.window, &width, &height);
    ui->scale = (float)width / (float)SDL_max(ui->window.width, 1);
    bk_area room = ui->window;
    if (!viewer->hides_panels) {
        room.width -= SDL_min(INSPECTOR_WIDTH, room.width / 2);
        room.height -= SDL_min(bk_timeline_panel_height(viewer), room.height / 2);
    }

    const bool is_watched = session == viewer->deck.transport.session;
    const bk_draw_list *list = bk_deck_draw(&viewer->deck, shown->stage);
    if (!list) return false;
    bk_bind_sounds(viewer->sound, list);
    bk_area picture = bk_fit_canvas(&list->environment, bk_in_pixels(ui, room));
    if (!bk_paint(ui->renderer, list, SDL_max(picture.width, 1), SDL_max(picture.height, 1))) {
        return false;
    }
    bk_begin_window(ui->renderer, width, height, BK_BACKDROP);
    bk_window_picture(ui->renderer, picture);
    bk_ui_clip(ui, ui->window);
    if (is_watched && !viewer->shows_help && bk_ui_clicked(ui, room))
        ask_for_pick(viewer, &list->environment, picture);
    paint_panels(viewer, room);
    bk_end_window(ui->renderer);
    SDL_GL_SwapWindow(shown->display.window);
    set_title(shown, viewer);
    return true;
}

/* A click ends the batch, since the panels see one click for each picture. */
static void take_events(bk_viewer *viewer) {
    for (SDL_Event event; !viewer->ui.pointer.clicked && SDL_PollEvent(&event);) {
        if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
        if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
            SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
        }
        bk_viewer_event(viewer, &event);
    }
}

static bool loop(window *shown, bk_viewer *viewer) {
    if (!paint(shown, viewer)) return false;
    for (uint64_t last = SDL_GetPerformanceCounter(); !viewer->quit;) {
        uint64_t began = SDL_GetTicks64();
        take_events(viewer);
        uint64_t now = SDL_GetPerformanceCounter();
        bk_viewer_advance(viewer, (double)(now - last) / (double)SDL_GetPerformanceFrequency());
        last = now;
        bool paints = viewer->deck.stale;
        viewer->deck.stale = false;
        if (paints && !paint(shown, viewer)) return false;
        bk_viewer_do(viewer, viewer->request);
        viewer->request = BK_DO_NOTHING;
        uint64_t shortest = paints ? PAINT_MILLISECONDS : IDLE_MILLISECONDS;
        uint64_t taken = SDL_GetTicks64() - began;
        if (taken < shortest) SDL_Delay((uint32_t)(shortest - taken));
    }
    return true;
}

bool bk_viewer_run(bk_viewer *viewer) {
    window shown = {0};
    if (!bk_open_window(&shown.display, "bosskit", WIDTH, HEIGHT)) return false;
    SDL_GL_SetSwapInterval(1);
    SDL_SetWindowMinimumSize(shown.display.window, 480, 360);
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* without it, there is still the keyboard */
    shown.stage = bk_create_stage();
    viewer->ui.renderer = bk_create_renderer(viewer->deck.transport.watched.path);
    bool painted = shown.stage && viewer->ui.renderer && loop(&shown, viewer);
    if (!painted) fputs("bosskit: error: cannot paint the window\n", stderr);
    if (viewer->ui.renderer) bk_destroy_renderer(viewer->ui.renderer);
    bk_destroy_sound(viewer->sound);
    viewer->ui.renderer = NULL;
    viewer->sound = NULL;
    bk_destroy_stage(shown.stage);
    bk_buffer_free(&shown.script);
    bk_close_display(&shown.display);
    return painted;
}
