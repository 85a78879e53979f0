/* The host's part. The names of hosted externs and of guests matter to ../naive.h. */
#include "check/generate/topic.h"

static const phrase buttons[] = {
    {TOP_LEVEL, ANYWHERE, 0, "input key: bool"},
    {CONDITION, ANYWHERE, 8, "$(|not )key"},
    {0},
};
const topic buttons_topic = {.one_in = 3, .phrases = buttons};

static const phrase wide_inputs[] = {
    {TOP_LEVEL, ANYWHERE, 0, "input level: int"},
    {CONDITION, ANYWHERE, 10, "level $(==|!=|<|<=|>|>=) $(0|1|2)"},
    {0},
};
const topic wide_inputs_topic = {.one_in = 12, .phrases = wide_inputs};

static const phrase actor_inputs[] = {
    {TOP_LEVEL, ANYWHERE, 0, "enum Stance { low, high(far: bool) }"},
    {BOSS_MEMBER, ANYWHERE, 0, "input stance: Stance"},
    {CONDITION, ANYWHERE, 8, "Boss.stance $(is high|== Stance.high(true))"},
    {0},
};
const topic actor_inputs_topic = {
    .one_in = 12, .rules_out = "wide_inputs", .phrases = actor_inputs};

static const phrase guests[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Guest {\ncapacity: 1\ninit { $(a += 1|flag = true|b = 0) }\nact main { wait 2; b += 1 "
     "}\n}"},
    {TOP_LEVEL, ANYWHERE, 0, "$(|actor GuestOfHonour extends Guest { capacity: 1 })"},
    {CONDITION, ANYWHERE, 6, "count(Guest) $(==|>) $(0|1)"},
    {0},
};
const topic guests_topic = {.one_in = 10, .phrases = guests};

static const phrase stand_ins[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "extern act land { wait random(1, 2) }\nextern act parry -> bool { wait 1; return chance(0.5) "
     "}"},
    {TOP_LEVEL, ANYWHERE, 0, "extern fn is_clear() -> bool { return $(chance(0.5)|a > 0) }"},
    {CONDITION, ANYWHERE, 4, "is_clear()"},
    {TIMED, ANYWHERE, 10, "$(land()|if true { let parried = parry(); flag = parried })"},
    {0},
};
const topic stand_ins_topic = {.one_in = 4, .rules_out = "hosted_fns", .phrases = stand_ins};

static const phrase hosted_acts[] = {
    {TOP_LEVEL, ANYWHERE, 0, "extern act hosted_fall\nextern act hosted_ask -> 0..1"},
    {TIMED, ANYWHERE, 16, "$(hosted_fall()|if true { let told = hosted_ask(); a = told })"},
    {TIMED, ANYWHERE, 5, "race { hosted_fall(); $(wait 2|until flag|hosted_fall()) }"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "$(|track doom = fall()\nact fall { wait 2; if chance(0.5) { stop main; hosted_fall(); finish "
     "lost } })"},
    {TIMED, ANYWHERE, 3, "if $c { hosted_fall(); finish lost }"},
    {0},
};
const topic hosted_acts_topic = {.one_in = 6, .phrases = hosted_acts};

static const phrase hosted_fns[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "extern fn hosted_height() -> 0..2\nextern fn hosted_is_wet() -> bool"},
    {NUMBER, ANYWHERE, 3, "hosted_height()"},
    {CONDITION, ANYWHERE, 6, "hosted_is_wet()"},
    {0},
};
const topic hosted_fns_topic = {.one_in = 10, .rules_out = "stand_ins", .phrases = hosted_fns};

static const phrase saves[] = {
    {TOP_LEVEL, ANYWHERE, 0, "saved var story: 0..2 saturating = 0\nsaved var met = false"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "$(|track intro = greet()\nact greet { if $(met|story == 2) { $(stop main|assert flag|hp = 0) "
     "}; wait 1; met = true })"},
    {VARIABLE, ANYWHERE, 5, "story"},
    {BOSS_MEMBER, ANYWHERE, 0, "saved var scarred = false"},
    {CONDITION, ANYWHERE, 2, "Boss.scarred"},
    {INSTANT, ANYWHERE, 2, "Boss.scarred = $(true|flag)"},
    {CONDITION, ANYWHERE, 8, "$(|not )met"},
    {INSTANT, ANYWHERE, 8, "$(met = true|met = flag|story += 1)"},
    {TIMED, ANYWHERE, 3, "defer story += 1"},
    {0},
};
const topic saves_topic = {.one_in = 7, .phrases = saves};

static const phrase host_bot[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "bot anyone { loop { key = chance(0.5); $(|if chance(0.5) { send Boss.poke() }; )wait "
     "random(1, 2) } }"},
    {0},
};
const topic host_bot_topic = {.one_in = 8, .needs = "buttons", .phrases = host_bot};

/* Some of these do more than the host may, which must make no difference. */
static const phrase guides[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "bot hero { loop { key = $(true|not key); $(|send Boss.poke(); |repeat 3 { send Boss.poke() "
     "}; |pause(2, Boss); |despawn Boss; )wait 2 } }"},
    {0},
};
const topic guides_topic = {.one_in = 6, .needs = "buttons", .phrases = guides};

static const phrase hosted_handles[] = {
    {TOP_LEVEL, ANYWHERE, 0, "extern fn hosted_foe() -> Imp"},
    {CONDITION, IN_BOSS, 12, "hosted_foe() == $(pet|none)"},
    {INSTANT, IN_BOSS, 40,
     "if spawned < 3 {\nspawned += 1\npet = try spawn Imp\n"
     "if pet != none and hosted_foe() == pet { $(assert flag|stop main|a = 2) }\n}"},
    {0},
};
const topic hosted_handles_topic = {
    .one_in = 0, .needs = "handles", .rules_out = "stand_ins", .phrases = hosted_handles};

/* With a bot for a host, only the rules send these, and a summary does not know their case. */
static const phrase relayed_enums[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "enum Charm { plain, hex(power: 0..2) }\nvar caught = Charm.plain\n"
     "bullet Spell { capacity: 1, life: 2\nvar charm = Charm.plain\n}"},
    {BOSS_MEMBER, ANYWHERE, 0,
     "input on suffer(charm: Charm) { match charm {\nhex(power) => $(assert power == 0|a = power)\n"
     "else => {}\n} }"},
    {INSTANT, ANYWHERE, 40,
     "fire Spell(charm: Charm.hex($(0|1|2)))\nfor spell in Spell { caught = spell.charm }\n"
     "send Boss.suffer(caught)"},
    {0},
};
const topic relayed_enums_topic = {.one_in = 0, .needs = "host_bot", .phrases = relayed_enums};

/* Saves that cut a run short. Some wear off, or have a way out, and some never do. */
static const phrase curses[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "saved var curse: 0..2 saturating = 0\nactor Witch {\npriority: -1\nact main {\n"
     "if curse $(> 0|== 1|== 2) {\n"
     "$(|||curse -= 1|curse = 3 - curse|assume false|if chance(0.5) { finish spared })\n"
     "wait $(0|1)\nfinish $(lost|lost|lost|spared)\n}\n"
     "wait 1\nif chance(0.5) { curse += 1 }\n}\n}"},
    {INSTANT, ANYWHERE, 4, "curse = $(0|2)"},
    {0},
};
const topic curses_topic = {.one_in = 0, .phrases = curses};

/* Only stand-ins send `posted_rescue`. */
static const phrase rescues[] = {
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Climber {\nfn call_out() { send posted_rescue() }\n"
     "input on posted_rescue { $(despawn|stop main|finish spared) }\n"
     "extern act dangle {\nloop {\nwait 1\nif chance(0.5) { $(send posted_rescue()|call_out()) }\n"
     "$(||if chance(0.5) { return })\n}\n}\nact main {\n$bdangle()\n}\n}\n}"},
    {0},
};
const topic rescues_topic = {.one_in = 0, .phrases = rescues};
