/* The viewer shows a fight in a window, where a designer can play it, rewind it and edit it live.
 * `bosskit render` uses its renderer too, with no window.
 *
 * Start at bk_viewer_run in window.c, which is the main loop. Then:
 *
 *     viewer.c       what keys and passing time do
 *     transport.h    stepping, seeking and reloading, named after a tape deck's controls
 *     timeline.h     which acts and events happened on which frames
 *     controls.h     keyboard and gamepad to the script's inputs
 *     probe.h        the bullet that was clicked, and trails
 *     *_panel.c      the panels around the picture, made of widgets.h
 *     renderer.h     a draw list to pixels, by way of gl/
 */
#ifndef BK_VIEWER_VIEWER_H
#define BK_VIEWER_VIEWER_H

#include "viewer/controls.h"
#include "viewer/probe.h"
#include "viewer/slider.h"
#include "viewer/sound.h"
#include "viewer/transport.h"
#include "viewer/widgets.h"

/** What a key or a button asks for. */
typedef enum bk_action {
    BK_DO_NOTHING,
    BK_DO_PAUSE_OR_PLAY,
    BK_DO_STEP_BACK,
    BK_DO_STEP,
    BK_DO_SECOND_BACK,
    BK_DO_SECOND,
    BK_DO_LAST_PHASE,
    BK_DO_NEXT_PHASE,
    BK_DO_GO_TO_START,
    BK_DO_GO_TO_END,
    BK_DO_SLOWER,
    BK_DO_FASTER,
    BK_DO_TAKE_OVER,
    BK_DO_RESTART,
    BK_DO_RELOAD,
    BK_DO_HIT_SHAPES,
    BK_DO_TRAILS,
    BK_DO_LOOP_START,
    BK_DO_LOOP_END,
    BK_DO_NO_LOOP,
    BK_DO_PANELS,
    BK_DO_MUTE,
    BK_DO_HELP,
    BK_DO_QUIT,
    BK_DO_SEEK,        /* to `seek_to` */
    BK_DO_PICK_BULLET, /* the bullet at `pick_at` */
    BK_DO_SEED,        /* to the "seed=N" in `typed` */
    BK_DO_SET          /* the assignment in `typed` */
} bk_action;

typedef struct bk_shortcut {
    bk_action action;
    SDL_Scancode key;
    bool shifted, repeats;
    SDL_GameControllerButton pad; /* 0 for none: that button belongs to the script */
    const char *help;
} bk_shortcut;

/** Ends with BK_DO_NOTHING. */
extern const bk_shortcut bk_shortcuts[];

/** Its key, as this keyboard's layout names it. */
void bk_name_shortcut(const bk_shortcut *shortcut, char *name, size_t size);

typedef enum bk_drag { BK_DRAG_NONE, BK_DRAG_OVERVIEW, BK_DRAG_DETAIL, BK_DRAG_SLIDER } bk_drag;

enum { BK_SLOWEST = -4, BK_FASTEST = 5, BK_FOLDS = 1021 };

#define BK_NO_LAST_FRAME UINT32_MAX

/** Stands for the seed where a param's id would. */
#define BK_SEED_ID ((bk_id)-1)

typedef struct bk_viewer {
    bk_transport transport;
    bk_controls controls;
    const bk_program *bound; /* the program that `controls` was last bound to */
    bk_sound *sound;         /* NULL until there is a window */
    bk_replay_finding finding;
    const char *map;  /* a picture to lay over the field, or NULL */
    uint32_t stop_at; /* quits on this frame, or at the ending */

    bool paused, quit;
    int speed;                     /* the fight runs at 2 to this power times its own rate */
    double owed;                   /* frames that are due */
    uint32_t loop_start, loop_end; /* the frames that play over and over; an end of 0 is no loop */
    bk_probe probe;
    bool audible, muted, hit_shapes, hides_panels, shows_help;
    char notice[320];               /* what just happened */
    double notice_left, until_poll; /* seconds */
    uint32_t polls;
    bool stale; /* the window needs painting */

    bk_ui ui;
    bk_action request; /* from a panel, for after the painting */
    uint32_t seek_to;
    int32_t pick_at[2], pick_slack; /* in the field */
    bk_drag drag;
    bk_id slid;                       /* the param whose slider is being dragged */
    bk_slider sliders[BK_FOLDS];      /* by their params' ids */
    uint32_t page_start, page_frames; /* the part of the timeline that is shown in detail */
    int scroll;                       /* of the inspector */
    bool flipped[BK_FOLDS]; /* kinds of actor whose folds were clicked, by their names' hashes */
    bk_id expanded;         /* the variable that is shown whole */
    bool reveals_finding;   /* the inspector is yet to scroll to the stuck wait */
    char tip[160];          /* about what is under the pointer */
    bk_id typing;           /* the param whose new value is being typed */
    char typed[256];        /* "NAME=VALUE" */
} bk_viewer;

/** The viewer must not move until it is closed. A replay of a checker's finding opens paused,
 * on the frame where the fight gets stuck. */
void bk_viewer_open(bk_viewer *viewer, const bk_watched *watched);

void bk_viewer_close(bk_viewer *viewer);

/** The `observe` hook for the watched session, with the viewer as its context. */
void bk_viewer_note(void *context, const bk_note *note);

/** The session to show and to give inputs to. */
bk_session *bk_viewer_shown(bk_viewer *viewer);

/** Whether the fight is stuck where the checker found it to be. An edit may have mended that. */
bool bk_viewer_parked(const bk_viewer *viewer);

void bk_viewer_event(bk_viewer *viewer, const SDL_Event *event);

void bk_viewer_do(bk_viewer *viewer, bk_action action);

/** Lets time pass: runs the frames that are due, and reloads a script that was saved. */
void bk_viewer_advance(bk_viewer *viewer, double seconds);

/** Opens the window, and returns when the user closes it. False, with the reason printed, if it
 * could not be shown. */
bool bk_viewer_run(bk_viewer *viewer);

/* ---- Panels ---- */

int bk_timeline_panel_height(const bk_viewer *viewer);
void bk_timeline_panel(bk_viewer *viewer, bk_area area);
void bk_inspector_panel(bk_viewer *viewer, bk_area area);

/** Errors, faults and notices, over the picture. */
void bk_message_panel(bk_viewer *viewer, bk_area area);

void bk_help_panel(bk_viewer *viewer, bk_area area);

#endif
