/* Small scripts with an obligation that bounds or focus must prove, each beside a twin in which
 * that obligation is false and must stay open. */
#include "check/bounds/bounds.h"
#include "check/focus/focus.h"
#include "playback/values/symbols.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Whether all the obligations of a kind are proved, with `choice` in place of the text's `@`. */
static bool is_proved(bk_obligation_kind kind, const char *text, const char *choice) {
    jmp_buf out_of_memory;
    static bk_region region;
    bk_buffer script = {0};
    bk_problem none;
    region.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) fail_msg("out of memory");
    const char *gap = strchr(text, '@');
    bk_buffer_print(&script, "%.*s%s%s", (int)(gap - text), text, choice, gap + 1);
    bk_program *program = bk_compile_program("case.boss", script.text, NULL);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);

    bk_id bot = bk_find_symbol(program, BK_BOT, 0, "bot", "anyone", &none);
    const bk_code_facts *code = bk_read_code(&region, program, true);
    const bool *pinned = bk_take(&region, code->symbol_count, sizeof *pinned);
    const bk_host_model *host = bk_describe_host(&region, code, bot, false, 2, pinned);
    bk_runner *runner = bk_new_runner(&region, bk_build_model(&region, code, host, NULL), false);
    bk_obligations *table = bk_list_obligations(&region, code, bot);
    const bk_live_code *live = bk_prove_by_bounds(&region, runner, table);
    const bk_check_def def = {0};
    bk_budget budget;
    bk_start_budget(&budget, &def);
    assert_non_null(live);
    bk_run_focus(bk_open_focus(&region, live, table, &budget), 1e9);
    bool proved = true;
    BK_EACH_OBLIGATION(table, each) proved &= each->kind != kind || !bk_is_yet_to_prove(each);
    bk_region_clear(&region);
    region.out_of_memory = NULL;
    bk_free_program(program);
    bk_buffer_free(&script);
    return proved;
}

static void expect(bk_obligation_kind kind, const char *sound, const char *broken,
                   const char *text) {
    if (!is_proved(kind, text, sound)) fail_msg("not proved with `%s`:\n%s", sound, text);
    if (is_proved(kind, text, broken)) fail_msg("wrongly proved with `%s`:\n%s", broken, text);
}

static void places(void **state) {
    (void)state;
    const bk_obligation_kind fault = BK_OBLIGATION_FAULT;
    expect(fault, "", "wait 1",
           "input d: int\nfn is_safe(x: int) -> bool { return x != 0 }\n"
           "act main { loop { if is_safe(d) and d > -1 { @\nprint 9 / d }; wait 1 } }");
    expect(fault, "if n < 100000", "if true",
           "var n = 0\nact main { loop { @ { n += 1 }; assert n >= 0; wait 1 } }");
    expect(fault, "if hp == 0 { despawn }", "",
           "actor Imp { capacity: 5\nvar hp: 0..9 = 9\ninput on hit { hp -= 1; @ } }");
    expect(fault, "", "despawn Imp",
           "actor Imp { capacity: 2\nvar hp = 1 }\nvar pet: Imp\n"
           "act main { loop { pet = Imp; if pet != none { @\npet.hp = 0 }; wait 1 } }");
    expect(fault, "count(Imp) < 2", "count(Imp) <= 2",
           "actor Imp { capacity: 2 }\nact main { loop { if @ { spawn Imp }; wait 1 } }");
    expect(fault, "0", "2",
           "var n: 0..2 = 0\nactor Boss { track side\nact job { defer n = @\nwait 9 }\n"
           "act main { loop { start job() on side; wait 1; n = 0; stop side; n += 1; n = 0 } } }");
    expect(
        fault, "max(n, 1)", "n",
        "bullet Dart {}\nact steer(n: int) { wait 1; speed = 6 / @ }\n"
        "act main { loop { fire Dart(angle: 0deg, speed: 1, act: steer(random(0, 3))); wait 9 } }");
    expect(fault, "1000000000", "2147483000",
           "const most = @\nvar t: timer\nact main { wait 1000; t = most; assert t <= most }");
    expect(fault, "gap > 110", "gap > 230",
           "input gap: int\nact main { loop { choose no_repeat {\n1 if gap < 220 => wait 1\n"
           "1 if @ => wait 2\n} } }");
}

static void limits(void **state) {
    (void)state;
    expect(BK_OBLIGATION_HANG, "5", "50",
           "settings { budget: 1000 }\nact main { loop { repeat 30 { repeat @ { } }; wait 1 } }");
    expect(BK_OBLIGATION_HANG, "1", "step",
           "input step: 0..1\nact main { var i = 0; while i < 9 { i += @ } }");
    expect(BK_OBLIGATION_HANG, "next frame", "",
           "actor Boss { track side\nact main { start echo() on side }\n"
           "act echo { start main() on main @ } }");
    expect(BK_OBLIGATION_FAULT, "4", "9",
           "settings { events: 16 }\nevent beat\nactor Imp { capacity: @\nact main { loop { wait "
           "1; emit beat } } }");
    expect(BK_OBLIGATION_FAULT, "pong", "ping",
           "actor Boss { input on ping { send echo() }\non echo { send @() }\non pong { } }");
}

static void blocks_that_run_out(void **state) {
    (void)state;
    const bk_obligation_kind must_end = BK_OBLIGATION_MUST_END;
    expect(must_end, "race", "all",
           "input go: bool\nact main { must_end { @ { until go; wait 5s } } }");
    expect(must_end, "1", "min(1, hp - 1)",
           "var hp = 5000\nact main { must_end { while hp > 0 { hp -= @; wait 1 } } }");
    expect(must_end, "hp > 0", "hp != 0",
           "var hp = 5001\nact main { must_end { while @ { hp -= 2; wait 1 } } }");
    expect(must_end, "", "pause(2)",
           "actor Boss { input on hit { @ }\nact main { must_end { wait 9 } } }");
    expect(must_end, "0.25", "0",
           "bullet Knife { act main { must_end { wait 9 } } }\n"
           "act main { fire Knife(); time_scale(@, Knife) }");
    expect(must_end, "wait 1", "i = 0",
           "act main { var i = 0\nmust_end { race {\nwhile i < 9 { i += 1; wait 1 }\nloop { @; "
           "wait 1 } } } }");
}

static void blocks_that_others_end(void **state) {
    (void)state;
    const bk_obligation_kind must_end = BK_OBLIGATION_MUST_END;
    expect(must_end, "defer shown = true", "",
           "actor Boss { var time = 0\nvar shown = true\ntrack clock = tick()\n"
           "act tick { loop { if shown { time = min(time + 1, 70) }; wait 1 } }\n"
           "input on hit { start swing() on main }\n"
           "act main { shown = false; @\nwait 9; shown = true }\n"
           "act swing { time = 0; must_end { until time >= 60 } } }");
    /* The counter of a block that starts over again and again does not bring another's end near. */
    expect(
        must_end, "true", "false",
        "input first: 0..2\nactor Boss { var ready = false\nvar open = false\ntrack side\n"
        "track clock = nag()\n"
        "act nag { ready = true; open = @; loop { start count() on side; wait 3 } }\n"
        "act count { must_end { var i: 0..100 = first; until ready; loop { i += 1; wait 1 } } }\n"
        "act main { must_end { until open } } }");
    /* One track is cancelled as soon as it is in the block. That is no way out for the other. */
    expect(must_end, "stop main", "wait 0",
           "input go: bool\nactor Boss { track side\ntrack clock = nag()\n"
           "act nag { @; loop { start hold() on side next frame; wait 1 } }\n"
           "act hold { must_end { wait 1; until go } }\nact main { wait 1; hold() } }");
    expect(must_end, "12", "8",
           "input cast: bool\nactor Boss { var held = false\ntrack walk = flee()\ntrack upkeep = "
           "let_go()\n"
           "act let_go { loop { held = false; wait 1 } }\n"
           "act flee { var moves = 0\nmust_end { while held or moves < 50 { moves += int(not "
           "held); wait 1 } } }\n"
           "}\n"
           "actor Spell { priority: 2\ncapacity: 9\nact main { repeat 8 { Boss.held = true; wait 1 "
           "}; despawn } }\n"
           "actor Hero { priority: 1\nvar rest = 0\nact main { loop { rest = max(rest - 1, 0)\n"
           "if cast and rest == 0 { rest = @; try spawn Spell }; wait 1 } } }");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(places), cmocka_unit_test(limits),
                                       cmocka_unit_test(blocks_that_run_out),
                                       cmocka_unit_test(blocks_that_others_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
