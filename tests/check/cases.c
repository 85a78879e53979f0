/* Small scripts, each with the verdict or the warning that it must get. */
#include "base/system_platform.h"
#include "check/check.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { STATES = 400000 };

static bk_program *program;
static bk_check_result result;

static int forget(void **state) {
    (void)state;
    bk_free_check_result(&result);
    bk_free_program(program);
    program = NULL;
    return 0;
}

static void check(const char *text, bk_check_def def) {
    bk_problem problem;
    def.platform = bk_system_platform();
    forget(NULL);
    program = bk_compile_program("case.boss", text, NULL);
    assert_non_null(program);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    assert_true(bk_check(program, &def, &result, &problem));
}

/* `expected` is a verdict, or the kind of a fault. */
static void expect_with(const char *expected, bk_check_def def, const char *text) {
    check(text, def);
    const char *got = result.verdict == BK_VERDICT_FAULT ? bk_defect_name(result.kind)
                                                         : bk_verdict_name(result.verdict);
    if (strcmp(got, expected) != 0)
        fail_msg("%s, not %s (%s):\n%s", got, expected, bk_buffer_text(&result.message), text);
}

static void expect(const char *expected, const char *text) {
    expect_with(expected, (bk_check_def){.calls = 2, .states = STATES, .jobs = 2}, text);
}

static void assert_says(const bk_buffer *text, const char *words) {
    if (!strstr(bk_buffer_text(text), words))
        fail_msg("no `%s` in:\n%s", words, bk_buffer_text(text));
}

static void endings(void **state) {
    (void)state;
    expect("proved", "act main { loop { wait 1 } }");
    expect("stuck", "act main { loop { wait 1 }; finish won }");
    expect("unwinnable",
           "input quit: bool\nact main { if chance(0.5) { finish won }; until quit; finish lost }");
    expect("proved", "act main { if chance(0.5) { finish won }; wait 100; finish lost }");
    expect(
        "unwinnable",
        "winnable while true\nact main { if chance(0.5) { finish won }; wait 100; finish lost }");
    expect("proved", "act main { let x = random(0, 9); assume x != 3; until x != 3; finish won }");
}

static void must_end_blocks(void **state) {
    (void)state;
    expect("stuck", "input quit: bool\nact main { race { until quit; must_end { wait forever } }; "
                    "finish won }");
    expect("proved", "act main { race { wait 10; must_end { wait 20 } }; finish won }");
    expect(
        "proved",
        "actor A { track t = go()\nact go { must_end { wait 1; start go() on t next frame } } }");
    /* One actor's leaving must not cover for another's staying. */
    expect("stuck", "actor Imp { capacity: 2; var free = true\n"
                    "act main { loop { must_end { wait 1; until free } } } }\n"
                    "act main { spawn Imp; spawn Imp(free: false) }");
}

/* No sample finds the combination, so only the ranges of the variables could call this certain. */
static void a_defer_may_be_the_way_out(void **state) {
    (void)state;
    check("input dial: int\n"
          "actor A { track t = guard()\nact guard { defer finish won; wait forever }\n"
          "act main { wait 1; must_end { until dial * 7 == 86415; stop t; wait forever } } }",
          (bk_check_def){.states = STATES, .method = BK_BY_SEARCH});
    assert_int_not_equal(result.verdict, BK_VERDICT_FAULT);
}

static void hosts(void **state) {
    (void)state;
    const char *double_hit = "actor A { var hp: -2..2 saturating = 2\non hit { hp -= 1 }\n"
                             "act main { until hp == 0; finish won } }";
    expect("stuck", double_hit);
    expect_with("proved", (bk_check_def){.calls = 1}, double_hit);
    expect("proved", "input key: bool\nact main { until key; finish won }");
    expect("stuck",
           "input key: bool\nact main { until key; finish won }\nbot anyone { key = false }");
    expect("proved",
           "actor Guest { capacity: 1 }\nact main { until count(Guest) > 0; finish won }");
    const char *wide = "input at: vec2\nact main { until at.x > 100; finish won }";
    expect("proved", wide);
    expect_with("none-found", (bk_check_def){.states = STATES, .method = BK_BY_SEARCH}, wide);
    assert_says(&result.message, "`at` has too many values");
    expect("fault", "input x: int\nact main { loop { assert x != 777; wait 1 } }");
}

static void what_nothing_reads_costs_nothing(void **state) {
    (void)state;
    expect("proved", "input at: vec2\ninput key: bool\nbullet B {}\nvar orbit = 0\n"
                     "act ring { loop { for i in 0..<8 { fire B(angle: aim(at) + random(0deg, "
                     "9deg)) }; wait 30 } }\n"
                     "actor A { on poke {}\nact main { with ring() { until key }; finish won } }\n"
                     "act main { loop { orbit += 2; if orbit > 4096 { orbit = 0 }; wait 1 } }");
    assert_in_range(result.states, 1, 20);
    expect("stuck", "bullet B {}\nact main { fire B(speed: random(0, 1) * 8); wait 1; until "
                    "count(B) == 0; finish won }");
}

static void endless_counters(void **state) {
    (void)state;
    expect("stuck", "var n = 3\nact main { if chance(0.5) { n = -1 }; while n != 0 { n -= 1; wait "
                    "1 }; finish won }");
    assert_says(&result.details, "No values that the variables can still take");
    expect("proved", "var n = 0\nact main { while n < 900_000 { n += 1; wait 1 }; finish won }");
}

static void rerolls(void **state) {
    (void)state;
    expect("proved", "act main { while random(0, 5) != 5 {}; finish won }");
    expect("hang",
           "act main { let goal = random(5, 6); while random(0, 5) != goal {}; finish won }");
    expect("proved", "var n = 0\nact main { repeat 30 { n += random(0, 1) }; assert n <= 30 }");
    expect("fault", "var n = 0\nact main { repeat 30 { n += random(0, 1) }; assert n < 30 }");
    /* The loop goes back to where the defer begins, which is not the start of another. */
    expect("proved", "act spin { defer { while random(0, 2) == 0 {} }; wait 9 }\n"
                     "act main { race { spin(); wait 1 }; finish won }");
}

static void calls_that_do_nothing_still_spend(void **state) {
    (void)state;
    expect("hang", "var n = 0\nfn idle { n += 1 }\nact main { wait 1; repeat 600_000 { idle() } }");
    expect("proved",
           "var n = 0\nfn idle { n += 1 }\nact main { wait 1; repeat 400_000 { idle() } }");
}

static void reports(void **state) {
    (void)state;
    expect("stuck", "actor A { var open = true\non slam { open = false }\n"
                    "act main { wait 5\nuntil open; finish won } }");
    assert_int_equal(result.location.line, 4);
    assert_says(&result.details,
                "A.open = false, last changed on frame 0 by `slam` at case.boss:2");
    assert_says(&result.details, "frame 0: post A.slam");
    expect("fault", "actor A { var hp: 0..3 = 3\non hit { hp -= 1 } }");
    assert_says(&result.message, "`hp` left its range 0..3 (it was -1)");
}

static void limits(void **state) {
    (void)state;
    const char *large = "input key: bool\nvar a = 0\nvar b = 0\nact main { loop {\n"
                        "if key { a += 1 } else { b += 1 }; assert a + b >= 0; wait 1 } }";
    expect_with("none-found", (bk_check_def){.states = 2000000, .bytes = 8 << 20, .prove = true},
                large);
    assert_says(&result.message, "the memory ran out");
    atomic_bool interrupted = true;
    expect_with("none-found", (bk_check_def){.interrupted = &interrupted}, large);
    assert_says(&result.message, "interrupted");
}

/* Each has an age that keeps the exhaustive search from ending, so that random play decides. */
static void expect_by_play(const char *expected, uint64_t states, const char *text) {
    expect_with(expected, (bk_check_def){.calls = 2, .states = states, .method = BK_BY_SEARCH},
                text);
}

static void guides_do_only_what_the_host_may(void **state) {
    (void)state;
#define AGELESS_BOSS                                                                               \
    "input guard: bool\nactor Boss { var hits = 0; var age = 0\non hit { hits += 1 }\n"            \
    "act main { loop { assert hits < 3 and age >= 0; hits = 0; age += 1; wait 1 } } }\n"
    expect_by_play("none-found", STATES / 2,
                   AGELESS_BOSS "bot hero { loop { repeat 3 { send Boss.hit() }; wait 1 } }");
    expect_by_play("none-found", STATES / 2,
                   AGELESS_BOSS
                   "act main { loop { wait 1 + Boss.hits } }\nbot hero { despawn Boss }");
    expect_by_play("none-found", STATES / 2,
                   AGELESS_BOSS
                   "invariant not guard\nbot anyone { wait forever }\nbot hero { guard = true }");
#undef AGELESS_BOSS
}

static void suspects_with_no_hero(void **state) {
    (void)state;
    const char *format =
        "actor Troll { var hp: 0..60000 saturating = 60000; var age = 0\ntrack clock = heal()\n"
        "on hit(damage: 2000..3000) { hp -= damage }\n"
        "act heal { wait 200; loop { wait 10; age += 1; hp += age < 0 ? 0 : %d } }\n"
        "act main { until hp == 0; finish won } }\n"
        "bot anyone { loop { if chance(0.8) { send Troll.hit(random(2000, 3000)) }; wait 5 } }";
    bk_buffer text = {0};
    bk_buffer_print(&text, format, 7000);
    expect_by_play("suspected", 3 * STATES, bk_buffer_text(&text));
    assert_true(result.frame > 0); /* it can be won if the player is quick */
    bk_buffer_clear(&text);
    bk_buffer_print(&text, format, 4000);
    expect_by_play("none-found", STATES, bk_buffer_text(&text));
    bk_buffer_free(&text);
}

static void expect_warning(const char *words, const char *text) {
    check(text, (bk_check_def){.calls = 1, .states = 1000});
    if (result.warning_count != (words != NULL))
        fail_msg("%u warnings for:\n%s", result.warning_count, text);
    if (words) assert_says(&result.warnings, words);
}

static void lint(void **state) {
    (void)state;
    expect_warning("nothing can make this true", "var n = 1\nact main { n = 2; until n == 0 }");
    expect_warning(NULL, "param n: int = 1\nact main { until n == 0 }");
    expect_warning("nothing can send `go`", "actor A { message go\nact main { await go } }");
    expect_warning("`spare` is never reached", "act spare { wait 1 }\nact main { wait 1 }");
    expect_warning("`late` is never reached",
                   "var n = 1\nact late { wait 1 }\nact main { if n == 0 { late() } }");
    expect_warning("neither end nor wait",
                   "settings { budget: 99 }\nvar n = 1\nact main { while n > 0 { print n } }");
    expect_warning(
        "`shut` is not set back if this act is cancelled",
        "var shut = false\ninput key: bool\nact guard { shut = true; wait 9; shut = false }\n"
        "act main { race { guard(); until key }; until not shut; finish won }");
    expect_warning("`shut` is not set back if this act is cancelled",
                   "var shut = false\ninput key: bool\nfn bolt { shut = true }\n"
                   "fn close { bolt() }\nfn open { shut = false }\n"
                   "act guard { close(); wait 9; open() }\n"
                   "act main { race { guard(); until key }; until not shut; finish won }");
    expect_warning(NULL, "var shut = false\ninput key: bool\nfn close { shut = true }\n"
                         "fn open { shut = false }\nact guard { close(); wait 9; open() }\n"
                         "act main { race { guard(); until key }; open(); until not shut }");
    expect_warning(
        "`withdrawn` is not set back if this act is cancelled",
        "use battle.player\nextend enum Word { hide }\nactor Ghost extends Boss {\n"
        "phases: [Phase(until_hp: 50, timeout: 10), Phase()]\n"
        "const clips = BossClips(idle: Clip(\"a\", 9), death: Clip(\"b\", 9))\n"
        "init { appear([hide]) }\n"
        "fn phase_began(number: int) { if number == 1 { install([dash(99)]) } }\n"
        "fn run(word: Word) { if word is hide { begin(fade) } else { super.run(word) } }\n"
        "act fade { withdraw(); wait 60; rejoin() }\n}\n"
        "act main { until not is_present(Ghost); finish won }");
    expect_warning(
        "`shut` is not set back if this act is cancelled",
        "var shut = false\ninput key: bool\nact rise { shut = true; wait 5; shut = false }\n"
        "act guard { shut = true; wait 9; shut = false }\n"
        "act main { rise(); race { guard(); until key }; until not shut }");
    expect_warning("`shut` is not set back on every way out",
                   "var shut = false\ninput key: bool\nact guard { shut = true; wait 9; if key { "
                   "return }; shut = false }\n"
                   "act main { guard(); until not shut; finish won }");
    expect_warning(
        NULL,
        "var shut = false\ninput key: bool\nact guard { shut = true; defer shut = false; wait 9 }\n"
        "act main { race { guard(); until key }; until not shut; finish won }");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(endings),
                                       cmocka_unit_test(must_end_blocks),
                                       cmocka_unit_test(a_defer_may_be_the_way_out),
                                       cmocka_unit_test(hosts),
                                       cmocka_unit_test(what_nothing_reads_costs_nothing),
                                       cmocka_unit_test(endless_counters),
                                       cmocka_unit_test(rerolls),
                                       cmocka_unit_test(calls_that_do_nothing_still_spend),
                                       cmocka_unit_test(reports),
                                       cmocka_unit_test(limits),
                                       cmocka_unit_test(guides_do_only_what_the_host_may),
                                       cmocka_unit_test(suspects_with_no_hero),
                                       cmocka_unit_test(lint)};
    return cmocka_run_group_tests(tests, NULL, forget);
}
