/* Tells whether a world shows anything that none before it has: new code run, a variable in a new
 * range of values, two actors at a new pair of waits, or a flag that changes, or a count that rests
 * at 1, while a track waits where it has not yet been seen to.
 */
#ifndef BK_CHECK_GUIDED_NOVELTY_H
#define BK_CHECK_GUIDED_NOVELTY_H

#include "check/step/runner.h"

typedef struct bk_novelty bk_novelty;

/** Makes the runner measure coverage. */
bk_novelty *bk_new_novelty(bk_runner *runner);

/** Call after each move; and after each load, with the answer ignored. */
bool bk_is_novel(bk_novelty *novelty, bool moved);

#endif
