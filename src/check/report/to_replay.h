/* Turns a finding into a replay, by making its moves on the whole of the script. */
#ifndef BK_CHECK_REPORT_TO_REPLAY_H
#define BK_CHECK_REPORT_TO_REPLAY_H

#include "check/step/finding.h"

/** Something that the host or its bot did, or a draw that mattered. */
typedef struct bk_happening {
    bk_input input;
    const int32_t *values;
    uint32_t pc; /* of a draw */
} bk_happening;

typedef struct bk_witness {
    bk_runner *runner;           /* has the world at the end */
    uint32_t frame;              /* from which there is no way out */
    uint32_t rested;             /* frames that were added after the finding's moves */
    bk_block_entry instance;     /* for BK_GOAL_EXIT */
    BK_LIST(bk_happening) story; /* up to that frame */
} bk_witness;

/** Adds to a replay that ends at `root`. False if the moves do not lead where they should. */
bool bk_write_witness(bk_region *region, const bk_saved *root, const bk_finding *finding,
                      bk_replay *replay, bk_witness *witness);

#endif
