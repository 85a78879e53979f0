/* The keys that work the deck itself, where controls.h has those that go to the script. */
#ifndef BK_DECK_SHORTCUTS_H
#define BK_DECK_SHORTCUTS_H

#include "deck/keys.h"

#include <stdbool.h>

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
    BK_DO_HIT_SHAPES,
    BK_DO_TRAILS,
    BK_DO_LOOP_START,
    BK_DO_LOOP_END,
    BK_DO_NO_LOOP,
    BK_DO_MUTE,
    /* A deck leaves the rest to the viewer, whose fields they name. */
    BK_DO_RELOAD,
    BK_FIRST_WINDOW_ACTION = BK_DO_RELOAD,
    BK_DO_PANELS,
    BK_DO_HELP,
    BK_DO_QUIT,
    BK_DO_SEEK,        /* to `seek_to` */
    BK_DO_PICK_BULLET, /* the bullet at `pick_at` */
    BK_DO_SEED,        /* to the "seed=N" in `typed` */
    BK_DO_SET          /* the assignment in `typed` */
} bk_action;

typedef struct bk_shortcut {
    bk_action action;
    bk_keycode key;
    bool shifted, repeats;
    bk_pad_button pad; /* 0 for none: that button belongs to the script */
    const char *help;
} bk_shortcut;

/** Ends with BK_DO_NOTHING. */
extern const bk_shortcut bk_shortcuts[];

/** What pressing a key asks for. `repeated` is for a key that is being held. */
bk_action bk_action_of_key(bk_keycode key, bool shifted, bool repeated);

/** The same for a gamepad's button. */
bk_action bk_action_of_button(bk_pad_button button);

#endif
