/* Making the code for a term.
 *
 * The steps of a num's term are tried in words first. Each that might saturate is tested, and if
 * one has, the whole term is worked out again in 64 bits. So small numbers cost a test or two, and
 * the checker can follow them as it does any other arithmetic. */
#include "compiler/lower/expr/terms.h"
#include "compiler/lower/lower.h"

/* ---- In 64 bits ---- */

static bk_wide_form emit_wide_operand(bk_coder *f, const bk_number_term *term, uint32_t to);

/* The native gives 0 for a divisor of 0, so that the checker need not know of another way to fault.
 */
static void require_divisor(bk_coder *f, const bk_number_term *divisor, uint32_t wide) {
    if (divisor->possible.low > 0 || divisor->possible.high < 0) return;
    bk_label fine = bk_new_label(f);
    uint32_t zero = bk_constant_operand(f, 0);
    bk_emit(f, BK_OP_JUMP_NE, divisor->a ? wide : bk_operand(f, divisor->value), zero, fine);
    if (divisor->a) bk_emit(f, BK_OP_JUMP_NE, bk_operand_after(wide, 1), zero, fine);
    bk_emit(f, BK_OP_FAULT, BK_FAULT_DIVISION, 0, 0);
    bk_place_label(f, fine);
}

/* Leaves the result in the two words at the top of the frame, and gives the first. */
static uint32_t emit_wide(bk_coder *f, const bk_number_term *term, bk_wide_form result) {
    uint32_t top = f->top, args = BK_OPERAND(BK_SPACE_FRAME, top);
    bk_wide_form left = emit_wide_operand(f, term->a, args);
    uint32_t divisor = bk_operand_after(args, BK_WIDE_RIGHT);
    bk_wide_form right = emit_wide_operand(f, term->b, divisor);
    f->at = term->at;
    if (term->op == BK_WIDE_DIV || term->op == BK_WIDE_MOD) require_divisor(f, term->b, divisor);
    bk_emit_copy(f, bk_frame_space(f, 1),
                 bk_constant_operand(f, bk_wide_recipe(term->op, left, right, result)), 1);
    bk_emit_n(f, BK_OP_NATIVE, BK_NATIVE_wide, args, args, 0);
    f->top = top + 2;
    return args;
}

static bk_wide_form emit_wide_operand(bk_coder *f, const bk_number_term *term, uint32_t to) {
    if (term->a && !term->is_constant) {
        emit_wide(f, term, BK_WIDE_AS_WIDE);
        return BK_WIDE_AS_WIDE;
    }
    bk_frame_space(f, 2);
    if (term->is_constant) {
        int32_t *words = bk_allocate(f->c->sources, 2 * sizeof *words);
        words[0] = (int32_t)(uint32_t)term->constant;
        words[1] = (int32_t)(term->constant >> 32);
        bk_move(f, to, bk_constant_words(&bk_type_vec2, words));
        return BK_WIDE_AS_WIDE;
    }
    bk_emit_copy(f, to, bk_operand(f, term->value), 1);
    /* Unused; but the checker takes a word that is read to be part of a world's state. */
    bk_emit_copy(f, bk_operand_after(to, 1), bk_constant_operand(f, 0), 1);
    return term->type == &bk_type_int ? BK_WIDE_AS_INT : BK_WIDE_AS_NUM;
}

static bk_value wide_result(bk_coder *f, const bk_number_term *term, bk_wide_form form,
                            const bk_type *type) {
    uint32_t result = emit_wide(f, term, form);
    f->top--;
    return bk_direct(type, result);
}

/* ---- In words ---- */

/* A leaf may be needed twice, so it is never given up to hold a result. */
static bk_value leaf_value(const bk_number_term *leaf) {
    bk_value value = leaf->value;
    value.access = BK_ACCESS_FIXED;
    return value;
}

/* Whether an operand is taken as the int that it is, and so cannot saturate. */
static bool stays_int(const bk_number_term *term, const bk_number_term *operand) {
    return operand->type == &bk_type_int &&
           (term->op == BK_WIDE_MUL || (term->op == BK_WIDE_DIV && operand == term->b));
}

typedef enum risk { SAFE, MAY_SATURATE, SATURATES } risk;

static risk worse(risk a, risk b) {
    return a > b ? a : b;
}

static risk risk_of_steps(const bk_number_term *term);

/* Of a term as a num, with its steps. */
static risk risk_of(const bk_number_term *term) {
    bool beyond = term->possible.low > INT32_MAX || term->possible.high < INT32_MIN;
    return worse(bk_fits_word(term->possible) ? SAFE
                 : beyond                     ? SATURATES
                                              : MAY_SATURATE,
                 risk_of_steps(term));
}

static risk risk_of_steps(const bk_number_term *term) {
    if (!term->a || term->is_constant) return SAFE;
    return worse(stays_int(term, term->a) ? SAFE : risk_of(term->a),
                 stays_int(term, term->b) ? SAFE : risk_of(term->b));
}

static bk_value steps_in_words(bk_coder *f, const bk_number_term *term, bk_label saturated);

/* The term as a num. Goes to `saturated`, unless that is 0, if it or one of its steps is at a
 * limit. */
static bk_value tested_in_words(bk_coder *f, const bk_number_term *term, bk_label saturated) {
    bk_value value = steps_in_words(f, term, saturated);
    if (saturated && term->possible.high > INT32_MAX)
        bk_emit(f, BK_OP_JUMP_EQ, bk_operand(f, value), bk_constant_operand(f, INT32_MAX),
                saturated);
    if (saturated && term->possible.low < INT32_MIN)
        bk_emit(f, BK_OP_JUMP_EQ, bk_operand(f, value), bk_constant_operand(f, INT32_MIN),
                saturated);
    return value;
}

/* The same, with no test of the last step. */
static bk_value steps_in_words(bk_coder *f, const bk_number_term *term, bk_label saturated) {
    const bk_type *num = &bk_type_num;
    if (term->is_constant) return bk_constant(f, num, bk_saturate(term->constant));
    if (!term->a && term->type == num) return leaf_value(term);
    if (!term->a)
        return bk_operate(f, BK_OP_NUM_SCALE, num, bk_constant(f, num, BK_ONE), leaf_value(term));
    bool swapped = stays_int(term, term->a);
    const bk_number_term *left = swapped ? term->b : term->a, *right = swapped ? term->a : term->b;
    bool whole = stays_int(term, right);
    bk_value a = tested_in_words(f, left, saturated);
    bk_value b = whole ? leaf_value(right) : tested_in_words(f, right, saturated);
    f->at = term->at;
    if (whole && term->op == BK_WIDE_DIV && left->possible.low <= INT32_MIN)
        return bk_divide_num(f, a, b);
    static const bk_opcode opcodes[] = {BK_OP_NUM_ADD, BK_OP_NUM_SUB, BK_OP_NUM_MUL, BK_OP_NUM_DIV,
                                        BK_OP_MOD,     BK_OP_MIN,     BK_OP_MAX};
    return bk_operate_last(f,
                           !whole                    ? opcodes[term->op]
                           : term->op == BK_WIDE_MUL ? BK_OP_NUM_SCALE
                                                     : BK_OP_DIV,
                           num, a, b);
}

/* ---- Choosing between the two ---- */

/* Ends the code that works in words, and adds the code that gives `result` if that saturated. */
static bk_value with_wide_fallback(bk_coder *f, bk_value result, const bk_number_term *term,
                                   bk_wide_form form, bk_label saturated) {
    bk_label end = bk_new_label(f);
    uint32_t top = BK_OFFSET_OF(result.operand);
    bk_emit_jump(f, end);
    bk_place_label(f, saturated);
    f->top = top;
    emit_wide(f, term, form);
    f->top = top + 1;
    bk_place_label(f, end);
    return result;
}

/* Puts a value in the word at `top`, and gives up all above that. */
static bk_value keep_at(bk_coder *f, uint32_t top, bk_value value) {
    f->top = top;
    bk_value kept = bk_temporary(f, value.type);
    bk_move(f, kept.operand, value);
    return kept;
}

static bk_value angle_step(bk_coder *f, const bk_number_term *term, bk_value a, bk_value b) {
    bool by_num = term->b->type == &bk_type_num;
    f->at = term->at;
    if (term->op == BK_WIDE_DIV && by_num) {
        /* A quotient past half a turn must wrap, so the 16.16 division is done in two steps. */
        const bk_type *word = &bk_type_int;
        bk_value high = bk_operate_last(f, BK_OP_SHL, word, bk_operate(f, BK_OP_DIV, word, a, b),
                                        bk_constant(f, word, 16));
        bk_value low =
            bk_operate_last(f, BK_OP_NUM_DIV, word, bk_operate(f, BK_OP_MOD, word, a, b), b);
        return bk_operate_last(f, BK_OP_ADD, &bk_type_angle, high, low);
    }
    static const bk_opcode opcodes[] = {BK_OP_ADD, BK_OP_SUB, BK_OP_MUL, BK_OP_DIV};
    return bk_operate_last(f, by_num ? BK_OP_ANGLE_MUL : opcodes[term->op], &bk_type_angle, a, b);
}

/* An angle wraps where a num saturates, which no test can see. So its bounds alone decide. */
static bk_value settle_angle(bk_coder *f, const bk_number_term *term) {
    if (!term->a) return leaf_value(term);
    bool by_num = term->b->type == &bk_type_num;
    risk danger = by_num ? risk_of(term->b) : SAFE;
    bool needs_turns = term->op == BK_WIDE_DIV || by_num;
    if (danger == SATURATES || (needs_turns && !bk_fits_word(term->a->possible)))
        return wide_result(f, term, BK_WIDE_AS_WIDE, &bk_type_angle);
    bk_label saturated = danger == SAFE ? 0 : bk_new_label(f);
    uint32_t top = f->top;
    bk_value a = settle_angle(f, term->a);
    bk_value b = by_num ? tested_in_words(f, term->b, saturated) : settle_angle(f, term->b);
    bk_value result = angle_step(f, term, a, b);
    return saturated
               ? with_wide_fallback(f, keep_at(f, top, result), term, BK_WIDE_AS_WIDE, saturated)
               : result;
}

/* Gives up the leaves that are on top of the frame, so that the result takes their place. */
static uint32_t top_without_leaves(const bk_number_term *term, uint32_t top) {
    if (term->is_constant) return top;
    if (term->a) return top_without_leaves(term->a, top_without_leaves(term->b, top));
    bool on_top = term->value.access == BK_ACCESS_TEMPORARY &&
                  term->value.operand == BK_OPERAND(BK_SPACE_FRAME, top - 1);
    return top - on_top;
}

static bk_value in_place_of_leaves(bk_coder *f, const bk_number_term *term, uint32_t top,
                                   bk_value result) {
    uint32_t lower = top_without_leaves(term, top);
    if (result.form == BK_FORM_CONSTANT || bk_failed(result) || lower == top) return result;
    bk_value moved = bk_direct(result.type, BK_OPERAND(BK_SPACE_FRAME, lower));
    bk_move(f, moved.operand, result);
    f->top = lower + 1;
    return moved;
}

static bk_value settle_num(bk_coder *f, const bk_number_term *term) {
    bk_warn_if_saturating(f, term);
    risk steps = term->has_large_int ? risk_of_steps(term) : SAFE;
    if (steps == SAFE) return steps_in_words(f, term, 0);
    if (steps == SATURATES) return wide_result(f, term, BK_WIDE_AS_NUM, &bk_type_num);
    bk_label saturated = bk_new_label(f);
    uint32_t top = f->top;
    bk_value result = keep_at(f, top, steps_in_words(f, term, saturated));
    return with_wide_fallback(f, result, term, BK_WIDE_AS_NUM, saturated);
}

bk_value bk_settle(bk_coder *f, bk_value value) {
    const bk_number_term *term = value.term;
    if (!term) return value;
    uint32_t top = f->top;
    value = term->type == &bk_type_angle ? settle_angle(f, term) : settle_num(f, term);
    return in_place_of_leaves(f, term, top, value);
}

bk_value bk_settle_as_int(bk_coder *f, bk_value value, bk_wide_form form) {
    static const bk_native natives[] = {[BK_WIDE_AS_INT] = BK_NATIVE_truncate,
                                        [BK_WIDE_AS_FLOOR] = BK_NATIVE_floor,
                                        [BK_WIDE_AS_CEILING] = BK_NATIVE_ceil,
                                        [BK_WIDE_AS_ROUNDED] = BK_NATIVE_round};
    const bk_type *whole = &bk_type_int;
    const bk_number_term *term = value.term;
    if (!term) return bk_call_native(f, natives[form], whole, &value, 1);
    if (term->is_constant) {
        if (term->possible.low / BK_ONE < INT32_MIN || term->possible.high / BK_ONE > INT32_MAX)
            bk_warning(f->c->sources, BK_W_SATURATES, term->at, NULL,
                       "this is about %.0f, which no `int` can hold", term->possible.low / BK_ONE);
        return bk_constant(f, whole, bk_wide_to_word(term->constant, form));
    }
    risk danger = risk_of(term);
    if (danger == SATURATES) return wide_result(f, term, form, whole);
    bk_label saturated = danger == SAFE ? 0 : bk_new_label(f);
    uint32_t top = f->top;
    bk_value in_words = tested_in_words(f, term, saturated);
    f->top = top;
    bk_value result = bk_temporary(f, whole);
    bk_emit_n(f, BK_OP_NATIVE, natives[form], result.operand, bk_operand(f, in_words), 0);
    return saturated ? with_wide_fallback(f, result, term, form, saturated) : result;
}

/* `hp <= 34999.6` is `hp <= 34999`, which is quicker, and tells the checker more about `hp`. */
static bool compare_as_ints(bk_coder *f, bk_operator op, bk_value sides[2],
                            const bk_number_term *terms[2]) {
    int fixed = terms[1]->is_constant;
    const bk_number_term *limit = terms[fixed];
    if (op == BK_OPERATOR_EQ || op == BK_OPERATOR_NE || !limit->is_constant ||
        terms[!fixed]->type != &bk_type_int || limit->possible.low / BK_ONE <= INT32_MIN ||
        limit->possible.high / BK_ONE >= INT32_MAX)
        return false;
    bool down = (op == BK_OPERATOR_LE || op == BK_OPERATOR_GT) == fixed;
    sides[fixed] =
        bk_constant(f, &bk_type_int,
                    bk_wide_to_word(limit->constant, down ? BK_WIDE_AS_FLOOR : BK_WIDE_AS_CEILING));
    return true;
}

/* One side may saturate and still compare rightly, if the other has not. So only one is tested, and
 * none if a side is a plain num: at its limit, that stands for all beyond. Gives -1 for none. */
static int side_to_test(const bk_number_term *terms[2]) {
    for (int i = 0; i < 2; i++) {
        bool inside = terms[i]->possible.low > INT32_MIN && terms[i]->possible.high < INT32_MAX;
        if (inside || (!terms[i]->a && !terms[i]->is_constant && terms[i]->type == &bk_type_num))
            return -1;
    }
    return terms[0]->is_constant || (!terms[0]->a && terms[1]->a && !terms[1]->is_constant);
}

static void compare_exactly(bk_coder *f, bk_value sides[2], const bk_number_term *difference) {
    const bk_number_term *terms[] = {difference->a, difference->b};
    int tested = side_to_test(terms);
    risk danger = worse(risk_of_steps(terms[0]), risk_of_steps(terms[1]));
    /* A side whose bounds reach a limit exactly may be at it, so it is taken to be at risk. */
    if (tested >= 0) danger = worse(danger, worse(MAY_SATURATE, risk_of(terms[tested])));
    if (!difference->has_large_int) danger = SAFE;
    if (danger == SATURATES) {
        sides[0] = wide_result(f, difference, BK_WIDE_AS_NUM, &bk_type_num);
        sides[1] = bk_constant(f, &bk_type_num, 0);
        return;
    }
    bk_label saturated = danger == SAFE ? 0 : bk_new_label(f);
    for (int i = 0; i < 2; i++) {
        uint32_t top = f->top;
        sides[i] = steps_in_words(f, terms[i], saturated);
        if (!saturated) continue;
        sides[i] = keep_at(f, top, sides[i]);
        for (int end = 0; end < 2 && i == tested; end++)
            bk_emit(f, BK_OP_JUMP_EQ, sides[i].operand,
                    bk_constant_operand(f, end ? INT32_MAX : INT32_MIN), saturated);
    }
    if (!saturated) return;
    bk_label end = bk_new_label(f);
    bk_emit_jump(f, end);
    bk_place_label(f, saturated);
    f->top -= 2;
    emit_wide(f, difference, BK_WIDE_AS_NUM);
    bk_emit_copy(f, sides[1].operand, bk_constant_operand(f, 0), 1);
    bk_place_label(f, end);
}

void bk_settle_sides(bk_coder *f, bk_operator op, bk_value sides[2]) {
    bool mixed = sides[0].term || sides[1].term || sides[0].type->kind != sides[1].type->kind;
    if (!mixed || !bk_is_number(sides[0].type) || !bk_is_number(sides[1].type)) {
        for (int i = 0; i < 2; i++) sides[i] = bk_settle(f, sides[i]);
        return;
    }
    const bk_number_term *terms[] = {bk_term_of(f, sides[0]), bk_term_of(f, sides[1])};
    if (compare_as_ints(f, op, sides, terms)) return;
    bk_value difference = bk_open_value(f, BK_WIDE_SUB, sides[0], sides[1]);
    if (difference.term->is_constant) {
        sides[0] = bk_constant(f, &bk_type_num, *difference.words);
        sides[1] = bk_constant(f, &bk_type_num, 0);
    } else {
        compare_exactly(f, sides, difference.term);
    }
}
