#include "deck/deck.h"

#include "base/system_platform.h"
#include "playback/files/load.h"
#include "playback/session/scene.h"
#include "stage/map.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double longest_catch_up = 0.1;

/* How long one call may spend on running frames before the picture is painted again. */
static const double play_seconds = 0.025, scout_seconds = 0.003;

void bk_deck_say(bk_deck *deck, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(deck->notice, sizeof deck->notice, format, arguments);
    va_end(arguments);
    deck->notice_left = 3;
    deck->stale = true;
}

bk_session *bk_deck_shown(bk_deck *deck) {
    bk_session *shown = bk_session_shown(deck->transport.session);
    if (deck->bound != shown->program) bk_bind_controls(&deck->controls, shown->program);
    deck->bound = shown->program;
    return shown;
}

bool bk_deck_parked(const bk_deck *deck) {
    const bk_session *session = deck->transport.session;
    return deck->finding.kind[0] && session->frame >= deck->finding.frame &&
           session->diverged_at < 0;
}

void bk_deck_open(bk_deck *deck, const bk_watched *watched) {
    const bk_replay *replay = &watched->session->replay;
    *deck = (bk_deck){.finding = replay->finding, .stop_at = BK_NO_LAST_FRAME, .stale = true};
    bk_transport_open(&deck->transport, watched);
    if (deck->finding.kind[0]) {
        bk_transport_seek(&deck->transport, replay->frames);
        deck->paused = true;
    }
}

void bk_deck_close(bk_deck *deck) {
    bk_probe_forget(&deck->probe);
    bk_transport_close(&deck->transport);
}

static void hear(bk_deck *deck, const bk_program *program, bk_id event, int32_t cue) {
    if (deck->audible && deck->hear)
        deck->hear(deck->listener, bk_symbol_name(program, event), cue);
}

void bk_deck_note(void *context, const bk_note *note) {
    bk_deck *deck = context;
    bk_transport_note(&deck->transport, note);
    if (note->kind != BK_NOTE_EVENT) return;
    hear(deck, deck->transport.session->program, note->id, note->count > 0 ? note->values[0] : 0);
}

static bool take_over(bk_deck *deck) {
    bk_problem problem;
    if (!bk_transport_take_over(&deck->transport, &problem)) {
        bk_deck_say(deck, "%s", problem.text);
        return false;
    }
    deck->finding = (bk_replay_finding){0};
    return true;
}

bool bk_deck_watches_another(const bk_deck *deck) {
    const bk_transport *transport = &deck->transport;
    bool recorded = transport->session->frame < transport->session->replay.frames;
    return transport->watched.bot || (transport->watched.replaying && recorded);
}

/* After a rewind the recording plays, until the player presses something. */
static void give_inputs(bk_deck *deck) {
    const bk_session *session = deck->transport.session;
    bk_session *shown = bk_deck_shown(deck);
    bool active = bk_controls_active(&deck->controls, shown->program);
    if (bk_deck_watches_another(deck)) {
        if (active) bk_deck_say(deck, "Enter takes over");
    } else if (active ? take_over(deck)
                      : deck->transport.by_hand && session->frame >= session->replay.frames) {
        bk_apply_controls(&deck->controls, bk_deck_shown(deck));
    }
    deck->controls.pressed = 0;
}

static bool running(const bk_deck *deck) {
    return bk_get_status(&deck->transport.session->fight) == BK_OK;
}

/* Plays the sounds of a scene, which is a script that the watched one plays. Its session does not
 * call our `observe` hook, so its events are read here. */
static void hear_scene(bk_deck *deck) {
    bk_session *shown = bk_deck_shown(deck);
    if (shown == deck->transport.session) return;
    for (bk_event event; bk_next_event(&shown->fight, &event);) {
        hear(deck, shown->program, event.id, event.count > 0 ? event.values[0] : 0);
    }
}

static void play_frame(bk_deck *deck) {
    if (!running(deck)) return;
    deck->audible = !deck->muted && deck->speed <= 1;
    give_inputs(deck);
    bk_transport_step(&deck->transport);
    hear_scene(deck);
    deck->audible = false;
    deck->stale = true;
}

/* ---- The same frame of another fight ---- */

bool bk_deck_reload(bk_deck *deck) {
    deck->stale = true;
    if (!bk_transport_reload(&deck->transport)) return false;
    deck->bound = NULL;
    bk_probe_forget(&deck->probe);
    return true;
}

bool bk_deck_set(bk_deck *deck, const char *assignment, bk_problem *problem) {
    if (!bk_transport_set(&deck->transport, assignment, problem)) return false;
    bk_probe_forget(&deck->probe);
    deck->stale = true;
    return true;
}

bool bk_deck_seed(bk_deck *deck, const char *digits, bk_problem *problem) {
    const size_t length = strspn(digits, "0123456789");
    const unsigned long long seed = strtoull(digits, NULL, 10);
    if (length == 0 || digits[length] || seed > UINT32_MAX)
        return bk_fail(problem, "A seed is a whole number from 0 to 4294967295");
    if (!bk_transport_seed(&deck->transport, (uint32_t)seed, problem)) return false;
    bk_probe_forget(&deck->probe);
    deck->stale = true;
    return true;
}

/* ---- Actions ---- */

static void set_loop(bk_deck *deck, uint32_t start, uint32_t end) {
    deck->loop_start = start;
    deck->loop_end = end > start ? end : 0;
    if (deck->loop_end) {
        bk_deck_say(deck, "Looping frames %u to %u", (unsigned)start, (unsigned)end);
    } else if (start) {
        bk_deck_say(deck, "The loop starts at frame %u. ] ends it", (unsigned)start);
    } else {
        bk_deck_say(deck, "No loop");
    }
}

static void go_to_next_phase(bk_deck *deck) {
    if (bk_transport_skip(&deck->transport, true)) return;
    if (bk_deck_watches_another(deck) || !bk_transport_earn_phase(&deck->transport, "hero")) {
        bk_deck_say(deck, "No later phase comes with these inputs");
        return;
    }
    bk_claim_inputs(&deck->controls);
    deck->finding = (bk_replay_finding){0};
    bk_deck_say(deck, "The bot `hero` played up to here");
}

uint32_t bk_deck_length(const bk_deck *deck) {
    const uint32_t known = deck->transport.timeline.known;
    const uint32_t recorded = deck->transport.session->replay.frames;
    return known > recorded ? known : recorded;
}

static void travel(bk_deck *deck, bk_action action) {
    bk_transport *transport = &deck->transport;
    uint32_t frame = transport->session->frame;
    uint32_t second = transport->session->program->image->rate;
    switch (action) {
    case BK_DO_STEP_BACK: bk_transport_seek(transport, frame - (frame > 0)); break;
    case BK_DO_STEP: play_frame(deck); break;
    case BK_DO_SECOND_BACK:
        bk_transport_seek(transport, frame > second ? frame - second : 0);
        break;
    case BK_DO_SECOND: bk_transport_seek(transport, frame + second); break;
    case BK_DO_GO_TO_START: bk_transport_seek(transport, 0); break;
    case BK_DO_GO_TO_END: bk_transport_seek(transport, bk_deck_length(deck)); break;
    case BK_DO_LAST_PHASE: bk_transport_skip(transport, false); break;
    default: go_to_next_phase(deck);
    }
    deck->paused |= action == BK_DO_STEP || action == BK_DO_STEP_BACK;
}

static void restart(bk_deck *deck) {
    bk_transport_seek(&deck->transport, 0);
    if (deck->transport.by_hand) take_over(deck);
    deck->paused = false;
}

void bk_deck_do(bk_deck *deck, bk_action action) {
    const uint32_t frame = deck->transport.session->frame;
    if (action == BK_DO_NOTHING || action >= BK_FIRST_WINDOW_ACTION) return;
    switch (action) {
    case BK_DO_PAUSE_OR_PLAY:
        deck->paused = !deck->paused;
        deck->controls.pressed = 0;
        break;
    case BK_DO_SLOWER: deck->speed -= deck->speed > BK_SLOWEST; break;
    case BK_DO_FASTER: deck->speed += deck->speed < BK_FASTEST; break;
    case BK_DO_TAKE_OVER:
        if (!bk_deck_watches_another(deck) || !take_over(deck)) break;
        bk_claim_inputs(&deck->controls);
        bk_deck_say(deck, "You have the controls");
        break;
    case BK_DO_RESTART: restart(deck); break;
    case BK_DO_TRAILS: deck->probe.shows_trails = !deck->probe.shows_trails; break;
    case BK_DO_LOOP_START: set_loop(deck, frame, deck->loop_end); break;
    case BK_DO_LOOP_END:
        set_loop(deck, deck->loop_start < frame ? deck->loop_start : 0, frame);
        break;
    case BK_DO_NO_LOOP: set_loop(deck, 0, 0); break;
    case BK_DO_HIT_SHAPES: deck->hit_shapes = !deck->hit_shapes; break;
    case BK_DO_MUTE:
        deck->muted = !deck->muted;
        bk_deck_say(deck, deck->muted ? "Sound off" : "Sound on");
        break;
    default: travel(deck, action);
    }
    deck->stale = true;
}

/* ---- Time ---- */

static double now(void) {
    const bk_platform *platform = bk_system_platform();
    return platform->now(platform->context);
}

bool bk_deck_at_stop(const bk_deck *deck) {
    return deck->stop_at != BK_NO_LAST_FRAME &&
           (deck->transport.session->frame >= deck->stop_at || !running(deck));
}

static void play(bk_deck *deck, double seconds) {
    const bk_watched *watched = &deck->transport.watched;
    const bk_session *session = deck->transport.session;
    uint32_t rate = bk_deck_shown(deck)->program->image->rate;
    double due = fmin(seconds, longest_catch_up) * rate;
    /* On a display of the fight's own rate, jitter must not skip or double a frame. */
    assert(deck->speed >= BK_SLOWEST && deck->speed <= BK_FASTEST);
    deck->owed += ldexp(fabs(due - 1) < 0.04 ? 1 : due, deck->speed);
    const double deadline = now() + play_seconds;
    while (deck->owed >= 1 && !deck->paused && !bk_deck_at_stop(deck)) {
        deck->owed -= 1;
        if (deck->loop_end && (session->frame >= deck->loop_end || !running(deck)))
            bk_transport_seek(&deck->transport, deck->loop_start);
        play_frame(deck);
        bool replay_ends = watched->replaying && !watched->bot && session->frame == watched->frames;
        if (replay_ends && running(deck) && !deck->loop_end && !bk_deck_at_stop(deck)) {
            deck->paused = true;
            bk_deck_say(deck, "The replay ends here. Space plays on");
        }
        if (now() >= deadline) break;
    }
    deck->owed = fmod(deck->owed, 1);
}

void bk_deck_advance(bk_deck *deck, double seconds, bool held) {
    if (deck->notice_left > 0) {
        deck->notice_left -= seconds;
        deck->stale |= deck->notice_left <= 0;
    }
    if (!deck->paused && !held) play(deck, seconds);
}

bool bk_deck_scout(bk_deck *deck) {
    const double deadline = now() + scout_seconds;
    bool found = false;
    while (bk_transport_scout(&deck->transport, 8)) {
        found = true;
        if (now() >= deadline) break;
    }
    return found;
}

const bk_draw_list *bk_deck_draw(bk_deck *deck, bk_stage *stage) {
    bk_session *shown = bk_deck_shown(deck);
    const bool is_watched = shown == deck->transport.session;
    if (is_watched) bk_probe_update(&deck->probe, shown, deck->paused);
    bk_stage_set_marks(stage, deck->probe.marks, is_watched ? deck->probe.mark_count : 0);
    bk_stage_set_map(stage, is_watched ? deck->map : NULL);
    return bk_stage_draw(stage, &shown->fight, deck->hit_shapes ? BK_STAGE_HIT_SHAPES : 0);
}
