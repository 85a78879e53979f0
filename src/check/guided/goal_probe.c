#include "check/guided/goal_probe.h"

#include "check/guided/random_player.h"
#include "check/intervals/reachability.h"
#include "playback/values/symbols.h"

#include <assert.h>
#include <string.h>

enum {
    TRIES = 24,        /* that must all fail before anything is suspected */
    RECORD_TRIES = 6,  /* from the opening, for each way of playing */
    SHORT_PLAY = 3600, /* frames */
    SUSPICIOUS_STAY = 1800,
    HOURS_OF_PLAY = 1000 * 1000
};

static bk_runner *load(const bk_goal_probe *probe, const bk_saved_world *world) {
    bk_load_world(probe->playouts.runner, world);
    return probe->playouts.runner;
}

static bool rules_out(const bk_goal_probe *probe, const bk_saved_world *world, bk_goal goal,
                      uint32_t active_block) {
    return bk_rules_out(probe->region, load(probe, world), goal, active_block);
}

static const bk_numbers *guides_of(const bk_goal_probe *probe) {
    return &probe->playouts.runner->model->host->players;
}

/* 0 is the host, and then come the guides. */
static bk_id player(const bk_goal_probe *probe, uint32_t index) {
    return index ? guides_of(probe)->items[index - 1] : BK_NO_ID;
}

bool bk_probe_block(bk_goal_probe *probe, const bk_saved_world *world, uint32_t active_block,
                    int32_t age, bk_finding *finding) {
    assert(active_block < BK_MAX_ACTIVE_BLOCKS);
    int32_t *longest =
        &probe->longest_stay[load(probe, world)->active_blocks.items[active_block].span];
    *finding =
        (bk_finding){BK_DEFECT_STUCK, BK_GOAL_EXIT, BK_BOUNDED, .active_block = active_block};
    bool cannot_leave = rules_out(probe, world, BK_GOAL_EXIT, active_block);
    if (cannot_leave && bk_can_last(&probe->playouts, world, BK_GOAL_EXIT, active_block))
        return true;

    int32_t stay = 0;
    bk_playout playout = {world, BK_GOAL_EXIT, active_block, .frames = SHORT_PLAY + 2 * *longest};
    for (uint32_t i = 0; i < TRIES; i++) {
        int32_t frames = 0;
        playout.guide = i % 2 ? player(probe, i / 2 % (guides_of(probe)->count + 1)) : BK_NO_ID;
        playout.quiet = i == 0;
        /* Some blocks are meant to take long. */
        bk_playout whole = playout;
        if (i >= TRIES - 2) whole.frames += BK_LONG_PLAY;
        if (bk_run_playout(&probe->playouts, whole, &frames) == BK_PLAYOUT_REACHED) {
            if (age + frames > *longest) *longest = age + frames;
            return false;
        }
        if (frames > stay) stay = frames;
    }
    finding->evidence = BK_TRIED;
    finding->tries = TRIES;
    if (bk_must_stop(probe->playouts.budget)) return false;
    return age + stay >= SUSPICIOUS_STAY + 4 * *longest && (cannot_leave || stay >= playout.frames);
}

uint32_t bk_quiet_condition(bk_runner *runner) {
    for (uint32_t i = 0; !runner->phase.calls && i < runner->model->code->program->winnable_count;
         i++) {
        runner->choices.count = 0;
        if (bk_holds(runner, i)) return i + 1;
    }
    return 0;
}

static bk_goal goal_of(const bk_goal_probe *probe) {
    return probe->playouts.runner->model->code->won ? BK_GOAL_WON : BK_GOAL_ENDING;
}

static bool reaches(bk_goal_probe *probe, bk_playout playout, bk_playout_end *end,
                    int32_t *frames) {
    *end = bk_run_playout(&probe->playouts, playout, frames);
    probe->has_won |= *end == BK_PLAYOUT_REACHED;
    return *end == BK_PLAYOUT_REACHED;
}

/* Gives one more way of playing a try from the opening, and returns the best so far. */
static uint32_t best_player(bk_goal_probe *probe) {
    uint32_t count = guides_of(probe)->count + 1, best = 0, next = 0;
    const bk_win_record *records = probe->records;
    for (uint32_t i = 0; i < count; i++) {
        if (records[i].wins > records[best].wins) best = i;
        if (records[i].tries <= records[next].tries) next = i;
    }
    /* Once one always wins, the others no longer matter. */
    if (records[best].wins && records[best].wins == records[best].tries) next = best;
    bk_win_record *record = &probe->records[next];
    if (record->tries == RECORD_TRIES) return best;
    bk_playout playout = {probe->opening, goal_of(probe), .guide = player(probe, next),
                          .frames = BK_LONG_PLAY};
    bk_playout_end end;
    int32_t frames = 0;
    record->tries++;
    if (!reaches(probe, playout, &end, &frames)) return best;
    if (frames > record->longest_win) record->longest_win = frames;
    return ++record->wins > records[best].wins ? next : best;
}

/* Whether a goal that is out of reach is a defect. A fight that is merely about to be lost is not:
 * it must break a `winnable while`, or be able to go on for long. */
static bool matters(bk_goal_probe *probe, const bk_saved_world *world, bk_finding *finding) {
    finding->condition = finding->goal == BK_GOAL_WON ? bk_quiet_condition(load(probe, world)) : 0;
    return finding->condition || bk_can_last(&probe->playouts, world, finding->goal, 0);
}

/* For a goal that has been ruled out: whether that is a defect, and if so of which kind. */
static bool classify(bk_goal_probe *probe, const bk_saved_world *world, bk_finding *finding) {
    if (!matters(probe, world, finding)) return false;
    if (finding->goal == BK_GOAL_ENDING || rules_out(probe, world, BK_GOAL_ENDING, 0))
        *finding = (bk_finding){BK_DEFECT_STUCK, BK_GOAL_ENDING, .evidence = BK_BOUNDED};
    else if (!finding->condition)
        finding->evidence = BK_OUTLASTED;
    return true;
}

/* Whether a player who ought to win never does, even after someone else has played for a while. */
static bool stalls(bk_goal_probe *probe, bk_playout playout, uint32_t tries, bk_finding *finding) {
    enum { QUICK_TRIES = 4, LONGEST_OPENING_BITS = 11 };
    uint64_t *random = &probe->playouts.random;
    bool ended = false;
    for (uint32_t i = 0; i < tries; i++) {
        bk_playout_end end;
        int32_t frames = 0;
        playout.opener = player(probe, i / 2 % (guides_of(probe)->count + 1));
        playout.opening = i % 2 ? 1 << bk_next_random(random) % LONGEST_OPENING_BITS : 0;
        if (reaches(probe, playout, &end, &frames)) return false;
        if (bk_must_stop(probe->playouts.budget)) return false;
        if (i == QUICK_TRIES && !matters(probe, playout.from, finding)) return false;
        ended |= end != BK_PLAYOUT_LASTED;
    }
    /* A host that does nothing may still lose. */
    bk_playout idle = {playout.from, BK_GOAL_ENDING, .quiet = true, .frames = BK_LONG_PLAY};
    int32_t frames = 0;
    if (!ended && bk_run_playout(&probe->playouts, idle, &frames) == BK_PLAYOUT_LASTED)
        *finding = (bk_finding){BK_DEFECT_STUCK, .goal = BK_GOAL_ENDING};
    finding->evidence = BK_TRIED;
    finding->tries = tries;
    return !bk_must_stop(probe->playouts.budget);
}

/* The guide named `hero`, which is meant to win; or 0. */
static uint32_t find_hero(const bk_goal_probe *probe) {
    const bk_program *program = probe->playouts.runner->model->code->program;
    for (uint32_t i = 1; i <= guides_of(probe)->count; i++)
        if (strcmp(bk_symbol_name(program, player(probe, i)), "hero") == 0) return i;
    return 0;
}

static bool probe_start(bk_goal_probe *probe, uint32_t hero, bk_finding *finding) {
    bk_playout playout = {probe->opening, finding->goal, .guide = player(probe, hero),
                          .frames = BK_LONG_PLAY / 3};
    probe->start_probed = true;
    return probe->from_start = stalls(probe, playout, TRIES, finding);
}

/* Whether the fight goes on for hours, with nothing left to the host or to chance. */
static bool runs_by_itself(bk_goal_probe *probe, const bk_saved_world *world, bk_finding *finding) {
    bk_playout playout = {world, BK_GOAL_ENDING, .quiet = true};
    for (playout.frames = SHORT_PLAY / 16; playout.frames < HOURS_OF_PLAY; playout.frames *= 16) {
        uint64_t before = probe->playouts.choices;
        int32_t frames = 0;
        if (bk_run_playout(&probe->playouts, playout, &frames) != BK_PLAYOUT_LASTED ||
            probe->playouts.choices != before)
            return false;
    }
    *finding = (bk_finding){BK_DEFECT_STUCK, BK_GOAL_ENDING, BK_TRIED, .tries = 0};
    return true;
}

bool bk_probe_fight(bk_goal_probe *probe, const bk_saved_world *world, bk_finding *finding) {
    bk_goal goal = goal_of(probe);
    uint32_t best = best_player(probe), hero = find_hero(probe);
    const bk_win_record *record = &probe->records[best];
    bk_playout playout = {world, goal, .guide = player(probe, best),
                          .frames = SHORT_PLAY + 3 * record->longest_win};
    bk_playout_end end = BK_PLAYOUT_LASTED;
    int32_t frames = 0;
    *finding = (bk_finding){goal == BK_GOAL_WON ? BK_DEFECT_UNWINNABLE : BK_DEFECT_STUCK, goal,
                            .evidence = BK_BOUNDED};
    if (record->wins && reaches(probe, playout, &end, &frames)) return false;
    if (record->wins && end == BK_PLAYOUT_CUT_OFF && reaches(probe, playout, &end, &frames))
        return false;
    if (rules_out(probe, world, goal, 0)) return classify(probe, world, finding);
    if (end == BK_PLAYOUT_LASTED && runs_by_itself(probe, world, finding)) return true;
    if (hero && !probe->has_won && !probe->start_probed && probe->records[hero].tries >= 2)
        return probe_start(probe, hero, finding);
    bool skilled = record->wins >= 3 && record->wins * 3 >= record->tries * 2;
    return skilled && stalls(probe, playout, 2 * TRIES, finding);
}
