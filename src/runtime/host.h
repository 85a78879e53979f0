/* What the host does to a fight. Bots come through here too, so that their replays need no bot. */
#ifndef BK_RUNTIME_HOST_H
#define BK_RUNTIME_HOST_H

#include "runtime/machine.h"

/** Whether `count` words are a value of a symbol's type. */
bk_status bk_check_values(const bk_machine *m, const bk_symbol *symbol, const int32_t *values,
                          uint32_t count);

/** The address of a variable, for an actor that has it; 0 if it is cosmetic and nobody watches. */
uint32_t bk_address_of(const bk_machine *m, uint32_t actor, const bk_symbol *variable);

/** Notes the value that an input now has. */
void bk_tell_input(const bk_machine *m, uint32_t actor, bk_id input);

/** These two go round a public call that changes the fight, if the first gives BK_OK. */
bk_status bk_begin_host_change(bk_fight *fight);
bk_status bk_end_host_change(bk_fight *fight);

/** The work of bk_post, bk_spawn and bk_despawn, once the arguments are checked. Bots and
 * stand-ins call these too. `actor` is the address of a record. */
bk_status bk_post_as_host(bk_machine *m, uint32_t actor, bk_id message, const int32_t *fields);
bk_status bk_spawn_as_host(bk_machine *m, uint32_t type, bk_actor *handle);
bk_status bk_despawn_as_host(bk_machine *m, uint32_t actor);

/** Zeroes the fields of the cases that the host's enums do not hold, as a script's own values have
 * them, so that `==` and the hash see only what a replay records. */
void bk_clear_leftovers(const bk_machine *m, const bk_symbol *symbol, int32_t *values,
                        uint32_t count);

#endif
