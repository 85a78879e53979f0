/* Copy propagation and jump threading, in one walk down the routine. It rewrites the routine as it
 * goes, since following a jump may bring a few moves up from where the jump leads. */
#include "compiler/optimise/routine.h"

#include <string.h>

enum { MOST_COPIES = 12, MOST_FOLLOWED = 8 };

/* These words of the frame hold the same as those others. */
typedef struct known_copy {
    uint32_t to, from, count;
} known_copy;

typedef struct bk_known_copies {
    known_copy items[MOST_COPIES];
    uint32_t count;
    bool reached;
} bk_known_copies;

typedef struct walk {
    bk_optimiser *o;
    bk_known_copies now;
    uint32_t written; /* how many of the new moves there are */
    uint32_t spare;   /* how many more than the old ones there is room for */
} walk;

bk_known_copies *bk_allocate_known(bk_optimiser *o, uint32_t moves) {
    return bk_allocate(o->memory, moves * sizeof(bk_known_copies));
}

/* Where else the words at an operand are to be found; else the operand. */
static uint32_t source_of(const bk_known_copies *known, bk_words words) {
    for (const known_copy *copy = known->items; copy < known->items + known->count; copy++)
        if (words.operand >= copy->to &&
            words.operand + BK_OPERAND(0, words.count) <= copy->to + BK_OPERAND(0, copy->count))
            return copy->from + (words.operand - copy->to);
    return words.operand;
}

static bool is_variable(uint32_t operand) {
    return !bk_is_in(operand, BK_SPACE_FRAME) && !bk_is_in(operand, BK_SPACE_CONST);
}

/* With `variables`, any variable may have changed too. */
static void forget(bk_known_copies *known, bk_words written, bool variables) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        known_copy copy = known->items[i];
        if (!bk_overlap(written, (bk_words){copy.to, copy.count}) &&
            !bk_overlap(written, (bk_words){copy.from, copy.count}) &&
            !(variables && is_variable(copy.from)))
            known->items[kept++] = copy;
    }
    known->count = kept;
}

static void learn(bk_known_copies *known, const bk_instruction *in) {
    bk_opcode op = BK_OPCODE_OF(in);
    if (bk_is_barrier(in) || op == BK_OP_STORE) {
        known->count = 0;
        return;
    }
    bk_operands operands = bk_operands_of(in);
    bk_words to = operands.written, from = operands.read[1];
    forget(known, to, !bk_is_contained(in) || (to.count && is_variable(to.operand)));
    if ((op != BK_OP_MOVE && op != BK_OP_COPY) || !to.count) return;
    if (!bk_is_in(to.operand, BK_SPACE_FRAME) || bk_overlap(to, from)) return;
    if (known->count == MOST_COPIES)
        memmove(known->items, known->items + 1, --known->count * sizeof *known->items);
    known->items[known->count++] = (known_copy){to.operand, from.operand, to.count};
}

/* Whether an instruction has read a field by the time that anything else can change it, and nothing
 * looks for that word in the frame later. */
static bool reads_at_once(const bk_instruction *in, int field) {
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_WAIT:
    case BK_OP_STORE:
    case BK_OP_SHOOT: return true;
    case BK_OP_INVOKE:
    case BK_OP_METHOD: return field == 1;
    case BK_OP_NEXT: return false;
    default: return bk_is_contained(in);
    }
}

static void read_sources(const bk_known_copies *known, bk_instruction *in) {
    if (!known->count) return;
    bk_operands operands = bk_operands_of(in);
    uint32_t *fields[3] = {&in->a, &in->b, &in->c};
    for (int i = 0; i < 3; i++) {
        bk_words words = operands.read[i];
        if (!words.count || !reads_at_once(in, i)) continue;
        if (bk_operand_roles[BK_OPCODE_OF(in)][i] == BK_ROLE_X) continue;
        words.operand = source_of(known, words);
        /* A run is copied word by word, and a FOR reads its limit after it has counted. */
        bool in_steps = words.count > 1 || BK_OPCODE_OF(in) == BK_OP_FOR;
        if (in_steps && bk_overlap(words, operands.written)) continue;
        if (words.count > 1 && BK_OPCODE_OF(in) == BK_OP_STORE) continue;
        *fields[i] = words.operand;
    }
}

static bool known_value(const walk *w, uint32_t operand, int32_t *value) {
    return bk_constant_at(w->o, source_of(&w->now, (bk_words){operand, 1}), value);
}

/* Whether the way that a test goes is known, and if so whether it jumps. */
static bool decide(const walk *w, const bk_instruction *in, bool *jumps) {
    int32_t a = 0, b = 0;
    if (!bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_TEST)) return false;
    if (!known_value(w, in->a, &a) || !known_value(w, in->b, &b)) return false;
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_JUMP_EQ: *jumps = a == b; return true;
    case BK_OP_JUMP_NE: *jumps = a != b; return true;
    case BK_OP_JUMP_LT: *jumps = a < b; return true;
    case BK_OP_JUMP_LE: *jumps = a <= b; return true;
    default: return false;
    }
}

static void write_move(walk *w, bk_routine_move move) {
    read_sources(&w->now, &move.in);
    if (bk_op_of(&move) == BK_OP_MOVE && move.in.a == move.in.b) return;
    learn(&w->now, &move.in);
    w->o->spare_moves[w->written++] = move;
}

/* Keeps, of what is known at a move, only what is known on this way to it too. */
static void arrive(const walk *w, uint32_t index) {
    bk_known_copies *there = &w->o->known[index];
    if (!there->reached) {
        *there = w->now;
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < there->count; i++) {
        known_copy copy = there->items[i];
        if (source_of(&w->now, (bk_words){copy.to, copy.count}) == copy.from)
            there->items[kept++] = copy;
    }
    there->count = kept;
}

/* Where control that comes to a move is sure to get to. With `may_write`, it also passes moves that
 * hand on a known constant, by writing them here. */
static uint32_t follow(walk *w, uint32_t index, bool may_write) {
    for (int left = MOST_FOLLOWED; left--;) {
        const bk_routine_move *move = &w->o->moves[index];
        bool jumps = bk_op_of(move) == BK_OP_JUMP;
        int32_t value = 0;
        if (move->looped || move->enters) break;
        if (jumps || decide(w, &move->in, &jumps)) {
            index = jumps ? move->in.c : index + 1;
        } else if (may_write && w->spare > 1 && bk_op_of(move) == BK_OP_MOVE &&
                   bk_is_in(move->in.b, BK_SPACE_FRAME) && known_value(w, move->in.b, &value)) {
            w->spare--;
            write_move(w, *move);
            index++;
        } else {
            break;
        }
    }
    return index;
}

static void write_jump(walk *w, bk_routine_move jump, uint32_t target) {
    const bk_routine_move *there = &w->o->moves[target];
    if (bk_op_of(there) == BK_OP_RETURN) {
        write_move(w, *there);
    } else {
        jump.in = (bk_instruction){BK_OP_JUMP, 0, 0, target};
        jump.enters = jump.becomes = false;
        write_move(w, jump);
        arrive(w, target);
    }
    w->now.reached = false;
}

/* Takes in the other ways to a move. The way from above may first be sent further. */
static void meet(walk *w, uint32_t index) {
    const bk_routine_move *move = &w->o->moves[index];
    if (move->joined && w->now.reached) {
        uint32_t target = w->spare ? follow(w, index, true) : index;
        if (target == index) {
            arrive(w, index);
        } else {
            w->spare--;
            write_jump(w, *move, target);
        }
    } else if (w->now.reached) {
        arrive(w, index);
    }
    w->now = w->o->known[index];
    if (move->enters || move->looped) w->now = (bk_known_copies){.reached = true};
}

static void walk_move(walk *w, bk_routine_move move, uint32_t index) {
    bool jumps = bk_op_of(&move) == BK_OP_JUMP;
    if (jumps || decide(w, &move.in, &jumps)) {
        if (jumps) write_jump(w, move, follow(w, move.in.c, true));
        return;
    }
    if (bk_opcode_is(BK_OPCODE_OF(&move.in), BK_OPCODE_TEST))
        move.in.c = follow(w, move.in.c, false);
    write_move(w, move);
    if (bk_has_target(&move) && move.in.c > index) arrive(w, move.in.c);
    if (bk_ends_flow(&move.in)) w->now.reached = false;
}

void bk_propagate(bk_optimiser *o) {
    walk w = {.o = o, .spare = o->capacity - o->count - 1};
    uint32_t *moved_to = o->spare_numbers;
    for (uint32_t i = 0; i < o->count; i++) o->known[i].reached = false;
    for (uint32_t i = 0; i < o->count; i++) {
        if (o->moves[i].joined || o->moves[i].enters || o->known[i].reached) meet(&w, i);
        moved_to[i] = w.written;
        if (w.now.reached) walk_move(&w, o->moves[i], i);
    }
    bk_routine_move *old = o->moves;
    o->moves = o->spare_moves;
    o->spare_moves = old;
    o->count = w.written;
    for (bk_routine_move *move = o->moves; move < o->moves + o->count; move++)
        if (bk_has_target(move)) move->in.c = moved_to[move->in.c];
    bk_tidy(o);
}
