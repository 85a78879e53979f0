#include "playback/files/save.h"

#include "base/text_file.h"
#include "mesh/scratch.h"
#include "playback/files/load.h"
#include "playback/session/session.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static bk_program *diary;
static bk_problem problem;

static void assert_file(const char *path, const char *expected) {
    bk_text_file file;
    assert_true(bk_read_bytes(&file, path, 4096));
    assert_string_equal(file.text, expected);
    free(file.text);
}

static void play_once(const char *path, const char *set) {
    bk_session_def def = {.save = path, .sets = &set, .set_count = set != NULL};
    bk_session *session = bk_session_open(diary, &def, &problem);
    assert_non_null(session);
    assert_int_equal(bk_session_step(session), BK_OK);
    assert_true(bk_store_save(&session->fight, diary, path, NULL, &problem));
    bk_session_close(session);
}

static void carries_values_from_run_to_run(void **state) {
    (void)state;
    const char *path = bk_scratch_path("new");
    play_once(path, NULL);
    assert_file(path, "bosskit save 1\nvisits = 1\nmood = calm\nhome = vec2(0.1, -2)\nend\n");
    play_once(path, NULL);
    play_once(path, "visits=6");
    assert_file(path, "bosskit save 1\nvisits = 7\nmood = cross(reason: \"a // b\")\n"
                      "home = vec2(0.1, -2)\nend\n");
}

static void keeps_unknown_names_and_comments(void **state) {
    (void)state;
    const char *path = bk_write_scratch(
        "edited", "\xEF\xBB\xBF// mine\r\nbosskit save 1\r\n\r\ngold = [1, 2] // later\r\n"
                  "  visits=4  // so far\r\nend");
    play_once(path, NULL);
    assert_file(path, "// mine\nbosskit save 1\n\ngold = [1, 2] // later\nvisits = 5  // so far\n"
                      "mood = calm\nhome = vec2(0.1, -2)\nend\n");
}

static void refuses_a_bad_save_and_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"bosskit replay 1\nend\n", ":1: this is not a save"},
        {"bosskit save 2\nvisits = 3\nend\n", ":1: the save is of version 2, newer"},
        {"bosskit save one\nend\n", ":1: expected a version"},
        {"bosskit save 1\nvisits = 3\n", "cut short"},
        {"bosskit save 1\nvisits = 3\nhome\nend\n", ":3: expected NAME = VALUE"},
        {"bosskit save 1\nvisits = 3\nmood = glum\nend\n", ":3: cannot read `mood`"},
        {"bosskit save 1\nvisits = 10\nend\n", "10 is outside 0..9"},
        {"bosskit save 1\nvisits = 3\nvisits = 4\nend\n", ":3: `visits` is given twice"},
        {"bosskit save 1\nvisits\xC2\xA0= 3\nend\n", ":2: expected NAME = VALUE"},
        {"bosskit save 1\nend\nvisits = 3\n", ":3: there is more after"},
        {"bosskit save 1\nname = \"\xE9\"\nend\n", ":2: the save has bytes that are not UTF-8"}};
    bk_session *session = bk_session_open(diary, &(bk_session_def){0}, &problem);
    assert_non_null(session);
    uint64_t hash = bk_hash(&session->fight);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = bk_write_scratch("bad", cases[i][0]);
        assert_false(bk_restore_save(&session->fight, diary, path, NULL, &problem));
        if (!strstr(problem.text, cases[i][1])) fail_msg("%s", problem.text);
        assert_int_equal(bk_hash(&session->fight), hash);
        assert_false(bk_store_save(&session->fight, diary, path, NULL, &problem));
        assert_file(path, cases[i][0]);
    }
    assert_false(
        bk_restore_save(&session->fight, diary, bk_scratch_path("no/folder"), NULL, &problem));
    bk_session_close(session);
}

int main(void) {
    bk_buffer errors = {0};
    diary = bk_load_program("tests/scenes/parts/diary.boss", &errors);
    if (!diary) fail_msg("%s", bk_buffer_text(&errors));
    const struct CMUnitTest tests[] = {cmocka_unit_test(carries_values_from_run_to_run),
                                       cmocka_unit_test(keeps_unknown_names_and_comments),
                                       cmocka_unit_test(refuses_a_bad_save_and_changes_nothing)};
    int failed = cmocka_run_group_tests(tests, bk_make_scratch, bk_remove_scratch);
    bk_free_program(diary);
    return failed;
}
