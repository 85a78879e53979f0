#include "runtime/turns.h"

#include "runtime/shots.h"
#include "runtime/timers.h"

BK_OUT_OF_LINE bool bk_settle_track(bk_machine *m, bk_outcome outcome, uint32_t frame) {
    bk_activation *ran = m->running;
    if (outcome >= BK_RETURNS) outcome = bk_follow_code(m, outcome, frame);
    if (ran->release_self) bk_release(m, ran->self);
    if (outcome != BK_WAITS && outcome != BK_CUT_OFF) bk_idle_track(m->heap + ran->track);
    ran->cancelled = ran->release_self = false;
    if (!m->halted && m->heap[ran->self + BK_ACTOR_HANDLE]) return true;
    m->woke_itself = false;
    return false;
}

static int32_t delay_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    (void)context;
    int32_t wake = m->heap[visit->track + BK_TRACK_WAKE];
    return wake == BK_NEVER ? wake : wake + 1;
}

void bk_sit_out_turn(bk_machine *m, uint32_t actor) {
    m->heap[actor + BK_ACTOR_PAUSE]--;
    bk_retime_tracks(m, actor, delay_track, NULL);
    bk_hold_timers(m, actor);
}

BK_ALWAYS_INLINE int32_t run_bullet_turn(bk_machine *m, uint32_t actor) {
    if (!bk_locate_bullet(m, actor)) return BK_NEVER;
    bk_activation running;
    bk_begin_turns(m, &running);
    int32_t wake = bk_run_tracks(m, actor, m->heap + actor, m->world->now, bk_run_due_tracks);
    bk_end_turns(m);
    uint32_t track = wake == BK_NEVER && !m->halted ? bk_find_named_track(m, actor, 0) : 0;
    if (track && !m->heap[track + BK_TRACK_PC]) {
        bk_disown_bullet(m, actor);
        bk_destroy(m, actor);
    }
    return wake;
}

BK_ALWAYS_INLINE int32_t run_turn(bk_machine *m, uint32_t actor) {
    bk_activation running;
    bk_begin_turns(m, &running);
    int32_t wake = bk_run_turn(m, actor, m->heap + actor, m->world->now, bk_run_due_tracks);
    bk_end_turns(m);
    return wake;
}

/* A cosmetic actor has a budget of its own, and a fault removes it alone. */
BK_NEVER_INLINE int32_t run_look_turn(bk_machine *m, uint32_t actor) {
    bk_allowance rules = bk_begin_work(m, true);
    int32_t wake = run_turn(m, actor);
    if (m->halted) bk_destroy(m, actor);
    bk_end_work(m, &rules);
    return wake;
}

int32_t bk_take_turn(bk_machine *m, int32_t *wakes, uint32_t actor, uint32_t realm) {
    if (!actor || actor >= m->heap_limit) return BK_NEVER;
    int32_t wake = realm <= BK_REALM_RULES    ? run_turn(m, actor)
                   : realm == BK_REALM_BULLET ? run_bullet_turn(m, actor)
                                              : run_look_turn(m, actor);
    bk_note_next_turn(m, wakes, m->heap + actor, wake);
    return wake;
}
