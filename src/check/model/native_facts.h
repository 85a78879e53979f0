/* The sorts of native that the checker's methods must treat alike. */
#ifndef BK_CHECK_MODEL_NATIVE_FACTS_H
#define BK_CHECK_MODEL_NATIVE_FACTS_H

#include "runtime/natives.h"

/** Whether a native faults if its last argument is 0. No other can fault. */
static inline bool bk_native_divides(uint32_t native) {
    return native == BK_NATIVE_ratio || native == BK_NATIVE_mul_div;
}

/** Whether it gives a number of bullets, of the kinds that its last argument names. */
static inline bool bk_native_counts_bullets(uint32_t native) {
    return native == BK_NATIVE_count_bullets || native == BK_NATIVE_hits ||
           native == BK_NATIVE_absorb || native == BK_NATIVE_grazes;
}

/** Whether an instruction begins each pass of a `for` over bullets. */
static inline bool bk_steps_through_bullets(const bk_instruction *in) {
    return BK_OPCODE_OF(in) == BK_OP_NATIVE &&
           (BK_N_OF(in) == BK_NATIVE_next_bullet || BK_N_OF(in) == BK_NATIVE_next_touching);
}

#endif
