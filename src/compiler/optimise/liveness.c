/* Which words of the frame may yet be read, and the writes that are needless because none is. */
#include "compiler/optimise/routine.h"
#include "runtime/arithmetic.h"
#include "runtime/world.h"

#include <string.h>

enum { SET_PARTS = BK_FOLLOWED_WORDS / 64 };

void bk_add_words(bk_word_set *set, bk_words words) {
    if (!bk_is_in(words.operand, BK_SPACE_FRAME)) return;
    uint32_t word = BK_OFFSET_OF(words.operand);
    for (uint32_t left = words.count; left && word < BK_FOLLOWED_WORDS; left--, word++)
        set->bits[word / 64] |= (uint64_t)1 << word % 64;
}

static void add_set(bk_word_set *set, const bk_word_set *more) {
    for (int i = 0; i < SET_PARTS; i++) set->bits[i] |= more->bits[i];
}

static bk_words frame_words(uint32_t first, uint32_t count) {
    return (bk_words){BK_OPERAND(BK_SPACE_FRAME, first), count};
}

/* The runtime keeps a word beside some operands: the identity of a call of the host's. */
static bk_words with_neighbours(bk_words words) {
    if (!bk_is_in(words.operand, BK_SPACE_FRAME) || !BK_OFFSET_OF(words.operand)) return words;
    return frame_words(BK_OFFSET_OF(words.operand) - 1, words.count + 2);
}

/* A barrier may or may not write its result, and the code that it lets run may read more. */
static void describe_barrier(const bk_optimiser *o, const bk_routine_move *move, bk_word_set *reads,
                             bk_word_set *writes) {
    const bk_instruction *in = &move->in;
    bk_operands operands = bk_operands_of(in);
    bk_opcode op = BK_OPCODE_OF(in);
    bk_add_words(reads, operands.written);
    if (op == BK_OP_EMIT) bk_add_words(reads, with_neighbours((bk_words){in->a, BK_N_OF(in)}));
    if (op == BK_OP_AWAIT) bk_add_words(reads, with_neighbours(operands.written));
    if (bk_operand_roles[op][0] == BK_ROLE_TRACKS)
        bk_add_words(reads, (bk_words){in->a, BK_N_OF(in) * BK_TRACK_WORDS});
    if (op == BK_OP_CALL) {
        const bk_instruction *callee = &o->code[in->c];
        bk_add_words(writes, frame_words(in->a + 1, callee->b));
        bk_add_words(reads, frame_words(in->a + 1 + callee->b, BK_N_OF(callee)));
    }
    add_set(reads, &o->in_scope[move->pc]);
}

static void describe_move(const bk_optimiser *o, const bk_routine_move *move, bk_word_set *reads,
                          bk_word_set *writes) {
    bk_operands operands = bk_operands_of(&move->in);
    *reads = *writes = (bk_word_set){0};
    for (int i = 0; i < 3; i++) bk_add_words(reads, operands.read[i]);
    if (bk_is_barrier(&move->in)) {
        describe_barrier(o, move, reads, writes);
    } else if (move->becomes) {
        bk_add_words(reads, frame_words(0, BK_FOLLOWED_WORDS));
    } else if (bk_op_of(move) == BK_OP_RETURN) {
        bk_add_words(reads, frame_words(0, 1 + o->code[o->head].b));
    } else if (bk_op_of(move) == BK_OP_LOAD) {
        const bk_extent *extent = &o->program->facts[move->pc]->extent;
        if (!extent->through_handle)
            bk_add_words(reads, (bk_words){extent->first + BK_OPERAND(0, move->frame),
                                           extent->reach + move->in.c + BK_N_OF(&move->in)});
    }
    if (!bk_is_barrier(&move->in) && bk_op_of(move) != BK_OP_SET_ELEMENT)
        bk_add_words(writes, operands.written);
}

/* Whether code of this frame can run while the track is at a barrier: a defer, or a branch. */
static bool shares_frame(const bk_optimiser *o) {
    for (uint32_t pc = o->head + 1; pc < o->end; pc++)
        if (o->sites[pc].cleanup >= BK_MAX_FILES || BK_OPCODE_OF(&o->code[pc]) == BK_OP_BRANCH)
            return true;
    return false;
}

void bk_find_live_words(bk_optimiser *o) {
    bool shared = shares_frame(o);
    bk_word_set at_entries = {0};
    for (uint32_t i = 0; i < o->count; i++)
        describe_move(o, &o->moves[i], &o->reads[i], &o->writes[i]);
    memset(o->live_before, 0, (o->count + 1) * sizeof *o->live_before);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = o->count; i--;) {
            const bk_routine_move *move = &o->moves[i];
            bk_word_set live = {0};
            /* An entry after a block's start is run before the jump over the block is taken. */
            if (!bk_ends_flow(&move->in) || (bk_is_barrier(&move->in) && bk_has_target(move)))
                live = o->live_before[i + 1];
            if (bk_has_target(move)) add_set(&live, &o->live_before[move->in.c]);
            o->live_after[i] = live;
            for (int part = 0; part < SET_PARTS; part++)
                live.bits[part] &= ~o->writes[i].bits[part];
            add_set(&live, &o->reads[i]);
            if (shared && bk_is_barrier(&move->in)) add_set(&live, &at_entries);
            if (memcmp(&live, &o->live_before[i], sizeof live) == 0) continue;
            o->live_before[i] = live;
            if (shared && move->enters) add_set(&at_entries, &live);
            again |= move->looped || (shared && move->enters);
        }
    }
}

static bool are_dead(const bk_word_set *live, bk_words words) {
    if (!bk_is_in(words.operand, BK_SPACE_FRAME) ||
        BK_OFFSET_OF(words.operand) + words.count > BK_FOLLOWED_WORDS)
        return false;
    bk_word_set set = {0};
    bk_add_words(&set, words);
    for (int i = 0; i < SET_PARTS; i++)
        if (set.bits[i] & live->bits[i]) return false;
    return true;
}

bool bk_is_dead_after(const bk_optimiser *o, uint32_t index, bk_words words) {
    return are_dead(&o->live_after[index], words);
}

bool bk_is_dead_before(const bk_optimiser *o, uint32_t index, bk_words words) {
    return are_dead(&o->live_before[index], words);
}

/* Whether an instruction does nothing but write its result, and cannot fault. */
static bool only_writes(const bk_instruction *in) {
    switch (BK_OPCODE_OF(in)) {
    case BK_OP_MOVE:
    case BK_OP_COPY:
    case BK_OP_ZERO:
    case BK_OP_ADDRESS:
    case BK_OP_LIVE:
    case BK_OP_FIRST:
    case BK_OP_NOW: return true;
    default:
        return bk_opcode_is(BK_OPCODE_OF(in), BK_OPCODE_ARITHMETIC) &&
               !bk_divides(BK_OPCODE_OF(in));
    }
}

/* An instruction that gives one word, followed by a MOVE of it, can write to the MOVE's place.
 * Returns whether it now does. */
static bool skip_copy(bk_optimiser *o, uint32_t index) {
    bk_routine_move *move = &o->moves[index], *copy = move + 1;
    if (index + 1 == o->count || bk_op_of(copy) != BK_OP_MOVE || copy->joined) return false;
    bk_operands operands = bk_operands_of(&move->in);
    if (operands.written.count != 1 || operands.written.operand != copy->in.b) return false;
    if (!bk_is_contained(&move->in) || operands.read[0].count) return false;
    if (!bk_is_dead_after(o, index + 1, operands.written)) return false;
    move->in.a = copy->in.a;
    bk_drop_move(copy);
    return true;
}

bool bk_drop_dead_writes(bk_optimiser *o) {
    bool dropped = false;
    bk_find_live_words(o);
    for (uint32_t i = 0; i < o->count; i++) {
        bk_routine_move *move = &o->moves[i];
        if (only_writes(&move->in) && bk_is_dead_after(o, i, bk_operands_of(&move->in).written)) {
            bk_drop_move(move);
            dropped = true;
        } else {
            dropped |= skip_copy(o, i);
        }
    }
    if (dropped) bk_tidy(o);
    return dropped;
}
