#include "check/focus/plan.h"

#include "check/bounds/block_ends.h"
#include "runtime/world.h"

typedef struct planner {
    const bk_live_code *live;
    const bk_code_facts *code;
    bk_focus_plan plan;
    bk_block_set block;            /* the one in hand */
    bk_block_set *searched, *read; /* by pc: for which blocks it has been looked at */
} planner;

uint32_t bk_owner_of_block(const bk_live_code *live, uint32_t span) {
    bk_kinds kinds = bk_kinds_at(live->code, live->code->program->spans[span].first_pc);
    uint32_t owner = UINT32_MAX, count = 0;
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
        count += live->found->most_alive[type];
        if (live->found->most_alive[type]) owner = type;
    }
    return count == 1 && bk_realm_at(live->code, owner) == BK_REALM_RULES ? owner : UINT32_MAX;
}

static bool comes_and_goes(const bk_live_code *live, uint32_t type) {
    return live->despawned & bk_type_bit(type) || live->found->most_alive[type] > 1;
}

static bool can_follow(const planner *p, uint32_t type) {
    return p->live->found->most_alive[type] && bk_realm_at(p->code, type) == BK_REALM_RULES;
}

/* Positions and the like take too many values, and the host or the clock changes the others. */
static bool is_worth_keeping(const planner *p, const bk_variable *variable) {
    bk_type_kind kind = variable->type->kind;
    return kind != BK_TYPE_NUM && kind != BK_TYPE_ANGLE && kind != BK_TYPE_VECTOR &&
           !bk_holds_timers(variable->type) &&
           !(p->code->symbols[variable->symbol].flags & BK_IS_INPUT);
}

static bool is_flag(const bk_variable *variable) {
    return variable->type->kind == BK_TYPE_BOOL ||
           (variable->type->kind == BK_TYPE_ENUM && variable->type->words == 1);
}

static void keep_variable(planner *p, const bk_variable *variable, uint32_t type,
                          bk_block_set near) {
    bool is_global = BK_SPACE_OF(variable->operand) == BK_SPACE_GLOBAL;
    const uint64_t *read = is_global ? p->live->slice->globals : p->live->slice->fields[type];
    for (uint32_t i = 0; is_worth_keeping(p, variable) && i < variable->type->words; i++) {
        uint32_t word = BK_OFFSET_OF(variable->operand) + i;
        if (bk_bit(read, word)) (is_global ? p->plan.globals : p->plan.fields[type])[word] |= near;
    }
}

/* Keeps those of a type's variables that are one word of the given kinds, each a bit of `kinds`. */
static void keep_fields(planner *p, uint32_t type, uint32_t kinds, bk_block_set near) {
    for (uint32_t i = 0; i < p->code->program->variable_count; i++) {
        const bk_variable *variable = &p->code->program->variables[i];
        if (bk_is_field_of(p->code, variable, type) && variable->type->words == 1 &&
            kinds >> variable->type->kind & 1)
            keep_variable(p, variable, type, near);
    }
}

/* Follows an actor whose variable a block reads. Its `int`s are kept too, as they may time that
 * variable; and if it is one of many, so are the flags and handles by which it is found. */
static void follow_holder(planner *p, uint32_t type) {
    enum {
        COUNTS = 1 << BK_TYPE_INT,
        OTHERS = 1 << BK_TYPE_BOOL | 1 << BK_TYPE_ENUM | 1 << BK_TYPE_ACTOR
    };
    p->plan.roles[type] = BK_FOLLOWED;
    if (type == p->plan.owner) return;
    if (comes_and_goes(p->live, type))
        keep_fields(p, type, COUNTS | OTHERS, BK_KEPT_ALWAYS);
    else
        keep_fields(p, type, COUNTS, p->block);
}

static void keep_words(planner *p, bk_space space, bk_kinds kinds, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; count && i < p->code->program->variable_count; i++) {
        const bk_variable *variable = &p->code->program->variables[i];
        uint32_t offset = BK_OFFSET_OF(variable->operand);
        if (BK_SPACE_OF(variable->operand) != space || offset >= first + count ||
            first >= offset + variable->type->words || !is_worth_keeping(p, variable))
            continue;
        if (space == BK_SPACE_GLOBAL) keep_variable(p, variable, 0, p->block);
        for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
            if (!bk_is_field_of(p->code, variable, type) || !can_follow(p, type)) continue;
            keep_variable(p, variable, type, p->block);
            follow_holder(p, type);
        }
    }
}

/* Keeps what an instruction reads, and all that it calls. */
static void keep_reads(planner *p, uint32_t pc) {
    const bk_code_facts *code = p->code;
    const bk_word_access *access = &code->accesses[pc];
    if (p->read[pc] & p->block || !p->live->runs[pc] || !p->live->slice->needed[pc]) return;
    p->read[pc] |= p->block;
    if (bk_op_at(code, pc) == BK_OP_LOAD && access->space != BK_SPACE_FRAME)
        keep_words(p, access->space, access->kinds, access->offset, bk_loaded_at(code, pc).count);
    for (int i = 0; i < 3; i++) {
        bk_words read = code->operands[pc].read[i];
        bk_space space = BK_SPACE_OF(read.operand);
        if (space == BK_SPACE_SELF || space == BK_SPACE_GLOBAL)
            keep_words(p, space, bk_kinds_at(code, pc), BK_OFFSET_OF(read.operand), read.count);
    }
    for (uint32_t i = 0; !bk_may_sleep(p->live, pc) && i < p->live->inner[pc].count; i++) {
        const bk_function *callee = bk_function_of(code, p->live->inner[pc].items[i]);
        for (uint32_t inner = callee->pc; inner < callee->end_pc; inner++) keep_reads(p, inner);
    }
}

/* A loop's condition is taken to be its code up to the last test that leaves it. */
static void keep_condition(planner *p, const bk_span *loop) {
    uint32_t last_exit = 0;
    bool sleeps = false;
    for (uint32_t pc = loop->first_pc; pc < loop->end_pc; pc++) {
        bool tests = p->live->runs[pc] && bk_is_test(bk_op_at(p->code, pc));
        sleeps |= bk_may_sleep(p->live, pc);
        if (tests && !bk_span_holds(loop, p->code->at[pc].c)) last_exit = pc;
        if (p->live->runs[pc] && bk_op_at(p->code, pc) == BK_OP_JUMP &&
            !bk_span_holds(loop, p->code->at[pc].c))
            last_exit = pc;
    }
    for (uint32_t pc = loop->first_pc; sleeps && pc <= last_exit; pc++) keep_reads(p, pc);
}

static void keep_conditions(planner *p, uint32_t first, uint32_t end) {
    const bk_program *program = p->code->program;
    if (p->searched[first] & p->block) return;
    p->searched[first] |= p->block;
    for (uint32_t i = 0; i < program->span_count; i++) {
        const bk_span *span = &program->spans[i];
        if ((span->kind == BK_SPAN_LOOP || span->kind == BK_SPAN_WAIT) && span->first_pc >= first &&
            span->end_pc <= end)
            keep_condition(p, span);
    }
    for (uint32_t pc = first; pc < end; pc++) {
        if (!p->live->runs[pc] || bk_op_at(p->code, pc) != BK_OP_CALL || !bk_may_sleep(p->live, pc))
            continue;
        const bk_function *callee = bk_function_of(p->code, p->code->at[pc].c);
        keep_conditions(p, callee->pc, callee->end_pc);
    }
}

static bool is_of_crowd(const bk_live_code *live, const bk_focus_plan *plan, uint32_t type) {
    return plan->roles[type] == BK_FOLLOWED && type != plan->owner && comes_and_goes(live, type);
}

/* Whoever holds a handle to one of a crowd may be the one that moves it on. */
static void follow_keepers_of(planner *p, uint32_t member) {
    for (uint32_t i = 0; i < p->code->program->variable_count; i++) {
        const bk_variable *variable = &p->code->program->variables[i];
        const bk_type *held = variable->type;
        if (held->kind != BK_TYPE_ACTOR || (int32_t)member < held->low ||
            (int32_t)member > held->high)
            continue;
        for (uint32_t type = 0; type < p->code->type_count; type++) {
            if (!bk_is_field_of(p->code, variable, type) || !can_follow(p, type)) continue;
            p->plan.roles[type] = BK_FOLLOWED;
            keep_variable(p, variable, type, BK_KEPT_ALWAYS);
        }
    }
}

static void mark_flags(planner *p, uint32_t type) {
    for (uint32_t i = 0; i < p->code->program->variable_count; i++) {
        const bk_variable *variable = &p->code->program->variables[i];
        uint32_t word = BK_OFFSET_OF(variable->operand);
        if (bk_is_field_of(p->code, variable, type) && is_flag(variable) &&
            is_worth_keeping(p, variable))
            p->plan.flags[type][word] = bk_bit(p->live->slice->fields[type], word);
    }
}

/* A number that is set to a constant where an actor is spawned is likely to be its cooldown. */
static void keep_cooldowns(planner *p, const bk_function *spawner, uint32_t type) {
    for (uint32_t pc = spawner->pc; pc < spawner->end_pc; pc++) {
        const bk_instruction *in = &p->code->at[pc];
        if (p->live->runs[pc] && BK_OPCODE_OF(in) == BK_OP_MOVE &&
            BK_SPACE_OF(in->a) == BK_SPACE_SELF && BK_SPACE_OF(in->b) == BK_SPACE_CONST)
            for (uint32_t i = 0; i < p->code->program->variable_count; i++) {
                const bk_variable *variable = &p->code->program->variables[i];
                if (variable->operand == in->a && bk_is_field_of(p->code, variable, type))
                    keep_variable(p, variable, type, p->block);
            }
    }
}

static void follow_spawners_of(planner *p, uint32_t spawned) {
    for (uint32_t i = 0; i < p->live->pcs.count; i++) {
        uint32_t pc = p->live->pcs.items[i];
        bk_kinds kinds = bk_kinds_at(p->code, pc);
        if (!(p->live->effects[pc].spawns & bk_type_bit(spawned)) ||
            bk_function_of(p->code, pc)->actor_type < 0)
            continue;
        for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
            if (type == p->plan.owner || !can_follow(p, type) || comes_and_goes(p->live, type))
                continue;
            p->plan.roles[type] = BK_FOLLOWED;
            keep_cooldowns(p, bk_function_of(p->code, pc), type);
        }
    }
}

static void follow_meddler(planner *p, uint32_t type) {
    if (!comes_and_goes(p->live, type)) {
        p->plan.roles[type] = BK_FOLLOWED;
        mark_flags(p, type);
    } else if (bk_acts_run_out(p->live, type)) {
        p->plan.roles[type] = BK_FOLLOWED_NEAR;
        keep_fields(p, type, 1 << BK_TYPE_ACTOR, BK_KEPT_ALWAYS);
        follow_spawners_of(p, type);
    }
}

static bk_focus_plan empty_plan(bk_region *region, const bk_code_facts *code, uint32_t owner,
                                bk_numbers blocks) {
    bk_focus_plan plan = {.owner = owner, .blocks = blocks};
    BK_TAKE(region, plan.roles, code->type_count);
    BK_TAKE(region, plan.globals, code->image->global_words);
    BK_TAKE(region, plan.fields, code->type_count);
    BK_TAKE(region, plan.flags, code->type_count);
    for (uint32_t type = 0; type < code->type_count; type++) {
        BK_TAKE(region, plan.fields[type], code->types[type].words);
        BK_TAKE(region, plan.flags[type], code->types[type].words);
    }
    plan.roles[owner] = BK_FOLLOWED;
    return plan;
}

bk_focus_plan bk_plan_focus(bk_region *region, const bk_live_code *live, bk_numbers blocks,
                            bk_type_set meddlers) {
    const bk_code_facts *code = live->code;
    planner p = {.live = live, .code = code};
    assert(blocks.count && blocks.count <= BK_MOST_WATCHED_BLOCKS);
    p.plan = empty_plan(region, code, bk_owner_of_block(live, blocks.items[0]), blocks);
    BK_TAKE(region, p.searched, code->count);
    BK_TAKE(region, p.read, code->count);
    mark_flags(&p, p.plan.owner);
    /* Code that sets a table often goes on to read it. */
    keep_fields(&p, p.plan.owner, 1 << BK_TYPE_TABLE, BK_KEPT_WITHIN_MOVE);
    for (uint32_t i = 0; i < blocks.count; i++) {
        const bk_span *block = &code->program->spans[blocks.items[i]];
        p.block = 1U << i;
        keep_conditions(&p, block->first_pc, block->end_pc);
    }
    for (uint32_t type = 0; type < code->type_count; type++)
        if (is_of_crowd(live, &p.plan, type)) follow_keepers_of(&p, type);
    p.block = (1U << blocks.count) - 1;
    for (uint32_t type = 0; type < code->type_count; type++)
        if (meddlers & bk_type_bit(type) && !p.plan.roles[type] && can_follow(&p, type))
            follow_meddler(&p, type);
    return p.plan;
}

bk_type_set bk_crowd_of(const bk_live_code *live, const bk_focus_plan *plan) {
    bk_type_set crowd = 0;
    for (uint32_t type = 0; type < live->code->type_count; type++)
        if (is_of_crowd(live, plan, type)) crowd |= bk_type_bit(type);
    return crowd;
}

bk_focus_plan bk_plan_survey(bk_region *region, const bk_live_code *live,
                             const bk_focus_plan *plan) {
    const bk_code_facts *code = live->code;
    bk_focus_plan survey = empty_plan(region, code, plan->owner, plan->blocks);
    for (uint32_t type = 0; type < code->type_count; type++) {
        for (uint32_t word = 0; word < code->types[type].words; word++) {
            survey.fields[type][word] =
                plan->fields[type][word] & BK_KEPT_WITHIN_MOVE && type == plan->owner
                    ? BK_KEPT_WITHIN_MOVE
                    : 0;
            if (!plan->flags[type][word]) continue;
            survey.roles[type] = BK_FOLLOWED;
            survey.fields[type][word] = BK_KEPT_ALWAYS;
        }
    }
    return survey;
}
