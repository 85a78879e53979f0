#include "runtime/scheduler.h"

#include "runtime/frame.h"
#include "runtime/shots.h"

void bk_run_other_lane(bk_machine *m, uint32_t index, bk_relay_runner *run_relay) {
    m->lane_cursor = 0;
    if (m->lane_types[index].capacity <= BK_LANE_BLOCK)
        bk_run_short_lane(m, &m->lane_types[index], &m->lanes[index], m->world->now, NULL);
    else if (!BK_IS_SMALL)
        bk_run_long_lane(m, index, run_relay);
}

void bk_run_look_lanes(bk_machine *m) {
    for (uint32_t index = 0; index < m->lane_count && !m->halted; index++) {
        if (m->lane_types[index].realm != BK_REALM_LOOKS || m->lanes[index].soonest > m->world->now)
            continue;
        m->lane = index;
        bk_run_other_lane(m, index, NULL);
        m->lane = BK_NO_LANE;
    }
}

void bk_drop_old_events(bk_machine *m) {
    bk_world *world = m->world;
    world->event_end -= world->event_step_end;
    bk_copy_words(m->events, m->events + world->event_step_end, world->event_end);
    world->event_next -=
        world->event_next < world->event_step_end ? world->event_next : world->event_step_end;
    world->event_step_end = 0;
}

static inline void run_any_lane(bk_machine *m, const bk_lane_type *type, bk_lane_state *state,
                                int32_t now) {
    bk_run_short_lane(m, type, state, now, bk_run_due_tracks);
}

static inline bool run_any_lanes(bk_machine *m, int32_t now) {
    const bk_lane_state *state = m->lanes;
    bool bots_ran = false;
    for (uint32_t index = 0; index < m->lane_count; index++, state++) {
        if (state->soonest > now) continue;
        const bk_lane_type *type = &m->lane_types[index];
        if (type->realm == BK_REALM_LOOKS) break;
        if (!bk_run_lane(m, index, type, now, &bots_ran, run_any_lane, NULL)) break;
    }
    return bots_ran;
}

void bk_run_frame(bk_machine *m) {
    bk_run_frame_with(m, m->image, run_any_lanes, bk_step_bullets);
}

void bk_finish(bk_machine *m, bk_id ending) {
    if (m->finishing || bk_in_looks(m)) {
        BK_ASSERT(m->running);
        /* The first ending stands; this one only stops the code that gave it. */
        bk_cancel(m, m->running->self, m->running->track);
        return;
    }
    m->finishing = true;
    for (bk_activation *a = m->running; a; a = a->outer)
        if (a->function) bk_cancel(m, a->self, a->track);
    uint32_t everyone = bk_family_of(m, BK_NO_ID);
    for (bk_realm realm = BK_REALM_RULES; realm <= BK_REALM_BULLET; realm++) {
        bk_actor_cursor cursor = {0, 0};
        for (uint32_t actor = 0; !m->halted && (actor = bk_next_of(m, realm, everyone, &cursor));)
            bk_cancel_tracks(m, actor);
    }
    m->finishing = false;
    if (m->halted) return;
    m->halted = true;
    m->world->status = BK_FINISHED;
    m->world->ending = ending;
    if (ending) bk_tell(m, BK_NOTE_FINISH, ending, BK_NO_ACTOR, NULL, 0);
}
