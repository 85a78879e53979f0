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
    return type->flags & BK_BULLET_PLAIN;
#endif
}

#ifndef BK_HAS_VECTOR_KERNEL
/** As bk_pool_step, for a pool that is not empty. */
void bk_lean_step(int32_t *pool, const bk_bullet_type *type, const bk_box *field);

/** As bk_pool_touch, counting or absorbing. The circle is x, y, radius. */
uint32_t bk_lean_touch(int32_t *pool, const bk_bullet_type *type, bool absorb,
                       const int32_t *circle);

/** As bk_pool_fire. The shot is x, y, angle, speed. */
BK_ALWAYS_INLINE int32_t bk_lean_fire(int32_t *pool, const bk_bullet_type *type,
                                      const int32_t *shot, int32_t now) {
    int32_t row = pool[BK_POOL_COUNT];
    if ((uint32_t)row >= type->capacity) {
        pool[BK_POOL_DROPPED] = bk_num_add(pool[BK_POOL_DROPPED], 1);
        return -1;
    }
    int32_t speed = bk_limit_speed(shot[3]);
    int32_t velocity[2];
    bk_polar(shot[2], speed, velocity);
    size_t stride = bk_column_stride(type);
    int32_t *column = pool + BK_POOL_HEADER + pool[BK_POOL_COUNT]++;
    *column = shot[0];
    *(column += stride) = shot[1];
    *(column += stride) = velocity[0];
    *(column += stride) = velocity[1];
    *(column += stride) = shot[2];
    *(column += stride) = speed;
    column[stride] = now;
    return row;
}

/** As bk_pool_clear. */
void bk_lean_clear(int32_t *pool, const bk_bullet_type *type);
#else
#define bk_lean_step(pool, type, field) ((void)0)
#define bk_lean_touch(pool, type, absorb, circle) 0U
#define bk_lean_fire(pool, type, shot, now) 0
#define bk_lean_clear(pool, type) ((void)0)
#endif

#endif
