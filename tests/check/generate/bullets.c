/* Bullets, which are few and soon gone. */
#include "check/generate/topic.h"

static const phrase bullets[] = {
    {TOP_LEVEL, ANYWHERE, 0, "bullet Dart { capacity: 2, life: $(2|3), warn: $(0|1), radius: 2 }"},
    {NUMBER, ANYWHERE, 4, "count(Dart)"},
    {CONDITION, ANYWHERE, 10, "$(count(Dart) == 0|hits(vec2(8, 0), 3, Dart) > 0)"},
    {INSTANT, ANYWHERE, 14, "fire Dart(angle: $(0deg|0deg|180deg), speed: $(4|8|(a * 4)))"},
    {INSTANT, ANYWHERE, 8,
     "$(clear(Dart)|a = absorb(vec2(8, 0), 3, Dart)|b = grazes(vec2(4, 0), 3, Dart)|for dart in "
     "Dart { dart.speed = 0 })"},
    {0},
};
const topic bullets_topic = {.one_in = 7, .phrases = bullets};

static const phrase bullet_acts[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var fired: 0..2 = 0\nbullet Seeker {\ncapacity: 1\nlife: 4"},
    {TOP_LEVEL, ANYWHERE, 0,
     "act main { $(|defer flag = true; )wait 1; $(a += 1|vanish()|speed = 0|fire Dart(speed: 4)); "
     "wait $(1|9); b = 2 }\n}"},
    {CONDITION, ANYWHERE, 5, "count(Seeker) > 0"},
    {INSTANT, ANYWHERE, 14, "if fired < 2 { fired += 1; fire Seeker(speed: 4) }"},
    {0},
};
const topic bullet_acts_topic = {.one_in = 14, .needs = "bullets", .phrases = bullet_acts};
