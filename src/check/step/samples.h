/* Values to try where the host has too many to try them all. Each is made from a seed, so that
 * a search has just one number to choose. */
#ifndef BK_CHECK_STEP_SAMPLES_H
#define BK_CHECK_STEP_SAMPLES_H

#include "check/step/runner.h"

/** Seeds go up to this. Seed 0 gives zero. */
enum { BK_LAST_SEED = 0xFFFFF };

/** A number for the input, message or extern fn `id`. It is up to `usual`, unless the script
 * suggests another. Small ones are likelier, unless it is to fall `evenly`. */
int32_t bk_sample_number(const bk_runner *runner, bk_id id, uint32_t seed, uint32_t usual,
                         bool evenly);

/** The same for a vector, whose `axes` words it fills in. */
void bk_sample_vector(const bk_runner *runner, bk_id id, uint32_t seed, int32_t *vector,
                      uint32_t axes);

#endif
