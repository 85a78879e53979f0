/* What a long command shows on a terminal while it works, and Ctrl-C as a request to stop. */
#ifndef BK_CLI_PROGRESS_H
#define BK_CLI_PROGRESS_H

#include <stdatomic.h>

/** From now on Ctrl-C sets the flag that this returns. A second one ends the program. */
const atomic_bool *bk_begin_progress(void);

/** Rewrites the progress line, a few times a second at most, if stderr is a terminal. */
__attribute__((format(printf, 1, 2))) void bk_print_progress(const char *format, ...);

/** Wipes the line, so that something else can be printed. */
void bk_hide_progress(void);

/** Wipes the line, and gives Ctrl-C its usual meaning again. */
void bk_end_progress(void);

#endif
