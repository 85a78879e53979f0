/* One obligation about a goal, as a game on the summaries.
 *
 * A fight is stuck if it can go on for ever through worlds from which the goal is out of reach.
 * From a summary where the player wins the game, the goal is within reach of every real world. So
 * the obligation holds if no possible endless play stays outside those summaries.
 */
#ifndef BK_CHECK_PROVER_CONTEST_H
#define BK_CHECK_PROVER_CONTEST_H

#include "check/prover/summary_graph.h"

typedef struct bk_contest {
    const bk_summary_graph *graph;
    bk_game game;
    bk_blame *blames; /* by node */
    uint32_t *worlds; /* by node: the world that it is, or BK_NO_WORLD for a fork */
    bool *must_win;   /* by node, or NULL: where the player must win outright */
    bool forbids_endless_play;
    bool is_of_saves; /* it is from bk_contest_for_saves */
} bk_contest;

/** The game in which the player is after `won`, or else after any ending. Node 0 is the root, and
 * each world's node has its number. It asks for nothing until `must_win` or the flag is set. */
bk_contest bk_contest_for_ending(bk_region *region, const bk_summary_graph *graph, bool only_won);

/** The game in which the player, from each save that may lead to `lost`, must get to another ending
 * in that same run. False if there is no such save. */
bool bk_contest_for_saves(bk_region *region, const bk_summary_graph *graph, bk_contest *contest);

/** By world: from each real one that it stands for, some run breaks no `assume`. NULL if no move
 * breaks one. */
const bool *bk_find_worlds_on_runs(bk_region *region, const bk_summary_graph *graph);

/** The game inside one must_end block, in which the player is after leaving it. Unless `on_runs` is
 * NULL, that counts only if it leads to an ending or to one of those worlds. */
bk_contest bk_contest_for_block(bk_region *region, const bk_summary_graph *graph, uint32_t span,
                                const bool *on_runs);

/** For a block's contest: whether a track can be in it, with no way out even if both sides help,
 * while a long wait runs down. */
bool bk_may_freeze(bk_region *region, const bk_contest *contest);

typedef struct bk_contest_result {
    const bool *won;  /* by node; NULL if it held whoever won */
    const bool *lost; /* by node: those that break the obligation; NULL if it holds */
} bk_contest_result;

/** Solves a contest. `helpers`, by quantity, may be NULL. If not, the player is given the forks
 * that blame those quantities, which proves nothing, but shows whether they are what is in the way.
 */
bk_contest_result bk_play_contest(bk_region *region, const bk_contest *contest,
                                  const bool *helpers);

#endif
