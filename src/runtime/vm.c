#include "runtime/vm.h"

#include "runtime/actors.h"
#include "runtime/arithmetic.h"
#include "runtime/lean_pool.h"
#include "runtime/random.h"
#include "runtime/shots.h"
#include "runtime/tracks.h"

/* Byte `index` of a word, counted from the least significant. */
BK_ALWAYS_INLINE uint32_t byte_of(const uint32_t *word, int index) {
#if !defined(__BYTE_ORDER__)
    return *word >> 8 * index & 0xFFU;
#elif __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return ((const unsigned char *)word)[3 - index];
#else
    return ((const unsigned char *)word)[index];
#endif
}

/* The word that an operand names. Its top byte picks the base address of its space. SET_BASE has
 * already subtracted that byte's value from the base, so the operand is added whole, with no mask.
 */
BK_ALWAYS_INLINE int32_t *place_of(const uintptr_t *bases, const uint32_t *operand) {
    const void *base = (const char *)bases + byte_of(operand, 3) * (sizeof *bases / 4);
    return (int32_t *)(*(const uintptr_t *)base + *operand); // NOLINT(performance-no-int-to-ptr)
}

#define SET_BASE(space, words) (bases[space] = (uintptr_t)(words)-BK_OPERAND(space, 0))
#define SET_FRAME(address) SET_BASE(BK_SPACE_FRAME, m->heap + (frame = (address)))
#define A (*place_of(bases, &in->a))
#define B (*place_of(bases, &in->b))
#define C (*place_of(bases, &in->c))
#define N BK_N_OF(in)
#define PC ((uint32_t)(next - m->code))

/* Where it can, each instruction jumps straight to the code of the next. */
#if defined(__GNUC__) && !defined(__wasm__)
#define CASE_ADDRESS(name, a, b, c, flags) __extension__ &&do_##name,
#define DISPATCH() __extension__({ goto *cases[byte_of(&in->op, 0)]; })
#else
#define CASE_JUMP(name, a, b, c, flags)                                                            \
    case BK_OP_##name:                                                                             \
        goto do_##name;
#define DISPATCH() goto dispatch
#endif

#define NEXT()                                                                                     \
    do {                                                                                           \
        in = next++;                                                                               \
        DISPATCH();                                                                                \
    } while (0)

#define JUMP_IF(condition)                                                                         \
    do {                                                                                           \
        if (condition) next = m->code + in->c;                                                     \
        NEXT();                                                                                    \
    } while (0)

/* The pc and frame live in registers. Write them to the track before anything that may fault, call
 * a hook, or cancel or walk this track. */
#define SAVE() save_place(m, track, PC, frame)

#define FAIL(kind, value)                                                                          \
    do {                                                                                           \
        fault = (kind);                                                                            \
        fault_value = (value);                                                                     \
        goto fail;                                                                                 \
    } while (0)

#define SPEND()                                                                                    \
    do {                                                                                           \
        if (BK_UNLIKELY(m->budget == 0)) FAIL(BK_FAULT_BUDGET, 0);                                 \
        m->budget--;                                                                               \
    } while (0)

#define SLEEP(until)                                                                               \
    do {                                                                                           \
        track[BK_TRACK_WAKE] = (until);                                                            \
        track[BK_TRACK_PC] = (int32_t)PC;                                                          \
        track[BK_TRACK_FRAME] = (int32_t)frame;                                                    \
        return BK_WAITS;                                                                           \
    } while (0)

#define ARITHMETIC_CASE(name, result)                                                              \
    do_##name : {                                                                                  \
        int32_t b = B;                                                                             \
        int32_t c = C;                                                                             \
        A = (result);                                                                              \
        NEXT();                                                                                    \
    }

#define DIVISION_CASE(name, result)                                                                \
    do_##name : {                                                                                  \
        int32_t b = B;                                                                             \
        int32_t c = C;                                                                             \
        if (c == 0) FAIL(BK_FAULT_DIVISION, 0);                                                    \
        A = (result);                                                                              \
        NEXT();                                                                                    \
    }

BK_ALWAYS_INLINE void save_place(bk_machine *m, int32_t *track, uint32_t pc, uint32_t frame) {
    m->pc = pc - 1;
    track[BK_TRACK_PC] = (int32_t)pc;
    track[BK_TRACK_FRAME] = (int32_t)frame;
}

BK_ALWAYS_INLINE bool spans(uint32_t limit, uint32_t first, uint32_t count) {
    return first <= limit && count <= limit - first;
}

/* Most runs are a word or two, for which a vectorised loop is all overhead. */
BK_ALWAYS_INLINE void copy_run(int32_t *to, const int32_t *from, uint32_t count) {
    if (count == 2) {
        to[0] = from[0];
        to[1] = from[1];
        return;
    }
    while (count--) *(volatile int32_t *)to++ = *from++;
}

BK_NEVER_INLINE void run_looks(bk_machine *m, uint32_t pc, uint32_t frame) {
    uint32_t self = m->running->self;
    bk_allowance rules = bk_begin_work(m, true);
    bk_execute(m, self, BK_SCRATCH_TRACK, 0, pc, frame);
    bk_end_work(m, &rules);
}

/* The verifier has checked every operand, and the frame and the actor are under the heap's limit.
 */
// NOLINTNEXTLINE(readability-function-size): one function keeps the machine in registers
BK_HOT bk_outcome bk_interpret(bk_machine *m, uint32_t pc, uint32_t frame) {
    BK_ASSERT(m->running && pc < m->code_count && frame < m->heap_limit);
    int32_t *const track = m->heap + m->running->track;
    const bk_instruction *next = m->code + pc;
    const bk_instruction *in;
    bk_fault_kind fault;
    int32_t fault_value;
    uintptr_t bases[BK_SPACE_COUNT];
    SET_FRAME(frame);
    SET_BASE(BK_SPACE_SELF, m->heap + m->running->self);
    SET_BASE(BK_SPACE_GLOBAL, m->heap);
    SET_BASE(BK_SPACE_CONST, m->constants);
    if (!BK_IS_SMALL && BK_UNLIKELY(m->in_looks)) {
        SET_BASE(BK_SPACE_LOOK_SELF, m->heap + bk_looks_of(m, m->running->self));
        SET_BASE(BK_SPACE_LOOK_GLOBAL, m->heap + m->image->rule_words);
    } else {
        SET_BASE(BK_SPACE_LOOK_SELF, m->heap);
        SET_BASE(BK_SPACE_LOOK_GLOBAL, m->heap);
    }
#ifdef CASE_ADDRESS
    static const void *const cases[] = {BK_OPCODES(CASE_ADDRESS)};
    NEXT();
#else
    NEXT();
dispatch:
    switch (BK_OPCODE_OF(in)) {
        BK_OPCODES(CASE_JUMP)
    default: goto do_FUNCTION;
    }
#endif

    /* clang-format off */
    BK_TOTAL_ARITHMETIC(ARITHMETIC_CASE)
    BK_DIVISIONS(DIVISION_CASE)
do_NOP: do_GROUP: NEXT();
do_MOVE: A = B; NEXT();
do_COPY: copy_run(&A, &B, N); NEXT();
do_ZERO: bk_zero_words(&A, N); NEXT();
do_NOW: A = m->world->now; NEXT();

do_JUMP: JUMP_IF(true);
do_JUMP_EQ: JUMP_IF(A == B);
do_JUMP_NE: JUMP_IF(A != B);
do_JUMP_LT: JUMP_IF(A < B);
do_JUMP_LE: JUMP_IF(A <= B);
do_STAND_IN: JUMP_IF(m->world->stand_ins);
do_LOOP: SPEND(); JUMP_IF(true);
do_FOR: {
    int32_t *counter = &A;
    *counter = bk_wrap_add(*counter, 1);
    SPEND();
    JUMP_IF(*counter < B);
}
do_CALL:
    SPEND();
    if (frame + in->a >= m->heap_limit) FAIL(BK_FAULT_CORRUPT, 0);
    SET_FRAME(frame + in->a);
    m->heap[frame] = (int32_t)PC;
    next = m->code + in->c + 1;
    NEXT();
do_RETURN: {
    uint32_t back = (uint32_t)m->heap[frame];
    if (back == 0) return BK_ENDS;
    if (back >= m->code_count) FAIL(BK_FAULT_CORRUPT, 0);
    const bk_instruction *call = m->listing + back - 1;
    if (byte_of(&call->op, 0) != BK_OP_CALL || call->a > frame) FAIL(BK_FAULT_CORRUPT, 0);
    SET_FRAME(frame - call->a);
    next = m->code + back;
    NEXT();
}

do_CHECK:
    if (A < (int32_t)in->b || A > (int32_t)in->c) FAIL(BK_FAULT_RANGE, A);
    NEXT();
do_FAULT:
    if (in->a == BK_FAULT_ASSUMPTION && !m->strict) NEXT();
    FAIL((bk_fault_kind)in->a, (int32_t)in->b);
do_ADDRESS: A = (int32_t)(&B - m->heap); NEXT();
do_FIELD: do_LOOK_FIELD: {
    uint32_t actor = bk_record_of(m, (uint32_t)B);
    if (!actor) FAIL(BK_FAULT_GONE, 0);
    A = (int32_t)((byte_of(&in->op, 0) == BK_OP_FIELD ? actor : bk_looks_of(m, actor)) + in->c);
    NEXT();
}
do_INDEX:
    if ((uint32_t)B >= (uint32_t)C) FAIL(BK_FAULT_INDEX, B);
    A = (int32_t)((uint32_t)A + (uint32_t)B * N);
    NEXT();
do_LOAD: {
    uint32_t address = (uint32_t)B + in->c;
    if (!spans(m->heap_limit, address, N)) FAIL(BK_FAULT_CORRUPT, 0);
    copy_run(&A, m->heap + address, N);
    NEXT();
}
do_STORE: {
    uint32_t address = (uint32_t)A + in->c;
    if (!spans(m->heap_limit, address, N)) FAIL(BK_FAULT_CORRUPT, 0);
    copy_run(m->heap + address, &B, N);
    NEXT();
}
do_LOAD_CONST: {
    uint32_t address = (uint32_t)B + in->c;
    if (!spans(m->image->sections[BK_SECTION_CONSTANTS].count, address, N)) FAIL(BK_FAULT_CORRUPT, 0);
    copy_run(&A, m->constants + address, N);
    NEXT();
}
do_LIVE: {
    uint32_t actor = bk_record_of(m, (uint32_t)B);
    A = actor && bk_in_range(in->c, bk_type_index_of(m, actor)) ? B : 0;
    NEXT();
}
do_FIRST: A = (int32_t)bk_handle_of(m, bk_first_of(m, in->c)); NEXT();

do_WAIT: {
    int32_t frames = A;
    if (frames <= 0) NEXT();
    track[BK_TRACK_SINCE] = m->world->now;
    SLEEP(bk_later(m, frames));
}
do_WAIT_FOREVER: track[BK_TRACK_SINCE] = m->world->now; SLEEP(BK_NEVER);
do_MARK: track[BK_TRACK_SINCE] = m->world->now; NEXT();
do_POLL: SLEEP(m->world->now + 1);
do_AWAIT: {
    int32_t frames = B;
    bk_zero_words(&A, N);
    if (frames <= 0) NEXT();
    track[BK_TRACK_SINCE] = m->world->now;
    SLEEP(bk_later(m, frames));
}
do_BRANCH: {
    int32_t *branch = &A;
    branch[BK_TRACK_WAKE] = branch[BK_TRACK_SINCE] = m->world->now;
    branch[BK_TRACK_PC] = (int32_t)in->c;
    branch[BK_TRACK_FRAME] = (int32_t)frame;
    NEXT();
}
do_JOIN:
    SAVE();
    track[BK_TRACK_PC]--; /* it sleeps at the GROUP before this, and so resumes here */
    if (!bk_join(m, (uint32_t)(&A - m->heap), N) && !m->halted && !m->running->cancelled) return BK_WAITS;
    goto go_on;
do_END: return N ? BK_ENDS_GROUP : BK_ENDS;
do_UNWIND: return BK_UNWINDS;
do_LOOKS:
    if (bk_has_looks(m) && !m->in_looks) run_looks(m, PC, frame);
    JUMP_IF(true);

do_ENTER:
    if (!m->hooks.observe) NEXT();
    SAVE();
    bk_tell(m, BK_NOTE_ENTER, in->c, bk_handle_of(m, m->running->self), NULL, 0);
    NEXT();
do_RANDOM:
    SAVE();
    A = (int32_t)bk_random(m, in->c, (uint32_t)B);
    goto go_on;
do_NATIVE:
    fault = bk_natives[byte_of(&in->op, 1)](m, &B, &A);
    if (BK_UNLIKELY(fault != BK_FAULT_NONE)) FAIL(fault, 0);
    NEXT();
do_FIRE:
    if (m->hooks.observe) SAVE();
    A = bk_fire(m, &B, 0);
    NEXT();
do_SHOOT: {
    uint32_t kind = byte_of(&in->op, 1);
    const bk_bullet_type *type = &m->bullet_types[kind];
    const int32_t *at = &C;
    if (bk_is_lean(type) && !m->hooks.observe) {
        (void)bk_lean_fire(m->bullets + type->offset, type, at, A, B, m->world->now);
        NEXT();
    }
    const int32_t shot[] = {(int32_t)kind, at[0], at[1], A, B};
    if (m->hooks.observe) SAVE();
    bk_fire(m, shot, 0);
    NEXT();
}
do_ASK:
    if (m->hooks.answer) goto perform;
    next++;
    NEXT();
do_NEXT: do_COUNT: do_INVOKE: do_METHOD: do_SEND: do_POST: do_SPAWN: do_DESPAWN: do_PAUSE:
do_INPUT_SET: do_FIRE_ACT: do_START: do_START_NEXT: do_STOP: do_RUNNING: do_CANCEL: do_PICK:
do_EMIT: do_PRINT: do_DRAW: do_FINISH:
perform:
    SAVE();
    bk_perform(m, in, &A, bk_operand_roles[byte_of(&in->op, 0)][1] == BK_ROLE_I ? NULL : &B);
go_on:
    if (BK_UNLIKELY(m->halted || m->running->cancelled)) return BK_CUT_OFF;
    NEXT();
do_TRAP:
    if (!m->trap) FAIL(BK_FAULT_CORRUPT, 0);
    SAVE();
    in = m->trap(m->hooks.context, m, PC - 1, frame, m->running->self);
    if (m->halted) return BK_CUT_OFF;
    DISPATCH();
do_FUNCTION: FAIL(BK_FAULT_CORRUPT, 0);
fail:
    SAVE();
    bk_raise(m, fault, fault_value);
    return BK_CUT_OFF;
    /* clang-format on */
}
