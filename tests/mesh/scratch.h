/* A temporary folder for a group of tests. */
#ifndef BK_TESTS_SCRATCH_H
#define BK_TESTS_SCRATCH_H

/** A cmocka group's setup and teardown. */
int bk_make_scratch(void **state);
int bk_remove_scratch(void **state);

/** The path of a file in the folder, valid until the next call of this or bk_write_scratch. */
const char *bk_scratch_path(const char *name);

/** Writes a file there, and gives its path. */
const char *bk_write_scratch(const char *name, const char *text);

#endif
