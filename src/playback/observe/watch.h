/* Follows a variable, or a part of one, and tells when it changes. */
#ifndef BK_PLAYBACK_OBSERVE_WATCH_H
#define BK_PLAYBACK_OBSERVE_WATCH_H

#include "playback/session/session.h"
#include "playback/values/value_text.h"

typedef struct bk_watch {
    const bk_program *program;
    bk_id variable;
    bool per_actor;
    bk_id kind;          /* of the actors that are watched; BK_NO_ID for all */
    const char *part;    /* such as ".x" or "[2]" */
    const bk_type *type; /* of the part */
    uint32_t offset;
    int32_t *words;
    /* A row for each actor: its number, then the part. As last seen, and as seen now. */
    int32_t *rows, *new_rows;
    size_t row_count, capacity, new_capacity;
} bk_watch;

/** `name` is such as "hp", "Golem.pos.x" or "party[0].hp", and must outlive the watch. */
bool bk_watch_open(bk_watch *watch, const bk_program *program, const char *name,
                   bk_problem *problem);

void bk_watch_close(bk_watch *watch);

typedef void bk_watcher(void *context, const char *name, bk_typed_value value);

/** Tells `watcher` of each value that is new since the last call. False if out of memory. */
bool bk_watch_look(bk_watch *watch, const bk_fight *fight, bk_watcher *watcher, void *context);

#endif
