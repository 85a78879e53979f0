/* src/testing runs a script's `test` blocks: the logic of `bosskit test`. It opens no file and
 * reads no clock, so it also runs in a browser.
 *
 * The program must have been compiled with its tests. Each is then a bot, which tells the runner
 * what it wants through cues (bk_cue, in compiler/program.h). run.c plays one test, cues.c answers
 * it, failure.c puts a failure in words, and junit.c writes results for a CI server.
 */
#ifndef BK_TESTING_TESTING_H
#define BK_TESTING_TESTING_H

#include "playback/files/replay.h"

/** Zero is the default for every field. */
typedef struct bk_test_def {
    uint32_t seed;
    const char *const *sets; /* "NAME=VALUE"; a test's own `with` wins over them */
    uint32_t set_count;
    bool fixed_random; /* as in bk_session_def; a test's own `force` wins over it */
    double random_fraction;
    uint32_t frames; /* after which a test that has not ended fails */
    /* Optional; called every so often. If it returns false, the test stops and fails. */
    bool (*progress)(void *context, uint32_t frame);
    void *context;
} bk_test_def;

typedef struct bk_test_result {
    bool passed;
    uint32_t frame;   /* on which it ended or failed */
    bk_buffer prints; /* what the script printed, as whole lines */
    /* The rest is for a failure. */
    bk_position at;
    bk_buffer message; /* one line, with no place */
    bk_buffer report;  /* whole lines: the place, the message, the source and the values */
    bk_buffer replay;  /* the text of a replay that leads there. It plays without the tests */
} bk_test_result;

/** Runs one of `program->tests` on a new world. Returns false, with nothing to free, if it could
 * not be run at all. */
bool bk_run_test(const bk_program *program, const bk_test *test, const bk_test_def *def,
                 bk_test_result *result, bk_problem *problem);

void bk_free_test_result(bk_test_result *result);

/** A JUnit XML report, as it grows. Starts out zeroed. */
typedef struct bk_junit {
    bk_buffer suites, cases;
    uint32_t tests, failures; /* in the suite that is open */
} bk_junit;

void bk_junit_add_case(bk_junit *junit, const bk_program *program, const bk_test *test,
                       const bk_test_result *result, double seconds);

/** Makes a suite of the cases since the last one. With `errors`, its file did not compile. */
void bk_junit_end_suite(bk_junit *junit, const char *name, const char *errors);

/** Adds the whole report to `xml`, and frees `junit`. */
void bk_junit_finish(bk_junit *junit, bk_buffer *xml);

#endif
