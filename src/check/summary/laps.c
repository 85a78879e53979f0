/* A loop that draws until it likes the result has no last pass to unroll to. Once it is back where
 * it was, with the same values, all that can follow has already been tried. */
#include "check/summary/internal.h"

static bool is_live(const bk_summarizer *s, uint32_t pc, uint32_t word) {
    const bk_slice *slice = s->model->slice;
    uint32_t cleanup = bk_cleanup_at(s->code, pc);
    return bk_bit(slice->live[pc], word) ||
           (slice->beside[pc] && bk_bit(slice->beside[pc], word)) ||
           (cleanup && bk_bit(slice->live[cleanup], word));
}

/* A lap can be taken again another way only if all that the player chose in it is drawn afresh. An
 * input, a field or an earlier draw keeps the value that sent the loop round. */
static bool can_choose_again(const bk_summarizer *s, const bk_lap *lap) {
    return s->runner->inputs_set.count == lap->inputs &&
           bk_choice_left(&s->run, lap->unknowns) == lap->choice_left;
}

static bool is_same_lap(bk_summarizer *s, const bk_trapped *at, const bk_lap *lap) {
    if (!can_choose_again(s, lap)) return false;
    for (uint32_t word = 0; word < bk_frame_words_at(s->code, at->pc); word++) {
        int32_t then = s->lap_words.items[lap->words + word],
                now = s->machine->heap[at->frame + word];
        if (then == now || !is_live(s, at->pc, word)) continue;
        bk_sum before = bk_sum_of_word(&s->run, then), after = bk_sum_of_word(&s->run, now);
        if (!bk_same_sum(&before, &after)) return false;
    }
    return true;
}

/* A loop that is entered afresh has not been round yet, whatever it did the last time. The laps of
 * its callers, whose frames are lower, still count, and may lie on either side of its old ones. */
static void forget_laps_from(bk_summarizer *s, uint32_t frame) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->laps.count; i++)
        if (s->laps.items[i].frame < frame) s->laps.items[kept++] = s->laps.items[i];
    s->laps.count = kept;
    if (!kept) s->lap_words.count = 0;
}

bool bk_repeats_itself(bk_summarizer *s, const bk_trapped *at) {
    enum { MOST_LAPS = 64 };
    uint16_t traits = s->traits[at->pc];
    if (traits & BK_TRAIT_HEADS_LOCAL_LOOP && !s->came_round) forget_laps_from(s, at->frame);
    s->came_round = traits & BK_TRAIT_GOES_ROUND;
    if (!(traits & BK_TRAIT_COUNTS_LAPS)) return false;
    for (uint32_t i = 0; i < s->laps.count; i++) {
        const bk_lap *lap = &s->laps.items[i];
        if (lap->pc != at->pc || lap->frame != at->frame || !is_same_lap(s, at, lap)) continue;
        s->repeated_from = lap->forks;
        return true;
    }
    if (s->laps.count == MOST_LAPS) return false;
    /* A later lap may have changed the bullets, so this one must not count on an old answer. */
    s->run.answers.count = 0;
    BK_APPEND(s->region, s->laps) =
        (bk_lap){.pc = at->pc,
                 .frame = at->frame,
                 .forks = s->run.forks_used,
                 .words = s->lap_words.count,
                 .inputs = s->runner->inputs_set.count,
                 .unknowns = s->run.unknowns.count,
                 .choice_left = bk_choice_left(&s->run, s->run.unknowns.count)};
    for (uint32_t word = 0; word < bk_frame_words_at(s->code, at->pc); word++)
        BK_APPEND(s->region, s->lap_words) = s->machine->heap[at->frame + word];
    return false;
}
