/* The public face of a session: bosskit/tools.h. */
#include <bosskit/tools.h>

#include "playback/files/load.h"
#include "playback/files/save.h"
#include "playback/session/session.h"
#include "playback/values/value_text.h"
#include "runtime/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bk_live {
    char *path;
    bk_session *session;
    bk_program *program;
    bk_program *rejected; /* the last attempt, if it failed: it may use files that are new */
    uint64_t files_stamp;
};

static bool explain(bk_live_error *error, const char *lines) {
    if (error) snprintf(error->text, sizeof error->text, "%s", lines);
    return false;
}

static bool explain_problem(bk_live_error *error, const bk_problem *problem) {
    if (error) snprintf(error->text, sizeof error->text, "bosskit: error: %s\n", problem->text);
    return false;
}

static bool explain_memory(bk_live_error *error) {
    return explain_problem(error, &(bk_problem){"out of memory"});
}

static bool explain_null(bk_live_error *error) {
    return explain_problem(error, &(bk_problem){"a pointer is null"});
}

/* A hook must not take away the world or the code that is running it. */
static bool is_in_hook(const bk_live *live) {
    return live->session && bk_const_machine_of(&live->session->fight)->busy;
}

static uint64_t stamp_files(const bk_live *live) {
    uint64_t stamp = bk_stamp_file(0, live->path);
    if (live->program) stamp = bk_stamp_sources(stamp, live->program);
    return live->rejected ? bk_stamp_sources(stamp, live->rejected) : stamp;
}

static void keep(bk_program **place, bk_program *program) {
    if (*place) bk_free_program(*place);
    *place = program;
}

static bk_program *compile(bk_live *live, bk_live_error *error) {
    bk_program *program = bk_compile_file(live->path);
    bool compiled = program && program->image;
    keep(&live->rejected, compiled ? NULL : program);
    if (compiled) return program;
    if (program && program->sources.diagnostics)
        explain(error, program->sources.diagnostics);
    else
        explain_memory(error);
    return NULL;
}

static bool start(bk_live *live, const char *path, const bk_def *def, bk_live_error *error) {
    live->path = strdup(path);
    if (!live->path) return explain_memory(error);
    live->program = compile(live, error);
    if (!live->program) return false;
    live->files_stamp = stamp_files(live);
    bk_session_def session = {.seed = def->seed,
                              .no_stand_ins = !def->stand_ins,
                              .looks = def->looks,
                              .seeks = true,
                              .kernel = def->kernel,
                              .hooks = def->hooks};
    bk_problem problem;
    live->session = bk_session_open(live->program, &session, &problem);
    return live->session || explain_problem(error, &problem);
}

bk_live *bk_live_open(const char *path, const bk_def *def, bk_live_error *error) {
    static const bk_def defaults;
    bk_live *live = path ? calloc(1, sizeof *live) : NULL;
    if (!live) (path ? explain_memory : explain_null)(error);
    if (live && start(live, path, def ? def : &defaults, error)) return live;
    bk_live_close(live);
    return NULL;
}

void bk_live_close(bk_live *live) {
    if (!live || is_in_hook(live)) return;
    bk_session_close(live->session);
    keep(&live->program, NULL);
    keep(&live->rejected, NULL);
    free(live->path);
    free(live);
}

bk_fight *bk_live_fight(bk_live *live) {
    return live ? &live->session->fight : NULL;
}

bk_status bk_live_step(bk_live *live) {
    if (live && is_in_hook(live)) return BK_ERROR_BUSY;
    return live ? bk_session_step(live->session) : BK_ERROR_NULL;
}

bk_status bk_live_start_bot(bk_live *live, bk_id bot) {
    return live ? bk_session_start_bot(live->session, bot) : BK_ERROR_NULL;
}

/* The game has lived through these frames once, and must not react to them again. */
static void end_silence(bk_session *session, bk_hooks hooks) {
    for (bk_event event; bk_next_event(&session->fight, &event);) continue;
    session->hooks = hooks;
}

static bk_hooks begin_silence(bk_session *session) {
    bk_hooks hooks = session->hooks;
    session->hooks.observe = NULL;
    return hooks;
}

bk_status bk_live_rewind(bk_live *live, uint32_t frame) {
    if (!live) return BK_ERROR_NULL;
    if (is_in_hook(live)) return BK_ERROR_BUSY;
    if (frame > live->session->frame) return BK_ERROR_OUT_OF_RANGE;
    bk_hooks hooks = begin_silence(live->session);
    bk_status status = bk_session_rewind(live->session, frame);
    end_silence(live->session, hooks);
    return status;
}

bool bk_live_changed(const bk_live *live) {
    return live && stamp_files(live) != live->files_stamp;
}

static bool change_program(bk_live *live, bk_program *program, bk_live_error *error) {
    bk_session *session = live->session;
    bk_problem problem;
    bk_hooks hooks = begin_silence(session);
    if (!bk_session_reload(session, program, NULL, 0, &problem)) {
        session->hooks = hooks;
        keep(&live->rejected, program);
        return explain_problem(error, &problem);
    }
    /* An earlier edit may have ended the fight before the frame that the game has come to. */
    bk_session_seek(session, session->replay.frames);
    end_silence(session, hooks);
    keep(&live->program, program);
    return true;
}

bool bk_live_reload(bk_live *live, bk_live_error *error) {
    if (!live) return explain_null(error);
    if (is_in_hook(live)) return explain(error, bk_status_text(BK_ERROR_BUSY));
    bk_program *program = compile(live, error);
    bool ok = program && change_program(live, program, error);
    live->files_stamp = stamp_files(live);
    return ok;
}

bk_actor bk_live_actor(const bk_live *live, uint32_t number) {
    return live ? bk_actor_by_number(&live->session->fight, number) : BK_NO_ACTOR;
}

const void *bk_live_image(const bk_live *live, size_t *size) {
    if (size) *size = live ? live->program->image_size : 0;
    return live ? live->program->image : NULL;
}

bool bk_live_write_replay(const bk_live *live, const char *path, bk_live_error *error) {
    bk_problem problem;
    if (!live || !path) return explain_null(error);
    return bk_session_write_replay(live->session, path, &problem) ||
           explain_problem(error, &problem);
}

bool bk_live_read_save(bk_live *live, const char *path, bk_live_error *error) {
    bk_problem problem;
    if (!live || !path) return explain_null(error);
    return bk_restore_save(&live->session->fight, live->program, path, NULL, &problem) ||
           explain_problem(error, &problem);
}

bool bk_live_write_save(const bk_live *live, const char *path, bk_live_error *error) {
    bk_problem problem;
    if (!live || !path) return explain_null(error);
    return bk_store_save(&live->session->fight, live->program, path, NULL, &problem) ||
           explain_problem(error, &problem);
}
