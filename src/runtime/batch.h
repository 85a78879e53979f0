/* Batches: one stretch of code, run for many bullets or actors at once.
 *
 * The optimiser turns the body of a `for` over bullets, or an act's way from one wait to the next,
 * into a batch program. Each of up to BK_BATCH_WIDTH members has a value in every register, and
 * each step of the program is a loop over the members that have come to it.
 *
 * A run changes nothing. A member that comes to something that the program cannot do in any order,
 * such as a shot or a fault, drops out, and so do all those after it. The effects of the others are
 * then committed, and the ordinary code takes the one that dropped out. So a batch gives just what
 * running its members in turn would.
 *
 * A program is a tree: a step only jumps ahead, and no two ways meet again. Its steps are in the
 * image's batches as bk_instructions. They are checked as they run, once for the whole batch.
 */
#ifndef BK_RUNTIME_BATCH_H
#define BK_RUNTIME_BATCH_H

#include "runtime/actors.h"

enum {
    BK_BATCH_WIDTH = 64,
    BK_BATCH_REGISTERS = 32,
    BK_BATCH_STEPS = 96,
    BK_BATCH_SPENDS = 32,
    BK_SMALLEST_BATCH = 8 /* fewer members are quicker one by one */
};

/* a, b and c are registers, unless it says otherwise. */
typedef enum bk_batch_op {
    BK_BATCH_HEAD, /* a: the pc that an act's program resumes at, else 0; b: how many steps follow;
                      c: whether it is quiet, which is to have no effect but to poll again */
    BK_BATCH_NUMBER,     /* a = the number b, for every member. So too the next three */
    BK_BATCH_SHARED,     /* a = the operand b */
    BK_BATCH_NOW,        /* a = the frame */
    BK_BATCH_COUNT,      /* a = how many actors of the types c there are */
    BK_BATCH_OWN,        /* a = the operand b, of the member's own actor or frame */
    BK_BATCH_FIRST,      /* a = word b (a number) of the first actor of the types c */
    BK_BATCH_FIELD,      /* a = word c (a number) of the actor b */
    BK_BATCH_LIVES,      /* a = whether the actor b lives; c is BK_ACTOR_HANDLE */
    BK_BATCH_ELEMENT,    /* a = the word that is b after the operand c: a global or a constant */
    BK_BATCH_BULLET,     /* a = the value b (see extras.h) of the member's bullet */
    BK_BATCH_ARITHMETIC, /* a = b op c, where n is the opcode */
    BK_BATCH_DIVIDE,     /* a = b / c, or with n = 1 the remainder, where c is a positive number */
    BK_BATCH_NATIVE,   /* the maths native n. Each byte of a is a result, and of b and c an argument
                        */
    BK_BATCH_TEST,     /* members for which the test n of a and b holds go to step c */
    BK_BATCH_SPEND,    /* each member spends a unit of the budget */
    BK_BATCH_DROP_OUT, /* the ordinary code must go on for a member that comes here */
    BK_BATCH_DONE,     /* the end of a pass of the loop */
    /* These are effects. */
    BK_BATCH_SLEEP, /* for a frames, or with n = 1 as a POLL does, to resume at the pc b */
    BK_BATCH_MARK,  /* as the instruction MARK */
    BK_BATCH_KEEP,  /* the member's own operand a = b */
    BK_BATCH_FOLD,  /* the shared operand a = a op b, where n is the opcode; MOVE just assigns */
    BK_BATCH_CHANGE /* the bullet native n, on the value a, with the arguments b and c */
} bk_batch_op;

/** The bk_batch_op of a step. Its n is BK_N_OF, as for an instruction. */
#define BK_BATCH_OP_OF(step) ((step)->op & 0xFFU)

/** One bit for each member, the first lowest. */
typedef uint64_t bk_members;

typedef struct bk_batch {
    bk_machine *m;
    uint32_t count;             /* of the members that have not dropped out */
    uint32_t type;              /* of the actors that are running the code */
    uint32_t self, frame;       /* for a loop, those of the code that it is in */
    int32_t track_at, frame_at; /* for actors, where in each one's record these are */
    bk_pool pool;               /* `words` is NULL if the members have no bullets */
    uint32_t actors[BK_BATCH_WIDTH], rows[BK_BATCH_WIDTH];
    int32_t wakes[BK_BATCH_WIDTH];        /* set by a SLEEP's effect */
    bk_members spenders[BK_BATCH_SPENDS]; /* each of these spends a unit of the budget */
    uint32_t spend_count;
    bk_members reached[BK_BATCH_STEPS + 1]; /* by step */
    int32_t registers[BK_BATCH_REGISTERS][BK_BATCH_WIDTH];
} bk_batch;

BK_ALWAYS_INLINE uint32_t bk_lowest_member(bk_members members) {
#if defined(__GNUC__) && UINTPTR_MAX > UINT32_MAX
    return (uint32_t)__builtin_ctzll(members);
#else
    return (uint32_t)members ? bk_lowest_bit((uint32_t)members)
                             : 32 + bk_lowest_bit((uint32_t)(members >> 32));
#endif
}

BK_ALWAYS_INLINE bk_members bk_first_members(uint32_t count) {
    return count < BK_BATCH_WIDTH ? ((bk_members)1 << count) - 1 : ~(bk_members)0;
}

/* No pass of the next loop depends on another through memory. GCC would unroll it first, and then
 * fail to vectorise it. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 8
#define BK_VECTORISE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#else
#define BK_VECTORISE
#endif

/* Runs a statement for each member `i` of a set, in order. Eight in a row make a loop that the
 * compiler can vectorise. */
#define BK_FOR_MEMBERS(members, statement) BK_FOR_EIGHTS(BK_VECTORISE, members, statement)

/* The same, for a statement that goes through members' records, which vectors cannot. */
#define BK_FOR_RECORDS(members, statement) BK_FOR_EIGHTS(, members, statement)

// NOLINTBEGIN(bugprone-macro-parentheses): a hint is a pragma, or nothing
#define BK_FOR_EIGHTS(hint, members, statement)                                                    \
    do {                                                                                           \
        size_t eight_ = 0;                                                                         \
        for (bk_members left_ = (members); left_; left_ >>= 8, eight_ += 8) {                      \
            uint32_t bits_ = left_ & 0xFFU;                                                        \
            if (bits_ == 0xFFU) {                                                                  \
                hint for (size_t k_ = 0; k_ < 8; k_++) {                                           \
                    const size_t i = eight_ + k_;                                                  \
                    statement;                                                                     \
                }                                                                                  \
                continue;                                                                          \
            }                                                                                      \
            for (; bits_; bits_ &= bits_ - 1) {                                                    \
                const size_t i = eight_ + bk_lowest_member(bits_);                                 \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

/** The program whose head is at a place in the batches; NULL if there is none there. */
const bk_instruction *bk_batch_program_at(const bk_machine *m, uint32_t place);

/** Runs a program for some members, adding to the `spenders`. It may lower the `count`. */
void bk_run_batch(bk_batch *batch, const bk_instruction *program, bk_members members);

/** Spends what the members have run up. If the budget is short, they all drop out instead. */
void bk_pay_for_batch(bk_batch *batch);

/** Makes the effects of the last run happen, for the members that are left. */
void bk_commit_batch(bk_batch *batch, const bk_instruction *program);

/** Notes that of a batch's members, so many were committed. */
void bk_adjust_pace(bk_batch_pace *pace, uint32_t tried, uint32_t kept);

/** Does as many passes as it can of a loop over bullets. `loop` is next_bullet's words. */
BK_FOR_NATIVE void bk_batch_loop(bk_machine *m, int32_t *loop, uint32_t program, uint32_t frame);

/** Gives their turns to as many as it can of a lane's due actors, from the cursor on, and moves the
 * cursor past them. Returns whether it did, and stopped at one that needs an ordinary turn. */
bool bk_batch_turns(bk_machine *m, const bk_lane *lane, uint32_t realm, bk_batch_pace *pace);

#endif
