/* The slice: the part of a program that can affect a wait, an ending or a fault. All else, such as
 * an orbiting camera, need not be run, and need not tell one state from another.
 *
 * An instruction in the slice is "needed". A word is "live" at an instruction if a needed one may
 * read it before it is next written. Each uint64_t array here is a set of words, one bit for each.
 */
#ifndef BK_CHECK_MODEL_SLICE_H
#define BK_CHECK_MODEL_SLICE_H

#include "check/model/code_facts.h"

typedef struct bk_slice {
    bool *needed;      /* by pc */
    bool *result_used; /* by pc: something needed reads what it writes */
    /* By pc: the first needed instruction that control comes to from there. A RETURN may stand for
     * another. */
    uint32_t *next_needed;
    bool *has_effect; /* by function: a call is needed even if its result is not */
    uint64_t **live;  /* by pc: the words of the frame that may be read from there on */
    /* By pc, in a branch: the words of the frame that its parent or another branch may read. */
    uint64_t **beside;
    uint64_t *globals;  /* the words that are read anywhere */
    uint64_t **fields;  /* the same, by actor type */
    uint64_t *messages; /* by selector: the words of its fields that are read, by bk_message_bit */
    bool bullets;       /* something needed depends on the bullets */
    bool clock;         /* or on the frame number */
    bool timers;        /* or on a timer */
    bool bullet_values; /* or on a single bullet's values, such as its age */
    bool bullet_variables; /* or on the columns of their variables */
} bk_slice;

/** `reachable`, by pc, says what may run; NULL is everything. An instruction that is thought
 * unreachable counts as needed, so that it is never skipped and a search notices coming to it. */
bk_slice *bk_slice_code(bk_region *region, const bk_code_facts *code, const bool *reachable);

/** The bit for a word of a message's fields. All words from the 64th on share the last. */
static inline uint64_t bk_message_bit(uint32_t word) {
    return (uint64_t)1 << (word < 63 ? word : 63);
}

/** The size of the frame of the function that holds an instruction. */
static inline uint32_t bk_frame_words_at(const bk_code_facts *code, uint32_t pc) {
    return code->at[bk_function_of(code, pc)->pc].a;
}

#endif
