/* Delivers a message: to its actor's handler, and then to each track that awaits it. */
#include "runtime/actors.h"
#include "runtime/host.h"
#include "runtime/tracks.h"
#include "runtime/vm.h"

typedef struct delivery {
    bk_machine *m;
    bk_id message;
    const int32_t *fields;
    bk_call_id call;
    bool woke;
} delivery;

/* Gives the message to a track if it awaits that. Returns the frame on which the track is due. */
static int32_t offer_message(void *context, const bk_machine *m, const bk_track_visit *visit) {
    delivery *post = context;
    const bk_instruction *wait = visit->wait;
    int32_t *track = m->heap + visit->track;
    if (BK_OPCODE_OF(wait) != BK_OP_AWAIT || wait->c != post->message) return track[BK_TRACK_WAKE];
    int32_t *came = m->heap + track[BK_TRACK_FRAME] + BK_OFFSET_OF(wait->a);
    if (*came || (post->call && (bk_call_id)came[-1] != post->call)) return track[BK_TRACK_WAKE];
    *came = 1;
    bk_copy_words(came + 1, post->fields, BK_N_OF(wait) - 1);
    if (BK_OPCODE_OF(wait + 1) == BK_OP_FILTER &&
        (m->halted || bk_run_aside(post->m, visit->actor, (uint32_t)track[BK_TRACK_PC] + 1,
                                   (uint32_t)track[BK_TRACK_FRAME]) != BK_ENDS)) {
        bk_zero_words(came, BK_N_OF(wait));
        return track[BK_TRACK_WAKE];
    }
    post->woke = true;
    return m->world->now;
}

void bk_deliver(bk_machine *m, uint32_t actor, bk_id message, const int32_t *fields,
                bk_call_id call) {
    const bk_symbol *symbol = &m->symbols[message];
    uint32_t handler = bk_method_of(m, actor, symbol->value);
    int32_t handle = m->heap[actor + BK_ACTOR_HANDLE];
    /* The handler may replace the track whose frame holds the fields. */
    int32_t *kept = bk_push_words(m, fields, symbol->words);
    if (!kept) return;
    if (symbol->flags & BK_IS_INPUT) bk_clear_leftovers(m, symbol, kept, symbol->words);
    for (const bk_activation *a = m->running; handler && a; a = a->outer)
        if (a->function == handler && a->self == actor) bk_raise(m, BK_FAULT_REENTERED, 0);
    if (handler && !m->halted) bk_call(m, actor, handler, kept, symbol->words, NULL);
    delivery post = {m, message, kept, call, false};
    if (!m->halted && m->heap[actor + BK_ACTOR_HANDLE] == handle)
        bk_retime_tracks(m, actor, offer_message, &post);
    m->stack_top -= symbol->words;
    if (post.woke) bk_wake(m, actor, m->world->now);
}
