/* A shipped game can ask what each track waits on, where, and for how long. */
#include "playback/host.h"

#include <stdlib.h>

static const char script[] = "use easing\n"
                             "actor Golem {\n"
                             "  var hp = 3\n"
                             "  message struck\n"
                             "  track legs = stroll()\n"
                             "  track later\n"
                             "  act main {\n"
                             "    race {\n"
                             "      until hp == 0 timeout 50\n"
                             "      await struck\n"
                             "      wait 30\n"
                             "      wait forever\n"
                             "    }\n"
                             "  }\n"
                             "  act stroll {\n"
                             "    wait 9\n"
                             "    start stroll() on later next frame\n"
                             "    glide_to(vec2(100, 0), 60)\n"
                             "  }\n"
                             "}\n";

static void assert_wait(const bk_wait *wait, bk_wait_kind kind, const char *on, uint32_t line,
                        uint32_t waited, uint32_t left) {
    assert_int_equal(wait->kind, kind);
    assert_string_equal(wait->on, on);
    assert_string_equal(wait->own_place.file, "golem.boss");
    assert_int_equal(wait->own_place.line, line);
    assert_int_equal(wait->waited, waited);
    assert_int_equal(wait->left, left);
}

static void each_track_tells_its_wait(void **state) {
    (void)state;
    bk_program *program = bk_compile_program("golem.boss", script, NULL);
    bk_def def = {.image = program->image, .image_size = program->image_size};
    def.memory_size = bk_memory_size(&def);
    def.memory = malloc(def.memory_size);
    bk_fight fight;
    assert_int_equal(bk_init(&fight, &def), BK_OK);
    for (int frame = 0; frame < 10; frame++) assert_int_equal(bk_step(&fight), BK_OK);

    bk_wait waits[6];
    assert_int_equal(bk_get_waits(&fight, NULL, 0), 6);
    assert_int_equal(bk_get_waits(&fight, waits, 6), 6);
    assert_wait(&waits[0], BK_WAIT_UNTIL, "hp == 0", 9, 10, 41);
    assert_wait(&waits[1], BK_WAIT_MESSAGE, "struck", 10, 10, 0);
    assert_wait(&waits[2], BK_WAIT_FRAMES, "", 11, 10, 21);
    assert_wait(&waits[3], BK_WAIT_FOREVER, "", 12, 10, 0);
    assert_wait(&waits[4], BK_WAIT_FRAMES, "", 18, 1, 1);
    assert_wait(&waits[5], BK_WAIT_TURN, "", 15, 1, 1);
    assert_string_equal(waits[4].place.file, "std/easing.boss");
    assert_int_equal(waits[3].track, bk_find(&fight, BK_TRACK, "main"));
    assert_int_equal(waits[4].track, bk_find(&fight, BK_TRACK, "Golem.legs"));
    assert_int_equal(waits[4].act, bk_find(&fight, BK_ACT, "glide_to"));
    free(def.memory);
    bk_free_program(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_track_tells_its_wait)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
