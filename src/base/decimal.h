/* Fixed-point numbers as decimals, the same in every locale. */
#ifndef BK_BASE_DECIMAL_H
#define BK_BASE_DECIMAL_H

#include "base/buffer.h"

/* How many of the smallest step make one. */
#define BK_STEPS_PER_NUM 65536.0
#define BK_STEPS_PER_DEGREE (4294967296.0 / 360)
#define BK_STEPS_PER_FRACTION 2147483648.0

/** Adds `steps / steps_per_unit`, in the fewest digits that round back to `steps`. */
void bk_add_decimal(bk_buffer *buffer, int64_t steps, double steps_per_unit);

/** Reads a number such as -1_000.5 or 2e-3 and moves `*text` past it. False if there is none. */
bool bk_read_decimal(const char **text, double *number);

#endif
