/* A test in progress: what the files of the runner share. */
#ifndef BK_TESTING_TEST_RUN_H
#define BK_TESTING_TEST_RUN_H

#include "playback/session/session.h"
#include "testing/testing.h"

/** When a cue was last given, and its value. */
typedef struct bk_heard_cue {
    uint64_t serial; /* 0 if it never was */
    int32_t *words;
} bk_heard_cue;

typedef struct bk_kept_event {
    bk_id id;
    uint32_t frame;
    bool taken;
    size_t first; /* of its fields, in the run's `event_words` */
} bk_kept_event;

typedef struct bk_forced_draw {
    const bk_cue *cue;
    int32_t value;
} bk_forced_draw;

typedef struct bk_test_run {
    const bk_program *program;
    bk_session *session;
    bk_test_result *result;
    uint32_t frame; /* it goes on counting after the fight has ended */
    bool out_of_memory;

    bk_heard_cue *heard; /* by cue */
    uint64_t serial;
    uint32_t *counts; /* by symbol: how often an event was emitted, or an act entered */

    bk_kept_event *events; /* of this frame and the one before */
    size_t event_count, event_capacity, last_taken;
    int32_t *event_words;
    size_t word_count, word_capacity;

    /* What the test's next draws are to give: `answer`, and then `answers_left - 1` words of an
     * event. */
    int32_t answer;
    size_t answers_left, next_word;
    bool answer_given;

    bk_forced_draw *forces; /* that are yet to happen, oldest first */
    size_t force_count, force_capacity;
    const bk_cue *draw; /* the `random` that is about to draw, and its low end */
    int32_t low;
    uint32_t *forced_frames; /* in order */
    size_t forced_count, forced_capacity;
} bk_test_run;

/* ---- cues.c ---- */

/** The hooks through which a run hears its test. */
bk_hooks bk_test_hooks(bk_test_run *run);

/** Drops the events that are too old for an `await`. Call it before each frame. */
void bk_forget_old_events(bk_test_run *run);

/* ---- failure.c ---- */

/** Fails the test, unless it has failed already. It shows the values of any condition at `at`. */
__attribute__((format(printf, 3, 4))) void bk_fail_test(bk_test_run *run, bk_position at,
                                                        const char *format, ...);

/** Fails it with the fault that stopped the fight or one of its scenes. */
void bk_fail_with_fault(bk_test_run *run);

/** Fails it for a forced draw that is still to happen. */
void bk_fail_with_force(bk_test_run *run, const bk_forced_draw *force, const char *why);

/** Writes the replay of a failure. With `before_step`, it was the test itself that faulted, so the
 * replay ends before the rules run that frame. */
void bk_keep_replay(bk_test_run *run, bool before_step);

#endif
