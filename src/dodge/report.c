/* A result in words, and as JSON. */
#include "dodge/dodge.h"

#include "base/decimal.h"
#include "base/json.h"
#include "playback/values/symbols.h"
#include "playback/values/value_text.h"

enum { JSON_VERSION = 1, MOST_CURVE_ROWS = 20, BAR_WIDTH = 32 };

const char *bk_dodge_verdict_name(bk_dodge_verdict verdict) {
    static const char *const names[] = {[BK_DODGEABLE] = "dodgeable",
                                        [BK_NO_WAY_FOUND] = "not-found",
                                        [BK_IMPOSSIBLE] = "impossible"};
    return names[verdict];
}

static double units(int32_t num) {
    return num / BK_STEPS_PER_NUM;
}

/* The frame of the narrowest margin, among `count` from `first`. */
static uint32_t narrowest_frame(const bk_dodge_result *result, uint32_t first, uint32_t count) {
    uint32_t narrowest = first;
    for (uint32_t frame = first; frame < first + count && frame < result->course.frames; frame++)
        if (result->margins[frame] < result->margins[narrowest]) narrowest = frame;
    return narrowest;
}

/* Rounded down, so that it never promises more room than there is. */
static void add_margin(bk_buffer *text, int32_t margin, int width) {
    int64_t hundredths = (int64_t)margin * 100 >> 16;
    bk_buffer_print(text, "%*.2f%s", width, (double)hundredths / 100,
                    margin >= BK_WIDEST_MARGIN ? "+" : "");
}

static void add_curve(bk_buffer *text, const bk_program *program, const bk_dodge_result *result) {
    uint32_t rate = program->image->rate, frames = result->course.frames;
    uint32_t window = ((frames - 1) / (rate * MOST_CURVE_ROWS) + 1) * rate;
    bk_buffer_add(text, "\n       frames  margin (shorter is harder)\n");
    for (uint32_t first = 0; first < frames; first += window) {
        int32_t margin = result->margins[narrowest_frame(result, first, window)];
        bk_buffer_print(text, "%6u..%-6u", first,
                        (first + window < frames ? first + window : frames) - 1);
        add_margin(text, margin, 6);
        bk_buffer_add(text, margin >= BK_WIDEST_MARGIN ? " |" : "  |");
        for (int32_t i = 0; i < margin / (BK_WIDEST_MARGIN / BAR_WIDTH); i++)
            bk_buffer_add(text, "#");
        bk_buffer_add(text, "\n");
    }
    bk_buffer_add(text, "\n");
}

static void add_way(bk_buffer *text, const bk_program *program, const bk_dodge_result *result) {
    bk_buffer_print(text, "dodgeable: a way through %u frames", result->course.frames);
    if (result->ending != BK_NO_ID)
        bk_buffer_print(text, ", to the ending `%s`", bk_symbol_name(program, result->ending));
    bk_buffer_add(text, "\nwidest margin found: ");
    add_margin(text, result->margin, 0);
    if (result->margin < BK_WIDEST_MARGIN)
        bk_buffer_print(text, ", on frame %u", narrowest_frame(result, 0, result->course.frames));
    bk_buffer_add(text, result->stopped ? " (stopped early: there may be a wider one)\n" : "\n");
    if (result->margin < BK_WIDEST_MARGIN) add_curve(text, program, result);
}

static void add_no_way(bk_buffer *text, const bk_dodge_def *def, const bk_dodge_result *result) {
    bk_buffer_print(text, "not-found: no way was found past frame %u of %u; this is no proof\n",
                    result->frame, def->frames);
    if (result->stopped)
        bk_buffer_add(text, "the search was stopped early; --seconds gives it longer\n");
    if (result->watches_player && result->watches_from <= result->frame)
        bk_buffer_print(text, "the script reads `%s` from frame %u on, so there can be no proof\n",
                        def->input, result->watches_from);
}

static void add_seeds(bk_buffer *text, const bk_dodge_def *def, const bk_dodge_result *result) {
    uint32_t dodgeable = 0;
    for (uint32_t i = 0; i < result->seed_count; i++)
        dodgeable += result->seeds[i].verdict == BK_DODGEABLE;
    if (result->seed_count > 1)
        bk_buffer_print(
            text, "seeds tried: %u to %u, of which %u dodgeable; the worst, shown here, is %u\n",
            def->seed, def->seed + result->seed_count - 1, dodgeable, result->seed);
    else
        bk_buffer_print(text, "seed tried: %u%s\n", result->seed,
                        !result->draws      ? " (nothing random was drawn, so any seed is the same)"
                        : def->fixed_random ? ", with every draw fixed"
                        : def->seed_count == 1 ? " (--runs N tries more)"
                                               : "");
}

static void add_standing(bk_buffer *text, const bk_standing_map *map) {
    bk_buffer_print(text, "standing still: %u of %u spots, %g apart, %s safe", map->safe,
                    map->tried, units(map->spacing), map->safe == 1 ? "is" : "are");
    if (map->safe)
        bk_buffer_print(text, ", such as (%g, %g)", units(map->safest.x), units(map->safest.y));
    if (map->tried < map->columns * map->rows)
        bk_buffer_print(text, "; %u more were not settled", map->columns * map->rows - map->tried);
    bk_buffer_add(text, "\n");
}

void bk_add_dodge_report(bk_buffer *text, const bk_program *program, const bk_dodge_def *def,
                         const bk_dodge_result *result) {
    if (result->verdict == BK_DODGEABLE) add_way(text, program, result);
    if (result->verdict == BK_NO_WAY_FOUND) add_no_way(text, def, result);
    if (result->verdict == BK_IMPOSSIBLE)
        bk_buffer_print(text, "impossible: however the player moves, it is hit by frame %u\n",
                        result->frame);
    bk_buffer_print(text, "player: `%s` from (%g, %g), speed %g, radius %g\n", def->input,
                    units(result->start.x), units(result->start.y), units(def->speed),
                    units(def->radius));
    add_seeds(text, def, result);
    add_standing(text, &result->map);
}

/* ---- JSON ---- */

static json_t *spot_json(bk_spot spot) {
    return json_pack("[f,f]", units(spot.x), units(spot.y));
}

static json_t *margin_json(bk_dodge_verdict verdict, int32_t margin) {
    return verdict == BK_DODGEABLE ? json_real(units(margin)) : json_null();
}

static json_t *curve_json(const bk_program *program, const bk_dodge_result *result) {
    uint32_t window = (program->image->rate + 3) / 4;
    json_t *curve = json_array();
    for (uint32_t first = 0; first < result->course.frames; first += window)
        bk_json_append(&curve,
                       json_pack("{s:I,s:f}", "frame", (json_int_t)first, "margin",
                                 units(result->margins[narrowest_frame(result, first, window)])));
    return curve;
}

static json_t *seeds_json(const bk_dodge_result *result) {
    json_t *seeds = json_array();
    for (uint32_t i = 0; i < result->seed_count; i++) {
        const bk_seed_verdict *seed = &result->seeds[i];
        bk_json_append(&seeds, json_pack("{s:I,s:s,s:o}", "seed", (json_int_t)seed->seed, "verdict",
                                         bk_dodge_verdict_name(seed->verdict), "margin",
                                         margin_json(seed->verdict, seed->margin)));
    }
    return seeds;
}

static json_t *standing_json(const bk_standing_map *map) {
    return json_pack("{s:f,s:I,s:I,s:I,s:o}", "spacing", units(map->spacing), "spots",
                     (json_int_t)map->columns * map->rows, "settled", (json_int_t)map->tried,
                     "safe", (json_int_t)map->safe, "safest",
                     map->safe ? spot_json(map->safest) : json_null());
}

void bk_add_dodge_json(bk_buffer *json, const bk_program *program, const bk_dodge_def *def,
                       const bk_dodge_result *result) {
    bool through = result->verdict == BK_DODGEABLE;
    json_t *all = json_pack("{s:i,s:s}", "version", JSON_VERSION, "verdict",
                            bk_dodge_verdict_name(result->verdict));
    bk_json_set(&all, "frame", through ? json_null() : json_integer(result->frame));
    bk_json_set(&all, "frames", json_integer(through ? result->course.frames : def->frames));
    bk_json_set(&all, "ending",
                result->ending ? json_string(bk_symbol_name(program, result->ending))
                               : json_null());
    bk_json_set(&all, "margin", margin_json(result->verdict, result->margin));
    bk_json_set(&all, "curve", curve_json(program, result));
    bk_json_set(&all, "start", spot_json(result->start));
    bk_json_set(&all, "speed", json_real(units(def->speed)));
    bk_json_set(&all, "radius", json_real(units(def->radius)));
    bk_json_set(&all, "seed", json_integer(result->seed));
    bk_json_set(&all, "seeds", seeds_json(result));
    bk_json_set(&all, "reads_player_from",
                result->watches_player ? json_integer(result->watches_from) : json_null());
    bk_json_set(&all, "stopped", json_boolean(result->stopped));
    bk_json_set(&all, "standing", standing_json(&result->map));
    bk_add_json_line(json, all);
}
