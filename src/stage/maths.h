/* Vectors and matrices for the stage, which builds without the viewer's libraries. */
#ifndef BK_STAGE_MATHS_H
#define BK_STAGE_MATHS_H

#include <math.h>
#include <stdint.h>

#define BK_TURN 6.28318530718F

typedef struct bk_point {
    float x, y, z;
} bk_point;

/* An affine transform: where the three axes and the origin go. */
typedef struct bk_transform {
    bk_point x, y, z, origin;
} bk_transform;

static inline bk_point bk_plus(bk_point a, bk_point b) {
    return (bk_point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline bk_point bk_minus(bk_point a, bk_point b) {
    return (bk_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bk_point bk_times(bk_point a, float factor) {
    return (bk_point){a.x * factor, a.y * factor, a.z * factor};
}

static inline float bk_along(bk_point a, bk_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bk_point bk_across(bk_point a, bk_point b) {
    return (bk_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float bk_size_of(bk_point a) {
    return sqrtf(bk_along(a, a));
}

/** `a` at length 1, or `fallback` if it has no direction. */
static inline bk_point bk_unit(bk_point a, bk_point fallback) {
    float size = bk_size_of(a);
    return size > 1e-6F ? bk_times(a, 1 / size) : fallback;
}

static inline float bk_fraction(float value) {
    return fminf(fmaxf(value, 0), 1);
}

static inline bk_point bk_point_from(const float values[3]) {
    return (bk_point){values[0], values[1], values[2]};
}

static inline void bk_store_point(float values[3], bk_point point) {
    values[0] = point.x;
    values[1] = point.y;
    values[2] = point.z;
}

bk_point bk_turned(const bk_transform *transform, bk_point direction);
bk_point bk_moved(const bk_transform *transform, bk_point point);

/** `inner`, and then `outer`. */
bk_transform bk_combined(const bk_transform *outer, const bk_transform *inner);

/** Scales, rolls about x, pitches about y, yaws about z, and moves. Angles are radians. */
bk_transform bk_posed(bk_point at, float yaw, float pitch, float roll, bk_point size);

/** A rotation that takes z to `direction`, with x kept level. */
bk_transform bk_pointing(bk_point direction);

void bk_store_matrix(float matrix[16], const bk_transform *transform);

/** A colour with its alpha multiplied. */
uint32_t bk_faded(uint32_t color, float opacity);

uint32_t bk_mixed(uint32_t from, uint32_t to, float amount);

#endif
