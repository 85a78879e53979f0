/* The most that one frame can take of its budget, or of the room for events.
 *
 * In a frame each track wakes once by the clock, and runs to its next wait. It runs again only if
 * some code starts an act on it or sends what it awaits, and that is charged to such code.
 */
#ifndef BK_CHECK_BOUNDS_FRAME_COSTS_H
#define BK_CHECK_BOUNDS_FRAME_COSTS_H

#include "check/bounds/live_code.h"

typedef struct bk_frame_cost {
    uint64_t most; /* or BK_UNBOUNDED */
    uint32_t loop; /* an instruction of the loop that adds most to it; or 0 */
} bk_frame_cost;

typedef struct bk_frame_costs {
    bk_frame_cost budget, event_words;
    uint64_t event_words_for_bots; /* the most that are queued while a bot runs */
} bk_frame_costs;

/** Bounds that hold for every frame, with the start of the fight and the host's calls before it. */
bk_frame_costs bk_bound_frame_costs(const bk_live_code *live);

#endif
