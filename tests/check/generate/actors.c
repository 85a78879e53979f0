/* Other actors, and handles to them. Few are ever spawned, as each has a new number. */
#include "check/generate/topic.h"

static const phrase handles[] = {
    {TOP_LEVEL, ANYWHERE, 0, "actor Nest { init { spawn Imp } }"},
    {BOSS_MEMBER, ANYWHERE, 0, "var pet: Imp\nvar spawned: 0..3 = 0"},
    {IMP_MEMBER, ANYWHERE, 0,
     "capacity: 2\nvar mood: 0..2 saturating = 0\nmessage nudge\n$(|priority: -1)"},
    {VARIABLE, IN_IMP, 8, "mood"},
    {NUMBER, ANYWHERE, 3, "count(Imp)"},
    {CONDITION, IN_BOSS, 4, "pet == none"},
    {INSTANT, IN_BOSS, 6, "if spawned < 3 { spawned += 1; $(|pet = )try spawn Imp }"},
    {INSTANT, IN_BOSS, 6, "$(despawn pet|pet = Imp)"},
    {INSTANT, IN_BOSS, 12,
     "$(send pet.nudge()|if pet != none { pet.mood = a }|for imp in Imp { imp.mood += 1 }|pause(2, "
     "pet))"},
    {INSTANT, IN_IMP, 18, "$(despawn|send Boss.poke()|send Boss.ping(1))"},
    {TIMED, IN_IMP, 4, "await nudge"},
    {0},
};
const topic handles_topic = {.one_in = 4, .phrases = handles};

static const phrase inheritance[] = {
    {IMP_MEMBER, ANYWHERE, 0,
     "const rank = 1\nfn worth -> int { return rank }\nact turn { wait 1; mood += 1 }\non tease { "
     "mood -= 1 }"},
    {TOP_LEVEL, ANYWHERE, 0,
     "actor Elite extends Imp {\ncapacity: 1\nmood: 1\nconst rank = 2\n$(|priority: 1)"},
    {TOP_LEVEL, ANYWHERE, 0,
     "$(|fn worth -> int { return super.worth() - mood })\n$(|on tease { flag = not flag })"},
    {TOP_LEVEL, ANYWHERE, 0,
     "$(|act turn { super.turn(); until flag }|act turn { b = rank })\n}\nactor Court { init { "
     "spawn Elite } }"},
    {NUMBER, IN_IMP, 8, "$(rank|worth())"},
    {NUMBER, ANYWHERE, 3, "count(Elite)"},
    {CONDITION, IN_BOSS, 8,
     "$(pet is Elite|Elite(pet) == none|(pet != none and pet.worth() == 2))"},
    {INSTANT, IN_BOSS, 12,
     "$(pet = Elite|send pet.tease()|for imp in Imp { a = imp.worth() }|despawn Elite)"},
    {INSTANT, ANYWHERE, 2, "for imp in Imp { send imp.tease() }"},
    {TIMED, IN_IMP, 20, "turn()"},
    {0},
};
const topic inheritance_topic = {.one_in = 8, .needs = "handles", .phrases = inheritance};

static const phrase handle_arrays[] = {
    {TOP_LEVEL, ANYWHERE, 0, "var marked: [Imp; 2]"},
    {CONDITION, ANYWHERE, 8, "$(marked[0] == marked[1]|marked[int(flag)] != none)"},
    {INSTANT, ANYWHERE, 10, "$(marked[int(flag)] = Imp|marked[0] = marked[1]|despawn marked[1])"},
    {INSTANT, IN_IMP, 8, "marked[a % 2] = self"},
    {INSTANT, ANYWHERE, 2, "marked[0].mood = 1"},
    {0},
};
const topic handle_arrays_topic = {.one_in = 12, .needs = "handles", .phrases = handle_arrays};
