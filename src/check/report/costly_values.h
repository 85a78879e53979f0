/* Which variables and waits make a fight too large to visit. Random play counts the values that
 * each of those that the search keeps can take.
 */
#ifndef BK_CHECK_REPORT_COSTLY_VALUES_H
#define BK_CHECK_REPORT_COSTLY_VALUES_H

#include "check/exhaustive/search.h"

enum { BK_MOST_COSTLY_VALUES = 3 };

typedef struct bk_costly_value {
    const bk_variable *variable; /* or NULL for the time left to a wait */
    bk_position at;
    uint32_t values; /* that were seen */
} bk_costly_value;

/** The costliest first. */
typedef struct bk_costly_values {
    bk_costly_value items[BK_MOST_COSTLY_VALUES];
    uint32_t count;
    bool bullets; /* their positions tell worlds apart too */
} bk_costly_values;

/** For a search that could not finish. */
bk_costly_values bk_find_costly_values(bk_region *region, const bk_search *search);

/** Continues a reason with what costs most, and gives advice on it. It may add nothing. */
void bk_add_costly_values(bk_buffer *reason, bk_buffer *advice, const bk_program *program,
                          const bk_costly_values *costly);

#endif
