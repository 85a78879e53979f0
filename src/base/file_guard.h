/* The one guard that keeps a command from writing over a file that it reads, or over another of its
 * outputs, by any path or link. A command need do nothing for it: bk_disk_files notes each file
 * that it reads, and bk_output asks before it opens a file and again before it commits.
 *
 * Only the commands turn it on. A game that links the tools owns its files, and keeps no list. */
#ifndef BK_BASE_FILE_GUARD_H
#define BK_BASE_FILE_GUARD_H

#include "base/buffer.h"

/** Turns the guard on for the rest of the process. */
void bk_guard_files(void);

/** Notes a file that another library reads, or that may be read later. Any thread may call it. */
void bk_guard_input(const char *path);

/** For atomic_file.c: false, with the reason, if writing `path` would replace an input. */
bool bk_guard_spares_inputs(const char *path, bk_problem *problem);

/** For atomic_file.c: notes an output. False if another is the same file, unless `may_repeat`. */
bool bk_guard_output(const char *path, bool may_repeat, bk_problem *problem);

#endif
