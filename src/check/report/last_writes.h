/* Plays a replay in a session, as `run` would, and notes who changes each variable and which of
 * them one track reads.
 */
#ifndef BK_CHECK_REPORT_LAST_WRITES_H
#define BK_CHECK_REPORT_LAST_WRITES_H

#include "check/model/model.h"
#include "playback/session/session.h"

typedef struct bk_last_change {
    uint32_t pc; /* 0 if no code has changed the word */
    uint32_t frame;
    uint32_t order;  /* among all changes */
    uint32_t caller; /* the outermost call that led to it on its track; or 0 */
    int32_t old;     /* what it replaced */
} bk_last_change;

/** A variable, in the actor or frame at `base`. */
typedef struct bk_reading {
    const bk_variable *variable;
    uint32_t base;
} bk_reading;

typedef struct bk_last_writes {
    bk_session *session;          /* at the replay's end; it is closed with the region */
    bk_last_change *changes;      /* by address */
    BK_LIST(bk_reading) readings; /* the latest last */
} bk_last_writes;

/** The latest change to any word of a variable. */
bk_last_change bk_last_change_of(const bk_last_writes *writes, const bk_variable *variable,
                                 uint32_t address);

/** Notes what the track at `track` reads from the frame `from` on; with 0, what any code does. NULL
 * if the session cannot be opened. */
bk_last_writes *bk_find_last_writes(bk_region *region, const bk_model *model,
                                    const bk_replay *replay, uint32_t track, uint32_t from,
                                    bk_problem *problem);

#endif
