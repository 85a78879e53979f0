/* A bout: opening, stepping, reports and reloading. */
#include "binding/objects.h"

#include "playback/observe/fault_report.h"
#include "playback/session/running_calls.h"
#include "playback/session/session_state.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/actors.h"

#include <stdlib.h>

static const char cannot_run[] = "the script has not been compiled, or has errors";

static bk_session *session_of(const bk_bout *bout) {
    return bout ? bout->session : NULL;
}

bk_status bk_admit_bout(const bk_bout *bout) {
    if (!session_of(bout)) return BK_ERROR_NULL;
    /* An answerer must not take away the world or the code that is running it. */
    return bk_const_machine_of(&bout->session->fight)->busy ? BK_ERROR_BUSY : BK_OK;
}

static void use_script(bk_bout *bout, bk_script *script) {
    atomic_fetch_add(&script->users, 1);
    bk_script_free(bout->script);
    bout->script = script;
}

bk_bout *bk_bout_open(bk_script *script, uint32_t seed, uint32_t options) {
    bk_bout *bout = calloc(1, sizeof *bout);
    if (!bout) return NULL;
    if (!bk_runnable_program(script)) {
        bk_fail(&bout->problem, cannot_run);
        return bout;
    }
    use_script(bout, script);
    bk_session_def def = {.seed = seed,
                          .no_stand_ins = !(options & BK_BOUT_STAND_INS),
                          .looks = options & BK_BOUT_LOOKS,
                          .seeks = options & BK_BOUT_RECORDS};
    bout->session = bk_session_open(script->program, &def, &bout->problem);
    return bout;
}

void bk_bout_close(bk_bout *bout) {
    if (!bout || bk_admit_bout(bout) == BK_ERROR_BUSY) return;
    bk_session_close(bout->session);
    bk_script_free(bout->script);
    bk_buffer_free(&bout->text);
    free(bout);
}

bk_fight *bk_bout_fight(bk_bout *bout) {
    return session_of(bout) ? &bout->session->fight : NULL;
}

const char *bk_bout_problem(const bk_bout *bout) {
    return bout ? bout->problem.text : "";
}

static const char *noun_for(bk_name_kind kind) {
    switch (kind) {
    case BK_VARIABLE: return "variable";
    case BK_MESSAGE: return "message";
    case BK_EVENT: return "event";
    case BK_ACTOR_KIND: return "actor";
    case BK_BULLET_KIND: return "bullet";
    case BK_EXTERN_FN: return "extern fn";
    case BK_ENDING: return "ending";
    case BK_BOT: return "bot";
    default: return "name";
    }
}

bk_id bk_bout_find(bk_bout *bout, bk_name_kind kind, const char *name) {
    if (!session_of(bout) || !name) return BK_NO_ID;
    bk_id id = bk_find(&bout->session->fight, kind, name);
    return id ? id
              : bk_find_symbol(bout->session->program, kind, 0, noun_for(kind), name,
                               &bout->problem);
}

bk_status bk_bout_step(bk_bout *bout) {
    bk_status status = bk_admit_bout(bout);
    return status == BK_OK ? bk_session_step(bout->session) : status;
}

bk_status bk_bout_start_bot(bk_bout *bout, bk_id bot) {
    bk_status status = bk_admit_bout(bout);
    return status == BK_OK ? bk_session_start_bot(bout->session, bot) : status;
}

bk_actor bk_bout_actor(const bk_bout *bout, uint32_t number) {
    return session_of(bout) ? bk_actor_by_number(&bout->session->fight, number) : BK_NO_ACTOR;
}

static void answer(void *context, bk_id id, bk_actor actor, const int32_t *arguments,
                   int32_t *result) {
    bk_bout *bout = context;
    if (!bout->answerer(bout->context, id, actor, arguments, result))
        bk_session_ask_stand_in(bout->session, arguments, result);
}

void bk_bout_set_answerer(bk_bout *bout, bk_answerer *answerer, void *context) {
    if (bk_admit_bout(bout) != BK_OK) return;
    bout->answerer = answerer;
    bout->context = context;
    bout->session->hooks = (bk_hooks){.context = bout, .answer = answerer ? answer : NULL};
    bk_session_set_hooks(bout->session);
}

/* In an act's frame, its result comes after the return address, and then its arguments. */
static bk_bout_call describe_call(const bk_machine *m, const bk_running_call *call) {
    return (bk_bout_call){.arguments = m->heap + call->frame + 1 + m->symbols[call->done].words,
                          .act = call->done - 2,
                          .actor = bk_handle_of(m, call->actor),
                          .call = call->id};
}

uint32_t bk_bout_list_calls(const bk_bout *bout, bk_bout_call *calls, uint32_t capacity) {
    if (bk_admit_bout(bout) != BK_OK) return 0;
    const bk_fight *fight = &bout->session->fight;
    const bk_machine *m = bk_const_machine_of(fight);
    uint32_t count = 0;
    for (bk_actor actor = BK_NO_ACTOR; (actor = bk_next_actor(fight, BK_NO_ID, actor));) {
        bk_running_call running[BK_MAX_RUNNING_CALLS];
        uint32_t found = bk_list_running_calls(m, bk_record_of(m, actor), running);
        for (uint32_t i = 0; i < found && i < BK_MAX_RUNNING_CALLS; i++) {
            if (running[i].stand_in) continue;
            if (calls && count < capacity) calls[count] = describe_call(m, &running[i]);
            count++;
        }
    }
    return count;
}

const char *bk_bout_fault_report(bk_bout *bout) {
    if (!session_of(bout)) return "";
    bk_fault fault = bk_get_fault(&bout->session->fight);
    bk_buffer_clear(&bout->text);
    if (fault.kind != BK_FAULT_NONE)
        bk_report_fault(&bout->text, bout->session->program, "error", fault);
    return bk_buffer_text(&bout->text);
}

const char *bk_bout_wait_report(bk_bout *bout) {
    if (bk_admit_bout(bout) != BK_OK) return "";
    bk_buffer_clear(&bout->text);
    bk_report_waits(&bout->text, bout->session->program, &bout->session->fight);
    return bk_buffer_text(&bout->text);
}

static bool has_recording(bk_bout *bout) {
    bk_status status = bk_admit_bout(bout);
    if (status == BK_ERROR_BUSY) return bk_fail(&bout->problem, "%s", bk_status_text(status));
    return status == BK_OK &&
           (bout->session->state->records ||
            bk_fail(&bout->problem, "this fight is not recorded, or was restored to a snapshot "
                                    "that its recording does not lead to"));
}

const char *bk_bout_replay(bk_bout *bout) {
    bk_replay replay;
    if (!has_recording(bout) || !bk_session_recording(bout->session, &replay, &bout->problem))
        return NULL;
    bk_buffer_clear(&bout->text);
    bk_add_replay(&bout->text, &replay, bout->session->program);
    bk_replay_free(&replay);
    if (!bout->text.failed) return bk_buffer_text(&bout->text);
    bk_fail(&bout->problem, "out of memory");
    return NULL;
}

bool bk_bout_reload(bk_bout *bout, bk_script *script) {
    if (!has_recording(bout)) return false;
    if (!bk_runnable_program(script)) return bk_fail(&bout->problem, cannot_run);
    if (!script->program->symbol_types)
        return bk_fail(&bout->problem, "an image has no types, so this needs the script");
    bk_session *session = bout->session;
    if (!bk_session_reload(session, script->program, NULL, 0, &bout->problem)) return false;
    /* An earlier edit may have ended the fight before the frame that the game has come to. */
    bk_session_seek(session, session->replay.frames);
    for (bk_event event; bk_next_event(&session->fight, &event);) continue;
    use_script(bout, script);
    return true;
}
