/* An actor's turn, in which each of its due tracks runs. Most tracks just wait again, so that much
 * is inline, and turns.c has the rest. */
#ifndef BK_RUNTIME_TURNS_H
#define BK_RUNTIME_TURNS_H

#include "runtime/tracks.h"

/* Turns take place in an outermost activation, which many can share. Each turn sets its actor and
 * its track. */
BK_ALWAYS_INLINE void bk_begin_turns(bk_machine *m, bk_activation *running) {
    BK_ASSERT(!m->running && !m->nesting);
    running->outer = NULL;
    running->function = 0;
    running->cancelled = running->release_self = false;
    m->running = running;
    m->nesting = 1;
}

BK_ALWAYS_INLINE void bk_end_turns(bk_machine *m) {
    m->running = NULL;
    m->nesting = m->turn = 0;
}

/** After a named track, resumed in `frame`, has done more than wait. Returns whether its actor's
 * turn goes on. */
BK_FOR_NATIVE bool bk_settle_track(bk_machine *m, bk_outcome outcome, uint32_t frame);

/** Runs the due track that is so many words into the record of the actor whose turn it is. Returns
 * whether the turn goes on. */
BK_ALWAYS_INLINE bool bk_run_named_track(bk_machine *m, int32_t *record, uint32_t offset,
                                         bk_code_runner *run) {
    const int32_t *track = record + offset;
    const uint32_t pc = (uint32_t)track[BK_TRACK_PC], frame = (uint32_t)track[BK_TRACK_FRAME];
    bk_outcome outcome = BK_CUT_OFF;
    m->running->track = m->turn + offset;
    if (BK_LIKELY(pc < m->code_count && frame < m->heap_limit))
        outcome = run(m, pc, m->heap + frame, record);
    else
        bk_raise(m, BK_FAULT_CORRUPT, 0);
    return BK_LIKELY(outcome == BK_WAITS) || bk_settle_track(m, outcome, frame);
}

/** Runs each due track of the actor whose turn it is, once. Gives the soonest of their wakes, or
 * BK_NEVER if the turn cannot go on. */
typedef int32_t bk_tracks_runner(bk_machine *m, int32_t *record, int32_t now);

/** The bk_tracks_runner for any actor. */
static inline int32_t bk_run_due_tracks(bk_machine *m, int32_t *record, int32_t now) {
    const bk_actor_type *type = &m->types[bk_type_index_in(m, record)];
    const bk_track_slot *slot = m->track_slots + type->first_track;
    int32_t soonest = BK_NEVER;
    for (uint32_t left = type->track_count; left; left--, slot++) {
        const int32_t *wake = record + slot->offset + BK_TRACK_WAKE;
        if (*wake <= now && !bk_run_named_track(m, record, slot->offset, bk_runner_of(m)))
            return BK_NEVER;
        if (*wake < soonest) soonest = *wake;
    }
    return soonest;
}

/** Runs an actor's tracks until none is due, between bk_begin_turns and bk_end_turns. */
BK_ALWAYS_INLINE int32_t bk_run_tracks(bk_machine *m, uint32_t actor, int32_t *record, int32_t now,
                                       bk_tracks_runner *run_due) {
    m->turn = m->running->self = actor;
    for (;;) {
        m->woke_itself = false;
        const int32_t soonest = run_due(m, record, now);
        if (BK_LIKELY(!m->woke_itself) || !bk_spend(m)) return soonest;
    }
}

/** Makes a paused actor's tracks and timers a frame later. */
BK_FOR_NATIVE void bk_sit_out_turn(bk_machine *m, uint32_t actor);

/** The same as bk_run_tracks, for an actor that can be paused. Gives the frame of its next turn. */
BK_ALWAYS_INLINE int32_t bk_run_turn(bk_machine *m, uint32_t actor, int32_t *record, int32_t now,
                                     bk_tracks_runner *run_due) {
    if (BK_LIKELY(record[BK_ACTOR_PAUSE] <= 0)) {
        const int32_t soonest = bk_run_tracks(m, actor, record, now, run_due);
        if (BK_LIKELY(record[BK_ACTOR_PAUSE] <= 0)) return soonest;
    } else {
        bk_sit_out_turn(m, actor);
    }
    return now + 1;
}

/** Notes when the actor before the cursor has its next turn. It goes by the cursor because the last
 * turn may have packed the lane, which moves them both. */
BK_ALWAYS_INLINE void bk_note_next_turn(bk_machine *m, int32_t *wakes, const int32_t *record,
                                        int32_t wake) {
    if (record[BK_ACTOR_HANDLE] && m->lane_cursor) wakes[m->lane_cursor - 1] = wake;
}

/** Gives a whole turn, outside any activation, to the actor of a realm that is before the cursor.
 * Notes when its next one is, and gives that. */
BK_FOR_NATIVE int32_t bk_take_turn(bk_machine *m, int32_t *wakes, uint32_t actor, uint32_t realm);

#endif
