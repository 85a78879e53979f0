/* A function that changes nothing gives the same result twice running. Scripts lean on that:
 *
 *   until boss_is_dead() or party_is_dead()
 *   if party_is_dead() { finish lost }
 *   finish won
 *
 * Intervals alone cannot see that only the boss's death leads to `won`. So a state remembers the
 * last call of a *steady* function with no arguments: one that draws nothing, asks the host nothing
 * and writes only its own locals.
 */
#include "check/intervals/interpreter.h"

#include "runtime/natives.h"

enum { NOT_KNOWN, STEADY, UNSTEADY };

static bool is_steady(bk_interpreter *interp, uint32_t pc);

static bool is_steady_function(bk_interpreter *interp, uint32_t head) {
    const bk_function *function = bk_function_of(interp->code, head);
    uint8_t *known = &interp->steadiness[interp->code->function_of[head]];
    if (*known != NOT_KNOWN) return *known == STEADY;
    *known = UNSTEADY; /* in case it calls itself through another actor */
    for (uint32_t pc = function->pc + 1; pc < function->end_pc; pc++)
        if (!is_steady(interp, pc)) return false;
    *known = STEADY;
    return true;
}

static bool are_steady_methods(bk_interpreter *interp, uint32_t selector) {
    for (uint32_t type = 0; type < interp->code->type_count; type++) {
        uint32_t method = bk_method_in(interp->code, type, selector);
        if (method && !is_steady_function(interp, method)) return false;
    }
    return true;
}

static bool is_steady(bk_interpreter *interp, uint32_t pc) {
    const bk_code_facts *code = interp->code;
    const bk_instruction *in = &code->at[pc];
    if (!interp->slice->needed[pc]) return true;
    bk_words written = bk_written_at(code, pc);
    if (written.count && BK_SPACE_OF(written.operand) != BK_SPACE_FRAME) return false;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_CALL:
    case BK_OP_INVOKE: return is_steady_function(interp, in->c);
    case BK_OP_METHOD: return are_steady_methods(interp, in->c);
    case BK_OP_LOOP: return code->function_of[in->c] == code->function_of[pc];
    case BK_OP_NATIVE: return !bk_native_changes_bullets(BK_N_OF(in));
    case BK_OP_RANDOM:
    case BK_OP_PICK: return false;
    case BK_OP_FOR:
    case BK_OP_FIELD:
    case BK_OP_INDEX:
    case BK_OP_STORE:
    case BK_OP_CHECK:
    case BK_OP_FAULT:
    case BK_OP_RETURN: return true;
    default: return bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_PURE);
    }
}

void bk_review_last_call(const bk_abstract_step *s) {
    if (s->state->last_called && (s->interp->loop_heads[s->pc] || !is_steady(s->interp, s->pc)))
        s->state->last_called = 0;
}

bool bk_note_result(const bk_abstract_step *s, const bk_abstract_state *before,
                    bk_abstract_state *after) {
    const bk_instruction *head = &s->interp->code->at[s->in->c];
    if (BK_N_OF(head) || head->b != 1 || !is_steady_function(s->interp, s->in->c)) return true;
    bk_abstract_word result = *bk_local_at(after, s->in->a + 1);
    if (result.use != BK_HOLDS_NUMBER || bk_interval_is_empty(result.set)) return true;
    if (before->last_called == s->in->c)
        result.set = bk_interval_cut(result.set, before->last_result.low, before->last_result.high);
    bk_set_local(s->interp, after, s->in->a + 1, result);
    after->last_called = s->in->c;
    after->last_result = result.set;
    return !bk_interval_is_empty(result.set);
}
