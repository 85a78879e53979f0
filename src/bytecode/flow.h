/* src/bytecode answers questions about compiled code without running it, for the compiler, the
 * checker and the listing. Read runtime/opcodes.h first, for the instructions themselves. This file
 * says what one reads, what it writes and where control goes next; disassemble.h puts it in words.
 */
#ifndef BK_BYTECODE_FLOW_H
#define BK_BYTECODE_FLOW_H

#include "runtime/image.h"
#include "runtime/natives.h"

extern const unsigned bk_flags_of_opcodes[];

/** Whether an opcode has any of these bk_opcode_flags. */
static inline bool bk_opcode_is(bk_opcode op, unsigned flags) {
    return (bk_flags_of_opcodes[op] & flags) != 0;
}

/** A run of `count` words, from an operand on. A count of 0 is no words. */
typedef struct bk_words {
    uint32_t operand, count;
} bk_words;

/** The words that an instruction names. `read` is by field: a, b and c. */
typedef struct bk_operands {
    bk_words written, read[3];
} bk_operands;

/** What an instruction reads and writes. Three things are not listed, as the instruction alone does
 * not tell them: the words that a LOAD or STORE reaches through its address; a CALL's result and
 * arguments, which lie in the callee's frame; and which of the words at `a` of an INVOKE, METHOD or
 * ASK are arguments that it reads (all count as written). */
static inline bk_operands bk_operands_of(const bk_instruction *instruction) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    uint32_t n = BK_N_OF(instruction), fields[3] = {instruction->a, instruction->b, instruction->c};
    bk_operands operands = {0};
    for (int i = 0; i < 3; i++) {
        bk_operand_role use = (bk_operand_role)bk_operand_roles[op][i];
        bk_words words = {fields[i], use == BK_ROLE_RN || use == BK_ROLE_WN ? n : 1};
        if (use == BK_ROLE_R || use == BK_ROLE_RN || use == BK_ROLE_X) operands.read[i] = words;
        if (use == BK_ROLE_W || use == BK_ROLE_WN || use == BK_ROLE_X) operands.written = words;
    }
    if (op == BK_OP_NEXT || (uint32_t)op == BK_OP_NEXT_IN_LANES)
        operands.read[0] = operands.written;
    if (op == BK_OP_SHOOT) operands.read[2] = (bk_words){instruction->c, 2};
    if (op == BK_OP_FIRE_ACT) operands.written = (bk_words){instruction->a, 2};
    if (op == BK_OP_NATIVE) {
        operands.written = (bk_words){instruction->a, bk_native_words[n][1]};
        operands.read[1] = (bk_words){instruction->b, bk_native_words[n][0]};
    }
    return operands;
}

/** Whether a field (0 for a, 1 for b, 2 for c) is an operand, rather than a number or unused. */
bool bk_names_operand(const bk_instruction *instruction, int field);

/** What a caller knows of how the code will be run. Each flag rules out some ways to go. */
typedef enum bk_flow_assumption {
    BK_FLOW_ANY = 0,
    BK_FLOW_NO_LOOKS = 1,     /* cosmetic code is skipped */
    BK_FLOW_NO_ANSWERS = 2,   /* the host has no `answer` hook */
    BK_FLOW_STAND_INS = 4,    /* stand-ins play the host's part */
    BK_FLOW_NO_STAND_INS = 8, /* they do not */
    BK_FLOW_STRICT = 16       /* a false `assume` stops the fight */
} bk_flow_assumption;

/** Puts in `next` where control may go from the instruction at `pc`, and returns how many places
 * that is. A call counts as going on to the next instruction, and a BRANCH as going both on and to
 * its branch. The way to pending defers is not included: bk_site gives it. */
uint32_t bk_successors_of(const bk_instruction *instruction, uint32_t pc, unsigned assumptions,
                          uint32_t next[2]);

/** Whether control never goes on to the next instruction, however the code is run. */
static inline bool bk_ends_flow(const bk_instruction *instruction) {
    bk_opcode op = BK_OPCODE_OF(instruction);
    if (op == BK_OP_FAULT && instruction->a == BK_FAULT_ASSUMPTION) return false;
    return bk_opcode_is(op, BK_OPCODE_ENDS_FLOW);
}

/** The operand that is `words` further on. */
static inline uint32_t bk_operand_after(uint32_t operand, uint32_t words) {
    return operand + BK_OPERAND(0, words);
}

#endif
