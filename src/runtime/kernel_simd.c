/* The vector kernels that this target has: the few operations that each needs of its own. */
#include "runtime/kernel.h"

#ifdef BK_HAS_X86_KERNELS
#include <immintrin.h>

#ifdef __clang__
#define BK_X86_TARGET(features) __attribute__((target(features)))
#else
/* With its usual tuning, GCC 12 rebuilds each constant on every turn of a loop. This tuning does
 * not, but would add prefetches that only cost time. */
#define BK_X86_TARGET(features)                                                                    \
    __attribute__((target(features ",tune=amdfam10"), optimize("no-prefetch-loop-arrays")))
#endif

#define BK_LANES 8
#define BK_TARGET BK_X86_TARGET("avx2")
#define BK_V(name) bk_avx2_##name
#define BK_SIGN_BITS(v) ((uint32_t)_mm256_movemask_ps((__m256)(v)))
#define BK_MIN(a, b) ((v_uint)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define BK_MAX(a, b) ((v_uint)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))
#define BK_ABS(v) ((v_uint)_mm256_abs_epi32((__m256i)(v)))
#define BK_HIGH_PRODUCTS(a, b) ((v_uint)_mm256_mulhi_epu16((__m256i)(a), (__m256i)(b)))
#define BK_BY_SIGN(sign, a, b) ((v_uint)_mm256_blendv_ps((__m256)(b), (__m256)(a), (__m256)(sign)))
#define BK_WITH_SIGNS(v, a, b)                                                                     \
    ((v_uint)_mm256_sign_epi32(_mm256_sign_epi32((__m256i)(v), (__m256i)(a)), (__m256i)(b)))
#include "runtime/kernel_vector.h"

#define BK_LANES 16
#define BK_TARGET BK_X86_TARGET("avx512f,avx512bw,avx512dq")
#define BK_V(name) bk_avx512_##name
#define BK_SIGN_BITS(v) ((uint32_t)_mm512_movepi32_mask((__m512i)(v)))
#define BK_MIN(a, b) ((v_uint)_mm512_min_epi32((__m512i)(a), (__m512i)(b)))
#define BK_MAX(a, b) ((v_uint)_mm512_max_epi32((__m512i)(a), (__m512i)(b)))
#define BK_ABS(v) ((v_uint)_mm512_abs_epi32((__m512i)(v)))
#define BK_HIGH_PRODUCTS(a, b) ((v_uint)_mm512_mulhi_epu16((__m512i)(a), (__m512i)(b)))
#define BK_BY_SIGN(sign, a, b)                                                                     \
    ((v_uint)_mm512_mask_blend_epi32(_mm512_movepi32_mask((__m512i)(sign)), (__m512i)(b),          \
                                     (__m512i)(a)))
#define BK_EITHER_GREATER(a, b, c, d)                                                              \
    (0xFFFFU - _mm512_mask_cmple_epi32_mask(_mm512_cmple_epi32_mask((__m512i)(a), (__m512i)(b)),   \
                                            (__m512i)(c), (__m512i)(d)))
#include "runtime/kernel_vector.h" /* NOLINT(readability-duplicate-include) */
#endif

#ifdef BK_HAS_NEON_KERNEL
#include <arm_neon.h>

static inline uint32_t neon_sign_bits(int32x4_t value) {
    const uint32x4_t bits = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcltzq_s32(value), bits));
}

static inline uint16x8_t neon_high_products(uint16x8_t a, uint16x8_t b) {
    uint32x4_t first = vmull_u16(vget_low_u16(a), vget_low_u16(b));
    return vuzp2q_u16(vreinterpretq_u16_u32(first), vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}

#define BK_LANES 4
#define BK_TARGET
#define BK_V(name) bk_neon_##name
#define BK_SIGN_BITS(v) neon_sign_bits((int32x4_t)(v))
#define BK_MIN(a, b) ((v_uint)vminq_s32((int32x4_t)(a), (int32x4_t)(b)))
#define BK_MAX(a, b) ((v_uint)vmaxq_s32((int32x4_t)(a), (int32x4_t)(b)))
#define BK_ABS(v) ((v_uint)vabsq_s32((int32x4_t)(v)))
#define BK_HIGH_PRODUCTS(a, b) ((v_uint)neon_high_products((uint16x8_t)(a), (uint16x8_t)(b)))
#include "runtime/kernel_vector.h"
#endif

#ifdef BK_HAS_SIMD128_KERNEL
#include <wasm_simd128.h>

static inline v128_t simd128_high_products(v128_t a, v128_t b) {
    return wasm_i16x8_shuffle(wasm_u32x4_extmul_low_u16x8(a, b), wasm_u32x4_extmul_high_u16x8(a, b),
                              1, 3, 5, 7, 9, 11, 13, 15);
}

#define BK_LANES 4
#define BK_TARGET
#define BK_V(name) bk_simd128_##name
#define BK_SIGN_BITS(v) ((uint32_t)wasm_i32x4_bitmask((v128_t)(v)))
#define BK_MIN(a, b) ((v_uint)wasm_i32x4_min((v128_t)(a), (v128_t)(b)))
#define BK_MAX(a, b) ((v_uint)wasm_i32x4_max((v128_t)(a), (v128_t)(b)))
#define BK_ABS(v) ((v_uint)wasm_i32x4_abs((v128_t)(v)))
#define BK_HIGH_PRODUCTS(a, b) ((v_uint)simd128_high_products((v128_t)(a), (v128_t)(b)))
#include "runtime/kernel_vector.h"
#endif
