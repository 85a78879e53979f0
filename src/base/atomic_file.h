/* Output files that appear whole or not at all. */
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
} bk_output;

/** Begins a file, and leaves any that is at `path` as it is. "-" is stdout. */
bool bk_output_open(bk_output *output, const char *path, bk_problem *problem);

/** Finds out now whether every write so far succeeded. If not, the output is discarded. */
bool bk_output_flush(bk_output *output, bk_problem *problem);

/** Closes the file and, if every write succeeded, puts it in place. */
bool bk_output_commit(bk_output *output, bk_problem *problem);

/** Drops what was written. Does nothing to an output that is zeroed, failed or committed. */
void bk_output_discard(bk_output *output);

/** Whether writing one path would replace the other. Either may be NULL. */
bool bk_same_file(const char *a, const char *b);

/** Opens, writes and commits. */
bool bk_write_file(const char *path, const void *bytes, size_t size, bk_problem *problem);

#endif
