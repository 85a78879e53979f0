/* Scripts, all the way to pixels and picture files. */
#include "stage/scene.h"
#include "viewer/display.h"
#include "viewer/picture_file.h"
#include "viewer/renderer.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 512, HEIGHT = 384 };

static bk_display display;
static bk_renderer *renderer;
static uint8_t picture[HEIGHT][WIDTH][3];
static char folder[] = "/tmp/bosskit-pixels-XXXXXX";
static const char *const files[] = {"a.png", "a.obj", "a.mtl", "a.gif"};

static const char *path_of(const char *name) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static int set_up(void **state) {
    (void)state;
    if (!mkdtemp(folder) || !bk_open_offscreen(&display)) return 1;
    renderer = bk_create_renderer(path_of("test.boss"));
    return !renderer;
}

static int tear_down(void **state) {
    bk_destroy_renderer(renderer);
    bk_close_display(&display);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) remove(path_of(files[i]));
    return close_script(state) || rmdir(folder);
}

static void write_text(const char *name, const char *text) {
    bk_problem problem;
    assert_true(bk_write_file(path_of(name), text, strlen(text), &problem));
}

static void paint_frame(uint32_t frame) {
    assert_true(bk_paint(renderer, draw_frame(frame), WIDTH, HEIGHT));
    bk_read_picture(renderer, (uint8_t *)picture);
}

/* At y = 0, the camera sees a unit as a pixel, with the origin in the middle. */
static void paint_script(const char *text) {
    char script[2048];
    snprintf(script, sizeof script,
             "use stage\ndraw { camera_3d(vec3(0, -192, 0), vec3(0, 0, 0), 90deg) }\n%s", text);
    open_script(script);
    bk_refresh_assets(renderer);
    paint_frame(0);
}

static void assert_pixel_near(int x, int y, uint32_t rgb, int leeway) {
    const uint8_t *seen = picture[y][x];
    for (int i = 0; i < 3; i++)
        if (abs(seen[i] - (int)(rgb >> (16 - 8 * i) & 0xFFU)) > leeway)
            fail_msg("(%d, %d) is %02x%02x%02x, not %06x", x, y, seen[0], seen[1], seen[2], rgb);
}

static void assert_pixel(int x, int y, uint32_t rgb) {
    assert_pixel_near(x, y, rgb, 0);
}

static void inversion_spares_the_characters(void **state) {
    (void)state;
    paint_script(
        "act main { wait 1; scenery_inverted = true }\n"
        "draw {\n"
        "  background(rgb(10, 200, 255))\n"
        "  model(\"@box\", vec3(-100, 0, 0), vec3(40, 1, 40), #ff8000, glow: 1, layer: 0)\n"
        "  model(\"@box\", vec3(100, 0, 0), vec3(40, 1, 40), #ff8000, glow: 1)\n"
        "}");
    assert_pixel(0, 0, 0x0AC8FF);
    assert_pixel(156, 192, 0xFF8000);
    paint_frame(1);
    assert_pixel(0, 0, 245U << 16 | 55U << 8 | 0U);
    assert_pixel(WIDTH - 1, HEIGHT - 1, 0xF53700);
    assert_pixel(156, 192, 0x007FFF);
    assert_pixel(356, 192, 0xFF8000);
}

static int lit_pixels(int left, int top, int width, int height) {
    int count = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++) count += picture[y][x][0] > 0;
    return count;
}

static void the_bars_cover_30_rows_and_hold_the_title(void **state) {
    (void)state;
    paint_script("act main { show_cinema(\"Doom\") }\ndraw { background(#ffffff) }");
    assert_int_equal(lit_pixels(0, 0, WIDTH, HEIGHT), WIDTH * HEIGHT);
    paint_frame(2);
    assert_int_equal(lit_pixels(0, 0, WIDTH, HEIGHT), WIDTH * (HEIGHT - 20));
    paint_frame(11);
    assert_int_equal(lit_pixels(0, 0, WIDTH, 30) + lit_pixels(0, 354, WIDTH, 30), 0);
    assert_pixel(0, 30, 0xFFFFFF);
    assert_pixel(WIDTH - 1, 353, 0xFFFFFF);
    paint_frame(30);
    assert_in_range(lit_pixels(128, 10, 256, 20), 100, 1000);
    assert_int_equal(lit_pixels(0, 0, WIDTH, 30), lit_pixels(128, 10, 256, 20));
}

static void the_trail_fades_along_its_length_and_hides_behind_bodies(void **state) {
    (void)state;
    paint_script(
        "cosmetic actor Trail extends Ribbon {\n"
        "  color: ribbon_colors[7]\n"
        "  fn feed { add_row(vec3(now() * 30 - 360, 0, -50), vec3(now() * 30 - 360, 0, 50)) }\n"
        "}\n"
        "draw {\n"
        "  background(#000000)\n"
        "  model(\"@box\", vec3(0, -5, 30), vec3(20, 1, 20), #00ff00, glow: 1)\n"
        "}");
    paint_frame(14);
    assert_int_equal(lit_pixels(0, 0, WIDTH, HEIGHT), 0);
    paint_frame(15);
    static const uint32_t alphas[] = {48, 48, 38, 28, 19, 9, 0};
    for (int row = 0; row < 7; row++)
        assert_pixel_near(345 - 30 * row, 200, 240 * alphas[row] / 128 * 0x010001U, 2);
    assert_pixel(350, 200, 0);
    assert_pixel(300, 130, 0);
    assert_pixel(256, 162, 0x00FF00);
}

static void the_blur_shows_the_frame_before_but_not_after_a_seek(void **state) {
    (void)state;
    paint_script("var lit = true\n"
                 "act main { loop { wait 1; lit = not lit } }\n"
                 "draw { background(lit ? #ffffff : #000000); blur(0.25, scale: 1) }");
    assert_pixel(9, 9, 0xFFFFFF);
    paint_frame(1);
    assert_pixel_near(9, 9, 0x404040, 1);
    paint_frame(1);
    assert_pixel_near(9, 9, 0x404040, 1);
    paint_frame(21);
    assert_pixel(9, 9, 0);
}

static void fog_and_lights_color_a_wall(void **state) {
    (void)state;
    paint_script("draw {\n"
                 "  fog(#0000ff, 92, 292); ambient_light(#400000)\n"
                 "  distant_light(vec3(0, 1, 0))\n"
                 "  point_light(vec3(100, -50, 0), #008000, lowest_layer: 10)\n"
                 "  model(\"@box\", vec3(100, 1, 0), vec3(40, 2, 40), fogged: false)\n"
                 "  model(\"@box\", vec3(0, 1, 0), vec3(40, 2, 40), fogged: false, layer: 0)\n"
                 "  model(\"@box\", vec3(-100, 1, 0), vec3(40, 2, 40), layer: 0)\n"
                 "}");
    assert_pixel_near(356, 192, 0x408000, 1);
    assert_pixel_near(256, 192, 0x400000, 1);
    assert_pixel_near(156, 192, 0x200080, 1);
}

static void blends_add_and_multiply(void **state) {
    (void)state;
    paint_script("draw {\n"
                 "  background(#804020)\n"
                 "  rect(vec2(20, 20), vec2(20, 20), #102030, blend: add, space: screen)\n"
                 "  rect(vec2(50, 20), vec2(20, 20), #80ff00, blend: multiply, space: screen)\n"
                 "  circle(vec2(90, 20), 12, #ffffff, outline: 4, space: screen)\n"
                 "}");
    assert_pixel(20, 20, 0x906050);
    assert_pixel_near(50, 20, 0x404000, 1);
    assert_pixel(90, 20, 0x804020);
    assert_pixel(99, 20, 0xFFFFFF);
}

static bool has_problem(const char *words) {
    for (uint32_t i = 0; bk_asset_problem(renderer, i); i++)
        if (strstr(bk_asset_problem(renderer, i), words)) return true;
    return false;
}

static void an_image_is_a_placeholder_until_its_file_is_good(void **state) {
    (void)state;
    static const char script[] =
        "draw { sprite(\"a.png\", vec2(16, 16), vec2(32, 32), smooth: false, space: screen) }";
    paint_script(script);
    assert_true(has_problem("/a.png: No such file"));
    assert_pixel(4, 4, 0xFF00FF);
    write_text("a.png", "not a picture");
    paint_script(script);
    assert_true(has_problem("/a.png: not a readable PNG"));
    assert_pixel(4, 4, 0xFF00FF);

    static const uint8_t corners[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9};
    bk_problem problem;
    assert_true(bk_write_png(path_of("a.png"), corners, 2, 2, &problem));
    paint_script(script);
    assert_null(bk_asset_problem(renderer, 0));
    assert_pixel(4, 4, 0xFF0000);
    assert_pixel(28, 4, 0x00FF00);
    assert_pixel(4, 28, 0x0000FF);
}

static void a_mesh_shows_its_parts_or_a_placeholder(void **state) {
    (void)state;
    static const char script[] =
        "draw { background(#000000); model(\"a.obj\", part: \"right\", glow: 1) }";
    write_text("a.obj", "v 0 0 0\nf 1 2 3\n");
    paint_script(script);
    assert_true(has_problem("/a.obj:2: "));
    assert_in_range(lit_pixels(0, 0, WIDTH, HEIGHT), 100, 1000);

    write_text("a.mtl", "newmtl gold\nKd 1 0.8 0\n");
    write_text("a.obj", "mtllib a.mtl\nv 0 0 -90\nv 0 0 90\nv 90 0 0\nv -90 0 0\nusemtl gold\n"
                        "g left\nf 1 2 4\ng right\nf 1 2 3\n");
    paint_script(script);
    assert_pixel(280, 192, 0xFFCC00);
    assert_pixel(230, 192, 0);
    write_text("a.mtl", "newmtl gold\nKd 0 1 0\n");
    paint_script(script);
    assert_pixel(280, 192, 0x00FF00);
    paint_script("draw { model(\"a.obj\", part: \"top\", optional: true) }");
    assert_null(bk_asset_problem(renderer, 0));
    paint_script("draw { background(#000000); model(\"a.obj\", part: \"top\") }");
    assert_true(has_problem("no part named \"top\""));
    assert_int_equal(lit_pixels(0, 0, WIDTH, HEIGHT), 0);
}

static void refraction_shifts_the_frame_copy(void **state) {
    (void)state;
    paint_script("var height = 0\n"
                 "act main { wait 1; height = 40 }\n"
                 "draw {\n"
                 "  background(#0000ff)\n"
                 "  rect(vec2(256, 96), vec2(512, 192), #ff0000, layer: -1, space: screen)\n"
                 "  copy_frame()\n"
                 "  model(\"@plane\", size: vec3(200, 200, 1), roll: 90deg, refract: true,\n"
                 "        ripple: height, ripple_length: 30000, ripple_phase: 90deg)\n"
                 "}");
    assert_pixel(256, 180, 0xFF0000);
    assert_pixel(256, 204, 0x0000FF);
    paint_frame(1);
    assert_pixel(256, 165, 0x0000FF);
    assert_pixel(100, 165, 0xFF0000);
}

static void a_gif_holds_its_frames(void **state) {
    (void)state;
    bk_problem problem;
    bk_gif *gif = bk_open_gif(path_of("a.gif"), WIDTH, HEIGHT, &problem);
    paint_script("draw { sheet(#ff0000, #0000ff); circle(vec2(now() * 50, 99), 20, layer: 300,\n"
                 "space: screen) }");
    assert_true(bk_add_to_gif(gif, (uint8_t *)picture, 3, &problem));
    paint_frame(1);
    assert_true(bk_add_to_gif(gif, (uint8_t *)picture, 4, &problem));
    assert_true(bk_commit_gif(gif, &problem));

    GifFileType *file = DGifOpenFileName(path_of("a.gif"), NULL);
    if (!file || DGifSlurp(file) != GIF_OK) abort();
    assert_int_equal(file->ImageCount, 2);
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(file, 1, &control);
    assert_int_equal(control.DelayTime, 4);
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        const SavedImage *image = &file->SavedImages[1];
        if (image->RasterBits[at] == control.TransparentColor) image--;
        GifColorType color = image->ImageDesc.ColorMap->Colors[image->RasterBits[at]];
        assert_pixel_near(at % WIDTH, at / WIDTH,
                          (uint32_t)color.Red << 16 | (uint32_t)color.Green << 8 | color.Blue, 8);
    }
    DGifCloseFile(file, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inversion_spares_the_characters),
        cmocka_unit_test(the_bars_cover_30_rows_and_hold_the_title),
        cmocka_unit_test(the_trail_fades_along_its_length_and_hides_behind_bodies),
        cmocka_unit_test(the_blur_shows_the_frame_before_but_not_after_a_seek),
        cmocka_unit_test(fog_and_lights_color_a_wall),
        cmocka_unit_test(blends_add_and_multiply),
        cmocka_unit_test(an_image_is_a_placeholder_until_its_file_is_good),
        cmocka_unit_test(a_mesh_shows_its_parts_or_a_placeholder),
        cmocka_unit_test(refraction_shifts_the_frame_copy),
        cmocka_unit_test(a_gif_holds_its_frames)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
