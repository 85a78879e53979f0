/* Values: where they are, and loading, moving and storing them. */
#include "bytecode/flow.h"
#include "compiler/lower/lower.h"

bk_value bk_direct(const bk_type *type, uint32_t operand) {
    return (bk_value){.type = type, .form = BK_FORM_DIRECT, .operand = operand, .variable = -1};
}

bk_value bk_no_value(void) {
    return bk_direct(&bk_type_error, 0);
}

bk_value bk_void_value(void) {
    return bk_direct(&bk_type_void, 0);
}

bk_value bk_constant_words(const bk_type *type, const int32_t *words) {
    return (bk_value){.type = type, .form = BK_FORM_CONSTANT, .words = words, .variable = -1};
}

bk_value bk_constant(bk_coder *f, const bk_type *type, int32_t word) {
    int32_t *words = BK_NEW(f->c, int32_t);
    *words = word;
    return bk_constant_words(type, words);
}

bk_value bk_default_value(bk_coder *f, const bk_type *type) {
    int32_t *words = bk_allocate(f->c->sources, type->words * sizeof *words);
    bk_default_words(f->c, type, words);
    return bk_constant_words(type, words);
}

bk_value bk_temporary(bk_coder *f, const bk_type *type) {
    return bk_direct(type, bk_frame_space(f, type->words));
}

bk_value bk_part(bk_value whole, const bk_type *type, uint32_t offset) {
    whole.type = type;
    whole.turns = 0;
    if (whole.form == BK_FORM_CONSTANT)
        whole.words += offset;
    else if (whole.form == BK_FORM_DIRECT)
        whole.operand = bk_operand_after(whole.operand, offset);
    else
        whole.offset += offset;
    return whole;
}

bk_value bk_retype(bk_value value, const bk_type *type) {
    if (bk_failed(value)) return value;
    if (value.type->kind != type->kind) value.turns = 0;
    value.type = type;
    if (value.access != BK_ACCESS_TEMPORARY) value.access = BK_ACCESS_FIXED;
    return value;
}

bk_value bk_reusable(bk_value value) {
    if (value.form == BK_FORM_DIRECT) value.access = BK_ACCESS_FIXED;
    return value;
}

bool bk_is_constant_zero(bk_value value) {
    for (uint32_t i = 0; value.form == BK_FORM_CONSTANT && i < value.type->words; i++)
        if (value.words[i]) return false;
    return value.form == BK_FORM_CONSTANT;
}

/* The actor that runs a bullet's acts holds the bullet's position, so reading it needs no call. */
static bool is_own_pos(bk_value value) {
    return value.operand == BK_SELF(BK_ACTOR_BULLET) && value.offset <= BK_BULLET_Y;
}

uint32_t bk_operand(bk_coder *f, bk_value value) {
    if (value.form == BK_FORM_DIRECT) return value.operand;
    if (value.form == BK_FORM_CONSTANT) {
        bool kept = f->mode != BK_MODE_TYPES_ONLY;
        return BK_OPERAND(BK_SPACE_CONST,
                          kept ? bk_add_constant(f->c, value.words, value.type->words) : 0);
    }
    if (value.form == BK_FORM_OF_BULLET && is_own_pos(value))
        return BK_SELF(BK_ACTOR_POS + value.offset);
    uint32_t to = bk_frame_space(f, value.type->words);
    bk_move(f, to, value);
    return to;
}

bk_value bk_load_value(bk_coder *f, bk_value value, bool apart) {
    if (value.form == BK_FORM_CONSTANT || bk_failed(value)) return value;
    if (value.form == BK_FORM_DIRECT && (!apart || value.access != BK_ACCESS_STATE) &&
        (!apart || BK_SPACE_OF(value.operand) == BK_SPACE_FRAME))
        return value;
    if (!apart && value.form == BK_FORM_OF_BULLET && is_own_pos(value)) {
        value = bk_direct(value.type, bk_operand(f, value));
        value.access = BK_ACCESS_FIXED;
        return value;
    }
    bk_value copy = bk_temporary(f, value.type);
    bk_move(f, copy.operand, value);
    return copy;
}

/* How many words a line writes at `a`, if it could as well write them elsewhere; else 0. */
static uint32_t movable_result(const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_NATIVE) return bk_native_words[BK_N_OF(in)][1];
    if (op == BK_OP_LOAD || op == BK_OP_LOAD_CONST) return BK_N_OF(in);
    return bk_opcode_is(op, BK_OPCODE_ARITHMETIC) || op == BK_OP_MOVE || op == BK_OP_RANDOM ||
           op == BK_OP_FIRST || op == BK_OP_LIVE;
}

static bool reads_any(const bk_instruction *in, uint32_t operand, uint32_t words) {
    const uint32_t read[] = {in->b, BK_OPCODE_OF(in) == BK_OP_MOVE ? in->b : in->c};
    for (int i = 0; i < 2; i++)
        if (BK_SPACE_OF(read[i]) == BK_SPACE_OF(operand) &&
            read[i] - operand < BK_OPERAND(0, words))
            return true;
    return false;
}

/* Makes the last lines, if they have just worked out a temporary, write it at `to` instead. */
static bool redirect(bk_coder *f, uint32_t to, uint32_t from, uint32_t words) {
    uint32_t free_lines = f->reachable ? f->instance->line_count - f->settled : 0;
    if (!free_lines) return false;
    bk_code_line *line = f->instance->lines + f->instance->line_count - 1;
    if (line->code.a == from && movable_result(&line->code) == words) {
        line->code.a = to;
        /* Give back the unused temporary: each track pays for the frame's greatest size. */
        bk_opcode last = BK_OPCODE_OF(&line->code);
        if (from == f->newest && to != from && bk_opcode_is(last, BK_OPCODE_ARITHMETIC) &&
            !reads_any(&line->code, from, words))
            f->high = f->high_before_newest;
        return true;
    }
    if (words > 3 || free_lines < words) return false;
    line -= words - 1;
    for (uint32_t i = 0; i < words; i++) {
        const bk_instruction *in = &line[i].code;
        bk_opcode op = BK_OPCODE_OF(in);
        if (op != BK_OP_MOVE && !bk_opcode_is(op, BK_OPCODE_ARITHMETIC)) return false;
        if (in->a != bk_operand_after(from, i) || reads_any(in, to, i) || reads_any(in, from, i))
            return false;
    }
    for (uint32_t i = 0; i < words; i++) line[i].code.a = bk_operand_after(to, i);
    return true;
}

void bk_move(bk_coder *f, uint32_t to, bk_value value) {
    uint32_t words = value.type->words;
    if (bk_failed(value) || words == 0) return;
    if (value.form == BK_FORM_IN_HEAP || value.form == BK_FORM_IN_TABLE) {
        bk_opcode op = value.form == BK_FORM_IN_HEAP ? BK_OP_LOAD : BK_OP_LOAD_CONST;
        bk_code_line *load = bk_emit_n(f, op, words, to, value.operand, value.offset);
        load->accessed = value.variable;
        if (op == BK_OP_LOAD) load->fact = value.where;
    } else if (value.form == BK_FORM_OF_BULLET && !is_own_pos(value)) {
        bk_read_bullet(f, to, value);
    } else if (words > 1 && bk_is_constant_zero(value)) {
        bk_emit_n(f, BK_OP_ZERO, words, to, 0, 0);
    } else if (value.form != BK_FORM_DIRECT || value.access != BK_ACCESS_TEMPORARY ||
               to == value.operand || !redirect(f, to, value.operand, words)) {
        bk_emit_copy(f, to, bk_operand(f, value), words);
    }
}

void bk_store(bk_coder *f, bk_value place, bk_value value) {
    if (bk_failed(place) || bk_failed(value)) return;
    if (bk_holds_timers(place.type)) {
        bk_start_timers(f, place, value);
    } else if (place.form == BK_FORM_DIRECT) {
        bk_move(f, place.operand, value);
    } else if (place.form == BK_FORM_OF_BULLET) {
        bk_write_bullet(f, place, value);
        return;
    } else {
        uint32_t from = bk_operand(f, value);
        bk_code_line *store =
            bk_emit_n(f, BK_OP_STORE, place.type->words, place.operand, from, place.offset);
        store->accessed = place.variable;
        store->fact = place.where;
    }
    bk_update_column(f, place);
}
