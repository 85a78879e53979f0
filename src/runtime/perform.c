/* The instructions that reach other actors, other tracks or the host. */
#include "runtime/actors.h"
#include "runtime/host.h"
#include "runtime/random.h"
#include "runtime/scheduler.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

static void spawn_actor(bk_machine *m, const bk_instruction *in, int32_t *handle) {
    bk_actor actor = BK_NO_ACTOR;
    if (BK_N_OF(in) == BK_SPAWN_AS_HOST)
        bk_spawn_as_host(m, in->c, &actor);
    else
        actor = bk_handle_of(m, bk_create(m, in->c));
    if (!actor && BK_N_OF(in) == BK_SPAWN_OR_FAULT) bk_raise(m, BK_FAULT_POOL_FULL, 0);
    *handle = (int32_t)actor;
}

static void queue_event(bk_machine *m, bk_id id, bk_actor actor, int32_t *fields, uint32_t count) {
    bk_world *world = m->world;
    uint32_t role = m->symbols[id].value;
    uint32_t calls = role != BK_EVENT_PLAIN;
    if (bk_queued_words(world) + 2 + count > m->image->event_words ||
        world->event_end - world->event_step_end + 2 + count + calls > bk_event_room(m->image)) {
        bk_raise(m, BK_FAULT_EVENTS_FULL, 0);
        return;
    }
    if (role == BK_EVENT_BEGINS_CALL) {
        world->last_call = world->last_call < INT32_MAX ? world->last_call + 1 : 1;
        fields[count] = (int32_t)world->last_call;
    }
    int32_t *event = m->events + world->event_end;
    event[0] = (int32_t)id;
    event[1] = (int32_t)actor;
    bk_copy_words(event + 2, fields, count + calls);
    world->event_end += 2 + count + calls;
    world->queued_calls += calls;
    bk_note note = {BK_NOTE_EVENT, id, actor, fields, count, calls ? (bk_call_id)fields[count] : 0};
    bk_tell_note(m, &note);
}

static void ask_host(bk_machine *m, const bk_instruction *in, bk_actor actor, int32_t *io) {
    if (!m->hooks.answer) return;
    bk_zero_words(io, in->b);
    m->hooks.answer(m->hooks.context, in->c, actor, io + in->b, io);
    bk_tell(m, BK_NOTE_ANSWER, in->c, actor, io, in->b);
    if (bk_check_values(m, &m->symbols[in->c], io, in->b) != BK_OK)
        bk_raise(m, BK_FAULT_RANGE, *io);
    else
        bk_clear_leftovers(m, &m->symbols[in->c], io, in->b);
}

static void perform_on_track(bk_machine *m, const bk_instruction *in, const int32_t *a) {
    uint32_t self = m->running->self;
    uint32_t track = bk_find_named_track(m, self, in->b);
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_STOP) {
        if (track) bk_cancel(m, self, track);
    } else {
        int32_t when = m->world->now + (op == BK_OP_START_NEXT);
        bk_replace_track(m, self, in->b, in->c, a, BK_N_OF(in), when);
    }
}

void bk_perform(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b) {
    uint32_t self = m->running->self;
    uint32_t n = BK_N_OF(in);
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_SEND: {
        uint32_t actor = bk_record_of(m, (bk_actor)*b);
        if (actor) bk_deliver(m, actor, in->c, a, BK_NO_CALL);
        break;
    }
    case BK_OP_POST: bk_post_as_host(m, bk_record_of(m, (bk_actor)*b), in->c, a); break;
    case BK_OP_SPAWN: spawn_actor(m, in, a); break;
    case BK_OP_DESPAWN:
        if (n)
            bk_despawn_as_host(m, bk_record_of(m, (bk_actor)*a));
        else
            bk_destroy(m, bk_record_of(m, (bk_actor)*a));
        break;
    case BK_OP_PAUSE:
        if (n && bk_record_of(m, (bk_actor)*a))
            bk_tell(m, BK_NOTE_PAUSE, BK_NO_ID, (bk_actor)*a, b, 1);
        bk_pause_actor(m, bk_record_of(m, (bk_actor)*a), *b);
        break;
    case BK_OP_INPUT_SET: bk_tell_input(m, bk_record_of(m, (bk_actor)*a), in->c); break;
    case BK_OP_FIRE_ACT:
        if (!BK_IS_SMALL) bk_fire_act(m, b, n, in->c, a);
        break;
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: perform_on_track(m, in, a); break;
    case BK_OP_CANCEL:
        for (uint32_t i = 0; i < n; i++)
            bk_cancel(m, self, (uint32_t)(a - m->heap) + i * BK_TRACK_WORDS);
        break;
    case BK_OP_PICK:
        *a = bk_pick(m, in->c, b, n);
        if (!BK_IS_SMALL && m->tells_picks)
            bk_tell(m, BK_NOTE_PICK, (bk_id)*a + 1, bk_handle_of(m, self), b, n);
        break;
    case BK_OP_ASK: ask_host(m, in, bk_handle_of(m, self), a); break;
    case BK_OP_EMIT: queue_event(m, in->c, bk_handle_of(m, self), a, n); break;
    case BK_OP_PRINT: bk_tell(m, BK_NOTE_PRINT, in->c, bk_handle_of(m, self), a, n); break;
    case BK_OP_DRAW:
        if (m->draw_command) {
            bk_event command = {in->c, bk_handle_of(m, self), a, n};
            m->draw_command(m->draw_context, &command);
        }
        break;
    case BK_OP_FINISH: bk_finish(m, in->c); break;
    default: bk_raise(m, BK_FAULT_CORRUPT, 0); break;
    }
}
