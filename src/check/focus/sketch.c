/* Lays sketches out for a plan, and copies and merges them. */
#include "check/focus/sketch.h"

#include <string.h>

enum {
    MOST_SLOTS = 64,
    MOST_NEAR = 4, /* actors of a type that is followed only near a block */
    MOST_COUNTERS = 16,
    COMPARED_AT_ONCE = 32, /* words */
    MOST_STACK_WORDS = 1 << 14,
    MOST_SKETCHES = 4000 /* in one move */
};

void bk_begin_sketch_move(bk_sketcher *k) {
    bk_region_rewind(k->scratch);
    k->taken = k->steps = k->merged.count = 0;
}

bk_sketch *bk_take_sketch(bk_sketcher *k) {
    if (k->merged.count) return k->merged.items[--k->merged.count];
    k->has_failed |= k->taken >= MOST_SKETCHES;
    if (k->taken == k->spare.count)
        BK_APPEND(k->region, k->spare) =
            bk_take(k->region, 1, sizeof(bk_sketch) + k->most_words * sizeof(int32_t));
    return k->spare.items[k->taken++];
}

bk_sketch *bk_fork_sketch(bk_sketcher *k, const bk_sketch *s) {
    return memcpy(bk_take_sketch(k), s, sizeof *s + s->top * sizeof *s->words);
}

bool bk_have_same_world(const bk_sketcher *k, const bk_sketch *a, const bk_sketch *b) {
    return memcmp(a->words, b->words, k->world_words * sizeof *a->words) == 0;
}

static bool can_blur(int32_t word) {
    return bk_sort_of(word) < BK_SORT_CONTROL || bk_is_plain_word(word);
}

bool bk_merge_sketches(const bk_sketcher *k, bk_sketch *into, const bk_sketch *other) {
    if (into->pc != other->pc || into->frame != other->frame || into->top != other->top ||
        into->outcome != other->outcome || !bk_have_same_world(k, into, other))
        return false;
    uint32_t first = into->top, end = 0;
    for (uint32_t block = k->world_words; block < into->top; block += COMPARED_AT_ONCE) {
        uint32_t count =
            into->top - block < COMPARED_AT_ONCE ? into->top - block : COMPARED_AT_ONCE;
        if (memcmp(into->words + block, other->words + block, count * sizeof *into->words) == 0)
            continue;
        for (uint32_t i = block; i < block + count; i++) {
            if (into->words[i] == other->words[i]) continue;
            if (!can_blur(into->words[i]) || !can_blur(other->words[i])) return false;
            if (i < first) first = i;
            end = i + 1;
        }
    }
    for (uint32_t i = first; i < end; i++)
        if (into->words[i] != other->words[i]) into->words[i] = BK_UNKNOWN;
    return true;
}

void bk_add_sketch(bk_sketcher *k, bk_sketches *list, bk_sketch *s) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!bk_merge_sketches(k, list->items[i], s)) continue;
        BK_APPEND(k->region, k->merged) = s;
        return;
    }
    BK_APPEND(k->scratch, *list) = s;
}

uint32_t bk_push_unknown(bk_sketcher *k, bk_sketch *s, uint32_t count) {
    uint32_t first = s->top;
    if (count > k->most_words - first) {
        k->has_failed = true;
        return 0;
    }
    int32_t *words = s->words + first;
    s->top += count;
    for (uint32_t i = 0; i < count; i++) words[i] = BK_UNKNOWN;
    return first;
}

static uint32_t number_kept(const bk_block_set *kept, uint32_t count, uint32_t *places,
                            uint32_t next) {
    for (uint32_t word = 0; word < count; word++)
        if (kept[word]) places[word] = next++;
    return next;
}

static void lay_out(bk_sketcher *k) {
    const bk_code_facts *code = k->code;
    uint32_t largest = 0;
    BK_TAKE(k->region, k->global_words, code->image->global_words);
    BK_TAKE(k->region, k->field_words, code->type_count);
    BK_TAKE(k->region, k->slot_words, code->type_count);
    k->world_words =
        number_kept(k->plan->globals, code->image->global_words, k->global_words, BK_SKETCH_HEADER);
    for (uint32_t type = 0; type < code->type_count; type++) {
        const bk_actor_type *kind = &code->types[type];
        BK_TAKE(k->region, k->field_words[type], kind->words);
        if (kind->words > largest && bk_realm_at(code, type) != BK_REALM_LOOKS)
            largest = kind->words;
        if (!k->plan->roles[type]) continue;
        k->slot_words[type] = number_kept(k->plan->fields[type], kind->words, k->field_words[type],
                                          1 + kind->track_count);
        uint32_t count = k->live->found->most_alive[type];
        if (k->plan->roles[type] == BK_FOLLOWED_NEAR && count > MOST_NEAR) count = MOST_NEAR;
        for (; count && k->slots.count <= MOST_SLOTS;
             count--, k->world_words += k->slot_words[type])
            BK_APPEND(k->region, k->slots) = (bk_slot){type, k->world_words};
    }
    uint64_t stack = 3 * (uint64_t)largest + code->image->rule_words - code->image->stack;
    k->most_words =
        k->world_words + (uint32_t)(stack < MOST_STACK_WORDS ? stack : MOST_STACK_WORDS);
    k->has_failed |= k->slots.count > MOST_SLOTS || code->count > BK_WAKES_AFTER_THIS_FRAME;
}

static void list_kept(bk_sketcher *k) {
    BK_TAKE(k->region, k->kept, k->world_words);
    for (uint32_t word = 0; word < k->code->image->global_words; word++)
        if (k->global_words[word]) k->kept[k->global_words[word]] = k->plan->globals[word];
    for (const bk_slot *slot = k->slots.items; slot < k->slots.items + k->slots.count; slot++)
        for (uint32_t word = 0; word < k->code->types[slot->type].words; word++)
            if (k->field_words[slot->type][word])
                k->kept[slot->first_word + k->field_words[slot->type][word]] =
                    k->plan->fields[slot->type][word];
}

static void list_tracks(bk_sketcher *k) {
    BK_TAKE(k->region, k->of_tracks, bk_count_of(k->code->image, BK_SECTION_TRACKS));
    for (uint32_t type = 0; type < k->code->type_count; type++) {
        const bk_actor_type *kind = &k->code->types[type];
        for (uint32_t track = kind->first_track;
             k->plan->roles[type] && track < kind->first_track + kind->track_count; track++) {
            bk_numbers starts = {0};
            for (uint32_t i = 0; i < k->live->acts.count; i++)
                if (k->live->acts.items[i].track == track)
                    BK_APPEND(k->scratch, starts) = k->live->acts.items[i].start;
            k->of_tracks[track] = bk_new_recall(k, type, false, starts);
        }
    }
}

static void add_counter(bk_sketcher *k, bk_counter counter) {
    for (uint32_t i = 0; i < k->counters.count; i++)
        if (k->counters.items[i].word == counter.word &&
            k->counters.items[i].block == counter.block)
            return;
    if (k->counters.count < MOST_COUNTERS) BK_APPEND(k->region, k->counters) = counter;
}

static void list_counters(bk_sketcher *k) {
    for (uint32_t block = 0; block < k->plan->blocks.count; block++) {
        const bk_span *span = &k->code->program->spans[k->plan->blocks.items[block]];
        for (uint32_t pc = span->first_pc; pc < span->end_pc; pc++) {
            const bk_instruction *in = &k->code->at[pc];
            uint32_t operand = BK_OPCODE_OF(in) == BK_OP_FOR ? in->a : in->b;
            if ((BK_OPCODE_OF(in) == BK_OP_FOR || BK_OPCODE_OF(in) == BK_OP_ADD) &&
                k->live->runs[pc] && BK_SPACE_OF(operand) == BK_SPACE_FRAME)
                add_counter(k, (bk_counter){block, BK_OFFSET_OF(operand)});
        }
    }
}

bk_sketcher *bk_new_sketcher(bk_region *region, const bk_live_code *live,
                             const bk_focus_plan *plan) {
    bk_sketcher *k = bk_take(region, 1, sizeof *k);
    *k = (bk_sketcher){.region = region,
                       .scratch = bk_subregion(region),
                       .live = live,
                       .code = live->code,
                       .plan = plan,
                       .sleeper_words.region = region};
    /* The first sleeper is the idle track. */
    bk_number_words(&k->sleeper_words, &(uint32_t){0}, 1);
    BK_APPEND(region, k->sleepers) = (bk_sleeper){0};
    lay_out(k);
    list_kept(k);
    bk_find_doings(k);
    bk_list_stretches(k);
    list_tracks(k);
    list_counters(k);
    return k;
}
