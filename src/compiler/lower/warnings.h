/* Warnings about scripts that build, but are unlikely to do what was meant (warnings.c). Those
 * about numbers are with expr/terms.h. */
#ifndef BK_COMPILER_LOWER_WARNINGS_H
#define BK_COMPILER_LOWER_WARNINGS_H

#include "compiler/lower/coder.h"

/** Warns of each branch of a `race` or an `all` that looks meant to follow the one before it. */
void bk_warn_of_instant_branches(bk_coder *f, const bk_node *group);

/** Warns if an initial value, whose code has just been made, uses a variable that is not set yet.
 * Its lines and its mentions of variables start at these indexes in the instance. */
void bk_warn_of_early_uses(bk_coder *f, const bk_node *initial, uint32_t first_line,
                           uint32_t first_mention);

/** Checks the code of abstract kinds that no kind runs. It is left out of the image, so this comes
 * after linking, and its errors become warnings. */
void bk_check_unused_kinds(bk_compiler *c);

#endif
