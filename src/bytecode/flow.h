/* src/bytecode answers questions about compiled code without running it, for the compiler, the
 * checker and the listing. Read runtime/opcodes.h first, for the instructions themselves. This file
 * says what one reads, what it writes and where control goes next; disassemble.h puts it in words.
 */
#ifndef BK_BYTECODE_FLOW_H
#define BK_BYTECODE_FLOW_H

#include "runtime/image.h"

/** Whether an opcode has any of these bk_opcode_flags. */
bool bk_opcode_is(bk_opcode op, unsigned flags);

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
bk_operands bk_operands_of(const bk_instruction *instruction);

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
bool bk_ends_flow(const bk_instruction *instruction);

#endif
