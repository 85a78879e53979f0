/* What happened when: the acts, phases and events of a fight, gathered from its notes (what
 * the runtime reports to an `observe` hook). Each is a mark on a row. */
#ifndef BK_DECK_TIMELINE_H
#define BK_DECK_TIMELINE_H

#include "playback/session/session.h"

enum { BK_TIMELINE_PHASES, BK_TIMELINE_EVENTS, BK_TIMELINE_FIRST_ACTOR, BK_TIMELINE_ROWS = 24 };

typedef struct bk_timeline_mark {
    uint32_t frame;
    bk_id id;      /* an act or an event */
    int32_t value; /* an event's first word; for a phase, its first text, or 0 */
} bk_timeline_mark;

typedef struct bk_timeline_row {
    bk_id kind;              /* of actor */
    uint32_t place;          /* among the living of its kind, from 0 */
    uint64_t act_bits;       /* a bit for each act begun after the first frame, by id modulo 64 */
    uint32_t acts;           /* how many of those are set */
    bk_timeline_mark *marks; /* in order of frame */
    size_t count, capacity;
} bk_timeline_row;

/** Starts out zeroed. */
typedef struct bk_timeline {
    bk_timeline_row rows[BK_TIMELINE_ROWS];
    uint32_t actor_rows;
    uint32_t known; /* frames before this one have their marks: their notes are ignored */
} bk_timeline;

/** Takes a note from a session's `observe` hook. A mark that finds no room is left out. */
void bk_timeline_note(bk_timeline *timeline, const bk_session *session, const bk_note *note);

/** Forgets `frame` and all after it. */
void bk_timeline_cut(bk_timeline *timeline, uint32_t frame);

void bk_timeline_free(bk_timeline *timeline);

/** The index of the first mark on `frame` or later; `count` if there is none. */
size_t bk_mark_from(const bk_timeline_row *row, uint32_t frame);

/** The row that "next phase" skips along: the phases or, in a script that has none, the acts of the
 * actor that has the most. */
const bk_timeline_row *bk_timeline_chapters(const bk_timeline *timeline, const bk_program *program);

enum { BK_SHOWN_ACTORS = 4, BK_MARK_NAME_SIZE = 128 };

/** Picks the actors with the most different acts, in the order that they first acted. Gives how
 * many there are. */
uint32_t bk_pick_actor_rows(const bk_timeline *timeline,
                            const bk_timeline_row *picked[BK_SHOWN_ACTORS]);

/** The label of one of those rows. */
void bk_name_actor_row(char name[BK_MARK_NAME_SIZE], const bk_program *program,
                       const bk_timeline_row *row);

/** Names the phases or acts that share a frame with the mark at `last`. */
void bk_name_span(char name[BK_MARK_NAME_SIZE], const bk_session *session,
                  const bk_timeline_row *row, size_t last);

/** Names an event, with its first field if that is one word. */
void bk_name_event(char name[BK_MARK_NAME_SIZE], const bk_program *program,
                   const bk_timeline_mark *mark);

#endif
