/* Values: where they are, and moving, converting and gathering them. */
#include "bytecode/flow.h"
#include "compiler/lower/lower.h"

#include <string.h>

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

static bool all_zero(bk_value constant) {
    for (uint32_t i = 0; i < constant.type->words; i++)
        if (constant.words[i]) return false;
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
    } else if (value.form == BK_FORM_CONSTANT && words > 1 && all_zero(value)) {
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

static bk_value fit_range(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node) {
    if (value.type->low >= type->low && value.type->high <= type->high)
        return bk_retype(value, type);
    if (type->saturating) {
        value = bk_operate(f, BK_OP_MAX, type, value, bk_constant(f, type, type->low));
        return bk_operate(f, BK_OP_MIN, type, value, bk_constant(f, type, type->high));
    }
    if (value.form != BK_FORM_CONSTANT) {
        value = bk_load_value(f, value, false);
        bk_code_line *check =
            bk_emit(f, BK_OP_CHECK, value.operand, (uint32_t)type->low, (uint32_t)type->high);
        check->accessed = f->assigned;
    } else if (*value.words < type->low || *value.words > type->high) {
        BK_ERROR(f, BK_E_OUT_OF_RANGE, node, NULL, "%d does not fit the range %s", *value.words,
                 type->name);
        return bk_no_value();
    }
    return bk_retype(value, type);
}

static bk_value int_as_num(bk_coder *f, bk_value value, const bk_node *node) {
    if (value.form == BK_FORM_CONSTANT && (*value.words < INT16_MIN || *value.words > INT16_MAX)) {
        BK_ERROR(f, BK_E_OUT_OF_RANGE, node, "a `num` is from -32768 up to 32768",
                 "%d does not fit a `num`", *value.words);
        return bk_no_value();
    }
    bk_warn_if_saturating(f, bk_term_of(f, value));
    return bk_operate(f, BK_OP_NUM_SCALE, &bk_type_num, bk_constant(f, &bk_type_num, BK_NUM(1)),
                      value);
}

/* A constant array may become one of another element type, or a table. */
static bk_value convert_elements(bk_coder *f, bk_value array, const bk_type *type,
                                 const bk_node *node) {
    const bk_type *from = array.type->element;
    const bk_type *to = type->element;
    uint32_t length = array.type->length;
    if (bk_array_type(f->c, to, length, node->at) == &bk_type_error) return bk_no_value();
    int32_t *words = bk_allocate(f->c->sources, (size_t)length * to->words * sizeof *words);
    for (uint32_t i = 0; i < length; i++) {
        bk_value element = bk_convert(f, bk_part(array, from, i * from->words), to, node);
        if (!element.words) return bk_no_value();
        memcpy(words + (size_t)i * to->words, element.words, to->words * sizeof *words);
    }
    bk_value converted = type->kind == BK_TYPE_ARRAY
                             ? bk_constant_words(type, words)
                             : bk_constant(f, type, bk_add_table(f->c, to, words, length));
    converted.origin = array.origin;
    return converted;
}

static const char *conversion_hint(bk_coder *f, const bk_type *from, const bk_type *to) {
    bool number = from->kind == BK_TYPE_INT || from->kind == BK_TYPE_NUM;
    if (from->kind == BK_TYPE_NUM && to->kind == BK_TYPE_INT)
        return "`int(x)` truncates; there are also `round`, `floor` and `ceil`";
    if (number && to->kind == BK_TYPE_ANGLE) return "give it a unit: `90deg`, or `x * 1deg`";
    if (number && to->kind == BK_TYPE_BOOL) return "compare it, as in `x != 0`";
    if (from->kind == BK_TYPE_ANGLE && to->kind == BK_TYPE_NUM)
        return "`degrees(a)` gives a number";
    if (from == &bk_type_vec3 && to == &bk_type_vec2) return "`.xy` leaves out z";
    if (from == &bk_type_vec2 && to == &bk_type_vec3) return "`vec3(v, 0)` adds z";
    if (from == &bk_type_bullets && to->kind == BK_TYPE_BULLET)
        return "that is a kind; `fire` gives one bullet of it";
    if (bk_is_bullet(from) && to->kind == BK_TYPE_BULLET && to->low >= from->low &&
        to->high <= from->high)
        return BK_FORMAT(f, "`%s(x)` is the same bullet as a `%s`, or `none`", to->name, to->name);
    if ((from->kind == BK_TYPE_ACTOR || bk_is_bullet(from)) && to->kind == BK_TYPE_BOOL)
        return "compare it: `x != none`";
    if (from->kind == BK_TYPE_ARRAY && to->kind == BK_TYPE_TABLE)
        return "only a constant array can be a table";
    if (from->kind == BK_TYPE_ACTOR && to->kind == BK_TYPE_ACTOR && to->low >= from->low &&
        to->high <= from->high)
        return BK_FORMAT(f, "`%s(x)` is the same actor as a `%s`, or `none`", to->name, to->name);
    return NULL;
}

bk_value bk_convert(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node) {
    const bk_type *from = value.type;
    if (bk_failed(value) || type->kind == BK_TYPE_ERROR) return bk_no_value();
    if (from == type) return value;
    if (from->kind == BK_TYPE_INT && type->kind == BK_TYPE_INT)
        return fit_range(f, value, type, node);
    if (from->kind == BK_TYPE_INT && type->kind == BK_TYPE_NUM) return int_as_num(f, value, node);
    if (bk_same_type(from, type)) return bk_retype(value, type);
    if (from->kind == BK_TYPE_ACTOR && type->kind == BK_TYPE_ACTOR &&
        (from == &bk_type_none || (from->low >= type->low && from->high <= type->high)))
        return bk_retype(value, type);
    if (type->kind == BK_TYPE_BULLET &&
        (from == &bk_type_none ||
         (bk_is_bullet(from) && from->low >= type->low && from->high <= type->high)))
        return bk_retype(from->kind == BK_TYPE_BULLET_ROW ? bk_handle_of_row(f, value) : value,
                         type);
    if (from->kind == BK_TYPE_ARRAY && value.form == BK_FORM_CONSTANT &&
        (type->kind == BK_TYPE_TABLE ||
         (type->kind == BK_TYPE_ARRAY && type->length == from->length)))
        return convert_elements(f, value, type, node);
    if (from == &bk_type_void)
        BK_ERROR(f, BK_E_NO_VALUE, node, NULL, "expected `%s`, but this gives no value",
                 type->name);
    else
        BK_ERROR(f, BK_E_TYPE_MISMATCH, node, conversion_hint(f, from, type),
                 "expected `%s`, found `%s`", type->name, from->name);
    return bk_no_value();
}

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
