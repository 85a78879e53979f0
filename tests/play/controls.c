/* Keys and gamepads reach a script's inputs. */
#include "rig.h"

static const char every_kind[] = "enum Stance { low, middle, high }\n"
                                 "input player: vec2\n"
                                 "input jump: bool\n"
                                 "input move: vec2\n"
                                 "input guard: bool = true\n"
                                 "input stance: Stance\n"
                                 "input look: vec2\n"
                                 "actor Dummy {\n"
                                 "  var taken = 0\n"
                                 "  var taunts = 0\n"
                                 "  on hit(damage: 1..49) { taken += damage }\n"
                                 "  on taunt { taunts += 1 }\n"
                                 "}\n";

static void move_takes_the_arrows_and_is_never_longer_than_1(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, every_kind);
    rig_key(rig, SDL_SCANCODE_LEFT, true);
    rig_play(rig, 1);
    assert_int_equal(rig_word(rig, "move", 0), BK_NUM(-1));
    rig_key(rig, SDL_SCANCODE_S, true);
    rig_play(rig, 1);
    /* A diagonal is 1 long: 65536 / sqrt(2) each way. */
    assert_int_equal(rig_word(rig, "move", 0), -46340);
    assert_int_equal(rig_word(rig, "move", 1), 46340);
    assert_int_equal(rig_word(rig, "player", 0), 0);
    rig_key(rig, SDL_SCANCODE_LEFT, false);
    rig_key(rig, SDL_SCANCODE_S, false);
    rig_play(rig, 1);
    assert_int_equal(rig_word(rig, "move", 0) | rig_word(rig, "move", 1), 0);
}

static void a_tap_between_two_frames_lasts_one_frame(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, every_kind);
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 1);
    assert_true(rig_word(rig, "jump", 0));
    rig_play(rig, 1);
    assert_false(rig_word(rig, "jump", 0));
    assert_true(rig_word(rig, "guard", 0)); /* its key was never touched */
}

static void messages_follow_the_bools_and_are_posted_once_a_press(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, every_kind);
    rig_key(rig, SDL_SCANCODE_C, true);
    rig_key(rig, SDL_SCANCODE_V, true);
    rig_tap(rig, SDL_SCANCODE_3);
    rig_play(rig, 5);
    assert_int_equal(rig_word(rig, "Dummy.taunts", 0), 1);
    assert_int_equal(rig_word(rig, "Dummy.taken", 0), 25);
    assert_int_equal(rig_word(rig, "stance", 0), 2);
}

static void a_gamepad_gives_the_same_inputs(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, every_kind);
    const SDL_Event events[] = {
        {.caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_LEFTX, .value = 16384}},
        {.caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_RIGHTY, .value = 3000}},
        {.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = SDL_CONTROLLER_BUTTON_A}},
        {.cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = SDL_CONTROLLER_BUTTON_START}},
    };
    for (int i = 0; i < 3; i++) bk_viewer_event(&rig->viewer, &events[i]);
    rig_play(rig, 1);
    assert_in_range(rig_word(rig, "move", 0), 32760, 32776);
    assert_int_equal(rig_word(rig, "look", 1), 0); /* within the dead zone */
    assert_true(rig_word(rig, "jump", 0));
    bk_viewer_event(&rig->viewer, &events[3]);
    rig_play(rig, 5);
    assert_int_equal(rig->session->frame, 1);
}

static void shoulders_take_keys_and_triggers(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, "struct Pad { r2: 0..255 = 0, l2: 0..255 = 0, l1: 0..255 = 0 }\n"
                       "input shoulders: Pad\n");
    SDL_Event pull = {.caxis = {SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
                                .value = 32767}};
    bk_viewer_event(&rig->viewer, &pull);
    rig_key(rig, SDL_SCANCODE_Q, true);
    rig_play(rig, 1);
    assert_int_equal(rig_word(rig, "shoulders", 0), 255);
    assert_int_equal(rig_word(rig, "shoulders", 1), 0);
    assert_int_equal(rig_word(rig, "shoulders", 2), 128);
}

static void player_is_steered_inside_the_field(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, "input player: vec2 = vec2(200, 560)\n");
    rig_key(rig, SDL_SCANCODE_RIGHT, true);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "player", 0), BK_NUM(240));
    rig_play(rig, 100);
    assert_int_equal(rig_word(rig, "player", 0), BK_NUM(480));
    assert_int_equal(rig_word(rig, "player", 1), BK_NUM(560));
}

static void a_rewind_replays_the_moves_until_a_new_one(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, "input player: vec2 = vec2(200, 560)\n");
    rig_key(rig, SDL_SCANCODE_RIGHT, true);
    rig_play(rig, 20);
    rig_key(rig, SDL_SCANCODE_RIGHT, false);
    rig_tap(rig, SDL_SCANCODE_HOME);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "player", 0), BK_NUM(240));
    rig_tap(rig, SDL_SCANCODE_LEFT);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "player", 0), BK_NUM(236));
}

static void a_bot_keeps_the_controls_until_enter(void **state) {
    test_rig *rig = *state;
    rig_save(rig, "input player: vec2\nbot drifter { loop { player += vec2(1, 0); wait 1 } }\n");
    rig_open(rig, rig->path, (bk_session_def){.bot = "drifter"});
    rig_key(rig, SDL_SCANCODE_DOWN, true);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "player", 1), 0);
    rig_tap(rig, SDL_SCANCODE_RETURN);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "player", 0), BK_NUM(10));
    assert_int_equal(rig_word(rig, "player", 1), BK_NUM(40));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(move_takes_the_arrows_and_is_never_longer_than_1),
        RIG_TEST(a_tap_between_two_frames_lasts_one_frame),
        RIG_TEST(messages_follow_the_bools_and_are_posted_once_a_press),
        RIG_TEST(a_gamepad_gives_the_same_inputs),
        RIG_TEST(shoulders_take_keys_and_triggers),
        RIG_TEST(player_is_steered_inside_the_field),
        RIG_TEST(a_rewind_replays_the_moves_until_a_new_one),
        RIG_TEST(a_bot_keeps_the_controls_until_enter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
