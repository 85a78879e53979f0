/* Where on the disk a path really leads, through any links. */
#ifndef BK_BASE_FILE_PLACE_H
#define BK_BASE_FILE_PLACE_H

#include <stdbool.h>

/** The full path of a file that exists, for the caller to free. NULL, with errno, on failure. */
char *bk_resolve_path(const char *path);

/** The same for where a file that is not there yet would be made. */
char *bk_resolve_absent_path(const char *path);

/** Whether writing one path would replace the other. Either may be NULL. */
bool bk_same_file(const char *a, const char *b);

/** Whether it exists, and is not a folder, a pipe or a device. Links are followed. */
bool bk_is_regular_file(const char *path);

/** Whether it is the file that standard output goes to. */
bool bk_is_standard_output(const char *path);

/** Waits until no other bosskit is updating a file in this file's folder, where the system has such
 * locks. Give the result to bk_unlock_folder. */
int bk_lock_folder_of(const char *path);
void bk_unlock_folder(int lock);

#endif
