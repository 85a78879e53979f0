#include "check/guided/suspect.h"

#include "check/guided/random_player.h"
#include "check/intervals/reachability.h"
#include "playback/values/symbols.h"

#include <string.h>

enum {
    TRIES = 24,        /* that must all fail before anything is suspected */
    FORM_TRIES = 6,    /* from the opening, for each way of playing */
    SHORT_PLAY = 3600, /* frames */
    SUSPICIOUS_STAY = 1800,
    HOURS_OF_PLAY = 1000 * 1000
};

static bk_runner *load(const bk_inquiry *inquiry, const bk_saved *world) {
    bk_load_world(inquiry->trials.runner, world);
    return inquiry->trials.runner;
}

static bool rules_out(const bk_inquiry *inquiry, const bk_saved *world, bk_goal goal,
                      uint32_t instance) {
    return bk_rules_out(inquiry->region, load(inquiry, world), goal, instance);
}

static const bk_numbers *guides_of(const bk_inquiry *inquiry) {
    return &inquiry->trials.runner->model->host->guides;
}

/* 0 is the host, and then come the guides. */
static bk_id player(const bk_inquiry *inquiry, uint32_t index) {
    return index ? guides_of(inquiry)->items[index - 1] : BK_NO_ID;
}

bool bk_question_block(bk_inquiry *inquiry, const bk_saved *world, uint32_t instance, int32_t age,
                       bk_finding *finding) {
    int32_t *longest = &inquiry->longest_stay[load(inquiry, world)->instances.items[instance].span];
    *finding = (bk_finding){BK_TROUBLE_STUCK, BK_GOAL_EXIT, BK_BOUNDED, .instance = instance};
    bool shut = rules_out(inquiry, world, BK_GOAL_EXIT, instance);
    if (shut && bk_can_last(&inquiry->trials, world, BK_GOAL_EXIT, instance)) return true;

    int32_t stay = 0;
    bk_trial trial = {world, BK_GOAL_EXIT, instance, .frames = SHORT_PLAY + 2 * *longest};
    for (uint32_t i = 0; i < TRIES; i++) {
        int32_t frames = 0;
        trial.guide = i % 2 ? player(inquiry, i / 2 % (guides_of(inquiry)->count + 1)) : BK_NO_ID;
        trial.quiet = i == 0;
        /* Some blocks are meant to take long. */
        bk_trial whole = trial;
        if (i >= TRIES - 2) whole.frames += BK_LONG_PLAY;
        if (bk_run_trial(&inquiry->trials, whole, &frames) == BK_TRIAL_REACHED) {
            if (age + frames > *longest) *longest = age + frames;
            return false;
        }
        if (frames > stay) stay = frames;
    }
    finding->evidence = BK_TRIED;
    finding->tries = TRIES;
    if (bk_must_stop(inquiry->trials.budget)) return false;
    return age + stay >= SUSPICIOUS_STAY + 4 * *longest && (shut || stay >= trial.frames);
}

uint32_t bk_quiet_condition(bk_runner *runner) {
    for (uint32_t i = 0; !runner->phase.calls && i < runner->model->code->program->winnable_count;
         i++) {
        runner->choices.count = 0;
        if (bk_holds(runner, i)) return i + 1;
    }
    return 0;
}

static bk_goal goal_of(const bk_inquiry *inquiry) {
    return inquiry->trials.runner->model->code->won ? BK_GOAL_WON : BK_GOAL_ENDING;
}

static bool reaches(bk_inquiry *inquiry, bk_trial trial, bk_trial_end *end, int32_t *frames) {
    *end = bk_run_trial(&inquiry->trials, trial, frames);
    inquiry->has_won |= *end == BK_TRIAL_REACHED;
    return *end == BK_TRIAL_REACHED;
}

/* Gives one more way of playing a try from the opening, and returns the best so far. */
static uint32_t best_player(bk_inquiry *inquiry) {
    uint32_t count = guides_of(inquiry)->count + 1, best = 0, next = 0;
    const bk_suspect_form *forms = inquiry->forms;
    for (uint32_t i = 0; i < count; i++) {
        if (forms[i].wins > forms[best].wins) best = i;
        if (forms[i].tries <= forms[next].tries) next = i;
    }
    /* Once one always wins, the others no longer matter. */
    if (forms[best].wins && forms[best].wins == forms[best].tries) next = best;
    bk_suspect_form *form = &inquiry->forms[next];
    if (form->tries == FORM_TRIES) return best;
    bk_trial trial = {inquiry->opening, goal_of(inquiry), .guide = player(inquiry, next),
                      .frames = BK_LONG_PLAY};
    bk_trial_end end;
    int32_t frames = 0;
    form->tries++;
    if (!reaches(inquiry, trial, &end, &frames)) return best;
    if (frames > form->longest_win) form->longest_win = frames;
    return ++form->wins > forms[best].wins ? next : best;
}

/* The goal is out of reach; but a fight that is simply lost is no softlock. */
static bool matters(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    finding->condition =
        finding->goal == BK_GOAL_WON ? bk_quiet_condition(load(inquiry, world)) : 0;
    return finding->condition || bk_can_last(&inquiry->trials, world, finding->goal, 0);
}

static bool classify(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    if (!matters(inquiry, world, finding)) return false;
    if (finding->goal == BK_GOAL_ENDING || rules_out(inquiry, world, BK_GOAL_ENDING, 0))
        *finding = (bk_finding){BK_TROUBLE_STUCK, BK_GOAL_ENDING, .evidence = BK_BOUNDED};
    else if (!finding->condition)
        finding->evidence = BK_OUTLASTED;
    return true;
}

/* Whether a player who ought to win never does, even after someone else has played for a while. */
static bool stalls(bk_inquiry *inquiry, bk_trial trial, uint32_t tries, bk_finding *finding) {
    enum { QUICK_TRIES = 4, LONGEST_OPENING_BITS = 11 };
    uint64_t *random = &inquiry->trials.random;
    bool ended = false;
    for (uint32_t i = 0; i < tries; i++) {
        bk_trial_end end;
        int32_t frames = 0;
        trial.opener = player(inquiry, i / 2 % (guides_of(inquiry)->count + 1));
        trial.opening = i % 2 ? 1 << bk_next_random(random) % LONGEST_OPENING_BITS : 0;
        if (reaches(inquiry, trial, &end, &frames)) return false;
        if (bk_must_stop(inquiry->trials.budget)) return false;
        if (i == QUICK_TRIES && !matters(inquiry, trial.from, finding)) return false;
        ended |= end != BK_TRIAL_LASTED;
    }
    /* A host that does nothing may still lose. */
    bk_trial idle = {trial.from, BK_GOAL_ENDING, .quiet = true, .frames = BK_LONG_PLAY};
    int32_t frames = 0;
    if (!ended && bk_run_trial(&inquiry->trials, idle, &frames) == BK_TRIAL_LASTED)
        *finding = (bk_finding){BK_TROUBLE_STUCK, .goal = BK_GOAL_ENDING};
    finding->evidence = BK_TRIED;
    finding->tries = tries;
    return !bk_must_stop(inquiry->trials.budget);
}

/* The guide named `hero`, which is meant to win; or 0. */
static uint32_t find_hero(const bk_inquiry *inquiry) {
    const bk_program *program = inquiry->trials.runner->model->code->program;
    for (uint32_t i = 1; i <= guides_of(inquiry)->count; i++)
        if (strcmp(bk_symbol_name(program, player(inquiry, i)), "hero") == 0) return i;
    return 0;
}

static bool question_opening(bk_inquiry *inquiry, uint32_t hero, bk_finding *finding) {
    bk_trial trial = {inquiry->opening, finding->goal, .guide = player(inquiry, hero),
                      .frames = BK_LONG_PLAY / 3};
    inquiry->opening_questioned = true;
    return inquiry->from_opening = stalls(inquiry, trial, TRIES, finding);
}

/* Whether the fight goes on for hours, with nothing left to the host or to chance. */
static bool runs_by_itself(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    bk_trial trial = {world, BK_GOAL_ENDING, .quiet = true};
    for (trial.frames = SHORT_PLAY / 16; trial.frames < HOURS_OF_PLAY; trial.frames *= 16) {
        uint64_t before = inquiry->trials.choices;
        int32_t frames = 0;
        if (bk_run_trial(&inquiry->trials, trial, &frames) != BK_TRIAL_LASTED ||
            inquiry->trials.choices != before)
            return false;
    }
    *finding = (bk_finding){BK_TROUBLE_STUCK, BK_GOAL_ENDING, BK_TRIED, .tries = 0};
    return true;
}

bool bk_question_fight(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    bk_goal goal = goal_of(inquiry);
    uint32_t best = best_player(inquiry), hero = find_hero(inquiry);
    const bk_suspect_form *form = &inquiry->forms[best];
    bk_trial trial = {world, goal, .guide = player(inquiry, best),
                      .frames = SHORT_PLAY + 3 * form->longest_win};
    bk_trial_end end = BK_TRIAL_LASTED;
    int32_t frames = 0;
    *finding = (bk_finding){goal == BK_GOAL_WON ? BK_TROUBLE_UNWINNABLE : BK_TROUBLE_STUCK, goal,
                            .evidence = BK_BOUNDED};
    if (form->wins && reaches(inquiry, trial, &end, &frames)) return false;
    if (form->wins && end == BK_TRIAL_CUT_OFF && reaches(inquiry, trial, &end, &frames))
        return false;
    if (rules_out(inquiry, world, goal, 0)) return classify(inquiry, world, finding);
    if (end == BK_TRIAL_LASTED && runs_by_itself(inquiry, world, finding)) return true;
    if (hero && !inquiry->has_won && !inquiry->opening_questioned &&
        inquiry->forms[hero].tries >= 2)
        return question_opening(inquiry, hero, finding);
    bool skilled = form->wins >= 3 && form->wins * 3 >= form->tries * 2;
    return skilled && stalls(inquiry, trial, 2 * TRIES, finding);
}
