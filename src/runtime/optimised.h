/* Optimised code: a second copy of an image's code, which does the same in fewer steps.
 *
 * The plain code stays in the image as its listing, and a pc always means a place in that: in a
 * track, a return address, a fault or a site. So a world does not show which code ran it, but for
 * words of frames that nothing will read. The image's entries give, for each pc at which a track
 * can start or resume, its place in the optimised code; 0 for any other.
 *
 * An optimised instruction is a plain one, or one of those below. Its jumps go to other optimised
 * instructions, but the c of a CALL or a BRANCH is still a pc.
 */
#ifndef BK_RUNTIME_OPTIMISED_H
#define BK_RUNTIME_OPTIMISED_H

#include "runtime/image.h"

typedef struct bk_optimised {
    bk_instruction fields;
    uint32_t pc; /* of the plain instruction that its fault, its note or its wait belongs to */
} bk_optimised;

/* The rows are as in opcodes.h. A name that ends in _K has a number in place of an operand. */
/* clang-format off */
#define BK_FUSED_OPCODES(OP) \
    /* Spends a unit of the budget: all that is left of a CALL whose function was inlined. */ \
    OP(SPEND, NO, NO, NO, 0) \
    /* Goes to c if the host has no `answer` hook. It stands before an ASK, in place of its skip. */ \
    OP(JUMP_UNANSWERED, NO, NO, AHEAD, PURE) \
    OP(MOVE_K, W, I, NO, PURE) \
    OP(ADD_K, W, R, I, PURE) \
    OP(MUL_K, W, R, I, PURE) \
    /* These two have a c that is positive. */ \
    OP(DIV_K, W, R, I, PURE) \
    OP(MOD_K, W, R, I, PURE) \
    OP(JUMP_EQ_K, R, I, AHEAD, PURE) \
    OP(JUMP_NE_K, R, I, AHEAD, PURE) \
    OP(JUMP_LT_K, R, I, AHEAD, PURE) \
    OP(JUMP_GT_K, R, I, AHEAD, PURE) \
    /* Goes to c if the actor a lives, or if it is gone. */ \
    OP(JUMP_LIVE, R, NO, AHEAD, PURE) \
    OP(JUMP_GONE, R, NO, AHEAD, PURE) \
    /* FIELD and LOAD: copies n words to a from word c of the actor b. */ \
    OP(GET_FIELD, WN, R, I, 0) \
    /* FIRST, FIELD and LOAD: the same from word b of the first actor of the types c. */ \
    OP(GET_FIRST, WN, I, TYPES, 0) \
    /* The same for a type that has room for one actor, whose record starts at b. */ \
    OP(GET_ONLY, WN, R, I, 0) \
    /* INVOKE and METHOD, of functions that run no other code but by CALL, and do not wait. Those need \
     * no activation of their own. */ \
    OP(INVOKE_LEAF, WN, R, FN, CANCELS) \
    OP(METHOD_LEAF, WN, R, I, CANCELS) \
    /* ADDRESS, INDEX and LOAD: a = word c of the n words at b. */ \
    OP(GET_ELEMENT, W, RN, R, 0) \
    /* ADDRESS, INDEX and STORE: word c of the n words at a = b. */ \
    OP(SET_ELEMENT, WN, R, R, 0) \
    /* NEXT, where b has a bit for each lane that the types are in. */ \
    OP(NEXT_IN_LANES, WN, I, TYPES, PURE) \
    /* Does what passes it can of the loop over bullets whose n = 3 words are at a, with the batch \
     * program b. */ \
    OP(BATCH, WN, I, NO, 0)
/* clang-format on */

enum {
    BK_LAST_PLAIN_OPCODE = BK_OPCODE_COUNT - 1,
    BK_FUSED_OPCODES(BK_OPCODE_ENUM) BK_OPTIMISED_OPCODE_COUNT
};

#endif
