/* The loops over a pool's rows. The scalar kernel is the specification of the others.
 *
 * Each works down from the last row and lists those that need more than the loop gives them. The
 * caller deals with those in the order listed, so the outcome cannot depend on a kernel's width. */
#ifndef BK_RUNTIME_KERNEL_H
#define BK_RUNTIME_KERNEL_H

#include "runtime/columns.h"

/* Which vector kernels this build has. BK_SCALAR_ONLY leaves them all out. GCC for Windows
 * spills vectors to a stack that it does not align for them: to have the x86 kernels there, build
 * with -Wa,-muse-unaligned-vector-move -DBK_UNALIGNED_SPILLS. */
#if defined(__GNUC__) && !defined(BK_SCALAR_ONLY)
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__) || defined(BK_UNALIGNED_SPILLS))
#define BK_HAS_X86_KERNELS
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define BK_HAS_NEON_KERNEL
#elif defined(__wasm_simd128__)
#define BK_HAS_SIMD128_KERNEL
#endif
#endif

#if defined(BK_HAS_X86_KERNELS) || defined(BK_HAS_NEON_KERNEL) || defined(BK_HAS_SIMD128_KERNEL)
#define BK_HAS_VECTOR_KERNEL
#endif

/* Holds the points whose distance from its corner, wrapped, is at most its size on both axes. */
typedef struct bk_box {
    uint32_t left, top, width, height;
} bk_box;

#ifdef BK_HAS_VECTOR_KERNEL
enum { BK_SCAN_ROWS = 128 };
#else
enum { BK_SCAN_ROWS = 64 };
#endif

typedef struct bk_scan {
    uint32_t first, end; /* the rows left to do. A kernel lowers `end` until its list is full */
    bk_box box;
    uint32_t rows[BK_SCAN_ROWS];
} bk_scan;

/** Is given at least one row. Returns how many it listed. */
typedef uint32_t bk_scanner(const bk_pool *pool, bk_scan *scan);

typedef struct bk_kernel_loops {
    /** Adds the cached velocity, wrapping. Lists the rows that land outside the box. It may also
     * move unused rows, and steered ones, whose cached velocity is 0 unless they have vanished. */
    bk_scanner *move;
    /** Moves by angle, speed and drift, saturating, and then advances the changes. Lists the rows
     * that land outside the box or have no change left. The scan's `first` is 0. */
    bk_scanner *steer;
    /** Lists the rows inside the box. */
    bk_scanner *find;
    /** Lists the rows whose value in one column is in the box's span from left to right. */
    uint32_t (*find_value)(const int32_t *column, bk_scan *scan);
    void (*copy)(int32_t *to, const int32_t *from, uint32_t words);
    /** Whether `move` and `steer` also mark the rows that land in a watched box. */
    bool watches;
#ifdef BK_HAS_VECTOR_KERNEL
    /** A `move` with little to set up: see coast.h. The scalar kernel has none. */
    uint32_t (*coast)(int32_t *header, size_t stride, const bk_bounds *bounds);
#endif
} bk_kernel_loops;

extern const bk_kernel_loops bk_scalar_loops, bk_avx2_loops, bk_avx512_loops, bk_neon_loops,
    bk_simd128_loops;

/** The loops of a kernel for which bk_has_kernel holds. */
static inline const bk_kernel_loops *bk_loops_of(bk_kernel kernel) {
#if defined(BK_HAS_X86_KERNELS)
    if (kernel == BK_KERNEL_AVX2) return &bk_avx2_loops;
    if (kernel == BK_KERNEL_AVX512) return &bk_avx512_loops;
#elif defined(BK_HAS_NEON_KERNEL)
    if (kernel == BK_KERNEL_NEON) return &bk_neon_loops;
#elif defined(BK_HAS_SIMD128_KERNEL)
    if (kernel == BK_KERNEL_SIMD128) return &bk_simd128_loops;
#endif
    (void)kernel;
    return &bk_scalar_loops;
}

/** The box that holds the same points as some bounds. */
BK_KERNELS_INLINE bk_box bk_box_of_bounds(const bk_bounds *bounds) {
    const uint32_t left = (uint32_t)bounds->left, top = (uint32_t)bounds->top;
    bk_box box = {left, top, (uint32_t)bounds->right - left, (uint32_t)bounds->bottom - top};
    return box;
}

/** Whether a bullet that lands in a box cannot have wrapped or vanished. */
static inline bool bk_is_near(bk_box box) {
    return ((0U - box.left) | (0U - box.top) | box.width | box.height) <= BK_NEAR_LIMIT;
}

static inline bool bk_in_box(const bk_box *box, int32_t x, int32_t y) {
    return (uint32_t)x - box->left <= box->width && (uint32_t)y - box->top <= box->height;
}

#endif
