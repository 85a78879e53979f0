#include "bullets/support.h"

#include <math.h>

static const double radians_per_unit = 3.14159265358979323846 / 2147483648.0;

static void sine_is_within_one_unit(void **state) {
    (void)state;
    for (int64_t angle = INT32_MIN; angle <= INT32_MAX; angle += 4099) {
        double radians = (double)angle * radians_per_unit;
        assert_true(fabs(bk_sin((int32_t)angle) - BK_ONE * sin(radians)) < 1);
        assert_true(fabs(bk_cos((int32_t)angle) - BK_ONE * cos(radians)) < 1);
        assert_int_equal(bk_sin(bk_wrap_sub(0, (int32_t)angle)), -bk_sin((int32_t)angle));
    }
}

static void eighth_turns_are_exact(void **state) {
    (void)state;
    static const int32_t sines[] = {0, 46341, 65536, 46341, 0, -46341, -65536, -46341, 0, 46341};
    for (uint32_t i = 0; i < 8; i++) {
        int32_t angle = (int32_t)(i << 29);
        assert_int_equal(bk_sin(angle), sines[i]);
        assert_int_equal(bk_cos(angle), sines[i + 2]);
        assert_int_equal(bk_direction(sines[i + 2], sines[i]), angle);
    }
    assert_int_equal(bk_direction(0, 0), 0);
    assert_int_equal(bk_direction(INT32_MIN, INT32_MIN), -3 * BK_EIGHTH_TURN);
}

static void direction_follows_atan2(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        int32_t x = next_extreme(&seed), y = next_extreme(&seed);
        double error = bk_direction(x, y) - atan2(y, x) / radians_per_unit;
        assert_true(fabs(remainder(error, 4294967296.0)) < 128);
    }
}

static void polar_scales_the_unit_vector(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 200000; i++) {
        int32_t angle = next_extreme(&seed), length = next_extreme(&seed), vector[2];
        double held = fmax(length, -INT32_MAX);
        bk_polar(angle, length, vector);
        assert_int_equal(vector[0], llround(held * bk_cos(angle) / BK_ONE));
        assert_int_equal(vector[1], llround(held * bk_sin(angle) / BK_ONE));
    }
}

static void roots_round_to_nearest(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 100000; i++) {
        int32_t x = next_extreme(&seed), y = next_extreme(&seed), z = next_extreme(&seed);
        double length = sqrt((double)x * x + (double)y * y + (double)z * z);
        assert_true(fabs(bk_length(x, y, z) - fmin(length, INT32_MAX)) <= 0.50001);
        assert_int_equal(bk_num_sqrt(x), x < 0 ? 0 : llround(256 * sqrt(x)));
    }
}

static void shorter_is_strict(void **state) {
    (void)state;
    assert_false(bk_shorter(3 << 28, -(4 << 28), 0, 5 << 28));
    assert_true(bk_shorter(3 << 28, -(4 << 28), 0, (5 << 28) + 1));
    assert_false(bk_shorter(2, 3, 6, 7));
    assert_true(bk_shorter(2, 3, 6, 8));
    assert_false(bk_shorter(INT32_MIN, INT32_MIN, INT32_MIN, INT32_MAX));
    assert_false(bk_shorter(0, 0, 0, 0));
    assert_false(bk_shorter(0, 0, 0, -5));
}

static void division_truncates_and_saturates(void **state) {
    (void)state;
    /* 65536 * 2 / 3 is 43690.67, and division rounds toward 0. */
    assert_int_equal(bk_num_div(BK_NUM(2), BK_NUM(3)), 43690);
    assert_int_equal(bk_num_div(BK_NUM(-2), BK_NUM(3)), -43690);
    assert_int_equal(bk_num_div(INT32_MIN, -1), INT32_MAX);
    assert_int_equal(bk_num_div(BK_NUM(-1), 1), INT32_MIN);
    assert_int_equal(bk_mul_div(2000000000, 3, -7), -857142857);
    assert_int_equal(bk_mul_div(INT32_MIN, INT32_MIN, -1), INT32_MIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sine_is_within_one_unit),
                                       cmocka_unit_test(eighth_turns_are_exact),
                                       cmocka_unit_test(direction_follows_atan2),
                                       cmocka_unit_test(polar_scales_the_unit_vector),
                                       cmocka_unit_test(roots_round_to_nearest),
                                       cmocka_unit_test(shorter_is_strict),
                                       cmocka_unit_test(division_truncates_and_saturates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
