/* The start of a pool's step, and on most frames of a small pool all of it: plain bullets fly on,
 * and none leaves. Setting up the whole step costs more than moving a hundred of them. */
#ifndef BK_RUNTIME_COAST_H
#define BK_RUNTIME_COAST_H

#include "runtime/watch.h"

/** Whether bk_coast may be used with a kernel and bounds. */
static inline bool bk_can_coast(bk_kernel kernel, const bk_bounds *bounds) {
    return !BK_IS_SMALL && kernel != BK_KERNEL_SCALAR && bk_is_near(bk_box_of_bounds(bounds));
}

/** Moves plain rows, from the last down, for as long as no more is needed. Returns how many rows
 * are left for bk_pool_step. */
// NOLINTNEXTLINE(readability-non-const-parameter): a build with a vector kernel writes through it
BK_ALWAYS_INLINE uint32_t bk_coast(int32_t *header, const bk_bullet_type *type, bk_kernel kernel,
                                   const bk_bounds *bounds) {
    const uint32_t count = (uint32_t)header[BK_POOL_COUNT];
#ifdef BK_HAS_VECTOR_KERNEL
    const bool needs_more = header[BK_POOL_JOINING] | header[BK_POOL_VANISHED] |
                            header[BK_POOL_WATCHING] | type->life | (int32_t)type->extras |
                            (int32_t)(type->flags & BK_BULLET_GRIDDED);
    if (BK_LIKELY(!needs_more && count < BK_WATCHED_ROWS))
        return bk_loops_of(kernel)->coast(header, bk_column_stride(type), bounds);
#else
    (void)type, (void)kernel, (void)bounds;
#endif
    return count;
}

#endif
