/* A move is run again for each way through its forks, depth first. Each run follows the forks of
 * the last up to the one in hand, so their results make a tree. */
#include "check/prover/summary_graph.h"

#include <stdlib.h>

/* A move cannot be paused, so this is also how far a check can overrun its time: under a second. */
enum { MOST_WORK_OF_A_MOVE = 10 * 1000 * 1000, NO_CONDITION = -1 };

typedef struct branch {
    bk_edge edge;
    bool can_end; /* the player can get to the end of the move, whatever the adversary answers */
} branch;

static void add_setback(bk_summary_graph *g, bk_setback setback) {
    for (uint32_t i = 0; i < g->setbacks.count; i++)
        if (g->setbacks.items[i].obligation == setback.obligation) return;
    if (g->is_incomplete) return;
    setback.world = g->current ? g->current->number : BK_NO_WORLD;
    g->is_incomplete = !setback.obligation;
    BK_APPEND(g->region, g->setbacks) = setback;
}

static void give_up(bk_summary_graph *g, bk_obstacle obstacle, uint32_t pc) {
    const bk_summarizer *s = g->summarizer;
    bk_blame blame = bk_join_blame(s->stop_blame, bk_latest_blame(&s->run));
    add_setback(g, (bk_setback){.obstacle = obstacle, .pc = pc, .blame = blame});
}

static uint32_t number_blocks(bk_summary_graph *g) {
    const bk_active_blocks *blocks = &g->summarizer->runner->active_blocks;
    g->scratch.count = 0;
    for (uint32_t i = 0; i < blocks->count; i++)
        BK_APPEND(g->region, g->scratch) = blocks->items[i].span;
    return bk_number_words(&g->block_lists, g->scratch.items, g->scratch.count);
}

static uint32_t add_world(bk_summary_graph *g) {
    const bk_summarizer *s = g->summarizer;
    uint32_t number = bk_number_words(&g->keys, s->key.items, s->key.count), next = !g->level;
    if (number < g->worlds.count) return number;
    BK_APPEND(g->region, g->worlds) =
        (bk_graph_world){.move = {BK_VERTEX_DEAD_END, 0},
                         .blocks = number_blocks(g),
                         .parent = g->current ? g->current->number : BK_NO_WORLD,
                         .blame = bk_latest_blame(&s->run)};
    for (uint32_t i = 0; i < s->cells.count; i++) {
        const bk_cell *cell = &s->cells.items[i];
        bk_quantity *quantity = &s->quantities->all.items[cell->quantity];
        quantity->spread +=
            (double)(cell->form == BK_CELL_WAIT ? quantity->seen.high : cell->high) - cell->low;
    }
    BK_APPEND(g->region, g->pending[next]) =
        (bk_pending_world){number, bk_keep_summary(g->levels[next], s)};
    return number;
}

static uint32_t number_label(bk_summary_graph *g) {
    const bk_summarizer *s = g->summarizer;
    uint32_t fates = s->code->has_must_end ? s->runner->before.count : 0;
    g->scratch.count = 0;
    BK_APPEND(g->region, g->scratch) = fates;
    for (uint32_t i = 0; i < fates; i++) BK_APPEND(g->region, g->scratch) = s->runner->fates[i];
    for (uint32_t i = 0; i < s->changes.count; i++) {
        BK_APPEND(g->region, g->scratch) = s->changes.items[i].counter;
        BK_APPEND(g->region, g->scratch) = s->changes.items[i].blame;
        BK_APPEND(g->region, g->scratch) = s->changes.items[i].ways;
    }
    return bk_number_words(&g->labels, g->scratch.items, g->scratch.count);
}

/* Where a run that faulted leads. */
static uint32_t note_fault(bk_summary_graph *g) {
    const bk_summarizer *s = g->summarizer;
    const bk_fault_record *fault = &s->machine->world->fault;
    /* The slice's budget is lower than a game's, which may go on from here. */
    if (fault->kind == BK_FAULT_BUDGET) {
        give_up(g, BK_OBSTACLE_LONG_LOOP, fault->pc);
        return BK_VERTEX_DEAD_END;
    }
    /* A FAULT of this kind ends a `match` that has every case. */
    if (fault->kind == BK_FAULT_CORRUPT && bk_op_at(s->code, fault->pc) == BK_OP_FAULT)
        return BK_VERTEX_INFEASIBLE;
    bk_obligation *broken = bk_obligation_broken_by(g->obligations, fault);
    if (!broken) give_up(g, BK_OBSTACLE_UNSUPPORTED, fault->pc);
    if (broken && broken->status == BK_OBLIGATION_PROVED) return BK_VERTEX_INFEASIBLE;
    add_setback(g, (bk_setback){broken, .pc = fault->pc, .blame = bk_latest_blame(&s->run)});
    return BK_VERTEX_DEAD_END;
}

static branch end_of_run(bk_summary_graph *g) {
    const bk_summarizer *s = g->summarizer;
    branch end = {{BK_VERTEX_DEAD_END, 0}, true};
    switch (g->end) {
    case BK_SUMMARY_MOVED: {
        uint32_t world = add_world(g);
        g->worlds.items[world].is_save |= s->runner->restarted;
        if (!s->runner->restarted) end.edge = (bk_edge){bk_world_vertex(world), number_label(g)};
        break;
    }
    case BK_SUMMARY_WON: end.edge = (bk_edge){BK_VERTEX_WON, number_label(g)}; break;
    case BK_SUMMARY_ENDED:
        end.edge.to = bk_has_lost_with_saves(s->runner) ? BK_VERTEX_LOST : BK_VERTEX_ENDED;
        end.edge.label = number_label(g);
        break;
    case BK_SUMMARY_FAULTED: end.edge.to = note_fault(g); break;
    case BK_SUMMARY_VOID: g->may_break_assumption = true; break;
    case BK_SUMMARY_INFEASIBLE: end.edge.to = BK_VERTEX_INFEASIBLE; break;
    /* A frame must end whether or not the player makes a premise true. */
    case BK_SUMMARY_DENIED: end = (branch){{BK_VERTEX_DENIED, 0}, false}; break;
    case BK_SUMMARY_REPEATED:
        g->repeated_to[s->repeated_from] = true;
        g->repeated_at = s->machine->pc;
        g->repeat_blame = bk_join_blame(bk_latest_blame(&s->run), g->repeat_blame);
        end.can_end = false;
        break;
    case BK_SUMMARY_STOPPED: give_up(g, s->obstacle, s->stopped_at); break;
    }
    return end;
}

static void run_move(bk_summary_graph *g, int32_t condition) {
    const bk_summary *from = &g->current->summary;
    g->end = condition == NO_CONDITION ? bk_move_summary(g->summarizer, from)
                                       : bk_test_summary(g->summarizer, from, (uint32_t)condition);
    g->runs++;
    if (g->summarizer->work - g->work_before_current > MOST_WORK_OF_A_MOVE)
        give_up(g, BK_OBSTACLE_MANY_FORKS, 0);
}

static int compare_edges(const void *left, const void *right) {
    const bk_edge *a = left, *b = right;
    if (a->to != b->to) return a->to < b->to ? -1 : 1;
    return (a->label > b->label) - (a->label < b->label);
}

/* Sorts the edges from `first` on, and drops those that their owner would never need or is not
 * allowed. One is always left. */
static void tidy_edges(bk_summary_graph *g, uint32_t first, bool is_players) {
    bk_edge *edges = g->edges.items + first;
    uint32_t count = g->edges.count - first, kept = 0;
    bool denied = false;
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++) {
        bool useless = edges[i].to == BK_VERTEX_INFEASIBLE || edges[i].to == BK_VERTEX_DENIED ||
                       (is_players && edges[i].to == BK_VERTEX_DEAD_END);
        denied |= edges[i].to == BK_VERTEX_DENIED;
        if (!useless && (!kept || compare_edges(&edges[kept - 1], &edges[i]) != 0))
            edges[kept++] = edges[i];
    }
    if (!kept && denied) edges[0] = (bk_edge){BK_VERTEX_DENIED, 0};
    g->edges.count = first + (kept ? kept : 1);
}

static bk_edge add_fork(bk_summary_graph *g, const bk_fork *fork, uint32_t first) {
    tidy_edges(g, first, fork->is_players);
    bk_edge edge = g->edges.items[first];
    if (g->edges.count > first + 1) {
        bk_blame blame = fork->is_players ? 0 : fork->blame;
        g->scratch.count = 0;
        BK_APPEND(g->region, g->scratch) = fork->is_players;
        BK_APPEND(g->region, g->scratch) = g->worlds.items[g->current->number].blocks;
        BK_APPEND(g->region, g->scratch) = (uint32_t)blame;
        BK_APPEND(g->region, g->scratch) = (uint32_t)(blame >> 32);
        for (uint32_t i = first; i < g->edges.count; i++) {
            BK_APPEND(g->region, g->scratch) = g->edges.items[i].to;
            BK_APPEND(g->region, g->scratch) = g->edges.items[i].label;
        }
        edge.to = bk_fork_vertex(bk_number_words(&g->forks, g->scratch.items, g->scratch.count));
        edge.label = 0;
    }
    g->edges.count = first;
    return edge;
}

static bool note_loops(bk_summary_graph *g, uint32_t depth, bool can_end) {
    bk_obligation *budget = bk_limit_obligation(g->obligations, BK_HAZARD_BUDGET);
    if (g->repeated_to[depth] && !can_end && budget->status != BK_OBLIGATION_PROVED)
        add_setback(g, (bk_setback){budget, .pc = g->repeated_at, .blame = g->repeat_blame});
    g->repeated_to[depth] = false;
    return can_end;
}

static branch explore(bk_summary_graph *g, uint32_t depth);

/* Adds an edge for each side of the fork at `depth`, and of like forks straight after it. */
static bool explore_sides(bk_summary_graph *g, uint32_t depth) {
    bk_run *run = &g->summarizer->run;
    bk_fork fork = run->forks.items[depth];
    bool can_end = !fork.is_players;
    for (uint32_t side = 0; side < fork.count && !g->is_incomplete; side++) {
        if (side) {
            run->forks.count = depth + 1;
            run->forks.items[depth].taken = side;
            run_move(g, NO_CONDITION);
            if (run->forks_used <= depth) give_up(g, BK_OBSTACLE_UNSUPPORTED, 0);
            if (g->is_incomplete) break;
        }
        const bk_fork *next = run->forks_used > depth + 1 ? &run->forks.items[depth + 1] : NULL;
        bool side_can_end;
        if (next && next->is_players == fork.is_players &&
            (fork.is_players || next->blame == fork.blame)) {
            side_can_end = note_loops(g, depth + 1, explore_sides(g, depth + 1));
        } else {
            branch rest = explore(g, depth + 1);
            BK_APPEND(g->region, g->edges) = rest.edge;
            side_can_end = rest.can_end;
        }
        can_end = fork.is_players ? can_end || side_can_end : can_end && side_can_end;
    }
    return can_end;
}

/* The last run took the first side of each fork from `depth` on. */
static branch explore(bk_summary_graph *g, uint32_t depth) {
    const bk_run *run = &g->summarizer->run;
    branch found = {{BK_VERTEX_DEAD_END, 0}, true};
    if (run->forks_used == depth) {
        found = end_of_run(g);
    } else {
        bk_fork fork = run->forks.items[depth];
        uint32_t first = g->edges.count;
        found.can_end = explore_sides(g, depth);
        if (!g->is_incomplete) found.edge = add_fork(g, &fork, first);
    }
    note_loops(g, depth, found.can_end);
    return found;
}

static bool may_hold(bk_summary_graph *g, uint32_t condition) {
    bk_run *run = &g->summarizer->run;
    bool holds = false;
    run->forks.count = 0;
    do {
        run_move(g, (int32_t)condition);
        holds |= g->end != BK_SUMMARY_VOID && g->end != BK_SUMMARY_INFEASIBLE;
    } while (!g->is_incomplete && bk_turn_to_next_run(run));
    return holds;
}

static bool is_between_frames(const bk_summary *summary) {
    return !summary->next_actor && summary->world->phase.begun && !summary->world->phase.calls;
}

bool bk_grow_summary_graph(bk_summary_graph *g) {
    if (g->expanded_in_level == g->pending[g->level].count) {
        bk_region_rewind(g->levels[g->level]);
        g->pending[g->level].count = g->expanded_in_level = 0;
        g->level = !g->level;
    }
    if (g->is_incomplete || !g->pending[g->level].count) return false;
    g->current = &g->pending[g->level].items[g->expanded_in_level++];
    g->expanded++;
    g->work_before_current = g->summarizer->work;
    g->repeat_blame = 0;
    const bk_summary *summary = &g->current->summary;
    uint64_t conditions = 0;
    for (uint32_t i = 0; i < g->summarizer->code->program->winnable_count; i++)
        if (is_between_frames(summary) && may_hold(g, i))
            conditions |= (uint64_t)1 << (i < 63 ? i : 63);
    g->summarizer->run.forks.count = 0;
    run_move(g, NO_CONDITION);
    bk_edge move = explore(g, 0).edge;
    g->worlds.items[g->current->number].move = move;
    g->worlds.items[g->current->number].conditions = conditions;
    return !g->is_incomplete;
}

bk_summary_graph *bk_open_summary_graph(bk_region *region, bk_summarizer *summarizer,
                                        const bk_saved_world *root, bk_obligations *obligations) {
    bk_summary_graph *g = bk_take(region, 1, sizeof *g);
    *g = (bk_summary_graph){.region = region,
                            .summarizer = summarizer,
                            .obligations = obligations,
                            .levels = {bk_subregion(region), bk_subregion(region)}};
    g->keys.region = g->forks.region = g->block_lists.region = g->labels.region = region;
    for (uint32_t i = 0; i < summarizer->quantities->all.count; i++)
        summarizer->quantities->all.items[i].spread = 0;
    bk_number_words(&g->labels, (uint32_t[]){0}, 1);
    if (bk_summarize_world(summarizer, root) == BK_SUMMARY_MOVED)
        add_world(g);
    else
        give_up(g, summarizer->obstacle, summarizer->stopped_at);
    return g;
}
