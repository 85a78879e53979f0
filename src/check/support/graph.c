#include "check/support/graph.h"

#include "check/support/sharing.h"

#include <assert.h>
#include <stdatomic.h>

enum { MAX_SWEEPS = 24 };

/* The edges between the nodes of a set, turned round. */
typedef struct reversed {
    uint32_t *first; /* by node, and one more */
    uint32_t *sources;
} reversed;

static uint32_t degree(const bk_graph *graph, uint32_t node) {
    return bk_degree(graph->edges[node]);
}

static uint32_t target(const bk_graph *graph, uint32_t node, uint32_t edge) {
    assert(edge < degree(graph, node) && graph->edges[node][1 + edge] < graph->count);
    return graph->edges[node][1 + edge];
}

/* Reverses the edges of the nodes whose flag is `wanted`. */
static reversed reverse(bk_region *region, const bk_graph *graph, const bool *set, bool wanted) {
    reversed result;
    BK_TAKE(region, result.first, (size_t)graph->count + 1);
    for (uint32_t node = 0; node < graph->count; node++) {
        if (set[node] != wanted) continue;
        for (uint32_t i = 0; i < degree(graph, node); i++) result.first[target(graph, node, i)]++;
    }
    for (uint32_t node = 0; node < graph->count; node++)
        result.first[node + 1] += result.first[node];
    BK_TAKE(region, result.sources, result.first[graph->count]);
    for (uint32_t node = 0; node < graph->count; node++) {
        if (set[node] != wanted) continue;
        for (uint32_t i = 0; i < degree(graph, node); i++)
            result.sources[--result.first[target(graph, node, i)]] = node;
    }
    return result;
}

/* A pass that looks again at each node whose flag is `doubted`, and sets the flag if the node has
 * an edge into the set. Flags only ever change one way, so jobs need not see each other's latest.
 */
typedef struct sweeper {
    const bk_graph *graph;
    atomic_bool *set;
    bool doubted;
    atomic_bool any_changed, any_left;
} sweeper;

static bool flag_at(const atomic_bool *set, uint32_t node) {
    return atomic_load_explicit(&set[node], memory_order_relaxed);
}

static void sweep_stretch(void *context, uint32_t first, uint32_t end) {
    sweeper *s = context;
    const bk_graph graph = *s->graph;
    atomic_bool *const set = s->set;
    const bool doubted = s->doubted;
    bool changed = false, left = false;
    for (uint32_t node = end; node-- > first;) {
        if (flag_at(set, node) != doubted) continue;
        uint32_t count = degree(&graph, node), i = 0;
        while (i < count && !flag_at(set, target(&graph, node, i))) i++;
        bool changes = (i < count) != doubted;
        if (changes) atomic_store_explicit(&set[node], !doubted, memory_order_relaxed);
        changed |= changes;
        left |= count && !changes;
    }
    if (changed) s->any_changed = true;
    if (left) s->any_left = true;
}

/* Nodes are numbered roughly as they were found, so a few passes from the last settle most graphs.
 * False if they have not. */
static bool settle_by_sweeps(const bk_graph *graph, atomic_bool *set, bool doubted) {
    _Static_assert(sizeof(atomic_bool) == sizeof(bool), "the flags are shared where they are");
    for (int pass = 0; pass < MAX_SWEEPS; pass++) {
        sweeper s = {graph, set, doubted, false, false};
        bk_share_stretches(graph->budget, graph->count, sweep_stretch, &s);
        if (!s.any_changed || !s.any_left) return true;
    }
    return false;
}

void bk_graph_spread(bk_region *region, const bk_graph *graph, bool *set) {
    if (settle_by_sweeps(graph, (atomic_bool *)set, false)) return;
    bk_region *scratch = bk_subregion(region);
    reversed back = reverse(scratch, graph, set, false);
    uint32_t *pending, count = 0;
    BK_TAKE(scratch, pending, graph->count);
    for (uint32_t node = 0; node < graph->count; node++)
        if (set[node] && back.first[node] != back.first[node + 1]) pending[count++] = node;
    while (count) {
        uint32_t node = pending[--count];
        for (uint32_t i = back.first[node]; i < back.first[node + 1]; i++) {
            if (set[back.sources[i]]) continue;
            set[back.sources[i]] = true;
            pending[count++] = back.sources[i];
        }
    }
    bk_region_close(scratch);
}

void bk_graph_keep_lasting(bk_region *region, const bk_graph *graph, bool *set) {
    if (settle_by_sweeps(graph, (atomic_bool *)set, true)) return;
    for (uint32_t node = 0; node < graph->count; node++) set[node] &= degree(graph, node) > 0;
    bk_region *scratch = bk_subregion(region);
    reversed back = reverse(scratch, graph, set, true);
    uint32_t *ways_on, *pending, count = 0;
    BK_TAKE(scratch, ways_on, graph->count);
    BK_TAKE(scratch, pending, graph->count);
    for (uint32_t node = 0; node < graph->count; node++) {
        if (set[node])
            ways_on[node] = degree(graph, node);
        else
            pending[count++] = node;
    }
    while (count) {
        uint32_t node = pending[--count];
        for (uint32_t i = back.first[node]; i < back.first[node + 1]; i++) {
            if (--ways_on[back.sources[i]]) continue;
            set[back.sources[i]] = false;
            pending[count++] = back.sources[i];
        }
    }
    bk_region_close(scratch);
}

void bk_graph_keep_recurring(bk_region *region, const bk_graph *graph, bool *set,
                             const bool *wanted) {
    bk_region *scratch = bk_subregion(region);
    bk_graph inside = {.count = graph->count, .budget = graph->budget};
    bool *arrives;
    BK_TAKE(scratch, inside.edges, graph->count);
    BK_TAKE(scratch, arrives, graph->count);
    for (bool dropped = true; dropped;) {
        bk_graph_keep_lasting(scratch, graph, set);
        for (uint32_t node = 0; node < graph->count; node++) {
            inside.edges[node] = set[node] ? graph->edges[node] : NULL;
            arrives[node] = set[node] && wanted[node];
        }
        bk_graph_spread(scratch, &inside, arrives);
        dropped = false;
        for (uint32_t node = 0; node < graph->count; node++) {
            dropped |= set[node] != arrives[node];
            set[node] = arrives[node];
        }
    }
    bk_region_close(scratch);
}

/* The first component that Tarjan's algorithm completes has no edge to another. */
bool *bk_graph_sink(bk_region *region, const bk_graph *graph, const bool *set, uint32_t from) {
    assert(from < graph->count && set[from]);
    typedef struct visit {
        uint32_t node, edge, lowest;
    } visit;
    bool *sink;
    BK_TAKE(region, sink, graph->count);
    bk_region *scratch = bk_subregion(region);
    BK_LIST(visit) stack = {0};
    uint32_t *order, visited = 1;
    BK_TAKE(scratch, order, graph->count);
    order[from] = visited;
    visit top = {from, 0, visited};
    for (;;) {
        if (top.edge < degree(graph, top.node)) {
            uint32_t next = target(graph, top.node, top.edge++);
            if (!set[next]) continue;
            if (!order[next]) {
                BK_APPEND(scratch, stack) = top;
                order[next] = ++visited;
                top = (visit){next, 0, visited};
            }
            if (order[next] < top.lowest) top.lowest = order[next];
            continue;
        }
        if (top.lowest == order[top.node] || !stack.count) break;
        uint32_t lowest = top.lowest;
        top = stack.items[--stack.count];
        if (lowest < top.lowest) top.lowest = lowest;
    }
    for (uint32_t node = 0; node < graph->count; node++) sink[node] = order[node] >= top.lowest;
    bk_region_close(scratch);
    return sink;
}

static void append_path(bk_region *region, const uint32_t *parents, uint32_t from, uint32_t to,
                        bk_numbers *path) {
    uint32_t length = 0;
    for (uint32_t node = to; node != from; node = parents[node] - 1) length++;
    BK_RESERVE(region, *path, (size_t)path->count + length);
    path->count += length;
    for (uint32_t node = to, at = path->count; node != from; node = parents[node] - 1)
        path->items[--at] = node;
}

bool bk_graph_path(bk_region *region, const bk_graph *graph, uint32_t from, const bool *goals,
                   const bool *within, bk_numbers *path) {
    bk_region *scratch = bk_subregion(region);
    uint32_t *parents, *queue, head = 0, tail = 0;
    BK_TAKE(scratch, parents, graph->count); /* plus 1 */
    BK_TAKE(scratch, queue, graph->count);
    assert(from < graph->count);
    parents[from] = from + 1;
    queue[tail++] = from;
    for (; head < tail && !goals[queue[head]]; head++) {
        for (uint32_t i = 0; i < degree(graph, queue[head]); i++) {
            uint32_t next = target(graph, queue[head], i);
            if (parents[next] || (within && !within[next])) continue;
            parents[next] = queue[head] + 1;
            queue[tail++] = next;
        }
    }
    if (head < tail) append_path(region, parents, from, queue[head], path);
    bk_region_close(scratch);
    return head < tail;
}
