/* Questions about a directed graph whose nodes are numbers. */
#ifndef BK_CHECK_SUPPORT_GRAPH_H
#define BK_CHECK_SUPPORT_GRAPH_H

#include "check/support/region.h"

enum { BK_DEGREE_BITS = 21 };

/** How many edges a node has. The bits above are free for other uses. */
static inline uint32_t bk_degree(const uint32_t *edges) {
    return edges ? edges[0] & ((1U << BK_DEGREE_BITS) - 1) : 0;
}

typedef struct bk_graph {
    uint32_t count;
    /* By node: its degree, then the targets of its edges. NULL if it has none. */
    const uint32_t **edges;
    const struct bk_budget *budget; /* if not NULL, its jobs share the work on a large graph */
} bk_graph;

/* A set of nodes is an array with a flag for each. */

/** Adds to a set every node from which one of its nodes can be reached. */
void bk_graph_spread(bk_region *region, const bk_graph *graph, bool *set);

/** Keeps only the nodes from which a walk can stay inside the set for ever. */
void bk_graph_keep_lasting(bk_region *region, const bk_graph *graph, bool *set);

/** Keeps only the nodes from which a walk can stay inside the set for ever, and keep coming to
 * nodes that are `wanted`. */
void bk_graph_keep_recurring(bk_region *region, const bk_graph *graph, bool *set,
                             const bool *wanted);

/** Where a walk from `from` that stays inside `set` ends up: a group of nodes that all lead to each
 * other, with no edge to the rest of the set. `set` must come from bk_graph_keep_lasting. */
bool *bk_graph_sink(bk_region *region, const bk_graph *graph, const bool *set, uint32_t from);

/** Appends the nodes after `from` on a shortest path to a goal; earlier edges win ties. It stays
 * `within` a set, unless that is NULL. False if there is no such path. */
bool bk_graph_path(bk_region *region, const bk_graph *graph, uint32_t from, const bool *goals,
                   const bool *within, bk_numbers *path);

#endif
