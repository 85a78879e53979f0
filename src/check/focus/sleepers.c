/* Sleeping tracks. Each is numbered once, so that a sketch holds one word for it. */
#include "check/focus/sketch.h"

#include <string.h>

/* Away from the blocks, a longer wait is taken to end at any time. */
enum { LONGEST_WAIT_ELSEWHERE = 4 };

uint32_t bk_track_area_words(const bk_code_facts *code, uint32_t type, uint32_t track) {
    const bk_actor_type *kind = &code->types[type];
    const bk_track_slot *slot = &code->tracks[kind->first_track + track];
    return (track + 1 < kind->track_count ? slot[1].offset : kind->words) - slot->offset;
}

/* A track and its branches. The frames in `words` are numbered from its start. */
typedef struct strand_walk {
    const bk_sketcher *k;
    int32_t *words;
    void (*at_track)(struct strand_walk *walk, uint32_t track);
    void (*at_frame)(struct strand_walk *walk, uint32_t frame, uint32_t resume);
    int32_t *kept;
    bool keeps_all;
    bk_sleeper facts;
} strand_walk;

/* `base` is the frame that the strand began in: any callers past it are its parent's. */
static void walk_strand(strand_walk *walk, uint32_t track, uint32_t base) {
    const bk_code_facts *code = walk->k->code;
    uint32_t pc = bk_own_bits(walk->words[track + BK_TRACK_PC]);
    uint32_t innermost = bk_own_bits(walk->words[track + BK_TRACK_FRAME]);
    walk->at_track(walk, track);
    if (!pc) return;
    for (uint32_t resume = pc, frame = innermost; resume;) {
        if (walk->at_frame) walk->at_frame(walk, frame, resume);
        resume = frame == base ? 0 : bk_own_bits(walk->words[frame]);
        if (resume) frame -= code->at[resume - 1].a;
    }
    const bk_instruction *wait = &code->at[pc - 1];
    for (uint32_t i = 0; BK_OPCODE_OF(wait) == BK_OP_GROUP && i < BK_N_OF(wait); i++)
        walk_strand(walk, innermost + BK_OFFSET_OF(wait->a) + i * BK_TRACK_WORDS, innermost);
}

static bool sleeps_by_itself(const strand_walk *walk, uint32_t track) {
    uint32_t pc = bk_own_bits(walk->words[track + BK_TRACK_PC]);
    return pc && bk_op_at(walk->k->code, pc - 1) != BK_OP_GROUP;
}

static void note_wake(strand_walk *walk, uint32_t track) {
    uint32_t wake = bk_own_bits(walk->words[track + BK_TRACK_WAKE]);
    walk->facts.is_due |= sleeps_by_itself(walk, track) && (!wake || wake == BK_WAKES_ANY_TIME);
}

static void note_blocks(strand_walk *walk, uint32_t frame, uint32_t resume) {
    const bk_code_facts *code = walk->k->code;
    const bk_numbers *blocks = &walk->k->plan->blocks;
    (void)frame;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const bk_span *span = &code->program->spans[blocks->items[i]];
        if (code->function_of[span->first_pc] == code->function_of[resume])
            walk->facts.near |= 1U << i;
        if (bk_span_holds(span, resume - 1)) walk->facts.inside |= 1U << i;
    }
}

static bk_sleeper facts_of(const bk_sketcher *k, int32_t *words) {
    strand_walk walk = {.k = k, .at_track = note_wake, .at_frame = note_blocks};
    walk.words = words;
    walk_strand(&walk, 0, BK_TRACK_WORDS);
    return walk.facts;
}

static int32_t number_sleeper(bk_sketcher *k, int32_t *words, uint32_t count) {
    uint32_t number = bk_number_words(&k->sleeper_words, (const uint32_t *)words, count);
    if (number < k->sleepers.count) return (int32_t)number;
    bk_sleeper facts = facts_of(k, words);
    for (uint32_t i = 0; i < count; i++) facts.has_handles |= bk_sort_of(words[i]) == BK_SORT_ACTOR;
    BK_APPEND(k->region, k->sleepers) = facts;
    return (int32_t)number;
}

static void keep_track(strand_walk *walk, uint32_t track) {
    uint32_t wake = bk_own_bits(walk->words[track + BK_TRACK_WAKE]);
    if (!walk->keeps_all && wake > LONGEST_WAIT_ELSEWHERE && wake <= BK_LONGEST_KNOWN_WAIT)
        wake = BK_WAKES_AFTER_THIS_FRAME;
    walk->kept[track + BK_TRACK_WAKE] = bk_control(sleeps_by_itself(walk, track) ? wake : 0);
    walk->kept[track + BK_TRACK_PC] = walk->words[track + BK_TRACK_PC];
    walk->kept[track + BK_TRACK_FRAME] = walk->words[track + BK_TRACK_FRAME];
}

static void keep_frame(strand_walk *walk, uint32_t frame, uint32_t resume) {
    const bk_key_layout *layout = &walk->k->live->model->frames[resume];
    bool is_new = bk_op_at(walk->k->code, resume - 1) == BK_OP_FUNCTION;
    walk->kept[frame] = walk->words[frame];
    for (uint32_t i = 0; i < layout->count; i++) {
        uint32_t word = frame + (layout->words[i] >> 1);
        bk_sort sort = bk_sort_of(walk->words[word]);
        if (sort == BK_SORT_ACTOR || (sort == BK_SORT_PLAIN && (walk->keeps_all || is_new)))
            walk->kept[word] = walk->words[word];
    }
}

int32_t bk_put_to_sleep(bk_sketcher *k, bk_sketch *s, uint32_t area, uint32_t type,
                        uint32_t track) {
    uint32_t count = bk_track_area_words(k->code, type, track), kept = bk_push_unknown(k, s, count);
    if (!kept) return BK_TRACK_IS_IDLE;
    strand_walk walk = {k, s->words + area, keep_track, keep_frame, .kept = s->words + kept};
    walk.keeps_all = k->plan->roles[type] == BK_FOLLOWED_NEAR || facts_of(k, walk.words).near;
    walk_strand(&walk, 0, BK_TRACK_WORDS);
    s->top = kept;
    return number_sleeper(k, walk.kept, count);
}

uint32_t bk_push_sleeper(bk_sketcher *k, bk_sketch *s, int32_t sleeper) {
    const bk_word_run *run = &k->sleeper_words.runs.items[sleeper];
    uint32_t area = bk_push_unknown(k, s, run->count);
    if (area) memcpy(s->words + area, run->words, run->count * sizeof *run->words);
    return area;
}

static void count_down(strand_walk *walk, uint32_t track) {
    uint32_t wake = bk_own_bits(walk->words[track + BK_TRACK_WAKE]);
    if (wake == BK_WAKES_AFTER_THIS_FRAME)
        wake = BK_WAKES_ANY_TIME;
    else if (wake && wake <= BK_LONGEST_KNOWN_WAIT)
        wake--;
    walk->words[track + BK_TRACK_WAKE] = bk_control(wake);
}

static int32_t *copy_words_of(const bk_sketcher *k, int32_t sleeper, uint32_t *count) {
    const bk_word_run *run = &k->sleeper_words.runs.items[sleeper];
    *count = run->count;
    return bk_take_copy(k->scratch, run->words, run->count, sizeof *run->words);
}

int32_t bk_sleeper_next_frame(bk_sketcher *k, int32_t sleeper) {
    if (sleeper == BK_TRACK_IS_IDLE || k->sleepers.items[sleeper].next_frame)
        return (int32_t)k->sleepers.items[sleeper].next_frame;
    uint32_t count = 0;
    strand_walk walk = {.k = k, .words = copy_words_of(k, sleeper, &count), .at_track = count_down};
    walk_strand(&walk, 0, BK_TRACK_WORDS);
    int32_t later = number_sleeper(k, walk.words, count);
    k->sleepers.items[sleeper].next_frame = (uint32_t)later;
    return later;
}

static void replace_in(int32_t *words, uint32_t count, int32_t handle, int32_t by) {
    for (uint32_t i = 0; i < count; i++)
        if (words[i] == handle) words[i] = by;
}

void bk_replace_handle(bk_sketcher *k, bk_sketch *s, int32_t handle, int32_t by) {
    replace_in(s->words + BK_SKETCH_HEADER, s->top - BK_SKETCH_HEADER, handle, by);
    for (uint32_t slot = 0; slot < k->slots.count; slot++) {
        int32_t *tracks = bk_slot_in(k, s, slot) + 1;
        for (uint32_t i = 0; i < k->code->types[k->slots.items[slot].type].track_count; i++) {
            if (tracks[i] <= BK_TRACK_IS_IDLE || !k->sleepers.items[tracks[i]].has_handles)
                continue;
            uint32_t count = 0;
            int32_t *words = copy_words_of(k, tracks[i], &count);
            replace_in(words, count, handle, by);
            tracks[i] = number_sleeper(k, words, count);
        }
    }
}
