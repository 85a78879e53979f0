/* exhaustive/ visits every world that a model can reach, and keeps the moves between them as a
 * graph. That settles a small fight either way. Start at bk_run_search in search.c, which builds
 * the graph from the worlds in queue.h; dead_ends.c then looks in it for worlds with no way to a
 * goal. In a large search, most moves are made by recipes (recipe.h), and not on the VM.
 *
 * To expand a world is to make every move from it. A world is open while some of its moves have not
 * been made.
 */
#ifndef BK_CHECK_EXHAUSTIVE_SEARCH_H
#define BK_CHECK_EXHAUSTIVE_SEARCH_H

#include "check/exhaustive/recipe_book.h"
#include "check/step/finding.h"
#include "check/support/budget.h"
#include "check/support/graph.h"

/* The nodes of its graph that are not worlds, and then the first that is. LOST is as for
 * bk_has_lost_with_saves, and ENDED is any other ending. */
enum { BK_NODE_WON, BK_NODE_ENDED, BK_NODE_LOST, BK_NODE_ROOT };

typedef enum bk_search_status {
    BK_SEARCH_PAUSED,
    BK_SEARCH_DONE,
    BK_SEARCH_FOUND, /* a move that faults or hangs */
    BK_SEARCH_FULL   /* of memory */
} bk_search_status;

/** A move that ends by starting again from the save. It is no edge, as it is never a way out. */
typedef struct bk_restart {
    uint32_t from, to;
} bk_restart;

typedef struct bk_search {
    const bk_model *model;
    const bk_saved_world *root;
    bk_recipe_use recipe_use; /* for tests to change, before it first runs */
    bk_state_set seen;
    bk_graph graph;               /* a world that has not been expanded has no edges */
    BK_LIST(bk_restart) restarts; /* all of them */
    bk_search_status status;
    uint64_t states, expanded;
    uint64_t by_recipe;    /* of those expanded */
    bool partial;          /* some world had moves that were not made */
    bool left_model;       /* it came to code that its model rules out */
    bool rerolls;          /* some frame lasts until a draw falls right */
    bk_id sampled_input;   /* an input or message that is the reason, if one is */
    uint32_t instant_call; /* as in bk_runner */
    uint32_t faulty;       /* for BK_SEARCH_FOUND: the world */
    struct bk_search_state *state;
} bk_search;

/** It is freed with the region. */
bk_search *bk_open_search(bk_region *region, const bk_model *model, const bk_saved_world *root,
                          bk_budget *budget);

/** Goes on for about that long, or until the budget is spent. */
bk_search_status bk_run_search(bk_search *search, double seconds);

/** Decides what the graph so far shows: true if there is something to report. */
bool bk_find_dead_end(bk_region *region, const bk_search *search, bk_finding *finding);

/* These ask more of a search that has visited every world and found no dead end. */

/** Whether some run breaks no `assume`. */
bool bk_has_a_run(bk_region *region, const bk_search *search);

/** Whether some run, from any start, reaches `won`. */
bool bk_has_a_win(const bk_search *search);

/** Finds the nearest world in which a track is in a must_end block, other than those that
 * `known` marks by span, and can get out only by being cancelled. That is no defect, so the finding
 * is just the way there. */
bool bk_find_shut_in(bk_region *region, const bk_search *search, const bool *known,
                     bk_finding *finding);

/* A world's edges are laid out as graph.h says. The spare bits of the first word hold these flags
 * and its number of active blocks. After the targets comes the span of each active block, and then
 * a byte for each edge and active block, with that block's fate. */
enum {
    BK_WORLD_IS_OPEN = 1 << BK_DEGREE_BITS, /* it has other moves too */
    BK_WORLD_MUST_BE_WINNABLE = BK_WORLD_IS_OPEN << 1,
    BK_WORLD_DELAYS = BK_WORLD_IS_OPEN << 2, /* see bk_phase */
    BK_ACTIVE_BLOCKS_SHIFT = BK_DEGREE_BITS + 3
};

static inline bool bk_is_open(const uint32_t *edges) {
    return !edges || edges[0] & BK_WORLD_IS_OPEN;
}

static inline uint32_t bk_active_blocks_at(const uint32_t *edges) {
    return edges ? edges[0] >> BK_ACTIVE_BLOCKS_SHIFT : 0;
}

static inline const uint32_t *bk_spans_at(const uint32_t *edges) {
    return edges + 1 + bk_degree(edges);
}

static inline const uint8_t *bk_fates_along(const uint32_t *edges, uint32_t edge) {
    uint32_t blocks = bk_active_blocks_at(edges);
    return (const uint8_t *)(bk_spans_at(edges) + blocks) + edge * blocks;
}

/** Whether it has visited every world, with every choice. */
static inline bool bk_has_seen_all(const bk_search *search) {
    return search->status == BK_SEARCH_DONE && !search->partial;
}

#endif
