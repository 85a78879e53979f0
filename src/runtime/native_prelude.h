/* What meanings.h needs, for the C that `bosskit build --native` writes. That file starts with this
 * one and all that it includes; the runtime itself does not use it.
 *
 * Each function of the script is a C function, which starts at any of its entries. A CALL is a call
 * in C, and a wait returns through all of them. A track then resumes in its innermost function, so
 * when that returns, its caller is found from the return address, as the interpreter would.
 */
#ifndef BK_RUNTIME_NATIVE_PRELUDE_H
#define BK_RUNTIME_NATIVE_PRELUDE_H

#include "runtime/meanings.h"
#include "runtime/native_fight.h"

/* Besides a bk_outcome, a function may give these. After BK_BECOMES, the track says where to go. */
enum { BK_RETURNS = BK_CUT_OFF + 1, BK_BECOMES };

typedef int bk_native_body(bk_machine *m, uint32_t pc, int32_t *frame, int32_t *self);

/* clang-format off */

#define BK_FUNCTION(name) static int name(bk_machine *m, uint32_t pc, int32_t *frame, int32_t *self)

#define BK_BEGIN() \
    int32_t *const global = m->heap; \
    bk_fault_kind fault = BK_FAULT_CORRUPT; \
    int32_t fault_value = 0; \
    (void)self

#define BK_FIND_LOOKS() \
    int32_t *const look_self = global + (m->in_looks ? bk_looks_of(m, m->running->self) : 0); \
    int32_t *const look_global = global + (m->in_looks ? m->image->rule_words : 0); \
    (void)look_self, (void)look_global

#define BK_END() fail: return (int)bk_fail_at(m, pc, BK_FRAME, fault, fault_value)

/* One instruction, which belongs to that pc. */
#define BK_AT(at, body) { enum { BK_HERE = (at) }; body }

/* The instruction itself and its first two operands, for bk_perform. */
#define BK_FIELDS(op, a, b, c, first, second) \
    static const bk_optimised fields = {{op, a, b, c}, BK_PC}; \
    int32_t *const first_operand = (int32_t *)(first); \
    const int32_t *const second_operand = (second);

#define BK_TRACK (global + m->running->track)
#define BK_FRAME ((uint32_t)(frame - global))
#define BK_PC ((uint32_t)BK_HERE)
#define BK_JUMP(place) place /* NOLINT(bugprone-macro-parentheses): a statement */
#define BK_SKIP() (void)0
#define BK_LEAVE(outcome) return (outcome)
#define BK_ASCEND() return frame[0] ? (int)BK_RETURNS : (int)BK_ENDS
#define BK_CALL_NATIVE(name) bk_native_##name

/* Each use is preceded by a BK_LEAF that says what to call: the function, or one that finds it. */
#define BK_LEAF(function) bk_native_body *const leaf = (function);
#define BK_RUN_LEAF(function, at, actor) leaf(m, (function) + 1, global + (at), global + (actor))

/* The callee is given as a call of it, to which the frame is added here. */
#define BK_CALLEE(function, entry) function(m, entry, callee_frame, self)
#define BK_DESCEND(at, call) \
    int32_t *const callee_frame = frame + (at); \
    int outcome = (call); \
    if (outcome != BK_RETURNS) return outcome

#define BK_BECOME(entry) \
    do { \
        bk_save_place(m, BK_TRACK, (entry) - 1, BK_FRAME); \
        return BK_BECOMES; \
    } while (0)

#define BK_FAIL(kind, value) \
    do { \
        fault_value = (value); \
        fault = (kind); \
        pc = BK_PC; \
        goto fail; \
    } while (0)

#undef BK_WAIT_HERE
#undef BK_ENTER_HERE
#define BK_WAIT_HERE(frames) bk_wait_at(m, frames, BK_PC, frame)
#define BK_ENTER_HERE(act) bk_enter_at(m, act, BK_PC, frame)

#define BK_PERFORM(a, b) \
    if (!bk_perform_at(m, &fields, frame, first_operand, second_operand)) BK_LEAVE(BK_CUT_OFF)

/* clang-format on */

/** Gives whether the track carries on. */
static inline bool bk_perform_at(bk_machine *m, const bk_optimised *in, const int32_t *frame,
                                 int32_t *a, const int32_t *b) {
    bk_save_place(m, m->heap + m->running->track, in->pc, (uint32_t)(frame - m->heap));
    bk_perform(m, &in->fields, a, b);
    return !m->halted && !m->running->cancelled;
}

/* A wait and a note are long for how often they come, so they are shared. */
static inline void bk_wait_at(const bk_machine *m, int32_t frames, uint32_t pc,
                              const int32_t *frame) {
    bk_sleep_for(m, m->heap + m->running->track, frames, pc + 1, (uint32_t)(frame - m->heap));
}

static inline void bk_enter_at(bk_machine *m, bk_id act, uint32_t pc, const int32_t *frame) {
    bk_enter(m, m->heap + m->running->track, act, pc, (uint32_t)(frame - m->heap));
}

/** A bk_code_runner, given a function that runs the one to which a pc belongs. */
BK_ALWAYS_INLINE bk_outcome bk_run_native(bk_machine *m, uint32_t pc, uint32_t frame,
                                          bk_native_body *find_and_run) {
    for (;;) {
        int outcome = find_and_run(m, pc, m->heap + frame, m->heap + m->running->self);
        if (BK_LIKELY(outcome < BK_RETURNS)) return (bk_outcome)outcome;
        if (outcome == BK_BECOMES) {
            const int32_t *track = m->heap + m->running->track;
            pc = (uint32_t)track[BK_TRACK_PC];
            frame = (uint32_t)track[BK_TRACK_FRAME];
        } else {
            pc = (uint32_t)m->heap[frame];
            const bk_instruction *call = bk_call_before(m, pc, frame);
            if (!call) return bk_fail_at(m, 0, frame, BK_FAULT_CORRUPT, 0);
            frame -= call->a;
        }
    }
}

/* What a pc that is no entry leads to. */
static inline int bk_run_nothing(bk_machine *m, uint32_t pc, int32_t *frame,
                                 int32_t *self) { // NOLINT(readability-non-const-parameter)
    (void)self;
    return (int)bk_fail_at(m, pc, (uint32_t)(frame - m->heap), BK_FAULT_CORRUPT, 0);
}

#endif
