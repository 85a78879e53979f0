/* From drawing commands to the draw list. */
#include "stage/scene.h"

#include <stdio.h>
#include <string.h>

enum { CHARACTERS = 10, BULLETS = 15, HUD = 220, HIT_SHAPES = 1000 };

static const bk_draw_list *draw_block(const char *commands) {
    char script[2048];
    snprintf(script, sizeof script, "use draw\ndraw {\nbackground(#000000)\n%s\n}", commands);
    open_script(script);
    return draw_frame(0);
}

static void assert_pair(const float pair[2], float x, float y) {
    assert_float_equal(pair[0], x, 0.01);
    assert_float_equal(pair[1], y, 0.01);
}

/* The stage ignores a command whose fields it does not know, so this finds a mismatch. */
static void every_command_that_paints_makes_items(void **state) {
    (void)state;
    static const char *const commands[] = {
        "sprite(\"a.png\", vec2(1, 1))",
        "circle(vec2(1, 1), 5)",
        "rect(vec2(1, 1), vec2(5, 5))",
        "line(vec2(1, 1), vec2(5, 5))",
        "triangle(vec2(1, 1), vec2(5, 5), vec2(1, 5))",
        "label(\"a\", vec2(1, 1))",
        "bar(vec2(1, 1), vec2(50, 5), 0.5)",
        "sparks(vec2(1, 1), 3)",
        "model(\"@box\")",
        "rod(vec3(0, 0, 0), vec3(0, 0, 9), 2)",
        "billboard(\"@glow\", vec3(0, 0, 0), vec2(5, 5))",
        "strip(vec3(0,0,0), vec3(1,0,0), vec3(0,1,0), vec3(1,1,0))",
        "particles(vec3(0, 0, 0), 3)",
        "sheet(#ff0000)",
        "invert()",
        "blur()",
        "copy_frame()"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (draw_block(commands[i])->item_count == 0) fail_msg("%s drew nothing", commands[i]);
}

static void scene_commands_fill_in_the_scene(void **state) {
    (void)state;
    const bk_draw_list *list =
        draw_block("canvas(vec2(320, 200)); background(#010203)\n"
                   "fog(#80c0f0, 1500, 10000, 0.75)\n"
                   "ambient_light(#ff0000, ground: #0000ff)\n"
                   "distant_light(vec3(0, 5, 0), intensity: 2)\n"
                   "for i in 0..<9 { point_light(vec3(i, 0, 0), range: 7) }\n"
                   "bind_sound(\"hit\", \"hit.wav\", cue: 3)");
    const bk_environment *environment = &list->environment;
    assert_pair(environment->canvas, 320, 200);
    assert_int_equal(environment->background, 0x010203FF);
    assert_float_equal(bk_fog_at(environment, 1500), 0, 0.001);
    assert_float_equal(bk_fog_at(environment, 5750), 0.375, 0.001);
    assert_float_equal(bk_fog_at(environment, 20000), 0.75, 0.001);
    assert_pair(environment->sky_light, 1, 0);
    assert_pair(environment->ground_light + 1, 0, 1);
    assert_pair(environment->distant_toward, 0, 1);
    assert_pair(environment->distant_light, 2, 2);
    assert_int_equal(environment->light_count, BK_MAX_POINT_LIGHTS);
    assert_int_equal(list->sound_count, 1);
    assert_string_equal(list->sounds[0].wav, "hit.wav");
    assert_int_equal(list->sounds[0].cue, 3);
}

static void items_go_by_layer_and_then_as_they_came(void **state) {
    (void)state;
    const bk_draw_list *list = draw_block("circle(vec2(0, 0), 1, #000004, space: screen)\n"
                                          "circle(vec2(0, 0), 1, #000002)\n"
                                          "circle(vec2(0, 0), 1, #000001, layer: -5)\n"
                                          "circle(vec2(0, 0), 1, #000003)\n"
                                          "circle(vec2(0, 0), 1, opacity: 0)");
    assert_int_equal(list->item_count, 4);
    for (uint32_t i = 0; i < 4; i++) assert_int_equal(list->items[i].color >> 8, i + 1);
}

static void strips_go_by_their_order(void **state) {
    (void)state;
    const bk_draw_list *list = draw_block("for order in [100, 75] {\n"
                                          "  let at = vec3(order, 0, 0)\n"
                                          "  strip(at, at, at, at, order: order)\n"
                                          "}");
    assert_int_equal(list->item_count, 2);
    assert_float_equal(list->vertices[list->items[0].as.triangles.first].at[0], 75, 0.01);
}

static void spaces_place_things_even_before_the_camera_is_given(void **state) {
    (void)state;
    const bk_draw_list *list =
        draw_block("circle(vec2(110, 100), 1)\n"
                   "circle(vec2(110, 100), 1, space: screen)\n"
                   "circle(vec2(256, 96), 1, space: overlay)\n"
                   "circle(vec2(0, 7), 1, space: pinned(vec3(110, 100, 0)))\n"
                   "canvas(vec2(200, 100))\n"
                   "camera_2d(vec2(100, 100), zoom: 2)");
    assert_pair(list->items[0].as.shape.place.origin, 120, 50);
    assert_pair(list->items[0].as.shape.place.x_axis, 2, 0);
    assert_pair(list->items[1].as.shape.place.origin, 110, 100);
    assert_pair(list->items[2].as.shape.place.origin, 100, 25);
    assert_pair(list->items[3].as.shape.place.origin, 120, 57);
    float in_field[2];
    assert_true(bk_unproject(&list->environment, (float[2]){120, 50}, in_field));
    assert_pair(in_field, 110, 100);
}

static void a_3d_camera_projects_both_ways(void **state) {
    (void)state;
    const bk_environment *environment =
        &draw_block("camera_3d(vec3(0, 0, 100), vec3(0, 9, 100), 90deg)")->environment;
    float seen[2];
    float ground[2];
    assert_true(bk_project(environment, (float[3]){50, 200, 0}, seen));
    assert_pair(seen, 256 + 48, 192 + 96);
    assert_true(bk_unproject(environment, seen, ground));
    assert_pair(ground, 50, 200);
    assert_false(bk_project(environment, (float[3]){0, -1, 100}, seen));
    assert_false(bk_unproject(environment, (float[2]){256, 10}, ground));
}

static void groups_nest_and_end(void **state) {
    (void)state;
    const bk_draw_list *list =
        draw_block("begin_group(vec3(100, 0, 0), yaw: 90deg, scale: 2, opacity: 0.5)\n"
                   "begin_group(vec3(10, 0, 0), opacity: 0.5)\n"
                   "model(\"@box\", vec3(0, 1, 0))\n"
                   "end_group(); end_group(); end_group()\n"
                   "model(\"@box\", vec3(0, 1, 0))");
    assert_pair(list->items[0].as.model.matrix + 12, 98, 20);
    assert_int_equal(list->items[0].color & 0xFFU, 64);
    assert_int_equal(list->items[0].depth, BK_DEPTH_TESTED);
    assert_pair(list->items[1].as.model.matrix + 12, 0, 1);
    assert_int_equal(list->items[1].depth, BK_DEPTH_SOLID);
}

static void labels_fill_their_gaps(void **state) {
    (void)state;
    assert_string_equal(draw_block("label(\"{x} {}/{3}:{03} {}\", vec2(0, 0), -1, 2, 3)")->strings,
                        "{x} -1/  2:003 {}");
}

static void sheet_frames_wrap(void **state) {
    (void)state;
    const bk_draw_list *list =
        draw_block("sprite(\"a.png\", vec2(0, 0), frame: -2, columns: 4, rows: 2)");
    assert_pair(list->items[0].as.sprite.uv, 0.5F, 0.5F);
    assert_pair(list->items[0].as.sprite.uv + 2, 0.25F, 0.5F);
}

static void guarded_strips_skip_what_is_out_of_sight(void **state) {
    (void)state;
    const bk_draw_list *list = draw_block(
        "camera_3d(vec3(0, -500, 0), vec3(0, 0, 0))\n"
        "for last in [vec3(9, 0, 9), vec3(9, -900, 9), vec3(900, 0, 9), vec3(-300, 0, 9)] {\n"
        "  strip(vec3(0, 0, 0), vec3(0, 0, 9), vec3(9, 0, 0), last, guarded: true)\n"
        "}");
    assert_int_equal(list->vertex_count, 5 * 3);
}

static void particles_are_the_same_after_a_restore(void **state) {
    (void)state;
    bk_fight *fight = open_script("use draw\ndraw {\nbackground(#000000)\n"
                                  "particles(vec3(0, 0, 0), now(), count: 8, over: -1)\n}");
    bk_vertex before[8 * 6];
    assert_int_equal(draw_frame(40)->vertex_count, 8 * 6);
    memcpy(before, draw_now(0)->vertices, sizeof before);
    static uint32_t snapshot[4096];
    size_t size = 0;
    assert_int_equal(bk_snapshot(fight, snapshot, sizeof snapshot, &size), BK_OK);
    assert_memory_not_equal(draw_frame(41)->vertices, before, sizeof before);
    assert_int_equal(bk_restore(fight, snapshot, size), BK_OK);
    assert_memory_equal(draw_now(0)->vertices, before, sizeof before);
}

static void odd_values_draw_little_or_nothing(void **state) {
    (void)state;
    const bk_draw_list *list =
        draw_block("canvas(vec2(0, -5)); camera_3d(vec3(0, 0, 0), vec3(0, 0, 0), 0deg, near: 0)\n"
                   "particles(vec3(0, 0, 0), 1, life: 0); particles(vec3(0, 0, 0), 1, count: -1)\n"
                   "particles(vec3(0, 0, 0), -2147483647, over: 2147483647)\n"
                   "rect(vec2(0, 0), vec2(-1, 1)); label(\"a\", vec2(0, 0), size: 0)\n"
                   "particles(vec3(0, 0, 0), 1, count: 2147483647)");
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->vertex_count, 4096 * 6);
}

static bool has_words(const bk_draw_list *list, const char *words) {
    for (const bk_item *item = list->items; item < list->items + list->item_count; item++)
        if (item->kind == BK_ITEM_TEXT && strcmp(list->strings + item->as.text.start, words) == 0)
            return true;
    return false;
}

static void a_script_with_no_draw_shows_all_that_it_has(void **state) {
    (void)state;
    open_script("input player: vec2 = vec2(200, 500)\n"
                "bullet Dot { radius: 5 }\n"
                "bullet Beam { radius: 6, length: 100, warn: 3 }\n"
                "actor Golem {\n"
                "  pos: vec2(100, 100)\n"
                "  var hp: 0..400 = 300\n"
                "  act main { fire Dot(); fire Beam(angle: 90deg, speed: 0); rest() }\n"
                "  act rest { wait 99 }\n"
                "}");
    const bk_draw_list *list = draw_frame(0);
    assert_pair(list->environment.canvas, 480, 640);
    assert_true(has_words(list, "player") && has_words(list, "Golem"));
    assert_true(has_words(list, "Golem: rest") && has_words(list, "hp 300"));
    assert_pair(find_item(list, BK_ITEM_SHAPE, BULLETS, 0)->as.shape.place.origin, 101, 100);
    assert_true(find_item(list, BK_ITEM_SHAPE, BULLETS, 1)->as.shape.half_size[1] < 1);
    const bk_shape_item *beam = &find_item(draw_frame(3), BK_ITEM_SHAPE, BULLETS, 1)->as.shape;
    assert_pair(beam->place.origin, 100, 150);
    assert_pair(beam->half_size, 56, 6);
    assert_int_equal(count_items(draw_now(0), BK_ITEM_SHAPE, HIT_SHAPES), 0);
    assert_int_equal(count_items(draw_now(BK_STAGE_HIT_SHAPES), BK_ITEM_SHAPE, HIT_SHAPES), 4);
}

static void an_actor_at_the_origin_is_marked_but_the_script_is_not(void **state) {
    (void)state;
    open_script("actor Golem { act main { wait 9 } }\nact main { wait 9 }");
    const bk_draw_list *list = draw_frame(0);
    assert_int_equal(count_items(list, BK_ITEM_SHAPE, CHARACTERS), 2);
    assert_pair(find_item(list, BK_ITEM_SHAPE, CHARACTERS, 0)->as.shape.place.origin, 0, 0);
}

static void what_draws_itself_gets_no_default_look(void **state) {
    (void)state;
    open_script("use draw\n"
                "bullet Plain {}\n"
                "bullet Fancy { draw { circle(pos, 3) } }\n"
                "actor Golem {\n"
                "  pos: vec2(100, 100)\n"
                "  act main { fire Plain(); fire Fancy() }\n"
                "  draw { circle(pos, 9) }\n"
                "}");
    const bk_draw_list *list = draw_frame(0);
    assert_int_equal(count_items(list, BK_ITEM_SHAPE, BULLETS), 1);
    assert_int_equal(count_items(list, BK_ITEM_SHAPE, CHARACTERS), 2);
    assert_int_equal(count_items(list, BK_ITEM_TEXT, HUD), 0);
}

static void a_games_own_command_is_left_alone(void **state) {
    (void)state;
    open_script("extern draw circle(size: int)\ndraw { circle(3) }");
    assert_null(find_item(draw_frame(0), BK_ITEM_SHAPE, CHARACTERS, 0));
}

static void refraction_reads_whole_pixels(void **state) {
    (void)state;
    int32_t uv[2];
    bk_refraction_uv((float[2]){256.0F / 512, 224.0F / 448}, uv);
    assert_memory_equal(uv, ((int32_t[2]){128, 128}), sizeof uv);
    bk_refraction_uv((float[2]){-40.0F / 512, 100.5F / 448}, uv);
    assert_memory_equal(uv, ((int32_t[2]){0, 57}), sizeof uv);
    bk_refraction_uv((float[2]){2, 1}, uv);
    assert_memory_equal(uv, ((int32_t[2]){512, 256}), sizeof uv);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_that_paints_makes_items),
        cmocka_unit_test(scene_commands_fill_in_the_scene),
        cmocka_unit_test(items_go_by_layer_and_then_as_they_came),
        cmocka_unit_test(strips_go_by_their_order),
        cmocka_unit_test(spaces_place_things_even_before_the_camera_is_given),
        cmocka_unit_test(a_3d_camera_projects_both_ways),
        cmocka_unit_test(groups_nest_and_end),
        cmocka_unit_test(labels_fill_their_gaps),
        cmocka_unit_test(sheet_frames_wrap),
        cmocka_unit_test(guarded_strips_skip_what_is_out_of_sight),
        cmocka_unit_test(particles_are_the_same_after_a_restore),
        cmocka_unit_test(odd_values_draw_little_or_nothing),
        cmocka_unit_test(a_script_with_no_draw_shows_all_that_it_has),
        cmocka_unit_test(an_actor_at_the_origin_is_marked_but_the_script_is_not),
        cmocka_unit_test(what_draws_itself_gets_no_default_look),
        cmocka_unit_test(a_games_own_command_is_left_alone),
        cmocka_unit_test(refraction_reads_whole_pixels)};
    return cmocka_run_group_tests(tests, NULL, close_script);
}
