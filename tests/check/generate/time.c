/* Timers, time limits on acts, and messages that are awaited with a condition. */
#include "check/generate/topic.h"

static const phrase timers[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var alarm: timer$(| = 2)"},
    {BOSS_MEMBER, ANYWHERE, 0, "var calm: timer$(| = 3)\nvar cooling: [timer; 2]"},
    {INSTANT, ANYWHERE, 6, "$(alarm|Boss.calm) = $(0|1|2|3|$v)"},
    {INSTANT, IN_BOSS, 4, "cooling[$(0|int(flag))] = 2"},
    {INSTANT, IN_BOSS, 2, "calm -= 1"},
    {INSTANT, IN_BOSS, 2, "{ calm = 3; pause(2) }"},
    {INSTANT, IN_BOSS, 3, "choose {\n1 cooldown 3 => {\n$s}\nelse => {}\n}"},
    {NUMBER, ANYWHERE, 2, "$(alarm|Boss.calm)"},
    {CONDITION, ANYWHERE, 8, "$(alarm|Boss.calm) $(== 0|> 0|== 1)"},
    {CONDITION, IN_BOSS, 4, "cooling[$(0|1|int(flag))] == 0"},
    {0},
};
const topic timers_topic = {.one_in = 5, .phrases = timers};

static const phrase act_results[] = {
    {TOP_LEVEL, ANYWHERE, 0, "act probe(frames: int) -> bool { wait frames; return flag }"},
    {TIMED, CAN_CALL, 4, "$a timeout $(1|3|$v)$(| else flag = true)"},
    {TIMED, ANYWHERE, 3, "flag = $(not |)probe($v)"},
    {TIMED, ANYWHERE, 3, "flag = probe($v) timeout 1"},
    {TIMED, ANYWHERE, 3, "if $(|$c and |$c or )probe(1) {\n$s}"},
    {0},
};
const topic act_results_topic = {.one_in = 5, .phrases = act_results};

static const phrase filters[] = {
    {TIMED, IN_BOSS, 6, "{ await ping(x) if $(x == 1|x == $v|$v > 0|flag)$(| timeout 2); a = x }"},
    {TIMED, IN_BOSS, 3,
     "race {\nawait ping if $(v == 2|b == 2)\n"
     "loop { v = 2; b = 2; send ping(0); v = 0; b = 0; wait 1 }\n}"},
    {INSTANT, IN_BOSS, 3, "{ flag = not flag; send ping(0); flag = not flag; send ping(1) }"},
    {0},
};
const topic filters_topic = {.one_in = 5, .phrases = filters};
