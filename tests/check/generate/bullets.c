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
    {INSTANT, ANYWHERE, 2, "if count(Dart) > 0 {\nwhile count(Dart) > 0 { clear(Dart) }\n$s}"},
    {0},
};
const topic bullets_topic = {.one_in = 7, .phrases = bullets};

static const phrase bullet_acts[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var fired: 0..2 = 0\nbullet Seeker {\ncapacity: 1\nlife: 4"},
    {TOP_LEVEL, ANYWHERE, 0, "$(||var share = 2 / a)"},
    {TOP_LEVEL, ANYWHERE, 0,
     "act main { $(|defer flag = true; )wait 1; $(a += 1|vanish()|speed = 0|fire Dart(speed: 4)); "
     "wait $(1|9); $(b = 2|speed = 1) }\n}"},
    {CONDITION, ANYWHERE, 5, "count(Seeker) > 0"},
    {INSTANT, ANYWHERE, 14, "if fired < 2 { fired += 1; fire Seeker(speed: 4$(|, radius: 3)) }"},
    {0},
};
const topic bullet_acts_topic = {.one_in = 14, .needs = "bullets", .phrases = bullet_acts};

/* Each shot has a new id, so a naive search finishes only if there are few. */
static const phrase bullet_handles[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var thrown: 0..2 = 0\nvar held: Token\nbullet Token {\ncapacity: 2\nlife: $(3|5)\n"
     "var worth: 0..2 = $(0|1)\nvar owner: Boss\nmessage go(by: int)\n"
     "fn doubled -> int { return worth * 2 }"},
    {TOP_LEVEL, ANYWHERE, 0,
     "act wait_for_go { $(|defer b = worth; )$(await go(by); a = by|until worth == 2|wait 2; worth "
     "= "
     "2); flag = true }\n}\nbullet Spare { capacity: 1, life: 2 }"},
    {CONDITION, ANYWHERE, 14,
     "$(held == none|held != none and held.worth > 0|held is Token and held.doubled() == 4|"
     "held != none and held.owner == Boss)"},
    {INSTANT, ANYWHERE, 24,
     "if thrown < 2 { thrown += 1; $(held = |held = |)fire Token(speed: 4$(|, worth: 2|, owner: "
     "Boss|, act: wait_for_go|, act: wait_for_go|, parent: Boss|, parent: held)) }"},
    {INSTANT, ANYWHERE, 4, "if thrown < 2 { thrown += 1; fire (flag ? Token : Spare)(speed: 4) }"},
    {INSTANT, ANYWHERE, 20,
     "$(held.worth = 2|held.worth += 1|held.vanish()|a = held.worth|send Token.go(2)|send "
     "held.go(1)|"
     "for token in $(hits|absorb|grazes)(vec2(8, 0), 3, Token) { $(held = token|b = token.worth) "
     "})"},
    {0},
};
const topic bullet_handles_topic = {.one_in = 12, .phrases = bullet_handles};

static const phrase bullet_motions[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var mark = vec2(0, 9)\nbullet Wisp { capacity: 1, life: 4, radius: 2$(||, swept: true|, "
     "shape: "
     "box|, shape: trail, points: 2|, homing: 90deg, target: mark|, homing: 90deg, target: mark) "
     "}"},
    {CONDITION, ANYWHERE, 14, "hits($(vec2(8, 0)|vec2(0, 8)|vec2(4, 0)), 1, Wisp) > 0"},
    {NUMBER, ANYWHERE, 2, "int(pow(2, clamp(a, 0, 1)))"},
    {INSTANT, ANYWHERE, 20,
     "fire Wisp(speed: 4, $(delay: 1|radius: 5|warn: 2|life: 2|drag: 1|orbit: 90deg|length: "
     "8|angle: "
     "180deg, bounce: left))"},
    {INSTANT, ANYWHERE, 12,
     "$(mark = vec2(9, 0)|time_scale($(0|0.5|1|2), Wisp)|for wisp in Wisp { $(wisp.radius_to(6, 2)|"
     "wisp.life = 2|wisp.warn = 3|a = int(wisp.radius > 2)) })"},
    {0},
};
const topic bullet_motions_topic = {.one_in = 12, .phrases = bullet_motions};

/* One shot on the first frame decides the fight, after its `fire` can no longer run. */
static const phrase early_shots[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var lit = false\nbullet Omen { capacity: 1, life: $(2|9|9), radius: 2 }\n"
     "bullet Hound { capacity: 1, life: 9, radius: 2, homing: 180deg }\n"
     "bullet Fuse { capacity: 1, life: 9\n"
     "act main { $(|life = 1; |speed = 900; |vanish(); )wait 1; lit = true }\n}"},
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Seer {\npriority: -1\nact main {\npos = vec2(40, 0)\n"
     "$(fire Fuse(speed: 0); wait 3; if $(|not )lit"
     "|fire Omen(speed: 0, parent: self); wait 1; pos = vec2(0, 40); wait 2; "
     "if hits(vec2(40, 0), 2, Omen) $(==|>) 0"
     "|fire Hound(at: vec2(20, 0), speed: 4, target: self); wait 1; pos = vec2(0, 0); wait 2; "
     "if hits(vec2(32, 0), 2, Hound) $(==|>) 0) { finish lost }\n}\n}"},
    {0},
};
const topic early_shots_topic = {.one_in = 0, .phrases = early_shots};

/* A post begins a change, which no step has yet seen, and its field decides where the shot goes. */
static const phrase steering_posts[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var is_cast = false\nbullet Lure { capacity: 1, life: 3, radius: 1 }\n"
     "invariant hits(vec2($(8|8|40), 0), 1, Lure) == 0"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "input on cast(far: bool) {\nif is_cast { return }\nis_cast = true\n"
     "$(fire Lure(at: vec2(0, 0), speed: 0, accel: far ? 8 : 1)"
     "|fire Lure(at: vec2(0, 0), speed: 0); for lure in Lure { lure.speed_to(far ? 8 : 1, 1) })"
     "\n}"},
    {0},
};
const topic steering_posts_topic = {.one_in = 0, .phrases = steering_posts};
