/* The random streams: Chris Doty-Humphrey's SFC32, which needs no multiplication. */
#ifndef BK_RUNTIME_RANDOM_H
#define BK_RUNTIME_RANDOM_H

#include "runtime/machine.h"

/** Seeds each stream from the seed and its name, so that adding a stream moves no other. */
void bk_seed_streams(bk_machine *m, uint32_t seed);

/** Whether anything has drawn from a stream. */
bool bk_stream_used(const uint32_t *state);

/** A draw from 0 to `last`. */
BK_FOR_NATIVE uint32_t bk_random(bk_machine *m, bk_id stream, uint32_t last);

/** A position among the weights, in proportion; -1, with no draw, if none is above 0. */
int32_t bk_pick(bk_machine *m, bk_id stream, const int32_t *weights, uint32_t count);

#endif
