/* Random draws: `random`, `chance` and `choose`. */
#include "compiler/lower/lower.h"

#include <string.h>

static const bk_stated_fact from_chance = {.draw = {.form = BK_WROTE_CHANCE}};
static const bk_stated_fact from_choose = {.draw = {.form = BK_WROTE_CHOOSE}};

/* Code that is not the rules' draws from its own stream, whichever it names. */
static bk_id stream_for(bk_coder *f, const bk_node *node, const bk_entity *named) {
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
    bk_id stream = stream_for(f, call, named);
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
    bk_draw_source source = {BK_WROTE_RANDOM, fixed_low, fixed_low ? *low.words : 0};
    bk_code_line *line = bk_emit(f, BK_OP_RANDOM, drawn.operand, last, stream);
    line->fact = bk_state_fact(f, (bk_stated_fact){.draw = source});
    if (low.form != BK_FORM_CONSTANT || *low.words)
        bk_emit(f, BK_OP_ADD, drawn.operand, drawn.operand, bk_operand(f, low));
    return drawn;
}

static void weigh_option(bk_coder *f, const bk_node *option, uint32_t weight) {
    uint32_t top = f->top;
    bk_label closed = bk_new_label(f);
    if (option->b) {
        bk_emit_copy(f, weight, bk_constant_operand(f, 0), 1);
        bk_jump_if(f, option->b, false, closed);
    }
    bk_move(f, weight, bk_expression_as(f, option->a, &bk_type_int));
    bk_place_label(f, closed);
    f->top = top;
}

/* The last pick is kept as its position + 1, in a word that each actor has for this `choose`. */
static uint32_t last_pick_of(bk_coder *f, const bk_node *node, uint32_t count) {
    if (f->mode == BK_MODE_TYPES_ONLY) return 0;
    bk_kind *kind = f->instance->realm == BK_REALM_COUNT ? NULL : f->instance->kind;
    uintptr_t scope = (kind ? (uintptr_t)kind : 0) + f->mode;
    const uint32_t *known = bk_map_get(f->c, BK_CACHE_SELECTOR, scope, (uintptr_t)node);
    if (known) return *known;
    uint32_t *operand = BK_NEW(f->c, uint32_t);
    *operand = bk_hidden_variable(f->c, kind, f->mode == BK_MODE_LOOKS, "(last pick)",
                                  bk_range_type(f->c, 0, (int32_t)count, false), node->at);
    *bk_map_slot(f->c, BK_CACHE_SELECTOR, scope, (uintptr_t)node) = operand;
    return *operand;
}

static void pick_without_repeat(bk_coder *f, const bk_node *node, uint32_t picked, uint32_t weights,
                                uint32_t count, bk_id stream) {
    uint32_t last = last_pick_of(f, node, count);
    uint32_t fresh = bk_frame_space(f, count);
    bk_emit_copy(f, fresh, weights, count);
    for (uint32_t i = 0; i < count; i++) {
        bk_label other = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_NE, last, bk_constant_operand(f, (int32_t)i + 1), other);
        bk_emit_copy(f, bk_operand_after(fresh, i), bk_constant_operand(f, 0), 1);
        bk_place_label(f, other);
    }
    bk_label done = bk_new_label(f);
    bk_emit_n(f, BK_OP_PICK, count, picked, fresh, stream)->fact = &from_choose;
    bk_emit(f, BK_OP_JUMP_LE, bk_constant_operand(f, 0), picked, done);
    bk_emit_n(f, BK_OP_PICK, count, picked, weights, stream)->fact = &from_choose;
    bk_place_label(f, done);
    bk_emit(f, BK_OP_ADD, last, picked, bk_constant_operand(f, 1));
}

void bk_choose(bk_coder *f, const bk_node *node) {
    const bk_entity *named =
        node->name ? bk_require_use(f, BK_NAMES_STREAM, NULL, node, "stream") : NULL;
    bk_id stream = stream_for(f, node, named);
    uint32_t count = 0;
    while (count < node->list.count && node->list.items[count]->a) count++;
    if (count + 1 < node->list.count)
        BK_ERROR(f, BK_E_MISPLACED_ELSE, node->list.items[count], NULL,
                 "`else` must be the last option");
    if (count > BK_MAX_CHOOSE_OPTIONS)
        BK_ERROR(f, BK_E_TOO_LARGE, node, NULL, "a `choose` has at most %d options",
                 BK_MAX_CHOOSE_OPTIONS);
    uint32_t top = f->top;
    uint32_t picked = bk_frame_space(f, 1);
    uint32_t weights = bk_frame_space(f, count);
    for (uint32_t i = 0; i < count; i++)
        weigh_option(f, node->list.items[i], bk_operand_after(weights, i));
    f->at = node->at;
    if (node->flags & BK_FLAG_NO_REPEAT)
        pick_without_repeat(f, node, picked, weights, count, stream);
    else
        bk_emit_n(f, BK_OP_PICK, count, picked, weights, stream)->fact = &from_choose;
    bk_label *options = bk_allocate(f->c->sources, count * sizeof *options);
    for (uint32_t i = 0; i < count; i++) {
        options[i] = bk_new_label(f);
        bk_emit(f, BK_OP_JUMP_EQ, picked, bk_constant_operand(f, (int32_t)i), options[i]);
    }
    f->top = top;
    if (count < node->list.count)
        bk_block(f, node->list.items[count]->body);
    else
        bk_emit(f, BK_OP_FAULT, BK_FAULT_NO_CHOICE, 0, 0);
    bk_label end = bk_new_label(f);
    for (uint32_t i = 0; i < count; i++) {
        bk_emit_jump(f, end);
        bk_place_label(f, options[i]);
        bk_block(f, node->list.items[i]->body);
    }
    bk_place_label(f, end);
}
