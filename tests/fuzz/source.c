/* Any bytes as a script. */
#include "support.h"
#include "testing/testing.h"

static void run_tests(const char *path) {
    bk_program *program = bk_compile(&(bk_compile_def){.path = path, .tests = true});
    BK_REQUIRE(program, "out of memory");
    /* A large budget or world would make it slow, and shows nothing new. */
    bool is_small = program->image && program->image->budget <= 1000000 &&
                    program->image->heap_words + program->image->bullet_words < 1 << 20;
    for (uint32_t i = 0; is_small && i < program->test_count && i < 4; i++) {
        bk_test_result result;
        bk_problem problem;
        BK_REQUIRE(bk_run_test(program, &program->tests[i], &(bk_test_def){.frames = 20}, &result,
                               &problem),
                   problem.text);
        BK_REQUIRE(result.passed || (result.report.length && result.replay.length), NULL);
        bk_free_test_result(&result);
    }
    bk_free_program(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (bk_may_leave_folder(data, size)) return 0;
    const char *path = bk_input_file("input.boss", data, size);
    bk_program *program = bk_compile_file(path);
    bk_check_program(program);
    bk_free_program(program);
    run_tests(path);
    return 0;
}
