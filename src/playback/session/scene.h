/* Scenes: the scripts that a session plays for std/scene.boss's `play_scene`.
 *
 * A scene is a session of its own, kept in step with the one that asked for it. That one goes on
 * stepping, and hears the outcome through an ordinary input, so its timeline covers both.
 */
#ifndef BK_PLAYBACK_SESSION_SCENE_H
#define BK_PLAYBACK_SESSION_SCENE_H

#include "playback/session/session.h"

/** The session to draw and to give the player's inputs to: the innermost scene that is playing, or
 * else `session`. Valid until `session` next changes. Step and seek only the outermost. */
bk_session *bk_session_shown(bk_session *session);

/** Whether the script can play scenes. If not, and nothing is recorded, bk_step does all that
 * bk_session_step would. */
bool bk_session_has_scenes(const bk_session *session);

/** Why a scene could not be started, as whole lines; "" if all could. No step goes past it. */
const char *bk_scene_failure(const bk_session *session);

/** The first session that has faulted or left its replay, with scenes before the one that played
 * them; else `session`. */
const bk_session *bk_troubled_session(const bk_session *session);

#endif
