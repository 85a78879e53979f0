#include "check/bounds/loops.h"

#include "check/game/game.h"
#include "check/model/native_facts.h"

/* Each counter that is tried may take a look at all the code, so only so many are. */
enum { MOST_COUNTERS = 32, MOST_DEPTH = 64 };

typedef struct sieve {
    bk_region *region;
    const bk_live_code *live;
    const bk_code_facts *code;
    const bool *passes;
    bk_loop_bounds *bounds;
} sieve;

typedef struct cycle {
    bk_numbers pcs;
    bool sleeps;    /* so other tracks run meanwhile */
    bool runs_more; /* any code but its own may run meanwhile */
    bk_type_set spawns, despawns;
} cycle;

static cycle describe_cycle(const sieve *s, bk_numbers pcs) {
    const bk_reachability *found = s->live->found;
    cycle c = {.pcs = pcs, .spawns = found->defers_spawn, .despawns = found->defers_despawn};
    for (uint32_t i = 0; i < pcs.count; i++) {
        uint32_t pc = pcs.items[i];
        c.sleeps |= !s->passes && bk_may_sleep(s->live, pc);
        c.runs_more |=
            s->live->inner[pc].count || bk_opcode_is(bk_op_at(s->code, pc), BK_OPCODE_REACHES_OUT);
        c.spawns |= s->live->effects[pc].spawns;
        c.despawns |= s->live->effects[pc].despawns;
    }
    c.runs_more |= c.sleeps;
    if (c.sleeps) c.spawns = c.despawns = UINT64_MAX;
    return c;
}

/* Whether the instruction at `pc` may write the word that the one at `user` writes first. */
static bool may_write(const bk_code_facts *code, uint32_t pc, uint32_t user) {
    uint32_t operand = code->operands[user].written.operand, word = BK_OFFSET_OF(operand);
    bk_space space = BK_SPACE_OF(operand);
    bk_words written = bk_written_at(code, pc);
    if (bk_op_at(code, pc) == BK_OP_CALL) return space == BK_SPACE_FRAME && word >= code->at[pc].a;
    if (BK_SPACE_OF(written.operand) != space ||
        word - BK_OFFSET_OF(written.operand) >= written.count)
        return false;
    bool stores = bk_op_at(code, pc) == BK_OP_STORE;
    return space != BK_SPACE_SELF ||
           bk_kinds_overlap(stores ? code->accesses[pc].kinds : bk_kinds_at(code, pc),
                            bk_kinds_at(code, user));
}

/* The steps that a counter is given, all one way. */
typedef struct counter {
    uint32_t pc; /* one of them */
    bool rises, goes_back;
    bk_interval values;
    uint64_t least_step;
} counter;

/* How far an instruction moves a word one way at least; below 0 if it may move it back. */
static int64_t step_of(const sieve *s, uint32_t pc, bool rises) {
    const bk_instruction_effects *effects = &s->live->effects[pc];
    if (bk_op_at(s->code, pc) == BK_OP_CALL || s->code->operands[pc].written.count != 1) return -1;
    if (bk_interval_is_empty(effects->written)) return -1;
    return rises ? effects->least_move : -effects->most_move;
}

static void add_writer(const sieve *s, counter *k, uint32_t pc, bool in_cycle) {
    if (!may_write(s->code, pc, k->pc)) return;
    int64_t step = step_of(s, pc, k->rises);
    k->goes_back |= step < 0;
    if (step <= 0 || !in_cycle) return;
    k->values = bk_interval_join(k->values, s->live->effects[pc].written);
    if ((uint64_t)step < k->least_step) k->least_step = (uint64_t)step;
}

/* The other branches of its act may write a local too, wherever it is in scope. */
static void add_branch_writers(const sieve *s, counter *k) {
    const bk_program *program = s->code->program;
    const bk_function *function = bk_function_of(s->code, k->pc);
    uint32_t word = BK_OFFSET_OF(s->code->at[k->pc].a), first = function->pc,
             end = function->end_pc;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const bk_variable *local = &program->variables[i];
        if (local->function < 0 || k->pc < local->first_pc || k->pc >= local->end_pc ||
            BK_SPACE_OF(local->operand) != BK_SPACE_FRAME ||
            word - BK_OFFSET_OF(local->operand) >= local->type->words)
            continue;
        first = local->first_pc;
        end = local->end_pc;
    }
    for (uint32_t pc = first; pc < end; pc++) {
        if (!s->live->runs[pc] || !s->live->slice->beside[pc] ||
            bk_op_at(s->code, pc) == BK_OP_CALL || !may_write(s->code, pc, k->pc))
            continue;
        if (!bk_span_holds(bk_span_at(s->code, BK_SPAN_BRANCH, pc), k->pc))
            add_writer(s, k, pc, false);
    }
}

/* Initial values are given before any loop over them can begin, or by that loop's own track. */
static bool gives_initial_value(const bk_code_facts *code, uint32_t pc, uint32_t user) {
    if (code->function_of[pc] == code->function_of[user]) return false;
    if (bk_function_of(code, pc)->pc == code->image->start) return true;
    return bk_is_constructor(code, pc) && bk_op_at(code, pc) != BK_OP_STORE &&
           BK_SPACE_OF(code->operands[pc].written.operand) == BK_SPACE_SELF;
}

static bool is_input(const sieve *s, uint32_t pc) {
    uint32_t operand = s->code->at[pc].a;
    bk_kinds kinds = bk_kinds_at(s->code, pc);
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
        if (bk_input_at(s->code, s->live->host, BK_SPACE_OF(operand), type, BK_OFFSET_OF(operand)))
            return true;
    return false;
}

static void add_other_writers(const sieve *s, counter *k) {
    if (BK_SPACE_OF(s->code->at[k->pc].a) == BK_SPACE_FRAME) {
        add_branch_writers(s, k);
        return;
    }
    k->goes_back |= is_input(s, k->pc);
    for (uint32_t i = 0; i < s->live->pcs.count && !k->goes_back; i++) {
        uint32_t pc = s->live->pcs.items[i];
        if (may_write(s->code, pc, k->pc) && !gives_initial_value(s->code, pc, k->pc))
            add_writer(s, k, pc, false);
    }
}

/* How often the steps of the counter that `pc` moves can run, all together. */
static uint64_t steps_of_counter(const sieve *s, const cycle *c, uint32_t pc, bool rises) {
    counter k = {.pc = pc, .rises = rises, .values = bk_interval_none(), .least_step = UINT32_MAX};
    for (uint32_t i = 0; i < c->pcs.count; i++) add_writer(s, &k, c->pcs.items[i], true);
    if (c->runs_more && !k.goes_back) add_other_writers(s, &k);
    if (k.goes_back) return BK_UNBOUNDED;
    return (uint64_t)((int64_t)k.values.high - k.values.low) / k.least_step + 1;
}

static bool is_only_writer(const sieve *s, const cycle *c, uint32_t pc) {
    for (uint32_t i = 0; i < c->pcs.count; i++)
        if (c->pcs.items[i] != pc && may_write(s->code, c->pcs.items[i], pc)) return false;
    return true;
}

/* A `for` over actors also meets those that are spawned meanwhile. */
static uint64_t steps_over_actors(const sieve *s, const cycle *c, uint32_t pc) {
    bk_kinds kinds = bk_kinds_of_operand(s->code->at[pc].c);
    uint64_t steps = 1;
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++) {
        if (c->spawns & bk_type_bit(type)) return BK_UNBOUNDED;
        steps += s->code->types[type].capacity;
    }
    return is_only_writer(s, c, pc) ? steps : BK_UNBOUNDED;
}

static uint64_t steps_over_bullets(const sieve *s, const cycle *c, uint32_t pc) {
    const bk_bullet_type *kinds = bk_section_of(s->code->image, BK_SECTION_BULLETS);
    uint64_t steps = 1;
    for (uint32_t i = 0; i < bk_count_of(s->code->image, BK_SECTION_BULLETS); i++)
        steps += kinds[i].capacity;
    return s->code->at[pc].a == s->code->at[pc].b && is_only_writer(s, c, pc) ? steps
                                                                              : BK_UNBOUNDED;
}

static uint64_t steps_of_spawn(const sieve *s, const cycle *c, uint32_t pc) {
    const bk_instruction *in = &s->code->at[pc];
    bool fills = BK_N_OF(in) == BK_SPAWN_OR_FAULT || !s->live->effects[pc].may_fail;
    return fills && !(c->despawns & bk_type_bit(in->c)) ? s->code->types[in->c].capacity + 1U
                                                        : BK_UNBOUNDED;
}

/* What can run only so often in a cycle: an instruction, or every step of its counter. */
typedef struct limited {
    uint32_t pc;
    uint64_t times;
    bool counts, rises;
} limited;

static limited find_limited(const sieve *s, const cycle *c) {
    limited best = {.times = BK_UNBOUNDED};
    uint32_t counters = 0;
    for (uint32_t i = 0; i < c->pcs.count; i++) {
        limited each = {.pc = c->pcs.items[i], .times = BK_UNBOUNDED};
        const bk_instruction *in = &s->code->at[each.pc];
        each.rises = step_of(s, each.pc, true) > 0;
        each.counts = each.rises || step_of(s, each.pc, false) > 0;
        if (BK_OPCODE_OF(in) == BK_OP_NEXT)
            each.times = steps_over_actors(s, c, each.pc);
        else if (bk_steps_through_bullets(in))
            each.times = steps_over_bullets(s, c, each.pc);
        else if (BK_OPCODE_OF(in) == BK_OP_SPAWN)
            each.times = steps_of_spawn(s, c, each.pc);
        else if (each.counts && counters++ < MOST_COUNTERS)
            each.times = steps_of_counter(s, c, each.pc, each.rises);
        if (each.times < best.times) best = each;
    }
    return best;
}

static void bound_part(const sieve *s, bk_numbers pcs, uint64_t entries, uint32_t depth);

static void bound_cycle(const sieve *s, bk_numbers pcs, uint64_t entries, uint32_t depth) {
    cycle c = describe_cycle(s, pcs);
    limited limit = depth < MOST_DEPTH ? find_limited(s, &c) : (limited){.times = BK_UNBOUNDED};
    bk_numbers rest = {0};
    for (uint32_t i = 0; i < pcs.count; i++) {
        uint32_t pc = pcs.items[i];
        bool is_step =
            limit.counts && may_write(s->code, pc, limit.pc) && step_of(s, pc, limit.rises) > 0;
        if (limit.times == BK_UNBOUNDED || pc == limit.pc || is_step)
            s->bounds->times[pc] = bk_bounded_product(entries, limit.times);
        else
            BK_APPEND(s->region, rest) = pc;
    }
    if (rest.count) bound_part(s, rest, bk_bounded_product(entries, limit.times + 1), depth + 1);
}

static bk_game graph_of(const sieve *s, bk_numbers pcs) {
    bk_game graph = {.count = pcs.count};
    uint32_t *position = s->bounds->position;
    BK_TAKE(s->region, graph.first, (size_t)pcs.count + 1);
    BK_TAKE(s->region, graph.edges, 2 * (size_t)pcs.count);
    for (uint32_t i = 0; i < pcs.count; i++) position[pcs.items[i]] = i + 1;
    for (uint32_t i = 0; i < pcs.count; i++) {
        uint32_t end = graph.first[i], next[2], pc = pcs.items[i];
        uint32_t count = !s->passes || s->passes[pc] ? bk_live_successors(s->live, pc, next) : 0;
        while (count--)
            if (position[next[count]]) graph.edges[end++].to = position[next[count]] - 1;
        graph.first[i + 1] = end;
    }
    for (uint32_t i = 0; i < pcs.count; i++) position[pcs.items[i]] = 0;
    return graph;
}

/* For instructions that control comes into at most `entries` times. */
static void bound_part(const sieve *s, bk_numbers pcs, uint64_t entries, uint32_t depth) {
    bk_game graph = graph_of(s, pcs);
    const uint32_t *component = bk_number_components(s->region, &graph);
    bk_numbers *members = bk_take(s->region, pcs.count, sizeof *members);
    for (uint32_t i = 0; i < pcs.count; i++) {
        bk_numbers *own = &members[component[i]];
        BK_APPEND(s->region, *own) = pcs.items[i];
        if (!depth) s->bounds->leader[pcs.items[i]] = own->items[0];
    }
    for (uint32_t i = 0; i < pcs.count; i++) {
        bk_numbers own = members[component[i]];
        if (own.count == 1 && !bk_has_cycle(&graph, &i, 1))
            s->bounds->times[pcs.items[i]] = entries;
        else if (own.items[0] == pcs.items[i])
            bound_cycle(s, own, entries, depth);
    }
}

bk_loop_bounds bk_new_loop_bounds(const bk_live_code *live) {
    bk_loop_bounds bounds;
    BK_TAKE(live->region, bounds.times, live->code->count);
    BK_TAKE(live->region, bounds.leader, live->code->count);
    BK_TAKE(live->region, bounds.position, live->code->count);
    return bounds;
}

void bk_bound_loops(const bk_live_code *live, bk_numbers pcs, const bool *passes,
                    bk_loop_bounds *bounds) {
    sieve s = {bk_subregion(live->region), live, live->code, passes, bounds};
    bound_part(&s, pcs, 1, 0);
    bk_region_close(s.region);
}
