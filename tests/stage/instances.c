/* With BK_STAGE_INSTANCES, a list has the same shapes in the same order, in fewer items. */
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_same_shape(const bk_item *wanted, const bk_item *item, const float origin[2]) {
    const bk_shape_item *a = &wanted->as.shape, *b = &item->as.shapes.shape;
    assert_int_equal(wanted->kind, BK_ITEM_SHAPE);
    assert_int_equal(wanted->color, item->color);
    assert_int_equal(wanted->layer, item->layer);
    assert_true(a->corner == b->corner && a->glow == b->glow && a->outline == b->outline &&
                a->core == b->core);
    for (int i = 0; i < 2; i++) {
        assert_float_equal(a->place.origin[i], origin[i], 0.01);
        assert_float_equal(a->place.x_axis[i], b->place.x_axis[i], 0.01);
        assert_float_equal(a->place.y_axis[i], b->place.y_axis[i], 0.01);
        assert_float_equal(a->half_size[i], b->half_size[i], 0);
    }
}

/* Returns the most instances in one item. */
static uint32_t compare_lists(const char *bullet, const char *camera) {
    char script[600];
    snprintf(
        script, sizeof script,
        "use draw\nbullet Dot { %s }\ndraw { %s }\n"
        "act main { for i in 0..<50 { fire Dot(at: vec2(200, 300), angle: i * 7deg, speed: 9) }\n"
        "wait 2; fire Dot(at: vec2(9, 9)); wait forever }",
        bullet, camera);
    open_script(script);
    const bk_draw_list *list = draw_frame(3);
    uint32_t count = list->item_count, at = 0, most = 0;
    bk_item *plain = memcpy(malloc(count * sizeof *plain), list->items, count * sizeof *plain);
    assert_int_equal(list->origin_count, 0);
    list = draw_now(BK_STAGE_INSTANCES);
    for (const bk_item *item = list->items; item < list->items + list->item_count; item++) {
        uint32_t copies = item->kind == BK_ITEM_SHAPES ? item->as.shapes.count : 1;
        assert_true(at + copies <= count);
        for (uint32_t i = 0; i < copies && item->kind == BK_ITEM_SHAPES; i++)
            assert_same_shape(&plain[at + i], item, list->origins[item->as.shapes.first + i]);
        if (item->kind != BK_ITEM_SHAPES) assert_int_equal(plain[at].kind, item->kind);
        if (copies > most) most = copies;
        at += copies;
    }
    assert_int_equal(at, count);
    free(plain);
    return most;
}

static void bullets_are_one_item(void **state) {
    (void)state;
    assert_int_equal(compare_lists("radius: 3", ""), 51);
    assert_int_equal(compare_lists("radius: 3", "camera_2d(vec2(100, 200), zoom: 1.5)"), 51);
    assert_int_equal(compare_lists("draw { circle(pos, 3, #ff8000) }", ""), 51);
    assert_int_equal(compare_lists("color: #ff8000", ""), 51);
    assert_int_equal(compare_lists("drag: 0.1", "camera_2d(vec2(100, 200), zoom: 1.5)"), 51);
}

static void bullets_that_look_different_stay_apart(void **state) {
    (void)state;
    assert_int_equal(compare_lists("warn: 3", ""), 50);
    assert_true(compare_lists("length: 40", "") < 50);
    assert_int_equal(compare_lists("warn: 3, drag: 0.1", ""), 50);
    assert_int_equal(compare_lists("color: angle < 0deg ? #ff0000 : #00ff00", ""), 26);
    assert_true(compare_lists("length: 40, drag: 0.1", "") < 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(bullets_are_one_item, close_script),
        cmocka_unit_test_teardown(bullets_that_look_different_stay_apart, close_script)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
