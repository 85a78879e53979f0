/* Between a session's fight and its recording: notes become inputs, and inputs become calls. */
#include "playback/session/session_state.h"

#include "playback/session/running_calls.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/vm.h"

#include <string.h>

/* ---- Recording ---- */

static bool has_values_by_type(bk_input_kind kind) {
    return kind == BK_INPUT_SET || kind == BK_INPUT_POST || kind == BK_INPUT_ANSWER;
}

static void append(bk_session *session, bk_replay *replay, bk_input input, const int32_t *values) {
    input.frame = session->frame;
    if (!bk_replay_add(replay, input, values)) {
        session->out_of_memory = true;
        return;
    }
    const bk_type *type = bk_symbol_type(session->program, input.id);
    if (type && has_values_by_type(input.kind))
        bk_actors_to_numbers(&session->fight, type,
                             replay->words + replay->word_count - input.count);
    if (replay == &session->replay && !bk_session_follows(session))
        session->state->next_input = replay->input_count;
}

/* Initial values may read inputs, so it matters whether a set comes before the start or after. */
static bool start_is_unrecorded(const bk_session *session, const bk_replay *replay) {
    if (session->frame > 0 || !bk_const_machine_of(&session->fight)->world->started) return false;
    for (size_t i = 0; i < replay->input_count; i++)
        if (replay->inputs[i].kind != BK_INPUT_SET && replay->inputs[i].kind <= BK_INPUT_BOT)
            return false;
    return true;
}

static void record_call(bk_session *session, bk_input input, const int32_t *values) {
    bk_session_state *state = session->state;
    if (state->feeding || (state->stepping && session->frame < session->reached)) return;
    if (!state->stepping && bk_session_follows(session)) bk_session_cut(session);
    bk_replay *replay = state->stepping ? &state->bot_doings : &session->replay;
    if (input.kind == BK_INPUT_SET && start_is_unrecorded(session, replay))
        append(session, replay, (bk_input){.kind = BK_INPUT_START}, NULL);
    append(session, replay, input, values);
}

static void record(bk_session *session, const bk_note *note) {
    static const bk_input_kind kinds[] = {
        [BK_NOTE_SET] = BK_INPUT_SET,       [BK_NOTE_POST] = BK_INPUT_POST,
        [BK_NOTE_SPAWN] = BK_INPUT_SPAWN,   [BK_NOTE_DESPAWN] = BK_INPUT_DESPAWN,
        [BK_NOTE_PAUSE] = BK_INPUT_PAUSE,   [BK_NOTE_ABORT] = BK_INPUT_ABORT,
        [BK_NOTE_ANSWER] = BK_INPUT_ANSWER, [BK_NOTE_CANCEL_BULLETS] = BK_INPUT_CANCEL};
    bk_input input = {
        .kind = kinds[note->kind], .id = note->id, .count = note->count, .call = note->call};
    if (input.kind != BK_INPUT_SPAWN) input.actor = bk_actor_number(&session->fight, note->actor);
    if (input.kind != BK_INPUT_ANSWER)
        record_call(session, input, note->values);
    else if (!bk_session_follows(session))
        append(session, &session->replay, input, note->values);
}

static void choose_who_acts(bk_session *session, bk_id event);

static void on_note(void *context, const bk_note *note) {
    bk_session *session = context;
    if (session->state->has_hosted && note->kind == BK_NOTE_EVENT)
        choose_who_acts(session, note->id);
    if (session->state->records &&
        (note->kind <= BK_NOTE_ANSWER || note->kind == BK_NOTE_CANCEL_BULLETS))
        record(session, note);
    bk_scenes_note(session, note);
    if (session->hooks.observe) session->hooks.observe(session->hooks.context, note);
}

/* ---- Playing back ---- */

static const int32_t *values_of(bk_session *session, const bk_input *input) {
    const int32_t *recorded = session->replay.words + input->first;
    const bk_type *type = bk_symbol_type(session->program, input->id);
    if (!type || !has_values_by_type(input->kind) || input->count != type->words) return recorded;
    memcpy(session->state->scratch, recorded, input->count * sizeof *recorded);
    bk_actors_to_handles(&session->fight, type, session->state->scratch);
    return session->state->scratch;
}

static bk_status mishandle_call(bk_fight *fight, bk_actor actor, const bk_input *input,
                                int32_t frames) {
    bk_machine *m = bk_machine_of(fight);
    bk_running_call call;
    if (frames < 0 || !bk_find_running_call(m, bk_record_of(m, actor), input->call, &call) ||
        (input->kind != BK_INPUT_LOSE && !call.stand_in))
        return BK_ERROR_OUT_OF_RANGE;
    if (input->kind == BK_INPUT_CUT)
        bk_cut_call(m, &call);
    else
        bk_delay_call(m, &call, frames);
    return BK_OK;
}

static bk_status make_call(bk_session *session, const bk_input *input) {
    bk_fight *fight = &session->fight;
    if (input->actor != 0 && session->frame == 0) bk_start(fight);
    bk_actor actor = bk_actor_by_number(fight, input->actor);
    if (input->actor != 0 && actor == BK_NO_ACTOR) return BK_ERROR_STALE_ACTOR;
    const int32_t *values = values_of(session, input);
    switch (input->kind) {
    case BK_INPUT_SET: return bk_set(fight, actor, input->id, values, input->count);
    case BK_INPUT_POST:
        return input->call ? bk_end_call(fight, actor, input->id, input->call, values, input->count)
                           : bk_post(fight, actor, input->id, values, input->count);
    case BK_INPUT_SPAWN: return bk_spawn(fight, input->id, NULL);
    case BK_INPUT_DESPAWN: return bk_despawn(fight, actor);
    case BK_INPUT_PAUSE: return bk_pause(fight, actor, values[0]);
    case BK_INPUT_ABORT: return bk_abort(fight);
    case BK_INPUT_CANCEL:
        return bk_cancel_bullets(fight, input->id, values[0], values[1], values[2], NULL);
    case BK_INPUT_DELAY: return mishandle_call(fight, actor, input, values[0]);
    case BK_INPUT_LOSE:
    case BK_INPUT_CUT: return mishandle_call(fight, actor, input, BK_NEVER);
    case BK_INPUT_BOT: return bk_start_bot(fight, input->id);
    default: bk_start(fight); return BK_OK;
    }
}

static bool is_of_this_frame(const bk_session *session, size_t index) {
    return index < session->replay.input_count &&
           session->replay.inputs[index].frame == session->frame;
}

void bk_session_feed(bk_session *session, size_t end) {
    bk_session_state *state = session->state;
    if (!is_of_this_frame(session, state->next_input)) return;
    state->feeding = true;
    bk_session_set_hooks(session);
    while (state->next_input < end && is_of_this_frame(session, state->next_input)) {
        const bk_input *input = &session->replay.inputs[state->next_input++];
        if (input->kind > BK_INPUT_BOT) continue;
        bool refused = make_call(session, input) > BK_FAULTED;
        if (refused && session->frame >= session->reached) session->skipped++;
    }
    state->feeding = false;
    bk_session_set_hooks(session);
}

/* The next such input of this frame from `*next` on. An id of BK_NO_ID matches any. */
static const bk_input *take_input(const bk_session *session, size_t *next, bk_input wanted) {
    for (size_t i = *next; is_of_this_frame(session, i); i++) {
        const bk_input *input = &session->replay.inputs[i];
        if (input->kind != wanted.kind) continue;
        if (wanted.id != BK_NO_ID && (input->id != wanted.id || input->actor != wanted.actor))
            continue;
        *next = i + 1;
        return input;
    }
    return NULL;
}

/* An extern act emits its event just before it asks whether stand-ins play. */
static void choose_who_acts(bk_session *session, bk_id event) {
    size_t next = bk_replay_inputs_before(&session->replay, session->frame);
    bool hosted = take_input(session, &next, (bk_input){.kind = BK_INPUT_HOSTED, .id = event});
    bk_machine_of(&session->fight)->world->stand_ins = session->replay.stand_ins && !hosted;
}

/* The hook is asked every question of a frame, if the replay answers any. */
void bk_session_ask_stand_in(bk_session *session, const int32_t *args, int32_t *result) {
    bk_machine *m = bk_machine_of(&session->fight);
    bk_hooks hooks = m->hooks;
    uint32_t function = m->pc;
    while (BK_OPCODE_OF(&m->listing[function]) != BK_OP_FUNCTION) function--;
    m->hooks.answer = NULL;
    bk_call(m, m->running->self, function, args, BK_N_OF(&m->listing[function]), result);
    m->hooks = hooks;
}

/* An edited script may ask more often than the recorded one did. */
static const bk_input *latest_answer(const bk_session *session, bk_id id) {
    for (size_t i = session->state->next_input; i-- > 0;) {
        const bk_input *input = &session->replay.inputs[i];
        if (input->kind == BK_INPUT_ANSWER && input->id == id) return input;
    }
    return NULL;
}

static void on_question(void *context, bk_id id, bk_actor actor, const int32_t *args,
                        int32_t *result) {
    bk_session *session = context;
    if (!bk_session_follows(session)) {
        session->hooks.answer(session->hooks.context, id, actor, args, result);
        return;
    }
    bk_input wanted = {
        .kind = BK_INPUT_ANSWER, .id = id, .actor = bk_actor_number(&session->fight, actor)};
    const bk_input *answer = take_input(session, &session->state->next_answer, wanted);
    if (!answer) answer = latest_answer(session, id);
    if (!answer && session->replay.stand_ins) bk_session_ask_stand_in(session, args, result);
    if (!answer) return;
    memcpy(result, session->replay.words + answer->first, answer->count * sizeof *result);
    bk_actors_to_handles(&session->fight, bk_symbol_type(session->program, id), result);
}

static uint32_t result_at_fraction(const bk_random_draw *draw, uint32_t fraction) {
    if (!draw->weights) {
        uint64_t result = ((uint64_t)draw->last + 1) * fraction >> 31;
        return result > draw->last ? draw->last : (uint32_t)result;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i <= draw->last; i++)
        if (draw->weights[i] > 0) total += (uint32_t)draw->weights[i];
    uint64_t point = (total >> 31) * fraction + ((total & INT32_MAX) * fraction >> 31);
    uint32_t result = 0;
    for (uint32_t i = 0; i <= draw->last; i++) {
        if (draw->weights[i] <= 0) continue;
        result = i;
        if (point < (uint32_t)draw->weights[i]) break;
        point -= (uint32_t)draw->weights[i];
    }
    return result;
}

static void on_draw(void *context, const bk_random_draw *draw, uint32_t *result) {
    bk_session *session = context;
    if (session->replay.fixed_random)
        *result = result_at_fraction(draw, session->replay.random_fraction);
    if (bk_symbol_at(session->program, draw->stream)->value == BK_STREAM_LOOKS) return;

    bk_input input = {.kind = BK_INPUT_DRAW, .id = draw->stream, .count = 1};
    if (bk_session_follows(session)) {
        const bk_input *forced = take_input(session, &session->state->next_draw, input);
        if (!forced) return;
        uint32_t wanted = (uint32_t)session->replay.words[forced->first];
        if (wanted <= draw->last && (!draw->weights || draw->weights[wanted] > 0)) *result = wanted;
    } else if (session->hooks.decide) {
        session->hooks.decide(session->hooks.context, draw, result);
        int32_t word = (int32_t)*result;
        if (session->state->records) append(session, &session->replay, input, &word);
    }
}

static bool frame_has(const bk_session *session, size_t from, bk_input_kind kind) {
    return take_input(session, &from, (bk_input){.kind = kind}) != NULL;
}

void bk_session_set_hooks(bk_session *session) {
    bk_session_state *state = session->state;
    bool follows = bk_session_follows(session);
    bool answers = follows ? frame_has(session, state->next_answer, BK_INPUT_ANSWER)
                           : session->hooks.answer != NULL;
    bool decides = follows ? frame_has(session, state->next_draw, BK_INPUT_DRAW)
                           : session->hooks.decide != NULL;
    state->has_hosted = follows && frame_has(session, state->next_answer, BK_INPUT_HOSTED);
    bool observes = state->records || state->has_hosted || session->hooks.observe ||
                    state->scenes.request != BK_NO_ID;
    bk_machine_of(&session->fight)->tells_picks = session->detailed;
    session->fight.hooks =
        (bk_hooks){.context = session,
                   .answer = answers ? on_question : NULL,
                   .observe = observes ? on_note : NULL,
                   .decide = decides || session->replay.fixed_random ? on_draw : NULL};
}
