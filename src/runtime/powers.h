/* Powers, logarithms and the tangent, on nums. Like those of fixed.h, their results never change.
 *
 * Each is worked out to about 40 bits and then rounded to nearest, and saturates. None can fail. */
#ifndef BK_RUNTIME_POWERS_H
#define BK_RUNTIME_POWERS_H

#include <stdint.h>

/** e to the power x. */
int32_t bk_num_exp(int32_t x);

/** The natural logarithm; the lowest num for an x that is not above 0. */
int32_t bk_num_log(int32_t x);

/** 1 if the exponent is 0. A negative base gives 0 unless the exponent is whole. */
int32_t bk_num_pow(int32_t base, int32_t exponent);

/** At a quarter turn it is the highest num, and at minus a quarter the lowest. */
int32_t bk_tan(int32_t angle);

#endif
