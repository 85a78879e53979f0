/* Replaces instructions, and short runs of them, with the fused ones of runtime/optimised.h. */
#include "compiler/optimise/routine.h"
#include "runtime/machine.h"

/* The move `ahead` of another, if it has that opcode and is only reached through those between. */
static bk_routine_move *next_if(const bk_optimiser *o, uint32_t index, uint32_t ahead,
                                bk_opcode op) {
    for (uint32_t i = index + 1; i <= index + ahead; i++)
        if (i >= o->count || o->moves[i].joined) return NULL;
    return bk_op_of(&o->moves[index + ahead]) == op ? &o->moves[index + ahead] : NULL;
}

/* Whether the value that a word had before a move is of no use after it. */
static bool is_used_up(const bk_optimiser *o, const bk_routine_move *move, uint32_t operand) {
    bk_words word = {operand, 1};
    return bk_is_in(operand, BK_SPACE_FRAME) &&
           (bk_overlap(word, bk_operands_of(&move->in).written) ||
            bk_is_dead_after(o, (uint32_t)(move - o->moves), word));
}

static bk_instruction instruction(uint32_t op, uint32_t n, uint32_t a, uint32_t b, uint32_t c) {
    return (bk_instruction){op | n << 8, a, b, c};
}

/* The LOAD that is the one use of the FIELD at `index`, or NULL. */
static bk_routine_move *load_of_field(const bk_optimiser *o, uint32_t index) {
    const bk_instruction *field = &o->moves[index].in;
    bk_routine_move *load = next_if(o, index, 1, BK_OP_LOAD);
    if (!load || load->in.b != field->a || !is_used_up(o, load, field->a)) return NULL;
    return field->c + load->in.c + BK_N_OF(&load->in) <= o->image->reach ? load : NULL;
}

static void fuse_field(bk_optimiser *o, uint32_t index) {
    bk_routine_move *field = &o->moves[index], *load = load_of_field(o, index);
    if (!load) return;
    field->in = instruction(BK_OP_GET_FIELD, BK_N_OF(&load->in), load->in.a, field->in.b,
                            field->in.c + load->in.c);
    bk_drop_move(load);
}

/* The operand of the handle in a type's only record; 0 unless the types are one that has one. */
static uint32_t only_record(const bk_optimiser *o, uint32_t types) {
    const bk_actor_type *type =
        (const bk_actor_type *)bk_section_of(o->image, BK_SECTION_TYPES) + BK_RANGE_FIRST(types);
    bool is_only = BK_RANGE_COUNT(types) == 1 && type->capacity == 1 &&
                   type->pool < o->image->stack && type->pool < BK_MAX_SPACE_WORDS;
    return is_only ? BK_OPERAND(BK_SPACE_GLOBAL, type->pool + BK_ACTOR_HANDLE) : 0;
}

static void fuse_first(bk_optimiser *o, uint32_t index) {
    bk_routine_move *first = &o->moves[index], *field = next_if(o, index, 1, BK_OP_FIELD);
    uint32_t types = first->in.c, record = only_record(o, types);
    if (record) first->in = instruction(BK_OP_MOVE, 0, first->in.a, record, 0);
    if (!field || field->in.b != first->in.a || !is_used_up(o, field, first->in.a)) return;
    bk_routine_move *load = load_of_field(o, index + 1);
    if (!load) return;
    uint32_t words = BK_N_OF(&load->in), offset = field->in.c + load->in.c;
    field->in = record ? instruction(BK_OP_GET_ONLY, words, load->in.a, record, offset)
                       : instruction(BK_OP_GET_FIRST, words, load->in.a, offset, types);
    bk_drop_move(first);
    bk_drop_move(load);
}

static void call_as_leaf(const bk_optimiser *o, bk_instruction *call) {
    const uint32_t *methods = bk_section_of(o->image, BK_SECTION_METHODS);
    bool by_selector = BK_OPCODE_OF(call) == BK_OP_METHOD;
    if (!by_selector && !o->functions[call->c].is_leaf) return;
    for (uint32_t i = call->c; by_selector && i < bk_count_of(o->image, BK_SECTION_METHODS);
         i += o->image->selectors)
        if (!o->functions[methods[i]].is_leaf) return;
    *call = instruction(by_selector ? BK_OP_METHOD_LEAF : BK_OP_INVOKE_LEAF, BK_N_OF(call), call->a,
                        call->b, call->c);
}

/* The fused instruction takes the INDEX's place, as that is what may fault. */
static void fuse_element(bk_optimiser *o, uint32_t index) {
    bk_routine_move *address = &o->moves[index], *step = next_if(o, index, 1, BK_OP_INDEX);
    bk_routine_move *load = next_if(o, index, 2, BK_OP_LOAD),
                    *store = next_if(o, index, 2, BK_OP_STORE);
    bk_routine_move *access = load ? load : store;
    uint32_t place = address->in.a, array = address->in.b;
    int32_t length = 0, element = 0;
    if (!step || !access || step->in.a != place || step->in.b == place) return;
    if (BK_N_OF(&step->in) != 1 || BK_N_OF(&access->in) != 1 || access->in.c) return;
    if (!bk_constant_at(o, step->in.c, &length) || !is_used_up(o, access, place)) return;
    if (load ? load->in.b != place : store->in.a != place || store->in.b == place) return;
    if (bk_constant_at(o, step->in.b, &element) && element >= 0 && element < length) {
        uint32_t word = array + BK_OPERAND(0, element);
        step->in =
            instruction(BK_OP_MOVE, 0, load ? load->in.a : word, load ? word : store->in.b, 0);
    } else if (load) {
        step->in = instruction(BK_OP_GET_ELEMENT, (uint32_t)length, load->in.a, array, step->in.b);
    } else {
        step->in = instruction(BK_OP_SET_ELEMENT, (uint32_t)length, array, store->in.b, step->in.b);
    }
    bk_drop_move(address);
    bk_drop_move(access);
}

/* For a handle that may be of any kind that the script can name, as in `if boss`. */
static void fuse_live(bk_optimiser *o, uint32_t index) {
    bk_routine_move *live = &o->moves[index], *if_gone = next_if(o, index, 1, BK_OP_JUMP_EQ);
    bk_routine_move *test = if_gone ? if_gone : next_if(o, index, 1, BK_OP_JUMP_NE);
    int32_t other = 1;
    if (!test || live->in.c != bk_range(0, bk_count_of(o->image, BK_SECTION_TYPES))) return;
    if (test->in.a != live->in.a && test->in.b != live->in.a) return;
    if (!bk_constant_at(o, test->in.a == live->in.a ? test->in.b : test->in.a, &other)) return;
    if (other != 0 || !is_used_up(o, test, live->in.a)) return;
    test->in =
        instruction(if_gone ? BK_OP_JUMP_GONE : BK_OP_JUMP_LIVE, 0, live->in.b, 0, test->in.c);
    bk_drop_move(live);
}

static void name_lanes(const bk_optimiser *o, bk_instruction *next) {
    const bk_actor_type *types = bk_section_of(o->image, BK_SECTION_TYPES);
    const bk_lane_type *lanes = bk_section_of(o->image, BK_SECTION_LANES);
    uint32_t first = BK_RANGE_FIRST(next->c), bits = 0;
    for (uint32_t type = first; bk_in_range(next->c, type); type++) {
        uint32_t lane = types[type].lane;
        if (lanes[lane].realm != lanes[types[first].lane].realm) continue;
        if (lane >= 32) return;
        bits |= 1U << lane;
    }
    *next = instruction(BK_OP_NEXT_IN_LANES, 3, next->a, bits, next->c);
}

/* A test that only jumps over a JUMP becomes the opposite test. */
static void invert_test(bk_optimiser *o, uint32_t index) {
    bk_instruction *test = &o->moves[index].in;
    bk_routine_move *jump = next_if(o, index, 1, BK_OP_JUMP);
    if (!jump || test->c != index + 2) return;
    switch (BK_OPCODE_OF(test)) {
    case BK_OP_JUMP_EQ: *test = instruction(BK_OP_JUMP_NE, 0, test->a, test->b, jump->in.c); break;
    case BK_OP_JUMP_NE: *test = instruction(BK_OP_JUMP_EQ, 0, test->a, test->b, jump->in.c); break;
    case BK_OP_JUMP_LT: *test = instruction(BK_OP_JUMP_LE, 0, test->b, test->a, jump->in.c); break;
    case BK_OP_JUMP_LE: *test = instruction(BK_OP_JUMP_LT, 0, test->b, test->a, jump->in.c); break;
    default: return;
    }
    bk_drop_move(jump);
}

static void test_against_number(const bk_optimiser *o, bk_instruction *test) {
    int32_t k = 0;
    bool swapped = !bk_constant_at(o, test->b, &k);
    if (swapped && !bk_constant_at(o, test->a, &k)) return;
    uint32_t op = swapped ? BK_OP_JUMP_GT_K : BK_OP_JUMP_LT_K;
    switch (BK_OPCODE_OF(test)) {
    case BK_OP_JUMP_EQ: op = BK_OP_JUMP_EQ_K; break;
    case BK_OP_JUMP_NE: op = BK_OP_JUMP_NE_K; break;
    case BK_OP_JUMP_LT: break;
    case BK_OP_JUMP_LE:
        if (k == (swapped ? INT32_MIN : INT32_MAX)) return;
        k += swapped ? -1 : 1;
        break;
    default: return;
    }
    *test = instruction(op, 0, swapped ? test->b : test->a, (uint32_t)k, test->c);
}

static void calculate_with_number(const bk_optimiser *o, bk_instruction *in) {
    int32_t k = 0;
    if (BK_OPCODE_OF(in) == BK_OP_MOVE && bk_constant_at(o, in->b, &k))
        *in = instruction(BK_OP_MOVE_K, 0, in->a, (uint32_t)k, 0);
    if (!bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_ARITHMETIC) || !bk_constant_at(o, in->c, &k))
        return;
    uint32_t number = (uint32_t)k;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_ADD: *in = instruction(BK_OP_ADD_K, 0, in->a, in->b, number); break;
    case BK_OP_SUB: *in = instruction(BK_OP_ADD_K, 0, in->a, in->b, 0 - number); break;
    case BK_OP_MUL: *in = instruction(BK_OP_MUL_K, 0, in->a, in->b, number); break;
    case BK_OP_DIV:
        if (k > 0) *in = instruction(BK_OP_DIV_K, 0, in->a, in->b, number);
        break;
    case BK_OP_MOD:
        if (k > 0) *in = instruction(BK_OP_MOD_K, 0, in->a, in->b, number);
        break;
    default: break;
    }
}

void bk_fuse(bk_optimiser *o) {
    for (uint32_t i = 0; i < o->count; i++) {
        switch (bk_op_of(&o->moves[i])) {
        case BK_OP_FIELD: fuse_field(o, i); break;
        case BK_OP_FIRST: fuse_first(o, i); break;
        case BK_OP_ADDRESS: fuse_element(o, i); break;
        case BK_OP_LIVE: fuse_live(o, i); break;
        case BK_OP_NEXT: name_lanes(o, &o->moves[i].in); break;
        case BK_OP_INVOKE:
        case BK_OP_METHOD: call_as_leaf(o, &o->moves[i].in); break;
        case BK_OP_GROUP: bk_drop_move(&o->moves[i]); break;
        default: break;
        }
        bk_instruction *in = &o->moves[i].in;
        if (bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_TEST)) {
            invert_test(o, i);
            test_against_number(o, in);
        } else {
            calculate_with_number(o, in);
        }
    }
    bk_tidy(o);
}
