/* Asks of one world of a large fight whether its goals can still be reached. A play that gets there
 * settles it, and the interval analysis may say no for certain. Failing both, the world is doubted;
 * or suspected, once a great many plays have missed the goal.
 */
#ifndef BK_CHECK_GUIDED_GOAL_PROBE_H
#define BK_CHECK_GUIDED_GOAL_PROBE_H

#include "check/guided/players.h"

typedef struct bk_goal_probe {
    bk_players players;
    int32_t *longest_stay; /* by span: the most frames after which a block has been left */
    bk_evidence weakest;   /* that its caller has a use for */
    bool opening_probed;
    uint32_t unfair_wins; /* by bots that do more than the host may */
} bk_goal_probe;

typedef enum bk_probe_result {
    BK_PROBE_REACHED, /* some play got to the goal */
    BK_PROBE_UNSURE,
    BK_PROBE_FOUND /* and all of the finding but its moves has been filled in */
} bk_probe_result;

/** About an active block that has lasted `age` frames. */
bk_probe_result bk_probe_block(bk_goal_probe *probe, const bk_saved_world *world,
                               uint32_t active_block, int32_t age, bk_finding *finding);

/** About `won`, or about any ending in a script that has no `won`. */
bk_probe_result bk_probe_fight(bk_goal_probe *probe, const bk_saved_world *world,
                               bk_finding *finding);

/** About the opening, while no play has won. It is asked once: when `hero` has failed, or with no
 * such bot, when the walks are `stale`. */
bk_probe_result bk_probe_opening(bk_goal_probe *probe, bool stale, bk_finding *finding);

#endif
