/* Joins the bullet pools to scripts: firing, queries, and the actors that run bullets' acts. */
#ifndef BK_RUNTIME_SHOTS_H
#define BK_RUNTIME_SHOTS_H

#include "runtime/natives.h"

/** A view of one kind's pool. Only calls that change nothing may use that of a const machine. */
bk_pool bk_pool_of(const bk_machine *m, uint32_t kind);

/** Fires `shot` (kind, x, y, angle, speed) and returns the bullet, or -1. */
BK_FOR_NATIVE int32_t bk_fire(bk_machine *m, const int32_t *shot, uint32_t owner);

/** bk_fire, with no result. The second does not tell the `observe` hook. */
typedef void bk_shooter(bk_machine *m, const bk_bullet_type *type, const int32_t at[2],
                        int32_t angle, int32_t speed);
BK_FOR_NATIVE bk_shooter bk_shoot;
BK_FOR_NATIVE bk_shooter bk_shoot_unobserved;

/** Fires a bullet that runs an act on the arguments after `shot`. Gives the bullet and its actor.
 */
void bk_fire_act(bk_machine *m, const int32_t *shot, uint32_t count, uint32_t function,
                 int32_t result[2]);

/** Brings the `pos` of a bullet's actor up to date; false if the bullet has vanished. */
bool bk_locate_bullet(bk_machine *m, uint32_t actor);

/** Lets a bullet fly on without its actor. */
void bk_disown_bullet(bk_machine *m, uint32_t actor);

/** Moves all bullets, and removes the actors of those that go. */
BK_FOR_NATIVE void bk_step_bullets(bk_machine *m);

/** Removes the actors whose bullets have been removed since `lost_bullets` was last zeroed. */
void bk_remove_lost_actors(bk_machine *m);

#endif
