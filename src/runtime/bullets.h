/* One kind's bullets: columns of words in the world, with the steered ones in the first rows. */
#ifndef BK_RUNTIME_BULLETS_H
#define BK_RUNTIME_BULLETS_H

#include "runtime/image.h"

/* Told when a bullet that has an owner changes row, or is removed (row -1). It must leave the pool
 * alone. After a damaged snapshot, the owner may be any number. */
typedef void bk_owner_moved(void *context, uint32_t owner, int32_t row);

/* A view of a pool, made afresh for each use. */
typedef struct bk_pool {
    int32_t *words;
    const bk_bullet_type *type;
    bk_kernel kernel; /* never BK_KERNEL_BEST */
    int32_t now;
    bk_owner_moved *moved;
    void *context;
} bk_pool;

typedef struct bk_bounds {
    int32_t left, top, right, bottom; /* inclusive */
} bk_bounds;

typedef enum bk_bullet_value {
    BK_BULLET_X,
    BK_BULLET_Y,
    BK_BULLET_ANGLE,
    BK_BULLET_SPEED,
    BK_BULLET_DRIFT_X,
    BK_BULLET_DRIFT_Y,
    BK_BULLET_AGE
} bk_bullet_value;

typedef enum bk_touch { BK_TOUCH_COUNT, BK_TOUCH_ABSORB, BK_TOUCH_GRAZE } bk_touch;

/** The fastest kernel that this processor runs. Asking can take microseconds: keep the answer. */
bk_kernel bk_best_kernel(void);

/** The size of a pool: a multiple of 16 words. The capacity is at most BK_MAX_BULLETS. */
uint32_t bk_pool_words(const bk_bullet_type *type);

/** The same, without the kind's extras. */
uint32_t bk_own_pool_words(const bk_bullet_type *type);

/** Makes an empty pool in memory of any content. */
void bk_pool_init(const bk_pool *pool);

/** Adds a bullet and returns its row; or counts it as dropped and returns -1. Owner 0 is none. */
int32_t bk_pool_fire(const bk_pool *pool, int32_t x, int32_t y, int32_t angle, int32_t speed,
                     uint32_t owner);

/** Moves every bullet, advances timed changes, and removes those that are done. `now` is the frame
 * that is ending. Nothing else but the next two calls moves a bullet to another row. `rows` is what
 * bk_coast has just given, or all that are in use. */
void bk_pool_step(const bk_pool *pool, const bk_bounds *bounds, uint32_t rows);

/** Removes a bullet within a step. Only its row and later ones change. */
void bk_pool_remove(const bk_pool *pool, uint32_t row);

/** Removes the vanished bullets now, without a step. No script may be running. */
void bk_pool_sweep(const bk_pool *pool);

/** The first row from `row` on whose bullet has not vanished, or -1. */
int32_t bk_pool_next(const bk_pool *pool, uint32_t row);

/** How many bullets have not vanished. */
uint32_t bk_pool_count(const bk_pool *pool);

/** How many rows are in use, by vanished bullets too. */
uint32_t bk_pool_rows(const bk_pool *pool);

/* The calls that take a row accept any number: one that is no bullet reads as 0 and changes
 * nothing, as does a value that the kind has no column for. */

int32_t bk_pool_get(const bk_pool *pool, uint32_t row, bk_bullet_value value);

/** Sets a value, and ends any change of it. */
void bk_pool_set(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t to);

/** Starts a change to a target (an angle goes the short way), or by a rate each frame. INT32_MAX
 * frames is for ever. Given under 1 frame, a target is reached in the next step and a rate changes
 * nothing. */
void bk_pool_change_to(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t target,
                       int32_t frames);
void bk_pool_change_by(const bk_pool *pool, uint32_t row, bk_bullet_value value, int32_t rate,
                       int32_t frames);

/** bk_pool_set and bk_pool_change_to, on the bullet at rows[i] for each bit i of `members`. */
void bk_pool_set_many(const bk_pool *pool, uint64_t members, const uint32_t *rows,
                      bk_bullet_value value, const int32_t *to);
void bk_pool_change_many(const bk_pool *pool, uint64_t members, const uint32_t *rows,
                         bk_bullet_value value, const int32_t *targets, const int32_t *frames);

/** Forgets a bullet's owner, whose act has ended. */
void bk_pool_disown(const bk_pool *pool, uint32_t row);

/** Marks one bullet, or all, for removal in the next step. They keep their rows and values. */
void bk_pool_vanish(const bk_pool *pool, uint32_t row);
void bk_pool_clear(const bk_pool *pool);

/** How many harmful bullets touch a circle. */
uint32_t bk_pool_touch(const bk_pool *pool, bk_touch how, int32_t x, int32_t y, int32_t radius);

/** The live part of a pool: its size, and copying it out and back. Saving returns the size. */
uint32_t bk_pool_saved_words(const bk_pool *pool);
uint32_t bk_pool_save(const bk_pool *pool, int32_t *to);
/** The size of the saved pool at `from`, or 0 if it is damaged or over `available`. */
uint32_t bk_pool_check_saved(const bk_pool *pool, const int32_t *from, uint32_t available);
uint32_t bk_pool_restore(const bk_pool *pool, const int32_t *from);

/** A hash of the bullets' positions, angles and speeds that does not depend on their rows. */
uint64_t bk_pool_hash(const bk_pool *pool);

#endif
