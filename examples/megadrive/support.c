/* What GCC expects of its support library. Debian's is built for a 68020, and faults on a 68000. */
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): GCC chose these names */

static inline uint32_t multiply(uint32_t a, uint32_t b) {
    __asm__("mulu.w %1,%0" : "+d"(a) : "d"(b));
    return a;
}

/* The remainder in the high half and the quotient, which must fit, in the low. */
static inline uint32_t divide(uint32_t a, uint32_t b) {
    __asm__("divu.w %1,%0" : "+d"(a) : "d"(b));
    return a;
}

static inline uint64_t join(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

uint32_t __mulsi3(uint32_t a, uint32_t b) {
    uint32_t cross = (a >> 16 ? multiply(a >> 16, b) : 0) + (b >> 16 ? multiply(a, b >> 16) : 0);
    return multiply(a, b) + (cross << 16);
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
    uint32_t x = (uint32_t)a;
    uint32_t y = (uint32_t)b;
    uint32_t low = multiply(x, y);
    uint32_t first = multiply(x >> 16, y) + (low >> 16);
    uint32_t second = multiply(x, y >> 16) + (first & 0xFFFFU);
    uint32_t high = multiply(x >> 16, y >> 16) + (first >> 16) + (second >> 16);
    uint32_t above_a = (uint32_t)(a >> 32);
    uint32_t above_b = (uint32_t)(b >> 32);
    /* Most are products of two 32-bit numbers, whose upper words are all sign. */
    if (above_a) high += above_a == UINT32_MAX ? 0 - y : __mulsi3(above_a, y);
    if (above_b) high += above_b == UINT32_MAX ? 0 - x : __mulsi3(above_b, x);
    return join(high, second << 16 | (low & 0xFFFFU));
}

/* One 16-bit digit of a long division. The divisor's top bit is set, and *rest is under it. */
static inline __attribute__((always_inline)) uint32_t divide_digit(uint32_t *rest, uint32_t next,
                                                                   uint32_t divisor) {
    uint32_t top = divisor >> 16;
    uint32_t digit = *rest >> 16 >= top ? 0xFFFFU : divide(*rest, top) & 0xFFFFU;
    uint32_t spare = *rest - multiply(digit, top);
    uint32_t product = multiply(digit, divisor);
    for (; spare >> 16 == 0 && product > (spare << 16 | next); spare += top) {
        digit--;
        product -= divisor & 0xFFFFU;
    }
    *rest = (spare << 16 | next) - product;
    return digit;
}

/* (high, low) / divisor, where high is under the divisor. */
static uint32_t divide_long(uint32_t high, uint32_t low, uint32_t divisor) {
#pragma GCC unroll 5
    for (int shift = 16; shift; shift >>= 1) {
        if (divisor >= 1U << (32 - shift)) continue;
        divisor <<= shift;
        high = high << shift | low >> (32 - shift);
        low <<= shift;
    }
    uint32_t upper = divide_digit(&high, low >> 16, divisor);
    return upper << 16 | divide_digit(&high, low & 0xFFFFU, divisor);
}

uint32_t __udivsi3(uint32_t a, uint32_t b) {
    if (b >> 16) return divide_long(0, a, b);
    uint32_t upper = divide(a >> 16, b);
    return upper << 16 | (divide((upper & 0xFFFF0000U) | (a & 0xFFFFU), b) & 0xFFFFU);
}

uint32_t __umodsi3(uint32_t a, uint32_t b) {
    return a - __mulsi3(__udivsi3(a, b), b);
}

static inline uint32_t magnitude(int32_t x) {
    return x < 0 ? 0 - (uint32_t)x : (uint32_t)x;
}

int32_t __divsi3(int32_t a, int32_t b) {
    uint32_t quotient = __udivsi3(magnitude(a), magnitude(b));
    return (int32_t)((a ^ b) < 0 ? 0 - quotient : quotient);
}

int32_t __modsi3(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a - __mulsi3((uint32_t)__divsi3(a, b), (uint32_t)b));
}

uint64_t __udivdi3(uint64_t a, uint64_t b) {
    uint32_t high = (uint32_t)(a >> 32);
    uint32_t divisor = (uint32_t)b;
    if (b >> 32 == 0) {
        uint32_t upper = high < divisor ? 0 : __udivsi3(high, divisor);
        if (upper) high -= __mulsi3(upper, divisor);
        return join(upper, divide_long(high, (uint32_t)a, divisor));
    }
    uint64_t rest = 0;
    for (int bit = 0; bit < 64; bit++) {
        uint32_t carry = (uint32_t)(rest >> 63);
        rest = rest << 1 | a >> 63;
        a <<= 1;
        if (!carry && rest < b) continue;
        rest -= b;
        a |= 1;
    }
    return a;
}

int64_t __divdi3(int64_t a, int64_t b) {
    uint64_t quotient =
        __udivdi3(a < 0 ? 0 - (uint64_t)a : (uint64_t)a, b < 0 ? 0 - (uint64_t)b : (uint64_t)b);
    return (int64_t)((a ^ b) < 0 ? 0 - quotient : quotient);
}

uint64_t __ashldi3(uint64_t a, int shift) {
    uint32_t high = (uint32_t)(a >> 32);
    uint32_t low = (uint32_t)a;
    if (shift >= 32) return join(low << (shift - 32), 0);
    return shift ? join(high << shift | low >> (32 - shift), low << shift) : a;
}

uint64_t __lshrdi3(uint64_t a, int shift) {
    uint32_t high = (uint32_t)(a >> 32);
    if (shift >= 32) return high >> (shift - 32);
    return shift ? join(high >> shift, high << (32 - shift) | (uint32_t)a >> shift) : a;
}

int64_t __ashrdi3(int64_t a, int shift) {
    return (int64_t)(a < 0 ? ~__lshrdi3(~(uint64_t)a, shift) : __lshrdi3((uint64_t)a, shift));
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void *memcpy(void *to, const void *from, size_t size) {
    if (((uintptr_t)to | (uintptr_t)from) % 2 == 0 && size % 4 == 0) {
        volatile uint32_t *word = to;
        for (const uint32_t *next = from; size; size -= 4) *word++ = *next++;
        return to;
    }
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = (char)byte;
    return to;
}
