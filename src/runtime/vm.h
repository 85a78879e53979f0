/* The interpreter. */
#ifndef BK_RUNTIME_VM_H
#define BK_RUNTIME_VM_H

#include "runtime/actors.h"

/* Why the interpreter stopped. */
typedef enum bk_outcome {
    BK_WAITS,      /* the track is asleep */
    BK_ENDS,       /* its code is over */
    BK_ENDS_GROUP, /* it was a branch, and the others of its group must be cancelled */
    BK_UNWINDS,    /* a function's defers are done, and its caller's come next */
    BK_CUT_OFF     /* by a cancel, an ending or a fault */
} bk_outcome;

/** Runs the innermost activation from an instruction, in a frame under the heap's limit. */
bk_outcome bk_interpret(bk_machine *m, uint32_t pc, uint32_t frame);

/** Runs code on a track until it waits or ends. `function` is given for a call on the stack. */
BK_ALWAYS_INLINE bk_outcome bk_execute(bk_machine *m, uint32_t self, uint32_t track,
                                       uint32_t function, uint32_t pc, uint32_t frame) {
    if (BK_UNLIKELY(pc >= m->code_count || frame >= m->heap_limit ||
                    m->nesting >= BK_MAX_ACTIVATIONS)) {
        bk_raise(m, m->nesting >= BK_MAX_ACTIVATIONS ? BK_FAULT_TOO_DEEP : BK_FAULT_CORRUPT, 0);
        return BK_CUT_OFF;
    }
    bk_activation running = {m->running, self, track, function, false, false};
    m->running = &running;
    m->nesting++;
    bk_outcome outcome = bk_interpret(m, pc, frame);
    BK_ASSERT(m->running == &running && m->nesting > 0);
    m->nesting--;
    m->running = running.outer;
    if (BK_UNLIKELY(running.release_self)) bk_release(m, self);
    return outcome;
}

/** Runs the cosmetic block at `pc`, in the middle of the rules and in their frame. */
void bk_run_looks(bk_machine *m, uint32_t pc, uint32_t frame);

/** Calls a function on the stack. `result`, which may be NULL, has room for what it gives. */
void bk_call(bk_machine *m, uint32_t self, uint32_t function, const int32_t *args, uint32_t count,
             int32_t *result);

/** Copies words on to the stack, for the caller to take off. NULL after the fault of no room. */
int32_t *bk_push_words(bk_machine *m, const int32_t *words, uint32_t count);

/** For tools, between steps: calls a function of no arguments and a one-word result. Returns false
 * if it faults, which is then the fight's fault. */
bool bk_evaluate(bk_machine *m, uint32_t function, int32_t *result);

/** Runs an instruction that reaches outside the running code, given its first two operands. */
void bk_perform(bk_machine *m, const bk_instruction *instruction, int32_t *a, const int32_t *b);

#endif
