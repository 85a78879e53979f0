/* What the checker knows of each instruction before it runs any: the function that it is in, the
 * words that it may read and write, and where control may go next. */
#ifndef BK_CHECK_MODEL_CODE_FACTS_H
#define BK_CHECK_MODEL_CODE_FACTS_H

#include "bytecode/flow.h"
#include "check/support/region.h"
#include "compiler/program.h"

#include <assert.h>

/** A run of actor types. A type and those that extend it always make one such run. */
typedef struct bk_kinds {
    uint32_t first, count;
} bk_kinds;

/** Where a LOAD or STORE may go: `places` runs of n words, `stride` apart. */
typedef struct bk_word_access {
    bk_space space; /* SELF also for another actor's variable */
    uint32_t offset, stride, places;
    bk_kinds kinds;      /* the types that the actor may be of */
    bool through_handle; /* else an actor's variable is the running actor's own */
} bk_word_access;

/** A program, with its image's tables at hand. An array "by pc" has an entry per instruction. */
typedef struct bk_code_facts {
    const bk_program *program;
    const bk_image *image;
    const bk_instruction *at; /* by pc */
    const bk_site *sites;
    const int32_t *constants;
    const bk_symbol *symbols;
    const bk_actor_type *types;
    const bk_track_slot *tracks;
    const bk_lane_type *lanes;
    const uint32_t *methods;
    uint32_t count, symbol_count, type_count, lane_count;
    uint32_t *function_of;    /* by pc: indexes the program's functions */
    bk_operands *operands;    /* by pc */
    bk_word_access *accesses; /* by pc */
    bool *exits;              /* by pc: running it may mean that a must_end block has been left */
    /* By pc: a STAND_IN or an ASK whose extern is hosted, which means that the host does its work,
     * with no stand-in to say how. */
    bool *hosted;
    bool *stand_in_sends; /* by pc: a SEND that stands for a post by the host */
    /* By pc: the premise that it begins, or whose being false leads to it; or NULL. */
    const bk_span **premises;
    bool has_premise, has_filter, has_must_end, has_assume;
    bk_id won, lost;  /* the endings of those names, or BK_NO_ID */
    bk_id ending;     /* any ending at all, or BK_NO_ID */
    bool keeps_calls; /* a slice must keep every call, to spend the budget as the script does */
    /* Of the bullets that are in flight at the start, whose `fire` may never run again: some run an
     * act; some may follow an actor, as their parent or their target. */
    bool bullets_run_acts, bullets_follow;
    bool stand_ins; /* stand-ins play the extern acts; if not, the host ends each itself */
} bk_code_facts;

/** Gathers the facts of a program that compiled. They live as long as the region. */
bk_code_facts *bk_read_code(bk_region *region, const bk_program *program, bool stand_ins);

/** All the words that an instruction may write, through an address too. */
bk_words bk_written_at(const bk_code_facts *code, uint32_t pc);

/** All the words that a LOAD or a STORE may reach. */
bk_words bk_loaded_at(const bk_code_facts *code, uint32_t pc);

/** bk_successors_of, as the checker runs code: with no looks, with stand-ins for the externs that
 * are not hosted, and with a stop at a false `assume`. */
uint32_t bk_successors(const bk_code_facts *code, uint32_t pc, uint32_t next[2]);

/** Whether the extern that is declared at a place is hosted: it has no stand-in, or it plays a
 * scene, or it is an act and stand-ins are off. */
bool bk_is_hosted(const bk_code_facts *code, bk_position declared);

/** The actor types that may run an instruction. */
bk_kinds bk_kinds_at(const bk_code_facts *code, uint32_t pc);

/** A type and all those that extend it. */
static inline bk_kinds bk_family(const bk_code_facts *code, uint32_t type) {
    return (bk_kinds){type, code->types[type].family};
}

/** Unpacks a field whose role is TYPES. */
static inline bk_kinds bk_kinds_of_operand(uint32_t types) {
    return (bk_kinds){types & 0xFFFF, types >> 16};
}

static inline bool bk_is_kind(bk_kinds kinds, uint32_t type) {
    return type - kinds.first < kinds.count;
}

/** Whether some type is in both. */
static inline bool bk_kinds_overlap(bk_kinds a, bk_kinds b) {
    return bk_is_kind(a, b.first) || bk_is_kind(b, a.first);
}

/** Whether a variable is one that each actor of a type has. */
static inline bool bk_is_field_of(const bk_code_facts *code, const bk_variable *variable,
                                  uint32_t type) {
    return BK_SPACE_OF(variable->operand) == BK_SPACE_SELF && variable->owner >= 0 &&
           bk_is_kind(bk_family(code, (uint32_t)variable->owner), type);
}

/** False if a word of an operand is a constant other than 0. */
static inline bool bk_may_be_zero(const bk_code_facts *code, uint32_t operand, uint32_t word) {
    return BK_SPACE_OF(operand) != BK_SPACE_CONST || !code->constants[BK_OFFSET_OF(operand) + word];
}

static inline bk_realm bk_realm_at(const bk_code_facts *code, uint32_t type) {
    return (bk_realm)code->lanes[code->types[type].lane].realm;
}

static inline bk_opcode bk_op_at(const bk_code_facts *code, uint32_t pc) {
    assert(pc < code->count);
    return BK_OPCODE_OF(&code->at[pc]);
}

/** What the compiler stated about a LOAD, STORE, FOR, RANDOM or PICK. */
static inline const bk_stated_fact *bk_fact_at(const bk_code_facts *code, uint32_t pc) {
    assert(pc < code->count && code->program->facts[pc]);
    return code->program->facts[pc];
}

static inline const bk_function *bk_function_of(const bk_code_facts *code, uint32_t pc) {
    return &code->program->functions[code->function_of[pc]];
}

/** The code that runs the defers pending at an instruction, or 0. */
static inline uint32_t bk_cleanup_at(const bk_code_facts *code, uint32_t pc) {
    return code->sites[pc].cleanup / BK_MAX_FILES;
}

/** A type's function for a selector, or 0. */
static inline uint32_t bk_method_in(const bk_code_facts *code, uint32_t type, uint32_t selector) {
    return code->methods[type * code->image->selectors + selector];
}

static inline bool bk_span_holds(const bk_span *span, uint32_t pc) {
    return pc >= span->first_pc && pc < span->end_pc;
}

static inline bool bk_is_test(bk_opcode op) {
    return bk_opcode_is(op, BK_OPCODE_TEST);
}

static inline bool bk_is_arithmetic(bk_opcode op) {
    return bk_opcode_is(op, BK_OPCODE_ARITHMETIC);
}

/** Whether an instruction is in code that gives a new actor its initial values and tracks. */
bool bk_is_constructor(const bk_code_facts *code, uint32_t pc);

/** The first instruction of a branch of the GROUP at `group`. */
uint32_t bk_branch_start(const bk_code_facts *code, uint32_t group, uint32_t index);

/** The innermost span of a kind around an instruction, or NULL. */
const bk_span *bk_span_at(const bk_code_facts *code, bk_span_kind kind, uint32_t pc);

/** Calls `visit` with each word of a type that is a handle. */
void bk_each_handle(const bk_type *type, uint32_t offset, void (*visit)(void *context, uint32_t),
                    void *context);

#endif
