/* src/compiler/optimise adds optimised code to a finished image: see runtime/optimised.h for what
 * that is. It works a function at a time, in these steps:
 *
 *   translate.c   copies the function into a routine, with small functions inlined
 *   propagate.c   reads a copy's source in place of the copy, and follows jumps whose way is known
 *   liveness.c    finds the words of the frame that may yet be read, and drops other writes
 *   fuse.c        joins instructions that often come together
 *   batches.c     makes programs that run a stretch of it for many bullets or actors at once
 *   optimise.c    runs those, and lays out the result
 *   strip.c       leaves out of an image what a shipped game never runs
 *
 * Only the temporary words of frames are touched. Every other read and write, each fault and each
 * unit of the budget stays, in its order.
 */
#ifndef BK_COMPILER_OPTIMISE_OPTIMISE_H
#define BK_COMPILER_OPTIMISE_OPTIMISE_H

#include "compiler/program.h"

/** Gives a compiled program's image its optimised code. Its pcs, and all else that the program says
 * of it, still hold. False if memory ran out, which leaves the program as it was. */
bool bk_optimise(bk_program *program);

/** An optimised image of a compiled program, with no looks, bots, stand-ins or source positions.
 * Its ids are the program's, but its pcs are its own. It lives as long as the program does. NULL if
 * memory ran out. */
const bk_image *bk_strip(bk_program *program);

#endif
