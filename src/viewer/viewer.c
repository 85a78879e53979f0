/* What the viewer does with SDL's events and with time. */
#include "viewer/viewer.h"

#include "playback/session/scene.h"

#include <stdio.h>
#include <string.h>

#define SAME_AS_SDL(name, usage, code) _Static_assert(SDL_SCANCODE_##name == (usage), code);
BK_KEYS(SAME_AS_SDL)
_Static_assert((int)SDL_CONTROLLER_BUTTON_DPAD_RIGHT == BK_PAD_RIGHT &&
                   (int)SDL_CONTROLLER_AXIS_TRIGGERLEFT == BK_TRIGGERS,
               "the pad is in SDL's order");

static const double poll_seconds = 0.04;

/* A broken script may be waiting for a file that it could not name, so it is tried again. */
enum { POLLS_PER_RETRY = 25 };

static void hear(void *listener, const char *event, int32_t cue) {
    bk_viewer *viewer = listener;
    if (viewer->sound) bk_play_sound(viewer->sound, event, cue);
}

void bk_viewer_open(bk_viewer *viewer, const bk_watched *watched) {
    const bk_replay *replay = &watched->session->replay;
    *viewer = (bk_viewer){.reveals_finding = replay->finding.kind[0], .ui.pointer.x = -1};
    viewer->page_frames = 30 * watched->session->program->image->rate;
    if (watched->replaying && replay->frames < viewer->page_frames) {
        viewer->page_frames = replay->frames + replay->frames / 4;
    }
    bk_deck_open(&viewer->deck, watched);
    viewer->deck.hear = hear;
    viewer->deck.listener = viewer;
    bk_deck_say(&viewer->deck, "F1 lists the keys");
}

void bk_viewer_close(bk_viewer *viewer) {
    bk_deck_close(&viewer->deck);
}

static void reload(bk_viewer *viewer) {
    uint64_t start = SDL_GetTicks64();
    if (!bk_deck_reload(&viewer->deck)) return;
    memset(viewer->sliders, 0, sizeof viewer->sliders);
    viewer->typing = viewer->expanded = BK_NO_ID;
    if (viewer->ui.renderer) bk_retry_assets(viewer->ui.renderer);
    if (viewer->sound) bk_forget_sounds(viewer->sound);
    if (*bk_scene_failure(viewer->deck.transport.session)) return;
    bk_deck_say(&viewer->deck, "Reloaded in %u ms", (unsigned)(SDL_GetTicks64() - start));
}

static void assign_typed(bk_viewer *viewer, bool is_seed) {
    bk_problem problem;
    bool done = is_seed ? bk_deck_seed(&viewer->deck, strchr(viewer->typed, '=') + 1, &problem)
                        : bk_deck_set(&viewer->deck, viewer->typed, &problem);
    bk_deck_say(&viewer->deck, "%s", done ? viewer->typed : problem.text);
}

static void pick_bullet(bk_viewer *viewer) {
    bk_problem problem;
    if (!bk_probe_pick(&viewer->deck.probe, viewer->deck.transport.session, viewer->pick_at,
                       viewer->pick_slack, &problem)) {
        bk_deck_say(&viewer->deck, "%s", problem.text);
    } else if (viewer->deck.probe.found) {
        viewer->deck.paused = true;
        viewer->scroll = 0;
    }
}

void bk_viewer_do(bk_viewer *viewer, bk_action action) {
    switch (action) {
    case BK_DO_NOTHING: return;
    case BK_DO_RELOAD: reload(viewer); break;
    case BK_DO_SEEK: bk_transport_seek(&viewer->deck.transport, viewer->seek_to); break;
    case BK_DO_SET:
    case BK_DO_SEED: assign_typed(viewer, action == BK_DO_SEED); break;
    case BK_DO_PICK_BULLET: pick_bullet(viewer); break;
    case BK_DO_PANELS: viewer->hides_panels = !viewer->hides_panels; break;
    case BK_DO_HELP: viewer->shows_help = !viewer->shows_help; break;
    case BK_DO_QUIT:
        viewer->quit = !viewer->shows_help;
        viewer->shows_help = false;
        break;
    default: bk_deck_do(&viewer->deck, action);
    }
    viewer->deck.stale = true;
}

static void take_key(bk_viewer *viewer, const SDL_KeyboardEvent *event) {
    const bk_keycode key = (bk_keycode)event->keysym.scancode;
    const int held = event->keysym.mod;
    bk_controls_key(&viewer->deck.controls, key, event->type == SDL_KEYDOWN);
    if (event->type != SDL_KEYDOWN || (held & (KMOD_CTRL | KMOD_ALT | KMOD_GUI))) return;
    bk_viewer_do(viewer, bk_action_of_key(key, held & KMOD_SHIFT, event->repeat));
}

static void take_button(bk_viewer *viewer, const SDL_ControllerButtonEvent *event) {
    const bool down = event->type == SDL_CONTROLLERBUTTONDOWN;
    bk_controls_pad(&viewer->deck.controls, event->button, down);
    if (down) bk_viewer_do(viewer, bk_action_of_button(event->button));
}

static void edit_typed(bk_viewer *viewer, SDL_Keycode key) {
    char *value = strchr(viewer->typed, '=') + 1;
    char *end = value + strlen(value);
    if (key == SDLK_BACKSPACE && end > value) {
        while (--end > value && (*end & 0xC0) == 0x80) continue;
        *end = '\0';
    }
    bool accepts = key == SDLK_RETURN || key == SDLK_KP_ENTER;
    if (accepts && *value)
        bk_viewer_do(viewer, viewer->typing == BK_SEED_ID ? BK_DO_SEED : BK_DO_SET);
    if (accepts || key == SDLK_ESCAPE) viewer->typing = BK_NO_ID;
}

static void point(bk_viewer *viewer, const SDL_Event *event) {
    bk_pointer *pointer = &viewer->ui.pointer;
    if (event->type == SDL_MOUSEWHEEL) {
        pointer->wheel += event->wheel.y;
    } else if (event->type == SDL_MOUSEMOTION) {
        pointer->x = event->motion.x;
        pointer->y = event->motion.y;
    } else if (event->button.button == SDL_BUTTON_LEFT) {
        pointer->down = event->type == SDL_MOUSEBUTTONDOWN;
        if (!pointer->down) return;
        pointer->clicked = true;
        pointer->x = pointer->click_x = event->button.x;
        pointer->y = pointer->click_y = event->button.y;
        viewer->typing = BK_NO_ID;
    }
}

void bk_viewer_event(bk_viewer *viewer, const SDL_Event *event) {
    viewer->deck.stale = true;
    if (viewer->typing && event->type == SDL_KEYDOWN) {
        edit_typed(viewer, event->key.keysym.sym);
        return;
    }
    switch (event->type) {
    case SDL_QUIT: viewer->quit = true; break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(viewer, &event->key); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: take_button(viewer, &event->cbutton); break;
    case SDL_CONTROLLERAXISMOTION:
        if (event->caxis.axis < BK_PAD_AXES)
            viewer->deck.controls.axes[event->caxis.axis] = (float)event->caxis.value / 32767;
        break;
    case SDL_TEXTINPUT:
        if (viewer->typing) SDL_strlcat(viewer->typed, event->text.text, sizeof viewer->typed);
        break;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEWHEEL:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: point(viewer, event); break;
    default: break;
    }
}

static void watch_files(bk_viewer *viewer, double seconds) {
    bk_transport *transport = &viewer->deck.transport;
    viewer->until_poll -= seconds;
    if (viewer->until_poll > 0) return;
    viewer->until_poll = poll_seconds;
    bool now_and_then = ++viewer->polls % POLLS_PER_RETRY == 0;
    if (bk_transport_edited(transport)) {
        reload(viewer);
        fputs(bk_buffer_text(&transport->errors), stderr);
    } else if (now_and_then &&
               (transport->errors.length > 0 || *bk_scene_failure(transport->session))) {
        reload(viewer);
    }
    if (now_and_then && viewer->ui.renderer)
        viewer->deck.stale |= bk_refresh_assets(viewer->ui.renderer);
}

void bk_viewer_advance(bk_viewer *viewer, double seconds) {
    bk_deck *deck = &viewer->deck;
    watch_files(viewer, seconds);
    bk_deck_advance(deck, seconds, viewer->drag != BK_DRAG_NONE);
    viewer->quit |= !deck->paused && bk_deck_at_stop(deck);
    deck->stale |= bk_deck_scout(deck);
}
