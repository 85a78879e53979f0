/* An outline is a world's key with blanks in place of the numbers in the script's own variables.
 * Worlds that have one outline differ, for all that matters, only in what fills its blanks.
 */
#ifndef BK_CHECK_STEP_OUTLINE_H
#define BK_CHECK_STEP_OUTLINE_H

#include "check/step/runner.h"

typedef struct bk_blank {
    uint32_t address; /* in the heap */
    uint32_t place;   /* its byte in the key */
} bk_blank;

typedef struct bk_outline {
    bk_key key;      /* with a 0 in each blank */
    uint32_t length; /* of that, in bytes */
    BK_LIST(bk_blank) blanks;
    bk_numbers fixed; /* the addresses of the other words of variables and frames in the key */
} bk_outline;

/** Gives the outline of a runner's world, reusing the outline's lists. Its key is valid until the
 * next bk_key_of. False if the world is too large. */
bool bk_find_outline(bk_runner *runner, bk_outline *outline);

/** As bk_write_key, for the world that has these values in an outline's blanks. */
uint32_t bk_fill_outline(const bk_outline *outline, const int32_t *values, uint32_t *key);

#endif
