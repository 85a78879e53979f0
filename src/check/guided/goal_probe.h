/* Asks of one world of a large fight whether its goals can still be reached. The interval analysis
 * may say no for certain; failing that, many playouts that all miss the goal make it a suspicion.
 */
#ifndef BK_CHECK_GUIDED_GOAL_PROBE_H
#define BK_CHECK_GUIDED_GOAL_PROBE_H

#include "check/guided/playouts.h"

/** How one way of playing has done from the start of the fight. */
typedef struct bk_win_record {
    uint32_t tries, wins;
    int32_t longest_win;
} bk_win_record;

typedef struct bk_goal_probe {
    bk_region *region;
    bk_playout_runner playouts;
    const bk_saved_world *opening; /* the fight just after it began */
    bk_win_record *records;        /* of the host, and then of each guide */
    int32_t *longest_stay;         /* by span: the most frames after which a block has been left */
    bool has_won;                  /* in any walk or playout */
    bool start_probed;
    bool from_start; /* the last finding is about the opening, not the world in question */
} bk_goal_probe;

/* Each fills in all of a finding but its moves, if it returns true. */

/** About an active block that has lasted `age` frames. */
bool bk_probe_block(bk_goal_probe *probe, const bk_saved_world *world, uint32_t active_block,
                    int32_t age, bk_finding *finding);

/** About `won`, or about any ending in a script that has no `won`. */
bool bk_probe_fight(bk_goal_probe *probe, const bk_saved_world *world, bk_finding *finding);

/** The `winnable while` that holds in the runner's world with quiet inputs, from 1; or 0. */
uint32_t bk_quiet_condition(bk_runner *runner);

#endif
