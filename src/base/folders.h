/* Making folders on the disk. */
#ifndef BK_BASE_FOLDERS_H
#define BK_BASE_FOLDERS_H

#include "base/buffer.h"

/** Makes whichever folders are missing on the way to a file. */
bool bk_make_folders_for(const char *file, bk_problem *problem);

#endif
