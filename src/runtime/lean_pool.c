#include "runtime/lean_pool.h"

#ifndef BK_HAS_VECTOR_KERNEL

/* `x` points at a row's first column. The last row takes its place. */
BK_NEVER_INLINE void lean_remove(int32_t *pool, int32_t *x, size_t stride) {
    const int32_t *last = pool + BK_POOL_HEADER + --pool[BK_POOL_COUNT];
    if (x[BK_COLUMN_VX * stride] == BK_VANISHED) pool[BK_POOL_VANISHED]--;
    for (int column = BK_COMMON_COLUMNS; column--; x += stride, last += stride) *x = *last;
}

void bk_lean_sweep(int32_t *pool, const bk_bullet_type *type, int32_t chain) {
    const size_t stride = bk_column_stride(type);
    int32_t *const first = pool + BK_POOL_HEADER, *const last = first + pool[BK_POOL_COUNT] - 1;
    while (chain >= 0) {
        int32_t *x = last - chain;
        chain = x[BK_COLUMN_VY * stride];
        lean_remove(pool, x, stride);
    }
    /* A vanished bullet's vx is BK_VANISHED, which can wrap it from far away into the field. */
    for (int32_t *x = first + pool[BK_POOL_COUNT]; pool[BK_POOL_VANISHED] && x-- != first;)
        if (x[BK_COLUMN_VX * stride] == BK_VANISHED) lean_remove(pool, x, stride);
    pool[BK_POOL_VANISHED] = 0;
}

/* The whole units that a query may touch: at most `size` past each edge, wrapping. */
typedef struct lean_box {
    uint16_t left, top, size;
} lean_box;

/* Each of the two radii loses under a unit by being rounded down, hence the 2. */
BK_ALWAYS_INLINE lean_box box_around(const int32_t *circle, const bk_bullet_type *type) {
    const int32_t reach = (circle[2] >> 16) + (type->radius >> 16) + 2;
    return (lean_box){(uint16_t)((circle[0] >> 16) - reach), (uint16_t)((circle[1] >> 16) - reach),
                      reach > INT16_MAX ? UINT16_MAX : (uint16_t)(2 * reach)};
}

/* Goes through the rows from that of `x` until one is in the box. Gives how many follow that one,
 * or -1 if none is. */
BK_ALWAYS_INLINE int16_t lean_find(const int32_t *x, int16_t rows, size_t stride, lean_box box) {
#ifdef __m68k__
    /* Read from two bytes early, a long has the whole part as its low word. */
    const char *y = (const char *)(x + stride) - 2;
    uint32_t at;
    __asm__("   moveq #1,%[at]\n   bra.s 2f\n"
            "1: move.l (%[y])+,%[at]\n   sub.w %[top],%[at]\n   cmp.w %[size],%[at]\n"
            "2: dbls %[rows],1b\n   bhi.s 3f\n"
            "   move.w -2(%[y],%[back].l),%[at]\n   sub.w %[left],%[at]\n   cmp.w %[size],%[at]\n"
            "   bhi.s 2b\n"
            "3:"
            : [at] "=&d"(at), [rows] "+d"(rows), [y] "+a"(y)
            : [top] "d"(box.top), [left] "r"(box.left), [size] "d"(box.size),
              [back] "r"(0 - stride * sizeof *x)
            : "cc", "memory");
#else
    for (; rows--; x++)
        if ((uint16_t)((x[stride] >> 16) - box.top) <= box.size &&
            (uint16_t)((*x >> 16) - box.left) <= box.size)
            break;
#endif
    return rows;
}

/* Whether the row that so many follow touches a circle, as 1 or 0. */
BK_NEVER_INLINE uint32_t lean_touch_row(int32_t *pool, const bk_bullet_type *type, bool absorb,
                                        const int32_t *circle, int16_t rest) {
    const size_t stride = bk_column_stride(type);
    int32_t *x = pool + BK_POOL_HEADER + pool[BK_POOL_COUNT] - 1 - rest;
    int32_t *vx = x + BK_COLUMN_VX * stride;
    if (*vx == BK_VANISHED ||
        !bk_shorter(bk_num_sub(circle[0], *x), bk_num_sub(circle[1], x[stride]), 0,
                    bk_num_add(circle[2], type->radius)))
        return 0;
    if (absorb) {
        *vx = BK_VANISHED;
        pool[BK_POOL_VANISHED]++;
    }
    return 1;
}

/* Few bullets come even within a box around the circle, which is quick to test. */
uint32_t bk_lean_touch(int32_t *pool, const bk_bullet_type *type, bool absorb,
                       const int32_t *circle) {
    uint32_t count = 0;
    int16_t rest = (int16_t)pool[BK_POOL_COUNT];
    for (const int32_t *x = pool + BK_POOL_HEADER;;
         x = pool + BK_POOL_HEADER + pool[BK_POOL_COUNT] - rest) {
        rest = lean_find(x, rest, bk_column_stride(type), box_around(circle, type));
        if (rest < 0) return count;
        count += lean_touch_row(pool, type, absorb, circle, rest);
    }
}

void bk_lean_clear(int32_t *pool, const bk_bullet_type *type) {
    int32_t *vx = pool + BK_POOL_HEADER + (size_t)BK_COLUMN_VX * bk_column_stride(type);
    /* Columns hold whole blocks, so it can go by fours. */
    for (const int32_t *end = vx + pool[BK_POOL_COUNT]; vx < end; vx += 4)
        vx[0] = vx[1] = vx[2] = vx[3] = BK_VANISHED;
    pool[BK_POOL_VANISHED] = pool[BK_POOL_COUNT];
}

#endif
