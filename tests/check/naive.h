/* A search with no reductions, to hold the checker against. A state is a whole snapshot, dead
 * locals and all; every input is set both ways on every frame; no frame is skipped.
 */
#ifndef BK_TESTS_CHECK_NAIVE_H
#define BK_TESTS_CHECK_NAIVE_H

#include "check/support/region.h"
#include "compiler/program.h"

enum { NAIVE_CALLS = 2, NAIVE_MAX_BLOCKS = 8 };

/** A track that is in the must_end block on a line; all zero for none. */
typedef struct naive_block {
    uint32_t line, track;
} naive_block;

typedef struct naive_edge {
    uint32_t target;
    uint8_t left, stayed; /* a bit for each of the source's blocks */
} naive_edge;

typedef struct naive_state {
    naive_block blocks[NAIVE_MAX_BLOCKS];
    uint32_t calls, begun;
    /* Not part of its key: */
    size_t size;
    void *snapshot;
    uint32_t next; /* with the same hash */
    BK_LIST(naive_edge) edges;
    bool can_win, can_end, can_last, must_be_winnable;
    uint8_t can_leave; /* a bit for each block */
} naive_state;

typedef struct naive_result {
    bool complete, has_run, faults, stuck, unwinnable;
    BK_LIST(naive_state) states;
} naive_result;

/** For a script from generate_script, marked. It stops at a fault, or at `most` states. */
naive_result naive_search(bk_region *region, const bk_program *program, uint32_t most);

#endif
