/* Output files that appear whole or not at all, and that file_guard.h allows. */
#ifndef BK_BASE_ATOMIC_FILE_H
#define BK_BASE_ATOMIC_FILE_H

#include "base/buffer.h"

#include <stdio.h>

typedef struct bk_output {
    FILE *file; /* write here; errors are found by bk_output_commit */
    const char *path;
    char *target;    /* what the commit replaces; NULL for stdout, a pipe or a device */
    char *temporary; /* the name of the new file until then */
    bool named;      /* whether it has that name yet */
    bool updates;    /* it is meant to replace an input */
} bk_output;

/** Begins a file, and leaves any that is at `path` as it is. "-" is stdout. */
bool bk_output_open(bk_output *output, const char *path, bk_problem *problem);

/** The same for a file that the command reads and then writes back on purpose, perhaps many times,
 * such as a save. */
bool bk_output_open_update(bk_output *output, const char *path, bk_problem *problem);

/** Finds out now whether every write so far succeeded. If not, the output is discarded. */
bool bk_output_flush(bk_output *output, bk_problem *problem);

/** Closes the file and, if every write succeeded, puts it in place. */
bool bk_output_commit(bk_output *output, bk_problem *problem);

/** Drops what was written. Does nothing to an output that is zeroed, failed or committed. */
void bk_output_discard(bk_output *output);

/** Each opens, writes and commits; the second as an update. */
bool bk_write_file(const char *path, const void *bytes, size_t size, bk_problem *problem);
bool bk_update_file(const char *path, const void *bytes, size_t size, bk_problem *problem);

#endif
