#ifndef DUEL_PAINT_H
#define DUEL_PAINT_H

#include "game.h"

#include <SDL.h>

void paint_game(SDL_Renderer *screen, const game *world);

#endif
