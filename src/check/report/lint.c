#include "check/report/lint.h"

#include "check/intervals/reachability.h"
#include "check/report/source_names.h"
#include "compiler/syntax/ast.h"
#include "playback/values/symbols.h"

#include <string.h>

typedef struct linter {
    bk_region *region;
    const bk_code_facts *code;
    const bk_program *program;
    const bk_slice *slice;
    bk_reachability reachability;
    bk_check_result *result;
} linter;

void bk_add_warning(bk_check_result *result, const bk_program *program, bk_diagnostic_code code,
                    bk_position at, const char *before, const char *name, const char *after) {
    const bk_sources *sources = &program->sources;
    if (sources->files[at.file].standard || result->warning_count == BK_MAX_LINT_WARNINGS) return;
    /* A function may be compiled many times. */
    for (uint32_t i = 0; i < result->warning_count; i++)
        if (bk_same_position(result->warning_records[i].start, at)) return;
    bk_buffer *message = &result->warning_messages[result->warning_count];
    bk_buffer_print(message, "%s%s%s", before, name, after);
    bk_diagnostic *record = &result->warning_records[result->warning_count++];
    *record = bk_make_diagnostic(sources, code, at, 0, NULL, bk_buffer_text(message));
    bk_render_diagnostic(&result->warnings, sources, record);
    result->warnings.failed |= message->failed;
}

static void warn(linter *l, bk_diagnostic_code code, bk_position at, const char *before,
                 const char *name, const char *after) {
    bk_add_warning(l->result, l->program, code, at, before, name, after);
}

static bool runs(const linter *l, uint32_t pc) {
    return l->slice->needed[pc] && l->reachability.reachable[pc];
}

static bool can_wait(const linter *l, const bk_span *wait) {
    for (uint32_t pc = wait->first_pc; pc < wait->end_pc; pc++)
        if ((bk_op_at(l->code, pc) == BK_OP_POLL || bk_op_at(l->code, pc) == BK_OP_AWAIT) &&
            runs(l, pc))
            return true;
    return false;
}

static bool any_copy_passes(const linter *l, const bk_span *wait) {
    for (uint32_t i = 0; i < l->program->span_count; i++) {
        const bk_span *copy = &l->program->spans[i];
        if (copy->node == wait->node && copy->kind == BK_SPAN_WAIT &&
            l->reachability.passed[copy->first_pc])
            return true;
    }
    return false;
}

static void lint_wait(linter *l, const bk_span *wait) {
    if (!can_wait(l, wait) || any_copy_passes(l, wait)) return;
    if (wait->node->kind == BK_NODE_AWAIT)
        warn(l, BK_W_ENDLESS_WAIT, wait->node->at, "nothing can send `", wait->node->name,
             "`, so this waits for ever");
    else
        warn(l, BK_W_ENDLESS_WAIT, wait->node->at,
             "nothing can make this true, so it waits for ever", "", "");
}

static bool is_part_of_wait(bk_opcode op) {
    return bk_opcode_is(op, BK_OPCODE_WAITS | BK_OPCODE_SETS_UP_WAIT);
}

/* Whether code may wait, or do anything else that could end a loop around it. */
static bool may_break_off(const linter *l, uint32_t first, uint32_t end) {
    for (uint32_t pc = first; pc < end; pc++) {
        bk_opcode op = bk_op_at(l->code, pc);
        const bk_function *callee =
            op == BK_OP_CALL ? bk_function_of(l->code, l->code->at[pc].c) : NULL;
        if (callee && may_break_off(l, callee->pc, callee->end_pc)) return true;
        bool becomes = op == BK_OP_LOOP && (l->code->at[pc].c < first || l->code->at[pc].c >= end);
        if (becomes || bk_opcode_is(op, BK_OPCODE_REACHES_OUT) || op == BK_OP_FINISH ||
            is_part_of_wait(op))
            return true;
    }
    return false;
}

static void lint_loop(linter *l, const bk_span *loop) {
    bool repeats = false;
    for (uint32_t pc = loop->first_pc; pc < loop->end_pc; pc++) {
        uint32_t next[2], count = bk_successors(l->code, pc, next);
        repeats |= bk_op_at(l->code, pc) == BK_OP_LOOP && runs(l, pc);
        if (!count && bk_op_at(l->code, pc) != BK_OP_FAULT && l->reachability.reachable[pc]) return;
        while (count--) {
            uint32_t target = l->slice->next_needed[next[count]];
            if (!bk_span_holds(loop, next[count]) && l->reachability.followed[target]) return;
        }
    }
    if (repeats && !may_break_off(l, loop->first_pc, loop->end_pc))
        warn(l, BK_W_ENDLESS_LOOP, loop->node->at,
             "this loop can neither end nor wait, so its frame never ends", "", "");
}

static bool any_copy_runs(const linter *l, const bk_function *act) {
    for (uint32_t i = 0; i < l->program->function_count; i++) {
        const bk_function *copy = &l->program->functions[i];
        if (bk_same_position(copy->at, act->at) &&
            l->reachability.reachable[l->slice->next_needed[copy->pc + 1]])
            return true;
    }
    return false;
}

static void lint_acts(linter *l) {
    for (uint32_t i = 0; i < l->program->function_count; i++) {
        const bk_function *act = &l->program->functions[i];
        /* A file that is used may serve other scripts, which need more of it. */
        bool in_main_file = act->at.file == l->program->sources.main_file;
        if (act->is_act && act->realm == BK_REALM_RULES && in_main_file && !any_copy_runs(l, act))
            warn(l, BK_W_UNREACHED_ACT, act->at, "the act `", act->name, "` is never reached");
    }
}

/* The shared flag that an instruction sets to a constant, or NULL. */
static const bk_variable *flag_set_at(const linter *l, uint32_t pc, int32_t *value) {
    const bk_instruction *in = &l->code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    bk_words written = bk_written_at(l->code, pc);
    bk_space space = BK_SPACE_OF(written.operand);
    if ((op != BK_OP_MOVE && op != BK_OP_STORE) || written.count != 1) return NULL;
    if (space != BK_SPACE_SELF && space != BK_SPACE_GLOBAL) return NULL;
    bk_kinds kinds = op == BK_OP_STORE ? l->code->accesses[pc].kinds : bk_kinds_at(l->code, pc);
    const bk_variable *flag =
        bk_variable_at(l->code, pc, space, kinds, BK_OFFSET_OF(written.operand));
    *value = BK_SPACE_OF(in->b) == BK_SPACE_CONST ? l->code->constants[BK_OFFSET_OF(in->b)] : -1;
    return flag && flag->type->kind == BK_TYPE_BOOL ? flag : NULL;
}

/* The instruction with which a fn such as `withdraw` sets a flag before it tests anything; or 0. */
static uint32_t setter_in(const linter *l, uint32_t function) {
    if (bk_function_of(l->code, function)->is_act) return 0;
    int32_t value;
    for (uint32_t pc = function + 1, next[2];; pc++) {
        uint32_t inner = bk_op_at(l->code, pc) == BK_OP_CALL ? setter_in(l, l->code->at[pc].c) : 0;
        if (inner || flag_set_at(l, pc, &value)) return inner ? inner : pc;
        if (bk_successors(l->code, pc, next) != 1 || next[0] != pc + 1) return 0;
    }
}

/* Says, by pc, which flag each instruction sets. A call of a setter counts in place of its body. */
static void find_settings(const linter *l, const bk_variable **flags, int32_t *values) {
    uint32_t *setters = bk_take(l->region, l->code->count, sizeof *setters); /* by function's pc */
    for (uint32_t pc = 0; pc < l->code->count; pc++) {
        if (!l->slice->needed[pc]) continue;
        uint32_t callee = bk_op_at(l->code, pc) == BK_OP_CALL ? l->code->at[pc].c : 0;
        if (callee && !setters[callee]) setters[callee] = setter_in(l, callee);
        flags[pc] = flag_set_at(l, setters[callee] ? setters[callee] : pc, &values[pc]);
    }
    for (uint32_t pc = 0; pc < l->code->count; pc++) {
        uint32_t setter = setters[bk_function_of(l->code, pc)->pc];
        bool calls = bk_op_at(l->code, pc) == BK_OP_CALL;
        if (setter && setter == (calls ? setters[l->code->at[pc].c] : pc)) flags[pc] = NULL;
    }
}

typedef struct lock {
    const bk_variable *flag;
    int32_t held;
    const bk_function *act;
    bool *clears, *seen; /* by pc, from the act's first */
    bool cleared_after_wait, returns, interrupted;
} lock;

/* Whether the act that clears the flag at `clear` has set it itself, earlier in its text. */
static bool ends_own_lock(const linter *l, const lock *k, uint32_t clear,
                          const bk_variable *const *flags, const int32_t *values) {
    const bk_function *act = bk_function_of(l->code, clear);
    for (uint32_t pc = act->pc; act->is_act && pc < clear; pc++)
        if (flags[pc] == k->flag && values[pc] == k->held) return true;
    return false;
}

/* Marks where the act clears the flag. False if a defer or the script's other code does, which may
 * be meant. The library's own acts cannot be relied on to follow, nor can another act that only
 * holds the same flag for a while. */
static bool find_clears(const linter *l, lock *k, const bk_variable *const *flags,
                        const int32_t *values) {
    for (uint32_t pc = 0; pc < l->code->count; pc++) {
        if (flags[pc] != k->flag || values[pc] == k->held) continue;
        const bk_function *function = bk_function_of(l->code, pc);
        if (bk_same_position(bk_position_of(l->program, pc), k->flag->at) ||
            l->program->sources.files[function->at.file].standard ||
            function->pc == l->code->image->start ||
            (function->actor_type >= 0 &&
             function->pc == l->code->types[function->actor_type].init))
            continue;
        bool is_elsewhere = !bk_same_position(function->at, k->act->at);
        if (is_elsewhere && ends_own_lock(l, k, pc, flags, values)) continue;
        if (is_elsewhere || bk_span_at(l->code, BK_SPAN_DEFER, pc)) return false;
        if (function == k->act) k->clears[pc - k->act->pc] = true;
    }
    return true;
}

static void follow_lock(const linter *l, lock *k, uint32_t first) {
    bk_numbers pending = {0};
    BK_APPEND(l->region, pending) = first;
    bool waited = false;
    while (pending.count) {
        uint32_t pc = pending.items[--pending.count], next[2];
        if (pc <= k->act->pc || pc >= k->act->end_pc || k->seen[pc - k->act->pc]) continue;
        k->seen[pc - k->act->pc] = true;
        if (k->clears[pc - k->act->pc]) {
            k->cleared_after_wait = true;
            continue;
        }
        if (!l->reachability.reachable[pc]) continue;
        bk_opcode op = bk_op_at(l->code, pc);
        waited |= is_part_of_wait(op) || op == BK_OP_CALL;
        k->returns |= op == BK_OP_RETURN;
        k->interrupted |= l->reachability.interrupted[pc];
        for (uint32_t count = bk_successors(l->code, pc, next); count--;)
            BK_APPEND(l->region, pending) = next[count];
    }
    k->cleared_after_wait &= waited;
}

/* An act that sets a flag and later sets it back holds a lock meanwhile. */
static void lint_locks(linter *l) {
    const bk_variable **flags = bk_take(l->region, l->code->count, sizeof(const bk_variable *));
    int32_t *values = bk_take(l->region, l->code->count, sizeof *values);
    find_settings(l, flags, values);
    for (uint32_t pc = 0; pc < l->code->count; pc++) {
        lock k = {.flag = flags[pc], .held = values[pc], .act = bk_function_of(l->code, pc)};
        if (!k.flag || k.held < 0 || !k.act->is_act || k.act->realm != BK_REALM_RULES ||
            !runs(l, pc))
            continue;
        BK_TAKE(l->region, k.clears, k.act->end_pc - k.act->pc);
        BK_TAKE(l->region, k.seen, k.act->end_pc - k.act->pc);
        if (!find_clears(l, &k, flags, values)) continue;
        /* Of the two assignments in a loop, the first in the text takes the lock. */
        bool is_first = true;
        for (uint32_t earlier = k.act->pc; earlier < pc; earlier++)
            is_first &= !k.clears[earlier - k.act->pc];
        follow_lock(l, &k, pc);
        if (!is_first || !k.cleared_after_wait || !(k.returns || k.interrupted)) continue;
        warn(l, BK_W_FLAG_LEFT_SET, bk_position_of(l->program, pc), "`", k.flag->name,
             k.interrupted
                 ? "` is not set back if this act is cancelled first; a `defer` would do it"
                 : "` is not set back on every way out of this act; a `defer` would do it");
    }
}

void bk_lint(bk_region *region, const bk_runner *runner, bk_check_result *result) {
    const bk_program *program = runner->model->code->program;
    linter l = {.region = bk_subregion(region),
                .code = runner->model->code,
                .program = program,
                .slice = runner->model->slice,
                .result = result};
    for (uint32_t i = 0; i < program->unused_act_count; i++) {
        const bk_node *act = program->unused_acts[i];
        const char *path = program->sources.files[act->at.file].relative;
        if (path[0] != '/' && strncmp(path, "../", 3) != 0)
            warn(&l, BK_W_UNREACHED_ACT, act->at, "the act `", act->name, "` is never reached");
    }
    /* What other params would make of the script is no mistake. */
    if (!runner->machine->world->started)
        l.reachability =
            bk_find_reachability(l.region, runner, (bk_reachability_def){.any_params = true});
    if (l.reachability.decided) {
        for (uint32_t i = 0; i < program->span_count; i++) {
            if (program->spans[i].kind == BK_SPAN_WAIT) lint_wait(&l, &program->spans[i]);
            if (program->spans[i].kind == BK_SPAN_LOOP) lint_loop(&l, &program->spans[i]);
        }
        lint_acts(&l);
        lint_locks(&l);
    }
    bk_region_close(l.region);
}
