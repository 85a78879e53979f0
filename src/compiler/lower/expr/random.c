/* Random draws: `random` and `chance`. */
#include "compiler/lower/lower.h"

#include <string.h>

static const bk_stated_fact from_chance = {.draw = {.form = BK_WROTE_CHANCE}};

/* Code that is not the rules' draws from its own stream, whichever it names. */
bk_id bk_stream_for(bk_coder *f, const bk_node *node, const bk_entity *named) {
    const bk_id *streams = f->c->streams;
    bk_permit(f, node, BK_MAY_USE_RANDOM, "draw a random number");
    if (f->mode == BK_MODE_BOT) return streams[BK_STREAM_BOT];
    if (f->mode == BK_MODE_STAND_IN) return streams[BK_STREAM_STAND_IN];
    if (f->mode == BK_MODE_LOOKS) return streams[BK_STREAM_LOOKS];
    return named ? named->symbol : streams[BK_STREAM_MAIN];
}

static bk_value draw_chance(bk_coder *f, const bk_node *call, bk_id stream) {
    if (!bk_check_argument_count(f, call, 1)) return bk_no_value();
    bk_value odds =
        bk_load_value(f, bk_expression_as(f, call->list.items[0]->a, &bk_type_num), false);
    odds.access = BK_ACCESS_FIXED;
    bk_type pair = {.kind = BK_TYPE_STRUCT, .words = 2};
    bk_builder weights = bk_begin_building(f, 2);
    bk_build_part(f, &weights, 0, odds);
    bk_build_part(
        f, &weights, 1,
        bk_operate(f, BK_OP_NUM_SUB, &bk_type_num, bk_constant(f, &bk_type_num, BK_NUM(1)), odds));
    uint32_t operand = bk_operand(f, bk_built_value(f, &weights, &pair));
    bk_value missed = bk_temporary(f, &bk_type_bool);
    f->at = call->at;
    bk_emit_n(f, BK_OP_PICK, 2, missed.operand, operand, stream)->fact = &from_chance;
    return bk_operate(f, BK_OP_XOR, &bk_type_bool, missed, bk_constant(f, &bk_type_bool, 1));
}

/* The last offset from `low` that a draw may land on. */
static bk_value last_offset(bk_coder *f, const bk_node *call, const bk_type *type, bk_value low,
                            bk_value high) {
    bool angles = type == &bk_type_angle;
    if (low.form == BK_FORM_CONSTANT && high.form == BK_FORM_CONSTANT) {
        int64_t span =
            angles ? bk_wide_angle(high) - bk_wide_angle(low) : (int64_t)*high.words - *low.words;
        if (span < 0)
            BK_ERROR(f, BK_E_EMPTY_RANGE, call, "the low end comes first", "this range is empty");
        if (span > 0 && type != &bk_type_int) span--;
        return bk_constant(f, &bk_type_int, span > UINT32_MAX ? -1 : (int32_t)(uint32_t)span);
    }
    if (!angles) {
        bk_label ordered = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_LE, bk_operand(f, low), bk_operand(f, high), ordered);
        bk_emit(f, BK_OP_FAULT, BK_FAULT_ASSERT,
                (uint32_t)bk_text_ref(f->c, bk_intern_name(f->c, "the range of `random` is empty")),
                0);
        bk_place_label(f, ordered);
    }
    bk_value last = bk_operate(f, BK_OP_SUB, &bk_type_int, high, low);
    if (type == &bk_type_int) return last;
    bk_label empty = bk_new_label(f);
    bk_emit(f, BK_OP_JUMP_EQ, last.operand, bk_constant_operand(f, 0), empty);
    bk_emit(f, BK_OP_SUB, last.operand, last.operand, bk_constant_operand(f, 1));
    bk_place_label(f, empty);
    return last;
}

bk_value bk_random_call(bk_coder *f, const bk_node *call, const bk_entity *named) {
    bk_id stream = bk_stream_for(f, call, named);
    if (!strcmp(call->a->name, "chance")) return draw_chance(f, call, stream);
    bk_value ends[2] = {bk_constant(f, &bk_type_num, 0), bk_constant(f, &bk_type_num, BK_NUM(1))};
    if (call->list.count && !bk_plain_arguments(f, call, ends, 2)) return bk_no_value();
    bool angles = ends[0].type == &bk_type_angle && ends[1].type == &bk_type_angle;
    const bk_type *type = angles ? &bk_type_angle : bk_unify_ordered(f, ends, 2, call);
    if (!type) return bk_no_value();
    bk_value low = bk_load_value(f, ends[0], false);
    uint32_t last =
        bk_operand(f, last_offset(f, call, type, low, bk_load_value(f, ends[1], false)));
    bk_cue_draw(f, type, low);
    bk_value drawn = bk_temporary(f, type);
    bool fixed_low = low.form == BK_FORM_CONSTANT;
    bk_draw_source source = {
        .form = BK_WROTE_RANDOM, .fixed_low = fixed_low, .low = fixed_low ? *low.words : 0};
    bk_code_line *line = bk_emit(f, BK_OP_RANDOM, drawn.operand, last, stream);
    line->fact = bk_state_fact(f, (bk_stated_fact){.draw = source});
    if (low.form != BK_FORM_CONSTANT || *low.words)
        bk_emit(f, BK_OP_ADD, drawn.operand, drawn.operand, bk_operand(f, low));
    return drawn;
}
