/* Each script of traps/ is broken in a way that a careless summary would hide, and sound with
 * `fixed`. The prover, with no other method, must prove just the second. For those of
 * traps/places/, only the places that can fault are judged. */
#include "check/check.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_STATES = 30 * 1000 };

/* What runs for each bullet is left to the bounds, which are off here. */
static bool is_left_to_bounds(const bk_listed_obligation *obligation) {
    return strstr(bk_buffer_text(&obligation->reason), "for each bullet") &&
           obligation->kind <= BK_OBLIGATION_HANG;
}

static bool is_proved(const bk_program *program, const char *set, bool only_places) {
    bk_check_def def = {
        .sets = &set, .set_count = 1, .calls = 2, .states = MOST_STATES, .method = BK_BY_GAME};
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &def, &result, &problem));
    bool proved = true;
    for (uint32_t i = 0; i < result.obligation_count; i++) {
        const bk_listed_obligation *each = &result.obligations[i];
        if (only_places ? each->is_place : !is_left_to_bounds(each))
            proved &= each->status == BK_OBLIGATION_PROVED;
    }
    bk_free_check_result(&result);
    return proved;
}

static const char *find_complaint(const bk_program *program, bool only_places) {
    if (!program->image) return program->sources.diagnostics;
    if (is_proved(program, "fixed=false", only_places)) return "it is proved, though broken";
    return is_proved(program, "fixed=true", only_places) ? NULL : "its fix is not proved";
}

static void proves_each_fix_and_no_trap(void **state) {
    (void)state;
    glob_t files;
    uint32_t complaints = 0;
    assert_int_equal(glob("tests/prover/traps/*.boss", 0, NULL, &files), 0);
    size_t first_of_places = files.gl_pathc;
    assert_int_equal(glob("tests/prover/traps/places/*.boss", GLOB_APPEND, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        bk_program *program = bk_compile_program(files.gl_pathv[i], NULL, NULL);
        const char *complaint = find_complaint(program, i >= first_of_places);
        if (complaint) printf("%s: %s\n", files.gl_pathv[i], complaint);
        complaints += complaint != NULL;
        bk_free_program(program);
    }
    globfree(&files);
    assert_int_equal(complaints, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(proves_each_fix_and_no_trap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
