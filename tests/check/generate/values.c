/* Values of more than one word, and ranges that fault. */
#include "check/generate/topic.h"

static const phrase structs[] = {
    {TOP_LEVEL, ANYWHERE, 0, "struct Body { arm: 0..2 saturating = 0, spin: int = 0 }"},
    {BOSS_MEMBER, ANYWHERE, 0, "var pair: [0..2 saturating; 2]\nvar body: Body"},
    {VARIABLE, IN_BOSS, 8, "$(pair[0]|pair[int(flag)]|body.arm)"},
    {INSTANT, IN_BOSS, 3, "body.spin = twice(body.spin + 1) % 3"},
    {INSTANT, IN_BOSS, 2, "body = Body(arm: a)"},
    {0},
};
const topic structs_topic = {.one_in = 3, .phrases = structs};

static const phrase enums[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "enum Order { idle, rest(frames: 0..2), dash(far: bool) }\nvar order = Order.idle"},
    {TOP_LEVEL, ANYWHERE, 0,
     "enum Side { left, right }\nvar guard: [bool; Side]\nvar facing = Side.left"},
    {CONDITION, ANYWHERE, 12,
     "$(order is rest|order == Order.dash(true)|order != Order.idle|guard[facing])"},
    {NUMBER, ANYWHERE, 3, "int(facing)"},
    {INSTANT, ANYWHERE, 12, "order = $(Order.idle|Order.rest(a)|Order.dash(flag))"},
    {INSTANT, ANYWHERE, 6,
     "$(guard[facing] = flag|facing = Side(a % 2)|for each in Side { guard[each] = false })"},
    {INSTANT, ANYWHERE, 5,
     "match order {\nidle => {\n$s}\nrest(frames) => a = frames\ndash(far) => flag = far\n}"},
    {TIMED, ANYWHERE, 6, "match order {\nrest(frames) => wait frames\nelse => {\n$s}\n}"},
    {0},
};
const topic enums_topic = {.one_in = 5, .phrases = enums};

static const phrase ranges[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var checked: 0..1 = 0"},
    {INSTANT, ANYWHERE, 4, "$(checked = $v|orbit = 2 / $v|assert $c)"},
    {0},
};
const topic ranges_topic = {.one_in = 8, .phrases = ranges};

/* Sums in which a variable cancels out. */
static const phrase differences[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var pool: -3..3 saturating = $(0|2|3)"},
    {CONDITION, ANYWHERE, 10, "pool $(==|<|>=) $(-1|0|1|2|3)"},
    {INSTANT, ANYWHERE, 8, "pool -= $(max|min)(pool - $n, $n)"},
    {INSTANT, ANYWHERE, 8, "pool += $(min|max)($n, $n - pool)"},
    {INSTANT, ANYWHERE, 4, "pool += clamp($n, 0, 2 - pool)"},
    {INSTANT, ANYWHERE, 4, "if true { let gap = pool - a; $(pool|a|b) = $n; pool -= gap }"},
    {0},
};
const topic differences_topic = {.one_in = 6, .phrases = differences};

/* Functions that may, or may not, give the same answer twice running. */
static const phrase questions[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "fn is_calm -> bool { $(||a += 1; )return $(a == b|a < b or flag|chance(0.5)) }"},
    {CONDITION, ANYWHERE, 8, "$(|not )is_calm()"},
    {TIMED, ANYWHERE, 12,
     "if true { until is_calm(); $(||b = $n; |wait 1; |send Boss.poke(); )if not is_calm() { "
     "finish won } }"},
    {0},
};
const topic questions_topic = {.one_in = 6, .phrases = questions};

/* Each takes the code that works in words for some values, and the 64-bit code for others. */
static const phrase large_numbers[] = {
    {NUMBER, ANYWHERE, 3, "(int($v * 40000 * 0.7) / 27999)"},
    {NUMBER, ANYWHERE, 2, "round($v * 60000 / 30000.0 / 2)"},
    {NUMBER, ANYWHERE, 2, "floor(lerp(-30000.0, 30000.0, $v * 0.5) / 15000)"},
    {CONDITION, ANYWHERE, 3, "$v * 30000 $(<=|>|==) $v * 60000 * 0.5"},
    {CONDITION, ANYWHERE, 2, "$v $(<|>=) 1.5"},
    {CONDITION, ANYWHERE, 2, "90deg * $v * 3 / ($v + 1) > 0deg"},
    {0},
};
const topic large_numbers_topic = {.one_in = 6, .phrases = large_numbers};
