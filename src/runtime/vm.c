/* The interpreters, of plain and of optimised code. Each finds an instruction's operands, and
 * expands its meaning. */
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

/* Only the constants may pass BK_MAX_SPACE_WORDS, for the sake of large meshes. The offset then
 * runs into the operand's top byte, so each value of that byte has a base of its own. */
enum { BASES_PER_SPACE = BK_IS_SMALL ? 1 : 4 };

/* The word that an operand names. Its top byte picks the base address of its space. SET_BASE has
 * already subtracted that byte's value from the base, so the operand is added whole, with no mask.
 */
BK_ALWAYS_INLINE int32_t *place_of(const uintptr_t *bases, const uint32_t *operand) {
    const void *base =
        (const char *)bases + byte_of(operand, 3) * (sizeof *bases * BASES_PER_SPACE / 4);
    return (int32_t *)(*(const uintptr_t *)base + *operand); // NOLINT(performance-no-int-to-ptr)
}

#define SET_BASE(space, words)                                                                     \
    (bases[(size_t)(space)*BASES_PER_SPACE] = (uintptr_t)(words)-BK_OPERAND(space, 0))
#define SET_FRAME(address) SET_BASE(BK_SPACE_FRAME, m->heap + (frame = (address)))

/* A field as its meaning takes it, by role. */
#define WORD(field) (*place_of(bases, &FIELDS.field))
#define NUMBER(field) (FIELDS.field)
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

/* Where it can, and there is room, each instruction jumps straight to the code of the next. */
#if defined(__GNUC__) && !defined(__wasm__) && !defined(BK_SMALL)
#define CASE_ADDRESS(name, a, b, c, flags) __extension__ &&do_##name,
#define DISPATCH() __extension__({ goto *cases[byte_of(&FIELDS.op, 0)]; })
#else
#define CASE_JUMP(name, a, b, c, flags)                                                            \
    case BK_OP_##name:                                                                             \
        goto do_##name;
#define DISPATCH() goto dispatch
#endif

#define NEXT()                                                                                     \
    do {                                                                                           \
        GO_ON();                                                                                   \
        DISPATCH();                                                                                \
    } while (0)

/* clang-format off */
#define CASE(name, role_a, role_b, role_c, flags) \
    do_##name: { \
        BK_DO_##name(FIELD_##role_a(a), FIELD_##role_b(b), FIELD_##role_c(c), BK_N_OF(&FIELDS)) \
    } \
    NEXT();
/* clang-format on */

/* What meanings.h asks for. */
#define BK_TRACK track
#define BK_FRAME frame
#define BK_LEAVE(outcome) return (outcome)
#define BK_CALL_NATIVE(n) bk_natives[byte_of(&FIELDS.op, 1)]

#define BK_PERFORM(function, a, b)                                                                 \
    do {                                                                                           \
        performer = (function);                                                                    \
        goto perform;                                                                              \
    } while (0)

#define BK_JUMP(place)                                                                             \
    do {                                                                                           \
        GO_TO(place);                                                                              \
        DISPATCH();                                                                                \
    } while (0)

#define BK_DESCEND(at, function)                                                                   \
    if (BK_UNLIKELY(frame + (at) >= m->heap_limit)) BK_FAIL(BK_FAULT_CORRUPT, 0);                  \
    m->heap[frame + (at)] = (int32_t)BK_PC + 1;                                                    \
    SET_FRAME(frame + (at));                                                                       \
    BK_JUMP(ENTRY((function) + 1))

#define BK_ASCEND()                                                                                \
    uint32_t back = (uint32_t)m->heap[frame];                                                      \
    if (back == 0) return BK_ENDS;                                                                 \
    const bk_instruction *call = bk_call_before(m, back, frame);                                   \
    if (!call) BK_FAIL(BK_FAULT_CORRUPT, 0);                                                       \
    SET_FRAME(frame - call->a);                                                                    \
    BK_JUMP(ENTRY(back))

#define BK_FAIL(kind, value)                                                                       \
    do {                                                                                           \
        fault = (kind);                                                                            \
        fault_value = (value);                                                                     \
        goto fail;                                                                                 \
    } while (0)

void bk_run_looks(bk_machine *m, uint32_t pc, uint32_t frame) {
    uint32_t self = m->running->self;
    bk_allowance rules = bk_begin_work(m, true);
    bk_execute(m, self, BK_SCRATCH_TRACK, 0, pc, frame);
    bk_end_work(m, &rules);
}

bk_outcome bk_follow_code(bk_machine *m, bk_outcome outcome, uint32_t frame) {
    while (outcome >= BK_RETURNS) {
        const int32_t *track = m->heap + m->running->track;
        uint32_t pc = (uint32_t)track[BK_TRACK_PC];
        if (outcome == BK_RETURNS) {
            pc = (uint32_t)m->heap[frame];
            const bk_instruction *call = bk_call_before(m, pc, frame);
            frame = call ? frame - call->a : m->heap_limit;
        } else {
            frame = (uint32_t)track[BK_TRACK_FRAME];
        }
        if (frame >= m->heap_limit) return bk_fail_at(m, 0, m->heap, BK_FAULT_CORRUPT, 0);
        outcome = m->run(m, pc, m->heap + frame, m->heap + m->running->self);
    }
    return outcome;
}

bk_outcome bk_fail_at(bk_machine *m, uint32_t pc, const int32_t *frame, bk_fault_kind kind,
                      int32_t value) {
    bk_save_place(m, m->heap + m->running->track, pc, (uint32_t)(frame - m->heap));
    if (kind == BK_FAULT_BUDGET) m->budget = 0;
    bk_raise(m, kind, value);
    return BK_CUT_OFF;
}

#if !defined(BK_SMALL) && !defined(BK_NATIVE_ONLY)
/* A TRAP puts another instruction in `in`, so the pc is kept apart from it. */
#define INTERPRETER bk_interpret
#define DECLARE_PLACE const bk_instruction *in, *next
#define FIELDS (*in)
#define GO_TO(place) (next = m->code + (place), GO_ON())
#define GO_ON() (in = next++)
#define ENTRY(pc) (pc)
#define EACH_OPCODE BK_OPCODES
#define BK_PC ((uint32_t)(next - m->code) - 1)
#define BK_SKIP() BK_JUMP(BK_PC + 2)
#define BK_DO_TRAP(a, b, c, n)                                                                     \
    if (!m->trap) BK_FAIL(BK_FAULT_CORRUPT, 0);                                                    \
    BK_SAVE();                                                                                     \
    in = m->trap(m->hooks.context, m, BK_PC, frame, m->running->self);                             \
    if (m->halted) return BK_CUT_OFF;                                                              \
    DISPATCH();

#include "runtime/interpreter.h"
#endif

#ifndef BK_NATIVE_ONLY
#define INTERPRETER bk_interpret_optimised
#define DECLARE_PLACE const bk_optimised *in
#define FIELDS (in->fields)
#define GO_TO(place) (in = m->optimised + (place))
#define GO_ON() (in++)
#define ENTRY(pc) (m->entries[pc])
#define EACH_OPCODE(OP) BK_OPCODES(OP) BK_FUSED_OPCODES(OP)
#define BK_PC (in->pc)
#define BK_SKIP() NEXT()
#define BK_DO_TRAP BK_DO_FUNCTION
#define BK_RUN_LEAF(function, at, actor)                                                           \
    INTERPRETER(m, (function) + 1, m->heap + (at), m->heap + (actor))

/* These fused instructions are only faster than those that they stand for, and are long. */
#ifdef BK_SMALL
#undef BK_DO_INVOKE_LEAF
#undef BK_DO_METHOD_LEAF
#undef BK_DO_NEXT_IN_LANES
#define BK_DO_INVOKE_LEAF(a, b, c, n) goto do_INVOKE;
#define BK_DO_METHOD_LEAF(a, b, c, n) goto do_METHOD;
#define BK_DO_NEXT_IN_LANES(a, b, c, n) goto do_NEXT;
#endif

#include "runtime/interpreter.h"
#endif
