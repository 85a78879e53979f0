/* A deck plays a fight for a designer, as a tape deck plays a tape: it pauses, winds, takes keys
 * and follows edits. It has no window, so the viewer and the browser's player both stand on it.
 *
 * Start here, with what actions and passing time do. Then:
 *
 *     transport.h    stepping, seeking and reloading
 *     timeline.h     which acts and events happened on which frames
 *     controls.h     keyboard and gamepad to the script's inputs
 *     probe.h        the bullet that was clicked, and trails
 *     inspection.h   variables and waits, in words
 *     troubles.h     errors and warnings, in words
 */
#ifndef BK_DECK_DECK_H
#define BK_DECK_DECK_H

#include "deck/controls.h"
#include "deck/probe.h"
#include "deck/shortcuts.h"
#include "deck/transport.h"

enum { BK_SLOWEST = -4, BK_FASTEST = 5 };

#define BK_NO_LAST_FRAME UINT32_MAX

typedef struct bk_deck {
    bk_transport transport;
    bk_controls controls;
    const bk_program *bound; /* the program that `controls` was last bound to */
    bk_replay_finding finding;
    const char *map;  /* a picture to lay over the field, or NULL */
    uint32_t stop_at; /* plays no further than this frame */

    /* Optional: hears each event that is to make its sound, with its first word. */
    void (*hear)(void *listener, const char *event, int32_t cue);
    void *listener;

    bool paused;
    int speed;                     /* the fight runs at 2 to this power times its own rate */
    double owed;                   /* frames that are due */
    uint32_t loop_start, loop_end; /* the frames that play over and over; an end of 0 is no loop */
    bk_probe probe;
    bool audible, muted, hit_shapes;
    char notice[320];   /* what just happened */
    double notice_left; /* seconds */
    bool stale;         /* something has changed since whoever shows the deck last cleared this */
} bk_deck;

/** The deck must not move until it is closed. A replay of a checker's finding opens paused, on the
 * frame where the fight gets stuck. */
void bk_deck_open(bk_deck *deck, const bk_watched *watched);

void bk_deck_close(bk_deck *deck);

/** The `observe` hook for the watched session, with the deck as its context. */
void bk_deck_note(void *context, const bk_note *note);

/** The session to show and to give inputs to. */
bk_session *bk_deck_shown(bk_deck *deck);

/** Whether the fight is stuck where the checker found it to be. An edit may have mended that. */
bool bk_deck_parked(const bk_deck *deck);

/** Whether a bot or a replay has the controls. */
bool bk_deck_watches_another(const bk_deck *deck);

/** Whether there is a `stop_at`, and the fight has come to it or to its ending. */
bool bk_deck_at_stop(const bk_deck *deck);

/** How many frames are known or recorded. */
uint32_t bk_deck_length(const bk_deck *deck);

/** Sets the notice. */
__attribute__((format(printf, 2, 3))) void bk_deck_say(bk_deck *deck, const char *format, ...);

/** Carries out an action on the fight. One that is about the window is for the caller to handle. */
void bk_deck_do(bk_deck *deck, bk_action action);

/** Each shows the same frame: of the script as it is now on disk, with a "NAME=VALUE", or with
 * another seed. Why a reload failed is in the transport's `errors`. */
bool bk_deck_reload(bk_deck *deck);
bool bk_deck_set(bk_deck *deck, const char *assignment, bk_problem *problem);
bool bk_deck_seed(bk_deck *deck, const char *digits, bk_problem *problem);

/** Lets time pass, and runs the frames that are due unless the fight is `held`, as by a drag. */
void bk_deck_advance(bk_deck *deck, double seconds, bool held);

/** Spends a moment on filling in the timeline. False if there was nothing left to add. */
bool bk_deck_scout(bk_deck *deck);

/** What to paint, with the marks and the map. NULL when out of memory. */
const bk_draw_list *bk_deck_draw(bk_deck *deck, bk_stage *stage);

#endif
