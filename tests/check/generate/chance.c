/* Draws, and the work that a frame spends on them. */
#include "check/generate/topic.h"

static const phrase choices[] = {
    {INSTANT, ANYWHERE, 5, "choose {\n1 => {\n$s}\n2 if flag => {\n$s}\n}"},
    {INSTANT, ANYWHERE, 5, "choose no_repeat {\n1 => {\n$s}\n1 => {\n$s}\n}"},
    {INSTANT, ANYWHERE, 2, "choose {\n0.5 => {\n$s}\n$v * $(0.25|200.5) => {\n$s}\n}"},
    {INSTANT, ANYWHERE, 2,
     "choose {\nfor each in [0, 1, 2] { each if $v != each => $v = each }\nelse => {}\n}"},
    {0},
};
const topic choices_topic = {.one_in = 3, .phrases = choices};

/* A reroll draws from the stream `luck`, and changes nothing. */
static const phrase rerolls[] = {
    {TOP_LEVEL, ANYWHERE, 0, "stream luck"},
    {INSTANT, ANYWHERE, 4, "while luck.random(0, 2) <= a {}"},
    {INSTANT, ANYWHERE, 1, "{\nlet roll = luck.random(0, 2)\nwhile roll < a {}\n}"},
    {0},
};
const topic rerolls_topic = {.one_in = 6, .rules_out = "budgets", .phrases = rerolls};

/* Loops that change only their own locals, and are run again and again with the same values. */
static const phrase local_loops[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "fn count_to(end: int) -> int {\nvar i = 0\n$(|print i)\n"
     "loop { $(|print i; )if twice(i) >= end { return i }; i += 1 }\n}"},
    {TOP_LEVEL, ANYWHERE, 0,
     "fn recount(end: int) -> int {\nvar sum = 0\n"
     "while sum < end { sum += count_to(2) }\nreturn sum\n}"},
    {NUMBER, ANYWHERE, 4, "$(count_to|recount)($(2|$v))"},
    {INSTANT, ANYWHERE, 4, "$v = count_to(a) - count_to(a) + recount($(1|2))"},
    {0},
};
const topic local_loops_topic = {.one_in = 8, .rules_out = "budgets", .phrases = local_loops};

/* The same defers may run for different reasons, and draw alike. */
static const phrase drawing_defers[] = {
    {BOSS_MEMBER, ANYWHERE, 0,
     "track job = work()\nact good { wait 1; flag = true; a = b }\nact bad { wait 1; $(hp = b|stop "
     "main|assert b == 0) }"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "act work {\ndefer { repeat 2 { b = random(0, 1) } }\nwait $(1|2)\nif chance(0.5) { $(start "
     "good() on job|finish won) } else { $(start bad() on job|stop job|finish lost) }\n}"},
    {TIMED, ANYWHERE, 8, "defer { repeat $(2|3) { $v = random(0, 1) } }"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER, 4,
     "if chance(0.5) { start work() on job next frame } else { start bad() on job next frame }"},
    {0},
};
const topic drawing_defers_topic = {.one_in = 5, .phrases = drawing_defers};

static const phrase budgets[] = {
    {TOP_LEVEL, ANYWHERE, 0, "settings { budget: $(24|32|48) }"},
    {INSTANT, ANYWHERE, 8, "repeat 3 { if $(|not )chance(0.5) { repeat $(4|7|10) { } } }"},
    {INSTANT, ANYWHERE, 3, "repeat $(3|6) { orbit = twice(1) }"},
    {0},
};
const topic budgets_topic = {.one_in = 8, .rules_out = "rerolls", .phrases = budgets};
