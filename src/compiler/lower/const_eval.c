/* Runs functions while the script is built, for constants and declarations' asserts. They run on
 * the shipped VM, in a world that is no more than a stack, and stay out of the image. */
#include "compiler/declare/constants.h"
#include "compiler/lower/lower.h"
#include "runtime/vm.h"

enum { BUILD_BUDGET = 10000000 };

/* Adds the instances that have been compiled since last time to the code that the VM runs. The
 * first pass gives each its pc, and the second writes its instructions. */
static void link_finished(bk_compiler *c) {
    uint32_t first = c->build_code_count;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < c->build_instances.count; i++) {
            bk_instance *instance = c->build_instances.items[i];
            if (pass == 0 && instance->frame_words && !instance->pc) {
                BK_PUSH(c->sources, c->build_code, c->build_code_count) = (bk_instruction){0};
                instance->pc = c->build_code_count;
                for (uint32_t k = 0; k < instance->line_count; k++)
                    BK_PUSH(c->sources, c->build_code, c->build_code_count) = (bk_instruction){0};
            }
            for (uint32_t k = 0; pass == 1 && instance->pc > first && k < instance->line_count; k++)
                c->build_code[instance->pc + k] =
                    bk_link_instruction(instance, k, c->build_instances);
        }
    }
}

static bk_position position_of(const bk_compiler *c, uint32_t pc, bk_position fallback) {
    for (uint32_t i = 0; i < c->build_instances.count; i++) {
        const bk_instance *instance = c->build_instances.items[i];
        if (instance->pc && pc - instance->pc < instance->line_count)
            return instance->lines[pc - instance->pc].at;
    }
    return fallback;
}

bk_evaluation bk_evaluate_now(bk_compiler *c, bk_instance *instance, const int32_t *args,
                              const bk_node *at) {
    bk_evaluation result = {NULL, NULL, at->at};
    uint32_t frame = bk_frame_words(c, instance, at);
    if (c->sources->error_count) return result;
    link_finished(c);

    bk_image image = {.budget = BUILD_BUDGET, .stack = BK_ACTOR_HEADER};
    image.rule_words = image.stack + BK_TRACK_WORDS + frame;
    image.sections[BK_SECTION_CONSTANTS].count = c->constant_count;
    bk_world world = {0};
    bk_machine m = {.image = &image,
                    .code = c->build_code,
                    .listing = c->build_code,
                    .run = bk_interpret,
                    .code_count = c->build_code_count,
                    .constants = c->constants,
                    .world = &world,
                    .heap_limit = image.rule_words};
    m.heap = bk_allocate(c->sources, ((size_t)image.rule_words + frame) * sizeof *m.heap);
    int32_t *words = bk_allocate(c->sources, instance->result_words * sizeof *words);
    bk_begin_work(&m, false);
    bk_call(&m, 0, instance->pc, args, instance->argument_words, words);
    if (!m.halted) {
        result.words = words;
        return result;
    }
    result.at = position_of(c, world.fault.pc, at->at);
    result.problem = world.fault.kind == BK_FAULT_BUDGET
                         ? "it does not end"
                         : bk_fault_text((bk_fault_kind)world.fault.kind);
    if (world.fault.kind == BK_FAULT_ASSERT && world.fault.value)
        result.problem =
            bk_intern_name(c, c->strings + c->constants[world.fault.value + BK_REF_CONTENT]);
    return result;
}

const int32_t *bk_evaluate_constant(bk_compiler *c, bk_kind *scope, const bk_node *expression,
                                    const bk_type *type) {
    bk_value value = bk_constant_expression(c, scope, expression, type);
    return bk_failed(value) ? NULL : value.words;
}

const bk_type *bk_type_of_initial_value(bk_compiler *c, bk_kind *scope, const bk_node *expression) {
    bk_coder f;
    bk_begin_coder(c, &f, NULL, scope);
    return bk_expression(&f, expression, NULL).type;
}

const bk_type *bk_type_named_by_size(bk_compiler *c, bk_kind *scope, const bk_node *size) {
    bk_coder f;
    bk_begin_coder(c, &f, NULL, scope);
    return bk_type_by_name(&f, size);
}
