/* The standard library, built in. cmake/embed_std.cmake writes the table. */
#ifndef BK_COMPILER_SOURCE_STD_FILES_H
#define BK_COMPILER_SOURCE_STD_FILES_H

#include <stddef.h>

typedef struct bk_std_file {
    const char *name; /* as `use` spells it: "battle.phases" */
    const char *path; /* "std/battle/phases.boss" */
    const unsigned char *text;
    size_t length;
} bk_std_file;

/** Ends with an entry whose name is NULL. */
extern const bk_std_file bk_std_files[];

#endif
