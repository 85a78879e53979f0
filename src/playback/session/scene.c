#include "playback/session/scene_state.h"

#include "base/decimal.h"
#include "base/path.h"
#include "playback/files/load.h"
#include "playback/session/session_state.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NESTED = 8 };

/* SceneProgress in std/scene.boss. */
enum { UNPLAYED, PLAYING, WON, LOST };

void bk_scenes_open(bk_session *session) {
    const bk_fight *fight = &session->fight;
    bk_id progress = bk_find(fight, BK_VARIABLE, "scene_progress");
    if (progress == BK_NO_ID || !session->program->symbol_types || !session->replay.stand_ins)
        return;
    const bk_sources *sources = &session->program->sources;
    if (!sources->files[session->program->symbol_positions[progress].file].standard) return;
    bk_scenes *scenes = &session->state->scenes;
    scenes->progress = progress;
    scenes->request = bk_find(fight, BK_EVENT, "play_scene");
    scenes->cancel = bk_find(fight, BK_EVENT, "play_scene.cancel");
}

bool bk_session_has_scenes(const bk_session *session) {
    return session->state->scenes.request != BK_NO_ID;
}

static void drop_last(bk_scenes *scenes) {
    bk_played_scene *scene = &scenes->played[--scenes->count];
    bk_session_close(scene->session);
    if (scene->owns_program) bk_free_program(scene->program);
}

void bk_scenes_close(bk_session *session) {
    bk_scenes *scenes = &session->state->scenes;
    while (scenes->count > 0) drop_last(scenes);
    free(scenes->played);
    bk_buffer_free(&scenes->failure);
}

/* ---- Which scene is on ---- */

static int32_t progress_of(const bk_session *session) {
    int32_t progress = UNPLAYED;
    bk_get(&session->fight, BK_NO_ACTOR, session->state->scenes.progress, &progress, 1);
    return progress;
}

static const bk_played_scene *current(const bk_session *session) {
    const bk_scenes *scenes = &session->state->scenes;
    size_t count = scenes->count;
    while (count > 0 && scenes->played[count - 1].start > session->frame) count--;
    if (count == 0) return NULL;
    const bk_played_scene *scene = &scenes->played[count - 1];
    bool on = scene->start == session->frame || progress_of(session) == PLAYING;
    return on && scene->session ? scene : NULL;
}

/* The scene that is playing, brought to the session's moment; or NULL. */
static bk_session *inner_of(const bk_session *session) {
    const bk_played_scene *scene = current(session);
    if (!scene) return NULL;
    bk_session_seek(scene->session, session->frame - scene->start);
    return scene->session;
}

bk_session *bk_session_shown(bk_session *session) {
    bk_session *inner = inner_of(session);
    return inner ? bk_session_shown(inner) : session;
}

const char *bk_scene_failure(const bk_session *session) {
    const bk_played_scene *scene = current(session);
    const bk_buffer *failure = &session->state->scenes.failure;
    if (failure->failed) return "bosskit: error: out of memory\n";
    return failure->length == 0 && scene ? bk_scene_failure(scene->session)
                                         : bk_buffer_text(failure);
}

static bool is_troubled(const bk_session *session) {
    return session->diverged_at >= 0 || bk_get_status(&session->fight) == BK_FAULTED;
}

const bk_session *bk_troubled_session(const bk_session *session) {
    const bk_scenes *scenes = &session->state->scenes;
    for (size_t i = 0; i < scenes->count; i++) {
        if (!scenes->played[i].session) continue;
        const bk_session *inner = bk_troubled_session(scenes->played[i].session);
        if (is_troubled(inner)) return inner;
    }
    return session;
}

/* ---- Starting one ---- */

static bool load_script(const bk_session *session, bk_played_scene *scene) {
    bk_scenes *scenes = &session->state->scenes;
    for (size_t i = 0; i < scenes->count; i++)
        if (scenes->played[i].script == scene->script) scene->program = scenes->played[i].program;
    if (scene->program) return true;

    const bk_sources *sources = &session->program->sources;
    const char *outer = sources->files[sources->main_file].path;
    const char *script = bk_text(&session->fight, scene->script);
    bk_buffer path = {0};
    if (!bk_is_absolute_path(script)) bk_buffer_add_bytes(&path, outer, bk_folder_length(outer));
    bk_buffer_add(&path, script);
    if (!path.failed)
        scene->program =
            bk_load_program_from(sources->file_system, bk_buffer_text(&path), &scenes->failure);
    bk_buffer_free(&path);
    scene->owns_program = scene->program != NULL;
    return scene->owns_program;
}

static const char *bot_for(const bk_session *session, const bk_program *program) {
    if (session->state->bot == BK_NO_ID) return NULL;
    const char *names[] = {bk_symbol_name(session->program, session->state->bot), "hero"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        bk_problem ignored;
        if (bk_find_symbol(program, BK_BOT, 0, "bot", names[i], &ignored)) return names[i];
    }
    return NULL;
}

/* Gathers the recording of the scene that starts now. Says whether any scene was recorded. */
static bool find_recording(const bk_session *session, bk_buffer *text) {
    const bk_replay *replay = &session->replay;
    bool any = false;
    for (size_t i = 0; i < replay->input_count; i++) {
        const bk_input *input = &replay->inputs[i];
        if (input->kind != BK_INPUT_SCENE) continue;
        any = true;
        if (input->frame == session->frame)
            bk_buffer_print(text, "%s\n", (const char *)(replay->words + input->first));
    }
    return any;
}

static const bk_session *outermost(const bk_session *session) {
    while (session->state->scenes.outer) session = session->state->scenes.outer;
    return session;
}

static void pass_note_out(void *context, const bk_note *note) {
    const bk_session *scene = context, *listener = outermost(scene);
    if (scene->frame >= scene->reached && listener->hooks.observe)
        listener->observe_scene(listener->hooks.context, scene, note);
}

static bool open_scene(bk_session *session, bk_played_scene *scene, const bk_buffer *recording,
                       bk_problem *problem) {
    const bk_session_state *state = session->state;
    bk_replay replay = {0};
    uint32_t skipped = 0;
    if (recording->failed) return bk_fail(problem, "out of memory");
    if (recording->length > 0 &&
        !bk_parse_replay(&replay, scene->program, "its part of the replay", recording->text,
                         state->scenes.lenient ? &skipped : NULL, problem))
        return false;
    /* Each scene has another seed, so that a lost fight is not lost the same way for ever. */
    bk_session_def def = {.replay = recording->length > 0 ? &replay : NULL,
                          .seed = session->replay.seed + (uint32_t)state->scenes.count,
                          .bot = bot_for(session, scene->program),
                          .fixed_random = session->replay.fixed_random,
                          .random_fraction =
                              session->replay.random_fraction / (double)BK_STEPS_PER_FRACTION,
                          .looks = state->looks,
                          .records = state->records,
                          .seeks = state->seeks,
                          .kernel = state->kernel};
    scene->session = bk_session_open(scene->program, &def, problem);
    bk_replay_free(&replay);
    if (!scene->session) return false;
    scene->session->state->scenes.outer = session;
    scene->session->state->scenes.lenient = state->scenes.lenient;
    scene->session->detailed = session->detailed;
    if (outermost(session)->observe_scene)
        scene->session->hooks = (bk_hooks){.context = scene->session, .observe = pass_note_out};
    return true;
}

static bool has_room(const bk_session *session, bk_problem *problem) {
    bk_scenes *scenes = &session->state->scenes;
    if (scenes->requests > 1 || progress_of(session) == PLAYING)
        return bk_fail(problem, "a script can play only one scene at a time");
    int depth = 1;
    for (const bk_session *outer = scenes->outer; outer; outer = outer->state->scenes.outer)
        depth++;
    if (depth > MOST_NESTED) return bk_fail(problem, "scenes are nested over %d deep", MOST_NESTED);
    return bk_reserve(&scenes->played, &scenes->capacity, scenes->count + 1,
                      sizeof *scenes->played) ||
           bk_fail(problem, "out of memory");
}

static void forget_previous(const bk_session *session) {
    bk_scenes *scenes = &session->state->scenes;
    if (session->state->records || scenes->count == 0) return;
    bk_session **previous = &scenes->played[scenes->count - 1].session;
    if (is_troubled(bk_troubled_session(*previous))) return;
    bk_session_close(*previous);
    *previous = NULL;
}

static void start_scene(bk_session *session, const bk_buffer *recording) {
    bk_scenes *scenes = &session->state->scenes;
    bk_played_scene scene = {.start = session->frame, .script = scenes->wanted};
    bk_problem problem = {"its script does not build"};
    if (has_room(session, &problem) && load_script(session, &scene) &&
        open_scene(session, &scene, recording, &problem)) {
        forget_previous(session);
        scenes->played[scenes->count++] = scene;
        return;
    }
    if (scene.owns_program) bk_free_program(scene.program);
    bk_buffer_print(&scenes->failure, "bosskit: error: cannot play the scene %s on frame %u: %s\n",
                    bk_text(&session->fight, scene.script), session->frame, problem.text);
}

/* ---- Stepping ---- */

void bk_scenes_note(bk_session *session, const bk_note *note) {
    bk_scenes *scenes = &session->state->scenes;
    if (note->kind != BK_NOTE_EVENT) return;
    if (note->id == scenes->cancel && scenes->requests > 0) scenes->requests--;
    if (note->id != scenes->request) return;
    scenes->requests++;
    scenes->wanted = note->values[0];
}

bk_status bk_scenes_status(bk_session *session) {
    const bk_scenes *scenes = &session->state->scenes;
    if (session->frame < session->reached) return BK_OK;
    if (scenes->failure.length > 0 || scenes->failure.failed) return BK_ERROR_UNSUPPORTED;
    bk_session *inner = inner_of(session);
    if (!inner) return BK_OK;
    return bk_get_status(&inner->fight) == BK_FAULTED ? BK_FAULTED : bk_scenes_status(inner);
}

/* On frames seen before, the scene is left where it is until someone looks at it. */
void bk_scenes_before_step(bk_session *session) {
    bk_session *inner = session->frame < session->reached ? NULL : inner_of(session);
    if (!inner) return;
    int32_t progress = PLAYING;
    if (bk_session_step(inner) == BK_FINISHED) {
        const char *ending = bk_symbol_name(inner->program, bk_ending(&inner->fight));
        progress = strcmp(ending, "won") == 0 ? WON : LOST;
    }
    if (!bk_session_follows(session) && progress != progress_of(session))
        bk_set(&session->fight, BK_NO_ACTOR, session->state->scenes.progress, &progress, 1);
}

void bk_scenes_after_step(bk_session *session) {
    bk_scenes *scenes = &session->state->scenes;
    bool is_new = session->frame > session->reached && bk_get_status(&session->fight) == BK_OK;
    if (scenes->requests > 0 && is_new) {
        /* A replay with no scenes in it, such as the checker's, had them left to the stand-in. */
        bk_buffer recording = {0};
        if (find_recording(session, &recording) || session->frame >= session->replay.frames)
            start_scene(session, &recording);
        bk_buffer_free(&recording);
    }
    scenes->requests = 0;
}

/* ---- Recording ---- */

void bk_scenes_cut(bk_session *session) {
    bk_scenes *scenes = &session->state->scenes;
    while (scenes->count > 0 && scenes->played[scenes->count - 1].start > session->frame)
        drop_last(scenes);
    if (session->frame < session->reached) bk_buffer_free(&scenes->failure);
    bk_session *inner = inner_of(session);
    if (inner) bk_session_cut_inward(inner);
}

static bool add_recording(bk_replay *replay, const bk_played_scene *scene) {
    bk_replay recording;
    bk_problem problem;
    if (!bk_session_recording(scene->session, &recording, &problem)) return false;
    bk_buffer text = {0};
    bk_add_replay(&text, &recording, scene->program);
    bool ok = !text.failed;
    for (const char *line = text.text; ok && *line; line += strcspn(line, "\n") + 1)
        ok = bk_replay_add_scene_line(replay, scene->start, line, strcspn(line, "\n"));
    bk_buffer_free(&text);
    bk_replay_free(&recording);
    return ok;
}

/* Lines that came with a replay stay only for the scenes that have yet to be played. */
bool bk_scenes_record(const bk_session *session, bk_replay *replay) {
    const bk_scenes *scenes = &session->state->scenes;
    if (scenes->count == 0) return true;
    bk_replay whole;
    bool ok = bk_replay_copy_frames(&whole, replay);
    size_t next = 0;
    for (size_t i = 0; ok && i <= replay->input_count; i++) {
        uint32_t frame = i < replay->input_count ? replay->inputs[i].frame : replay->frames + 1;
        while (ok && next < scenes->count && scenes->played[next].start < frame)
            ok = add_recording(&whole, &scenes->played[next++]);
        if (ok && i < replay->input_count &&
            (replay->inputs[i].kind != BK_INPUT_SCENE || frame > session->reached))
            ok = bk_replay_add_from(&whole, replay, i);
    }
    bk_replay_free(ok ? replay : &whole);
    if (ok) *replay = whole;
    return ok;
}
