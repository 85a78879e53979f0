/* Keyboard and gamepad to a script's inputs, by the convention in docs/viewer.md. */
#ifndef BK_VIEWER_CONTROLS_H
#define BK_VIEWER_CONTROLS_H

#include "playback/session/session.h"

#include <SDL.h>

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
    float axes[6];    /* the two sticks and the two triggers */
} bk_controls;

/** Chooses the bindings for a program. Keys that are down stay down. */
void bk_bind_controls(bk_controls *controls, const bk_program *program);

void bk_controls_event(bk_controls *controls, const SDL_Event *event);

/** Whether the player is pressing anything that is bound. */
bool bk_controls_active(const bk_controls *controls, const bk_program *program);

/** Gives the fight its inputs for the next frame. */
void bk_apply_controls(bk_controls *controls, bk_session *session);

/** From now on every input follows its key, so that none stays as a bot or a replay left it. */
void bk_claim_inputs(bk_controls *controls);

/** A binding in words: its keys, its pad buttons, and what it does. */
void bk_describe_binding(const bk_key_binding *binding, const bk_program *program, bk_buffer *keys,
                         bk_buffer *pad, bk_buffer *effect);

#endif
