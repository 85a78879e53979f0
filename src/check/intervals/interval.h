/* A set of values that a word may hold: never too small, and often too large. */
#ifndef BK_CHECK_INTERVALS_INTERVAL_H
#define BK_CHECK_INTERVALS_INTERVAL_H

#include "runtime/opcodes.h"

#include <stdbool.h>
#include <stdint.h>

/** Every `step`th value from `low` to `high`, but of those from 0 to 63 only the ones in `small`.
 * It is empty if `low` is above `high`. */
typedef struct bk_interval {
    int32_t low, high;
    uint32_t step; /* 0 for a single value */
    uint64_t small;
} bk_interval;

/** For bk_interval_count: the most by which a counter moves at a time. */
enum { BK_COUNTER_STEP = 1 << 14 };

/** Every value from `low` to `high`; empty if there is none. */
bk_interval bk_interval_of(int32_t low, int32_t high);

/** The values from 0 to 63 whose bits are set. */
bk_interval bk_interval_of_set(uint64_t small);

static inline bk_interval bk_interval_one(int32_t value) {
    return (bk_interval){value, value, 0, (uint32_t)value < 64 ? (uint64_t)1 << value : 0};
}

static inline bk_interval bk_interval_any(void) {
    return (bk_interval){INT32_MIN, INT32_MAX, 1, UINT64_MAX};
}

static inline bk_interval bk_interval_none(void) {
    return (bk_interval){INT32_MAX, INT32_MIN, 0, 0};
}

static inline bool bk_is_in_word_range(int64_t value) {
    return value >= INT32_MIN && value <= INT32_MAX;
}

static inline bool bk_interval_is_empty(bk_interval set) {
    return set.low > set.high;
}

static inline bool bk_interval_is_one(bk_interval set) {
    return set.low == set.high;
}

static inline bool bk_interval_same(bk_interval a, bk_interval b) {
    return a.low == b.low && a.high == b.high && a.small == b.small && a.step == b.step;
}

/** False only if the value is surely not in the set. */
bool bk_interval_has(bk_interval set, int32_t value);

/** A set that holds both. */
bk_interval bk_interval_join(bk_interval a, bk_interval b);

/** A superset of `grown`, itself a superset of `old`, that cannot go on growing for long. */
bk_interval bk_interval_widen(bk_interval old, bk_interval grown);

/** The part from `low` to `high`. */
bk_interval bk_interval_cut(bk_interval set, int32_t low, int32_t high);

/** What an arithmetic instruction may give. Empty if it must fault. */
bk_interval bk_interval_apply(bk_opcode op, bk_interval b, bk_interval c);

/** The same, but it takes a counter never to wrap round 32 bits, so no proof may rest on it. */
bk_interval bk_interval_count(bk_opcode op, bk_interval b, bk_interval c);

/** Narrows both sides of a conditional jump to the values for which it is, or is not, taken. False
 * if there are none. */
bool bk_interval_test(bk_opcode op, bool taken, bk_interval *a, bk_interval *b);

#endif
