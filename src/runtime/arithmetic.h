/* The arithmetic instructions, shared by the VM, constant folding and the checker. */
#ifndef BK_RUNTIME_ARITHMETIC_H
#define BK_RUNTIME_ARITHMETIC_H

#include "runtime/fixed.h"
#include "runtime/opcodes.h"
#include "runtime/portable.h"

/* Each gives its result in terms of b and c. */
#define BK_TOTAL_ARITHMETIC(X)                                                                     \
    X(ADD, bk_wrap_add(b, c))                                                                      \
    X(SUB, bk_wrap_sub(b, c))                                                                      \
    X(MUL, bk_wrap_mul(b, c))                                                                      \
    X(AND, (b & c))                                                                                \
    X(OR, b | c)                                                                                   \
    X(XOR, b ^ c)                                                                                  \
    X(SHL, (uint32_t)c > 31 ? 0 : (int32_t)((uint32_t)b << c))                                     \
    X(SHR, b >> ((uint32_t)c > 31 ? 31 : c))                                                       \
    X(MIN, b < c ? b : c)                                                                          \
    X(MAX, b > c ? b : c)                                                                          \
    X(NUM_ADD, bk_num_add(b, c))                                                                   \
    X(NUM_SUB, bk_num_sub(b, c))                                                                   \
    X(NUM_MUL, bk_num_mul(b, c))                                                                   \
    X(NUM_SCALE, bk_num_scale(b, c))                                                               \
    X(ANGLE_MUL, (int32_t)(uint32_t)((bk_wide_mul(b, c) + BK_ONE / 2) >> 16))

/* These need c to be other than 0. */
#define BK_DIVISIONS(X)                                                                            \
    X(DIV, c == -1 ? bk_wrap_sub(0, b) : b / c)                                                    \
    X(MOD, c == -1 ? 0 : b % c)                                                                    \
    X(NUM_DIV, bk_num_div(b, c))

static inline bool bk_divides(bk_opcode op) {
    return op == BK_OP_DIV || op == BK_OP_MOD || op == BK_OP_NUM_DIV;
}

#define BK_CALCULATION(name, result)                                                               \
    case BK_OP_##name: return (result);

/** What one of these instructions gives. If it divides, c is not 0. */
static inline int32_t bk_calculate(bk_opcode op, int32_t b, int32_t c) {
    BK_ASSERT(c != 0 || !bk_divides(op));
    switch (op) {
        BK_TOTAL_ARITHMETIC(BK_CALCULATION)
        BK_DIVISIONS(BK_CALCULATION)
    default: return 0;
    }
}

#endif
