#include "check/obligations/obligations.h"

#include "check/model/native_facts.h"
#include "compiler/syntax/ast.h"
#include "runtime/arithmetic.h"

#include <string.h>

static bk_hazard hazard_of_fault(bk_fault_kind kind) {
    switch (kind) {
    case BK_FAULT_ASSUMPTION:
    case BK_FAULT_CORRUPT: return BK_HAZARD_NONE;
    case BK_FAULT_DIVISION: return BK_HAZARD_DIVISION;
    case BK_FAULT_GONE: return BK_HAZARD_GONE;
    case BK_FAULT_NO_CHOICE: return BK_HAZARD_NO_CHOICE;
    default: return BK_HAZARD_ASSERT;
    }
}

static bk_hazard hazard_at(const bk_code_facts *code, uint32_t pc) {
    const bk_instruction *in = &code->at[pc];
    uint32_t n = BK_N_OF(in);
    if (bk_divides(BK_OPCODE_OF(in)))
        return bk_may_be_zero(code, in->c, 0) ? BK_HAZARD_DIVISION : BK_HAZARD_NONE;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_NATIVE:
        if (!bk_native_divides(n)) return BK_HAZARD_NONE;
        return bk_may_be_zero(code, in->b, bk_native_words[n][0] - 1U) ? BK_HAZARD_DIVISION
                                                                       : BK_HAZARD_NONE;
    case BK_OP_CHECK: return BK_HAZARD_RANGE;
    case BK_OP_INDEX: return BK_HAZARD_INDEX;
    case BK_OP_FIELD:
    case BK_OP_LOOK_FIELD:
    case BK_OP_INVOKE:
    case BK_OP_METHOD: return BK_HAZARD_GONE;
    case BK_OP_SPAWN: return n == BK_SPAWN_OR_FAULT ? BK_HAZARD_POOL : BK_HAZARD_NONE;
    case BK_OP_FAULT: return hazard_of_fault((bk_fault_kind)in->a);
    default: return BK_HAZARD_NONE;
    }
}

typedef struct code_walk {
    bk_region *region;
    bool *seen; /* by pc */
    bk_numbers pending;
} code_walk;

static void walk_to(code_walk *walk, uint32_t pc) {
    if (walk->seen[pc]) return;
    walk->seen[pc] = true;
    BK_APPEND(walk->region, walk->pending) = pc;
}

/* By pc: whether it is part of the rules or of the host. That leaves out looks, and other bots. */
static bool *find_checked_code(bk_region *region, const bk_code_facts *code, bk_id host) {
    code_walk walk = {.region = region, .seen = bk_take(region, code->count, sizeof(bool))};
    for (uint32_t i = 0; i < code->program->function_count; i++) {
        const bk_function *function = &code->program->functions[i];
        int32_t type = function->actor_type;
        bool of_other_bot = type >= 0 && bk_realm_at(code, (uint32_t)type) == BK_REALM_BOT &&
                            code->types[type].symbol != host;
        if (function->realm != BK_REALM_LOOKS && !of_other_bot) walk_to(&walk, function->pc + 1);
    }
    while (walk.pending.count) {
        uint32_t pc = walk.pending.items[--walk.pending.count], next[2];
        for (uint32_t count = bk_successors(code, pc, next); count--;) walk_to(&walk, next[count]);
        if (bk_cleanup_at(code, pc)) walk_to(&walk, bk_cleanup_at(code, pc));
    }
    return walk.seen;
}

static bk_obligation *add(bk_obligations *table, bk_obligation_kind kind, bk_hazard hazard,
                          bk_position at) {
    bk_obligation *added = &BK_APPEND(table->region, table->all);
    *added = (bk_obligation){.kind = kind, .hazard = hazard, .at = at};
    return added;
}

static void list_faults(bk_obligations *table, const bool *checked) {
    const bk_code_facts *code = table->code;
    bk_position top = {code->program->sources.main_file, 1, 1};
    bool emits = false;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_hazard hazard = checked[pc] ? hazard_at(code, pc) : BK_HAZARD_NONE;
        emits |= checked[pc] && bk_op_at(code, pc) == BK_OP_EMIT;
        if (!hazard) continue;
        add(table, BK_OBLIGATION_FAULT, hazard, bk_position_of(code->program, pc))->pc = pc;
        table->place_of[pc] = table->all.count;
    }
    if (emits) add(table, BK_OBLIGATION_FAULT, BK_HAZARD_EVENTS, top);
    add(table, BK_OBLIGATION_FAULT, BK_HAZARD_NESTING, top);
    add(table, BK_OBLIGATION_HANG, BK_HAZARD_BUDGET, top);
}

static void list_goals(bk_obligations *table, const bool *checked) {
    const bk_code_facts *code = table->code;
    const bk_program *program = code->program;
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *span = &program->spans[i];
        if (span->kind != BK_SPAN_MUST_END || !checked[span->first_pc]) continue;
        bk_obligation *block = add(table, BK_OBLIGATION_MUST_END, BK_HAZARD_NONE, span->node->at);
        block->pc = span->first_pc;
        block->span = i;
    }
    for (uint32_t i = 0; i < program->winnable_count; i++)
        add(table, BK_OBLIGATION_WINNABLE, BK_HAZARD_NONE,
            bk_function_of(code, program->winnable[i])->at)
            ->condition = i;
    if (code->ending)
        add(table, BK_OBLIGATION_ENDING, BK_HAZARD_NONE, program->symbol_positions[code->ending]);
    if (code->won)
        add(table, BK_OBLIGATION_WON, BK_HAZARD_NONE, program->symbol_positions[code->won]);
}

bk_obligations *bk_list_obligations(bk_region *region, const bk_code_facts *code, bk_id host) {
    bk_obligations *table = bk_take(region, 1, sizeof *table);
    bk_region *scratch = bk_subregion(region);
    const bool *checked = find_checked_code(scratch, code, host);
    *table = (bk_obligations){.region = region, .code = code};
    BK_TAKE(region, table->place_of, code->count);
    list_faults(table, checked);
    list_goals(table, checked);
    bk_region_close(scratch);
    return table;
}

bk_obligations *bk_copy_obligations(bk_region *region, const bk_obligations *table) {
    uint32_t count = table->all.count;
    bk_obligation *all = bk_take_copy(region, table->all.items, count, sizeof *all);
    bk_obligations copy = {region, table->code, {all, count, count}, .place_of = table->place_of};
    return bk_take_copy(region, &copy, 1, sizeof copy);
}

bk_obligation *bk_obligation_at(const bk_obligations *table, uint32_t pc) {
    return table->place_of[pc] ? &table->all.items[table->place_of[pc] - 1] : NULL;
}

/* All but the places come last in the table, so these look from its end. */

bk_obligation *bk_limit_obligation(const bk_obligations *table, bk_hazard limit) {
    assert(limit >= BK_HAZARD_BUDGET);
    for (uint32_t i = table->all.count; i--;) {
        bk_obligation *each = &table->all.items[i];
        if (each->hazard == limit) return each;
        if (bk_is_place(each)) break;
    }
    return NULL;
}

bk_obligation *bk_goal_obligation(const bk_obligations *table, bk_obligation_kind kind,
                                  uint32_t which) {
    for (uint32_t i = table->all.count; i-- && !table->all.items[i].hazard;) {
        bk_obligation *each = &table->all.items[i];
        if (each->kind == kind && each->span + each->condition == which) return each;
    }
    return NULL;
}

bk_obligation *bk_obligation_broken_by(const bk_obligations *table, const bk_fault_record *fault) {
    switch (fault->kind) {
    case BK_FAULT_BUDGET: return bk_limit_obligation(table, BK_HAZARD_BUDGET);
    case BK_FAULT_EVENTS_FULL: return bk_limit_obligation(table, BK_HAZARD_EVENTS);
    case BK_FAULT_REENTERED:
    case BK_FAULT_TOO_DEEP:
    case BK_FAULT_DEFER: return bk_limit_obligation(table, BK_HAZARD_NESTING);
    case BK_FAULT_CORRUPT: return NULL;
    default: return bk_obligation_at(table, fault->pc);
    }
}

static const char *keep_text(const bk_obligations *table, const char *text) {
    return text ? bk_take_copy(table->region, text, strlen(text) + 1, 1) : NULL;
}

static void set_outcome(bk_obligation *obligation, bk_obligation_status status,
                        bk_proof_method method, const char *reason, const char *advice) {
    obligation->status = status;
    obligation->method = method;
    obligation->reason = reason;
    obligation->advice = advice;
}

void bk_mark_proved(bk_obligation *obligation, bk_proof_method method) {
    if (bk_is_yet_to_prove(obligation))
        set_outcome(obligation, BK_OBLIGATION_PROVED, method, NULL, NULL);
}

void bk_mark_failed(bk_obligations *table, bk_obligation *obligation, const char *reason) {
    if (obligation)
        set_outcome(obligation, BK_OBLIGATION_FAILED, BK_BY_SEARCH, keep_text(table, reason), NULL);
}

void bk_leave_open(bk_obligations *table, bk_obligation *obligation, bk_proof_method method,
                   const char *reason, const char *advice) {
    if (bk_is_yet_to_prove(obligation))
        set_outcome(obligation, BK_OBLIGATION_OPEN, method, keep_text(table, reason),
                    keep_text(table, advice));
}

void bk_use_premise(bk_obligations *table, const char *sentence) {
    for (uint32_t i = 0; i < table->premises.count; i++)
        if (strcmp(table->premises.items[i], sentence) == 0) return;
    BK_APPEND(table->region, table->premises) = keep_text(table, sentence);
}

bool bk_all_proved(const bk_obligations *table) {
    BK_EACH_OBLIGATION(table, each) {
        if (each->status != BK_OBLIGATION_PROVED) return false;
    }
    return true;
}
