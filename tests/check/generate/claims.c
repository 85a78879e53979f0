/* What a script may claim of itself. */
#include "check/generate/topic.h"

static const phrase assumes[] = {
    {INSTANT, ANYWHERE, 5, "assume $(a != 2|$c)"},
    {0},
};
const topic assumes_topic = {.one_in = 6, .phrases = assumes};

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
