/* File paths. On Windows they may also have backslashes and start with a drive. */
#ifndef BK_BASE_PATH_H
#define BK_BASE_PATH_H

#include <stdbool.h>
#include <stddef.h>

/** True on Windows. The command for WebAssembly runs on any system, so it sets this as it starts.
 */
extern bool bk_has_windows_paths;

/** Whether a path names the same file from any folder. */
bool bk_is_absolute_path(const char *path);

/** The length of a path's folder with its last separator, which is where the file's name starts. */
size_t bk_folder_length(const char *path);

/** A slash, or on Windows a backslash. */
bool bk_is_separator(char c);

/** Drops each `.`, and each folder that `..` leaves again, in place. Separators become slashes. */
void bk_tidy_path(char *path);

/** For systems that do not number their files: one spelling for all paths to a file, for the caller
 * to free. NULL if there is none, or on other systems. */
char *bk_full_path(const char *path);

#endif
