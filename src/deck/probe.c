#include "deck/probe.h"

#include "bulletml/import.h"
#include "runtime/anchors.h"
#include "runtime/shapes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRAIL_MARKS = 120000 };

/* ---- The picked bullet ---- */

/* The running instruction; or, in the standard library, the script's own call of that. */
static uint32_t own_pc(const bk_probe *probe, const bk_machine *m) {
    const bk_program *program = probe->program;
    uint32_t pc = m->pc, frame = (uint32_t)m->heap[m->running->track + BK_TRACK_FRAME];
    while (program->sources.files[bk_position_of(program, pc).file].standard) {
        uint32_t call = (uint32_t)m->heap[frame] - 1;
        if (call >= m->code_count || BK_OPCODE_OF(&m->listing[call]) != BK_OP_CALL) break;
        pc = call;
        frame -= m->listing[call].a;
    }
    return pc;
}

static void note_origin(void *context, const bk_note *note) {
    const bk_probe *probe = context;
    if (note->kind != BK_NOTE_FIRE || !probe->session) return;
    const bk_machine *m = bk_const_machine_of(&probe->session->fight);
    bk_pool pool = bk_pool_of(m, BK_RANGE_FIRST(m->symbols[note->id].value));
    bk_extra_column(&pool, BK_EXTRA_ORIGIN)[bk_pool_rows(&pool) - 1] = (int32_t)own_pc(probe, m);
}

static void close_session(bk_probe *probe) {
    if (probe->session) bk_session_close(probe->session);
    probe->session = NULL;
    probe->found = false;
}

static bool build_program(bk_probe *probe, const bk_program *watched, bk_problem *problem) {
    if (probe->program) return true;
    const bk_source_file *file = &watched->sources.files[watched->sources.main_file];
    bk_program *program = bk_compile(
        &(bk_compile_def){.path = file->path, .importer = bk_import_bulletml, .origins = true});
    if (program && program->image && program->source_hash == watched->source_hash) {
        probe->program = program;
        return true;
    }
    bk_free_program(program);
    return bk_fail(problem, "A bullet can be picked once the saved script is the one that runs");
}

static bool is_in_step(bk_probe *probe, const bk_session *watched) {
    if (!probe->session || watched->frame > probe->session->replay.frames) return false;
    bk_session_seek(probe->session, watched->frame);
    return probe->session->frame == watched->frame &&
           bk_hash(&probe->session->fight) == bk_hash(&watched->fight);
}

static bool play_again(bk_probe *probe, const bk_session *watched, bk_problem *problem) {
    bk_replay recording;
    close_session(probe);
    if (!build_program(probe, watched->program, problem) ||
        !bk_session_recording(watched, &recording, problem))
        return false;
    bk_session_def def = {
        .replay = &recording, .seeks = true, .hooks = {.context = probe, .observe = note_origin}};
    probe->session = bk_session_open(probe->program, &def, problem);
    bk_replay_free(&recording);
    if (probe->session) bk_session_seek(probe->session, watched->frame);
    return probe->session != NULL;
}

/* The last bullet drawn that a circle touches, harmful or not. */
static bool find_topmost(const bk_fight *fight, const int32_t circle[3], bk_bullet_ref *found) {
    bool any = false;
    for (uint32_t index = 0; index < bk_bullet_kinds(fight); index++) {
        bk_pool pool = bk_pool_of(bk_const_machine_of(fight), index);
        for (int32_t row = 0;
             (row = bk_next_touching(&pool, (uint32_t)row, UINT32_MAX, circle)) >= 0; row++) {
            *found = (bk_bullet_ref){index, (uint32_t)row};
            any = true;
        }
    }
    return any;
}

bool bk_probe_pick(bk_probe *probe, const bk_session *watched, const int32_t at[2], int32_t slack,
                   bk_problem *problem) {
    const int32_t exact[3] = {at[0], at[1], 0}, loose[3] = {at[0], at[1], slack};
    bk_bullet_ref place;
    probe->id = 0;
    probe->found = false;
    if (!find_topmost(&watched->fight, exact, &place) &&
        !find_topmost(&watched->fight, loose, &place))
        return true;
    if (!is_in_step(probe, watched) && !play_again(probe, watched, problem)) return false;
    bk_read_bullets(&probe->session->fight, place.index, BK_FIELD_ID, place.row, 1, &probe->id);
    probe->found = bk_find_bullet(&probe->session->fight, probe->id, &probe->place);
    return true;
}

bk_position bk_probe_origin(const bk_probe *probe) {
    bk_pool pool = bk_pool_of(bk_const_machine_of(&probe->session->fight), probe->place.index);
    return bk_position_of(probe->program,
                          (uint32_t)bk_extra_value(&pool, BK_EXTRA_ORIGIN, probe->place.row));
}

/* ---- Marks ---- */

static void add_mark(bk_probe *probe, const int32_t at[2], float radius, float outline,
                     uint32_t color) {
    if (!bk_reserve(&probe->marks, &probe->mark_capacity, probe->mark_count + 1,
                    sizeof *probe->marks))
        return;
    probe->marks[probe->mark_count++] =
        (bk_field_mark){(float)at[0] / BK_ONE, (float)at[1] / BK_ONE, radius, outline, color};
}

static void note_trail_frame(bk_probe *probe, const bk_session *watched) {
    bk_trail_frame *known = &probe->trails[watched->frame % BK_TRAIL_FRAMES];
    known->frame = watched->frame + 1;
    known->count = 0;
    for (uint32_t index = 0; index < bk_bullet_kinds(&watched->fight); index++) {
        bk_bullets bullets = bk_get_bullets(&watched->fight, index);
        if (!bk_reserve(&known->points, &known->capacity,
                        known->count + 2 * (size_t)bullets.count + 1, sizeof *known->points))
            return;
        for (uint32_t row = 0; row < bullets.count; row++) {
            known->points[known->count++] = bullets.x[row];
            known->points[known->count++] = bullets.y[row];
        }
    }
}

/* A future that was rewound may not come again, so its frames are forgotten. */
static void gather_trails(bk_probe *probe, bk_session *watched) {
    const uint32_t now = watched->frame;
    for (size_t i = 0; i < BK_TRAIL_FRAMES; i++)
        if (probe->trails[i].frame > now + 1) probe->trails[i].frame = 0;
    uint32_t frame = now < BK_TRAIL_FRAMES ? 0 : now - BK_TRAIL_FRAMES + 1;
    while (frame < now && probe->trails[frame % BK_TRAIL_FRAMES].frame == frame + 1) frame++;
    for (; frame <= now; frame++) {
        if (watched->frame != frame) bk_session_seek(watched, frame);
        note_trail_frame(probe, watched);
    }
}

static void mark_trails(bk_probe *probe, uint32_t now) {
    for (uint32_t back = 1; back < BK_TRAIL_FRAMES && back <= now; back++) {
        const bk_trail_frame *past = &probe->trails[(now - back) % BK_TRAIL_FRAMES];
        uint32_t color = 0xC8D8FF00U | (200 * (BK_TRAIL_FRAMES - back) / BK_TRAIL_FRAMES);
        if (probe->mark_count + past->count / 2 > MOST_TRAIL_MARKS) return;
        for (size_t i = 0; i < past->count; i += 2) add_mark(probe, past->points + i, 1, 0, color);
    }
}

void bk_probe_update(bk_probe *probe, bk_session *watched, bool may_take_long) {
    bk_problem problem;
    probe->mark_count = 0;
    if (probe->shows_trails) {
        gather_trails(probe, watched);
        mark_trails(probe, watched->frame);
    }
    probe->found =
        probe->id &&
        (is_in_step(probe, watched) || (may_take_long && play_again(probe, watched, &problem))) &&
        bk_find_bullet(&probe->session->fight, probe->id, &probe->place);
    if (!probe->found) return;
    int32_t values[3];
    const bk_bullet_field fields[3] = {BK_FIELD_X, BK_FIELD_Y, BK_FIELD_RADIUS};
    for (int i = 0; i < 3; i++)
        bk_read_bullets(&probe->session->fight, probe->place.index, fields[i], probe->place.row, 1,
                        &values[i]);
    add_mark(probe, values, (float)values[2] / BK_ONE + 7, 2, 0xF2C464FFU);
}

void bk_probe_forget(bk_probe *probe) {
    close_session(probe);
    bk_free_program(probe->program);
    free(probe->marks);
    for (size_t i = 0; i < BK_TRAIL_FRAMES; i++) free(probe->trails[i].points);
    *probe = (bk_probe){.shows_trails = probe->shows_trails};
}
