/* Runs the fight, forward or back, to the next moment that is a reason to stop. */
#include "dap/debugger.h"

#include "playback/observe/fault_report.h"
#include "playback/observe/trace.h"
#include "playback/session/scene.h"
#include "playback/values/symbols.h"

#include <stdlib.h>
#include <string.h>

/* A search goes this far before the editor can be heard again. */
enum { SLICE_FRAMES = 2000, SLICE_INSTRUCTIONS = 2000000, LONGEST_STRETCH = 1024 };

static bool is_before(bk_moment a, bk_moment b) {
    if (a.frame != b.frame) return a.frame < b.frame;
    return a.instruction != b.instruction ? a.instruction < b.instruction : a.is_done < b.is_done;
}

/* Forward the first reason to stop wins, and backward the last. */
static bool may_halt_at(const bk_moment_search *search, bk_moment moment) {
    return search->is_backward ? is_before(moment, search->from)
                               : !search->has_halt && is_before(search->from, moment);
}

static bk_halt *halt_at(bk_moment_search *search, bk_moment moment, bk_stop_cause cause) {
    bk_halt *halt = &search->halt;
    search->has_halt = true;
    halt->moment = moment;
    halt->cause = cause;
    halt->id = 0;
    halt->count = 0;
    halt->words.text[0] = '\0';
    return halt;
}

static bool heeds_breakpoints(const bk_moment_search *search) {
    return search->goal != BK_TO_FIRST_STATEMENT && search->goal != BK_TO_END_OF_REPLAY;
}

/* ---- Watchpoints ---- */

static void halt_at_change(bk_debugger *d, const bk_watchpoint *watch, const int32_t *words) {
    bk_moment moment = d->now;
    moment.is_done = !d->search.is_backward;
    if (!may_halt_at(&d->search, moment)) return;
    bk_halt *halt = halt_at(&d->search, moment, BK_AT_WATCHPOINT);
    const bk_watched_words *what = &watch->what;
    halt->id = watch->id;
    halt->address = what->address;
    halt->count = moment.is_done ? what->type->words : 0;
    memcpy(halt->written, words, halt->count * sizeof *words);
    bk_buffer text = {0};
    bk_buffer_print(&text, "`%s` changes from ", what->name);
    bk_add_debugged_value(&text, d->program, &d->session->fight, what->type, watch->seen);
    bk_buffer_add(&text, " to ");
    bk_add_debugged_value(&text, d->program, &d->session->fight, what->type, words);
    bk_fail(&halt->words, "%s%s", bk_buffer_text(&text),
            d->was_script_running ? "" : ", from outside the script");
    bk_buffer_free(&text);
}

/* With `reports`, a change since the last look is a reason to stop. */
static void look_at_watches(bk_debugger *d, const bk_machine *m, bool reports) {
    for (bk_watchpoint *watch = d->watchpoints; watch < d->watchpoints + d->watchpoint_count;
         watch++) {
        const bk_watched_words *what = &watch->what;
        const int32_t *words = m->heap + what->address;
        size_t size = what->type->words * sizeof *words;
        bool is_there = !what->actor || bk_handle_of(m, what->actor) == what->handle;
        /* A local's first value is written just before its scope begins. */
        bool in_scope = !what->local || (d->last_pc + 1 >= what->local->first_pc &&
                                         d->last_pc < what->local->end_pc);
        if (memcmp(words, watch->seen, size) != 0) {
            if (reports && is_there && watch->was_there && in_scope)
                halt_at_change(d, watch, words);
            memcpy(watch->seen, words, size);
        }
        watch->was_there = is_there;
    }
}

/* ---- Breakpoints and steps ---- */

static bool halts_at_breakpoint(bk_debugger *d, const bk_machine *m, const bk_stack_call *call) {
    for (uint32_t i = 0; i < d->breakpoint_count; i++) {
        bk_breakpoint *breakpoint = &d->breakpoints[i];
        if (breakpoint->statement != d->map.of_pc[call->pc]) continue;
        bk_problem problem = {""};
        if (!bk_condition_holds(d, breakpoint, m, call, &problem)) continue;
        bk_halt *halt = halt_at(&d->search, d->now, BK_AT_BREAKPOINT);
        halt->id = breakpoint->id;
        halt->words = problem;
        return true;
    }
    return false;
}

static bool has_track(const bk_call_stack *stack, uint32_t track) {
    for (uint32_t i = 0; i < stack->track_count; i++)
        if (stack->tracks[i] == track) return true;
    return false;
}

/* Whether the thread that steps has ended, or going back has not begun. */
static bool is_absent(const bk_call_stack *origin, const bk_machine *m) {
    if (!origin->track_count) return true;
    uint32_t named = origin->tracks[origin->track_count - 1];
    return !bk_record_of(m, origin->thread.actor) ||
           (!m->heap[named + BK_TRACK_PC] && !bk_is_track_running(m, named));
}

/* A step stays on its thread, however long that waits. It may go into a branch of it, or out to the
 * track that it is a branch of. If the thread is no more, any statement will do. */
static bool ends_step(const bk_debugger *d, const bk_machine *m, uint32_t pc) {
    const bk_moment_search *search = &d->search;
    const bk_call_stack *origin = &search->origin;
    if (search->goal == BK_TO_FIRST_STATEMENT)
        return !d->program->sources.files[d->map.statements[d->map.of_pc[pc]].file].standard;
    if (search->goal == BK_TO_BREAK || search->goal == BK_TO_END_OF_REPLAY) return false;
    bk_call_stack here;
    bk_running_stack(&here, m);
    bool is_related =
        origin->track_count
            ? here.thread.actor == origin->thread.actor &&
                  (has_track(&here, origin->thread.track) || has_track(origin, here.thread.track))
            : origin->depth && !here.track_count && d->now.frame == search->from.frame;
    if (!is_related) return is_absent(origin, m);
    if (search->goal == BK_TO_STEP_OUT)
        return here.depth < origin->depth || here.track_count < origin->track_count;
    return search->goal == BK_TO_STEP_IN || here.depth <= origin->depth;
}

/* ---- Playing a frame ---- */

static void copy_world(bk_debugger *d, const bk_machine *m) {
    size_t size =
        (size_t)((const char *)(m->bullets + m->image->bullet_words) - (const char *)m->world);
    memcpy(bk_machine_of(&d->world)->world, m->world, size);
    bk_running_stack(&d->running, m);
}

static const bk_instruction *trap(void *session, bk_machine *m, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    bk_debugger *d = ((bk_session *)session)->hooks.context;
    bool searches = d->playing == BK_SEARCHING;
    if (searches && heeds_breakpoints(&d->search)) look_at_watches(d, m, true);
    d->now.instruction++;
    bk_opcode op = BK_OPCODE_OF(&m->listing[pc]);
    d->last_pc = pc;
    d->was_script_running = m->running->outer || op != BK_OP_RETURN || m->heap[frame] != 0;
    /* The defers that an ending runs come after the statement that ended it. */
    if (!m->in_looks && !m->finishing) d->last_of_rules = d->now;
    if (!searches && d->now.instruction == d->search.halt.moment.instruction) copy_world(d, m);
    if (searches && d->map.starts[pc] && may_halt_at(&d->search, d->now)) {
        bool is_break = heeds_breakpoints(&d->search) &&
                        halts_at_breakpoint(d, m, &(bk_stack_call){pc, frame, self});
        if (!is_break && ends_step(d, m, pc))
            halt_at(&d->search, d->now,
                    d->search.goal == BK_TO_FIRST_STATEMENT ? BK_AT_START : BK_AT_STEP);
    }
    return &m->listing[pc];
}

static void observe(void *context, const bk_note *note) {
    bk_debugger *d = context;
    bk_moment done = {d->now.frame, d->now.instruction, true};
    if (note->kind != BK_NOTE_PRINT || d->playing != BK_SEARCHING || d->search.is_backward ||
        !may_halt_at(&d->search, done))
        return;
    bk_buffer line = {0};
    bk_add_print_line(&line, d->session, d->now.frame, note);
    d->print(d->context, bk_buffer_text(&line));
    bk_buffer_free(&line);
}

static bk_status play_frame(bk_debugger *d, bool copies) {
    bk_machine *m = bk_machine_of(&d->session->fight);
    d->now = d->last_of_rules = (bk_moment){.frame = d->session->frame};
    d->was_script_running = false;
    d->last_pc = 0;
    d->playing = copies ? BK_COPYING : BK_SEARCHING;
    look_at_watches(d, m, false);
    m->code = d->trapped;
    m->trap = trap;
    bk_status status = bk_session_step(d->session);
    if (!copies && heeds_breakpoints(&d->search)) look_at_watches(d, m, true);
    if (d->draws && status == BK_OK) bk_draw(&d->session->fight, bk_ignore_drawing, NULL);
    m->code = m->listing;
    d->playing = BK_UNWATCHED;
    return status;
}

/* Goes to the moment that the search found, and copies the world there. */
static void stop(bk_debugger *d) {
    const bk_halt *halt = &d->search.halt;
    d->search.is_running = false;
    bk_session_seek(d->session, halt->moment.frame);
    copy_world(d, bk_const_machine_of(&d->session->fight));
    if (halt->moment.instruction) play_frame(d, true);
    memcpy(bk_machine_of(&d->world)->heap + halt->address, halt->written,
           halt->count * sizeof(int32_t));
}

/* ---- Searching ---- */

static void halt_at_end(bk_debugger *d) {
    const bk_fight *fight = &bk_troubled_session(d->session)->fight;
    bk_fault fault = bk_get_fault(fight);
    bool is_own = bk_get_status(&d->session->fight) != BK_OK;
    bk_moment moment = is_own ? d->last_of_rules : (bk_moment){.frame = d->session->frame};
    if (fault.kind != BK_FAULT_NONE) {
        bk_buffer cause = {0};
        bk_add_fault_cause(&cause, fault);
        if (!is_own)
            bk_buffer_print(&cause, ", in a scene, at %s:%u", fault.place.file, fault.place.line);
        bk_fail(&halt_at(&d->search, moment, BK_AT_FAULT)->words, "%s", bk_buffer_text(&cause));
        bk_buffer_free(&cause);
    } else if (is_own) {
        bk_id ending = bk_ending(&d->session->fight);
        bk_fail(&halt_at(&d->search, moment, BK_AT_ENDING)->words, "finished: %s",
                ending ? bk_symbol_name(d->program, ending) : "aborted");
    } else {
        bk_fail(&halt_at(&d->search, moment, BK_AT_LIMIT)->words, "%s",
                bk_scene_failure(d->session));
    }
}

static void search_next_frame(bk_debugger *d) {
    bk_moment_search *search = &d->search;
    bk_moment between = {.frame = d->session->frame};
    if (search->goal == BK_TO_END_OF_REPLAY && between.frame >= d->replay_frames)
        halt_at(search, between, BK_AT_END_OF_REPLAY);
    else if (between.frame >= d->frame_limit)
        bk_fail(&halt_at(search, between, BK_AT_LIMIT)->words, "still running after %u frames",
                between.frame);
    else if (play_frame(d, false) != BK_OK && !search->has_halt)
        halt_at_end(d);
    if (search->has_halt) stop(d);
}

static void search_earlier_frame(bk_debugger *d) {
    bk_moment_search *search = &d->search;
    if (play_frame(d, false) == BK_OK && d->session->frame < search->end_frame) return;
    if (search->has_halt) {
        stop(d);
    } else if (search->first_frame == 0) {
        search->halt.moment = (bk_moment){0};
        bk_begin_search(d, BK_TO_FIRST_STATEMENT, false, NULL);
    } else {
        uint32_t length = 2 * (search->end_frame - search->first_frame);
        if (length > LONGEST_STRETCH) length = LONGEST_STRETCH;
        search->end_frame = search->first_frame;
        search->first_frame -= length < search->first_frame ? length : search->first_frame;
        bk_session_seek(d->session, search->first_frame);
    }
}

void bk_begin_search(bk_debugger *d, bk_search_goal goal, bool is_backward,
                     const bk_call_stack *origin) {
    bk_moment_search *search = &d->search;
    search->is_running = true;
    search->is_backward = is_backward;
    search->has_halt = false;
    search->goal = goal;
    search->from = search->halt.moment;
    search->origin = origin ? *origin : (bk_call_stack){0};
    search->first_frame = search->from.frame;
    search->end_frame = search->from.frame + 1;
    /* A frame that has not begun has nothing before the stop, and may never have been played. */
    if (is_backward && !search->from.instruction && !search->from.is_done && search->first_frame) {
        search->first_frame--;
        search->end_frame--;
    }
    bk_session_seek(d->session, search->first_frame);
}

bool bk_search_on(bk_debugger *d) {
    uint64_t instructions = 0;
    for (int i = 0; d->search.is_running && i < SLICE_FRAMES && instructions < SLICE_INSTRUCTIONS;
         i++) {
        (d->search.is_backward ? search_earlier_frame : search_next_frame)(d);
        instructions += d->now.instruction;
    }
    return !d->search.is_running;
}

void bk_interrupt_search(bk_debugger *d) {
    bk_moment_search *search = &d->search;
    bk_moment reached = {.frame = search->is_backward ? search->end_frame : d->session->frame};
    bool has_moved =
        search->is_backward ? is_before(reached, search->from) : is_before(search->from, reached);
    halt_at(search, has_moved ? reached : search->from, BK_AT_PAUSE);
    stop(d);
}

bool bk_prepare_debugger(bk_debugger *d) {
    const bk_machine *m = bk_const_machine_of(&d->session->fight);
    d->session->hooks = (bk_hooks){.context = d, .observe = observe};
    bk_machine_of(&d->session->fight)->trap = trap; /* so that no optimised code ever runs */
    /* The copy must be laid out as the session's world is, which starts on such a boundary. */
    enum { ALIGNMENT = 64 };
    bk_def def = {.image = d->program->image, .image_size = d->program->image_size, .looks = true};
    def.memory_size = bk_memory_size(&def);
    char *memory = d->memory = malloc(def.memory_size + ALIGNMENT);
    d->trapped = malloc(m->code_count * sizeof *d->trapped);
    if (!memory || !d->trapped || !bk_map_statements(&d->map, d->program)) return false;
    def.memory = memory + (ALIGNMENT - (uintptr_t)memory % ALIGNMENT);
    memcpy(d->trapped, m->listing, m->code_count * sizeof *d->trapped);
    for (uint32_t pc = 0; pc < m->code_count; pc++)
        if (BK_OPCODE_OF(&m->listing[pc]) != BK_OP_FUNCTION) d->trapped[pc].op = BK_OP_TRAP;
    if (bk_init(&d->world, &def) > BK_FAULTED) return false;
    copy_world(d, m);
    return true;
}

void bk_release_debugger(bk_debugger *d) {
    bk_free_statement_map(&d->map);
    free(d->trapped);
    free(d->memory);
    d->trapped = d->memory = NULL;
}
