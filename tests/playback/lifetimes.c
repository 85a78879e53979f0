/* What must hold however long a fight lasts, and whatever a game's variables held before. */
#include "mesh/scratch.h"
#include "playback/host.h"
#include "runtime/machine.h"

#include <bosskit/tools.h>

/* So large a pool leaves a handle 7 bits beside the address, and 1,000 spawns pass that. */
static const char crowded[] =
    "actor Crowd { capacity: 500000 }\n"
    "actor Imp { capacity: 2; var n = 0 }\n"
    "cosmetic actor Spark { capacity: 1 }\n"
    "var kept: [Imp; 1000]\n"
    "cosmetic var sparks: [Spark; 1000]\n"
    "cosmetic var sound_sparks = 0\n"
    "act main { for i in 0..<1000 {\n"
    "  kept[i] = spawn Imp(n: i)\n"
    "  cosmetic { sparks[i] = spawn Spark()\n"
    "    var alive = 0; for spark in sparks { alive += int(spark != none) }\n"
    "    sound_sparks += int(alive == 1); despawn sparks[i] }\n"
    "  wait 1\n"
    "  for k in 0..i { assert (kept[k] != none) == (k == i or k == 700) }\n"
    "  assert kept[i].n == i\n"
    "  if i != 700 { despawn kept[i] } }\n"
    "  finish won }\n";

static void a_gone_actor_stays_gone(void **state) {
    (void)state;
    bk_program *program = bk_compile_text(crowded);
    bk_session *session = bk_open(program, (bk_session_def){.looks = true});
    bk_fight *fight = &session->fight;
    while (bk_session_step(session) == BK_OK) continue;
    assert_int_equal(bk_get_status(fight), BK_FINISHED);
    assert_int_equal(bk_word_of(fight, "sound_sparks"), 1000);
    int32_t kept[1000];
    bk_get(fight, BK_NO_ACTOR, bk_id_of(fight, BK_VARIABLE, "kept"), kept, 1000);
    assert_true((bk_actor)kept[700] & BK_BY_NUMBER);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(bk_actor_kind(fight, (bk_actor)kept[i]) != BK_NO_ID, i == 700);
    bk_session_close(session);
    bk_free_program(program);
}

static const char moves[] =
    "enum Way { left(by: int), right(by: 1..9) }\n"
    "enum Move { idle, dash(way: Way), jump(high: int) }\n"
    "input plan: [Move; 2]\n"
    "extern fn ask -> Move\n"
    "var matches = 0\n"
    "actor Boss { on order(move: Move) { matches += int(move == Move.jump(7)) } }\n"
    "act main { matches += int(plan[1] == Move.jump(7)) + int(ask() == Move.jump(7)) }\n";

/* jump(7), with a `left(3)` and a `right(99)` left over in dash's words. */
static const int32_t used_jump[] = {2, 0, 3, 99, 7};

static void answer_jump(void *context, bk_id id, bk_actor actor, const int32_t *args,
                        int32_t *result) {
    (void)context, (void)id, (void)actor, (void)args;
    bk_copy_words(result, used_jump, 5);
}

static void other_cases_of_an_enum_do_not_count(void **state) {
    (void)state;
    bk_program *program = bk_compile_text(moves);
    bk_session *session =
        bk_open(program, (bk_session_def){.records = true, .hooks.answer = answer_jump});
    bk_fight *fight = &session->fight;
    int32_t plan[10] = {0, 1, 5, 5, 5};
    bk_copy_words(plan + 5, used_jump, 5);
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, bk_id_of(fight, BK_VARIABLE, "plan"), plan, 10),
                     BK_OK);
    assert_int_equal(
        bk_post(fight, BK_NO_ACTOR, bk_id_of(fight, BK_MESSAGE, "order"), used_jump, 5), BK_OK);
    assert_int_equal(bk_session_step(session), BK_OK);
    assert_int_equal(bk_word_of(fight, "matches"), 3);
    bk_session *replayed = bk_open_recording(session, (bk_session_def){0});
    assert_int_equal(bk_session_step(replayed), BK_OK);
    assert_int_equal(bk_hash(&replayed->fight), bk_hash(fight));
    bk_session_close(replayed);
    bk_session_close(session);
    bk_free_program(program);
}

static void a_field_of_the_case_in_use_keeps_to_its_range(void **state) {
    (void)state;
    bk_program *program = bk_compile_text(moves);
    bk_session *session = bk_open(program, (bk_session_def){0});
    bk_fight *fight = &session->fight;
    bk_id order = bk_id_of(fight, BK_MESSAGE, "order"), plan = bk_id_of(fight, BK_VARIABLE, "plan");
    int32_t dash_right[10] = {1, 1, 0, 0, 0}; /* by 0, which is not in 1..9 */
    assert_int_equal(bk_post(fight, BK_NO_ACTOR, order, dash_right, 5), BK_ERROR_OUT_OF_RANGE);
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, plan, dash_right, 10), BK_ERROR_OUT_OF_RANGE);
    dash_right[3] = 1;
    assert_int_equal(bk_post(fight, BK_NO_ACTOR, order, dash_right, 5), BK_OK);
    assert_int_equal(bk_set(fight, BK_NO_ACTOR, plan, dash_right, 10), BK_OK);
    bk_session_close(session);
    bk_free_program(program);
}

static void the_last_frame_is_a_fault(void **state) {
    (void)state;
    bk_program *program = bk_compile_text("var n = 0\nact main { loop { n += 1; wait 1 } }");
    bk_session *session = bk_open(program, (bk_session_def){0});
    bk_fight *fight = &session->fight;
    bk_machine_of(fight)->world->now = 2147483643;
    assert_int_equal(bk_step(fight), BK_OK);
    assert_int_equal(bk_step(fight), BK_OK);
    assert_int_equal(bk_step(fight), BK_FAULTED);
    assert_int_equal(bk_word_of(fight, "n"), 2);
    assert_int_equal(bk_get_fault(fight).kind, BK_FAULT_TOO_LONG);
    assert_int_equal(bk_get_fault(fight).frame, 2147483645);
    bk_session_close(session);
    bk_free_program(program);
}

static void a_mesh_is_one_of_a_live_scripts_files(void **state) {
    (void)state;
    bk_write_scratch("floor.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n");
    bk_live *live = bk_live_open(
        bk_write_scratch("a.boss", "const floor_mesh = mesh(\"floor.obj\")"), NULL, NULL);
    assert_non_null(live);
    assert_false(bk_live_write_replay(live, bk_scratch_path("floor.obj"), NULL));
    assert_false(bk_live_changed(live));
    bk_write_scratch("floor.obj", "v 0 0 0\nv 99 0 0\nv 0 9 0\nf 1 2 3\n");
    assert_true(bk_live_changed(live));
    bk_live_close(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gone_actor_stays_gone),
        cmocka_unit_test(other_cases_of_an_enum_do_not_count),
        cmocka_unit_test(a_field_of_the_case_in_use_keeps_to_its_range),
        cmocka_unit_test(the_last_frame_is_a_fault),
        cmocka_unit_test(a_mesh_is_one_of_a_live_scripts_files)};
    return cmocka_run_group_tests(tests, bk_make_scratch, bk_remove_scratch);
}
