/* The interpreter: it finds each instruction's operands, and expands its meaning. */
#include "runtime/meanings.h"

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

/* A field as its meaning takes it, by role. */
#define WORD(field) (*place_of(bases, &in->field))
#define NUMBER(field) (in->field)
#define FIELD_NO NUMBER
#define FIELD_R WORD
#define FIELD_W WORD
#define FIELD_X WORD
#define FIELD_RN WORD
#define FIELD_WN WORD
#define FIELD_I NUMBER
#define FIELD_AHEAD NUMBER
#define FIELD_PC NUMBER
#define FIELD_FN NUMBER
#define FIELD_ID NUMBER
#define FIELD_TYPE NUMBER
#define FIELD_TYPES NUMBER
#define FIELD_TRACKS WORD
#define FIELD_SPECIAL WORD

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

#define CASE(name, role_a, role_b, role_c, flags)                                                  \
    do_##name : {BK_DO_##name(FIELD_##role_a(a), FIELD_##role_b(b), FIELD_##role_c(c),             \
                              BK_N_OF(in))} NEXT();

/* What meanings.h asks for. */
#define BK_TRACK track
#define BK_FRAME frame
#define BK_PC ((uint32_t)(next - m->code) - 1)
#define BK_SKIP() BK_JUMP(BK_PC + 2)
#define BK_LEAVE(outcome) return (outcome)
#define BK_CALL_NATIVE(n) bk_natives[byte_of(&in->op, 1)]
#define BK_PERFORM(a, b) goto perform

#define BK_JUMP(place)                                                                             \
    do {                                                                                           \
        next = m->code + (place);                                                                  \
        NEXT();                                                                                    \
    } while (0)

#define BK_DESCEND(at, function)                                                                   \
    SET_FRAME(frame + (at));                                                                       \
    BK_JUMP((function) + 1)

#define BK_ASCEND()                                                                                \
    uint32_t back = (uint32_t)m->heap[frame];                                                      \
    if (back == 0) return BK_ENDS;                                                                 \
    const bk_instruction *call = bk_call_before(m, back, frame);                                   \
    if (!call) BK_FAIL(BK_FAULT_CORRUPT, 0);                                                       \
    SET_FRAME(frame - call->a);                                                                    \
    BK_JUMP(back)

#define BK_FAIL(kind, value)                                                                       \
    do {                                                                                           \
        fault = (kind);                                                                            \
        fault_value = (value);                                                                     \
        goto fail;                                                                                 \
    } while (0)

#define BK_DO_TRAP(a, b, c, n)                                                                     \
    if (!m->trap) BK_FAIL(BK_FAULT_CORRUPT, 0);                                                    \
    BK_SAVE();                                                                                     \
    in = m->trap(m->hooks.context, m, BK_PC, frame, m->running->self);                             \
    if (m->halted) return BK_CUT_OFF;                                                              \
    DISPATCH();

void bk_run_looks(bk_machine *m, uint32_t pc, uint32_t frame) {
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
    BK_OPCODES(CASE)
perform:
    BK_SAVE();
    bk_perform(m, in, &WORD(a),
               bk_operand_roles[byte_of(&in->op, 0)][1] == BK_ROLE_I ? NULL : &WORD(b));
    BK_CARRY_ON();
    NEXT();
fail:
    BK_SAVE();
    bk_raise(m, fault, fault_value);
    return BK_CUT_OFF;
}
