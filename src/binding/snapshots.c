/* A bout's snapshots: the runtime's, after a mark of where the recording stood. */
#include "binding/objects.h"

#include "playback/session/session_state.h"

#include <string.h>

enum { MARK_MAGIC = 0x54554F42 };

typedef struct mark {
    uint32_t magic, frame, input_count;
} mark;

size_t bk_bout_snapshot(const bk_bout *bout, void *buffer, size_t size) {
    if (bk_admit_bout(bout) != BK_OK) return 0;
    const bk_session *session = bout->session;
    size_t needed = sizeof(mark) + bk_snapshot_size(&session->fight);
    if (!buffer || size < needed) return needed;
    mark here = {MARK_MAGIC, session->frame, (uint32_t)session->replay.input_count};
    memcpy(buffer, &here, sizeof here);
    char *world = (char *)buffer + sizeof here;
    return bk_snapshot(&session->fight, world, size - sizeof here, NULL) == BK_OK ? needed : 0;
}

/* Takes the recording and the fight back to a mark, which may be among one frame's inputs. */
static bool rewind_to(bk_session *session, mark there) {
    bk_replay *replay = &session->replay;
    if (there.frame > session->frame) return false;
    size_t first = bk_replay_inputs_before(replay, there.frame);
    if (there.input_count < first ||
        there.input_count > bk_replay_inputs_before(replay, there.frame + 1))
        return false;
    bk_replay of_frame = {0};
    bool ok = true;
    for (size_t i = first; ok && i < there.input_count; i++)
        ok = bk_replay_add_from(&of_frame, replay, i);
    /* A rewind keeps the params, even those that were set after the mark. */
    bk_replay_cut(replay, there.frame, first);
    ok = ok && bk_session_rewind(session, there.frame) <= BK_FAULTED;
    for (size_t i = 0; ok && i < of_frame.input_count; i++)
        ok = bk_replay_add_from(replay, &of_frame, i);
    bk_replay_free(&of_frame);
    if (ok) bk_session_feed(session, SIZE_MAX);
    return ok && session->frame == there.frame;
}

static void stop_recording(bk_session *session) {
    bk_session_state *state = session->state;
    state->records = state->seeks = false;
    bk_replay_cut(&session->replay, 0, 0);
    bk_keyframes_free(&state->keyframes);
    state->keyframes = (bk_keyframes){0};
    state->next_input = state->next_answer = state->next_draw = state->next_hash = 0;
    bk_session_set_hooks(session);
}

bk_status bk_bout_restore(bk_bout *bout, const void *snapshot, size_t size) {
    bk_status status = snapshot ? bk_admit_bout(bout) : BK_ERROR_NULL;
    if (status != BK_OK) return status;
    mark there;
    if (size < sizeof there) return BK_ERROR_SNAPSHOT_DAMAGED;
    memcpy(&there, snapshot, sizeof there);
    if (there.magic != MARK_MAGIC) return BK_ERROR_FOREIGN_SNAPSHOT;

    bk_session *session = bout->session;
    bk_fight *fight = &session->fight;
    const char *world = (const char *)snapshot + sizeof there;
    status = bk_restore(fight, world, size - sizeof there);
    if (status > BK_FAULTED) return status;
    if (session->state->records) {
        /* The only sure test of whether the recording leads there is to play it. */
        uint64_t hash = bk_hash(fight);
        if (!rewind_to(session, there) || bk_hash(fight) != hash) stop_recording(session);
        status = bk_restore(fight, world, size - sizeof there);
    }
    session->frame = session->reached = there.frame;
    return status;
}
