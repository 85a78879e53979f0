/* Shortcuts for plain kinds of bullet on processors with no vector kernel. On a 68000, setting up
 * the general code for a pool costs as much as moving a dozen bullets. These give the same bits and
 * the same order as it does, which the targets' tests check. */
#ifndef BK_RUNTIME_LEAN_POOL_H
#define BK_RUNTIME_LEAN_POOL_H

#include "runtime/kernel.h"
#include "runtime/machine.h"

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
/** As bk_pool_step, for a pool that is not empty. */
void bk_lean_step(int32_t *pool, const bk_bullet_type *type, const bk_bounds *bounds);

/** As bk_pool_touch, counting or absorbing. The circle is x, y, radius. */
uint32_t bk_lean_touch(int32_t *pool, const bk_bullet_type *type, bool absorb,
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
    size_t stride = bk_column_stride(type);
    int32_t *column = pool + BK_POOL_HEADER + row;
    int32_t *vx = column + BK_COLUMN_VX * stride;
    *column = at[0];
    column[stride] = at[1];
    column = vx + 2 * stride;
    *column = angle;
    *(column += stride) = speed = bk_limit_speed(speed);
    column[stride] = now;
    int32_t velocity[2];
    bk_polar(angle, speed, velocity);
    *vx = velocity[0];
    vx[stride] = velocity[1];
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
