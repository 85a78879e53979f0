#include "check/prover/passes.h"

#include "check/prover/refinement.h"

enum {
    MOST_WITH_EXTRAS = 6000, /* worlds in a first graph, before it does without what it can */
    MOST_RUNS_WITH_EXTRAS = 60 * 1000,
    FIRST_LIMIT = 120 * 1000,
    MOST_OVERESTIMATE = 4, /* of a refinement's growth */
    LIMIT_GROWTH = 8,
    BYTES_PER_WORLD = 1200, /* with its forks, and the games that are made of them */
    MOST_WORLDS = 1 << 23,
    FEWEST_BEFORE_RESTART = 200,
    CALM_WANDERING = 4000, /* moves with no change, after which it stops */
    MOST_WANDERING_WORK = 4 * 1000 * 1000,
    WORK_PER_CLOCK_READING = 20 * 1000,
    WORK_PER_STATE = 1000 /* so that a limit of states ends a check with few but costly ones */
};

/* Takes a random side of each fork, and goes back to the root wherever that ends the fight. */
static void wander(bk_passes *p) {
    bk_summarizer *s = p->summarizer;
    bk_region *regions[] = {bk_subregion(p->pass_region), bk_subregion(p->pass_region)};
    bk_summary at = {0};
    uint64_t most_work = s->work + MOST_WANDERING_WORK;
    for (uint32_t moves = 0, calm = 0; s->work < most_work && calm < CALM_WANDERING; moves++) {
        s->run.forks.count = 0;
        s->run.dice = at.world ? ++p->dice : 0;
        bk_summary_end end =
            at.world ? bk_move_summary(s, &at) : bk_summarize_world(s, p->def.root);
        bk_region_rewind(regions[moves % 2]);
        at = end == BK_SUMMARY_MOVED ? bk_keep_summary(regions[moves % 2], s) : (bk_summary){0};
        calm = p->quantities.changed ? 0 : calm + 1;
        p->quantities.changed = false;
    }
    s->run.dice = 0;
}

/* A graph is built breadth first, so a change that lies deep in it would waste most of a pass. A
 * few random plays find such changes first. */
static void begin_pass(bk_passes *p) {
    if (p->graph && p->graph->runs > CALM_WANDERING) wander(p);
    bk_region_clear(p->pass_region);
    for (uint32_t i = 0; i < p->quantities.all.count; i++)
        p->quantities.all.items[i].threshold_count = 0;
    p->restart_at = p->most_unexpanded = 0;
    p->quantities.changed = false;
    p->graph =
        bk_open_summary_graph(p->pass_region, p->summarizer, p->def.root, p->def.obligations);
}

bk_passes *bk_open_passes(bk_region *region, bk_prover_def def) {
    bk_passes *p = bk_take(region, 1, sizeof *p);
    size_t room =
        def.budget->def->bytes / BYTES_PER_WORLD / 2; /* the searches get the other half */
    bool *everything = bk_take(region, def.code->count, sizeof *everything);
    for (uint32_t pc = 0; pc < def.code->count; pc++) everything[pc] = true;
    *p = (bk_passes){.def = def,
                     .region = region,
                     .pass_region = bk_subregion(region),
                     .has_extras = true,
                     .quantities = {.region = region, .code = def.code},
                     .most = def.budget->def->bytes && room < MOST_WORLDS ? (uint32_t)room
                                                                          : MOST_WORLDS};
    p->quantities.starts_rough = def.budget->def->method == BK_BY_GAME && def.budget->def->states;
    p->limit = p->most < FIRST_LIMIT ? p->most : FIRST_LIMIT;
    p->summarizer = bk_new_summarizer(
        region, bk_build_model(region, def.code, def.host, everything), def.root, &p->quantities);
    p->summarizer->trusted = def.trusted;
    begin_pass(p);
    return p;
}

static bool raise_limit(bk_passes *p) {
    if (p->limit == p->most) return false;
    p->limit = p->limit < p->most / LIMIT_GROWTH ? p->limit * LIMIT_GROWTH : p->most;
    return true;
}

/* The costliest is barred until the limit is raised. The others may be chosen again without it. */
static void undo_refinement(bk_passes *p) {
    bk_quantity *costliest = NULL;
    for (uint32_t i = 0; i < p->refined.count; i++) {
        bk_quantity *quantity = &p->quantities.all.items[p->refined.items[i].number];
        quantity->precision = p->refined.items[i].was;
        bk_set_credit(&p->quantities, quantity, p->refined.items[i].kept_credit);
        if (!costliest || bk_cost_of_refining(quantity) > bk_cost_of_refining(costliest))
            costliest = quantity;
    }
    if (costliest) costliest->costs_too_much = true;
    p->refined.count = 0;
    begin_pass(p);
}

/* A graph whose quantities have changed is of no use, but going on with it finds the next changes
 * too. So each such graph is taken to twice the size at which it first changed. */
static bool should_restart(bk_passes *p, bool is_done) {
    uint32_t worlds = p->graph->worlds.count;
    if (!p->quantities.changed) return false;
    if (!p->restart_at) p->restart_at = 2 * worlds + FEWEST_BEFORE_RESTART;
    return is_done || worlds >= p->restart_at || worlds > p->limit;
}

/* A graph whose unexpanded worlds are dwindling is near its end, and would be a waste to undo. */
static bool is_too_large(bk_passes *p) {
    uint32_t worlds = p->graph->worlds.count, unexpanded = worlds - p->graph->expanded;
    if (unexpanded > p->most_unexpanded) p->most_unexpanded = unexpanded;
    bool dwindles = unexpanded < p->most_unexpanded / 4 * 3;
    return worlds > p->limit && !(dwindles && worlds / 2 < p->limit && worlds < p->most);
}

bk_pass_status bk_build_pass(bk_passes *p, double until) {
    bk_budget *budget = p->def.budget;
    for (;;) {
        uint64_t worlds_before = p->graph->worlds.count;
        bool is_done = !bk_grow_summary_graph(p->graph);
        budget->states += p->graph->worlds.count - worlds_before;
        if (p->has_extras &&
            (p->graph->worlds.count > MOST_WITH_EXTRAS || p->graph->runs > MOST_RUNS_WITH_EXTRAS)) {
            p->has_extras = false;
            if (bk_forget_extras(&p->quantities)) p->restart_at = 1;
        }
        if (should_restart(p, is_done))
            begin_pass(p);
        else if (is_done)
            return BK_PASS_BUILT;
        else if (is_too_large(p) && p->refined.count)
            undo_refinement(p);
        else if (is_too_large(p) && !raise_limit(p))
            return BK_PASS_TOO_LARGE;
        if (p->summarizer->work - p->work_at_reading < WORK_PER_CLOCK_READING) continue;
        budget->states += (p->summarizer->work - p->work_at_reading) / WORK_PER_STATE;
        p->work_at_reading = p->summarizer->work;
        if (bk_must_stop(budget) || bk_seconds_spent(budget) >= until) return BK_PASS_PAUSED;
    }
}

static bool bar_if_too_costly(bk_passes *p, const bk_numbers *chosen) {
    bk_quantity *quantity = &p->quantities.all.items[chosen->items[0]];
    quantity->costs_too_much = bk_expected_growth(quantity) / MOST_OVERESTIMATE > p->limit;
    return quantity->costs_too_much;
}

static void refine(bk_passes *p, const bk_numbers *chosen) {
    bool stays_small = true;
    for (uint32_t i = 0; i < chosen->count; i++) {
        bk_quantity *quantity = &p->quantities.all.items[chosen->items[i]];
        BK_APPEND(p->region, p->refined) =
            (bk_refined){chosen->items[i], quantity->precision, bk_keeps_credit(quantity)};
        stays_small &= quantity->precision == BK_FORGOTTEN;
        bk_refine(&p->quantities, quantity);
    }
    /* Learning them again takes several starts, which a large graph cannot afford. */
    if (stays_small && p->graph->worlds.count < MOST_WITH_EXTRAS) bk_unlearn_values(&p->quantities);
    begin_pass(p);
}

/* Where this returns with no new pass, the same graph is judged again with other choices. */
bool bk_begin_next_pass(bk_passes *p, const bk_numbers *chosen) {
    bool any_barred = false;
    p->refined.count = 0;
    p->has_extras = false;
    if (chosen->count) {
        if (!bar_if_too_costly(p, chosen)) refine(p, chosen);
        return true;
    }
    for (uint32_t i = 0; i < p->quantities.all.count; i++)
        any_barred |= p->quantities.all.items[i].costs_too_much;
    if (!any_barred || !raise_limit(p)) return false;
    for (uint32_t i = 0; i < p->quantities.all.count; i++)
        p->quantities.all.items[i].costs_too_much = false;
    return true;
}
