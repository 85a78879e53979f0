/* Turns a finding into a replay, by making its moves on the whole of the script. */
#ifndef BK_CHECK_WITNESS_H
#define BK_CHECK_WITNESS_H

#include "check/finding.h"

typedef struct bk_witness {
    bk_runner *runner;    /* has the world at the end */
    uint32_t frame;       /* from which there is no way out */
    uint32_t rested;      /* frames that were added after the finding's moves */
    bk_instance instance; /* for BK_GOAL_EXIT */
    size_t first_input;   /* of the replay's that are new */
} bk_witness;

/** Adds to a replay that ends at `root`. False if the moves do not lead where they should. */
bool bk_write_witness(bk_region *region, const bk_saved *root, const bk_finding *finding,
                      bk_replay *replay, bk_witness *witness);

#endif
