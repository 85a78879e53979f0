/* How deep code can run inside other code: in calls between actors, handlers, branches and defers.
 * If that has a bound, then no handler can be entered again either.
 */
#ifndef BK_CHECK_BOUNDS_NESTING_H
#define BK_CHECK_BOUNDS_NESTING_H

#include "check/bounds/live_code.h"

typedef struct bk_nesting {
    uint64_t levels, stack_words; /* or BK_UNBOUNDED */
    bool defer_starts;            /* a defer of a cancelled track may start an act */
} bk_nesting;

/** The deepest that any track, call by the host or defer can go. */
bk_nesting bk_bound_nesting(const bk_live_code *live);

#endif
