/* A search with no reductions, to hold the checker against. It uses the runtime alone, and nothing
 * of the checker's but its memory and lists.
 *
 * A state is a whole snapshot, dead locals and all. Every input takes every value before every
 * move, read or not; every run of a frame is made to its end; no frame is skipped; and every move
 * is also followed by a restart from the save. Its one liberty is to call every frame frame 0,
 * without which no state would come twice.
 *
 * It does not work out what the host may do, but goes by names. The host does the externs named
 * `hosted_...`, spawns the kinds named `Guest...`, and is the bot `anyone` if there is one. A plain
 * `int` takes the values from -1 to 3. Draws from the stream `luck` are left alone. A message
 * named `posted_...` comes from the host, even when a stand-in sends it.
 *
 * A faulty host may also make any one of its faults in each play. What each does to a call is
 * playback's to say, since a replay must repeat it. A delay or a pause is of 1 frame or of 10, as
 * in a script whose `rate` is 1.
 */
#ifndef BK_TESTS_CHECK_NAIVE_H
#define BK_TESTS_CHECK_NAIVE_H

#include "check/support/region.h"
#include "compiler/program.h"
#include "runtime/world.h"

enum { NAIVE_CALLS = 2, NAIVE_MAX_BLOCKS = 8, NAIVE_MAX_OPEN_CALLS = 4 };

/** A track that is in the must_end block on a line; all zero for none. */
typedef struct naive_block {
    uint32_t line, track;
} naive_block;

/** A call of a hosted act that the host has yet to end; all zero for none. */
typedef struct naive_call {
    bk_call_id call;
    bk_id done;
} naive_call;

typedef struct naive_edge {
    uint32_t target;
    uint8_t left, stayed; /* a bit for each of the source's blocks */
    uint8_t still_open;   /* and for each of its calls */
} naive_edge;

typedef struct naive_state {
    naive_block blocks[NAIVE_MAX_BLOCKS];
    naive_call open_calls[NAIVE_MAX_OPEN_CALLS];
    uint32_t calls, begun, erred;
    /* Not part of its key: */
    size_t size;
    bool has_stepped; /* it was first come to by a step */
    void *snapshot;
    uint32_t next; /* with the same hash */
    BK_LIST(naive_edge) edges;
    bk_numbers saves; /* the starts that its moves leave */
    bool can_win, can_end, can_lose, must_be_winnable;
    bool has_hope;     /* of an ending other than `lost`, in this run or a later one */
    uint8_t can_leave; /* a bit for each block */
} naive_state;

typedef struct naive_result {
    bool complete, faults;
    bk_fault_record fault;           /* if it faults: the one that it stopped at */
    bool has_run, stuck, unwinnable; /* if it is complete, and nothing faults */
    BK_LIST(naive_state) states;     /* from the new game on */
} naive_result;

/** For a script from generate_script, marked. It stops at a fault, or at `most` states. */
naive_result naive_search(bk_region *region, const bk_program *program, uint32_t most);

/** The same with a faulty host. */
naive_result naive_search_with_faults(bk_region *region, const bk_program *program, uint32_t most);

/** Works out what each state can reach, and so what is wrong. naive_search has done this. */
void naive_judge(bk_region *region, naive_result *result, bool has_ending, bool has_won);

#endif
