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

static bool follows_any(const bk_sketcher *k, bk_kinds kinds, bk_type_set among) {
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
        if (k->plan->roles[type] && among & bk_type_bit(type)) return true;
    return false;
}

/* What it is to read some words: or, with the other two flags, to write them. */
static uint8_t touching(const bk_sketcher *k, bk_words words, bk_kinds kinds, uint8_t kept,
                        uint8_t other) {
    bk_space space = BK_SPACE_OF(words.operand);
    uint8_t doings = 0;
    for (uint32_t word = BK_OFFSET_OF(words.operand), left = words.count; left--; word++) {
        if (space == BK_SPACE_GLOBAL) doings |= k->global_words[word] ? kept : other;
        for (uint32_t type = kinds.first; space == BK_SPACE_SELF && bk_is_kind(kinds, type); type++)
            doings |=
                word < k->code->types[type].words && k->field_words[type][word] ? kept : other;
    }
    return doings;
}

static uint8_t doings_of(const bk_sketcher *k, uint32_t pc) {
    const bk_code_facts *code = k->code;
    const bk_instruction *in = &code->at[pc];
    const bk_word_access *access = &code->accesses[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_kinds own = bk_kinds_at(code, pc), all = {0, code->type_count};
    if (!k->live->slice->needed[pc]) return 0;
    uint8_t doings = touching(k, bk_written_at(code, pc), op == BK_OP_STORE ? access->kinds : own,
                              BK_CHANGES_SKETCH, 0);
    for (int i = 0; i < 3; i++)
        doings |=
            touching(k, code->operands[pc].read[i], own, BK_READS_SKETCH, BK_READS_BACKGROUND);
    switch (op) {
    case BK_OP_LOAD:
        return doings | touching(k, bk_loaded_at(code, pc), access->kinds, BK_READS_SKETCH,
                                 BK_READS_BACKGROUND);
    case BK_OP_FIRST:
    case BK_OP_NEXT:
    case BK_OP_COUNT:
        return doings |
               (follows_any(k, bk_kinds_of_operand(in->c), UINT64_MAX) ? BK_READS_SKETCH
                                                                       : BK_READS_BACKGROUND);
    case BK_OP_RUNNING: return doings | BK_READS_SKETCH;
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP: return doings | (follows_any(k, own, UINT64_MAX) ? BK_CHANGES_SKETCH : 0);
    case BK_OP_SPAWN: return doings | (k->plan->roles[in->c] ? BK_CHANGES_SKETCH : 0);
    case BK_OP_DESPAWN:
    case BK_OP_PAUSE:
        return doings | (follows_any(k, all, k->live->effects[pc].targets) ? BK_CHANGES_SKETCH : 0);
    default: return doings;
    }
}

static void find_doings(bk_sketcher *k) {
    const bk_live_code *live = k->live;
    BK_TAKE(k->region, k->doings, k->code->count);
    for (uint32_t i = 0; i < live->pcs.count; i++)
        k->doings[live->pcs.items[i]] = doings_of(k, live->pcs.items[i]);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < live->pcs.count; i++) {
            uint32_t pc = live->pcs.items[i], next[2];
            uint8_t doings = k->doings[pc];
            for (uint32_t count = bk_live_successors(live, pc, next); count--;)
                doings |= k->doings[next[count]];
            for (uint32_t j = 0; j < live->inner[pc].count; j++)
                doings |= k->doings[live->inner[pc].items[j]];
            changed |= doings != k->doings[pc];
            k->doings[pc] = doings;
        }
    }
}

bool bk_may_change_sketch(const bk_sketcher *k, uint32_t pc) {
    uint8_t doings = doings_of(k, pc);
    for (uint32_t i = 0; i < k->live->inner[pc].count; i++)
        doings |= k->doings[k->live->inner[pc].items[i]];
    return doings & BK_CHANGES_SKETCH;
}

bool bk_ends_stretch(const bk_sketcher *k, uint32_t pc) {
    bk_opcode op = bk_op_at(k->code, pc);
    /* A `spawn` stays with the call that gives the new actor its values. */
    bool calls = op == BK_OP_CALL || (op != BK_OP_SPAWN && bk_opcode_is(op, BK_OPCODE_REACHES_OUT));
    return calls && bk_may_change_sketch(k, pc);
}

static void add_stretch(bk_sketcher *k, bk_stretch stretch) {
    if (!(k->doings[stretch.pc] & BK_CHANGES_SKETCH)) return;
    for (uint32_t i = 0; i < k->stretches.count; i++)
        if (k->stretches.items[i].type == stretch.type && k->stretches.items[i].pc == stretch.pc &&
            k->stretches.items[i].by_host == stretch.by_host)
            return;
    stretch.recall =
        bk_new_recall(k, stretch.type, !stretch.by_host, (bk_numbers){&stretch.pc, 1, 1});
    BK_APPEND(k->region, k->stretches) = stretch;
}

/* A stretch begins wherever a strand does, and wherever one goes on after it may have slept or
 * called something that changes the sketch. The
 * defers of the background may run in the middle of anyone's turn, so they must change nothing. */
static void list_stretches_of(bk_sketcher *k, uint32_t type, uint32_t start, bool *seen) {
    bk_numbers pending = {0};
    BK_APPEND(k->scratch, pending) = start;
    add_stretch(k, (bk_stretch){type, start, .by_host = false});
    while (pending.count) {
        uint32_t pc = pending.items[--pending.count], next[2];
        if (seen[pc]) continue;
        seen[pc] = true;
        bool sleeps = bk_may_sleep(k->live, pc), calls = bk_op_at(k->code, pc) == BK_OP_CALL;
        bool ends_stretch = bk_ends_stretch(k, pc);
        k->has_failed |= k->doings[bk_cleanup_at(k->code, pc)] & BK_CHANGES_SKETCH;
        for (uint32_t count = bk_live_successors(k->live, pc, next); count--;) {
            BK_APPEND(k->scratch, pending) = next[count];
            if (sleeps || ends_stretch)
                add_stretch(k, (bk_stretch){type, next[count], .by_host = false});
        }
        for (uint32_t i = 0; (sleeps || calls) && i < k->live->inner[pc].count; i++) {
            BK_APPEND(k->scratch, pending) = k->live->inner[pc].items[i];
            if (sleeps)
                add_stretch(k, (bk_stretch){type, k->live->inner[pc].items[i], .by_host = false});
        }
    }
}

static void add_host_call(bk_sketcher *k, uint32_t type, uint32_t function) {
    if (function) add_stretch(k, (bk_stretch){type, function + 1, .by_host = true});
}

static void list_stretches(bk_sketcher *k) {
    const bk_code_facts *code = k->code;
    const bk_host_model *host = k->live->host;
    for (uint32_t type = 0; type < code->type_count; type++) {
        const bk_actor_type *kind = &code->types[type];
        if (!k->live->found->most_alive[type]) continue;
        bool *seen = bk_take(k->scratch, code->count, sizeof *seen);
        for (uint32_t i = 0; k->plan->roles[type] != BK_FOLLOWED && i < k->live->acts.count; i++)
            if (k->live->acts.items[i].track - kind->first_track < kind->track_count)
                list_stretches_of(k, type, k->live->acts.items[i].start, seen);
        for (uint32_t i = 0; i < host->posts.count; i++)
            add_host_call(k, type,
                          bk_method_in(code, type, code->symbols[host->posts.items[i]].value));
    }
    for (uint32_t i = 0; i <= host->spawns.count; i++) {
        if (i == host->spawns.count && !host->bot) break;
        uint32_t type =
            i < host->spawns.count ? host->spawns.items[i] : code->symbols[host->bot].value;
        k->has_failed |= k->plan->roles[type] != BK_IN_BACKGROUND;
        add_host_call(k, type, code->types[type].init);
    }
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
    find_doings(k);
    list_stretches(k);
    list_tracks(k);
    list_counters(k);
    return k;
}
