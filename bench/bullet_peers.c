#include "bullet_peers.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__AVX512DQ__)
#include <immintrin.h>
#define LANES 16
#define ANY(v) (_mm512_movepi32_mask((__m512i)(v)) != 0)
#elif defined(__AVX__)
#include <immintrin.h>
#define LANES 8
#define ANY(v) (_mm256_movemask_ps((__m256)(v)) != 0)
#else
#define LANES 4
#define ANY(v) (((v)[0] | (v)[1] | (v)[2] | (v)[3]) != 0)
#endif

typedef float floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t masks __attribute__((vector_size(4 * LANES)));

static bool is_outside(float x, float y) {
    return x < -64 || x > 544 || y < -64 || y > 704;
}

static bool is_near(float dx, float dy) {
    return dx * dx + dy * dy < 25;
}

size_t bk_step_structs(bk_plain_bullet *bullets, size_t *count, float player_x, float player_y) {
    size_t hits = 0;
    size_t live = *count;
    for (size_t i = 0; i < live;) {
        bk_plain_bullet *bullet = &bullets[i];
        bullet->x += bullet->vx;
        bullet->y += bullet->vy;
        if (is_outside(bullet->x, bullet->y)) {
            *bullet = bullets[--live];
            continue;
        }
        hits += is_near(bullet->x - player_x, bullet->y - player_y);
        i++;
    }
    *count = live;
    return hits;
}

size_t bk_step_turning(bk_turning_bullet *bullets, size_t *count, float player_x, float player_y) {
    size_t hits = 0;
    size_t live = *count;
    for (size_t i = 0; i < live;) {
        bk_turning_bullet *bullet = &bullets[i];
        bullet->x += bullet->speed * cosf(bullet->angle);
        bullet->y += bullet->speed * sinf(bullet->angle);
        bullet->angle += bullet->spin;
        bullet->speed += bullet->accel;
        if (is_outside(bullet->x, bullet->y)) {
            *bullet = bullets[--live];
            continue;
        }
        hits += is_near(bullet->x - player_x, bullet->y - player_y);
        i++;
    }
    *count = live;
    return hits;
}

static void remove_if_outside(bk_bullet_columns b, size_t i, size_t *live) {
    if (!is_outside(b.x[i], b.y[i])) return;
    size_t last = --*live;
    b.x[i] = b.x[last];
    b.y[i] = b.y[last];
    b.vx[i] = b.vx[last];
    b.vy[i] = b.vy[last];
}

size_t bk_step_columns(const bk_bullet_columns *bullets, size_t *count, float player_x,
                       float player_y) {
    const bk_bullet_columns b = *bullets;
    size_t hits = 0;
    size_t live = *count;
    size_t i = live;
    while (i % LANES != 0) {
        i--;
        b.x[i] += b.vx[i];
        b.y[i] += b.vy[i];
        hits += is_near(b.x[i] - player_x, b.y[i] - player_y);
        remove_if_outside(b, i, &live);
    }
    masks lane_hits = {0};
    while (i > 0) {
        i -= LANES;
        floats x = *(floats *)(b.x + i) += *(floats *)(b.vx + i);
        floats y = *(floats *)(b.y + i) += *(floats *)(b.vy + i);
        lane_hits -= (x - player_x) * (x - player_x) + (y - player_y) * (y - player_y) < 25;
        masks outside = (x < -64) | (x > 544) | (y < -64) | (y > 704);
        if (__builtin_expect(!ANY(outside), 1)) continue;
        for (size_t lane = LANES; lane-- > 0;) remove_if_outside(b, i + lane, &live);
    }
    for (int lane = 0; lane < LANES; lane++) hits += (size_t)lane_hits[lane];
    *count = live;
    return hits;
}

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* A block is moved with no branches, and only searched if some bullet of it has left. */
enum { BLOCK = 64 };

static bool has_left(float x, float y) {
    return (x < -64) | (x > 544) | (y < -64) | (y > 704);
}

size_t bk_step_arrays(const bk_bullet_columns *bullets, size_t *count, float player_x,
                      float player_y) {
    const bk_bullet_columns b = *bullets;
    size_t hits = 0;
    for (size_t end = *count, first = 0; end > 0; end = first) {
        int gone = 0, near = 0;
        first = (end - 1) / BLOCK * BLOCK;
        INDEPENDENT
        for (size_t i = first; i < end; i++) {
            float x = b.x[i] += b.vx[i], y = b.y[i] += b.vy[i];
            gone += has_left(x, y);
            near += is_near(x - player_x, y - player_y);
        }
        hits += (size_t)near;
        for (size_t i = end; gone && i-- > first;) remove_if_outside(b, i, count);
    }
    return hits;
}

size_t bk_step_rotating(const bk_rotating_bullets *bullets, size_t *count, float player_x,
                        float player_y) {
    const bk_rotating_bullets r = *bullets;
    const bk_bullet_columns b = r.columns;
    float *const columns[] = {b.x, b.y, b.vx, b.vy, r.speed, r.accel, r.spin_cos, r.spin_sin};
    size_t hits = 0;
    for (size_t end = *count, first = 0; end > 0; end = first) {
        int gone = 0, near = 0;
        first = (end - 1) / BLOCK * BLOCK;
        INDEPENDENT
        for (size_t i = first; i < end; i++) {
            float across = b.vx[i], down = b.vy[i];
            float x = b.x[i] += r.speed[i] * across, y = b.y[i] += r.speed[i] * down;
            b.vx[i] = across * r.spin_cos[i] - down * r.spin_sin[i];
            b.vy[i] = across * r.spin_sin[i] + down * r.spin_cos[i];
            r.speed[i] += r.accel[i];
            gone += has_left(x, y);
            near += is_near(x - player_x, y - player_y);
        }
        hits += (size_t)near;
        for (size_t i = end; gone && i-- > first;) {
            if (!is_outside(b.x[i], b.y[i])) continue;
            --*count;
            for (size_t k = 0; k < sizeof columns / sizeof *columns; k++)
                columns[k][i] = columns[k][*count];
        }
    }
    return hits;
}
