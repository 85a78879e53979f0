/* A frame: who runs when, and how a fight ends. */
#ifndef BK_RUNTIME_SCHEDULER_H
#define BK_RUNTIME_SCHEDULER_H

#include "runtime/machine.h"

/** Runs one frame of a fight that has started and goes on. */
void bk_run_frame(bk_machine *m);

/** Runs every defer and ends the fight. With no ending, it is an abort. */
void bk_finish(bk_machine *m, bk_id ending);

#endif
