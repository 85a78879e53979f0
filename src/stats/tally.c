#include "stats/tally.h"

#include "playback/values/symbols.h"

#include <string.h>

void bk_open_tally(bk_tally *tally, const bk_stats_plan *plan) {
    *tally = (bk_tally){.symbols = calloc(bk_symbol_count(plan->program), sizeof *tally->symbols),
                        .sums = calloc(plan->sum_count + 1, sizeof *tally->sums)};
    tally->out_of_memory = !tally->symbols || !tally->sums;
}

void bk_close_tally(bk_tally *tally) {
    for (uint32_t i = 0; i < tally->phase_count; i++) free(tally->phases[i].lengths.frames);
    for (size_t i = 0; i < tally->fault_count; i++) free(tally->faults[i].text);
    free(tally->symbols);
    free(tally->sums);
    free(tally->samples);
    free(tally->faults);
}

static bool reserve(bk_tally *tally, void *items, size_t *capacity, size_t wanted, size_t size) {
    if (bk_reserve(items, capacity, wanted, size)) return true;
    tally->out_of_memory = true;
    return false;
}

void bk_tally_phase(bk_tally *tally, int32_t key, uint32_t frames) {
    uint32_t i = 0;
    while (i < tally->phase_count && tally->phases[i].key != key) i++;
    if (i == BK_MOST_PHASES) {
        tally->too_many_phases = true;
        return;
    }
    if (i == tally->phase_count) tally->phases[tally->phase_count++].key = key;
    bk_lengths *lengths = &tally->phases[i].lengths;
    if (reserve(tally, &lengths->frames, &lengths->capacity, lengths->count + 1, sizeof(uint32_t)))
        lengths->frames[lengths->count++] = frames;
}

void bk_tally_sample(bk_tally *tally, size_t index, bk_sample_tally sample) {
    if (!reserve(tally, &tally->samples, &tally->sample_capacity, index + 1, sizeof sample)) return;
    while (tally->sample_count <= index)
        tally->samples[tally->sample_count++] = (bk_sample_tally){0, INT32_MAX, INT32_MIN, 0};
    bk_sample_tally *all = &tally->samples[index];
    all->sum += sample.sum;
    all->count += sample.count;
    if (sample.least < all->least) all->least = sample.least;
    if (sample.most > all->most) all->most = sample.most;
}

static bk_fault_tally *find_fault(bk_tally *tally, const char *text) {
    for (size_t i = 0; i < tally->fault_count; i++)
        if (strcmp(tally->faults[i].text, text) == 0) return &tally->faults[i];
    if (!reserve(tally, &tally->faults, &tally->fault_capacity, tally->fault_count + 1,
                 sizeof *tally->faults))
        return NULL;
    char *copy = bk_copy_text(text, strlen(text));
    tally->out_of_memory |= !copy;
    if (!copy) return NULL;
    tally->faults[tally->fault_count] = (bk_fault_tally){.text = copy};
    return &tally->faults[tally->fault_count++];
}

void bk_tally_fault(bk_tally *tally, const char *text, uint32_t run) {
    bk_fault_tally *fault = find_fault(tally, text);
    if (!fault) return;
    uint32_t place = fault->count < BK_LISTED_SEEDS ? fault->count : BK_LISTED_SEEDS;
    for (; place > 0 && fault->runs[place - 1] > run; place--)
        if (place < BK_LISTED_SEEDS) fault->runs[place] = fault->runs[place - 1];
    if (place < BK_LISTED_SEEDS) fault->runs[place] = run;
    fault->count++;
}

static void merge_fault(bk_tally *into, const bk_fault_tally *fault) {
    uint32_t listed = fault->count < BK_LISTED_SEEDS ? fault->count : BK_LISTED_SEEDS;
    for (uint32_t i = 0; i < listed; i++) bk_tally_fault(into, fault->text, fault->runs[i]);
    bk_fault_tally *merged = find_fault(into, fault->text);
    if (merged) merged->count += fault->count - listed;
}

void bk_merge_tallies(bk_tally *into, const bk_tally *from, const bk_stats_plan *plan) {
    into->out_of_memory |= from->out_of_memory;
    into->too_many_phases |= from->too_many_phases;
    if (into->out_of_memory) return;
    for (bk_id id = 1; id < bk_symbol_count(plan->program); id++) {
        into->symbols[id].count += from->symbols[id].count;
        into->symbols[id].runs += from->symbols[id].runs;
    }
    for (uint32_t i = 0; i < plan->sum_count; i++) into->sums[i] += from->sums[i];
    for (uint32_t i = 0; i < from->phase_count; i++)
        for (size_t k = 0; k < from->phases[i].lengths.count; k++)
            bk_tally_phase(into, from->phases[i].key, from->phases[i].lengths.frames[k]);
    for (size_t i = 0; i < from->sample_count; i++) bk_tally_sample(into, i, from->samples[i]);
    for (size_t i = 0; i < from->fault_count; i++) merge_fault(into, &from->faults[i]);
}
