/* Tracks: starting, resuming, joining, cancelling and walking them. */
#ifndef BK_RUNTIME_TRACKS_H
#define BK_RUNTIME_TRACKS_H

#include "runtime/vm.h"

BK_ALWAYS_INLINE void bk_idle_track(int32_t *track) {
    track[BK_TRACK_WAKE] = BK_NEVER;
    track[BK_TRACK_PC] = 0;
    track[BK_TRACK_FRAME] = 0;
}

/** The address of an actor's named track, or 0 if it has no such track. */
BK_FOR_NATIVE uint32_t bk_find_named_track(const bk_machine *m, uint32_t actor, uint32_t index);

/** Puts an act on an idle named track, due on the frame `when`. */
void bk_begin_track(bk_machine *m, uint32_t actor, uint32_t track, uint32_t function,
                    const int32_t *args, uint32_t count, int32_t when);

/** Cancels what a named track runs, and then begins an act on it. */
void bk_replace_track(bk_machine *m, uint32_t actor, uint32_t index, uint32_t function,
                      const int32_t *args, uint32_t count, int32_t when);

/** Runs a track until it waits or ends. */
BK_ALWAYS_INLINE bk_outcome bk_resume(bk_machine *m, uint32_t self, uint32_t track) {
    int32_t *words = m->heap + track;
    bk_outcome outcome = bk_execute(m, self, track, 0, (uint32_t)words[BK_TRACK_PC],
                                    (uint32_t)words[BK_TRACK_FRAME]);
    if (outcome != BK_WAITS && outcome != BK_CUT_OFF) bk_idle_track(words);
    return outcome;
}

/** Runs the due branches of the running track. Returns whether their group is over; if it is not,
 * and the track was not cut off, the track is set to wake with the soonest of them. */
BK_FOR_NATIVE bool bk_join(bk_machine *m, uint32_t first, uint32_t count);

/** Runs a track's pending defers, its branches' first, and leaves it idle. */
void bk_cancel(bk_machine *m, uint32_t self, uint32_t track);

/** The same for each of an actor's named tracks. */
void bk_cancel_tracks(bk_machine *m, uint32_t actor);

typedef struct bk_track_visit {
    uint32_t actor, track;
    bk_id name;                 /* of the named track that it is, or lies in */
    const bk_instruction *wait; /* what it waits on: a GROUP if it has branches */
    uint32_t depth;
} bk_track_visit;

/** Is shown a track, and gives the frame on which it is to wake. */
typedef int32_t bk_track_visitor(void *context, const bk_machine *m, const bk_track_visit *visit);

/** Shows each of an actor's running tracks, a parent before its branches. Changes nothing. */
void bk_walk_tracks(const bk_machine *m, uint32_t actor, bk_track_visitor *visitor, void *context);

/** Sets the wake of each track that has no branches to what the visitor gives. */
void bk_retime_tracks(bk_machine *m, uint32_t actor, bk_track_visitor *visitor, void *context);

/** Runs a sleeping track's defers, or its `await`'s condition, in its frame. They get a track of
 * their own, so that a `finish` among defers can find those still to run. */
bk_outcome bk_run_aside(bk_machine *m, uint32_t self, uint32_t pc, uint32_t frame);

#endif
