/* Which code can read or change a sketch. The rest need not be run. */
#include "check/focus/sketch.h"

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

void bk_find_doings(bk_sketcher *k) {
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
