/* bosskit/tools.h, as a game uses it. */
#include "mesh/scratch.h"
#include "playback/host.h"

#include <bosskit/tools.h>

#include <string.h>

#define COUNTER "input push: int\n saved var sum = 0\n event tick\n"

static bk_live *open_live(const char *path, const bk_def *def) {
    bk_live_error error;
    bk_live *live = bk_live_open(path, def, &error);
    if (!live) fail_msg("%s", error.text);
    return live;
}

static void push(bk_live *live, int32_t amount) {
    bk_fight *fight = bk_live_fight(live);
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, bk_id_of(fight, BK_VARIABLE, "push"), &amount, 1),
                     BK_OK);
    assert_int_equal(bk_live_step(live), BK_OK);
}

static void count_notes(void *context, const bk_note *note) {
    (void)note;
    ++*(int *)context;
}

static void an_edit_is_noticed_and_replayed_in_silence(void **state) {
    (void)state;
    int notes = 0;
    bk_live_error error;
    bk_event event;
    bk_write_scratch("rule.boss", "fn gain -> int { return 1 }");
    bk_live *live =
        open_live(bk_write_scratch("main.boss",
                                   "use \"rule.boss\"\n" COUNTER
                                   "act main { loop { sum += gain() * push; emit tick; wait 1 } }"),
                  &(bk_def){.hooks = {.context = &notes, .observe = count_notes}});
    bk_fight *fight = bk_live_fight(live);
    for (int32_t i = 1; i <= 10; i++) push(live, i);
    assert_false(bk_live_changed(live));

    bk_write_scratch("rule.boss", "fn gain -> int { return oops }");
    assert_true(bk_live_changed(live));
    assert_false(bk_live_reload(live, &error));
    assert_non_null(strstr(error.text, "rule.boss:1:25: error:"));
    assert_false(bk_live_changed(live));
    push(live, 45);
    assert_int_equal(bk_word_of(fight, "sum"), 100);

    int notes_before = notes;
    bk_write_scratch("rule.boss", "fn gain -> int { return 30 }");
    assert_true(bk_live_changed(live) && bk_live_reload(live, NULL));
    assert_int_equal(bk_frame(fight), 11);
    assert_int_equal(bk_word_of(fight, "sum"), 3000);
    assert_int_equal(notes, notes_before);
    assert_false(bk_next_event(fight, &event));
    push(live, 1);
    assert_true(bk_next_event(fight, &event) && notes > notes_before);
    bk_live_close(live);
}

static void a_rewind_forgets_the_future(void **state) {
    (void)state;
    bk_live *live = open_live(
        bk_write_scratch("sum.boss", COUNTER "act main { loop { sum += push; wait 1 } }"), NULL);
    for (int32_t i = 1; i <= 100; i++) push(live, i);
    assert_int_equal(bk_live_rewind(live, 101), BK_ERROR_OUT_OF_RANGE);
    assert_int_equal(bk_live_rewind(live, 40), BK_OK);
    assert_int_equal(bk_word_of(bk_live_fight(live), "sum"), 820);
    assert_int_equal(bk_live_step(live), BK_OK);
    assert_int_equal(bk_word_of(bk_live_fight(live), "sum"), 860);
    bk_live_close(live);
}

static void a_save_carries_over(void **state) {
    (void)state;
    for (int32_t game = 1; game <= 2; game++) {
        bk_live *live = open_live(
            bk_write_scratch("sum.boss", COUNTER "act main { loop { sum += push; wait 1 } }"),
            NULL);
        assert_true(bk_live_read_save(live, bk_scratch_path("sum.save"), NULL));
        push(live, 7);
        assert_true(bk_live_reload(live, NULL));
        assert_int_equal(bk_word_of(bk_live_fight(live), "sum"), 7 * game);
        assert_true(bk_live_write_save(live, bk_scratch_path("sum.save"), NULL));
        bk_live_close(live);
    }
}

static void the_replay_of_a_game_gives_its_hash(void **state) {
    (void)state;
    bk_live *live = open_live(BK_ARENA, &(bk_def){.seed = 5, .hooks.answer = bk_answer_ground});
    bk_fight *fight = bk_live_fight(live);
    for (uint32_t i = 0; i < 260; i++) {
        if (i == 90) assert_int_equal(bk_live_rewind(live, 33), BK_OK);
        if (i == 130) assert_true(bk_live_reload(live, NULL));
        if (i == 200)
            assert_int_equal(bk_live_start_bot(live, bk_id_of(fight, BK_BOT, "brawler")), BK_OK);
        bk_play_host(fight, bk_noise(5, i));
        assert_int_equal(bk_live_step(live), BK_OK);
    }
    assert_int_equal(bk_actor_kind(fight, bk_live_actor(live, 1)),
                     bk_id_of(fight, BK_ACTOR_KIND, "Golem"));
    assert_true(bk_live_write_replay(live, bk_scratch_path("game.replay"), NULL));

    bk_program *program = bk_compile_file(BK_ARENA);
    size_t size;
    assert_memory_equal(bk_live_image(live, &size), program->image, program->image_size);
    assert_int_equal(size, program->image_size);
    bk_replay replay;
    bk_problem problem;
    assert_true(bk_read_replay(&replay, program, bk_scratch_path("game.replay"), &problem));
    bk_session *session = bk_open(program, (bk_session_def){.replay = &replay});
    bk_session_seek(session, replay.frames);
    assert_int_equal(bk_hash(&session->fight), bk_hash(fight));
    assert_int_equal(session->diverged_at, -1);
    bk_session_close(session);
    bk_replay_free(&replay);
    bk_free_program(program);
    bk_live_close(live);
}

static void failures_are_explained(void **state) {
    (void)state;
    bk_live_error error;
    assert_null(bk_live_open(bk_scratch_path("missing.boss"), NULL, &error));
    assert_non_null(strstr(error.text, "missing.boss"));
    assert_null(bk_live_open(NULL, NULL, NULL));
    assert_int_equal(bk_live_step(NULL), BK_ERROR_NULL);
    bk_live *live = open_live(BK_ARENA, NULL);
    assert_false(bk_live_write_replay(live, bk_scratch_path("no/folder"), &error));
    assert_non_null(strstr(error.text, "cannot write"));
    bk_live_close(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_is_noticed_and_replayed_in_silence),
        cmocka_unit_test(a_rewind_forgets_the_future),
        cmocka_unit_test(a_save_carries_over),
        cmocka_unit_test(the_replay_of_a_game_gives_its_hash),
        cmocka_unit_test(failures_are_explained),
    };
    return cmocka_run_group_tests(tests, bk_make_scratch, bk_remove_scratch);
}
