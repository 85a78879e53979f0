#include "check/intervals/interval.h"

#include "runtime/arithmetic.h"

enum { FEW = 64 };

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool is_small(int64_t value) {
    return value >= 0 && value < 64;
}

/* The values of a stepped interval, less the small ones that are not `allowed`. */
static bk_interval make(int64_t low, int64_t high, uint32_t step, uint64_t allowed) {
    if (!step) step = 1;
    if (low <= high && step > 1) high -= (high - low) % step;
    while (low <= high && is_small(low) && !(allowed >> low & 1)) low += step;
    while (low <= high && is_small(high) && !(allowed >> high & 1)) high -= step;
    if (low > high) return bk_interval_none();
    uint64_t small = 0;
    if (high >= 0 && low < 64 && step == 1) {
        small = UINT64_MAX << most(low, 0) & UINT64_MAX >> (63 - least(high, 63));
    } else if (high >= 0) {
        int64_t value = low >= 0 ? low : (low % step + step) % step;
        for (; value <= least(high, 63); value += step) small |= (uint64_t)1 << value;
    }
    return (bk_interval){(int32_t)low, (int32_t)high, low == high ? 0 : step, small & allowed};
}

bk_interval bk_interval_of(int32_t low, int32_t high) {
    return make(low, high, 1, UINT64_MAX);
}

bk_interval bk_interval_of_set(uint64_t small) {
    return make(0, 63, 1, small);
}

bool bk_interval_has(bk_interval set, int32_t value) {
    if (value < set.low || value > set.high) return false;
    if (is_small(value)) return set.small >> value & 1;
    return set.step <= 1 || ((int64_t)value - set.low) % set.step == 0;
}

bk_interval bk_interval_join(bk_interval a, bk_interval b) {
    if (bk_interval_is_empty(a)) return b;
    if (bk_interval_is_empty(b)) return a;
    int64_t low = least(a.low, b.low);
    uint32_t step = 1;
    if (a.step != 1 && b.step != 1)
        step = common_divisor(common_divisor(a.step, b.step), (uint32_t)(most(a.low, b.low) - low));
    return (bk_interval){(int32_t)low, (int32_t)most(a.high, b.high), step, a.small | b.small};
}

bk_interval bk_interval_widen(bk_interval old, bk_interval grown) {
    if (bk_interval_is_empty(old)) return grown;
    int32_t low = grown.low, high = grown.high;
    if (low < old.low) low = low > 0 ? 1 : low >= -1 ? low : INT32_MIN;
    if (high > old.high) high = high < 0 ? -1 : high == 0 ? 0 : INT32_MAX;
    return bk_interval_of(low, high);
}

bk_interval bk_interval_cut(bk_interval set, int32_t low, int32_t high) {
    if (low <= set.low && high >= set.high) return set;
    int64_t first = set.low, step = set.step ? set.step : 1;
    if (first < low) first += (low - first + step - 1) / step * step;
    return make(first, least(set.high, high), set.step, set.small);
}

static bk_interval without(bk_interval set, int32_t value) {
    if (is_small(value))
        return make(set.low, set.high, set.step, set.small & ~((uint64_t)1 << value));
    if (set.low == set.high) return value == set.low ? bk_interval_none() : set;
    if (value == set.low) return bk_interval_cut(set, value + 1, set.high);
    return value == set.high ? bk_interval_cut(set, set.low, value - 1) : set;
}

/* Lists a set's values and returns how many there are, or 0 if there are too many. */
static uint32_t list_values(bk_interval set, int32_t values[FEW]) {
    int64_t step = set.step ? set.step : 1;
    if ((int64_t)set.high - set.low >= FEW * step) return 0;
    uint32_t count = 0;
    for (int64_t value = set.low; value <= set.high; value += step)
        if (!is_small(value) || set.small >> value & 1) values[count++] = (int32_t)value;
    return count;
}

static bk_interval each_pair(bk_opcode op, const int32_t *b, uint32_t b_count, const int32_t *c,
                             uint32_t c_count) {
    bk_interval result = bk_interval_none();
    for (uint32_t i = 0; i < b_count; i++)
        for (uint32_t j = 0; j < c_count; j++)
            if (c[j] || !bk_divides(op))
                result = bk_interval_join(result, bk_interval_one(bk_calculate(op, b[i], c[j])));
    return result;
}

static bk_interval wrapped(int64_t low, int64_t high, uint32_t step) {
    return low < INT32_MIN || high > INT32_MAX ? bk_interval_any()
                                               : make(low, high, step, UINT64_MAX);
}

static bk_interval saturated(int64_t low, int64_t high) {
    return bk_interval_of(bk_saturate(low), bk_saturate(high));
}

/* Whether `step` is small, and `counter` is far from the end of the ints unless it was widened. */
static bool counts(bk_interval counter, bk_interval step) {
    return step.low >= -BK_COUNTER_STEP && step.high <= BK_COUNTER_STEP &&
           counter.low < INT32_MAX / 2 && counter.high > INT32_MIN / 2;
}

static bk_interval sum(int64_t low, int64_t high, bk_interval b, bk_interval c) {
    return wrapped(low, high, common_divisor(b.step, c.step));
}

static int64_t exactly(bk_opcode op, int64_t b, int64_t c) {
    switch (op) {
    case BK_OP_DIV: return b / c;
    case BK_OP_SHL: return b * ((int64_t)1 << c);
    case BK_OP_MUL: return b * c;
    default: return bk_calculate(op, (int32_t)b, (int32_t)c);
    }
}

/* For an operation that only rises or only falls along each side. */
static bk_interval corners(bk_opcode op, bk_interval b, bk_interval c) {
    if (bk_interval_is_empty(c)) return c;
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = exactly(op, corner & 1 ? b.low : b.high, corner & 2 ? c.low : c.high);
        low = least(low, value);
        high = most(high, value);
    }
    bool scales = op == BK_OP_MUL && bk_interval_is_one(c) && c.low > 0;
    return wrapped(low, high, scales ? b.step * (uint32_t)c.low : 1);
}

static bk_interval remainders(bk_interval b, bk_interval c) {
    int64_t limit = most(-(int64_t)c.low, c.high) - 1;
    if (limit < 0) return bk_interval_none();
    if (b.low >= 0 && b.high < c.low) return b;
    return saturated(most(least(b.low, 0), -limit), least(most(b.high, 0), limit));
}

static bk_interval bitwise(bk_opcode op, bk_interval b, bk_interval c) {
    if (op == BK_OP_AND && (b.low >= 0 || c.low >= 0))
        return saturated(0, least(b.low < 0 ? INT32_MAX : b.high, c.low < 0 ? INT32_MAX : c.high));
    if (b.low < 0 || c.low < 0) return bk_interval_any();
    int64_t ones = 0;
    while (ones < most(b.high, c.high)) ones = ones * 2 + 1;
    return saturated(op == BK_OP_OR ? most(b.low, c.low) : 0, ones);
}

bk_interval bk_interval_apply(bk_opcode op, bk_interval b, bk_interval c) {
    if (bk_interval_is_empty(b) || bk_interval_is_empty(c)) return bk_interval_none();
    int32_t b_values[FEW], c_values[FEW];
    uint32_t b_count = list_values(b, b_values), c_count = list_values(c, c_values);
    if (b_count && c_count && b_count * c_count <= FEW)
        return each_pair(op, b_values, b_count, c_values, c_count);
    switch (op) {
    case BK_OP_ADD: return sum((int64_t)b.low + c.low, (int64_t)b.high + c.high, b, c);
    case BK_OP_SUB: return sum((int64_t)b.low - c.high, (int64_t)b.high - c.low, b, c);
    case BK_OP_MUL:
    case BK_OP_MIN:
    case BK_OP_MAX:
    case BK_OP_NUM_ADD:
    case BK_OP_NUM_SUB:
    case BK_OP_NUM_MUL:
    case BK_OP_NUM_SCALE: return corners(op, b, c);
    case BK_OP_DIV:
    case BK_OP_NUM_DIV:
        return bk_interval_join(corners(op, b, bk_interval_cut(c, INT32_MIN, -1)),
                                corners(op, b, bk_interval_cut(c, 1, INT32_MAX)));
    case BK_OP_MOD: return remainders(b, c);
    case BK_OP_AND:
    case BK_OP_OR:
    case BK_OP_XOR: return bitwise(op, b, c);
    case BK_OP_SHL:
    case BK_OP_SHR: return c.low >= 0 && c.high < 32 ? corners(op, b, c) : bk_interval_any();
    default: return bk_interval_any();
    }
}

bk_interval bk_interval_count(bk_opcode op, bk_interval b, bk_interval c) {
    bk_interval exact = bk_interval_apply(op, b, c);
    if ((op != BK_OP_ADD && op != BK_OP_SUB) || !bk_interval_same(exact, bk_interval_any()) ||
        !(counts(b, c) || counts(c, b)))
        return exact;
    return op == BK_OP_ADD ? saturated((int64_t)b.low + c.low, (int64_t)b.high + c.high)
                           : saturated((int64_t)b.low - c.high, (int64_t)b.high - c.low);
}

static bool test_equal(bk_interval *a, bk_interval *b) {
    if (bk_interval_is_one(*a) && !bk_interval_has(*b, a->low)) return false;
    if (bk_interval_is_one(*b) && !bk_interval_has(*a, b->low)) return false;
    bk_interval both = bk_interval_cut(*a, b->low, b->high);
    *a = *b = make(both.low, both.high, both.step, both.small & b->small);
    return !bk_interval_is_empty(*a);
}

static bool test_unequal(bk_interval *a, bk_interval *b) {
    if (bk_interval_is_one(*b))
        *a = without(*a, b->low);
    else if (bk_interval_is_one(*a))
        *b = without(*b, a->low);
    return !bk_interval_is_empty(*a) && !bk_interval_is_empty(*b);
}

/* a + gap <= b */
static bool test_below(bk_interval *a, bk_interval *b, int32_t gap) {
    if ((int64_t)a->low + gap > b->high) return false;
    *a = bk_interval_cut(*a, INT32_MIN, b->high - gap);
    *b = bk_interval_cut(*b, a->low + gap, INT32_MAX);
    return true;
}

bool bk_interval_test(bk_opcode op, bool taken, bk_interval *a, bk_interval *b) {
    if (bk_interval_is_empty(*a) || bk_interval_is_empty(*b)) return false;
    switch (op) {
    case BK_OP_JUMP_EQ: return taken ? test_equal(a, b) : test_unequal(a, b);
    case BK_OP_JUMP_NE: return taken ? test_unequal(a, b) : test_equal(a, b);
    case BK_OP_JUMP_LT: return taken ? test_below(a, b, 1) : test_below(b, a, 0);
    default: return taken ? test_below(a, b, 0) : test_below(b, a, 1);
    }
}
