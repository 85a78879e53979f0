/* What a session calls to keep its scenes in step. */
#ifndef BK_PLAYBACK_SESSION_SCENE_STATE_H
#define BK_PLAYBACK_SESSION_SCENE_STATE_H

#include "playback/session/scene.h"

typedef struct bk_played_scene {
    uint32_t start; /* the outer session's frame when this one's is 0 */
    int32_t script; /* a text of the outer script */
    bk_program *program;
    bool owns_program;
    bk_session *session; /* NULL once it is over and nothing can go back to it */
} bk_played_scene;

/* Starts out zeroed. */
typedef struct bk_scenes {
    bk_id request, cancel, progress; /* all BK_NO_ID if the session plays no scenes */
    bk_session *outer;
    uint32_t requests; /* in this step */
    int32_t wanted;
    bool lenient; /* recorded inputs that a scene no longer takes are left out */
    bk_played_scene *played;
    size_t count, capacity;
    bk_buffer failure;
} bk_scenes;

void bk_scenes_open(bk_session *session);
void bk_scenes_close(bk_session *session);
void bk_scenes_note(bk_session *session, const bk_note *note);

/** Whether the scenes let the session step: BK_FAULTED if one has faulted, and BK_ERROR_UNSUPPORTED
 * if one could not be started. */
bk_status bk_scenes_status(bk_session *session);

void bk_scenes_before_step(bk_session *session);

/** Call it once `frame` has moved on, and before `reached` has. */
void bk_scenes_after_step(bk_session *session);

/** Drops all that the scenes recorded after this moment. */
void bk_scenes_cut(bk_session *session);

/** Puts the scenes' recordings into one of the session. False if out of memory. */
bool bk_scenes_record(const bk_session *session, bk_replay *replay);

#endif
