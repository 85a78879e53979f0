#include "runtime/powers.h"

#include "runtime/fixed.h"

/* A "fine" number is unsigned, with 62 bits of fraction. Logarithms are signed, with 48. */
#define FINE_ONE ((uint64_t)1 << 62)
#define FINE_LN_2 UINT64_C(0x2C5C85FDF473DE6B)
#define FINE_LOG2_E UINT64_C(0x5C551D94AE0BF85E)
#define FINE_HALF_PI UINT64_C(0x6487ED5110B4611A)
enum { LOG_BITS = 48 };

/* a * b / 2^62, rounded down. The result must fit. */
static uint64_t fine_mul(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t cross = a_high * b_low + (a_low * b_low >> 32);
    uint64_t middle = a_low * b_high + (uint32_t)cross;
    return (a_high * b_high + (cross >> 32) + (middle >> 32)) << 2 | (uint32_t)middle >> 30;
}

static int32_t signed_num(uint64_t magnitude, bool negative) {
    int64_t limited = magnitude > UINT32_MAX ? UINT32_MAX : (int64_t)magnitude;
    return bk_saturate(negative ? -limited : limited);
}

/* The logarithm to base 2 of a num's magnitude, which is not 0. Each squaring gives one bit. */
static int64_t log2_of(uint32_t x) {
    int64_t log = 62 - 16;
    uint64_t fine = x;
    for (; fine < FINE_ONE; fine <<= 1) log--;
    for (int bit = 0; bit < LOG_BITS; bit++) {
        fine = fine_mul(fine, fine);
        log = 2 * log + (int64_t)(fine >> 63);
        fine >>= fine >> 63;
    }
    return log;
}

static uint64_t size_of_log(int64_t log) {
    return log < 0 ? 0 - (uint64_t)log : (uint64_t)log;
}

/* 2 to the power of a logarithm, as the magnitude of a num. */
static uint64_t exp2_of(uint64_t size, bool negative) {
    const uint64_t most = (uint64_t)18 << LOG_BITS;
    if (size >= most) return negative ? 0 : UINT64_MAX;
    uint64_t raised = negative ? most - size : most + size; /* by 18, to be positive */
    uint64_t x = fine_mul(raised << (64 - LOG_BITS) >> 2, FINE_LN_2);
    uint64_t sum = FINE_ONE;
    for (uint32_t term = 14; term > 0; term--) sum = FINE_ONE + fine_mul(sum, x) / term;
    return ((sum >> (63 - (raised >> LOG_BITS))) + 1) >> 1;
}

int32_t bk_num_exp(int32_t x) {
    uint64_t size = bk_magnitude(x) > 16 * BK_ONE ? 16 * BK_ONE : bk_magnitude(x);
    return signed_num(exp2_of(fine_mul(size << (LOG_BITS - 16), FINE_LOG2_E), x < 0), false);
}

int32_t bk_num_log(int32_t x) {
    if (x <= 0) return INT32_MIN;
    int64_t log = log2_of((uint32_t)x);
    uint64_t size = fine_mul(size_of_log(log), FINE_LN_2);
    return signed_num(((size >> (LOG_BITS - 17)) + 1) >> 1, log < 0);
}

int32_t bk_num_pow(int32_t base, int32_t exponent) {
    if (exponent == 0) return BK_ONE;
    if (base == 0) return exponent > 0 ? 0 : INT32_MAX;
    if (base < 0 && exponent % BK_ONE != 0) return 0;
    int64_t log = log2_of(bk_magnitude(base));
    /* The product has 8 bits too few, which keeps it from overflowing. */
    uint64_t product = fine_mul(size_of_log(log) << 8, (uint64_t)bk_magnitude(exponent) << 30);
    uint64_t size = product >> 55 ? UINT64_MAX : product << 8;
    return signed_num(exp2_of(size, (log < 0) != (exponent < 0)),
                      base < 0 && exponent / BK_ONE % 2 != 0);
}

/* The sine of up to a quarter turn, by its series. */
static uint64_t fine_sine(uint32_t angle) {
    uint64_t x = fine_mul((uint64_t)angle << 32, FINE_HALF_PI), square = fine_mul(x, x);
    uint64_t sum = FINE_ONE;
    for (uint32_t term = 18; term > 0; term -= 2)
        sum = FINE_ONE - fine_mul(sum, square) / ((uint64_t)term * (term + 1));
    return fine_mul(sum, x);
}

int32_t bk_tan(int32_t angle) {
    if (angle == BK_QUARTER_TURN) return INT32_MAX;
    int32_t doubled = (int32_t)((uint32_t)angle << 1); /* it repeats each half turn */
    uint32_t size = bk_magnitude(doubled) / 2;
    uint64_t rise = fine_sine(size), run = fine_sine(BK_QUARTER_TURN - size) >> 17;
    return signed_num(run == 0 ? UINT64_MAX : (rise / run + 1) >> 1, doubled < 0);
}
