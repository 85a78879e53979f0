/* Plays one test, from a new world until its block ends. */
#include "testing/test_run.h"

#include "playback/values/symbols.h"
#include "runtime/tracks.h"

#include <stdlib.h>

enum { FRAMES_PER_PROGRESS = 1024 };

typedef struct test_track {
    uint32_t actor, track; /* addresses in the world; 0 before the test has begun */
} test_track;

static test_track find_track(const bk_machine *m, const bk_test *test) {
    uint32_t actor = bk_first_of(m, bk_range(m->symbols[test->bot].value, 1));
    return (test_track){actor, actor ? bk_find_named_track(m, actor, 0) : 0};
}

/* A test goes on after the fight has ended, so that it can look at the result. It alone runs. */
static void step_after_ending(bk_machine *m, test_track test) {
    m->busy = true;
    m->halted = false;
    m->budget = m->image->budget;
    if (m->heap[test.track + BK_TRACK_WAKE] <= m->world->now) bk_resume(m, test.actor, test.track);
    m->busy = false;
    m->world->now++;
}

static int32_t keep_first_wait(void *context, const bk_machine *m, const bk_track_visit *visit) {
    uint32_t *pc = context;
    if (!*pc && BK_OPCODE_OF(visit->wait) != BK_OP_GROUP)
        *pc = (uint32_t)(visit->wait - m->listing);
    return 0;
}

static void fail_while_waiting(bk_test_run *run, test_track test, const char *how) {
    const bk_fight *fight = &run->session->fight;
    uint32_t pc = 0;
    bk_walk_tracks(bk_const_machine_of(fight), test.actor, keep_first_wait, &pc);
    bk_position at = pc ? bk_position_of(run->program, pc) : run->result->at;
    if (bk_get_status(fight) == BK_FINISHED)
        bk_fail_test(run, at, "the fight has ended (%s), and the test %s here",
                     bk_symbol_name(run->program, bk_ending(fight)), how);
    else
        bk_fail_test(run, at, "the test %s here", how);
}

static bool is_own_fault(const bk_test_run *run) {
    const bk_program *program = run->program;
    const bk_world *world = bk_const_machine_of(&run->session->fight)->world;
    bool in_bot_code = false;
    for (uint32_t i = 0; i < program->function_count; i++)
        if (program->functions[i].pc <= world->fault.pc)
            in_bot_code = program->functions[i].realm == BK_REALM_BOT;
    /* A stand-in's code is of that realm too, but is part of the replay. */
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *span = &program->spans[i];
        if (span->kind == BK_SPAN_STAND_IN && span->first_pc <= world->fault.pc &&
            world->fault.pc < span->end_pc)
            in_bot_code = false;
    }
    return world->status == BK_FAULTED && in_bot_code;
}

static void play(bk_test_run *run, const bk_test *test, const bk_test_def *def) {
    bk_machine *m = bk_machine_of(&run->session->fight);
    uint32_t limit = def->frames ? def->frames : BK_DEFAULT_FRAMES;
    bk_status status = BK_OK;
    test_track own = {0};
    for (;; run->frame = (uint32_t)m->world->now) {
        bk_forget_old_events(run);
        bool was_over = status == BK_FINISHED;
        if (was_over) {
            step_after_ending(m, own);
            status = bk_get_status(&run->session->fight);
        } else {
            status = bk_session_step(run->session);
            own = find_track(m, test);
        }
        if (status != BK_OK && status != BK_FINISHED)
            bk_fail_with_fault(run);
        else if (!own.track)
            bk_fail_test(run, test->at, "the fight ended before the test could begin");
        else if (!m->heap[own.track + BK_TRACK_PC] && run->force_count)
            bk_fail_with_force(run, run->forces, "no draw of its type and stream was made");
        else if (!m->heap[own.track + BK_TRACK_PC] && run->result->passed)
            break; /* it has not passed if a draw on this last frame refused its forced value */
        else if (run->frame >= limit)
            fail_while_waiting(run, own, "still waits");
        else if (def->progress && run->frame % FRAMES_PER_PROGRESS == 0 &&
                 !def->progress(def->context, run->frame))
            fail_while_waiting(run, own, "was stopped");
        if (run->result->passed) continue;
        bk_keep_replay(run, !was_over && is_own_fault(run));
        return;
    }
    run->result->frame = run->frame;
}

static bool open_run(bk_test_run *run, const bk_test *test, const bk_test_def *def,
                     bk_problem *problem) {
    const bk_program *program = run->program;
    run->heard = calloc(program->cue_count + 1, sizeof *run->heard);
    run->counts = calloc(bk_symbol_count(program), sizeof *run->counts);
    if (!run->heard || !run->counts) return bk_fail(problem, "out of memory");
    bk_session_def session = {.seed = def->seed,
                              .sets = def->sets,
                              .set_count = def->set_count,
                              .fixed_random = def->fixed_random,
                              .random_fraction = def->random_fraction,
                              .records = true,
                              .hooks = bk_test_hooks(run)};
    run->session = bk_session_open(program, &session, problem);
    if (!run->session) return false;
    for (uint32_t i = 0; i < test->preset_count; i++) {
        const bk_preset *preset = &test->presets[i];
        bk_set(&run->session->fight, BK_NO_ACTOR, preset->variable, preset->words,
               bk_symbol_at(program, preset->variable)->words);
    }
    bk_session_start_bot(run->session, test->bot);
    return true;
}

static void close_run(bk_test_run *run) {
    bk_session_close(run->session);
    for (uint32_t i = 0; run->heard && i < run->program->cue_count; i++) free(run->heard[i].words);
    free(run->heard);
    free(run->counts);
    free(run->events);
    free(run->event_words);
    free(run->forces);
    free(run->forced_frames);
}

bool bk_run_test(const bk_program *program, const bk_test *test, const bk_test_def *def,
                 bk_test_result *result, bk_problem *problem) {
    *result = (bk_test_result){.passed = true, .at = test->at};
    bk_test_run run = {.program = program, .result = result};
    bool ok = open_run(&run, test, def, problem);
    if (ok) play(&run, test, def);
    if (run.out_of_memory || result->prints.failed || result->message.failed ||
        result->report.failed || result->replay.failed)
        ok = bk_fail(problem, "out of memory");
    close_run(&run);
    if (!ok) bk_free_test_result(result);
    return ok;
}

void bk_free_test_result(bk_test_result *result) {
    bk_buffer_free(&result->prints);
    bk_buffer_free(&result->message);
    bk_buffer_free(&result->report);
    bk_buffer_free(&result->replay);
}
