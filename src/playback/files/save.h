/* Save files: a script's `saved` variables as text, by name. See docs/guides/saves.md. */
#ifndef BK_PLAYBACK_FILES_SAVE_H
#define BK_PLAYBACK_FILES_SAVE_H

#include "base/buffer.h"
#include "compiler/program.h"

enum { BK_SAVE_VERSION = 1 };

/** Sets the saved variables of a fight that has not started. With no file at `path` it is a new
 * game. If the save is refused, the fight has not changed. `seen`, unless NULL, gets the
 * file's text, for bk_store_save. */
bool bk_restore_save(bk_fight *fight, const bk_program *program, const char *path, bk_buffer *seen,
                     bk_problem *problem);

/** Writes the saved variables, keeping the file's comments and the names that the script lacks. A
 * file that bk_restore_save would refuse is left as it is.
 *
 * With `seen`, so is a file in which something else has changed one of these variables since; the
 * values then go to a new file beside it, which the problem names. */
bool bk_store_save(const bk_fight *fight, const bk_program *program, const char *path,
                   bk_buffer *seen, bk_problem *problem);

#endif
