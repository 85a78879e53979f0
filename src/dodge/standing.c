/* Where can a player stand still? */
#include "dodge/grid.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPOTS = 1 << 22 };

/* If the bullets ignore the player, one run serves every spot. Otherwise each needs a run. */
static int32_t pick_spacing(const bk_trial *trial) {
    double area = (double)trial->field.x * trial->field.y;
    double spots = !trial->watches_player ? 76800 : trial->def->fine_map ? 19200 : 1200;
    int32_t spacing = trial->def->spacing;
    if (spacing == 0)
        for (spacing = 1 << 8; (double)spacing * spacing * spots < area;) spacing *= 2;
    while (ceil((double)trial->field.x / spacing) * ceil((double)trial->field.y / spacing) >
           MOST_SPOTS)
        spacing *= 2;
    return spacing;
}

static void note_newly_hit(const bk_grid *grid, const uint64_t *before, const uint64_t *after,
                           uint32_t frame, bk_standing_map *map) {
    for (size_t i = 0; i < grid->words; i++) {
        size_t spot = i / grid->row_words * grid->columns + i % grid->row_words * 64;
        for (uint64_t hit = before[i] & ~after[i]; hit; hit >>= 1, spot++)
            if (hit & 1) map->first_hit[spot] = frame;
    }
}

static void try_all_at_once(const bk_grid *grid, bk_standing_map *map) {
    bk_trial *trial = grid->trial;
    uint64_t *unhit = bk_new_point_set(grid), *before = bk_new_point_set(grid);
    uint32_t count = map->columns * map->rows, frame = 0;
    bk_step_result step = BK_STEP_GOES_ON;
    for (uint32_t i = 0; unhit && i < count; i++)
        bk_add_point(grid, unhit, i % map->columns, i / map->columns);
    bk_return_to(trial, &trial->origin);
    for (; unhit && before && frame < trial->def->frames && step == BK_STEP_GOES_ON &&
           !bk_trial_must_stop(trial);
         frame++) {
        step = bk_trial_step(trial, trial->start);
        memcpy(before, unhit, grid->words * sizeof *before);
        bk_remove_hit_points(grid, unhit, 0);
        note_newly_hit(grid, before, unhit, frame, map);
    }
    bool whole = step == BK_STEP_GOES_ON ? frame == trial->def->frames : step == BK_STEP_ENDS_FIGHT;
    for (uint32_t i = 0; whole && i < count; i++)
        if (map->first_hit[i] == BK_NOT_TRIED) map->first_hit[i] = BK_NEVER_HIT;
    free(unhit);
    free(before);
}

static uint32_t stand_at(bk_trial *trial, bk_spot spot) {
    bk_return_to(trial, &trial->origin);
    for (uint32_t frame = 0; frame < trial->def->frames; frame++) {
        if (bk_trial_must_stop(trial)) return BK_NOT_TRIED;
        bk_step_result step = bk_trial_step(trial, spot);
        if (step == BK_STEP_DEAD_END || bk_trial_touches(trial, spot, 0)) return frame;
        if (step == BK_STEP_ENDS_FIGHT) break;
    }
    return BK_NEVER_HIT;
}

/* Coarse to fine, so that a map that is cut short still covers the field. */
static void try_one_by_one(const bk_grid *grid, bk_standing_map *map) {
    for (uint32_t stride = 16; stride > 0; stride /= 2) {
        for (uint32_t row = 0; row < map->rows; row += stride) {
            for (uint32_t column = 0; column < map->columns; column += stride) {
                uint32_t *hit = &map->first_hit[(size_t)row * map->columns + column];
                if (bk_trial_must_stop(grid->trial)) return;
                if (*hit == BK_NOT_TRIED)
                    *hit = stand_at(grid->trial, bk_grid_point(grid, column, row));
            }
        }
    }
}

/* Gives each spot one more than the least depth of the neighbours already passed, where the edge
 * of the field and a spot that is hit have none. `way` is 1 from the top left, and -1 back. */
static void sweep_depths(const bk_standing_map *map, uint32_t *depths, int way) {
    size_t count = (size_t)map->columns * map->rows;
    assert(map->columns > 0);
    for (size_t n = 0; n < count; n++) {
        size_t i = way > 0 ? n : count - 1 - n;
        const uint32_t *own = depths + i;
        uint32_t beside = n % map->columns ? own[-way] : 0;
        uint32_t above = n >= map->columns ? own[-way * (ptrdiff_t)map->columns] : 0;
        uint32_t depth = (beside < above ? beside : above) + 1;
        if (depth < depths[i]) depths[i] = depth;
    }
}

static void find_safest(const bk_grid *grid, bk_standing_map *map) {
    uint32_t count = map->columns * map->rows, deepest = 0;
    uint32_t *depths = calloc(count, sizeof *depths);
    bk_spot start = grid->trial->start;
    if (!depths) {
        grid->trial->out_of_memory = true;
        return;
    }
    for (uint32_t i = 0; i < count; i++) depths[i] = map->first_hit[i] >= BK_NOT_TRIED ? count : 0;
    sweep_depths(map, depths, 1);
    sweep_depths(map, depths, -1);
    for (uint32_t i = 0; i < count; i++) {
        bk_spot at = bk_grid_point(grid, i % map->columns, i / map->columns);
        map->tried += map->first_hit[i] != BK_NOT_TRIED;
        if (map->first_hit[i] != BK_NEVER_HIT) continue;
        map->safe++;
        if (depths[i] < deepest ||
            (depths[i] == deepest &&
             bk_distance_squared(at, start) >= bk_distance_squared(map->safest, start)))
            continue;
        deepest = depths[i];
        map->safest = at;
    }
    free(depths);
}

void bk_map_standing(bk_trial *trial, bk_standing_map *map) {
    int32_t spacing = pick_spacing(trial);
    *map = (bk_standing_map){.spacing = spacing,
                             .columns = (uint32_t)((trial->field.x - 1) / spacing + 1),
                             .rows = (uint32_t)((trial->field.y - 1) / spacing + 1)};
    size_t count = (size_t)map->columns * map->rows;
    map->first_hit = calloc(count, sizeof *map->first_hit);
    if (!map->first_hit) {
        trial->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < count; i++) map->first_hit[i] = BK_NOT_TRIED;
    bk_grid grid =
        bk_make_grid(trial, (bk_spot){spacing / 2, spacing / 2}, spacing, map->columns, map->rows);
    trial->doing = "mapping safe spots";
    if (trial->blind_frames == trial->def->frames)
        try_all_at_once(&grid, map);
    else
        try_one_by_one(&grid, map);
    find_safest(&grid, map);
}
