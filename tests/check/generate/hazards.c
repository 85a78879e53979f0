/* Places that fault unless a guard holds, and guards that other code may undo. */
#include "check/generate/topic.h"

static const phrase guards[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "var strict: 0..2 = 1\nvar row: [0..2; 2]\nconst short: [int] = [1]\n"
     "const long: [int] = [2, 0, 1]\nvar list: [int] = long"},
    {TOP_LEVEL, ANYWHERE, 0,
     "fn is_small(x: int) -> bool { return x >= 0 and x < 2 }\n"
     "fn has_room -> bool { return strict < 2 }"},
    {VARIABLE, ANYWHERE, 1, "strict"},
    {CONDITION, ANYWHERE, 8, "$(has_room()|is_small($v)|strict > 0|a < len(list))"},
    {INSTANT, ANYWHERE, 12, "if has_room() {\n$(|$s)strict += 1\n}"},
    {INSTANT, ANYWHERE, 8, "if strict > 0 {\n$(|$s)strict -= 1\n}"},
    {INSTANT, ANYWHERE, 6, "if is_small(a) {\n$(|$s)row[a] = b\n}"},
    {INSTANT, ANYWHERE, 6, "if b != 0 {\n$(|$s)orbit = 1 % b\n}"},
    {INSTANT, ANYWHERE, 6, "$(list = short|list = long|for each in list { b = each })"},
    {INSTANT, ANYWHERE, 6, "if a < len(list) {\n$(|$s)b = list[a]\n}"},
    {INSTANT, ANYWHERE, 4, "if true {\nlet was = strict\n$sif was == 0 { strict += 2 }\n}"},
    {INSTANT, ANYWHERE, 3, "choose {\n1 if $c => {}\n1 if $c => {}\n1 if a != 1 => {}\n}"},
    {INSTANT, ANYWHERE, 3, "while $v < 2 { $v += 1 }"},
    {INSTANT, ANYWHERE, 3, "for each in 0..<a { emit noise(each) }"},
    {TIMED, ANYWHERE, 24, "while $(v|v|a|strict) < 2 {\n$(v|v|a) += 1\nwait $n\n$l}"},
    {TIMED, ANYWHERE, 6, "if true {\nstrict = 0\n$sstrict += 2\nstrict = 1\n}"},
    {TIMED, ANYWHERE, 6, "defer { strict = $(0|2|2 - strict) }"},
    {TIMED, IN_BOSS, 3, "defer { if $c { $(stop side|stop main|finish lost|send ping(0)) } }"},
    {0},
};
const topic guards_topic = {.one_in = 0, .phrases = guards};

static const phrase crowds[] = {
    {IMP_MEMBER, ANYWHERE, 0,
     "var lives: 0..2 = 2\nvar mate: Imp\nfn wound { lives -= 1; if lives == 0 { despawn } }\n"
     "on prod { if lives > 0 { $(|send mate.nudge(); |if mate != none { mate.lives = 0 }; )lives "
     "-= 1 } }"},
    {TOP_LEVEL, ANYWHERE, 0,
     "fn is_fit(imp: Imp) -> bool { return imp != none and imp.lives > 0 }"},
    {INSTANT, IN_BOSS, 12, "if is_fit(pet) {\n$(|$s)pet.$(wound()|lives -= 1)\n}"},
    {INSTANT, IN_BOSS, 8,
     "if spawned < 3 and count(Imp) < 2 {\nspawned += 1\n$(|$s)pet = spawn Imp$(|(lives: 1))\n}"},
    {INSTANT, IN_BOSS, 4, "for imp in Imp {\n$(|$d)imp.mate = pet\n}"},
    {INSTANT, ANYWHERE, 6,
     "$(for imp in Imp { send imp.prod() }|if Imp != none { Imp.wound() }|despawn Imp)"},
    {INSTANT, IN_IMP, 20, "$(mate = Imp|mate = self|despawn mate|wound()|send mate.prod())"},
    {INSTANT, IN_IMP, 20, "if lives > 0 {\n$(|$s)lives -= 1\n}"},
    {INSTANT, IN_IMP, 8, "if mate != none and mate != self {\n$(|$s)mate.lives = mood\n}"},
    {0},
};
const topic crowds_topic = {.one_in = 0, .needs = "handles", .phrases = crowds};

/* Locals that branches share, in scopes that use the same words for different things. */
static const phrase scopes[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var tallies = [0, 0]"},
    {INSTANT, ANYWHERE, 12, "tallies[int(flag)] = 1 - tallies[0]"},
    {TIMED, ANYWHERE, 40,
     "if true {\nvar prey = Imp\nall {\n{ $(|wait 1; )prey = Imp }\n"
     "{ wait 1; if prey != none { $(|wait 1; )prey.mood = 1 } }\n}\n}"},
    {TIMED, ANYWHERE, 40,
     "if true {\nvar sum = 0\nall {\n{ sum = $(1|100) }\n"
     "{ wait 1; if Imp != none { despawn Imp; assert sum < 99 } }\n}\n}"},
    {0},
};
const topic scopes_topic = {.one_in = 0, .needs = "handles", .phrases = scopes};

/* Blocks that wait for what another track, or another actor, moves on. */
static const phrase clocks[] = {
    {BOSS_MEMBER, ANYWHERE, 0,
     "var age: 0..3 saturating = 0\nvar ages = true\nvar holds_back = false\ntrack clock = tick()"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "act tick { loop { if ages { age += 1 }; holds_back = false; wait $(1|1|2) } }"},
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Rival {\n$(|priority: -1|priority: 1)\nvar rest: 0..3 saturating = 0\nact main { loop "
     "{ rest -= 1; "
     "if rest == 0 and chance(0.5) { Boss.holds_back = true; rest = $(1|2|3) }; wait 1 } }\n}"},
    /* One track starts a block over again and again, while another is in it, or in another. */
    {TOP_LEVEL, ANYWHERE, 0,
     "$(|actor Sentry {\nvar ready = false\ntrack holding = hold()\ntrack spare\n"
     "track nagging = nag()\nact hold {\n$bwait 1; until $(flag|a == 2|ready)\n} }\n"
     "act tally {\n$bvar n: 0..9 = b; until ready; loop { n += 1; wait 1 }\n} }\n"
     "act nag { ready = true\n"
     "loop { start $(hold() on spare next frame; wait 1|tally() on spare; wait 3) } }\n})"},
    {CONDITION, IN_BOSS, 4, "$(holds_back|age == 3)"},
    {INSTANT, IN_BOSS, 3, "$(age = 0|ages = flag|ages = true)"},
    {INSTANT, IN_BOSS | NOT_IN_DEFER, 1, "$(stop clock|start tick() on clock next frame)"},
    {TIMED, IN_BOSS, 24, "until $(age == 3|age >= 2|not holds_back)"},
    {TIMED, IN_BOSS, 12,
     "while holds_back or v < 2 {\nv += $(1|int(not holds_back))\nwait 1\n$(||$l)}"},
    {TIMED, IN_BOSS, 12, "$m"},
    {0},
};
const topic clocks_topic = {.one_in = 0, .phrases = clocks};
