/* Relays: a native fight's way through a crowd of actors that each have one track.
 *
 * An act that a batch could run has a second copy in C, which goes from one actor's wait straight
 * to the next actor's resume. Until an instruction looks beyond its operands, the machine need not
 * know whose turn it is. From then on it is an ordinary turn, and the relay's last.
 */
#ifndef BK_RUNTIME_RELAY_H
#define BK_RUNTIME_RELAY_H

#include "runtime/scheduler.h"

typedef struct bk_relay {
    /* The lane's addresses and wakes, and how many places it has, from the current block on. */
    const int32_t *addresses;
    int32_t *wakes;
    uint32_t places;
    uint32_t due;   /* a bit for each in the block that has yet to run, or is running */
    uint32_t base;  /* the block's first place in the lane */
    uint32_t type;  /* of all the actors */
    uint32_t words; /* of a record */
    uint32_t track; /* where the one track is in a record */
    uint32_t frame; /* the frame of locals in which the ordinary turn was resumed */
} bk_relay;

/** Runs a relay whose first actor is to resume at a pc, between bk_begin_turns and bk_end_turns. It
 * leaves the cursor at the first that has not run. If the machine's `turn` is then set, that turn
 * is not over, and the result is what its code gave. */
typedef bk_outcome bk_relay_runner(bk_machine *m, uint32_t pc, bk_relay *relay);

/** A block's actors mostly lie in a row, just before the next block's. Where records are small, it
 * is quicker to fetch them all early than to wait for those that are due. */
BK_ALWAYS_INLINE void bk_relay_prefetch(const bk_relay *relay, const int32_t *heap) {
    enum { LINE = 64 };
    const uintptr_t last =
        (uintptr_t)heap + (uint32_t)relay->addresses[BK_LANE_BLOCK - 1] * sizeof *heap;
    const size_t size = relay->words * sizeof *heap;
    for (size_t at = LINE; size <= LINE && at <= BK_LANE_BLOCK * size; at += 2 * LINE) {
        BK_PREFETCH((const void *)(last + at));        // NOLINT(performance-no-int-to-ptr)
        BK_PREFETCH((const void *)(last + at + LINE)); // NOLINT(performance-no-int-to-ptr)
    }
}

/** Moves on to the next block, if it is whole and anyone is due in it. */
BK_ALWAYS_INLINE bool bk_relay_next_block(bk_relay *relay, const int32_t *heap, int32_t now) {
    relay->base += BK_LANE_BLOCK;
    if (relay->places < 2 * BK_LANE_BLOCK) return false;
    relay->places -= BK_LANE_BLOCK;
    relay->addresses += BK_LANE_BLOCK;
    relay->wakes += BK_LANE_BLOCK;
    bk_relay_prefetch(relay, heap);
    relay->due = bk_due_in_block(relay->wakes, BK_LANE_BLOCK, now);
    return relay->due != 0;
}

/** The record of the next actor, or NULL if there is none that the relay can take. */
BK_ALWAYS_INLINE int32_t *bk_relay_next(bk_relay *relay, int32_t *heap, uint32_t limit,
                                        int32_t now) {
    if (BK_UNLIKELY(!relay->due) && !bk_relay_next_block(relay, heap, now)) return NULL;
    const uint32_t actor = (uint32_t)relay->addresses[bk_lowest_bit(relay->due)];
    if (BK_UNLIKELY(actor - 1 >= limit - 1)) return NULL;
    int32_t *const record = heap + actor;
    const int32_t *const track = record + relay->track;
    if (BK_UNLIKELY((uint32_t)record[BK_ACTOR_PLACE] % BK_MAX_TYPES != relay->type ||
                    record[BK_ACTOR_PAUSE] > 0 || track[BK_TRACK_WAKE] > now ||
                    (uint32_t)track[BK_TRACK_FRAME] >= limit))
        return NULL;
    return record;
}

/** The place of the actor that is running or is next. */
BK_ALWAYS_INLINE uint32_t bk_relay_place(const bk_relay *relay) {
    return relay->base + (relay->due ? bk_lowest_bit(relay->due) : 0);
}

/** Has the running actor wait, and be done. Its frame is as it was. */
BK_ALWAYS_INLINE void bk_relay_wait(bk_relay *relay, int32_t *track, uint32_t pc, int32_t now,
                                    int32_t frames) {
    const uint32_t until = (uint32_t)now + (uint32_t)frames;
    const int32_t wake = until > BK_NEVER ? BK_NEVER : (int32_t)until;
    track[BK_TRACK_WAKE] = relay->wakes[bk_lowest_bit(relay->due)] = wake;
    track[BK_TRACK_PC] = (int32_t)pc;
    track[BK_TRACK_SINCE] = now;
    relay->due &= relay->due - 1;
}

/** Makes the running actor's turn an ordinary one. */
BK_ALWAYS_INLINE void bk_relay_own_turn(bk_machine *m, const bk_relay *relay, uint32_t actor) {
    m->lane_cursor = bk_relay_place(relay) + 1;
    m->turn = m->running->self = actor;
    m->running->track = actor + relay->track;
}

#endif
