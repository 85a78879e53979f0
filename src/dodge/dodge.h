/* src/dodge asks whether a player can get through a pattern unhit: the logic of `bosskit dodge`. It
 * opens no file, and its clock is the caller's, so it also runs in a browser.
 * docs/guides/dodging.md says what each verdict promises. Positions and distances are 16.16
 * numbers.
 *
 *   dodge.c      which search is tried when
 *   trial        the fight under trial: steps, snapshots, hit queries, and the budget
 *   beam.c       a search over snapshots, for any pattern
 *   grid, flood  all the places that the player can be in at once: a way, or a proof of none
 *   confirm.c    turns a way into a replay, and plays that
 *   standing.c   the map of where one can stand still
 *   report.c     the result as text and as JSON; picture.c paints the map
 *
 * Nothing here knows the shape of a bullet. All geometry is bk_hits.
 */
#ifndef BK_DODGE_DODGE_H
#define BK_DODGE_DODGE_H

#include "base/platform.h"
#include "playback/files/replay.h"

#include <stdatomic.h>

enum {
    BK_MOST_DODGE_FRAMES = 108000,
    BK_MOST_DODGE_SEEDS = 10000,
    BK_LONGEST_DODGE_DISTANCE = 8192, /* of a speed or a radius, in whole units */
    BK_WIDEST_MARGIN = 32 << 16       /* room beyond this is not measured */
};

/** Start from bk_default_dodge_def. */
typedef struct bk_dodge_def {
    const char *input;   /* the top-level vec2 input that is the player */
    const char *bullets; /* the kind that can hit, with those that extend it; NULL for all */
    int32_t speed, radius;
    uint32_t frames;
    uint32_t seed, seed_count;
    const char *const *sets; /* "NAME=VALUE" */
    uint32_t set_count;
    bool fixed_random;
    double random_fraction;
    int32_t spacing; /* of the map's spots; 0 picks one */
    bool fine_map;   /* if it picks one, take the time for a picture */

    double seconds;                 /* for each seed; 0 is no limit */
    const bk_platform *platform;    /* for its clock; NULL counts instead */
    const atomic_bool *interrupted; /* optional: stop, and report what is known */
    void (*progress)(void *context, uint32_t seed, const char *doing, uint32_t frame);
    void *context;
} bk_dodge_def;

/** From best to worst. */
typedef enum bk_dodge_verdict { BK_DODGEABLE, BK_NO_WAY_FOUND, BK_IMPOSSIBLE } bk_dodge_verdict;

typedef struct bk_spot {
    int32_t x, y;
} bk_spot;

/** A way through the field: where the player is for each step. */
typedef struct bk_course {
    bk_spot *spots;
    uint32_t frames;
} bk_course;

#define BK_NEVER_HIT UINT32_MAX
#define BK_NOT_TRIED (UINT32_MAX - 1)

/** What happens to a player who is at one spot all along. */
typedef struct bk_standing_map {
    int32_t spacing; /* each spot is the middle of a square this wide */
    uint32_t columns, rows;
    uint32_t *first_hit; /* row by row: a frame, BK_NEVER_HIT or BK_NOT_TRIED */
    uint32_t tried, safe;
    bk_spot safest; /* if any is safe: the one furthest from those that are not */
} bk_standing_map;

typedef struct bk_seed_verdict {
    uint32_t seed;
    bk_dodge_verdict verdict;
    int32_t margin; /* if it is dodgeable */
} bk_seed_verdict;

/** All but `seeds` is about the worst seed that was tried. */
typedef struct bk_dodge_result {
    bk_dodge_verdict verdict;
    uint32_t seed;
    bk_seed_verdict *seeds;
    uint32_t seed_count;
    bool draws;            /* the fight drew a random number, so the seed matters */
    bool watches_player;   /* the script reads the input... */
    uint32_t watches_from; /* ...first on this frame */
    bool stopped;          /* time ran out before the searches did */
    bk_fault fault;        /* that ended the longest way, if no way got through */
    uint32_t frame; /* impossible: by which all are hit. No way found: the furthest reached */
    bk_spot start, field;
    bk_standing_map map;

    /* If it is dodgeable: */
    bk_course course;
    bk_id ending;     /* if the fight finishes before the frames are up */
    int32_t margin;   /* how much wider the player could be on this course */
    int32_t *margins; /* the same for each of its frames */
    bk_replay replay;
} bk_dodge_result;

bk_dodge_def bk_default_dodge_def(void);

/** Returns false, with nothing to free, if the question cannot be put to this script. */
bool bk_dodge(const bk_program *program, const bk_dodge_def *def, bk_dodge_result *result,
              bk_problem *problem);

void bk_free_dodge_result(bk_dodge_result *result);

/** "dodgeable", "not-found" or "impossible". */
const char *bk_dodge_verdict_name(bk_dodge_verdict verdict);

/** Adds the result as whole lines, or as one line of JSON. */
void bk_add_dodge_report(bk_buffer *text, const bk_program *program, const bk_dodge_def *def,
                         const bk_dodge_result *result);
void bk_add_dodge_json(bk_buffer *json, const bk_program *program, const bk_dodge_def *def,
                       const bk_dodge_result *result);

typedef struct bk_dodge_picture {
    uint8_t *rgb; /* three bytes a pixel, top row first; yours to free */
    uint32_t width, height;
} bk_dodge_picture;

/** Paints the map, and on it any course. It covers the field, at a pixel to a unit unless that is
 * too large. False if out of memory. */
bool bk_paint_dodge_map(const bk_program *program, const bk_dodge_def *def,
                        const bk_dodge_result *result, bk_dodge_picture *picture);

#endif
