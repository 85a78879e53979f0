#include "check/prover/passes.h"
#include "check/prover/reasons.h"

#include "check/game/winning.h"

struct bk_prover {
    bk_passes *passes;
    bk_obligations *table;
    bool *freezes;        /* by span */
    uint64_t judged_runs; /* of the last graph that was judged, or 0 */
    bool is_finished;
    bool gropes; /* it is refining on no better evidence than where the trouble lies */
    bool has_shown_a_run, has_seen_a_win, awaits_a_win;
};

/* The judging of one graph. */
typedef struct judge {
    bk_prover *prover;
    bk_region *region;
    const bk_summary_graph *graph;
    bk_numbers chosen; /* the quantities to refine */
    bool can_win;      /* the player wins from the root */
} judge;

/* One obligation's refinements are tried at a time, so that their costs do not multiply. */
static void refine_for(judge *j, const bk_diagnosis *diagnosis) {
    if (j->chosen.count) return;
    bk_choose_refinement(j->region, &j->prover->passes->quantities, diagnosis, &j->chosen);
    j->prover->gropes = !diagnosis->obstacles.count;
}

static const bk_setback *setback_of(const bk_summary_graph *graph,
                                    const bk_obligation *obligation) {
    for (uint32_t i = 0; i < graph->setbacks.count; i++)
        if (graph->setbacks.items[i].obligation == obligation) return &graph->setbacks.items[i];
    return NULL;
}

/* Whether a game could break an obligation in code that no move runs as the game does. */
static bool may_fail_unseen(const bk_summarizer *s, const bk_obligation *obligation) {
    /* A frame is cut at most once for each actor, and each move had the whole budget to itself. */
    uint64_t most_spent = (uint64_t)s->most_spent * (s->most_actors + 1);
    switch (obligation->hazard) {
    case BK_HAZARD_BUDGET: return s->spends_unseen || most_spent > s->machine->image->budget;
    case BK_HAZARD_EVENTS: return s->emits_unseen;
    case BK_HAZARD_NESTING: return s->spends_unseen;
    default: return obligation->pc && s->may_run_unseen[obligation->pc];
    }
}

static void judge_hazard(judge *j, bk_obligation *obligation) {
    const bk_setback *setback = setback_of(j->graph, obligation);
    if (setback) {
        bk_diagnosis diagnosis =
            bk_diagnose_move(j->region, j->graph, setback->world, setback->blame);
        bk_explain_diagnosis(j->graph, obligation, &diagnosis);
        refine_for(j, &diagnosis);
    } else if (!may_fail_unseen(j->graph->summarizer, obligation)) {
        bk_mark_proved(obligation, BK_BY_GAME);
        if (obligation->hazard == BK_HAZARD_BUDGET && j->graph->repeated_at)
            j->prover->table->relies_on_rerolls = true;
    } else {
        bk_explain_unseen(j->graph, obligation);
    }
}

static bool holds(judge *j, bk_obligation *obligation, const bk_contest *contest) {
    bk_region *scratch = bk_subregion(j->region);
    bk_contest_result result = bk_play_contest(scratch, contest, NULL);
    bool held = !result.lost;
    if (!held && !j->chosen.count && !bk_must_stop(j->prover->passes->def.budget)) {
        bk_diagnosis diagnosis = bk_diagnose_contest(scratch, contest, result);
        bk_explain_diagnosis(j->graph, obligation, &diagnosis);
        refine_for(j, &diagnosis);
    }
    bk_region_close(scratch);
    return held;
}

static void settle_goal(const judge *j, bk_obligation *obligation) {
    if (bk_is_yet_to_prove(obligation)) bk_name_premises(j->graph);
    bk_mark_proved(obligation, BK_BY_GAME);
}

static bool *only_root(bk_region *region, const bk_contest *contest) {
    bool *nodes = bk_take(region, contest->game.count, sizeof *nodes);
    nodes[0] = true;
    return nodes;
}

static void judge_won(judge *j, bk_region *scratch, bk_obligation *won) {
    bk_prover *prover = j->prover;
    bk_contest contest = bk_contest_for_ending(scratch, j->graph, true);
    contest.forbids_endless_play = true;
    bool *root = contest.must_win = only_root(scratch, &contest);
    j->can_win = !bk_play_contest(scratch, &contest, NULL).lost;
    contest.must_win = NULL;
    if (!j->can_win && !holds(j, won, &contest)) return;
    /* A play that cannot end cannot be won either. */
    settle_goal(j, bk_goal_obligation(prover->table, BK_OBLIGATION_ENDING, 0));
    bk_name_premises(j->graph);
    bk_contest from_saves;
    if (bk_contest_for_saves(scratch, j->graph, &from_saves) && !holds(j, won, &from_saves)) return;
    if (!j->can_win) {
        prover->awaits_a_win = prover->passes->def.needs_a_win && !prover->has_seen_a_win;
        contest.must_win = root;
        if (prover->awaits_a_win) holds(j, won, &contest);
    }
    if (j->can_win || !prover->awaits_a_win) settle_goal(j, won);
}

static bk_contest contest_for(bk_region *scratch, const bk_summary_graph *graph,
                              const bk_obligation *obligation) {
    if (obligation->kind == BK_OBLIGATION_MUST_END)
        return bk_contest_for_block(scratch, graph, obligation->span,
                                    bk_find_worlds_on_runs(scratch, graph));
    bk_contest contest =
        bk_contest_for_ending(scratch, graph, obligation->kind == BK_OBLIGATION_WINNABLE);
    contest.forbids_endless_play = obligation->kind == BK_OBLIGATION_ENDING;
    if (contest.forbids_endless_play) return contest;
    uint32_t bit = obligation->condition < 63 ? obligation->condition : 63;
    BK_TAKE(scratch, contest.must_win, contest.game.count);
    for (uint32_t world = 0; world < graph->worlds.count; world++)
        contest.must_win[world] = graph->worlds.items[world].conditions >> bit & 1;
    return contest;
}

static void judge_goal(judge *j, bk_obligation *obligation) {
    bk_region *scratch = bk_subregion(j->region);
    if (obligation->kind == BK_OBLIGATION_WON) {
        judge_won(j, scratch, obligation);
    } else if (!may_fail_unseen(j->graph->summarizer, obligation)) {
        bk_contest contest = contest_for(scratch, j->graph, obligation);
        if (holds(j, obligation, &contest)) {
            settle_goal(j, obligation);
            if (obligation->kind == BK_OBLIGATION_MUST_END)
                j->prover->freezes[obligation->span] = bk_may_freeze(scratch, &contest);
        }
    } else {
        bk_explain_unseen(j->graph, obligation);
    }
    bk_region_close(scratch);
}

/* If every play broke an `assume`, all would be true of no run at all. */
static bool shows_a_run(judge *j) {
    const bool *on_runs = bk_find_worlds_on_runs(j->region, j->graph);
    if (!on_runs || on_runs[0]) return true;
    bk_contest contest = bk_contest_for_ending(j->region, j->graph, false);
    contest.must_win = only_root(j->region, &contest);
    return holds(j, NULL, &contest);
}

static void judge_graph(judge *j) {
    bk_obligations *table = j->prover->table;
    if (j->graph->is_incomplete) {
        const bk_setback *stop = setback_of(j->graph, NULL);
        bk_diagnosis diagnosis = bk_diagnose_move(j->region, j->graph, stop->world, stop->blame);
        bk_explain_obstacle(j->graph, stop, &diagnosis);
        if (stop->obstacle != BK_OBSTACLE_BULLET_CODE) refine_for(j, &diagnosis);
        return;
    }
    j->prover->has_shown_a_run = j->prover->has_shown_a_run || shows_a_run(j);
    if (!j->prover->has_shown_a_run) {
        bk_explain_lack_of_runs(j->graph);
        return;
    }
    BK_EACH_OBLIGATION(table, each) {
        if (bk_is_yet_to_prove(each) && each->hazard) judge_hazard(j, each);
    }
    for (uint32_t i = table->all.count; i--;) /* `won` comes last, and may settle `ending` too */
        if (bk_is_yet_to_prove(&table->all.items[i]) && !table->all.items[i].hazard)
            judge_goal(j, &table->all.items[i]);
}

bk_prover *bk_open_prover(bk_region *region, bk_prover_def def) {
    bk_prover *prover = bk_take(region, 1, sizeof *prover);
    *prover = (bk_prover){.passes = bk_open_passes(region, def), .table = def.obligations};
    BK_TAKE(region, prover->freezes, def.code->program->span_count);
    return prover;
}

static bool is_all_shown(const bk_prover *prover) {
    return prover->has_shown_a_run && bk_all_proved(prover->table);
}

bool bk_run_prover(bk_prover *prover, double seconds) {
    bk_passes *passes = prover->passes;
    const bk_budget *budget = passes->def.budget;
    double until = bk_seconds_spent(budget) + seconds;
    while (!prover->is_finished && !is_all_shown(prover)) {
        bk_pass_status status = bk_build_pass(passes, until);
        if (status == BK_PASS_PAUSED) return true;
        if (status == BK_PASS_TOO_LARGE) {
            bk_explain_size(passes->graph, false);
            break;
        }
        judge j = {
            .prover = prover, .region = bk_subregion(passes->region), .graph = passes->graph};
        judge_graph(&j);
        prover->judged_runs = passes->graph->runs;
        prover->is_finished = is_all_shown(prover) || !bk_begin_next_pass(passes, &j.chosen);
        bk_region_close(j.region);
        if (!prover->is_finished && (bk_must_stop(budget) || bk_seconds_spent(budget) >= until))
            return true;
    }
    prover->is_finished = true;
    bk_region_clear(passes->pass_region);
    return false;
}

bool bk_prover_is_promising(const bk_prover *prover) {
    enum { SMALL_GRAPH = 2000, LARGE_GRAPH = 50 * 1000, MANY_RUNS = 200 * 1000 };
    if (prover->is_finished) return false;
    const bk_summary_graph *graph = prover->passes->graph;
    uint32_t worlds = graph->worlds.count;
    if (prover->gropes && (worlds > LARGE_GRAPH || prover->judged_runs > MANY_RUNS)) return false;
    return worlds < SMALL_GRAPH || graph->expanded > worlds / 3 * 2;
}

bool bk_prover_has_shown_a_run(const bk_prover *prover) {
    return prover->has_shown_a_run;
}

bool bk_prover_awaits_a_win(const bk_prover *prover) {
    return prover->awaits_a_win && !prover->has_seen_a_win;
}

void bk_tell_prover_of_win(bk_prover *prover) {
    prover->has_seen_a_win = true;
    if (prover->awaits_a_win)
        bk_mark_proved(bk_goal_obligation(prover->table, BK_OBLIGATION_WON, 0), BK_BY_GAME);
}

void bk_explain_unfinished_proof(const bk_prover *prover) {
    if (!prover->is_finished) bk_explain_size(prover->passes->graph, prover->judged_runs != 0);
}

bool bk_needed_luck_at(const bk_prover *prover, uint32_t pc) {
    const bk_quantities *quantities = &prover->passes->quantities;
    for (uint32_t i = 0; i < quantities->all.count; i++) {
        const bk_quantity *quantity = &quantities->all.items[i];
        if (quantity->kind == BK_QUANTITY_LUCK && quantity->owner == pc)
            return quantity->precision != BK_FORGOTTEN;
    }
    return false;
}

bool bk_may_freeze_in(const bk_prover *prover, uint32_t span) {
    return prover->freezes[span];
}
