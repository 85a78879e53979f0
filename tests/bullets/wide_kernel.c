/* The vector kernel at AVX-512's width, in operations that any processor has. */
#include <stdint.h>

typedef int32_t wide __attribute__((vector_size(64)));

static uint32_t sign_bits(wide v) {
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) bits |= (uint32_t)(v[i] < 0) << i;
    return bits;
}

static wide pick(wide condition, wide a, wide b) {
    return (a & condition) | (b & ~condition);
}

#define BK_LANES 16
#define BK_TARGET
#define BK_V(name) bk_wide_##name
#define BK_SIGN_BITS(v) sign_bits((wide)(v))
#define BK_MIN(a, b) ((v_uint)pick((wide)(a) < (wide)(b), (wide)(a), (wide)(b)))
#define BK_MAX(a, b) ((v_uint)pick((wide)(a) > (wide)(b), (wide)(a), (wide)(b)))
#define BK_ABS(v) BK_MAX(v, -(v))
#define BK_HIGH_PRODUCTS(a, b)                                                                     \
    (((a)&0xFFFFU) * ((b)&0xFFFFU) >> 16 | (((a) >> 16) * ((b) >> 16) & 0xFFFF0000U))
#include "runtime/kernel_vector.h"
