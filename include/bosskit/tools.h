/* bosskit's tools, for a game in development: it compiles a script while it runs, reloads it after
 * an edit, and records a replay that `bosskit run`, `play` and `check` accept.
 *
 *     bk_live_error error;
 *     bk_live *live = bk_live_open("golem.boss", NULL, &error);
 *     if (!live) return fputs(error.text, stderr);
 *     bk_fight *fight = bk_live_fight(live);         // for every call of bosskit.h but bk_step
 *
 *     while (playing) {
 *         if (bk_live_changed(live) && !bk_live_reload(live, &error)) fputs(error.text, stderr);
 *         bk_set(fight, BK_NO_ACTOR, bk_find(fight, BK_VARIABLE, "player"), at, 2);
 *         bk_live_step(live);
 *     }
 *     bk_live_write_replay(live, "last.replay", &error);
 *     bk_live_close(live);
 *
 * Link bosskit-tools in place of bosskit: it holds the runtime too. Unlike the runtime, it
 * allocates and opens files. Where a call takes an `error`, that may be NULL.
 */
#ifndef BOSSKIT_TOOLS_H
#define BOSSKIT_TOOLS_H

#include <bosskit/bosskit.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A fight that runs from its script's source, and records all that goes into it. */
typedef struct bk_live bk_live;

/** Why a call failed, as whole lines that are ready to print. */
typedef struct bk_live_error {
    char text[4096];
} bk_live_error;

/** Compiles a script or a BulletML file and makes a fight that has not started; NULL on failure.
 * `def` may be NULL. Its image and memory are not used. */
BK_API bk_live *bk_live_open(const char *path, const bk_def *def, bk_live_error *error);

/** Frees it all. `live` may be NULL. */
BK_API void bk_live_close(bk_live *live);

/** The fight, at the same address until it is closed. Leave its `hooks` alone, and use the calls
 * below in place of bk_step, bk_start_bot and bk_restore. */
BK_API bk_fight *bk_live_fight(bk_live *live);

/** Runs one frame, and returns what bk_step does. */
BK_API bk_status bk_live_step(bk_live *live);

/** Lets one of the script's bots play from this frame on. A fight can have one. */
BK_API bk_status bk_live_start_bot(bk_live *live, bk_id bot);

/** Goes back to where bk_frame was `frame`, and forgets all that came after. Hooks are not called
 * and no event is left to read. */
BK_API bk_status bk_live_rewind(bk_live *live, uint32_t frame);

/** Whether one of the script's files has changed since it was last compiled, or failed to be. */
BK_API bool bk_live_changed(const bk_live *live);

/** Compiles the script again and plays the recording on it, by name, up to the present frame. Hooks
 * are not called and no event is left to read. On failure the fight goes on as it was. On success
 * ids and handles may differ: ask bk_find and bk_live_actor again. */
BK_API bool bk_live_reload(bk_live *live, bk_live_error *error);

/** The living actor with this bk_actor_number, or BK_NO_ACTOR. */
BK_API bk_actor bk_live_actor(const bk_live *live, uint32_t number);

/** The compiled script, for a bk_def of your own. It lasts until the next reload. */
BK_API const void *bk_live_image(const bk_live *live, size_t *size);

/** Writes the fight so far as a replay. The file is replaced whole or not at all. */
BK_API bool bk_live_write_replay(const bk_live *live, const char *path, bk_live_error *error);

/** Sets the `saved` variables from a save file, before the start. With no file it is a new game. */
BK_API bool bk_live_read_save(bk_live *live, const char *path, bk_live_error *error);

/** Writes the `saved` variables to a save file, whole or not at all. */
BK_API bool bk_live_write_save(const bk_live *live, const char *path, bk_live_error *error);

#ifdef __cplusplus
}
#endif

#endif
