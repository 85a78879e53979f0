/* Gathering a value part by part, and calling a native on what was gathered. */
#include "compiler/lower/lower.h"

#include <string.h>

bk_builder bk_begin_building(bk_coder *f, uint32_t words) {
    int32_t *memory = bk_allocate(f->c->sources, words * (sizeof(int32_t) + sizeof(bool)));
    return (bk_builder){bk_frame_space(f, words), words, memory,
                        (bool *)(memory + words), true,  false};
}

void bk_build_part(bk_coder *f, bk_builder *builder, uint32_t offset, bk_value value) {
    uint32_t words = value.type->words;
    if (bk_failed(value)) {
        builder->failed = true;
    } else if (value.form == BK_FORM_CONSTANT) {
        memcpy(builder->words + offset, value.words, words * sizeof *value.words);
    } else {
        builder->constant = false;
        bk_move(f, bk_operand_after(builder->operand, offset), value);
        memset(builder->computed + offset, true, words);
    }
}

uint32_t bk_built_operand(bk_coder *f, bk_builder *builder) {
    for (uint32_t first = 0, end = 0; first < builder->count; first = end + 1) {
        for (end = first; end < builder->count && !builder->computed[end];) end++;
        bk_type run = {.kind = BK_TYPE_STRUCT, .words = end - first};
        bk_move(f, bk_operand_after(builder->operand, first),
                bk_constant_words(&run, builder->words + first));
    }
    f->top = BK_OFFSET_OF(builder->operand) + builder->count;
    return builder->operand;
}

bk_value bk_built_value(bk_coder *f, bk_builder *builder, const bk_type *type) {
    if (builder->failed) return bk_no_value();
    if (!builder->constant) return bk_direct(type, bk_built_operand(f, builder));
    f->top = BK_OFFSET_OF(builder->operand);
    return bk_constant_words(type, builder->words);
}

static bk_value fold_native(bk_coder *f, const bk_builder *builder, bk_native native,
                            const bk_type *result) {
    int32_t *words = bk_allocate(f->c->sources, BK_MAX_NATIVE_RESULT * sizeof *words);
    if (bk_math_native(native, builder->words, words)) return bk_constant_words(result, words);
    bk_error(f->c->sources, BK_E_DIVISION_BY_ZERO, f->at, NULL, "division by zero");
    return bk_no_value();
}

void bk_note_native(bk_coder *f, bk_native native) {
    /* A console does without looks, and without columns that only a host could read. */
    bool runs_there = f->mode != BK_MODE_TYPES_ONLY && f->mode != BK_MODE_BUILD &&
                      f->mode != BK_MODE_LOOKS && f->mode != BK_MODE_DRAW;
    if (!runs_there || !bk_native_is_large(native) || native == BK_NATIVE_variable_set) return;
    f->c->header.features |= BK_FEATURE_LARGE;
    if (!f->c->large_calls[native].line) f->c->large_calls[native] = f->at;
}

bk_value bk_built_native(bk_coder *f, bk_builder *builder, bk_native native,
                         const bk_type *result) {
    if (builder->failed) return bk_no_value();
    uint32_t top = BK_OFFSET_OF(builder->operand);
    if (builder->constant && (int)native < BK_FIRST_BULLET_NATIVE) {
        f->top = top;
        return fold_native(f, builder, native, result);
    }
    bk_note_native(f, native);
    bk_type all = {.kind = BK_TYPE_STRUCT, .words = builder->count};
    uint32_t args = bk_operand(f, bk_built_value(f, builder, &all));
    /* Arguments that were copied whole can be read where they came from. */
    bk_instance *instance = f->instance;
    const bk_instruction *last = f->reachable && instance->line_count > f->settled
                                     ? &instance->lines[instance->line_count - 1].code
                                     : NULL;
    if (last && last->a == args &&
        last->op == (all.words == 1 ? BK_OP_MOVE : BK_OP_COPY | all.words << 8)) {
        args = last->b;
        instance->line_count--;
    }
    f->top = top;
    uint32_t answer = bk_frame_space(f, bk_native_words[native][1]);
    bk_emit_n(f, BK_OP_NATIVE, native, answer, args, 0);
    return bk_direct(result, answer);
}

bk_value bk_call_native(bk_coder *f, bk_native native, const bk_type *result, const bk_value *args,
                        uint32_t count) {
    bk_builder builder = bk_begin_building(f, bk_native_words[native][0]);
    for (uint32_t i = 0, offset = 0; i < count; offset += args[i++].type->words)
        bk_build_part(f, &builder, offset, args[i]);
    return bk_built_native(f, &builder, native, result);
}
