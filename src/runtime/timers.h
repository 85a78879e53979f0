/* Timers. A timer's word is the frame on which it reaches 0, so a running one needs no work.
 * Scripts, hosts, the hash and the checker's states see only the frames that it has left. */
#ifndef BK_RUNTIME_TIMERS_H
#define BK_RUNTIME_TIMERS_H

#include "runtime/machine.h"

/** The word of a timer that has `frames` left. */
BK_ALWAYS_INLINE int32_t bk_timer_word(const bk_machine *m, int32_t frames) {
    return frames > 0 ? bk_later(m, frames) : 0;
}

/** What a timer has left on the frame `now`. One too long for the clock never runs down. */
BK_ALWAYS_INLINE int32_t bk_frames_left(int32_t now, int32_t word) {
    return word <= now ? 0 : word == BK_NEVER ? word : word - now;
}

/** Notes that a paused actor has sat out its turn. */
void bk_hold_timers(bk_machine *m, uint32_t actor);

/** Gives a frame back to the timers of each such actor. It comes just before the clock moves on, so
 * that no code ever sees a timer rise. */
BK_FOR_NATIVE void bk_delay_held_timers(bk_machine *m);

#endif
