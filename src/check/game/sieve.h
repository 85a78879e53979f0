/* Where a play can really go on for ever. This is the Sieve of Srivastava and others, as Bonet and
 * Geffner give it in "Qualitative Numeric Planning" (JAIR 69, 2020).
 */
#ifndef BK_CHECK_GAME_SIEVE_H
#define BK_CHECK_GAME_SIEVE_H

#include "check/game/game.h"

/** A flag for each node that a possible endless play can visit for ever, if it stays off the nodes
 * that are `left_out`. Who owns a node makes no difference. NULL if there are none. */
bool *bk_find_endless(bk_region *region, const bk_game *game, const bool *left_out);

#endif
