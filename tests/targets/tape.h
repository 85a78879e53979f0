/* A recorded fight as plain words, which any target can play back with no files and no libc. */
#ifndef BK_TESTS_TAPE_H
#define BK_TESTS_TAPE_H

#include <bosskit/bosskit.h>

/* An entry is a kind (one of these, or a bk_note_kind), an id, an actor, a count and the values. */
enum { TAPE_STEPS = 100, TAPE_HASH, TAPE_END, TAPE_ENTRY_WORDS = 4 };

typedef struct tape {
    const char *name;
    const void *image;
    size_t image_size;
    uint32_t *memory;
    size_t memory_size;
    const int32_t *entries;
} tape;

extern const tape recorded;

typedef struct tape_result {
    const char *problem; /* NULL if every hash matched */
    uint32_t frames, hashes;
    uint64_t hash;
} tape_result;

/** Plays the tape. `step` stands for bk_step, so that a target can time it. At each hash it also
 * takes a snapshot, if `spare` is given, and goes on from that. */
tape_result play_tape(bk_kernel kernel, bk_status (*step)(bk_fight *fight), void *spare,
                      size_t spare_size);

#endif
