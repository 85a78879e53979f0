#include "check/report/unreached.h"

#include "check/report/source_names.h"
#include "compiler/syntax/ast.h"

enum { MAX_UNREACHED = 20 };

static bool was_reached(const bk_check_context *context, uint32_t pc) {
    return bk_has_reached(context->guided_search, context->guided->slice->next_needed[pc]);
}

/* A source line is reached if any copy of it is, and only its first copy is listed. */
static bool is_unreached_act(const bk_check_context *context, uint32_t index) {
    const bk_program *program = context->code->program;
    const bk_function *act = &program->functions[index];
    if (!act->is_act || act->realm != BK_REALM_RULES || !context->guided->slice->has_effect[index])
        return false;
    for (uint32_t i = 0; i < program->function_count; i++)
        if (bk_same_position(program->functions[i].at, act->at) &&
            (i < index || was_reached(context, program->functions[i].pc + 1)))
            return false;
    return bk_is_own_code(program, act->pc + 1);
}

static bool is_unreached_wait(const bk_check_context *context, uint32_t index) {
    const bk_program *program = context->code->program;
    const bk_span *wait = &program->spans[index];
    const bk_function *act = bk_function_of(context->code, wait->first_pc);
    if (wait->kind != BK_SPAN_WAIT || act->realm != BK_REALM_RULES ||
        !was_reached(context, act->pc + 1))
        return false;
    for (uint32_t i = 0; i < program->span_count; i++)
        if (program->spans[i].node == wait->node &&
            (i < index || was_reached(context, program->spans[i].first_pc)))
            return false;
    return bk_is_own_code(program, wait->first_pc);
}

static bool begin_unreached(bk_buffer *lines, const bk_program *program, bk_position at,
                            uint32_t *count) {
    if (++*count > MAX_UNREACHED) return false;
    bk_buffer_add(lines, *count == 1 ? "Never reached:\n  " : "  ");
    bk_add_position(lines, program, at);
    return true;
}

void bk_add_unreached(bk_buffer *lines, const bk_check_context *context) {
    const bk_program *program = context->code->program;
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->function_count; i++)
        if (is_unreached_act(context, i) &&
            begin_unreached(lines, program, program->functions[i].at, &count))
            bk_buffer_print(lines, ": act `%s`\n", program->functions[i].name);
    for (uint32_t i = 0; i < program->span_count; i++) {
        if (!is_unreached_wait(context, i) ||
            !begin_unreached(lines, program, program->spans[i].node->at, &count))
            continue;
        bk_buffer_add(lines, ": ");
        bk_add_statement(lines, program, &program->spans[i]);
        bk_buffer_add(lines, "\n");
    }
    if (count > MAX_UNREACHED) bk_buffer_print(lines, "  and %u more\n", count - MAX_UNREACHED);
    if (!count) bk_buffer_add(lines, "Every act and wait of the script's own files was reached.\n");
}
