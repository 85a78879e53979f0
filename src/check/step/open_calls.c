/* The calls of hosted extern acts that wait for the host to end them. */
#include "check/step/runner.h"

#include "runtime/tracks.h"

typedef struct listing {
    const bk_host_model *host;
    bk_open_call *calls;
    uint32_t count;
} listing;

static bool ends_hosted_act(const bk_host_model *host, bk_id message) {
    for (uint32_t i = 0; i < host->hosted_acts.count; i++)
        if (host->hosted_acts.items[i].done == message) return true;
    return false;
}

static int32_t list_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    listing *list = context;
    const int32_t *track = m->heap + visit->track;
    if (BK_OPCODE_OF(visit->wait) != BK_OP_AWAIT || !ends_hosted_act(list->host, visit->wait->c))
        return 0;
    /* The call's identity lies just before the word that says whether the message came. */
    const int32_t *came = m->heap + track[BK_TRACK_FRAME] + BK_OFFSET_OF(visit->wait->a);
    if (*came || list->count++ >= BK_MAX_OPEN_CALLS) return 0;
    bk_open_call call = {.actor = visit->actor,
                         .track = visit->track,
                         .done = visit->wait->c,
                         .call = (bk_call_id)came[-1],
                         .since = track[BK_TRACK_SINCE],
                         .place = list->count - 1};
    uint32_t at = call.place;
    for (; at && list->calls[at - 1].since > call.since; at--)
        list->calls[at] = list->calls[at - 1];
    list->calls[at] = call;
    return 0;
}

uint32_t bk_list_open_calls(const bk_runner *runner, bk_open_call calls[BK_MAX_OPEN_CALLS]) {
    const bk_machine *m = runner->machine;
    listing list = {runner->model->host, calls, 0};
    if (!list.host->hosted_acts.count || m->world->status != BK_OK) return 0;
    BK_EACH_ACTOR(m, actor) bk_walk_tracks(m, actor, list_track, &list);
    return list.count;
}

bk_open_call bk_oldest_open_call(const bk_runner *runner) {
    bk_open_call calls[BK_MAX_OPEN_CALLS];
    return bk_list_open_calls(runner, calls) ? calls[0] : (bk_open_call){0};
}

bool bk_choose_end_of_call(bk_runner *runner, bk_status *status) {
    bk_open_call calls[BK_MAX_OPEN_CALLS];
    uint32_t count = bk_list_open_calls(runner, calls);
    if (count > BK_MAX_OPEN_CALLS) {
        runner->sampled = true;
        count = BK_MAX_OPEN_CALLS;
    }
    uint32_t chosen = count ? bk_make_choice(runner, BK_CHOOSE_END_CALL, 0, count, 0) : 0;
    if (!chosen) return false;
    const bk_open_call *call = &calls[chosen - 1];
    *status = bk_end_call(&runner->fight, bk_handle_of(runner->machine, call->actor), call->done,
                          call->call, bk_choose_fields(runner, call->done),
                          runner->model->code->symbols[call->done].words);
    return true;
}
