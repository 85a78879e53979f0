/* The looks of the 3D examples, over whole fights. */
#include "stage/scene.h"

#include <stdio.h>
#include <string.h>

enum { INVERT = 1, CHARACTERS = 10, CINEMA = 241, LONGEST_FIGHT = 20000 };

static bk_fight *open_example(const char *name) {
    char script[128];
    snprintf(script, sizeof script, "use \"../../examples/%s/%s.boss\"", name, name);
    bk_fight *fight = open_script(script);
    const int32_t members = 3;
    assert_int_equal(bk_set(fight, 0, bk_find(fight, BK_VARIABLE, "party_size"), &members, 1),
                     BK_OK);
    assert_int_equal(bk_start_bot(fight, bk_find(fight, BK_BOT, "hero")), BK_OK);
    return fight;
}

/* NULL once the fight is won. */
static const bk_draw_list *next_picture(bk_fight *fight) {
    assert_true(bk_frame(fight) < LONGEST_FIGHT);
    if (bk_step(fight) == BK_OK) return draw_now(0);
    assert_int_equal(bk_ending(fight), bk_find(fight, BK_ENDING, "won"));
    return NULL;
}

static bool shows_part(const bk_draw_list *list, int32_t layer, const char *part) {
    for (const bk_item *item = list->items; item < list->items + list->item_count; item++)
        if (item->kind == BK_ITEM_MODEL && item->layer == layer &&
            strcmp(item->as.model.part, part) == 0)
            return true;
    return false;
}

static void judgement_has_its_title_light_and_inversion(void **state) {
    (void)state;
    bk_fight *fight = open_example("skeith");
    int titled = 0;
    int lit = 0;
    int inverted = 0;
    for (const bk_draw_list *list; (list = next_picture(fight));) {
        const bk_item *title = find_item(list, BK_ITEM_TEXT, CINEMA, 0);
        titled += title && strcmp(list->strings + title->as.text.start, "Judgement") == 0;
        for (uint32_t i = 0; i < list->environment.light_count; i++)
            lit +=
                list->environment.lights[i].range == 0 && list->environment.lights[i].color[2] > 0;
        if (!find_item(list, BK_ITEM_INVERT, INVERT, 0)) continue;
        inverted++;
        assert_false(shows_part(list, CHARACTERS, "trunk"));
    }
    int casts = inverted / 122;
    assert_true(casts > 0 && titled > 290 * casts);
    assert_int_equal(inverted, 122 * casts);
    assert_int_equal(lit, 65 * casts);
}

static void only_the_data_bug_has_a_shell_and_it_comes_first(void **state) {
    (void)state;
    bk_fight *fight = open_example("data-bug");
    bk_id bug = bk_find(fight, BK_ACTOR_KIND, "DataBug");
    int frames[2] = {0, 0};
    for (const bk_draw_list *list; (list = next_picture(fight));) {
        int plates = 0;
        for (const bk_item *item = list->items; item < list->items + list->item_count; item++) {
            if (item->kind != BK_ITEM_MODEL || item->layer != CHARACTERS) continue;
            if (item->color == 0x3D5530FF) break; /* the body's first piece */
            plates += item->as.model.glow == 0.75F;
        }
        bool is_bug = bk_next_actor(fight, bug, BK_NO_ACTOR) != BK_NO_ACTOR;
        assert_int_equal(plates > 0, is_bug);
        frames[is_bug]++;
    }
    assert_true(frames[0] > 0 && frames[1] > 0);
}

static void the_warden_has_a_camera_throughout(void **state) {
    (void)state;
    bk_fight *fight = open_example("warden");
    assert_float_equal(next_picture(fight)->environment.eye[2], 300, 0.01);
    for (const bk_draw_list *list; (list = next_picture(fight));)
        assert_true(list->environment.has_camera_3d);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(judgement_has_its_title_light_and_inversion),
        cmocka_unit_test(only_the_data_bug_has_a_shell_and_it_comes_first),
        cmocka_unit_test(the_warden_has_a_camera_throughout)};
    return cmocka_run_group_tests(tests, NULL, close_script);
}
