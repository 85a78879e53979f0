/* The identities of the calls of an `extern act`. */
#include "playback/host.h"

#include <string.h>

static const char layers[] = "var legs = 0\nvar arms = 0\n"
                             "extern act animate(layer: int) -> 0..9\n"
                             "actor Knight {\n"
                             "  input message staggered\n"
                             "  act main {\n"
                             "    race { await staggered; animate(0) }\n"
                             "    all {\n"
                             "      { let got = animate(1); legs = got }\n"
                             "      { let got = animate(2); arms = got }\n"
                             "    }\n"
                             "    finish won\n"
                             "  }\n"
                             "}\n";

typedef struct game {
    bk_program *program;
    bk_session *session;
    bk_fight *fight;
    bk_id done;
} game;

static game open_game(const char *script) {
    game g = {.program = bk_compile_text(script)};
    g.session = bk_open(g.program, (bk_session_def){.no_stand_ins = true, .records = true});
    g.fight = &g.session->fight;
    g.done = bk_find(g.fight, BK_MESSAGE, "animate.done");
    return g;
}

static void close_game(game g) {
    bk_session_close(g.session);
    bk_free_program(g.program);
}

static void expect_event(game g, const char *name, bk_call_id call) {
    bk_event event;
    assert_true(bk_next_event(g.fight, &event));
    assert_int_equal(event.id, bk_id_of(g.fight, BK_EVENT, name));
    assert_int_equal(bk_event_call(g.fight, &event), call);
}

static bk_status end_call(game g, bk_call_id call, int32_t result) {
    return bk_end_call(g.fight, BK_NO_ACTOR, g.done, call, &result, 1);
}

/* Call 1 is cancelled; 2 and 3 are running. */
static game open_staggered_game(void) {
    game g = open_game(layers);
    bk_session_step(g.session);
    expect_event(g, "animate", 1);
    bk_post(g.fight, BK_NO_ACTOR, bk_id_of(g.fight, BK_MESSAGE, "staggered"), NULL, 0);
    bk_session_step(g.session);
    expect_event(g, "animate.cancel", 1);
    expect_event(g, "animate", 2);
    expect_event(g, "animate", 3);
    return g;
}

static void a_done_ends_only_the_call_that_it_names(void **state) {
    (void)state;
    game g = open_staggered_game();
    assert_int_equal(end_call(g, 1, 9), BK_OK);  /* late */
    assert_int_equal(end_call(g, 77, 9), BK_OK); /* never begun */
    assert_int_equal(end_call(g, 3, 4), BK_OK);
    assert_int_equal(end_call(g, 3, 9), BK_OK); /* doubled */
    assert_int_equal(bk_session_step(g.session), BK_OK);
    assert_int_equal(bk_word_of(g.fight, "legs"), 0);
    assert_int_equal(bk_word_of(g.fight, "arms"), 4);
    bk_actor knight = bk_next_actor(g.fight, BK_NO_ID, BK_NO_ACTOR);
    assert_int_equal(bk_end_call(g.fight, knight, g.done, 2, &(int32_t){5}, 1), BK_OK);
    assert_int_equal(bk_session_step(g.session), BK_FINISHED);
    assert_int_equal(bk_word_of(g.fight, "legs"), 5);

    bk_buffer text = {0};
    bk_add_replay(&text, &g.session->replay, g.program);
    assert_non_null(strstr(text.text, "\n3 post animate.done #1 call 2 = (result: 5)\n"));
    bk_buffer_free(&text);
    bk_session *again = bk_open_recording(g.session, (bk_session_def){0});
    for (int frame = 0; frame < 4; frame++) bk_session_step(again);
    assert_int_equal(bk_hash(&again->fight), bk_hash(g.fight));
    bk_session_close(again);
    close_game(g);
}

static void a_done_with_no_identity_ends_them_all(void **state) {
    (void)state;
    game g = open_staggered_game();
    assert_int_equal(bk_post(g.fight, BK_NO_ACTOR, g.done, &(int32_t){7}, 1), BK_OK);
    assert_int_equal(bk_session_step(g.session), BK_FINISHED);
    assert_int_equal(bk_word_of(g.fight, "legs") + bk_word_of(g.fight, "arms"), 14);
    close_game(g);
}

static void misuse_is_refused(void **state) {
    (void)state;
    game g = open_staggered_game();
    bk_id other = bk_id_of(g.fight, BK_MESSAGE, "staggered");
    assert_int_equal(bk_end_call(g.fight, BK_NO_ACTOR, other, 2, NULL, 0), BK_ERROR_UNKNOWN_ID);
    assert_int_equal(bk_end_call(g.fight, BK_NO_ACTOR, g.done, 2, NULL, 0), BK_ERROR_WRONG_SIZE);
    assert_int_equal(bk_end_call(g.fight, 1, g.done, 2, &(int32_t){0}, 1), BK_ERROR_STALE_ACTOR);
    assert_int_equal(bk_end_call(NULL, BK_NO_ACTOR, g.done, 2, NULL, 0), BK_ERROR_NULL);
    assert_int_equal(end_call(g, 2, 10), BK_ERROR_OUT_OF_RANGE);
    assert_int_equal(end_call(g, BK_NO_CALL, 0), BK_ERROR_OUT_OF_RANGE);
    assert_int_equal(bk_event_call(g.fight, NULL), BK_NO_CALL);

    static const char *const lines[][2] = {
        {"bosskit replay 1\n0 post staggered call 1\n0 end", "only the `done`"},
        {"bosskit replay 1\n0 post animate.done call 0 = (result: 1)\n0 end", "from 1"},
        {"bosskit replay 1\n0 post animate.done call\n0 end", "a call's number"}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        bk_replay replay;
        bk_problem problem;
        assert_false(bk_parse_replay(&replay, g.program, "r", lines[i][0], NULL, &problem));
        assert_non_null(strstr(problem.text, lines[i][1]));
    }
    close_game(g);
}

static void identities_take_none_of_the_room_for_events(void **state) {
    (void)state;
    game g = open_game("settings { events: 8 }\nevent tick\nextern act animate\n"
                       "act main { loop { race { animate(); wait 1 }; emit tick; emit tick } }\n");
    bk_session_step(g.session);
    for (bk_call_id call = 1; call < 5; call++) {
        assert_int_equal(bk_session_step(g.session), BK_OK);
        expect_event(g, "animate.cancel", call);
        expect_event(g, "tick", BK_NO_CALL);
        expect_event(g, "tick", BK_NO_CALL);
        expect_event(g, "animate", call + 1);
    }
    close_game(g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_done_ends_only_the_call_that_it_names),
        cmocka_unit_test(a_done_with_no_identity_ends_them_all),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(identities_take_none_of_the_room_for_events)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
