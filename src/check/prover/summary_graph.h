/* Every summary that can be reached from one world, and the forks between them.
 *
 * A *vertex* is a summary, a fork (or several in a row with one owner), or one of the ends below.
 */
#ifndef BK_CHECK_PROVER_SUMMARY_GRAPH_H
#define BK_CHECK_PROVER_SUMMARY_GRAPH_H

#include "check/game/game.h"
#include "check/obligations/obligations.h"
#include "check/summary/summarizer.h"

enum {
    BK_VERTEX_WON,
    BK_VERTEX_ENDED,      /* in any other way but the next */
    BK_VERTEX_LOST,       /* as for bk_has_lost_with_saves */
    BK_VERTEX_DEAD_END,   /* a fault, a broken `assume` or a restart: it helps nobody out */
    BK_VERTEX_INFEASIBLE, /* no real world comes here */
    BK_VERTEX_DENIED,     /* the player's premise came out false; no edge of the graph leads here */
    BK_END_COUNT
};

#define BK_NO_WORLD UINT32_MAX

/* The words of a fork, in the table that numbers them. Its edges follow. */
enum { BK_FORK_OWNER, BK_FORK_BLOCKS, BK_FORK_BLAME, BK_FORK_EDGES = BK_FORK_BLAME + 2 };

typedef struct bk_graph_world {
    bk_edge move;    /* to its first fork, or straight to what follows */
    uint32_t blocks; /* numbers the list of its active blocks' spans */
    uint32_t parent; /* from which it was first reached, or BK_NO_WORLD */
    bool is_save;    /* some restart leads to it */
    bk_blame blame;  /* of the adversary's forks on the way from there */
    uint64_t
        conditions; /* the `winnable while`s that may hold in it; from 63 on they share a bit */
} bk_graph_world;

/** A run that faulted, went round for ever or was stopped. */
typedef struct bk_setback {
    bk_obligation *obligation; /* that it breaks; NULL if it leaves the graph incomplete */
    bk_obstacle obstacle;
    uint32_t pc, world;
    bk_blame blame;
} bk_setback;

typedef struct bk_pending_world {
    uint32_t number;
    bk_summary summary;
} bk_pending_world;

typedef BK_LIST(bk_pending_world) bk_pending_worlds;

typedef struct bk_summary_graph {
    bk_region *region;
    bk_summarizer *summarizer;
    bk_obligations *obligations;
    bk_word_table keys, forks, block_lists;
    /* A label is the number of fates, the fate of each of the source's active blocks, and then a
     * bk_change for each counter. Label 0 is empty. */
    bk_word_table labels;
    BK_LIST(bk_graph_world) worlds; /* the root is the first */
    BK_LIST(bk_setback) setbacks;   /* the first for each obligation */
    bool is_incomplete;             /* some run was stopped; the last setback says why */
    bool may_break_assumption;
    uint64_t runs;
    uint32_t expanded; /* how many of the worlds have their moves */

    /* For summary_graph.c. The worlds are expanded level by level, and each level has a region. */
    bk_region *levels[2];
    bk_pending_worlds pending[2];
    uint32_t level, expanded_in_level;
    const bk_pending_world *current;
    uint64_t work_before_current;
    bk_summary_end end; /* of the last run */
    bk_numbers scratch;
    BK_LIST(bk_edge) edges;              /* of the forks that are being explored */
    bool repeated_to[BK_MOST_FORKS + 1]; /* by depth: a loop has come back to there */
    uint32_t repeated_at;                /* the pc at which the last did */
    bk_blame repeat_blame;
} bk_summary_graph;

static inline uint32_t bk_world_vertex(uint32_t world) {
    return BK_END_COUNT + 2 * world;
}

static inline uint32_t bk_fork_vertex(uint32_t fork) {
    return BK_END_COUNT + 2 * fork + 1;
}

/** A graph of just the root. Faults that the obligations already rule out count as infeasible. */
bk_summary_graph *bk_open_summary_graph(bk_region *region, bk_summarizer *summarizer,
                                        const bk_saved_world *root, bk_obligations *obligations);

/** Adds the moves from one more world. False if there is none left, or the graph is incomplete. */
bool bk_grow_summary_graph(bk_summary_graph *graph);

#endif
