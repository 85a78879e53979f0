/* Opening, stepping and seeking. */
#include "playback/session/session_state.h"

#include "base/decimal.h"
#include "playback/files/save.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Opening ---- */

static bool add_set(bk_session *session, bk_replay *sets, const char *name, const char *value,
                    bk_problem *problem) {
    const bk_program *program = session->program;
    bk_id id = bk_find_symbol(program, BK_VARIABLE, BK_IS_PARAM | BK_IS_INPUT | BK_IS_SAVED,
                              "param", name, problem);
    bk_problem ignored;
    if (id == BK_NO_ID && bk_find_symbol(program, BK_VARIABLE, 0, "variable", name, &ignored))
        return bk_fail(
            problem,
            "`%s` is a plain variable; only a param, an input or a saved variable can be set",
            name);
    if (id == BK_NO_ID) return false;
    if (bk_symbol_at(program, id)->owner && !(bk_symbol_at(program, id)->flags & BK_IS_SAVED))
        return bk_fail(problem, "`%s` belongs to an actor, so a bot or the host must set it", name);
    const bk_type *type = bk_symbol_type(program, id);
    if (!bk_parse_value(program, type, value, session->state->scratch, problem))
        return bk_fail(problem, "cannot set `%s` (%s) to `%s`: %s", name, type->name, value,
                       problem->text);
    bk_input input = {.kind = BK_INPUT_SET, .id = id, .count = type->words};
    return bk_replay_add(sets, input, session->state->scratch) || bk_fail(problem, "out of memory");
}

static bool parse_set(bk_session *session, bk_replay *sets, const char *set, bk_problem *problem) {
    const char *equals = strchr(set, '=');
    if (!equals) return bk_fail(problem, "expected NAME=VALUE, found `%s`", set);
    size_t length = (size_t)(equals - set);
    while (length > 0 && set[length - 1] == ' ') length--;
    char *name = bk_copy_text(set, length);
    bool ok = name ? add_set(session, sets, name, equals + 1, problem)
                   : bk_fail(problem, "out of memory");
    free(name);
    return ok;
}

/* How many inputs at its head set something before the fight starts. */
static size_t count_params(const bk_replay *replay) {
    size_t count = 0;
    while (count < replay->input_count && replay->inputs[count].frame == 0 &&
           replay->inputs[count].kind == BK_INPUT_SET && replay->inputs[count].actor == 0)
        count++;
    return count;
}

static bool sets_id(const bk_replay *sets, bk_id id) {
    for (size_t i = 0; i < sets->input_count; i++)
        if (sets->inputs[i].id == id) return true;
    return false;
}

static bool splice_sets(bk_replay *replay, const bk_replay *base, const bk_replay *sets) {
    size_t params = count_params(base);
    bool ok = bk_replay_copy_frames(replay, base);
    for (size_t i = 0; ok && i < sets->input_count; i++) ok = bk_replay_add_from(replay, sets, i);
    for (size_t i = 0; ok && i < base->input_count; i++)
        if (i >= params || !sets_id(sets, base->inputs[i].id))
            ok = bk_replay_add_from(replay, base, i);
    return ok;
}

static bool make_replay(bk_session *session, const bk_session_def *def, bk_problem *problem) {
    bk_replay blank = {
        .script_hash = session->program->source_hash,
        .seed = def->seed,
        .stand_ins =
            !def->no_stand_ins && !(session->program->image->features & BK_FEATURE_LOST_STAND_INS),
        .fixed_random = def->fixed_random,
        .random_fraction = (uint32_t)llround(def->random_fraction * BK_STEPS_PER_FRACTION)};
    bk_replay sets = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < def->set_count; i++)
        ok = parse_set(session, &sets, def->sets[i], problem);
    ok = ok && (splice_sets(&session->replay, def->replay ? def->replay : &blank, &sets) ||
                bk_fail(problem, "out of memory"));
    bk_replay_free(&sets);
    return ok;
}

static bool make_scratch(bk_session *session, bk_problem *problem) {
    uint32_t most = 1;
    for (bk_id id = 1; id < bk_symbol_count(session->program); id++) {
        const bk_type *type = bk_symbol_type(session->program, id);
        if (type && type->words > most) most = type->words;
    }
    session->state->scratch = malloc(most * sizeof(int32_t));
    return session->state->scratch || bk_fail(problem, "out of memory");
}

static bool make_world(bk_session *session, bk_problem *problem) {
    enum { ALIGNMENT = 64 };
    bk_session_state *state = session->state;
    bk_def def = {.image = session->program->image,
                  .image_size = session->program->image_size,
                  .seed = session->replay.seed,
                  .looks = state->looks,
                  .stand_ins = session->replay.stand_ins,
                  .kernel = state->kernel};
    def.memory_size = bk_memory_size(&def);
    char *memory = state->memory = malloc(def.memory_size + ALIGNMENT);
    if (!memory) return bk_fail(problem, "out of memory for a world of %zu bytes", def.memory_size);
    def.memory = memory + (ALIGNMENT - (uintptr_t)memory % ALIGNMENT);
    bk_status status = bk_init(&session->fight, &def);
    return status == BK_OK || bk_fail(problem, "cannot start: %s", bk_status_text(status));
}

static bool find_bot(bk_session *session, const char *name, bk_problem *problem) {
    if (!name) return true;
    session->state->bot = bk_find_symbol(session->program, BK_BOT, 0, "bot", name, problem);
    session->state->bot_frame = session->replay.frames;
    return session->state->bot != BK_NO_ID;
}

static bool offer_keyframe(bk_session *session) {
    bk_session_state *state = session->state;
    bk_keyframe keyframe = {
        .frame = session->frame, .next_input = state->next_input, .next_hash = state->next_hash};
    return bk_keyframes_offer(&state->keyframes, &session->fight, keyframe);
}

/* Readies the frame that the session has come to. What the host did after the last step that was
 * recorded has no step to wait for. */
static void arrive(bk_session *session) {
    bk_session_state *state = session->state;
    state->next_answer = state->next_draw = state->next_input;
    bk_session_set_hooks(session);
    if (session->frame == session->replay.frames) bk_session_feed(session, SIZE_MAX);
}

/* The params have gone in already, and must win over the save, so they go in once more. */
static bool restore_save(bk_session *session, const bk_session_def *def, bk_problem *problem) {
    size_t params = session->replay.input_count;
    bk_session_set_hooks(session);
    if (!bk_restore_save(&session->fight, session->program, def->save, def->save_seen, problem))
        return false;
    for (size_t i = 0; i < params; i++) {
        bk_input input = session->replay.inputs[i];
        if (!(bk_symbol_at(session->program, input.id)->flags & BK_IS_SAVED)) continue;
        memcpy(session->state->scratch, session->replay.words + input.first,
               input.count * sizeof(int32_t));
        bk_set(&session->fight, BK_NO_ACTOR, input.id, session->state->scratch, input.count);
    }
    return true;
}

static bool set_up(bk_session *session, const bk_session_def *def, bk_problem *problem) {
    if (def->save && def->replay)
        return bk_fail(problem, "a replay holds its own saved values, so it cannot take a save");
    if (!session->program->symbol_types && (def->set_count || def->save || session->state->records))
        return bk_fail(problem, "an image has no types, so this needs the script");
    if (!make_scratch(session, problem) || !make_replay(session, def, problem) ||
        !find_bot(session, def->bot, problem) || !make_world(session, problem))
        return false;
    bk_scenes_open(session);
    bk_session_feed(session, count_params(&session->replay));
    if (def->save && !restore_save(session, def, problem)) return false;
    if (session->state->records && !offer_keyframe(session))
        return bk_fail(problem, "out of memory");
    arrive(session);
    session->hooks = def->hooks;
    bk_session_set_hooks(session);
    return true;
}

bk_session *bk_session_open(const bk_program *program, const bk_session_def *def,
                            bk_problem *problem) {
    bk_session *session = malloc(sizeof *session);
    bk_session_state *state = malloc(sizeof *state);
    if (!session || !state) {
        free(session);
        free(state);
        bk_fail(problem, "out of memory");
        return NULL;
    }
    *session = (bk_session){.program = program, .diverged_at = -1, .state = state};
    *state = (bk_session_state){.looks = def->looks,
                                .records = def->records || def->seeks,
                                .seeks = def->seeks,
                                .kernel = def->kernel};
    if (set_up(session, def, problem)) return session;
    bk_session_close(session);
    return NULL;
}

void bk_session_close(bk_session *session) {
    if (!session) return;
    bk_scenes_close(session);
    bk_keyframes_free(&session->state->keyframes);
    bk_replay_free(&session->state->bot_doings);
    bk_buffer_free(&session->state->unfitted.text);
    bk_replay_free(&session->replay);
    free(session->state->memory);
    free(session->state->scratch);
    free(session->state);
    free(session);
}

/* ---- Stepping ---- */

static void note_divergence(bk_session *session) {
    if (session->diverged_at < 0) session->diverged_at = session->frame;
}

/* Checks the replay's hash of this frame, or adds one if it is due. */
static void hash_frame(bk_session *session, bool over) {
    bk_session_state *state = session->state;
    bk_replay *replay = &session->replay;
    if (over && session->frame < replay->frames) note_divergence(session);
    if (state->next_hash < replay->hash_count) {
        bk_frame_hash *recorded = &replay->hashes[state->next_hash];
        if (recorded->frame != session->frame) return;
        state->next_hash++;
        if (session->frame <= session->reached) return;
        uint64_t hash = bk_hash(&session->fight);
        if (hash != recorded->hash) note_divergence(session);
        if (session->diverged_at < 0) session->matched_at = session->frame;
        recorded->played = hash;
    } else if (state->records && (over || session->frame % BK_FRAMES_PER_HASH == 0)) {
        if (!bk_replay_add_hash(replay, session->frame, bk_hash(&session->fight)))
            session->out_of_memory = true;
        state->next_hash = replay->hash_count;
    }
}

bk_status bk_session_step(bk_session *session) {
    bk_session_state *state = session->state;
    bk_status status = bk_get_status(&session->fight);
    if (status == BK_OK) status = bk_scenes_status(session);
    if (status != BK_OK) return status;
    if (state->stepping) return BK_ERROR_BUSY;
    bk_scenes_before_step(session);
    bk_session_set_hooks(session);
    bk_session_feed(session, SIZE_MAX);
    if (state->bot != BK_NO_ID && session->frame == state->bot_frame)
        bk_start_bot(&session->fight, state->bot);
    state->stepping = true;
    status = bk_step(&session->fight);
    state->stepping = false;
    bk_machine_of(&session->fight)->world->stand_ins = session->replay.stand_ins;

    session->frame++;
    if (state->records && session->frame > session->replay.frames) {
        session->replay.frames = session->frame;
        session->replay.finding = (bk_replay_finding){0};
    }
    hash_frame(session, status != BK_OK);
    bk_scenes_after_step(session);
    if (session->frame > session->reached) session->reached = session->frame;
    if (state->seeks) offer_keyframe(session); /* without it, a seek is only slower */
    arrive(session);
    status = bk_get_status(&session->fight);
    return status == BK_OK ? bk_scenes_status(session) : status;
}

static bk_status restore(bk_session *session, const bk_keyframe *keyframe) {
    bk_status status = bk_restore(&session->fight, keyframe->snapshot, keyframe->size);
    if (status > BK_FAULTED) return status;
    session->frame = keyframe->frame;
    session->state->next_input = keyframe->next_input;
    session->state->next_hash = keyframe->next_hash;
    arrive(session);
    return BK_OK;
}

bk_status bk_session_seek(bk_session *session, uint32_t frame) {
    const bk_keyframe *keyframe = bk_keyframe_before(&session->state->keyframes, frame);
    if (!keyframe && frame < session->frame) return BK_ERROR_UNSUPPORTED;
    if (keyframe && (frame < session->frame || keyframe->frame > session->frame)) {
        bk_status status = restore(session, keyframe);
        if (status != BK_OK) return status;
    }
    bk_status status = bk_get_status(&session->fight);
    while (status == BK_OK && session->frame < frame) status = bk_session_step(session);
    return status;
}

bk_status bk_session_rewind(bk_session *session, uint32_t frame) {
    bk_replay *replay = &session->replay;
    const bk_keyframe *keyframe = bk_keyframe_before(&session->state->keyframes, frame);
    if (!keyframe) return BK_ERROR_UNSUPPORTED;
    if (session->state->stepping) return BK_ERROR_BUSY;
    bk_replay_cut(replay, frame,
                  frame ? bk_replay_inputs_before(replay, frame) : count_params(replay));
    bk_status status = restore(session, keyframe);
    if (status == BK_OK) status = bk_session_seek(session, frame);
    bk_session_cut(session);
    return status;
}

bk_status bk_session_start_bot(bk_session *session, bk_id bot) {
    if (bk_symbol_at(session->program, bot)->kind != BK_BOT) return BK_ERROR_UNKNOWN_ID;
    if (session->state->bot != BK_NO_ID) return BK_ERROR_POOL_FULL;
    session->state->bot = bot;
    session->state->bot_frame =
        session->frame > session->replay.frames ? session->frame : session->replay.frames;
    return bk_get_status(&session->fight);
}

void bk_session_cut(bk_session *session) {
    while (session->state->scenes.outer) session = session->state->scenes.outer;
    bk_session_cut_inward(session);
}

void bk_session_cut_inward(bk_session *session) {
    bk_session_state *state = session->state;
    uint32_t frame = session->frame;
    bk_scenes_cut(session);
    bk_replay_cut(&session->replay, frame, state->next_input);
    bk_replay_cut(&state->bot_doings, frame, bk_replay_inputs_before(&state->bot_doings, frame));
    bk_keyframes_cut(&state->keyframes, frame);
    if (state->bot_frame > frame) state->bot_frame = frame;
    if (state->unfitted.frames >= frame) bk_buffer_free(&state->unfitted.text);
    bk_replay_accept_hashes(&session->replay);
    session->diverged_at = -1;
    session->matched_at = 0;
    session->reached = frame;
    bk_session_set_hooks(session);
}
