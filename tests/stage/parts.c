/* The parts in std/stage, seen through the draw list. */
#include "stage/scene.h"

#include <math.h>
#include <stdio.h>

enum { FADE = 2, EFFECTS = 20, BLUR = 200, HUD = 220, FLASH = 240, CINEMA = 241 };

static void open_stage(const char *text) {
    char script[2048];
    snprintf(script, sizeof script, "use stage\ndraw { canvas(vec2(512, 384)) }\n%s", text);
    open_script(script);
}

static long alpha_of(uint32_t color) {
    return lroundf((float)(color & 0xFFU) * 128 / 255);
}

static long sheet_alpha(uint32_t frame, int32_t layer) {
    const bk_draw_list *list = draw_frame(frame);
    const bk_item *sheet = find_item(list, BK_ITEM_TRIANGLES, layer, 0);
    return sheet ? alpha_of(list->vertices[sheet->as.triangles.first].color) : 0;
}

static void assert_point(const float point[3], float x, float y, float z) {
    assert_float_equal(point[0], x, 0.1);
    assert_float_equal(point[1], y, 0.1);
    assert_float_equal(point[2], z, 0.1);
}

static void a_flash_dies_away(void **state) {
    (void)state;
    open_stage("act main { flash_screen(15) }");
    assert_int_equal(draw_frame(0)->vertices[0].color, 0xFFFFE0FF);
    assert_int_equal(sheet_alpha(0, FLASH), 128);
    assert_int_equal(sheet_alpha(1, FLASH), 120);
    assert_int_equal(sheet_alpha(2, FLASH), 111);
    assert_int_equal(sheet_alpha(14, FLASH), 9);
    assert_int_equal(sheet_alpha(15, FLASH), 0);
}

static void a_fifth_flash_is_dropped(void **state) {
    (void)state;
    open_stage("act main { repeat 5 { flash_screen(15) } }");
    assert_int_equal(draw_frame(0)->vertex_count, 4 * 6);
}

static void the_scenery_fades_holds_and_comes_back(void **state) {
    (void)state;
    open_stage("act main { fade_scenery(true); wait 100; fade_scenery(false) }");
    static const int expected[][2] = {{0, 0},     {1, 6},    {2, 13},  {15, 100}, {99, 100},
                                      {100, 100}, {101, 94}, {114, 7}, {115, 0}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_int_equal(sheet_alpha((uint32_t)expected[i][0], FADE), expected[i][1]);
}

/* The top bar's top edge; the bottom bar must mirror it. */
static float bar_top(uint32_t frame) {
    const bk_draw_list *list = draw_frame(frame);
    const bk_item *top = find_item(list, BK_ITEM_SHAPE, CINEMA, 0);
    const bk_item *bottom = find_item(list, BK_ITEM_SHAPE, CINEMA, 1);
    if (!top || !bottom) return -30;
    assert_float_equal(top->as.shape.half_size[1], 15, 0.001);
    assert_float_equal(top->as.shape.place.origin[1] + bottom->as.shape.place.origin[1], 384, 0.01);
    return top->as.shape.place.origin[1] - 15;
}

static long title_fifteenths(uint32_t frame) {
    const bk_item *title = find_item(draw_frame(frame), BK_ITEM_TEXT, CINEMA, 0);
    return title ? lroundf((float)(title->color & 0xFFU) / 17) : 0;
}

static void the_bars_slide_and_then_the_title_fades_in(void **state) {
    (void)state;
    open_stage("act main { show_cinema(\"Doom\"); wait 5; show_cinema(); wait 35; hide_cinema() }");
    static const float slide[] = {20, 13.33F, 8.89F, 5.93F, 3.95F, 2.63F, 1.76F, 1.17F, 0, 0};
    assert_float_equal(bar_top(1), -30, 0.01);
    for (uint32_t i = 0; i < 10; i++) assert_float_equal(bar_top(2 + i), -slide[i], 0.01);
    assert_int_equal(title_fifteenths(12), 0);
    assert_int_equal(title_fifteenths(13), 1);
    assert_int_equal(title_fifteenths(26), 14);
    assert_int_equal(title_fifteenths(27), 15);
    assert_float_equal(bar_top(41), 0, 0.01);
    for (uint32_t i = 0; i < 10; i++) {
        assert_float_equal(bar_top(42 + i), slide[i] - 30, 0.01);
        assert_int_equal(title_fifteenths(42 + i), 15 - i);
    }
    assert_int_equal(title_fifteenths(53), 0);
}

static void a_reversal_keeps_the_slide(void **state) {
    (void)state;
    open_stage("act main { show_cinema(); wait 3; hide_cinema() }");
    assert_float_equal(bar_top(3), -13.33, 0.01);
    assert_float_equal(bar_top(4), -13.33, 0.01);
    assert_float_equal(bar_top(5), 8.89 - 30, 0.01);
}

/* A ribbon 100 high that gains a row on each of its first 30 frames. */
static void open_ribbon(int columns, const char *more) {
    char script[1024];
    snprintf(script, sizeof script,
             "cosmetic actor Trail extends Ribbon {\n"
             "  columns: %d\n"
             "  fn feed {\n"
             "    let x = now() * 10\n"
             "    if now() < 30 { add_row(vec3(x, 0, 100), vec3(x, 50, 100), vec3(x, 99, 100)) }\n"
             "  }\n"
             "}\n"
             "draw { camera_3d(vec3(150, -800, 600), vec3(150, 0, 100)) }\n%s",
             columns, more);
    open_stage(script);
}

static void a_ribbon_fades_from_its_head(void **state) {
    (void)state;
    open_ribbon(2, "");
    assert_int_equal(draw_frame(14)->vertex_count, 0);
    const bk_draw_list *list = draw_frame(15);
    static const long alphas[] = {48, 48, 38, 28, 19, 9, 0};
    assert_int_equal(list->vertex_count, 6 * 6);
    for (size_t row = 0; row < 6; row++) {
        assert_int_equal(alpha_of(list->vertices[row * 6].color), alphas[row]);
        assert_int_equal(alpha_of(list->vertices[row * 6 + 5].color), alphas[row + 1]);
        assert_float_equal(list->vertices[row * 6].at[0], 150 - 10 * (float)row, 0.01);
    }
    assert_int_equal(list->items[0].depth, BK_DEPTH_TESTED);
    assert_int_equal(list->items[0].blend, BK_BLEND_NORMAL);
    assert_int_equal(draw_frame(34)->vertex_count, 6);
    assert_int_equal(draw_frame(35)->vertex_count, 0);
}

static void ribbons_sort_by_their_height(void **state) {
    (void)state;
    static const char probe[] = "draw { label(\"{}\", vec2(0, 0), round(Trail.sort_key() * 10)) }";
    open_ribbon(2, probe);
    assert_string_equal(draw_frame(20)->strings, "1000");
    open_ribbon(3, probe);
    assert_string_equal(draw_frame(20)->strings, "750");
    assert_int_equal(draw_frame(20)->vertex_count, 2 * 6 * 6);
}

static void a_cleared_ribbon_is_gone_and_a_full_one_drops_its_oldest(void **state) {
    (void)state;
    open_ribbon(2, "cosmetic fn wipe { Trail.clear_rows() }\n"
                   "cosmetic fn flood {\n"
                   "  for i in 0..<40 { Trail.add_row(vec3(i, 0, 0), vec3(i, 9, 0)) }\n"
                   "}\n"
                   "act main { wait 31; wipe(); wait 1; flood() }");
    assert_int_equal(draw_frame(31)->vertex_count, 0);
    const bk_draw_list *list = draw_frame(32);
    assert_int_equal(list->vertex_count, 15 * 6);
    assert_float_equal(list->vertices[15 * 6 - 1].at[0], 24, 0.01);
    assert_int_equal(draw_frame(40)->vertex_count, 0);
}

static void the_camera_follows_shakes_and_watches_a_death(void **state) {
    (void)state;
    open_stage("act main {\n"
               "  start_boss_camera(height: 200, distance: 1000)\n"
               "  aim_camera(vec3(0, 0, 0), vec3(0, -500, 0))\n"
               "  wait 1; quake_camera(vec3(-32.6, -15.1, 21.6))\n"
               "  wait 2; start_death_camera(vec3(0, -500, 0), 90deg)\n"
               "  wait 1; quake_camera(vec3(9, 9, 9))\n"
               "  wait 1; start_field_camera()\n"
               "}");
    assert_point(draw_frame(0)->environment.eye, 0, 1000, 200);
    assert_point(draw_frame(0)->environment.target, 0, 0, 200);
    assert_point(draw_frame(1)->environment.eye, -32.6F, 984.9F, 221.6F);
    assert_point(draw_frame(1)->environment.target, -32.6F, -15.1F, 221.6F);
    assert_point(draw_frame(2)->environment.eye, 0, 1000, 200);
    assert_point(draw_frame(4)->environment.eye, 0, 1500, 2000);
    assert_point(draw_frame(4)->environment.target, 0, -500, 0);
    assert_point(draw_frame(5)->environment.eye, 0, 1000, 200);
}

static void the_camera_snaps_once_and_then_turns(void **state) {
    (void)state;
    open_stage("act main {\n"
               "  start_boss_camera()\n"
               "  aim_camera(vec3(0, 0, 0), vec3(500, 0, 0))\n"
               "  wait 1; aim_camera(vec3(0, 0, 0), vec3(0, 500, 0))\n"
               "}");
    assert_point(draw_frame(0)->environment.eye, -1000, 0, 200);
    assert_point(draw_frame(1)->environment.eye, -999.5F, -30.7F, 200);
    assert_point(draw_frame(40)->environment.eye, 0, -1000, 200);
}

static void the_stick_zooms_the_camera(void **state) {
    (void)state;
    bk_fight *fight = open_script("use stage\nact main { start_boss_camera() }");
    assert_point(draw_frame(0)->environment.eye, 0, 1000, 200);
    const int32_t pulled_back[2] = {0, BK_NUM(1)};
    assert_int_equal(bk_set(fight, 0, bk_find(fight, BK_VARIABLE, "look"), pulled_back, 2), BK_OK);
    assert_point(draw_frame(1)->environment.eye, 0, 1089.2F, 200);
    assert_point(draw_frame(30)->environment.eye, 0, 2000, 200);
}

static void parts_answer_an_actor_that_is_there_from_the_start(void **state) {
    (void)state;
    open_stage("actor Golem { init { start_boss_camera(height: 70); show_cinema() } }");
    assert_point(draw_frame(0)->environment.eye, 0, 1000, 70);
    assert_float_equal(bar_top(20), 0, 0.01);
}

static void an_after_image_lasts_19_frames(void **state) {
    (void)state;
    open_stage("cosmetic actor Ghost extends AfterImage {\n"
               "  capacity: 2\n"
               "  fn draw_pose { model(\"@box\", color: #102030) }\n"
               "}\n"
               "act main { repeat 3 { spawn Ghost(pos: vec2(5, 6)) } }");
    const bk_draw_list *list = draw_frame(0);
    assert_int_equal(count_items(list, BK_ITEM_MODEL, EFFECTS), 2);
    assert_int_equal(list->items[0].color & 0xFFU, 242);
    assert_int_equal(list->items[0].as.model.tint, 0xFFFFFFFF);
    assert_point(list->items[0].as.model.matrix + 12, 5, 6, 0);
    assert_int_equal(draw_frame(18)->items[0].color & 0xFFU, 13);
    assert_int_equal(draw_frame(19)->item_count, 0);
}

static void a_pulsing_blur_repeats_every_60_frames(void **state) {
    (void)state;
    /* Its defaults: an alpha of 72, a scale of 1.01, and a turn of 0.1deg or 0.001745 radians. */
    open_stage("act main { pulse_blur() }");
    assert_int_equal(alpha_of(draw_frame(0)->items[0].color), 72);
    static const float swing[] = {0, 1, 0, -1, 0, 1};
    for (uint32_t i = 0; i < 6; i++) {
        const bk_blur_item *blur = &find_item(draw_frame(15 * i), BK_ITEM_BLUR, BLUR, 0)->as.blur;
        assert_float_equal(blur->scale, 1 + 0.01F * swing[i], 0.0001);
        assert_float_equal(blur->turn, 0.001745F * swing[i], 0.00001);
    }
}

static void a_burst_of_blur_eases_off(void **state) {
    (void)state;
    open_stage("act main { burst_blur(scale: 1.3) }");
    assert_int_equal(alpha_of(draw_frame(0)->items[0].color), 64);
    assert_float_equal(draw_frame(10)->items[0].as.blur.scale, 1.2, 0.001);
    assert_int_equal(draw_frame(29)->item_count, 1);
    assert_int_equal(draw_frame(30)->item_count, 0);
}

static void a_hit_in_battle_shows_one_number_and_a_red_body(void **state) {
    (void)state;
    open_script("use stage.battle\nact main { wait 2; Player.affect(Affect.hit, 77) }");
    uint32_t labels = count_items(draw_frame(1), BK_ITEM_TEXT, HUD);
    assert_int_equal(find_item(draw_frame(1), BK_ITEM_MODEL, 10, 0)->as.model.tint, 0);
    const bk_draw_list *list = draw_frame(2);
    assert_int_equal(count_items(list, BK_ITEM_TEXT, HUD), labels + 1);
    assert_string_equal(list->strings + find_item(list, BK_ITEM_TEXT, HUD, labels)->as.text.start,
                        "77");
    assert_int_equal(find_item(list, BK_ITEM_MODEL, 10, 0)->as.model.tint >> 8, 0xFF2818);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flash_dies_away),
        cmocka_unit_test(a_fifth_flash_is_dropped),
        cmocka_unit_test(the_scenery_fades_holds_and_comes_back),
        cmocka_unit_test(the_bars_slide_and_then_the_title_fades_in),
        cmocka_unit_test(a_reversal_keeps_the_slide),
        cmocka_unit_test(a_ribbon_fades_from_its_head),
        cmocka_unit_test(ribbons_sort_by_their_height),
        cmocka_unit_test(a_cleared_ribbon_is_gone_and_a_full_one_drops_its_oldest),
        cmocka_unit_test(the_camera_follows_shakes_and_watches_a_death),
        cmocka_unit_test(the_camera_snaps_once_and_then_turns),
        cmocka_unit_test(parts_answer_an_actor_that_is_there_from_the_start),
        cmocka_unit_test(the_stick_zooms_the_camera),
        cmocka_unit_test(an_after_image_lasts_19_frames),
        cmocka_unit_test(a_pulsing_blur_repeats_every_60_frames),
        cmocka_unit_test(a_burst_of_blur_eases_off),
        cmocka_unit_test(a_hit_in_battle_shows_one_number_and_a_red_body)};
    return cmocka_run_group_tests(tests, NULL, close_script);
}
