/* observe/ tells of a session without changing it: watched variables (watch.h), a fault's report
 * (fault_report.h), and this trace of what happened, as JSON Lines. docs/reference/formats.md
 * describes it.
 */
#ifndef BK_PLAYBACK_OBSERVE_TRACE_H
#define BK_PLAYBACK_OBSERVE_TRACE_H

#include "playback/session/session.h"
#include "playback/values/value_text.h"

/** Adds the line for a note from the session's `observe` hook, if it has one. */
void bk_trace_note(bk_buffer *lines, const bk_session *session, const bk_note *note);

/** Adds the line for a note of one of the session's scenes: the scene's own, inside another. */
void bk_trace_scene_note(bk_buffer *lines, const bk_session *session, const bk_session *scene,
                         const bk_note *note);

/** Adds the `bullets` line of the frame that has just run. */
void bk_trace_bullets(bk_buffer *lines, const bk_session *session);

/** Adds a `watch` line for the frame that has just run. */
void bk_trace_watch(bk_buffer *lines, const bk_session *session, const char *name,
                    bk_typed_value value);

/** Adds the line that a user sees for a `print` note: the frame, and what it says. */
void bk_add_print_line(bk_buffer *lines, const bk_session *session, uint32_t frame,
                       const bk_note *note);

#endif
