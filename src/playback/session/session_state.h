/* What the files of the session share. */
#ifndef BK_PLAYBACK_SESSION_SESSION_STATE_H
#define BK_PLAYBACK_SESSION_SESSION_STATE_H

#include "playback/session/keyframes.h"
#include "playback/session/scene_state.h"

/* The recording as it was before a reload that had to leave some of it out. An edit is often saved
 * half done, and the next reload may take it all again. */
typedef struct bk_unfitted {
    bk_buffer text; /* empty if there is none */
    uint32_t frames;
    size_t input_count, hash_count; /* of the session's replay, that this text stands for */
} bk_unfitted;

typedef struct bk_session_state {
    bool looks, records, seeks;
    bk_kernel kernel;
    void *memory;
    int32_t *scratch; /* room for the value of any symbol */

    /* A bot is in every snapshot and plays again after a seek, so what it did is kept apart. */
    bk_id bot;
    uint32_t bot_frame;
    bk_replay bot_doings;

    size_t next_input, next_answer, next_draw, next_hash; /* in the replay */
    bool feeding;                                         /* recorded inputs are going in */
    bool stepping;
    bool has_hosted; /* this frame leaves some extern act to the host */
    bk_keyframes keyframes;
    bk_scenes scenes;
    bk_unfitted unfitted;
} bk_session_state;

/** Whether the fight's questions are now answered from the recording. */
static inline bool bk_session_follows(const bk_session *session) {
    return session->state->feeding || session->frame < session->replay.frames;
}

/** Gives the fight the hooks that this frame needs. */
void bk_session_set_hooks(bk_session *session);

/** Makes the recorded calls of this frame that are yet to be made, but none from index `end` on. */
void bk_session_feed(bk_session *session, size_t end);

/** From within an `answer` hook: lets the extern fn's stand-in give the answer. */
void bk_session_ask_stand_in(bk_session *session, const int32_t *args, int32_t *result);

/** Drops all that was recorded after this moment, also in the session of which it is a scene. */
void bk_session_cut(bk_session *session);

/** The same, for this session and its own scenes alone. */
void bk_session_cut_inward(bk_session *session);

#endif
