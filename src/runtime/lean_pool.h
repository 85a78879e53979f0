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
int32_t bk_lean_fire(int32_t *pool, const bk_bullet_type *type, const int32_t *shot, int32_t now);

/** As bk_pool_clear. */
void bk_lean_clear(int32_t *pool, const bk_bullet_type *type);
#else
#define bk_lean_step(pool, type, field) ((void)0)
#define bk_lean_touch(pool, type, absorb, circle) 0U
#define bk_lean_fire(pool, type, shot, now) 0
#define bk_lean_clear(pool, type) ((void)0)
#endif

#endif
