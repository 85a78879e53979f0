/* Picking a bullet, trails, the loop, the seed and sliders. */
#include "rig.h"

static const char *const pattern = "use shots\n"
                                   "bullet Dot {}\n"
                                   "var luck = random(0, 1000000)\n"
                                   "act main {\n"
                                   "  pos = vec2(100, 100)\n"
                                   "  fire Dot(angle: 180deg, speed: 20)\n"
                                   "  fire Dot(angle: 0deg)\n"
                                   "  fire_ring(Dot, 1, 90deg, 2)\n"
                                   "  wait forever\n"
                                   "}\n";

static void pick(test_rig *rig, int x, int y) {
    const int32_t at[2] = {BK_NUM(x), BK_NUM(y)};
    bk_problem problem;
    assert_true(bk_probe_pick(&rig->viewer.deck.probe, rig->session, at, BK_NUM(3), &problem));
}

static void a_click_finds_the_line_that_fired_and_follows_the_bullet(void **state) {
    test_rig *rig = *state;
    bk_probe *probe = &rig->viewer.deck.probe;
    rig_open_text(rig, pattern);
    rig_play(rig, 30);
    pick(rig, 130, 101);
    assert_true(probe->found);
    assert_int_equal(bk_probe_origin(probe).line, 7);
    pick(rig, 100, 165);
    assert_int_equal(bk_probe_origin(probe).line, 8);
    assert_false(probe->program->sources.files[bk_probe_origin(probe).file].standard);

    /* The first bullet is still there on frame 5, so the rows differ. */
    const uint32_t frames[] = {5, 60};
    for (int i = 0; i < 2; i++) {
        bk_transport_seek(&rig->viewer.deck.transport, frames[i]);
        bk_probe_update(probe, rig->session, true);
        assert_true(probe->found);
        assert_int_equal(probe->mark_count, 1);
        assert_int_equal(probe->marks[0].y, 100 + 2 * frames[i]);
    }
    pick(rig, 400, 400);
    assert_false(probe->found);
}

static void trails_show_the_past_even_after_a_seek(void **state) {
    test_rig *rig = *state;
    bk_probe *probe = &rig->viewer.deck.probe;
    rig_open_text(rig, pattern);
    rig_tap(rig, SDL_SCANCODE_T);
    bk_transport_seek(&rig->viewer.deck.transport, 100);
    uint64_t hash = bk_hash(&rig->session->fight);
    bk_probe_update(probe, rig->session, true);
    assert_int_equal(probe->mark_count, 2 * (BK_TRAIL_FRAMES - 1));
    assert_int_equal(probe->marks[0].x + probe->marks[1].x, 100 + 199);
    assert_true(bk_hash(&rig->session->fight) == hash);
    rig_tap(rig, SDL_SCANCODE_T);
    bk_probe_update(probe, rig->session, true);
    assert_int_equal(probe->mark_count, 0);
}

static void a_range_loops_until_it_is_cleared(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, pattern);
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_LEFTBRACKET);
    rig_play(rig, 20);
    rig_tap(rig, SDL_SCANCODE_RIGHTBRACKET);
    rig_play(rig, 45);
    assert_int_equal(rig->session->frame, 15);
    rig_tap(rig, SDL_SCANCODE_BACKSLASH);
    rig_play(rig, 45);
    assert_int_equal(rig->session->frame, 60);
}

static void a_seed_shows_the_same_frame_of_another_fight(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, pattern);
    rig_play(rig, 70);
    int32_t luck = rig_word(rig, "luck", 0);
    SDL_strlcpy(rig->viewer.typed, "seed=41", sizeof rig->viewer.typed);
    bk_viewer_do(&rig->viewer, BK_DO_SEED);
    assert_int_not_equal(rig_word(rig, "luck", 0), luck);
    assert_true(bk_hash(&rig->session->fight) ==
                headless_hash(rig->program, (bk_session_def){.seed = 41}, 70));
    SDL_strlcpy(rig->viewer.typed, "seed=-1", sizeof rig->viewer.typed);
    bk_viewer_do(&rig->viewer, BK_DO_SEED);
    assert_int_equal(rig->session->replay.seed, 41);
}

static void a_slider_suits_its_value(void **state) {
    (void)state;
    const bk_type num = {.kind = BK_TYPE_NUM, .low = INT32_MIN, .high = INT32_MAX};
    const bk_type ranged = {.kind = BK_TYPE_INT, .low = 3, .high = 16};
    const bk_type angle = {.kind = BK_TYPE_ANGLE};
    bk_slider slider = {0};
    bk_fit_slider(&slider, &num, BK_NUM(0.02));
    assert_float_equal(slider.high, 0.05, 1e-6);
    assert_float_equal(slider.step, 0.0005, 1e-9);
    bk_fit_slider(&slider, &num, BK_NUM(200));
    assert_int_equal(bk_slider_value(&slider, &num, 0.503), BK_NUM(250));
    assert_int_equal(bk_slider_nudged(&slider, &num, BK_NUM(200), -1), BK_NUM(195));
    bk_fit_slider(&slider, &num, BK_NUM(10));
    assert_float_equal(slider.high, 500, 1e-6);

    slider = (bk_slider){0};
    bk_fit_slider(&slider, &ranged, 10);
    assert_int_equal(bk_slider_value(&slider, &ranged, -1), 3);
    assert_int_equal(bk_slider_nudged(&slider, &ranged, 16, 1), 16);
    slider = (bk_slider){0};
    bk_fit_slider(&slider, &angle, 1 << 30);
    assert_int_equal(bk_slider_value(&slider, &angle, 0.625), 1 << 29);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_click_finds_the_line_that_fired_and_follows_the_bullet),
        RIG_TEST(trails_show_the_past_even_after_a_seek),
        RIG_TEST(a_range_loops_until_it_is_cleared),
        RIG_TEST(a_seed_shows_the_same_frame_of_another_fight),
        cmocka_unit_test(a_slider_suits_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
