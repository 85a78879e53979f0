/* What the viewer shows of bullets beyond the picture: the one that was clicked, and trails.
 *
 * A fight keeps neither an id for each bullet nor the line that fired it, since those cost time.
 * So on a click, the probe plays the recording again on a build of the script that has both. */
#ifndef BK_DECK_PROBE_H
#define BK_DECK_PROBE_H

#include "playback/session/session.h"
#include "stage/bullet_shapes.h"

enum { BK_TRAIL_FRAMES = 30 };

/* Where the bullets were on one frame. */
typedef struct bk_trail_frame {
    uint32_t frame;  /* plus 1; 0 if it is not known */
    int32_t *points; /* x, y */
    size_t count, capacity;
} bk_trail_frame;

/** Starts out zeroed. It must not move. */
typedef struct bk_probe {
    bk_program *program;
    bk_session *session;
    int32_t id;          /* of the picked bullet, or 0 */
    bool found;          /* it is there on this frame, */
    bk_bullet_ref place; /* here in `session` */
    bool shows_trails;
    bk_trail_frame trails[BK_TRAIL_FRAMES];
    bk_field_mark *marks;
    size_t mark_count, mark_capacity;
} bk_probe;

/** Picks the bullet at a point of the field, or with none there drops the pick. `slack` is how far
 * from a bullet the point may be. False if the script could not be played again. */
bool bk_probe_pick(bk_probe *probe, const bk_session *watched, const int32_t at[2], int32_t slack,
                   bk_problem *problem);

/** Follows the picked bullet to the watched frame, and makes the marks. Trails may take a seek
 * there and back. A recording that has changed is played again only if `may_take_long`. */
void bk_probe_update(bk_probe *probe, bk_session *watched, bool may_take_long);

/** The line of the script's own files that fired the bullet that was found. */
bk_position bk_probe_origin(const bk_probe *probe);

/** Drops the pick and all that was worked out, as when the script or its past has changed. */
void bk_probe_forget(bk_probe *probe);

#endif
