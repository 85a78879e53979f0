#include "check/bounds/live_code.h"

uint32_t bk_live_successors(const bk_live_code *live, uint32_t pc, uint32_t next[2]) {
    const bk_instruction_effects *effects = &live->effects[pc];
    bk_opcode op = bk_op_at(live->code, pc);
    uint32_t all[2], total = bk_successors(live->code, pc, all), count = 0;
    for (uint32_t i = 0; i < total; i++) {
        bool goes_on = all[i] == pc + 1;
        if (op == BK_OP_FILTER ? goes_on : op == BK_OP_BRANCH && !goes_on) continue;
        if (!live->slice->needed[pc] || (goes_on ? effects->goes_on : effects->jumps))
            next[count++] = all[i];
    }
    return count;
}

bool bk_may_sleep(const bk_live_code *live, uint32_t pc) {
    const bk_instruction *in = &live->code->at[pc];
    if (BK_OPCODE_OF(in) == BK_OP_CALL)
        return live->slice->needed[pc] && bk_function_of(live->code, in->c)->is_act;
    return BK_OPCODE_OF(in) != BK_OP_JOIN && bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_WAITS);
}

uint64_t bk_most_after(const bk_live_code *live, uint32_t pc, const uint64_t *by_pc) {
    uint64_t most = 0;
    uint32_t next[2];
    for (uint32_t count = bk_live_successors(live, pc, next); count--;)
        most = bk_larger_count(most, by_pc[next[count]]);
    return most;
}

uint64_t bk_over_tracks(const bk_live_code *live, uint32_t type, const uint64_t *by_track) {
    const bk_actor_type *kind = &live->code->types[type];
    uint64_t sum = 0;
    for (uint32_t i = 0; i < kind->track_count; i++)
        sum = bk_bounded_sum(sum, by_track[kind->first_track + i]);
    return sum;
}

uint64_t bk_over_cancelled(const bk_live_code *live, uint32_t pc, const uint64_t *by_track) {
    const bk_code_facts *code = live->code;
    bk_opcode op = bk_op_at(code, pc);
    bool replaces = op == BK_OP_START || op == BK_OP_START_NEXT || op == BK_OP_STOP;
    if (op != BK_OP_DESPAWN && (!replaces || bk_is_constructor(code, pc))) return 0;
    bk_kinds own = bk_kinds_at(code, pc);
    uint64_t most = 0;
    for (uint32_t type = 0; type < code->type_count; type++) {
        const bk_actor_type *kind = &code->types[type];
        if (!replaces && live->effects[pc].targets & bk_type_bit(type))
            most = bk_larger_count(most, bk_over_tracks(live, type, by_track));
        if (replaces && bk_is_kind(own, type) && code->at[pc].b < kind->track_count)
            most = bk_larger_count(most, by_track[kind->first_track + code->at[pc].b]);
    }
    return most;
}

static void add_function(bk_live_code *live, uint32_t pc, uint32_t function) {
    if (function && live->effects[function + 1].starts)
        BK_APPEND(live->region, live->inner[pc]) = function + 1;
}

static void list_inner_strands(bk_live_code *live, uint32_t pc) {
    const bk_code_facts *code = live->code;
    const bk_instruction *in = &code->at[pc];
    bk_opcode op = BK_OPCODE_OF(in);
    if (!live->slice->needed[pc]) return;
    if (op == BK_OP_CALL || op == BK_OP_INVOKE) add_function(live, pc, in->c);
    if (op == BK_OP_SPAWN && BK_N_OF(in) == BK_SPAWN_AS_HOST)
        add_function(live, pc, code->types[in->c].init);
    if (op == BK_OP_FILTER) BK_APPEND(live->region, live->inner[pc]) = pc + 1;
    for (uint32_t i = 0; op == BK_OP_GROUP && i < BK_N_OF(in); i++)
        BK_APPEND(live->region, live->inner[pc]) = bk_branch_start(code, pc, i);
    if (op != BK_OP_METHOD && op != BK_OP_SEND && op != BK_OP_POST) return;
    uint32_t selector = op == BK_OP_METHOD ? in->c : code->symbols[in->c].value;
    for (uint32_t type = 0; type < code->type_count; type++)
        if (live->effects[pc].targets & bk_type_bit(type))
            add_function(live, pc, bk_method_in(code, type, selector));
}

static void list_acts(bk_live_code *live, uint32_t pc) {
    const bk_code_facts *code = live->code;
    const bk_instruction *in = &code->at[pc];
    bool fires = BK_OPCODE_OF(in) == BK_OP_FIRE_ACT;
    if (!fires && BK_OPCODE_OF(in) != BK_OP_START && BK_OPCODE_OF(in) != BK_OP_START_NEXT) return;
    bk_kinds kinds = bk_kinds_at(code, fires ? in->c : pc);
    uint32_t track = fires ? 0 : in->b;
    for (uint32_t type = kinds.first; bk_is_kind(kinds, type); type++)
        if (track < code->types[type].track_count)
            BK_APPEND(live->region, live->acts) =
                (bk_track_act){code->types[type].first_track + track, in->c + 1};
}

static void mark_running(bk_live_code *live) {
    bk_numbers pending = {0};
    for (uint32_t pc = 0; pc < live->code->count; pc++)
        if (live->effects[pc].starts) BK_APPEND(live->region, pending) = pc;
    while (pending.count) {
        uint32_t pc = pending.items[--pending.count], next[2];
        if (live->runs[pc]) continue;
        live->runs[pc] = true;
        for (uint32_t count = bk_live_successors(live, pc, next); count--;)
            BK_APPEND(live->region, pending) = next[count];
        if (bk_op_at(live->code, pc) == BK_OP_FILTER) BK_APPEND(live->region, pending) = pc + 1;
    }
}

bk_live_code *bk_find_live_code(bk_region *region, const bk_model *model,
                                const bk_reachability *found) {
    bk_live_code *live = bk_take(region, 1, sizeof *live);
    *live = (bk_live_code){.region = region,
                           .model = model,
                           .code = model->code,
                           .slice = model->slice,
                           .host = model->host,
                           .found = found,
                           .effects = found->effects};
    BK_TAKE(region, live->runs, live->code->count);
    BK_TAKE(region, live->inner, live->code->count);
    mark_running(live);
    for (uint32_t pc = live->code->count; pc--;) {
        if (!live->runs[pc]) continue;
        BK_APPEND(region, live->pcs) = pc;
        list_inner_strands(live, pc);
        list_acts(live, pc);
        live->spawned |= live->effects[pc].spawns;
        live->despawned |= live->effects[pc].despawns;
    }
    for (uint32_t type = 0; type < live->code->type_count; type++)
        if (found->most_alive[type]) live->spawned |= bk_type_bit(type);
    return live;
}
