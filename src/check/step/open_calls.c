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
    bool has_ended = m->heap[(uint32_t)track[BK_TRACK_FRAME] + BK_OFFSET_OF(visit->wait->a)];
    if (has_ended || list->count++ >= BK_MAX_OPEN_CALLS) return 0;
    bk_open_call call = {visit->actor, visit->track, visit->wait->c, track[BK_TRACK_SINCE],
                         list->count - 1};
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
    if (chosen) *status = bk_choose_post(runner, calls[chosen - 1].actor, calls[chosen - 1].done);
    return chosen != 0;
}
