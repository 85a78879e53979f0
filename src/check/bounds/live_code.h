/* A script's code, less the instructions and jumps that the intervals rule out.
 *
 * A *strand* is the code that one function or one branch runs. Here a CALL or a GROUP is a single
 * step of its own strand, and the strands that it runs are apart from it.
 */
#ifndef BK_CHECK_BOUNDS_LIVE_CODE_H
#define BK_CHECK_BOUNDS_LIVE_CODE_H

#include "check/intervals/reachability.h"

/** More than any limit. Sums and products of counts stop here. */
#define BK_UNBOUNDED ((uint64_t)1 << 40)

static inline uint64_t bk_bounded_sum(uint64_t a, uint64_t b) {
    return a + b < BK_UNBOUNDED ? a + b : BK_UNBOUNDED;
}

static inline uint64_t bk_bounded_product(uint64_t a, uint64_t b) {
    return a && b >= BK_UNBOUNDED / a ? BK_UNBOUNDED : a * b;
}

static inline uint64_t bk_larger_count(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/** An act that may run on a track. */
typedef struct bk_track_act {
    uint32_t track; /* indexes the image's tracks */
    uint32_t start; /* its first instruction */
} bk_track_act;

typedef struct bk_live_code {
    bk_region *region;
    const bk_model *model;
    const bk_code_facts *code;
    const bk_slice *slice;
    const bk_host_model *host;
    const bk_reachability *found;
    const bk_instruction_effects *effects; /* by pc */
    bool *runs;                            /* by pc */
    bk_numbers pcs;                        /* of those that run, the last first */
    bk_numbers *inner; /* by pc: the starts of the strands that it may run before it is done */
    BK_LIST(bk_track_act) acts;
    bk_type_set spawned; /* the types that may ever have an actor, however briefly */
    bk_type_set despawned;
} bk_live_code;

/** For a fight that has not started. */
bk_live_code *bk_find_live_code(bk_region *region, const bk_model *model,
                                const bk_reachability *found);

/** Puts in `next` where its strand may go from an instruction, and returns how many places. */
uint32_t bk_live_successors(const bk_live_code *live, uint32_t pc, uint32_t next[2]);

/** Whether its track may sleep before an instruction is done. */
bool bk_may_sleep(const bk_live_code *live, uint32_t pc);

/** The most that a table, by track, has for what an instruction cancels: the sum over the tracks
 * that it cancels at once, and the largest over the actors that it may do that to. */
uint64_t bk_over_cancelled(const bk_live_code *live, uint32_t pc, const uint64_t *by_track);

/** The sum of such a table over the tracks of a type. */
uint64_t bk_over_tracks(const bk_live_code *live, uint32_t type, const uint64_t *by_track);

/** Raises `*value` to `least`, and sets `*changed` if it was lower. */
static inline void bk_raise_count(uint64_t *value, uint64_t least, bool *changed) {
    *changed |= least > *value;
    *value = bk_larger_count(*value, least);
}

/** The most that a table, by pc, has for the instructions after one. */
uint64_t bk_most_after(const bk_live_code *live, uint32_t pc, const uint64_t *by_pc);

/** Sums over strands are worked out in sweeps over the code. One that still grows after this many
 * goes round in a circle, as when two acts start each other. */
enum { BK_MOST_SWEEPS = 100 };

#endif
