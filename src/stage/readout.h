/* The rows in the canvas's top corner that say what actors with no `draw` are doing. */
#ifndef BK_STAGE_READOUT_H
#define BK_STAGE_READOUT_H

#include "stage/builder.h"

typedef struct bk_readout {
    bk_stage *stage;
    const bk_wait *waits;
    uint32_t wait_count;
    int row;
} bk_readout;

/** Starts with gauges of the top-level variables. False if out of memory. */
bool bk_begin_readout(bk_readout *panel, bk_stage *stage);

/** "Golem: slam, ring": an actor and the acts that it is in. Its gauges follow. */
void bk_add_actor_row(bk_readout *panel, bk_actor actor, const char *name);

#endif
