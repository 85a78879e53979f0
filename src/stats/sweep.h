/* What the two readers of sweeps share. */
#ifndef BK_STATS_SWEEP_H
#define BK_STATS_SWEEP_H

#include "stats/stats.h"

enum { BK_SETTABLE = BK_IS_PARAM | BK_IS_INPUT | BK_IS_SAVED };

/** Adds a row that sets nothing yet. NULL on failure, which may be for the limit. */
bk_sweep_row *bk_add_sweep_row(bk_sweep *sweep, const char *label, bk_problem *problem);

/** Checks a value against a variable's type, and adds it to a row. */
bool bk_add_sweep_set(bk_sweep_row *row, const bk_program *program, bk_id variable,
                      const char *value, bk_problem *problem);

/** Labels a row that sets something by what it sets, as that was understood. */
bool bk_label_by_sets(bk_sweep_row *row, bk_problem *problem);

/** Pairs each row of `sweep` with each of `more`, which it then frees. */
bool bk_cross_sweeps(bk_sweep *sweep, bk_sweep *more, bk_problem *problem);

#endif
