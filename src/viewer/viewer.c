/* What the viewer does with keys and with time. */
#include "viewer/viewer.h"

#include "playback/files/load.h"
#include "playback/session/scene.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const bk_shortcut bk_shortcuts[] = {
    {BK_DO_PAUSE_OR_PLAY, SDL_SCANCODE_SPACE, .pad = SDL_CONTROLLER_BUTTON_START,
     .help = "pause or play"},
    {BK_DO_STEP_BACK, SDL_SCANCODE_COMMA, .repeats = true, .help = "a frame back"},
    {BK_DO_STEP, SDL_SCANCODE_PERIOD, .repeats = true, .help = "a frame on"},
    {BK_DO_SECOND_BACK, SDL_SCANCODE_COMMA, true, true, SDL_CONTROLLER_BUTTON_BACK,
     "a second back"},
    {BK_DO_SECOND, SDL_SCANCODE_PERIOD, true, true, .help = "a second on"},
    {BK_DO_NEXT_PHASE, SDL_SCANCODE_P, .help = "next phase"},
    {BK_DO_LAST_PHASE, SDL_SCANCODE_P, true, .help = "back a phase"},
    {BK_DO_GO_TO_START, SDL_SCANCODE_HOME, .help = "first frame"},
    {BK_DO_GO_TO_END, SDL_SCANCODE_END, .help = "last frame"},
    {BK_DO_SLOWER, SDL_SCANCODE_MINUS, .help = "slower"},
    {BK_DO_FASTER, SDL_SCANCODE_EQUALS, .help = "faster"},
    {BK_DO_TAKE_OVER, SDL_SCANCODE_RETURN, .help = "take over from a bot or replay"},
    {BK_DO_RESTART, SDL_SCANCODE_R, .help = "start again"},
    {BK_DO_RELOAD, SDL_SCANCODE_F5, .help = "reload (saving does it too)"},
    {BK_DO_HIT_SHAPES, SDL_SCANCODE_H, .help = "hit shapes"},
    {BK_DO_TRAILS, SDL_SCANCODE_T, .help = "bullet trails"},
    {BK_DO_LOOP_START, SDL_SCANCODE_LEFTBRACKET, .help = "loop from here"},
    {BK_DO_LOOP_END, SDL_SCANCODE_RIGHTBRACKET, .help = "loop up to here"},
    {BK_DO_NO_LOOP, SDL_SCANCODE_BACKSLASH, .help = "stop looping"},
    {BK_DO_PANELS, SDL_SCANCODE_TAB, .help = "hide or show the panels"},
    {BK_DO_MUTE, SDL_SCANCODE_U, .help = "sound off or on"},
    {BK_DO_HELP, SDL_SCANCODE_F1, .help = "this help"},
    {BK_DO_QUIT, SDL_SCANCODE_ESCAPE, .help = "quit"},
    {BK_DO_NOTHING, SDL_SCANCODE_UNKNOWN, .help = NULL},
};

static const double poll_seconds = 0.04;
static const double longest_catch_up = 0.1;

/* How long one call may spend on running frames before the window is painted again. */
enum { PLAY_MILLISECONDS = 25, SCOUT_MILLISECONDS = 3 };

/* A broken script may be waiting for a file that it could not name, so it is tried again. */
enum { POLLS_PER_RETRY = 25 };

__attribute__((format(printf, 2, 3))) static void say(bk_viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(viewer->notice, sizeof viewer->notice, format, arguments);
    va_end(arguments);
    viewer->notice_left = 3;
    viewer->stale = true;
}

bk_session *bk_viewer_shown(bk_viewer *viewer) {
    bk_session *shown = bk_session_shown(viewer->transport.session);
    if (viewer->bound != shown->program) bk_bind_controls(&viewer->controls, shown->program);
    viewer->bound = shown->program;
    return shown;
}

bool bk_viewer_parked(const bk_viewer *viewer) {
    const bk_session *session = viewer->transport.session;
    return viewer->finding.kind[0] && session->frame >= viewer->finding.frame &&
           session->diverged_at < 0;
}

void bk_viewer_open(bk_viewer *viewer, const bk_watched *watched) {
    const bk_replay *replay = &watched->session->replay;
    *viewer = (bk_viewer){.finding = replay->finding, .stale = true, .ui.pointer.x = -1};
    viewer->stop_at = BK_NO_LAST_FRAME;
    viewer->page_frames = 30 * watched->session->program->image->rate;
    if (watched->replaying && replay->frames < viewer->page_frames) {
        viewer->page_frames = replay->frames + replay->frames / 4;
    }
    bk_transport_open(&viewer->transport, watched);
    if (viewer->finding.kind[0]) {
        bk_transport_seek(&viewer->transport, replay->frames);
        viewer->paused = viewer->reveals_finding = true;
    }
    say(viewer, "F1 lists the keys");
}

void bk_viewer_close(bk_viewer *viewer) {
    bk_probe_forget(&viewer->probe);
    bk_transport_close(&viewer->transport);
}

static void hear(bk_viewer *viewer, const bk_program *program, bk_id event, int32_t cue) {
    if (!viewer->audible || !viewer->sound) return;
    bk_play_sound(viewer->sound, bk_symbol_name(program, event), cue);
}

void bk_viewer_note(void *context, const bk_note *note) {
    bk_viewer *viewer = context;
    bk_transport_note(&viewer->transport, note);
    if (note->kind != BK_NOTE_EVENT) return;
    hear(viewer, viewer->transport.session->program, note->id,
         note->count > 0 ? note->values[0] : 0);
}

static bool take_over(bk_viewer *viewer) {
    bk_problem problem;
    if (!bk_transport_take_over(&viewer->transport, &problem)) {
        say(viewer, "%s", problem.text);
        return false;
    }
    viewer->finding = (bk_replay_finding){0};
    return true;
}

static bool watches_another(const bk_viewer *viewer) {
    const bk_transport *transport = &viewer->transport;
    bool recorded = transport->session->frame < transport->session->replay.frames;
    return transport->watched.bot || (transport->watched.replaying && recorded);
}

/* After a rewind the recording plays, until the player presses something. */
static void give_inputs(bk_viewer *viewer) {
    const bk_session *session = viewer->transport.session;
    bk_session *shown = bk_viewer_shown(viewer);
    bool active = bk_controls_active(&viewer->controls, shown->program);
    if (watches_another(viewer)) {
        if (active) say(viewer, "Enter takes over");
    } else if (active ? take_over(viewer)
                      : viewer->transport.by_hand && session->frame >= session->replay.frames) {
        bk_apply_controls(&viewer->controls, bk_viewer_shown(viewer));
    }
    viewer->controls.pressed = 0;
}

static bool running(const bk_viewer *viewer) {
    return bk_get_status(&viewer->transport.session->fight) == BK_OK;
}

/* Plays the sounds of a scene, which is a script that the watched one plays. Its session does not
 * call our `observe` hook, so its events are read here. */
static void hear_scene(bk_viewer *viewer) {
    bk_session *shown = bk_viewer_shown(viewer);
    if (shown == viewer->transport.session) return;
    for (bk_event event; bk_next_event(&shown->fight, &event);) {
        hear(viewer, shown->program, event.id, event.count > 0 ? event.values[0] : 0);
    }
}

static void play_frame(bk_viewer *viewer) {
    if (!running(viewer)) return;
    viewer->audible = !viewer->muted && viewer->speed <= 1;
    give_inputs(viewer);
    bk_transport_step(&viewer->transport);
    hear_scene(viewer);
    viewer->audible = false;
    viewer->stale = true;
}

static void reload(bk_viewer *viewer) {
    bk_transport *transport = &viewer->transport;
    uint64_t start = SDL_GetTicks64();
    viewer->stale = true;
    if (!bk_transport_reload(transport)) return;
    viewer->bound = NULL;
    bk_probe_forget(&viewer->probe);
    memset(viewer->sliders, 0, sizeof viewer->sliders);
    viewer->typing = viewer->expanded = BK_NO_ID;
    if (viewer->sound) bk_forget_sounds(viewer->sound);
    if (*bk_scene_failure(transport->session)) return;
    say(viewer, "Reloaded in %u ms", (unsigned)(SDL_GetTicks64() - start));
}

static void set_param(bk_viewer *viewer) {
    bk_problem problem;
    if (bk_transport_set(&viewer->transport, viewer->typed, &problem)) {
        bk_probe_forget(&viewer->probe);
        say(viewer, "%s", viewer->typed);
    } else {
        say(viewer, "%s", problem.text);
    }
}

static void set_seed(bk_viewer *viewer) {
    const char *digits = strchr(viewer->typed, '=') + 1;
    const size_t length = strspn(digits, "0123456789");
    const unsigned long long seed = strtoull(digits, NULL, 10);
    bk_problem problem;
    if (length == 0 || digits[length] || seed > UINT32_MAX) {
        say(viewer, "A seed is a whole number from 0 to 4294967295");
    } else if (bk_transport_seed(&viewer->transport, (uint32_t)seed, &problem)) {
        bk_probe_forget(&viewer->probe);
        say(viewer, "%s", viewer->typed);
    } else {
        say(viewer, "%s", problem.text);
    }
}

static void pick_bullet(bk_viewer *viewer) {
    bk_problem problem;
    if (!bk_probe_pick(&viewer->probe, viewer->transport.session, viewer->pick_at,
                       viewer->pick_slack, &problem)) {
        say(viewer, "%s", problem.text);
    } else if (viewer->probe.found) {
        viewer->paused = true;
        viewer->scroll = 0;
    }
}

static void set_loop(bk_viewer *viewer, uint32_t start, uint32_t end) {
    viewer->loop_start = start;
    viewer->loop_end = end > start ? end : 0;
    if (viewer->loop_end) {
        say(viewer, "Looping frames %u to %u", (unsigned)start, (unsigned)end);
    } else if (start) {
        say(viewer, "The loop starts at frame %u. ] ends it", (unsigned)start);
    } else {
        say(viewer, "No loop");
    }
}

static void go_to_next_phase(bk_viewer *viewer) {
    if (bk_transport_skip(&viewer->transport, true)) return;
    if (watches_another(viewer) || !bk_transport_earn_phase(&viewer->transport, "hero")) {
        say(viewer, "No later phase comes with these inputs");
        return;
    }
    bk_claim_inputs(&viewer->controls);
    viewer->finding = (bk_replay_finding){0};
    say(viewer, "The bot `hero` played up to here");
}

static void travel(bk_viewer *viewer, bk_action action) {
    bk_transport *transport = &viewer->transport;
    uint32_t frame = transport->session->frame;
    uint32_t second = transport->session->program->image->rate;
    switch (action) {
    case BK_DO_STEP_BACK: bk_transport_seek(transport, frame - (frame > 0)); break;
    case BK_DO_STEP: play_frame(viewer); break;
    case BK_DO_SECOND_BACK: bk_transport_seek(transport, frame - SDL_min(frame, second)); break;
    case BK_DO_SECOND: bk_transport_seek(transport, frame + second); break;
    case BK_DO_GO_TO_START: bk_transport_seek(transport, 0); break;
    case BK_DO_GO_TO_END:
        bk_transport_seek(transport,
                          SDL_max(transport->timeline.known, transport->session->replay.frames));
        break;
    case BK_DO_SEEK: bk_transport_seek(transport, viewer->seek_to); break;
    case BK_DO_LAST_PHASE: bk_transport_skip(transport, false); break;
    default: go_to_next_phase(viewer);
    }
    viewer->paused |= action == BK_DO_STEP || action == BK_DO_STEP_BACK;
}

static void restart(bk_viewer *viewer) {
    bk_transport_seek(&viewer->transport, 0);
    if (viewer->transport.by_hand) take_over(viewer);
    viewer->paused = false;
}

void bk_viewer_do(bk_viewer *viewer, bk_action action) {
    const uint32_t frame = viewer->transport.session->frame;
    switch (action) {
    case BK_DO_NOTHING: return;
    case BK_DO_PAUSE_OR_PLAY:
        viewer->paused = !viewer->paused;
        viewer->controls.pressed = 0;
        break;
    case BK_DO_SLOWER: viewer->speed -= viewer->speed > BK_SLOWEST; break;
    case BK_DO_FASTER: viewer->speed += viewer->speed < BK_FASTEST; break;
    case BK_DO_TAKE_OVER:
        if (!watches_another(viewer) || !take_over(viewer)) break;
        bk_claim_inputs(&viewer->controls);
        say(viewer, "You have the controls");
        break;
    case BK_DO_RESTART: restart(viewer); break;
    case BK_DO_RELOAD: reload(viewer); break;
    case BK_DO_SET: set_param(viewer); break;
    case BK_DO_SEED: set_seed(viewer); break;
    case BK_DO_PICK_BULLET: pick_bullet(viewer); break;
    case BK_DO_TRAILS: viewer->probe.shows_trails = !viewer->probe.shows_trails; break;
    case BK_DO_LOOP_START: set_loop(viewer, frame, viewer->loop_end); break;
    case BK_DO_LOOP_END:
        set_loop(viewer, viewer->loop_start < frame ? viewer->loop_start : 0, frame);
        break;
    case BK_DO_NO_LOOP: set_loop(viewer, 0, 0); break;
    case BK_DO_HIT_SHAPES: viewer->hit_shapes = !viewer->hit_shapes; break;
    case BK_DO_PANELS: viewer->hides_panels = !viewer->hides_panels; break;
    case BK_DO_MUTE:
        viewer->muted = !viewer->muted;
        say(viewer, viewer->muted ? "Sound off" : "Sound on");
        break;
    case BK_DO_HELP: viewer->shows_help = !viewer->shows_help; break;
    case BK_DO_QUIT:
        viewer->quit = !viewer->shows_help;
        viewer->shows_help = false;
        break;
    default: travel(viewer, action);
    }
    viewer->stale = true;
}

static void press_key(bk_viewer *viewer, const SDL_KeyboardEvent *key) {
    bool shifted = (key->keysym.mod & KMOD_SHIFT) != 0;
    if (key->keysym.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) return;
    bk_action action = BK_DO_NOTHING;
    for (const bk_shortcut *shortcut = bk_shortcuts; shortcut->action; shortcut++) {
        if (shortcut->key != key->keysym.scancode || (shortcut->shifted && !shifted)) continue;
        if (shortcut->repeats || !key->repeat) action = shortcut->action;
    }
    bk_viewer_do(viewer, action);
}

static void press_pad(bk_viewer *viewer, int button) {
    for (const bk_shortcut *shortcut = bk_shortcuts; shortcut->action; shortcut++) {
        if (shortcut->pad != 0 && shortcut->pad == button) bk_viewer_do(viewer, shortcut->action);
    }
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
    viewer->stale = true;
    if (viewer->typing && event->type == SDL_KEYDOWN) {
        edit_typed(viewer, event->key.keysym.sym);
        return;
    }
    bk_controls_event(&viewer->controls, event);
    switch (event->type) {
    case SDL_QUIT: viewer->quit = true; break;
    case SDL_KEYDOWN: press_key(viewer, &event->key); break;
    case SDL_CONTROLLERBUTTONDOWN: press_pad(viewer, event->cbutton.button); break;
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
    bk_transport *transport = &viewer->transport;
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
        viewer->stale |= bk_refresh_assets(viewer->ui.renderer);
}

static bool at_stop(const bk_viewer *viewer) {
    return viewer->stop_at != BK_NO_LAST_FRAME &&
           (viewer->transport.session->frame >= viewer->stop_at || !running(viewer));
}

static void play(bk_viewer *viewer, double seconds) {
    const bk_watched *watched = &viewer->transport.watched;
    const bk_session *session = viewer->transport.session;
    uint32_t rate = bk_viewer_shown(viewer)->program->image->rate;
    double due = fmin(seconds, longest_catch_up) * rate;
    /* On a display of the fight's own rate, jitter must not skip or double a frame. */
    assert(viewer->speed >= BK_SLOWEST && viewer->speed <= BK_FASTEST);
    viewer->owed += ldexp(fabs(due - 1) < 0.04 ? 1 : due, viewer->speed);
    uint64_t deadline = SDL_GetTicks64() + PLAY_MILLISECONDS;
    while (viewer->owed >= 1 && !viewer->paused && !at_stop(viewer)) {
        viewer->owed -= 1;
        if (viewer->loop_end && (session->frame >= viewer->loop_end || !running(viewer)))
            bk_transport_seek(&viewer->transport, viewer->loop_start);
        play_frame(viewer);
        bool replay_ends = watched->replaying && !watched->bot && session->frame == watched->frames;
        if (replay_ends && running(viewer) && !viewer->loop_end && !at_stop(viewer)) {
            viewer->paused = true;
            say(viewer, "The replay ends here. Space plays on");
        }
        if (SDL_GetTicks64() >= deadline) break;
    }
    viewer->owed = fmod(viewer->owed, 1);
}

void bk_viewer_advance(bk_viewer *viewer, double seconds) {
    watch_files(viewer, seconds);
    if (viewer->notice_left > 0) {
        viewer->notice_left -= seconds;
        viewer->stale |= viewer->notice_left <= 0;
    }
    if (!viewer->paused && viewer->drag == BK_DRAG_NONE) play(viewer, seconds);
    viewer->quit |= !viewer->paused && at_stop(viewer);
    uint64_t deadline = SDL_GetTicks64() + SCOUT_MILLISECONDS;
    while (SDL_GetTicks64() < deadline && bk_transport_scout(&viewer->transport, 8)) {
        viewer->stale = true;
    }
}
