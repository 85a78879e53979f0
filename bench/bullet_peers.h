/* Bullets as a game would write them by hand, in floats. */
#ifndef BK_BENCH_BULLET_PEERS_H
#define BK_BENCH_BULLET_PEERS_H

#include <stddef.h>

typedef struct bk_plain_bullet {
    float x, y, vx, vy;
} bk_plain_bullet;

typedef struct bk_turning_bullet {
    float x, y, angle, speed, spin, accel;
} bk_turning_bullet;

typedef struct bk_bullet_columns {
    float *x, *y, *vx, *vy; /* aligned to 64 bytes */
} bk_bullet_columns;

/* Each moves the bullets, removes those that leave the field, and returns how many are then within
 * 5 of the player. */
size_t bk_step_structs(bk_plain_bullet *bullets, size_t *count, float player_x, float player_y);
size_t bk_step_turning(bk_turning_bullet *bullets, size_t *count, float player_x, float player_y);

/** One fused pass at this machine's vector width: about as fast as the memory allows. */
size_t bk_step_columns(const bk_bullet_columns *bullets, size_t *count, float player_x,
                       float player_y);

/** The same in plain loops, for the compiler to vectorise. */
size_t bk_step_arrays(const bk_bullet_columns *bullets, size_t *count, float player_x,
                      float player_y);

/* Turning bullets that need no sine: `columns` has a unit heading in place of the velocity, which
 * is rotated each frame. Rounding builds up, and differs between machines. */
typedef struct bk_rotating_bullets {
    bk_bullet_columns columns;
    float *speed, *accel, *spin_cos, *spin_sin;
} bk_rotating_bullets;

size_t bk_step_rotating(const bk_rotating_bullets *bullets, size_t *count, float player_x,
                        float player_y);

#endif
