/* What every script has. */
#include "check/generate/topic.h"

/* Nothing that matters reads `orbit`. */
static const phrase values[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var a: 0..2 saturating = 0\nvar b: 0..2 saturating = 1\nvar flag = false\nvar orbit = 0"},
    {TOP_LEVEL, ANYWHERE, 0,
     "const table = [2, 0, 1]\nfn twice(x: int) -> int { return x * 2 }\nevent noise(level: int)"},
    {BOSS_MEMBER, ANYWHERE, 0, "var hp: 0..2 saturating = 2\nfn touch { hp -= 1; b = a }"},
    {VARIABLE, ANYWHERE, 6, "$(a|b)"},
    {VARIABLE, IN_ACT, 5, "v"},
    {VARIABLE, IN_BOSS, 6, "hp"},
    {NUMBER, ANYWHERE, 20, "$(0|1|2)"},
    {NUMBER, ANYWHERE, 14, "$($v|$v|twice($v)|($v + 1)|($v - 1)|$v % 2|$v / 2|table[$v])"},
    {NUMBER, ANYWHERE, 2, "random(0, 1)"},
    {NUMBER, ANYWHERE, 2, "Boss.hp"},
    {CONDITION, ANYWHERE, 20, "$v $(==|!=|<|<=|>=) $n"},
    {CONDITION, ANYWHERE, 9, "$(flag|not flag)"},
    {CONDITION, ANYWHERE, 5, "($c $(and|or) $c)"},
    {CONDITION, ANYWHERE, 2, "chance(0.5)"},
    {CONDITION, ANYWHERE, 1, "Boss.hp > 0"},
    {INSTANT, ANYWHERE, 20, "$v $(=|+=|-=) $n"},
    {INSTANT, ANYWHERE, 9, "flag = $($c|true|false)"},
    {INSTANT, ANYWHERE, 3, "$(orbit = (orbit + 1) % 2|emit noise(orbit)|print orbit)"},
    {INSTANT, IN_BOSS, 3, "touch()"},
    {0},
};
const topic values_topic = {.one_in = 1, .phrases = values};

static const phrase control[] = {
    {INSTANT, ANYWHERE, 5, "if $c {\n$s}$(| else {\n$s})"},
    {INSTANT, NOT_IN_DEFER, 6, "if $c { finish $(won|lost) }"},
    {TIMED, ANYWHERE, 14, "wait $(1|2|4|$n)"},
    {TIMED, ANYWHERE, 10, "until $c$(|| timeout 2)"},
    {TIMED, ANYWHERE, 8, "$(while $c|loop|repeat 2) {\nwait 1\n$l}"},
    {TIMED, CAN_CALL, 8, "$a"},
    {TIMED, IN_LOOP, 2, "if $c { break }"},
    {TIMED, ANYWHERE, 2, "if $c { return }"},
    {TIMED, IN_BOSS, 2, "if flag { wait 1; become act2() }"},
    {0},
};
const topic control_topic = {.one_in = 1, .phrases = control};

static const phrase tracks[] = {
    {BOSS_MEMBER, ANYWHERE, 0, "track side\n$(|input )message ping(x: 0..1)\ninput on poke {\n$s}"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "$(||track fate = judge()\nact judge { wait 2; until $c; finish $(won|lost) })"},
    {CONDITION, IN_BOSS, 2, "running(side)"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER, 8, "start $(act1|act2)() on side next frame"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER | NOT_IN_ACT, 3, "start act1() on side"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER, 9, "$(stop side|send ping(int(flag))|pause(1))"},
    {TIMED, IN_BOSS, 8,
     "$(await ping|await ping timeout 2 else flag = true|if true { await ping(x) timeout 3; a = x "
     "})"},
    {TIMED, CAN_CALL, 6, "with $a {\n$s}"},
    {TIMED, ANYWHERE, 6, "$(race|all) {\n{\n$s}\n{\n$s}\n}"},
    {TIMED, ANYWHERE, 3, "race {\n{\n$s}\nuntil $c\n}"},
    {TIMED, ANYWHERE, 3, "race {\n{\n$s}\nloop { for i in 0..<2 { orbit = i }; wait 2 }\n}"},
    {TIMED, ANYWHERE, 2, "if true { let first = race { until flag; wait 2 }; v = first }"},
    {TIMED, ANYWHERE, 3, "defer {\n$d}"},
    {0},
};
const topic tracks_topic = {.one_in = 1, .phrases = tracks};

static const phrase promises[] = {
    {TOP_LEVEL, ANYWHERE, 0, "event entered(line: int)\nevent gone(line: int)"},
    {TIMED, ANYWHERE, 18, "$m"},
    {0},
};
const topic promises_topic = {.one_in = 1, .phrases = promises};
