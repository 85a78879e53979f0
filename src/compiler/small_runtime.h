/* Whether a script can run on a runtime that is compiled with BK_SMALL. That runtime has no room
 * for reasons: its bk_is_supported says only yes or no. */
#ifndef BK_COMPILER_SMALL_RUNTIME_H
#define BK_COMPILER_SMALL_RUNTIME_H

#include "compiler/program.h"

/** For a program that was compiled with no errors. If it does not fit, this adds an error, ready to
 * print, for each kind of bullet and each function that stands in the way. */
bool bk_fits_small_runtime(const bk_program *program, bk_buffer *errors);

#endif
