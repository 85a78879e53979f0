#include "stage/maths.h"

bk_point bk_turned(const bk_transform *transform, bk_point direction) {
    bk_point flat =
        bk_plus(bk_times(transform->x, direction.x), bk_times(transform->y, direction.y));
    return bk_plus(flat, bk_times(transform->z, direction.z));
}

bk_point bk_moved(const bk_transform *transform, bk_point point) {
    return bk_plus(bk_turned(transform, point), transform->origin);
}

bk_transform bk_combined(const bk_transform *outer, const bk_transform *inner) {
    return (bk_transform){bk_turned(outer, inner->x), bk_turned(outer, inner->y),
                          bk_turned(outer, inner->z), bk_moved(outer, inner->origin)};
}

bk_transform bk_posed(bk_point at, float yaw, float pitch, float roll, bk_point size) {
    bk_point level = {cosf(yaw), sinf(yaw), 0};
    bk_point left = {-level.y, level.x, 0};
    bk_point ahead = bk_plus(bk_times(level, cosf(pitch)), (bk_point){0, 0, -sinf(pitch)});
    bk_point up = bk_across(ahead, left);
    bk_point y = bk_plus(bk_times(left, cosf(roll)), bk_times(up, sinf(roll)));
    return (bk_transform){bk_times(ahead, size.x), bk_times(y, size.y),
                          bk_times(bk_across(ahead, y), size.z), at};
}

bk_transform bk_pointing(bk_point direction) {
    const bk_point up = {0, 0, 1};
    bk_point z = bk_unit(direction, up);
    bk_point x = bk_unit(bk_across(up, z), (bk_point){0, 1, 0});
    return (bk_transform){x, bk_across(z, x), z, {0, 0, 0}};
}

void bk_store_matrix(float matrix[16], const bk_transform *transform) {
    bk_store_point(matrix, transform->x);
    bk_store_point(matrix + 4, transform->y);
    bk_store_point(matrix + 8, transform->z);
    bk_store_point(matrix + 12, transform->origin);
    matrix[3] = matrix[7] = matrix[11] = 0;
    matrix[15] = 1;
}

uint32_t bk_faded(uint32_t color, float opacity) {
    return (color & ~0xFFU) | (uint32_t)lroundf((float)(color & 0xFFU) * bk_fraction(opacity));
}

uint32_t bk_mixed(uint32_t from, uint32_t to, float amount) {
    uint32_t mixed = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        float a = (float)(from >> shift & 0xFFU);
        float b = (float)(to >> shift & 0xFFU);
        mixed |= (uint32_t)lroundf(a + (b - a) * bk_fraction(amount)) << shift;
    }
    return mixed;
}
