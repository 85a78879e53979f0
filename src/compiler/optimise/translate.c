/* From a function's plain code to a routine. */
#include "compiler/optimise/routine.h"
#include "runtime/natives.h"

#include <string.h>

/* A call costs about as much as four instructions, so it is lost in a longer function. */
enum { LONGEST_INLINED = 40 };

bool bk_is_barrier(const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_NOW || op == BK_OP_RUNNING || op == BK_OP_RETURN) return false;
    return bk_opcode_is(op, BK_OPCODE_CANCELS);
}

bool bk_is_contained(const bk_instruction *in) {
    switch ((uint32_t)BK_OPCODE_OF(in)) {
    case BK_OP_NATIVE: return BK_N_OF(in) < BK_FIRST_BULLET_NATIVE;
    case BK_OP_NOP:
    case BK_OP_MOVE:
    case BK_OP_COPY:
    case BK_OP_ZERO:
    case BK_OP_JUMP:
    case BK_OP_LOOP:
    case BK_OP_FOR:
    case BK_OP_CHECK:
    case BK_OP_FAULT:
    case BK_OP_ADDRESS:
    case BK_OP_FIELD:
    case BK_OP_LOOK_FIELD:
    case BK_OP_INDEX:
    case BK_OP_LOAD:
    case BK_OP_LOAD_CONST:
    case BK_OP_LIVE:
    case BK_OP_FIRST:
    case BK_OP_NEXT:
    case BK_OP_COUNT:
    case BK_OP_NOW:
    case BK_OP_RUNNING:
    case BK_OP_TIMER_START:
    case BK_OP_TIMER_LEFT:
    case BK_OP_RETURN:
    case BK_OP_SPEND: return true;
    default: return bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_ARITHMETIC | BK_OPCODE_TEST);
    }
}

uint32_t bk_end_of_function(const bk_optimiser *o, uint32_t head) {
    uint32_t end = head + 1;
    while (end < o->code_count && BK_OPCODE_OF(&o->code[end]) != BK_OP_FUNCTION) end++;
    return end;
}

static bool leaves_function(const bk_instruction *in, uint32_t head, uint32_t end) {
    return BK_OPCODE_OF(in) == BK_OP_LOOP && (in->c <= head || in->c >= end);
}

/* An inlined function has no frame that the runtime knows of, so nothing in it may look for one. */
static const bk_function_facts *facts_of(bk_optimiser *o, uint32_t head) {
    bk_function_facts *facts = &o->functions[head];
    if (facts->inlined_size) return facts;
    uint32_t end = bk_end_of_function(o, head);
    bool inlines = true, is_leaf = true;
    facts->inlined_size = end - head;
    for (uint32_t pc = head + 1; pc < end; pc++) {
        const bk_instruction *in = &o->code[pc];
        is_leaf &= BK_OPCODE_OF(in) == BK_OP_CALL
                       ? facts_of(o, in->c)->is_leaf
                       : !bk_is_barrier(in) && !leaves_function(in, head, end);
        if (BK_OPCODE_OF(in) == BK_OP_CALL && facts_of(o, in->c)->inlines)
            facts->inlined_size += o->functions[in->c].inlined_size;
        else if (bk_is_barrier(in) || leaves_function(in, head, end))
            inlines = false;
    }
    facts->is_leaf = is_leaf;
    facts->inlines = inlines && facts->inlined_size <= LONGEST_INLINED;
    return facts;
}

uint32_t bk_translated_size(bk_optimiser *o, uint32_t head) {
    /* Any instruction may also have an entry before it, and an ASK a jump. */
    return facts_of(o, head)->inlined_size + 2 * (bk_end_of_function(o, head) - head);
}

static bk_routine_move *add_move(bk_optimiser *o, bk_instruction in, uint32_t pc, uint32_t frame) {
    uint32_t *fields[3] = {&in.a, &in.b, &in.c};
    for (int i = 0; i < 3; i++)
        if (bk_names_operand(&in, i) && bk_is_in(*fields[i], BK_SPACE_FRAME))
            *fields[i] += BK_OPERAND(0, frame);
    o->moves[o->count] = (bk_routine_move){.in = in, .pc = pc, .frame = frame};
    return &o->moves[o->count++];
}

/* Turns the pcs that a function's own moves go to into indices. `starts` has, for each pc from the
 * head on, the index of its first move. */
static void aim_jumps(bk_optimiser *o, uint32_t head, uint32_t end, const uint32_t *starts) {
    for (uint32_t pc = head + 1; pc < end; pc++) {
        if (BK_OPCODE_OF(&o->code[pc]) == BK_OP_CALL) continue;
        for (uint32_t i = starts[pc - head]; i < starts[pc + 1 - head]; i++)
            if (bk_has_target(&o->moves[i])) o->moves[i].in.c = starts[o->moves[i].in.c - head];
    }
}

static void inline_call(bk_optimiser *o, uint32_t call, uint32_t frame) {
    uint32_t head = o->code[call].c, end = bk_end_of_function(o, head);
    uint32_t starts[LONGEST_INLINED + 1];
    add_move(o, (bk_instruction){BK_OP_SPEND, 0, 0, 0}, call, frame);
    frame += o->code[call].a;
    for (uint32_t pc = head + 1; pc < end; pc++) {
        const bk_instruction *in = &o->code[pc];
        starts[pc - head] = o->count;
        if (BK_OPCODE_OF(in) == BK_OP_CALL)
            inline_call(o, pc, frame);
        else if (BK_OPCODE_OF(in) == BK_OP_RETURN)
            add_move(o, (bk_instruction){BK_OP_JUMP, 0, 0, end}, pc, frame);
        else
            add_move(o, *in, pc, frame);
    }
    starts[end - head] = o->count;
    aim_jumps(o, head, end, starts);
}

/* The instruction as this build runs it: a stripped one has no looks or stand-ins to go to. */
static bk_instruction as_built(const bk_optimiser *o, uint32_t pc) {
    bk_instruction in = o->code[pc];
    if (o->strips && BK_OPCODE_OF(&in) == BK_OP_LOOKS) in.op = BK_OP_JUMP;
    if (o->strips && BK_OPCODE_OF(&in) == BK_OP_STAND_IN) in = (bk_instruction){BK_OP_NOP, 0, 0, 0};
    return in;
}

static bool is_inlined_call(const bk_optimiser *o, const bk_instruction *in) {
    return BK_OPCODE_OF(in) == BK_OP_CALL && o->functions[in->c].inlines;
}

/* Whether the runtime may come to the next instruction by its pc: to resume a wait, to return from
 * a call, or to run a block that this one jumps over. */
static bool is_followed_by_entry(const bk_optimiser *o, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (op == BK_OP_CALL) return !is_inlined_call(o, in);
    if (op == BK_OP_BRANCH || op == BK_OP_STAND_IN) return false;
    if (op == BK_OP_JOIN || op == BK_OP_WAIT_FOREVER) return false;
    return bk_opcode_is(op, BK_OPCODE_WAITS) ||
           (bk_is_barrier(in) && bk_operand_roles[op][2] == BK_ROLE_AHEAD);
}

enum { REACHED = 1, ENTERED = 2 };

typedef struct reach_walk {
    uint32_t *marks; /* by pc from the head */
    uint32_t *pending;
    uint32_t pending_count;
} reach_walk;

static void reach(const bk_optimiser *o, reach_walk *walk, uint32_t pc, uint32_t marks) {
    if (pc <= o->head || pc >= o->end) return;
    if (!walk->marks[pc - o->head]) walk->pending[walk->pending_count++] = pc;
    walk->marks[pc - o->head] |= marks | REACHED;
}

static void mark_entries(const bk_optimiser *o, reach_walk *walk) {
    reach(o, walk, o->head + 1, ENTERED);
    while (walk->pending_count) {
        uint32_t pc = walk->pending[--walk->pending_count], next[2];
        bk_instruction in = as_built(o, pc);
        for (uint32_t i = bk_successors_of(&in, pc, BK_FLOW_ANY, next); i--;)
            reach(o, walk, next[i], 0);
        if (is_followed_by_entry(o, &in)) reach(o, walk, pc + 1, ENTERED);
        if (BK_OPCODE_OF(&in) == BK_OP_BRANCH) reach(o, walk, in.c, ENTERED);
        if (bk_is_barrier(&in) && !is_inlined_call(o, &in))
            reach(o, walk, o->sites[pc].cleanup / BK_MAX_FILES, ENTERED);
    }
}

void bk_translate(bk_optimiser *o, uint32_t head) {
    o->head = head;
    o->end = bk_end_of_function(o, head);
    o->count = 0;
    uint32_t length = o->end - head;
    uint32_t *starts = o->spare_numbers + length;
    reach_walk walk = {memset(o->spare_numbers, 0, length * sizeof(uint32_t)), starts, 0};
    mark_entries(o, &walk);
    for (uint32_t pc = head + 1; pc < o->end; pc++) {
        bk_instruction in = as_built(o, pc);
        starts[pc - head] = o->count;
        if (!walk.marks[pc - head]) continue;
        if (walk.marks[pc - head] & ENTERED)
            add_move(o, (bk_instruction){BK_OP_NOP, 0, 0, 0}, pc, 0)->enters = true;
        if (BK_OPCODE_OF(&in) == BK_OP_ASK)
            add_move(o, (bk_instruction){BK_OP_JUMP_UNANSWERED, 0, 0, pc + 2}, pc, 0);
        if (is_inlined_call(o, &in))
            inline_call(o, pc, 0);
        else
            add_move(o, in, pc, 0)->becomes = leaves_function(&in, head, o->end);
    }
    starts[length] = o->count;
    aim_jumps(o, head, o->end, starts);
    bk_tidy(o);
}

/* ---- Tidying ---- */

static bool is_blank(const bk_routine_move *move) {
    return bk_op_of(move) == BK_OP_NOP && !move->enters;
}

/* Only a loop jumps backwards, and its head is reached from above or from an entry below it. */
static void drop_unreached(bk_optimiser *o) {
    uint32_t *reached = memset(o->spare_numbers, 0, (o->count + 1) * sizeof(uint32_t));
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < o->count; i++) {
            const bk_routine_move *move = &o->moves[i];
            if (!(reached[i] |= move->enters)) continue;
            if (!bk_ends_flow(&move->in)) reached[i + 1] = true;
            if (!bk_has_target(move)) continue;
            again |= move->in.c < i && !reached[move->in.c];
            reached[move->in.c] = true;
        }
    }
    for (uint32_t i = 0; i < o->count; i++)
        if (!reached[i]) bk_drop_move(&o->moves[i]);
}

static void drop_jumps_to_next(bk_optimiser *o) {
    uint32_t next = o->count;
    for (uint32_t i = o->count; i--;) {
        bk_routine_move *move = &o->moves[i];
        bool only_jumps =
            bk_op_of(move) == BK_OP_JUMP || bk_opcode_is(BK_OPCODE_OF(&move->in), BK_OPCODE_TEST);
        if (only_jumps && move->in.c <= next) bk_drop_move(move);
        if (bk_op_of(move) != BK_OP_NOP) next = i;
    }
}

void bk_tidy(bk_optimiser *o) {
    drop_unreached(o);
    drop_jumps_to_next(o);
    uint32_t *moved_to = o->spare_numbers, kept = 0;
    for (uint32_t i = 0; i < o->count; i++) {
        moved_to[i] = kept;
        o->moves[i].joined = o->moves[i].looped = false;
        if (!is_blank(&o->moves[i])) o->moves[kept++] = o->moves[i];
    }
    o->count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        if (!bk_has_target(&o->moves[i])) continue;
        uint32_t target = o->moves[i].in.c = moved_to[o->moves[i].in.c];
        o->moves[target].joined = true;
        o->moves[target].looped |= target <= i;
    }
}
