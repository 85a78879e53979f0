/* Scripts made by the grammar: the bytes choose phrases, and the places to put them in. Changing a
 * script's bytes at random seldom moves a whole declaration to where it does not belong.
 *
 * Each phrase takes three bytes: a place, a modifier and the phrase. With no input at all, this
 * tries every phrase in every place, which `make test` does. */
#include "support.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))

static const char prologue[] =
    "enum E { a, b(n: int) }\nstruct S { n: int }\nevent e(n: int)\nvar g = 0\n"
    "fn f0() -> int { return 1 }\nact a0 { wait 1 }\nactor Imp { capacity: 2; var hp = 1; on m(n: "
    "int) { } }\n"
    "actor Lone { var hp = 1 }\nbullet Shot { }\n";

/* The phrase goes at the `@`, and a `#` is a number that keeps the names apart. */
static const char *const places[] = {
    "@",
    "actor A# { @ }",
    "actor A# extends Imp { @ }",
    "abstract actor A# { @ }",
    "abstract actor A# { @ }\nactor Heir# extends A# { }",
    "cosmetic actor A# { @ }",
    "bullet B# { @ }\nactor Gun# { act main { fire B#() } }",
    "abstract bullet B# { @ }",
    "abstract bullet B# { @ }\nbullet Heir# extends B# { }",
    "extend Imp { @ }",
    "extend Shot { @ }",
    "struct S# { @ }",
    "enum E# { @ }",
    "settings { @ }",
    "bot bot# { @ }",
    "test \"#\" { @ }",
    "draw { @ }",
    "cosmetic on e(n) { @ }",
    "fn unused# { @ }",
    "fn build#() -> int { @\nreturn 1 }\nconst c# = build#()",
    "fn setting#() -> int { @\nreturn 1 }\nsettings { margin: setting#() }",
    "fn room#() -> int { @\nreturn 1 }\nactor A# { capacity: room#() }",
    "extern act x# { @ }\nactor A# { act main { x#() } }",
    "actor A# { act main { @ } }",
    "actor A# { act main { defer { @ }\nwait 1 } }",
    "actor A# { act main { race { @\nwait 2 } } }",
    "actor A# { act main { for s in Shot { @ } } }",
    "actor A# { act main { cosmetic { @ } } }",
    "actor A# { init { @ } }",
    "actor A# { on hit { @ } }",
    "bullet B# { act main { @ } }\nactor Gun# { act main { fire B#() } }",
    "bullet B# { draw { @ } }",
};

enum { DECLARING_PLACES = 11 }; /* the first of the above, in which a modifier may matter */

static const char *const modifiers[] = {"",         "input ",  "cosmetic ", "saved ",
                                        "private ", "extern ", "abstract ", "native "};

static const char *const declarations[] = {
    "const k = 1",
    "const k: int",
    "var v = 1",
    "var v: timer",
    "var v: Imp",
    "var hp = 2",
    "var pos: vec2",
    "param p: int = 1",
    "input i: E",
    "event ev(n: int)",
    "stream st",
    "fn f() -> int { return 1 }",
    "fn f()",
    "fn main { }",
    "act main { wait 1 }",
    "act x(n: int) -> int",
    "act m(a: act) { a() }",
    "struct T { s: S }",
    "enum F { c, d(s: S) }",
    "actor N { }",
    "actor N extends Shot { }",
    "bullet N { }",
    "extend Imp { var w = 0 }",
    "extend Imp extends Shot { }",
    "extend enum E { z }",
    "on m(n: int) { }",
    "on q { }",
    "on e(n) { }",
    "message q",
    "message m(n: int)",
    "track t",
    "track t = a0()",
    "track main",
    "init { g = 1 }",
    "draw { }",
    "draw line(n: int)",
    "invariant g >= 0",
    "assert f0() == 1",
    "winnable while g == 0",
    "settings { rate: 30 }",
    "use draw",
    "bot bt { wait 1 }",
    "test \"t\" { wait 1 }",
    "capacity: 3",
    "pos: vec2(1, 2)",
    "hp: 4",
    "radius: 2",
    "n: int",
};

static const char *const statements[] = {
    "let l = self",
    "g += 1",
    "wait 1",
    "until g > 0 timeout 2",
    "await m(n)",
    "a0()",
    "become a0()",
    "return",
    "return 1",
    "break",
    "defer g = 0",
    "emit e(1)",
    "send m(1)",
    "send Imp.m(1)",
    "spawn Imp()",
    "despawn",
    "fire Shot()",
    "vanish()",
    "finish won",
    "start a0() on main",
    "stop main",
    "race { a0(); wait 1 }",
    "with a0() { wait 1 }",
    "must_end { wait 1 }",
    "choose no_repeat { 1 => g = 1; 1 => g = 2 }",
    "pause(1)",
    "super.f0()",
    "pos.x = g * 0.5 + 1",
    "print random(0, 3), now()",
    "for i in Imp { i.hp = 0 }",
    "assume g == 0",
    "cosmetic { }",
    "let l = misspelt",
    "let l = Lone.pos.x + Lone.hp + count(Imp)",
};

enum { PHRASES = COUNT(declarations) + COUNT(statements), MOST_PHRASES = 12 };

static void add_phrase(bk_buffer *script, const uint8_t choice[3], size_t number) {
    size_t phrase = choice[2] % PHRASES;
    for (const char *next = places[choice[0] % COUNT(places)]; *next; next++) {
        if (*next == '#')
            bk_buffer_print(script, "%zu", number);
        else if (*next != '@')
            bk_buffer_add_bytes(script, next, 1);
        else if (phrase < COUNT(declarations))
            bk_buffer_print(script, "%s%s", modifiers[choice[1] % COUNT(modifiers)],
                            declarations[phrase]);
        else
            bk_buffer_add(script, statements[phrase - COUNT(declarations)]);
    }
    bk_buffer_add(script, "\n");
}

static void ignore_name(void *context, const bk_name_use *use) {
    (void)context, (void)use;
}

/* As a game builds it, and as an editor does, which carries on past errors. */
static void try_choices(const uint8_t *data, size_t size) {
    bk_buffer script = {0};
    bk_buffer_add(&script, prologue);
    for (size_t i = 0; i + 3 <= size && i < 3 * MOST_PHRASES; i += 3)
        add_phrase(&script, data + i, i);
    BK_REQUIRE(!script.failed, NULL);
    bk_program *program = bk_compile_program("grammar.boss", script.text, NULL);
    bk_check_program(program);
    bk_free_program(program);
    bk_name_sink sink = {.record = ignore_name};
    bk_free_program(bk_compile(&(bk_compile_def){
        .path = "grammar.boss", .text = script.text, .names = &sink, .tests = true}));
    bk_buffer_free(&script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size) try_choices(data, size);
    for (size_t place = 0; !size && place < COUNT(places); place++)
        for (size_t phrase = 0; phrase < PHRASES; phrase++)
            for (size_t modifier = 0;
                 modifier <
                 (phrase < COUNT(declarations) && place < DECLARING_PLACES ? COUNT(modifiers) : 1);
                 modifier++)
                try_choices((const uint8_t[]){(uint8_t)place, (uint8_t)modifier, (uint8_t)phrase},
                            3);
    return 0;
}
