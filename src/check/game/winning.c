/* The player's aim is a Rabin condition with a pair for each counter, and this is the usual
 * recursion for one. To win by a counter, the player must stay where it is never raised, and from
 * everywhere there either lower it or win by another counter.
 */
#include "check/game/winning.h"

/* Giving up early only finds fewer wins. The first is how many counters that can be raised again
 * one win may rest on: a hit that needs a pause to end, inside a loop of waits, is three. */
enum { MOST_NESTED_COUNTERS = 3, MOST_RECURSION = 400 };

typedef struct solver {
    int64_t effort;
    uint32_t recursion;
} solver;

/* What is known of a game's nodes. */
typedef struct verdicts {
    bool *decided;
    uint32_t *outcome; /* BK_TO_GOAL or BK_TO_DEAD_END, which is also that of the undecided */
    uint32_t decided_count;
} verdicts;

static void solve(solver *s, bk_region *region, const bk_game *game, bool *won, uint32_t depth);

static verdicts no_verdicts(bk_region *region, const bk_game *game) {
    verdicts known = {0};
    BK_TAKE(region, known.decided, game->count);
    BK_TAKE(region, known.outcome, game->count);
    for (uint32_t node = 0; node < game->count; node++) known.outcome[node] = BK_TO_DEAD_END;
    return known;
}

typedef struct attraction {
    const bk_game *game;
    verdicts known;
    uint32_t *edges_left; /* by node: those not yet known to be bad for its owner */
    uint32_t *queue;
} attraction;

static void decide(attraction *a, uint32_t node, uint32_t outcome) {
    a->known.decided[node] = true;
    a->known.outcome[node] = outcome;
    a->queue[a->known.decided_count++] = node;
}

static void learn_of_edge(attraction *a, uint32_t node, uint32_t outcome) {
    if (a->known.decided[node]) return;
    bool suits_owner = a->game->is_players[node] == (outcome == BK_TO_GOAL);
    if (suits_owner || --a->edges_left[node] == 0) decide(a, node, outcome);
}

/* Decides the nodes from which one side can force the play to end in its favour. */
static verdicts attract(bk_region *region, const bk_game *game) {
    attraction a = {.game = game, .known = no_verdicts(region, game)};
    bk_region *scratch = bk_subregion(region);
    BK_TAKE(scratch, a.edges_left, game->count);
    BK_TAKE(scratch, a.queue, game->count);
    for (uint32_t node = 0; node < game->count; node++) {
        a.edges_left[node] = game->first[node + 1] - game->first[node];
        if (!a.edges_left[node]) decide(&a, node, BK_TO_DEAD_END);
        BK_EACH_EDGE(game, node, edge) {
            if (bk_ends_play(edge->to)) learn_of_edge(&a, node, edge->to);
        }
    }
    bk_game back = a.known.decided_count ? bk_reverse_game(scratch, game) : *game;
    for (uint32_t i = 0; i < a.known.decided_count; i++) {
        uint32_t node = a.queue[i];
        BK_EACH_EDGE(&back, node, edge) learn_of_edge(&a, edge->to, a.known.outcome[node]);
    }
    bk_region_close(scratch);
    return a.known;
}

bool *bk_find_doomed(bk_region *region, const bk_game *game) {
    verdicts known = attract(region, game);
    for (uint32_t node = 0; node < game->count; node++)
        known.decided[node] &= known.outcome[node] == BK_TO_DEAD_END;
    return known.decided;
}

static bool spend(solver *s, const bk_game *game) {
    enum { OVERHEAD = 50 };
    s->effort -= (int64_t)game->first[game->count] + OVERHEAD;
    return s->effort > 0;
}

static uint32_t keep_nodes(uint32_t *nodes, uint32_t count, const bool *flags, bool wanted) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (flags[i] == wanted) nodes[kept++] = nodes[i];
    return kept;
}

/* Lists the nodes that are won by some counters, and returns how many there are. The list shrinks
 * until, from each node on it, the player can lower one and be on the list again. */
static uint32_t win_by(solver *s, bk_region *region, const bk_game *game, uint64_t counters,
                       uint32_t depth, uint32_t *nodes) {
    bk_region *own = bk_subregion(region), *round = bk_subregion(own);
    uint32_t *outside = no_verdicts(own, game).outcome;
    uint32_t count = game->count, before = 0;
    for (uint32_t node = 0; node < count; node++) nodes[node] = node;
    while (count && count != before) {
        bk_edge_filter filter = {.raising_loses = counters};
        bk_game safe = bk_part_of_game(round, game, nodes, count, outside, filter);
        before = count =
            spend(s, &safe) ? keep_nodes(nodes, count, bk_find_doomed(round, &safe), false) : 0;
        if (!count) break;
        filter.lowering_wins = counters;
        bk_game one_step = bk_part_of_game(round, game, nodes, count, outside, filter);
        bool *won = bk_take(round, count, sizeof *won);
        solve(s, round, &one_step, won, depth);
        count = keep_nodes(nodes, count, won, true);
        bk_region_rewind(round);
    }
    bk_region_close(own);
    return count;
}

static void solve_part(solver *s, bk_region *region, const bk_game *game, const uint32_t *nodes,
                       uint32_t count, uint32_t *outcome, uint32_t depth) {
    bk_region *scratch = bk_subregion(region);
    bk_game part = bk_part_of_game(scratch, game, nodes, count, outcome, (bk_edge_filter){0, 0});
    bool *won = bk_take(scratch, count, sizeof *won);
    solve(s, scratch, &part, won, depth);
    for (uint32_t i = 0; i < count; i++)
        if (won[i]) outcome[nodes[i]] = BK_TO_GOAL;
    bk_region_close(scratch);
}

/* For a game that is one component, in which neither side can force an end. */
static void solve_by_counters(solver *s, bk_region *region, const bk_game *game, uint32_t *outcome,
                              uint32_t depth) {
    bk_progress all = bk_all_progress(game);
    uint64_t never_raised = all.lowers & ~all.raises;
    uint32_t *nodes = bk_take(region, game->count, sizeof *nodes);
    uint32_t count = never_raised ? win_by(s, region, game, never_raised, depth, nodes) : 0;
    uint64_t untried = never_raised || !depth ? 0 : all.lowers;
    for (; untried && !count && s->effort > 0; untried &= untried - 1)
        count = win_by(s, region, game, untried & ~(untried - 1), depth - 1, nodes);
    for (uint32_t i = 0; i < count; i++) outcome[nodes[i]] = BK_TO_GOAL;
    if (never_raised || !count) return;

    /* The rest may be won by getting to those. */
    count = 0;
    for (uint32_t node = 0; node < game->count; node++)
        if (outcome[node] != BK_TO_GOAL) nodes[count++] = node;
    if (count) solve_part(s, region, game, nodes, count, outcome, depth);
}

static uint32_t outcome_of_edges(const bk_game *game, uint32_t node, const uint32_t *outcome) {
    uint32_t wanted = game->is_players[node] ? BK_TO_GOAL : BK_TO_DEAD_END;
    BK_EACH_EDGE(game, node, edge) {
        if ((bk_ends_play(edge->to) ? edge->to : outcome[edge->to]) == wanted) return wanted;
    }
    return game->is_players[node] ? BK_TO_DEAD_END : BK_TO_GOAL;
}

static void solve(solver *s, bk_region *region, const bk_game *game, bool *won, uint32_t depth) {
    if (!spend(s, game) || s->recursion == MOST_RECURSION) return;
    s->recursion++;
    bk_region *scratch = bk_subregion(region);
    verdicts known = attract(scratch, game);
    bk_components parts = bk_find_components(scratch, game, known.decided);
    for (uint32_t i = 0, first = 0; i < parts.ends.count; first = parts.ends.items[i++]) {
        const uint32_t *nodes = parts.nodes + first;
        uint32_t count = parts.ends.items[i] - first;
        if (!bk_has_cycle(game, nodes, count))
            known.outcome[*nodes] = outcome_of_edges(game, *nodes, known.outcome);
        else if (count < game->count)
            solve_part(s, scratch, game, nodes, count, known.outcome, depth);
        else
            solve_by_counters(s, scratch, game, known.outcome, depth);
    }
    for (uint32_t node = 0; node < game->count; node++)
        won[node] = known.outcome[node] == BK_TO_GOAL;
    bk_region_close(scratch);
    s->recursion--;
}

bool *bk_find_winning(bk_region *region, const bk_game *game, int64_t effort) {
    solver s = {.effort = effort};
    bool *won = bk_take(region, game->count, sizeof *won);
    solve(&s, region, game, won, MOST_NESTED_COUNTERS);
    return won;
}
