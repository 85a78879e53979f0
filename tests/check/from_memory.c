/* Compiling and checking with no disk, clock or thread, as in a browser. This program is linked
 * without bosskit_system, and none of its files exists anywhere but here. */
#include "check/check.h"
#include "playback/files/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define HELD(path, text)                                                                           \
    { path, text, sizeof(text) - 1 }

/* The fight ends only if the model's floor is where the script expects it. */
static const char fight[] = "use \"parts/room.boss\"\n"
                            "use \"./parts/../parts/room.boss\"\n"
                            "act main { until floor_is_at_two(); finish won }\n";
static const char room[] =
    "use collision\nconst room = mesh(\"../models/room.obj\")\n"
    "fn floor_is_at_two() -> bool { return find_floor(room, vec3(1, 0, 3), 1, 5).at.z == 2 }\n";
static const char high_floor[] = "v -9 -9 2\nv 9 -9 2\nv 9 9 2\nv -9 9 2\nf 1 2 3 4\n";
static const char low_floor[] = "v -9 -9 1\nv 9 -9 1\nv 9 9 1\nv -9 9 1\nf 1 2 3 4\n";

static bk_verdict check_with_model(const char *model) {
    bk_memory_file held[] = {HELD("game/fight.boss", fight),
                             HELD("game/parts/room.boss", room),
                             {"game/models/room.obj", model, strlen(model)}};
    bk_memory_folder folder = {held, 3, NULL};
    bk_files files = bk_memory_files(&folder);
    bk_program *program = bk_compile_file_from(&files, "game/fight.boss");
    assert_non_null(program);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &(bk_check_def){.states = 10000}, &result, &problem));
    bk_verdict verdict = result.verdict;
    bk_free_check_result(&result);
    bk_free_program(program);
    return verdict;
}

static void the_verdict_follows_a_model_held_in_memory(void **state) {
    (void)state;
    assert_int_equal(check_with_model(high_floor), BK_VERDICT_PROVED);
    assert_int_equal(check_with_model(low_floor), BK_VERDICT_FAULT);
}

static void the_disk_is_read_only_when_asked_for(void **state) {
    (void)state;
    bk_memory_file held[] = {HELD("tests/fuzz/unsaved.boss", "use \"fight.boss\"\n")};
    bk_memory_folder folder = {held, 1, NULL};
    bk_files files = bk_memory_files(&folder);
    bk_program *program = bk_compile_file_from(&files, held[0].path);
    assert_int_equal(program->sources.record_count, 1);
    assert_string_equal(bk_diagnostic_name(program->sources.records[0].code), "cannot-read");
    bk_free_program(program);

    folder.others = &bk_disk_files;
    program = bk_compile_file_from(&files, held[0].path);
    assert_non_null(program->image);
    bk_free_program(program);
}

static void the_lint_gives_records(void **state) {
    (void)state;
    bk_program *program =
        bk_compile_program("idle.boss", "act main { finish won }\nact spare { wait 1 }\n", NULL);
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &(bk_check_def){.states = 100}, &result, &problem));
    assert_int_equal(result.warning_count, 1);
    assert_string_equal(bk_diagnostic_name(result.warning_records[0].code), "unreached-act");
    assert_int_equal(result.warning_records[0].start.line, 2);
    assert_non_null(
        strstr(bk_buffer_text(&result.warnings), ": warning: the act `spare` is never reached\n"));
    bk_free_check_result(&result);
    bk_free_program(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_verdict_follows_a_model_held_in_memory),
                                       cmocka_unit_test(the_disk_is_read_only_when_asked_for),
                                       cmocka_unit_test(the_lint_gives_records)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
