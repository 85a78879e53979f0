/* What the summarizer works out about each instruction before it runs any. */
#include "check/summary/internal.h"

static void mark_loop_tests(bk_summarizer *s, const bk_span *span) {
    for (uint32_t pc = span->first_pc; pc < span->end_pc; pc++) {
        const bk_instruction *in = &s->code->at[pc];
        bool leaves = bk_is_test(BK_OPCODE_OF(in)) && !bk_span_holds(span, in->c);
        if (span->kind == BK_SPAN_WAIT || leaves || BK_OPCODE_OF(in) == BK_OP_FOR)
            s->traits[pc] |= BK_TRAIT_ENDS_LOOP;
    }
}

/* `if hp == 0 { finish won }` is as much the test of a loop as `while hp > 0` is. */
static bool decides_ending(const bk_code_facts *code, uint32_t pc) {
    return bk_is_test(bk_op_at(code, pc)) && bk_op_at(code, pc + 1) == BK_OP_FINISH;
}

static bool is_entered_only_at(const bk_code_facts *code, uint32_t head, uint32_t end) {
    const bk_function *function = bk_function_of(code, head);
    for (uint32_t pc = function->pc + 1; pc < function->end_pc; pc++) {
        uint32_t next[2];
        for (uint32_t count = pc < head || pc >= end ? bk_successors(code, pc, next) : 0; count--;)
            if (next[count] > head && next[count] < end) return false;
    }
    return true;
}

static bool is_local_loop(const bk_summarizer *s, bk_region *scratch, uint32_t head, uint32_t end) {
    bk_effects effects = {0};
    bk_add_effects(s, scratch, head, end, NULL, &effects);
    return !effects.writes_own_actor && !effects.writes_globals && !effects.waits &&
           !effects.emits && !effects.visits_bullets && !effects.reaches_out &&
           is_entered_only_at(s->code, head, end);
}

/* Laps are compared at a draw as well as at the head, where the last draw's result is often live.
 * A run skips what is not needed, so the head that it surely comes to is the first needed one. */
static void mark_local_loop(bk_summarizer *s, uint32_t head, uint32_t end) {
    const uint32_t *next_needed = s->model->slice->next_needed;
    s->traits[next_needed[head]] |= BK_TRAIT_HEADS_LOCAL_LOOP | BK_TRAIT_COUNTS_LAPS;
    for (uint32_t pc = head; pc < end; pc++) {
        bk_opcode op = bk_op_at(s->code, pc);
        if (op == BK_OP_LOOP && next_needed[s->code->at[pc].c] == next_needed[head])
            s->traits[pc] |= BK_TRAIT_GOES_ROUND;
        if (op == BK_OP_RANDOM || op == BK_OP_PICK || op == BK_OP_CALL)
            s->traits[pc] |= BK_TRAIT_COUNTS_LAPS;
    }
}

static void find_bullet_loop(bk_summarizer *s, uint32_t pc) {
    const bk_span *loop = bk_span_at(s->code, BK_SPAN_LOOP, pc);
    assert(loop);
    BK_TAKE(s->region, s->bullet_loops[pc], 1);
    bk_add_effects(s, s->region, loop->first_pc, loop->end_pc, NULL, s->bullet_loops[pc]);
}

/* Going backward comes to an outer loop first, and what is inside a local one needs no marks. */
static void mark_loops(bk_summarizer *s, bk_region *scratch) {
    const bk_code_facts *code = s->code;
    for (uint32_t pc = code->count, local_from = code->count; pc--;) {
        uint32_t head = code->at[pc].c;
        if (bk_op_at(code, pc) != BK_OP_LOOP || head > pc ||
            code->function_of[head] != code->function_of[pc] || !s->model->slice->needed[pc])
            continue;
        if (pc < local_from && is_local_loop(s, scratch, head, pc + 1)) {
            mark_local_loop(s, head, pc + 1);
            local_from = head;
        }
    }
}

/* The test of a new bullet's actor that skips giving it its variables, or 0 if it has none. Other
 * parts of the shot, such as its radius, are set between the FIRE_ACT and that test. */
static uint32_t find_set_up(const bk_code_facts *code, uint32_t fire) {
    uint32_t handle = code->at[fire].a + BK_OPERAND(BK_SPACE_FRAME, 1);
    for (uint32_t pc = fire + 1; pc < bk_function_of(code, fire)->end_pc; pc++) {
        const bk_instruction *in = &code->at[pc];
        if (BK_OPCODE_OF(in) == BK_OP_FIRE_ACT && in->a == code->at[fire].a) break;
        if (BK_OPCODE_OF(in) == BK_OP_JUMP_EQ && in->a == handle &&
            bk_op_at(code, in->c - 1) == BK_OP_INVOKE && code->at[in->c - 1].b == handle &&
            bk_realm_at(code, bk_kinds_at(code, code->at[in->c - 1].c).first) == BK_REALM_BULLET)
            return pc;
    }
    return 0;
}

/* A move fires no bullet, so it runs neither a bullet's act nor the code that sets up its actor. */
static void mark_harmless_act(bk_summarizer *s, bk_region *scratch, uint32_t pc) {
    uint32_t set_up = find_set_up(s->code, pc);
    bk_effects effects = {0};
    bk_add_effects(s, scratch, pc, pc + 1, s->may_run_unseen, &effects);
    if (set_up)
        bk_add_effects(s, scratch, set_up, s->code->at[set_up].c, s->may_run_unseen, &effects);
    s->emits_unseen |= effects.emits;
    if (!effects.writes_own_actor && !effects.writes_globals && !effects.waits &&
        !effects.reaches_out)
        s->traits[pc] |= BK_TRAIT_HARMLESS;
}

void bk_find_traits(bk_summarizer *s) {
    const bk_code_facts *code = s->code;
    bk_region *scratch = bk_subregion(s->region);
    s->for_bullets = bk_find_messages_for_bullets(s->region, code);
    BK_TAKE(s->region, s->traits, code->count);
    BK_TAKE(s->region, s->bullet_loops, code->count);
    BK_TAKE(s->region, s->may_run_unseen, code->count);
    for (uint32_t i = 0; i < code->program->span_count; i++) {
        const bk_span *span = &code->program->spans[i];
        if (span->kind == BK_SPAN_WAIT || span->kind == BK_SPAN_LOOP) mark_loop_tests(s, span);
    }
    for (uint32_t i = 0; i < code->program->winnable_count; i++) {
        const bk_function *condition = bk_function_of(code, code->program->winnable[i]);
        for (uint32_t pc = condition->pc; pc < condition->end_pc; pc++)
            s->traits[pc] |= BK_TRAIT_ENDS_LOOP;
    }
    mark_loops(s, scratch);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        if (!s->model->slice->needed[pc]) continue;
        if (decides_ending(code, pc)) s->traits[pc] |= BK_TRAIT_ENDS_LOOP;
        if (bk_op_at(code, pc) == BK_OP_FIRE_ACT) mark_harmless_act(s, scratch, pc);
        if (bk_steps_through_bullets(&code->at[pc])) find_bullet_loop(s, pc);
    }
    bk_region_close(scratch);
}
