/* What the user types is compiled by the real compiler, and run by the real interpreter, so it
 * means just what it would in the script. compiler/lower/query.c is the other half. */
#include "dap/debugger.h"

#include "bulletml/import.h"
#include "runtime/vm.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COMPILED_CONDITIONS = 32 }; /* for one breakpoint; each is a whole program */

uint32_t bk_list_locals(const bk_program *program, uint32_t pc, uint32_t locals[BK_MAX_LOCALS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->variable_count + program->fixed_local_count; i++) {
        bk_variable local = bk_local_variable(program, i);
        if (local.function < 0 || pc < local.first_pc || pc >= local.end_pc ||
            local.name[0] == '(' || count == BK_MAX_LOCALS)
            continue;
        uint32_t at = count++;
        for (; at > 0 && bk_local_variable(program, locals[at - 1]).first_pc > local.first_pc; at--)
            locals[at] = locals[at - 1];
        locals[at] = i;
    }
    return count;
}

static void explain(const bk_sources *sources, bk_problem *problem) {
    static const char mode[] = "`draw` cannot";
    const bk_diagnostic *record = sources->records;
    while (record->severity != BK_SEVERITY_ERROR) record++;
    if (!strncmp(record->message, mode, strlen(mode)))
        bk_fail(problem, "the debugger only reads, and cannot%s", record->message + strlen(mode));
    else
        bk_fail(problem, "%s%s%s", record->message, record->hint ? "; " : "",
                record->hint ? record->hint : "");
}

bk_program *bk_compile_expression(const bk_debugger *d, const char *text, uint32_t pc,
                                  int32_t actor_type, bk_problem *problem) {
    if (strlen(text) > BK_DAP_MAX_EXPRESSION) {
        bk_fail(problem, "an expression may be %d bytes long", BK_DAP_MAX_EXPRESSION);
        return NULL;
    }
    uint32_t locals[BK_MAX_LOCALS];
    bk_query query = {.text = text,
                      .file =
                          pc ? bk_position_of(d->program, pc).file : d->program->sources.main_file,
                      .actor_type = actor_type,
                      .locals = locals,
                      .local_count = bk_list_locals(d->program, pc, locals)};
    bk_program *program = bk_compile(&(bk_compile_def){
        .path = d->path, .files = d->files, .importer = bk_import_bulletml, .query = &query});
    if (program && program->image && program->answer.type) return program;
    if (program && program->sources.error_count)
        explain(&program->sources, problem);
    else
        bk_fail(problem, program ? "it has no value" : "out of memory");
    bk_free_program(program);
    return NULL;
}

int32_t bk_actor_type_of(const bk_machine *m, const bk_stack_call *call) {
    return call->self ? (int32_t)bk_type_index_of(m, call->self) : -1;
}

void bk_ignore_drawing(void *context, const bk_event *command) {
    (void)context;
    (void)command;
}

/* The code has no TRAP. To have the hook at all keeps the machine off any optimised code. */
static const bk_instruction *no_trap(void *context, bk_machine *m, uint32_t pc, uint32_t frame,
                                     uint32_t self) {
    (void)context;
    (void)frame;
    (void)self;
    return &m->listing[pc];
}

int32_t *bk_run_query(const bk_program *query, const bk_machine *m, const bk_stack_call *call,
                      bk_problem *problem) {
    const bk_image *image = query->image;
    int32_t *heap = calloc((size_t)image->heap_words + image->reach + 1, sizeof *heap);
    if (!heap) {
        bk_fail(problem, "out of memory");
        return NULL;
    }
    memcpy(heap, m->heap, image->look_stack * sizeof *heap);
    bk_world header = *m->world;
    bk_machine copy = *m;
    copy.hooks = (bk_hooks){0};
    copy.image = image;
    copy.code = copy.listing = bk_section_of(image, BK_SECTION_CODE);
    copy.code_count = bk_count_of(image, BK_SECTION_CODE);
    copy.constants = bk_section_of(image, BK_SECTION_CONSTANTS);
    copy.symbols = bk_section_of(image, BK_SECTION_SYMBOLS);
    copy.types = bk_section_of(image, BK_SECTION_TYPES);
    copy.world = &header;
    copy.heap = heap;
    copy.heap_limit = image->heap_words;
    copy.running = NULL;
    copy.trap = no_trap;
    copy.draw_command = bk_ignore_drawing;
    copy.halted = false;
    bk_begin_work(&copy, true);
    const bk_answer *answer = &query->answer;
    uint32_t value = copy.stack_top + BK_TRACK_WORDS + answer->offset;
    bk_call(&copy, call->self, answer->pc, m->heap + call->frame + 1,
            BK_N_OF(&copy.code[answer->pc]), NULL);
    if (!copy.halted) return memmove(heap, heap + value, answer->type->words * sizeof *heap);
    bk_fail(problem, "%s", bk_fault_text((bk_fault_kind)header.look_fault.kind));
    free(heap);
    return NULL;
}

static void forget_conditions(bk_breakpoint *breakpoint) {
    while (breakpoint->compiled_count)
        bk_free_program(breakpoint->compiled[--breakpoint->compiled_count].program);
}

static const bk_program *condition_for(const bk_debugger *d, bk_breakpoint *breakpoint, uint32_t pc,
                                       int32_t actor_type, bk_problem *problem) {
    for (size_t i = 0; i < breakpoint->compiled_count; i++)
        if (breakpoint->compiled[i].pc == pc && breakpoint->compiled[i].actor_type == actor_type)
            return breakpoint->compiled[i].program;
    if (breakpoint->compiled_count == MOST_COMPILED_CONDITIONS) forget_conditions(breakpoint);
    bk_program *program = bk_compile_expression(d, breakpoint->condition, pc, actor_type, problem);
    if (program && program->answer.type->kind != BK_TYPE_BOOL)
        bk_fail(problem, "it must be a `bool`, not `%s`", program->answer.type->name);
    else if (program && !bk_reserve(&breakpoint->compiled, &breakpoint->compiled_capacity,
                                    breakpoint->compiled_count + 1, sizeof(bk_condition)))
        bk_fail(problem, "out of memory");
    else if (program)
        return (breakpoint->compiled[breakpoint->compiled_count++] =
                    (bk_condition){pc, actor_type, program})
            .program;
    bk_free_program(program);
    return NULL;
}

bool bk_condition_holds(const bk_debugger *d, bk_breakpoint *breakpoint, const bk_machine *m,
                        const bk_stack_call *call, bk_problem *problem) {
    if (!breakpoint->condition) return true;
    const bk_program *query =
        condition_for(d, breakpoint, call->pc, bk_actor_type_of(m, call), problem);
    int32_t *value = query ? bk_run_query(query, m, call, problem) : NULL;
    bool holds = !value || *value;
    if (!value) bk_fail(problem, "the condition failed: %s", problem->text);
    free(value);
    return holds;
}

void bk_free_breakpoint(bk_breakpoint *breakpoint) {
    forget_conditions(breakpoint);
    free(breakpoint->compiled);
    free(breakpoint->path);
    free(breakpoint->condition);
}
