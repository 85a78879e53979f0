/* How often each instruction of a loop can run.
 *
 * A *cycle* here is a largest set of instructions that all lead to each other. Some of them can run
 * only so often while control stays in it: a step of a counter that nothing moves back, the next
 * actor or bullet of a `for`, a `spawn` into a pool that nothing empties. Take those out, and what
 * is left can be entered only once more than that. Repeat on the cycles that remain.
 */
#ifndef BK_CHECK_BOUNDS_LOOPS_H
#define BK_CHECK_BOUNDS_LOOPS_H

#include "check/bounds/live_code.h"

/** Both arrays are by pc. */
typedef struct bk_loop_bounds {
    uint64_t *times;    /* how often it can run before control leaves its cycle; or BK_UNBOUNDED */
    uint32_t *leader;   /* one instruction of that cycle, the same for all; its own if in none */
    uint32_t *position; /* for loops.c */
} bk_loop_bounds;

/** Empty, in the live code's region, for bk_bound_loops to fill in. */
bk_loop_bounds bk_new_loop_bounds(const bk_live_code *live);

/** Fills in the bounds of some instructions, going only from one of them to another. `passes`, by
 * pc, marks those that are done with no sleep: with it the bounds are for one turn of a track, and
 * with NULL for any length of time. */
void bk_bound_loops(const bk_live_code *live, bk_numbers pcs, const bool *passes,
                    bk_loop_bounds *bounds);

#endif
