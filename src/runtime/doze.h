/* Dozing: an actor in a crowd whose turns would only find its `until`s still false has none.
 *
 * A quiet batch (see batch.h) shows that a turn does nothing but spend budget, and shows what it
 * reads. The next turn will go the same way, unless
 *
 *   - another of the actor's tracks comes due, on a frame that is known;
 *   - its record is changed from outside its turn. Whatever can do that calls bk_rouse first; or
 *   - a word outside its record changes. Its lane has a short list of such words, the "alarms", and
 *     compares those once for a whole block of actors.
 *
 * Until then, the scheduler spends the turn's budget and passes on. A dozer's tracks stay due, so
 * rousing one is never wrong, and nothing else needs to know of dozing.
 */
#ifndef BK_RUNTIME_DOZE_H
#define BK_RUNTIME_DOZE_H

#include "runtime/machine.h"

enum { BK_MOST_ALARMS = 16 };

typedef struct bk_alarm {
    uint32_t word; /* counted from the start of the world */
    int32_t value;
    int32_t changed_on; /* the last frame on which it was found to have changed */
} bk_alarm;

/* A block of a lane. */
typedef struct bk_dozer_block {
    uint32_t dozing; /* a bit for each place */
    /* Before this frame nobody in the block needs a turn, and together they spend `cost`. */
    int32_t calm_until;
    uint32_t cost;
    int32_t until[BK_LANE_BLOCK]; /* the frame on which each dozer next needs a turn */
    /* For each dozer: what its turn spends << BK_MOST_ALARMS, and a bit for each alarm it reads. */
    uint32_t habits[BK_LANE_BLOCK];
} bk_dozer_block;

/* The part of a world that goes with a lane in which actors can doze. */
typedef struct bk_dozers {
    uint32_t heeded; /* a bit for each alarm that a dozer may read */
    bk_alarm alarms[BK_MOST_ALARMS];
    bk_dozer_block blocks[];
} bk_dozers;

/** The size of a bk_dozers for so many places. */
static inline uint32_t bk_dozer_words(uint32_t places) {
    uint32_t blocks = bk_lane_blocks(places);
    return (uint32_t)((sizeof(bk_dozers) + blocks * sizeof(bk_dozer_block)) / sizeof(uint32_t));
}

/** NULL for a lane in which nobody dozes. */
BK_ALWAYS_INLINE bk_dozers *bk_dozers_of(const bk_machine *m, uint32_t lane) {
    if (BK_IS_SMALL || !m->dozer_words || !m->lane_types[lane].dozers) return NULL;
    return (bk_dozers *)(void *)(m->dozer_words + m->lane_types[lane].dozers);
}

/** bk_rouse, in a fight where some lane has dozers. */
BK_FOR_NATIVE void bk_end_doze(const bk_machine *m, uint32_t actor);

/** Lets an actor have its next turn. Call it before changing one outside its own turn. */
BK_ALWAYS_INLINE void bk_rouse(const bk_machine *m, uint32_t actor) {
    if (!BK_IS_SMALL && BK_UNLIKELY(m->dozer_words)) bk_end_doze(m, actor);
}

/** Rouses everyone in a lane. */
void bk_rouse_lane(const bk_machine *m, uint32_t lane);

/** The bit of an alarm for a word of the world. 0 if there is no room, or if the word has just
 * changed, and so will likely change again. */
uint32_t bk_alarm_for(const bk_machine *m, bk_dozers *dozers, const void *word);

/** Lets the actor at a place doze until a frame. Each turn until then spends `cost`. */
void bk_begin_doze(bk_dozers *dozers, uint32_t place, int32_t until, uint32_t cost,
                   uint32_t alarms);

typedef enum bk_doze_stop {
    BK_BLOCK_PASSED,
    BK_TURN_NEEDED,  /* the actor at the cursor has a track to run, or the budget is running out */
    BK_TURN_IN_DOUBT /* the actor at the cursor is due, and may well doze */
} bk_doze_stop;

/** Moves the running lane's cursor past those in its block that doze or are not due. */
bk_doze_stop bk_pass_dozers(bk_machine *m, bk_dozers *dozers, const int32_t *wakes);

#endif
