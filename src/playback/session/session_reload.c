/* What is made from a session's recording: a replay, a reload, and a take-over. */
#include "playback/session/session_state.h"

#include "base/file_place.h"
#include "playback/values/symbols.h"

static bool starts_a_bot(const bk_replay *replay) {
    for (size_t i = 0; i < replay->input_count; i++)
        if (replay->inputs[i].kind == BK_INPUT_BOT) return true;
    return false;
}

/* Within a frame, a bot's turn comes after the host's calls. */
static bool merge_doings(bk_replay *merged, const bk_replay *host, const bk_replay *bot) {
    bool ok = bk_replay_copy_frames(merged, host);
    size_t next = 0;
    for (size_t i = 0; ok && i <= host->input_count; i++) {
        uint32_t frame = i < host->input_count ? host->inputs[i].frame : UINT32_MAX;
        while (ok && next < bot->input_count && bot->inputs[next].frame < frame)
            ok = bk_replay_add_from(merged, bot, next++);
        if (ok && i < host->input_count && host->inputs[i].kind != BK_INPUT_BOT)
            ok = bk_replay_add_from(merged, host, i);
    }
    return ok;
}

/* For when a bot's doings are not all known, or the replay asks for a bot itself. */
static bool keep_bots(bk_replay *copy, const bk_session *session) {
    const bk_replay *host = &session->replay;
    bk_input bot = {
        .frame = session->state->bot_frame, .kind = BK_INPUT_BOT, .id = session->state->bot};
    bool wanted = bot.id != BK_NO_ID && bot.frame < host->frames;
    size_t place = bk_replay_inputs_before(host, bot.frame + 1);
    bool ok = bk_replay_copy_frames(copy, host);
    for (size_t i = 0; ok && i <= host->input_count; i++) {
        if (wanted && i == place) ok = bk_replay_add(copy, bot, NULL);
        if (ok && i < host->input_count) ok = bk_replay_add_from(copy, host, i);
    }
    return ok;
}

static bool add_last_hash(bk_replay *replay, const bk_session *session) {
    bool hashed =
        replay->hash_count && replay->hashes[replay->hash_count - 1].frame == session->frame;
    bool touched = bk_replay_inputs_before(replay, session->frame) < replay->input_count;
    if (session->frame == 0 || session->frame != replay->frames || hashed || touched) return true;
    return bk_replay_add_hash(replay, session->frame, bk_hash(&session->fight));
}

bool bk_session_recording(const bk_session *session, bk_replay *replay, bk_problem *problem) {
    bool ended = bk_get_status(&session->fight) != BK_OK && session->frame < session->replay.frames;
    bool played = ended || session->reached >= session->replay.frames;
    bool ok = played && !starts_a_bot(&session->replay)
                  ? merge_doings(replay, &session->replay, &session->state->bot_doings)
                  : keep_bots(replay, session);
    if (ended)
        bk_replay_cut(replay, session->frame, bk_replay_inputs_before(replay, session->frame));
    /* Hashes beyond what has been played may be another script's. */
    bk_replay_cut_hashes(replay, session->reached);
    bk_replay_accept_hashes(replay);
    replay->script_hash = session->program->source_hash;
    ok = ok && !session->out_of_memory && add_last_hash(replay, session);
    if (ok && bk_scenes_record(session, replay)) return true;
    bk_replay_free(replay);
    return bk_fail(problem, "out of memory for the recording");
}

bool bk_session_write_replay(const bk_session *session, const char *path, bk_problem *problem) {
    const bk_sources *sources = &session->program->sources;
    for (uint32_t i = 0; i < sources->input_count; i++)
        if (bk_same_file(sources->inputs[i].path, path))
            return bk_fail(problem, "the replay would replace %s, a file of the script", path);
    bk_replay replay;
    if (!bk_session_recording(session, &replay, problem)) return false;
    bool ok = bk_write_replay(&replay, session->program, path, problem);
    bk_replay_free(&replay);
    return ok;
}

/* Makes the session a new one on frame 0, with the same options and hooks. */
static bool restart(bk_session *session, const bk_program *program, bk_session_def def,
                    bk_problem *problem) {
    def.looks = session->state->looks;
    def.records = true;
    def.seeks = session->state->seeks;
    def.kernel = session->state->kernel;
    def.hooks = session->hooks;
    bk_session *fresh = bk_session_open(program, &def, problem);
    if (!fresh) return false;
    fresh->state->bot_frame = session->state->bot_frame;
    fresh->state->scenes.lenient = true;
    fresh->observe_scene = session->observe_scene;
    fresh->detailed = session->detailed;
    bk_session old = *session;
    *session = *fresh;
    *fresh = old;
    bk_session_close(fresh);
    bk_session_set_hooks(session);
    return true;
}

static bool can_go_back(const bk_session *session, bk_problem *problem) {
    return (session->state->records && !session->out_of_memory) ||
           bk_fail(problem, "the fight so far has not been recorded");
}

bool bk_session_take_over(bk_session *session, bk_problem *problem) {
    if (!can_go_back(session, problem)) return false;
    if (session->state->bot == BK_NO_ID && !starts_a_bot(&session->replay)) {
        bk_session_cut(session);
        return true;
    }
    /* A bot cannot be taken out of a world, so the world is made again without it. */
    uint32_t frame = session->frame;
    bk_replay replay;
    bk_replay host = session->replay, bot = session->state->bot_doings;
    bk_replay_accept_hashes(&session->replay);
    bk_replay_cut(&host, frame, session->state->next_input);
    bk_replay_cut(&bot, frame, bk_replay_inputs_before(&bot, frame));
    bk_scenes_cut(session);
    bool ok = (merge_doings(&replay, &host, &bot) && bk_scenes_record(session, &replay)) ||
              bk_fail(problem, "out of memory");
    bk_hooks hooks = session->hooks;
    ok = ok && restart(session, session->program, (bk_session_def){.replay = &replay}, problem);
    bk_replay_free(&replay);
    if (!ok) return false;
    session->hooks = (bk_hooks){0};
    bk_session_seek(session, frame);
    session->hooks = hooks;
    bk_session_set_hooks(session);
    return true;
}

/* The text goes by name, so it carries the recording from one program to another. */
static void add_recording(bk_buffer *text, const bk_session *session) {
    const bk_unfitted *unfitted = &session->state->unfitted;
    if (unfitted->text.length == 0 || session->state->scenes.count > 0) {
        bk_replay replay;
        text->failed =
            !bk_replay_copy(&replay, &session->replay) || !bk_scenes_record(session, &replay);
        bk_add_replay(text, &replay, session->program);
        bk_replay_free(&replay);
        return;
    }
    size_t last_line = unfitted->text.length - 1;
    while (unfitted->text.text[last_line - 1] != '\n') last_line--;
    bk_buffer_add_bytes(text, unfitted->text.text, last_line);
    bk_add_replay_from(text, &session->replay, session->program, unfitted->input_count,
                       unfitted->hash_count);
}

bool bk_session_reload(bk_session *session, const bk_program *program, const char *const *sets,
                       uint32_t set_count, bk_problem *problem) {
    if (!can_go_back(session, problem)) return false;
    uint32_t frame = session->frame, skipped = 0;
    bk_replay replay = {0};
    bk_session_def def = {.replay = &replay, .sets = sets, .set_count = set_count};
    if (session->state->bot != BK_NO_ID)
        def.bot = bk_symbol_name(session->program, session->state->bot);

    bk_buffer text = {0};
    add_recording(&text, session);
    bool ok = (!text.failed || bk_fail(problem, "out of memory")) &&
              bk_parse_replay(&replay, program, "the recording", text.text, &skipped, problem) &&
              restart(session, program, def, problem);
    bk_replay_free(&replay);
    if (ok && skipped)
        session->state->unfitted = (bk_unfitted){
            text, session->replay.frames, session->replay.input_count, session->replay.hash_count};
    else
        bk_buffer_free(&text);
    if (!ok) return false;
    session->skipped += skipped;
    bk_session_seek(session, frame);
    return true;
}
