/* Plays the WAV files that a script binds to its events. */
#ifndef BK_VIEWER_SOUND_H
#define BK_VIEWER_SOUND_H

#include <bosskit/stage.h>

typedef struct bk_sound bk_sound;

/** Files are looked for from the folder of the script at `script_path`. NULL if out of memory. */
bk_sound *bk_create_sound(const char *script_path);

void bk_destroy_sound(bk_sound *sound);

/** Takes over a draw list's bindings, and loads the files that are new. The audio device opens
 * with the first; if there is none, all stays silent. */
void bk_bind_sounds(bk_sound *sound, const bk_draw_list *list);

/** Drops every file, so that it is read again. */
void bk_forget_sounds(bk_sound *sound);

/** Whether a file is bound to an event, given its name and its first word. */
bool bk_has_sound(const bk_sound *sound, const char *event, int32_t cue);

void bk_play_sound(bk_sound *sound, const char *event, int32_t cue);

/** What is wrong with a missing or broken file, with its path; NULL past the last. Each is also
 * printed to stderr once. */
const char *bk_sound_problem(const bk_sound *sound, uint32_t index);

#endif
