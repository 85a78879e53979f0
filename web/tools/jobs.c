/* Check, dodge, test, import and build, with their results as client.mjs describes them. */
#include "exports.h"
#include "memory_files.h"

#include "base/json.h"
#include "base/path.h"
#include "base/system_platform.h"
#include "bulletml/import.h"
#include "check/check.h"
#include "check/report/source_names.h"
#include "dodge/dodge.h"
#include "playback/files/c_export.h"
#include "playback/files/load.h"
#include "playback/observe/fault_report.h"
#include "testing/testing.h"

#include <emscripten.h>

#include <math.h>
#include <stdio.h>

enum { CHECK_SECONDS = 20, CHECK_MEGABYTES = 1024 };

typedef struct job {
    const json_t *request;
    const char *path;
    const char **sets;
    uint32_t set_count;
    bk_program *program;
    uint32_t tests_begun;
    double shown_at;

    const char *verdict;
    bk_buffer report;
    json_t *findings, *outcome;
    bk_problem problem;
} job;

/* ---- What the tools share ---- */

EM_JS(void, post_progress, (const char *text), { Module["onProgress"](UTF8ToString(text)); })

__attribute__((format(printf, 2, 3))) static void show(job *j, const char *format, ...) {
    const double period = 0.2;
    double now = bk_system_platform()->now(bk_system_platform()->context);
    if (now - j->shown_at < period) return;
    j->shown_at = now;
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    post_progress(text);
}

static double number_option(const job *j, const char *name, double otherwise) {
    const json_t *option = json_object_get(j->request, name);
    double number = json_number_value(option);
    return json_is_number(option) && number >= 0 && number <= UINT32_MAX ? number : otherwise;
}

static json_t *text_json(const bk_buffer *text) {
    return text->failed ? NULL : bk_json_message(bk_buffer_text(text));
}

static json_t *replay_json(const job *j, const bk_replay *replay) {
    bk_buffer text = {0};
    bk_add_replay(&text, replay, j->program);
    json_t *string = text_json(&text);
    bk_buffer_free(&text);
    return string;
}

static json_t *finding_json(const char *severity, bk_place at, const char *message) {
    return json_pack("{ss so si si so}", "severity", severity, "file", bk_json_message(at.file),
                     "line", at.line ? (int)at.line : 1, "column", at.column ? (int)at.column : 1,
                     "message", bk_json_message(message));
}

static void add_diagnostics(job *j, const bk_diagnostic *records, uint32_t count,
                            bk_severity severity) {
    for (uint32_t i = 0; i < count; i++)
        if (records[i].severity == severity)
            bk_json_append(&j->findings,
                           finding_json(severity == BK_SEVERITY_ERROR ? "error" : "warning",
                                        bk_place_at(j->program, records[i].start),
                                        records[i].message));
}

/* ---- The tools. Each returns false with a problem ---- */

static void show_check(void *context, uint64_t states, double seconds) {
    show(context, "%llu states, %.0f s", (unsigned long long)states, seconds);
}

static void add_open_obligations(job *j, const bk_check_result *result) {
    bk_buffer message = {0};
    for (uint32_t i = 0; i < result->obligation_count; i++) {
        const bk_listed_obligation *each = &result->obligations[i];
        if (each->status != BK_OBLIGATION_OPEN) continue;
        bk_buffer_clear(&message);
        bk_buffer_print(&message, "not proved that %s: %s", each->claim,
                        bk_buffer_text(&each->reason));
        bk_json_append(&j->findings,
                       finding_json("note", each->location, bk_buffer_text(&message)));
    }
    j->report.failed |= message.failed;
    bk_buffer_free(&message);
}

static bool check(job *j) {
    bk_check_def def = {.sets = j->sets,
                        .set_count = j->set_count,
                        .bot = bk_json_text(j->request, "bot"),
                        .calls = BK_DEFAULT_HOST_CALLS,
                        .seed = (uint32_t)number_option(j, "seed", 0),
                        .states = (uint64_t)number_option(j, "states", 0),
                        .prove = json_is_true(json_object_get(j->request, "prove")),
                        .bytes = (size_t)CHECK_MEGABYTES << 20,
                        .platform = bk_system_platform(),
                        .progress = show_check,
                        .context = j};
    def.seconds = number_option(j, "seconds", def.states ? 0 : CHECK_SECONDS);
    bk_check_result result;
    if (!bk_check(j->program, &def, &result, &j->problem)) return false;
    j->verdict = bk_verdict_name(result.verdict);
    bk_buffer_add(&j->report, bk_buffer_text(&result.warnings));
    bk_add_check_report(&j->report, &result);
    if (result.location.file) {
        json_t *found = finding_json(result.verdict == BK_VERDICT_FAULT ? "error" : "warning",
                                     result.location, bk_buffer_text(&result.message));
        bk_json_set(&found, "replay", replay_json(j, &result.replay));
        bk_json_set(&found, "frame", json_integer(result.frame));
        bk_json_append(&j->findings, found);
    }
    uint32_t lints = result.warning_count;
    add_diagnostics(j, result.warning_records,
                    lints < BK_MAX_LINT_WARNINGS ? lints : BK_MAX_LINT_WARNINGS,
                    BK_SEVERITY_WARNING);
    if (!result.location.file) add_open_obligations(j, &result);
    bk_free_check_result(&result);
    return true;
}

static void show_dodge(void *context, uint32_t seed, const char *doing, uint32_t frame) {
    show(context, "seed %u: %s, frame %u", seed, doing, frame);
}

/* In 16.16, not yet rounded. One that is too large stays so, for bk_dodge to refuse. */
static double distance_option(const job *j, const char *name, int32_t otherwise) {
    const double one = BK_NUM(1);
    return fmin(number_option(j, name, otherwise / one) * one, INT32_MAX);
}

static bool dodge(job *j) {
    bk_dodge_def def = bk_default_dodge_def();
    const char *input = bk_json_text(j->request, "input");
    if (input) def.input = input;
    def.sets = j->sets;
    def.set_count = j->set_count;
    def.seed = (uint32_t)number_option(j, "seed", def.seed);
    def.frames = (uint32_t)number_option(j, "frames", def.frames);
    def.seed_count = (uint32_t)number_option(j, "runs", def.seed_count);
    def.speed = (int32_t)floor(distance_option(j, "speed", def.speed));
    def.radius = (int32_t)lround(distance_option(j, "radius", def.radius));
    def.seconds = number_option(j, "seconds", def.seconds);
    def.platform = bk_system_platform();
    def.progress = show_dodge;
    def.context = j;
    if (def.frames < 1 || def.frames > BK_MOST_DODGE_FRAMES)
        return bk_fail(&j->problem, "frames must be from 1 to %d", BK_MOST_DODGE_FRAMES);
    bk_dodge_result result = {0};
    if (!bk_dodge(j->program, &def, &result, &j->problem)) return false;
    j->verdict = bk_dodge_verdict_name(result.verdict);
    if (result.fault.kind != BK_FAULT_NONE) {
        bk_report_fault(&j->report, j->program, "error", result.fault);
        bk_place at = result.fault.place;
        if (!*at.file) at.file = j->path;
        bk_json_append(&j->findings, finding_json("error", at, result.fault.what));
    }
    bk_add_dodge_report(&j->report, j->program, &def, &result);
    if (result.verdict == BK_DODGEABLE)
        bk_json_set(&j->outcome, "replay", replay_json(j, &result.replay));
    bk_free_dodge_result(&result);
    return true;
}

static bool show_test(void *context, uint32_t frame) {
    job *j = context;
    show(j, "test %u of %u, frame %u", j->tests_begun, j->program->test_count, frame);
    return true;
}

static json_t *report_test(job *j, const bk_test *block, const bk_test_result *result) {
    bk_place at = bk_place_at(j->program, block->at);
    json_t *entry =
        json_pack("{so so si sb}", "name", bk_json_message(block->name), "file",
                  bk_json_message(at.file), "line", (int)at.line, "passed", (int)result->passed);
    bk_buffer_print(&j->report, "%s %s\n", result->passed ? "ok  " : "FAIL", block->name);
    if (result->passed) return entry;
    bk_buffer_print(&j->report, "%s%s", bk_buffer_text(&result->prints),
                    bk_buffer_text(&result->report));
    json_t *found = finding_json("error", bk_place_at(j->program, result->at),
                                 bk_buffer_text(&result->message));
    bk_json_set(&found, "replay", text_json(&result->replay));
    bk_json_set(&found, "frame", json_integer(result->frame));
    bk_json_set(&entry, "finding", json_incref(found));
    bk_json_append(&j->findings, found);
    return entry;
}

static bool test(job *j) {
    const bk_test_def def = {.seed = (uint32_t)number_option(j, "seed", 0),
                             .sets = j->sets,
                             .set_count = j->set_count,
                             .progress = show_test,
                             .context = j};
    uint32_t count = j->program->test_count, passed = 0;
    json_t *tests = json_array();
    while (j->tests_begun < count) {
        const bk_test *block = &j->program->tests[j->tests_begun++];
        bk_test_result result;
        if (!bk_run_test(j->program, block, &def, &result, &j->problem)) {
            json_decref(tests);
            return false;
        }
        passed += result.passed;
        bk_json_append(&tests, report_test(j, block, &result));
        bk_free_test_result(&result);
    }
    bk_json_set(&j->outcome, "tests", tests);
    j->verdict = !count ? "no-tests" : passed == count ? "passed" : "failed";
    if (count)
        bk_buffer_print(&j->report, "%u passed, %u failed\n", passed, count - passed);
    else
        bk_buffer_add(&j->report, "there are no tests; write one as `test \"name\" { ... }`\n");
    return true;
}

static bool import(job *j) {
    const bk_source_file *script = &j->program->sources.files[j->program->sources.main_file];
    if (!script->imported)
        return bk_fail(&j->problem, "import takes a BulletML file ending in .xml, not %s", j->path);
    j->verdict = "imported";
    bk_json_set(&j->outcome, "script", bk_json_message(script->text));
    return true;
}

static bool build(job *j) {
    const char *base = j->path + bk_folder_length(j->path);
    char *name = bk_copy_text(base, strcspn(base, "."));
    if (!name) return bk_fail(&j->problem, "out of memory");
    bk_buffer source = {0}, header = {0};
    bk_add_c_image(&source, j->program, name);
    bk_add_c_header(&header, j->program, name, false);
    j->verdict = "built";
    bk_json_set(&j->outcome, "source", text_json(&source));
    bk_json_set(&j->outcome, "header", text_json(&header));
    bk_buffer_free(&source);
    bk_buffer_free(&header);
    free(name);
    return true;
}

/* ---- Running one ---- */

typedef bool tool(job *j);

static tool *find_tool(const char *name) {
    static const struct {
        const char *name;
        tool *run;
    } tools[] = {
        {"check", check}, {"dodge", dodge}, {"test", test}, {"import", import}, {"build", build}};
    for (size_t i = 0; name && i < sizeof tools / sizeof *tools; i++)
        if (strcmp(name, tools[i].name) == 0) return tools[i].run;
    return NULL;
}

static bool read_sets(job *j) {
    const json_t *sets = json_object_get(j->request, "sets");
    j->sets = calloc(json_array_size(sets) + 1, sizeof *j->sets);
    for (size_t i = 0; j->sets && i < json_array_size(sets); i++) {
        const char *set = json_string_value(json_array_get(sets, i));
        j->sets[j->set_count++] = set ? set : "";
    }
    return j->sets != NULL;
}

static bk_program *compile(const char *path, bool with_tests) {
    if (!with_tests) return bk_compile_file_from(bk_tools_files(), path);
    return bk_compile(&(bk_compile_def){
        .path = path, .files = bk_tools_files(), .importer = bk_import_bulletml, .tests = true});
}

/* False if out of memory. */
static bool run(job *j) {
    tool *chosen = find_tool(bk_json_text(j->request, "tool"));
    j->path = bk_json_text(j->request, "path");
    if (!chosen || !j->path) {
        bk_buffer_add(&j->report, "error: that is no name of a file\n");
        return true;
    }
    j->program = read_sets(j) ? compile(j->path, chosen == test) : NULL;
    if (!j->program) return false;
    const bk_sources *sources = &j->program->sources;
    const char *said = j->program->image ? sources->warnings : sources->diagnostics;
    if (said) bk_buffer_add(&j->report, said);
    if (j->program->image && !chosen(j))
        bk_buffer_print(&j->report, "error: %s\n", j->problem.text);
    add_diagnostics(j, sources->records, sources->record_count,
                    j->program->image ? BK_SEVERITY_WARNING : BK_SEVERITY_ERROR);
    return true;
}

char *bk_tools_run(const char *request) {
    json_t *parsed = json_loads(request, 0, NULL);
    job j = {
        .request = parsed, .verdict = "error", .findings = json_array(), .outcome = json_object()};
    bool ran = run(&j);
    bk_json_set(&j.outcome, "verdict", json_string(j.verdict));
    bk_json_set(&j.outcome, "report", text_json(&j.report));
    bk_json_set(&j.outcome, "findings", j.findings);
    char *answer = ran ? json_dumps(j.outcome, JSON_COMPACT) : NULL;
    json_decref(j.outcome);
    json_decref(parsed);
    bk_buffer_free(&j.report);
    bk_free_program(j.program);
    free(j.sets);
    return answer;
}
