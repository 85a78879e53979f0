/* A script is a template whose holes, such as $i for an int, are filled from tables of phrases,
 * which have holes of their own. The first phrases of each table have none, and end the recursion.
 */
#include "builds/generate.h"

#include "runtime/fixed.h"

#include <assert.h>
#include <string.h>

/* Where a phrase may stand. */
enum {
    CHANGES = 1,  /* it changes the rules */
    WAITS = 2,    /* it is in an act */
    CALLS = 4,    /* of the functions f, g and h */
    IN_IMP = 8,   /* `hp` and `own` are in scope */
    IN_LOOP = 16, /* `b` is a bullet */
    IN_SHOT = 32, /* it is a bullet's own act */
    RARE = 64     /* it may well fault */
};

typedef struct phrase {
    const char *text;
    unsigned needs;
} phrase;

/* clang-format off */
static const phrase ints[] = {
    {"x", 0}, {"y", 0}, {"u", 0}, {"v", 0}, {"3", 0}, {"hp", IN_IMP}, {"b.age", IN_LOOP}, {"age", IN_SHOT},
    {"b.heat", IN_LOOP}, {"heat", IN_SHOT}, {"1", 0}, {"p.a", 0}, {"pair.b", 0}, {"row[2]", 0}, {"now()", 0}, {"knob", 0},
    {"($i + $i)", 0}, {"($i - $i)", 0}, {"($i * $i)", 0}, {"($i - 7)", 0}, {"($i * 5)", 0},
    {"($i % 7)", 0}, {"($i / 3)", 0}, {"($i & $i)", 0}, {"min($i, $i)", 0}, {"max($i, 2)", 0},
    {"($b ? $i : $i)", 0}, {"row[$i & 3]", 0}, {"cells[$i & 3]", 0}, {"steps[$i & 3]", 0},
    {"floor($n)", 0}, {"f($i, $i)", CALLS}, {"h($p).b", CALLS}, {"own[$i & 1]", IN_IMP},
    {"(x / ($i | 1))", 0}, {"(100 / (u + $i))", RARE}, {"cells[u + $i]", RARE}, {"Boss.mood", 0},
    {"pairs[$i & 1].b", 0}, {"steps[u + $i]", RARE},
    {"count(Imp)", 0}, {"Boss.twice($i)", CALLS}, {"random(0, 5)", CHANGES | RARE}, {NULL, 0}};

static const phrase nums[] = {
    {"level", 0}, {"1.5", 0}, {"target.x", 0}, {"b.speed", IN_LOOP}, {"b.pos.y", IN_LOOP},
    {"speed", IN_SHOT}, {"pos.x", IN_SHOT}, {"0.25", 0}, {"b.radius", IN_LOOP},
    {"b.velocity.x", IN_LOOP}, {"b.drift.y", IN_LOOP}, {"9000.0", 0}, {"($n + $n)", 0}, {"($n - $n)", 0}, {"($n * $n)", 0},
    {"($n * u)", 0}, {"($n / 3.0)", 0}, {"min($n, $n)", 0}, {"sin($a)", 0}, {"length($v)", 0}, {NULL, 0}};

static const phrase angles[] = {
    {"heading", 0}, {"b.angle", IN_LOOP}, {"aim(target)", IN_SHOT}, {"angle", IN_SHOT}, {"7deg", 0},
    {"($a + $a)", 0}, {"($a * u)", 0}, {"direction($v)", 0}, {NULL, 0}};

static const phrase vectors[] = {
    {"target", 0}, {"b.pos", IN_LOOP}, {"pos", IN_SHOT}, {"pos", IN_IMP}, {"vec2(240, 300)", 0},
    {"Boss.pos", 0}, {"(friend != none ? friend.pos : target)", 0}, {"Imp.pos", RARE}, {"normalize($v)", 0},
    {"($v - $v)", 0}, {"vec2($n, $n)", 0}, {"polar($a, $n)", 0}, {NULL, 0}};

static const phrase bools[] = {
    {"flag", 0}, {"x > y", 0}, {"u == 2", 0}, {"hp < 50", IN_IMP}, {"b.age % 9 == 3", IN_LOOP},
    {"now() % 5 == 0", 0}, {"x + $i < $i", 0}, {"$i <= y", 0}, {"$i != u", 0}, {"4 <= v + $i", 0},
    {"level + $n > $n", 0}, {"($b and $b)", 0}, {"($b or $b)", 0}, {"not ($b)", 0}, {"g($i)", CALLS},
    {"within(b.pos, $v, 150)", IN_LOOP}, {"within(pos, Boss.pos, 300)", IN_SHOT},
    {"within($v, $v, 150)", 0}, {"friend != none", 0}, {"p == $p", 0}, {NULL, 0}};

/* What an actor in a crowd may doze on, and what disturbs one. */
static const phrase awaited[] = {
    {"alert > 1", 0}, {"alert == 3", 0}, {"knob == 9", 0}, {"knob + alert > 9", 0}, {"count(Imp) < 59", 0},
    {"Boss.mood & 7 == 5", 0}, {"Imp.hp % 8 == 0", 0}, {"(foe != none and foe.hp < 59)", 0}, {"cells[2] & 7 == 0", 0},
    {"cells[alert & 3] & 7 == 1", 0}, {"steps[alert & 3] == 2", 0}, {"within(pos, Boss.pos + target, 90)", 0},
    {"$b", 0}, {"($q and $q)", 0}, {"($q or $q)", 0}, {NULL, 0}};

static const phrase disturbances[] = {
    {"it.alert = 3", 0}, {"it.calm()", 0}, {"send it.alarm(2)", 0}, {"it.foe = friend", 0},
    {"despawn it; let next = try spawn Guard()", 0}, {"if $b { $d } else { $d }", 0}, {NULL, 0}};

static const phrase pairs[] = {{"p", 0}, {"pair", 0}, {"Pair(a: $i, b: $i)", 0}, {"Pair(a: p.b, b: p.a)", 0},
                               {"h($p)", CALLS}, {"($b ? $p : $p)", 0}, {NULL, 0}};

static const phrase statements[] = {
    {"u += 1", 0}, {"v = u", 0}, {"x += 1", CHANGES}, {"b.speed *= 0.9", IN_LOOP}, {"y = v", CHANGES},
    {"u = $i", 0}, {"v += $i", 0}, {"p = $p", 0}, {"p.a = $i", 0}, {"row[$i & 3] = $i", 0},
    {"row = cells", 0}, {"if $b { $s }", 0}, {"if $b { $s } else { $s }", 0}, {"$s; $s", 0}, {"$s; $s; $s", 0},
    {"repeat 3 { $s; if $b { break }; $s }", 0}, {"repeat $i & 3 { if $b { continue }; $s }", 0},
    {"x += $i", CHANGES}, {"y = $i", CHANGES}, {"pair = $p", CHANGES}, {"cells[$i & 3] += $i", CHANGES},
    {"cells = row", CHANGES}, {"flag = $b", CHANGES}, {"level = $n", CHANGES}, {"level += $n", CHANGES},
    {"heading = $a", CHANGES}, {"emit seen($i)", CHANGES | RARE}, {"print u, v, p.a, row[1]", CHANGES | RARE},
    {"small = u + $i", CHANGES | RARE}, {"hp -= $i & 3", IN_IMP | CHANGES}, {"own[$i & 1] = $i", IN_IMP | CHANGES},
    {"pos += $v * 0.01", IN_IMP | CHANGES}, {"friend = try spawn Imp()", CHANGES | RARE},
    {"if friend != none { x += friend.hp }", CHANGES}, {"if friend != none { despawn friend }", CHANGES | RARE},
    {"send Boss.poke($i)", CHANGES | CALLS}, {"fire Dot(at: $v, angle: $a, speed: 1)", CHANGES},
    {"b.speed = $n", IN_LOOP}, {"b.angle = $a", IN_LOOP}, {"b.pos = $v", IN_LOOP}, {"if $b { b.vanish() }", IN_LOOP},
    {"b.turn_to($a, $i & 15)", IN_LOOP}, {"turn_to($a, 20)", IN_SHOT}, {"speed = $n", IN_SHOT},
    {"turn_to($a, $i & 7)", IN_SHOT}, {"if $b and age > 20 { vanish() }", IN_SHOT},
    {"b.heat = $i", IN_LOOP}, {"b.heat += 1; v = b.heat", IN_LOOP}, {"heat += $i", IN_SHOT},
    {"b.speed = $n; level += b.speed", IN_LOOP}, {"b.drift = $v; b.pos += b.drift", IN_LOOP},
    {"pos += $v * 0.01; speed = pos.x * 0.01", IN_SHOT}, {"if $n < level { level = $n }", CHANGES},
    {"time_scale(0.5 * ($i & 3), Seeker)", CHANGES | RARE}, {"Boss.pos = $v", CHANGES},
    {"b.spin($a, $i & 7)", IN_LOOP}, {"cells[1] += cells[b.age & 3]", IN_LOOP},
    {"x += absorb($v, 9)", CHANGES}, {"y += hits($v, 40)", CHANGES},
    {"wait $i & 3", WAITS}, {"until $b", WAITS | RARE}, {"pause_for($i)", WAITS},
    {"race { until $b; loop { $s; wait 2 } }", WAITS | RARE}, {"race { wait 3; loop { $s; wait 1 } }", WAITS},
    {"all { { $s; wait 1; $s }; { wait 1; $s } }", WAITS},
    {"race { wait 2; { defer y += u + p.b; $s; wait 3 } }", WAITS}, {NULL, 0}};

static const phrase traits[] = {
    {"radius: 3", 0}, {"life: 30", 0}, {"color: #ff0000", 0}, {"drag: 0.1", 0}, {"delay: 2", 0}, {"orbit: 2deg", 0},
    {"bounce: everywhere", 0}, {"tracked: true", 0}, {NULL, 0}};

#define LOCALS "var u = x & 3; var v = 1; var p = pair; var row = [y, 2, x, 4]\n"

/* A digit after $ sets what the holes that follow it may use: see `scenes`. */
static const char script[] =
    "settings { events: 4000 }\n"
    "struct Pair { a: int, b: int }\n"
    "const steps = [4, 0, 9, 2]; const pairs = [Pair(a: 5, b: 6), Pair(a: 7, b: 8)]\n"
    "input knob: 0..9\n"
    "input target: vec2 = vec2(200, 300)\n"
    "event seen(what: int)\n"
    "var x = 1; var y = 2; var flag = false; var level = 0.5; var heading = 10deg; var small: 0..40\n"
    "var pair = Pair(a: 1, b: 2); var cells = [1, 2, 3, 4]; var friend: Imp\n"
    "fn f(u: int, v: int) -> int {$0 let p = pair; let row = cells; return $i }\n"
    "fn g(u: int) -> bool {$0 let v = x; let p = pair; let row = cells; return $b }\n"
    "fn h(q: Pair) -> Pair {$0 " LOCALS " p = q; $s; return $p }\n"
    "act pause_for(w: int) {$1 " LOCALS " defer x += v; $s; wait w & 1; $s }\n"
    "bullet Dot { capacity: 150; var heat = 1; $t }\n"
    "bullet Seeker { capacity: 90; var heat = 2; $t\n"
    "  act main {$2 " LOCALS " loop { $s; wait 1 + ($i & $1 1) } } }\n"
    "actor Boss { var mood = 0\n"
    "  fn twice(w: int) -> int { return w * 2 + mood }\n"
    "  on poke(w: int) {$1 " LOCALS " mood += w & 3; $s } }\n"
    "actor Imp { capacity: 70; var hp = 60; var own = [0, 0]\n"
    "  act main {$3 " LOCALS " loop { $s;$7 wait 1 + ($i & 1) } } }\n"
    "actor Guard { capacity: 40; var alert = 0; var foe: Imp\n"
    "  fn calm() { alert = 0 }\n"
    "  on alarm(w: int) { alert += w & 3 }\n"
    "  track rounds = patrol()\n"
    "  act patrol {$0 " LOCALS " loop { wait 5 + alert + ($i & 31); alert = $i & 1; foe = friend } }\n"
    "  act main { " LOCALS " loop { race { until $q; loop { until $q; y += 1; wait 9 } }; x += 1; wait 1 } } }\n"
    "actor Sentry { capacity: 40; input alert: 0..3; var foe: Imp\n"
    "  act main { " LOCALS " loop { until $q; y += 1; foe = friend; wait 1 + ($i & 7) } } }\n"
    "act main {$4 " LOCALS
    "  repeat 60 { spawn Imp(hp: random(1, 99), pos: vec2(random(0.0, 480.0), 90)) }\n"
    "  repeat 36 { spawn Guard(); spawn Sentry() }\n"
    "  loop {\n"
    "    repeat 140 - count(Dot) { fire Dot(at: vec2(random(0.0, 480.0), 300), angle: random(0deg, 360deg), speed: 3) }\n"
    "    repeat 80 - count(Seeker) { fire Seeker(at: vec2(200, random(0.0, 600.0)), angle: 0deg, speed: 2) }\n"
    "    x += absorb(vec2(random(0.0, 480.0), 300), 3)\n"
    "    for b in Dot {$5 $s }\n"
    "    for b in Seeker {$6 if $b { $s } }\n"
    "   $4 for it in Guard { if random(0, 150) == 0 { $d } }\n"
    "    $s; $s; x += u + v + p.a + row[3]; wait 1\n"
    "  }\n"
    "}\n";

/* clang-format on */
static const unsigned scenes[] = {0,
                                  CHANGES,
                                  CHANGES | CALLS | IN_SHOT,
                                  CHANGES | CALLS | WAITS | IN_IMP,
                                  CHANGES | CALLS | WAITS,
                                  CHANGES | CALLS | IN_LOOP,
                                  CHANGES | IN_LOOP,
                                  IN_IMP};

typedef struct generator {
    bk_buffer *text;
    uint64_t random;
    unsigned allowed;
} generator;

static uint32_t below(generator *g, uint32_t limit) {
    assert(limit > 0);
    g->random = bk_hash_word(g->random + 1, 7);
    return (uint32_t)(g->random >> 20) % limit;
}

static const char *choose(generator *g, const phrase *table, int depth) {
    uint32_t count = 0;
    while (table[count].text && (depth > 0 || !strchr(table[count].text, '$'))) count++;
    for (;;) {
        const phrase *chosen = &table[below(g, count)];
        unsigned allowed = g->allowed | (below(g, 3) ? 0 : RARE);
        /* What belongs to the scene is worth more tries than the rest. */
        bool particular = chosen->needs & (IN_LOOP | IN_SHOT | IN_IMP);
        if (!(chosen->needs & ~allowed) && (particular || below(g, 3) == 0)) return chosen->text;
    }
}

static void expand(generator *g, const char *text, int depth) {
    static const char holes[] = "inavbpsqdt";
    static const phrase *const tables[] = {ints,  nums,       angles,  vectors,      bools,
                                           pairs, statements, awaited, disturbances, traits};
    for (; *text; text++) {
        if (*text != '$')
            bk_buffer_add_bytes(g->text, text, 1);
        else if (strchr(holes, *++text))
            expand(g, choose(g, tables[strchr(holes, *text) - holes], depth), depth - 1);
        else
            g->allowed = scenes[*text - '0'];
    }
}

void generate_busy_script(bk_buffer *text, uint32_t seed) {
    generator g = {text, seed, 0};
    expand(&g, script, 2 + (int)(seed % 3));
}
