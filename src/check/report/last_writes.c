#include "check/report/last_writes.h"

#include "check/report/source_names.h"
#include "check/step/runner.h"

#include <string.h>

enum { MAX_NOTED_READS = 1 << 14, LONGEST_FRAME = 2000 /* loop passes and calls */ };

typedef struct write_tracker {
    bk_last_writes writes;
    bk_region *region;
    const bk_model *model;
    bk_instruction *trapped;
    uint32_t track, from, frames, reads;
    /* The last write, which has happened by the time of the next trap. */
    uint32_t address, count;
    bk_last_change change;
    int32_t *old;
} write_tracker;

static uint32_t outermost_call(const bk_machine *m, uint32_t frame) {
    uint32_t call = 0;
    for (; m->heap[frame]; frame -= m->listing[call].a) call = (uint32_t)m->heap[frame] - 1;
    return call;
}

static void settle_write(write_tracker *a, const bk_machine *m) {
    for (uint32_t i = 0; i < a->count; i++) {
        if (m->heap[a->address + i] == a->old[i]) continue;
        a->change.old = a->old[i];
        a->writes.changes[a->address + i] = a->change;
    }
    a->count = 0;
}

bk_last_change bk_last_change_of(const bk_last_writes *writes, const bk_variable *variable,
                                 uint32_t address) {
    bk_last_change last = {0};
    for (uint32_t i = 0; i < variable->type->words; i++)
        if (writes->changes[address + i].order > last.order) last = writes->changes[address + i];
    return last;
}

static void note_write(write_tracker *a, const bk_machine *m, uint32_t pc, uint32_t frame,
                       uint32_t self) {
    const bk_instruction *in = &a->model->code->at[pc];
    bk_words written = a->model->code->operands[pc].written;
    a->address = bk_address_at(written.operand, frame, self);
    a->count = written.count;
    if (BK_OPCODE_OF(in) == BK_OP_STORE) {
        a->address = (uint32_t)m->heap[bk_address_at(in->a, frame, self)] + in->c;
        a->count = BK_N_OF(in);
    }
    if (a->address >= m->image->stack || a->count > m->image->stack - a->address) a->count = 0;
    if (!a->count) return;
    bool is_local =
        BK_OPCODE_OF(in) != BK_OP_STORE && BK_SPACE_OF(written.operand) == BK_SPACE_FRAME;
    uint32_t order = a->change.order + (a->change.order < UINT32_MAX);
    a->change = (bk_last_change){pc, (uint32_t)m->world->now, order,
                                 is_local ? 0 : outermost_call(m, frame), 0};
    memcpy(a->old, m->heap + a->address, a->count * sizeof *a->old);
}

static void add_reading(write_tracker *a, bk_reading reading) {
    bk_last_writes *writes = &a->writes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < writes->readings.count; i++) {
        bk_reading each = writes->readings.items[i];
        if (each.variable != reading.variable || each.base != reading.base)
            writes->readings.items[kept++] = each;
    }
    writes->readings.count = kept;
    BK_APPEND(a->region, writes->readings) = reading;
}

static void note_word(write_tracker *a, const bk_machine *m, uint32_t pc, bk_space space,
                      uint32_t base, uint32_t address) {
    const bk_code_facts *code = a->model->code;
    if (space == BK_SPACE_GLOBAL) base = 0;
    for (uint32_t type = 0; space == BK_SPACE_SELF && type < code->type_count; type++) {
        const bk_actor_type *pool = &code->types[type];
        if (address - pool->pool < pool->capacity * pool->words &&
            bk_realm_at(code, type) != BK_REALM_LOOKS)
            base = address - (address - pool->pool) % pool->words;
    }
    bk_kinds kinds = {space == BK_SPACE_SELF ? bk_type_index_of(m, base) : 0, 1};
    const bk_variable *variable = bk_variable_at(code, pc, space, kinds, address - base);
    if (variable) add_reading(a, (bk_reading){variable, base});
}

static void note_reads(write_tracker *a, const bk_machine *m, uint32_t pc, uint32_t frame,
                       uint32_t self) {
    const bk_code_facts *code = a->model->code;
    const bk_instruction *in = &code->at[pc];
    if (BK_OPCODE_OF(in) == BK_OP_LOAD) {
        uint32_t address = (uint32_t)m->heap[bk_address_at(in->b, frame, self)] + in->c;
        if (code->accesses[pc].space <= BK_SPACE_GLOBAL)
            note_word(a, m, pc, code->accesses[pc].space, frame, address);
        return;
    }
    bk_operands operands = a->model->code->operands[pc];
    for (int i = 0; i < 3; i++) {
        uint32_t address = bk_address_at(operands.read[i].operand, frame, self);
        if (operands.read[i].count && address != UINT32_MAX)
            note_word(a, m, pc, BK_SPACE_OF(operands.read[i].operand), frame, address);
    }
}

static bool is_followed(const write_tracker *a, const bk_machine *m) {
    if ((uint32_t)m->world->now < a->from || a->reads >= MAX_NOTED_READS) return false;
    for (const bk_activation *running = m->running; running; running = running->outer)
        if (running->track == a->track) return true;
    return !a->track;
}

/* Runs before every instruction. Its context is the session, whose own hooks hold the tracker. */
static const bk_instruction *trap(void *context, bk_machine *m, uint32_t pc, uint32_t frame,
                                  uint32_t self) {
    write_tracker *a = ((bk_session *)context)->hooks.context;
    settle_write(a, m);
    /* The rest of a frame that never ends has nothing to add, and can run at full speed. */
    if (m->image->budget - m->budget > LONGEST_FRAME && (uint32_t)m->world->now + 1 >= a->frames)
        memcpy(a->trapped + pc, m->listing + pc, sizeof *a->trapped);
    if (a->model->slice->needed[pc] && is_followed(a, m)) {
        a->reads++;
        note_reads(a, m, pc, frame, self);
    }
    note_write(a, m, pc, frame, self);
    return &a->model->code->at[pc];
}

static void close_session(void *session) {
    bk_session_close(session);
}

bk_last_writes *bk_find_last_writes(bk_region *region, const bk_model *model,
                                    const bk_replay *replay, uint32_t track, uint32_t from,
                                    bk_problem *problem) {
    const bk_code_facts *code = model->code;
    write_tracker *a = bk_take(region, 1, sizeof *a);
    *a = (write_tracker){.region = bk_subregion(region),
                         .model = model,
                         .track = track,
                         .from = from,
                         .frames = replay->frames};
    BK_TAKE(region, a->writes.changes, code->image->stack);
    BK_TAKE(region, a->old, code->image->stack);
    bk_instruction *trapped = a->trapped =
        bk_take_copy(region, code->at, code->count, sizeof *trapped);
    for (uint32_t pc = 0; pc < code->count; pc++)
        if (bk_op_at(code, pc) != BK_OP_FUNCTION) trapped[pc].op = BK_OP_TRAP;

    bk_session_def def = {.replay = replay, .records = true, .hooks.context = a};
    bk_session *session = a->writes.session = bk_session_open(code->program, &def, problem);
    if (!session) return NULL;
    a->region->release = close_session;
    a->region->owned = session;
    bk_machine *m = bk_machine_of(&session->fight);
    m->code = trapped;
    m->trap = trap;
    while (session->frame < replay->frames && bk_session_step(session) == BK_OK) continue;
    settle_write(a, m);
    m->code = m->listing;
    return &a->writes;
}
