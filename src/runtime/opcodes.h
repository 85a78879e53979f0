/* The instruction set: one list, from which come the enum, the VM's dispatch, the verifier's table,
 * the flags and the names.
 *
 * An instruction is four words: op | n << 8, a, b, c. A row is OP(name, a, b, c, flags). The flags
 * are those of bk_opcode_flag, below. The other three give each field's role:
 *
 *   R, W, X   an operand that is read, written, or both     RN, WN  the same, n words long
 *   I         a plain number                                 NO      unused
 *   AHEAD     a later instruction                            PC      any instruction
 *   FN        a FUNCTION instruction                         ID      a symbol
 *   TYPE      an actor type                                  TYPES   first | count << 16
 *   TRACKS    an operand in the frame: n track records       SPECIAL see the row
 *
 * An operand names a word by its space (frame, actor, globals, constants) and offset: see image.h.
 * A function's frame is: the return address (0 at the bottom), the result, the arguments, then the
 * locals. The frames of calls and the tracks of branches lie inside it, at fixed offsets.
 *
 * No code may depend on the order of the rows: ask for a flag instead. Images do store a row's
 * position, so add new rows at the end, or else raise BK_IMAGE_VERSION.
 */
#ifndef BK_RUNTIME_OPCODES_H
#define BK_RUNTIME_OPCODES_H

/* clang-format off */
#define BK_OPCODES(OP) \
    /* Heads a function, and is never run. a: words of its frame; b: words of its result; c: \
     * its act's symbol, or 0; n: words of its arguments. */ \
    OP(FUNCTION, I, I, I, 0) \
    /* Does nothing. */ \
    OP(NOP, NO, NO, NO, PURE) \
    /* a = b. */ \
    OP(MOVE, W, R, NO, PURE) \
    /* Copies n words from b to a. */ \
    OP(COPY, WN, RN, NO, PURE) \
    /* Sets n words at a to 0. */ \
    OP(ZERO, WN, NO, NO, PURE) \
    /* a = b + c, wrapping round on overflow. */ \
    OP(ADD, W, R, R, PURE | ARITHMETIC) \
    /* a = b - c, wrapping. */ \
    OP(SUB, W, R, R, PURE | ARITHMETIC) \
    /* a = b * c, wrapping. */ \
    OP(MUL, W, R, R, PURE | ARITHMETIC) \
    /* a = b / c, rounded towards 0. Faults if c is 0. */ \
    OP(DIV, W, R, R, PURE | ARITHMETIC) \
    /* a = the remainder of b / c, with the sign of b. Faults if c is 0. */ \
    OP(MOD, W, R, R, PURE | ARITHMETIC) \
    /* a = b & c. */ \
    OP(AND, W, R, R, PURE | ARITHMETIC) \
    /* a = b | c. */ \
    OP(OR, W, R, R, PURE | ARITHMETIC) \
    /* a = b ^ c. */ \
    OP(XOR, W, R, R, PURE | ARITHMETIC) \
    /* a = b << c, or 0 if c is outside 0..31. */ \
    OP(SHL, W, R, R, PURE | ARITHMETIC) \
    /* a = b >> c, keeping the sign. A c outside 0..31 counts as 31. */ \
    OP(SHR, W, R, R, PURE | ARITHMETIC) \
    /* a = the lesser of b and c. */ \
    OP(MIN, W, R, R, PURE | ARITHMETIC) \
    /* a = the greater of b and c. */ \
    OP(MAX, W, R, R, PURE | ARITHMETIC) \
    /* a = b + c, for nums (16.16 fixed point). These saturate: they stop at a num's limits. */ \
    OP(NUM_ADD, W, R, R, PURE | ARITHMETIC) \
    /* a = b - c, for nums. */ \
    OP(NUM_SUB, W, R, R, PURE | ARITHMETIC) \
    /* a = b * c, for nums. */ \
    OP(NUM_MUL, W, R, R, PURE | ARITHMETIC) \
    /* a = b / c, for nums. Faults if c is 0. */ \
    OP(NUM_DIV, W, R, R, PURE | ARITHMETIC) \
    /* a = the num b times the int c, saturating. */ \
    OP(NUM_SCALE, W, R, R, PURE | ARITHMETIC) \
    /* a = the angle b times the num c, wrapping round the circle. */ \
    OP(ANGLE_MUL, W, R, R, PURE | ARITHMETIC) \
    /* a = the built-in function n of the arguments at b. natives.h gives the sizes of both. */ \
    OP(NATIVE, SPECIAL, SPECIAL, NO, PURE) \
    /* Goes to c. */ \
    OP(JUMP, NO, NO, AHEAD, PURE | ENDS_FLOW) \
    /* Goes to c if a == b. */ \
    OP(JUMP_EQ, R, R, AHEAD, PURE | TEST) \
    /* Goes to c if a != b. */ \
    OP(JUMP_NE, R, R, AHEAD, PURE | TEST) \
    /* Goes to c if a < b. */ \
    OP(JUMP_LT, R, R, AHEAD, PURE | TEST) \
    /* Goes to c if a <= b. */ \
    OP(JUMP_LE, R, R, AHEAD, PURE | TEST) \
    /* Goes to c, which for a `become` is in another act. Only LOOP and FOR can go backwards, \
     * and each spends a unit of the frame's budget, so that no script can hang the game. */ \
    OP(LOOP, NO, NO, PC, ENDS_FLOW) \
    /* Ends a pass of a counted loop: adds 1 to a, and goes to c if a < b. */ \
    OP(FOR, X, R, PC, 0) \
    /* A range fault unless b <= a <= c. */ \
    OP(CHECK, R, I, I, 0) \
    /* Raises the bk_fault_kind a, with the text b. BK_FAULT_ASSUMPTION (a false `assume`) is \
     * the exception: it does nothing unless the checker is running the code. */ \
    OP(FAULT, I, I, NO, ENDS_FLOW) \
    /* a = the heap address of the operand b. No address outlives its statement. */ \
    OP(ADDRESS, W, SPECIAL, NO, PURE) \
    /* a = the address of word c of the actor whose handle is b. Faults if that actor is gone. */ \
    OP(FIELD, W, R, I, 0) \
    /* As FIELD, among the actor's cosmetic variables. */ \
    OP(LOOK_FIELD, W, R, I, 0) \
    /* Moves the address a on to element b of an array of c elements, each of n words. Faults \
     * unless 0 <= b < c. */ \
    OP(INDEX, X, R, R, 0) \
    /* Copies n words to a from the address b + c. */ \
    OP(LOAD, WN, R, I, PURE) \
    /* Copies n words from b to the address a + c. */ \
    OP(STORE, R, RN, I, 0) \
    /* Copies n words to a from offset b + c of the constants. */ \
    OP(LOAD_CONST, WN, R, I, PURE) \
    /* a = the handle b if its actor lives and is one of the types c; else 0. */ \
    OP(LIVE, W, R, TYPES, PURE) \
    /* a = the handle of the first actor of the types c, or 0. */ \
    OP(FIRST, W, NO, TYPES, PURE) \
    /* Steps a loop over the actors of the types c. a is n = 3 words, zero at first: the \
     * handle, which is 0 after the last actor, and a bk_actor_cursor. */ \
    OP(NEXT, WN, NO, TYPES, PURE) \
    /* a = how many actors of the types c there are. */ \
    OP(COUNT, W, NO, TYPES, PURE) \
    /* Calls the function c, whose frame starts a words into this one. */ \
    OP(CALL, I, NO, FN, CANCELS) \
    /* Goes back to the caller. With no caller, the track or the call on the stack ends. */ \
    OP(RETURN, NO, NO, NO, ENDS_FLOW | CANCELS) \
    /* Calls the function c as the actor b, on the stack. a is n words: the result, then the \
     * arguments. */ \
    OP(INVOKE, WN, R, FN, CANCELS | REACHES_OUT) \
    /* As INVOKE, but calls the function that the actor's own type has for the selector c. */ \
    OP(METHOD, WN, R, I, CANCELS | REACHES_OUT) \
    /* Delivers the message c to the actor b, with n words of fields at a. */ \
    OP(SEND, RN, R, ID, CANCELS | REACHES_OUT) \
    /* As SEND, from a bot or a stand-in: it counts as the host's doing. */ \
    OP(POST, RN, R, ID, CANCELS | REACHES_OUT) \
    /* a = the handle of a new actor of type c. n is a bk_spawn_way. */ \
    OP(SPAWN, W, NO, TYPE, CANCELS | REACHES_OUT) \
    /* Removes the actor a, after running its defers. With n = 1, as the host. */ \
    OP(DESPAWN, R, NO, NO, CANCELS | REACHES_OUT) \
    /* Makes the actor a sit out b turns. With n = 1, as the host. */ \
    OP(PAUSE, R, R, NO, CANCELS) \
    /* Tells the `observe` hook that a bot has just set the input c of the actor a. */ \
    OP(INPUT_SET, R, NO, ID, PURE | CANCELS) \
    /* Fires a bullet: a = it, or -1. b is n = BK_SHOT_WORDS words: kind, x, y, angle, speed. */ \
    OP(FIRE, W, RN, NO, CANCELS) \
    /* A faster FIRE with no result. n: kind; a: angle; b: speed; c: two words of position. */ \
    OP(SHOOT, R, R, SPECIAL, CANCELS) \
    /* As FIRE, for a bullet that runs the act c. The act's arguments follow the shot at b, and \
     * the word after a gets the actor that runs it. */ \
    OP(FIRE_ACT, SPECIAL, RN, FN, CANCELS) \
    /* Replaces what this actor's track b runs with the act c, due in this frame. a is n words \
     * of arguments. */ \
    OP(START, RN, I, FN, CANCELS | REACHES_OUT) \
    /* As START, due in the next frame. */ \
    OP(START_NEXT, RN, I, FN, CANCELS | REACHES_OUT) \
    /* Cancels this actor's track b. */ \
    OP(STOP, NO, I, NO, CANCELS | REACHES_OUT) \
    /* a = whether this actor's track b is running an act. */ \
    OP(RUNNING, W, I, NO, PURE | CANCELS) \
    /* Sleeps for a frames, if a > 0. After any wait, a track resumes at the next instruction. */ \
    OP(WAIT, R, NO, NO, WAITS | CANCELS) \
    /* Sleeps until the track is cancelled. */ \
    OP(WAIT_FOREVER, NO, NO, NO, WAITS | ENDS_FLOW | CANCELS) \
    /* Notes the frame on which an `until` began, for the watchdog. */ \
    OP(MARK, NO, NO, NO, PURE | SETS_UP_WAIT | CANCELS) \
    /* Sleeps for one frame, after an `until` found its condition false. b is the condition's \
     * text. With n = 1 it has a time limit, and a is the frames left. */ \
    OP(POLL, R, I, NO, WAITS | CANCELS) \
    /* Sleeps until the message c comes, for at most b frames (BK_NEVER: no limit). a gets n \
     * words: whether it came, then its fields. */ \
    OP(AWAIT, WN, R, ID, WAITS | CANCELS) \
    /* Sets up the track at a to run from c, as one branch of a `race`, `all` or `with`. A \
     * branch shares this frame of locals. */ \
    OP(BRANCH, TRACKS, NO, AHEAD, SETS_UP_WAIT | CANCELS) \
    /* Does nothing when run. It stands before JOIN as the instruction that the track sleeps \
     * at, and tells whoever walks the tracks that its n branches are at a. */ \
    OP(GROUP, TRACKS, NO, NO, WAITS | CANCELS) \
    /* Runs those of the n branches at a that are due. Until they are over, the track sleeps, \
     * and resumes here. */ \
    OP(JOIN, TRACKS, NO, NO, WAITS | CANCELS) \
    /* Cancels the n branches at a. */ \
    OP(CANCEL, TRACKS, NO, NO, CANCELS) \
    /* Ends a branch (with n = 1, its whole group), a branch's defers, or a LOOKS block. */ \
    OP(END, NO, NO, NO, ENDS_FLOW | CANCELS) \
    /* Ends the defers of a cancelled function. Those of its caller run next. */ \
    OP(UNWIND, NO, NO, NO, ENDS_FLOW | CANCELS) \
    /* If the world has looks, runs the cosmetic code from here to its END. Then goes to c. */ \
    OP(LOOKS, NO, NO, AHEAD, PURE | CANCELS) \
    /* Goes to c if stand-ins play the host's part. */ \
    OP(STAND_IN, NO, NO, AHEAD, PURE | CANCELS) \
    /* Calls the host's extern fn c. a is n words: the result (b words), then the arguments. \
     * With no `answer` hook it skips the next instruction instead. */ \
    OP(ASK, WN, I, ID, CANCELS) \
    /* a = a random number from 0 to b (unsigned), from the stream c. */ \
    OP(RANDOM, W, R, ID, PURE | CANCELS) \
    /* a = a random position among the n weights at b, or -1 if none is positive, from the \
     * stream c. */ \
    OP(PICK, W, RN, ID, PURE | CANCELS) \
    /* a = the number of the current frame. */ \
    OP(NOW, W, NO, NO, PURE | CANCELS) \
    /* Tells the `observe` hook that the act c has begun. */ \
    OP(ENTER, NO, NO, ID, PURE | CANCELS) \
    /* Queues the event c for the host, with n words of fields at a. That of an extern act also \
     * uses the word after them: see bk_event_role. */ \
    OP(EMIT, RN, NO, ID, CANCELS) \
    /* Gives the `observe` hook the `print` statement c, with n words of values at a. */ \
    OP(PRINT, RN, NO, ID, PURE | CANCELS) \
    /* Gives the host the drawing command c, with n words of fields at a. */ \
    OP(DRAW, RN, NO, ID, CANCELS) \
    /* Ends the fight with the ending c. */ \
    OP(FINISH, NO, NO, ID, ENDS_FLOW | CANCELS) \
    /* A tool's breakpoint, never in an image: the machine's `trap` hook gives the instruction \
     * to run in its place. */ \
    OP(TRAP, NO, NO, NO, CANCELS) \
    /* a = the word of a timer that has b frames left: see timers.h. */ \
    OP(TIMER_START, W, R, NO, PURE) \
    /* a = the frames left to the timer whose word is b. */ \
    OP(TIMER_LEFT, W, R, NO, PURE) \
    /* Stands just after an AWAIT, and goes to c. The code between is the condition of the \
     * `await`: it only reads, and is run in the sleeping track's frame as each message comes. */ \
    OP(FILTER, NO, NO, AHEAD, CANCELS) \
    /* Ends that code. With n = 1, the track takes the message. */ \
    OP(FILTERED, NO, NO, NO, ENDS_FLOW | CANCELS)
/* clang-format on */

#define BK_OPCODE_ENUM(name, a, b, c, flags) BK_OP_##name,
typedef enum bk_opcode { BK_OPCODES(BK_OPCODE_ENUM) BK_OPCODE_COUNT } bk_opcode;

/* What the compiler and the checker need to know of an opcode. The list leaves out the prefix. Ask
 * with bk_opcode_is, in bytecode/flow.h: the runtime itself carries no table of these. */
typedef enum bk_opcode_flag {
    /* The rules are changed only by its result, or by where it jumps, so the checker drops it when
     * nothing needs those. It is not free to move: it may read state, advance a random stream or
     * tell a hook. A division may also fault, and a NATIVE may fault or change bullets. */
    BK_OPCODE_PURE = 1,
    /* a = b op c, as bk_calculate works it out. */
    BK_OPCODE_ARITHMETIC = 2,
    /* Compares a with b, and goes either to c or on. */
    BK_OPCODE_TEST = 4,
    /* The track may sleep here. */
    BK_OPCODE_WAITS = 8,
    /* Does not sleep, but is the first step of a statement that may. */
    BK_OPCODE_SETS_UP_WAIT = 16,
    /* Never goes on to the next instruction (but see FAULT). */
    BK_OPCODE_ENDS_FLOW = 32,
    /* The checker allows for the track being cancelled here, and so keeps what its pending defers
     * read. Whatever may sleep or run other code must have it; on others it is merely cautious. */
    BK_OPCODE_CANCELS = 64,
    /* Calls, messages, spawns or despawns an actor, or starts or stops a named track. */
    BK_OPCODE_REACHES_OUT = 128
} bk_opcode_flag;

/* What SPAWN does if the pool is full: fault, or give 0. Those two leave the actor's variables
 * zeroed, for the code that follows to set; AS_HOST gives it its initial values too. */
typedef enum bk_spawn_way { BK_SPAWN_OR_FAULT, BK_SPAWN_OR_NONE, BK_SPAWN_AS_HOST } bk_spawn_way;

enum { BK_SHOT_WORDS = 5 };

/* The b of a FAULT whose kind is BK_FAULT_GONE, when what is gone is a bullet. */
enum { BK_GONE_BULLET = 1 };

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

/** The roles of a, b and c, by opcode. The opcodes of optimised.h follow the others. */
extern const unsigned char bk_operand_roles[][3];

#endif
