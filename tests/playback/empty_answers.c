/* No public call crashes on NULL, on a fight that was never set up, or from inside a hook. */
#include "playback/host.h"

#include <bosskit/stage.h>
#include <bosskit/tools.h>
#include <string.h>

static void assert_empty(bk_fight *fight) {
    bk_name name;
    bk_event event = {0};
    bk_wait wait;
    assert_int_equal(bk_get_status(fight), BK_ERROR_NULL);
    assert_int_equal(bk_step(fight), BK_ERROR_NULL);
    assert_int_equal(bk_draw(fight, NULL, NULL), BK_ERROR_NULL);
    assert_int_equal(bk_find(fight, BK_VARIABLE, "hp"), BK_NO_ID);
    assert_false(bk_describe(fight, 1, &name));
    assert_string_equal(bk_text(fight, 3), "");
    assert_false(bk_next_event(fight, &event));
    assert_int_equal(bk_event_call(fight, &event), BK_NO_CALL);
    assert_int_equal(bk_frame(fight), 0);
    assert_int_equal(bk_ending(fight), BK_NO_ID);
    assert_int_equal(bk_next_actor(fight, BK_NO_ID, BK_NO_ACTOR), BK_NO_ACTOR);
    assert_int_equal(bk_actor_kind(fight, 7), BK_NO_ID);
    assert_int_equal(bk_actor_number(fight, 7), 0);
    assert_int_equal(bk_bullet_kinds(fight), 0);
    assert_int_equal(bk_get_bullets(fight, 0).count, 0);
    assert_int_equal(bk_hits(fight, 1, 0, 0, BK_NUM(9)), 0);
    assert_int_equal(bk_get_fault(fight).kind, BK_FAULT_NONE);
    assert_string_equal(bk_get_look_fault(fight).why, "");
    assert_int_equal(bk_get_waits(fight, &wait, 1), 0);
    assert_int_equal(bk_snapshot_size(fight), 0);
    assert_int_equal(bk_hash(fight), 0);
    bk_stage *stage = bk_create_stage();
    assert_null(bk_stage_draw(stage, fight, 0));
    bk_destroy_stage(stage);
}

static void a_fight_that_was_not_set_up(void **state) {
    (void)state;
    assert_empty(NULL);
    bk_fight fight = {0};
    assert_empty(&fight);
    memset(&fight, 0xA5, sizeof fight); /* as one on the stack may be */
    assert_int_not_equal(bk_init(&fight, &(bk_def){0}), BK_OK);
    assert_empty(&fight);
}

static void nowhere_to_put_the_answer(void **state) {
    (void)state;
    bk_program *program = bk_compile_text("event go\nact main { emit go }");
    bk_session *session = bk_open(program, (bk_session_def){0});
    bk_event event;
    assert_int_equal(bk_session_step(session), BK_OK);
    assert_false(bk_describe(&session->fight, 1, NULL));
    assert_false(bk_next_event(&session->fight, NULL));
    assert_true(bk_next_event(&session->fight, &event));
    float point[3] = {0};
    assert_false(bk_project(NULL, point, point));
    assert_false(bk_unproject(NULL, point, point));
    assert_true(bk_fog_at(NULL, 1) == 0);
    bk_refraction_uv(NULL, NULL);
    bk_session_close(session);
    bk_free_program(program);
}

static bk_live *live;
static int meddlings;

static void meddle(void *context, const bk_note *note) {
    (void)context, (void)note;
    if (!live) return;
    meddlings++;
    assert_int_equal(bk_live_step(live), BK_ERROR_BUSY);
    assert_int_equal(bk_live_rewind(live, 0), BK_ERROR_BUSY);
    assert_false(bk_live_reload(live, NULL));
    bk_live_close(live);
}

static void a_hook_cannot_take_its_fight_away(void **state) {
    (void)state;
    live = bk_live_open(BK_ARENA, &(bk_def){.hooks.observe = meddle}, NULL);
    bk_fight *fight = bk_live_fight(live);
    assert_int_equal(bk_live_step(live), BK_OK);
    assert_int_equal(bk_spawn(fight, bk_id_of(fight, BK_ACTOR_KIND, "Imp"), NULL), BK_OK);
    assert_true(meddlings >= 2);
    assert_int_equal(bk_frame(fight), 1);
    bk_live_close(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_fight_that_was_not_set_up),
                                       cmocka_unit_test(nowhere_to_put_the_answer),
                                       cmocka_unit_test(a_hook_cannot_take_its_fight_away)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
