#include "runtime/perform.h"

#include "runtime/actors.h"
#include "runtime/host.h"
#include "runtime/random.h"
#include "runtime/scheduler.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

/* NOLINTBEGIN(readability-non-const-parameter): all performers have one signature */

BK_INLINE_FOR_SPEED bk_actor own_handle(const bk_machine *m) {
    return bk_handle_of(m, m->running->self);
}

/* ---- Actors ---- */

void bk_perform_send(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    uint32_t actor = bk_record_of(m, (bk_actor)*b);
    if (actor) bk_deliver(m, actor, in->c, a, BK_NO_CALL);
}

void bk_perform_post(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    bk_post_as_host(m, bk_record_of(m, (bk_actor)*b), in->c, a);
}

void bk_perform_spawn(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    bk_actor actor = bk_handle_of(m, bk_create(m, in->c));
    if (!actor && BK_N_OF(in) == BK_SPAWN_OR_FAULT) bk_raise(m, BK_FAULT_POOL_FULL, 0);
    *a = (int32_t)actor;
}

void bk_perform_host_spawn(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    bk_actor actor = BK_NO_ACTOR;
    bk_spawn_as_host(m, in->c, &actor);
    *a = (int32_t)actor;
}

void bk_perform_despawn(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    uint32_t actor = bk_record_of(m, (bk_actor)*a);
    if (BK_N_OF(in))
        bk_despawn_as_host(m, actor);
    else
        bk_destroy(m, actor);
}

void bk_perform_pause(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    uint32_t actor = bk_record_of(m, (bk_actor)*a);
    if (BK_N_OF(in) && actor) bk_tell(m, BK_NOTE_PAUSE, BK_NO_ID, (bk_actor)*a, b, 1);
    bk_pause_actor(m, actor, *b);
}

void bk_perform_input_set(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    bk_tell_input(m, bk_record_of(m, (bk_actor)*a), in->c);
}

void bk_perform_fire_act(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    if (!BK_IS_SMALL) bk_fire_act(m, b, BK_N_OF(in), in->c, a);
}

/* ---- Tracks ---- */

void bk_perform_start(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    int32_t when = m->world->now + (BK_OPCODE_OF(in) == BK_OP_START_NEXT);
    bk_replace_track(m, m->running->self, in->b, in->c, a, BK_N_OF(in), when);
}

void bk_perform_stop(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)a, (void)b;
    uint32_t track = bk_find_named_track(m, m->running->self, in->b);
    if (track) bk_cancel(m, m->running->self, track);
}

void bk_perform_cancel(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    for (uint32_t i = 0; i < BK_N_OF(in); i++)
        bk_cancel(m, m->running->self, (uint32_t)(a - m->heap) + i * BK_TRACK_WORDS);
}

/* ---- The host, and chance ---- */

void bk_perform_pick(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    *a = bk_pick(m, in->c, b, BK_N_OF(in));
    if (!BK_IS_SMALL && m->tells_picks)
        bk_tell(m, BK_NOTE_PICK, (bk_id)*a + 1, own_handle(m), b, BK_N_OF(in));
}

void bk_perform_ask(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    if (!m->hooks.answer) return;
    const bk_actor actor = own_handle(m);
    bk_zero_words(a, in->b);
    m->hooks.answer(m->hooks.context, in->c, actor, a + in->b, a);
    bk_tell(m, BK_NOTE_ANSWER, in->c, actor, a, in->b);
    if (bk_check_values(m, &m->symbols[in->c], a, in->b) != BK_OK)
        bk_raise(m, BK_FAULT_RANGE, *a);
    else
        bk_clear_leftovers(m, &m->symbols[in->c], a, in->b);
}

void bk_perform_emit(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    bk_world *world = m->world;
    const uint32_t role = m->symbols[in->c].value, count = BK_N_OF(in);
    const uint32_t calls = role != BK_EVENT_PLAIN;
    if (bk_queued_words(world) + 2 + count > m->image->event_words ||
        world->event_end - world->event_step_end + 2 + count + calls > bk_event_room(m->image)) {
        bk_raise(m, BK_FAULT_EVENTS_FULL, 0);
        return;
    }
    if (role == BK_EVENT_BEGINS_CALL) {
        world->last_call = world->last_call < INT32_MAX ? world->last_call + 1 : 1;
        a[count] = (int32_t)world->last_call;
    }
    const bk_actor actor = own_handle(m);
    int32_t *event = m->events + world->event_end;
    world->event_end += 2 + count + calls;
    world->queued_calls += calls;
    event[0] = (int32_t)in->c;
    event[1] = (int32_t)actor;
    bk_copy_words(event + 2, a, count + calls);
    if (!m->hooks.observe) return;
    const bk_note note = {BK_NOTE_EVENT, in->c, actor, a, count, calls ? (bk_call_id)a[count] : 0};
    bk_tell_note(m, &note);
}

void bk_perform_print(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    bk_tell(m, BK_NOTE_PRINT, in->c, own_handle(m), a, BK_N_OF(in));
}

void bk_perform_draw(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)b;
    if (BK_IS_SMALL || !m->draw_command) return;
    bk_event command = {in->c, own_handle(m), a, BK_N_OF(in)};
    m->draw_command(m->draw_context, &command);
}

void bk_perform_finish(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    (void)a, (void)b;
    bk_finish(m, in->c);
}

/* NOLINTEND(readability-non-const-parameter) */
