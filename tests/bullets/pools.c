/* What a pool does, with the best kernel. kernels.c shows that the others do the same. */
#include "bullets/support.h"

enum { EVERY_COLUMN = BK_BULLET_STEERED | BK_BULLET_DRIFTS | BK_BULLET_OWNED | BK_BULLET_GRAZED };

static const bk_bounds field = {BK_NUM(-64), BK_NUM(-64), BK_NUM(544), BK_NUM(704)};

static bk_bullet_type type;
static bk_pool pool;

static void make_pool(bk_bullet_type of) {
    free(pool.words);
    type = of;
    if (type.capacity == 0) type.capacity = 20;
    pool = new_pool(&type, bk_best_kernel());
}

static void step(int frames) {
    for (int i = 0; i < frames; i++, pool.now++) step_pool(&pool, &field);
}

static uint32_t fire(int x, int y, int32_t angle, int speed) {
    return (uint32_t)bk_pool_fire(&pool, BK_NUM(x), BK_NUM(y), angle, BK_NUM(speed), 0);
}

static int32_t first(bk_bullet_value value) {
    return bk_pool_get(&pool, 0, value);
}

static uint32_t touch(bk_touch how, int x, int y, int radius) {
    return bk_pool_touch(&pool, how, BK_NUM(x), BK_NUM(y), BK_NUM(radius));
}

static void the_edge_is_inside(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.flags = BK_BULLET_BOUNDED});
    fire(540, 0, 0, 2);
    fire(0, -60, -BK_QUARTER_TURN, 2);
    step(2);
    assert_int_equal(bk_pool_count(&pool), 2);
    assert_int_equal(first(BK_BULLET_X), field.right);
    assert_int_equal(first(BK_BULLET_AGE), 2);
    step(1);
    assert_int_equal(bk_pool_rows(&pool), 0);
}

static void a_full_pool_drops_and_counts(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.capacity = 3});
    for (int i = 0; i < 5; i++) assert_int_equal((int32_t)fire(0, 0, 0, 1), i < 3 ? i : -1);
    bk_bullets view = bk_pool_view(&pool);
    assert_int_equal(view.count, 3);
    assert_int_equal(view.dropped, 2);
}

static void positions_never_wrap(void **state) {
    (void)state;
    for (int steered = 0; steered < 2; steered++) {
        make_pool((bk_bullet_type){.flags = BK_BULLET_STEERED});
        bk_pool_fire(&pool, BK_NUM(32000), 0, 0, INT32_MAX, 0);
        if (steered) bk_pool_change_by(&pool, 0, BK_BULLET_SPEED, INT32_MAX, INT32_MAX);
        step(10);
        assert_int_equal(first(BK_BULLET_X), INT32_MAX);
        assert_int_equal(first(BK_BULLET_SPEED), BK_NUM(8192));
    }
}

static void a_change_shows_next_frame_and_lands_exactly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        make_pool((bk_bullet_type){.flags = EVERY_COLUMN});
        bk_bullet_value value = (bk_bullet_value)(BK_BULLET_ANGLE + i % 4);
        fire(0, 0, 0, 1);
        int32_t from = first(value), to = next_between(&seed, -300000, 300000);
        int32_t frames = next_between(&seed, 1, i < 8 ? 70000 : 300);
        bk_pool_change_to(&pool, 0, value, to, frames);
        assert_int_equal(first(value), from);
        for (int64_t done = 1; done <= frames; done++) {
            step(1);
            if (done == 1) assert_int_equal(first(BK_BULLET_X), BK_ONE);
            assert_true(llabs(first(value) - from - (to - from) * done / frames) <= 2);
        }
        step(2);
        assert_int_equal(first(value), to);
        assert_int_equal(pool.words[BK_POOL_STEERED], 0);
    }
}

static void a_turn_goes_the_short_way_until_a_set_ends_it(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.flags = BK_BULLET_STEERED});
    fire(0, 0, 3 * BK_EIGHTH_TURN, 1);
    bk_pool_change_to(&pool, 0, BK_BULLET_ANGLE, -3 * BK_EIGHTH_TURN, 2);
    step(1);
    assert_int_equal(first(BK_BULLET_ANGLE), INT32_MIN);
    bk_pool_set(&pool, 0, BK_BULLET_ANGLE, 0);
    bk_pool_set(&pool, 0, BK_BULLET_X, 0);
    step(3);
    assert_int_equal(first(BK_BULLET_X), BK_NUM(3));
}

static void a_vanished_bullet_is_harmless_and_then_gone(void **state) {
    (void)state;
    static const int places[] = {0, 32767, -32768};
    for (int i = 0; i < 3; i++) {
        make_pool((bk_bullet_type){.flags = BK_BULLET_BOUNDED});
        fire(places[i], 0, 0, 0);
        assert_int_equal(touch(BK_TOUCH_ABSORB, places[i], 0, 1), 1);
        assert_int_equal(touch(BK_TOUCH_COUNT, places[i], 0, 1), 0);
        assert_int_equal(bk_pool_count(&pool), 0);
        assert_int_equal(bk_pool_next(&pool, 0), -1);
        assert_int_equal(first(BK_BULLET_X), BK_NUM(places[i]));
        step(1);
        assert_int_equal(bk_pool_rows(&pool), 0);
    }
}

static void circles_touch_when_they_overlap_and_graze_once(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.flags = BK_BULLET_GRAZED, .radius = BK_NUM(2)});
    fire(3, 4, 0, 0);
    assert_int_equal(touch(BK_TOUCH_COUNT, 0, 0, 3), 0);
    assert_int_equal(bk_pool_touch(&pool, BK_TOUCH_COUNT, 0, 0, BK_NUM(3) + 1), 1);
    assert_int_equal(touch(BK_TOUCH_GRAZE, 0, 0, 9), 1);
    assert_int_equal(touch(BK_TOUCH_GRAZE, 0, 0, 9), 0);
    fire(32767, 0, 0, 0);
    assert_int_equal(touch(BK_TOUCH_COUNT, -32767, 0, 9), 0);
}

static void a_laser_warns_then_harms_then_ends(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.flags = BK_BULLET_BOUNDED,
                               .radius = BK_NUM(5),
                               .length = BK_NUM(400),
                               .warn = 2,
                               .life = 4});
    fire(100, -100, BK_QUARTER_TURN, 0); /* it starts outside the field */
    step(1);
    assert_int_equal(touch(BK_TOUCH_COUNT, 100, 200, 1), 0);
    step(1);
    assert_int_equal(touch(BK_TOUCH_COUNT, 105, 200, 1), 1);
    assert_int_equal(touch(BK_TOUCH_COUNT, 106, 200, 1), 0);
    assert_int_equal(touch(BK_TOUCH_COUNT, 100, 305, 1), 1);
    assert_int_equal(touch(BK_TOUCH_COUNT, 105, 305, 1), 0);
    assert_int_equal(touch(BK_TOUCH_COUNT, 100, -107, 1), 0);
    step(1);
    assert_int_equal(bk_pool_count(&pool), 1);
    step(1);
    assert_int_equal(bk_pool_count(&pool), 0);
}

static void the_hash_ignores_rows_but_not_values(void **state) {
    (void)state;
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        make_pool((bk_bullet_type){0});
        fire(i == 1 ? 1 : 2, 0, 0, i == 0 ? 4 : 3);
        fire(i == 1 ? 2 : 1, 0, 0, i == 0 ? 3 : 4);
        hashes[i] = bk_pool_hash(&pool);
    }
    assert_true(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
}

static void a_kind_has_only_the_columns_it_needs(void **state) {
    (void)state;
    make_pool((bk_bullet_type){.capacity = 64});
    assert_int_equal(bk_pool_words(&type), 16 + 7 * 64);
    fire(0, 0, 0, 1);
    bk_pool_change_by(&pool, 0, BK_BULLET_SPEED, BK_ONE, 5);
    bk_pool_set(&pool, 0, BK_BULLET_DRIFT_Y, BK_ONE);
    bk_pool_set(&pool, UINT32_MAX, BK_BULLET_X, BK_ONE);
    step(2);
    assert_int_equal(first(BK_BULLET_X), BK_NUM(2));
    assert_int_equal(first(BK_BULLET_Y), 0);
    assert_int_equal(bk_pool_get(&pool, 1, BK_BULLET_X), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edge_is_inside),
        cmocka_unit_test(a_full_pool_drops_and_counts),
        cmocka_unit_test(positions_never_wrap),
        cmocka_unit_test(a_change_shows_next_frame_and_lands_exactly),
        cmocka_unit_test(a_turn_goes_the_short_way_until_a_set_ends_it),
        cmocka_unit_test(a_vanished_bullet_is_harmless_and_then_gone),
        cmocka_unit_test(circles_touch_when_they_overlap_and_graze_once),
        cmocka_unit_test(a_laser_warns_then_harms_then_ends),
        cmocka_unit_test(the_hash_ignores_rows_but_not_values),
        cmocka_unit_test(a_kind_has_only_the_columns_it_needs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
