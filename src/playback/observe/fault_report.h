/* A fight's troubles in words. Each function adds whole lines. */
#ifndef BK_PLAYBACK_OBSERVE_FAULT_REPORT_H
#define BK_PLAYBACK_OBSERVE_FAULT_REPORT_H

#include "playback/session/session.h"

/** What went wrong, with any reason or value. It alone adds no line end. */
void bk_add_fault_cause(bk_buffer *text, bk_fault fault);

/** A line of source, and a caret under it. */
void bk_report_source(bk_buffer *lines, const bk_program *program, bk_position at);

/** `file:line:column: SEVERITY: ...`, the line of source and a caret. */
void bk_report_fault(bk_buffer *lines, const bk_program *program, const char *severity,
                     bk_fault fault);

/** What each track waits on, where, and for how long it has. */
void bk_report_waits(bk_buffer *lines, const bk_program *program, const bk_fight *fight);

/** Whether the fight left its replay only as a mended script should: it has come to an ending,
 * where the checker had found a defect, or sooner than the older script did and with no hash wrong.
 */
bool bk_has_outgrown_replay(const bk_session *session);

/** Where the fight left its replay, if it did. */
void bk_report_divergence(bk_buffer *lines, const bk_session *session);

#endif
