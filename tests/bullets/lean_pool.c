/* The shortcuts of lean_pool.c must leave a pool exactly as the general code does. A PC's runtime
 * leaves them out, so this test compiles that file for itself. */
#include "runtime/lean_pool.h"

#include "support.h"

enum { CAPACITY = 50, ROUNDS = 200, STEPS = 300 };

typedef struct twins {
    bk_pool lean, general;
    uint64_t seed;
    bool extreme;
    uint32_t touched, removed, dropped; /* to show that the test reaches each case */
} twins;

static int32_t next_value(twins *pools, int32_t low, int32_t high) {
    if (pools->extreme) return next_extreme(&pools->seed);
    return next_between(&pools->seed, BK_NUM(low), BK_NUM(high));
}

static void assert_alike(const twins *pools) {
    size_t size = sizeof(int32_t) * bk_pool_words(pools->lean.type);
    int32_t *lean = test_malloc(size);
    int32_t *general = test_malloc(size);
    uint32_t words = bk_pool_save(&pools->general, general);
    assert_int_equal(bk_pool_save(&pools->lean, lean), words);
    assert_memory_equal(lean, general, words * sizeof *lean);
    test_free(lean);
    test_free(general);
}

static void fire(twins *pools) {
    int32_t at[2];
    for (int i = 0; i < 2; i++) at[i] = next_value(pools, -20, 120);
    int32_t angle = (int32_t)next_word(&pools->seed);
    int32_t speed = next_value(pools, -3, 3);
    int32_t row = bk_pool_fire(&pools->general, at[0], at[1], angle, speed, 0);
    assert_int_equal(
        bk_lean_fire(pools->lean.words, pools->lean.type, at, angle, speed, pools->general.now),
        row);
    pools->dropped += row < 0;
}

static void touch(twins *pools, bool absorb) {
    int32_t circle[3];
    for (int i = 0; i < 3; i++) circle[i] = next_value(pools, -10, i < 2 ? 110 : 30);
    uint32_t count = bk_pool_touch(&pools->general, absorb ? BK_TOUCH_ABSORB : BK_TOUCH_COUNT,
                                   circle[0], circle[1], circle[2]);
    assert_int_equal(bk_lean_touch(pools->lean.words, pools->lean.type, absorb, circle), count);
    pools->touched += count;
}

static void step(twins *pools) {
    /* A field of 100 by 100, and its margin. */
    static const bk_bounds bounds = {BK_NUM(-16), BK_NUM(-16), BK_NUM(116), BK_NUM(116)};
    uint32_t rows = bk_pool_rows(&pools->general);
    if (rows > 0) bk_lean_step(pools->lean.words, pools->lean.type, &bounds);
    step_pool(&pools->general, &bounds);
    pools->removed += rows - bk_pool_rows(&pools->general);
    pools->lean.now = ++pools->general.now;
}

static void play(bool extreme) {
    twins pools = {.seed = 1, .extreme = extreme};
    for (int32_t round = 0; round < ROUNDS; round++) {
        const bk_bullet_type type = {.capacity = 1 + (uint32_t)round % CAPACITY,
                                     .flags = BK_BULLET_BOUNDED | BK_BULLET_PLAIN,
                                     .radius = BK_NUM(round % 7)};
        pools.lean = new_pool(&type, BK_KERNEL_SCALAR);
        pools.general = new_pool(&type, BK_KERNEL_SCALAR);
        for (int i = 0; i < STEPS; i++) {
            uint32_t choice = next_word(&pools.seed) % 100;
            if (choice < 50) {
                fire(&pools);
            } else if (choice < 70) {
                touch(&pools, choice < 55);
            } else if (choice < 99) {
                step(&pools);
            } else {
                bk_lean_clear(pools.lean.words, &type);
                bk_pool_clear(&pools.general);
            }
            assert_alike(&pools);
        }
        free(pools.lean.words);
        free(pools.general.words);
    }
    assert_true(pools.touched > 0 && pools.removed > 0 && pools.dropped > 0);
}

static void bullets_in_the_field(void **state) {
    (void)state;
    play(false);
}

static void bullets_at_the_limits_of_a_num(void **state) {
    (void)state;
    play(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bullets_in_the_field),
                                       cmocka_unit_test(bullets_at_the_limits_of_a_num)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
