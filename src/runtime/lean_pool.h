/* Shortcuts for plain kinds of bullet on processors with no vector kernel. On a 68000, setting up
 * the general code for a pool costs as much as moving a dozen bullets. These give the same bits and
 * the same order as it does, which the targets' tests check. */
#ifndef BK_RUNTIME_LEAN_POOL_H
#define BK_RUNTIME_LEAN_POOL_H

#include "runtime/kernel.h"
#include "runtime/machine.h"

/* A native fight calls these two only if it is compiled with BK_SMALL, and its runtime must then be
 * too. If that is forgotten, the linker's "undefined reference" says so. */
#ifdef BK_SMALL
#define bk_lean_sweep bk_lean_sweep_needs_a_runtime_compiled_with_BK_SMALL
#define bk_lean_touch bk_lean_touch_needs_a_runtime_compiled_with_BK_SMALL
#endif

/** Whether a kind takes the shortcuts. */
BK_ALWAYS_INLINE bool bk_is_lean(const bk_bullet_type *type) {
#ifdef BK_HAS_VECTOR_KERNEL
    (void)type;
    return false;
#else
    return BK_IS_SMALL || type->flags & BK_BULLET_PLAIN;
#endif
}

#ifndef BK_HAS_VECTOR_KERNEL
/* Moves every row. Those that land out of bounds make a chain from the last to the first, through
 * their vy. A link is how many rows follow that one, or -1 at the end. Returns the first link. */
BK_ALWAYS_INLINE int32_t bk_lean_move(int32_t *x, uint32_t rows, size_t stride,
                                      const bk_bounds *bounds) {
    int32_t *y = x + stride;
    const int32_t *vx = y + stride;
    int32_t *vy = y + 2 * stride;
    int32_t chain = -1;
#ifdef __m68k__
    /* GCC's own loop takes half as long again. Between 0 and the far edge takes one test an axis;
     * 3 and 5 look again at what fails that, as it may be in the near margin. */
    uint32_t at;
    __asm__ volatile(
        "   moveq #0,%[at]\n   bra.s 2f\n"
        "3: move.l %[bounds],%%a0\n   cmp.l (%%a0),%[at]\n   blt.s 4f\n"
        "   tst.l %[at]\n   bmi.s 8f\n"
        "4: move.l (%[vy])+,%[at]\n   add.l %[at],(%[y])+\n   bra.s 6f\n"
        "1: move.l (%[vx])+,%[at]\n   add.l (%[x]),%[at]\n   move.l %[at],(%[x])+\n"
        "   cmp.l %[right],%[at]\n   bhi.s 3b\n"
        "8: move.l (%[vy])+,%[at]\n   add.l (%[y]),%[at]\n   move.l %[at],(%[y])+\n"
        "   cmp.l %[bottom],%[at]\n"
        "2: dbhi %[rows],1b\n   bls.s 9f\n"
        "5: move.l %[bounds],%%a0\n   cmp.l 4(%%a0),%[at]\n   blt.s 6f\n"
        "   tst.l %[at]\n   bmi.s 7f\n"
        "6: move.l %[chain],-4(%[vy])\n   move.l %[rows],%[chain]\n"
        "7: dbra %[rows],1b\n"
        "9:"
        : [at] "=&d"(at), [rows] "+d"(rows), [chain] "+d"(chain), [x] "+a"(x), [y] "+a"(y),
          [vx] "+a"(vx), [vy] "+a"(vy)
        : [right] "d"(bounds->right), [bottom] "d"(bounds->bottom), [bounds] "g"(bounds)
        : "a0", "cc", "memory");
#else
    for (; rows--; x++, y++, vx++, vy++) {
        *x = bk_wrap_add(*x, *vx);
        *y = bk_wrap_add(*y, *vy);
        if (*x >= bounds->left && *x <= bounds->right && *y >= bounds->top && *y <= bounds->bottom)
            continue;
        *vy = chain;
        chain = (int32_t)rows;
    }
#endif
    return chain;
}

/** Removes the rows of that chain, and any others that have vanished. */
BK_FOR_NATIVE void bk_lean_sweep(int32_t *pool, const bk_bullet_type *type, int32_t chain);

/** As bk_pool_step, for a pool that is not empty. */
BK_ALWAYS_INLINE void bk_lean_step(int32_t *pool, const bk_bullet_type *type,
                                   const bk_bounds *bounds) {
    const uint32_t rows = (uint32_t)pool[BK_POOL_COUNT];
    if (BK_UNLIKELY((uint32_t)pool[BK_POOL_VANISHED] == rows)) {
        pool[BK_POOL_COUNT] = pool[BK_POOL_VANISHED] = 0;
        return;
    }
    int32_t chain = bk_lean_move(pool + BK_POOL_HEADER, rows, bk_column_stride(type), bounds);
    if (BK_UNLIKELY(chain >= 0 || pool[BK_POOL_VANISHED])) bk_lean_sweep(pool, type, chain);
}

/** As bk_pool_touch, counting or absorbing. The circle is x, y, radius. */
BK_FOR_NATIVE uint32_t bk_lean_touch(int32_t *pool, const bk_bullet_type *type, bool absorb,
                                     const int32_t *circle);

/** As bk_pool_fire. */
BK_ALWAYS_INLINE int32_t bk_lean_fire(int32_t *pool, const bk_bullet_type *type, const int32_t *at,
                                      int32_t angle, int32_t speed, int32_t now) {
    int32_t row = pool[BK_POOL_COUNT];
    if ((uint32_t)row >= type->capacity) {
        pool[BK_POOL_DROPPED] = bk_num_add(pool[BK_POOL_DROPPED], 1);
        return -1;
    }
    pool[BK_POOL_COUNT] = row + 1;
    const size_t stride = bk_column_stride(type);
    int32_t *column = pool + BK_POOL_HEADER + row;
    *column = at[0];
    *(column += stride) = at[1];
    int32_t *const vx = column += stride;
    column += stride;
    *(column += stride) = angle;
    *(column += stride) = speed = bk_limit_speed(speed);
    column[stride] = now;
    bk_polar_apart(angle, speed, vx, vx + stride);
    return row;
}

/** As bk_pool_clear. */
void bk_lean_clear(int32_t *pool, const bk_bullet_type *type);
#else
#define bk_lean_step(pool, type, bounds) ((void)0)
#define bk_lean_touch(pool, type, absorb, circle) 0U
#define bk_lean_fire(pool, type, at, angle, speed, now) 0
#define bk_lean_clear(pool, type) ((void)0)
#endif

#endif
