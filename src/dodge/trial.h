/* The fight under trial, with one seed, and the searches that use it. */
#ifndef BK_DODGE_TRIAL_H
#define BK_DODGE_TRIAL_H

#include "dodge/dodge.h"
#include "playback/session/session.h"

typedef struct bk_stored_world {
    char *snapshot;
    size_t size, capacity;
} bk_stored_world;

typedef struct bk_trial {
    const bk_program *program;
    const bk_dodge_def *def;
    uint32_t seed;
    bk_session *session;
    bk_fight *fight;
    bk_id input, bullets, lost;
    bk_spot start, field;
    bk_stored_world origin; /* started, and before the first step */

    /* What a run with the player standing still showed. Until the script first reads the input,
     * every run is that run. */
    uint32_t blind_frames; /* steps before that read; `frames` if there is none */
    bool watches_player, draws;

    uint32_t furthest; /* the most frames that any search has survived */
    bk_fault fault;    /* the latest, by frame, that any has met */

    /* Work is a count that roughly follows nanoseconds, and is the same on every machine. */
    uint64_t work, work_limit, next_reading, query_work;
    const bk_platform *platform;
    double deadline; /* by the platform's clock; 0 is none */
    const char *doing;
    bool out_of_time, out_of_memory;
} bk_trial;

typedef enum bk_step_result {
    BK_STEP_GOES_ON,
    BK_STEP_ENDS_FIGHT,
    BK_STEP_DEAD_END /* a fault, or the script's own verdict that the player has lost */
} bk_step_result;

/* ---- trial.c ---- */

/** `trial` has its program, def, seed and platform set. Close it even if this fails. */
bool bk_open_trial(bk_trial *trial, bk_problem *problem);
void bk_close_trial(bk_trial *trial);

/** How to open a session on the same fight. */
bk_session_def bk_trial_session_def(const bk_trial *trial);

bool bk_save_moment(bk_trial *trial, bk_stored_world *moment);
void bk_return_to(bk_trial *trial, const bk_stored_world *moment);

/** Puts the player at a spot, and runs a frame. */
bk_step_result bk_trial_step(bk_trial *trial, bk_spot player);

/** Whether a harmful bullet touches a circle that is `extra` wider than the player. */
bool bk_trial_touches(bk_trial *trial, bk_spot at, int32_t extra);

/** Whether the search in hand must give up, for want of time, work or memory. */
bool bk_trial_must_stop(bk_trial *trial);

/** Whether a fight has drawn from a random stream that can affect its rules. */
bool bk_has_drawn(const bk_fight *fight);

bk_spot bk_clamp_to_field(const bk_trial *trial, int64_t x, int64_t y);

/** The square of a distance. Both spots are in the field. */
uint64_t bk_distance_squared(bk_spot a, bk_spot b);

/* ---- beam.c ---- */

typedef struct bk_beam {
    uint32_t width;         /* how many players are kept alive side by side */
    uint32_t hop;           /* for how many frames each keeps to one move */
    uint32_t move_count;    /* 9, 17 or 33 */
    int32_t margin;         /* that the course must keep */
    const bk_course *guide; /* optional: a course to improve on */
} bk_beam;

/** Looks for a course, preferring one with room to spare. Its spots are yours to free. */
bool bk_beam_search(bk_trial *trial, bk_beam beam, bk_course *course);

/* ---- flood.c ---- */

/** Looks for a course on a grid of points `pitch` apart. If the bullets ignore the player, it finds
 * one if that grid has any; otherwise the course is only a guess. With `near`, it keeps close to
 * that one, which is far quicker. */
bool bk_flood_search(bk_trial *trial, int32_t pitch, int32_t margin, const bk_course *near,
                     bk_course *course);

/** Tries to prove, with cells `pitch` wide, that every way of moving is hit by some `*frame`. */
bool bk_prove_impossible(bk_trial *trial, int32_t pitch, uint32_t *frame);

/* ---- confirm.c ---- */

/** Records a course, plays the recording on a new world and checks every frame of it. If it holds,
 * this fills in the result's `replay`, `margin`, `margins`, `ending` and `draws`. */
bool bk_confirm_course(bk_trial *trial, const bk_course *course, bk_dodge_result *result);

/* ---- standing.c ---- */

/** Fills in the map, as far as time allows. */
void bk_map_standing(bk_trial *trial, bk_standing_map *map);

#endif
