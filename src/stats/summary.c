/* The tallies as JSON. docs/guides/balancing.md lists the keys. */
#include "stats/tally.h"

#include "base/decimal.h"
#include "compiler/syntax/ast.h"
#include "playback/values/symbols.h"

#include <math.h>
#include <string.h>

enum { JSON_VERSION = 1 };

static json_t *string_of(bk_buffer *text) {
    json_t *string = text->failed ? NULL : json_string(bk_buffer_text(text));
    bk_buffer_free(text);
    return string;
}

/* ---- Lengths ---- */

static int by_frames(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The least length that at least this many in 100 do not exceed. */
static uint32_t percentile(const bk_lengths *sorted, uint64_t percent) {
    size_t rank = (size_t)((sorted->count * percent + 99) / 100);
    return sorted->frames[rank > 0 ? rank - 1 : 0];
}

/* Sorts them, of which there is at least one. */
static json_t *lengths_json(bk_lengths *lengths) {
    static const struct {
        const char *key;
        uint32_t percent;
    } marks[] = {{"min", 0},  {"p5", 5},   {"p25", 25}, {"median", 50},
                 {"p75", 75}, {"p95", 95}, {"max", 100}};
    qsort(lengths->frames, lengths->count, sizeof *lengths->frames, by_frames);
    json_t *spread = json_object(), *counts = json_array();
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        bk_json_set(&spread, marks[i].key, json_integer(percentile(lengths, marks[i].percent)));
    uint64_t total = 0;
    for (size_t i = 0, end; i < lengths->count; i = end) {
        for (end = i; end < lengths->count && lengths->frames[end] == lengths->frames[i];) end++;
        total += (uint64_t)lengths->frames[i] * (end - i);
        bk_json_append(&counts,
                       json_pack("[I,I]", (json_int_t)lengths->frames[i], (json_int_t)(end - i)));
    }
    bk_json_set(&spread, "mean", json_real((double)total / (double)lengths->count));
    bk_json_set(&spread, "counts", counts);
    return spread;
}

static json_t *fight_json(const bk_stats_plan *plan, const bk_stats_row *row, uint32_t run) {
    return json_pack("{s:I,s:I}", "seed", (json_int_t)plan->def->seed + run, "frames",
                     (json_int_t)row->outcomes[run].frames);
}

/* How far a length is beyond Tukey's fences, 1.5 times the middle half outside that half; doubled,
 * to keep it whole. */
static int64_t beyond_fences(const bk_lengths *sorted, uint32_t frames) {
    int64_t low = percentile(sorted, 25), high = percentile(sorted, 75);
    int64_t outside = frames < low ? low - frames : frames - high;
    return 2 * outside - 3 * (high - low);
}

static json_t *outliers_json(const bk_stats_plan *plan, const bk_stats_row *row,
                             const bk_lengths *sorted) {
    uint32_t shortest = 0, longest = 0, count = 0, worst[BK_LISTED_SEEDS + 1];
    for (uint32_t run = plan->def->runs; run-- > 0;) {
        uint32_t frames = row->outcomes[run].frames;
        if (row->outcomes[run].ending == BK_NOT_PLAYED) continue;
        if (frames == sorted->frames[0]) shortest = run;
        if (frames == sorted->frames[sorted->count - 1]) longest = run;
        int64_t beyond = beyond_fences(sorted, frames);
        if (beyond <= 0) continue;
        uint32_t place = count < BK_LISTED_SEEDS ? count : BK_LISTED_SEEDS;
        for (; place > 0 && beyond_fences(sorted, row->outcomes[worst[place - 1]].frames) <= beyond;
             place--)
            worst[place] = worst[place - 1];
        worst[place] = run;
        count++;
    }
    json_t *furthest = json_array();
    for (uint32_t i = 0; i < count && i < BK_LISTED_SEEDS; i++)
        bk_json_append(&furthest, fight_json(plan, row, worst[i]));
    return json_pack("{s:o,s:o,s:I,s:o}", "shortest", fight_json(plan, row, shortest), "longest",
                     fight_json(plan, row, longest), "count", (json_int_t)count, "furthest",
                     furthest);
}

/* ---- Endings and faults ---- */

/* Wilson's 95% interval, which stays true near 0 and 1. */
static json_t *interval_json(double count, double runs) {
    const double z = 1.959963984540054;
    double middle = count + z * z / 2, half = z * sqrt(count * (runs - count) / runs + z * z / 4);
    return json_pack("[f,f]", count > 0 ? (middle - half) / (runs + z * z) : 0.0,
                     count < runs ? (middle + half) / (runs + z * z) : 1.0);
}

typedef struct ending_objects {
    json_t *counts, *intervals, *seeds;
} ending_objects;

/* One of the script's own is listed even if no fight had it. */
static void add_ending(ending_objects *all, const bk_stats_plan *plan, const bk_stats_row *row,
                       bk_id ending, const char *name, size_t runs) {
    uint32_t count = 0;
    for (uint32_t run = 0; run < plan->def->runs; run++)
        if (row->outcomes[run].ending == ending && count++ == 0)
            bk_json_set(&all->seeds, name, json_integer((json_int_t)plan->def->seed + run));
    if (count == 0 && ending >= BK_ENDED_IN_FAULT) return;
    bk_json_set(&all->counts, name, json_integer(count));
    bk_json_set(&all->intervals, name, interval_json(count, (double)runs));
}

static void add_endings(json_t **summary, const bk_stats_plan *plan, const bk_stats_row *row,
                        size_t runs) {
    const bk_program *program = plan->program;
    ending_objects all = {json_object(), json_object(), json_object()};
    for (int is_rest = 0; is_rest < 2; is_rest++) { /* `won` comes first */
        for (bk_id id = 1; id < bk_symbol_count(program); id++) {
            const char *name = bk_symbol_name(program, id);
            if (bk_symbol_at(program, id)->kind == BK_ENDING &&
                (strcmp(name, "won") != 0) == is_rest)
                add_ending(&all, plan, row, id, name, runs);
        }
    }
    add_ending(&all, plan, row, BK_UNFINISHED, "(unfinished)", runs);
    add_ending(&all, plan, row, BK_ENDED_IN_FAULT, "(fault)", runs);
    bk_json_set(summary, "endings", all.counts);
    bk_json_set(summary, "intervals", all.intervals);
    bk_json_set(summary, "ending_seeds", all.seeds);
}

static int by_first_run(const void *left, const void *right) {
    return by_frames(((const bk_fault_tally *)left)->runs, ((const bk_fault_tally *)right)->runs);
}

static json_t *faults_json(const bk_stats_plan *plan, bk_tally *tally) {
    json_t *faults = json_array();
    if (tally->fault_count)
        qsort(tally->faults, tally->fault_count, sizeof *tally->faults, by_first_run);
    for (size_t i = 0; i < tally->fault_count; i++) {
        const bk_fault_tally *fault = &tally->faults[i];
        json_t *seeds = json_array();
        for (uint32_t k = 0; k < fault->count && k < BK_LISTED_SEEDS; k++)
            bk_json_append(&seeds, json_integer((json_int_t)plan->def->seed + fault->runs[k]));
        bk_json_append(&faults, json_pack("{s:s,s:I,s:o}", "message", fault->text, "runs",
                                          (json_int_t)fault->count, "seeds", seeds));
    }
    return faults;
}

/* ---- Phases, acts, events and watches ---- */

static int by_key(const void *left, const void *right) {
    int32_t a = ((const bk_phase_tally *)left)->key, b = ((const bk_phase_tally *)right)->key;
    return (a > b) - (a < b);
}

static json_t *phases_json(const bk_stats_plan *plan, bk_tally *tally) {
    if (tally->too_many_phases) return json_null();
    json_t *phases = json_array();
    qsort(tally->phases, tally->phase_count, sizeof *tally->phases, by_key);
    for (uint32_t i = 0; i < tally->phase_count; i++) {
        bk_phase_tally *phase = &tally->phases[i];
        bk_buffer name = {0};
        if (plan->phase.variable == BK_NO_ID)
            bk_buffer_add(&name, bk_symbol_name(plan->program, (bk_id)phase->key));
        else
            bk_add_value(&name,
                         (bk_typed_value){plan->program, NULL, plan->phase.type, &phase->key});
        bk_json_append(&phases, json_pack("{s:o,s:I,s:o}", "name", string_of(&name), "runs",
                                          (json_int_t)phase->lengths.count, "length",
                                          lengths_json(&phase->lengths)));
    }
    return phases;
}

static json_t *sums_json(const bk_stats_plan *plan, const bk_tally *tally, bk_id event) {
    const bk_type *fields = bk_symbol_type(plan->program, event);
    json_t *sums = json_object();
    for (uint32_t i = 0; fields && i < fields->field_count; i++) {
        const bk_field *field = &fields->fields[i];
        bk_type_kind kind = field->type->kind;
        if (kind != BK_TYPE_INT && kind != BK_TYPE_BOOL && kind != BK_TYPE_NUM) continue;
        int64_t sum = (int64_t)tally->sums[plan->first_sum[event] + field->offset];
        bk_json_set(&sums, field->name,
                    kind == BK_TYPE_NUM ? json_real((double)sum / BK_STEPS_PER_NUM)
                                        : json_integer(sum));
    }
    return sums;
}

static void insert_by_count(json_t **all, json_t *one) {
    json_int_t count = json_integer_value(json_object_get(one, "count"));
    size_t place = json_array_size(*all);
    while (place > 0 &&
           json_integer_value(json_object_get(json_array_get(*all, place - 1), "count")) < count)
        place--;
    if (json_array_insert_new(*all, place, one) == 0) return;
    json_decref(*all);
    *all = NULL;
}

/* The acts that were begun or the events that were emitted, commonest first. */
static json_t *symbols_json(const bk_stats_plan *plan, const bk_tally *tally, bk_name_kind kind) {
    json_t *all = json_array();
    for (bk_id id = 1; id < bk_symbol_count(plan->program); id++) {
        const bk_symbol_tally *symbol = &tally->symbols[id];
        if (bk_symbol_at(plan->program, id)->kind != kind || symbol->count == 0) continue;
        bk_buffer name = {0};
        bk_add_full_name(&name, plan->program, id);
        json_t *one = json_pack("{s:o,s:I,s:I}", "name", string_of(&name), "count",
                                (json_int_t)symbol->count, "runs", (json_int_t)symbol->runs);
        if (kind == BK_EVENT) bk_json_set(&one, "sums", sums_json(plan, tally, id));
        insert_by_count(&all, one);
    }
    return all;
}

/* The script's own acts that no fight of these rows began, with those that nothing calls. */
static json_t *unreached_json(const bk_program *program, const bk_stats_row *rows, size_t count) {
    json_t *names = json_array();
    for (bk_id id = 1; id < bk_symbol_count(program); id++) {
        bool listed = bk_symbol_at(program, id)->kind == BK_ACT &&
                      !program->sources.files[program->symbol_positions[id].file].standard;
        for (size_t i = 0; listed && i < count; i++) listed = rows[i].tally.symbols[id].count == 0;
        if (!listed) continue;
        bk_buffer name = {0};
        bk_add_full_name(&name, program, id);
        bk_json_append(&names, string_of(&name));
    }
    for (uint32_t i = 0; i < program->unused_act_count; i++)
        bk_json_append(&names, json_string(program->unused_acts[i]->name));
    return names;
}

static json_t *watch_json(const bk_stats_plan *plan, const bk_tally *tally, uint32_t index) {
    double unit = plan->watches[index].type->kind == BK_TYPE_NUM ? BK_STEPS_PER_NUM : 1;
    json_t *samples = json_array();
    for (size_t i = index; i < tally->sample_count; i += plan->def->watch_count) {
        const bk_sample_tally *sample = &tally->samples[i];
        if (sample->count == 0) continue;
        bk_json_append(&samples, json_pack("{s:I,s:I,s:f,s:f,s:f}", "frame",
                                           (json_int_t)(i / plan->def->watch_count) * plan->every,
                                           "runs", (json_int_t)sample->count, "mean",
                                           (double)sample->sum / sample->count / unit, "min",
                                           sample->least / unit, "max", sample->most / unit));
    }
    return json_pack("{s:s,s:o}", "name", plan->def->watches[index], "samples", samples);
}

/* ---- Rows ---- */

static json_t *params_json(const bk_sweep_row *params) {
    json_t *sets = json_array();
    for (uint32_t i = 0; i < params->set_count; i++)
        bk_json_append(&sets, json_string(params->sets[i]));
    return sets;
}

static json_t *row_json(const bk_stats_plan *plan, bk_stats_row *row, bk_lengths *lengths) {
    json_t *summary = json_pack("{s:s,s:o,s:I}", "name", row->params->label, "set",
                                params_json(row->params), "runs", (json_int_t)lengths->count);
    json_t *watches = json_array();
    add_endings(&summary, plan, row, lengths->count);
    bk_json_set(&summary, "length", lengths_json(lengths));
    bk_json_set(&summary, "outliers", outliers_json(plan, row, lengths));
    bk_json_set(&summary, "faults", faults_json(plan, &row->tally));
    bk_json_set(&summary, "phases", phases_json(plan, &row->tally));
    bk_json_set(&summary, "acts", symbols_json(plan, &row->tally, BK_ACT));
    bk_json_set(&summary, "never_reached", unreached_json(plan->program, row, 1));
    bk_json_set(&summary, "events", symbols_json(plan, &row->tally, BK_EVENT));
    for (uint32_t i = 0; i < plan->def->watch_count; i++)
        bk_json_append(&watches, watch_json(plan, &row->tally, i));
    bk_json_set(&summary, "watches", watches);
    return summary;
}

json_t *bk_summarize(const bk_stats_plan *plan, bk_stats_row *rows, size_t row_count) {
    const bk_stats_def *def = plan->def;
    bk_lengths lengths = {.frames = calloc(def->runs, sizeof *lengths.frames)};
    if (!lengths.frames) return NULL;
    json_t *summaries = json_array();
    bool stopped = false;
    for (bk_stats_row *row = rows; row < rows + row_count; row++) {
        lengths.count = 0;
        for (uint32_t run = 0; run < def->runs; run++)
            if (row->outcomes[run].ending != BK_NOT_PLAYED)
                lengths.frames[lengths.count++] = row->outcomes[run].frames;
        stopped |= lengths.count < def->runs;
        if (lengths.count > 0) bk_json_append(&summaries, row_json(plan, row, &lengths));
    }
    free(lengths.frames);
    return json_pack("{s:i,s:s?,s:I,s:I,s:I,s:I,s:b,s:o,s:o}", "version", JSON_VERSION, "bot",
                     def->bot, "seed", (json_int_t)def->seed, "runs", (json_int_t)def->runs,
                     "frames", (json_int_t)def->frames, "rate",
                     (json_int_t)plan->program->image->rate, "stopped", stopped, "never_reached",
                     unreached_json(plan->program, rows, row_count), "rows", summaries);
}
