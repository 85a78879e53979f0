/* Seeking, recording and taking over, across scenes. */
#include "playback/session/scene.h"

#include "playback/files/load.h"

#include <stdarg.h>

#include <cmocka.h>

/* With both duels won, they run on frames 11 to 110 and 121 to 220. */
enum { FRAMES = 221 };

static bk_program *hub;
static bk_problem problem;

static bk_session *open_hub(bk_session_def def) {
    def.seeks = true;
    bk_session *session = bk_session_open(hub, &def, &problem);
    if (!session) fail_msg("%s", problem.text);
    return session;
}

static uint64_t shown_hash(bk_session *session) {
    return bk_hash(&bk_session_shown(session)->fight);
}

static int32_t value_of(const bk_session *session, const char *name) {
    int32_t value = 0;
    bk_id id = bk_find(&session->fight, BK_VARIABLE, name);
    assert_int_equal(bk_get(&session->fight, BK_NO_ACTOR, id, &value, 1), BK_OK);
    return value;
}

static void strike(bk_session *session, int32_t on) {
    bk_fight *fight = &bk_session_shown(session)->fight;
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, "strike"), &on, 1),
                     BK_OK);
}

/* Opens a session on the text of another's recording. */
static bk_session *replay_of(const bk_session *session) {
    bk_replay replay;
    bk_buffer text = {0};
    assert_true(bk_session_recording(session, &replay, &problem));
    bk_add_replay(&text, &replay, hub);
    bk_replay_free(&replay);
    assert_true(bk_parse_replay(&replay, hub, "replay", text.text, NULL, &problem));
    bk_session *copy = open_hub((bk_session_def){.replay = &replay});
    bk_replay_free(&replay);
    bk_buffer_free(&text);
    return copy;
}

static void assert_replays(bk_session *session) {
    bk_session *copy = replay_of(session);
    for (uint32_t frame = 0, end = session->reached; frame <= end; frame++) {
        bk_session_seek(session, frame);
        bk_session_seek(copy, frame);
        assert_int_equal(shown_hash(copy), shown_hash(session));
    }
    assert_int_equal(bk_troubled_session(copy)->diverged_at, -1);
    bk_session_close(copy);
}

static void seeks_into_and_out_of_scenes(void **state) {
    (void)state;
    bk_session *session = open_hub((bk_session_def){.bot = "visitor"});
    uint64_t hashes[FRAMES];
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        bool in_duel = frame % 110 > 10 || (frame > 0 && frame % 110 == 0);
        assert_int_equal(bk_session_shown(session) != session, in_duel);
        hashes[frame] = shown_hash(session);
        assert_int_equal(bk_session_step(session), frame + 1 < FRAMES ? BK_OK : BK_FINISHED);
    }
    assert_int_not_equal(hashes[50], hashes[160]);
    for (uint32_t i = 0; i < FRAMES; i++) {
        assert_int_equal(bk_session_seek(session, i * 97 % FRAMES), BK_OK);
        assert_int_equal(shown_hash(session), hashes[i * 97 % FRAMES]);
    }
    assert_replays(session);
    bk_session_close(session);
}

static void an_input_in_a_past_scene_rewrites_what_follows(void **state) {
    (void)state;
    bk_session *session = open_hub((bk_session_def){0});
    assert_int_equal(bk_session_seek(session, 1000), BK_FINISHED);
    assert_int_equal(value_of(session, "losses"), 2);
    bk_session_seek(session, 40);
    strike(session, true);
    assert_int_equal(bk_session_seek(session, 1000), BK_FINISHED);
    assert_int_equal(value_of(session, "wins"), 1);
    assert_replays(session);
    bk_session_close(session);
}

static void the_player_takes_a_scene_over_from_a_bot(void **state) {
    (void)state;
    bk_session *session = open_hub((bk_session_def){.bot = "visitor"});
    bk_session_seek(session, 200);
    bk_session_seek(session, 150);
    uint64_t hash = shown_hash(session);
    assert_true(bk_session_take_over(session, &problem));
    assert_int_equal(shown_hash(session), hash);
    strike(session, false);
    assert_int_equal(bk_session_seek(session, 1000), BK_FINISHED);
    assert_int_equal(value_of(session, "wins"), 1);
    assert_int_equal(value_of(session, "losses"), 1);
    assert_replays(session);
    bk_session_close(session);
}

static void a_reload_keeps_the_place_in_a_scene(void **state) {
    (void)state;
    bk_session *session = open_hub((bk_session_def){0});
    bk_session_seek(session, 30);
    strike(session, true);
    bk_session_seek(session, 70);
    assert_true(bk_session_reload(session, hub, NULL, 0, &problem));
    assert_int_equal(value_of(bk_session_shown(session), "hits"), 40);
    bk_session_seek(session, 135);
    assert_int_equal(value_of(session, "wins"), 1);
    bk_session_close(session);
}

static void a_game_plays_scenes_through_events(void **state) {
    (void)state;
    bk_session *session = open_hub((bk_session_def){.no_stand_ins = true});
    bk_fight *fight = &session->fight;
    while (session->frame < 100 && bk_session_step(session) == BK_OK) {
        for (bk_event event; bk_next_event(fight, &event);) {
            assert_int_equal(event.id, bk_find(fight, BK_EVENT, "play_scene"));
            assert_string_equal(bk_text(fight, event.values[0]), "duel.boss");
            const int32_t won = 0;
            bk_post(fight, event.actor, bk_find(fight, BK_MESSAGE, "play_scene.done"), &won, 1);
        }
    }
    assert_int_equal(bk_ending(fight), bk_find(fight, BK_ENDING, "won"));
    bk_session_close(session);
}

int main(void) {
    bk_buffer errors = {0};
    hub = bk_load_program("tests/scenes/parts/hub.boss", &errors);
    if (!hub) fail_msg("%s", bk_buffer_text(&errors));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeks_into_and_out_of_scenes),
        cmocka_unit_test(an_input_in_a_past_scene_rewrites_what_follows),
        cmocka_unit_test(the_player_takes_a_scene_over_from_a_bot),
        cmocka_unit_test(a_reload_keeps_the_place_in_a_scene),
        cmocka_unit_test(a_game_plays_scenes_through_events)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    bk_free_program(hub);
    return failed;
}
