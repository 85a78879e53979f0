/* Follows every place where the player can be, frame by frame: the set spreads by the speed, and
 * loses what the bullets touch. Erring toward too few places gives a course, and erring toward too
 * many gives a proof.
 */
#include "dodge/grid.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 1 << 25, MOST_HISTORY_WORDS = 24 << 20 };

/* A grid that has the player's start among its points, and reaches every edge of the field. */
static bool fit_grid(bk_trial *trial, int32_t pitch, bk_grid *grid) {
    bk_spot corner = {-((pitch - trial->start.x % pitch) % pitch),
                      -((pitch - trial->start.y % pitch) % pitch)};
    int64_t columns = ((int64_t)trial->field.x - corner.x + pitch - 1) / pitch + 1;
    int64_t rows = ((int64_t)trial->field.y - corner.y + pitch - 1) / pitch + 1;
    if (columns > MOST_POINTS || rows > MOST_POINTS || (columns + 63) * rows > MOST_POINTS)
        return false;
    *grid = bk_make_grid(trial, corner, pitch, (uint32_t)columns, (uint32_t)rows);
    return true;
}

typedef struct point {
    uint32_t column, row;
} point;

static point start_of(const bk_grid *grid) {
    return (point){(uint32_t)(((int64_t)grid->trial->start.x - grid->corner.x) / grid->pitch),
                   (uint32_t)(((int64_t)grid->trial->start.y - grid->corner.y) / grid->pitch)};
}

/* ---- The proof ---- */

/* Going from cell to cell can gain up to a cell on the true speed, each frame. So the set is also
 * held to what it could reach in one long move, from 2, 4, 8 or more frames ago. */
enum { LONG_MOVES = 9 };

typedef struct proof {
    bk_grid grid;
    uint64_t *cells, *spread, *scratch;
    uint64_t *earlier[LONG_MOVES]; /* [i]: the cells after the last multiple of 2 << i steps */
} proof;

/* Moves the cells on to step number `steps`, counted from 1. */
static void spread_cells(proof *p, uint32_t steps) {
    int64_t speed = p->grid.trial->def->speed;
    bk_spread(&p->grid, p->cells, p->spread, p->scratch, speed, BK_CELL_TO_CELL);
    memcpy(p->cells, p->spread, p->grid.words * sizeof *p->cells);
    int longest = -1;
    while (longest + 1 < LONG_MOVES && steps % (2U << (longest + 1)) == 0 &&
           speed << (longest + 2) < (int64_t)p->grid.trial->field.x + p->grid.trial->field.y)
        longest++;
    if (longest < 0) return;
    bk_spread(&p->grid, p->earlier[longest], p->spread, p->scratch, speed << (longest + 1),
              BK_CELL_TO_CELL);
    for (size_t i = 0; i < p->grid.words; i++) p->cells[i] &= p->spread[i];
}

static bool runs_out_of_cells(proof *p, uint32_t *frame) {
    bk_trial *trial = p->grid.trial;
    /* A cell goes only if one bullet hits a player anywhere in it. 182 / 256 is over half of the
     * diagonal of a unit square. */
    int32_t narrower = (int32_t)((int64_t)p->grid.pitch * 182 / 256) + BK_ROUNDING_ALLOWANCE;
    point start = start_of(&p->grid);
    bk_add_point(&p->grid, p->cells, start.column, start.row);
    bk_return_to(trial, &trial->origin);
    for (*frame = 0; *frame < trial->blind_frames && !bk_trial_must_stop(trial); ++*frame) {
        for (int i = 0; i < LONG_MOVES && *frame % (2U << i) == 0; i++)
            memcpy(p->earlier[i], p->cells, p->grid.words * sizeof *p->cells);
        bk_step_result step = bk_trial_step(trial, trial->start);
        if (step == BK_STEP_DEAD_END) return false;
        spread_cells(p, *frame + 1);
        bk_remove_hit_points(&p->grid, p->cells, -narrower);
        if (bk_is_empty_set(&p->grid, p->cells)) return true;
        if (step == BK_STEP_ENDS_FIGHT) return false;
    }
    return false;
}

bool bk_prove_impossible(bk_trial *trial, int32_t pitch, uint32_t *frame) {
    proof p;
    if (!fit_grid(trial, pitch, &p.grid)) return false;
    p.cells = bk_new_point_set(&p.grid);
    p.spread = bk_new_point_set(&p.grid);
    p.scratch = bk_new_point_set(&p.grid);
    for (int i = 0; i < LONG_MOVES; i++) p.earlier[i] = bk_new_point_set(&p.grid);
    bool proved = !trial->out_of_memory && runs_out_of_cells(&p, frame);
    free(p.cells);
    free(p.spread);
    free(p.scratch);
    for (int i = 0; i < LONG_MOVES; i++) free(p.earlier[i]);
    return proved;
}

/* ---- The course ---- */

typedef struct flood {
    bk_grid grid;
    const bk_course *near;
    uint64_t *points, *spread, *scratch;
    /* The set after each frame, as runs of equal words: the word, then how many times. */
    uint64_t *history;
    size_t history_count, history_capacity;
} flood;

static bool push_points(flood *f) {
    for (size_t i = 0, end; i < f->grid.words; i = end) {
        for (end = i + 1; end < f->grid.words && f->points[end] == f->points[i];) end++;
        if (f->history_count >= MOST_HISTORY_WORDS ||
            !bk_reserve(&f->history, &f->history_capacity, f->history_count + 2,
                        sizeof *f->history))
            return false;
        f->history[f->history_count++] = f->points[i];
        f->history[f->history_count++] = end - i;
    }
    return true;
}

static void pop_points(flood *f) {
    for (size_t end = f->grid.words; end > 0; f->history_count -= 2)
        for (uint64_t run = f->history[f->history_count - 1]; run > 0; run--)
            f->points[--end] = f->history[f->history_count - 2];
}

/* The point of the set that is nearest to `to`, among those at most `span` columns and rows off. */
static point nearest_point(const flood *f, point to, uint32_t span) {
    point best = to;
    uint64_t least = UINT64_MAX;
    for (uint32_t row = to.row > span ? to.row - span : 0;
         row < f->grid.rows && row <= to.row + span; row++) {
        for (uint32_t column = to.column > span ? to.column - span : 0;
             column < f->grid.columns && column <= to.column + span; column++) {
            int64_t x = (int64_t)column - to.column, y = (int64_t)row - to.row;
            if ((uint64_t)(x * x + y * y) >= least ||
                !bk_has_point(&f->grid, f->points, column, row))
                continue;
            least = (uint64_t)(x * x + y * y);
            best = (point){column, row};
        }
    }
    return best;
}

static bool trace_back(flood *f, uint32_t frames, bk_course *course) {
    *course = (bk_course){malloc(frames * sizeof *course->spots), frames};
    if (!course->spots) return false;
    point at = start_of(&f->grid);
    uint32_t span = MOST_POINTS;
    while (frames-- > 0) {
        pop_points(f);
        if (!bk_has_point(&f->grid, f->points, at.column, at.row)) at = nearest_point(f, at, span);
        course->spots[frames] = bk_grid_point(&f->grid, at.column, at.row);
        span = (uint32_t)(f->grid.trial->def->speed / f->grid.pitch);
    }
    return true;
}

/* Drops the points that are further than `room` from a spot, give or take a word's width. */
static void keep_near(flood *f, bk_spot spot, int64_t room) {
    const bk_grid *grid = &f->grid;
    int64_t x = (int64_t)spot.x - grid->corner.x, y = (int64_t)spot.y - grid->corner.y;
    int64_t first_word = (x - room) / grid->pitch / 64, last_word = (x + room) / grid->pitch / 64;
    for (uint32_t row = 0; row < grid->rows; row++) {
        uint64_t *words = f->points + (size_t)row * grid->row_words;
        if (llabs((int64_t)row * grid->pitch - y) > room) {
            memset(words, 0, grid->row_words * sizeof *words);
            continue;
        }
        for (uint32_t i = 0; i < grid->row_words; i++)
            if (i < first_word || i > last_word) words[i] = 0;
    }
}

static bool flood_field(flood *f, int32_t margin, bk_course *course) {
    bk_trial *trial = f->grid.trial;
    /* A script that only tests the player for hits then plays as it would for one who is never hit.
     */
    bk_spot far_away = {trial->start.x, BK_NUM(-16000)};
    point start = start_of(&f->grid);
    bk_add_point(&f->grid, f->points, start.column, start.row);
    bk_return_to(trial, &trial->origin);
    for (uint32_t frames = 1; !bk_trial_must_stop(trial); frames++) {
        bk_step_result step = bk_trial_step(trial, far_away);
        if (step == BK_STEP_DEAD_END) return false;
        bk_spread(&f->grid, f->points, f->spread, f->scratch, trial->def->speed, BK_POINT_TO_POINT);
        memcpy(f->points, f->spread, f->grid.words * sizeof *f->points);
        if (f->near && frames <= f->near->frames)
            keep_near(f, f->near->spots[frames - 1], 2 * (int64_t)trial->def->speed + margin);
        bk_remove_hit_points(&f->grid, f->points, margin);
        if (bk_is_empty_set(&f->grid, f->points) || !push_points(f)) return false;
        if (frames <= trial->blind_frames && frames > trial->furthest) trial->furthest = frames;
        if (frames == trial->def->frames || step == BK_STEP_ENDS_FIGHT)
            return trace_back(f, frames, course);
    }
    return false;
}

bool bk_flood_search(bk_trial *trial, int32_t pitch, int32_t margin, const bk_course *near,
                     bk_course *course) {
    flood f = {.near = near};
    if (!fit_grid(trial, pitch, &f.grid)) return false;
    f.points = bk_new_point_set(&f.grid);
    f.spread = bk_new_point_set(&f.grid);
    f.scratch = bk_new_point_set(&f.grid);
    bk_fault known = trial->fault; /* one that only a player outside the field causes is no fault */
    bool found = !trial->out_of_memory && flood_field(&f, margin, course);
    trial->fault = known;
    free(f.points);
    free(f.spread);
    free(f.scratch);
    free(f.history);
    return found;
}
