#include "check/bounds/block_ends.h"

#include "check/bounds/loops.h"
#include "runtime/natives.h"

/* A wait that would end past the last frame never ends. No check looks further than this ahead. */
enum { LONGEST_WAIT = 1 << 30 };

typedef struct strand_end {
    bk_holdup holdup;
    bool known;
    /* For a branch: it may end while the others of its group go on; or end them all. */
    bool may_end_alone, may_end_group;
} strand_end;

typedef struct block_judge {
    const bk_live_code *live;
    const bk_code_facts *code;
    bk_loop_bounds loops;
    strand_end *strands; /* by the pc that they start at */
    bool *listed;        /* by pc; all false between uses */
} block_judge;

static strand_end judge_strand(const block_judge *j, uint32_t start);

static bk_numbers list_strand(const block_judge *j, uint32_t start, const bk_span *within) {
    bk_numbers pcs = {0};
    BK_APPEND(j->live->region, pcs) = start;
    j->listed[start] = true;
    for (uint32_t i = 0; i < pcs.count; i++) {
        uint32_t next[2];
        for (uint32_t count = bk_live_successors(j->live, pcs.items[i], next); count--;) {
            if (j->listed[next[count]] || (within && !bk_span_holds(within, next[count]))) continue;
            j->listed[next[count]] = true;
            BK_APPEND(j->live->region, pcs) = next[count];
        }
    }
    for (uint32_t i = 0; i < pcs.count; i++) j->listed[pcs.items[i]] = false;
    return pcs;
}

/* It is over once all its branches have ended, or one has ended them all. One that never ends, and
 * merely runs beside the others, is named only if there is nothing else to name. */
static bk_holdup judge_group(const block_judge *j, uint32_t pc) {
    const bk_numbers *branches = &j->live->inner[pc];
    bk_holdup holdup = {0};
    for (uint32_t i = 0; i < branches->count; i++) {
        strand_end branch = judge_strand(j, branches->items[i]);
        if (!branch.holdup.kind && !branch.may_end_alone) return branch.holdup;
        if (branch.holdup.kind && (!holdup.kind || branch.may_end_group)) holdup = branch.holdup;
    }
    return holdup;
}

static bk_holdup judge_sleep(const block_judge *j, uint32_t pc) {
    const bk_numbers *inner = &j->live->inner[pc];
    switch (bk_op_at(j->code, pc)) {
    case BK_OP_GROUP: return judge_group(j, pc);
    case BK_OP_CALL: return inner->count ? judge_strand(j, inner->items[0]).holdup : (bk_holdup){0};
    default:
        return j->live->effects[pc].operand.high > LONGEST_WAIT ? (bk_holdup){BK_HOLDUP_WAIT, pc}
                                                                : (bk_holdup){0};
    }
}

/* A loop that never waits is not this question's: it ends within the frame, if only by a fault. */
static strand_end judge_code(const block_judge *j, uint32_t start, const bk_span *within) {
    bk_numbers pcs = list_strand(j, start, within);
    bk_loop_bounds loops = j->loops;
    strand_end end = {.known = true};
    bk_bound_loops(j->live, pcs, NULL, &loops);
    for (uint32_t i = 0; i < pcs.count; i++) {
        uint32_t pc = pcs.items[i];
        if (bk_op_at(j->code, pc) == BK_OP_END)
            *(BK_N_OF(&j->code->at[pc]) ? &end.may_end_group : &end.may_end_alone) = true;
        if (!end.holdup.kind && bk_may_sleep(j->live, pc) && loops.times[pc] == BK_UNBOUNDED)
            end.holdup = (bk_holdup){BK_HOLDUP_LOOP, pc};
    }
    for (uint32_t i = 0; i < pcs.count && !end.holdup.kind; i++)
        if (bk_may_sleep(j->live, pcs.items[i])) end.holdup = judge_sleep(j, pcs.items[i]);
    return end;
}

static strand_end judge_strand(const block_judge *j, uint32_t start) {
    if (j->strands[start].known) return j->strands[start];
    /* Through `become`, an act can come to call itself. */
    j->strands[start] = (strand_end){.holdup = {BK_HOLDUP_LOOP, start}, .known = true};
    strand_end end = judge_code(j, start, NULL);
    return j->strands[start] = end;
}

static bool may_stop_bullets(const bk_live_code *live, uint32_t pc) {
    const bk_instruction *in = &live->code->at[pc];
    return BK_OPCODE_OF(in) == BK_OP_NATIVE && BK_N_OF(in) == BK_NATIVE_time_scale &&
           live->effects[pc].operand.low <= 0;
}

/* Anything that can stop the clock of an actor of these kinds. */
static bk_holdup find_pause(const bk_live_code *live, bk_kinds kinds) {
    bk_type_set types = 0;
    bool has_bullet = false;
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
        types |= bk_type_bit(type);
        has_bullet |= bk_realm_at(live->code, type) == BK_REALM_BULLET;
    }
    for (uint32_t i = 0; i < live->pcs.count; i++) {
        uint32_t pc = live->pcs.items[i];
        if (bk_op_at(live->code, pc) == BK_OP_PAUSE && live->effects[pc].targets & types)
            return (bk_holdup){BK_HOLDUP_PAUSE, pc};
        if (has_bullet && may_stop_bullets(live, pc)) return (bk_holdup){BK_HOLDUP_TIME_SCALE, pc};
    }
    return (bk_holdup){0};
}

static block_judge new_judge(const bk_live_code *live) {
    block_judge j = {.live = live, .code = live->code, .loops = bk_new_loop_bounds(live)};
    BK_TAKE(live->region, j.strands, j.code->count);
    BK_TAKE(live->region, j.listed, j.code->count);
    return j;
}

bool bk_acts_run_out(const bk_live_code *live, uint32_t type) {
    const bk_actor_type *kind = &live->code->types[type];
    block_judge j = new_judge(live);
    for (uint32_t i = 0; i < live->pcs.count; i++) {
        uint32_t pc = live->pcs.items[i];
        bk_opcode op = bk_op_at(live->code, pc);
        if ((op == BK_OP_START || op == BK_OP_START_NEXT) &&
            bk_is_kind(bk_kinds_at(live->code, pc), type) && !bk_is_constructor(live->code, pc))
            return false;
    }
    for (uint32_t i = 0; i < live->acts.count; i++)
        if (live->acts.items[i].track - kind->first_track < kind->track_count &&
            judge_strand(&j, live->acts.items[i].start).holdup.kind)
            return false;
    return !find_pause(live, (bk_kinds){type, 1}).kind;
}

bk_holdup *bk_find_holdups(const bk_live_code *live) {
    const bk_program *program = live->code->program;
    block_judge j = new_judge(live);
    bk_holdup *holdups = bk_take(live->region, program->span_count, sizeof *holdups);
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *block = &program->spans[i];
        if (block->kind != BK_SPAN_MUST_END || !live->runs[block->first_pc]) continue;
        holdups[i] = judge_code(&j, block->first_pc, block).holdup;
        if (!holdups[i].kind) holdups[i] = find_pause(live, bk_kinds_at(j.code, block->first_pc));
    }
    return holdups;
}
