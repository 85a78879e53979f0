/* Asks what a game's own faults would do to a fight. Each search lets the host make one fault in a
 * play. When one does harm, it is noted and spared, and the search is made again. */
#include "check/check.h"

#include "playback/session/running_calls.h"
#include "playback/session/session_state.h"
#include "playback/values/value_text.h"

#include <string.h>

static bool is_mishap(bk_input_kind kind) {
    return bk_is_about_a_call(kind) || kind == BK_INPUT_PAUSE || kind == BK_INPUT_DESPAWN;
}

static bool locate_mishap(const bk_session *session, const bk_input *input, bk_mishap *mishap) {
    static const bk_host_fault faults[] = {[BK_INPUT_DELAY] = BK_HOST_LATE,
                                           [BK_INPUT_CUT] = BK_HOST_DOUBLED,
                                           [BK_INPUT_LOSE] = BK_HOST_LOST,
                                           [BK_INPUT_PAUSE] = BK_HOST_PAUSE,
                                           [BK_INPUT_DESPAWN] = BK_HOST_DESPAWN};
    const bk_machine *m = bk_const_machine_of(&session->fight);
    uint32_t actor = bk_record_of(m, bk_actor_by_number(&session->fight, input->actor));
    bk_running_call call;
    if (!actor || (input->call && !bk_find_running_call(m, actor, input->call, &call)))
        return false;
    mishap->fault = faults[input->kind];
    mishap->at = input->call ? bk_position_of(session->program, call.site)
                             : session->program->symbol_positions[bk_type_of(m, actor)->symbol];
    return true;
}

/* Plays a finding's replay up to the host's fault. False if it has none of its own. */
static bool find_mishap(const bk_program *program, const bk_check_def *def, const bk_replay *replay,
                        bk_mishap *mishap) {
    size_t inherited = 0, index = 0;
    for (size_t i = 0; def->replay && i < def->replay->input_count; i++)
        inherited += is_mishap(def->replay->inputs[i].kind);
    for (; index < replay->input_count; index++)
        if (is_mishap(replay->inputs[index].kind) && inherited-- == 0) break;
    if (index == replay->input_count) return false;
    bk_problem ignored;
    bk_session *session = bk_session_open(program, &(bk_session_def){.replay = replay}, &ignored);
    if (!session) return false;
    while (session->frame < replay->inputs[index].frame && bk_session_step(session) == BK_OK)
        continue;
    bk_session_feed(session, index);
    bk_start(&session->fight);
    bool found = locate_mishap(session, &replay->inputs[index], mishap);
    bk_session_close(session);
    return found;
}

/* What all the searches have come to so far. */
typedef struct trial {
    const bk_program *program;
    bk_check_def def; /* for the next search, with what is left of the limits */
    bk_mishap spared[BK_MAX_HARMS];
    bk_harm harms[BK_MAX_HARMS];
    uint64_t states;
    double seconds;
    bool spent;
} trial;

static bool search(trial *t, const bk_check_def *def, bk_check_result *result,
                   bk_problem *problem) {
    if (!bk_check(t->program, def, result, problem)) return false;
    t->states += result->states;
    t->seconds += result->seconds;
    t->spent = (t->def.states && result->states >= t->def.states) ||
               (t->def.seconds > 0 && result->seconds >= t->def.seconds) ||
               (def->interrupted && *def->interrupted);
    if (t->def.states && !t->spent) t->def.states -= result->states;
    if (t->def.seconds > 0 && !t->spent) t->def.seconds -= result->seconds;
    return true;
}

/* False if the finding owes nothing to the host's fault. */
static bool note_harm(trial *t, const bk_check_result *found) {
    bk_mishap *mishap = &t->spared[t->def.spared_count];
    if (!find_mishap(t->program, &t->def, &found->replay, mishap)) return false;
    bk_harm *harm = &t->harms[t->def.spared_count++];
    *harm = (bk_harm){.fault = mishap->fault,
                      .place = {t->program->sources.files[mishap->at.file].path, mishap->at.line,
                                mishap->at.column},
                      .verdict = found->verdict,
                      .kind = found->kind,
                      .location = found->location};
    bk_buffer_add(&harm->message, bk_buffer_text(&found->message));
    return true;
}

/* The lint knows most about a sound host, so its warnings are the ones to keep. */
static void replace_result(bk_check_result *kept, bk_check_result *better) {
    bk_check_result old = *kept;
    *kept = *better;
    kept->warnings = old.warnings;
    kept->warning_count = old.warning_count;
    memcpy(kept->warning_records, old.warning_records, sizeof old.warning_records);
    memcpy(kept->warning_messages, old.warning_messages, sizeof old.warning_messages);
    old.warnings = better->warnings;
    old.warning_count = better->warning_count;
    memcpy(old.warning_messages, better->warning_messages, sizeof old.warning_messages);
    *better = old;
}

static bool try_faults(trial *t, bk_check_result *result, bk_verdict *others, bk_problem *problem) {
    bool sound_is_proved = result->verdict == BK_VERDICT_PROVED;
    for (bool goes_on = true; goes_on;) {
        bk_check_result next;
        if (!search(t, &t->def, &next, problem)) return false;
        bool harms = next.verdict >= BK_VERDICT_SUSPECTED;
        bool proved = next.verdict == BK_VERDICT_PROVED;
        *others = proved && sound_is_proved ? BK_VERDICT_PROVED : BK_VERDICT_NONE_FOUND;
        goes_on = harms && note_harm(t, &next) && !t->spent && t->def.spared_count < BK_MAX_HARMS;
        /* A proof in which a fault may be the way out says nothing of a sound host. */
        if (harms ? next.verdict > result->verdict
                  : !t->def.spared_count && (sound_is_proved || !proved))
            replace_result(result, &next);
        bk_free_check_result(&next);
    }
    return true;
}

bool bk_check_faulty_host(const bk_program *program, const bk_check_def *def,
                          bk_check_result *result, bk_problem *problem) {
    enum { SOUND_SHARE = 3 }; /* a sound host gets a third of each limit */
    trial t = {.program = program, .def = *def};
    bk_check_def sound = *def;
    t.def.spared = t.spared;
    t.def.spared_count = sound.host_faults = 0;
    sound.seconds /= SOUND_SHARE;
    sound.states = (sound.states + SOUND_SHARE - 1) / SOUND_SHARE;
    if (!search(&t, &sound, result, problem)) return false;
    if (result->verdict >= BK_VERDICT_SUSPECTED) return true;
    bk_verdict others = BK_VERDICT_NONE_FOUND;
    bool done = try_faults(&t, result, &others, problem);
    memcpy(result->harms, t.harms, sizeof t.harms);
    result->harm_count = t.def.spared_count;
    result->other_mishaps = others;
    result->states = t.states;
    result->seconds = t.seconds;
    if (!done) bk_free_check_result(result);
    return done;
}
