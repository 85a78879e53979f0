/* Snapshots taken as a fight goes on, so that a seek has few frames to run again. */
#ifndef BK_PLAYBACK_SESSION_KEYFRAMES_H
#define BK_PLAYBACK_SESSION_KEYFRAMES_H

#include <bosskit/bosskit.h>

typedef struct bk_keyframe {
    uint32_t frame;
    size_t next_input, next_hash; /* where the replay had got to */
    void *snapshot;
    size_t size;
} bk_keyframe;

/** Starts out zeroed. Past a limit on memory, every other keyframe is dropped. */
typedef struct bk_keyframes {
    bk_keyframe *items; /* in order of frame */
    size_t count, capacity;
    size_t bytes;
    uint32_t thinnings;
} bk_keyframes;

/** Takes a snapshot for `keyframe` if one is due on its frame. False if out of memory. */
bool bk_keyframes_offer(bk_keyframes *keyframes, const bk_fight *fight, bk_keyframe keyframe);

/** The last one at or before a frame, or NULL. */
const bk_keyframe *bk_keyframe_before(const bk_keyframes *keyframes, uint32_t frame);

/** Drops those after a frame. */
void bk_keyframes_cut(bk_keyframes *keyframes, uint32_t frame);

void bk_keyframes_free(bk_keyframes *keyframes);

#endif
