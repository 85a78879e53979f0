/* Every move that can be made from one world. */
#ifndef BK_CHECK_STEP_MOVES_H
#define BK_CHECK_STEP_MOVES_H

#include "check/step/runner.h"

/** A recording of moves: for each, how many choices it has and then their values. */
typedef bk_numbers bk_tape;

/** Adds the move that a runner has just made. */
void bk_tape_move(bk_region *region, bk_tape *tape, const bk_runner *runner);

/** Gives a runner the choices of the move at a place on a tape. Returns the next move's place. */
uint32_t bk_load_move(bk_runner *runner, const bk_tape *tape, uint32_t place);

/** Changes a runner's choices to those of the move after its last; false if there is none. A choice
 * with too many options takes a few, spread evenly. */
bool bk_turn_odometer(bk_runner *runner);

typedef struct bk_moves bk_moves;

/** It drives the runner from now on. */
bk_moves *bk_new_moves(bk_runner *runner);

/** The world must last until its moves have all been made. */
void bk_begin_moves(bk_moves *moves, const bk_saved_world *from);

/** Makes the next move, and leaves its world and choices in the runner. False after the last. Runs
 * that come to the same state in the middle of a frame are followed only once. */
bool bk_next_move(bk_moves *moves, bk_move_result *result);

/** After the last move: whether there were others that it did not make. */
bool bk_moves_are_partial(const bk_moves *moves);

/** After the last move: whether some draws lead to a point from which no draws end the frame. If
 * so, they are the runner's choices. */
bool bk_moves_hang(bk_moves *moves);

/** Which `winnable while` condition, counted from 1, holds in a world for some inputs; or 0.
 * bk_moves_are_partial then also tells if there were inputs that it did not try. */
uint32_t bk_winnable_condition(bk_moves *moves, const bk_saved_world *world);

#endif
