/* All that joins the game to bosskit. */
#ifndef DUEL_BRAIN_H
#define DUEL_BRAIN_H

#include "game.h"

#include <bosskit/tools.h>

/* Tells the script what happened in the game's last step, runs a frame, and does as it says. */
bk_status think(bk_live *script, game *world);

#endif
