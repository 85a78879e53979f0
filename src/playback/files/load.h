/* files/ has a header for each kind of file that the tools read or write, such as replay.h and
 * save.h. Start here, where a user's file becomes a program. */
#ifndef BK_PLAYBACK_FILES_LOAD_H
#define BK_PLAYBACK_FILES_LOAD_H

#include "playback/values/symbols.h"

/** Compiles a script or a BulletML file. On failure returns NULL, and adds messages that are ready
 * to print to `errors`. Free the result with bk_free_program. */
bk_program *bk_load_program(const char *path, bk_buffer *errors);

/** bk_compile_program with BulletML: a program that may have errors, or NULL if out of memory. */
bk_program *bk_compile_file(const char *path);

/** The same two, reading from `files`, which must outlive the program: its scenes come from there.
 */
bk_program *bk_load_program_from(const bk_files *files, const char *path, bk_buffer *errors);
bk_program *bk_compile_file_from(const bk_files *files, const char *path);

/** Folds the size and date of a file, or of each that a program was built from, into a number that
 * changes when they do. */
uint64_t bk_stamp_file(uint64_t stamp, const char *path);
uint64_t bk_stamp_sources(uint64_t stamp, const bk_program *program);

/** Whether a file is, or was meant to be, an image that `bosskit build` wrote. */
bool bk_is_image_file(const char *path);

/** Reads and verifies such an image, as a program with no types or source. */
bk_program *bk_load_image(const char *path, bk_problem *problem);

/** The same from a copy of an image in memory, which need not be aligned. */
bk_program *bk_program_from_image(const void *image, size_t size, bk_problem *problem);

#endif
