/* A script is grown from templates, in which $v is a variable, $n a number, $c a condition, $a a
 * call of a later act, $s some statements, $l the same in a loop and $d the same in a defer. */
#include "check/generate.h"

#include "check/guided/random_player.h"

#include <string.h>

enum { ACTS = 3 };

typedef struct writer {
    bk_buffer *text;
    uint64_t *random;
    bool marked, has_imps, has_key;
    /* What the code in hand may use. */
    bool in_boss, waits, has_local, in_loop, in_defer;
    uint32_t act, depth;
} writer;

static uint32_t below(writer w, uint32_t limit) {
    return bk_next_random(w.random) % limit;
}

static void grow(writer w, const char *template);

#define ONE_OF(w, ...)                                                                             \
    grow(w, (const char *[]){                                                                      \
                __VA_ARGS__}[below(w, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))])

static void variable(writer w) {
    if (w.has_local && below(w, 3) == 0)
        grow(w, "v");
    else if (w.in_boss)
        ONE_OF(w, "a", "b", "hp", "hp", "pair[0]", "pair[int(flag)]", "body.arm");
    else
        ONE_OF(w, "a", "b", "mood");
}

static void number(writer w) {
    if (below(w, 2))
        ONE_OF(w, "0", "1", "2");
    else
        ONE_OF(w, "$v", "$v", "random(0, 1)", "twice($v)", "($v + 1)", "($v - 1)", "$v % 2",
               "$v / 2", "table[$v]", w.has_imps ? "count(Imp)" : "Boss.hp");
}

static void condition(writer w) {
    if (below(w, 2))
        ONE_OF(w, "$v == $n", "$v != $n", "$v < $n", "$v <= $n", "$v >= $n");
    else
        ONE_OF(w, "flag", "not flag", "($c and $c)", "($c or $c)",
               w.has_key ? "key" : "chance(0.5)", w.has_key ? "not key" : "flag",
               w.in_boss ? "running(side)" : "Boss.hp > 0",
               w.has_imps && w.in_boss ? "pet == none" : "not flag");
}

static void assignment(writer w) {
    if (below(w, 2))
        ONE_OF(w, "$v = $n", "$v += $n", "$v -= $n");
    else
        ONE_OF(w, "flag = $c", "flag = true", "flag = false", "orbit = (orbit + 1) % 2", "b = $n",
               w.in_boss ? "body.spin = twice(body.spin + 1) % 3" : "mood += 1",
               below(w, 3) ? "a = $n" : "checked = $v");
}

static void action(writer w) {
    uint32_t which = below(w, 12);
    if (which < 4 && w.has_imps && w.in_boss)
        ONE_OF(w, "if spawned < 3 { spawned += 1; pet = try spawn Imp }", "despawn pet",
               "pet = Imp", "if spawned < 3 { spawned += 1; try spawn Imp }", "send pet.nudge()",
               "if pet != none { pet.mood = a }", "for imp in Imp { imp.mood += 1 }",
               "pause(2, pet)");
    else if (which < 4 && !w.in_boss)
        ONE_OF(w, "despawn", "send Boss.poke()", "send Boss.ping(1)");
    else if (which == 4 && !w.in_defer)
        ONE_OF(w, "if $c { finish won }", "if $c { finish lost }");
    else if (which == 5)
        ONE_OF(w, "emit noise(orbit)", "assume a != 2",
               below(w, 2) ? "print orbit" : "while luck.random(0, 2) <= a {}");
    else if (!w.in_boss || w.in_defer)
        assignment(w);
    else
        ONE_OF(w, "start act1() on side next frame", "start act2() on side next frame",
               w.act == ACTS ? "start act1() on side" : "touch()", "stop side",
               "send ping(int(flag))", "pause(1)");
}

static void must_end(writer w) {
    uint32_t line = 1;
    for (const char *at = bk_buffer_text(w.text); (at = strchr(at, '\n')); at++) line++;
    grow(w, "must_end { ");
    if (w.marked) bk_buffer_print(w.text, "emit entered(%u); defer emit gone(%u)", line, line);
    grow(w, "\n$s}");
}

static void timed_statement(writer w) {
    uint32_t which = w.depth > 3 ? 0 : below(w, 16);
    if (which < 6)
        ONE_OF(w, "wait 1", "wait 2", "wait 4", "wait $n", "until $c", "until $c",
               "until $c timeout 2", w.in_boss ? "await ping" : "await nudge",
               w.in_boss ? "await ping timeout 2 else flag = true" : "hosted()",
               w.in_boss ? "if true { await ping(x) timeout 3; a = x }" : "wait 3");
    else if (which < 9)
        must_end(w);
    else if (which < 11 && w.in_boss && w.act < ACTS - 1)
        ONE_OF(w, "$a", "with $a {\n$s}");
    else
        ONE_OF(w, "while $c {\nwait 1\n$l}", "loop {\nwait 1\n$l}", "repeat 2 {\nwait 1\n$l}",
               "race {\n{\n$s}\n{\n$s}\n}", "race {\n{\n$s}\nuntil $c\n}",
               "all {\n{\n$s}\n{\n$s}\n}", "defer {\n$d}",
               "race {\n{\n$s}\nloop { for i in 0..<2 { orbit = i }; wait 2 }\n}",
               w.in_loop ? "if $c { break }" : "if $c { return }",
               w.in_boss ? "if flag { wait 1; become act2() }" : "hosted()",
               "if true { let first = race { until flag; wait 2 }; v = first }");
}

static void statement(writer w) {
    uint32_t which = below(w, 12);
    if (which < 5 && w.waits)
        timed_statement(w);
    else if (which == 5 && w.depth < 3)
        ONE_OF(w, "if $c {\n$s}", "if $c {\n$s} else {\n$s}",
               "choose {\n1 => {\n$s}\n2 if flag => {\n$s}\n}",
               "choose no_repeat {\n1 => {\n$s}\n1 => {\n$s}\n}");
    else if (which < 9)
        action(w);
    else
        assignment(w);
    grow(w, "\n");
}

static void statements(writer w, char where) {
    w.depth++;
    w.in_loop |= where == 'l';
    w.in_defer |= where == 'd';
    if (where == 'd') w.waits = w.in_loop = false;
    for (uint32_t count = 1 + below(w, w.depth < 2 ? 4 : 2); count; count--) statement(w);
}

static void grow(writer w, const char *template) {
    for (; *template; template ++) {
        if (*template != '$') {
            bk_buffer_add_bytes(w.text, template, 1);
            continue;
        }
        switch (*++template) {
        case 'v': variable(w); break;
        case 'n': number(w); break;
        case 'c': condition(w); break;
        case 'a': bk_buffer_print(w.text, "act%u()", w.act + 1 + below(w, ACTS - 1 - w.act)); break;
        default: statements(w, *template); break;
        }
    }
}

static void act(writer w, const char *name, uint32_t index, const char *tail) {
    w.act = index;
    w.waits = w.has_local = true;
    bk_buffer_print(w.text, "act %s {\nvar v: 0..2 saturating = 0\n", name);
    grow(w, "$s");
    grow(w, tail);
}

static void boss(writer w) {
    w.in_boss = true;
    w.act = ACTS;
    grow(w, "actor Boss {\nvar hp: 0..2 saturating = 2\nvar pair: [0..2 saturating; 2]\n"
            "var body: Body\ntrack side\nfn touch { hp -= 1; b = a }\n");
    if (w.has_imps) grow(w, "var pet: Imp\nvar spawned: 0..3 = 0\n");
    ONE_OF(w, "message ping(x: 0..1)\n", "input message ping(x: 0..1)\n");
    grow(w, "input on poke {\n$s}\n");
    act(w, "act2", 2, "}\n");
    act(w, "act1", 1, "}\n");
    act(w, "main", 0, below(w, 6) ? "wait 3\nuntil $c timeout 9\n$sfinish won\n}\n" : "}\n");
    ONE_OF(w, "", "", "track fate = judge()\nact judge { wait 2; until $c; finish won }\n",
           "track fate = judge()\nact judge { wait 2; until $c; finish lost }\n");
    grow(w, "}\n");
}

void generate_script(bk_buffer *text, uint32_t seed, bool marked) {
    uint64_t random = (uint64_t)seed << 32;
    writer w = {.text = text, .random = &random, .marked = marked};
    w.has_imps = below(w, 3) == 0;
    w.has_key = below(w, 2);
    grow(w, "var a: 0..2 saturating = 0\nvar b: 0..2 saturating = 1\nvar checked: 0..1 = 0\n"
            "var flag = false\nvar orbit = 0\ninput key: bool\nstream luck\n"
            "const table = [2, 0, 1]\nstruct Body { arm: 0..2 saturating = 0, spin: int = 0 }\n"
            "event noise(level: int)\nevent entered(line: int)\nevent gone(line: int)\n"
            "fn twice(x: int) -> int { return x * 2 }\nextern act hosted { wait random(1, 2) }\n");
    boss(w);
    if (w.has_imps) {
        grow(w, "actor Imp {\ncapacity: 2\nvar mood: 0..2 saturating = 0\nmessage nudge\n");
        ONE_OF(w, "", "priority: -1\n");
        act(w, "main", 0, "}\n}\nactor Nest { init { spawn Imp } }\n");
    }
    if (below(w, 6) == 0) grow(w, "winnable while Boss.hp == 2\n");
    if (below(w, 12) == 0) grow(w, "invariant a + b < 4\n");
    if (below(w, 6) == 0) grow(w, "bot anyone { loop { key = chance(0.5); wait random(1, 2) } }\n");
}
