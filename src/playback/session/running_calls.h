/* The calls of extern acts that are running, and what a faulty host could do to one. The checker
 * does these things on request, and a replay repeats them. All are for use between steps. */
#ifndef BK_PLAYBACK_SESSION_RUNNING_CALLS_H
#define BK_PLAYBACK_SESSION_RUNNING_CALLS_H

#include "runtime/machine.h"

enum { BK_MAX_RUNNING_CALLS = 64 };

typedef struct bk_running_call {
    bk_call_id id;
    bk_id done;
    uint32_t site;                /* the pc of the act's caller; with none, a pc in the act */
    uint32_t actor, track, frame; /* addresses in the heap; the frame is the act's own */
    uint32_t resume, stand_in;    /* its pc, and its stand-in's frame: 0 if the host does it */
} bk_running_call;

/** Lists one actor's calls, and returns how many it has. Only the first BK_MAX_RUNNING_CALLS fit.
 */
uint32_t bk_list_running_calls(const bk_machine *m, uint32_t actor,
                               bk_running_call calls[BK_MAX_RUNNING_CALLS]);

/** Finds one by its identity. */
bool bk_find_running_call(const bk_machine *m, uint32_t actor, bk_call_id id,
                          bk_running_call *call);

/** Holds its stand-in still for some frames. With BK_NEVER, nothing can end the call. */
void bk_delay_call(bk_machine *m, const bk_running_call *call, int32_t frames);

/** Ends a call that a stand-in does, as a stray `done` would, with the result nearest to zero.
 * The stand-in just stops, and its defers do not run: the game does not know that it is over. */
void bk_cut_call(bk_machine *m, const bk_running_call *call);

#endif
