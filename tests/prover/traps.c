/* Each script of traps/ is broken in a way that a careless summary would hide, and sound with
 * `fixed`. The prover, with no other method, must prove just the second. */
#include "check/check.h"

#include <glob.h>
#include <stdio.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_STATES = 30 * 1000 };

static bk_verdict verdict_on(const bk_program *program, const char *set, bk_proof_method method) {
    bk_check_def def = {
        .sets = &set, .set_count = 1, .calls = 2, .states = MOST_STATES, .method = method};
    bk_check_result result;
    bk_problem problem;
    if (method == BK_BY_SEARCH) def.states *= 100; /* it stops as soon as it is sure */
    assert_true(bk_check(program, &def, &result, &problem));
    bk_verdict verdict = result.verdict;
    bk_free_check_result(&result);
    return verdict;
}

static const char *find_complaint(const bk_program *program) {
    if (!program->image) return program->sources.diagnostics;
    if (verdict_on(program, "fixed=false", BK_BY_GAME) == BK_VERDICT_PROVED)
        return "it is proved, though broken";
    if (verdict_on(program, "fixed=true", BK_BY_GAME) != BK_VERDICT_PROVED)
        return "its fix is not proved";
    if (verdict_on(program, "fixed=false", BK_BY_SEARCH) < BK_VERDICT_SUSPECTED)
        return "the searches do not find it broken";
    return NULL;
}

static void proves_each_fix_and_no_trap(void **state) {
    (void)state;
    glob_t files;
    uint32_t complaints = 0;
    assert_int_equal(glob("tests/prover/traps/*.boss", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        bk_program *program = bk_compile_program(files.gl_pathv[i], NULL, NULL);
        const char *complaint = find_complaint(program);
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
