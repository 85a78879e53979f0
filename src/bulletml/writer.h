/* What the files that write a script share. */
#ifndef BK_BULLETML_WRITER_H
#define BK_BULLETML_WRITER_H

#include "bulletml/pattern.h"

/* The names in use in one actor or bullet. */
typedef struct bk_name_list {
    struct bk_taken_name *items;
    uint32_t count;
} bk_name_list;

/* The members that one top, or every bullet, has to itself. NULL where it needs none. */
typedef struct bk_runner_names {
    const char *last[BK_REMEMBERED_CHANNELS], *has_last[BK_REMEMBERED_CHANNELS];
    const char *change_tracks[BK_CHANNEL_COUNT];
    const char *track;
} bk_runner_names;

typedef struct bk_writer {
    bk_sources *sources;
    bk_pattern *pattern;
    bool whole_fight; /* and not an actor for another script */
    const char *actor, *bullet;
    bool moves, vanishes;                 /* the emitter */
    bool lags, bullets_aim, bullets_rank; /* some bullet */
    bk_runner_names *top_names, bullet_names;
    char *text;
    size_t length;
    uint32_t indent;
} bk_writer;

/** Adds a line, which is indented and, if it is long, broken after commas. */
__attribute__((format(printf, 2, 3))) void bk_write_line(bk_writer *writer, const char *format,
                                                         ...);

/** Adds an empty line, unless a block has just begun or there is one already. */
void bk_write_gap(bk_writer *writer);

void bk_open_block(bk_writer *writer, const char *head);
void bk_close_block(bk_writer *writer);

/** A name like `label` that is not taken and means nothing else in a generated script. */
const char *bk_take_name(bk_sources *sources, bk_name_list *names, const char *label);

void bk_write_routine(bk_writer *writer, const bk_routine *routine);

/** Whether working out a setting may need the direction to the target. */
bool bk_setting_aims(const bk_setting *angle);

static inline bk_runner_names *bk_names_of(bk_writer *writer, const bk_routine *routine) {
    return routine->runner < 0 ? &writer->bullet_names : &writer->top_names[routine->runner];
}

#endif
