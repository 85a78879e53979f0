/* Turns a finding into a replay, by making its moves on the whole of the script. */
#ifndef BK_CHECK_REPORT_TO_REPLAY_H
#define BK_CHECK_REPORT_TO_REPLAY_H

#include "check/step/finding.h"

/** Something that the host or its bot did, or a draw that mattered. */
typedef struct bk_history_entry {
    bk_input input;
    const int32_t *values;
    uint32_t pc; /* of a draw */
} bk_history_entry;

typedef BK_LIST(bk_history_entry) bk_history;

typedef struct bk_replayed_finding {
    bk_runner *runner;            /* has the world at the end */
    uint32_t frame;               /* from which there is no way out */
    uint32_t rested;              /* frames that were added after the finding's moves */
    bk_active_block active_block; /* for BK_GOAL_EXIT */
    bk_history history;           /* up to that frame */
    /* If it starts from a save: the runs that led to that save, each ended by a BK_INPUT_ABORT. */
    bk_history before_save;
} bk_replayed_finding;

/** Adds to a replay that ends at `root`. False if the moves do not lead where they should. */
bool bk_finding_to_replay(bk_region *region, const bk_saved_world *root, const bk_finding *finding,
                          bk_replay *replay, bk_replayed_finding *replayed);

#endif
