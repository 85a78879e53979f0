/* A goal that is out of reach is no softlock in a fight that is merely about to be lost. This asks
 * whether play can go on, and so whether such a world is a defect. Only moves that the host may
 * make count here, since they are part of the evidence for a fault.
 */
#ifndef BK_CHECK_GUIDED_LASTING_H
#define BK_CHECK_GUIDED_LASTING_H

#include "check/guided/playouts.h"

/** bk_rules_out, with its work counted against a budget. */
bool bk_intervals_rule_out(bk_budget *budget, const bk_runner *runner, bk_goal goal,
                           uint32_t active_block);

typedef enum bk_lasting {
    BK_DOES_NOT_LAST, /* in any play that was tried */
    BK_LASTS_LONG,    /* for BK_LONG_PLAY frames */
    BK_LASTS_FOR_EVER /* a play came back to a world that it had been in */
} bk_lasting;

/** How long the host can keep the fight going, inside the block if the goal is its exit. It stops
 * looking once it has seen `enough`. */
bk_lasting bk_how_lasting(bk_playout_runner *playouts, const bk_saved_world *from, bk_goal goal,
                          uint32_t active_block, bk_lasting enough);

/** The `winnable while` that holds in the runner's world for some inputs, from 1; or 0. It tries
 * quiet inputs and a few others, always the same ones. */
uint32_t bk_sampled_condition(bk_runner *runner);

/** Whether some play from a world ends or goes on long, and breaks no `assume`. */
bool bk_is_on_a_run(bk_playout_runner *playouts, const bk_saved_world *from);

/** Whether it would be a defect if a finding's goal were out of reach from a world. Sets the
 * finding's `condition`. */
bool bk_would_matter(bk_playout_runner *playouts, const bk_saved_world *from, bk_finding *finding);

/** For a finding whose goal is known to be out of reach from a world: whether that is a defect. If
 * so it sets the kind and the evidence. `cannot_end` says that every ending is out of reach. */
bool bk_judge_lost_goal(bk_playout_runner *playouts, const bk_saved_world *from, bool cannot_end,
                        bk_finding *finding);

#endif
