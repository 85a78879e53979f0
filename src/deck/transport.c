#include "deck/transport.h"

#include "playback/files/load.h"
#include "playback/session/scene.h"

#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>

/* Going back this soon after a phase began goes to the one before. */
enum { JUST_BEGUN = 30 };

enum { FURTHEST_SKIP = 36000 };

static uint64_t stamp_files(const bk_program *program) {
    return bk_stamp_sources(1, program);
}

static void know(bk_transport *transport, const bk_session *session) {
    if (session->frame > transport->timeline.known) transport->timeline.known = session->frame;
}

static void scout_note(void *context, const bk_note *note) {
    bk_transport *transport = context;
    if (transport->scout) bk_timeline_note(&transport->timeline, transport->scout, note);
}

static void dismiss_scout(bk_transport *transport) {
    if (transport->scout) bk_session_close(transport->scout);
    transport->scout = NULL;
}

static void send_scout(bk_transport *transport) {
    dismiss_scout(transport);
    bk_replay so_far = transport->session->replay;
    if (transport->watched.bot) {
        bk_replay_cut(&so_far, transport->bot_frame,
                      bk_replay_inputs_before(&so_far, transport->bot_frame + 1));
    }
    bk_session_def def = {.replay = &so_far,
                          .bot = transport->watched.bot,
                          .hooks = {.context = transport, .observe = scout_note}};
    bk_problem problem; /* without a scout, the timeline fills in as the fight plays */
    transport->scout = bk_session_open(transport->session->program, &def, &problem);
}

void bk_transport_open(bk_transport *transport, const bk_watched *watched) {
    *transport = (bk_transport){.watched = *watched, .session = watched->session};
    transport->bot_frame = watched->session->replay.frames;
    transport->stamp = transport->next_stamp = stamp_files(*watched->program);
    send_scout(transport);
}

void bk_transport_close(bk_transport *transport) {
    dismiss_scout(transport);
    bk_timeline_free(&transport->timeline);
    bk_buffer_free(&transport->errors);
}

void bk_transport_note(bk_transport *transport, const bk_note *note) {
    bk_timeline_note(&transport->timeline, transport->session, note);
}

bk_status bk_transport_step(bk_transport *transport) {
    const bk_watched *watched = &transport->watched;
    bk_session *session = transport->session;
    uint32_t before = session->frame;
    bk_status status = watched->step ? watched->step(watched->context) : bk_session_step(session);
    know(transport, session);
    if (session->frame != before) transport->wanted = session->frame;
    return status;
}

void bk_transport_seek(bk_transport *transport, uint32_t frame) {
    bk_session *session = transport->session;
    bk_status status =
        bk_session_seek(session, frame < session->reached ? frame : session->reached);
    while (status == BK_OK && session->frame < frame) status = bk_transport_step(transport);
    transport->wanted = session->frame;
}

static bool scout_until(bk_transport *transport, uint32_t end, uint32_t frames) {
    bk_session *scout = transport->scout;
    if (!scout || scout->frame >= end) return false;
    assert(scout != transport->session);
    bk_status status = BK_OK;
    for (uint32_t i = 0; i < frames && scout->frame < end && status == BK_OK; i++) {
        status = bk_session_step(scout);
        know(transport, scout);
    }
    if (status != BK_OK) dismiss_scout(transport);
    return true;
}

bool bk_transport_scout(bk_transport *transport, uint32_t frames) {
    if (!transport->scout) return false;
    uint32_t end = transport->watched.frames;
    if (!transport->watched.replaying && end > 0) end += transport->session->frame / end * end;
    if (transport->by_hand) end = transport->scout->replay.frames;
    return scout_until(transport, end, frames);
}

/* The next or last mark of bk_timeline_chapters. What a mark records is seen only once its frame
 * has run, so a chapter starts on the frame after it. */
static const bk_timeline_mark *find_chapter(const bk_transport *transport, bool forward) {
    const bk_session *session = transport->session;
    const bk_timeline_row *row = bk_timeline_chapters(&transport->timeline, session->program);
    if (forward) {
        size_t next = bk_mark_from(row, session->frame);
        return next < row->count ? &row->marks[next] : NULL;
    }
    size_t next = bk_mark_from(row, session->frame > JUST_BEGUN ? session->frame - JUST_BEGUN : 0);
    return next > 0 ? &row->marks[next - 1] : NULL;
}

static const bk_timeline_mark *scout_for_chapter(bk_transport *transport) {
    const bk_timeline_mark *chapter = find_chapter(transport, true);
    uint32_t end = transport->session->frame + FURTHEST_SKIP;
    while (!chapter && scout_until(transport, end, 60)) chapter = find_chapter(transport, true);
    return chapter;
}

bool bk_transport_skip(bk_transport *transport, bool forward) {
    uint32_t known = transport->timeline.known;
    if (forward && transport->by_hand) send_scout(transport);
    const bk_timeline_mark *chapter =
        forward ? scout_for_chapter(transport) : find_chapter(transport, false);
    uint32_t frame = chapter ? chapter->frame + 1 : 0;
    if (transport->by_hand) {
        bk_timeline_cut(&transport->timeline, known);
        send_scout(transport);
    }
    if (forward && frame == 0) return false;
    bk_transport_seek(transport, frame);
    return true;
}

static bool hand_over(bk_transport *transport, bk_problem *problem) {
    bk_session *session = transport->session;
    if (!bk_session_take_over(session, problem)) return false;
    dismiss_scout(transport);
    bk_timeline_cut(&transport->timeline, session->frame);
    transport->by_hand = true;
    transport->watched.bot = NULL;
    transport->watched.replaying = false;
    return true;
}

bool bk_transport_take_over(bk_transport *transport, bk_problem *problem) {
    const bk_session *session = transport->session;
    return (transport->by_hand && session->frame >= session->replay.frames) ||
           hand_over(transport, problem);
}

/* The frame that shows the next chapter if `bot` plays from here, or 0. */
static uint32_t scout_with_bot(bk_transport *transport, const char *bot) {
    uint32_t now = transport->session->frame;
    bk_timeline_cut(&transport->timeline, now);
    transport->watched.bot = bot;
    transport->bot_frame = now;
    send_scout(transport);
    const bk_timeline_mark *chapter = scout_for_chapter(transport);
    uint32_t frame = chapter ? chapter->frame + 1 : 0;
    transport->watched.bot = NULL;
    bk_timeline_cut(&transport->timeline, now);
    send_scout(transport);
    return frame;
}

bool bk_transport_earn_phase(bk_transport *transport, const char *name) {
    bk_session *session = transport->session;
    bk_id bot = bk_find(&session->fight, BK_BOT, name);
    if (bot == BK_NO_ID || transport->watched.bot || bk_session_shown(session) != session) {
        return false;
    }
    uint32_t frame = scout_with_bot(transport, name);
    bk_problem problem;
    if (frame == 0 || !bk_transport_take_over(transport, &problem)) return false;
    bk_session_start_bot(session, bot);
    bk_transport_seek(transport, frame);
    return hand_over(transport, &problem);
}

static bool run_again(bk_transport *transport, const bk_program *program, const char *assignment,
                      bk_problem *problem) {
    bk_timeline old = transport->timeline;
    transport->timeline = (bk_timeline){0};
    if (!bk_session_reload(transport->session, program, &assignment, assignment ? 1 : 0, problem)) {
        bk_timeline_free(&transport->timeline);
        transport->timeline = old;
        return false;
    }
    bk_timeline_free(&old);
    know(transport, transport->session);
    send_scout(transport);
    return true;
}

/* An earlier edit may have ended the fight before the frame that was being looked at. */
static void return_to_wanted(bk_transport *transport) {
    uint32_t wanted = transport->wanted;
    if (transport->session->frame < wanted) bk_transport_seek(transport, wanted);
    transport->wanted = wanted;
}

bool bk_transport_set(bk_transport *transport, const char *assignment, bk_problem *problem) {
    if (!run_again(transport, transport->session->program, assignment, problem)) return false;
    return_to_wanted(transport);
    return true;
}

bool bk_transport_seed(bk_transport *transport, uint32_t seed, bk_problem *problem) {
    bk_session *session = transport->session;
    const uint32_t old = session->replay.seed;
    session->replay.seed = seed;
    if (!bk_transport_set(transport, NULL, problem)) {
        session->replay.seed = old;
        return false;
    }
    return session->replay.seed == seed ||
           bk_fail(problem, "The seed can be set once the recording fits the script again");
}

/* An editor may empty a file some time before it writes it, and an empty script compiles. */
static bool is_being_written(const bk_program *program) {
    for (uint32_t i = 0; i < program->sources.file_count; i++) {
        const bk_source_file *file = &program->sources.files[i];
        struct stat found;
        if (file->standard || file->length == 0 || stat(file->path, &found) != 0) continue;
        if (S_ISREG(found.st_mode) && found.st_size == 0) return true;
    }
    return false;
}

static void watch_scene(bk_transport *transport) {
    const bk_program *scene = bk_session_shown(transport->session)->program;
    if (scene == transport->session->program) scene = NULL;
    uint64_t stamp = scene ? stamp_files(scene) : 0;
    if (scene == transport->scene && stamp != transport->scene_stamp) transport->stamp = 0;
    transport->scene = scene;
    transport->scene_stamp = stamp;
}

bool bk_transport_edited(bk_transport *transport) {
    watch_scene(transport);
    uint64_t before = transport->next_stamp;
    transport->next_stamp = stamp_files(*transport->watched.program);
    return transport->next_stamp == before && before != transport->stamp &&
           !is_being_written(*transport->watched.program);
}

bool bk_transport_reload(bk_transport *transport) {
    bk_program **current = transport->watched.program;
    transport->stamp = stamp_files(*current);
    bk_buffer_clear(&transport->errors);
    bk_program *program = bk_load_program(transport->watched.path, &transport->errors);
    transport->misfit = false;
    if (!program) return false;
    if (program->sources.warnings) fputs(program->sources.warnings, stderr);
    bk_problem problem;
    if (!run_again(transport, program, NULL, &problem)) {
        bk_buffer_print(&transport->errors, "%s: error: %s\n", transport->watched.path,
                        problem.text);
        transport->misfit = true;
        bk_free_program(program);
        return false;
    }
    bool saved_meanwhile = stamp_files(*current) != transport->stamp;
    transport->stamp = saved_meanwhile ? 0 : stamp_files(program);
    bk_buffer_clear(&transport->errors);
    bk_free_program(*current);
    *current = program;
    return_to_wanted(transport);
    return true;
}
