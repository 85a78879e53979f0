#include "check/model/idle_loops.h"

#include <string.h>

/* Running out of budget is a fault, and so matters. These keep idle code far from that. */
enum { MOST_PASSES = 256, AMPLE_BUDGET = 1000 * 1000, IDLE_SHARE = 16 };

static bool is_constant_within(const bk_code_facts *code, uint32_t operand, int32_t low,
                               int32_t high) {
    if (BK_SPACE_OF(operand) != BK_SPACE_CONST) return false;
    return code->constants[BK_OFFSET_OF(operand)] >= low &&
           code->constants[BK_OFFSET_OF(operand)] <= high;
}

static bool surely_waits(const bk_code_facts *code, uint32_t pc) {
    return bk_op_at(code, pc) == BK_OP_WAIT &&
           is_constant_within(code, code->at[pc].a, 1, INT32_MAX);
}

/* Whether a LOOP comes straight after a wait, with no way to it but through that wait. */
static bool follows_wait(const bk_code_facts *code, uint32_t loop) {
    if (!surely_waits(code, loop - 1) ||
        code->function_of[code->at[loop].c] != code->function_of[loop])
        return false;
    for (uint32_t pc = bk_function_of(code, loop)->pc + 1; pc + 1 < loop; pc++) {
        uint32_t next[2];
        for (uint32_t count = bk_successors(code, pc, next); count--;)
            if (next[count] == loop) return false;
    }
    return true;
}

/* Whether a FOR makes a small, fixed number of passes, with no other FOR inside it. */
static bool counts_a_few(const bk_code_facts *code, uint32_t pc) {
    const bk_counted_loop *loop = &bk_fact_at(code, pc)->loop;
    for (uint32_t inner = code->at[pc].c; inner < pc; inner++)
        if (bk_op_at(code, inner) == BK_OP_FOR) return false;
    return loop->fixed && loop->first >= 0 && loop->end <= MOST_PASSES;
}

/* Coming into a block that has no way out is a softlock, however idle the code inside it is. */
static bool enters_block(const bk_code_facts *code, uint32_t pc) {
    uint32_t next[2];
    for (uint32_t count = code->has_must_end ? bk_successors(code, pc, next) : 0; count--;) {
        const bk_span *block = bk_span_at(code, BK_SPAN_MUST_END, next[count]);
        if (block && !bk_span_holds(block, pc)) return true;
    }
    return false;
}

static bool does_nothing(const bk_code_facts *code, const bk_slice *slice, uint32_t pc) {
    bk_opcode op = bk_op_at(code, pc);
    bk_words written = code->operands[pc].written;
    uint32_t cleanup = bk_cleanup_at(code, pc);
    if (code->exits[pc] || code->premises[pc] || enters_block(code, pc)) return false;
    if (cleanup && bk_op_at(code, slice->next_needed[cleanup]) != BK_OP_END) return false;
    if (!slice->needed[pc]) return op != BK_OP_FUNCTION;
    if (written.count &&
        (BK_SPACE_OF(written.operand) != BK_SPACE_FRAME ||
         (slice->beside[pc] && bk_bit(slice->beside[pc], BK_OFFSET_OF(written.operand)))))
        return false;
    if (op == BK_OP_LOOP) return follows_wait(code, pc);
    if (op == BK_OP_FOR) return counts_a_few(code, pc);
    return op == BK_OP_MOVE || op == BK_OP_WAIT || op == BK_OP_WAIT_FOREVER || bk_is_test(op);
}

/* Between two waits a track passes each LOOP at most once, and makes each FOR's passes once. */
static uint64_t cost_of(const bk_code_facts *code, const bool *idle) {
    uint64_t cost = 0;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        if (!idle[pc] || (op != BK_OP_LOOP && op != BK_OP_FOR)) continue;
        uint64_t passes = op == BK_OP_FOR ? (uint64_t)bk_fact_at(code, pc)->loop.end : 1;
        bk_kinds kinds = bk_kinds_at(code, pc);
        /* Each track that is in the function has a frame of it, inside its actor's record. */
        uint32_t frame = bk_frame_words_at(code, pc);
        for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
            cost += passes * code->types[type].capacity * (code->types[type].words / frame);
    }
    return cost;
}

bool *bk_find_last_waits(bk_region *region, const bk_code_facts *code, const bk_slice *slice,
                         uint64_t *cost) {
    *cost = 0;
    bool *idle = bk_take(region, code->count, sizeof *idle);
    if (code->image->budget < AMPLE_BUDGET) return idle;
    for (uint32_t pc = 0; pc < code->count; pc++) {
        uint32_t next[2];
        bool goes_on = bk_successors(code, pc, next) || bk_op_at(code, pc) == BK_OP_WAIT_FOREVER;
        idle[pc] = goes_on && does_nothing(code, slice, pc);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = code->count; pc--;) {
            uint32_t next[2];
            for (uint32_t count = idle[pc] ? bk_successors(code, pc, next) : 0;
                 count-- && idle[pc];) {
                idle[pc] = idle[next[count]];
                changed |= !idle[pc];
            }
        }
    }
    uint64_t spent = cost_of(code, idle);
    if (spent > code->image->budget / IDLE_SHARE)
        return memset(idle, 0, code->count * sizeof *idle);
    *cost = spent;
    for (uint32_t pc = 0; pc < code->count; pc++) idle[pc] = idle[pc] && surely_waits(code, pc);
    return idle;
}
