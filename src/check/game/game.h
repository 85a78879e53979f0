/* A game on a graph, between the player and an adversary. This folder knows nothing of scripts.
 *
 * Whoever owns a node picks the edge that leaves it. An edge says which counters it certainly
 * lowers, and which it may raise. Counters are bounded, so an endless play is *impossible* if it
 * lowers some counter for ever and raises it only finitely often. The player wins by reaching the
 * goal, or by making the play impossible.
 *
 * Start at winning.h, which finds where the player wins, and sieve.h, which finds where a play can
 * really go on for ever.
 */
#ifndef BK_CHECK_GAME_GAME_H
#define BK_CHECK_GAME_GAME_H

#include "check/support/region.h"

/* Targets of edges that end the play. A node with no edges is lost too. */
#define BK_TO_GOAL UINT32_MAX
#define BK_TO_DEAD_END (UINT32_MAX - 1)

/** A bit for each counter. One that counts up is a counter of the distance that it has left. */
typedef struct bk_progress {
    uint64_t lowers, raises;
} bk_progress;

typedef struct bk_edge {
    uint32_t to;
    uint32_t label; /* indexes the game's `progress` */
} bk_edge;

typedef struct bk_game {
    uint32_t count;
    uint32_t *first; /* by node, and one more: where its edges begin */
    bk_edge *edges;
    bool *is_players; /* by node */
    const bk_progress *progress;
} bk_game;

/** Runs the statement after it with `edge` pointing at each edge that leaves a node. */
#define BK_EACH_EDGE(game, node, edge)                                                             \
    for (const bk_edge *(edge) = (game)->edges + (game)->first[node],                              \
                       *end_ = (game)->edges + (game)->first[(node) + 1];                          \
         (edge) < end_; (edge)++)

static inline bool bk_ends_play(uint32_t to) {
    return to >= BK_TO_DEAD_END;
}

/** Edges that a part of a game leaves out. Each is a set of counters. */
typedef struct bk_edge_filter {
    uint64_t raising_loses; /* an edge that may raise one of these is a dead end */
    uint64_t lowering_wins; /* else, one that lowers one of these leads to the goal */
} bk_edge_filter;

/** The game on some of a game's nodes, which it numbers in the order given. `outside` says, for
 * every node, whether an edge to it is BK_TO_GOAL or BK_TO_DEAD_END; the entries of `nodes` are
 * used as scratch, and are left as BK_TO_DEAD_END. */
bk_game bk_part_of_game(bk_region *region, const bk_game *game, const uint32_t *nodes,
                        uint32_t count, uint32_t *outside, bk_edge_filter filter);

/** All that the edges between a game's nodes do, together. */
bk_progress bk_all_progress(const bk_game *game);

/** The same nodes, with each edge between two of them turned round. */
bk_game bk_reverse_game(bk_region *region, const bk_game *game);

/** Marks each node with a path to a marked one, through none that is `barred` (may be NULL). */
void bk_spread_back(bk_region *region, const bk_game *game, bool *marked, const bool *barred);

/** Strongly connected components. Each comes after all those that it leads to. */
typedef struct bk_components {
    uint32_t *nodes;
    bk_numbers ends; /* of each component, in `nodes` */
} bk_components;

/** The components among the nodes that are not `left_out`. */
bk_components bk_find_components(bk_region *region, const bk_game *game, const bool *left_out);

/** By node: the number of its component, which is less than the number of nodes. Only the game's
 * `count`, `first` and `edges` are read, so any graph will do. */
uint32_t *bk_number_components(bk_region *region, const bk_game *game);

/** Whether a component, given as its nodes, has a cycle. */
bool bk_has_cycle(const bk_game *game, const uint32_t *nodes, uint32_t count);

#endif
