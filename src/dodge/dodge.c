/* The order of the searches: cheap and coarse first. Each is bounded by its own size or by counted
 * work, so the result is the same on every machine unless time runs out.
 */
#include "dodge/trial.h"

#include <math.h>
#include <stdlib.h>

static const uint64_t work_for_widening = 600000000, work_for_smoothing = 300000000;
static const double search_share = 0.8; /* of the time; the rest is kept for the map */

static const struct round {
    bk_beam beam;
    int fineness; /* the grid's pitch is halved this many times; -1 for no grid */
} rounds[] = {{{.width = 8, .hop = 4, .move_count = 9}, -1},
              {{.width = 32, .hop = 3, .move_count = 17}, 0},
              {{.width = 0}, 1},
              {{.width = 160, .hop = 2, .move_count = 17}, 2},
              {{.width = 0}, 3},
              {{.width = 640, .hop = 1, .move_count = 33}, 4},
              {{.width = 0}, 5},
              {{.width = 0}, 6}};

bk_dodge_def bk_default_dodge_def(void) {
    return (bk_dodge_def){.input = "player",
                          .speed = BK_NUM(4),
                          .radius = BK_NUM(2),
                          .frames = 600,
                          .seed_count = 1,
                          .seconds = 20};
}

/* A power of two: 2 by default, more in a large field, and less for a slow player in a small one.
 */
static int32_t coarsest_pitch(const bk_trial *trial) {
    int32_t pitch = 1 << 10;
    while ((double)pitch * pitch * 131072 < (double)trial->field.x * trial->field.y) pitch *= 2;
    while (pitch < BK_NUM(2) && pitch * 4 <= trial->def->speed) pitch *= 2;
    return pitch;
}

static void free_course(bk_dodge_result *result) {
    free(result->course.spots);
    free(result->margins);
    bk_replay_free(&result->replay);
}

static int64_t total_margin(const bk_dodge_result *result) {
    int64_t total = 0;
    for (uint32_t i = 0; i < result->course.frames; i++) total += (int64_t)sqrt(result->margins[i]);
    return total;
}

/* Takes over a course, and keeps it if it holds up and beats the result's. Returns whether it held.
 */
static bool offer_course(bk_trial *trial, bk_course course, bk_dodge_result *result) {
    bk_dodge_result offered = *result;
    offered.verdict = BK_DODGEABLE;
    offered.course = course;
    offered.margins = NULL;
    offered.replay = (bk_replay){0};
    bool holds = bk_confirm_course(trial, &course, &offered);
    bool better =
        holds &&
        (result->verdict != BK_DODGEABLE || offered.margin > result->margin ||
         (offered.margin == result->margin && total_margin(&offered) > total_margin(result)));
    free_course(better ? result : &offered);
    if (better) *result = offered;
    return holds;
}

static bool try_beam(bk_trial *trial, bk_beam beam, bk_dodge_result *result) {
    bk_course course;
    return beam.width && bk_beam_search(trial, beam, &course) &&
           offer_course(trial, course, result);
}

static bool try_grid(bk_trial *trial, int32_t pitch, int32_t margin, const bk_course *near,
                     bk_dodge_result *result) {
    bk_course course;
    return bk_flood_search(trial, pitch, margin, near, &course) &&
           offer_course(trial, course, result);
}

/* `*pitch` gets that of the grid on which a way was found, or else the coarsest. */
static void find_verdict(bk_trial *trial, bk_dodge_result *result, int32_t *pitch) {
    *pitch = coarsest_pitch(trial);
    for (const struct round *round = rounds; round < rounds + sizeof rounds / sizeof *rounds;
         round++) {
        trial->doing = "searching";
        if (try_beam(trial, round->beam, result)) return;
        if (round->fineness < 0) continue;
        int32_t fine = coarsest_pitch(trial) >> round->fineness;
        /* For aimed bullets a grid is a long shot, which is not worth a fine one. */
        if ((!trial->watches_player || round->fineness <= 2) &&
            try_grid(trial, fine, 0, NULL, result)) {
            *pitch = fine;
            return;
        }
        trial->doing = "trying for a proof";
        if (trial->furthest < trial->blind_frames &&
            bk_prove_impossible(trial, fine, &result->frame)) {
            result->verdict = BK_IMPOSSIBLE;
            return;
        }
    }
}

/* A much wider margin needs another route; a slightly wider one, a finer line on this route. */
static void try_margin(bk_trial *trial, bk_beam beam, int32_t pitch, bk_dodge_result *result) {
    int32_t gain = beam.margin - result->margin, coarse = coarsest_pitch(trial);
    if (try_beam(trial, beam, result) || trial->watches_player) return;
    if (gain >= coarse / 2 && try_grid(trial, coarse, beam.margin, NULL, result)) return;
    int32_t fine = gain >= coarse ? coarse / 2 : gain >= coarse / 4 ? coarse / 4 : coarse / 8;
    try_grid(trial, pitch < fine ? pitch : fine, beam.margin, &result->course, result);
}

/* Halves the gap between a margin that was kept and one that was not. The last search then eases
 * the rest of the course, which the narrowest place says nothing about. */
static void widen_margin(bk_trial *trial, int32_t pitch, bk_dodge_result *result) {
    int32_t too_wide = BK_WIDEST_MARGIN + BK_NUM(1);
    bk_beam beam = {.width = 16, .hop = 3, .move_count = 17, .guide = &result->course};
    trial->doing = "widening the margin";
    trial->work_limit = trial->work + work_for_widening;
    while (result->margin < BK_WIDEST_MARGIN && !bk_trial_must_stop(trial) &&
           too_wide - result->margin > BK_NUM(0.125) + result->margin / 16) {
        int32_t bold = result->margin * 2 + BK_NUM(1), before = result->margin;
        beam.margin =
            before + (too_wide - before) / 2 < bold ? before + (too_wide - before) / 2 : bold;
        try_margin(trial, beam, pitch, result);
        if (result->margin <= before) too_wide = beam.margin;
    }
    trial->work_limit = trial->work + work_for_smoothing;
    beam.margin = result->margin;
    if (result->margin < BK_WIDEST_MARGIN) try_beam(trial, beam, result);
    trial->work_limit = 0;
}

static void allow_time(bk_trial *trial, double seconds) {
    if (trial->def->seconds > 0)
        trial->deadline = trial->platform->now(trial->platform->context) + seconds;
}

static void judge(bk_trial *trial, bk_dodge_result *result) {
    int32_t pitch;
    *result = (bk_dodge_result){.verdict = BK_NO_WAY_FOUND,
                                .seed = trial->seed,
                                .draws = trial->draws,
                                .watches_player = trial->watches_player,
                                .watches_from = trial->blind_frames,
                                .start = trial->start,
                                .field = trial->field};
    find_verdict(trial, result, &pitch);
    if (result->verdict == BK_DODGEABLE) widen_margin(trial, pitch, result);
    result->stopped = trial->out_of_time;
    if (result->verdict != BK_NO_WAY_FOUND) return;
    result->frame = trial->furthest;
    result->draws = true;
    if (trial->fault.frame >= trial->furthest) result->fault = trial->fault;
}

static bool is_worse(const bk_dodge_result *a, const bk_dodge_result *b) {
    if (a->verdict != b->verdict) return a->verdict > b->verdict;
    return a->verdict == BK_DODGEABLE ? a->margin < b->margin : a->fault.kind && !b->fault.kind;
}

/* `blank` is a trial with what bk_open_trial needs but the seed. */
static bool try_seeds(const bk_trial *blank, bk_seed_verdict *seeds, uint32_t *count,
                      bk_dodge_result *worst, bk_problem *problem) {
    const bk_dodge_def *def = blank->def;
    bool ok = true;
    while (ok && *count < def->seed_count && worst->verdict != BK_IMPOSSIBLE &&
           (*count == 0 || !def->interrupted || !*def->interrupted)) {
        bk_trial trial = *blank;
        bk_dodge_result result = {0};
        trial.seed = def->seed + *count;
        allow_time(&trial, def->seconds * search_share);
        ok = bk_open_trial(&trial, problem);
        if (ok) judge(&trial, &result);
        if (trial.out_of_memory) ok = bk_fail(problem, "out of memory");
        bk_close_trial(&trial);
        seeds[(*count)++] = (bk_seed_verdict){trial.seed, result.verdict, result.margin};
        bool replaces = *count == 1 || is_worse(&result, worst);
        free_course(replaces ? worst : &result);
        if (replaces) *worst = result;
    }
    return ok;
}

bool bk_dodge(const bk_program *program, const bk_dodge_def *def, bk_dodge_result *result,
              bk_problem *problem) {
    uint64_t readings = 0;
    bk_platform counting = bk_counting_platform(&readings);
    bk_trial trial = {
        .program = program, .def = def, .platform = def->platform ? def->platform : &counting};
    *result = (bk_dodge_result){0};
    if (def->frames == 0 || def->frames > BK_MOST_DODGE_FRAMES || def->seed_count == 0 ||
        def->seed_count > BK_MOST_DODGE_SEEDS || def->speed < 0 ||
        def->speed > BK_NUM(BK_LONGEST_DODGE_DISTANCE) || def->radius < 0 ||
        def->radius > BK_NUM(BK_LONGEST_DODGE_DISTANCE) || def->spacing < 0)
        return bk_fail(problem, "the frames, seeds, speed, radius or spacing are out of range");
    double began = trial.platform->now(trial.platform->context);
    bk_seed_verdict *seeds = calloc(def->seed_count, sizeof *seeds);
    uint32_t count = 0;
    bool ok = seeds ? try_seeds(&trial, seeds, &count, result, problem)
                    : bk_fail(problem, "out of memory");
    result->seeds = seeds;
    result->seed_count = count;

    trial.seed = result->seed;
    if (def->seconds > 0) trial.deadline = began + def->seconds * count;
    ok = ok && bk_open_trial(&trial, problem);
    if (ok) bk_map_standing(&trial, &result->map);
    if (trial.out_of_memory) ok = bk_fail(problem, "out of memory");
    bk_close_trial(&trial);
    if (!ok) bk_free_dodge_result(result);
    return ok;
}

void bk_free_dodge_result(bk_dodge_result *result) {
    free_course(result);
    free(result->seeds);
    free(result->map.first_hit);
    *result = (bk_dodge_result){0};
}
