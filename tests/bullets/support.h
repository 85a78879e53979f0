/* cmocka, seeded numbers, and pools in memory that starts as junk. */
#ifndef BK_TESTS_BULLETS_SUPPORT_H
#define BK_TESTS_BULLETS_SUPPORT_H

#include "runtime/coast.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static inline void step_pool(const bk_pool *pool, const bk_bounds *bounds) {
    bk_pool_step(pool, bounds,
                 bk_can_coast(pool->kernel, bounds)
                     ? bk_coast(pool->words, pool->type, pool->kernel, bounds)
                     : bk_pool_rows(pool));
}

/* The linear congruential generator of Knuth's MMIX. */
static inline uint32_t next_word(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

static inline int32_t next_between(uint64_t *seed, int32_t low, int32_t high) {
    return low + (int32_t)(next_word(seed) % (uint32_t)(high - low + 1));
}

/* Of any size, and often at a limit. */
static inline int32_t next_extreme(uint64_t *seed) {
    static const int32_t limits[] = {0, 1, -1, INT32_MAX, INT32_MIN, 1 << 29, 1 << 30, -(1 << 30)};
    int32_t value = (int32_t)next_word(seed);
    uint32_t choice = next_word(seed) % 40;
    return choice < 8 ? limits[choice] : value >> (choice < 16 ? 0 : choice - 16);
}

/* Free its words afterwards. */
static inline bk_pool new_pool(const bk_bullet_type *type, bk_kernel kernel) {
    size_t size = sizeof(int32_t) * bk_pool_words(type);
    bk_pool pool = {.words = malloc(size), .type = type, .kernel = kernel};
    if (!pool.words) abort();
    memset(pool.words, 0x5A + (int)kernel, size);
    bk_pool_init(&pool);
    return pool;
}

#endif
