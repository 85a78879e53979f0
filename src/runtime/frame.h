/* The steps of a frame. They are inline because they are compiled twice over: by scheduler.c, for
 * any image, and in each native fight, where the image and its tables are constants and the loops
 * over its lanes, tracks and kinds of bullet are written out. */
#ifndef BK_RUNTIME_FRAME_H
#define BK_RUNTIME_FRAME_H

#include "runtime/relay.h"
#include "runtime/timers.h"
#include "runtime/turns.h"

/** Runs a short lane of bots or of the rules, between bk_begin_turns and bk_end_turns. */
typedef void bk_lane_runner(bk_machine *m, const bk_lane_type *type, bk_lane_state *state,
                            int32_t now);

/** Runs any other lane, outside any activation. `run_relay` may be NULL. */
BK_FOR_NATIVE void bk_run_other_lane(bk_machine *m, uint32_t index, bk_relay_runner *run_relay);

/** The part of that for a lane with room for more than a block: see long_lanes.c. */
void bk_run_long_lane(bk_machine *m, uint32_t index, bk_relay_runner *run_relay);

/** Gives the due cosmetic actors their turns. */
BK_FOR_NATIVE void bk_run_look_lanes(bk_machine *m);

/** Forgets the events that the last step left. */
BK_FOR_NATIVE void bk_drop_old_events(bk_machine *m);

/** A lane of a few actors is quickest to go through one by one. Given `run_tracks`, it is a
 * bk_lane_runner, and else each actor has a whole turn of its own. */
BK_ALWAYS_INLINE void bk_run_short_lane(bk_machine *m, const bk_lane_type *type,
                                        bk_lane_state *state, int32_t now,
                                        bk_tracks_runner *run_tracks) {
    int32_t *const wakes = m->lane_words + type->offset;
    state->soonest = BK_NEVER;
    for (uint32_t place = 0; place < state->count;) {
        const int32_t *entry = wakes + place++;
        int32_t wake = *entry;
        if (wake <= now) {
            const uint32_t actor = (uint32_t)entry[type->capacity];
            m->lane_cursor = place;
            if (!run_tracks) {
                wake = bk_take_turn(m, wakes, actor, type->realm);
            } else if (BK_UNLIKELY(!actor || actor >= m->heap_limit)) {
                continue;
            } else {
                int32_t *const record = m->heap + actor;
                wake = bk_run_turn(m, actor, record, now, run_tracks);
                bk_note_next_turn(m, wakes, record, wake);
            }
            if (BK_UNLIKELY(m->halted)) return;
            place = m->lane_cursor;
        }
        if (wake < state->soonest) state->soonest = wake;
    }
}

/** Whether a lane is for a bk_lane_runner. */
BK_ALWAYS_INLINE bool bk_is_simple_lane(const bk_lane_type *type) {
    return BK_IS_SMALL || (type->realm <= BK_REALM_RULES && type->capacity <= BK_LANE_BLOCK);
}

/** Runs a lane that is due, between bk_begin_turns and bk_end_turns. The rules get a new budget
 * after the bots, so it keeps in `bots_ran` whether the last lane to run was theirs. Returns
 * whether the fight goes on. */
BK_ALWAYS_INLINE bool bk_run_lane(bk_machine *m, uint32_t index, const bk_lane_type *type,
                                  int32_t now, bool *bots_ran, bk_lane_runner *run_simple,
                                  bk_relay_runner *run_relay) {
    if (*bots_ran && type->realm != BK_REALM_BOT) m->budget = m->image->budget;
    *bots_ran = type->realm == BK_REALM_BOT;
    m->lane = index;
    if (bk_is_simple_lane(type)) {
        run_simple(m, type, &m->lanes[index], now);
    } else {
        bk_activation *running = m->running;
        bk_end_turns(m);
        bk_run_other_lane(m, index, run_relay);
        bk_begin_turns(m, running);
    }
    return !m->halted;
}

/** Calls bk_run_lane for each due lane but those of looks, while the fight goes on. Gives the last
 * `bots_ran`. */
typedef bool bk_lanes_runner(bk_machine *m, int32_t now);

/** Runs one frame of a fight that has started and goes on. */
BK_ALWAYS_INLINE void bk_run_frame_with(bk_machine *m, const bk_image *image,
                                        bk_lanes_runner *run_lanes,
                                        void (*step_bullets)(bk_machine *m)) {
    bk_world *world = m->world;
    BK_ASSERT(!m->running && !m->in_looks);
    if (BK_UNLIKELY(world->event_step_end)) bk_drop_old_events(m);
    if (BK_UNLIKELY(world->now >= BK_NEVER - 2)) {
        m->pc = m->code_count; /* no instruction is to blame */
        bk_raise(m, BK_FAULT_TOO_LONG, 0);
        return;
    }
    bk_activation running;
    bk_begin_turns(m, &running);
    const bool bots_ran = run_lanes(m, world->now);
    bk_end_turns(m);
    m->lane = BK_NO_LANE;
    if (bots_ran && m->halted) return;
    if (bots_ran) m->budget = image->budget;

    if (BK_LIKELY(!m->halted)) step_bullets(m);
    if (image->invariant && !m->halted) {
        m->pc = image->invariant + 1; /* where a fault is, if no budget is left for the call */
        bk_call(m, 0, image->invariant, NULL, 0, NULL);
    }
    if (bk_has_looks(m)) bk_run_look_lanes(m);
    world = m->world;
    world->event_step_end = world->event_end;
    world->queued_calls = 0;
    if (image->features & BK_FEATURE_TIMERS && m->holds_timers) bk_delay_held_timers(m);
    if (world->status != BK_FAULTED) world->now++;
}

#endif
