/* The text of a replay, and what a session makes of one. */
#include "playback/host.h"

#include <string.h>

#define HEAD "bosskit replay 1\n"

static bk_session *follow(const bk_program *program, const char *text, bk_session_def def) {
    bk_replay replay;
    bk_problem problem;
    if (!bk_parse_replay(&replay, program, "r", text, NULL, &problem)) fail_msg("%s", problem.text);
    def.replay = &replay;
    bk_session *session = bk_open(program, def);
    bk_replay_free(&replay);
    return session;
}

static void every_kind_of_line_is_written_as_it_was_read(void **state) {
    static const char text[] = HEAD
        "script 0123456789abcdef\nseed 4000000000\nstand-ins false\nfix-random 0.25\n"
        "finding stuck 7 my fight.boss:3:5\n"
        "0 set rank = 0.75\n0 start\n0 bot brawler\n1 spawn Imp\n"
        "1 answer ground #2 = -1.5\n1 set Imp.push #2 = vec2(1, -2)\n1 set target = #2\n"
        "2 hash 00000000000000ff\n"
        "2 post Golem.hit #1 = (blow: (damage: 5, from: vec2(0, 0), stance: taunt(line: \"Come "
        "on\")))\n"
        "3 draw attacks = 1\n3 pause #1 = 4\n4 despawn #2\n9 abort\n9 end\n";
    bk_replay replay;
    bk_problem problem;
    if (!bk_parse_replay(&replay, *state, "r", text, NULL, &problem)) fail_msg("%s", problem.text);
    assert_int_equal(replay.frames, 9);
    assert_int_equal(replay.input_count, 12);
    bk_buffer again = {0};
    bk_add_replay(&again, &replay, *state);
    assert_string_equal(again.text, text);
    bk_buffer_free(&again);
    bk_replay_free(&replay);
}

static void damage_is_named_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"", "r: this is not a replay"},
        {"{\"frame\":0}", "r:1: this is not a replay"},
        {"bosskit replay 2\n0 end", "version 2"},
        {HEAD "seed 1\n5 abort\n", "cut short"},
        {HEAD "seed -1\n0 end", "r:2: expected a seed"},
        {HEAD "seed 4294967296\n0 end", "r:2: expected a seed"},
        {HEAD "script 12\n0 end", "16 hex digits"},
        {HEAD "speed 1\n0 end", "found `speed`"},
        {HEAD "\n\n5 abort\n4 end", "r:5: frame 4 comes after frame 5"},
        {HEAD "0 end\n1 abort", "after the replay's `end`"},
        {HEAD "0 end now", "found `now`"},
        {HEAD "0 jump\n0 end", "found `jump`"},
        {HEAD "0 set rnak = 1\n0 end", "did you mean `rank`?"},
        {HEAD "0 set score = 1\n0 end", "named `score`"},
        {HEAD "0 set rank 1\n0 end", "expected `=`"},
        {HEAD "0 set rank = 0,5\n0 end", "decimal comma"},
        {HEAD "0\xE3\x80\x80"
              "end",
         "full-width space"},
        {HEAD "0 despawn #x\n0 end", "an actor's number"},
        {HEAD "1 hash 0000000000000000\n1 hash 0000000000000000\n1 end", "r:3:"},
        {HEAD "2147483648 end", "under 2^31"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bk_replay replay;
        bk_problem problem;
        assert_false(bk_parse_replay(&replay, *state, "r", cases[i][0], NULL, &problem));
        if (!strstr(problem.text, cases[i][1])) fail_msg("%s\n%s", cases[i][0], problem.text);
    }
}

static const char dice[] = "stream luck\n var a = 0\n var b = 0\n var c = 0\n var part: num\n"
                           "act main {\n a = luck.random(1, 1000); part = random()\n"
                           " b = luck.random(1, 1000)\n"
                           " choose { 1 => c = 1\n 0 => c = 2\n 3 => c = 3\n 0 => c = 4 }\n}";

static void forced_draws_go_to_their_stream_in_order(void **state) {
    (void)state;
    bk_program *program = bk_compile_text(dice);
    bk_session *session =
        follow(program, HEAD "0 draw luck = 41\n0 draw luck = 999\n1 end", (bk_session_def){0});
    bk_session_step(session);
    assert_int_equal(bk_word_of(&session->fight, "a"), 42);
    assert_int_equal(bk_word_of(&session->fight, "b"), 1000);
    bk_session_close(session);
    bk_free_program(program);
}

static void fixed_draws_land_at_their_fraction(void **state) {
    (void)state;
    static const struct {
        double fraction;
        int32_t a, part, c;
    } cases[] = {{0, 1, 0, 1}, {0.125, 126, 8192, 1}, {0.25, 251, 16384, 3}, {1, 1000, 65535, 3}};
    bk_program *program = bk_compile_text(dice);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bk_session *session = bk_open(
            program, (bk_session_def){.fixed_random = true, .random_fraction = cases[i].fraction});
        bk_session_step(session);
        assert_int_equal(bk_word_of(&session->fight, "a"), cases[i].a);
        assert_int_equal(bk_word_of(&session->fight, "part"), cases[i].part);
        assert_int_equal(bk_word_of(&session->fight, "c"), cases[i].c);
        bk_session_close(session);
    }
    bk_free_program(program);
}

static void a_set_before_the_start_differs_from_one_after(void **state) {
    const char *texts[] = {HEAD "0 set player = 7, 7\n1 end",
                           HEAD "0 start\n0 set player = 7, 7\n1 end"};
    for (int i = 0; i < 2; i++) {
        bk_session *session = follow(*state, texts[i], (bk_session_def){0});
        bk_session_step(session);
        assert_int_equal(bk_word_of(&session->fight, "first_seen"), BK_NUM(i ? 200 : 7));
        bk_session_close(session);
    }
}

static void calls_after_the_last_step_are_replayed(void **state) {
    bk_session *session = bk_open(*state, (bk_session_def){.records = true});
    bk_session_seek(session, 10);
    assert_int_equal(bk_abort(&session->fight), BK_FINISHED);
    bk_session *again = bk_open_recording(session, (bk_session_def){0});
    assert_int_equal(bk_session_seek(again, 10), BK_FINISHED);
    assert_int_equal(bk_hash(&again->fight), bk_hash(&session->fight));
    bk_session_close(again);
    bk_session_close(session);
}

static void a_replay_may_start_a_bot(void **state) {
    bk_session *direct = bk_open(*state, (bk_session_def){.bot = "brawler"});
    bk_session *session =
        follow(*state, HEAD "0 bot brawler\n100 end", (bk_session_def){.seeks = true});
    bk_session_seek(direct, 100);
    bk_session_seek(session, 100);
    bk_session *again = bk_open_recording(session, (bk_session_def){0});
    bk_session_seek(again, 100);
    assert_int_equal(bk_hash(&session->fight), bk_hash(&direct->fight));
    assert_int_equal(bk_hash(&again->fight), bk_hash(&direct->fight));
    bk_session_close(again);
    bk_session_close(session);
    bk_session_close(direct);
}

static void reload(bk_session *session, const bk_program *program, const char *set) {
    bk_problem problem;
    if (!bk_session_reload(session, program, &set, set != NULL, &problem))
        fail_msg("%s", problem.text);
}

static void push_until(bk_session *session, const char *input, uint32_t frame) {
    bk_id id = bk_id_of(&session->fight, BK_VARIABLE, input);
    while (session->frame < frame) {
        int32_t push = (int32_t)session->frame;
        assert_int_equal(bk_set(&session->fight, BK_NO_ACTOR, id, &push, 1), BK_OK);
        bk_session_step(session);
    }
}

static void a_reload_plays_the_same_inputs_by_name(void **state) {
    (void)state;
    bk_program *programs[] = {
        bk_compile_text("param gain: int = 1\n input push: int\n var sum = 0\n"
                        "act main { loop { sum += gain * push; wait 1 } }"),
        bk_compile_text("var sum = 0\n input other: vec2\n input push: int\n param gain: int = 1\n"
                        "act main { loop { sum += push > 130 ? 0 : gain * push; wait 1 } }"),
        bk_compile_text("param gain: int = 1\n input shove: int\n var sum = 0\n")};
    bk_session *session = bk_open(programs[0], (bk_session_def){.seeks = true});
    push_until(session, "push", 200);

    for (int twice = 0; twice < 2; twice++) {
        reload(session, programs[1], NULL);
        assert_int_equal(session->frame, 200);
        assert_int_equal(bk_word_of(&session->fight, "sum"), 130 * 131 / 2);
        assert_int_equal(session->matched_at, 120);
        assert_int_equal(session->diverged_at, 180);
    }
    reload(session, programs[2], NULL);
    assert_int_equal(session->skipped, 200);
    reload(session, programs[0], NULL);
    assert_int_equal(session->skipped, 0);
    assert_int_equal(session->diverged_at, -1);

    reload(session, programs[0], "gain=2");
    assert_int_equal(bk_word_of(&session->fight, "sum"), 199 * 200);
    const char *bad = "gain=much";
    bk_problem problem;
    assert_false(bk_session_reload(session, programs[1], &bad, 1, &problem));
    assert_ptr_equal(session->program, programs[0]);
    push_until(session, "push", 201);
    assert_int_equal(bk_word_of(&session->fight, "sum"), 200 * 201);

    bk_session_close(session);
    for (int i = 0; i < 3; i++) bk_free_program(programs[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_is_written_as_it_was_read),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(forced_draws_go_to_their_stream_in_order),
        cmocka_unit_test(fixed_draws_land_at_their_fraction),
        cmocka_unit_test(a_set_before_the_start_differs_from_one_after),
        cmocka_unit_test(calls_after_the_last_step_are_replayed),
        cmocka_unit_test(a_replay_may_start_a_bot),
        cmocka_unit_test(a_reload_plays_the_same_inputs_by_name),
    };
    return cmocka_run_group_tests(tests, bk_load_arena, bk_free_arena);
}
