/* A test's failure, in words and as a replay. */
#include "testing/test_run.h"

#include "playback/observe/fault_report.h"
#include "playback/session/scene.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"
#include "runtime/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* An image keeps only so many bits of a column. */
static bool is_same_place(bk_position a, bk_position b) {
    enum { LAST_COLUMN = 0xFFF };
    return bk_same_line(a, b) &&
           (a.column == b.column || (a.column >= LAST_COLUMN && b.column >= LAST_COLUMN));
}

/* Whether a cue gave a value since the condition at `at` was last begun. */
static bool is_current_value(const bk_test_run *run, uint32_t index, bk_position at,
                             uint64_t begun) {
    const bk_cue *cue = &run->program->cues[index];
    return cue->kind == BK_CUE_VALUE && is_same_place(cue->at, at) &&
           run->heard[index].serial > begun && run->heard[index].words;
}

static void add_values(bk_buffer *lines, const bk_test_run *run, bk_position at) {
    const bk_program *program = run->program;
    uint64_t begun = 0;
    for (uint32_t i = 0; i < program->cue_count; i++)
        if (program->cues[i].kind == BK_CUE_CHECK && is_same_place(program->cues[i].at, at) &&
            run->heard[i].serial > begun)
            begun = run->heard[i].serial;
    for (uint32_t i = 0; i < program->cue_count; i++) {
        const bk_cue *cue = &program->cues[i];
        bool is_new = is_current_value(run, i, at, begun);
        for (uint32_t k = 0; is_new && k < i; k++)
            is_new = program->cues[k].text != cue->text || !is_current_value(run, k, at, begun);
        if (!is_new) continue;
        bk_buffer_print(lines, "  %s = ", cue->text);
        bk_add_value(
            lines, (bk_typed_value){program, &run->session->fight, cue->type, run->heard[i].words});
        bk_buffer_add(lines, "\n");
    }
}

void bk_fail_test(bk_test_run *run, bk_position at, const char *format, ...) {
    bk_test_result *result = run->result;
    if (!result->passed) return;
    bk_problem message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    result->passed = false;
    result->at = at;
    result->frame = run->frame;
    bk_buffer_add(&result->message, message.text);
    bk_buffer_print(&result->report, "%s:%u:%u: error: %s, on frame %u\n",
                    run->program->sources.files[at.file].path, at.line, at.column, message.text,
                    run->frame);
    bk_report_source(&result->report, run->program, at);
    add_values(&result->report, run, at);
}

void bk_fail_with_fault(bk_test_run *run) {
    const bk_session *troubled = bk_troubled_session(run->session);
    const bk_machine *m = bk_const_machine_of(&run->session->fight);
    bk_fault fault = bk_get_fault(&troubled->fight);
    if (troubled != run->session || fault.kind == BK_FAULT_NONE) {
        bk_fail_test(run, run->result->at, "a scene could not be played");
        bk_buffer_add(&run->result->report, bk_scene_failure(run->session));
        if (fault.kind != BK_FAULT_NONE)
            bk_report_fault(&run->result->report, troubled->program, "error", fault);
        return;
    }
    bk_position at = bk_position_of(run->program, m->world->fault.pc);
    bk_buffer cause = {0};
    bk_add_fault_cause(&cause, fault);
    bk_fail_test(run, at, "%s", bk_buffer_text(&cause));
    run->out_of_memory |= cause.failed;
    bk_buffer_free(&cause);
}

void bk_fail_with_force(bk_test_run *run, const bk_forced_draw *force, const char *why) {
    bk_buffer value = {0};
    bk_add_value(&value, (bk_typed_value){run->program, NULL, force->cue->type, &force->value});
    bk_fail_test(run, force->cue->at, "%s was forced, but %s", bk_buffer_text(&value), why);
    bk_buffer_free(&value);
}

/* The session recorded every draw, since each was offered to the runner. A replay needs only those
 * of the frames on which one was forced, and never the test's own. */
static void drop_free_draws(const bk_test_run *run, bk_replay *replay) {
    size_t kept = 0, next = 0;
    for (size_t i = 0; i < replay->input_count; i++) {
        bk_input input = replay->inputs[i];
        while (next < run->forced_count && run->forced_frames[next] < input.frame) next++;
        bool is_forced_frame = next < run->forced_count && run->forced_frames[next] == input.frame;
        if (input.kind != BK_INPUT_DRAW ||
            (is_forced_frame && bk_symbol_at(run->program, input.id)->value != BK_STREAM_BOT))
            replay->inputs[kept++] = input;
    }
    replay->input_count = kept;
}

void bk_keep_replay(bk_test_run *run, bool before_step) {
    bk_replay replay;
    bk_problem problem;
    if (!bk_session_recording(run->session, &replay, &problem)) {
        run->out_of_memory = true;
        return;
    }
    drop_free_draws(run, &replay);
    if (before_step) bk_replay_cut(&replay, run->frame, replay.input_count);
    bk_add_replay(&run->result->replay, &replay, run->program);
    bk_replay_free(&replay);
}
