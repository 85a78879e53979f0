/* `launch`: compiles the script and opens its session. */
#include "dap/adapter.h"

#include "bulletml/import.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SETS = 256 };

static bool read_once(void *context, const char *path, size_t limit, bk_text_file *file) {
    bk_dap *adapter = context;
    const json_t *known = json_object_get(adapter->file_bytes, path);
    if (known) return bk_copy_bytes(file, json_string_value(known), json_string_length(known));
    if (!bk_files_read(adapter->def.files, path, limit, file)) return false;
    json_t *bytes = json_stringn_nocheck(file->text, file->length);
    return json_object_set_new_nocheck(adapter->file_bytes, path, bytes) == 0 ||
           bk_fail_for_memory(file);
}

static bool identify(void *context, const char *path, char id[BK_FILE_ID_SIZE]) {
    return bk_files_identify(((const bk_dap *)context)->def.files, path, id);
}

static void print_line(void *adapter, const char *line) {
    bk_send_output(adapter, "stdout", line);
}

static bool compile_script(bk_dap *adapter, const char *path, bk_problem *problem) {
    bk_debugger *d = &adapter->debugger;
    adapter->file_bytes = json_object();
    adapter->first_files = (bk_files){read_once, identify, adapter};
    d->files = &adapter->first_files;
    d->path = bk_copy_text(path, strlen(path));
    d->print = print_line;
    d->context = adapter;
    bk_compile_def def = {.path = d->path, .files = d->files, .importer = bk_import_bulletml};
    d->program = d->path ? bk_compile(&def) : NULL;
    if (!d->program) return false;
    const char *warnings = d->program->sources.warnings, *errors = d->program->sources.diagnostics;
    if (warnings) bk_send_output(adapter, "stderr", warnings);
    if (errors) bk_send_output(adapter, "stderr", errors);
    return !errors || bk_fail(problem, "%.*s", (int)strcspn(errors, "\n"), errors);
}

/* `set` is {"rank": 1}, or a list of "rank=1". Gives such a list, or NULL. */
static json_t *list_sets(json_t *set) {
    if (json_is_string(set)) return json_pack("[O]", set);
    if (json_is_array(set)) return json_incref(set);
    json_t *list = !set || json_is_null(set) || json_is_object(set) ? json_array() : NULL, *value;
    const char *name;
    json_object_foreach (set, name, value) {
        char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        json_array_append_new(list, json_sprintf("%s=%s", name,
                                                 json_is_string(value) ? json_string_value(value)
                                                 : json                ? json
                                                                       : ""));
        free(json);
    }
    return list;
}

static bool read_replay(bk_debugger *d, const char *path, bk_replay *replay, bk_problem *problem) {
    bk_text_file file;
    if (!bk_files_read_text(d->files, path, BK_MAX_REPLAY_BYTES, &file))
        return bk_fail(problem, "cannot read %s: %s", path, file.problem);
    bool parsed = bk_parse_replay(replay, d->program, path, file.text, NULL, problem);
    free(file.text);
    /* What the host did after the last step must be part of a frame, to be a moment of one. */
    const bk_input *last =
        parsed && replay->input_count ? &replay->inputs[replay->input_count - 1] : NULL;
    if (last && last->frame == replay->frames) replay->frames++;
    d->replay_frames = parsed ? replay->frames : 0;
    return parsed;
}

/* An empty string, as a launch file's template has, is the same as none. */
static bool read_option(const json_t *arguments, const char *key, const char **text,
                        bk_problem *problem) {
    const json_t *member = json_object_get(arguments, key);
    *text = bk_json_text(arguments, key);
    if (member && !json_is_null(member) && !*text)
        return bk_fail(problem, "`%s` must be a string", key);
    if (*text && !**text) *text = NULL;
    return true;
}

static bool read_count(const json_t *arguments, const char *key, uint32_t *count,
                       bk_problem *problem) {
    const json_t *member = json_object_get(arguments, key);
    if (!member || json_is_null(member)) return true;
    *count = bk_json_count(arguments, key, 0);
    return *count == bk_json_count(arguments, key, 1) ||
           bk_fail(problem, "`%s` must be a whole number from 0 to %u", key, UINT32_MAX);
}

static bool open_session(bk_dap *adapter, json_t *arguments, const json_t *sets,
                         bk_problem *problem) {
    bk_debugger *d = &adapter->debugger;
    const char *texts[MOST_SETS], *replay_path;
    bk_session_def def = {.sets = texts, .looks = true, .seeks = true};
    for (; def.set_count < json_array_size(sets) && def.set_count < MOST_SETS; def.set_count++)
        if (!(texts[def.set_count] = json_string_value(json_array_get(sets, def.set_count)))) break;
    if (!sets || def.set_count < json_array_size(sets))
        return bk_fail(problem, "`set` must be like {\"rank\": 1} or [\"rank=1\"], with at most %d",
                       MOST_SETS);
    bk_replay replay = {0};
    if (!read_option(arguments, "bot", &def.bot, problem) ||
        !read_option(arguments, "replay", &replay_path, problem) ||
        !read_count(arguments, "seed", &def.seed, problem) ||
        (replay_path && !read_replay(d, replay_path, &replay, problem)))
        return false;
    adapter->has_replay = replay_path != NULL;
    if (replay_path) def.replay = &replay;
    adapter->finding = replay.finding;
    d->frame_limit = replay.frames + BK_DEFAULT_FRAMES;
    if (read_count(arguments, "frames", &d->frame_limit, problem))
        d->session = bk_session_open(d->program, &def, problem);
    if (d->frame_limit > INT32_MAX - 2) d->frame_limit = INT32_MAX - 2;
    bk_replay_free(&replay);
    return d->session != NULL;
}

json_t *bk_launch(bk_dap *adapter, json_t *arguments, bk_problem *problem) {
    const char *path = bk_json_text(arguments, "program");
    if (adapter->debugger.session) return BK_DAP_FAIL(problem, "a fight is launched already");
    if (!path || !*path) return BK_DAP_FAIL(problem, "`program` must be the path of a script");
    adapter->stops_on_entry = json_is_true(json_object_get(arguments, "stopOnEntry"));
    adapter->ignores_breakpoints = json_is_true(json_object_get(arguments, "noDebug"));
    json_t *sets = list_sets(json_object_get(arguments, "set"));
    bool is_ready = compile_script(adapter, path, problem) &&
                    open_session(adapter, arguments, sets, problem) &&
                    bk_prepare_debugger(&adapter->debugger);
    json_decref(sets);
    if (!is_ready) bk_end_launch(adapter);
    return is_ready ? json_object() : NULL;
}

void bk_end_launch(bk_dap *adapter) {
    bk_debugger *d = &adapter->debugger;
    bk_release_debugger(d);
    bk_session_close(d->session);
    bk_free_program((bk_program *)d->program);
    free(d->path);
    json_decref(adapter->file_bytes);
    d->session = NULL;
    d->program = NULL;
    d->path = NULL;
    adapter->file_bytes = NULL;
}
