/* The text of one cell of a spreadsheet. */
#ifndef BK_STATS_CELL_H
#define BK_STATS_CELL_H

#include "base/buffer.h"
#include "compiler/program.h"

/** Adds a cell without its invisible characters or the spaces round it. Any other kind of space,
 * and a line end, becomes a plain space. */
void bk_add_tidy_cell(bk_buffer *tidy, const char *cell);

/** Whether a tidy cell spells a name, give or take case, and spaces or dashes for underscores. */
bool bk_cell_spells(const char *cell, const char *name);

/** Whether a tidy cell is what a spreadsheet shows in place of a value, such as #REF! or #N/A. */
bool bk_is_formula_error(const char *cell);

/** Adds a tidy cell as a script would write that value: TRUE as true, "1,000" as 1000, 50% as 0.5.
 * `separator` is the file's. It fails if a number could mean two things. What it does not know is
 * added unchanged, for bk_parse_value to judge. */
bool bk_add_cell_value(bk_buffer *value, const char *cell, const bk_type *type, char separator,
                       bk_problem *problem);

#endif
