#include "check/start.h"

#include "playback/session/running_calls.h"
#include "playback/values/symbols.h"

#include <string.h>

/* When a replay last asked for a scene. */
typedef struct scene_request {
    const bk_session *session;
    bk_id event;
    uint32_t frame;
} scene_request;

static void note_request(void *context, const bk_note *note) {
    scene_request *request = context;
    if (note->kind == BK_NOTE_EVENT && note->id == request->event)
        request->frame = request->session->frame;
}

static bool play(bk_check_context *context, const bk_program *program, const bk_replay *replay,
                 scene_request *request, bk_problem *problem) {
    const bk_check_def *def = context->def;
    bk_session_def start = {
        .replay = replay, .seed = def->seed, .sets = def->sets, .set_count = def->set_count};
    bk_session_close(context->session);
    bk_session *session = context->session = bk_session_open(program, &start, problem);
    if (!session) return false;
    *request = (scene_request){session, bk_find(&session->fight, BK_EVENT, "play_scene"), 0};
    session->hooks = (bk_hooks){.context = request, .observe = note_request};
    while (session->frame < session->replay.frames && bk_session_step(session) == BK_OK) continue;
    session->hooks = (bk_hooks){0};
    if (session->diverged_at >= 0)
        return bk_fail(problem,
                       "the fight diverges from the replay by frame %u, so it would be checked "
                       "from somewhere else",
                       (uint32_t)session->diverged_at);
    return bk_get_status(&session->fight) != BK_FINISHED ||
           bk_fail(problem,
                   "the fight has ended by the end of the replay, so there is nothing to check");
}

/* The model leaves each extern act either to the host or to its stand-in, and leaves out what the
 * other would do. Finds a call that the replay has given to the other. */
static bool find_misfit(const bk_check_context *context, bk_running_call *misfit) {
    const bk_fight *fight = &context->session->fight;
    const bk_machine *m = bk_const_machine_of(fight);
    const bk_position *declared = context->code->program->symbol_positions;
    for (bk_actor actor = BK_NO_ACTOR; (actor = bk_next_actor(fight, BK_NO_ID, actor));) {
        bk_running_call calls[BK_MAX_RUNNING_CALLS];
        uint32_t count = bk_list_running_calls(m, bk_record_of(m, actor), calls);
        for (uint32_t i = 0; i < count && i < BK_MAX_RUNNING_CALLS; i++) {
            *misfit = calls[i];
            if (bk_is_hosted(context->code, declared[misfit->done]) == (misfit->stand_in != 0))
                return true;
        }
    }
    return false;
}

/* Copies a replay, but with its last scene left to the host, as a game would have it. */
static bool leave_scene_to_host(bk_replay *copy, const bk_replay *replay,
                                const scene_request *request, bk_id progress) {
    size_t first = bk_replay_inputs_before(replay, request->frame + 1);
    bk_input hosted = {.frame = request->frame, .kind = BK_INPUT_HOSTED, .id = request->event};
    bool ok = bk_replay_copy_frames(copy, replay);
    for (size_t i = 0; ok && i < first; i++) ok = bk_replay_add_from(copy, replay, i);
    ok = ok && bk_replay_add(copy, hosted, NULL);
    for (size_t i = first; ok && i < replay->input_count; i++) {
        const bk_input *input = &replay->inputs[i];
        if (input->kind != BK_INPUT_SCENE && (input->kind != BK_INPUT_SET || input->id != progress))
            ok = bk_replay_add_from(copy, replay, i);
    }
    bk_replay_cut_hashes(copy, request->frame);
    return ok;
}

bool bk_find_start(bk_check_context *context, const bk_program *program, bk_problem *problem) {
    scene_request request;
    bk_running_call call;
    if (!play(context, program, context->def->replay, &request, problem)) return false;
    context->code = bk_read_code(&context->region, program, context->session->replay.stand_ins);
    bk_id progress = bk_scene_progress_of(context->code);
    if (progress && find_misfit(context, &call) && call.stand_in) {
        bk_replay replay;
        bool ok = leave_scene_to_host(&replay, context->def->replay, &request, progress)
                      ? play(context, program, &replay, &request, problem)
                      : bk_fail(problem, "out of memory");
        bk_replay_free(&replay);
        if (!ok) return false;
    }
    if (!find_misfit(context, &call)) return true;
    const char *done = bk_symbol_name(program, call.done);
    return bk_fail(problem,
                   "the replay ends in a call of `%.*s` that it leaves to %s, but a check leaves "
                   "that act to %s",
                   (int)strcspn(done, "."), done, call.stand_in ? "the stand-in" : "the host",
                   call.stand_in ? "the host" : "its stand-in");
}
