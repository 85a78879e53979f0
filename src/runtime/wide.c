#include "runtime/wide.h"

#define WIDE_LIMIT (((int64_t)1 << 62) - 1)

static int64_t hold_in_limits(int64_t x) {
    return x > WIDE_LIMIT ? WIDE_LIMIT : x < -WIDE_LIMIT ? -WIDE_LIMIT : x;
}

static uint64_t wide_magnitude(int64_t x) {
    return (uint64_t)(x < 0 ? -x : x);
}

static int64_t with_wide_sign(uint64_t size, bool negative) {
    int64_t held = size > WIDE_LIMIT ? WIDE_LIMIT : (int64_t)size;
    return negative ? -held : held;
}

/* x * y / 2^16 from the products of halves. Halves round up, which for a negative is towards 0. */
static int64_t wide_product(int64_t a, int64_t b) {
    bool negative = (a < 0) != (b < 0);
    uint64_t x = wide_magnitude(a), y = wide_magnitude(b);
    uint64_t high = (x >> 32) * (y >> 32);
    uint64_t middle = (x >> 32) * (uint32_t)y + (y >> 32) * (uint32_t)x;
    uint64_t low = (uint64_t)(uint32_t)x * (uint32_t)y + BK_ONE / 2 - negative;
    if (high >> 14 || middle >> 46) return with_wide_sign(WIDE_LIMIT, negative);
    return with_wide_sign((high << 48) + (middle << 16) + (low >> 16), negative);
}

/* x % y. A 68000 game need not supply a routine for that, and `volatile` stops the compiler from
 * seeing that this is one. */
static uint64_t wide_remainder(uint64_t x, uint64_t y) {
    volatile uint64_t quotient = x / y;
    return x - quotient * y;
}

static int64_t wide_quotient(int64_t a, int64_t b) {
    bool negative = (a < 0) != (b < 0);
    uint64_t x = wide_magnitude(a), y = wide_magnitude(b);
    if (y % BK_ONE == 0) return with_wide_sign(x / (y >> 16), negative);
    uint64_t quotient = x / y, rest = wide_remainder(x, y);
    if (quotient >> 46) return with_wide_sign(WIDE_LIMIT, negative);
    for (int bit = 0; bit < 16; bit++) {
        rest *= 2;
        quotient = quotient * 2 + (rest >= y);
        if (rest >= y) rest -= y;
    }
    return with_wide_sign(quotient, negative);
}

int64_t bk_wide_calculate(bk_wide_op op, int64_t a, int64_t b) {
    a = hold_in_limits(a);
    b = hold_in_limits(b);
    switch (op) {
    case BK_WIDE_ADD: return hold_in_limits(a + b);
    case BK_WIDE_SUB: return hold_in_limits(a - b);
    case BK_WIDE_MUL: return wide_product(a, b);
    case BK_WIDE_DIV: return b ? wide_quotient(a, b) : 0;
    case BK_WIDE_MOD:
        return b ? with_wide_sign(wide_remainder(wide_magnitude(a), wide_magnitude(b)), a < 0) : 0;
    case BK_WIDE_MIN: return a < b ? a : b;
    default: return a > b ? a : b;
    }
}

int32_t bk_wide_to_word(int64_t x, bk_wide_form form) {
    if (form == BK_WIDE_AS_NUM) return bk_saturate(x);
    if (form == BK_WIDE_AS_CEILING || (form == BK_WIDE_AS_INT && x < 0)) x += BK_ONE - 1;
    if (form == BK_WIDE_AS_ROUNDED) x += BK_ONE / 2;
    return bk_saturate(x >> 16);
}

static int64_t read_wide(const int32_t *words, uint32_t form) {
    if (form == BK_WIDE_AS_NUM) return words[0];
    if (form == BK_WIDE_AS_INT) return (int64_t)words[0] * BK_ONE;
    return (int64_t)((uint64_t)(uint32_t)words[1] << 32 | (uint32_t)words[0]);
}

void bk_run_wide(const int32_t *args, int32_t *result) {
    uint32_t recipe = (uint32_t)args[BK_WIDE_RECIPE];
    bk_wide_form form = (bk_wide_form)(recipe >> 12 & 7);
    int64_t x =
        bk_wide_calculate((bk_wide_op)(recipe & 7), read_wide(args + BK_WIDE_LEFT, recipe >> 4 & 7),
                          read_wide(args + BK_WIDE_RIGHT, recipe >> 8 & 7));
    result[0] = form == BK_WIDE_AS_WIDE ? (int32_t)(uint32_t)x : bk_wide_to_word(x, form);
    result[1] = (int32_t)(x >> 32);
}
