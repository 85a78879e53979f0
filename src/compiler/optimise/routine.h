/* A function's code while it is being optimised, and the passes over it. */
#ifndef BK_COMPILER_OPTIMISE_ROUTINE_H
#define BK_COMPILER_OPTIMISE_ROUTINE_H

#include "bytecode/flow.h"
#include "compiler/image_parts.h"
#include "compiler/program.h"
#include "runtime/optimised.h"

/* A set of a frame's words. Only its first words are followed: any other may always be read. */
enum { BK_FOLLOWED_WORDS = 256 };
typedef struct bk_word_set {
    uint64_t bits[BK_FOLLOWED_WORDS / 64];
} bk_word_set;

/* One instruction of a routine. If it jumps, its c is the index of a move. */
typedef struct bk_routine_move {
    bk_instruction in;
    uint32_t pc;
    uint32_t frame; /* how far into the routine's frame that of its own function starts */
    uint32_t batch; /* 1 + the place of the batch program for the loop that starts here, or 0 */
    bool enters;    /* a NOP that stays, as the place where the runtime may enter at `pc` */
    bool becomes;   /* a LOOP into another function, whose c is still a pc */
    bool joined;    /* something jumps here */
    bool looped;    /* something jumps back here */
} bk_routine_move;

/* What is known of a function of the plain code. */
typedef struct bk_function_facts {
    const bk_function *function;
    uint32_t inlined_size; /* its length with its own calls inlined; 0 until it is worked out */
    bool is_leaf;          /* it has no barrier but calls of other leaves */
    bool inlines;          /* a call of it is replaced by its code */
} bk_function_facts;

typedef struct bk_optimiser {
    bk_sources *memory; /* is freed when the work is done */
    const bk_program *program;
    const bk_image *image;
    const bk_instruction *code;
    const bk_site *sites;
    const int32_t *constants;
    uint32_t code_count;
    bool strips;
    bk_function_facts *functions; /* by the pc of the head */
    bk_word_set *in_scope;        /* by pc: the words of the locals that a tool may show there */

    /* The routine. Each array has room for `capacity`, and the passes share the spare ones. */
    uint32_t head, end; /* the pcs of its function */
    bk_routine_move *moves, *spare_moves;
    uint32_t count, capacity;
    uint32_t *spare_numbers;
    bk_word_set *live_before, *live_after, *reads, *writes;
    struct bk_known_copies *known;

    /* The result. */
    bk_optimised *optimised;
    uint32_t optimised_count;
    uint32_t *entries;
    bk_instruction *batches;
    uint32_t batch_count;
    bk_lane_type *lanes; /* the image's, with room for dozers where there is a quiet batch */
    uint32_t dozer_words;
    bool *kept; /* by pc: the heads of the functions that have optimised code */
} bk_optimiser;

/** A move's opcode, which may be a fused one. */
static inline uint32_t bk_op_of(const bk_routine_move *move) {
    return move->in.op & 0xFFU;
}

/** Whether the move's c is the index of another move. */
static inline bool bk_has_target(const bk_routine_move *move) {
    bk_operand_role role = (bk_operand_role)bk_operand_roles[bk_op_of(move)][2];
    return (role == BK_ROLE_AHEAD || role == BK_ROLE_PC) && !move->becomes;
}

static inline bool bk_is_in(uint32_t operand, bk_space space) {
    return BK_SPACE_OF(operand) == space;
}

/** Whether two runs of words share any. */
static inline bool bk_overlap(bk_words a, bk_words b) {
    return a.count && b.count && a.operand < b.operand + BK_OPERAND(0, b.count) &&
           b.operand < a.operand + BK_OPERAND(0, a.count);
}

/** Gives an operand's value, if it is a constant. */
static inline bool bk_constant_at(const bk_optimiser *o, uint32_t operand, int32_t *value) {
    if (bk_is_in(operand, BK_SPACE_CONST)) *value = o->constants[BK_OFFSET_OF(operand)];
    return bk_is_in(operand, BK_SPACE_CONST);
}

/** Makes a move do nothing. It keeps its place, so no index changes. */
static inline void bk_drop_move(bk_routine_move *move) {
    move->in = (bk_instruction){BK_OP_NOP, 0, 0, 0};
}

/* ---- translate.c ---- */

/** Whether other code may run, or a tool may look, during an instruction. */
bool bk_is_barrier(const bk_instruction *in);

/** Whether an instruction is known to touch nothing but its operands, other than by reading. */
bool bk_is_contained(const bk_instruction *in);

/** The pc after the last instruction of the function at `head`. */
uint32_t bk_end_of_function(const bk_optimiser *o, uint32_t head);

/** The most moves that bk_translate makes of the function at `head`. */
uint32_t bk_translated_size(bk_optimiser *o, uint32_t head);

/** Makes the routine of the function at `head`. */
void bk_translate(bk_optimiser *o, uint32_t head);

/** Removes NOPs, needless jumps and what cannot be reached, and sets `joined` and `looped`. Each
 * other pass needs a tidy routine. */
void bk_tidy(bk_optimiser *o);

/* ---- propagate.c ---- */

/** Reads each copied value from where it came from, and sends each jump straight to where it leads.
 */
void bk_propagate(bk_optimiser *o);

/** Room for what bk_propagate knows at each of that many moves. */
struct bk_known_copies *bk_allocate_known(bk_optimiser *o, uint32_t moves);

/* ---- liveness.c ---- */

/** Adds those of the words that are in the frame to a set. */
void bk_add_words(bk_word_set *set, bk_words words);

/** Works out `live_before` and `live_after` for each move. */
void bk_find_live_words(bk_optimiser *o);

/** Whether nothing reads these words after a move. */
bool bk_is_dead_after(const bk_optimiser *o, uint32_t index, bk_words words);

/** The same, from before the move. */
bool bk_is_dead_before(const bk_optimiser *o, uint32_t index, bk_words words);

/** Drops moves whose results are not read, and has a result written where it is next copied to.
 * Returns whether it dropped any; if not, it leaves what bk_find_live_words would. */
bool bk_drop_dead_writes(bk_optimiser *o);

/* ---- fuse.c ---- */

/** It needs bk_find_live_words. Only that and bk_plan_batches understand what it makes. */
void bk_fuse(bk_optimiser *o);

/* ---- batches.c ---- */

/** Adds a batch program for each loop and each resume of the routine that can have one. */
void bk_plan_batches(bk_optimiser *o);

/* ---- optimise.c ---- */

/** Optimises the function at `head` and all that it calls or starts, unless that is done. */
void bk_keep_function(bk_optimiser *o, uint32_t head);

/** Completes the optimised code, once every function has been kept. */
void bk_close_code(bk_optimiser *o);

/** Gives `work` an optimiser, and returns what it makes: NULL if memory ran out. */
const bk_image *bk_with_optimiser(bk_program *program, bool strips,
                                  const bk_image *(*work)(bk_optimiser *o, bk_program *program));

#endif
