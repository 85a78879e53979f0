#include "check/prover/contest.h"

#include "check/game/sieve.h"
#include "check/game/winning.h"

/* How many times a solver may look at each edge, and how many looks it gets in any case. */
enum { EFFORT_PER_EDGE = 150, LEAST_EFFORT = 4 * 1000 * 1000 };

typedef struct vertex {
    const bk_edge *edges;
    uint32_t count, blocks;
    bool is_players;
    bk_blame blame;
} vertex;

/* The worlds come first, and then the forks. */
static uint32_t count_vertices(const bk_summary_graph *g) {
    return g->worlds.count + g->forks.runs.count;
}

static uint32_t index_of(const bk_summary_graph *g, uint32_t to) {
    return (to - BK_END_COUNT) / 2 + ((to - BK_END_COUNT) % 2 ? g->worlds.count : 0);
}

static vertex vertex_at(const bk_summary_graph *g, uint32_t index) {
    if (index < g->worlds.count)
        return (vertex){&g->worlds.items[index].move, 1, g->worlds.items[index].blocks, true, 0};
    const bk_word_run *fork = &g->forks.runs.items[index - g->worlds.count];
    return (vertex){(const bk_edge *)(const void *)(fork->words + BK_FORK_EDGES),
                    (fork->count - BK_FORK_EDGES) / 2, fork->words[BK_FORK_BLOCKS],
                    fork->words[BK_FORK_OWNER] != 0,
                    fork->words[BK_FORK_BLAME] | (bk_blame)fork->words[BK_FORK_BLAME + 1] << 32};
}

static bk_contest new_contest(bk_region *region, const bk_summary_graph *g, uint32_t nodes,
                              size_t edges) {
    bk_contest contest = {.graph = g, .game.count = nodes};
    if (edges >= UINT32_MAX) longjmp(*region->out_of_memory, 1);
    BK_TAKE(region, contest.game.first, (size_t)nodes + 1);
    BK_TAKE(region, contest.game.edges, edges);
    BK_TAKE(region, contest.game.is_players, nodes);
    BK_TAKE(region, contest.blames, nodes);
    BK_TAKE(region, contest.worlds, nodes);
    return contest;
}

/* Returns where the node's edges go. */
static bk_edge *add_node(bk_contest *contest, uint32_t node, uint32_t index, const vertex *from) {
    contest->game.is_players[node] = from->is_players;
    contest->game.first[node + 1] = contest->game.first[node] + from->count;
    contest->blames[node] = from->blame;
    contest->worlds[node] = index < contest->graph->worlds.count ? index : BK_NO_WORLD;
    return contest->game.edges + contest->game.first[node];
}

/* `goals` has a bit for each of the ends that the player is after. */
static bk_contest contest_for_ends(bk_region *region, const bk_summary_graph *g, uint32_t goals) {
    size_t edges = 0;
    for (uint32_t index = 0; index < count_vertices(g); index++) edges += vertex_at(g, index).count;
    bk_contest contest = new_contest(region, g, count_vertices(g), edges);
    for (uint32_t index = 0; index < count_vertices(g); index++) {
        vertex from = vertex_at(g, index);
        bk_edge *edge = add_node(&contest, index, index, &from);
        for (uint32_t i = 0; i < from.count; i++) {
            uint32_t to = from.edges[i].to;
            edge[i].to = to >= BK_END_COUNT ? index_of(g, to)
                         : goals >> to & 1  ? BK_TO_GOAL
                                            : BK_TO_DEAD_END;
            edge[i].label = from.edges[i].label;
        }
    }
    return contest;
}

enum {
    A_WIN = 1 << BK_VERTEX_WON | 1 << BK_VERTEX_INFEASIBLE,
    NO_LOSS = A_WIN | 1 << BK_VERTEX_ENDED,
    A_LOSS = 1 << BK_VERTEX_LOST
};

bk_contest bk_contest_for_ending(bk_region *region, const bk_summary_graph *g, bool only_won) {
    return contest_for_ends(region, g, only_won ? A_WIN : NO_LOSS | A_LOSS);
}

/* By node: some path leads from it to the goal, whoever's forks it takes. */
static bool *find_ways_to_goal(bk_region *region, const bk_game *game) {
    bool *leads = bk_take(region, game->count, sizeof *leads);
    for (uint32_t node = 0; node < game->count; node++)
        BK_EACH_EDGE(game, node, edge) leads[node] |= edge->to == BK_TO_GOAL;
    bk_spread_back(region, game, leads, NULL);
    return leads;
}

bool bk_contest_for_saves(bk_region *region, const bk_summary_graph *g, bk_contest *contest) {
    if (!g->summarizer->model->host->new_game || !g->summarizer->code->lost) return false;
    bk_contest losing = contest_for_ends(region, g, A_LOSS);
    bool *at_risk = find_ways_to_goal(region, &losing.game), any = false;
    for (uint32_t node = 0; node < losing.game.count; node++) {
        at_risk[node] &= node < g->worlds.count && g->worlds.items[node].is_save;
        any |= at_risk[node];
    }
    if (!any) return false;
    *contest = contest_for_ends(region, g, NO_LOSS);
    contest->must_win = at_risk;
    contest->is_of_saves = true;
    return true;
}

/* How many of the first `end` blocks in a list are entries of one span. */
static uint32_t count_entries(const bk_summary_graph *g, uint32_t blocks, uint32_t span,
                              uint32_t end) {
    const bk_word_run *spans = &g->block_lists.runs.items[blocks];
    uint32_t count = 0;
    for (uint32_t i = 0; i < spans->count && i < end; i++) count += spans->words[i] == span;
    return count;
}

/* `first`, by vertex, is the node of its first entry of the block. */
static uint32_t follow_block(const bk_summary_graph *g, const uint32_t *first, uint32_t span,
                             uint32_t block, bk_edge edge, const bool *on_runs) {
    if (edge.to == BK_VERTEX_INFEASIBLE) return BK_TO_GOAL;
    if (edge.to == BK_VERTEX_DEAD_END || edge.to == BK_VERTEX_DENIED) return BK_TO_DEAD_END;
    /* An edge to a fork has no label: the move is not over yet. */
    uint32_t fate = edge.label ? g->labels.runs.items[edge.label].words[1 + block] : block;
    if (fate == BK_FATE_LEFT) {
        bool counts = !on_runs || edge.to < BK_END_COUNT || on_runs[index_of(g, edge.to)];
        return counts ? BK_TO_GOAL : BK_TO_DEAD_END;
    }
    if (fate == BK_FATE_CANCELLED || edge.to < BK_END_COUNT) return BK_TO_DEAD_END;
    uint32_t index = index_of(g, edge.to);
    return first[index] + count_entries(g, vertex_at(g, index).blocks, span, fate);
}

bk_contest bk_contest_for_block(bk_region *region, const bk_summary_graph *g, uint32_t span,
                                const bool *on_runs) {
    uint32_t *first = bk_take(region, (size_t)count_vertices(g) + 1, sizeof *first);
    size_t edges = 0;
    for (uint32_t index = 0; index < count_vertices(g); index++) {
        vertex from = vertex_at(g, index);
        uint32_t entries = count_entries(g, from.blocks, span, UINT32_MAX);
        first[index + 1] = first[index] + entries;
        edges += (size_t)entries * from.count;
    }
    bk_contest contest = new_contest(region, g, first[count_vertices(g)], edges);
    contest.forbids_endless_play = true;
    for (uint32_t index = 0, node = 0; index < count_vertices(g); index++) {
        vertex from = vertex_at(g, index);
        for (uint32_t block = 0; node < first[index + 1]; block++) {
            if (g->block_lists.runs.items[from.blocks].words[block] != span) continue;
            bk_edge *edge = add_node(&contest, node++, index, &from);
            for (uint32_t i = 0; i < from.count; i++)
                edge[i] = (bk_edge){follow_block(g, first, span, block, from.edges[i], on_runs),
                                    from.edges[i].label};
        }
    }
    return contest;
}

/* A game has room for 64 counters, each of which is one direction of one of the graph's. */
typedef struct counter_bits {
    uint32_t counters[64];
    bool upward[64];
    uint32_t count;
} counter_bits;

static const bk_change *changes_of(const bk_word_run *label, const bk_change **end) {
    *end = (const bk_change *)(const void *)(label->words + label->count);
    return (const bk_change *)(const void *)(label->words + 1 + label->words[0]);
}

static uint64_t bit_of(const counter_bits *bits, uint32_t counter, bool upward) {
    for (uint32_t i = 0; i < bits->count; i++)
        if (bits->counters[i] == counter && bits->upward[i] == upward) return (uint64_t)1 << i;
    return 0;
}

static void give_bits(counter_bits *bits, const bk_summary_graph *g, const bool *used,
                      uint32_t ways) {
    bool upward = ways == BK_SURELY_RISES;
    for (uint32_t label = 0; label < g->labels.runs.count; label++) {
        const bk_change *end, *change = changes_of(&g->labels.runs.items[label], &end);
        for (; used[label] && change < end && bits->count < 64; change++) {
            if (!(change->ways & ways) || bit_of(bits, change->counter, upward)) continue;
            bits->counters[bits->count] = change->counter;
            bits->upward[bits->count++] = upward;
        }
    }
}

/* `lowering` is which changes count as lowering a counter. */
static const bk_progress *find_progress(bk_region *region, const bk_contest *contest,
                                        uint32_t lowering, const bool *helpers) {
    const bk_summary_graph *g = contest->graph;
    bk_progress *progress = bk_take(region, g->labels.runs.count, sizeof *progress);
    bool *used = bk_take(region, g->labels.runs.count, sizeof *used);
    counter_bits bits = {0};
    for (uint32_t i = 0; i < contest->game.first[contest->game.count]; i++)
        used[contest->game.edges[i].label] |= !bk_ends_play(contest->game.edges[i].to);
    give_bits(&bits, g, used, lowering);
    give_bits(&bits, g, used, BK_SURELY_RISES);
    for (uint32_t label = 0; label < g->labels.runs.count; label++) {
        const bk_change *end, *change = changes_of(&g->labels.runs.items[label], &end);
        for (; used[label] && change < end; change++) {
            uint64_t down = bit_of(&bits, change->counter, false);
            uint64_t up = bit_of(&bits, change->counter, true);
            progress[label].raises |=
                (change->ways & BK_MAY_RISE ? down : 0) | (change->ways & BK_MAY_FALL ? up : 0);
            /* A player who could keep a counter from running out would win by doing just that. */
            if (helpers && change->blame && helpers[change->blame - 1]) continue;
            progress[label].lowers |=
                (change->ways & lowering ? down : 0) | (change->ways & BK_SURELY_RISES ? up : 0);
        }
    }
    return progress;
}

static bool runs_down_long_wait(const bk_summary_graph *g, uint32_t label) {
    const bk_change *end, *change = changes_of(&g->labels.runs.items[label], &end);
    for (; change < end; change++) {
        if (!change->blame || !(change->ways & BK_SURELY_FALLS)) continue;
        const bk_quantity *quantity = &g->summarizer->quantities->all.items[change->blame - 1];
        if (quantity->seen.high >= BK_LONG_FREEZE && !quantity->is_fractional) return true;
    }
    return false;
}

bool bk_may_freeze(bk_region *region, const bk_contest *contest) {
    const bk_game *game = &contest->game;
    bk_components parts = bk_find_components(region, game, find_ways_to_goal(region, game));
    for (uint32_t i = 0, first = 0; i < parts.ends.count; first = parts.ends.items[i++]) {
        if (!bk_has_cycle(game, parts.nodes + first, parts.ends.items[i] - first)) continue;
        for (uint32_t k = first; k < parts.ends.items[i]; k++)
            BK_EACH_EDGE(game, parts.nodes[k], edge) {
                if (runs_down_long_wait(contest->graph, edge->label)) return true;
            }
    }
    return false;
}

static const bool *find_wins(bk_region *region, const bk_contest *contest, const bool *helpers) {
    bk_game game = contest->game;
    game.progress = find_progress(region, contest, BK_SURELY_FALLS, helpers);
    if (helpers) game.is_players = bk_take_copy(region, game.is_players, game.count, sizeof(bool));
    for (uint32_t node = 0; helpers && node < game.count; node++)
        BK_EACH_BLAMED(contest->blames[node], number) game.is_players[node] |= helpers[number];
    int64_t effort = LEAST_EFFORT + (int64_t)EFFORT_PER_EDGE * game.first[game.count];
    return bk_find_winning(region, &game, effort);
}

bk_contest_result bk_play_contest(bk_region *region, const bk_contest *contest,
                                  const bool *helpers) {
    bk_contest_result result = {NULL, NULL};
    bk_game game = contest->game;
    bool *none = bk_take(region, game.count, sizeof *none);
    /* A call that the host never ends makes a play impossible too, but is no way to win. */
    game.progress = find_progress(region, contest, BK_SURELY_FALLS | BK_STAYS_OPEN, NULL);
    /* A block mostly ends whatever anyone does. */
    if (!contest->must_win && !helpers && !bk_find_endless(region, &game, none)) return result;
    result.won = find_wins(region, contest, helpers);
    if (contest->forbids_endless_play) result.lost = bk_find_endless(region, &game, result.won);
    for (uint32_t node = 0; !result.lost && contest->must_win && node < game.count; node++)
        none[node] = contest->must_win[node] && !result.won[node];
    for (uint32_t node = 0; !result.lost && node < game.count; node++)
        if (none[node]) result.lost = none;
    return result;
}

const bool *bk_find_worlds_on_runs(bk_region *region, const bk_summary_graph *g) {
    if (!g->summarizer->code->has_assume || !g->may_break_assumption) return NULL;
    bk_contest contest = bk_contest_for_ending(region, g, false);
    /* Never ending a call is one way to keep clear of an `assume`, but is not a run. */
    if (g->summarizer->model->host->hosted_acts.count) return find_wins(region, &contest, NULL);
    bool *worlds = bk_find_doomed(region, &contest.game);
    for (uint32_t node = 0; node < contest.game.count; node++) worlds[node] = !worlds[node];
    return worlds;
}
