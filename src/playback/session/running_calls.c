#include "playback/session/running_calls.h"

#include "runtime/fixed.h"
#include "runtime/host.h"
#include "runtime/tracks.h"

/* The AWAIT for the host's `done`, if the function of a track's pc is an extern act; else NULL. */
static const bk_instruction *await_of_host(const bk_machine *m, uint32_t resume) {
    const bk_instruction *in = m->listing + resume - 1;
    for (; in > m->listing && BK_OPCODE_OF(in) != BK_OP_FUNCTION; in--)
        if (BK_OPCODE_OF(in) == BK_OP_AWAIT) return bk_ends_call(m->symbols, in->c) ? in : NULL;
    return NULL;
}

/* The call that a track is in. A stand-in cannot call an extern, so there is at most one. */
static bool find_call_around(const bk_machine *m, const bk_track_visit *visit,
                             bk_running_call *call) {
    uint32_t resume = (uint32_t)m->heap[visit->track + BK_TRACK_PC];
    uint32_t frame = (uint32_t)m->heap[visit->track + BK_TRACK_FRAME];
    for (uint32_t inner = 0; resume; resume = (uint32_t)m->heap[inner]) {
        if (inner) frame -= m->listing[resume - 1].a;
        const bk_instruction *await = await_of_host(m, resume);
        if (!await) {
            inner = frame;
            continue;
        }
        const int32_t *came = m->heap + frame + BK_OFFSET_OF(await->a);
        uint32_t caller = (uint32_t)m->heap[frame];
        *call = (bk_running_call){.id = (bk_call_id)came[-1],
                                  .done = await->c,
                                  .site = (caller ? caller : resume) - 1,
                                  .actor = visit->actor,
                                  .track = visit->track,
                                  .frame = frame,
                                  .resume = resume,
                                  .stand_in = inner};
        return inner || (visit->wait == await && !*came);
    }
    return false;
}

typedef struct call_list {
    bk_running_call *calls;
    uint32_t count, last_frame;
} call_list;

/* A stand-in's branches are visited just after the track that holds the call. */
static int32_t list_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    call_list *list = context;
    bk_running_call call;
    if (!find_call_around(m, visit, &call) || call.frame == list->last_frame) return 0;
    list->last_frame = call.frame;
    if (list->count++ < BK_MAX_RUNNING_CALLS) list->calls[list->count - 1] = call;
    return 0;
}

uint32_t bk_list_running_calls(const bk_machine *m, uint32_t actor,
                               bk_running_call calls[BK_MAX_RUNNING_CALLS]) {
    call_list list = {calls, 0, 0};
    if (actor) bk_walk_tracks(m, actor, list_track, &list);
    return list.count;
}

bool bk_find_running_call(const bk_machine *m, uint32_t actor, bk_call_id id,
                          bk_running_call *call) {
    bk_running_call calls[BK_MAX_RUNNING_CALLS];
    uint32_t count = bk_list_running_calls(m, actor, calls);
    for (uint32_t i = 0; i < count && i < BK_MAX_RUNNING_CALLS; i++) {
        *call = calls[i];
        if (call->id == id) return true;
    }
    return false;
}

typedef struct delay {
    uint32_t frame; /* of the call */
    int32_t frames;
} delay;

static int32_t delay_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    const delay *wanted = context;
    const int32_t *track = m->heap + visit->track;
    int32_t wake = track[BK_TRACK_WAKE];
    bk_running_call call;
    if (!find_call_around(m, visit, &call) || call.frame != wanted->frame) return wake;
    /* The `until` of an actor that dozes has been due ever since it was last tested. */
    if (BK_OPCODE_OF(visit->wait) == BK_OP_POLL && wake < m->world->now) wake = m->world->now;
    /* An AWAIT that seems to have had its message is deaf to any other. */
    if (wanted->frames == BK_NEVER && BK_OPCODE_OF(visit->wait) == BK_OP_AWAIT)
        m->heap[(uint32_t)track[BK_TRACK_FRAME] + BK_OFFSET_OF(visit->wait->a)] = true;
    return wanted->frames >= BK_NEVER - wake ? BK_NEVER : wake + wanted->frames;
}

void bk_delay_call(bk_machine *m, const bk_running_call *call, int32_t frames) {
    bk_rouse(m, call->actor);
    bk_retime_tracks(m, call->actor, delay_track, &(delay){call->frame, frames});
}

void bk_cut_call(bk_machine *m, const bk_running_call *call) {
    const bk_symbol *done = &m->symbols[call->done];
    const bk_word_shape *shapes = bk_section_of(m->image, BK_SECTION_SHAPES);
    for (uint32_t i = 0; i < done->words; i++) {
        const bk_word_shape *shape = &shapes[done->shape + i % done->period];
        m->heap[call->stand_in + 1 + i] =
            shape->kind == BK_WORD_PLAIN ? bk_clamp(0, shape->low, shape->high) : 0;
    }
    bk_clear_leftovers(m, done, m->heap + call->stand_in + 1, done->words);
    int32_t *track = m->heap + call->track;
    track[BK_TRACK_PC] = (int32_t)call->resume;
    track[BK_TRACK_FRAME] = (int32_t)call->frame;
    track[BK_TRACK_WAKE] = m->world->now;
    bk_delay_call(m, call, 0); /* which tells the tracks around it that it is due */
    bk_wake(m, call->actor, m->world->now);
}
