/* The viewer shows a fight in a window, where a designer can play it, rewind it and edit it live.
 * `bosskit render` uses its renderer too, with no window.
 *
 * Start at bk_viewer_run in window.c, which is the main loop. Then:
 *
 *     viewer.c       gives events and time to the deck (deck/deck.h), which plays the fight
 *     *_panel.c      the panels around the picture, made of widgets.h
 *     renderer.h     a draw list to pixels, by way of gl/
 */
#ifndef BK_VIEWER_VIEWER_H
#define BK_VIEWER_VIEWER_H

#include "deck/deck.h"
#include "deck/slider.h"
#include "viewer/sound.h"
#include "viewer/widgets.h"

#include <SDL.h>

/** Its key, as this keyboard's layout names it. */
void bk_name_shortcut(const bk_shortcut *shortcut, char *name, size_t size);

typedef enum bk_drag { BK_DRAG_NONE, BK_DRAG_OVERVIEW, BK_DRAG_DETAIL, BK_DRAG_SLIDER } bk_drag;

enum { BK_FOLDS = 1021 };

/** Stands for the seed where a param's id would. */
#define BK_SEED_ID ((bk_id)-1)

typedef struct bk_viewer {
    bk_deck deck;
    bk_sound *sound; /* NULL until there is a window */
    bool quit, hides_panels, shows_help;
    double until_poll; /* seconds */
    uint32_t polls;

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

/** The viewer must not move until it is closed. The watched session's `observe` hook must be
 * bk_deck_note, with the viewer's deck as its context. */
void bk_viewer_open(bk_viewer *viewer, const bk_watched *watched);

void bk_viewer_close(bk_viewer *viewer);

/** Takes a key, a button, the pointer or typing. */
void bk_viewer_event(bk_viewer *viewer, const SDL_Event *event);

/** Carries out an action, or passes it to the deck. */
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

/** The script's keys and the viewer's, over the whole window. */
void bk_help_panel(bk_viewer *viewer, bk_area area);

#endif
