/* The part of a program that can matter: to a wait, an ending or a fault. All else, such as an
 * orbiting camera, can be left out of both the code and the keys of worlds.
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
    uint64_t *
        *beside; /* by pc, in a branch: the words that its parent or another branch may read */
    uint64_t *globals; /* the words that are read */
    uint64_t **fields; /* the same, by actor type */
    uint64_t
        *messages; /* by selector: the words of its fields that are read; the last bit is all */
    bool bullets, clock;
    bool bullet_values; /* of single bullets, among which are their ages */
} bk_slice;

/** `reachable`, by pc, says what may run; NULL is everything. What may not is needed, as a wall. */
bk_slice *bk_slice_code(bk_region *region, const bk_code_facts *code, const bool *reachable);

static inline uint64_t bk_message_bit(uint32_t word) {
    return (uint64_t)1 << (word < 63 ? word : 63);
}

/** The size of the frame of the function that holds an instruction. */
static inline uint32_t bk_frame_words_at(const bk_code_facts *code, uint32_t pc) {
    return code->at[bk_function_of(code, pc)->pc].a;
}

#endif
