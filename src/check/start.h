/* The world that a check starts from: a new game, or the end of a replay. */
#ifndef BK_CHECK_START_H
#define BK_CHECK_START_H

#include "check/context.h"

/** Fills in the context's `session` and `code`. Fails if no check can start from there. */
bool bk_find_start(bk_check_context *context, const bk_program *program, bk_problem *problem);

#endif
