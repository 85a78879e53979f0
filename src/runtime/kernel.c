/* Chooses a kernel. */
#include "runtime/kernel.h"

#ifdef BK_HAS_X86_KERNELS
#include <cpuid.h>

/* The processor must have the instructions, and the system must save their registers. */
bk_kernel bk_best_kernel(void) {
    enum { AVX_STATE = 0x06, AVX512_STATE = 0xE6 };
    const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ;
    unsigned a, b, c, d, state;
    __cpuid(1, a, b, c, d);
    if (!(c & bit_OSXSAVE) || !(c & bit_AVX)) return BK_KERNEL_SCALAR;
    __asm__("xgetbv" : "=a"(state), "=d"(d) : "c"(0));
    __cpuid_count(7, 0, a, b, c, d); /* there is a leaf 13 for XSAVE, so there is a leaf 7 */
    if ((state & AVX_STATE) != AVX_STATE || !(b & bit_AVX2)) return BK_KERNEL_SCALAR;
    bool has_avx512 = (state & AVX512_STATE) == AVX512_STATE && (b & avx512) == avx512;
    return has_avx512 ? BK_KERNEL_AVX512 : BK_KERNEL_AVX2;
}
#else
bk_kernel bk_best_kernel(void) {
#if defined(BK_HAS_NEON_KERNEL)
    return BK_KERNEL_NEON;
#elif defined(BK_HAS_SIMD128_KERNEL)
    return BK_KERNEL_SIMD128;
#else
    return BK_KERNEL_SCALAR;
#endif
}
#endif

bool bk_has_kernel(bk_kernel kernel) {
    if (kernel == BK_KERNEL_BEST || kernel == BK_KERNEL_SCALAR) return true;
    bk_kernel best = bk_best_kernel();
    return kernel == best || (kernel == BK_KERNEL_AVX2 && best == BK_KERNEL_AVX512);
}
