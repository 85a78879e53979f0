/* The keyboard and the gamepad, read as one set of numbered buttons. */
#ifndef BK_DECK_BUTTONS_H
#define BK_DECK_BUTTONS_H

#include "deck/controls.h"

/* The first button of each group, and how many a group has. */
enum {
    BK_BUTTON_MOVE = 0,
    BK_BUTTON_LOOK = 4,
    BK_BUTTON_ACTION = 8,
    BK_BUTTON_NUMBER = 15,
    BK_BUTTON_SLOW = 24,
    BK_BUTTON_SHOULDER = 25
};
enum { BK_ACTION_BUTTONS = 7, BK_NUMBER_BUTTONS = 9, BK_SHOULDER_BUTTONS = 4 };

/* The order within a group. */
enum { BK_ARROW_LEFT, BK_ARROW_RIGHT, BK_ARROW_UP, BK_ARROW_DOWN };
enum { BK_SHOULDER_L1, BK_SHOULDER_R1, BK_SHOULDER_L2, BK_SHOULDER_R2 };

/* A stick or a trigger that has moved less than this is at rest. */
#define BK_DEAD_ZONE 0.2F

typedef struct bk_button_source {
    int button;
    bk_keycode key;
    bk_pad_button pad;
} bk_button_source;

/** The usual key and pad button for a button. */
const bk_button_source *bk_source_of(int button);

/** A bit for each button that is down. A leaning stick counts as the arrows that it leans toward.
 */
uint32_t bk_buttons_down(const bk_controls *controls);

/** Where the arrows that start at `first`, or their stick, point. It is no longer than 1. */
void bk_read_direction(const bk_controls *controls, int first, float direction[2]);

#endif
