/* What bk_hash takes in of a bullet, and what it leaves out. */
#include "playback/session/session.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static uint64_t hash_of(const char *script, int32_t which, bool origins) {
    char text[1024];
    snprintf(text, sizeof text, "const N = %d\n%s", which, script);
    bk_program *program =
        bk_compile(&(bk_compile_def){.path = "hash.boss", .text = text, .origins = origins});
    assert_non_null(program);
    if (!program->image) fail_msg("%s", program->sources.diagnostics);
    bk_problem problem;
    bk_session *session = bk_session_open(program, &(bk_session_def){0}, &problem);
    assert_non_null(session);
    bk_session_seek(session, 4);
    assert_int_equal(bk_get_status(&session->fight), BK_OK);
    uint64_t hash = bk_hash(&session->fight);
    bk_session_close(session);
    bk_free_program(program);
    return hash;
}

/* The bullet is still, and is changed once it has had its last step but one. */
#define STILL(kind, arguments, then)                                                               \
    "bullet A { " kind " }\nactor Mark { capacity: 2 }\n"                                          \
    "act main { pos = vec2(99, 99); let marks = [spawn Mark, spawn Mark]\n"                        \
    "let pair = [fire A(0deg, 0), fire A(0deg, 0)]\n"                                              \
    "let b = fire A(0deg, 0" arguments "); wait 3; " then " }"

/* With N as 1 and as 2, each of these has its bullets at the same places, angles and speeds. */
static void each_value_counts(void **state) {
    (void)state;
    static const char *const scripts[] = {
        STILL("", ", radius: N", ""),
        STILL("", ", length: N", ""),
        STILL("", ", warn: N", ""),
        STILL("", ", life: 9 * N", ""),
        STILL("", ", color: N", ""),
        STILL("", ", delay: 9 * N", ""),
        STILL("", ", drag: 0.1 * N", ""),
        STILL("", ", cruise: N", ""),
        STILL("", ", bounce: N == 1 ? left : top", ""),
        STILL("", ", wrap: N == 1 ? left : top", ""),
        STILL("", ", bounces: N", ""),
        STILL("", ", homing: 1deg * N, target: vec2(200, 99)", ""),
        STILL("", ", homing: 1deg, target: vec2(200 * N, 99)", ""),
        STILL("", ", homing: 1deg, target: vec2(200, 99), over: 9 * N", ""),
        STILL("", ", orbit: 1deg * N, delay: 9", ""),
        STILL("", ", orbit: 0deg, reach: N, at: vec2(99 - N, 99)", ""),
        STILL("", ", drift: vec2(N, 0), delay: 9", ""),
        STILL("", ", gravity: vec2(N, 0), delay: 9", ""),
        STILL("", ", parent: marks[N - 1]", ""),
        STILL("", ", parent: pair[N - 1]", ""),
        STILL("", "", "b.radius_to(4 + N, 65536 * N)"),
        STILL("", "", "b.length_to(N, 65536 * N)"),
        STILL("", "", "b.drift_to(vec2(N, 0), 9)"),
        STILL("var n = 0", "", "b.n = N"),
        STILL("var n = 0\nfn mark() { n = N }", "", "b.mark()"),
        STILL("var n = 0\nact main { n = N }", "", "print b.n"),
        STILL("var mate: A", "", "b.mate = pair[N - 1]"),
        STILL("shape: curve, points: 2", "", "b.points[1] = vec2(N, 0)"),
        "bullet A {}\nact main { time_scale(N) }",
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        uint64_t hash = hash_of(scripts[i], 1, false);
        if (hash == hash_of(scripts[i], 2, false)) fail_msg("N is missed in:\n%s", scripts[i]);
        if (hash != hash_of(scripts[i], 1, true)) fail_msg("origins count in:\n%s", scripts[i]);
    }
}

static void looks_and_the_order_of_declarations_do_not_count(void **state) {
    (void)state;
#define RULES                                                                                      \
    "act main { pos = vec2(99, 99); let c = fire C()\n"                                            \
    "fire A(parent: c, homing: 1deg, target: goal, mate: c, n: 5) }"
    assert_true(hash_of("var goal = vec2(9, 9)\nbullet A { var n = 0; var mate: C }\n"
                        "bullet C {}\n" RULES,
                        1, false) ==
                hash_of("var spare = 0\nvar goal = vec2(9, 9)\nbullet C { tracked: true }\n"
                        "bullet Unused {}\nbullet A { var mate: C; var idle = 0; var n = 0\n"
                        "draw { if reach > self.n {} } }\n" RULES,
                        1, false));
}

static void a_draw_does_not_change_the_order_of_bullets(void **state) {
    (void)state;
#define VISITS                                                                                     \
    "var seen = 0\nact main { pos = vec2(99, 99); fire A(); fire A(90deg, spin: 1deg); wait 2\n"   \
    "for b in A { seen = int(b.pos.y) } }"
    assert_true(hash_of("bullet A {}\n" VISITS, 1, false) ==
                hash_of("bullet A { draw { if reach > 1 {} } }\n" VISITS, 1, false));
}

static void a_kind_of_release_0_1_keeps_its_hash(void **state) {
    (void)state;
    const char *script =
        "bullet A { var n = 3\n  var m = n + 1\n"
        "  act main { let me = self; n += 1; drift_x_to(1, 9); spin(1deg, 9); wait 9 } }\n"
        "bullet B { var k = 2\n  var j = k }\n"
        "act main { pos = vec2(99, 99); fire A(); fire B(k: 5, accel: 0.1); print grazes(pos, 9) }";
    assert_true(hash_of(script, 1, false) == 0x3ed2b63b38def580U);
    assert_true(hash_of(script, 1, true) == 0x3ed2b63b38def580U);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_value_counts),
        cmocka_unit_test(looks_and_the_order_of_declarations_do_not_count),
        cmocka_unit_test(a_draw_does_not_change_the_order_of_bullets),
        cmocka_unit_test(a_kind_of_release_0_1_keeps_its_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
