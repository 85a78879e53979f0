/* The town's pixels, each effect against the same picture with that effect taken out. */
#include "town/visit.h"

#include "viewer/display.h"
#include "viewer/renderer.h"

#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 224, MOST_ITEMS = 2048, SKIPPED = 77 };

typedef uint8_t picture[HEIGHT][WIDTH][3];

static bk_renderer *renderer;
static picture with, without;

static void paint(const bk_draw_list *list, picture pixels) {
    assert_true(bk_paint(renderer, list, WIDTH, HEIGHT));
    bk_read_picture(renderer, &pixels[0][0][0]);
}

/* Paints a list again, after `change` has altered or refused each item. */
static void paint_changed(const bk_draw_list *list, bool (*change)(bk_item *), picture pixels) {
    static bk_item items[MOST_ITEMS];
    bk_draw_list copy = *list;
    copy.items = items;
    copy.item_count = 0;
    assert_true(list->item_count <= MOST_ITEMS);
    for (uint32_t i = 0; i < list->item_count; i++) {
        items[copy.item_count] = list->items[i];
        copy.item_count += change(&items[copy.item_count]);
    }
    paint(&copy, pixels);
}

/* How many pixels of some rows differ clearly between the two pictures. */
static int differences(int first_row, int end_row) {
    int count = 0;
    for (int y = first_row; y < end_row; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int gap = 0;
            for (int i = 0; i < 3; i++) gap += abs(with[y][x][i] - without[y][x][i]);
            count += gap > 24;
        }
    }
    return count;
}

static void fog_covers_a_black_wall_by_its_depth(void **state) {
    (void)state;
    static const char *const depths[] = {"wall_depth=1500", "wall_depth=5750", "wall_depth=20000"};
    static const int expected[][3] = {{0, 0, 0}, {48, 72, 90}, {96, 144, 180}};
    for (int i = 0; i < 3; i++) {
        BK_LOOK_AT("town=1", "map_shown=false", "eye=0,3500,140", "target=0,0,140", depths[i]);
        paint(bk_picture_of(0), with);
        for (int j = 0; j < 3; j++)
            assert_true(abs(with[HEIGHT / 2][WIDTH / 2][j] - expected[i][j]) <= 1);
    }
}

static bool unless_flare(bk_item *item) {
    return !bk_has_image(item, "flares.png");
}

static void the_flare_shows_facing_south_and_not_north(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "map_shown=false", "eye=0,3500,140", "target=0,0,140");
    const bk_draw_list *list = bk_picture_of(0);
    paint(list, with);
    paint_changed(list, unless_flare, without);
    assert_true(differences(0, HEIGHT) > 300);

    BK_LOOK_AT("town=1", "map_shown=false", "eye=0,3500,140", "target=0,7000,140");
    list = bk_picture_of(0);
    paint(list, with);
    paint_changed(list, unless_flare, without);
    assert_int_equal(differences(0, HEIGHT), 0);
}

static bool refracts(const bk_item *item) {
    return item->kind == BK_ITEM_MODEL && item->as.model.refract;
}

/* Leaves the scenery and the water that refracts, clear and sharp. */
static bool bare_water(bk_item *item) {
    if (item->kind == BK_ITEM_COPY_FRAME) item->as.copy_size = 0;
    if (refracts(item)) item->color = 0xFFFFFFFF;
    return item->layer <= 0;
}

static bool still_water(bk_item *item) {
    if (refracts(item)) item->as.model.ripple = 0;
    return bare_water(item);
}

static bool no_water(bk_item *item) {
    return item->layer <= 0 && !refracts(item);
}

static void ripples_bend_the_bed_of_the_pool(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "eye=-500,3300,350", "target=0,4200,200");
    const bk_draw_list *list = bk_picture_of(0);
    paint_changed(list, no_water, without);
    paint_changed(list, still_water, with);
    /* Still water shows the bed as it is, but for edges that move by a texel. */
    assert_in_range(differences(0, HEIGHT), 0, WIDTH * HEIGHT / 16);
    paint_changed(list, bare_water, without);
    assert_in_range(differences(HEIGHT / 2, HEIGHT), 500, WIDTH * HEIGHT);
    assert_int_equal(differences(0, HEIGHT / 2), 0);
}

static bool out_of_reach(bk_item *item) {
    if (refracts(item)) item->as.model.refract_reach = 1000;
    return bare_water(item);
}

static void out_of_reach_the_water_keeps_its_last_coordinates(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "eye=500,3300,600", "target=0,4200,0");
    paint_changed(bk_picture_of(0), bare_water, with);
    BK_LOOK_AT("town=1", "eye=-500,3300,350", "target=0,4200,200");
    const bk_draw_list *list = bk_picture_of(0);
    paint_changed(list, out_of_reach, with);
    paint_changed(list, bare_water, without);
    assert_in_range(differences(0, HEIGHT), 2000, WIDTH * HEIGHT);
    paint_changed(list, out_of_reach, with);
    assert_int_equal(differences(0, HEIGHT), 0);
}

int main(void) {
    bk_display display = {0};
    if (!bk_open_offscreen(&display)) return SKIPPED;
    renderer = bk_create_renderer(BK_PROBE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fog_covers_a_black_wall_by_its_depth),
        cmocka_unit_test(the_flare_shows_facing_south_and_not_north),
        cmocka_unit_test(ripples_bend_the_bed_of_the_pool),
        cmocka_unit_test(out_of_reach_the_water_keeps_its_last_coordinates)};
    int failed = !renderer || cmocka_run_group_tests(tests, bk_load_town, bk_unload_town);
    bk_destroy_renderer(renderer);
    bk_close_display(&display);
    return failed;
}
