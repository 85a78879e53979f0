/* Tracks as threads, and the calls that each is in. */
#include "dap/debugger.h"

#include "bytecode/flow.h"
#include "playback/values/symbols.h"
#include "runtime/tracks.h"

#include <stdio.h>
#include <string.h>

/* Adds a call, and those that led to it on the same track. */
static void add_calls(bk_call_stack *stack, const bk_machine *m, bk_stack_call call) {
    while (stack->depth < BK_MAX_STACK_CALLS && call.pc < m->code_count) {
        stack->calls[stack->depth++] = call;
        call.pc = (uint32_t)m->heap[call.frame] - 1;
        if (call.pc >= m->code_count || BK_OPCODE_OF(&m->listing[call.pc]) != BK_OP_CALL ||
            m->listing[call.pc].a > call.frame)
            return;
        call.frame -= m->listing[call.pc].a;
    }
}

/* A trap saves its track's place, so each activation's is up to date. */
static bk_stack_call place_of(const bk_machine *m, uint32_t track, uint32_t self) {
    const int32_t *words = m->heap + track;
    return (bk_stack_call){(uint32_t)words[BK_TRACK_PC] - 1, (uint32_t)words[BK_TRACK_FRAME], self};
}

void bk_running_stack(bk_call_stack *stack, const bk_machine *m) {
    stack->thread = (bk_thread_key){0};
    stack->track_count = stack->depth = 0;
    bool shares_calls = false;
    for (const bk_activation *running = m->running; running; running = running->outer) {
        if (!shares_calls) add_calls(stack, m, place_of(m, running->track, running->self));
        /* A branch, or a cosmetic block, runs in the frame of the code around it. */
        shares_calls = running->function == 0;
        if (running->function != 0 || running->track == BK_SCRATCH_TRACK) continue;
        if (!stack->track_count)
            stack->thread = (bk_thread_key){bk_handle_of(m, running->self), running->track};
        if (stack->track_count < BK_MAX_ACTIVATIONS)
            stack->tracks[stack->track_count++] = running->track;
    }
}

bool bk_is_track_running(const bk_machine *m, uint32_t track) {
    for (const bk_activation *running = m->running; running; running = running->outer)
        if (running->track == track) return true;
    return false;
}

void bk_add_actor_name(bk_buffer *text, const bk_program *program, const bk_machine *m,
                       uint32_t actor) {
    bk_buffer_print(text, "%s#%d", bk_symbol_name(program, bk_type_of(m, actor)->symbol),
                    m->heap[actor + BK_ACTOR_NUMBER]);
}

typedef struct thread_list {
    const bk_program *program;
    bk_call_stack *threads;
    uint32_t count;
    bool has_running;
    /* By depth: the tracks that lead to the one being shown, and which branch each is. */
    uint32_t tracks[BK_MAX_ACTIVATIONS + 2], branches[BK_MAX_ACTIVATIONS + 2];
} thread_list;

static void name_thread(bk_call_stack *stack, const thread_list *list, const bk_machine *m,
                        const bk_track_visit *visit) {
    bk_buffer name = {0};
    bk_add_actor_name(&name, list->program, m, visit->actor);
    bk_buffer_print(&name, " %s", bk_symbol_name(list->program, visit->name));
    for (uint32_t depth = 1; depth <= visit->depth; depth++)
        bk_buffer_print(&name, "%s%u", depth == 1 ? ", branch " : ".", list->branches[depth]);
    snprintf(stack->name, sizeof stack->name, "%s", bk_buffer_text(&name));
    bk_buffer_free(&name);
}

static int32_t list_track(void *context, const bk_machine *m, const bk_track_visit *visit) {
    thread_list *list = context;
    list->tracks[visit->depth] = visit->track;
    if (visit->depth) {
        bk_stack_call parent = place_of(m, list->tracks[visit->depth - 1], visit->actor);
        uint32_t first = parent.frame + BK_OFFSET_OF(m->listing[parent.pc].a);
        list->branches[visit->depth] = (visit->track - first) / BK_TRACK_WORDS + 1;
    }
    if (list->has_running && list->threads[0].thread.track == visit->track) {
        name_thread(&list->threads[0], list, m, visit);
        return 0;
    }
    bk_opcode op = BK_OPCODE_OF(visit->wait);
    if (op == BK_OP_GROUP || list->count == BK_MAX_THREADS) return 0;
    bk_call_stack *stack = &list->threads[list->count++];
    *stack = (bk_call_stack){.thread = {bk_handle_of(m, visit->actor), visit->track}};
    for (uint32_t depth = visit->depth + 1; depth-- > 0 && stack->track_count < BK_MAX_ACTIVATIONS;)
        stack->tracks[stack->track_count++] = list->tracks[depth];
    bk_stack_call call = place_of(m, visit->track, visit->actor);
    /* One that has yet to run is at its first instruction, not after a wait. */
    if (!bk_opcode_is(op, BK_OPCODE_WAITS) && call.pc + 1 < m->code_count) call.pc++;
    add_calls(stack, m, call);
    name_thread(stack, list, m, visit);
    return 0;
}

uint32_t bk_list_threads(bk_call_stack threads[BK_MAX_THREADS], const bk_program *program,
                         const bk_machine *m, const bk_call_stack *running) {
    static const bk_realm realms[] = {BK_REALM_RULES, BK_REALM_BOT, BK_REALM_BULLET,
                                      BK_REALM_LOOKS};
    thread_list list = {.program = program, .threads = threads, .has_running = running != NULL};
    threads[0] = running ? *running : (bk_call_stack){0};
    snprintf(threads[0].name, sizeof threads[0].name, "the fight");
    list.count = list.has_running;
    for (size_t i = 0; i < sizeof realms / sizeof *realms; i++) {
        bk_actor_cursor cursor = {0, 0};
        for (uint32_t actor;
             (actor = bk_next_of(m, realms[i], bk_family_of(m, BK_NO_ID), &cursor));)
            bk_walk_tracks(m, actor, list_track, &list);
    }
    return list.count ? list.count : 1;
}
