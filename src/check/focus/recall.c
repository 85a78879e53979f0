/* Most code reads few of a sketch's words. So what a track or a stretch does is worked out once for
 * each set of values of those words, and then recalled for every sketch that has them.
 */
#include "check/focus/sketch.h"

#include <string.h>

/* Stands in for the words that are not read. */
#define UNREAD bk_control(0xFFFFFF)

typedef struct read_finder {
    bk_sketcher *k;
    bool *read; /* by word of a sketch */
    bool *seen; /* by pc */
    bk_numbers pending;
    bool of_background;
    bool has_defers; /* all of them have been visited */
} read_finder;

static void read_of_slots(read_finder *f, bk_kinds kinds, bk_type_set among, uint32_t place) {
    for (uint32_t i = 0; i < f->k->slots.count; i++) {
        const bk_slot *slot = &f->k->slots.items[i];
        if (bk_is_kind(kinds, slot->type) && among & bk_type_bit(slot->type) &&
            place < f->k->slot_words[slot->type])
            f->read[slot->first_word + place] = true;
    }
}

static void read_words(read_finder *f, bk_words words, bk_kinds kinds) {
    const bk_sketcher *k = f->k;
    bk_space space = BK_SPACE_OF(words.operand);
    for (uint32_t word = BK_OFFSET_OF(words.operand), left = words.count; left--; word++) {
        if (space == BK_SPACE_GLOBAL && k->global_words[word])
            f->read[k->global_words[word]] = true;
        for (uint32_t type = kinds.first; space == BK_SPACE_SELF && bk_is_kind(kinds, type); type++)
            if (word < k->code->types[type].words && k->field_words[type][word])
                read_of_slots(f, (bk_kinds){type, 1}, UINT64_MAX, k->field_words[type][word]);
    }
}

static void visit(read_finder *f, uint32_t pc) {
    if (!pc || f->seen[pc]) return;
    f->seen[pc] = true;
    BK_APPEND(f->k->scratch, f->pending) = pc;
}

static void read_at(read_finder *f, uint32_t pc) {
    const bk_code_facts *code = f->k->code;
    const bk_live_code *live = f->k->live;
    const bk_instruction *in = &code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_kinds own = bk_kinds_at(code, pc);
    /* A new actor's tracks are idle, and the background is not followed as it goes. */
    bool cancels = (op == BK_OP_START || op == BK_OP_START_NEXT || op == BK_OP_STOP) &&
                   !bk_is_constructor(code, pc);
    if (op == BK_OP_DESPAWN && in->a == BK_OPERAND(BK_SPACE_SELF, BK_ACTOR_HANDLE) &&
        f->of_background && bk_function_of(code, pc)->is_act)
        return;
    for (int i = 0; i < 3; i++) read_words(f, code->operands[pc].read[i], own);
    if (op == BK_OP_LOAD) read_words(f, bk_loaded_at(code, pc), code->accesses[pc].kinds);
    read_of_slots(f, (bk_kinds){0, code->type_count}, live->effects[pc].targets, 0);
    if (op == BK_OP_FIRST || op == BK_OP_NEXT || op == BK_OP_COUNT)
        read_of_slots(f, bk_kinds_of_operand(in->c), UINT64_MAX, 0);
    if (op == BK_OP_SPAWN) read_of_slots(f, (bk_kinds){in->c, 1}, UINT64_MAX, 0);
    if (cancels || op == BK_OP_RUNNING) read_of_slots(f, own, UINT64_MAX, 1 + in->b);
    for (uint32_t i = 0; cancels && !f->has_defers && i < live->pcs.count; i++)
        visit(f, bk_cleanup_at(code, live->pcs.items[i]));
    f->has_defers |= cancels;
    /* Any word may hold a handle to the actor that goes. */
    if (op == BK_OP_DESPAWN && bk_may_change_sketch(f->k, pc))
        memset(f->read, true, f->k->world_words);
}

bk_recall bk_new_recall(bk_sketcher *k, uint32_t type, bool of_background, bk_numbers starts) {
    read_finder f = {.k = k, .of_background = of_background};
    bk_recall recall = {.situations.region = k->region};
    BK_TAKE(k->scratch, f.read, k->world_words);
    BK_TAKE(k->scratch, f.seen, k->code->count);
    if (!of_background) read_of_slots(&f, (bk_kinds){type, 1}, UINT64_MAX, 0);
    for (uint32_t i = 0; i < starts.count; i++) visit(&f, starts.items[i]);
    while (f.pending.count) {
        uint32_t pc = f.pending.items[--f.pending.count], next[2];
        if (k->live->slice->needed[pc]) read_at(&f, pc);
        visit(&f, bk_cleanup_at(k->code, pc));
        for (uint32_t count = bk_live_successors(k->live, pc, next); count--;)
            visit(&f, next[count]);
        for (uint32_t i = 0; i < k->live->inner[pc].count; i++)
            visit(&f, k->live->inner[pc].items[i]);
    }
    for (uint32_t word = BK_SKETCH_HEADER; word < k->world_words; word++)
        if (f.read[word]) BK_APPEND(k->region, recall.read) = word;
    return recall;
}

/* A word that a deed is about is always read; and so is how many actors the move has spawned. */
static uint32_t number_situation(bk_sketcher *k, bk_recall *recall, const bk_sketch *s,
                                 uint32_t about) {
    bk_sketch *spare = bk_take_sketch(k);
    uint32_t *key = (uint32_t *)spare->words, count = 0;
    key[count++] = about << 1 | k->is_near;
    key[count++] = about ? (uint32_t)s->words[about] : 0;
    key[count++] = (uint32_t)s->words[BK_SKETCH_SPAWNED];
    for (uint32_t i = 0; i < recall->read.count; i++)
        key[count++] = (uint32_t)s->words[recall->read.items[i]];
    BK_APPEND(k->region, k->merged) = spare;
    return bk_number_words(&recall->situations, key, count);
}

/* Notes each outcome as how many words it changes, and then each one's place and value. */
static void learn(bk_sketcher *k, bk_recall *recall, const bk_sketch *s, uint32_t about,
                  bk_deed *deed, const void *context) {
    bk_sketch *blank = bk_take_sketch(k);
    bk_sketches after = {0};
    *blank = (bk_sketch){.top = k->world_words};
    for (uint32_t word = 0; word < k->world_words; word++)
        blank->words[word] = word < BK_SKETCH_HEADER ? 0 : UNREAD;
    for (uint32_t i = 0; i < recall->read.count; i++)
        blank->words[recall->read.items[i]] = s->words[recall->read.items[i]];
    blank->words[BK_SKETCH_SPAWNED] = s->words[BK_SKETCH_SPAWNED];
    if (about) blank->words[about] = s->words[about];
    deed(k, context, bk_fork_sketch(k, blank), &after);
    BK_APPEND(k->region, recall->firsts) = recall->outcomes.count;
    for (uint32_t i = 0; i < after.count; i++) {
        uint32_t head = recall->outcomes.count;
        BK_APPEND(k->region, recall->outcomes) = 0;
        for (uint32_t word = 0; word < k->world_words; word++) {
            if (after.items[i]->words[word] == blank->words[word]) continue;
            BK_APPEND(k->region, recall->outcomes) = word;
            BK_APPEND(k->region, recall->outcomes) = (uint32_t)after.items[i]->words[word];
            recall->outcomes.items[head]++;
        }
    }
}

void bk_do_or_recall(bk_sketcher *k, bk_recall *recall, uint32_t about, bk_deed *deed,
                     const void *context, const bk_sketch *s, bk_sketches *after) {
    uint32_t situation = number_situation(k, recall, s, about);
    if (situation == recall->firsts.count) learn(k, recall, s, about, deed, context);
    const uint32_t *outcomes = recall->outcomes.items;
    uint32_t end = situation + 1 < recall->firsts.count ? recall->firsts.items[situation + 1]
                                                        : recall->outcomes.count;
    for (uint32_t at = recall->firsts.items[situation]; at < end;) {
        bk_sketch *each = bk_fork_sketch(k, s);
        for (uint32_t count = outcomes[at++]; count--; at += 2) {
            int32_t *word = &each->words[outcomes[at]];
            *word = (int32_t)outcomes[at + 1] | (outcomes[at] < BK_SKETCH_SPAWNED ? *word : 0);
        }
        bk_add_sketch(k, after, each);
    }
}
