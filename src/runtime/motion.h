/* The loops that each kernel has for kinds with extras. motion_loops.h is the text of them all.
 *
 * A tick is a frame of a pool's own time. Rows whose delay is not over are left as they are. */
#ifndef BK_RUNTIME_MOTION_H
#define BK_RUNTIME_MOTION_H

#include "runtime/extras.h"
#include "runtime/kernel.h"

typedef struct bk_motion_loops {
    /** Moves by angle, speed and drift for `part` of a tick, which is at most 1. */
    void (*glide)(const bk_pool *pool, uint32_t part);
    /** The same for a kind that may orbit. */
    void (*orbit)(const bk_pool *pool, uint32_t part);
    /** Turns each row toward its target. */
    void (*home)(const bk_pool *pool);
    /** Advances the changes of one value by a tick, and holds it from `low` to `high`. */
    void (*change)(const bk_pool *pool, int32_t *values, int32_t *change, int32_t low,
                   int32_t high);
    /** Takes a tick's drag off the speed and the drift. */
    void (*drag)(const bk_pool *pool);
    /** Lists the rows that have vanished, are at the end of their life or are outside the box. */
    bk_scanner *find_done;
    /** Lists the rows that may touch a circle (x, y, radius). Any kind but a curved one will do. */
    uint32_t (*find_near)(const bk_pool *pool, const int32_t *circle, bk_scan *scan);
    /** Gives the anchor's position to the rows that have it as their target. Lists those whose
     * target is some other actor or bullet. */
    uint32_t (*retarget)(const bk_pool *pool, const int32_t *anchor, bk_scan *scan);
} bk_motion_loops;

extern const bk_motion_loops bk_one_row_motion, bk_avx2_motion, bk_avx512_motion, bk_neon_motion,
    bk_simd128_motion;

/** The loops of a kernel for which bk_has_kernel holds. */
static inline const bk_motion_loops *bk_motion_of(bk_kernel kernel) {
#if defined(BK_HAS_X86_KERNELS)
    if (kernel == BK_KERNEL_AVX2) return &bk_avx2_motion;
    if (kernel == BK_KERNEL_AVX512) return &bk_avx512_motion;
#elif defined(BK_HAS_NEON_KERNEL)
    if (kernel == BK_KERNEL_NEON) return &bk_neon_motion;
#elif defined(BK_HAS_SIMD128_KERNEL)
    if (kernel == BK_KERNEL_SIMD128) return &bk_simd128_motion;
#endif
    (void)kernel;
    return &bk_one_row_motion;
}

#endif
