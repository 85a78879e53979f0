#include "check/focus/stays.h"

#include "check/game/game.h"

#include <string.h>

/* A node leaves out the words of the free slots. */
static uint32_t number_sketch(bk_sketch_graph *graph, bk_sketch *s) {
    bk_sketcher *k = graph->sketcher;
    bk_block_set inside = bk_blocks_in_sketch(k, s);
    uint32_t count = k->slots.items[0].first_word;
    s->words[BK_SKETCH_LEFT] = s->words[BK_SKETCH_RISEN] = s->words[BK_SKETCH_RESET] = 0;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        const int32_t *record = bk_slot_in(k, s, slot);
        uint32_t words = record[0] ? k->slot_words[k->slots.items[slot].type] : 1;
        memmove(s->words + count, record, words * sizeof *record);
        count += words;
    }
    uint32_t node = bk_number_words(&graph->nodes, (const uint32_t *)s->words, count);
    if (node == graph->inside.count) BK_APPEND(k->region, graph->inside) = inside;
    return node;
}

bk_sketch *bk_load_sketch(const bk_sketch_graph *graph, uint32_t node) {
    bk_sketcher *k = graph->sketcher;
    bk_begin_sketch_move(k);
    bk_sketch *s = bk_take_sketch(k);
    const uint32_t *words = graph->nodes.runs.items[node].words;
    *s = (bk_sketch){.top = k->world_words};
    memset(s->words, 0, k->world_words * sizeof *s->words);
    memcpy(s->words, words, k->slots.items[0].first_word * sizeof *words);
    words += k->slots.items[0].first_word;
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        uint32_t count = *words ? k->slot_words[k->slots.items[slot].type] : 1;
        memcpy(bk_slot_in(k, s, slot), words, count * sizeof *words);
        words += count;
    }
    return s;
}

bk_sketch_graph *bk_open_sketch_graph(bk_region *region, const bk_live_code *live,
                                      const bk_focus_plan *plan) {
    bk_sketch_graph *graph = bk_take(region, 1, sizeof *graph);
    graph->sketcher = bk_new_sketcher(region, live, plan);
    graph->nodes.region = region;
    if (graph->sketcher->has_failed) return graph;
    bk_sketch_moves starts = bk_list_sketch_moves(graph->sketcher, NULL);
    for (uint32_t i = 0; i < starts.count; i++) number_sketch(graph, starts.items[i].to);
    return graph;
}

/* A block that another track cancels has no turn in which to see its counters start over. */
static uint16_t counters_reset_by(const bk_sketcher *k, const bk_sketch *move) {
    uint32_t reset = (uint32_t)move->words[BK_SKETCH_RESET];
    for (uint32_t i = 0; i < k->counters.count; i++)
        reset |= ((uint32_t)move->words[BK_SKETCH_LEFT] >> k->counters.items[i].block & 1) << i;
    return (uint16_t)reset;
}

bool bk_grow_sketch_graph(bk_sketch_graph *graph) {
    bk_sketcher *k = graph->sketcher;
    if (k->has_failed || graph->expanded == graph->inside.count) return false;
    uint32_t from = graph->expanded++;
    bk_sketch_moves moves = bk_list_sketch_moves(k, bk_load_sketch(graph, from));
    for (uint32_t i = 0; i < moves.count && !k->has_failed; i++) {
        const bk_sketch_move *move = &moves.items[i];
        const bk_stretch *stretch = move->stretch && !move->stretch->by_host ? move->stretch : NULL;
        bk_sketch_edge edge = {.from = from,
                               .left = (uint16_t)move->to->words[BK_SKETCH_LEFT],
                               .risen = (uint16_t)move->to->words[BK_SKETCH_RISEN],
                               .reset = counters_reset_by(k, move->to),
                               .meddler = (uint16_t)(stretch ? stretch->type + 1 : 0),
                               .ends_frame = move->ends_frame,
                               .is_passing =
                                   stretch && k->plan->roles[stretch->type] == BK_FOLLOWED_NEAR};
        edge.to = number_sketch(graph, move->to);
        if (graph->inside.items[edge.to]) BK_APPEND(k->region, graph->edges) = edge;
    }
    return true;
}

bool bk_is_steady_on_entry(bk_sketch_graph *graph, uint32_t type, uint32_t word) {
    bk_sketcher *k = graph->sketcher;
    int32_t values[BK_MOST_WATCHED_BLOCKS] = {0};
    bk_block_set seen = 0;
    uint32_t slot = 0;
    while (k->slots.items[slot].type != type) slot++;
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const bk_sketch_edge *edge = &graph->edges.items[i];
        bk_block_set entered = graph->inside.items[edge->to] & ~graph->inside.items[edge->from];
        if (!entered) continue;
        int32_t value =
            bk_slot_in(k, bk_load_sketch(graph, edge->to), slot)[k->field_words[type][word]];
        for (uint32_t block = 0; block < k->plan->blocks.count; block++) {
            if (!(entered >> block & 1)) continue;
            if (!bk_is_plain_word(value) || (seen >> block & 1 && values[block] != value))
                return false;
            values[block] = value;
        }
        seen |= entered;
    }
    return true;
}

typedef BK_LIST(const bk_sketch_edge *) edge_list;

static const uint32_t *find_components(bk_region *region, uint32_t nodes, edge_list edges) {
    bk_game graph = {.count = nodes};
    BK_TAKE(region, graph.first, (size_t)nodes + 1);
    BK_TAKE(region, graph.edges, edges.count);
    for (uint32_t i = 0; i < edges.count; i++) graph.first[edges.items[i]->from]++;
    for (uint32_t node = 0; node < nodes; node++) graph.first[node + 1] += graph.first[node];
    for (uint32_t i = 0; i < edges.count; i++)
        graph.edges[--graph.first[edges.items[i]->from]].to = edges.items[i]->to;
    return bk_number_components(region, &graph);
}

/* An endless stay ends up in one component, where it cannot go on raising a counter that nothing
 * resets. Returns whether that, or being between components, ruled out any edge. */
static bool sift(bk_region *region, uint32_t nodes, edge_list *edges) {
    bk_region *scratch = bk_subregion(region);
    const uint32_t *component = find_components(scratch, nodes, *edges);
    uint16_t *reset = bk_take(scratch, nodes, sizeof *reset);
    uint32_t kept = 0, count = edges->count;
    for (uint32_t i = 0; i < count; i++)
        if (component[edges->items[i]->from] == component[edges->items[i]->to])
            reset[component[edges->items[i]->from]] |= edges->items[i]->reset;
    for (uint32_t i = 0; i < count; i++) {
        const bk_sketch_edge *edge = edges->items[i];
        if (component[edge->from] == component[edge->to] &&
            !(edge->risen & ~reset[component[edge->from]]))
            edges->items[kept++] = edge;
    }
    edges->count = kept;
    bk_region_close(scratch);
    return kept < count;
}

bool bk_may_stay(bk_region *region, const bk_sketch_graph *graph, uint32_t block,
                 bk_type_set *meddlers) {
    bk_region *scratch = bk_subregion(region);
    edge_list edges = {0};
    bool stays = false;
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const bk_sketch_edge *edge = &graph->edges.items[i];
        bk_block_set inside = graph->inside.items[edge->from] & graph->inside.items[edge->to];
        if ((inside & ~(bk_block_set)edge->left) >> block & 1 && !edge->is_passing)
            BK_APPEND(scratch, edges) = edge;
    }
    while (sift(scratch, graph->inside.count, &edges)) continue;
    for (uint32_t i = 0; i < edges.count; i++) {
        stays |= edges.items[i]->ends_frame;
        if (edges.items[i]->meddler) *meddlers |= bk_type_bit(edges.items[i]->meddler - 1U);
    }
    bk_region_close(scratch);
    return stays;
}
