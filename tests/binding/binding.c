/* bosskit/binding.h, through the shared library, as a binding would use it. */
#include <bosskit/binding.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static const char ogre[] = "enum Clip { rest, leap(height: 1..9) }\n"
                           "param rank: 1..5 = 2\n"
                           "input player: vec2\n"
                           "input taunt: text = \"come on\"\n"
                           "extern act swing(clip: Clip) -> bool { wait 5; return true }\n"
                           "extern fn ground(x: num) -> num { return 7 }\n"
                           "var floor_at: num = 0\n"
                           "actor Ogre {\n"
                           "  var hp: 0..100 saturating = 100\n"
                           "  on hit(damage: 1..50) { hp -= damage * 1 }\n"
                           "  act main {\n"
                           "    race {\n"
                           "      until hp == 0\n"
                           "      loop { floor_at = ground(3); swing(leap(4)) }\n"
                           "    }\n"
                           "    finish won\n"
                           "  }\n"
                           "}\n";

static bk_script *compile(const char *text) {
    bk_script *script = bk_script_new("fights/main.boss");
    assert_true(bk_script_add_file(script, "fights/main.boss", text, strlen(text)));
    bk_script_compile(script);
    return script;
}

static bk_bout *open_ogre(uint32_t options) {
    bk_script *script = compile(ogre);
    assert_string_equal(bk_script_report(script), "");
    bk_bout *bout = bk_bout_open(script, 1, options);
    bk_script_free(script);
    return bout;
}

static void hit(bk_bout *bout, int32_t damage) {
    bk_id message = bk_bout_find(bout, BK_MESSAGE, "hit");
    assert_int_equal(bk_post(bk_bout_fight(bout), BK_NO_ACTOR, message, &damage, 1), BK_OK);
}

static int32_t get(bk_bout *bout, const char *name) {
    int32_t word = 0;
    bk_id id = bk_bout_find(bout, BK_VARIABLE, name);
    assert_int_equal(bk_get(bk_bout_fight(bout), BK_NO_ACTOR, id, &word, 1), BK_OK);
    return word;
}

static void step(bk_bout *bout, int frames) {
    while (frames-- > 0) assert_int_equal(bk_bout_step(bout), BK_OK);
}

static bk_script_name describe(const bk_script *script, const char *wanted) {
    bk_script_name name;
    for (bk_id id = 1; bk_script_describe(script, id, &name); id++)
        if (strcmp(name.name, wanted) == 0) return name;
    fail_msg("no %s", wanted);
    return (bk_script_name){0};
}

static void read_part(void *context, bk_script *script, const char *path) {
    ++*(int *)context;
    if (strcmp(path, "fights/part.boss") == 0) bk_script_add_file(script, path, "\nvar x = y", 10);
}

static void errors_are_records(void **state) {
    (void)state;
    static const char text[] = "use \"part.boss\"\nact main { finish won }";
    int asked = 0;
    bk_script *script = bk_script_new("fights/main.boss");
    bk_script_add_file(script, "fights/main.boss", text, strlen(text));
    bk_script_set_reader(script, read_part, &asked);
    assert_false(bk_script_compile(script));
    assert_int_equal(asked, 1);
    bk_script_diagnostic found;
    assert_true(bk_script_get_diagnostic(script, 0, &found));
    assert_string_equal(found.code, "unknown-name");
    assert_string_equal(found.file, "fights/part.boss");
    assert_true(found.is_error && found.line == 2 && found.column == 9 && found.end_column == 10);
    assert_false(bk_script_get_diagnostic(script, 1, &found));
    assert_string_equal(bk_script_file(script, 1), "fights/part.boss");
    assert_non_null(strstr(bk_script_report(script), "fights/part.boss:2:9: error"));

    bk_bout *bout = bk_bout_open(script, 0, 0);
    assert_null(bk_bout_fight(bout));
    assert_non_null(strstr(bk_bout_problem(bout), "has errors"));
    assert_int_equal(bk_bout_step(bout), BK_ERROR_NULL);
    bk_bout_close(bout);
    bk_script_free(script);
}

static void types_are_described(void **state) {
    (void)state;
    bk_script *script = compile(ogre);
    bk_type_info info;
    bk_type_part part;
    assert_true(bk_describe_type(describe(script, "rank").type, &info));
    assert_true(info.kind == BK_HOLDS_INT && info.low == 1 && info.high == 5);
    assert_true(bk_describe_part(describe(script, "player").type, 1, &part));
    assert_true(strcmp(part.name, "y") == 0 && part.offset == 1);
    assert_false(bk_describe_part(describe(script, "player").type, 2, &part));

    assert_int_equal(describe(script, "swing").role, BK_ROLE_BEGINS_CALL);
    assert_int_equal(describe(script, "swing.cancel").role, BK_ROLE_CANCELS_CALL);
    assert_int_equal(describe(script, "swing.done").role, BK_ROLE_ENDS_CALL);
    assert_true(bk_describe_part(describe(script, "swing").type, 0, &part));
    assert_string_equal(bk_case_name(part.type, 1), "leap");
    assert_null(bk_case_name(part.type, 2));
    assert_true(bk_describe_case_part(part.type, 1, 0, &part));
    assert_true(strcmp(part.name, "height") == 0 && part.offset == 1);
    assert_true(bk_describe_part(describe(script, "ground").arguments, 0, &part));
    assert_string_equal(part.name, "x");

    int32_t word;
    bk_bout *bout = bk_bout_open(script, 0, 0);
    assert_true(bk_script_find_text(script, "come on", &word));
    assert_int_equal(word, get(bout, "taunt"));
    assert_true(bk_script_find_text(script, "", &word));
    assert_string_equal(bk_text(bk_bout_fight(bout), word), "");
    assert_false(bk_script_find_text(script, "go away", &word));
    assert_int_equal(bk_bout_find(bout, BK_VARIABLE, "rnak"), BK_NO_ID);
    assert_non_null(strstr(bk_bout_problem(bout), "rank"));
    bk_bout_close(bout);
    bk_script_free(script);
}

static void numbers_are_rounded_or_refused(void **state) {
    (void)state;
    int32_t word;
    assert_true(bk_num_from_double(-0.1, &word) && word == -6554);
    assert_true(bk_num_from_double(-32768, &word) && word == INT32_MIN);
    assert_false(bk_num_from_double(32768, &word) || bk_num_from_double(NAN, &word));
    assert_true(bk_angle_from_radians(-4.5 * M_PI, &word) && word == -(1 << 30));
    assert_false(bk_angle_from_radians(INFINITY, &word));
}

static bool answer_once(void *context, bk_id id, bk_actor actor, const int32_t *arguments,
                        int32_t *result) {
    (void)id, (void)actor;
    *result = 2 * arguments[0];
    return ++*(int *)context == 1;
}

static void calls_and_answers_reach_the_host(void **state) {
    (void)state;
    int asked = 0;
    bk_bout *bout = open_ogre(BK_BOUT_RECORDS);
    bk_bout_set_answerer(bout, answer_once, &asked);
    step(bout, 3);
    assert_int_equal(get(bout, "floor_at"), BK_NUM(6));
    bk_bout_call call;
    assert_int_equal(bk_bout_list_calls(bout, &call, 1), 1);
    assert_int_equal(call.act, bk_bout_find(bout, BK_EVENT, "swing"));
    assert_true(call.call == 1 && call.arguments[0] == 1 && call.arguments[1] == 4);
    int32_t landed = true;
    bk_end_call(bk_bout_fight(bout), call.actor, call.act + 2, call.call, &landed, 1);
    step(bout, 1);
    assert_int_equal(get(bout, "floor_at"), BK_NUM(7));

    bk_script *same = compile(ogre);
    assert_true(bk_bout_reload(bout, same));
    assert_true(asked == 2 && get(bout, "floor_at") == BK_NUM(7));
    assert_true(bk_bout_list_calls(bout, &call, 1) == 1 && call.call == 2);
    bk_script_free(same);
    bk_bout_close(bout);
}

static void a_reload_replays_the_fight(void **state) {
    (void)state;
    char edited[sizeof ogre];
    memcpy(edited, ogre, sizeof ogre);
    strstr(edited, "* 1")[2] = '3';
    bk_bout *bout = open_ogre(BK_BOUT_RECORDS);
    hit(bout, 10);
    step(bout, 10);
    bk_script *broken = compile("act main {"), *script = compile(edited);
    assert_false(bk_bout_reload(bout, broken));
    assert_int_equal(get(bout, "hp"), 90);
    assert_true(bk_bout_reload(bout, script));
    assert_true(get(bout, "hp") == 70 && bk_frame(bk_bout_fight(bout)) == 10);
    bk_script_free(broken);
    bk_script_free(script);
    bk_bout_close(bout);
}

static void the_recording_follows_a_restore(void **state) {
    (void)state;
    uint32_t past[512], future[512];
    for (int frames = 0; frames < 200; frames += 67) {
        bk_bout *bout = open_ogre(BK_BOUT_RECORDS);
        step(bout, frames);
        hit(bout, 1);
        size_t size = bk_bout_snapshot(bout, past, sizeof past);
        assert_true(size > 0 && size <= sizeof past);
        hit(bout, 20);
        step(bout, 70);
        size_t future_size = bk_bout_snapshot(bout, future, sizeof future);
        assert_int_equal(bk_bout_restore(bout, past, size - 4), BK_ERROR_SNAPSHOT_DAMAGED);
        assert_int_equal(get(bout, "hp"), 79);
        assert_int_equal(bk_bout_restore(bout, past, size), BK_OK);
        hit(bout, 2);
        step(bout, 80);

        bk_script *same = compile(ogre);
        assert_true(bk_bout_reload(bout, same));
        assert_int_equal(get(bout, "hp"), 97);
        assert_non_null(bk_bout_replay(bout));
        assert_int_equal(bk_bout_restore(bout, future, future_size), BK_OK);
        step(bout, 1);
        assert_int_equal(get(bout, "hp"), 79);
        assert_null(bk_bout_replay(bout));
        assert_false(bk_bout_reload(bout, same));
        bk_script_free(same);
        bk_bout_close(bout);
    }
}

static void an_image_runs_without_types(void **state) {
    (void)state;
    size_t size;
    bk_script *source = compile(ogre), *script = bk_script_new("ogre.bki");
    const void *image = bk_script_image(source, &size);
    assert_false(bk_script_load_image(script, image, size - 4));
    assert_non_null(strstr(bk_script_report(script), "ogre.bki: error"));
    assert_true(bk_script_load_image(script, image, size));
    bk_script_free(source);
    int32_t taunt = 0;
    assert_false(bk_script_find_text(script, "rank", &taunt));
    assert_true(bk_script_find_text(script, "come on", &taunt));
    assert_null(describe(script, "rank").type);
    assert_int_equal(describe(script, "ground").argument_words, 1);
    bk_bout *bout = bk_bout_open(script, 0, 0);
    hit(bout, 5);
    assert_int_equal(get(bout, "hp"), 95);
    assert_int_equal(get(bout, "taunt"), taunt);
    bk_bout_close(bout);
    bk_script_free(script);
}

static void a_fault_is_reported_and_found(void **state) {
    (void)state;
    bk_script *script = compile("var n: 0..2 = 0\nact main { loop { n += 1; wait 1 } }");
    bk_bout *bout = bk_bout_open(script, 0, 0);
    assert_string_equal(bk_bout_fault_report(bout), "");
    while (bk_bout_step(bout) == BK_OK) continue;
    assert_non_null(strstr(bk_bout_fault_report(bout), "fights/main.boss:2:"));
    bk_fault fault;
    bk_get_fault_into(bk_bout_fight(bout), &fault);
    assert_true(fault.kind == BK_FAULT_RANGE && fault.value == 3);
    bk_findings *findings = bk_script_check(script, NULL, NULL, 1000);
    assert_string_equal(bk_findings_verdict(findings), "fault");
    assert_non_null(strstr(bk_findings_replay(findings), "replay"));
    bk_findings_free(findings);
    bk_bout_close(bout);
    bk_script_free(script);
}

static void a_check_starts_from_a_replay(void **state) {
    (void)state;
    bk_script *script = compile("act main { wait 9; finish won }");
    bk_bout *bout = bk_bout_open(script, 0, BK_BOUT_RECORDS);
    step(bout, 3);
    bk_findings *good = bk_script_check(script, NULL, bk_bout_replay(bout), 0);
    bk_findings *bad = bk_script_check(script, NULL, "nonsense", 0);
    assert_string_equal(bk_findings_verdict(good), "proved");
    assert_non_null(strstr(bk_findings_json(good), "\"proved\""));
    assert_string_equal(bk_findings_verdict(bad), "error");
    assert_non_null(strstr(bk_findings_report(bad), "the replay"));
    assert_string_equal(bk_version(), BK_VERSION);
    bk_findings_free(good);
    bk_findings_free(bad);
    bk_bout_close(bout);
    bk_script_free(script);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(errors_are_records),
                                       cmocka_unit_test(types_are_described),
                                       cmocka_unit_test(numbers_are_rounded_or_refused),
                                       cmocka_unit_test(calls_and_answers_reach_the_host),
                                       cmocka_unit_test(a_reload_replays_the_fight),
                                       cmocka_unit_test(the_recording_follows_a_restore),
                                       cmocka_unit_test(an_image_runs_without_types),
                                       cmocka_unit_test(a_fault_is_reported_and_found),
                                       cmocka_unit_test(a_check_starts_from_a_replay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
