/* bosskit test: runs the `test` blocks of some scripts. */
#include "base/folders.h"
#include "base/path.h"
#include "base/system_platform.h"
#include "bulletml/import.h"
#include "cli/commands.h"
#include "cli/fight.h"
#include "cli/progress.h"
#include "testing/testing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SLUG = 48 };

typedef struct request {
    const char **files;
    uint32_t file_count;
    const char *only, *junit_path, *replay_folder;
    bk_option_list sets;
    bk_test_def def;

    bk_program **programs; /* by file; one that did not compile has no image */
    const atomic_bool *interrupted;
    const bk_test *running;
    bk_output junit_file;
    bk_junit junit;
    FILE *out;              /* stdout, unless the JUnit report goes there */
    bk_buffer replay_names; /* those written so far, each between line ends */
    uint32_t passed, failed, skipped;
    bool broken; /* something could not be compiled, run or written */
} request;

static bool parse(request *r, int argc, char **argv, int *status) {
    const bk_option options[] = {
        {"--only", "TEXT", "run only the tests whose names hold this text", .text = &r->only},
        {"--seed", "S", "seed the random streams (default 0)", .whole = &r->def.seed},
        {"--set", "NAME=VALUE", "set a param, input or saved variable, unless the test does",
         .list = &r->sets},
        {"--fix-random", "X", "land every draw that is not forced at fraction X of its range",
         .number = &r->def.random_fraction, .high = 1, .given = &r->def.fixed_random},
        {"--frames", "N", "fail a test that still waits after N frames (default 36000)",
         .whole = &r->def.frames, .low = 1, .high = INT32_MAX - 3},
        {"--record", "FOLDER", "where each failure's replay goes (default failed-tests)",
         .text = &r->replay_folder},
        {"--junit", "FILE", "also write the results as JUnit XML", .text = &r->junit_path},
        {0}};
    const bk_usage usage = {.command = "test",
                            .synopsis = "FILE...",
                            .summary = "Runs each `test \"name\" { ... }` block on a new world.",
                            .operands = r->files,
                            .operand_count = (uint32_t)argc,
                            .operands_given = &r->file_count,
                            .options = {options}};
    if (!bk_parse_options(&usage, argc, argv, status)) return false;
    r->def.sets = r->sets.items;
    r->def.set_count = r->sets.count;
    return true;
}

/* ---- Replays ---- */

/* Adds letters and digits, with a dash for each run of anything else. */
static void add_slug(bk_buffer *name, const char *text, size_t length) {
    bool gap = false;
    size_t start = name->length;
    for (size_t i = 0; i < length && name->length - start < LONGEST_SLUG; i++) {
        bool is_plain = (unsigned char)text[i] < 0x80 && isalnum((unsigned char)text[i]);
        if (is_plain)
            bk_buffer_print(name, "%s%c", gap ? "-" : "", tolower((unsigned char)text[i]));
        gap = !is_plain && name->length > start;
    }
    if (name->length == start) bk_buffer_add(name, "test");
}

static void name_replay(request *r, bk_buffer *path, const char *script, const bk_test *test) {
    const char *stem = script + bk_folder_length(script);
    bk_buffer name = {0};
    for (uint32_t copy = 1; copy == 1 || strstr(bk_buffer_text(&r->replay_names), name.text);
         copy++) {
        bk_buffer_clear(&name);
        bk_buffer_add(&name, "\n");
        add_slug(&name, stem, strcspn(stem, "."));
        bk_buffer_add(&name, ".");
        add_slug(&name, test->name, strlen(test->name));
        if (copy > 1) bk_buffer_print(&name, ".%u", copy);
        bk_buffer_add(&name, "\n");
        if ((path->failed = name.failed)) break;
    }
    if (!name.failed) {
        bk_buffer_add(&r->replay_names, name.text);
        bk_buffer_print(path, "%s/%.*s.replay", r->replay_folder, (int)name.length - 2,
                        name.text + 1);
    }
    bk_buffer_free(&name);
}

static void write_replay(request *r, const char *script, bk_test_result *result) {
    bk_buffer path = {0};
    bk_problem problem = {"out of memory"};
    name_replay(r, &path, script, r->running);
    if (!path.failed && bk_make_folders_for(path.text, &problem) &&
        bk_write_file(path.text, result->replay.text, result->replay.length, &problem))
        bk_buffer_print(&result->report, "  to watch it: bosskit play %s --replay %s\n", script,
                        path.text);
    else
        fprintf(stderr, "bosskit: warning: no replay of this failure: %s\n", problem.text);
    bk_buffer_free(&path);
}

/* ---- Running ---- */

static bool show_progress(void *context, uint32_t frame) {
    const request *r = context;
    bk_print_progress("test %u, frame %u", r->passed + r->failed + 1, frame);
    return !*r->interrupted;
}

static bool run_test(request *r, uint32_t file, const bk_test *test, bk_problem *problem) {
    const bk_platform *system = bk_system_platform();
    bk_test_result result;
    double began = system->now(system->context);
    r->running = test;
    bool ran = bk_run_test(r->programs[file], test, &r->def, &result, problem);
    double seconds = system->now(system->context) - began;
    bk_hide_progress();
    if (!ran) return false;
    fprintf(r->out, "%s %s\n", result.passed ? "ok  " : "FAIL", test->name);
    if (result.passed) {
        r->passed++;
    } else {
        r->failed++;
        write_replay(r, r->files[file], &result);
        fprintf(r->out, "%s%s", bk_buffer_text(&result.prints), bk_buffer_text(&result.report));
    }
    bk_junit_add_case(&r->junit, r->programs[file], test, &result, seconds);
    bk_free_test_result(&result);
    return true;
}

static void run_file(request *r, uint32_t file) {
    const bk_program *program = r->programs[file];
    const char *errors = program->image ? NULL : program->sources.diagnostics;
    bk_problem problem;
    if (errors) fputs(errors, stderr);
    if (!errors && program->sources.warnings) fputs(program->sources.warnings, stderr);
    if (!errors && program->test_count && r->file_count > 1)
        fprintf(r->out, "%s\n", r->files[file]);
    for (uint32_t i = 0; !errors && !*r->interrupted && i < program->test_count; i++) {
        if (r->only && !strstr(program->tests[i].name, r->only)) {
            r->skipped++;
        } else if (!run_test(r, file, &program->tests[i], &problem)) {
            bk_complain("%s: %s", r->files[file], problem.text);
            errors = problem.text;
        }
    }
    fflush(r->out);
    r->broken |= errors != NULL;
    bk_junit_end_suite(&r->junit, r->files[file], errors);
}

static int conclude(request *r) {
    bk_buffer xml = {0};
    bk_problem problem = {"out of memory"};
    int status = r->broken ? BK_EXIT_USAGE : r->failed ? BK_EXIT_FAULT : BK_EXIT_OK;
    if (r->passed + r->failed > 0)
        fprintf(r->out, "%u passed, %u failed\n", r->passed, r->failed);
    else if (r->skipped)
        status = bk_complain("no test has `%s` in its name", r->only);
    else if (!r->broken && !*r->interrupted)
        fputs("bosskit: warning: there are no tests; write one as `test \"name\" { ... }`\n",
              stderr);
    if (*r->interrupted) status = bk_complain("stopped before every test had run");
    bk_junit_finish(&r->junit, &xml);
    if (r->junit_path) fputs(bk_buffer_text(&xml), r->junit_file.file);
    if (r->junit_path && (xml.failed || !bk_output_commit(&r->junit_file, &problem)))
        status = bk_complain("%s", problem.text);
    bk_buffer_free(&xml);
    return status;
}

/* All are compiled first, so that no output can replace a file of a later script. */
static int compile_and_run(request *r) {
    bk_problem problem;
    for (uint32_t i = 0; i < r->file_count; i++) {
        bk_compile_def def = {.path = r->files[i], .importer = bk_import_bulletml, .tests = true};
        r->programs[i] = bk_compile(&def);
        if (!r->programs[i]) return bk_complain("out of memory");
    }
    if (r->junit_path && !bk_output_open(&r->junit_file, r->junit_path, &problem))
        return bk_complain("%s", problem.text);
    r->out = r->junit_file.file == stdout ? stderr : stdout;
    r->interrupted = bk_begin_progress();
    for (uint32_t i = 0; i < r->file_count; i++) run_file(r, i);
    bk_end_progress();
    return conclude(r);
}

int bk_test_command(int argc, char **argv) {
    request r = {.files = calloc((size_t)argc, sizeof *r.files),
                 .programs = calloc((size_t)argc, sizeof *r.programs),
                 .replay_folder = "failed-tests",
                 .def = {.progress = show_progress, .context = &r}};
    int status = BK_EXIT_USAGE;
    if (!r.files || !r.programs)
        bk_complain("out of memory");
    else if (parse(&r, argc, argv, &status))
        status = compile_and_run(&r);
    for (uint32_t i = 0; r.programs && i < r.file_count; i++) bk_free_program(r.programs[i]);
    bk_output_discard(&r.junit_file);
    bk_buffer_free(&r.replay_names);
    free(r.programs);
    free(r.files);
    return status;
}
