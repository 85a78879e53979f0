#include "runtime/lean_pool.h"

#ifndef BK_HAS_VECTOR_KERNEL

/* `x` points at a row's first column. The last row takes its place. */
BK_HOT BK_NEVER_INLINE void lean_remove(int32_t *pool, int32_t *x, size_t stride) {
    const int32_t *last = pool + BK_POOL_HEADER + --pool[BK_POOL_COUNT];
    if (x[BK_COLUMN_VX * stride] == BK_VANISHED) pool[BK_POOL_VANISHED]--;
    for (int column = BK_COMMON_COLUMNS; column--; x += stride, last += stride) *x = *last;
}

/* Moves the rows from the one before `x` down to `first`. It stops at one that lands beyond
 * 0..right or 0..bottom, which takes one test an axis, and returns it; else NULL. */
BK_ALWAYS_INLINE int32_t *lean_move(int32_t *x, const int32_t *first, size_t stride, uint32_t right,
                                    uint32_t bottom) {
    int32_t *y = x + stride;
    const int32_t *vx = y + stride;
    const int32_t *vy = vx + stride;
#ifdef __m68k__
    /* GCC's own loop takes half as long again. */
    uint32_t outside;
    uint32_t rows = (uint32_t)(x - first);
    __asm__ volatile("   moveq #0,%[at]\n   bra.s 2f\n"
                     "1: move.l -(%[y]),%[at]\n   add.l -(%[vy]),%[at]\n   move.l %[at],(%[y])\n"
                     "   cmp.l %[bottom],%[at]\n   bhi.s 3f\n"
                     "   move.l -(%[x]),%[at]\n   add.l -(%[vx]),%[at]\n   move.l %[at],(%[x])\n"
                     "   cmp.l %[right],%[at]\n"
                     "2: dbhi %[rows],1b\n   shi %[at]\n   bra.s 4f\n"
                     "3: move.l -(%[vx]),%[at]\n   add.l %[at],-(%[x])\n   moveq #1,%[at]\n"
                     "4:"
                     : [at] "=&d"(outside), [rows] "+d"(rows), [x] "+a"(x), [y] "+a"(y),
                       [vx] "+a"(vx), [vy] "+a"(vy)
                     : [right] "d"(right), [bottom] "d"(bottom)
                     : "cc", "memory");
    return outside & 0xFFU ? x : NULL;
#else
    while (x != first) {
        x--, y--;
        *x = bk_wrap_add(*x, *--vx);
        *y = bk_wrap_add(*y, *--vy);
        if ((uint32_t)*x > right || (uint32_t)*y > bottom) return x;
    }
    return NULL;
#endif
}

BK_HOT void bk_lean_step(int32_t *pool, const bk_bullet_type *type, const bk_bounds *bounds) {
    if (pool[BK_POOL_VANISHED] == pool[BK_POOL_COUNT]) {
        pool[BK_POOL_COUNT] = pool[BK_POOL_VANISHED] = 0;
        return;
    }
    size_t stride = bk_column_stride(type);
    int32_t *first = pool + BK_POOL_HEADER;
    for (int32_t *x = first + pool[BK_POOL_COUNT];
         (x = lean_move(x, first, stride, (uint32_t)bounds->right, (uint32_t)bounds->bottom));) {
        int32_t y = x[stride];
        if (*x < bounds->left || *x > bounds->right || y < bounds->top || y > bounds->bottom)
            lean_remove(pool, x, stride);
    }
    if (BK_LIKELY(!pool[BK_POOL_VANISHED])) return;
    /* A vanished bullet's vx is BK_VANISHED, which can wrap it from far away into the field. */
    for (int32_t *x = first + pool[BK_POOL_COUNT]; x-- != first;)
        if (x[BK_COLUMN_VX * stride] == BK_VANISHED) lean_remove(pool, x, stride);
    pool[BK_POOL_VANISHED] = 0;
}

BK_HOT BK_NEVER_INLINE bool lean_touches(const int32_t *x, size_t stride, const int32_t *circle,
                                         int32_t reach) {
    return x[BK_COLUMN_VX * stride] != BK_VANISHED &&
           bk_shorter(bk_num_sub(circle[0], *x), bk_num_sub(circle[1], x[stride]), 0, reach);
}

/* The place after the first value from `value` on that is at most `size` past `low`; else NULL. */
BK_ALWAYS_INLINE int32_t *lean_find(int32_t *value, const int32_t *end, uint32_t low,
                                    uint32_t size) {
#ifdef __m68k__
    uint32_t found;
    uint32_t rows = (uint32_t)(end - value);
    __asm__ volatile("   moveq #1,%[at]\n   bra.s 2f\n"
                     "1: move.l (%[value])+,%[at]\n   sub.l %[low],%[at]\n   cmp.l %[size],%[at]\n"
                     "2: dbls %[rows],1b\n   sls %[at]\n"
                     : [at] "=&d"(found), [rows] "+d"(rows), [value] "+a"(value)
                     : [low] "d"(low), [size] "d"(size)
                     : "cc", "memory");
    return found & 0xFFU ? value : NULL;
#else
    while (value != end)
        if ((uint32_t)*value++ - low <= size) return value;
    return NULL;
#endif
}

BK_HOT uint32_t bk_lean_touch(int32_t *pool, const bk_bullet_type *type, bool absorb,
                              const int32_t *circle) {
    int32_t reach = bk_num_add(circle[2], type->radius);
    if (reach <= 0) return 0;
    size_t stride = bk_column_stride(type);
    uint32_t top = (uint32_t)circle[1] - (uint32_t)reach;
    uint32_t size = 2 * (uint32_t)reach;
    uint32_t count = 0;
    int32_t *y = pool + BK_POOL_HEADER + stride;
    for (const int32_t *end = y + pool[BK_POOL_COUNT]; (y = lean_find(y, end, top, size));) {
        int32_t *x = y - 1 - stride;
        if ((uint32_t)*x - (uint32_t)circle[0] + (uint32_t)reach > size ||
            !lean_touches(x, stride, circle, reach))
            continue;
        count++;
        if (!absorb) continue;
        x[BK_COLUMN_VX * stride] = BK_VANISHED;
        pool[BK_POOL_VANISHED]++;
    }
    return count;
}

BK_HOT void bk_lean_clear(int32_t *pool, const bk_bullet_type *type) {
    int32_t *vx = pool + BK_POOL_HEADER + (size_t)BK_COLUMN_VX * bk_column_stride(type);
    for (const int32_t *end = vx + pool[BK_POOL_COUNT]; vx != end;) *vx++ = BK_VANISHED;
    pool[BK_POOL_VANISHED] = pool[BK_POOL_COUNT];
}

#endif
