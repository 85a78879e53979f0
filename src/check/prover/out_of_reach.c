/* Confirms a softlock. The summaries stand for all that can happen, so if even they have no path to
 * a goal, no real play has. Where they do have one, what was answered along it is refined. */
#include "check/prover/passes.h"
#include "check/prover/refinement.h"

#define NOT_SEEN (UINT32_MAX - 1)

/* Looks breadth first for a way to the goal, and adds what it blames, the latest first. */
static bool find_way(bk_region *region, const bk_contest *contest, uint32_t start,
                     bk_diagnosis *diagnosis) {
    const bk_game *game = &contest->game;
    uint32_t *parents = bk_take(region, game->count, sizeof *parents);
    uint32_t *queue = bk_take(region, game->count, sizeof *queue), queued = 1;
    for (uint32_t node = 0; node < game->count; node++) parents[node] = NOT_SEEN;
    parents[queue[0] = start] = start;
    for (uint32_t i = 0; i < queued; i++) {
        BK_EACH_EDGE(game, queue[i], edge) {
            if (edge->to == BK_TO_GOAL) {
                for (uint32_t node = queue[i]; node != start; node = parents[node])
                    bk_add_suspects(region, diagnosis, contest->blames[node]);
                return true;
            }
            if (bk_ends_play(edge->to) || parents[edge->to] != NOT_SEEN) continue;
            parents[queue[queued++] = edge->to] = queue[i];
        }
    }
    return false;
}

/* The root's entries of a block are the first nodes of that block's contest. */
static bool find_way_out(bk_region *region, const bk_summary_graph *graph, uint32_t block,
                         bk_diagnosis *diagnosis) {
    const bk_word_run *spans = &graph->block_lists.runs.items[graph->worlds.items[0].blocks];
    if (block >= spans->count) return true;
    uint32_t span = spans->words[block], start = 0;
    if (graph->summarizer->may_run_unseen[graph->summarizer->code->program->spans[span].first_pc])
        return true;
    for (uint32_t i = 0; i < block; i++) start += spans->words[i] == span;
    bk_contest contest = bk_contest_for_block(region, graph, span, NULL);
    return find_way(region, &contest, start, diagnosis);
}

static bool may_reach(bk_region *region, const bk_summary_graph *graph, bk_goal goal,
                      uint32_t block, bk_diagnosis *diagnosis) {
    if (graph->is_incomplete) {
        const bk_setback *stop = &graph->setbacks.items[graph->setbacks.count - 1];
        *diagnosis = bk_diagnose_move(region, graph, stop->world, stop->blame);
        return true;
    }
    if (goal == BK_GOAL_EXIT) return find_way_out(region, graph, block, diagnosis);
    bk_contest contest = bk_contest_for_ending(region, graph, goal == BK_GOAL_WON);
    return find_way(region, &contest, 0, diagnosis);
}

bool bk_prove_out_of_reach(bk_region *region, bk_prover_def def, bk_goal goal,
                           uint32_t active_block, double seconds) {
    if (def.host->faults) return false;
    bk_region *own = bk_subregion(region), *scratch = bk_subregion(own);
    double until = bk_seconds_spent(def.budget) + seconds;
    bk_passes *passes = bk_open_passes(own, def);
    bool proved = false;
    while (bk_build_pass(passes, until) == BK_PASS_BUILT) {
        bk_diagnosis diagnosis = {0};
        bk_numbers chosen = {0};
        proved = !may_reach(scratch, passes->graph, goal, active_block, &diagnosis);
        if (proved || bk_must_stop(def.budget) || bk_seconds_spent(def.budget) >= until) break;
        bk_choose_refinement(scratch, &passes->quantities, &diagnosis, &chosen);
        if (!bk_begin_next_pass(passes, &chosen)) break;
        bk_region_rewind(scratch);
    }
    bk_region_close(own);
    return proved;
}
