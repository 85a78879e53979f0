/* Keyboard and gamepad to a script's inputs, by the convention in docs/guides/viewer.md. */
#ifndef BK_DECK_CONTROLS_H
#define BK_DECK_CONTROLS_H

#include "deck/keys.h"
#include "playback/session/session.h"

typedef enum bk_binding_kind {
    BK_BIND_DIRECTION, /* a vec2 no longer than 1 */
    BK_BIND_POSITION,  /* a vec2 that is moved about the field */
    BK_BIND_HELD,      /* a bool */
    BK_BIND_MESSAGE,   /* posted once a press */
    BK_BIND_SHOULDERS, /* a struct of how hard each is pressed */
    BK_BIND_NUMBERS    /* a variable, or a message's field, with a few values */
} bk_binding_kind;

typedef struct bk_key_binding {
    bk_binding_kind kind;
    bk_id id;
    int button; /* the first of its buttons */
} bk_key_binding;

enum { BK_MOST_BINDINGS = 16 };

/** Starts out zeroed. */
typedef struct bk_controls {
    bk_key_binding bindings[BK_MOST_BINDINGS];
    uint32_t binding_count;
    uint64_t held[2]; /* a bit for each key, and for each pad button */
    uint32_t pressed; /* buttons that went down since the last frame, however briefly */
    uint32_t used;    /* buttons ever pressed: other inputs keep the value that they were given */
    float axes[BK_PAD_AXES]; /* yours to set: the sticks from -1 to 1, the triggers from 0 */
} bk_controls;

/** Chooses the bindings for a program. Keys that are down stay down. */
void bk_bind_controls(bk_controls *controls, const bk_program *program);

/** A key, or a gamepad's button, went down or up. */
void bk_controls_key(bk_controls *controls, bk_keycode key, bool down);
void bk_controls_pad(bk_controls *controls, bk_pad_button button, bool down);

/** Whether the player is pressing anything that is bound. */
bool bk_controls_active(const bk_controls *controls, const bk_program *program);

/** Gives the fight its inputs for the next frame. */
void bk_apply_controls(bk_controls *controls, bk_session *session);

/** From now on every input follows its key, so that none stays as a bot or a replay left it. */
void bk_claim_inputs(bk_controls *controls);

/** A binding in words: its keys, its pad buttons, and what it does. */
void bk_describe_binding(const bk_key_binding *binding, const bk_program *program,
                         const char *(*name_key)(bk_keycode key), bk_buffer *keys, bk_buffer *pad,
                         bk_buffer *effect);

#endif
