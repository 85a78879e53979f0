/* Joins kinds with extras to the rest of the world: handles, parents, homing targets, and the
 * clocks of bullets' acts. */
#ifndef BK_RUNTIME_ANCHORS_H
#define BK_RUNTIME_ANCHORS_H

#include "runtime/extras.h"
#include "runtime/shots.h"

/** The bullet that a handle names, as kind << 24 | row; -1 if it is gone. A handle is an id. */
int32_t bk_bullet_of_handle(const bk_machine *m, int32_t handle);

/** What follows the pools' own steps: carries bullets with their parents, and notes where their
 * targets and they themselves now are. */
void bk_settle_extras(bk_machine *m);

/** Makes the act of a row's bullet, if it has one, wait so many frames more. */
void bk_delay_act(bk_machine *m, const bk_pool *pool, uint32_t row, int32_t frames);

#endif
