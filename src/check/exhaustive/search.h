/* exhaustive/ visits every world that a model can reach, and keeps the moves between them as a
 * graph. Only this can prove a fight sound. Start at bk_run_search in search.c, which builds the
 * graph from the worlds in queue.h; dead_ends.c then looks in it for worlds with no way to a goal.
 *
 * To expand a world is to make every move from it. A world is open while some of its moves have not
 * been made.
 */
#ifndef BK_CHECK_EXHAUSTIVE_SEARCH_H
#define BK_CHECK_EXHAUSTIVE_SEARCH_H

#include "check/step/finding.h"
#include "check/support/budget.h"
#include "check/support/graph.h"

/* The nodes of its graph that are not worlds, and then the first that is. */
enum { BK_NODE_WON, BK_NODE_ENDED, BK_NODE_ROOT };

typedef enum bk_search_status {
    BK_SEARCH_PAUSED,
    BK_SEARCH_DONE,
    BK_SEARCH_FOUND, /* a move that faults or hangs */
    BK_SEARCH_FULL   /* of memory */
} bk_search_status;

typedef struct bk_search {
    const bk_model *model;
    const bk_saved_world *root;
    bk_state_set seen;
    bk_graph graph; /* a world that has not been expanded has no edges */
    bk_search_status status;
    uint64_t states, expanded;
    bool partial;        /* some world had moves that were not made */
    bool left_model;     /* it came to code that its model rules out */
    bk_id sampled_input; /* an input or message that is the reason, if one is */
    uint32_t faulty;     /* for BK_SEARCH_FOUND: the world */
    struct bk_search_state *state;
} bk_search;

/** It is freed with the region. */
bk_search *bk_open_search(bk_region *region, const bk_model *model, const bk_saved_world *root,
                          bk_budget *budget);

/** Goes on for about that long, or until the budget is spent. */
bk_search_status bk_run_search(bk_search *search, double seconds);

/** Decides what the graph so far shows: true if there is something to report. */
bool bk_find_dead_end(bk_region *region, const bk_search *search, bk_finding *finding);

/* A world's edges are laid out as graph.h says. The spare bits of the first word hold these flags
 * and its number of active blocks. After the targets comes a byte for each edge and active block,
 * with that block's fate. */
enum {
    BK_WORLD_IS_OPEN = 1 << BK_DEGREE_BITS, /* it has other moves too */
    BK_WORLD_MUST_BE_WINNABLE = BK_WORLD_IS_OPEN << 1,
    BK_ACTIVE_BLOCKS_SHIFT = BK_DEGREE_BITS + 2
};

static inline bool bk_is_open(const uint32_t *edges) {
    return !edges || edges[0] & BK_WORLD_IS_OPEN;
}

static inline uint32_t bk_active_blocks_at(const uint32_t *edges) {
    return edges ? edges[0] >> BK_ACTIVE_BLOCKS_SHIFT : 0;
}

static inline const uint8_t *bk_fates_along(const uint32_t *edges, uint32_t edge) {
    return (const uint8_t *)(edges + 1 + bk_degree(edges)) + edge * bk_active_blocks_at(edges);
}

#endif
