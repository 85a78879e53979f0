/* What module.mjs calls, beside `main`. */
#ifndef BK_WEB_COMMAND_EXPORTS_H
#define BK_WEB_COMMAND_EXPORTS_H

/** Gives noteFile each file that a script needs in order to be played, at least once, and whether
 * or not it is there. */
void bk_note_script_files(const char *script);

/** The text of a replay, however it was saved, for the caller to free; or NULL after a complaint.
 */
char *bk_read_replay_text(const char *path);

#endif
