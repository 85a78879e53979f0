/* What meanings.h needs, for the C that `bosskit build --native` writes. That file starts with this
 * one and all that it includes; the runtime itself does not use it.
 *
 * Each function of the script is a C function, which starts at any of its entries. A CALL is a call
 * in C, and a wait returns through all of them. A track then resumes in its innermost function, so
 * when that returns, bk_follow_code finds its caller from the return address.
 */
#ifndef BK_RUNTIME_NATIVE_PRELUDE_H
#define BK_RUNTIME_NATIVE_PRELUDE_H

#include "runtime/meanings.h"
#include "runtime/native_fight.h"
#include "runtime/native_frame.h"

enum { BK_PC_BITS = 24 };

/* clang-format off */

#define BK_FUNCTION(name) static bk_outcome name(bk_machine *m, uint32_t pc, int32_t *frame, int32_t *self)

#define BK_BEGIN() \
    int32_t *const global = m->heap; \
    int32_t value = 0; \
    (void)global, (void)self

#define BK_FIND_LOOKS() \
    int32_t *const look_self = global + (m->in_looks ? bk_looks_of(m, m->running->self) : 0); \
    int32_t *const look_global = global + (m->in_looks ? m->image->rule_words : 0); \
    (void)look_self, (void)look_global

/* A function's waits and faults share their way out. Each sets `pc` and `value` for bk_leave_at. */
#define BK_END() \
    pc = BK_FAULT_CORRUPT << BK_PC_BITS; \
    goto stop; \
    stop: return bk_leave_at(m, pc, frame, value)

/* A function's copy for a relay: see relay.h. Its own copy of the relay can stay in registers. */
#define BK_RELAY(name) static bk_outcome name(bk_machine *m, uint32_t pc, bk_relay *shared)

#define BK_BEGIN_RELAY() \
    bk_relay relay = *shared; \
    const int32_t now = m->world->now; \
    const uint32_t limit = m->heap_limit; \
    int32_t *frame = NULL, *self = NULL; \
    bool owns_turn = false; \
    BK_BEGIN()

#define BK_RESUME_NEXT() \
    resume_next: \
    self = bk_relay_next(&relay, global, limit, now); \
    if (!self) goto relay_over; \
    pc = (uint32_t)self[relay.track + BK_TRACK_PC]; \
    frame = global + (uint32_t)self[relay.track + BK_TRACK_FRAME]

#define BK_OWN_TURN() \
    if (!owns_turn) { \
        bk_relay_own_turn(m, &relay, (uint32_t)(self - global)); \
        shared->frame = BK_FRAME; \
        owns_turn = true; \
    }

#define BK_END_RELAY() \
    pc = BK_FAULT_CORRUPT << BK_PC_BITS; \
    goto stop; \
    stop: \
    if (BK_LIKELY(!owns_turn && pc < 1U << BK_PC_BITS)) { \
        bk_relay_wait(&relay, self + relay.track, pc, now, value); \
        goto resume_next; \
    } \
    BK_OWN_TURN(); \
    return bk_leave_at(m, pc, frame, value); \
    relay_over: \
    m->lane_cursor = bk_relay_place(&relay); \
    return BK_WAITS

/* One instruction, which belongs to that pc. */
#define BK_AT(at, body) { enum { BK_HERE = (at) }; body }

/* For a bk_performer: the instruction, with its pc in place of a, and its first two operands. */
#define BK_FIELDS(op, b, c, first, second) \
    static const bk_instruction fields = {op, BK_PC, b, c}; \
    int32_t *const first_operand = (int32_t *)(first); \
    const int32_t *const second_operand = (second);

#define BK_TRACK (global + m->running->track)
#define BK_FRAME ((uint32_t)(frame - global))
#define BK_PC ((uint32_t)BK_HERE)
#define BK_JUMP(place) place /* NOLINT(bugprone-macro-parentheses): a statement */
#define BK_SKIP() (void)0
#define BK_LEAVE(outcome) return (outcome)
#define BK_ASCEND() return frame[0] ? BK_RETURNS : BK_ENDS
#define BK_CALL_NATIVE(function) function

/* Each use is preceded by a BK_LEAF that says what to call: the function, or one that finds it. */
#define BK_LEAF(function) bk_code_runner *const leaf = (function);
#define BK_RUN_LEAF(function, at, actor) leaf(m, (function) + 1, global + (at), global + (actor))

/* The callee is given as a call of it, to which the frame is added here. That lies inside the
 * caller's frame, and so within the heap. */
#define BK_CALLEE(function, entry) function(m, entry, callee_frame, self)
#define BK_DESCEND(at, call) \
    int32_t *const callee_frame = frame + (at); \
    callee_frame[0] = (int32_t)BK_PC + 1; \
    bk_outcome outcome = (call); \
    if (outcome != BK_RETURNS) return outcome

#define BK_BECOME(entry) \
    do { \
        bk_save_place(m, BK_TRACK, (entry) - 1, BK_FRAME); \
        return BK_BECOMES; \
    } while (0)

#define BK_FAIL(kind, fault_value) \
    do { \
        value = (fault_value); \
        pc = (uint32_t)(kind) << BK_PC_BITS | BK_PC; \
        goto stop; \
    } while (0)

#undef BK_SAVE
#undef BK_WAIT_HERE
#undef BK_ENTER_HERE
#define BK_SAVE() bk_save_at(m, BK_PC, frame)
#define BK_WAIT_HERE(frames) pc = BK_PC + 1; value = (frames); goto stop
#define BK_ENTER_HERE(act) bk_enter_at(m, act, BK_PC, frame)

#define BK_PERFORM(performer, a, b) \
    if (bk_perform_at(m, performer, &fields, frame, first_operand, second_operand)) BK_LEAVE(BK_CUT_OFF)

/* clang-format on */

/* These are long for how often they come, so a build for size shares them. */

static inline void bk_save_at(bk_machine *m, uint32_t pc, const int32_t *frame) {
    bk_save_place(m, m->heap + m->running->track, pc, (uint32_t)(frame - m->heap));
}

/** Gives 0 if the track carries on. */
static inline int bk_perform_at(bk_machine *m, bk_performer *performer, const bk_instruction *in,
                                const int32_t *frame, int32_t *a, const int32_t *b) {
    bk_save_place(m, m->heap + m->running->track, in->a, (uint32_t)(frame - m->heap));
    performer(m, in, a, b);
    return m->halted | m->running->cancelled;
}

/** Waits for `value` frames, to resume at a pc; or if there is a kind of fault above the pc's bits,
 * raises that. */
BK_INLINE_FOR_SPEED bk_outcome bk_leave_at(bk_machine *m, uint32_t pc, const int32_t *frame,
                                           int32_t value) {
    if (BK_UNLIKELY(pc >= 1U << BK_PC_BITS))
        return bk_fail_at(m, pc % (1U << BK_PC_BITS), frame, (bk_fault_kind)(pc >> BK_PC_BITS),
                          value);
    bk_sleep_for(m, m->heap + m->running->track, value, pc, (uint32_t)(frame - m->heap));
    return BK_WAITS;
}

static inline void bk_enter_at(bk_machine *m, bk_id act, uint32_t pc, const int32_t *frame) {
    bk_save_at(m, pc, frame);
    bk_tell_of_act(m, act);
}

/* What a pc that is no entry leads to. */
static inline bk_outcome bk_run_nothing(bk_machine *m, uint32_t pc, int32_t *frame,
                                        int32_t *self) { // NOLINT(readability-non-const-parameter)
    (void)self;
    return bk_fail_at(m, pc, frame, BK_FAULT_CORRUPT, 0);
}

#endif
