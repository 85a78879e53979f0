/* What a script may claim of itself. */
#include "check/generate/topic.h"

static const phrase assumes[] = {
    {INSTANT, ANYWHERE, 5, "assume $(a != 2|$c)"},
    {0},
};
const topic assumes_topic = {.one_in = 6, .phrases = assumes};

/* Whether the way out of a block is on any run shows only afterwards, or at the ending. */
static const phrase late_assumes[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var is_out = false\nactor Captive {\nact main {\n$buntil $(chance(0.5)|chance(0.5)|flag)\n}\n"
     "is_out = true\n$(|wait 1|wait 2)\n}\n}"},
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Jailer {\nact main {\ndefer assume $(not is_out|not is_out|true)\n"
     "until is_out\n$(|wait 1|wait 2)\n"
     "assume $(false|false|flag|chance(0.5))\n}\n}"},
    {0},
};
const topic late_assumes_topic = {.one_in = 0, .phrases = late_assumes};

static const phrase winnables[] = {
    {TOP_LEVEL, ANYWHERE, 0, "winnable while $(Boss.hp == 2|a == 1 and flag|b == 2)"},
    {TOP_LEVEL, ANYWHERE, 0, "$(|winnable while $(Boss.hp == 1|b == 0|a == 2 and not flag))"},
    {TOP_LEVEL, ANYWHERE, 0, "$(||input bold: bool\nwinnable while bold and a > b)"},
    {0},
};
const topic winnables_topic = {.one_in = 5, .phrases = winnables};

static const phrase invariants[] = {
    {TOP_LEVEL, ANYWHERE, 0, "invariant a + b < 4"},
    {0},
};
const topic invariants_topic = {.one_in = 12, .phrases = invariants};

static const phrase premises[] = {
    {INSTANT, ANYWHERE, 6, "premise $(a > 0|b == a|flag|not flag)"},
    {0},
};
const topic premises_topic = {.one_in = 12, .phrases = premises};

/* The condition takes most of the budget, which is more than a slice has. */
static const phrase costly_promises[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "settings { budget: 200 }\nvar parts = [1; $(120|180)]\n"
     "fn is_whole -> bool { var sum = 0; for part in parts { sum += part }; return sum > 99 }\n"
     "winnable while is_whole()$(| and not flag| and b == 0)"},
    {TIMED, ANYWHERE, 30, "if $(chance(0.5)|$c) { wait 2; finish lost }"},
    {0},
};
const topic costly_promises_topic = {
    .one_in = 0, .rules_out = "budgets", .phrases = costly_promises};

/* A block's only way out may be a defer that it sets off, on a branch or on another track. */
static const phrase parting_defers[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Hermit {\ntrack vigil = watch()\n"
     "act watch { defer $(finish spared|despawn|stop main|flag = true); wait forever }\n"
     "act main {\n$bwait 1\n$(until chance(0.5); stop vigil|race { watch(); until chance(0.5) }|"
     "watch() timeout 2|with watch() { until flag })\nwait forever\n}\n}\n}"},
    {0},
};
const topic parting_defers_topic = {.one_in = 0, .phrases = parting_defers};
