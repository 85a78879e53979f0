/* No course is reported on a search's word. It is recorded, and the recording is played on a new
 * world and checked against the rules of the question, frame by frame.
 */
#include "dodge/trial.h"

#include <stdlib.h>

static bool record(bk_trial *trial, const bk_course *course, bk_replay *replay) {
    bk_problem problem;
    bk_session_def def = bk_trial_session_def(trial);
    def.records = true;
    bk_session *session = bk_session_open(trial->program, &def, &problem);
    if (!session) return false;
    bk_start(&session->fight); /* initial values see where the player starts */
    bk_status status = BK_OK;
    for (uint32_t frame = 0; frame < course->frames && status == BK_OK; frame++) {
        const int32_t words[] = {course->spots[frame].x, course->spots[frame].y};
        bk_set(&session->fight, BK_NO_ACTOR, trial->input, words, 2);
        status = bk_session_step(session);
    }
    bool ok = bk_session_recording(session, replay, &problem);
    bk_session_close(session);
    return ok;
}

/* To within 1/64, rounded down. Returns -1 if the player is hit. */
static int32_t measure_margin(const bk_trial *trial, const bk_fight *fight, bk_spot at) {
    enum { PRECISION = 65536 / 64 };
    int32_t radius = trial->def->radius, margin = 0;
    if (bk_hits(fight, trial->bullets, at.x, at.y, radius)) return -1;
    if (!bk_hits(fight, trial->bullets, at.x, at.y, radius + BK_WIDEST_MARGIN))
        return BK_WIDEST_MARGIN;
    for (int32_t more = BK_WIDEST_MARGIN / 2; more >= PRECISION; more /= 2)
        if (!bk_hits(fight, trial->bullets, at.x, at.y, radius + margin + more)) margin += more;
    return margin;
}

static bool is_legal_move(const bk_trial *trial, bk_spot from, bk_spot to) {
    uint64_t speed = (uint64_t)trial->def->speed;
    return to.x >= 0 && to.x <= trial->field.x && to.y >= 0 && to.y <= trial->field.y &&
           bk_distance_squared(from, to) <= speed * speed;
}

static bool plays_unhit(bk_trial *trial, bk_session *session, const bk_course *course,
                        bk_dodge_result *result) {
    bk_spot last = trial->start;
    bk_status status = BK_OK;
    result->margin = BK_WIDEST_MARGIN;
    for (uint32_t frame = 0; frame < course->frames; frame++) {
        if (status != BK_OK) return false;
        status = bk_session_step(session);
        bk_spot at = course->spots[frame];
        if (!is_legal_move(trial, last, at)) return false;
        result->margins[frame] = measure_margin(trial, &session->fight, at);
        if (result->margins[frame] < result->margin) result->margin = result->margins[frame];
        last = at;
    }
    result->ending = bk_ending(&session->fight);
    result->draws = bk_has_drawn(&session->fight);
    bool caught = trial->watches_player && result->ending == trial->lost && trial->lost != BK_NO_ID;
    bool whole = status == BK_OK ? course->frames == trial->def->frames : status == BK_FINISHED;
    return whole && !caught && result->margin >= 0 && session->diverged_at < 0 && !session->skipped;
}

bool bk_confirm_course(bk_trial *trial, const bk_course *course, bk_dodge_result *result) {
    bk_problem problem;
    bk_session *session = NULL;
    result->margins = calloc(course->frames, sizeof *result->margins);
    if (result->margins && record(trial, course, &result->replay))
        session =
            bk_session_open(trial->program, &(bk_session_def){.replay = &result->replay}, &problem);
    if (!session) trial->out_of_memory = true;
    bool holds = session && plays_unhit(trial, session, course, result);
    bk_session_close(session);
    return holds;
}
