/* Making, loading and storing a bk_value (values.c), converting one (convert.c), and gathering one
 * from parts (builder.c). */
#ifndef BK_COMPILER_LOWER_VALUES_H
#define BK_COMPILER_LOWER_VALUES_H

#include "compiler/lower/coder.h"

/** What an expression gives after an error. Using it causes no further errors. */
bk_value bk_no_value(void);

/** What a call with no result gives. */
bk_value bk_void_value(void);

/** Whether it came of an error, which has been reported. */
static inline bool bk_failed(bk_value value) {
    return value.type->kind == BK_TYPE_ERROR;
}

/** A constant. The words are not copied, so they must last. */
bk_value bk_constant_words(const bk_type *type, const int32_t *words);

/** A constant of one word. */
bk_value bk_constant(bk_coder *f, const bk_type *type, int32_t word);

/** What a variable of a type holds when it is given no value. */
bk_value bk_default_value(bk_coder *f, const bk_type *type);

/** The words at an operand, as a temporary. */
bk_value bk_direct(const bk_type *type, uint32_t operand);

/** New words on top of the frame. */
bk_value bk_temporary(bk_coder *f, const bk_type *type);

/** The part of a value that starts `offset` words in. */
bk_value bk_part(bk_value whole, const bk_type *type, uint32_t offset);

/** The same words as another type; no longer a place to assign to. */
bk_value bk_retype(bk_value value, const bk_type *type);

/** The same value, safe to move or store more than once: a temporary is no longer used up. */
bk_value bk_reusable(bk_value value);

/** Whether it is known now, and every word is 0. */
bool bk_is_constant_zero(bk_value value);

/** An operand that holds the value, loading it if need be. */
uint32_t bk_operand(bk_coder *f, bk_value value);

/** The value as a constant or an operand. With `apart`, later writes cannot change it. */
bk_value bk_load_value(bk_coder *f, bk_value value, bool apart);

/** Puts a value at an operand. A temporary is used up by this. */
void bk_move(bk_coder *f, uint32_t to, bk_value value);

/** Assigns to a place of any form. The value has its type already. */
void bk_store(bk_coder *f, bk_value place, bk_value value);

/** The value as `type`, checked against its range; or an error at `node`. */
bk_value bk_convert(bk_coder *f, bk_value value, const bk_type *type, const bk_node *node);

/* Gathers a value part by part. If every part is a constant, so is the whole. */
typedef struct bk_builder {
    uint32_t operand, count;
    int32_t *words;
    bool *computed;
    bool constant, failed;
} bk_builder;

/** Starts a value of so many words, on top of the frame. */
bk_builder bk_begin_building(bk_coder *f, uint32_t words);

/** Puts a part `offset` words in. Words that get no part are 0. */
void bk_build_part(bk_coder *f, bk_builder *builder, uint32_t offset, bk_value value);

/** The whole: a constant if it can be, which gives the room in the frame back. */
bk_value bk_built_value(bk_coder *f, bk_builder *builder, const bk_type *type);

/** Makes sure that all the words are in the frame, and gives their operand. */
uint32_t bk_built_operand(bk_coder *f, bk_builder *builder);

/** Notes in the image what this code's call of a native needs of the runtime. */
void bk_note_native(bk_coder *f, bk_native native);

/** Runs a native on what was built, or on a list of values. */
bk_value bk_built_native(bk_coder *f, bk_builder *builder, bk_native native, const bk_type *result);
bk_value bk_call_native(bk_coder *f, bk_native native, const bk_type *result, const bk_value *args,
                        uint32_t count);

#endif
