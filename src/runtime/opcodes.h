/* The instruction set: one list, from which come the enum, the verifier's table and the names.
 *
 * An instruction is four words: op | n << 8, a, b, c. Each row gives the roles of a, b and c:
 *
 *   R, W, X   an operand that is read, written, or both     RN, WN  the same, n words long
 *   I         a plain number                                 NO      unused
 *   AHEAD     a later instruction                            PC      any instruction
 *   FN        a FUNCTION instruction                         ID      a symbol
 *   TYPE      an actor type                                  TYPES   first | count << 16
 *   TRACKS    an operand in the frame: n track records       SPECIAL see the row
 *
 * A frame is: the return address (0 at the bottom), the result, the arguments, then the locals.
 * The frames of calls and the tracks of branches lie inside it, at fixed offsets.
 */
#ifndef BK_RUNTIME_OPCODES_H
#define BK_RUNTIME_OPCODES_H

/* clang-format off */
#define BK_OPCODES(OP) \
    /* Heads a function and is never run. a: frame words; b: result words; c: its act's symbol or 0; n: argument words. */ \
    OP(FUNCTION, I, I, I) \
    OP(NOP, NO, NO, NO) \
    OP(MOVE, W, R, NO) \
    OP(COPY, WN, RN, NO) \
    OP(ZERO, WN, NO, NO) \
    /* a = b op c, wrapping. */ \
    OP(ADD, W, R, R) OP(SUB, W, R, R) OP(MUL, W, R, R) OP(DIV, W, R, R) OP(MOD, W, R, R) \
    OP(AND, W, R, R) OP(OR, W, R, R) OP(XOR, W, R, R) OP(SHL, W, R, R) OP(SHR, W, R, R) \
    OP(MIN, W, R, R) OP(MAX, W, R, R) \
    /* Saturating. NUM_SCALE multiplies by an int; ANGLE_MUL by a num, and wraps. */ \
    OP(NUM_ADD, W, R, R) OP(NUM_SUB, W, R, R) OP(NUM_MUL, W, R, R) OP(NUM_DIV, W, R, R) \
    OP(NUM_SCALE, W, R, R) OP(ANGLE_MUL, W, R, R) \
    /* a = native n of the arguments at b; natives.h gives both sizes. */ \
    OP(NATIVE, SPECIAL, SPECIAL, NO) \
    OP(JUMP, NO, NO, AHEAD) \
    OP(JUMP_EQ, R, R, AHEAD) OP(JUMP_NE, R, R, AHEAD) OP(JUMP_LT, R, R, AHEAD) OP(JUMP_LE, R, R, AHEAD) \
    /* The only ways back; each spends budget. FOR adds 1 to a, and goes to c while a < b. */ \
    OP(LOOP, NO, NO, PC) \
    OP(FOR, X, R, PC) \
    /* A range fault unless b <= a <= c. */ \
    OP(CHECK, R, I, I) \
    /* A fault of kind a, with the text b. BK_FAULT_ASSUMPTION passes unless the machine is strict. */ \
    OP(FAULT, I, I, NO) \
    /* Addresses: of the operand b; of word c of the actor b, or of its looks. They never outlive a statement. */ \
    OP(ADDRESS, W, SPECIAL, NO) OP(FIELD, W, R, I) OP(LOOK_FIELD, W, R, I) \
    /* a += b * n, with an index fault unless 0 <= b < c. */ \
    OP(INDEX, X, R, R) \
    /* n words, from or to address + c; LOAD_CONST reads the constants. */ \
    OP(LOAD, WN, R, I) OP(STORE, R, RN, I) OP(LOAD_CONST, WN, R, I) \
    /* a = the handle b if its actor lives and is one of the types c; else 0. */ \
    OP(LIVE, W, R, TYPES) \
    /* a = the first actor of the types c. */ \
    OP(FIRST, W, NO, TYPES) \
    /* a is a handle and a cursor (priority lane, number), zero at first: moves to the next actor. n is 3. */ \
    OP(NEXT, WN, NO, TYPES) \
    OP(COUNT, W, NO, TYPES) \
    /* Calls c with its frame a words into this one. */ \
    OP(CALL, I, NO, FN) \
    OP(RETURN, NO, NO, NO) \
    /* Calls on the actor b, on the stack. a holds n words: the result, then the arguments. \
     * INVOKE calls c; METHOD calls the actor's function for selector c. */ \
    OP(INVOKE, WN, R, FN) OP(METHOD, WN, R, I) \
    /* Delivers the message c, with n words at a, to the actor b. POST does it as the host. */ \
    OP(SEND, RN, R, ID) OP(POST, RN, R, ID) \
    /* a = a new, zeroed actor of type c. n is a bk_spawn_way. */ \
    OP(SPAWN, W, NO, TYPE) \
    /* With n 1, as the host. PAUSE stops the actor a for b turns. */ \
    OP(DESPAWN, R, NO, NO) OP(PAUSE, R, R, NO) \
    /* A bot has set the input c of the actor a. */ \
    OP(INPUT_SET, R, NO, ID) \
    /* a = the fired bullet, or -1. b: kind, x, y, angle, speed (n is BK_SHOT_WORDS). */ \
    OP(FIRE, W, RN, NO) \
    /* FIRE with no result, of the kind n, from its angle, its speed and two words of position. */ \
    OP(SHOOT, R, R, SPECIAL) \
    /* FIRE for a bullet that runs the act c. b also holds its arguments; a + 1 gets its actor. */ \
    OP(FIRE_ACT, SPECIAL, RN, FN) \
    /* Puts the act c, with n words of arguments at a, on this actor's track b: now, or next frame. */ \
    OP(START, RN, I, FN) OP(START_NEXT, RN, I, FN) \
    OP(STOP, NO, I, NO) \
    OP(RUNNING, W, I, NO) \
    /* A waiting track resumes at the instruction after the one that it waits on. */ \
    OP(WAIT, R, NO, NO) \
    OP(WAIT_FOREVER, NO, NO, NO) \
    /* `until`: MARK notes when it began; POLL waits a frame. b: the condition's text. With n 1, a is the frames left. */ \
    OP(MARK, NO, NO, NO) OP(POLL, R, I, NO) \
    /* Waits for the message c for b frames (BK_NEVER: for ever). a gets n words: whether it came, then its fields. */ \
    OP(AWAIT, WN, R, ID) \
    /* Sets up the track at a to run from c, in this frame of locals. */ \
    OP(BRANCH, TRACKS, NO, AHEAD) \
    /* A track that waits for its branches waits on GROUP, and resumes at JOIN, which runs them. */ \
    OP(GROUP, TRACKS, NO, NO) OP(JOIN, TRACKS, NO, NO) OP(CANCEL, TRACKS, NO, NO) \
    /* Ends a branch (with n 1, its whole group), a branch's cleanup or a stretch of looks. */ \
    OP(END, NO, NO, NO) \
    /* Ends a function's cleanup: its caller's comes next. */ \
    OP(UNWIND, NO, NO, NO) \
    /* If anyone watches, runs on to END as looks. Then goes to c. */ \
    OP(LOOKS, NO, NO, AHEAD) \
    /* Goes to c if stand-ins play the host's part. */ \
    OP(STAND_IN, NO, NO, AHEAD) \
    /* Asks the host the extern fn c. a: n words, the result (b words) then the arguments. With no one to ask, skips the next instruction. */ \
    OP(ASK, WN, I, ID) \
    /* a = a draw from 0 to b (unsigned), or a position among the n weights at b, from the stream c. */ \
    OP(RANDOM, W, R, ID) OP(PICK, W, RN, ID) \
    OP(NOW, W, NO, NO) \
    OP(ENTER, NO, NO, ID) \
    OP(EMIT, RN, NO, ID) OP(PRINT, RN, NO, ID) OP(DRAW, RN, NO, ID) \
    OP(FINISH, NO, NO, ID) \
    /* A tool's breakpoint: the machine's `trap` hook gives the instruction to run in its place. */ \
    OP(TRAP, NO, NO, NO)
/* clang-format on */

#define BK_OPCODE_ENUM(name, a, b, c) BK_OP_##name,
typedef enum bk_opcode { BK_OPCODES(BK_OPCODE_ENUM) BK_OPCODE_COUNT } bk_opcode;

/* A full pool faults, or gives 0. As the host, the actor also gets its initial values. */
typedef enum bk_spawn_way { BK_SPAWN_OR_FAULT, BK_SPAWN_OR_NONE, BK_SPAWN_AS_HOST } bk_spawn_way;

enum { BK_SHOT_WORDS = 5 };

typedef enum bk_operand_role {
    BK_ROLE_NO,
    BK_ROLE_R,
    BK_ROLE_W,
    BK_ROLE_X,
    BK_ROLE_RN,
    BK_ROLE_WN,
    BK_ROLE_I,
    BK_ROLE_AHEAD,
    BK_ROLE_PC,
    BK_ROLE_FN,
    BK_ROLE_ID,
    BK_ROLE_TYPE,
    BK_ROLE_TYPES,
    BK_ROLE_TRACKS,
    BK_ROLE_SPECIAL
} bk_operand_role;

/** The roles of a, b and c, by opcode. */
extern const unsigned char bk_operand_roles[BK_OPCODE_COUNT][3];

#endif
