/* The C half of the browser's player: a deck, and the viewer's renderer on WebGL2. worker.mjs sends
 * it requests as JSON, and types.mjs describes the JSON that it gives back. */
#ifndef BK_WEB_PLAYER_PLAYER_H
#define BK_WEB_PLAYER_PLAYER_H

#include "base/json.h"
#include "deck/deck.h"
#include "viewer/renderer.h"

/** The most bindings of sounds, and the most events, that the page is sent with a picture. */
enum { BK_MOST_SOUNDS = 256 };

typedef struct bk_screen {
    bk_stage *stage;
    bk_renderer *renderer;
    int room[2];       /* the pixels that the last picture was fitted into */
    float canvas[2];   /* its proportions */
    json_t *sounds;    /* the Bindings that came with it */
    uint32_t left_out; /* the items that were too many to paint */
} bk_screen;

typedef struct bk_player {
    bk_program *program; /* with none, there is no session and no deck either */
    bk_session *session;
    bk_deck deck;
    json_t *opening; /* holds the strings that the deck points to */
    json_t *heard;   /* the events that are yet to make their sounds */
    bk_screen screen;
} bk_player;

/** Carries out a Request of protocol.mjs. Gives the JSON of an array that holds its answer, which
 * lasts until the next call; or NULL if out of memory. */
const char *bk_player_ask(const char *request);

/** Paints the deck's picture, as large as fits the room, on the worker's canvas. */
bool bk_paint_screen(bk_screen *screen, bk_deck *deck, bk_problem *problem);

/** How many of a list's first items can be painted without stalling the graphics card. */
uint32_t bk_affordable_items(const bk_draw_list *list);

/** Each gives the type of that name in types.mjs, or NULL if out of memory. */
json_t *bk_report_state(bk_player *player);
json_t *bk_report_script(bk_player *player);
json_t *bk_report_rows(bk_player *player);
json_t *bk_report_inspection(bk_player *player);
json_t *bk_report_params(const bk_session *session);
json_t *bk_report_place(bk_place place);

/** "NAME=VALUE" for each param that has been set. */
json_t *bk_report_sets(const bk_session *session);

/** What a browser calls a key. */
const char *bk_code_of_key(bk_keycode key);

#endif
