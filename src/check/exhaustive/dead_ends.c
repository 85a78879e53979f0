/* Finds what is wrong in a search's graph, and turns a path to it back into moves. A world that is
 * open, with moves not yet made, is taken to lead everywhere, so part of a graph can be judged too.
 */
#include "check/exhaustive/search.h"

#include "check/support/sharing.h"

#include <assert.h>

typedef struct judge {
    bk_region *region; /* for all but the finding */
    const bk_search *search;
    bk_graph graph;
    bk_numbers path; /* the worlds after the root */
    /* For a stuck block: its index among each world's active blocks, from the dead end on. */
    bk_numbers active_blocks;
    bk_finding *finding;
} judge;

static uint32_t end_of(const bk_numbers *path, uint32_t start) {
    return path->count ? path->items[path->count - 1] : start;
}

static bool *new_set(const judge *j, const bk_graph *graph) {
    return bk_take(j->region, graph->count, sizeof(bool));
}

static bool has_any(const bk_graph *graph, const bool *set) {
    for (uint32_t node = 0; node < graph->count; node++)
        if (set[node]) return true;
    return false;
}

static void invert(const bk_graph *graph, bool *set) {
    for (uint32_t node = 0; node < graph->count; node++) set[node] = !set[node];
}

typedef struct marking {
    const bk_graph *graph;
    bool *set;
} marking;

static void mark_open(void *context, uint32_t first, uint32_t end) {
    const marking m = *(const marking *)context;
    for (uint32_t node = first; node < end; node++) m.set[node] = bk_is_open(m.graph->edges[node]);
}

/* The worlds from which `won`, or any ending, is out of reach. */
static bool *cut_off_from(const judge *j, bk_goal goal) {
    bool *set = new_set(j, &j->graph);
    bk_share_stretches(j->graph.budget, j->graph.count, mark_open, &(marking){&j->graph, set});
    set[BK_NODE_ENDED] = set[BK_NODE_LOST] = goal == BK_GOAL_ENDING;
    bk_graph_spread(j->region, &j->graph, set);
    invert(&j->graph, set);
    set[BK_NODE_ENDED] = set[BK_NODE_LOST] = false;
    return set;
}

/* By world: the host has not just put off ending a call, which it cannot do for ever. */
static bool *prompt_worlds(const judge *j) {
    bool *prompt = new_set(j, &j->graph);
    for (uint32_t node = 0; node < j->graph.count; node++)
        prompt[node] = j->graph.edges[node] && !(j->graph.edges[node][0] & BK_WORLD_DELAYS);
    return prompt;
}

/* Keeps only the worlds from which play can stay in the set for ever. */
static void keep_endless(const judge *j, bool *set) {
    if (j->search->model->host->hosted_acts.count)
        bk_graph_keep_recurring(j->region, &j->graph, set, prompt_worlds(j));
    else
        bk_graph_keep_lasting(j->region, &j->graph, set);
}

/* The worlds from which some play breaks no `assume`. The rest are on no run at all. */
static bool *worlds_on_runs(const judge *j) {
    bool *set = new_set(j, &j->graph);
    invert(&j->graph, set);
    if (!j->search->model->code->has_assume) return set;
    keep_endless(j, set);
    for (uint32_t node = 0; node < j->graph.count; node++)
        set[node] |= bk_is_open(j->graph.edges[node]);
    bk_graph_spread(j->region, &j->graph, set);
    return set;
}

/* The graph with an edge for each restart. Its nodes have no flags. */
static bk_graph with_restarts(const judge *j) {
    bk_graph routes = j->graph;
    routes.edges = bk_take_copy(j->region, routes.edges, routes.count, sizeof *routes.edges);
    const bk_restart *restart = j->search->restarts.items,
                     *end = restart + j->search->restarts.count;
    while (restart < end) {
        uint32_t from = restart->from, degree = bk_degree(routes.edges[from]);
        bk_numbers edges = {0};
        for (uint32_t i = 0; i <= degree; i++)
            BK_APPEND(j->region, edges) = i ? routes.edges[from][i] : 0;
        for (; restart < end && restart->from == from; restart++)
            BK_APPEND(j->region, edges) = restart->to;
        edges.items[0] = edges.count - 1;
        routes.edges[from] = edges.items;
    }
    return routes;
}

static bool go_to(judge *j, const bool *goals) {
    if (!has_any(&j->graph, goals)) return false;
    if (!bk_graph_path(j->region, &j->graph, BK_NODE_ROOT, goals, NULL, &j->path)) {
        if (!j->search->restarts.count) return false;
        bk_graph routes = with_restarts(j);
        if (!bk_graph_path(j->region, &routes, BK_NODE_ROOT, goals, NULL, &j->path)) return false;
    }
    j->finding->dead_end_after = j->path.count;
    return true;
}

/* Extends a path from the first dead end into the cycle of worlds that the fight then stays in. */
static void go_to_rest(const judge *j, const bk_graph *graph, const bool *lost, uint32_t from,
                       bk_numbers *path) {
    bk_graph_path(j->region, graph, from, bk_graph_sink(j->region, graph, lost, from), lost, path);
}

static bool find_endless(judge *j, bool *lost, bk_goal goal) {
    keep_endless(j, lost);
    if (!go_to(j, lost)) return false;
    go_to_rest(j, &j->graph, lost, end_of(&j->path, BK_NODE_ROOT), &j->path);
    j->finding->kind = goal == BK_GOAL_WON ? BK_DEFECT_UNWINNABLE : BK_DEFECT_STUCK;
    j->finding->goal = goal;
    return true;
}

/* A world in which a `winnable while` condition holds, and from which `won` is out of reach. */
static bool find_broken_promise(judge *j, const bool *cannot_win) {
    if (!j->search->model->code->program->winnable_count) return false;
    bool *broken = worlds_on_runs(j);
    for (uint32_t node = 0; node < j->graph.count; node++)
        broken[node] &= cannot_win[node] && j->graph.edges[node][0] & BK_WORLD_MUST_BE_WINNABLE;
    if (!go_to(j, broken)) return false;
    j->finding->kind = BK_DEFECT_UNWINNABLE;
    j->finding->goal = BK_GOAL_WON;
    j->finding->condition = 1; /* retracing finds out which */
    return true;
}

/* A save from which the fight is lost, and so is every run that can follow, from whatever save. */
static bool find_doomed_save(judge *j) {
    const bk_search *search = j->search;
    if (!search->restarts.count || !search->model->code->lost) return false;
    bool *has_hope = new_set(j, &j->graph), *loses = new_set(j, &j->graph);
    mark_open(&(marking){&j->graph, has_hope}, 0, j->graph.count);
    has_hope[BK_NODE_LOST] = false;
    bk_graph routes = with_restarts(j);
    bk_graph_spread(j->region, &routes, has_hope);
    if (!has_hope[BK_NODE_ROOT]) return false; /* no save is to blame if no run ever wins */
    loses[BK_NODE_LOST] = true; /* a save whose runs all break an `assume` does not count */
    bk_graph_spread(j->region, &j->graph, loses);
    bool *doomed = new_set(j, &j->graph);
    for (uint32_t i = 0; i < search->restarts.count; i++) {
        uint32_t start = search->restarts.items[i].to;
        doomed[start] = loses[start] && !has_hope[start];
    }
    if (!go_to(j, doomed)) return false;
    j->finding->kind = BK_DEFECT_UNWINNABLE;
    j->finding->goal = BK_GOAL_WON;
    j->finding->never_won = true;
    return true;
}

/* A node for each active block in each world, and edges along which its track stays inside. */
typedef struct active_block_graph {
    bk_graph graph;
    uint32_t *first;     /* by world, and one more */
    bool *leaves;        /* by node: it may leave in one move */
    const bool *on_runs; /* by world: a move to any other is no way out, as it breaks an `assume` */
} active_block_graph;

static void link_active_block(const judge *j, active_block_graph *inside, uint32_t world,
                              uint32_t active_block, uint32_t **room) {
    const uint32_t *edges = j->graph.edges[world];
    uint32_t node = inside->first[world] + active_block, *own = *room;
    inside->leaves[node] = bk_is_open(edges);
    for (uint32_t edge = 0; edge < bk_degree(edges) && !inside->leaves[node]; edge++) {
        uint32_t fate = bk_fates_along(edges, edge)[active_block], target = edges[1 + edge];
        if (fate == BK_FATE_CANCELLED || !inside->on_runs[target]) continue;
        if (fate == BK_FATE_LEFT || fate >= bk_active_blocks_at(j->graph.edges[target]))
            inside->leaves[node] = true;
        else
            own[++own[0]] = inside->first[target] + fate;
    }
    inside->graph.edges[node] = own;
    *room += 1 + own[0];
}

static active_block_graph graph_active_blocks(const judge *j) {
    active_block_graph inside = {.graph.budget = j->graph.budget, .on_runs = worlds_on_runs(j)};
    size_t words = 0;
    BK_TAKE(j->region, inside.first, (size_t)j->graph.count + 1);
    for (uint32_t world = 0; world < j->graph.count; world++) {
        uint32_t count = bk_active_blocks_at(j->graph.edges[world]);
        if (count > UINT32_MAX - inside.first[world]) longjmp(*j->region->out_of_memory, 1);
        inside.first[world + 1] = inside.first[world] + count;
        if (count) words += (size_t)count * (1 + bk_degree(j->graph.edges[world]));
    }
    inside.graph.count = inside.first[j->graph.count];
    uint32_t *room = bk_take(j->region, words, sizeof *room);
    BK_TAKE(j->region, inside.graph.edges, inside.graph.count);
    inside.leaves = new_set(j, &inside.graph);
    for (uint32_t world = 0; world < j->graph.count; world++)
        for (uint32_t i = 0; i < bk_active_blocks_at(j->graph.edges[world]); i++)
            link_active_block(j, &inside, world, i, &room);
    return inside;
}

static uint32_t world_of(const judge *j, const active_block_graph *inside, uint32_t node) {
    uint32_t low = 0, high = j->graph.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(inside->first[middle] <= node ? &low : &high) = middle;
    }
    return low;
}

/* By node: no play leads out of its block, but for one that cancels it. */
static bool *find_shut_in(const judge *j, const active_block_graph *inside) {
    bool *shut_in = inside->leaves;
    bk_graph_spread(j->region, &inside->graph, shut_in);
    invert(&inside->graph, shut_in);
    return shut_in;
}

static void keep_endless_stays(const judge *j, const active_block_graph *inside, bool *set) {
    if (!j->search->model->host->hosted_acts.count) {
        bk_graph_keep_lasting(j->region, &inside->graph, set);
        return;
    }
    bool *prompt = new_set(j, &inside->graph), *worlds = prompt_worlds(j);
    for (uint32_t world = 0; world < j->graph.count; world++)
        for (uint32_t node = inside->first[world]; node < inside->first[world + 1]; node++)
            prompt[node] = worlds[world];
    bk_graph_keep_recurring(j->region, &inside->graph, set, prompt);
}

static bool find_stuck_block(judge *j) {
    if (!j->search->model->code->has_must_end) return false;
    active_block_graph inside = graph_active_blocks(j);
    bool *stuck = find_shut_in(j, &inside), *worlds = new_set(j, &j->graph);
    keep_endless_stays(j, &inside, stuck);
    for (uint32_t world = 0; world < j->graph.count; world++)
        for (uint32_t node = inside.first[world]; node < inside.first[world + 1]; node++)
            worlds[world] |= stuck[node];
    if (!go_to(j, worlds)) return false;

    uint32_t world = end_of(&j->path, BK_NODE_ROOT), node = inside.first[world];
    while (!stuck[node]) node++; /* the innermost comes first */
    assert(node < inside.first[world + 1]);
    BK_APPEND(j->region, j->active_blocks) = node - inside.first[world];
    bk_numbers rest = {0};
    go_to_rest(j, &inside.graph, stuck, node, &rest);
    for (uint32_t i = 0; i < rest.count; i++) {
        world = world_of(j, &inside, rest.items[i]);
        BK_APPEND(j->region, j->path) = world;
        BK_APPEND(j->region, j->active_blocks) = rest.items[i] - inside.first[world];
    }
    j->finding->kind = BK_DEFECT_STUCK;
    j->finding->goal = BK_GOAL_EXIT;
    j->finding->active_block = end_of(&j->active_blocks, 0);
    return true;
}

static bool find_defect(judge *j) {
    const bk_code_facts *code = j->search->model->code;
    if (j->search->status == BK_SEARCH_FOUND) {
        bool *faulty = new_set(j, &j->graph);
        faulty[j->search->faulty] = true;
        return go_to(j, faulty);
    }
    if (find_stuck_block(j)) return true;
    bool cares = code->won || code->program->winnable_count;
    bool *cannot_win = cares ? cut_off_from(j, BK_GOAL_WON) : NULL;
    if (cares && !has_any(&j->graph, cannot_win)) return false;
    if (code->ending && find_endless(j, cut_off_from(j, BK_GOAL_ENDING), BK_GOAL_ENDING))
        return true;
    if (!cares) return false;
    return find_broken_promise(j, cannot_win) ||
           (code->won && (find_endless(j, cannot_win, BK_GOAL_WON) || find_doomed_save(j)));
}

static bool follows_path(const judge *j, bk_runner *runner, uint32_t step) {
    bk_key key = bk_key_of(runner);
    if (!key.count || bk_state_set_find(&j->search->seen, key) != j->path.items[step]) return false;
    if (!j->active_blocks.count || step < j->finding->dead_end_after) return true;
    const uint32_t *active_block = &j->active_blocks.items[step - j->finding->dead_end_after];
    return runner->fates[active_block[0]] == active_block[1];
}

static bool retrace_fault(bk_region *region, const judge *j, bk_moves *moves, bk_runner *runner) {
    bk_move_result result = BK_MOVED;
    while (result != BK_MOVE_FAULTED && bk_next_move(moves, &result)) continue;
    if (result != BK_MOVE_FAULTED && !bk_moves_hang(moves)) return false;
    bool hangs = result != BK_MOVE_FAULTED || runner->machine->world->fault.kind == BK_FAULT_BUDGET;
    j->finding->kind = hangs ? BK_DEFECT_HANG : BK_DEFECT_FAULT;
    bk_tape_move(region, &j->finding->segments[0].tape, runner);
    return true;
}

/* Edges do not say what was chosen, so each step of the path is looked for again. */
static bool retrace(bk_region *region, const judge *j) {
    bk_runner *runner = bk_new_runner(j->region, j->search->model, false);
    bk_moves *moves = bk_new_moves(runner);
    bk_region *worlds[] = {bk_subregion(j->region), bk_subregion(j->region)};
    const bk_saved_world *world = j->search->root;
    bk_begin_moves(moves, world);
    for (uint32_t step = 0; step < j->path.count; step++) {
        bk_move_result result = BK_MOVED;
        do {
            if (!bk_next_move(moves, &result)) return false;
        } while (result != BK_MOVED || !follows_path(j, runner, step));
        bk_tape_move(region, &j->finding->segments[0].tape, runner);
        bk_region_rewind(worlds[step % 2]);
        world = bk_save_world(worlds[step % 2], runner);
        bk_begin_moves(moves, world);
    }
    if (j->finding->condition) j->finding->condition = bk_winnable_condition(moves, world);
    return j->search->status != BK_SEARCH_FOUND || retrace_fault(region, j, moves, runner);
}

bool bk_find_dead_end(bk_region *region, const bk_search *search, bk_finding *finding) {
    *finding = (bk_finding){.evidence = BK_SEEN_IN_FULL, .segments[0].model = search->model};
    judge j = {.region = bk_subregion(region), .search = search, .finding = finding};
    j.graph = search->graph;
    bool found = find_defect(&j);
    if (found && !retrace(region, &j)) finding->segments[0].model = NULL;
    bk_region_close(j.region);
    return found;
}

bool bk_has_a_run(bk_region *region, const bk_search *search) {
    judge j = {.region = bk_subregion(region), .search = search, .graph = search->graph};
    bool has_one = worlds_on_runs(&j)[BK_NODE_ROOT];
    bk_region_close(j.region);
    return has_one;
}

/* A win takes long, so it is among the last worlds to be found. */
bool bk_has_a_win(const bk_search *search) {
    for (uint32_t node = search->graph.count; node-- > 0;) {
        const uint32_t *edges = search->graph.edges[node];
        for (uint32_t i = 0; i < bk_degree(edges); i++)
            if (edges[1 + i] == BK_NODE_WON) return true;
    }
    return false;
}

/* The first of a world's active blocks that is in a set and not known; or BK_FATE_OPEN. */
static uint32_t first_in(const judge *j, const active_block_graph *inside, const bool *set,
                         uint32_t world, const bool *known) {
    const uint32_t *edges = j->graph.edges[world];
    for (uint32_t i = 0; i < bk_active_blocks_at(edges); i++)
        if (set[inside->first[world] + i] && !known[bk_spans_at(edges)[i]]) return i;
    return BK_FATE_OPEN;
}

bool bk_find_shut_in(bk_region *region, const bk_search *search, const bool *known,
                     bk_finding *finding) {
    *finding = (bk_finding){.goal = BK_GOAL_EXIT, .segments[0].model = search->model};
    judge j = {.region = bk_subregion(region), .search = search, .finding = finding};
    j.graph = search->graph;
    active_block_graph inside = graph_active_blocks(&j);
    bool *shut_in = find_shut_in(&j, &inside), *worlds = new_set(&j, &j.graph);
    for (uint32_t world = 0; world < j.graph.count; world++)
        worlds[world] =
            inside.on_runs[world] && first_in(&j, &inside, shut_in, world, known) != BK_FATE_OPEN;
    bool found = go_to(&j, worlds) && retrace(region, &j);
    if (found)
        finding->active_block =
            first_in(&j, &inside, shut_in, end_of(&j.path, BK_NODE_ROOT), known);
    bk_region_close(j.region);
    return found;
}
