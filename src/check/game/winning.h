/* Where the player wins a game, whatever the adversary does. */
#ifndef BK_CHECK_GAME_WINNING_H
#define BK_CHECK_GAME_WINNING_H

#include "check/game/game.h"

/** A flag for each node, set only if the player wins from it. `effort` is how many edges may be
 * looked at; once it runs out, flags may be missing. */
bool *bk_find_winning(bk_region *region, const bk_game *game, int64_t effort);

/** A flag for each node from which the adversary can force the play into a dead end. */
bool *bk_find_doomed(bk_region *region, const bk_game *game);

#endif
