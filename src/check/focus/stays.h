/* The graph of all the sketches of a plan, and whether a track can stay in a block for ever. */
#ifndef BK_CHECK_FOCUS_STAYS_H
#define BK_CHECK_FOCUS_STAYS_H

#include "check/focus/sketch.h"

typedef struct bk_sketch_edge {
    uint32_t from, to;
    uint16_t left, risen, reset; /* as in a sketch's header */
    uint16_t meddler;            /* the type whose stretch it is, plus 1; or 0 */
    bool ends_frame;
    bool is_passing; /* the actors that can do it in the background will all be done in the end */
} bk_sketch_edge;

typedef struct bk_sketch_graph {
    bk_sketcher *sketcher;
    bk_word_table nodes;
    bk_numbers inside;             /* by node: a bk_block_set */
    BK_LIST(bk_sketch_edge) edges; /* only those that lead into a block or stay in one */
    uint32_t expanded;
} bk_sketch_graph;

/** A graph of just the sketches that the fight can start with. */
bk_sketch_graph *bk_open_sketch_graph(bk_region *region, const bk_live_code *live,
                                      const bk_focus_plan *plan);

/** The sketch of a node, which lasts until the graph is next used. */
bk_sketch *bk_load_sketch(const bk_sketch_graph *graph, uint32_t node);

/** Expands one more node. False if none is left, or the sketcher has failed. */
bool bk_grow_sketch_graph(bk_sketch_graph *graph);

/** Whether, for each block, a word of the one actor of a type has had the same value at every entry
 * so far. */
bool bk_is_steady_on_entry(bk_sketch_graph *graph, uint32_t type, uint32_t word);

/** For a graph that is complete: whether a track may stay in a block for ever. If so, `*meddlers`
 * gets the types in the background that change anything meanwhile. */
bool bk_may_stay(bk_region *region, const bk_sketch_graph *graph, uint32_t block,
                 bk_type_set *meddlers);

#endif
