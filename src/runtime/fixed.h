/* Fixed-point maths. Its rounding is part of the language: results never change. */
#ifndef BK_RUNTIME_FIXED_H
#define BK_RUNTIME_FIXED_H

#include "runtime/portable.h"

#include <bosskit/bosskit.h>

enum { BK_ONE = 65536, BK_EIGHTH_TURN = 1 << 29, BK_QUARTER_TURN = 1 << 30 };

/* Least-squares fits for u eighths of a turn, from 0 to 1, with w = u * u:
 *
 *     sin = 7/8 u - u (SIN_1 + w (SIN_3 - w SIN_5)) / 2^18
 *     cos = 1 - 5/16 w + w (COS_2 + w (COS_4 - w COS_6)) / 2^21
 *
 * Shifts supply the large terms, so that products of 16 bits are precise enough for the rest. */
enum {
    BK_SIN_1 = 23490,
    BK_SIN_3 = 21160,
    BK_SIN_5 = 637,
    BK_COS_2 = 8547,
    BK_COS_4 = 33241,
    BK_COS_6 = 669
};

static inline int32_t bk_wrap_add(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static inline int32_t bk_wrap_sub(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a - (uint32_t)b);
}

static inline int32_t bk_saturate(int64_t x) {
    return x > INT32_MAX ? INT32_MAX : x < INT32_MIN ? INT32_MIN : (int32_t)x;
}

#ifdef __m68k__
/* After an overflow, the carry says which way it went. */
BK_ALWAYS_INLINE int32_t bk_num_add(int32_t a, int32_t b) {
    __asm__("add.l %1,%0\n bvc.s 1f\n subx.l %0,%0\n eor.l #0x7FFFFFFF,%0\n1:"
            : "+d"(a)
            : "g"(b)
            : "cc");
    return a;
}

BK_ALWAYS_INLINE int32_t bk_num_sub(int32_t a, int32_t b) {
    __asm__("sub.l %1,%0\n bvc.s 1f\n subx.l %0,%0\n bchg #31,%0\n1:" : "+d"(a) : "g"(b) : "cc");
    return a;
}
#else
static inline int32_t bk_num_add(int32_t a, int32_t b) {
    int32_t sum = bk_wrap_add(a, b);
    return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : a < 0 ? INT32_MIN : INT32_MAX;
}

static inline int32_t bk_num_sub(int32_t a, int32_t b) {
    int32_t difference = bk_wrap_sub(a, b);
    return ((a ^ b) & (a ^ difference)) >= 0 ? difference : a < 0 ? INT32_MIN : INT32_MAX;
}
#endif

/** The whole product. */
static inline int64_t bk_wide_mul(int32_t a, int32_t b) {
    return (int64_t)a * b;
}

/** The product of two numbers under 2^16: one instruction on a 68000. */
BK_ALWAYS_INLINE uint32_t bk_short_mul(uint32_t a, uint32_t b) {
#ifdef __m68k__
    __asm__("mulu.w %1,%0" : "+d"(a) : "d"(b));
    return a;
#else
    return a * b;
#endif
}

static inline uint32_t bk_magnitude(int32_t x) {
    return x < 0 ? 0U - (uint32_t)x : (uint32_t)x;
}

static inline int32_t bk_clamp(int32_t x, int32_t low, int32_t high) {
    return x < low ? low : x > high ? high : x;
}

BK_ALWAYS_INLINE int32_t bk_wrap_mul(int32_t a, int32_t b) {
#ifdef __m68k__
    /* A count times a number is two short products, and no call. A shift is better still. */
    if (((uint32_t)b >> 16) == 0 && !(BK_IS_CONSTANT(a) && ((uint32_t)a & ((uint32_t)a - 1)) == 0))
        return (int32_t)(bk_short_mul((uint32_t)a, (uint32_t)b) +
                         (bk_short_mul((uint32_t)a >> 16, (uint32_t)b) << 16));
#endif
    return (int32_t)((uint32_t)a * (uint32_t)b);
}

/** A num times an int, saturated. */
BK_ALWAYS_INLINE int32_t bk_num_scale(int32_t a, int32_t b) {
    if (!BK_IS_CONSTANT(a) || a != BK_ONE) return bk_saturate(bk_wide_mul(a, b));
    /* This is how an int becomes a num, and it needs no long product. */
    return b > INT16_MAX ? INT32_MAX : b < INT16_MIN ? INT32_MIN : b * BK_ONE;
}

/** Rounds to nearest, halves up. */
static inline int32_t bk_num_mul(int32_t a, int32_t b) {
    return bk_saturate((bk_wide_mul(a, b) + BK_ONE / 2) >> 16);
}

/** a * b / c, toward zero and saturated. c is not 0. */
int32_t bk_mul_div(int32_t a, int32_t b, int32_t c);

/** Toward zero and saturated. b is not 0. */
BK_FOR_NATIVE int32_t bk_num_div(int32_t a, int32_t b);

/** Rounded to nearest; 0 for a negative number. */
int32_t bk_num_sqrt(int32_t x);

/** Within 2^-16, and exact at the quarter turns. */
int32_t bk_sin(int32_t angle);
int32_t bk_cos(int32_t angle);

/** The vector of a length along an angle, as every bullet kernel works it out: the length times
 * bk_cos and bk_sin, with halves rounded away from zero. */
BK_FOR_NATIVE void bk_polar_apart(int32_t angle, int32_t length, int32_t *x, int32_t *y);

BK_ALWAYS_INLINE void bk_polar(int32_t angle, int32_t length, int32_t vector[2]) {
    bk_polar_apart(angle, length, vector, vector + 1);
}

/** The angle of a vector, within 2^-25 of a turn and exact along the axes and diagonals; 0 for the
 * zero vector. */
int32_t bk_direction(int32_t x, int32_t y);

/* The parts of bk_direction, for a batch to vectorise. */

/** The arctangent of i / 128, as an angle. */
extern const uint32_t bk_arctangents[130];

/** Mirrors a vector into the first eighth of the circle. A diagonal gets no rise, and no vector a
 * run of 0. */
BK_ALWAYS_INLINE void bk_fold_into_octant(int32_t x, int32_t y, uint32_t *rise, uint32_t *run) {
    uint32_t across = bk_magnitude(x), down = bk_magnitude(y);
    uint32_t less = across < down ? across : down, more = across < down ? down : across;
    *rise = less == more ? 0 : less;
    *run = more ? more : 1;
}

/** With 23 bits of fraction. */
BK_ALWAYS_INLINE uint32_t bk_slope(uint32_t rise, uint32_t run) {
    return (uint32_t)(((uint64_t)rise << 23) / run);
}

/** The angle of a slope under 1, by a parabola through three entries of the table, from
 * slope >> 16 on. */
BK_ALWAYS_INLINE uint32_t bk_arctangent(uint32_t slope, uint32_t first, uint32_t second,
                                        uint32_t third) {
    uint32_t fraction = slope & 0xFFFFU;
    uint32_t gap = second - first;
    uint32_t bend = gap - (third - second);
    gap += bk_short_mul(bend, 0xFFFFU - fraction) >> 17;
    return first + bk_short_mul(gap >> 16, fraction) +
           ((bk_short_mul(gap & 0xFFFFU, fraction) + BK_ONE / 2) >> 16);
}

/** The direction of a vector, from that of its mirror image. */
BK_ALWAYS_INLINE int32_t bk_unfold_octant(int32_t x, int32_t y, uint32_t angle) {
    uint32_t across = bk_magnitude(x), down = bk_magnitude(y);
    angle = ((across == down) & (across != 0)) ? BK_EIGHTH_TURN : angle;
    angle = down > across ? BK_QUARTER_TURN - angle : angle;
    angle = x < 0 ? 2U * BK_QUARTER_TURN - angle : angle;
    return (int32_t)(y < 0 ? 0 - angle : angle);
}

/** Rounded to nearest and saturated; exact along an axis. */
int32_t bk_length(int32_t x, int32_t y, int32_t z);

/** Whether x and y are both smaller than `limit`, which they must be for the next to hold. */
static inline bool bk_is_in_square(int32_t x, int32_t y, int32_t limit) {
    uint32_t across = bk_magnitude(x), down = bk_magnitude(y);
    return (limit > 0) & (across < (uint32_t)limit) & (down < (uint32_t)limit);
}

/** Whether the length is under `limit`, exactly. */
bool bk_shorter(int32_t x, int32_t y, int32_t z, int32_t limit);

/** Folds a word into a hash. */
static inline uint64_t bk_hash_word(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

#endif
