/* The instructions that reach other actors, other tracks or the host. Each is a function of its
 * own, so that a native game's linker can leave out those that its fights do not use. */
#ifndef BK_RUNTIME_PERFORM_H
#define BK_RUNTIME_PERFORM_H

#include "runtime/machine.h"

/** Runs an instruction, given the words of its first two operands. It does not read `in->a`. */
typedef void bk_performer(bk_machine *m, const bk_instruction *in, int32_t *a, const int32_t *b);

BK_FOR_NATIVE bk_performer bk_perform_send;
BK_FOR_NATIVE bk_performer bk_perform_post;
BK_FOR_NATIVE bk_performer bk_perform_spawn;
BK_FOR_NATIVE bk_performer bk_perform_host_spawn;
BK_FOR_NATIVE bk_performer bk_perform_despawn;
BK_FOR_NATIVE bk_performer bk_perform_pause;
BK_FOR_NATIVE bk_performer bk_perform_input_set;
BK_FOR_NATIVE bk_performer bk_perform_fire_act;
BK_FOR_NATIVE bk_performer bk_perform_start;
BK_FOR_NATIVE bk_performer bk_perform_stop;
BK_FOR_NATIVE bk_performer bk_perform_cancel;
BK_FOR_NATIVE bk_performer bk_perform_pick;
BK_FOR_NATIVE bk_performer bk_perform_ask;
BK_FOR_NATIVE bk_performer bk_perform_emit;
BK_FOR_NATIVE bk_performer bk_perform_print;
BK_FOR_NATIVE bk_performer bk_perform_draw;
BK_FOR_NATIVE bk_performer bk_perform_finish;

#endif
