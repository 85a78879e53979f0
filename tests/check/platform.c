/* The checker with each sort of clock and of jobs that a caller may give it. */
#include "base/system_platform.h"
#include "check/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Too many worlds to visit, so only a limit ends its check. */
static const char endless[] =
    "input key: bool\nvar a = 0\nvar b = 0\n"
    "act main { loop { if key { a += 1 } else { b += 1 }; assert a + b >= 0; wait 1 } }";

/* About 200 x 200 worlds: past the 20,000 at which the exhaustive search starts more jobs. */
static const char grid[] =
    "input key: bool\nvar a = 0\nvar b = 0\n"
    "act main { while a < 200 and b < 200 { if key { a += 1 } else { b += 1 }; wait 1 }\n"
    "finish won }";

static bk_check_result check(const char *text, bk_check_def def) {
    bk_program *program = bk_compile_program("platform.boss", text, NULL);
    assert_non_null(program);
    assert_non_null(program->image);
    bk_check_result result;
    bk_problem problem;
    assert_true(bk_check(program, &def, &result, &problem));
    bk_free_program(program);
    return result;
}

static void count_call(void *context, uint64_t states, double seconds) {
    (void)states;
    (void)seconds;
    ++*(int *)context;
}

static void a_counting_clock_repeats_the_report(void **state) {
    (void)state;
    int calls = 0;
    bk_check_def def = {.seconds = 0.5, .jobs = 4, .context = &calls};
    bk_check_result first = check(endless, def);
    def.progress = count_call; /* being watched must not change it */
    bk_check_result second = check(endless, def);
    assert_true(calls > 0);
    assert_int_equal(first.verdict, BK_VERDICT_NONE_FOUND);
    assert_true(first.seconds >= def.seconds);
    assert_true(first.seconds == second.seconds);
    assert_int_equal(first.states, second.states);
    assert_string_equal(bk_buffer_text(&first.message), bk_buffer_text(&second.message));
    bk_free_check_result(&first);
    bk_free_check_result(&second);
}

static uint32_t most_jobs;

/* The worst that a caller may do: the last job first, and none beside another. */
static void run_backwards(void *context, uint32_t count, bk_job *job, void *argument) {
    (void)context;
    if (count > most_jobs) most_jobs = count;
    while (count--) job(argument, count, NULL);
}

static void every_way_of_running_jobs_gives_the_proof(void **state) {
    (void)state;
    uint64_t readings;
    bk_platform backwards = bk_counting_platform(&readings);
    backwards.run_jobs = run_backwards;
    const bk_platform *platforms[] = {NULL, &backwards, bk_system_platform()};
    for (size_t i = 0; i < sizeof platforms / sizeof(const bk_platform *); i++) {
        bk_check_result result = check(
            grid, (bk_check_def){
                      .jobs = 3, .method = BK_BY_SEARCH, .prove = true, .platform = platforms[i]});
        assert_int_equal(result.verdict, BK_VERDICT_PROVED);
        assert_true(result.states >= 40000);
        bk_free_check_result(&result);
    }
    assert_int_equal(most_jobs, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_counting_clock_repeats_the_report),
                                       cmocka_unit_test(every_way_of_running_jobs_gives_the_proof)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
