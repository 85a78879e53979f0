/* The work that is too slow to do between two keys: the lint, and the check. */
#include "lsp/server.h"

#include "base/path.h"
#include "check/check.h"
#include "playback/files/load.h"
#include "runtime/fixed.h"

#include <stdlib.h>
#include <string.h>

enum { CHECK_MEGABYTES = 1024 };

struct bk_lsp_job {
    char *script;
    bk_overlay overlay;
    bool searches; /* else it only lints */
    double seconds;
    uint32_t token; /* of its progress bar, or 0 */
    atomic_bool cancelled;

    bk_program *program;
    bool has_result;
    bk_check_result result;
    bk_problem problem;
};

void bk_cancel_job(bk_lsp *server, const char *script) {
    if (server->job && (!script || !strcmp(script, server->job->script)))
        server->job->cancelled = true;
}

static void free_job(bk_lsp_job *job) {
    if (job->has_result) bk_free_check_result(&job->result);
    bk_free_program(job->program);
    bk_close_overlay(&job->overlay);
    free(job->script);
    free(job);
}

static void show_progress(bk_lsp *server, const bk_lsp_job *job, json_t *value) {
    bk_notify(server, "$/progress", json_pack("{si so}", "token", (int)job->token, "value", value));
}

static void begin_progress(bk_lsp *server, bk_lsp_job *job) {
    job->token = server->requests % INT32_MAX + 1;
    bk_ask(server, "window/workDoneProgress/create", json_pack("{si}", "token", (int)job->token));
    show_progress(server, job,
                  json_pack("{ss ss so sb}", "kind", "begin", "title", "Checking", "message",
                            bk_json_message(job->script + bk_folder_length(job->script)),
                            "cancellable", true));
}

bk_lsp_job *bk_lsp_take_job(bk_lsp *server) {
    bk_edited_script *script = NULL;
    for (size_t i = 0; i < server->script_count; i++) {
        bk_edited_script *other = &server->scripts[i];
        other->wants_check &= other->analysis && other->analysis->program->image;
        /* A lint is quick, so it goes first. */
        if (other->wants_lint || (other->wants_check && !script)) script = other;
    }
    bk_lsp_job *job = script && !server->job && !server->shut_down ? calloc(1, sizeof *job) : NULL;
    if (!job) return NULL;
    job->script = bk_copy_text(script->path, strlen(script->path));
    job->searches = !script->wants_lint;
    job->seconds = server->check_seconds;
    *(job->searches ? &script->wants_check : &script->wants_lint) = false;
    if (!bk_open_overlay(&job->overlay, server, true) || !job->script) {
        free_job(job);
        return NULL;
    }
    if (job->searches && server->shows_progress) begin_progress(server, job);
    return server->job = job;
}

void bk_lsp_run_job(bk_lsp_job *job, const bk_platform *platform) {
    bk_fail(&job->problem, "the script does not build");
    if (!job->cancelled) job->program = bk_compile_file_from(&job->overlay.files, job->script);
    if (job->cancelled || !job->program || !job->program->image) return;
    bk_check_def def = {.calls = BK_DEFAULT_HOST_CALLS,
                        .bytes = (size_t)CHECK_MEGABYTES << 20,
                        .seconds = job->seconds,
                        .only_lints = !job->searches,
                        .platform = platform,
                        .interrupted = &job->cancelled};
    job->has_result = bk_check(job->program, &def, &job->result, &job->problem);
}

/* Stores the replay under a name that is the script's own. Gives its path, or NULL. */
static json_t *store_replay(const bk_lsp *server, const bk_lsp_job *job) {
    if (!server->def.store) return NULL;
    uint64_t hash = 1;
    for (const char *byte = job->script; *byte; byte++)
        hash = bk_hash_word(hash, (unsigned char)*byte);
    bk_buffer path = {0}, text = {0};
    bk_buffer_print(&path, "%s/findings/%08x.replay", server->def.cache_folder, (uint32_t)hash);
    bk_add_replay(&text, &job->result.replay, job->program);
    bool stored = !path.failed && !text.failed &&
                  server->def.store(server->def.context, path.text, text.text, text.length);
    json_t *string = stored ? json_string(path.text) : NULL;
    bk_buffer_free(&path);
    bk_buffer_free(&text);
    return string;
}

static bk_position position_of_place(const bk_sources *sources, bk_place place) {
    for (uint32_t i = 0; place.file && i < sources->file_count; i++)
        if (!strcmp(sources->files[i].path, place.file))
            return (bk_position){i, place.line, place.column};
    return (bk_position){sources->main_file, 1, 1};
}

static void add_finding(const bk_lsp *server, json_t *map, const bk_lsp_job *job) {
    const bk_check_result *result = &job->result;
    json_t *replay = store_replay(server, job);
    bk_buffer message = {0};
    bk_buffer_print(&message, "%s%s\n%s",
                    result->verdict == BK_VERDICT_SUSPECTED ? "suspected: " : "",
                    bk_buffer_text(&result->message), bk_buffer_text(&result->details));
    if (replay) bk_buffer_print(&message, "replay: %s", json_string_value(replay));
    bk_diagnostic record = {.severity = result->verdict == BK_VERDICT_FAULT ? BK_SEVERITY_ERROR
                                                                            : BK_SEVERITY_WARNING,
                            .start = position_of_place(&job->program->sources, result->location),
                            .message = bk_buffer_text(&message)};
    record.end = (bk_position){record.start.file, record.start.line, UINT32_MAX};
    json_t *diagnostic = bk_add_diagnostic(server, map, job->program, &record);
    json_object_set_new(diagnostic, "code", json_string(bk_defect_name(result->kind)));
    json_object_set_new(diagnostic, "source", json_string("bosskit check"));
    json_object_set_new(diagnostic, "data",
                        json_pack("{ss so}", "program", job->script, "replay", replay));
    bk_buffer_free(&message);
}

static void report_check(bk_lsp *server, bk_edited_script *script, const bk_lsp_job *job) {
    const bk_check_result *result = &job->result;
    bk_buffer report = {0};
    json_decref(script->checked);
    script->checked = json_object();
    if (job->has_result && result->verdict >= BK_VERDICT_SUSPECTED)
        add_finding(server, script->checked, job);
    if (job->has_result)
        bk_add_check_report(&report, result);
    else
        bk_buffer_print(&report, "cannot check %s: %s", job->script, job->problem.text);
    bk_publish(server, NULL);
    bk_log(server, bk_buffer_text(&report));
    bk_notify(server, "bosskit/checked",
              json_pack("{so ss so}", "program", bk_json_message(job->script), "verdict",
                        job->has_result ? bk_verdict_name(result->verdict) : "not-checked",
                        "report", bk_json_message(bk_buffer_text(&report))));
    if (server->refreshes_lenses) bk_ask(server, "workspace/codeLens/refresh", json_null());
    bk_buffer_free(&report);
}

static void report_lint(bk_lsp *server, bk_edited_script *script, const bk_lsp_job *job) {
    json_decref(script->linted);
    script->linted = json_object();
    for (uint32_t i = 0; job->has_result && i < job->result.warning_count; i++)
        bk_add_diagnostic(server, script->linted, job->program, &job->result.warning_records[i]);
    bk_publish(server, NULL);
}

void bk_lsp_finish_job(bk_lsp *server, bk_lsp_job *job) {
    bk_edited_script *script = job->cancelled ? NULL : bk_find_script(server, job->script);
    server->job = NULL;
    if (script) (job->searches ? report_check : report_lint)(server, script, job);
    if (job->token) show_progress(server, job, json_pack("{ss}", "kind", "end"));
    free_job(job);
}

json_t *bk_cancel_check(bk_request *request) {
    bk_lsp *server = request->server;
    for (size_t i = 0; i < server->script_count; i++) server->scripts[i].wants_check = false;
    if (server->job && server->job->searches) bk_cancel_job(server, NULL);
    return json_null();
}
