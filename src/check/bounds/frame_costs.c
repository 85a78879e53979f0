#include "check/bounds/frame_costs.h"

#include "check/bounds/loops.h"

/* How a strand can end with no sleep on the way. */
enum { ENDS = 1, ENDS_GROUP = 2 };

/* What waking a sleeping strand can cost, plus 1; or 0 if it never sleeps in that way. */
typedef struct wakings {
    bk_id message; /* only by this message; or BK_NO_ID for any way at all */
    uint64_t *by_pc, *by_track;
} wakings;

typedef struct meter {
    const bk_live_code *live;
    const bk_code_facts *code;
    bool counts_events; /* else the budget */
    bool of_bots;       /* only up to the end of the bots' turns, which come first */
    bool *passes;       /* by pc: it may be done with no sleep */
    bk_loop_bounds loops;
    uint32_t *next_in_cycle; /* by pc: a list from each leader, which ends with 0 */
    uint64_t *skipped_calls; /* by function, plus 1; or 0 until it is known */
    /* By pc: the cost of running on to a wait, and of being cancelled later in its strand. */
    uint64_t *running, *cancelling;
    uint64_t *cancelling_track;
    BK_LIST(wakings) wakings; /* the first is for any way */
    bool changed;
} meter;

static bool may_pass(const meter *m, uint32_t pc, const uint8_t *outlets) {
    const bk_numbers *inner = &m->live->inner[pc];
    bk_opcode op = bk_op_at(m->code, pc);
    if (!bk_may_sleep(m->live, pc)) return true;
    if (op != BK_OP_CALL && op != BK_OP_GROUP) return m->live->effects[pc].operand.low <= 0;
    bool all_end = true;
    for (uint32_t i = 0; i < inner->count; i++) {
        if (outlets[inner->items[i]] & ENDS_GROUP) return true;
        all_end &= outlets[inner->items[i]] != 0;
    }
    return all_end;
}

static void find_passes(meter *m) {
    uint8_t *outlets = bk_take(m->live->region, m->code->count, 1);
    BK_TAKE(m->live->region, m->passes, m->code->count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < m->live->pcs.count; i++) {
            uint32_t pc = m->live->pcs.items[i], next[2];
            bk_opcode op = bk_op_at(m->code, pc);
            uint8_t own = op == BK_OP_RETURN ? ENDS : 0;
            if (op == BK_OP_END) own = BK_N_OF(&m->code->at[pc]) ? ENDS_GROUP : ENDS;
            m->passes[pc] = may_pass(m, pc, outlets);
            for (uint32_t count = m->passes[pc] ? bk_live_successors(m->live, pc, next) : 0;
                 count--;)
                own |= outlets[next[count]];
            changed |= own != outlets[pc];
            outlets[pc] = own;
        }
    }
}

/* A function that the slice leaves out has no loops, and spends only on its own calls. */
static uint64_t cost_of_skipped(meter *m, uint32_t function) {
    const bk_function *skipped = bk_function_of(m->code, function);
    uint64_t *known = &m->skipped_calls[m->code->function_of[function]];
    if (*known) return *known - 1;
    uint64_t cost = 0;
    for (uint32_t pc = skipped->pc; pc < skipped->end_pc; pc++)
        if (bk_op_at(m->code, pc) == BK_OP_CALL)
            cost = bk_bounded_sum(cost, 1 + cost_of_skipped(m, m->code->at[pc].c));
    *known = cost + 1;
    return cost;
}

static bool runs_in_time(const meter *m, uint32_t type) {
    return !m->of_bots || bk_realm_at(m->code, type) == BK_REALM_BOT;
}

static uint64_t cost_of_waking(const meter *m, bk_id message, bk_type_set types) {
    uint64_t most = 0;
    for (uint32_t i = 1; i < m->wakings.count; i++) {
        const wakings *w = &m->wakings.items[i];
        for (uint32_t type = 0; w->message == message && type < m->code->type_count; type++)
            if (types & bk_type_bit(type) && runs_in_time(m, type))
                most = bk_larger_count(most, bk_over_tracks(m->live, type, w->by_track));
    }
    return most;
}

/* What an instruction itself takes. Waking its own actor spends a unit, as does a call. */
static uint64_t own_cost(meter *m, uint32_t pc) {
    const bk_instruction *in = &m->code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    if (m->counts_events) return op == BK_OP_EMIT ? 2 + BK_N_OF(in) : 0;
    if (op == BK_OP_CALL) return 1 + (m->live->slice->needed[pc] ? 0 : cost_of_skipped(m, in->c));
    if (bk_opcode_is(op, BK_OPCODE_REACHES_OUT)) return 2;
    return op == BK_OP_LOOP || op == BK_OP_FOR || op == BK_OP_PAUSE || op == BK_OP_FILTER;
}

static uint64_t over_inner(const meter *m, uint32_t pc, const uint64_t *by_pc) {
    const bk_numbers *inner = &m->live->inner[pc];
    bool all_run = bk_op_at(m->code, pc) == BK_OP_GROUP;
    uint64_t total = 0;
    for (uint32_t i = 0; i < inner->count; i++)
        total = (all_run ? bk_bounded_sum : bk_larger_count)(total, by_pc[inner->items[i]]);
    return total;
}

/* With all that it runs, and all that it makes run later in the frame. */
static uint64_t whole_cost(meter *m, uint32_t pc) {
    const bk_instruction *in = &m->code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    uint64_t cost = own_cost(m, pc) + over_inner(m, pc, m->running);
    if (op == BK_OP_GROUP) cost += over_inner(m, pc, m->cancelling);
    if (!bk_opcode_is(op, BK_OPCODE_REACHES_OUT)) return bk_bounded_sum(cost, 0);
    if (op == BK_OP_START && !m->of_bots) cost += m->running[in->c + 1];
    if (op == BK_OP_SEND || op == BK_OP_POST)
        cost += cost_of_waking(m, in->c, m->live->effects[pc].targets);
    return bk_bounded_sum(cost, bk_over_cancelled(m->live, pc, m->cancelling_track));
}

static void sweep_cycle(meter *m, uint32_t leader) {
    uint64_t inside = 0, after = 0;
    for (uint32_t pc = leader; pc; pc = m->next_in_cycle[pc]) {
        uint32_t next[2];
        inside = bk_bounded_sum(inside, bk_bounded_product(m->loops.times[pc], whole_cost(m, pc)));
        for (uint32_t count = m->passes[pc] ? bk_live_successors(m->live, pc, next) : 0; count--;)
            if (m->loops.leader[next[count]] != leader)
                after = bk_larger_count(after, m->running[next[count]]);
    }
    for (uint32_t pc = leader; pc; pc = m->next_in_cycle[pc])
        bk_raise_count(&m->running[pc], bk_bounded_sum(inside, after), &m->changed);
}

static uint64_t cost_of_cancelling_at(const meter *m, uint32_t pc) {
    bk_opcode op = bk_op_at(m->code, pc);
    uint32_t cleanup = bk_cleanup_at(m->code, pc);
    uint64_t inner = op == BK_OP_CALL || op == BK_OP_GROUP ? over_inner(m, pc, m->cancelling) : 0;
    return bk_bounded_sum(inner, cleanup ? m->running[cleanup] : 0);
}

static uint64_t cost_of_waking_at(const meter *m, const wakings *w, uint32_t pc) {
    const bk_instruction *in = &m->code->at[pc];
    const bk_numbers *inner = &m->live->inner[pc];
    if (!bk_may_sleep(m->live, pc)) return 0;
    uint64_t cost = 1 + bk_most_after(m->live, pc, m->running);
    if (BK_OPCODE_OF(in) != BK_OP_CALL && BK_OPCODE_OF(in) != BK_OP_GROUP)
        return !w->message || (BK_OPCODE_OF(in) == BK_OP_AWAIT && in->c == w->message) ? cost : 0;
    bool sleeps = false;
    for (uint32_t i = 0; i < inner->count; i++) {
        uint64_t own = w->by_pc[inner->items[i]];
        sleeps |= own != 0;
        cost += own ? own - 1 : 0;
    }
    if (BK_OPCODE_OF(in) == BK_OP_GROUP) cost += over_inner(m, pc, m->cancelling);
    return sleeps ? 1 + bk_bounded_sum(cost - 1, 0) : 0;
}

static void sweep_instruction(meter *m, uint32_t pc) {
    const bk_live_code *live = m->live;
    if (m->loops.leader[pc] == pc) sweep_cycle(m, pc);
    bk_raise_count(
        &m->cancelling[pc],
        bk_larger_count(cost_of_cancelling_at(m, pc), bk_most_after(live, pc, m->cancelling)),
        &m->changed);
    for (uint32_t i = 0; bk_function_of(m->code, pc)->is_act && i < m->wakings.count; i++) {
        const wakings *w = &m->wakings.items[i];
        bk_raise_count(
            &w->by_pc[pc],
            bk_larger_count(cost_of_waking_at(m, w, pc), bk_most_after(live, pc, w->by_pc)),
            &m->changed);
    }
}

static void sweep_act(meter *m, bk_track_act act) {
    bk_raise_count(&m->cancelling_track[act.track], m->cancelling[act.start], &m->changed);
    /* An act that was started late in one frame begins in the next. */
    bk_raise_count(&m->wakings.items[0].by_track[act.track], m->running[act.start], &m->changed);
    for (uint32_t i = 0; i < m->wakings.count; i++) {
        const wakings *w = &m->wakings.items[i];
        if (w->by_pc[act.start])
            bk_raise_count(&w->by_track[act.track], w->by_pc[act.start] - 1, &m->changed);
    }
}

static uint64_t cost_of_root(const meter *m, uint32_t function) {
    return function ? m->running[function + 1] + !m->counts_events : 0;
}

static uint64_t cost_of_host_call(const meter *m) {
    const bk_host_model *host = m->live->host;
    uint64_t most = 0;
    for (uint32_t i = 0; i < host->spawns.count; i++)
        most = bk_larger_count(most, cost_of_root(m, m->code->types[host->spawns.items[i]].init));
    for (uint32_t i = 0; i < host->posts.count; i++) {
        bk_id message = host->posts.items[i];
        /* The tracks that it wakes run in the frame, but the conditions of their awaits run now. */
        uint64_t filters = m->counts_events ? 0 : cost_of_waking(m, message, UINT64_MAX);
        for (uint32_t type = 0; type < m->code->type_count; type++) {
            uint32_t handler = bk_method_in(m->code, type, m->code->symbols[message].value);
            most = bk_larger_count(most, cost_of_root(m, handler) + filters);
        }
    }
    return most;
}

/* At the ending, every pending defer runs: those of the calls on the stack too. */
static uint64_t cost_of_ending(const meter *m) {
    const bk_program *program = m->code->program;
    uint64_t total = 0, call = 0;
    for (uint32_t type = 0; type < m->code->type_count; type++) {
        uint64_t each = bk_over_tracks(m->live, type, m->cancelling_track);
        total = bk_bounded_sum(total, bk_bounded_product(m->code->types[type].capacity, each));
    }
    for (uint32_t i = 0; i < program->function_count; i++)
        if (!program->functions[i].is_act)
            call = bk_larger_count(call, m->cancelling[program->functions[i].pc + 1]);
    return bk_bounded_sum(total, bk_bounded_product(BK_MAX_ACTIVATIONS, call));
}

static uint64_t cost_of_frame(const meter *m) {
    const bk_code_facts *code = m->code;
    bk_id bot = m->live->host->bot;
    uint64_t first = cost_of_root(m, code->image->start), later = 0;
    if (bot) first += cost_of_root(m, code->types[code->symbols[bot].value].init);
    for (uint32_t type = 0; type < code->type_count; type++) {
        uint64_t each = bk_over_tracks(m->live, type, m->wakings.items[0].by_track);
        if (!runs_in_time(m, type)) continue;
        later = bk_bounded_sum(later, bk_bounded_product(m->live->found->most_alive[type], each));
    }
    if (m->of_bots)
        return bk_bounded_sum(first + later,
                              bk_bounded_product(m->live->host->calls, cost_of_host_call(m)));
    /* A bullet that is lost is cancelled once, as it would be by the ending. */
    uint64_t others = cost_of_ending(m) + cost_of_root(m, code->image->invariant) +
                      bk_bounded_product(m->live->host->calls, cost_of_host_call(m));
    return bk_bounded_sum(bk_larger_count(first, later), others);
}

static void add_wakings(meter *m, bk_id message) {
    for (uint32_t i = 0; i < m->wakings.count; i++)
        if (m->wakings.items[i].message == message) return;
    wakings added = {.message = message};
    BK_TAKE(m->live->region, added.by_pc, m->code->count);
    BK_TAKE(m->live->region, added.by_track, bk_count_of(m->code->image, BK_SECTION_TRACKS));
    BK_APPEND(m->live->region, m->wakings) = added;
}

static uint32_t find_costliest_loop(meter *m) {
    uint64_t most = 0;
    uint32_t costliest = 0;
    for (uint32_t i = 0; i < m->live->pcs.count; i++) {
        uint32_t pc = m->live->pcs.items[i];
        uint64_t once = whole_cost(m, pc), times = m->loops.times[pc];
        /* A loop that merely calls one with no bound is not the cause. */
        uint64_t cost =
            once < BK_UNBOUNDED || times == BK_UNBOUNDED ? bk_bounded_product(times, once) : 0;
        if (times <= 1 || cost <= most) continue;
        most = cost;
        costliest = pc;
    }
    return costliest;
}

static bk_frame_cost measure(meter m, bool counts_events, bool of_bots) {
    m.of_bots = of_bots;
    const bk_live_code *live = m.live;
    m.counts_events = counts_events;
    BK_TAKE(live->region, m.running, m.code->count);
    BK_TAKE(live->region, m.cancelling, m.code->count);
    BK_TAKE(live->region, m.cancelling_track, bk_count_of(m.code->image, BK_SECTION_TRACKS));
    add_wakings(&m, BK_NO_ID);
    for (uint32_t i = 0; i < live->pcs.count; i++)
        if (bk_op_at(m.code, live->pcs.items[i]) == BK_OP_AWAIT)
            add_wakings(&m, m.code->at[live->pcs.items[i]].c);
    m.changed = true;
    for (uint32_t sweep = 0; m.changed && sweep < BK_MOST_SWEEPS; sweep++) {
        m.changed = false;
        for (uint32_t i = 0; i < live->pcs.count; i++) sweep_instruction(&m, live->pcs.items[i]);
        for (uint32_t i = 0; i < live->acts.count; i++) sweep_act(&m, live->acts.items[i]);
    }
    if (m.changed) return (bk_frame_cost){BK_UNBOUNDED, 0};
    return (bk_frame_cost){cost_of_frame(&m), find_costliest_loop(&m)};
}

bk_frame_costs bk_bound_frame_costs(const bk_live_code *live) {
    meter m = {.live = live, .code = live->code, .loops = bk_new_loop_bounds(live)};
    BK_TAKE(live->region, m.skipped_calls, m.code->program->function_count);
    BK_TAKE(live->region, m.next_in_cycle, m.code->count);
    find_passes(&m);
    bk_bound_loops(live, live->pcs, m.passes, &m.loops);
    for (uint32_t i = 0; i < live->pcs.count; i++) {
        uint32_t pc = live->pcs.items[i], leader = m.loops.leader[pc];
        if (pc == leader) continue;
        m.next_in_cycle[pc] = m.next_in_cycle[leader];
        m.next_in_cycle[leader] = pc;
    }
    return (bk_frame_costs){measure(m, false, false), measure(m, true, false),
                            measure(m, true, true).most};
}
