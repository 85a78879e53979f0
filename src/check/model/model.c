#include "check/model/model.h"

#include "check/check.h"
#include "check/model/idle_loops.h"
#include "check/model/input_classes.h"
#include "check/model/key_layouts.h"
#include "runtime/world.h"

enum { MAX_NUMBERS = 256 };

typedef struct builder {
    bk_region *region;
    bk_model *model;
    const bk_code_facts *code;
    const bool *last_waits; /* by pc: the waits to sleep at for ever; or NULL */
} builder;

static bool holds_input(const bk_model *model, bk_space space, bk_kinds kinds, uint32_t first,
                        uint32_t count) {
    if (space != BK_SPACE_SELF) kinds = (bk_kinds){0, space == BK_SPACE_GLOBAL};
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
        for (uint32_t word = first; word < first + count; word++)
            if (bk_input_at(model->code, model->host, space, type, word)) return true;
    return false;
}

static bool reads_input(const bk_model *model, uint32_t pc) {
    const bk_code_facts *code = model->code;
    const bk_word_access *access = &code->accesses[pc];
    if (!model->host->inputs.count || !model->slice->needed[pc]) return false;
    if (bk_op_at(code, pc) == BK_OP_LOAD)
        return holds_input(model, access->space, access->kinds, access->offset,
                           bk_loaded_at(code, pc).count);
    bk_operands operands = code->operands[pc];
    for (int i = 0; i < 3; i++) {
        bk_words read = operands.read[i];
        if (holds_input(model, BK_SPACE_OF(read.operand), bk_kinds_at(code, pc),
                        BK_OFFSET_OF(read.operand), read.count))
            return true;
    }
    return false;
}

static bk_id lone_input_of(const bk_model *model, uint32_t pc) {
    bk_id lone = BK_NO_ID;
    if (bk_op_at(model->code, pc) == BK_OP_LOAD) return BK_NO_ID;
    for (int i = 0; i < 3; i++) {
        bk_words read = model->code->operands[pc].read[i];
        bk_space space = BK_SPACE_OF(read.operand);
        if (!read.count || space == BK_SPACE_FRAME || space == BK_SPACE_CONST) continue;
        if (space != BK_SPACE_GLOBAL) return BK_NO_ID;
        for (uint32_t k = 0; k < read.count; k++) {
            bk_id input =
                bk_input_at(model->code, model->host, space, 0, BK_OFFSET_OF(read.operand) + k);
            if (input && lone && input != lone) return BK_NO_ID;
            if (input) lone = input;
        }
    }
    return lone;
}

static bool may_end_block(const bk_code_facts *code, uint32_t pc) {
    switch (bk_op_at(code, pc)) {
    case BK_OP_START:
    case BK_OP_START_NEXT:
    case BK_OP_STOP:
    case BK_OP_DESPAWN:
    case BK_OP_BRANCH:
    case BK_OP_FINISH: return code->has_must_end;
    default: return code->exits[pc];
    }
}

/* A jump over what is not needed, to what is. */
static bk_instruction skip(const bk_model *model, uint32_t pc) {
    uint32_t next[2];
    if (!bk_successors(model->code, pc, next)) return model->code->at[pc];
    return (bk_instruction){BK_OP_JUMP, 0, 0, model->slice->next_needed[next[0]]};
}

static bk_patched_code patch(builder *b, bool sliced) {
    const bk_code_facts *code = b->code;
    bk_instruction *plain = bk_take_copy(b->region, code->at, code->count, sizeof *plain);
    bk_instruction *trapped = bk_take(b->region, code->count, sizeof *trapped);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bool heads = bk_op_at(code, pc) == BK_OP_FUNCTION;
        if (code->hosted[pc]) plain[pc] = (bk_instruction){.op = BK_OP_NOP};
        if (sliced && !heads && !b->model->slice->needed[pc]) plain[pc] = skip(b->model, pc);
        if (sliced && b->last_waits && b->last_waits[pc]) plain[pc].op = BK_OP_WAIT_FOREVER;
        trapped[pc] = plain[pc];
        if (b->model->traps[pc] & (sliced ? ~0 : ~BK_TRAP_UNREACHABLE)) trapped[pc].op = BK_OP_TRAP;
    }
    return (bk_patched_code){trapped, plain};
}

static void add_number(builder *b, uint32_t operand) {
    bk_numbers *numbers = &b->model->numbers;
    if (BK_SPACE_OF(operand) != BK_SPACE_CONST || numbers->count == MAX_NUMBERS) return;
    bk_include_number(b->region, numbers, (uint32_t)b->code->constants[BK_OFFSET_OF(operand)]);
}

/* The most budget that one pass through a function can spend on calls: on `all` of them, or only on
 * those that the slice leaves out. A callee that is left out has no loops, so this is a bound. */
static uint64_t cost_of_calls(const bk_model *model, const bk_function *function, bool all,
                              uint64_t *known) {
    const bk_code_facts *code = model->code;
    uint64_t cost = 0;
    for (uint32_t pc = function->pc; pc < function->end_pc; pc++) {
        if (bk_op_at(code, pc) != BK_OP_CALL || (!all && model->slice->needed[pc])) continue;
        uint64_t *inner = &known[code->function_of[code->at[pc].c]];
        if (!*inner)
            *inner = 1 + cost_of_calls(model, bk_function_of(code, code->at[pc].c), true, known);
        if (cost < UINT32_MAX) cost += *inner;
    }
    return cost;
}

/* See bk_model.image. The left-out calls of one pass through a function cost at most `most`. Such a
 * pass can begin only after a unit is spent, after a return (one for each call paid for), or when a
 * track resumes. So each unit that the slice spends stands for at most 2 * most + 1 of the
 * script's, once the resuming tracks have been allowed for. Half of the rest is set aside for
 * `budget_slack`, and idle tracks that sleep instead of looping are paid for in advance. */
static void lower_budget(bk_region *region, bk_model *model, uint64_t idle_cost) {
    const bk_program *program = model->code->program;
    uint64_t most = 0, *known = bk_take(region, program->function_count, sizeof *known);
    for (uint32_t i = 0; i < program->function_count; i++) {
        bool runs = program->functions[i].realm != BK_REALM_LOOKS;
        uint64_t cost = runs ? cost_of_calls(model, &program->functions[i], false, known) : 0;
        if (cost > most) most = cost;
    }
    bk_image *image = bk_take_copy(region, program->image, program->image_size, 1);
    uint64_t resumed = most * (image->stack / BK_TRACK_WORDS);
    uint64_t half = resumed < image->budget ? (image->budget - resumed) / (2 * most + 1) / 2 : 0;
    image->budget = idle_cost < half ? (uint32_t)(half - idle_cost) : 0;
    model->image = image;
    model->budget_slack = (uint32_t)(half / BK_MAX_CHOICES);
}

static uint16_t reasons_to_trap(const bk_model *model, const bool *reachable, uint32_t pc) {
    const bk_code_facts *code = model->code;
    bk_opcode op = bk_op_at(code, pc);
    bool as_host =
        op == BK_OP_POST || (op == BK_OP_SPAWN && BK_N_OF(&code->at[pc]) == BK_SPAWN_AS_HOST);
    unsigned reasons = 0;
    if (reads_input(model, pc)) reasons |= BK_TRAP_INPUT;
    if (may_end_block(code, pc)) reasons |= BK_TRAP_BLOCKS;
    if (reachable && !reachable[pc] && op != BK_OP_FUNCTION) reasons |= BK_TRAP_UNREACHABLE;
    if (code->premises[pc]) reasons |= BK_TRAP_PREMISE;
    if (op == BK_OP_ASK && code->hosted[pc]) reasons |= BK_TRAP_ANSWER;
    if (as_host && model->host->guides.count) reasons |= BK_TRAP_GUIDE;
    return (uint16_t)reasons;
}

/* Traps the event that opens an extern act, and its returns. No slice leaves those out. */
static void trap_call(bk_model *model, const bk_function *act) {
    bool has_begun = false;
    for (uint32_t pc = act->pc; pc < act->end_pc; pc++) {
        bk_opcode op = bk_op_at(model->code, pc);
        if (op == BK_OP_RETURN || (op == BK_OP_EMIT && !has_begun))
            model->traps[pc] |= BK_TRAP_CALL;
        has_begun |= op == BK_OP_EMIT;
    }
}

bk_model *bk_build_model(bk_region *region, const bk_code_facts *code, const bk_host_model *host,
                         const bool *reachable) {
    bk_model *model = bk_take(region, 1, sizeof *model);
    builder b = {.region = region, .model = model, .code = code};
    model->code = code;
    model->host = host;
    model->slice = bk_slice_code(region, code, reachable);
    BK_TAKE(region, model->traps, code->count);
    BK_TAKE(region, model->lone_inputs, code->count);
    for (uint32_t pc = 0; pc < code->count; pc++) {
        bk_opcode op = bk_op_at(code, pc);
        model->traps[pc] |= reasons_to_trap(model, reachable, pc);
        if (model->traps[pc] & BK_TRAP_INPUT) model->lone_inputs[pc] = lone_input_of(model, pc);
        if (bk_cleanup_at(code, pc)) model->traps[bk_cleanup_at(code, pc)] |= BK_TRAP_CLEANUP;
        if (op == BK_OP_STAND_IN && !code->hosted[pc] && host->faults & BK_FAULTS_OF_CALLS)
            trap_call(model, bk_function_of(code, pc));
        if (bk_is_test(op) && model->slice->needed[pc]) {
            add_number(&b, code->at[pc].a);
            add_number(&b, code->at[pc].b);
        }
    }
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) == BK_OP_LOOP && model->traps[code->at[pc].c] & BK_TRAP_CLEANUP)
            model->traps[pc] |= BK_TRAP_LOOP_BACK;
    /* These conditions are tested on every frame, and a timer changes with no track due. */
    bool timers_watched =
        model->slice->timers && (code->image->invariant || code->program->winnable_count);
    model->skips = !host->faults && !timers_watched && !host->calls && !model->slice->bullets &&
                   !model->slice->clock && !(host->inputs.count && code->image->invariant);
    /* Putting idle tracks to sleep changes which frames have a track due. If frames are skipped,
     * the sliced and the whole code would then skip different ones, so it is not done. */
    uint64_t idle_cost = 0;
    if (reachable && !model->skips)
        b.last_waits = bk_find_last_waits(region, code, model->slice, &idle_cost);
    model->image = code->image;
    if (reachable) lower_budget(region, model, idle_cost);
    model->classes = bk_find_input_classes(region, code, host, model->slice, reachable);
    model->sliced = patch(&b, true);
    model->whole = patch(&b, false);
    bk_lay_out_keys(region, model);
    return model;
}
