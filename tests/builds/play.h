/* A seeded host that plays any fight, and sums up all that it saw on each frame. */
#ifndef BK_TESTS_BUILDS_PLAY_H
#define BK_TESTS_BUILDS_PLAY_H

#include <bosskit/bosskit.h>

enum { MOST_FRAMES = 600 };

/* What is summed up. */
typedef enum aspect {
    HASH,
    STATUSES, /* of every call */
    EVENTS,
    NOTES,
    FAULTS,
    BUDGET, /* what was left of it */
    WAITS,
    PLACES, /* of faults and waits */
    DRAWING,
    SNAPSHOT, /* its very bytes */
    ASPECT_COUNT
} aspect;

typedef struct play_record {
    uint64_t sums[MOST_FRAMES][ASPECT_COUNT];
    uint32_t frames, dozing_frames;
    bk_fault_kind fault;
} play_record;

typedef struct play_def {
    const void *image;
    size_t image_size;
    uint32_t seed, frames;
    bool as_shipped; /* no looks, bots or stand-ins */
} play_def;

/** Exits if the fight cannot be set up. */
void play(const play_def *def, play_record *record);

#endif
