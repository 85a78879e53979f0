/* Seeking, the timeline, params and reloading. */
#include "rig.h"

#include "base/atomic_file.h"
#include "playback/files/load.h"

#include <string.h>

#define COUNTER(step)                                                                              \
    "param gain: int = 1\ninput push: bool\nvar total = 0\n"                                       \
    "act main { loop { total += gain * " step " + (push ? 1000 : 0); wait 1 } }\n"

static const char three_phases[] = "event phase_began(title: text)\n"
                                   "act calm { wait 100 }\n"
                                   "act main {\n"
                                   "  for title in [\"One\", \"Two\", \"Three\"] {\n"
                                   "    emit phase_began(title)\n"
                                   "    calm()\n"
                                   "  }\n"
                                   "  wait forever\n"
                                   "}\n";

/* Long enough for the viewer to see that the file has changed, and then kept still. */
static void save_and_wait(test_rig *rig, const char *text) {
    rig_save(rig, text);
    rig_play(rig, 12);
}

static void hashes_match_a_headless_run(test_rig *rig, const char *path) {
    enum { FRAMES = 700 };
    bk_session_def def = {.bot = "hero", .seed = 7};
    rig_open(rig, path, def);
    bk_stage *stage = bk_create_stage();
    for (int frame = 0; frame < FRAMES; frame++) {
        assert_non_null(bk_stage_draw(stage, &rig->session->fight, BK_STAGE_HIT_SHAPES));
        bk_viewer_do(&rig->viewer, BK_DO_STEP);
    }
    bk_destroy_stage(stage);
    assert_int_equal(bk_get_look_fault(&rig->session->fight).kind, BK_FAULT_NONE);
    assert_int_equal(bk_hash(&rig->session->fight), headless_hash(rig->program, def, FRAMES));

    static const uint32_t visits[] = {1, 699, 300, 299, 301, 0, 1200, 64, 1199};
    for (size_t i = 0; i < sizeof visits / sizeof *visits; i++) {
        bk_transport_seek(&rig->viewer.deck.transport, visits[i]);
        if (i % 4 == 2) assert_true(bk_transport_reload(&rig->viewer.deck.transport));
        assert_int_equal(rig->session->frame, visits[i]);
        assert_int_equal(bk_hash(&rig->session->fight),
                         headless_hash(rig->program, def, visits[i]));
    }
}

static void watching_and_seeking_leave_cheese_unchanged(void **state) {
    hashes_match_a_headless_run(*state, "examples/cheese/cheese.boss");
}

static void watching_and_seeking_leave_skeith_unchanged(void **state) {
    hashes_match_a_headless_run(*state, "examples/skeith/skeith.boss");
}

static void watching_and_seeking_leave_the_moth_unchanged(void **state) {
    hashes_match_a_headless_run(*state, "examples/danmaku/danmaku.boss");
}

static void keys_pause_step_and_change_speed(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, COUNTER("1"));
    rig_tap(rig, SDL_SCANCODE_MINUS);
    rig_tap(rig, SDL_SCANCODE_MINUS);
    rig_play(rig, 40);
    assert_int_equal(rig->session->frame, 10);
    rig_tap(rig, SDL_SCANCODE_COMMA);
    rig_play(rig, 40);
    assert_int_equal(rig_word(rig, "total", 0), 9);
    rig_tap(rig, SDL_SCANCODE_PERIOD);
    rig_tap(rig, SDL_SCANCODE_PERIOD);
    assert_int_equal(rig_word(rig, "total", 0), 11);
}

static void skips_between_phases(test_rig *rig) {
    rig_tap(rig, SDL_SCANCODE_P);
    assert_int_equal(rig->session->frame, 101);
    rig_tap(rig, SDL_SCANCODE_P);
    rig_tap(rig, SDL_SCANCODE_P); /* there is no fourth */
    assert_int_equal(rig->session->frame, 201);
    bk_viewer_do(&rig->viewer, BK_DO_LAST_PHASE);
    assert_int_equal(rig->session->frame, 101);
    const bk_timeline_row *phases = &rig->viewer.deck.transport.timeline.rows[BK_TIMELINE_PHASES];
    assert_int_equal(phases->count, 3);
    assert_string_equal(bk_text(&rig->session->fight, phases->marks[2].value), "Three");
}

static void p_goes_to_the_next_phase(void **state) {
    rig_open_text(*state, three_phases);
    rig_play(*state, 5);
    skips_between_phases(*state);
}

static void p_goes_to_the_next_phase_when_playing_by_hand(void **state) {
    test_rig *rig = *state;
    bk_problem problem;
    rig_open_text(rig, three_phases);
    rig_play(rig, 5);
    assert_true(bk_transport_take_over(&rig->viewer.deck.transport, &problem));
    skips_between_phases(rig);
}

#define WALL(hero)                                                                                 \
    "input push: bool\nvar hp = 50\nevent phase_began\nbot hero { " hero " }\n"                    \
    "act main { loop { hp -= int(push); if hp == 0 { emit phase_began; hp = 99 }; wait 1 } }\n"

static void the_hero_earns_a_phase_and_lets_go_of_the_keys(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, WALL("push = true"));
    rig_play(rig, 20);
    bk_transport_seek(&rig->viewer.deck.transport, 10);
    rig_tap(rig, SDL_SCANCODE_P);
    assert_int_equal(rig->session->frame, 60);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "hp", 0), 99);
    rig_tap(rig, SDL_SCANCODE_P);
    assert_int_equal(rig->session->frame, 169);
}

static void a_hero_that_earns_nothing_leaves_the_moves_alone(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, WALL("push = false"));
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_HOME);
    rig_tap(rig, SDL_SCANCODE_P);
    assert_int_equal(rig->session->frame, 0);
    rig_tap(rig, SDL_SCANCODE_END);
    assert_int_equal(rig_word(rig, "hp", 0), 49);
}

static void taking_over_lets_go_of_what_the_bot_held(void **state) {
    test_rig *rig = *state;
    rig_save(rig, WALL("push = true"));
    rig_open(rig, rig->path, (bk_session_def){.bot = "hero"});
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_RETURN);
    rig_play(rig, 10);
    assert_int_equal(rig_word(rig, "hp", 0), 40);
}

static void a_save_shows_the_same_frame_and_moves_under_the_new_rules(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, COUNTER("1"));
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 50);
    rig_tap(rig, SDL_SCANCODE_SPACE);
    save_and_wait(rig, COUNTER("3"));
    assert_int_equal(rig->session->frame, 50);
    assert_int_equal(rig_word(rig, "total", 0), 1150);
}

static void the_timeline_keeps_the_moves_ahead_of_a_save(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, COUNTER("1"));
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 50);
    rig_tap(rig, SDL_SCANCODE_SPACE);
    rig_tap(rig, SDL_SCANCODE_HOME);
    save_and_wait(rig, COUNTER("3"));
    while (bk_transport_scout(&rig->viewer.deck.transport, 10)) continue;
    assert_int_equal(rig->viewer.deck.transport.timeline.known, 50);
}

static void a_broken_save_leaves_the_last_good_version_running(void **state) {
    test_rig *rig = *state;
    const bk_buffer *errors = &rig->viewer.deck.transport.errors;
    rig_open_text(rig, COUNTER("1"));
    save_and_wait(rig, ""); /* as an editor leaves it for a moment */
    save_and_wait(rig, COUNTER("gian"));
    assert_non_null(strstr(bk_buffer_text(errors), "fight.boss:4:"));
    assert_int_equal(rig_word(rig, "total", 0), 24);
    save_and_wait(rig, COUNTER("2"));
    assert_int_equal(errors->length, 0);
    assert_int_equal(rig_word(rig, "total", 0), 72);
}

static void a_half_done_edit_loses_neither_the_frame_nor_the_moves(void **state) {
    test_rig *rig = *state;
    rig_open_text(rig, COUNTER("1"));
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 50);
    rig_tap(rig, SDL_SCANCODE_SPACE);
    save_and_wait(rig, "act main { wait 5; finish early }\n");
    assert_int_equal(rig->session->frame, 6);
    save_and_wait(rig, COUNTER("2"));
    assert_int_equal(rig->session->frame, 50);
    assert_int_equal(rig_word(rig, "total", 0), 1100);
}

static void a_param_changes_the_fight_from_its_start(void **state) {
    test_rig *rig = *state;
    bk_problem problem;
    rig_open_text(rig, COUNTER("1"));
    rig_play(rig, 50);
    rig_tap(rig, SDL_SCANCODE_SPACE);
    assert_true(bk_transport_set(&rig->viewer.deck.transport, "gain=4", &problem));
    assert_false(bk_transport_set(&rig->viewer.deck.transport, "gain=lots", &problem));
    assert_int_equal(rig_word(rig, "total", 0), 200);
    save_and_wait(rig, COUNTER("2"));
    assert_int_equal(rig_word(rig, "total", 0), 400);
}

static int32_t total_in_scene(test_rig *rig) {
    const bk_fight *fight = &bk_deck_shown(&rig->viewer.deck)->fight;
    int32_t total = -1;
    bk_get(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, "total"), &total, 1);
    return total;
}

static void a_scene_takes_the_keys_and_reloads_when_saved(void **state) {
    test_rig *rig = *state;
    static const char outer[] = "use scene\nact main { play_scene(\"fight.boss\") }\n";
    char path[sizeof rig->path];
    bk_problem problem;
    snprintf(path, sizeof path, "%s/outer.boss", rig->folder);
    assert_true(bk_write_file(path, outer, strlen(outer), &problem));
    rig_save(rig, COUNTER("1"));
    rig_open(rig, path, (bk_session_def){0});
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_Z);
    rig_play(rig, 10);
    rig_tap(rig, SDL_SCANCODE_SPACE);
    int32_t frames = total_in_scene(rig) - 1000;
    assert_in_range(frames, 18, 20);
    save_and_wait(rig, COUNTER("gian"));
    assert_int_equal(total_in_scene(rig), -1);
    rig_save(rig, COUNTER("2"));
    rig_play(rig, 90);
    assert_int_equal(total_in_scene(rig), 1000 + 2 * frames);
    remove(path);
}

static void open_own_recording(test_rig *rig, const char *text, bk_replay_finding finding) {
    rig_save(rig, text);
    bk_buffer errors = {0};
    bk_problem problem;
    bk_replay replay;
    bk_program *program = bk_load_program(rig->path, &errors);
    bk_session *session = bk_session_open(program, &(bk_session_def){.records = true}, &problem);
    bk_session_seek(session, 300);
    assert_true(bk_session_recording(session, &replay, &problem));
    replay.finding = finding;
    rig_open(rig, rig->path, (bk_session_def){.replay = &replay});
    bk_replay_free(&replay);
    bk_session_close(session);
    bk_free_program(program);
}

static void a_replay_says_where_it_parts_for_as_long_as_it_does(void **state) {
    test_rig *rig = *state;
    open_own_recording(rig, COUNTER("1"), (bk_replay_finding){0});
    rig_play(rig, 400);
    assert_int_equal(rig->session->frame, 300);
    for (int saves = 0; saves < 2; saves++) {
        save_and_wait(rig, COUNTER("(total < 130 ? 1 : 2)"));
        assert_int_equal(rig->session->matched_at, 120);
        assert_int_equal(rig->session->diverged_at, 180);
    }
    save_and_wait(rig, COUNTER("1"));
    assert_int_equal(rig->session->diverged_at, -1);
}

static void a_replay_closes_at_the_frame_to_stop_at(void **state) {
    test_rig *rig = *state;
    open_own_recording(rig, COUNTER("1"), (bk_replay_finding){0});
    rig->viewer.deck.stop_at = rig->viewer.deck.transport.watched.frames =
        100; /* as --frames sets them */
    rig_play(rig, 99);
    assert_false(rig->viewer.quit);
    rig_play(rig, 5);
    assert_true(rig->viewer.quit);
    assert_int_equal(rig->session->frame, 100);
}

static void a_finding_opens_paused_at_its_park(void **state) {
    test_rig *rig = *state;
    open_own_recording(rig, three_phases, (bk_replay_finding){"stuck", 300, "fight.boss:8:3"});
    rig_play(rig, 10);
    assert_int_equal(rig->session->frame, 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(watching_and_seeking_leave_cheese_unchanged),
        RIG_TEST(watching_and_seeking_leave_skeith_unchanged),
        RIG_TEST(watching_and_seeking_leave_the_moth_unchanged),
        RIG_TEST(keys_pause_step_and_change_speed),
        RIG_TEST(p_goes_to_the_next_phase),
        RIG_TEST(p_goes_to_the_next_phase_when_playing_by_hand),
        RIG_TEST(the_hero_earns_a_phase_and_lets_go_of_the_keys),
        RIG_TEST(a_hero_that_earns_nothing_leaves_the_moves_alone),
        RIG_TEST(taking_over_lets_go_of_what_the_bot_held),
        RIG_TEST(a_save_shows_the_same_frame_and_moves_under_the_new_rules),
        RIG_TEST(the_timeline_keeps_the_moves_ahead_of_a_save),
        RIG_TEST(a_broken_save_leaves_the_last_good_version_running),
        RIG_TEST(a_half_done_edit_loses_neither_the_frame_nor_the_moves),
        RIG_TEST(a_param_changes_the_fight_from_its_start),
        RIG_TEST(a_scene_takes_the_keys_and_reloads_when_saved),
        RIG_TEST(a_replay_says_where_it_parts_for_as_long_as_it_does),
        RIG_TEST(a_replay_closes_at_the_frame_to_stop_at),
        RIG_TEST(a_finding_opens_paused_at_its_park),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
