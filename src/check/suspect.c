#include "check/suspect.h"

#include "check/habits.h"
#include "check/outlook.h"

enum {
    TRIES = 24,        /* that must all fail before anything is suspected */
    FORM_TRIES = 6,    /* from the opening, for each way of playing */
    SHORT_PLAY = 3600, /* frames */
    SUSPICIOUS_STAY = 1800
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

/* Gives one more way of playing a try from the opening, and returns the best so far. */
static uint32_t best_player(bk_inquiry *inquiry) {
    uint32_t count = guides_of(inquiry)->count + 1, best = 0, least_tried = 0;
    for (uint32_t i = 0; i < count; i++)
        if (inquiry->forms[i].tries <= inquiry->forms[least_tried].tries) least_tried = i;
    bk_form *form = &inquiry->forms[least_tried];
    bk_trial trial = {inquiry->opening, goal_of(inquiry), 0, player(inquiry, least_tried), false,
                      BK_LONG_PLAY};
    if (form->tries < FORM_TRIES) {
        int32_t frames = 0;
        form->tries++;
        if (bk_run_trial(&inquiry->trials, trial, &frames) == BK_TRIAL_REACHED) {
            form->wins++;
            if (frames > form->longest_win) form->longest_win = frames;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (inquiry->forms[i].wins > inquiry->forms[best].wins) best = i;
    return best;
}

/* The goal is out of reach for certain; but a fight that is simply lost is no softlock. */
static bool classify(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    bk_goal goal = finding->goal;
    finding->condition = goal == BK_GOAL_WON ? bk_quiet_condition(load(inquiry, world)) : 0;
    if (finding->condition) return true;
    if (!bk_can_last(&inquiry->trials, world, goal, 0)) return false;
    if (goal == BK_GOAL_ENDING || rules_out(inquiry, world, BK_GOAL_ENDING, 0)) {
        finding->kind = BK_TROUBLE_STUCK;
        finding->goal = BK_GOAL_ENDING;
    }
    return true;
}

/* A player who wins from the opening does not from here, and mostly does not lose either. */
static bool stalls(bk_inquiry *inquiry, bk_trial trial, bk_finding *finding) {
    bk_id best = trial.guide;
    uint32_t lasted = 0, ended = 0;
    for (uint32_t i = 0; i < TRIES; i++) {
        int32_t frames = 0;
        trial.guide = i % 3 == 2 ? BK_NO_ID : best;
        bk_trial_end end = bk_run_trial(&inquiry->trials, trial, &frames);
        if (end == BK_TRIAL_REACHED) return false;
        lasted += end == BK_TRIAL_LASTED && trial.guide == best;
        ended += end != BK_TRIAL_LASTED;
        if (i == TRIES / 3 && !lasted) return false;
    }
    finding->evidence = BK_TRIED;
    finding->tries = TRIES;
    if (!ended) {
        finding->kind = BK_TROUBLE_STUCK;
        finding->goal = BK_GOAL_ENDING;
    }
    return lasted >= TRIES / 3;
}

bool bk_question_fight(bk_inquiry *inquiry, const bk_saved *world, bk_finding *finding) {
    bk_goal goal = goal_of(inquiry);
    uint32_t best = best_player(inquiry);
    const bk_form *form = &inquiry->forms[best];
    bk_trial trial = {
        world, goal, 0, player(inquiry, best), false, SHORT_PLAY + 3 * form->longest_win};
    int32_t frames = 0;
    *finding = (bk_finding){goal == BK_GOAL_WON ? BK_TROUBLE_UNWINNABLE : BK_TROUBLE_STUCK, goal,
                            BK_BOUNDED, .instance = 0};
    bk_trial_end end =
        form->wins ? bk_run_trial(&inquiry->trials, trial, &frames) : BK_TRIAL_CUT_OFF;
    if (end == BK_TRIAL_REACHED) return false;
    if (rules_out(inquiry, world, goal, 0)) return classify(inquiry, world, finding);
    bool skilled = form->wins >= 2 && form->wins * 2 >= form->tries;
    return end == BK_TRIAL_LASTED && skilled && stalls(inquiry, trial, finding);
}
