/* What the town asks the stage to draw. */
#include "town/visit.h"

#include <string.h>

static uint32_t count_of(const bk_draw_list *list, const char *image, int32_t layer) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->item_count; i++)
        count += bk_has_image(&list->items[i], image) && list->items[i].layer == layer;
    return count;
}

/* The `skip`th item, from 0, with an image on a layer. */
static const bk_item *item_of(const bk_draw_list *list, const char *image, int32_t layer,
                              uint32_t skip) {
    for (uint32_t i = 0; i < list->item_count; i++) {
        const bk_item *item = &list->items[i];
        if (bk_has_image(item, image) && item->layer == layer && skip-- == 0) return item;
    }
    fail_msg("too few of %s on layer %d", image, layer);
    return list->items;
}

static uint32_t count_parts(const bk_draw_list *list, const char *ending) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->item_count; i++) {
        const bk_item *item = &list->items[i];
        count += item->kind == BK_ITEM_MODEL && strstr(item->as.model.part, ending);
    }
    return count;
}

static void assert_scroll(const bk_item *item, float u, float v) {
    assert_float_equal(item->as.model.uv[0], u, 0.0001F);
    assert_float_equal(item->as.model.uv[1], v, 0.0001F);
}

static void clears_to_the_fog_which_grows_with_depth(void **state) {
    (void)state;
    BK_LOOK_AT("town=1");
    const bk_environment *environment = &bk_picture_of(0)->environment;
    assert_int_equal(environment->background, 128U << 24 | 192 << 16 | 240 << 8 | 255);
    assert_int_equal(environment->fog_color, environment->background);
    assert_float_equal(bk_fog_at(environment, 1500), 0, 0.0001F);
    assert_float_equal(bk_fog_at(environment, 5750), 0.375F, 0.0001F);
    assert_float_equal(bk_fog_at(environment, 20000), 0.75F, 0.0001F);

    BK_LOOK_AT("town=0");
    environment = &bk_picture_of(0)->environment;
    assert_int_equal(environment->fog_color, 112U << 24 | 72 << 16 | 20 << 8 | 255);
    assert_float_equal(bk_fog_at(environment, 1000), 0, 0.0001F);
    assert_float_equal(bk_fog_at(environment, 7500), 0.85F, 0.0001F);
}

static void draws_all_the_scenery_wherever_the_camera_is(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "eye=0,20000,0", "target=0,21000,0");
    const bk_draw_list *list = bk_picture_of(0);
    static const char *const thirds[] = {"_rock", "_ground", "_built"};
    for (int i = 0; i < 3; i++) assert_int_equal(count_parts(list, thirds[i]), 5);
    assert_int_equal(count_parts(list, "sails"), 8);
    assert_int_equal(count_parts(list, "balloons"), 1);
    assert_int_equal(list->environment.light_count, 5);
    assert_int_equal(count_of(list, "mist.png", 20), 0);
}

static void paints_in_layers_and_fogs_only_the_solid_world(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "eye=0,5000,300", "target=0,0,140");
    const bk_draw_list *list = bk_picture_of(0);
    assert_false(item_of(list, "sky.png", -100, 0)->as.model.fogged);
    assert_int_equal(list->items[1].layer, -90);
    assert_true(item_of(list, "rock.png", 0, 4)->as.model.fogged);
    assert_false(item_of(list, "ripples.png", 10, 0)->as.model.fogged);
    assert_int_not_equal(count_of(list, "flares.png", 20), 0);
    assert_int_equal(item_of(list, "mist.png", 20, 0)->depth, BK_DEPTH_IGNORED);
    assert_int_equal(count_of(list, "dun_loireag_map.png", 50), 1);
    assert_int_equal(list->items[list->item_count - 1].layer, 240);

    const bk_item *last_of_scenery = list->items;
    for (const bk_item *item = list->items; item < list->items + list->item_count; item++) {
        if (item->layer == 0) last_of_scenery = item;
        if (item->layer == 20 && item->kind == BK_ITEM_MODEL) assert_false(item->as.model.fogged);
        if (item->kind == BK_ITEM_TRIANGLES) assert_false(item->as.triangles.fogged);
    }
    assert_int_equal(last_of_scenery[-1].kind, BK_ITEM_COPY_FRAME);
    assert_int_equal(last_of_scenery[-1].as.copy_size, 128);
    assert_true(last_of_scenery->as.model.refract && !last_of_scenery->as.model.fogged);
    assert_float_equal(last_of_scenery->as.model.refract_reach, 32000, 0);
}

static void scrolls_sheets_water_and_crisis_overlays(void **state) {
    (void)state;
    static const struct {
        uint32_t frame;
        float slow, fast, water, overlay;
    } moments[] = {{0, 0, 0, 0, 0},
                   {50, 0.5F, 1, 0.25F, 0.05F},
                   {51, 0.51F, 0, 0.255F, 0.051F},
                   {101, 0, 1, 0.505F, 0.101F},
                   {199, 0.98F, 0.92F, 0.995F, 0.199F},
                   {200, 0.99F, 0.94F, 0, 0.2F},
                   {1001, 0.92F, 0.64F, 0.005F, 0}};
    BK_LOOK_AT("town=1", "crisis=true");
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++) {
        const bk_draw_list *list = bk_picture_of(moments[i].frame);
        assert_scroll(item_of(list, "sheet.png", 20, 0), 0, moments[i].slow);
        assert_scroll(item_of(list, "sheet.png", 20, 1), 0, moments[i].fast);
        assert_scroll(item_of(list, "ripples.png", 20, 0), 0, moments[i].water);
        assert_scroll(item_of(list, "ripples.png", 20, 1), moments[i].water, 0);
        assert_scroll(item_of(list, "static.png", -80, 0), 0, 0);
        assert_scroll(item_of(list, "static.png", -70, 0), moments[i].overlay, 0);
        assert_scroll(item_of(list, "static.png", -60, 0), moments[i].overlay, moments[i].overlay);
        assert_int_equal(count_of(list, "rock_crisis.png", 0), 5);
    }
}

static void hides_the_flare_and_fades_the_map_in_a_cutscene(void **state) {
    (void)state;
    BK_LOOK_AT("town=1", "story=30", "eye=0,3500,140", "target=0,0,140");
    const bk_draw_list *list = bk_picture_of(30);
    assert_int_equal(count_of(list, "flares.png", 20), 0);
    assert_int_equal(count_of(list, "dun_loireag_map.png", 50), 0);
    list = bk_picture_of(150);
    assert_int_not_equal(count_of(list, "flares.png", 20), 0);
    assert_int_equal(count_of(list, "dun_loireag_map.png", 50), 1);
}

/* The hero reaches Dun Loireag again after a trip to Mac Anu. */
static void scrolls_outlast_a_visit(void **state) {
    (void)state;
    bk_visit("hero", true, (const char *[]){"town=1", "story=25", "beaten=[true,false]", NULL});
    float left_at = 0;
    uint32_t frame = 100;
    for (; count_of(bk_picture_of(frame), "sky.png", -100); frame++)
        left_at = item_of(bk_picture_of(frame), "sheet.png", 20, 1)->as.model.uv[1];
    while (!count_of(bk_picture_of(frame), "sky.png", -100)) frame++;
    assert_true(left_at > 0);
    assert_scroll(item_of(bk_picture_of(frame), "sheet.png", 20, 1), 0, left_at);
}

static void refracts_at_whole_256ths_of_the_screen(void **state) {
    (void)state;
    static const int32_t cases[][4] = {
        {256, 224, 128, 128}, {-40, 100, 0, 57}, {600, 448, 300, 256}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int32_t uv[2];
        bk_refraction_uv((float[]){(float)cases[i][0] / 512, (float)cases[i][1] / 448}, uv);
        assert_memory_equal(uv, cases[i] + 2, sizeof uv);
    }
}

static void a_whole_tour_draws_without_a_fault(void **state) {
    (void)state;
    bk_visit("tour", true, (const char *[]){NULL});
    uint32_t in_dun_loireag = 0;
    for (uint32_t frame = 0; frame < 5000; frame += 50)
        in_dun_loireag += count_of(bk_picture_of(frame), "sky.png", -100);
    assert_in_range(in_dun_loireag, 20, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clears_to_the_fog_which_grows_with_depth),
        cmocka_unit_test(draws_all_the_scenery_wherever_the_camera_is),
        cmocka_unit_test(paints_in_layers_and_fogs_only_the_solid_world),
        cmocka_unit_test(scrolls_sheets_water_and_crisis_overlays),
        cmocka_unit_test(hides_the_flare_and_fades_the_map_in_a_cutscene),
        cmocka_unit_test(scrolls_outlast_a_visit),
        cmocka_unit_test(refracts_at_whole_256ths_of_the_screen),
        cmocka_unit_test(a_whole_tour_draws_without_a_fault)};
    return cmocka_run_group_tests(tests, bk_load_town, bk_unload_town);
}
