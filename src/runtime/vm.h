/* The interpreter. */
#ifndef BK_RUNTIME_VM_H
#define BK_RUNTIME_VM_H

#include "runtime/actors.h"

bk_code_runner bk_interpret, bk_interpret_optimised;

/** The machine's fastest code, unless a tool has set traps. */
BK_ALWAYS_INLINE bk_code_runner *bk_runner_of(const bk_machine *m) {
#if !defined(BK_SMALL) && !defined(BK_NATIVE_ONLY)
    if (BK_UNLIKELY(m->trap)) return bk_interpret;
#endif
    return m->run;
}

/** Given what a runner gave in a frame, goes on until it is not BK_RETURNS or BK_BECOMES. */
bk_outcome bk_follow_code(bk_machine *m, bk_outcome outcome, uint32_t frame);

/** The CALL before a return address that was read from a frame; NULL if it cannot be one. */
BK_ALWAYS_INLINE const bk_instruction *bk_call_before(const bk_machine *m, uint32_t back,
                                                      uint32_t frame) {
    if (back - 1 >= m->code_count - 1) return NULL;
    const bk_instruction *call = m->listing + back - 1;
    return BK_OPCODE_OF(call) == BK_OP_CALL && call->a <= frame ? call : NULL;
}

/** Runs code on a track until it waits or ends. `function` is given for a call on the stack. */
BK_INLINE_FOR_SPEED bk_outcome bk_execute(bk_machine *m, uint32_t self, uint32_t track,
                                          uint32_t function, uint32_t pc, uint32_t frame) {
    if (BK_UNLIKELY(pc >= m->code_count || frame >= m->heap_limit ||
                    m->nesting >= BK_MAX_ACTIVATIONS)) {
        bk_raise(m, m->nesting >= BK_MAX_ACTIVATIONS ? BK_FAULT_TOO_DEEP : BK_FAULT_CORRUPT, 0);
        return BK_CUT_OFF;
    }
    bk_activation running = {m->running, self, track, function, false, false};
    m->running = &running;
    m->nesting++;
    bk_outcome outcome = bk_runner_of(m)(m, pc, m->heap + frame, m->heap + self);
    if (BK_UNLIKELY(outcome >= BK_RETURNS)) outcome = bk_follow_code(m, outcome, frame);
    BK_ASSERT(m->running == &running && m->nesting > 0);
    m->nesting--;
    m->running = running.outer;
    if (BK_UNLIKELY(running.release_self)) bk_release(m, self);
    return outcome;
}

/** Raises a fault of the running track, at an instruction and in a frame. Gives BK_CUT_OFF. */
BK_FOR_NATIVE bk_outcome bk_fail_at(bk_machine *m, uint32_t pc, const int32_t *frame,
                                    bk_fault_kind kind, int32_t value);

/** Runs the cosmetic block at `pc`, in the middle of the rules and in their frame. */
BK_FOR_NATIVE void bk_run_looks(bk_machine *m, uint32_t pc, uint32_t frame);

/** Calls a function on the stack. `result`, which may be NULL, has room for what it gives. */
BK_FOR_NATIVE void bk_call(bk_machine *m, uint32_t self, uint32_t function, const int32_t *args,
                           uint32_t count, int32_t *result);

/** bk_call for a script: `count` words are room for the result, and then the arguments. */
BK_FOR_NATIVE void bk_invoke(bk_machine *m, uint32_t actor, uint32_t function, int32_t *words,
                             uint32_t count);

/** Copies words on to the stack, for the caller to take off. NULL after the fault of no room. */
int32_t *bk_push_words(bk_machine *m, const int32_t *words, uint32_t count);

/** For tools, between steps: calls a function of no arguments and a one-word result. Returns false
 * if it faults, which is then the fight's fault. */
bool bk_evaluate(bk_machine *m, uint32_t function, int32_t *result);

#endif
