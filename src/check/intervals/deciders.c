/* When two paths meet, merging their states forgets which values went together. That matters most
 * just before a test: after `if is_alive(target)`, only the paths that returned true should go on.
 *
 * So a local is a *decider* where a test, a weighted draw or an index is about to read it, with no
 * call, wait or loop in between. States that differ in a decider stay apart until then.
 */
#include "check/intervals/interpreter.h"

static void add_words(uint64_t *deciders, uint32_t frame_words, bk_words words) {
    for (uint32_t i = 0; BK_SPACE_OF(words.operand) == BK_SPACE_FRAME && i < words.count; i++)
        if (BK_OFFSET_OF(words.operand) + i < frame_words)
            bk_set_bit(deciders, BK_OFFSET_OF(words.operand) + i);
}

/* Takes out the words that an instruction writes. Returns whether any was a decider. */
static bool remove_words(uint64_t *deciders, uint32_t frame_words, bk_words words) {
    bool any = false;
    for (uint32_t i = 0; BK_SPACE_OF(words.operand) == BK_SPACE_FRAME && i < words.count; i++) {
        uint32_t word = BK_OFFSET_OF(words.operand) + i;
        if (word >= frame_words) break;
        any |= bk_bit(deciders, word);
        bk_clear_bit(deciders, word);
    }
    return any;
}

/* A `choose no_repeat` draws again if its first draw finds nothing, so only the last can fault. */
static bool is_last_draw(const bk_code_facts *code, uint32_t pc) {
    uint32_t end = bk_function_of(code, pc)->end_pc;
    while (++pc < end && bk_op_at(code, pc) != BK_OP_FAULT)
        if (bk_op_at(code, pc) == BK_OP_PICK) return false;
    return true;
}

static bool ends_stretch(bk_opcode op) {
    return op == BK_OP_CALL || op == BK_OP_LOOP || op == BK_OP_FOR ||
           bk_opcode_is(op, BK_OPCODE_REACHES_OUT | BK_OPCODE_WAITS | BK_OPCODE_SETS_UP_WAIT);
}

static void decide_before(const bk_code_facts *code, uint32_t pc, uint64_t *deciders) {
    uint32_t words = bk_frame_words_at(code, pc);
    const bk_operands *operands = &code->operands[pc];
    bk_opcode op = bk_op_at(code, pc);
    bool decides = remove_words(deciders, words, operands->written);
    bool passes_on = op == BK_OP_MOVE || op == BK_OP_XOR || op == BK_OP_LIVE;
    if (bk_is_test(op)) add_words(deciders, words, operands->read[0]);
    if (bk_is_test(op) || (decides && passes_on) || (op == BK_OP_PICK && is_last_draw(code, pc)) ||
        op == BK_OP_FIELD)
        add_words(deciders, words, operands->read[1]);
    if (op == BK_OP_INDEX || op == BK_OP_MOD) add_words(deciders, words, operands->read[2]);
    if (op == BK_OP_RETURN && code->at[bk_function_of(code, pc)->pc].b == 1)
        add_words(deciders, words, (bk_words){BK_OPERAND(BK_SPACE_FRAME, 1), 1});
}

uint64_t **bk_find_deciders(bk_region *region, const bk_code_facts *code, const bk_slice *slice) {
    uint64_t **deciders = bk_take(region, code->count, sizeof *deciders);
    for (uint32_t pc = code->count; pc--;) {
        if (slice->next_needed[pc] != pc || ends_stretch(bk_op_at(code, pc))) continue;
        uint32_t size = bk_frame_words_at(code, pc) / 64 + 1, next[2];
        uint64_t *own = BK_TAKE(region, deciders[pc], size);
        for (uint32_t count = bk_successors(code, pc, next); count--;) {
            uint32_t after = slice->next_needed[next[count]];
            if (!deciders[after] || code->function_of[after] != code->function_of[pc]) continue;
            for (uint32_t i = 0; i < size; i++) own[i] |= deciders[after][i];
        }
        if (slice->needed[pc]) decide_before(code, pc, own);
    }
    return deciders;
}

static bool are_alike(const bk_abstract_word *a, const bk_abstract_word *b) {
    if (bk_interval_is_empty(a->set) || bk_interval_is_empty(b->set)) return true;
    if (bk_interval_is_one(a->set) || bk_interval_is_one(b->set))
        return bk_interval_same(a->set, b->set);
    return bk_interval_has(a->set, 0) == bk_interval_has(b->set, 0);
}

bool bk_decide_differently(const bk_interpreter *interp, uint32_t pc, const bk_abstract_state *a,
                           const bk_abstract_state *b) {
    const uint64_t *deciders = interp->deciders[pc];
    const bk_instruction *in = &interp->code->at[pc];
    /* The variables of an actor that has gone must not mix with those of the living. */
    if ((bk_local_at(a, BK_FRAME_SELF)->set.high == 0) !=
        (bk_local_at(b, BK_FRAME_SELF)->set.high == 0))
        return true;
    /* Between the elements of two tables lies anything at all. */
    if (BK_OPCODE_OF(in) == BK_OP_LOAD_CONST && BK_SPACE_OF(in->b) == BK_SPACE_FRAME &&
        !bk_interval_same(bk_local_at(a, BK_OFFSET_OF(in->b))->set,
                          bk_local_at(b, BK_OFFSET_OF(in->b))->set))
        return true;
    for (uint32_t i = 0; deciders && i <= bk_frame_words_at(interp->code, pc) / 64; i++) {
        for (uint64_t bits = deciders[i]; bits; bits &= bits - 1) {
            uint32_t word = i * 64 + (uint32_t)__builtin_ctzll(bits);
            if (!are_alike(bk_local_at(a, word), bk_local_at(b, word))) return true;
        }
    }
    return false;
}
