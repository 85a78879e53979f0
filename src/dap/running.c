/* The requests that let the fight run, and what the editor is told when it stops. */
#include "dap/adapter.h"

#include "playback/observe/fault_report.h"

#include <string.h>

static json_t *resume(bk_dap *adapter, const json_t *arguments, bk_search_goal goal,
                      bool is_backward) {
    const bk_call_stack *thread = bk_find_thread(adapter, arguments);
    bk_begin_search(&adapter->debugger, goal, is_backward,
                    thread ? thread : &adapter->threads[adapter->focus]);
    return json_pack("{sb}", "allThreadsContinued", true);
}

#define RESUMING(name, goal, is_backward)                                                          \
    json_t *name(bk_dap *adapter, json_t *arguments, bk_problem *problem) {                        \
        (void)problem;                                                                             \
        return resume(adapter, arguments, goal, is_backward);                                      \
    }

RESUMING(bk_continue, BK_TO_BREAK, false)
RESUMING(bk_reverse_continue, BK_TO_BREAK, true)
RESUMING(bk_step_over, BK_TO_STEP_OVER, false)
RESUMING(bk_step_in, BK_TO_STEP_IN, false)
RESUMING(bk_step_out, BK_TO_STEP_OUT, false)
RESUMING(bk_step_back, BK_TO_STEP_OVER, true)

void bk_start_if_ready(bk_dap *adapter) {
    if (adapter->has_started || !adapter->is_configured || !adapter->debugger.session) return;
    adapter->has_started = true;
    bk_search_goal goal = adapter->ignores_breakpoints ? BK_TO_BREAK
                          : adapter->stops_on_entry    ? BK_TO_FIRST_STATEMENT
                          : adapter->has_replay        ? BK_TO_END_OF_REPLAY
                                                       : BK_TO_BREAK;
    bk_begin_search(&adapter->debugger, goal, false, NULL);
    bk_dap_work(adapter);
}

/* Whether the fight is over for the editor too. A fault is always worth a look first, and so is any
 * end that a step or a replay leads to, since one may want to go back from there. */
static bool is_over(const bk_dap *adapter) {
    const bk_moment_search *search = &adapter->debugger.search;
    const bk_halt *halt = &search->halt;
    if (halt->cause != BK_AT_FAULT && halt->cause != BK_AT_ENDING && halt->cause != BK_AT_LIMIT)
        return false;
    if (adapter->ignores_breakpoints) return true;
    if (search->goal == BK_TO_END_OF_REPLAY || search->goal == BK_TO_FIRST_STATEMENT) return false;
    bool was_there = search->from.frame == halt->moment.frame &&
                     search->from.instruction == halt->moment.instruction;
    if (halt->cause == BK_AT_FAULT) return was_there && adapter->has_shown_fault;
    return was_there || (search->goal == BK_TO_BREAK && !adapter->stops_at_ending);
}

/* A finding's place is "file:line:column". */
static bool is_at_place(const bk_program *program, uint32_t pc, const char *place) {
    bk_position at = bk_position_of(program, pc);
    bk_buffer own = {0};
    bk_buffer_print(&own, "%s:%u:", program->sources.files[at.file].relative, at.line);
    bool is_there = !own.failed && strstr(place, own.text);
    bk_buffer_free(&own);
    return is_there;
}

/* Between two frames no thread is running, so the one that the checker blamed is shown. */
static uint32_t thread_to_show(const bk_dap *adapter) {
    const bk_debugger *d = &adapter->debugger;
    for (uint32_t i = 0; !d->running.depth && i < adapter->thread_count; i++)
        for (uint32_t k = 0; k < adapter->threads[i].depth; k++)
            if (is_at_place(d->program, adapter->threads[i].calls[k].pc, adapter->finding.place))
                return i;
    return 0;
}

static void tell_of_divergence(bk_dap *adapter) {
    const bk_session *session = adapter->debugger.session;
    if (session->diverged_at < 0 || adapter->has_told_divergence) return;
    adapter->has_told_divergence = true;
    bk_buffer lines = {0};
    bk_report_divergence(&lines, session);
    bk_send_output(adapter, "stderr", bk_buffer_text(&lines));
    bk_buffer_free(&lines);
}

void bk_report_stop(bk_dap *adapter) {
    static const char *const reasons[] = {[BK_AT_STEP] = "step",
                                          [BK_AT_BREAKPOINT] = "breakpoint",
                                          [BK_AT_WATCHPOINT] = "data breakpoint",
                                          [BK_AT_START] = "entry",
                                          [BK_AT_PAUSE] = "pause",
                                          [BK_AT_END_OF_REPLAY] = "entry",
                                          [BK_AT_FAULT] = "exception",
                                          [BK_AT_ENDING] = "pause",
                                          [BK_AT_LIMIT] = "pause"};
    const bk_halt *halt = &adapter->debugger.search.halt;
    bk_problem words = halt->words, line;
    if (halt->cause == BK_AT_END_OF_REPLAY && adapter->finding.kind[0])
        bk_fail(&words, "the replay ends where the checker found: %s, from frame %u",
                adapter->finding.kind, adapter->finding.frame);
    else if (halt->cause == BK_AT_END_OF_REPLAY)
        bk_fail(&words, "the replay ends here");
    tell_of_divergence(adapter);
    bk_fail(&line, "%u: %s\n", halt->moment.frame, words.text);
    if (words.text[0])
        bk_send_output(adapter, halt->cause == BK_AT_FAULT ? "stderr" : "console", line.text);
    adapter->has_ended = is_over(adapter);
    adapter->has_shown_fault = halt->cause == BK_AT_FAULT;
    if (adapter->has_ended) {
        bk_send_event(adapter, "exited", json_pack("{si}", "exitCode", halt->cause == BK_AT_FAULT));
        bk_send_event(adapter, "terminated", NULL);
        return;
    }
    bk_refresh_stop(adapter);
    adapter->focus = thread_to_show(adapter);
    bk_fail(&line, "Frame %u%s%s", halt->moment.frame, words.text[0] ? ": " : "", words.text);
    json_t *body = json_pack("{ss so si sb}", "reason", reasons[halt->cause], "description",
                             bk_json_message(line.text), "threadId",
                             bk_thread_id(adapter, &adapter->threads[adapter->focus]),
                             "allThreadsStopped", true);
    if (words.text[0]) json_object_set_new(body, "text", bk_json_message(words.text));
    if (halt->id) json_object_set_new(body, "hitBreakpointIds", json_pack("[i]", halt->id));
    bk_send_event(adapter, "stopped", body);
}
